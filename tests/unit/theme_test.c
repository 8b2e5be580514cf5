// Measures the themes: WCAG contrast with the ground, and CIE76 distance between the colours that
// share a picture, as seen with normal vision and with each kind of cone missing.
#include "tests/support/scratch.h"
#include "tui/draw/style.h"
#include "tui/draw/theme.h"

#include <math.h>

typedef struct {
    double part[3];
} Colour;
typedef double Matrix[3][3];

// The model of Machado, Oliveira and Fernandes (2009), on linear RGB.
static const Matrix visions[] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.152286, 1.052583, -0.204868},
     {0.114503, 0.786281, 0.099216},
     {-0.003882, -0.048116, 1.051998}},
    {{0.367322, 0.860646, -0.227968},
     {0.280085, 0.672501, 0.047413},
     {-0.011820, 0.042940, 0.968881}},
    {{1.255528, -0.076749, -0.178779},
     {-0.078411, 0.930809, 0.147602},
     {0.004733, 0.691367, 0.303900}},
};
static const Matrix to_xyz = {
    {0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}};

static Colour linear(int number) {
    Colour colour;
    for (int i = 0; i < 3; i++) {
        double level = (theme_rgb(number) >> (16 - 8 * i) & 0xff) / 255.0;
        colour.part[i] = level > 0.04045 ? pow((level + 0.055) / 1.055, 2.4) : level / 12.92;
    }
    return colour;
}

static Colour through(const Matrix matrix, Colour colour) {
    Colour result = {{0}};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            result.part[i] += matrix[i][j] * colour.part[j];
        result.part[i] = CLAMP(result.part[i], 0, 1);
    }
    return result;
}

static double contrast(int one, int other) {
    double a = through(to_xyz, linear(one)).part[1] + 0.05;
    double b = through(to_xyz, linear(other)).part[1] + 0.05;
    return fmax(a / b, b / a);
}

static double distance(const Matrix vision, int one, int other) {
    Colour a = through(to_xyz, through(vision, linear(one)));
    Colour b = through(to_xyz, through(vision, linear(other)));
    double gap[3];
    for (int i = 0; i < 3; i++)
        gap[i] = cbrt(a.part[i]) - cbrt(b.part[i]);
    return hypot(116 * gap[1], hypot(500 * (gap[0] - gap[1]), 200 * (gap[1] - gap[2])));
}

static double least_distance(const Palette *palette, int first, int last) {
    double least = INFINITY;
    for (size_t v = 0; v < G_N_ELEMENTS(visions); v++)
        for (int one = first; one <= last; one++)
            for (int other = first; other < one; other++)
                least =
                    fmin(least, distance(visions[v], palette->roles[one], palette->roles[other]));
    return least;
}

static void measure(const char *name, int ground, double wanted) {
    Theme theme;
    assert_true(theme_load(&theme, name, NULL));
    const Palette *palette = &theme.full;
    ground = palette->ground == THEME_OWN_COLOUR ? ground : palette->ground;
    double least = INFINITY;
    for (int role = 0; role < STYLE_ROLE_COUNT; role++) {
        if (palette->roles[role] == THEME_OWN_COLOUR)
            continue;
        double ratio = contrast(palette->roles[role], ground);
        if (ratio < (role == STYLE_RULE ? 3 : wanted))
            fail_msg("%s: %s has contrast %.2f", name, style_role_name(role), ratio);
        least = role == STYLE_RULE ? least : fmin(least, ratio);
        assert_true(theme.basic.roles[role] != theme.basic.ground || theme.basic.ground < 0);
    }
    double bits = least_distance(palette, STYLE_SIGN, STYLE_EXTRA);
    double verdicts = least_distance(palette, STYLE_GOOD, STYLE_BAD);
    double series = least_distance(palette, STYLE_SERIES1, STYLE_SERIES4);
    print_message("%s on #%06x: contrast %.1f; distance of bits %.0f, verdicts %.0f, series %.0f\n",
                  name, theme_rgb(ground), least, bits, verdicts, series);
    assert_true(fmin(bits, fmin(verdicts, series)) >= 20);
}

static void themes_are_readable(G_GNUC_UNUSED void **state) {
    enum { WHITE = 231, NEARLY_BLACK = 234 };
    assert_true(fabs(contrast(16, WHITE) - 21) < 0.01);
    measure("default", WHITE, 3);
    measure("default", NEARLY_BLACK, 3.9);
    measure("dark", 0, 4.5);
    measure("light", 0, 4.5);
    measure("high-contrast", 0, 7);
}

static void themes_are_chosen_by_name_or_in_turn(G_GNUC_UNUSED void **state) {
    g_setenv("FPLAB_THEME", "High contrast", true);
    assert_string_equal(theme_current()->name, "high-contrast");
    theme_next();
    assert_string_equal(theme_current()->name, "default");
    theme_next();
    g_autoptr(GError) error = NULL;
    assert_false(theme_select("../dark", &error));
    assert_contains(error->message, "default, dark, light, high-contrast");
    assert_string_equal(theme_current()->name, "dark");
}

static void the_default_takes_the_colours_that_suit_the_ground(G_GNUC_UNUSED void **state) {
    Theme dark, light, plain;
    assert_true(theme_load(&dark, "dark", NULL) && theme_load(&light, "light", NULL) &&
                theme_load(&plain, "default", NULL) && theme_select("default", NULL));
    const Palette *palette = &theme_current()->full;
    g_setenv("COLORFGBG", "0;default;15", true);
    assert_true(theme_select("default", NULL));
    assert_int_equal(palette->roles[STYLE_SIGN], light.full.roles[STYLE_SIGN]);
    theme_note_ground(0x14161b);
    assert_int_equal(palette->roles[STYLE_SIGN], dark.full.roles[STYLE_SIGN]);
    assert_true(palette->ground == THEME_OWN_COLOUR && palette->roles[0] == THEME_OWN_COLOUR);
    theme_note_ground(0x808080);
    assert_int_equal(palette->roles[STYLE_SIGN], plain.full.roles[STYLE_SIGN]);
    assert_true(theme_select("light", NULL));
    theme_note_ground(0x000000);
    assert_int_equal(palette->ground, light.full.ground);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(themes_are_readable),
        cmocka_unit_test(themes_are_chosen_by_name_or_in_turn),
        cmocka_unit_test(the_default_takes_the_colours_that_suit_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
