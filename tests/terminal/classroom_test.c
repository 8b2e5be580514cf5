// What a classroom does to a terminal program: resizing, odd terminals, signals, closed windows.
#include "tests/support/process.h"
#include "tests/support/tmux.h"

#include <signal.h>

#define LESSON "tests/terminal/fixtures/classroom.lua"
#define MODES "#{alternate_on}#{mouse_any_flag}#{keypad_cursor_flag}"
#define FIRST_PAGE "q quit"

static Tmux *start(const char *environment) {
    scratch_new_home();
    Tmux *tmux = tmux_start(80, 24, "%s exec \"$FPLAB\" " LESSON, environment);
    tmux_wait_for(tmux, FIRST_PAGE);
    return tmux;
}

static void resizing_keeps_a_half_typed_input(G_GNUC_UNUSED void **state) {
    g_autoptr(Tmux) tmux = start("");
    tmux_keys(tmux, "Tab 1.5e");
    tmux_wait_for(tmux, "[1.5e");
    g_autofree char *before = g_strdup(tmux_screen(tmux));
    tmux_resize(tmux, 10, 3);
    tmux_wait_until_gone(tmux, "fplab");
    for (int width = 1; width <= 200; width += g_getenv("FPLAB_THOROUGH") ? 1 : 13)
        tmux_resize(tmux, width, 1 + width % 40);
    tmux_resize(tmux, 80, 24);
    tmux_wait_for(tmux, before);
    tmux_keys(tmux, "1");
    tmux_wait_for(tmux, "Stored as 15,");
}

static void the_cursor_rests_on_the_input_and_clicks_work(G_GNUC_UNUSED void **state) {
    g_autoptr(Tmux) tmux = start("");
    assert_contains(tmux_screen(tmux), "2⁻³, or 0.156. 浮点数的舍入误差");
    tmux_click(tmux, 6, 4);
    tmux_wait_for_value(tmux, "#{cursor_flag} #{cursor_y}", "1 4");
    tmux_paste(tmux, "−2,75\r\n");
    tmux_wait_for(tmux, "Stored as -2.75,");
    tmux_keys(tmux, "Escape");
    tmux_wait_for(tmux, FIRST_PAGE);
    tmux_paste(tmux, "q");
    tmux_keys(tmux, "Escape Right");
    tmux_wait_for(tmux, "Nothing to do here.");
}

static void the_c_locale_draws_in_ascii(G_GNUC_UNUSED void **state) {
    g_autoptr(Tmux) tmux = start("LC_ALL=C");
    assert_true(g_str_is_ascii(tmux_screen(tmux)));
    assert_contains(tmux_screen(tmux), "1.01_2 x 2^-3");
    assert_contains(tmux_screen(tmux), "----------");
}

static void what_ssh_brings_still_gives_the_full_screen(G_GNUC_UNUSED void **state) {
    // The last is what macOS sends.
    const char *environments[] = {"TERM=xterm-unheard-of LC_ALL=xx_XX.utf8",
                                  "TERM= LC_ALL= LANG=C LC_CTYPE=UTF-8"};
    for (size_t i = 0; i < G_N_ELEMENTS(environments); i++) {
        g_autoptr(Tmux) tmux = start(environments[i]);
        assert_contains(tmux_screen(tmux), "2⁻³, or 0.156. 浮点数的舍入误差");
        assert_contains(tmux_screen_with_escapes(tmux), "38;5;");
    }
}

static void a_german_locale_keeps_the_point(G_GNUC_UNUSED void **state) {
    g_auto(Run) made = run_shell("cd '%s' && localedef -i de_DE -f ISO-8859-15 ./de_DE && "
                                 "LOCPATH=$PWD LC_ALL=de_DE locale decimal_point",
                                 scratch_path(""));
    assert_string_equal(made.out, ",\n");
    g_autofree char *german = g_strdup_printf("LOCPATH='%s' LC_ALL=de_DE", scratch_path(""));
    g_autoptr(Tmux) tmux = start(german);
    assert_contains(tmux_screen(tmux), "Stored as 0.15625,");
    assert_contains(tmux_screen(tmux), "or 0.156.");
    g_auto(Run) shown = run_shell("%s \"$FPLAB\" show 0.1 -f fp16", german);
    assert_contains(shown.out, "0.0999755859375");
}

