// Runs every Lua example in the authors' manual.
#include "tests/support/compilers.h"
#include "tests/support/run.h"

// Runs loose statements within a step, and draws every picture that they make.
static const char LOOSE[] =
    "local real, made = require 'fplab', nil "
    "local lab = setmetatable({ view = setmetatable({}, { __index = function(_, kind) "
    "  return function(...) made[#made + 1] = real.view[kind](...) return made[#made] end end }) "
    "}, { __index = real }) "
    "local function example() %s\nend "
    "return real.lesson { title = 'T', real.step { title = 'S', text = '', view = function() "
    "  made = {} example() return made[1] and real.view.stack(made) end } }";

static const char STEP[] = "local lab = require 'fplab' local function example() %s\nend "
                           "return lab.lesson { title = 'T', example() }";

static void run_example(const char *page, const char *code) {
    bool step = strstr(code, "return lab.step");
    g_autofree char *source = g_strdup_printf(step ? STEP : LOOSE, code);
    g_auto(Run) run = RUN(step ? "check" : "export", scratch_write("example.lua", source));
    if (run.status != 0 || strstr(run.out, "assertion failed"))
        fail_msg("an example in %s fails:\n%s\n%s%s", page, code, run.out, run.err);
}

// Gives `use` the code of each Lua or C example whose first line does or does not name a file.
static int each_example(bool named, void (*use)(const char *page, const char *code)) {
    g_autoptr(GRegex) block = g_regex_new("^```(?:lua|c)\n((\\S+ homework/)?.*?)^```",
                                          G_REGEX_DOTALL | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GDir) docs = g_dir_open("docs/author", 0, NULL);
    int count = 0;
    for (const char *page; (page = g_dir_read_name(docs));) {
        g_autofree char *path = g_build_filename("docs/author", page, NULL), *text = NULL;
        assert_true(g_file_get_contents(path, &text, NULL, NULL));
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(block, text, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *code = g_match_info_fetch(match, 1);
            if (named == (g_match_info_get_match_count(match) > 2)) {
                use(page, code);
                count++;
            }
        }
    }
    return count;
}

static void check_example(const char *page, const char *code) {
    g_autofree char *lesson = NULL;
    assert_true(g_file_get_contents("docs/examples/quadratic.lua", &lesson, NULL, NULL));
    if (!g_str_equal(page, "tutorial.md"))
        run_example(page, code);
    else if (!strstr(lesson, code))
        fail_msg("the tutorial quotes what its lesson does not say:\n%s", code);
}

static void examples_run(G_GNUC_UNUSED void **state) {
    assert_true(each_example(false, check_example) > 20);
}

static void save_example(G_GNUC_UNUSED const char *page, const char *code) {
    const char *name = strstr(code, "homework/");
    g_autofree char *path = g_strndup(name, strcspn(name, "\n"));
    scratch_write(path, code);
}

static void the_homework_course_passes(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    each_example(true, save_example);
    g_auto(Run) run = RUN("check", scratch_path("homework"), "--seeds", "5");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "ok    week2");
}

static void the_tutorials_lesson_passes(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    g_auto(Run) run = RUN("check", "docs/examples/quadratic.lua");
    assert_contains(run.out, "ok    quadratic");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(examples_run),
                                       cmocka_unit_test(the_homework_course_passes),
                                       cmocka_unit_test(the_tutorials_lesson_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
