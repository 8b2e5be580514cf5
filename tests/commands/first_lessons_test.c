// The tour and lessons 1 to 7: their prose under other inputs, and their answers and advice against
// this CPU and MPFR.
#include "tests/support/lesson_talk.h"
#include "tests/support/run.h"
#include "tui/course/course.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>

enum { E4M3_DIGITS = 4, TOY_DIGITS = 3, BF16_DIGITS = 8, FP16_DIGITS = 11 };

// The course as it is in the tree, since only then do its outlines have the steps' inputs.
static Course *course;

// `digits` counts the hidden bit. The result must be in the format's normal range.
static double rounded(double x, int digits, mpfr_rnd_t mode) {
    mpfr_t result;
    mpfr_init2(result, digits);
    mpfr_set_d(result, x, mode);
    x = mpfr_get_d(result, mode);
    mpfr_clear(result);
    return x;
}

static void a_stored_value_is_shown_whole_where_that_matters(G_GNUC_UNUSED void **state) {
    lesson_expect("bits", "most-numbers-do-not-fit", "x = 0x3dcccccd\n",
                  "number 0.100000001490116119384765625 has", "0.1 has");
    lesson_expect("rounding", "how-wrong-can-it-be", "rounding = rtz\nx = 2.2500001\n",
                  "0.5000002 ULP", NULL);
    lesson_expect("tour", "a-sum-that-never-moves", "b = 1e-42\n", "1e-28", NULL);
}

static void reasons_follow_the_inputs(G_GNUC_UNUSED void **state) {
    const char *notation = "scientific-notation-in-binary";
    lesson_expect("bits", notation, "x = 100000\n", "too large", "leading");
    lesson_expect("bits", notation, "x = 1e-9\n", "too close to zero", "leading");
    lesson_expect("bits", notation, "x = 1e-7\n", "too close to zero", "leading");
    lesson_expect("rounding", "rounding-by-hand", "x = 0.3\n", "so the exponent is 0", NULL);
    lesson_expect("rounding", "rounding-by-hand", "x = 1/3\n\n", "333…", NULL);
    lesson_expect("rounding", "rounding-by-hand", "x = 3.9\n\n\n", "so the result is inf", NULL);
    lesson_expect("rounding", "rounding-by-hand", "x = 8\n", "from -7 to 7", NULL);
    lesson_expect("shared-scales", "break-mxfp8", "outlier = 0\n", "outlier = 0", "lose a weight");
    lesson_expect("addition", "normalise-again", "b = 60000\n", "already 2048 or more", NULL);
    lesson_expect("absorption", "three-numbers", "b = 1\n1\n", "Right.", "b was gone");
}

static void a_near_answer_is_not_called_the_true_one(G_GNUC_UNUSED void **state) {
    lesson_expect("addition", "first-in-decimal", "100.15\n", "100.151", "That is the true sum");
    lesson_expect("addition", "first-in-decimal", "100\n", "too few digits", "Right.");
}

static void a_float_and_a_double_compare_as_on_this_cpu(G_GNUC_UNUSED void **state) {
    const double numbers[] = {0.1, 0.7, 0.5, -0.1, 1e-50, NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        double x = numbers[i];
        int option = (float)x == x ? 1 : (float)x < x ? 2 : (float)x > x ? 3 : 4;
        g_autofree char *typed = g_strdup_printf("x = %g\n%d\n", x, option);
        lesson_expect("rounding", "what-print-hides", typed, "Right.", NULL);
    }
}

static void the_c_programs_give_the_lessons_answers(G_GNUC_UNUSED void **state) {
    lesson_expect_answer("bits", "a-whole-number", (float)16777217);
    lesson_expect_answer("rounding", "in-real-code", nextafterf(1e6F, INFINITY) - 1e6F);
    double a = 1000, b = 1.25e-14;
    lesson_expect_answer("absorption", "three-numbers", a + b + (-a));
    float i = 16e6F;
    while (i + 1 != i)
        i++;
    lesson_expect_answer("absorption", "a-loop-that-never-ends", i);

    g_autofree char *tenth = g_strdup_printf("%.27f", 0.1F);
    lesson_expect("tour", "what-is-0-1", "3\n", tenth, NULL);
}

