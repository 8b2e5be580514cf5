#include "kernels/ladder/softmax_reference.h"
#include "kernels/worker/ladder_run.h"
#include "tests/support/jobs.h"
#include "tests/support/softmax_rows.h"

#include <math.h>

#define SOFTMAX "{'job':'softmax', 'device':'sim', "
#define MISTAKES SOFTMAX "'kernel':'tests/kernels/softmax_mistakes.ptx', 'block':128, "

static void each_mistake_fails_with_its_reason(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"no_maximum", "where exp overflows"},      {"maximum_from_zero", "where exp underflows"},
        {"skips_last", "y[199] was never written"}, {"backwards", "values in y are wrong"},
        {"zeros", "Every value in y is zero"},      {"nearly", "should be"},
        {"first_row_only", "(rows = 3, n = 200)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) result = jobs_run(NULL, MISTAKES "'n':200, 'entry':'%s'}", cases[i][0]);
        assert_false(data_flag(result, "passed") || data_flag(result, "correct"));
        assert_contains(jobs_text(result, "reason"), cases[i][1]);
    }
    g_autoptr(json_t) right = jobs_run(NULL, MISTAKES "'entry':'right', 'rows':2}");
    assert_true(data_flag(right, "passed"));
    assert_true(json_array_size(jobs_at(right, "trials")) > 40);
}

static void right_values_do_not_excuse_a_finding(void **state) {
    (void)state;
    g_autoptr(json_t) racy =
        jobs_run(NULL, MISTAKES "'n':200, 'entry':'no_barrier', 'schedule':'lockstep'}");
    assert_true(data_flag(racy, "correct") && !data_flag(racy, "passed"));
    assert_contains(jobs_text(racy, "reason"), jobs_text(racy, "races.0.message"));
    g_autoptr(json_t) stray = jobs_run(NULL, MISTAKES "'n':200, 'entry':'past_end'}");
    assert_true(data_flag(stray, "correct") && !data_flag(stray, "passed"));
    assert_string_equal(jobs_text(stray, "findings.0.kind"), "out-of-bounds");
}

static void inputs_all_alike_do_not_hide_a_wrong_index(void **state) {
    (void)state;
    const char *job = MISTAKES "'entry':'backwards', 'input':[1, 1, 1, 1]";
    g_autoptr(json_t) alone = jobs_run(NULL, "%s, 'varied':false}", job);
    g_autoptr(json_t) judged = jobs_run(NULL, "%s}", job);
    assert_true(data_flag(alone, "passed") && !data_flag(judged, "passed"));
}

static void the_warp_pitfall_is_right_wrong_right(void **state) {
    (void)state;
    static const struct {
        const char *kernel, *schedule;
        bool correct, racy;
    } cases[] = {{"warp-buggy", "lockstep", true, true},
                 {"warp-buggy", "independent", false, true},
                 {"warp-fixed", "lockstep", true, false},
                 {"warp-fixed", "independent", true, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) result =
            jobs_run(NULL, SOFTMAX "'kernel':'%s', 'schedule':'%s', 'n':100}", cases[i].kernel,
                     cases[i].schedule);
        assert_int_equal(data_flag(result, "correct"), cases[i].correct);
        assert_int_equal(json_array_size(jobs_at(result, "races")) > 0, cases[i].racy);
        assert_int_equal(data_flag(result, "passed"), !cases[i].racy);
    }
}

static bool is_right(const float x[2], const float y[2]) {
    return ladder_compare(x, y, 1, 2).missed_rows == 0;
}

