// Progress and reloading, as a student and an author meet them in a real terminal.
#include "tests/support/fields.h"
#include "tests/support/tmux.h"

#include <signal.h>

#define LESSON "tests/terminal/fixtures/classroom.lua"
#define PROGRESS "\"$XDG_STATE_HOME/fplab/progress.json\""

static Tmux *start(const char *before, const char *lesson) {
    Tmux *tmux = tmux_start(80, 24, "%s exec \"$FPLAB\" %s", before, lesson);
    tmux_wait_for(tmux, "q quit");
    return tmux;
}

static void quit(Tmux *tmux) {
    tmux_keys(tmux, "Escape q");
    tmux_wait_for_value(tmux, "#{pane_dead}", "1");
    tmux_stop(tmux);
}

static int reach_step_two(G_GNUC_UNUSED void **state) {
    scratch_new_home();
    Tmux *tmux = start("", LESSON);
    tmux_keys(tmux, "Right");
    quit(tmux);
    return 0;
}

static void two_instances_read_different_lessons(G_GNUC_UNUSED void **state) {
    scratch_new_home();
    Tmux *both[] = {start("", "ml-formats"), start("", "shared-scales")};
    for (int i = 0; i < 2; i++)
        tmux_keys(both[i], "> > > > > > > > > > > >");
    for (int i = 0; i < 2; i++)
        quit(both[i]);
    g_auto(Run) run = RUN("list", "--json");
    g_autoptr(json_t) lessons = run_json(&run);
    g_autoptr(GString) done = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(lessons); i++)
        if (data_integer(json_array_get(lessons, i), "seen", 0) ==
            data_integer(json_array_get(lessons, i), "steps", 0))
            g_string_append_printf(done, "%s ",
                                   data_string(json_array_get(lessons, i), "name", ""));
    assert_string_equal(done->str, "ml-formats shared-scales ");
}

static void a_killed_run_resumes_where_it_was(G_GNUC_UNUSED void **state) {
    scratch_new_home();
    g_autoptr(Tmux) killed = start("", "ml-formats");
    tmux_keys(killed, "> >");
    tmux_wait_for(killed, "step 3 of");
    tmux_keys(killed, "?"); // the place is saved just after it is drawn
    tmux_wait_for(killed, "Help");
    assert_int_equal(
        kill((pid_t)g_ascii_strtoll(tmux_value(killed, "#{pane_pid}"), NULL, 10), SIGKILL), 0);
    g_autoptr(Tmux) again = start("", "");
    assert_contains(tmux_screen(again), "step 3 of");
}

static void a_file_cut_in_half_is_kept_aside_and_the_user_told(G_GNUC_UNUSED void **state) {
    g_auto(Run) cut = run_shell("truncate -s $(($(wc -c <" PROGRESS ") / 2)) " PROGRESS);
    assert_int_equal(cut.status, 0);
    g_autoptr(Tmux) tmux = start("", LESSON);
    assert_contains(tmux_screen(tmux), "Nothing to do here.");
    assert_contains(tmux_screen(tmux), "was damaged");
    g_auto(Run) kept = run_shell("test -s " PROGRESS ".damaged-1");
    assert_int_equal(kept.status, 0);
    tmux_keys(tmux, "Left");
    tmux_wait_for(tmux, "Stored as");
    tmux_wait_until_gone(tmux, "was damaged");
}

static void with_no_room_old_progress_survives_and_the_user_is_told(G_GNUC_UNUSED void **state) {
    g_auto(Run) before = run_shell("cat " PROGRESS);
    Tmux *tmux = start("ulimit -f 0;", LESSON);
    tmux_keys(tmux, "Left");
    tmux_wait_for(tmux, "Progress is not being saved");
    quit(tmux);
    g_auto(Run) after = run_shell("cat " PROGRESS);
    assert_string_equal(after.out, before.out);
}

static void every_way_of_saving_a_lesson_reloads_it(G_GNUC_UNUSED void **state) {
    const char *path =
        scratch_write("mine.lua", "local lab = require 'fplab'\n"
                                  "return lab.lesson { title = 'Mine',\n"
                                  "  lab.step { title = 'One', text = 'draft 1' } }\n");
    g_autoptr(Tmux) tmux = start("", path);
    const char *saves[] = {
        "sed s/t.1/t\\ 2/ $f >$f.new && mv $f.new $f",
        "t=$(sed s/t.2/t\\ 3/ $f) && : >$f && echo \"$t\" >$f",
        "mv $f $f.old && sed s/t.3/t\\ 4/ $f.old >$f",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(saves); i++) {
        g_auto(Run) saved = run_shell("f='%s'; %s", path, saves[i]);
        assert_int_equal(saved.status, 0);
        g_autofree char *text = g_strdup_printf("draft %zu", i + 2);
        tmux_wait_for(tmux, text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_instances_read_different_lessons),
        cmocka_unit_test(a_killed_run_resumes_where_it_was),
        cmocka_unit_test_setup(a_file_cut_in_half_is_kept_aside_and_the_user_told, reach_step_two),
        cmocka_unit_test_setup(with_no_room_old_progress_survives_and_the_user_is_told,
                               reach_step_two),
        cmocka_unit_test(every_way_of_saving_a_lesson_reloads_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
