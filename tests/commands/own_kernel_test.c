#include "tests/support/jobs.h"
#include "tests/support/run.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define STYLES(...)                                                                                \
    RUN("softmax", "--device", "sim", "--kernel", "tests/kernels/softmax_styles.ptx", __VA_ARGS__)

static void parameters_are_matched_by_their_declarations(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"wide", "<<<2, 256, 1024>>>(x, y, rows, n)"},
        {"turned", "(y, x, n, rows)"},
        {"named", "(n, y, x)"},
        {"bounded", "<<<2, 32, 128>>>"},
        {"whole_grid", "(x, y, n)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = STYLES("--entry", cases[i][0], "--rows", "2", "-n", "9");
        assert_contains(run.out, cases[i][1]);
        assert_int_equal(run.status, 0);
    }
}

static void the_float_kernel_called_softmax_is_picked(void **state) {
    (void)state;
    g_auto(Run) run = STYLES("-n", "9");
    assert_contains(run.out, "softmax<float><<<");
    assert_int_equal(run.status, 0);
}

static void other_parameters_are_refused(void **state) {
    (void)state;
    static const char *const entries[] = {"scaled", "scratch"};
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        g_auto(Run) run = STYLES("--entry", entries[i]);
        assert_contains(run.err, "must take");
        assert_int_equal(run.status, 2);
    }
}

static void mistakes_that_most_inputs_hide_fail(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"misses_first", "hint", "misses some of the row"},
        {"misses_inside", "hint", "misses some of the row"},
        {"misses_last", "hint", "misses some of the row"},
        {"guesses_low", "hint", "far below zero"},
        {"unset_sum", "reason", "has not been set"},
        {"reads_early", "findings.0.message", "uses part[1]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = STYLES("--entry", cases[i][0], "--block", "1", "-n", "20", "--json");
        g_autoptr(json_t) result = run_json(&run);
        assert_contains(jobs_text(result, cases[i][1]), cases[i][2]);
        assert_int_equal(run.status, 1);
    }
}

static void a_kernel_is_given_the_launch_that_it_was_written_for(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {"one_each", "--block", "32", "one_each<<<2, 32, "},
        {"row_in_shared", "--block", "8", "<<<1, 8, 160>>>"},
        {"block_of_512", "--grid", "1", "add --block 512"},
        {"block_of_512", "--block", "500", "power of two"},
    };
    static const int statuses[] = {0, 0, 2, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run =
            STYLES("--entry", cases[i][0], cases[i][1], cases[i][2], "-n", "40", "--json");
        assert_contains(run.out, cases[i][3]);
        assert_int_equal(run.status, statuses[i]);
    }
}

static void what_the_kernel_prints_is_shown(void **state) {
    (void)state;
    g_auto(Run) run = STYLES("--entry", "talks", "-n", "9");
    assert_contains(run.out, "n is 9");
}

static void an_endless_loop_is_stopped_early(void **state) {
    (void)state;
    g_auto(Run) run = STYLES("--entry", "counts_on", "--block", "1", "-n", "9", "--json");
    g_autoptr(json_t) result = run_json(&run);
    assert_string_equal(jobs_text(result, "findings.0.kind"), "budget");
    assert_true(jobs_number(result, "counts.instructions") < 2e6);
}

static void lead_a_group(G_GNUC_UNUSED void *unused) {
    setpgid(0, 0);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
}

// Starts fplab with a compiler that never ends, and waits for the compiler's own child.
static GPid start_compiling(const char *temporary, pid_t *compiler) {
    const char *note = scratch_path("compiling"), *source = scratch_write("slow.cu", "");
    g_autofree char *script = g_strdup_printf(
        "#!/bin/sh\nsleep 60 &\necho $! >'%s.new'\nmv '%s.new' '%s'\nwait\n", note, note, note);
    const char *nvcc = scratch_write("slow-nvcc", script);
    g_chmod(nvcc, 0700);
    g_remove(note);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "FPLAB_NVCC", nvcc, true);
    environment = g_environ_setenv(environment, "FPLAB_COMPILER", "nvcc", true);
    environment = g_environ_setenv(environment, "TMPDIR", temporary, true);
    const char *arguments[] = {run_program(), "softmax", "--kernel", source, NULL};
    GPid fplab = 0;
    assert_true(g_spawn_async(NULL, (char **)arguments, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                              lead_a_group, NULL, &fplab, NULL));
    g_autofree char *text = NULL;
    for (; !g_file_get_contents(note, &text, NULL, NULL); g_usleep(2000))
        assert_int_equal(waitpid(fplab, NULL, WNOHANG), 0);
    *compiler = (pid_t)g_ascii_strtoll(text, NULL, 10);
    return fplab;
}

static void no_ending_leaves_a_compiler_or_a_folder(void **state) {
    (void)state;
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGKILL};
    const char *temporary = scratch_path("temporary");
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_mkdir(temporary, 0700);
        pid_t compiler = 0, fplab = start_compiling(temporary, &compiler);
        assert_int_not_equal(g_rmdir(temporary), 0);
        kill(-fplab, endings[i]);
        int status = 0;
        waitpid(fplab, &status, 0);
        assert_int_equal(WTERMSIG(status), endings[i]);
        // Only a killed fplab cannot wait for the tidying.
        for (int tries = endings[i] == SIGKILL ? 5000 : 0; g_rmdir(temporary) != 0; g_usleep(2000))
            assert_true(tries-- > 0);
        assert_int_equal(kill(compiler, 0), -1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_are_matched_by_their_declarations),
        cmocka_unit_test(the_float_kernel_called_softmax_is_picked),
        cmocka_unit_test(other_parameters_are_refused),
        cmocka_unit_test(mistakes_that_most_inputs_hide_fail),
        cmocka_unit_test(a_kernel_is_given_the_launch_that_it_was_written_for),
        cmocka_unit_test(what_the_kernel_prints_is_shown),
        cmocka_unit_test(an_endless_loop_is_stopped_early),
        cmocka_unit_test(no_ending_leaves_a_compiler_or_a_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
