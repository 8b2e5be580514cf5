// Every problem of the course, against its own kernels. By default each solution is judged.
// FPLAB_THOROUGH=1 adds the starters, the variants and seeded mutants, and FPLAB_PROBLEM=NAME does
// all of that for one problem.
#include "lua/judge/shelf.h"
#include "tests/support/compilers.h"
#include "tests/support/jobs.h"
#include "tests/support/lesson_talk.h"
#include "tests/support/mutants.h"
#include "tests/support/tmux.h"
#include "tui/course/lesson.h"

#define EXAMPLES "tests/fixtures/problem-course"
#define RANDOM_PROBLEM "random-cases"

enum { MUTANTS = 24, FEW_MUTANTS = 3, RANDOM_CASES = 30 };

static bool is_thorough(void) {
    return g_getenv("FPLAB_THOROUGH") || g_getenv("FPLAB_PROBLEM");
}

static GStrv chosen_problems(void) {
    const char *only = g_getenv("FPLAB_PROBLEM");
    return only ? g_strsplit(only, " ", -1) : shelf_names(NULL);
}

// A thorough run is long, so it goes on after a complaint and gives them all at the end.
static void expect_no_complaints(const GString *complaints) {
    if (complaints->len)
        fail_msg("%s", complaints->str);
}

static void check_problem(const char *course, const char *name, const char *only,
                          GString *complaints) {
    g_autoptr(json_t) checked = jobs_run(
        NULL, "{'job':'check-problem', 'course':'%s', 'problem':'%s' %s}", course, name, only);
    size_t index = 0;
    json_t *file = NULL;
    assert_true(json_array_size(jobs_at(checked, "files")) > 0);
    json_array_foreach (jobs_at(checked, "files"), index, file)
        if (jobs_at(file, "complaint"))
            g_string_append_printf(complaints, "%s/%s: %s\n", name, jobs_text(file, "file"),
                                   jobs_text(file, "complaint"));
}

static void each_problem_judges_its_own_kernels_rightly(void **state) {
    (void)state;
    compilers_use_any();
    g_auto(GStrv) names = chosen_problems();
    g_autoptr(GString) complaints = g_string_new(NULL);
    for (char **name = names; *name; name++)
        check_problem("lessons", *name, is_thorough() ? "" : ", 'only':['solution']", complaints);
    expect_no_complaints(complaints);
}

static void every_kind_of_problem_can_be_written(void **state) {
    (void)state;
    compilers_use_any();
    g_auto(GStrv) names = shelf_names(EXAMPLES);
    assert_int_equal(g_strv_length(names), 5);
    g_autoptr(GString) complaints = g_string_new(NULL);
    for (char **name = names; *name; name++)
        check_problem(EXAMPLES, *name, is_thorough() ? "" : ", 'only':['solution', 'wrong']",
                      complaints);
    expect_no_complaints(complaints);
}

// False too where it does not compile.
static bool passes(Worker *worker, const char *course, const char *problem, const char *file,
                   int seed) {
    g_autoptr(json_t) job = jobs_parse("{'job':'judge', 'course':'%s', 'problem':'%s', 'seed':%d, "
                                       "'kernel':{'file':'%s', 'own_copy':true}}",
                                       course, problem, seed, file);
    g_autoptr(json_t) verdict = worker_run(worker, job, NULL, NULL);
    return json_is_true(jobs_at(verdict, "passed"));
}

// A copy of the course that also has RANDOM_PROBLEM.
static const char *with_random_cases(const char *course, const char *name) {
    // Two courses may each have a problem of this name.
    g_autofree char *last = g_path_get_basename(course), *both = g_strconcat(last, "-", name, NULL);
    const char *copy = scratch_path(both);
    g_auto(Run) run =
        run_shell("cp -r '%s' '%s' && cp -r '%s/problems/%s' '%s/problems/" RANDOM_PROBLEM "' && "
                  "sed 's/NAME/%s/' tests/fixtures/random_cases.lua >'%s/problems/" RANDOM_PROBLEM
                  "/problem.lua'",
                  course, copy, course, name, copy, name, copy);
    assert_int_equal(run.status, 0);
    return copy;
}

