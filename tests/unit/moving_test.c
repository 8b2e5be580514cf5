// Going through a lesson: the forward key, the answer box, what stays on the page, and the marks.
#include "tests/support/playing.h"
#include "tests/support/run.h"

#define NUMBER "ask = lab.ask.number { prompt = 'How many?', answer = function() return 42 end }"
#define STAGED                                                                                     \
    "text = { 'Example.', 'Your turn.' }, view = lab.view.code { 'the_code();' }, " NUMBER         \
    ", explain = { 'First reason.', 'Second reason.' }, reveal = lab.view.text { text = 'Proof.' }"

static void expect_all(ScreenStack *stack, int height, const char *const *texts) {
    g_autofree char *screen = picture_of_screens(stack, 80, height);
    for (const char *at = screen; *texts; at = strstr(at, *texts++))
        assert_contains(at, *texts);
}
#define EXPECT_IN_ORDER(stack, height, ...)                                                        \
    expect_all(stack, height, (const char *[]){__VA_ARGS__, NULL})

static json_t *listed(const char *path) {
    g_auto(Run) run = RUN("list", path, "--json");
    g_autoptr(json_t) lessons = run_json(&run);
    return json_incref(json_array_get(lessons, 0));
}

static void expect_marks(const char *marks, bool done) {
    g_auto(Run) run = RUN("list", SAMPLER);
    assert_contains(run.out, marks);
    g_autoptr(json_t) lesson = listed(SAMPLER);
    assert_int_equal(json_is_true(json_object_get(lesson, "done")), done);
}

static void forward_shows_every_stage_and_no_answer(G_GNUC_UNUSED void **state) {
    const char *keys[] = {"right", "space", "page-down"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autoptr(ScreenStack) stack = new_student(SAMPLER);
        g_autoptr(GString) shown = g_string_new(NULL);
        for (int presses = 0; !strstr(shown->str, "end of the lesson"); presses++) {
            assert_true(presses < 20);
            picture_keys(stack, keys[i]);
            g_autofree char *screen = picture_of_screens(stack, 80, 24);
            g_string_append(shown, screen);
        }
        assert_contains(shown->str, "Second stage.");
        assert_contains(shown->str, "Still open.");
        assert_lacks(shown->str, "Answer:");
        expect_marks("?●????  0 of 5 right, 0 tried", false);
    }
}

static void a_question_comes_with_the_last_text(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(write_lesson("", STAGED));
    expect(stack, "!", "Example.");
    expect_no(stack, "How many?");
    expect(stack, "right 42 enter", "First reason.");
    expect(stack, "left", "Example.");
    expect(stack, "right", "Right. 42");
    expect(stack, "right", "Second reason.");
    expect(stack, "right", "end of the lesson");
}

static void an_answer_stays_with_its_question(G_GNUC_UNUSED void **state) {
    const char *path = write_lesson("", STAGED);
    for (int sitting = 0; sitting < 2; sitting++) {
        g_autoptr(ScreenStack) stack = sitting ? open_lesson(path, false) : new_student(path);
        picture_keys(stack, sitting ? "" : "right 41 enter !");
        EXPECT_IN_ORDER(stack, 24, "Your turn.", "the_code();", "How many?", "Your answer: 41 ✗",
                        "Answer: 42", "First reason.", "Proof.");
    }
}

static void a_revealed_goal_and_kernel_come_back(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) first = new_student(SAMPLER);
    picture_keys(first, "/ 5 enter ! > 1 !");
    g_autoptr(ScreenStack) second = open_lesson(SAMPLER, false);
    expect(second, "", "Your answer: Plainer ✗\n  Answer: Synchronised");
    expect(second, "left", "Answer: b = 5");
    expect(second, "R tab 6 enter", "Right. b = 6");
    expect_marks("?○○○~!  1 of 5 right, 2 tried", false);
}

static void a_long_answer_scrolls_with_the_explanation_in_view(G_GNUC_UNUSED void **state) {
    const char *path = write_lesson(
        "",
        "text = 'Read this.', view = lab.view.code { ('line\\n'):rep(11) .. 'last' }, " NUMBER
        ", explain = 'Because.', reveal = lab.view.text { text = ('- row\\n'):rep(16) .. '- end' }");
    g_autoptr(ScreenStack) stack = new_student(path);
    expect(stack, "6*7 enter", "more above");
    EXPECT_IN_ORDER(stack, 24, "How many?", "Your answer: 6*7", "Right. 42", "Because.",
                    "more below");
    EXPECT_IN_ORDER(stack, 50, "Read this.", "last", "Because.", "• end");
    expect(stack, "right", "• end");
    expect(stack, "right", "end of the lesson");
    g_auto(Run) checked = RUN("check", path);
    assert_int_equal(checked.status, 0);
}

static void a_text_that_fails_beside_a_reached_goal_is_left_out(G_GNUC_UNUSED void **state) {
    g_auto(Run) checked =
        RUN("check",
            write_lesson(
                "", "text = function(v) assert(v.x < 2) return 'Go.' end, "
                    "view = function(v) assert(v.x < 2) return lab.view.bits { v.x } end, "
                    "explain = 'Done.', reveal = lab.view.text { text = 'T' }, ask = lab.ask.goal "
                    "{ reached = function(v) return v.x > 1 end, solution = { x = 2 } }"));
    assert_int_equal(checked.status, 0);
}

