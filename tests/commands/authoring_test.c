#include "tests/support/run.h"

static const char *write_step(const char *fields) {
    g_autofree char *source = g_strdup_printf(
        "local lab = require 'fplab'\nreturn lab.lesson { title = 'T',\nlab.step { title = 'S',\n%s } }\n",
        fields);
    return scratch_write("mine.lua", source);
}

static void expect_fault(const char *fields, const char *message) {
    g_auto(Run) run = RUN("check", write_step(fields));
    assert_contains(run.out, message);
    assert_int_equal(run.status, 1);
}

static void expect_text(const char *fields, const char *text) {
    g_auto(Run) run = RUN("export", write_step(fields));
    assert_string_equal(run.err, "");
    assert_contains(run.out, text);
}

static void new_writes_a_working_lesson_once(G_GNUC_UNUSED void **state) {
    const char *path = scratch_path("unit one/leçon.lua");
    g_auto(Run) made = RUN("new", path), checked = RUN("check", "--vary", path);
    assert_int_equal(made.status, 0);
    assert_int_equal(checked.status, 0);
    assert_true(g_file_set_contents(path, "mine", -1, NULL));
    g_auto(Run) again = RUN("new", path);
    assert_int_equal(again.status, 2);
    g_autofree char *kept = NULL;
    assert_true(g_file_get_contents(path, &kept, NULL, NULL));
    assert_string_equal(kept, "mine");
}

static void slips_name_the_line_and_the_cure(G_GNUC_UNUSED void **state) {
    expect_fault("text = 'a',\nveiw = 1",
                 "mine.lua:5: lab.step has no field `veiw`; did you mean `view`?");
    expect_fault("inputs = { gap = lab.number '1' },\ntext = '{gpa}'",
                 "mine.lua:5: there is no value for the hole `{gpa}`; did you mean `gap`?");
    expect_fault(
        "text = '',\ninputs = { a = lab.number '1' }, values = function(v)\nreturn { v.aa } end",
        "mine.lua:6: there is no value `aa`; did you mean `a`?");
    expect_fault("text = '', view = function()\nreturn lab.view.tabel {} end",
                 "did you mean `table`?");
    expect_fault("text = '', inputs = { a = lab.number(0.1) }", "already rounded");
    expect_fault("text = '', inputs = { a = lab.number '1.2.3' }", "the input a cannot be read");
    expect_fault("text = oops", "mine.lua:4: `oops` is not defined");
    expect_fault("text = = 1", "mine.lua:4: unexpected symbol");
}

