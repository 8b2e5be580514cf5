// The stack, the chrome, the picker and the line editor, through a screen that uses them all.
#include "tests/support/picture.h"
#include "tui/draw/cell.h"
#include "tui/screens/chrome.h"
#include "tui/screens/picker.h"
#include "tui/term/editor.h"

#define HINTS "← →\tstep\tspace\tnext stage\ttab\tedit\tm\tcontents\t?\thelp\tq\tquit"

typedef struct {
    Screen screen;
    Editor editor;
    int chosen, resumed;
} Form;

static Form form;

static void draw(Screen *screen, Pane pane) {
    g_string_append(screen->hints, HINTS);
    Pane body = chrome_draw(pane, "Addition, bit by bit", "●●◉○○○○  step 3 of 7");
    editor_draw(&form.editor, pane_part(body, 0, 0, 10, 1), STYLE_PLAIN, true);
}

static const PickerItem items[] = {
    {'a', "apple", "keeps well"}, {'p', "pear", NULL}, {0, "浮点", "has no key"}};

static void note_choice(G_GNUC_UNUSED Screen *from, const char *label) {
    for (int i = 0; i < (int)G_N_ELEMENTS(items); i++)
        form.chosen = g_str_equal(items[i].label, label) ? i : form.chosen;
}

static void press(Screen *screen, Key key) {
    if (key.code == KEYS_TAB)
        picker_open(screen, "Fruit", items, 3, 1, note_choice);
    else if (key.code == KEYS_ESCAPE)
        screen_close(screen);
    else
        editor_key(&form.editor, key);
}

static void release(G_GNUC_UNUSED Screen *screen) {
    editor_clear(&form.editor);
}

static void resume(G_GNUC_UNUSED Screen *screen) {
    form.resumed++;
}

static ScreenStack *open_form(void) {
    static const ScreenType type = {.draw = draw, .key = press, .free = release, .resume = resume};
    form = (Form){.screen.type = &type, .chosen = -1};
    return screens_new(&form.screen);
}

static void the_picker_lies_over_its_screen(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = open_form();
    picture_check_screens("chrome/picker", stack, "0.25 tab down");
    const struct {
        const char *script;
        int chosen;
    } cases[] = {{"enter", 2},           {"tab a", 0},    {"click:36,23 ａ", 0},
                 {"tab click:40,11", 1}, {"tab esc", -1}, {"tab click:0,0", -1}};
    for (int i = 0; i < (int)G_N_ELEMENTS(cases); i++) {
        form.chosen = -1;
        picture_keys(stack, cases[i].script);
        assert_int_equal(form.chosen, cases[i].chosen);
        assert_int_equal(form.resumed, i + 1);
    }
    picture_keys(stack, "esc");
    assert_false(screens_running(stack));
}

static void nothing_is_clipped_at_any_size(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = open_form();
    picture_keys(stack, "0.1234567890123 tab");
    for (int width = 1; width <= 200; width++) {
        g_autoptr(Grid) grid = grid_new(width, 1 + width % 12);
        screens_draw(stack, grid);
        assert_int_equal(grid_clipped(grid), 0);
    }
    Pane usual = chrome_body((Pane){.width = 80, .height = 24});
    Pane huge = chrome_body((Pane){.width = 300, .height = 80});
    assert_true(usual.width == 76 && usual.height == 20 && huge.width == 140 && huge.x == 80);
}

static uint32_t click_hints(int width, int x) {
    Key key = {KEYS_CLICK, .x = x, .y = 23};
    chrome_click(width, 24, HINTS, &key);
    return key.from_hint ? key.code : 0;
}

static void hints_can_be_clicked_and_the_last_two_stay(G_GNUC_UNUSED void **state) {
    assert_int_equal(click_hints(80, 2), KEYS_LEFT);
    assert_int_equal(click_hints(80, 4), KEYS_RIGHT);
    assert_int_equal(click_hints(80, 11), 0);
    assert_int_equal(click_hints(80, 25), ' ');
    assert_int_equal(click_hints(32, 25), 'q');
    g_autoptr(ScreenStack) stack = open_form();
    g_autofree char *narrow = picture_of_screens(stack, 32, 24);
    assert_contains(narrow, "  ← → step    ? help    q quit\n");
}

static void check_edit(const char *start, const char *script, const char *expected) {
    g_autoptr(ScreenStack) stack = open_form();
    editor_set(&form.editor, start);
    picture_keys(stack, script);
    assert_string_equal(editor_text(&form.editor), expected);
}

static void the_editor_has_readline_keys(G_GNUC_UNUSED void **state) {
    check_edit("1000", "−2", "−2");
    check_edit("1000", "backspace", "");
    check_edit("1000", "right 5 ctrl-a - ctrl-f ctrl-d", "-1005");
    check_edit("a + bc", "end ctrl-w x left left ctrl-k", "a +");
    check_edit("abc", "left ctrl-u ctrl-e d ctrl-g", "cd");
    check_edit("ae\u0308浮", "end left backspace", "a浮");
    check_edit("old",
               "paste:\xef\xbb\xbf"
               "1\t+\n2\r\n",
               "1 + 2");
}

static void the_editor_scrolls_and_refuses_too_much(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = open_form();
    g_autofree char *digits = g_strnfill(EDITOR_LIMIT - 1, '7');
    screens_key(stack, (Key){KEYS_PASTE, .text = digits});
    picture_keys(stack, "8");
    g_autoptr(Grid) grid = grid_new(80, 24);
    screens_draw(stack, grid);
    int x, y;
    assert_true(grid_cursor(grid, &x, &y));
    assert_int_equal(grid_cell(grid, x - 1, y)->glyph.characters[0], '8');
    picture_keys(stack, "9");
    picture_wait_for(stack, "too long");
    assert_int_equal(strlen(editor_text(&form.editor)), EDITOR_LIMIT);
    picture_keys(stack, "home");
    picture_wait_for(stack, "777777777›");
}

static void key_names_read_back(G_GNUC_UNUSED void **state) {
    const char *names[] = {"a", "A", "é", "space", "page-down", "esc", "ctrl-w", "back-tab"};
    Key key;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_true(key_parse(names[i], &key));
        g_autofree char *name = key_spell(key);
        assert_string_equal(name, names[i]);
    }
    assert_false(key_parse("", &key) || key_parse("lefty", &key) || key_parse("\xff", &key));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_picker_lies_over_its_screen),
        cmocka_unit_test(nothing_is_clipped_at_any_size),
        cmocka_unit_test(hints_can_be_clicked_and_the_last_two_stay),
        cmocka_unit_test(the_editor_has_readline_keys),
        cmocka_unit_test(the_editor_scrolls_and_refuses_too_much),
        cmocka_unit_test(key_names_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
