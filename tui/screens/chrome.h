// What every screen has around it: a header, two rules, and the keys that work now.
#pragma once

#include "tui/draw/grid.h"
#include "tui/term/key.h"

// Either text may be NULL. Returns the body: 76 by 20 on an 80 by 24 terminal.
Pane chrome_draw(Pane pane, const char *title, const char *status);
// The body that chrome_draw would return.
Pane chrome_body(Pane pane);

// These two are for the stack of screens. `hints` is as hints_add makes it.
// What does not fit is dropped from the middle, and the last two stay.
void chrome_draw_hints(Pane pane, const char *hints);
// Turns a click on a hint into its key. In "← →" each arrow is a key of its own.
void chrome_click(int width, int height, const char *hints, Key *key);

// Clears a box in the middle of `pane`, with a border and a title, and returns its inside, which
// is `width` by `height` if there is room.
Pane chrome_draw_box(Pane pane, int width, int height, const char *title);
