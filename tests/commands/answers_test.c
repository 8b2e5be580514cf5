#include "tests/support/run.h"

static const char *question = "?";

static Run answer(const char *kind, const char *value, const char *typed) {
    scratch_new_home();
    g_autofree char *source = g_strdup_printf(
        "local lab = require 'fplab'\nreturn lab.lesson { title = 'T', lab.step { title = 'S', text = '%s',"
        "values = function() return { x = %s, other = lab.float '-4.5' } end, ask = lab.ask.%s { answer = 'x' } } }",
        question, value, kind);
    return RUN_WITH_INPUT(typed, "--plain", scratch_write("question.lua", source));
}

static void expect(const char *kind, const char *value, const char *typed, const char *reply) {
    g_auto(Run) run = answer(kind, value, typed);
    assert_contains(run.out, reply);
    if (!g_str_equal(reply, "Right."))
        assert_lacks(run.out, "Right.");
}

static void one_number_has_many_spellings(G_GNUC_UNUSED void **state) {
    const char *const spellings[] = {
        "0.5", "1/2", "0x1p-1", "2^-1", "0.5f\r\n", "0,5", "\xef\xbb\xbf 5E-1 "};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        expect("number", "lab.float '0.5'", spellings[i], "Right.");
    expect("number", "lab.float '-0.25'", "-2^(-2)", "Right.");
    expect("number", "lab.float 'inf'", "INF", "Right.");
    expect("number", "lab.float 'nan'", "NaN", "Right.");
    expect("number", "lab.float '0x1p-23'", "1.1920929e-7", "Right.");
    expect("number", "lab.exact '1/3'", "0.333", "Right.");
    expect("number", "lab.float '0.1' * 2", "0.2", "Right.");
    expect("number", "127", "2^7-1", "Right.");
    expect("number", "1048576", "1 << 20", "Right.");
    expect("number", "lab.exact '1/3'", "0。３３３", "Right.");
    expect("number", "0.25", "1/4", "Right.");
    expect("number", "0.25", "1、4", "Right.");
    expect("number", "0.25", "2……-2", "Right.");
    expect("number", "0.25", "1、2、2", "could separate a list");
    expect("number", "2.625", "2 5/8", "Right.");
    expect("number", "-2.625", "-2 5/8", "Right.");
    expect("number", "163840", "163,840", "Right.");
}

static void near_is_not_right(G_GNUC_UNUSED void **state) {
    expect("number", "lab.float '16777216' + 1", "16777217", "Not yet.");
    expect("number", "lab.float('0.1', 'fp64') + '0.2'", "0.300", "Not yet.");
    expect("number", "lab.float '0x1p-23'", "1.19e-7", "more digits");
    expect("number", "1001", "1.00e3", "Not yet.");
    expect("number", "lab.exact '1/3'", "0.3", "Not yet.");
    expect("number", "lab.float 'inf'", "1e999", "Not yet.");
    expect("number", "lab.float '1000'", "1,000", "ambiguous");
    expect("number", "8", "8 µs", "just the number");
    expect("number", "123.4", "100+23", "Not yet.");
}

static void words_and_units_are_read(G_GNUC_UNUSED void **state) {
    const char *const halves[] = {"0.5 ULP", "1/2ulps", "Half", "half a ULP", "０。５　ULP"};
    for (size_t i = 0; i < G_N_ELEMENTS(halves); i++)
        expect("number", "0.5", halves[i], "Right.");
    expect("number", "0", "zero", "Right.");
    expect("number", "-0.25", "minus a quarter", "Right.");
    expect("number", "lab.float 'nan'", "not a number", "Right.");
    expect("number", "2", "2 million", "Not counted");
    expect("number", "2", "3 ULP", "Not counted");
    expect("number", "2", "2%f", "Not counted");
    expect("number", "2", "no idea", "Not counted");
    question = "一万个值占多少字节？";
    expect("number", "-4", "负4个字节", "Right.");
    expect("number", "4", "４ 个", "Right.");
    expect("number", "4", "4万", "Not counted");
    question = "Each takes 2 ms. How many seconds do a million take, in 多少个?";
    expect("number", "2000", "2000 seconds", "Right.");
    expect("number", "2000", "2000个", "Right.");
    expect("number", "2000", "1 second", "too low");
    expect("number", "2000", "2000 ms", "Not counted");
    expect("number", "2000", "2000 million", "Not counted");
    question = "?";
}

static void repeating_the_question_is_no_answer(G_GNUC_UNUSED void **state) {
    question = "What is 2⁷ − 1, or `3.0f * 1,000`, or 2^10?";
    expect("number", "127", "(2**7) - 1", "only repeats");
    expect("number", "3000", "1000*3", "only repeats");
    expect("number", "1024", "2^10", "only repeats");
    expect("number", "127", "128 - 1", "Right.");
    expect("number", "128", "2^7", "Right.");
    expect("number", "126", "2^7-1", "too high");
    expect("number", "105", "(int)(1.06f * 100)", "leaves the rounding");
    question = "?";
}

static void common_slips_are_recognised_unasked(G_GNUC_UNUSED void **state) {
    expect("number", "lab.float('0.1', 'e4m3')", "0.1", "typed");
    expect("number", "lab.float('0.1', 'e4m3')", "0.09375", "cutting");
    expect("number", "lab.float('6', 'e4m3')", "768", "bias");
    expect("number", "lab.float('6', 'e4m3')", "2", "hidden");
    expect("number", "129", "2", "bias");
    expect("bits", "lab.float('0.1', 'e4m3')", "0b00011100", "cutting");
    expect("bits", "lab.float('6', 'e4m3')", "0b00010100", "bias");
    expect("bits", "lab.float('6', 'e4m3')", "0b01001110", "hidden");
    expect("bits", "lab.float('6', 'e4m3')", "0b01001100", "Right.");
}

static void plain_mode_takes_a_whole_lesson(G_GNUC_UNUSED void **state) {
    scratch_new_home();
    const char *lesson = "tests/lessons/fixtures/sampler.lua";
    g_auto(Run) run = RUN_WITH_INPUT("hint\nB = 3\n3\n\npress n\nskip\n2\n\n0x42\n\nb=9\n\n2\n\n",
                                     "--plain", lesson);
    assert_int_equal(run.status, 0);
    const char *const heard[] = {"Hint: First hint.",
                                 "It is 3.",
                                 "pressed 1 times",
                                 "Right. Yes",
                                 "9 survives.",
                                 "End of the lesson.",
                                 "(one of: left, right)",
                                 "\"press ↑\" or \"press ↓\"",
                                 "after 0b"};
    for (size_t i = 0; i < G_N_ELEMENTS(heard); i++)
        assert_contains(run.out, heard[i]);
    g_auto(Run) listed = RUN("list", lesson, "--json");
    g_autoptr(json_t) lessons = run_json(&listed);
    assert_true(data_flag(json_array_get(lessons, 0), "done"));
    assert_int_equal(data_integer(json_array_get(lessons, 0), "solved", 0), 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_number_has_many_spellings),
        cmocka_unit_test(near_is_not_right),
        cmocka_unit_test(words_and_units_are_read),
        cmocka_unit_test(repeating_the_question_is_no_answer),
        cmocka_unit_test(common_slips_are_recognised_unasked),
        cmocka_unit_test(plain_mode_takes_a_whole_lesson),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