static void check_colours(const char *environment, bool basic, bool full) {
    g_autoptr(Tmux) tmux = start(environment);
    const char *screen = tmux_screen_with_escapes(tmux);
    assert_int_equal(g_regex_match_simple("[[;]3[0-7]m", screen, 0, 0) && !full, basic);
    assert_int_equal(strstr(screen, "38;5;") != NULL, full);
    tmux_keys(tmux, "Right");
    tmux_wait_for(tmux, "Nothing to do here.");
}

static void colours_suit_the_terminal(G_GNUC_UNUSED void **state) {
    check_colours("", false, true);
    check_colours("TERM=screen", true, false);
    check_colours("TERM=vt100", false, false);
    check_colours("NO_COLOR=1", false, false);
}

static void a_theme_paints_its_own_ground(G_GNUC_UNUSED void **state) {
    g_autoptr(Tmux) tmux = start("FPLAB_THEME=dark");
    assert_contains(tmux_screen_with_escapes(tmux), "48;5;234");
    tmux_keys(tmux, "t Right");
    tmux_wait_for(tmux, "Nothing to do here.");
    assert_contains(tmux_screen_with_escapes(tmux), "48;5;231");
}

static void commands_use_colour_only_on_a_willing_terminal(G_GNUC_UNUSED void **state) {
    const char *lines[] = {"\"$FPLAB\" show 1", "NO_COLOR=1 \"$FPLAB\" show 1",
                           "TERM=dumb \"$FPLAB\" show 1", "\"$FPLAB\" show 1 | cat"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(Tmux) tmux = tmux_start(80, 40, "%s; echo ended; read line", lines[i]);
        tmux_wait_for(tmux, "ended");
        assert_int_equal(strchr(tmux_screen_with_escapes(tmux), '\033') != NULL, i == 0);
    }
}

static void check_refused(const char *before, const char *after, const char *reason) {
    g_autoptr(Tmux) tmux = tmux_start(
        200, 24, "%s \"$FPLAB\" " LESSON " %s; echo status $?; read line", before, after);
    tmux_wait_for(tmux, "status 2");
    assert_contains(tmux_screen(tmux), reason);
    assert_contains(tmux_screen(tmux), "--plain");
}

static void what_is_no_terminal_is_refused_with_a_way_out(G_GNUC_UNUSED void **state) {
    check_refused("TERM=dumb", "", "cannot move the cursor");
    check_refused("", "</dev/null", "input is not a terminal");
    check_refused("", ">/dev/null", "output is not a terminal");
}

static void a_closed_pipe_ends_a_command_quietly(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_shell("yes 0.1 | \"$FPLAB\" show - | head -n 1");
    assert_contains(run.out, "fraction");
    assert_string_equal(run.err, "");
    g_auto(Run) plain = run_shell("yes '' | \"$FPLAB\" --plain ml-formats | head -n 1");
    assert_non_null(strchr(plain.out, '\n'));
    assert_string_equal(plain.err, "");
}

static void wait_until_dead(pid_t pid) {
    for (int tries = 0; tries < 2000; tries++) {
        g_autofree char *status = process_read(pid, "status");
        if (!*status || strstr(status, "State:\tZ"))
            return;
        g_usleep(5000);
    }
    kill(pid, SIGKILL);
    fail_msg("process %d was left running", pid);
}

// fplab, started from a shell with job control, and in the middle of a long job.
typedef struct {
    Tmux *tmux;
    pid_t pid;
    GArray *children;
} Sitting;

static Sitting start_long_job(const char *launcher) {
    scratch_new_home();
    Sitting sitting = {.tmux = tmux_start(80, 24, "PS1='ready> ' exec sh -i")};
    tmux_wait_for(sitting.tmux, "ready>");
    g_autofree char *line = g_strdup_printf("was=$(stty -g); %s \"$FPLAB\" " LESSON "\n", launcher);
    tmux_type(sitting.tmux, line);
    tmux_wait_for(sitting.tmux, FIRST_PAGE);
    tmux_keys(sitting.tmux, "Right Right");
    tmux_wait_for(sitting.tmux, "cancel");
    pid_t shell = (pid_t)g_ascii_strtoll(tmux_value(sitting.tmux, "#{pane_pid}"), NULL, 10);
    g_autoptr(GArray) started = process_children(shell);
    assert_int_equal(started->len, 1);
    sitting.pid = g_array_index(started, pid_t, 0);
    sitting.children = process_children(sitting.pid);
    assert_true(sitting.children->len >= 2); // the lesson's process, and the worker
    return sitting;
}

