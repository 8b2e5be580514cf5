#include "tests/support/playing.h"
#include "tui/player/notes.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void a_number_question_replies_hints_and_reveals(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    picture_check_screens("player-question", stack, "");
    picture_check_screens("player-mistake", stack, "0.2 enter");
    expect(stack, "escape h", "First hint.");
    expect(stack, "escape h", "Second hint.");
    picture_check_screens("player-right", stack, "0/7 enter");
    expect(stack, "R !", "Answer: 0");
}

static void inputs_redraw_the_page_and_reset(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    expect(stack, "tab tab 12", "With a = 12 and");
    expect(stack, "up", "With a = 12.01 and");
    picture_check_screens("player-unreadable", stack, "1,000");
    expect(stack, "escape R", "With a = 1000 and");
    expect(stack, "> tab up", "n = 16 on the left");
    expect(stack, "2^5 tab right", "n = 32 on the right");
    expect(stack, "escape n n", "pressed 2 times");
    expect(stack, "< >", "n = 32 on the right, pressed 2 times");
}

static void another_format_is_two_keys_away(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    expect(stack, "escape f b", "[bf16]");
    expect(stack, "r d", "(a + b) - a");
    expect_no(stack, "Sampler");
}

static void stages_keep_the_picture_still_and_step_back(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    picture_check_screens("player-stage-1", stack, ">");
    picture_check_screens("player-stage-2", stack, "page-down");
    expect(stack, "page-down", "step 3 of 6");
    expect(stack, "page-up", "Picture at stage 2");
}

static void every_kind_of_question_can_be_solved(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    expect(stack, "> > 1", "Try it.");
    expect(stack, "click:16,4", "Right. Yes");
    expect(stack, "right tab right enter escape c", "fraction");
    expect(stack, "tab right right right right right enter c", "Right.");
    expect(stack, "right tab 4", "Make b survive");
    expect(stack, ".5", "4.5 survives.");
    expect(stack, "escape right 1", "The race only hides.");
    expect(stack, "2", "Right. Synchronised");
    picture_check_screens("player-ending", stack, "right");
}

static void progress_resumes_and_shows_in_the_contents(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) first = new_student(SAMPLER);
    picture_keys(first, "0 enter > >");
    g_autoptr(ScreenStack) second = open_lesson(SAMPLER, false);
    expect(second, "", "step 3 of 6");
    picture_check_screens("player-contents", second, "m");
}

static void help_glossary_and_search(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    picture_check_screens("player-help", stack, "?");
    expect(stack, "page-down", "~ right on retry");
    picture_check_screens("player-glossary", stack, "escape escape g");
    expect(stack, "escape / GOAL enter", "step 5 of 6");
    expect(stack, "/ 2 enter", "step 2 of 6");
    expect(stack, "/ click:36,23", "step 2 of 6");
}

static void presenting_keeps_notes_apart_and_writes_no_progress(G_GNUC_UNUSED void **state) {
    scratch_new_home();
    g_autoptr(ScreenStack) lecture = open_lesson(SAMPLER, true);
    g_autoptr(ScreenStack) speaker = screens_new(notes_screen_new());
    picture_wait_for(speaker, "Secret for the speaker.");
    expect_no(lecture, "Secret");
    expect(lecture, "page-down page-down", "It is 0.");
    expect_no(lecture, "Secret");
    picture_keys(lecture, "page-down");
    picture_wait_for(speaker, "step 2 of 6");
    g_autofree char *folder = g_build_filename(g_getenv("XDG_STATE_HOME"), "fplab", NULL);
    assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
}

static void saving_reloads_and_keeps_step_and_inputs(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(write_lesson("", "text = 'Old {x}'"));
    expect(stack, "tab 7 enter", "Old 7");
    write_lesson("lab.step { title = 'New first', text = '' },", "text = 'New {x}'");
    expect(stack, "", "New 7");
    write_lesson("", "txet = 'Broken'");
    expect(stack, "", "edited.lua:4: lab.step has no field `txet`; did you mean `text`?");
    expect(stack, "tab 8 enter", "New 8");
    write_lesson("", "text = 'Mended {x}'");
    expect(stack, "", "Mended 8");
    expect_no(stack, "Error");
}

static void a_cancelled_kernel_runs_again(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(write_lesson(
        "", "text = 'Passed: {run.passed}', keys = { lab.key { 'enter', 'mine', function() end } },"
            "values = function() return { run = lab.softmax { kernel = 'tree', n = 64 } } end"));
    g_autofree char *waiting = picture_of_screens(stack, 80, 24);
    assert_contains(waiting, "Passed: …");
    assert_contains(waiting, "esc cancel");
    screens_key(stack, (Key){.code = KEYS_ESCAPE});
    expect(stack, "", "Cancelled.");
    expect(stack, "enter", "Passed: on");
}

