#include "tests/support/playing.h"
#include "tests/support/run.h"
#include "tui/course/endnotes.h"
#include "tui/course/words.h"

static ScreenStack *open_fixture(void) {
    return new_student(scratch_write(
        "found.lua",
        "local lab = require 'fplab' return lab.lesson { title = 'T',"
        "terms = { subnormal = 'A tiny float.', ['舍入'] = '换成相邻的数。', __global__ = 'A mark.' },"
        "recap = { 'The gap is zebra.' },"
        "lab.step { title = 'One', text = '浮点数的舍入误差在bf16里很大。It is not yet subnormal.' },"
        "lab.step { title = 'Two', text = { 'A determinant.', 'Such a float is **subnormal**.' },"
        "  view = lab.view.code { 'nvcc -fmad=false' } },"
        "lab.step { title = 'Three', text = function() return 'Is ' .. 2 * 1024 .. ' a NaN?' end,"
        "  ask = lab.ask.choice { { 'No', right = true } }, explain = 'The gap is zebra.' } }"));
}

static void text_is_found_by_its_synonyms_and_opens_at_its_stage(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = open_fixture();
    picture_check_screens("search", stack, "/ Denormal");
    expect(stack, "down down enter", "Such a float is subnormal.");
    expect(stack, "/ not space a space number", "Is 2048 a NaN?");
    expect_no(stack, "determinant");
    expect(stack, "ctrl-u fmad", "nvcc -fmad=false");
    expect(stack, "ctrl-u xyz", "Nothing was found.");
}

static void chinese_is_found_without_spaces(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = open_fixture();
    expect(stack, "/ 误差", "舍入误差");
    expect(stack, "ctrl-u ｂｆｌｏａｔ１６误差", "舍入误差");
    expect(stack, "escape g", "On this page");
    g_autofree char *screen = picture_of_screens(stack, 80, 24);
    assert_true(strstr(screen, "舍入") < strstr(screen, "In the rest"));
    assert_contains(strstr(screen, "In the rest"), "__global__");
}

static bool is_listed_here(const char *page, int lesson) {
    g_autoptr(Course) course = course_open(NULL, NULL);
    g_autoptr(GArray) entries = endnotes_terms(course, page, lesson);
    return g_array_index(entries, GlossaryEntry, 0).here;
}

static void the_term_that_was_typed_comes_first_and_none_is_cut(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(scratch_write(
        "terms.lua",
        "local lab = require 'fplab' return lab.lesson { title = 'T', terms = {"
        "['保护位、舍入位和粘滞位（guard, round and sticky）'] = 'A.', ['舍入（rounding）'] = 'B.' },"
        "lab.step { title = 'One', text = 'Text.' } }"));
    expect(stack, "g 舍入", "▸ 舍入（rounding）");
    expect(stack, "", "round and sticky）");
}

static void a_plain_word_is_no_term_before_its_lesson(G_GNUC_UNUSED void **state) {
    assert_false(is_listed_here("Look at the row.", 3));
    assert_true(is_listed_here("Look at the row.", 18));
    assert_true(is_listed_here("This is a **row**.", 3));
    assert_true(is_listed_here("It is bf16.", 0));
}

static void an_answer_is_hidden_until_it_has_been_seen(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = open_fixture();
    expect(stack, "/ gap", "1 of 2");
    expect_no(stack, "zebra");
    expect(stack, "enter", "Is 2048");
    expect_no(stack, "zebra");
    expect(stack, "1 < / gap", "zebra");
    expect_no(stack, "hidden");
}

static void a_term_leads_to_the_stage_that_teaches_it(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = open_fixture();
    expect(stack, "g tiny enter", "Such a float is subnormal.");
}

static void a_word_is_found_only_where_one_begins(G_GNUC_UNUSED void **state) {
    g_autofree char *text = words_fold("ÉTÉ determinant, NaNs; nanosecond");
    assert_ptr_equal(words_find(text, text, "été", true), text);
    const char *plural = words_find(text, text, "nan", true);
    assert_string_equal(plural, "nans; nanosecond");
    assert_null(words_find(text, plural + 1, "nan", true));
    assert_string_equal(words_find(text, plural + 1, "nan", false), "nanosecond");
}

static void the_course_has_the_words_that_students_look_for(G_GNUC_UNUSED void **state) {
    scratch_new_home();
    g_auto(Run) run = RUN_WITH_INPUT("find denormal\nfind NaN\nfind bf16\nfind mantissa\ngo 6.3\n",
                                     "--plain", "tour");
    const char *const terms[] = {" subnormal: ", " NaN: ", " bf16: ", " significand: ", "sticky"};
    for (size_t i = 0; i < G_N_ELEMENTS(terms); i++)
        assert_contains(run.out, terms[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_found_by_its_synonyms_and_opens_at_its_stage),
        cmocka_unit_test(chinese_is_found_without_spaces),
        cmocka_unit_test(the_term_that_was_typed_comes_first_and_none_is_cut),
        cmocka_unit_test(a_plain_word_is_no_term_before_its_lesson),
        cmocka_unit_test(an_answer_is_hidden_until_it_has_been_seen),
        cmocka_unit_test(a_term_leads_to_the_stage_that_teaches_it),
        cmocka_unit_test(a_word_is_found_only_where_one_begins),
        cmocka_unit_test(the_course_has_the_words_that_students_look_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
