// Translating a course: `fplab translate`, `check --lang`, and what a student then gets.
#include "kernels/base/language.h"
#include "lua/translations.h"
#include "tests/support/compilers.h"
#include "tests/support/playing.h"
#include "tests/support/run.h"

#define LAB "local lab = require 'fplab'\nlocal tr = lab.translate\n"
#define LESSON(step)                                                                               \
    LAB "return lab.lesson { title = tr 'A block', lab.step { name = 's', title = 'S',\n" step     \
        " } }\n"
#define HEADER "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=UTF-8\\n\"\n"
#define ENTRY(english, translation) "msgid \"" english "\"\nmsgstr \"" translation "\"\n"

static char *contents(const char *name) {
    char *text = NULL;
    assert_true(g_file_get_contents(scratch_path(name), &text, NULL, NULL));
    return text;
}

static void expect_file(const char *name, const char *part) {
    g_autofree char *text = contents(name);
    assert_contains(text, part);
}

// Runs fplab in the scratch folder.
static void expect_run(const char *words, int status, const char *part) {
    g_auto(Run) run = run_shell("cd '%s' && \"$FPLAB\" %s 2>&1", scratch_path(""), words);
    assert_contains(run.out, part);
    assert_int_equal(run.status, status);
}

static void sentences_are_gathered_in_reading_order(G_GNUC_UNUSED void **state) {
    scratch_write("g/one/lesson.lua",
                  LESSON("text = tr [[\n    First, and\n    on.\n\n    - a\n    - b]],\n"
                         "explain = lab.translate_as('a verb', 'round')"));
    scratch_write("g/one/a.lua",
                  "\xef\xbb\xbf" LAB "return lab.plural(2, '{n} row', '{n} rows')\r\n");
    scratch_write("g/one/a.cu",
                  "// Adds up\n// two values.\n// Built with: -ftz=true\nf(\"// no\"); // yes\n");
    scratch_write("g/lib/x.lua", LAB "return tr 'Shared'");
    scratch_write("g/notes/x.lua", LAB "return tr 'No part of the course'");
    expect_run("translate ./g --lang ja_JP", 0, "in all");
    g_autofree char *one = contents("g/locale/ja/one.po");
    const char *const parts[] = {
        "nplurals=1",
        "#: one/lesson.lua:3\nmsgid \"A block\"",
        "\"First, and on.\\n\"\n\"\\n\"\n\"- a\\n\"\n\"- b\"",
        "msgctxt \"a verb\"\nmsgid \"round\"",
        "#: one/a.lua:3\nmsgid \"{n} row\"\nmsgid_plural \"{n} rows\"",
        "#: one/a.cu:1\nmsgctxt \"comment\"\nmsgid \"Adds up two values.\"",
        "#: one/a.cu:4\nmsgctxt \"comment\"\nmsgid \"yes\""};
    const char *rest = one;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); rest = strstr(rest, parts[i++]))
        assert_contains(rest, parts[i]);
    expect_file("g/locale/ja/lib.po", "Shared");
    assert_false(g_file_test(scratch_path("g/locale/ja/notes.po"), G_FILE_TEST_EXISTS));
    expect_run("translate ./g --lang de --part lib", 0, "locale/de");
    assert_false(g_file_test(scratch_path("g/locale/de/one.po"), G_FILE_TEST_EXISTS));
    expect_run("translate ./g --lang de --part two", 2, "the choices are lib, one");
    expect_run("translate ./g --lang ../x", 2, "not a language's code");
    expect_run("translate ./g", 2, "name a course and a language");
}

static void an_edit_keeps_every_translation(G_GNUC_UNUSED void **state) {
    scratch_write("e/a.lua",
                  LESSON("text = tr 'The sum is rounded once.', explain = tr 'It is\\nwrapped.'"));
    scratch_write("e/locale/de/a.po",
                  "\xef\xbb\xbf" ENTRY("A block", "Ein Würfel")
                      ENTRY("The sum is rounded once.", "Einmal.")
                          ENTRY("It is wrapped.", "Umbruch.") ENTRY("Gone", "Weg"));
    expect_run("check ./e --lang de", 0, "ok");
    scratch_write("e/a.lua",
                  LESSON("text = tr 'The sum is rounded twice.', explain = tr 'It\\nis wrapped.'"));
    expect_run("check ./e --lang de", 1,
               "a.lua:4: this has no translation: \"The sum is rounded twice.\"");
    scratch_write("e/b.lua", LESSON("text = ''"));
    expect_run("translate ./e --lang de", 0, "in all");
    expect_file("e/locale/de/a.po", "#, fuzzy\n#| msgid \"The sum is rounded once.\"\n" ENTRY(
                                        "The sum is rounded twice.", "Einmal."));
    expect_file("e/locale/de/a.po", "#~ msgstr \"Weg\"");
    expect_file("e/locale/de/b.po", "#, fuzzy\n" ENTRY("A block", "Ein Würfel"));
    expect_run("check ./e/a.lua --lang de", 1, "0 missing, 1 stale, 0 faulty");
    expect_run("export ./e/a.lua --lang de", 0, "The sum is rounded twice.");
    expect_run("export ./e/a.lua --lang de", 0, "Umbruch.");
    expect_run("check ./e", 0, "ok");
    g_autofree char *before = contents("e/locale/de/a.po");
    expect_run("translate ./e --lang de", 0, "in all");
    g_autofree char *after = contents("e/locale/de/a.po");
    assert_string_equal(before, after);
}