static void a_tall_page_scrolls(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack =
        new_student(write_lesson("", "text = ('- row\\n'):rep(22) .. '- the end'"));
    expect(stack, "", "more below");
    expect_no(stack, "the end");
    expect(stack, "tab", "x [1");
    expect(stack, "", "the end");
}

static void a_half_typed_answer_is_kept(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    expect(stack, "0.12 tab", "[0.12 ");
    expect(stack, "escape > <", "[0.12 ");
    expect(stack, "escape m enter", "[0.12 ");
    expect(stack, "end backspace backspace 2 enter", "That is algebra's answer.");
    expect(stack, "end backspace", "[0. ");
    expect_no(stack, "algebra");
    expect(stack, "ctrl-u inf enter", "an ordinary number");
}

static void a_verdict_and_a_hint_follow_the_inputs(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(
        write_lesson("", "text = '', values = function(v) return { big = v.x > 5 and 1 or 0 } end, "
                         "ask = lab.ask.number { answer = 'big', hints = { 'Look at {x}.' } }"));
    expect(stack, "escape h tab 2", "Hint: Look at 2.");
    expect(stack, "e", "! x: ");
    expect(stack, "", "Hint: Look at 2.");
    expect(stack, "escape > <", "x [1 ");
    expect(stack, "0 enter tab 3", "Right. 0");
    expect(stack, "0", "Your answer, for other inputs: 0\n  Answer: 1");
}

static void space_changes_a_choice_that_has_the_focus(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    expect(stack, "> tab tab space", "First stage: n = 8 on the right");
    expect(stack, "enter >", "step 3 of 6");
}

static void a_goals_solution_can_be_taken_back(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = open_lesson(SAMPLER, true);
    expect(stack, "/ goal enter tab 2 page-down page-down", "b [5 ");
    expect(stack, "page-up", "b [2 ");
}

static void a_dead_end_says_how_to_start_again(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(write_lesson(
        "", "text = '', ask = lab.ask.goal { reached = function(v) return v.x:equals(2) end, "
            "solution = { x = 2 }, mistakes = { { when = function(v) return v.x > 2 end, "
            "why = 'Too far.', dead_end = true } } }"));
    expect(stack, "tab 3 enter", "✗ Too far.\n    Press R to start again.");
    expect(stack, "R", "x [1 ");
    expect_no(stack, "Too far.");
}

static void taking_an_answer_back_resets_the_picture(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(write_lesson(
        "", "text = '', ask = lab.ask.goal { reached = function(v) return v.x > 1 end, "
            "solution = { x = 2 } }, view = lab.view.code { ('line\\n'):rep(40) .. 'last' }"));
    g_autofree char *before = picture_of_screens(stack, 80, 24);
    expect(stack, "down down !", " 1  line");
    picture_keys(stack, "down down R");
    g_autofree char *after = picture_of_screens(stack, 80, 24);
    assert_string_equal(before, after);
}

static void answers_come_back_in_a_later_sitting(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) first = new_student(SAMPLER);
    picture_keys(first, "tab tab tab 3 enter 3 enter > > 2");
    g_autoptr(ScreenStack) second = open_lesson(SAMPLER, false);
    expect(second, "", "Right. Yes");
    expect(second, "< <", "b [3 ");
    expect(second, "", "Right. 3");
}

static void an_answer_that_is_no_longer_right_is_asked_afresh(G_GNUC_UNUSED void **state) {
    const char *fields = "text = 'At {x}', ask = lab.ask.number { answer = function() %s end }";
    const char *answers[] = {"return 4", "return 5"};
    scratch_new_home();
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        g_autofree char *step = g_strdup_printf(fields, answers[i]);
        g_autoptr(ScreenStack) stack = open_lesson(write_lesson("", step), false);
        expect(stack, "", "At 1");
        expect_no(stack, "✗");
        expect(stack, "tab 2 enter 4 enter", i == 0 ? "Right." : "too low");
    }
}

static void flipping_bits_is_no_try_until_they_are_checked(G_GNUC_UNUSED void **state) {
    scratch_new_home();
    Study *study = study_open(SAMPLER, false, NULL);
    g_autoptr(ScreenStack) stack = screens_new(course_screen_new(study));
    expect(stack, "/ bits enter tab right right enter enter left enter escape", "c check");
    assert_int_equal(study_step_record(study, 0, "bits")->tries, 0);
    expect(stack, "c", "fraction");
    expect(stack, "tab right right right right right enter", "c check");
    expect_no(stack, "Right.");
    expect(stack, "c", "Right.");
    assert_int_equal(study_step_record(study, 0, "bits")->tries, 2);
    assert_false(study_step_record(study, 0, "bits")->first->right);
}

static void untouched_bits_are_not_counted(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    expect(stack, "/ bits enter c c", "Not counted: All the bits are still 0.");
}