static void what_would_do_nothing_is_an_error(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {
        {"ask = lab.ask.number { answer = 'n', mistakes = { [2] = 'no' } }", "in quotes"},
        {"view = function() lab.view.text 'x' end", "is a `return` missing?"},
        {"keys = { lab.key { 'n', '', function(v) v.n = 2 end } }", "by returning it"},
        {"keys = { lab.key { 'n', '', function() return 2 end } }", "a table of the inputs"},
        {"keys = { lab.key { 'n', '', function() return { n = lab.float '1' } end } }",
         "plain data"},
        {"keys = { lab.key { 'n', '', function() return { n = { [2] = 1 } } end } }", "no gaps"},
        {"keys = { lab.key { 'n', '', next }, lab.key { 'n', '', next } }", "two keys"},
        {"keys = { lab.key { '1', '', next } }, ask = lab.ask.choice { { '', right = true } }",
         "needed to answer"},
        {"explain = { 'a', b = 'c' }", "`explain` has no field `b`"},
        {"notes = '{n:%d %d}'", "mine.lua:3: bad argument"},
        {"explain = ('x'):rep(20001)", "at most 20000 bytes"},
        {"name = ('x'):rep(200000)", "at most 200000 bytes"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *fields =
            g_strdup_printf("text = '', inputs = { n = lab.state(1) }, %s", cases[i][0]);
        expect_fault(fields, cases[i][1]);
    }
    expect_fault("text = '', inputs = { stage = lab.integer(1) }", "must be renamed");
    g_auto(Run) run = RUN("export", write_step("text = '', inputs = { a = lab.number 'x' }"));
    assert_contains(run.err, "the input a cannot be read");
    assert_int_equal(run.status, 1);
}

static void random_numbers_are_the_same_at_every_draw(G_GNUC_UNUSED void **state) {
    expect_text("values = function() return { first = math.random(1e9) } end, stages = 2, "
                "text = function(v) return v.stage .. tostring(math.random(1e9) == v.first) end",
                "1true\n\n2true");
}

static void a_picture_is_made_again_only_when_it_may_differ(G_GNUC_UNUSED void **state) {
    const char *fields =
        "text = { 'one', 'two' }, values = function() return { made = { 0 } } end, "
        "view = function(v) v.made[1] = v.made[1] + 1 return lab.view.text('made ' .. v.made[1] .. %s) end";
    g_autofree char *still = g_strdup_printf(fields, "''"),
                    *staged = g_strdup_printf(fields, "' at ' .. v.stage");
    g_auto(Run) run = RUN("export", write_step(still));
    assert_contains(run.out, "made 1");
    assert_lacks(run.out, "made 2");
    expect_text(staged, "made 2 at 2");
}

static void editors_know_the_interface(G_GNUC_UNUSED void **state) {
    g_autofree char *server = g_find_program_in_path("lua-language-server");
    if (!server)
        skip();
    g_auto(Run) run = run_shell("cd '%s' && \"$FPLAB\" new typed/good.lua && cd typed && "
                                "echo 'return require(\"fplab\").view.tabel' >bad.lua && "
                                "lua-language-server --check=. --logpath=../log --metapath=../meta",
                                scratch_path(""));
    assert_contains(run.out, "Undefined field `tabel`");
    assert_lacks(run.out, "good.lua:");
}

static void check_finds_overflow_and_bad_questions(G_GNUC_UNUSED void **state) {
    expect_fault("text = ('- row\\n'):rep(21)", "needs 21 rows");
    expect_fault("text = ('- row\\n'):rep(19), ask = lab.ask.choice { { 'a', right = true }, "
                 "{ 'b', why = 'too long' } }",
                 "answering 2");
    expect_fault("text = '', inputs = { n = lab.integer(1) }, ask = lab.ask.goal { "
                 "reached = function(v) return v.n == 2 end, solution = { n = 3 } }",
                 "solution does not pass");
    expect_fault(
        "text = '', ask = lab.ask.goal { reached = function() return true end, solution = {} }",
        "solved before the student does anything");
    expect_fault("text = '', ask = lab.ask.number { answer = function() return 2 end, "
                 "mistakes = { ['2'] = 'no' } }",
                 "wrong answer 2 is judged right");
    expect_fault("text = '', ask = lab.ask.kernel { file = 'tree', judge = function(k) "
                 "return lab.softmax { kernel = k, n = 8 }.passed end, "
                 "candidates = { { 'a', kernel = 'tree', right = true } } }",
                 "solved before");
    g_auto(Run) sampler = RUN("check", "tests/lessons/fixtures/sampler.lua");
    assert_contains(sampler.out, "ok ");
}

static void a_reveal_never_takes_a_wrong_candidate_for_the_solution(G_GNUC_UNUSED void **state) {
    const char *path = scratch_write(
        "candidates.lua",
        "local lab = require 'fplab' return lab.lesson { title = 'T', lab.step { title = 'S', text = '', "
        "ask = lab.ask.kernel { file = 'warp-buggy', "
        "judge = function(k) return lab.softmax { kernel = k, n = 64, block = 32, varied = false }.passed end, "
        "candidates = { { 'Barriers', kernel = 'warp-fixed', right = true }, "
        "{ 'Plainer', kernel = 'warp-textbook', right = function() return false end, why = 'No.' } } } } }");
    g_auto(Run) run = RUN("check", path);
    assert_contains(run.out, "ok ");
}

static void holes_are_text(G_GNUC_UNUSED void **state) {
    expect_text("values = function() return { s = '**a**', n = 1234567, t = 1.25e-7 } end, "
                "text = '{s} `{s}` {s:markdown} {n:,} {t} {t:%.1e} {{n}} { n }'",
                "**a** **a** a 1,234,567 1.25e-7 1.2e-7 {n} { n }");
}

static void windows_files_read_the_same(G_GNUC_UNUSED void **state) {
    const char *path = scratch_write(
        "windows.lua",
        "\xef\xbb\xbflocal lab = require 'fplab'\r\n\r\nreturn lab.lesson { title = 'T',\r\n"
        "lab.step { title = 'S', text = [[\r\n      one\r\n      two]] } }\r\n");
    g_auto(Run) run = RUN("export", path);
    assert_contains(run.out, "\none two\n");
    g_auto(Run) latin = RUN("check", scratch_write("latin.lua", "\n-- caf\xe9\n"));
    assert_contains(latin.out, "latin.lua:2: this is not UTF-8");
}

static void lessons_reach_nothing_outside(G_GNUC_UNUSED void **state) {
    const char *const withheld[] = {"io", "os", "package", "debug", "load", "dofile", "loadfile"};
    for (size_t i = 0; i < G_N_ELEMENTS(withheld); i++) {
        g_autofree char *fields = g_strdup_printf("text = tostring(%s)", withheld[i]);
        expect_fault(fields, "is not available to lessons");
    }
    expect_fault("text = require 'fplab.native'", "can require only");
    expect_text("text = 'dump: ' .. tostring(string.dump or ('').dump)", "dump: nil");
    g_auto(Run) bytecode = RUN("check", scratch_write("compiled.lua", "\033Lua"));
    assert_contains(bytecode.out, "binary chunk");
}

static void control_characters_and_markup_stay_text(G_GNUC_UNUSED void **state) {
    const char *path = write_step("text = '\\27[2J <script>x</script> \\u{9b}', notes = 'Secret', "
                                  "view = lab.view.code { source = '</pre>\\27]0;t\\7' }");
    g_auto(Run) text = RUN("export", path), plain = RUN("--plain", path);
    g_auto(Run) html = RUN("export", path, "--to", "HTML");
    const char *const outputs[] = {text.out, plain.out, html.out};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        assert_contains(outputs[i], "[2J");
        assert_lacks(outputs[i], "\033");
        assert_lacks(outputs[i], "\xc2\x9b");
        assert_lacks(outputs[i], "Secret");
    }
    assert_contains(html.out, "&lt;script&gt;");
    assert_lacks(html.out, "<script>");
}

