// `fplab softmax` on the files in tests/programs/softmax, which are softmaxes as people write them.
// By default a few of each kind are judged, with one compiler. FPLAB_THOROUGH=1 judges all, with
// both.
#include "tests/support/compilers.h"
#include "tests/support/run.h"

#define FOLDER "tests/programs/softmax"

enum { PASSES, FAILS, NO_VERDICT };

typedef struct {
    const char *file;
    int status;
    const char *says; // in its JSON, or else in its message
    bool usual;
    const char *options, *lacks;
} Case;

// clang-format off
static const Case cases[] = {
    {"right_bf16_launcher", PASSES, .says = "<<<1, 128>>>"},
    {"right_block_of_128", PASSES, .says = "<<<1, 128, "},
    {"right_block_y", PASSES, .says = "dim3(1, 64)"},
    {"right_double_in_place", PASSES, .says = "(x, n)"},
    {"right_exp2", PASSES, "", .options = "--rows 8 -n 10"},
    {"right_fused_scale", PASSES, .says = ""},
    {"right_half", PASSES, "", .usual = true, .options = "-n 40"},
    {"right_host_finishes", PASSES, .says = "ops::measure<<<5, 32>>>"},
    {"right_hundred_launches", NO_VERDICT, .says = "could not follow"},
    {"right_lambda", PASSES, .says = ""},
    {"right_launch_for_each_row", PASSES, .says = "rows = 4, n = 100"},
    {"right_managed_main", PASSES, .says = "rows = 6, n = 80"},
    {"right_member", NO_VERDICT, .says = "could not follow"},
    {"right_one_allocation", NO_VERDICT, .says = "could not follow"},
    {"right_one_warp_by_block_dim", NO_VERDICT, .says = "add --block 32"},
    {"right_one_warp_by_block_dim", PASSES, "", .options = "--block 32"},
    {"right_ordered_bits", PASSES, .says = "find_top<<<40, 256>>>"},
    {"right_own_header", PASSES, "", .options = "-I " FOLDER "/include"},
    {"right_own_header", NO_VERDICT, .says = "give the folder with -I"},
    {"right_padded_rows", NO_VERDICT, .says = "could not tell"},
    {"right_room_to_spare", NO_VERDICT, .says = "could not tell"},
    {"right_row_in_shared", PASSES, .says = "<<<1, 32, 40000>>>"},
    {"right_row_in_shared", NO_VERDICT, "Give a smaller -n", .options = "-n 100000"},
    {"right_rows_in_a_loop", PASSES, .says = "(rows, n, x, y)"},
    {"right_several_lengths", PASSES, .says = "n = 10,000"},
    {"right_sizes_called_n_and_c", PASSES, .says = "(y, x, rows, n)"},
    {"right_takes_host_arrays", PASSES, .says = "kernel<<<1, 32>>>"},
    {"right_temperature", NO_VERDICT, .says = "could not tell"},
    {"right_template", PASSES, "softmax<256><<<1, 256>>>", .options = "--entry 'softmax<256>'"},
    {"right_template", PASSES, "softmax<128><<<1, 128>>>", .options = "-n 100"},
    {"right_thread_for_each_row", PASSES, .says = "(y, x, rows, n)"},
    {"right_thread_for_each_value", PASSES, .says = "<<<40, 256, "},
    {"right_three_launches_in_main", PASSES, .says = "\"row_max<<<12, 1>>>"},
    {"right_too_many_flags", NO_VERDICT, "The race check gave up", .usual = true, .options = "-n 2500"},
    {"right_two_launches", PASSES, .says = "find_max<<<1, 1>>>; softmax_kernel"},
    {"right_warms_up", PASSES, .says = "rows = 10, n = 1,000"},
    {"right_warp_for_each_row_in_registers", PASSES, .says = "in_loops<<<1, 32>>>"},
    {"right_warps_along_y", PASSES, .says = "dim3(32, 8)"},
    {"right_whole_grid_waits", PASSES, .says = "fused<<<2, 64>>>"},
    {"right_width_height", PASSES, .says = "(x, y, n, rows)"},
    {"wrong_all_masked", FAILS, .says = "A row of only -inf has no softmax"},
    {"wrong_barrier_across_blocks", NO_VERDICT, "Blocks do not wait", .usual = true},
    {"wrong_barrier_across_blocks", FAILS, "Blocks do not wait", .options = "--grid 4"},
    {"wrong_block_of_128_from_a_guess", FAILS, .says = "far below zero"},
    {"wrong_block_of_128_race", FAILS, " s[0] at line", .lacks = "out-of-bounds"},
    {"wrong_clamps_its_input", FAILS, .says = "values near 100"},
    {"wrong_cut_off", FAILS, .says = "far below the largest"},
    {"wrong_double_with_expf", FAILS, .says = "Its relative error is"},
    {"wrong_drops_the_tail", FAILS, .says = "assume a round length"},
    {"wrong_epsilon_in_the_sum", FAILS, "is 0.999", .lacks = "threads with no value"},
    {"wrong_grid_rounded_down_in_main", FAILS, .says = "2 of the 12 rows"},
    {"wrong_hoisted_read", FAILS, .says = "reads it at line 12"},
    {"wrong_lanes_not_rescaled", FAILS, "<<<1, 32, ", .lacks = "nothing decides"},
    {"wrong_launch_with_a_block_size", NO_VERDICT, .says = "could not follow"},
    {"wrong_launcher_drops_rows", FAILS, .says = "covers every row"},
    {"wrong_log_sum_exp", FAILS, .says = "must add up to 1"},
    {"wrong_many_rows", FAILS, .says = "more rows than a block has threads"},
    {"wrong_max_skips_an_element", FAILS, .says = "The maximum misses"},
    {"wrong_maximum_in_an_int", FAILS, .says = "kept as a float"},
    {"wrong_maximum_of_4096", FAILS, .says = "a long row whose last value"},
    {"wrong_maximum_of_4096", FAILS, "The maximum misses", .options = "-n 5000"},
    {"wrong_maximum_of_all_rows", FAILS, "needs its own maximum", .usual = true, .options = "-n 40"},
    {"wrong_maximum_of_bits", FAILS, .says = "where exp underflows"},
    {"wrong_maximum_of_row_0", FAILS, .says = "needs its own maximum"},
    {"wrong_maximum_of_sizes", FAILS, .says = "where exp underflows"},
    {"wrong_misaligned_rows", FAILS, "Each row starts 255 values after", .options = "--rows 2 -n 255"},
    {"wrong_one_value_a_thread", FAILS, .says = "the most is 1,024"},
    {"wrong_only_when_masked", FAILS, .says = "right on ordinary input"},
    {"wrong_own_launch_in_main", FAILS, "add up to 40", .usual = true},
    {"wrong_own_launch_in_main", FAILS, "add up to 40", .options = "-n 100"},
    {"wrong_own_launch_in_solve", FAILS, "add up to 40", .usual = true},
    {"wrong_partial_warp", FAILS, "the block has no such thread", .options = "-n 17"},
    {"wrong_race_behind_many_flags", FAILS, "writes total", .options = "-n 2500"},
    {"wrong_race_between_rows", NO_VERDICT, .says = "when a block takes several"},
    {"wrong_race_between_rows", FAILS, "nothing decides", .options = "--rows 4 --grid 2"},
    {"wrong_race_check_gives_up", FAILS, "writes s[", .options = "-n 10000"},
    {"wrong_race_with_bad_hint", FAILS, "part[", .usual = true, .lacks = "--block"},
    {"wrong_shared_alignment", FAILS, .says = "__align__(16)"},
    {"wrong_stale_maximum", FAILS, .says = "lasts into the second"},
    {"wrong_static_shared", NO_VERDICT, .says = "49,152"},
    {"wrong_struct_index", FAILS, .says = "pairs has 8 elements"},
    {"wrong_sum_never_cleared", FAILS, .says = "before anything has been written there"},
    {"wrong_sums_in_half", FAILS, .says = "should be"},
    {"wrong_terms_kept_in_x", FAILS, "It changed x[0]", .lacks = "nothing decides"},
    {"wrong_tree_of_any_size", FAILS, .says = "<<<1, 96, 384>>>"},
};
// clang-format on