// A mutant that the judge passes must be as right as the solution on inputs that the judge never
// had.
static void check_mutants(const char *course, const char *name, unsigned most,
                          GString *complaints) {
    g_autoptr(Worker) worker = worker_new();
    g_autoptr(json_t) about =
        jobs_run(NULL, "{'job':'problem', 'course':'%s', 'problem':'%s'}", course, name);
    const char *copy = with_random_cases(course, name),
               *solution = jobs_text(about, "solution.path");
    bool usable[RANDOM_CASES];
    int usable_count = 0, survivors = 0;
    for (int seed = 0; seed < RANDOM_CASES; seed++)
        usable_count += usable[seed] = passes(worker, copy, RANDOM_PROBLEM, solution, seed);
    g_autoptr(GArray) mutants = mutants_of(jobs_text(about, "solution.source"), 1, most);
    for (unsigned i = 0; i < mutants->len; i++) {
        const Mutant *mutant = &g_array_index(mutants, Mutant, i);
        const char *file = scratch_write("mutant.cu", mutant->source);
        if (!passes(worker, course, name, file, 1))
            continue;
        survivors++;
        print_message("%s passes with %s\n", name, mutant->change);
        for (int seed = 0; seed < RANDOM_CASES; seed++)
            if (usable[seed] && !passes(worker, copy, RANDOM_PROBLEM, file, seed)) {
                g_string_append_printf(complaints,
                                       "%s: its cases miss a change of result, where %s\n", name,
                                       mutant->change);
                break;
            }
    }
    print_message("%s: %d of %u mutants pass, and are right on %d random cases\n", name, survivors,
                  mutants->len, usable_count);
    if (usable_count == 0)
        g_string_append_printf(
            complaints, "%s: its solution fails every random case, so the mutants prove nothing\n",
            name);
}

static void mutants_that_change_the_result_fail(void **state) {
    (void)state;
    compilers_use_any();
    g_autoptr(GString) complaints = g_string_new(NULL);
    check_mutants(EXAMPLES, "scale", FEW_MUTANTS, complaints);
    g_auto(GStrv) names = chosen_problems();
    for (char **name = names; *name && is_thorough(); name++)
        check_mutants("lessons", *name, MUTANTS, complaints);
    expect_no_complaints(complaints);
}

static void the_commands_go_from_a_starter_to_a_pass(void **state) {
    (void)state;
    compilers_use_any();
    const char *mine = scratch_path("mine.cu");
    g_auto(Run) made = RUN("new", mine, "--problem", EXAMPLES "/problems/scale");
    g_auto(Run) again = RUN("new", mine, "--problem", "sum");
    assert_int_equal(made.status, 0);
    assert_contains(again.err, "exists already");
    g_auto(Run) first =
        run_shell("cat '%s'; \"$FPLAB\" judge scale '%s' --course " EXAMPLES, mine, mine);
    assert_int_equal(first.status, 1);
    assert_contains(first.out, " * Make each `y[i]`");
    assert_contains(first.out, "x = 1, 2, 3");
    assert_contains(first.out, "y[1]  4.5       0.5");

    g_auto(Run) slow = RUN("judge", EXAMPLES "/problems/scale",
                           EXAMPLES "/problems/scale/wrong/one_thread.cu", "--json", "--seed", "7");
    g_autoptr(json_t) verdict = run_json(&slow);
    assert_int_equal(slow.status, 0);
    assert_true(json_is_true(jobs_at(verdict, "passed")) &&
                json_is_null(jobs_at(verdict, "reason")));
    assert_true(json_is_false(jobs_at(verdict, "goals.0.met")) &&
                json_is_array(jobs_at(verdict, "findings")));

    g_auto(Run) listed = RUN("judge", "--list", "--json");
    assert_contains(listed.out, "Transpose a matrix");
    assert_lacks(listed.out, "\"error\"");
}