static void a_folder_is_a_course(G_GNUC_UNUSED void **state) {
    g_auto(Run) made =
        run_shell("cd '%s' && \"$FPLAB\" new c/10.lua && \"$FPLAB\" new c/9.lua", scratch_path(""));
    assert_int_equal(made.status, 0);
    g_auto(Run) listed = RUN("list", scratch_path("c"), "--json");
    g_autoptr(json_t) lessons = run_json(&listed);
    assert_string_equal(data_string(json_array_get(lessons, 0), "name", ""), "9");
    assert_int_equal(data_integer(json_array_get(lessons, 1), "steps", 0), 2);
    assert_true(json_is_false(json_object_get(json_array_get(lessons, 1), "done")));
    g_auto(Run) html = RUN("export", scratch_path("c"), "--to", "html");
    assert_contains(html.out, "<a href=\"#10\">");
    assert_contains(html.out, "<details>\n<summary>Answer</summary>");
    g_auto(Run) missing = RUN("check", "no-such-lesson");
    assert_int_equal(missing.status, 2);
    g_auto(Run) misplaced = RUN("--to", "html", "export");
    assert_contains(misplaced.err, "the command comes first");
    g_auto(Run) misspelt = RUN("jugde", "scale", "mine.cu", "--watch");
    assert_contains(misspelt.err, "did you mean `fplab judge`?");
}

static void one_page_is_counted_in_the_singular(G_GNUC_UNUSED void **state) {
    const char *lesson = scratch_write(
        "single.lua",
        "local lab = require 'fplab' return lab.lesson { title = 'T', lab.step { title = 'S', text = 'One.' } }");
    g_auto(Run) run = RUN("check", lesson);
    assert_contains(run.out, "single: 1 step, 1 page drawn\n");
}

static void an_error_keeps_its_lines_in_plain_mode(G_GNUC_UNUSED void **state) {
    const char *lesson = scratch_write(
        "lines.lua",
        "local lab = require 'fplab' return lab.lesson { title = 'T', lab.step { title = 'S', text = function() error 'one *\\n\\n- two\\n' end } }");
    g_auto(Run) run = RUN_WITH_INPUT("", "--plain", lesson);
    assert_contains(run.out, "one *\n\n- two\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_keeps_its_lines_in_plain_mode),
        cmocka_unit_test(one_page_is_counted_in_the_singular),
        cmocka_unit_test(new_writes_a_working_lesson_once),
        cmocka_unit_test(slips_name_the_line_and_the_cure),
        cmocka_unit_test(check_finds_overflow_and_bad_questions),
        cmocka_unit_test(what_would_do_nothing_is_an_error),
        cmocka_unit_test(random_numbers_are_the_same_at_every_draw),
        cmocka_unit_test(a_picture_is_made_again_only_when_it_may_differ),
        cmocka_unit_test(editors_know_the_interface),
        cmocka_unit_test(a_reveal_never_takes_a_wrong_candidate_for_the_solution),
        cmocka_unit_test(holes_are_text),
        cmocka_unit_test(windows_files_read_the_same),
        cmocka_unit_test(lessons_reach_nothing_outside),
        cmocka_unit_test(control_characters_and_markup_stay_text),
        cmocka_unit_test(a_folder_is_a_course),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
