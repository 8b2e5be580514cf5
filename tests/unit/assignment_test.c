// Points, each student's own numbers, answers that are withheld, and paper.
#include "tests/support/playing.h"
#include "tests/support/run.h"
#include "tui/practice/missed.h"

#define SUM_STEP                                                                                   \
    "lab.step { title = 'Sum', seeded = own, inputs = { b = lab.integer(5) },"                     \
    "  text = 'Add #{a} and {b}.', explain = 'The zebra agrees.', notes = 'Say giraffe.',"         \
    "  ask = lab.ask.number { points = 2.5, answer = function(v) return v.a + v.b end } },"

static const char *write_assignment(const char *fields) {
    g_autofree char *source = g_strdup_printf(
        "local lab = require 'fplab'\n"
        "local function own(random) return { a = random:integer(100000, 999999) } end\n"
        "return lab.lesson { title = 'T', recap = { 'The okapi knows.' }, %s }",
        fields);
    return scratch_write("homework.lua", source);
}

static int number_in(const char *text) {
    assert_contains(text, "#");
    return (int)g_ascii_strtoll(strchr(text, '#') + 1, NULL, 10);
}

static int number_of(const char *lesson, const char *typed) {
    g_auto(Run) run = RUN_WITH_INPUT(typed, "--plain", lesson);
    return number_in(g_strrstr(run.out, "Step "));
}

static void each_student_keeps_numbers_of_their_own(G_GNUC_UNUSED void **state) {
    scratch_new_home();
    int first = number_of(write_assignment(SUM_STEP), "");
    const char *lesson = write_assignment(
        "lab.step { title = 'New', text = '#{a}', seeded = function(r) return own(r) end }," SUM_STEP
        "lab.step { title = 'Again', text = '#{a}', seeded = own }");
    assert_int_equal(number_of(lesson, "go 2\n"), first);
    assert_int_equal(number_of(lesson, "go 3\n"), first);
    assert_int_not_equal(number_of(lesson, "go 1\n"), first);
    scratch_new_home();
    assert_int_not_equal(number_of(lesson, "go 2\n"), first);
}

static void other_inputs_are_no_way_to_answer(G_GNUC_UNUSED void **state) {
    scratch_new_home();
    const char *lesson = write_assignment(SUM_STEP);
    int own = number_of(lesson, "");
    g_autofree char *easier = g_strdup_printf("b = 0\n%d\n", own);
    g_auto(Run) refused = RUN_WITH_INPUT(easier, "--plain", lesson);
    assert_contains(refused.out, "Sum · 2.5 points");
    assert_contains(refused.out, "Not counted: This question is about the inputs");
    g_autofree char *honest = g_strdup_printf("b = 0\nreset\n%d\n", own + 5);
    g_auto(Run) counted = RUN_WITH_INPUT(honest, "--plain", lesson);
    assert_contains(counted.out, "Right.");
}

static void expect_nothing_given_away(const char *text) {
    const char *const secrets[] = {"Answer:", "zebra",     "okapi",
                                   "giraffe", "is hidden", "are hidden"};
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++)
        assert_lacks(text, secrets[i]);
}

static void plain_mode_withholds(G_GNUC_UNUSED void **state) {
    scratch_new_home();
    g_auto(Run) earlier = RUN_WITH_INPUT("reveal\n", "--plain", write_assignment(SUM_STEP));
    assert_contains(earlier.out, "zebra");
    const char *lesson = write_assignment("reveals = false," SUM_STEP);
    g_auto(Run) run = RUN_WITH_INPUT("1\nreveal\nfind agrees\nfind knows\n\n\n", "--plain", lesson);
    expect_nothing_given_away(run.out);
    assert_contains(run.out, "shows an answer only once you have found it");
    assert_contains(strstr(run.out, "Nothing was found.") + 1, "Nothing was found.");
    assert_contains(run.out, "The recap appears once");
    g_autofree char *right = g_strdup_printf("%d\n\n", number_in(run.out) + 5);
    g_auto(Run) solved = RUN_WITH_INPUT(right, "--plain", lesson);
    assert_contains(solved.out, "zebra");
    assert_contains(solved.out, "okapi");
}