static void what_cannot_be_judged_is_one_message(void **state) {
    (void)state;
    compilers_use_any();
    const char *doubles =
        scratch_write("doubles.cu", "void solve(const double *x, double *total, int n) {}");
    const char *const cases[][3] = {
        {"summ", doubles, "Did you mean `sum`?"},
        {"sum", "nowhere.cu", "There is no file nowhere.cu"},
        {doubles, "sum", "comes after the problem"},
        {"sum", doubles, "must define `void solve(const float *x, float *total, int n)`"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = RUN("judge", cases[i][0], cases[i][1]);
        assert_int_equal(run.status, 2);
        assert_contains(run.err, cases[i][2]);
    }
}

static void judged_host_code_is_confined(void **state) {
    (void)state;
    compilers_use_any();
    const char *left = scratch_path("left-behind");
    g_autofree char *source =
        g_strdup_printf("#include <stdio.h>\nvoid solve(const float *x, float *total, int n) {\n"
                        "  printf(fopen(\"%s\", \"w\") ? \"opened\\n\" : \"refused\\n\");\n}\n",
                        left);
    g_auto(Run) run = RUN("judge", "sum", scratch_write("writes.cu", source));
    assert_int_equal(run.status, 1);
    assert_lacks(run.out, "opened");
    assert_false(g_file_test(left, G_FILE_TEST_EXISTS));
}

static void a_judged_file_reads_only_headers(void **state) {
    (void)state;
    compilers_use_any();
    g_autofree char *solution = g_canonicalize_filename("lessons/problems/sum/solution.cu", NULL);
    g_autofree char *whole_path = g_strdup_printf("#include \"%s\"\n", solution);
    g_autofree char *assembled =
        g_strdup_printf("#ifndef __CUDA_ARCH__\nasm(\".incbin \\\"%s\\\"\");\n#endif\n"
                        "void solve(const float *x, float *total, int n) {}\n",
                        solution);
    scratch_write("answers/notes.txt", "hunter2");
    const char *const sources[] = {"#include \"solution.cu\"\n",
                                   "#include \"problems/sum/solution.cu\"\n",
                                   "#include \"notes.txt\"\n", whole_path, assembled};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_auto(Run) run = RUN("judge", "sum", scratch_write("answers/copies.cu", sources[i]));
        assert_int_equal(run.status, 2);
        assert_contains(run.err, "does not compile");
        assert_lacks(run.err, "hunter2");
    }
    scratch_write("answers/hello.cuh", "#include <stdio.h>\n__global__ void hello() {}\n");
    g_auto(Run) beside =
        RUN("judge", "hello", scratch_write("answers/mine.cu", "#include \"hello.cuh\"\n"));
    assert_int_equal(beside.status, 1);
}

// The folder of a copy of the problem "scale", after a script of sed's has changed it.
static const char *edited_scale(const char *script) {
    const char *copy = scratch_path("mistaken/problems/scale");
    g_auto(Run) run =
        run_shell("mkdir -p '%s' && cp -r " EXAMPLES "/problems/scale/*.cu " EXAMPLES
                  "/problems/scale/include '%s' && "
                  "sed '%s' " EXAMPLES "/problems/scale/problem.lua >'%s/problem.lua'",
                  copy, copy, script, copy);
    assert_int_equal(run.status, 0);
    return copy;
}

static void a_mistake_in_a_problem_names_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"s/y = \"n\"/z = \"n\"/", "`shapes` must give the length of y"},
        {"s/n = 3, k/m = 3, k/", "`cases` has no field `m`"},
        {"s/v.x\\[i\\] + v.y/v.x[i + 1] + v.y/",
         "problem.lua:17: the index 3 is outside the array"},
        {"s/  y = function/  z = function/", "has no field `z`"},
        {"/tolerance/d", "needs a `tolerance` for y"},
        {"s/^    return {$/for _ = 1, 1e9 do v[#v + 1] = (\"x\"):rep(1e7) end &/",
         "stopped for using more than"},
    };
    compilers_use_any();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run =
            RUN("judge", edited_scale(cases[i][0]), EXAMPLES "/problems/scale/solution.cu");
        assert_contains(run.err, cases[i][1]);
        assert_int_equal(run.status, 2);
    }
}