static void a_missed_goal_says_why(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(write_lesson(
        "", "text = '', ask = lab.ask.goal { reached = function(v) return v.x:equals(2) end, "
            "solution = { x = 2 }, why = '{x} is not even.' }"));
    expect(stack, "tab 3", "x [3 ");
    expect_no(stack, "not even");
    expect(stack, "enter", "✗ 3 is not even.");
    expect_no(stack, "start again");
}

static void an_unreadable_input_goes_back_to_before_it_was_typed(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(
        write_lesson("", "text = 'It is {x}.', ask = lab.ask.goal { solution = { x = 2 }, "
                         "reached = function(v) return v.x:equals(2) end }"));
    expect(stack, "tab 63,000 enter right", "It is 1.");
    expect_no(stack, "✗");
    expect(stack, "tab 5 enter tab 63,000 enter tab 7,000 enter right", "It is 5.");
}

static void a_key_for_the_answer_is_offered_with_it(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(
        write_lesson("", "text = '', ask = lab.ask.choice { { 'Yes', right = true } }, "
                         "keys = { lab.key { 'n', 'new sums', function() end, answer = true } }"));
    expect_no(stack, "new sums");
    expect(stack, "1", "n new sums");
}

static void a_fair_guess_is_not_a_miss(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(write_lesson(
        "lab.step { title = 'N', text = '', ask = lab.ask.number { answer = function() return 2 end,  "
        "mistakes = { ['4'] = 'As near.' }, fair_guesses = { '4' } } },",
        "text = '', ask = lab.ask.choice { { 'Up', fair_guess = true, why = 'As likely.' }, "
        "{ 'Down', right = true }, { 'Away' } }"));
    expect(stack, "4 enter", "Not counted: As near.");
    expect(stack, "2 enter right 1", "Not counted: As likely.");
    expect(stack, "3 2 right", "2 of 2 (1 at the first try, 1");
}

static void the_manual_lists_the_keys_of_the_table(G_GNUC_UNUSED void **state) {
    g_autofree char *old = NULL;
    assert_true(g_file_get_contents("docs/student/keys.md", &old, NULL, NULL));
    g_autoptr(GString) page = g_string_new_len(old, strstr(old, "## Every key") - old);
    g_autoptr(json_t) taken = keys_taken();
    g_string_append_printf(page,
                           "## Every key\n\nA lesson's own keys cannot be space or any of the "
                           "characters `%s`.\n",
                           json_string_value(json_object_get(taken, "always")));
    g_autoptr(GArray) lines = keys_help(false);
    for (guint i = 0; i < lines->len; i++) {
        KeyHelp line = g_array_index(lines, KeyHelp, i);
        if (line.heading)
            g_string_append_printf(page, "\n| %s | |\n|---|---|\n", line.heading);
        g_string_append_printf(page, "| `%s` | %s |\n", line.keys, line.help);
    }
    picture_check_file("docs/student/keys.md", page->str);
}

static const char *write_course(const char *second_lesson) {
    g_autofree char *first = NULL;
    assert_true(g_file_get_contents("assets/templates/lesson.lua", &first, NULL, NULL));
    assert_int_equal(g_mkdir_with_parents(scratch_path("course"), 0700), 0);
    scratch_write("course/1.lua", first);
    scratch_write("course/2.lua", second_lesson ? second_lesson : first);
    scratch_write("course/3.lua", first);
    return scratch_path("course");
}

static void a_clicker_goes_through_a_course_and_back(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = open_lesson(write_course("broken"), true);
    g_autoptr(GPtrArray) shown = g_ptr_array_new_with_free_func(g_free);
    for (int endings = 0; endings < 3;) {
        picture_keys(stack, "page-down");
        char *screen = picture_of_screens(stack, 80, 24);
        if (strstr(screen, "again to reveal")) {
            g_free(screen);
            continue;
        }
        endings += strstr(screen, "end of the lesson") != NULL;
        g_ptr_array_add(shown, screen);
        assert_true(shown->len < 40);
    }
    for (guint i = shown->len - 1; i-- > 0;) {
        picture_keys(stack, "page-up");
        g_autofree char *screen = picture_of_screens(stack, 80, 24);
        assert_string_equal(screen, shown->pdata[i]);
    }
}

static void the_contents_notice_a_mended_lesson(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(write_course("broken"));
    expect(stack, "", "has an error");
    write_course(NULL);
    expect(stack, "", "2  My lesson");
}

static void a_list_outlasts_a_reload(G_GNUC_UNUSED void **state) {
    const char *step = "lab.step { title = 'First', text = '%s {side}', inputs = { %s side = "
                       "lab.choice { 'left', 'right' } } },";
    g_autofree char *before = g_strdup_printf(step, "Old", "");
    g_autofree char *after = g_strdup_printf(step, "New", "n = lab.integer(1),");
    g_autoptr(ScreenStack) stack = new_student(write_lesson(before, "text = ''"));
    picture_keys(stack, "tab enter");
    write_lesson(after, "text = 'Second {x}'");
    expect(stack, "", "New left");
    expect(stack, "2", "New right");
}