static void the_comparison_passes_no_nan_and_no_poison(void **state) {
    (void)state;
    const float x[] = {0, 0}, undefined[] = {INFINITY, 0}, masked[] = {-INFINITY, 0};
    const uint32_t poison[] = {ELEMENT_F32->poison, ELEMENT_F32->poison};
    float unwritten[2];
    memcpy(unwritten, poison, sizeof unwritten);
    assert_true(is_right(x, (float[]){0.5f, 0.5f}));
    assert_false(is_right(x, (float[]){0.5f, NAN}));
    assert_true(is_right(undefined, (float[]){NAN, NAN}));
    assert_false(is_right(undefined, unwritten));
    assert_false(is_right(undefined, (float[]){NAN, 0}));
    assert_false(is_right(masked, (float[]){1e-30f, 1}));
    assert_true(is_right((float[]){-100, 0}, (float[]){0, 1}));
    assert_false(is_right((float[]){-80, 0}, (float[]){0, 1}));
}

// A double holds neither value, and Lua sees the second as negative.
static void whole_numbers_of_64_bits_are_compared_exactly(void **state) {
    (void)state;
    scratch_write(
        "course/problems/wide/problem.lua",
        "return require('fplab').problem { title = 'Wide', statement = 'Store the two numbers.',\n"
        "  signature = '__global__ void wide(int64_t *a, uint64_t *b, int n)',\n"
        "  shapes = { a = 1, b = 1 }, launch = { block = 1 }, cases = { { n = 1 } },\n"
        "  reference = function() return { a = (1 << 60) + 1, b = -2 } end }\n");
    static const char *const cases[][3] = {
        {"0x1000000000000001", "-2", NULL},
        {"0x1000000000000000", "-2", "should be 1,152,921,504,606,846,977"},
        {"0x1000000000000001", "-1", "should be 18,446,744,073,709,551,614"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *ptx = g_strdup_printf(
            ".version 8.0\n.target sm_75\n.address_size 64\n"
            ".entry wide(.param .u64 a, .param .u64 b, .param .u32 n) { .reg .b64 p, q;\n"
            "ld.param.u64 p, [a]; st.u64 [p], %s; ld.param.u64 q, [b]; st.u64 [q], %s; }\n",
            cases[i][0], cases[i][1]);
        g_autoptr(json_t) result =
            jobs_run(NULL, "{'job':'judge', 'course':'%s', 'problem':'wide', 'kernel':'%s'}",
                     scratch_path("course"), scratch_write("wide.ptx", ptx));
        assert_string_equal(jobs_text(result, "verdict"), cases[i][2] ? "failed" : "passed");
        if (cases[i][2])
            assert_contains(jobs_text(result, "reason"), cases[i][2]);
    }
}

static void the_tolerance_is_as_documented(void **state) {
    (void)state;
    g_autofree char *page = NULL;
    assert_true(g_file_get_contents("docs/student/cuda.md", &page, NULL, NULL));
    static const size_t lengths[] = {5, 1000, 1000000};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        g_autofree char *figure = g_strdup_printf("%.1e", softmax_accuracy(lengths[i]));
        assert_contains(page, figure);
    }
}

static void sizes_past_the_limit_are_refused(void **state) {
    (void)state;
    assert_contains(jobs_refusal(NULL, SOFTMAX "'kernel':'tree', 'n':1e7, 'rows':1e7}"), "limit");
    assert_contains(jobs_refusal(NULL, SOFTMAX "'kernel':'tree', 'input':[1,2,3], 'rows':2}"),
                    "3 values");
}

static void softmax_rows_on_the_simulator(void **state) {
    (void)state;
    softmax_rows_check("fast", "sim");
    softmax_rows_check("tree", "sim");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_fails_with_its_reason),
        cmocka_unit_test(right_values_do_not_excuse_a_finding),
        cmocka_unit_test(inputs_all_alike_do_not_hide_a_wrong_index),
        cmocka_unit_test(the_warp_pitfall_is_right_wrong_right),
        cmocka_unit_test(the_comparison_passes_no_nan_and_no_poison),
        cmocka_unit_test(whole_numbers_of_64_bits_are_compared_exactly),
        cmocka_unit_test(the_tolerance_is_as_documented),
        cmocka_unit_test(sizes_past_the_limit_are_refused),
        cmocka_unit_test(softmax_rows_on_the_simulator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