static void what_a_problem_prints_is_shown(void **state) {
    (void)state;
    compilers_use_any();
    const char *solution = EXAMPLES "/problems/scale/solution.cu";
    const char *problem = edited_scale("2s/^/print(6 * 7)/");
    g_auto(Run) judged = RUN("judge", problem, solution);
    assert_contains(judged.out, "problem.lua:2: 42");
    g_auto(Run) checked = RUN("judge", "--check", edited_scale("2s/^/print(6 * 7)/; /lab.cases/d"));
    assert_contains(checked.out, "problem.lua:2: 42");
    g_auto(Run) broken = RUN("judge", edited_scale("2s/^/print(6 * 7) error(1)/"), solution);
    assert_contains(broken.err, "problem.lua:2: 42");
}

static void a_first_case_may_use_the_whole_budget(void **state) {
    (void)state;
    if (!is_thorough())
        skip();
    compilers_use_any();
    const char *endless = scratch_write(
        "endless.cu", "__global__ void scale(float k, const float *x, float *y, int n) {\n"
                      "  for (int i = 0; i < n; i++) k = k * 0.5f + i;\n  *y = k;\n}\n");
    g_auto(Run) run =
        RUN("judge", edited_scale("s/n = 3, k/n = 600000, k/"), endless, "--device", "sim");
    assert_contains(run.out, "too much work to be judged with k = 2, n = 600,000");
    assert_int_equal(run.status, 2);
}