static void judge_cases(void) {
    g_autoptr(GString) complaints = g_string_new(NULL);
    for (const Case *c = cases; c < cases + G_N_ELEMENTS(cases); c++) {
        if (!c->usual && !g_getenv("FPLAB_THOROUGH"))
            continue;
        g_auto(Run) run = run_shell("\"$FPLAB\" softmax --json --kernel " FOLDER "/%s.cu %s 2>&1",
                                    c->file, c->options ?: "");
        if (run.status != c->status || !strstr(run.out, c->says) ||
            (c->lacks && strstr(run.out, c->lacks)))
            g_string_append_printf(complaints, "%s gives status %d: %.1500s\n", c->file, run.status,
                                   run.out);
    }
    if (complaints->len)
        fail_msg("%s", complaints->str);
}

static void each_file_gets_its_result_with_clang(void **state) {
    (void)state;
    compilers_use(COMPILER_CLANG);
    judge_cases();
}

static void each_file_gets_its_result_with_nvcc(void **state) {
    (void)state;
    if (!g_getenv("FPLAB_THOROUGH"))
        skip();
    compilers_use(COMPILER_NVCC);
    judge_cases();
}

static void no_file_is_left_out(void **state) {
    (void)state;
    g_autoptr(GDir) folder = g_dir_open(FOLDER, 0, NULL);
    for (const char *file; (file = g_dir_read_name(folder));) {
        bool listed = !g_str_has_suffix(file, ".cu");
        for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
            listed |= strncmp(cases[i].file, file, strlen(file) - strlen(".cu")) == 0;
        if (!listed)
            fail_msg("%s has no case", file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_gets_its_result_with_clang),
        cmocka_unit_test(each_file_gets_its_result_with_nvcc),
        cmocka_unit_test(no_file_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