static void a_word_can_have_a_sense_in_each_lesson(G_GNUC_UNUSED void **state) {
    scratch_write("w/a.lua",
                  LESSON("text = require 'lib.x' .. lab.translate_as('memory', 'A block')"));
    scratch_write("w/b.lua", LESSON("text = ''"));
    scratch_write("w/lib/x.lua", LAB "return tr 'Shared'");
    scratch_write("w/locale/de/a.po",
                  HEADER ENTRY("A block", "Eins") "msgctxt \"memory\"\n" ENTRY("A block", "Drei"));
    scratch_write("w/locale/de/b.po", HEADER ENTRY("A block", "Zwei") ENTRY("Shared", "Falsch"));
    scratch_write("w/locale/de/lib.po", HEADER ENTRY("Shared", "Geteilt"));
    expect_run("export ./w/a.lua --lang de", 0, "Eins");
    expect_run("export ./w/a.lua --lang de", 0, "GeteiltDrei");
    expect_run("export ./w/b.lua --lang de", 0, "Zwei");
}

static void
a_sentence_that_moves_to_a_translated_part_is_offered_there(G_GNUC_UNUSED void **state) {
    scratch_write("m/a.lua", LESSON("text = tr 'Moved'"));
    scratch_write("m/b.lua", LESSON("text = ''"));
    scratch_write("m/locale/de/a.po", HEADER ENTRY("A block", "Eins"));
    scratch_write("m/locale/de/b.po", HEADER ENTRY("A block", "Zwei") ENTRY("Moved", "Verschoben"));
    expect_run("translate ./m --lang de", 0, "in all");
    expect_file("m/locale/de/a.po", "fuzzy\nmsgid \"Moved\"\nmsgstr \"Verschoben\"");
}

static void check_finds_wrong_holes_and_pages_that_do_not_fit(G_GNUC_UNUSED void **state) {
    scratch_write("h/a.lua",
                  LESSON("inputs = { x = lab.number '1' }, text = tr 'It is {x:exact}.',"
                         "view = lab.view.canvas { width = 30, height = 1, draw = function(c)"
                         "  c:text(1, 1, tr 'sum') c:text(5, 1, '12') end }"));
    g_autofree char *tall = g_strnfill(2000, 'x');
    g_autofree char *long_text = g_strconcat("{x:exact} ", tall, NULL);
    const char *const cases[][3] = {
        {"是 {x}。", "和", "has lost the hole {x:exact}"},
        {"{x:exact} 和 {方差}", "和", "the English has no hole {方差}"},
        {long_text, "和", "the page overflows"},
        {"{x:exact} {{y}}", "总和值", "wide text runs into its neighbour, in the line \"总和12\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            HEADER ENTRY("A block", "块") ENTRY("It is {x:exact}.", "%s") ENTRY("sum", "%s"),
            cases[i][0], cases[i][1]);
        scratch_write("h/locale/xx/a.po", text);
        expect_run("check ./h --lang xx", 1, cases[i][2]);
        if (i < 2)
            expect_run("export ./h --lang xx", 0, "It is 1.");
    }
}