static void a_deleted_step_leaves_nothing_to_the_next(G_GNUC_UNUSED void **state) {
    const char *first = "lab.step { title = 'First', text = '', inputs = { x = lab.number '1' } },";
    g_autoptr(ScreenStack) stack = new_student(write_lesson(first, "text = 'Second {x}'"));
    picture_keys(stack, "right tab 2 enter left tab 7 enter");
    write_lesson("", "text = 'Second {x}'");
    expect(stack, "", "Second 2");
}

static void notes_are_never_left_over(G_GNUC_UNUSED void **state) {
    scratch_new_home();
    g_autoptr(ScreenStack) speaker = screens_new(notes_screen_new());
    ScreenStack *lecture = open_lesson(SAMPLER, true);
    picture_wait_for(speaker, "Secret");
    picture_keys(lecture, "escape m");
    picture_wait_for(speaker, "at the contents");
    screens_free(lecture);
    picture_wait_for(speaker, "Waiting for");

    pid_t doomed = fork();
    if (doomed == 0) {
        notes_publish_pause("a cliff");
        alarm(20);
        pause();
    }
    picture_wait_for(speaker, "a cliff");
    kill(doomed, SIGKILL);
    waitpid(doomed, NULL, 0);
    picture_wait_for(speaker, "Waiting for");
}

static void a_title_is_never_read_as_markdown(G_GNUC_UNUSED void **state) {
    const char *text =
        "local lab = require 'fplab' return lab.lesson { title = 'Use __shared__ *p', lab.step { title = 'S', text = 'One.' } }";
    scratch_write("titled/a.lua", text);
    scratch_write("titled/b.lua", text);
    g_autoptr(ScreenStack) stack = new_student(scratch_path("titled"));
    expect(stack, "enter right", "Next: Use __shared__ *p");
}

static void the_contents_offer_every_key_at_80_columns(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(NULL);
    expect(stack, "", "p practice  / find  g glossary");
}

int main(void) {
    g_setenv("XDG_RUNTIME_DIR", scratch_path(""), true); // away from any real lecture's notes
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_contents_offer_every_key_at_80_columns),
        cmocka_unit_test(a_title_is_never_read_as_markdown),
        cmocka_unit_test(a_number_question_replies_hints_and_reveals),
        cmocka_unit_test(inputs_redraw_the_page_and_reset),
        cmocka_unit_test(another_format_is_two_keys_away),
        cmocka_unit_test(stages_keep_the_picture_still_and_step_back),
        cmocka_unit_test(every_kind_of_question_can_be_solved),
        cmocka_unit_test(progress_resumes_and_shows_in_the_contents),
        cmocka_unit_test(help_glossary_and_search),
        cmocka_unit_test(presenting_keeps_notes_apart_and_writes_no_progress),
        cmocka_unit_test(saving_reloads_and_keeps_step_and_inputs),
        cmocka_unit_test(a_cancelled_kernel_runs_again),
        cmocka_unit_test(a_tall_page_scrolls),
        cmocka_unit_test(a_half_typed_answer_is_kept),
        cmocka_unit_test(a_verdict_and_a_hint_follow_the_inputs),
        cmocka_unit_test(space_changes_a_choice_that_has_the_focus),
        cmocka_unit_test(a_goals_solution_can_be_taken_back),
        cmocka_unit_test(a_dead_end_says_how_to_start_again),
        cmocka_unit_test(taking_an_answer_back_resets_the_picture),
        cmocka_unit_test(answers_come_back_in_a_later_sitting),
        cmocka_unit_test(an_answer_that_is_no_longer_right_is_asked_afresh),
        cmocka_unit_test(flipping_bits_is_no_try_until_they_are_checked),
        cmocka_unit_test(untouched_bits_are_not_counted),
        cmocka_unit_test(a_missed_goal_says_why),
        cmocka_unit_test(an_unreadable_input_goes_back_to_before_it_was_typed),
        cmocka_unit_test(a_key_for_the_answer_is_offered_with_it),
        cmocka_unit_test(a_fair_guess_is_not_a_miss),
        cmocka_unit_test(the_manual_lists_the_keys_of_the_table),
        cmocka_unit_test(a_clicker_goes_through_a_course_and_back),
        cmocka_unit_test(the_contents_notice_a_mended_lesson),
        cmocka_unit_test(a_list_outlasts_a_reload),
        cmocka_unit_test(a_deleted_step_leaves_nothing_to_the_next),
        cmocka_unit_test(notes_are_never_left_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