static void check_nothing_is_left(Sitting sitting) {
    wait_until_dead(sitting.pid);
    for (guint i = 0; i < sitting.children->len; i++)
        wait_until_dead(g_array_index(sitting.children, pid_t, i));
    g_array_unref(sitting.children);
}

static void check_shell_is_as_it_was(Tmux *tmux, int status) {
    tmux_wait_for_value(tmux, MODES "#{cursor_flag}", "0001");
    tmux_type(tmux, "ended=$?; [ $was = $(stty -g) ] && echo same after $ended\n");
    g_autofree char *report = g_strdup_printf("same after %d", status);
    tmux_wait_for(tmux, report);
}

static void every_way_to_end_restores_the_terminal(G_GNUC_UNUSED void **state) {
    const struct {
        const char *key;
        int signal;
    } ways[] = {{"q", 0}, {"C-c", SIGINT}, {NULL, SIGTERM}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        Sitting sitting = start_long_job("");
        g_autoptr(Tmux) tmux = sitting.tmux;
        if (ways[i].key)
            tmux_keys(tmux, ways[i].key);
        else
            kill(sitting.pid, ways[i].signal);
        check_nothing_is_left(sitting);
        check_shell_is_as_it_was(tmux, ways[i].signal ? 128 + ways[i].signal : 0);
    }
}

static void suspending_and_resuming_redraws_it_all(G_GNUC_UNUSED void **state) {
    Sitting sitting = start_long_job("");
    g_autoptr(Tmux) tmux = sitting.tmux;
    tmux_keys(tmux, "C-z");
    check_shell_is_as_it_was(tmux, 128 + SIGTSTP);
    tmux_resize(tmux, 100, 30);
    tmux_type(tmux, "fg\n");
    tmux_wait_for(tmux, "This takes minutes.");
    tmux_wait_for_value(tmux, MODES, "111");
    tmux_keys(tmux, "Escape Left");
    tmux_wait_for(tmux, "Nothing to do here.");
    tmux_wait_for(tmux, "──────────────────────────────────────────────────────────────────────────"
                        "────────────────────────\n");
    tmux_keys(tmux, "q");
    check_nothing_is_left(sitting);
    check_shell_is_as_it_was(tmux, 0);
}

static void a_closed_terminal_or_a_kill_leaves_nothing_running(G_GNUC_UNUSED void **state) {
    const char *launchers[] = {"", "trap '' HUP;"};
    for (size_t i = 0; i < G_N_ELEMENTS(launchers); i++) {
        Sitting sitting = start_long_job(launchers[i]);
        tmux_stop(sitting.tmux);
        check_nothing_is_left(sitting);
    }
    Sitting sitting = start_long_job("");
    kill(sitting.pid, SIGKILL);
    check_nothing_is_left(sitting);
    tmux_stop(sitting.tmux);
}

static void a_round_that_is_quit_is_summed_up(G_GNUC_UNUSED void **state) {
    scratch_new_home();
    g_autoptr(Tmux) tmux =
        tmux_start(80, 24, "\"$FPLAB\" practice decode --seed 1; echo status $?");
    tmux_wait_for(tmux, "0/0 right");
    tmux_keys(tmux, "12345 Enter");
    tmux_wait_for(tmux, "0/1 right");
    tmux_keys(tmux, "q");
    tmux_wait_for(tmux, "status 0");
    assert_contains(tmux_screen(tmux), "1 missed question comes back");
}

int main(void) {
    g_setenv("FPLAB_DEVICE", "sim", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resizing_keeps_a_half_typed_input),
        cmocka_unit_test(the_cursor_rests_on_the_input_and_clicks_work),
        cmocka_unit_test(the_c_locale_draws_in_ascii),
        cmocka_unit_test(what_ssh_brings_still_gives_the_full_screen),
        cmocka_unit_test(a_german_locale_keeps_the_point),
        cmocka_unit_test(colours_suit_the_terminal),
        cmocka_unit_test(a_theme_paints_its_own_ground),
        cmocka_unit_test(commands_use_colour_only_on_a_willing_terminal),
        cmocka_unit_test(what_is_no_terminal_is_refused_with_a_way_out),
        cmocka_unit_test(a_round_that_is_quit_is_summed_up),
        cmocka_unit_test(a_closed_pipe_ends_a_command_quietly),
        cmocka_unit_test(every_way_to_end_restores_the_terminal),
        cmocka_unit_test(suspending_and_resuming_redraws_it_all),
        cmocka_unit_test(a_closed_terminal_or_a_kill_leaves_nothing_running),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