static void check_finds_a_lost_screen_or_paper_block(G_GNUC_UNUSED void **state) {
#define BLOCKS "<screen>Press.</screen> See. <screen>Again.</screen><paper>Look.</paper>"
    scratch_write("p/a.lua", LESSON("text = tr '" BLOCKS "'"));
    static const char *const cases[][2] = {
        {"<screen>按。</screen>看。<screen>再按。</screen>", "has lost the tag <paper>"},
        {"<screen>按。</screen>看。<paper>瞧。</paper>", "has lost the tag <screen>"},
        {"<screen>按。</screen><screen>再按。<paper>瞧。</paper>", "has lost the tag </screen>"},
        {"<screen>按。</screen><screen>再按。</screen><paper><paper>瞧。</paper>",
         "has an extra tag <paper>"},
        {"<paper>瞧。</paper><screen>按。</screen>看。<screen>再按。</screen>", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf(HEADER ENTRY("A block", "块") ENTRY(BLOCKS, "%s"), cases[i][0]);
        scratch_write("p/locale/xx/a.po", text);
        expect_run("check ./p --lang xx", cases[i][1] != NULL, cases[i][1] ?: "ok");
        expect_run("export ./p --lang xx", 0, cases[i][1] ? "See. Look." : "瞧。看。");
    }
}

static void no_space_follows_a_chinese_full_stop(G_GNUC_UNUSED void **state) {
    scratch_write(
        "stops.lua",
        LESSON("text = '', view = lab.view.tree { '0.1f * 3 + 1' }, ask = lab.ask.choice {"
               "{ '是。', right = true, why = '对。' }, { '否。' } }"));
    expect_run("export stops.lua --lang zh", 0, "是。对。");
    expect_run("export stops.lua --lang zh", 0, "float。乘积");
    expect_run("softmax --kernel tree -n 8 --device sim --lang zh", 0, "通过。在模拟器上运行。");
}

static int speak_english(G_GNUC_UNUSED void **state) {
    return !language_set("en", NULL);
}

static void a_bad_format_never_reaches_printf(G_GNUC_UNUSED void **state) {
    static const char *const bad[] = {"%s %s",   "%d %s",  "%s",         "%s %d %n", "%2$s %1$d",
                                      "%s %2$d", "%s %ld", "%s %d 100%", "%s %*d",   "%s %Id"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_autofree char *name = g_strdup_printf("bad%zu.po", i);
        g_autofree char *text = g_strdup_printf(
            HEADER "#, no-c-format\n" ENTRY("%%s has %%d", "%s") ENTRY("None", "%%s") ENTRY(
                "%%d of %%s",
                "%%2$s 的 %%1$d") "msgid \"%%d row\"\nmsgid_plural \"%%s rows\"\nmsgstr[0] \"%%s\"\n",
            bad[i]);
        assert_true(language_set(scratch_write(name, text), NULL));
        assert_string_equal(_("%s has %d"), "%s has %d");
        assert_string_equal(_("None"), "None");
        assert_string_equal(PLURAL("%d row", "%d rows", 2), "%d rows");
        assert_string_equal(_("%d row"), "%d row");
        assert_string_equal(_("%d of %s"), "%2$s 的 %1$d");
        assert_string_equal(C_("a verb", "round"), "round");
    }
}

static const char *write_kernel_course(void) {
    scratch_write(
        "k/a/k.cu",
        "// Adds up\n// two values.\nextern \"C\" __global__ void k() {\n  // Your code.\n}\n");
    scratch_write(
        "k/a/lesson.lua",
        LESSON(
            "text = '', inputs = { c = lab.choice { { 'a', tr 'left' }, { 'b', tr 'right' } } },"
            "ask = lab.ask.goal { reached = function(v) return v.c == 'b' end, solution = { c = 'b' } } },"
            "lab.step { title = 'K', text = '', ask = lab.ask.kernel { file = 'k.cu', judge = function() return false, 'No.' end },"
            "view = function() return lab.view.code { lab.source 'k.cu', marks = { 'Your code' } } end"));
    scratch_write(
        "k/locale/zh/a.po",
        HEADER ENTRY("A block", "一个块") ENTRY("left", "左")
            ENTRY("right", "右") "msgctxt \"comment\"\n" ENTRY(
                "Adds up two values.",
                "把两个值加起来。") "msgctxt \"comment\"\n" ENTRY("Your code.", "你的\\n代码\\\\"));
    return scratch_path("k");
}

static char *plain(const char *course, const char *typed) {
    g_auto(Run) run = RUN_WITH_INPUT(typed, course, "--plain");
    return g_steal_pointer(&run.out);
}

static void comments_keep_their_lines(G_GNUC_UNUSED void **state) {
    write_kernel_course();
    expect_run("export ./k --lang zh", 0, "1  // 把两个值\n  2  // 加起来。\n  3  extern");
    expect_run("export ./k --lang zh", 0, "▶ 4    // 你的 代码\\.\n  5  }");
}

static void a_switch_is_remembered_and_keeps_the_work(G_GNUC_UNUSED void **state) {
    const char *course = write_kernel_course();
    scratch_new_home();
    g_autofree char *first = plain(course, "language\nc = 右\n");
    assert_contains(first, "一个块");
    expect_run("list ./k", 0, "一个块");
    expect_run("list ./k --lang en --json", 0, "\"solved\": 1");
    expect_run("list ./k --lang en", 0, "A block");
    g_autofree char *progress = NULL, *path = g_build_filename(g_getenv("XDG_STATE_HOME"),
                                                               "fplab/progress.json", NULL);
    assert_true(g_file_get_contents(path, &progress, NULL, NULL));
    assert_true(g_str_is_ascii(progress));

    g_autofree char *second = plain(course, "language\n");
    assert_contains(second, "c = right");
    g_auto(Run) under_chinese = run_shell("LANG=zh_CN.UTF-8 \"$FPLAB\" list '%s'", course);
    assert_contains(under_chinese.out, "A block");
}

static void a_key_on_the_contents_switches_at_once(G_GNUC_UNUSED void **state) {
    g_autoptr(ScreenStack) stack = new_student(write_kernel_course());
    expect(stack, "m", "l 中文");
    expect(stack, "enter tab down", "[right]");
    expect(stack, "escape m l", "一个块");
    expect(stack, "", "l English");
    expect(stack, "enter", "[右]");
    expect(stack, "m l", "A block");
}

static void the_glossary_finds_a_term_without_its_english(G_GNUC_UNUSED void **state) {
    const char *lesson = scratch_write(
        "terms.lua", LAB
        "return lab.lesson { title = 'T', terms = { ['线程束（warp）'] = 'A', ['尾数'] = 'B' }, lab.step { title = 'S', text = '每个线程束都有' } }");
    scratch_new_home();
    g_auto(Run) run = RUN_WITH_INPUT("glossary\n", lesson, "--plain", "--lang", "en");
    assert_contains(run.out, "On this page\n- 线程束（warp）: A\nIn the rest");
}

// Each file that exists must be whole, so that translators can add them one at a time.
static void expect_whole(const char *locale, const char *code, const char *sources) {
    g_autoptr(GPtrArray) files = catalogue_files(locale, code);
    g_autoptr(GString) parts = g_string_new(NULL), lessons = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *name = g_path_get_basename(files->pdata[i]),
                        *part = catalogue_part_of(name);
        g_autofree char *lesson = g_strdup_printf("lessons/%s/lesson.lua", part);
        g_string_append_printf(parts, " --part %s", part);
        if (g_file_test(lesson, G_FILE_TEST_EXISTS))
            g_string_append_printf(lessons, " %s", part);
    }
    g_auto(Run) run =
        run_shell("exec 2>&1; set -e; [ -z '%s' ] || \"$FPLAB\" translate %s --lang %s --check%s;"
                  "[ -z '%s' ] || " NO_COMPILER "\"$FPLAB\" check --lang %s%s",
                  parts->str, sources, code, parts->str, lessons->str, code, lessons->str);
    if (run.status != 0)
        fail_msg("docs/author/translating.md says how to mend these:\n%s", run.out);
}