static void small_formats_round_as_mpfr_does(G_GNUC_UNUSED void **state) {
    lesson_expect_answer("tour", "add-one", rounded(2048 + 1, FP16_DIGITS, MPFR_RNDN));
    lesson_expect_answer("rounding", "half-way", rounded(2.25, TOY_DIGITS, MPFR_RNDN));
    lesson_expect_answer("rounding", "a-ulp-in-fp16",
                         rounded(100.001, FP16_DIGITS, MPFR_RNDU) - 100);
    lesson_expect_answer("rounding", "round-one", rounded(-300.3, FP16_DIGITS, MPFR_RNDD));
    lesson_expect_answer("addition", "two-exact-numbers",
                         rounded(2048 + 3, FP16_DIGITS, MPFR_RNDN));
    lesson_expect_answer("addition", "add-by-hand", rounded(5.5 + 0.8125, E4M3_DIGITS, MPFR_RNDN));
}

static void the_recommended_code_does_what_is_said(G_GNUC_UNUSED void **state) {
    float x = 4.5F;
    uint32_t u;
    memcpy(&u, &x, 4);
    g_autofree char *bits = g_strdup_printf("0x%08x", u);
    lesson_expect("bits", "in-real-code", "1\n", bits, NULL);
    g_auto(Run) shown = RUN("show", "4.5");
    assert_contains(shown.out, bits);

    const float values[] = {0, FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        assert_int_equal(!(fabsf(values[i]) <= FLT_MAX), !isfinite(values[i]));
    lesson_expect("five-bit-float", "in-real-code", "2\n", "Right.", NULL);

    double sum = rounded(2048 + 3, FP16_DIGITS, MPFR_RNDN);
    lesson_expect_answer("addition", "in-real-code", 3 - (sum - 2048));

    float weight = 1;
    for (int step = 0; step < 1000; step++)
        weight += (float)rounded(0.001, BF16_DIGITS, MPFR_RNDN);
    g_autofree char *kept = g_strdup_printf("✓ %g\n", rounded(weight, BF16_DIGITS, MPFR_RNDN));
    lesson_expect("absorption", "in-real-code", "2\n", kept, NULL);
}

static void a_weight_learns_under_stochastic_rounding(G_GNUC_UNUSED void **state) {
    double chance = rounded(0.001, BF16_DIGITS, MPFR_RNDN) / ldexp(1, 1 - BF16_DIGITS);
    lesson_expect_answer("absorption", "rounding-at-random", round(1000 * chance));
    lesson_expect("absorption", "rounding-at-random", "128\npress n\n", "it ends at ",
                  "it ends at 1. ");
}

// The replies that accept an answer, when every step of a lesson is given these lines.
static char *accepted(int lesson, const char *lines) {
    g_autoptr(GString) input = g_string_new(NULL);
    const LessonOutline *outline = course_outline(course, lesson);
    for (int step = 0; step < outline->steps.count; step++) {
        for (int stage = 1; stage < outline->steps.items[step].stages; stage++)
            g_string_append_c(input, '\n');
        g_string_append_printf(input, "%sskip\n", lines);
    }
    scratch_new_home();
    g_auto(Run) run = RUN_WITH_INPUT(input->str, "--plain", course->entries[lesson].name);
    g_auto(GStrv) replies = g_strsplit(run.out, "\n", -1);
    GString *right = g_string_new(NULL);
    for (char **reply = replies; *reply; reply++)
        if (strstr(*reply, "Right."))
            g_string_append(right, *reply);
    return g_string_free(right, FALSE);
}

// A handout names only the first right option.
static void no_question_has_a_second_right_option(G_GNUC_UNUSED void **state) {
    for (int lesson = 0; lesson < course->count; lesson++) {
        g_autofree char *first = accepted(lesson, "1\n2\n3\n4\n5\n");
        g_autofree char *last = accepted(lesson, "5\n4\n3\n2\n1\n");
        assert_contains(first, "Right.");
        assert_string_equal(first, last);
    }
}

// A handout shows that a solution passes, but not where a goal or a tolerance ends.
static void a_near_miss_is_not_right(G_GNUC_UNUSED void **state) {
    const char *const misses[][3] = {
        {"tour", "a-sum-that-never-moves", "b = 5.6e-14\nb = -1\nb = inf\n"},
        {"bits", "three-fields", "x = -9\nx = 9.01\nx = 8.99\n"},
        {"bits", "most-numbers-do-not-fit", "x = 0.25\nx = 0.0625\nx = 0.15\n"},
        {"five-bit-float", "which-exponent-is-zero", "x = 2\nx = 0.75\n"},
        {"five-bit-float", "not-a-number", "expression = NaN\nexpression = 1.0 / 0.0\n"},
        {"five-bit-float", "all-of-them", "x = 3\nx = inf\nx = -3.5\n"},
        {"rounding", "five-modes", "x = -2.5\nx = 2.4\nx = nan\n"},
        {"rounding", "how-wrong-can-it-be", "x = 2.25\nrounding = rtz\nx = 9\n"},
        {"rounding", "what-print-hides", "x = 0.5\n2\n3\n4\n"},
        {"ml-formats", "share-out-the-bits", "exponent = 5\nexponent = 7\n"},
        {"ml-formats", "from-64-bits-to-4", "2.3\n2.5\n"},
        {"ml-formats", "three-ways-to-overflow", "x = 61439\nx = 65520\n"},
        {"ml-formats", "move-the-numbers", "scale = 6000\nscale = 219000\n"},
        {"shared-scales", "one-scale-for-all", "power = -5\npower = -7\n"},
        {"shared-scales", "break-mxfp8", "outlier = 2047\noutlier = 0\noutlier = inf\n"},
        {"shared-scales", "where-tapering-loses", "x = 256\nx = 18\nx = 0.0003\nx = 1e6\n"},
        {"addition", "normalise-again", "b = 0.49\nb = 1\n"},
        {"addition", "switch-them-off", "b = -0.9995\nb = -0.9\nguard = off\nb = -0.9917\n"},
        {"absorption", "measure-b-in-ulps", "0.09\n0.13\n"},
        {"absorption", "the-smallest-b-that-survives", "b = 5.6e-14\nb = 6.3e-14\n"},
        {"absorption", "rounding-at-random", "110\n145\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(misses); i++) {
        g_auto(Run) run = lesson_type(misses[i][0], misses[i][1], misses[i][2]);
        assert_lacks(run.out, "Right.");
    }
}

// The workbench gets a step's number inputs as its variables, and nothing else.
static void every_play_expression_has_a_value(G_GNUC_UNUSED void **state) {
    int tried = 0;
    for (int i = 0; i < course->count; i++) {
        const LessonOutline *outline = course_outline(course, i);
        for (int at = 0; at < outline->steps.count; at++) {
            const StepOutline *step = &outline->steps.items[at];
            if (!step->play)
                continue;
            g_autoptr(GString) variables = g_string_new(NULL);
            for (int input = 0; input < step->inputs.count; input++)
                if (step->inputs.items[input].kind == INPUT_NUMBER)
                    g_string_append_printf(variables, " %s=1", step->inputs.items[input].name);
            g_auto(Run) run = run_shell("\"$FPLAB\" calc '%s'%s", step->play, variables->str);
            assert_string_equal(run.err, "");
            tried++;
        }
    }
    assert_true(tried > 0);
}

int main(void) {
    course = course_open("lessons", NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stored_value_is_shown_whole_where_that_matters),
        cmocka_unit_test(reasons_follow_the_inputs),
        cmocka_unit_test(a_near_answer_is_not_called_the_true_one),
        cmocka_unit_test(a_float_and_a_double_compare_as_on_this_cpu),
        cmocka_unit_test(the_c_programs_give_the_lessons_answers),
        cmocka_unit_test(small_formats_round_as_mpfr_does),
        cmocka_unit_test(the_recommended_code_does_what_is_said),
        cmocka_unit_test(a_weight_learns_under_stochastic_rounding),
        cmocka_unit_test(no_question_has_a_second_right_option),
        cmocka_unit_test(a_near_miss_is_not_right),
        cmocka_unit_test(every_play_expression_has_a_value),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    course_free(course);
    return failed;
}