static void the_player_withholds(G_GNUC_UNUSED void **state) {
    const char *lesson = write_assignment("reveals = false," SUM_STEP);
    for (int presenting = 0; presenting < 2; presenting++) {
        scratch_new_home();
        g_autoptr(ScreenStack) stack = open_lesson(lesson, presenting);
        expect(stack, "", "2.5 points");
        expect_no(stack, "reveal");
        expect(stack, "!", "only once you have found it");
        expect(stack, "ctrl-r right", "Still open. Press → again to skip it.");
        expect(stack, "right", "The recap appears once");
        expect_no(stack, "okapi");
    }
    Study *study = study_open(lesson, true, NULL);
    study->lecture = (Audience){7, true};
    g_autoptr(ScreenStack) stack = screens_new(course_screen_new(study));
    expect(stack, "!", "zebra");
    expect(stack, "right", "okapi");
}

static int64_t next_year(void) {
    return g_get_real_time() / G_USEC_PER_SEC + 365 * 24 * 3600;
}

static int due_for_review(const char *lesson) {
    scratch_new_home();
    g_auto(Run) missed = RUN_WITH_INPUT("1\n", "--plain", lesson);
    assert_contains(missed.out, "Not yet.");
    g_autoptr(Study) study = study_open(lesson, false, NULL);
    study->clock = next_year;
    g_autoptr(GArray) topics = topics_open(study->course);
    return missed_due_count(study, topics);
}

static void an_assignment_is_not_reviewed(G_GNUC_UNUSED void **state) {
    assert_int_equal(
        due_for_review(write_lesson(
            "", "text = '?', ask = lab.ask.number { answer = function() return 2 end }")),
        1);
    assert_int_equal(due_for_review(write_assignment(SUM_STEP)), 0);
}

static void expect_fault(const char *fields, const char *message) {
    g_auto(Run) run = RUN("check", write_assignment(fields));
    assert_contains(run.out, message);
    assert_int_equal(run.status, 1);
}

static void check_tries_many_seeds(G_GNUC_UNUSED void **state) {
    g_auto(Run) sound = RUN("check", "--seeds", "2", write_assignment("reveals = false," SUM_STEP));
    assert_contains(sound.out, "ok    homework");
    expect_fault("lab.step { title = 'S', text = '?', seeded = own, ask = lab.ask.choice {"
                 "{ '1', right = true }, { function(v) return tostring(v.a % 10) end } } }",
                 "two options are both \"1\" (step 1, \"S\", --seed ");
    expect_fault(
        "lab.step { title = 'S', text = '?', seeded = own, inputs = { a = lab.integer(1) } }",
        "`a` is both an input and a seeded number");
    expect_fault("lab.step { title = 'S', text = '?', seeded = function() end }",
                 "must return a table");
    expect_fault(
        "lab.step { title = 'S', text = '?', ask = lab.ask.number { answer = 'x', points = -1 } }",
        "homework.lua:3: `points` must be from 0");
}

#define PAPER_STEPS                                                                                                                 \
    "lab.step { title = 'Start', text = 'Read this <screen>(press ↓)</screen>, <paper>and look</paper> <screen>now</screen>.' }," \
    "lab.step { title = 'Count', inputs = { n = lab.state(1) }, keys = { lab.key { 'n', 'more', input = 'n' } },"                   \
    "  text = 'How many?', explain = 'The zebra agrees.',"                                                                          \
    "  view = function(v) return lab.view.code { 'n is ' .. v.n } end,"                                                             \
    "  moments = { { 'Then {n}.', keys = 'n n' }, { 'The giraffe has {n}.', inputs = { n = 9 }, keys = 'n', answer = true } },"     \
    "  ask = lab.ask.number { answer = function(v) return 40 + v.n end, hints = { 'It is hidden.' } } },"                           \
    "lab.step { title = 'So', text = 'So the okapi has 41.' },"                                                                     \
    "lab.step { title = 'Add', text = 'Add them.', view = lab.view.addition('1', '0.75'),"                                          \
    "  ask = lab.ask.choice { { 'Yes', right = true } } },"