static void words_in_the_box_are_harmless(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    expect(stack, "", "esc then h hint");
    expect(stack, "quite space a space guess!?/ right right", "[quite a guess!?/ ");
    expect(stack, "enter", "Not counted:");
    expect_no(stack, "✗");
    for (int i = 0; i < 20; i++)
        picture_keys(stack, "backspace");
    expect(stack, "", "type a number");
    expect_marks("?○○○○○  0 of 5 right, 0 tried", false);
    expect(stack, "escape", "press enter to type");
    picture_keys(stack, "q");
    assert_false(screens_running(stack));
}

static void a_click_on_the_bottom_line_is_a_command(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    expect(stack, "click:23,23", "First hint.");
}

static void a_bracket_begins_an_answer_from_outside_the_box(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    expect(stack, "escape ( 2 )", "[(2) ");
    expect(stack, "backspace backspace backspace escape （ 3 ）", "（3）");
}

static void full_width_keys_choose_and_reveal(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    expect(stack, "！", "Answer: 0");
    expect(stack, "> > ２", "Right. Yes");
}

static void marks_tell_how_each_question_went(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(SAMPLER);
    picture_keys(stack, "0 enter > > 1 2 > tab enter escape c > ! > 1 >");
    expect_marks("✓●~✗!✗  2 of 5 right, 4 tried", false);
    picture_check_screens("player-ending-missed", stack, "down down down");
    expect(stack, "enter", "Make b survive");
    expect_no(stack, "survives");
    expect(stack, "tab 2 enter", "do not reach the goal");
    expect(stack, "right right", "You have finished this lesson.");
    expect_marks("✓●~✗!✗  2 of 5 right, 5 tried", true);
    picture_check_screens("player-contents-marks", stack, "m");
}

static void a_lesson_and_its_handout_end_with_the_recap(G_GNUC_UNUSED void **state) {
    const char *path = write_lesson("recap = { 'Floats are **finite**.' },", "text = ''");
    g_autoptr(ScreenStack) stack = new_student(path);
    expect(stack, "right", "Recap\n  • Floats are finite.");
    g_auto(Run) handout = RUN("export", path), plain = RUN_WITH_INPUT("\n", "--plain", path);
    assert_contains(handout.out, "Floats are finite.");
    assert_contains(plain.out, "Floats are finite.");
}

static void a_presenter_reveals_with_a_second_press_but_not_by_holding(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = open_lesson(SAMPLER, true);
    // The first repeat of a held key comes late, and looks like a press.
    for (int i = 0; i < 30; i++)
        screens_key(stack, (Key){.code = KEYS_PAGE_DOWN, .repeated = i >= 2});
    expect(stack, "", "again to reveal the answer");
    expect_no(stack, "It is 0.");
    expect(stack, "page-down", "It is 0.");
    expect(stack, "page-up", "type a number");
}

static void plain_mode_stops_reveals_and_reopens(G_GNUC_UNUSED void **state) {
    const char *path = write_lesson("", STAGED);
    scratch_new_home();
    g_auto(Run) held = RUN_WITH_INPUT("\nnext\n\n\n\n\n", "--plain", path);
    assert_contains(held.out, "still open");
    assert_contains(held.out, "Step 1, S: skipped.");
    assert_lacks(held.out, "42");
    g_auto(Run) shown = RUN_WITH_INPUT("\nreveal\nskip\n１\n\n42\n\n\n", "--plain", path);
    assert_contains(shown.out, "Answer: 42");
    assert_contains(shown.out, "Step 1, S: right on retry.");
    g_auto(Run) again = RUN("--plain", path);
    assert_contains(again.out, "Your turn.");
    assert_contains(again.out, "How many?\n\nRight. 42\n\nFirst reason.");
}

int main(void) {
    g_setenv("XDG_RUNTIME_DIR", scratch_path(""), true); // away from any real lecture's notes
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forward_shows_every_stage_and_no_answer),
        cmocka_unit_test(a_question_comes_with_the_last_text),
        cmocka_unit_test(an_answer_stays_with_its_question),
        cmocka_unit_test(a_revealed_goal_and_kernel_come_back),
        cmocka_unit_test(a_long_answer_scrolls_with_the_explanation_in_view),
        cmocka_unit_test(a_text_that_fails_beside_a_reached_goal_is_left_out),
        cmocka_unit_test(words_in_the_box_are_harmless),
        cmocka_unit_test(a_click_on_the_bottom_line_is_a_command),
        cmocka_unit_test(a_bracket_begins_an_answer_from_outside_the_box),
        cmocka_unit_test(full_width_keys_choose_and_reveal),
        cmocka_unit_test(marks_tell_how_each_question_went),
        cmocka_unit_test(a_lesson_and_its_handout_end_with_the_recap),
        cmocka_unit_test(a_presenter_reveals_with_a_second_press_but_not_by_holding),
        cmocka_unit_test(plain_mode_stops_reveals_and_reopens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