static void a_problem_s_cases_are_random_and_reach_their_limit(void **state) {
    (void)state;
    compilers_use_any();
    scratch_write("limits/problems/copy/starter.cu",
                  "__global__ void copy(const float *x, float *y, int n) {\n"
                  "  for (int i = 0; i < min(n, 2999); i++) y[i] = x[i];\n}\n");
    static const char *const cases[][2] = {{"{ n = 2, x = { 1, 3 } }", "Warning: no case"},
                                           {"lab.cases.lengths('n', 3000)", "y[2999] was never"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *problem = g_strdup_printf(
            "local lab = require 'fplab' return lab.problem { title = '', statement = '', "
            "signature = '__global__ void copy(const float *x, float *y, int n)', launch = {}, "
            "shapes = { x = 'n', y = 'n' }, tolerance = 0, solution = 'starter.cu', cases = { %s }, "
            "reference = function(v) return { y = function(i) return v.x[i] end } end }",
            cases[i][0]);
        g_auto(Run) run =
            RUN("judge", "--check", scratch_write("limits/problems/copy/problem.lua", problem));
        assert_contains(run.out, cases[i][1]);
        assert_lacks(run.out, cases[1 - i][1]);
    }
}

#define MASKS "masks", "repair-a-kernel"

static void candidates_are_offered_when_asked_for_or_needed(void **state) {
    (void)state;
    g_auto(Run) bare = run_shell("echo 'go 7' | " NO_COMPILER "\"$FPLAB\" masks --plain");
    assert_contains(bare.out, "1. Use __activemask()");
    compilers_use_any();
    g_auto(Run) at_first = lesson_type(MASKS, "");
    assert_contains(at_first.out, "Which change is enough?");
    assert_lacks(at_first.out, "1. Use __activemask()");
    lesson_expect(MASKS, "options\n", "1. Use __activemask()", NULL);
    lesson_expect(MASKS, "1\n", "uses a value from lane", "Right.");
    lesson_expect(MASKS, "solution\n", "Choose a number", "Right.");
}

static void an_old_copy_is_judged_and_recorded_as_the_student_s_own(void **state) {
    (void)state;
    compilers_use_any();
    scratch_new_home();
    g_auto(Run) run = run_shell(
        "mkdir -p \"$XDG_STATE_HOME/fplab/kernels\" && cd \"$XDG_STATE_HOME/fplab\" && "
        "cp \"$OLDPWD\"/lessons/problems/two-reads/right/*.cu kernels/memory-limit.your-turn.cu && "
        "printf 'go 12\\nedit\\n' | \"$FPLAB\" memory-limit --plain && tr -d ' \\n' <progress.json");
    assert_contains(run.out, "Your own kernel passes.");
    assert_contains(run.out, "\"solved_by\":\"own\"");
}

static void a_watch_without_a_terminal_prints_clean_chinese(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    const char *log = scratch_write("watch.txt", "");
    g_auto(Run) run = run_shell(
        "\"$FPLAB\" judge " EXAMPLES "/problems/scale " EXAMPLES
        "/problems/scale/solution.cu --watch --lang zh >'%s' 2>&1 & "
        "for i in $(seq 600); do grep -q Ctrl-C '%s' && break; sleep 0.05; done; kill $!; cat '%s'",
        log, log, log);
    assert_contains(run.out, "✓ 正确性");
    assert_true(g_str_has_suffix(run.out, "停止。\n\n"));
}

static void each_save_is_judged_and_one_key_shows_the_fault(void **state) {
    (void)state;
    compilers_use_any();
    const char *mine = scratch_write(
        "watched.cu", "__global__ void scale(float k, const float *x, float *y, int n) {\n"
                      "  y[threadIdx.x] += k * x[threadIdx.x];\n}\n");
    g_autoptr(Tmux) tmux =
        tmux_start(80, 24, "\"$FPLAB\" judge " EXAMPLES "/problems/scale '%s' --watch", mine);
    tmux_wait_for(tmux, "l lanes");
    tmux_keys(tmux, "l");
    tmux_wait_for(tmux, "runs next");
    assert_contains(tmux_screen(tmux), "has 3 elements");
    tmux_keys(tmux, "q");
    tmux_wait_for(tmux, "each save is judged");
    g_auto(Run) saved = run_shell("cp " EXAMPLES "/problems/scale/solution.cu '%s'", mine);
    assert_int_equal(saved.status, 0);
    tmux_wait_for(tmux, "watched.cu passes");
}

static void saving_a_problem_reloads_its_course_s_lessons(void **state) {
    (void)state;
    g_auto(Run) copied = run_shell("cp -r " EXAMPLES " '%s'", scratch_path("edited"));
    assert_int_equal(copied.status, 0);
    g_auto(Lesson) lesson;
    lesson_init(&lesson, scratch_path("edited/writing.lua"));
    assert_true(lesson_load(&lesson, NULL) && !lesson_saved(&lesson));
    scratch_write("edited/problems/scale/problem.lua", "");
    assert_true(lesson_saved(&lesson));
}

static void a_lesson_that_asks_problems_is_checked_with_and_without_a_compiler(void **state) {
    (void)state;
    g_auto(Run) bare = run_shell(NO_COMPILER "\"$FPLAB\" check " EXAMPLES);
    assert_contains(bare.out, "ok    writing");
    compilers_use_any();
    const char *copy = scratch_path("broken");
    g_auto(Run) broken = run_shell(
        "cp -r " EXAMPLES " '%s' && cd '%s' && "
        "cp problems/scale/wrong/one_thread.cu problems/scale/solution.cu && \"$FPLAB\" check writing.lua",
        copy, copy);
    assert_contains(broken.out, "own solution does not pass. It is right, but misses a goal");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_problem_judges_its_own_kernels_rightly),
        cmocka_unit_test(every_kind_of_problem_can_be_written),
        cmocka_unit_test(mutants_that_change_the_result_fail),
        cmocka_unit_test(the_commands_go_from_a_starter_to_a_pass),
        cmocka_unit_test(what_cannot_be_judged_is_one_message),
        cmocka_unit_test(judged_host_code_is_confined),
        cmocka_unit_test(a_judged_file_reads_only_headers),
        cmocka_unit_test(a_mistake_in_a_problem_names_its_line),
        cmocka_unit_test(what_a_problem_prints_is_shown),
        cmocka_unit_test(a_first_case_may_use_the_whole_budget),
        cmocka_unit_test(a_problem_s_cases_are_random_and_reach_their_limit),
        cmocka_unit_test(candidates_are_offered_when_asked_for_or_needed),
        cmocka_unit_test(an_old_copy_is_judged_and_recorded_as_the_student_s_own),
        cmocka_unit_test(a_watch_without_a_terminal_prints_clean_chinese),
        cmocka_unit_test(each_save_is_judged_and_one_key_shows_the_fault),
        cmocka_unit_test(saving_a_problem_reloads_its_course_s_lessons),
        cmocka_unit_test(a_lesson_that_asks_problems_is_checked_with_and_without_a_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