static void paper_has_moments_in_place_of_keys(G_GNUC_UNUSED void **state) {
    const char *lesson = write_assignment(PAPER_STEPS);
    g_auto(Run) screen = RUN_WITH_INPUT("", "--plain", lesson);
    assert_contains(screen.out, "Read this (press ↓), now.");
    g_auto(Run) key = RUN("export", lesson, "--key");
    assert_contains(key.out, "Read this, and look.");
    assert_contains(key.out, "n is 1\n\nThen 3.\n\n1  n is 3\n");
    assert_contains(key.out, "\n41\n");
    assert_contains(key.out, "The giraffe has 10.");
    assert_contains(key.out, "2. Add");
    assert_contains(key.out, "1.75");
    assert_contains(key.out, "(1) Yes");
    g_auto(Run) html = RUN("export", lesson, "--key", "--to", "html");
    assert_contains(html.out, "zebra");
    assert_lacks(html.out, "<details");
    expect_fault("lab.step { title = 'S', text = '', moments = { { 'Then.', keys = 'z' } } }",
                 "neither the step nor its picture takes (step 1, \"S\", moment 1)");
}

static void a_worksheet_gives_nothing_away(G_GNUC_UNUSED void **state) {
    g_auto(Run) sheet = RUN("export", write_assignment(PAPER_STEPS), "--worksheet");
    expect_nothing_given_away(sheet.out);
    assert_lacks(sheet.out, "41");
    assert_lacks(sheet.out, "1.75");
    assert_contains(sheet.out, "Then 3.");
    assert_contains(strstr(sheet.out, "2. Add"), "________");
    const char *lesson = write_assignment("reveals = false," SUM_STEP);
    g_auto(Run) handout = RUN("export", lesson, "--seed", "7"), usual = RUN("export", lesson);
    expect_nothing_given_away(handout.out);
    assert_int_not_equal(number_in(handout.out), number_in(usual.out));
    g_auto(Run) key = RUN("export", lesson, "--seed", "7", "--key");
    g_autofree char *answer = g_strdup_printf("\n%d\n", number_in(handout.out) + 5);
    assert_contains(key.out, answer);
    assert_contains(key.out, "Version 7");
}

static void a_worksheet_keeps_the_steps_that_teach(G_GNUC_UNUSED void **state) {
    g_auto(Run) own = RUN("export", write_assignment(PAPER_STEPS), "--worksheet");
    assert_contains(own.err, "\"So\" is left out");
    g_auto(Run) built_in = RUN("export", "histograms-and-scans", "--worksheet");
    assert_contains(built_in.out, "is called scratch");
}

static void a_worksheet_is_numbered_and_totalled_as_one(G_GNUC_UNUSED void **state) {
    scratch_write(
        "sheets/a.lua",
        "local lab = require 'fplab' return lab.lesson { title = 'A', lab.step { title = 'One', text = '', ask = lab.ask.choice { points = 2.5, { 'Yes', right = true } } } }");
    scratch_write(
        "sheets/b.lua",
        "local lab = require 'fplab' return lab.lesson { title = 'B', lab.step { title = 'Two', text = '', ask = lab.ask.choice { { 'Yes', right = true } } } }");
    const char *const sheets[] = {"--worksheet", "--key"};
    for (size_t i = 0; i < G_N_ELEMENTS(sheets); i++) {
        g_auto(Run) run = RUN("export", scratch_path("sheets"), sheets[i]);
        assert_contains(run.out, "Total: 3.5 points");
        assert_contains(run.out, "2. Two · 1 point");
    }
}

static void an_answered_choice_keeps_its_options(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(write_lesson(
        "", "text = '?', ask = lab.ask.choice { { 'A mouse' }, { 'A whale', right = true } }"));
    expect(stack, "2", "Right.");
    expect(stack, "", "[1] A mouse");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_student_keeps_numbers_of_their_own),
        cmocka_unit_test(other_inputs_are_no_way_to_answer),
        cmocka_unit_test(plain_mode_withholds),
        cmocka_unit_test(the_player_withholds),
        cmocka_unit_test(an_assignment_is_not_reviewed),
        cmocka_unit_test(check_tries_many_seeds),
        cmocka_unit_test(paper_has_moments_in_place_of_keys),
        cmocka_unit_test(a_worksheet_gives_nothing_away),
        cmocka_unit_test(a_worksheet_keeps_the_steps_that_teach),
        cmocka_unit_test(a_worksheet_is_numbered_and_totalled_as_one),
        cmocka_unit_test(an_answered_choice_keeps_its_options)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
