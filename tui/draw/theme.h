// A theme gives each role a colour. Themes are the files in assets/themes.
#pragma once

#include "kernels/base/error.h"
#include "tui/draw/grid.h"

enum { THEME_OWN_COLOUR = -1 }; // whatever the terminal uses

typedef struct {
    int ground;
    int roles[STYLE_ROLE_COUNT];
} Palette;

typedef struct {
    char name[32];
    Palette full;  // numbers in xterm's 256 colours
    Palette basic; // numbers in the 8 ANSI colours
} Theme;

// The list ends in NULL.
const char *const *theme_names(void);
bool theme_load(Theme *theme, const char *name, GError **error);
// At first the one that FPLAB_THEME names, or else "default".
const Theme *theme_current(void);
// The next frame is drawn in it.
bool theme_select(const char *name, GError **error);
// Selects the theme after the current one.
void theme_next(void);
// The terminal's ground is this 0xRRGGBB. If it is clearly dark or light, the default theme
// borrows that theme's colours, and keeps the terminal's own ground and text.
void theme_note_ground(uint32_t rgb);
// False when FPLAB_THEME names no theme.
bool theme_check_environment(GError **error);

// False under NO_COLOR.
bool theme_colour_wanted(void);
// 0xRRGGBB of one of xterm's colours 16 to 255, which terminals agree on.
uint32_t theme_rgb(int colour);
