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
    bool topic = strstr(code, "return lab.topic");
    bool whole = topic || strstr(code, "return lab.lesson"), step = strstr(code, "return lab.step");
    g_autofree char *source = whole ? g_strdup(code) : g_strdup_printf(step ? STEP : LOOSE, code);
    g_auto(Run) run = RUN(whole || step ? "check" : "export",
                          scratch_write(topic ? "practice/example.lua" : "example.lua", source));
    if (run.status != 0 || strstr(run.out, "assertion failed"))
        fail_msg("an example in %s fails:\n%s\n%s%s", page, code, run.out, run.err);
}

static void examples_run(G_GNUC_UNUSED void **state) {
    g_autoptr(GRegex) block =
        g_regex_new("^```lua\n(.*?)^```", G_REGEX_DOTALL | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GDir) docs = g_dir_open("docs/author", 0, NULL);
    g_autofree char *tutorial_lesson = NULL;
    assert_true(g_file_get_contents("docs/examples/quadratic.lua", &tutorial_lesson, NULL, NULL));
    int count = 0;
    for (const char *page; (page = g_dir_read_name(docs));) {
        g_autofree char *path = g_build_filename("docs/author", page, NULL), *text = NULL;
        bool has_kernels_to_judge = g_str_equal(page, "problems.md");
        if (has_kernels_to_judge || !g_file_get_contents(path, &text, NULL, NULL))
            continue;
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(block, text, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *code = g_match_info_fetch(match, 1);
            count++;
            if (!g_str_equal(page, "tutorial.md"))
                run_example(page, code);
            else if (!strstr(tutorial_lesson, code))
                fail_msg("the tutorial quotes what its lesson does not say:\n%s", code);
        }
    }
    assert_true(count > 20);
}

static void the_tutorials_lesson_passes(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    g_auto(Run) run = RUN("check", "docs/examples/quadratic.lua");
    assert_contains(run.out, "ok    quadratic");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(examples_run),
                                       cmocka_unit_test(the_tutorials_lesson_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
