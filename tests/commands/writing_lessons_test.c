// The lessons in which students write kernels: their answers worked out another way, and their
// example programs run.
#include "tests/support/compilers.h"
#include "tests/support/lesson_talk.h"

enum { LANES = 32, BANKS = 32 };

static int lanes_in_the_fullest_bank(int stride) {
    int lanes[BANKS] = {0}, most = 0;
    for (int lane = 0; lane < LANES; lane++) {
        int count = ++lanes[lane * stride % BANKS];
        most = MAX(most, count);
    }
    return most;
}

static void passes_follow_from_the_fullest_bank(G_GNUC_UNUSED void **state) {
    lesson_expect_answer("two-dimensions", "banks", lanes_in_the_fullest_bank(8));
    for (int width = 34; width <= 36; width++) {
        int passes = lanes_in_the_fullest_bank(width);
        g_autofree char *typed = g_strdup_printf("width = %d\n", width);
        g_autofree char *shown = g_strdup_printf("on the simulator: %d\n", passes);
        lesson_expect("two-dimensions", "a-spare-column", typed, passes == 1 ? "Right." : shown,
                      passes == 1 ? NULL : "Right.");
    }
}

static void counts_from_launches_agree_with_arithmetic(G_GNUC_UNUSED void **state) {
    lesson_expect_answer("first-programs", "one-element-each", 12 - 2 * 4);
    lesson_expect_answer("two-dimensions", "why-x-counts-columns", LANES);
    lesson_expect_answer("sharing", "neighbours", 2 * 2 + 1);
    lesson_expect_answer("histograms-and-scans", "private-copies", 4 * 6);
}

static void the_example_program_does_what_the_lesson_says(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    g_auto(Run) checked = RUN("run", "lessons/first-programs/add_one.cu");
    assert_string_equal(checked.out, "11 21 31\n");
    assert_int_equal(checked.status, 0);

    const char *edited = scratch_path("unchecked.cu");
    g_auto(Run) unchecked =
        run_shell("sed '/cudaGetLastError/d; s/<<<1, 3>>>/<<<1, 2000>>>/' "
                  "lessons/first-programs/add_one.cu >'%s' && \"$FPLAB\" run '%s'",
                  edited, edited);
    assert_string_equal(unchecked.out, "10 20 30\n");
    assert_contains(unchecked.err, "failed-launch");
}

static void the_judge_names_a_memset_that_is_too_short(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    const char *path = scratch_write(
        "short.cu", "__global__ void count(const unsigned char *x, int *counts, int n) {\n"
                    "    for (int i = threadIdx.x; i < n; i += 32) atomicAdd(&counts[x[i]], 1);\n"
                    "}\n"
                    "void solve(const unsigned char *x, int *counts, int n) {\n"
                    "    cudaMemset(counts, 0, 256);\n"
                    "    count<<<1, dim3(32, 2)>>>(x, counts, n);\n"
                    "}\n");
    g_auto(Run) run = RUN("judge", "histogram", path);
    assert_contains(run.out, "Line 5: cudaMemset writes only 256 bytes");
    assert_contains(run.out, "count<<<dim3(1, 1), dim3(32, 2)>>>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_follow_from_the_fullest_bank),
        cmocka_unit_test(counts_from_launches_agree_with_arithmetic),
        cmocka_unit_test(the_example_program_does_what_the_lesson_says),
        cmocka_unit_test(the_judge_names_a_memset_that_is_too_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
