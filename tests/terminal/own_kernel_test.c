#include "tests/support/compilers.h"
#include "tests/support/tmux.h"

static void start_with(const char *editor) {
    compilers_use_any();
    if (g_str_equal(g_getenv("FPLAB_COMPILER"), "clang"))
        g_setenv("FPLAB_NVCC", "none", true);
    scratch_new_home();
    g_unsetenv("VISUAL");
    g_setenv("EDITOR", editor, TRUE);
}

static Tmux *open_exercise(const char *editor) {
    start_with(editor);
    Tmux *tmux = tmux_start(80, 24, "\"$FPLAB\" tests/lessons/fixtures/sampler.lua");
    tmux_wait_for(tmux, "step 1 of 6");
    tmux_keys(tmux, "/ 6 Enter");
    tmux_wait_for(tmux, "edit kernel");
    return tmux;
}

static void each_save_is_judged_and_edits_are_kept(G_GNUC_UNUSED void **state) {
    g_autoptr(Tmux) tmux = open_exercise("sed -i '$a //edited'");
    tmux_keys(tmux, "e");
    tmux_wait_for(tmux, "✗");

    const char *copies = "\"$XDG_STATE_HOME\"/fplab/kernels/*/*.cu";
    g_auto(Run) broken = run_shell("echo oops | tee -a %s", copies);
    assert_int_equal(broken.status, 0);
    tmux_wait_for(tmux, "error");
    tmux_wait_for(tmux, " oops\n");
    g_auto(Run) mended = run_shell("cp kernels/cuda/softmax/warp_fixed.cu %s", copies);
    assert_int_equal(mended.status, 0);
    tmux_wait_for(tmux, "Your own kernel passes.");

    tmux_keys(tmux, "e");
    tmux_keys(tmux, "?");
    tmux_wait_for(tmux, "Help");
    g_auto(Run) kept = run_shell("cat %s", copies);
    assert_contains(kept.out, "__syncwarp");
    assert_contains(kept.out, "//edited");
}

static void a_missing_editor_is_named_with_a_way_out(G_GNUC_UNUSED void **state) {
    g_autoptr(Tmux) tmux = open_exercise("no-such-editor --wait");
    tmux_keys(tmux, "e");
    tmux_wait_for(tmux, "\"no-such-editor --wait\" is not installed");
    assert_contains(tmux_screen(tmux), "/kernels/");
}

static void the_line_that_does_not_compile_is_in_view(G_GNUC_UNUSED void **state) {
    start_with("sed -i '$a int late = oops;'");
    g_autoptr(Tmux) tmux = tmux_start(80, 24, "\"$FPLAB\" first-programs");
    tmux_wait_for(tmux, "step 1 of");
    tmux_keys(tmux, "/ 1 2 Enter");
    tmux_wait_for(tmux, "edit kernel");
    tmux_keys(tmux, "e");
    tmux_wait_for(tmux, "does not compile");
    assert_true(g_regex_match_simple("▶ +\\d+  int late = oops;", tmux_screen(tmux), 0, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_save_is_judged_and_edits_are_kept),
        cmocka_unit_test(a_missing_editor_is_named_with_a_way_out),
        cmocka_unit_test(the_line_that_does_not_compile_is_in_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
