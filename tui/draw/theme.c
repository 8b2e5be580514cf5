#include "tui/draw/theme.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "tui/draw/style.h"

#include <string.h>

static const char *const names[] = {"default", "dark", "light", "high-contrast", NULL};
static Theme current;
static const char *suits_ground; // a theme's name, once the terminal has told us its ground

typedef struct {
    const char *role; // or "ground"
    int number;
} Colour;
typedef LIST(Colour) Colours;

typedef struct {
    Colours full, basic;
} ThemeFile;

static bool read_colour(Decoder *decoder, const json_t *json, void *value, GError **error) {
    return decode_into(decoder, &int_codec, json, &((Colour *)value)->number, error);
}

static const Codec colour_codec = {sizeof(Colour), .read = read_colour};
static const Codec file_codec = RECORD(
    ThemeFile, NULL, {"256", offsetof(ThemeFile, full), &colour_codec, HELD_BY_NAME, .high = 255},
    {"8", offsetof(ThemeFile, basic), &colour_codec, HELD_BY_NAME, .high = 7});

static int find_colour(Colours colours, const char *role, int otherwise) {
    for (int i = 0; i < colours.count; i++)
        if (g_str_equal(colours.items[i].role, role))
            return colours.items[i].number;
    return otherwise;
}

static Palette palette_of(Colours colours) {
    Palette palette = {.ground = find_colour(colours, "ground", THEME_OWN_COLOUR)};
    int plain = find_colour(colours, "plain", THEME_OWN_COLOUR);
    for (int role = 0; role < STYLE_ROLE_COUNT; role++)
        palette.roles[role] = find_colour(colours, style_role_name(role), plain);
    return palette;
}

static void read_theme(Theme *theme, const char *name, const ThemeFile *file) {
    g_strlcpy(theme->name, name, sizeof theme->name);
    theme->full = palette_of(file->full);
    theme->basic = palette_of(file->basic);
}

bool theme_load(Theme *theme, const char *name, GError **error) {
    g_autofree char *lower = g_strdelimit(g_ascii_strdown(name, -1), " _", '-');
    if (!g_strv_contains(names, lower)) {
        g_autofree char *known = g_strjoinv(list_comma(), (char **)names);
        return fail(error, _("there is no theme called \"%s\"; the themes are %s"), name, known);
    }
    g_autofree char *relative = g_strdup_printf("assets/themes/%s.json", lower);
    g_autofree char *path = paths_data(relative);
    json_error_t problem;
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) json = json_load_file(path, 0, &problem);
    g_autodecoded ThemeFile *file = json ? decode(&file_codec, json, &cause) : NULL;
    if (!file)
        return fail(error, _("cannot read the theme %s: %s"), path,
                    cause ? cause->message : problem.text);
    read_theme(theme, lower, file);
    return true;
}

static const char *name_in_environment(void) {
    const char *name = g_getenv("FPLAB_THEME");
    return name && *name ? name : names[0];
}

const char *const *theme_names(void) {
    return names;
}

const Theme *theme_current(void) {
    if (!current.name[0] && !theme_select(name_in_environment(), NULL) &&
        !theme_select(names[0], NULL))
        read_theme(&current, names[0], &(ThemeFile){0});
    return &current;
}

// COLORFGBG ends in the ground's number among the first 16 colours.
static const char *suits_environment(void) {
    const char *colours = g_getenv("COLORFGBG");
    const char *ground = colours ? strrchr(colours, ';') : NULL;
    if (g_strcmp0(ground, ";0") == 0)
        return "dark";
    return g_strcmp0(ground, ";15") == 0 ? "light" : names[0];
}

static void borrow_colours(Palette *palette, const Palette *from) {
    for (int role = STYLE_PLAIN + 1; role < STYLE_ROLE_COUNT; role++)
        if (from->roles[role] != from->roles[STYLE_PLAIN])
            palette->roles[role] = from->roles[role];
}

bool theme_select(const char *name, GError **error) {
    if (!theme_load(&current, name, error))
        return false;
    const char *suiting = suits_ground ?: suits_environment();
    Theme suited;
    if (g_str_equal(current.name, names[0]) && suiting != names[0] &&
        theme_load(&suited, suiting, NULL)) {
        borrow_colours(&current.full, &suited.full);
        borrow_colours(&current.basic, &suited.basic);
    }
    return true;
}

void theme_note_ground(uint32_t rgb) {
    double brightness = (0.3 * (rgb >> 16) + 0.59 * (rgb >> 8 & 0xff) + 0.11 * (rgb & 0xff)) / 255;
    suits_ground = brightness < 0.25 ? "dark" : brightness > 0.85 ? "light" : names[0];
    if (g_str_equal(theme_current()->name, names[0]))
        theme_select(names[0], NULL);
}

void theme_next(void) {
    size_t index = 0;
    while (!g_str_equal(names[index], theme_current()->name))
        index++;
    theme_select(names[index + 1] ? names[index + 1] : names[0], NULL);
}

bool theme_check_environment(GError **error) {
    Theme theme;
    if (theme_load(&theme, name_in_environment(), error))
        return true;
    if (name_in_environment() != names[0])
        g_prefix_error(error, "FPLAB_THEME: ");
    return false;
}

bool theme_colour_wanted(void) {
    const char *refusal = g_getenv("NO_COLOR");
    return !refusal || !*refusal;
}

uint32_t theme_rgb(int colour) {
    static const uint32_t levels[] = {0, 95, 135, 175, 215, 255};
    if (colour >= 232)
        return (uint32_t)(8 + 10 * (colour - 232)) * 0x010101;
    int cube = MAX(colour - 16, 0);
    return levels[cube / 36] << 16 | levels[cube / 6 % 6] << 8 | levels[cube % 6];
}
