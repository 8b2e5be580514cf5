// Every lesson passes `fplab check --vary`, and its handout, with the answers, is the one pinned in
// tests/lessons/NAME.txt. `check` alone would test an answer key only against itself.
#include "tests/support/picture.h"
#include "tests/support/run.h"
#include "tui/course/course.h"
#include "tui/course/lesson.h"
#include "tui/visit/actions.h"

// One picture shows how many threads this machine's processor runs.
static char *on_any_machine(const char *handout) {
    g_autoptr(GRegex) threads = g_regex_new("(?<=threads at once: )\\d+", 0, 0, NULL);
    return g_regex_replace_literal(threads, handout, -1, 0, "N", 0, NULL);
}

// Pictures use arrows too, but never within a sentence.
static void expect_no_keys(const char *handout) {
    g_autoptr(GRegex) keys = g_regex_new(
        "(?i)\\b(press(ing)?|click|tab|esc|on a screen|keys?\\s[a-z]|enter\\smoves)\\b|\\b(keys?|and|then|or)\\s[↑↓+]",
        0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(keys, handout, 0, &match))
        fail_msg("The handout names a key. Put <screen> around \"%s\", and give the step `moments`",
                 g_match_info_fetch(match, 0));
}

static void lesson_is_sound(void **state) {
    const CourseEntry *entry = *state;
    g_auto(Run) check = RUN("check", "--vary", entry->name);
    assert_lacks(check.out, "FAIL");
    assert_int_equal(check.status, 0);

    g_autofree char *path = g_strdup_printf("tests/lessons/%s.txt", entry->name);
    g_auto(Run) export = RUN("export", entry->name);
    assert_int_equal(export.status, 0);
    g_autofree char *handout = on_any_machine(export.out);
    expect_no_keys(handout);
    picture_check_file(path, handout);
}

static void lessons_have_the_shape_of_the_course(void **state) {
    Course *course = *state;
    for (int i = 0; i < course->count; i++) {
        const LessonOutline *outline = course_outline(course, i);
        int steps = outline->steps.count, questions = 0;
        for (int step = 0; step < steps; step++)
            questions += outline->steps.items[step].asks;
        if (steps < 5 || steps > 13 || questions < 3 || !outline->goal || !outline->minutes ||
            !outline->sources.count)
            fail_msg("%s needs 5 to 13 steps, 3 questions, a goal, minutes and sources",
                     course->entries[i].name);
    }
}

// A goal's starting inputs meet none of its listed mistakes, so they get its general reply.
static void every_goal_says_why_it_is_missed(void **state) {
    Course *course = *state;
    g_autoptr(Worker) worker = worker_new();
    int goals = 0;
    for (int i = 0; i < course->count; i++) {
        g_autoptr(Visit) visit = visit_new(course->entries[i].path, worker, NULL);
        for (int step = 0; step < visit_step_count(visit); step++) {
            const StepOutline *outline = &visit->lesson.outline->steps.items[step];
            if (!outline->asks || outline->inputs.count == 0)
                continue;
            visit_go_to_end(visit, step);
            visit_settle(visit);
            if (step_takes_answers(visit))
                continue;
            step_answer(visit, NULL);
            visit_settle(visit);
            if (strstr(visit_question(visit)->why, "do not reach the goal"))
                fail_msg("The goal of %s/%s needs a `why`", course->entries[i].name, outline->name);
            goals++;
        }
    }
    assert_true(goals > 0);
}

// The course must need no compiler. problems_test.c judges its problems with one.
int main(void) {
    g_setenv("FPLAB_NVCC", "/nowhere", TRUE);
    g_setenv("FPLAB_CLANG", "/nowhere", TRUE);
    g_autoptr(Course) course = course_open(NULL, NULL);
    g_autofree struct CMUnitTest *tests = g_new0(struct CMUnitTest, course->count + 2);
    for (int i = 0; i < course->count; i++)
        tests[i] = (struct CMUnitTest){.name = course->entries[i].name,
                                       .test_func = lesson_is_sound,
                                       .initial_state = &course->entries[i]};
    tests[course->count] =
        (struct CMUnitTest)cmocka_unit_test_prestate(lessons_have_the_shape_of_the_course, course);
    tests[course->count + 1] =
        (struct CMUnitTest)cmocka_unit_test_prestate(every_goal_says_why_it_is_missed, course);
    return _cmocka_run_group_tests("course", tests, course->count + 2, NULL, NULL);
}