static void our_own_translations_are_whole(G_GNUC_UNUSED void **state) {
    if (!g_file_test("assets/locale", G_FILE_TEST_EXISTS) &&
        !g_file_test("lessons/locale", G_FILE_TEST_EXISTS))
        skip();
    g_autoptr(GPtrArray) codes = translations_languages("lessons");
    for (guint i = 1; i < codes->len; i++) {
        expect_whole("assets/locale", codes->pdata[i], "--program");
        expect_whole("lessons/locale", codes->pdata[i], "./lessons");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sentences_are_gathered_in_reading_order),
        cmocka_unit_test(an_edit_keeps_every_translation),
        cmocka_unit_test(a_word_can_have_a_sense_in_each_lesson),
        cmocka_unit_test(a_sentence_that_moves_to_a_translated_part_is_offered_there),
        cmocka_unit_test(check_finds_wrong_holes_and_pages_that_do_not_fit),
        cmocka_unit_test(check_finds_a_lost_screen_or_paper_block),
        cmocka_unit_test(no_space_follows_a_chinese_full_stop),
        cmocka_unit_test_teardown(a_bad_format_never_reaches_printf, speak_english),
        cmocka_unit_test(comments_keep_their_lines),
        cmocka_unit_test(a_switch_is_remembered_and_keeps_the_work),
        cmocka_unit_test_teardown(a_key_on_the_contents_switches_at_once, speak_english),
        cmocka_unit_test(the_glossary_finds_a_term_without_its_english),
        cmocka_unit_test(our_own_translations_are_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
