// What authors build on: folders and modules, translation, a course's identity, and `lab`'s
// helpers.
#include "kernels/base/language.h"
#include "tests/support/compilers.h"
#include "tests/support/run.h"
#include "tui/course/course.h"

#include <unistd.h>

#define LAB "local lab = require 'fplab' local tr = lab.translate "
#define LESSON(title, step) "return lab.lesson { title = " title ", lab.step { " step " } }\n"
#define PLAIN_LESSON(title) LAB LESSON(title, "title = 'S', text = ''")
#define COURSE(fields) LAB "return lab.course { title = 'C', " fields " }"
#define PO_HEADER "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=UTF-8\\n\"\n"

static const char *title_of(Course *course, int index) {
    const LessonOutline *outline = course_outline(course, index);
    return outline->error ?: outline->title;
}

static Course *open_course(const char *name) {
    g_autoptr(GError) error = NULL;
    Course *course = course_open(scratch_path(name), &error);
    if (!course)
        fail_msg("%s", error->message);
    return course;
}

static void expect_title(const char *name, const char *part) {
    g_autoptr(Course) course = open_course(name);
    assert_contains(title_of(course, 0), part);
}

// The first step's page, or its error, as JSON text.
static char *page_of(Lesson *lesson, const char *fields) {
    g_autofree char *text = g_strdup_printf("{\"step\":1, \"stage\":1, \"inputs\":{}, %s}",
                                            fields ? fields : "\"revealed\":false");
    g_autoptr(json_t) request = json_loads(text, 0, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) page = lesson_page(lesson, 0, request, &error);
    return page ? json_dumps(page, JSON_COMPACT) : g_strdup(error->message);
}

static void load(Lesson *lesson, const char *path) {
    g_autoptr(GError) error = NULL;
    lesson_init(lesson, path);
    if (!lesson_load(lesson, &error))
        fail_msg("%s", error->message);
}

static void expect_page(Lesson *lesson, const char *fields, const char *part) {
    g_autofree char *page = page_of(lesson, fields);
    assert_contains(page, part);
}

static void expect_text(const char *expression, const char *text) {
    g_autofree char *source = g_strdup_printf(PLAIN_LESSON("%s"), expression);
    scratch_write("value.lua", source);
    g_autoptr(Course) course = open_course("value.lua");
    assert_string_equal(title_of(course, 0), text);
}

static void a_lesson_may_be_a_folder(G_GNUC_UNUSED void **state) {
    scratch_write("c/lib/shared.lua", "\xef\xbb\xbfreturn { word = 'shared' }\r\n");
    scratch_write("c/lib/lesson.lua", "");
    scratch_write("c/problems/lesson.lua", "");
    scratch_write("c/2-b/pictures.lua", "return require 'lib.shared'");
    scratch_write("c/2-b/lesson.lua",
                  PLAIN_LESSON("require '2-b.pictures' == require 'lib.shared' and 'once'"));
    scratch_write("c/10-c.lua", PLAIN_LESSON("require('2-b.pictures').word"));
    g_autoptr(Course) course = open_course("c");
    assert_int_equal(course->count, 2);
    assert_string_equal(course->entries[0].name, "2-b");
    assert_string_equal(course->entries[0].key, "c/2-b");
    assert_string_equal(title_of(course, 0), "once");
    assert_string_equal(title_of(course, 1), "shared");
    expect_title("c/2-b/", "once");
    expect_title("c/2-b/lesson.lua", "once");
    scratch_write("c/2-b.lua", "");
    g_auto(Run) twice = RUN("check", scratch_path("c"));
    assert_contains(twice.err, "two lessons of one name");
}

static void a_course_may_have_a_file_called_lesson(G_GNUC_UNUSED void **state) {
    scratch_write("old/lesson.lua", PLAIN_LESSON("'one'"));
    scratch_write("old/more.lua", PLAIN_LESSON("'two'"));
    g_autoptr(Course) course = open_course("old");
    assert_int_equal(course->count, 2);
    assert_string_equal(course->entries[0].key, "old/lesson");
}

static void require_stays_inside_the_course(G_GNUC_UNUSED void **state) {
    const char *outside = scratch_write("outside.lua", "return 'outside'");
    scratch_write("in/lib/real.lua", "return 'inside'");
    scratch_write("in/project/main.lua", "return 'outside'");
    assert_int_equal(symlink(outside, scratch_path("in/lib/link.lua")), 0);
    assert_int_equal(symlink(scratch_path(""), scratch_path("in/problems")), 0);
    assert_int_equal(symlink("real.lua", scratch_path("in/lib/alias.lua")), 0);
    const char *const refused[] = {"../outside",        "lib/../../outside", "lib...outside",
                                   "lib.link",          "problems.outside",  "project.main",
                                   "fplab.native.text", "lib.absent",        ""};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autofree char *source = g_strdup_printf(PLAIN_LESSON("require '%s'"), refused[i]);
        scratch_write("in/a.lua", source);
        expect_title("in/a.lua", "a.lua:1: cannot require");
    }
    scratch_write("in/a.lua", PLAIN_LESSON("require 'lib.alias'"));
    expect_title("in/a.lua", "inside");
}

static void errors_name_the_module_and_its_line(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {
        {"\nreturn = 1", "lib/m.lua:2: unexpected symbol"},
        {"\n\nreturn io", "lib/m.lua:3: `io` is not available"},
        {"\nrequire 'lib.n'", "lib/n.lua:1: these files require each other in a circle: "
                              "lib/m.lua → lib/n.lua → lib/m.lua"},
        {LAB "return lab.step { title = 'S',\ntext = '',\nveiw = 1 }", "lib/m.lua:3: lab.step has"},
        {LAB "return lab.step { title = 'S',\ntext = '{gap}' }", "lib/m.lua:2: there is no value"},
        {LAB "return lab.step { title = 'S', text = function()\nreturn {} .. 1 end }",
         "lib/m.lua:2: attempt to concatenate"},
        {LAB "return lab.step { title = 'S', text = function()\nrequire 'lib.n' end }",
         "lib/m.lua:2: require \"lib.n\" at the top of the file"}};
    scratch_write("e/lib/n.lua", "require 'lib.m'");
    scratch_write("e/a/lesson.lua", LAB "return lab.lesson { title = 'T', (require 'lib.m') }");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        scratch_write("e/lib/m.lua", cases[i][0]);
        g_auto(Run) run = RUN("check", scratch_path("e/a"));
        assert_contains(run.out, cases[i][1]);
        assert_int_equal(run.status, 1);
    }
}

static void saving_a_module_is_noticed(G_GNUC_UNUSED void **state) {
    g_auto(Lesson) lesson;
    lesson_init(&lesson,
                scratch_write("w/a/lesson.lua", LAB LESSON("require 'lib.m'",
                                                           "title = 'S', text = require 'lib.m'")));
    assert_false(lesson_load(&lesson, NULL) || lesson_saved(&lesson));
    scratch_write("w/lib/m.lua", "return 'first'");
    assert_true(lesson_saved(&lesson) && lesson_load(&lesson, NULL));
    g_autoptr(Course) course = open_course("w");
    assert_string_equal(title_of(course, 0), "first");
    assert_false(lesson_saved(&lesson) || course_forget_saved(course));

    scratch_write("w/lib/m.lua", "return return");
    assert_true(lesson_saved(&lesson) && course_forget_saved(course));
    assert_contains(title_of(course, 0), "lib/m.lua:1:");
    assert_false(lesson_load(&lesson, NULL));
    host_stop(&lesson.host); // the last good version outlives its process
    expect_page(&lesson, NULL, "first");
}

static void a_stored_outline_goes_with_its_modules(G_GNUC_UNUSED void **state) {
    scratch_write("s/lib/m.lua", "return 'first'");
    g_auto(Lesson) lesson;
    load(&lesson, scratch_write("s/a.lua", PLAIN_LESSON("require 'lib.m'")));
    Outlines *building = outlines_new(g_bytes_new(NULL, 0));
    g_autoptr(GString) members = g_string_new(NULL);
    outlines_write(building, &lesson, course_describe_outline(&lesson), members);
    outlines_free(building);
    Outlines *built = outlines_new(g_bytes_new(members->str, members->len));
    g_autoptr(json_t) found = outlines_find(built, &lesson);
    assert_string_equal(data_string(found, "title", ""), "first");
    scratch_write("s/lib/m.lua", "return 'second'");
    Outlines *later = outlines_new(g_bytes_new(members->str, members->len));
    assert_null(outlines_find(later, &lesson));
    outlines_free(built);
    outlines_free(later);
}

static void both_halves_of_the_library_are_found(G_GNUC_UNUSED void **state) {
    expect_text("type(lab.cases.lengths) .. ' ' .. type(lab.view.table)", "function function");
    expect_text("(function() local names = {} for name in pairs(lab) do names[name] = true end "
                "return tostring(names.problem and names.step and names.float) end)()",
                "true");
    expect_text("(function() lab.goals = 'mine' return lab.problem and lab.goals end)()", "mine");
    expect_text("select(2, pcall(function() return lab.problme end))",
                "lab has no field `problme`; did you mean `problem`?");
}

static void a_kernels_text_can_come_without_its_ptx(G_GNUC_UNUSED void **state) {
    const char *path = scratch_write(
        "bare.lua",
        LAB LESSON("'T'",
                   "title = 'S', text = '{said}', values = function() "
                   "local bare, whole = lab.source { 'tree', text_only = true }, lab.source 'tree' "
                   "return { said = ('%s %s %s'):format(bare.source == whole.source, bare.ptx, "
                   "type(whole.ptx)) } end"));
    g_auto(Run) run = RUN("export", path, "--to", "text");
    assert_contains(run.out, "true nil string");
}

static void one_lesson_cannot_change_the_next(G_GNUC_UNUSED void **state) {
    scratch_write("i/lib/m.lua", "return { word = 'd' }");
    scratch_write("i/1.lua", LAB "function string.upper() return '!' end math.abs = string.upper "
                                 "lab.show = math.abs require('lib.m').word = '!' " LESSON(
                                     "('a'):upper()", "title = 'S', text = ''"));
    scratch_write("i/2.lua", PLAIN_LESSON("('a'):upper() .. math.abs(-1) .. lab.show 'c' .. "
                                          "require('lib.m').word"));
    g_autoptr(Course) course = open_course("i");
    assert_string_equal(title_of(course, 0), "!");
    assert_string_equal(title_of(course, 1), "A1cd");
}

static void a_course_has_an_identity(G_GNUC_UNUSED void **state) {
    scratch_write("x/unit/a/lesson.lua", PLAIN_LESSON("'T'"));
    scratch_write("y/unit/a.lua", PLAIN_LESSON("'T'"));
    g_autoptr(Course) x = open_course("x/unit"), y = open_course("y/unit");
    assert_string_equal(x->entries[0].key, y->entries[0].key);
    assert_string_not_equal(x->identity, y->identity);
    assert_string_equal(x->identity, x->folder);

    scratch_write("x/unit/course.lua",
                  COURSE("name = 'cs101', lab.part { title = '', 'a', 'bits' }"));
    g_autoptr(Course) named = open_course("x/unit"), lone = open_course("x/unit/a");
    assert_string_equal(named->entries[0].identity, "cs101");
    assert_string_equal(lone->entries[0].identity, "cs101");
    assert_string_equal(named->entries[1].identity, COURSE_BUILT_IN);
    assert_string_equal(named->entries[1].key, "bits");
    assert_string_equal(title_of(named, 1), "The bits of a float");

    scratch_write("x/unit/course.lua", COURSE("name = '/tmp', lab.part { title = '', 'a' }"));
    g_auto(Run) run = RUN("check", scratch_path("x/unit"));
    assert_contains(run.err, "course.lua:1: a course's `name`");
}

static void kernels_beside_built_in_lessons_need_no_compiler(G_GNUC_UNUSED void **state) {
    const char *borrower = scratch_write(
        "borrower.lua",
        LAB LESSON("'T'",
                   "title = 'S', text = '{a}{b}', values = function() return { "
                   "a = lab.source('exercises/dot').ptx:match 'fma%.rn', "
                   "b = lab.source({ 'short-dot/dot', ftz = true }).ptx:match '%.ftz' } end"));
    g_auto(Run) run =
        run_shell("export FPLAB_COMPILER=none; \"$FPLAB\" check lessons/disagreement && "
                  "\"$FPLAB\" export '%s'",
                  borrower);
    assert_contains(run.out, "fma.rn.ftz");
    assert_int_equal(run.status, 0);
}

static int speak_english(G_GNUC_UNUSED void **state) {
    return !language_set("en", NULL);
}

static void lessons_are_translated(G_GNUC_UNUSED void **state) {
    const char *library = scratch_write(
        "xx.po", PO_HEADER
        "msgid \"{what} has no field `{name}`; {advice}\"\nmsgstr \"`{name}` 不在 {what} 里；{advice}\"\n"
        "msgid \"on\"\nmsgstr \"开\"\n");
    scratch_write("t/locale/xx.po",
                  "\xef\xbb\xbf" PO_HEADER "msgid \"The gap\"\nmsgstr \"间隔\"\n"
                  "msgid \"The hole\"\nmsgstr \"间隔\"\n"
                  "msgid \"left\"\nmsgstr \"左\"\n"
                  "msgid \"It is {x} on the {side}.\\n\\nLook.\"\nmsgstr \"{side}边是 {x}。\"\n"
                  "msgid \"{n} row\"\nmsgid_plural \"{n} rows\"\nmsgstr[0] \"{n} 行\"\n");
    const char *path = scratch_write(
        "t/a.lua",
        LAB "return lab.lesson { title = lab.plural(2, '{n} row', '{n} rows', { n = '*2*' }),"
            "lab.step { title = tr 'The gap', values = function() return { x = '*' } end,"
            "inputs = { side = lab.choice { { 'left', tr 'left' } }, b = lab.toggle(true) },"
            "text = tr [[\n   It is {x}\n   on the {side}.\n\n   Look.\n  ]] },"
            "lab.step { title = tr 'The hole', text = '' } }");
    expect_title("t/a.lua", "*2* rows");
    assert_true(language_set(library, NULL));
    g_auto(Lesson) lesson;
    load(&lesson, path);
    assert_string_equal(lesson.outline->title, "*2* 行");
    assert_string_equal(lesson.outline->steps.items[0].title, "间隔");
    assert_int_equal(outline_find_step(lesson.outline, "the-hole"), 1);
    expect_page(&lesson, NULL, "left边是 \\\\*。");
    expect_page(&lesson, NULL, "\"side\":\"左\"");
    expect_page(&lesson, NULL, "\"b\":\"开\"");

    scratch_write("t/b.lua", LAB LESSON("'T'", "title = 'S', text = '',\nveiw = 1"));
    expect_title("t/b.lua", "b.lua:2: `veiw` 不在 lab.step 里");
    scratch_write("t/locale/xx.po", "\nmsgid \"a\"\nmsgstr \"\xbc\xe4\"\n");
    assert_true(lesson_saved(&lesson));
    expect_title("t/a.lua", "xx.po:3: this is not UTF-8");
}

static void values_have_one_spelling(G_GNUC_UNUSED void **state) {
    expect_text("tr('{方差:3} {…} {x₁} {{方差}}', { ['方差'] = 2 / 3 })", "0.667 {…} {x₁} {方差}");
    expect_text("tr('{a} {b:percent2} {c:duration} {d:bytes} {e:,}', "
                "{ a = 0.1 + 0.2, b = 13, c = 5.1, d = 49152, e = lab.exact(2) ^ 64 })",
                "0.30000000000000004 1,300% 5.10 µs 48 KiB 18,446,744,073,709,551,616");
    expect_text("lab.join(lab.map(lab.list(2, lab.exact), lab.float), 'bits') .. lab.width '间a'",
                "0x3f800000, 0x400000003");
    expect_text("lab.ran_on { device = 'gpu', label = 'H200' }", "On the H200");
}

static void random_numbers_follow_their_seed(G_GNUC_UNUSED void **state) {
    uint64_t first = UINT64_C(7) * 6364136223846793005 + 1442695040888963407;
    g_autofree char *top = g_strdup_printf("%d", 5 + (int)(first >> 34));
    expect_text("tostring(lab.random(7):integer(5, 4 + (1 << 30)))", top);
    expect_text("(function() local seen, n, random = {}, 0, lab.random(1) for _ = 1, 200 do "
                "local order = table.concat(random:shuffle { 1, 2, 3 }) .. random:pick { 1, 2 } "
                "n, seen[order] = n + (seen[order] and 0 or 1), true end return n .. '' end)()",
                "12");
}

static void whole_numbers_are_read_and_stepped(G_GNUC_UNUSED void **state) {
    g_auto(Lesson) lesson;
    load(
        &lesson,
        scratch_write(
            "keys.lua",
            LAB LESSON(
                "'T'",
                "title = 'S', text = 'n={n} at={at}.', inputs = { at = lab.state(2), "
                "n = lab.integer { 500, min = -5, max = math.maxinteger - 1 } }, keys = {"
                "lab.key { 'a', '', input = 'n', by = -1000 }, lab.key { 'b', '', input = 'n', times = 0.1 },"
                "lab.key { 'c', '', input = 'at', min = 0, max = function() return 2 end, wrap = true } }")));
    const char *const cases[][2] = {
        {"\"event\":\"key\", \"key\":1", "n=-5 "},
        {"\"event\":\"key\", \"key\":2", "n=50 "},
        {"\"event\":\"key\", \"key\":3", "at=0."},
        {"\"inputs\":{\"n\":\"2**10\"}", "n=1024 "},
        {"\"inputs\":{\"n\":\"−3\"}", "n=-3 "},
        {"\"inputs\":{\"n\":\"1 000\"}", "n=1000 "},
        {"\"inputs\":{\"n\":\"9223372036854775806\"}", "n=9223372036854775806 "},
        {"\"inputs\":{\"n\":\"1e30\"}", "type a whole number"},
        {"\"inputs\":{\"n\":\"1.000\"}", "with no point or comma"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_page(&lesson, cases[i][0], cases[i][1]);
}

static void authors_see_what_they_print(G_GNUC_UNUSED void **state) {
    const char *path = scratch_write(
        "print.lua",
        LAB "print('loading', nil, { 0.1 + 0.2, a = {} })\n" LESSON(
            "'T'", "title = 'S', text = function() for i = 1, 99 do print(i) end error 'no' end"));
    g_auto(Lesson) lesson;
    load(&lesson, path);
    assert_contains(lesson_printed(&lesson, 0),
                    "print.lua:1: loading  nil  { 0.30000000000000004, a");
    expect_page(&lesson, NULL, "print.lua:2: no");
    expect_page(&lesson, NULL, "print.lua:2: no");
    assert_contains(lesson_printed(&lesson, 0), "print.lua:2: 50\n(Only the first 50");
    assert_int_equal(lesson.printed->len, 2);
    g_auto(Run) run = RUN("check", path);
    assert_contains(run.out, "print.lua:2: 50\n");
}

static void choices_may_differ_only_in_case(G_GNUC_UNUSED void **state) {
    const char *path = scratch_write(
        "prefix.lua", LAB LESSON("'T'", "title = 'S', text = 'It is {a} and {b}.', inputs = { "
                                        "a = lab.choice { 'm', 'M', default = 'M' }, "
                                        "b = lab.choice { 'm', 'k', default = 'K' } }"));
    g_auto(Lesson) lesson;
    load(&lesson, path);
    expect_page(&lesson, NULL, "It is M and k.");
}

static void a_reference_cannot_give_true(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    const char *problem = scratch_write(
        "truth/problems/p/problem.lua", LAB
        "return lab.problem { title = 'P', statement = '', signature = '__global__ void p(int *y)', "
        "shapes = { y = 1 }, launch = { block = 1 }, cases = { {} }, "
        "reference = function() return { y = function(i) return i == 0 end } end }");
    g_auto(Run) run =
        RUN("judge", problem, scratch_write("idle.cu", "__global__ void p(int *y) {}"));
    assert_contains(run.err, "must give a Lua number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reference_cannot_give_true),
        cmocka_unit_test(choices_may_differ_only_in_case),
        cmocka_unit_test(a_lesson_may_be_a_folder),
        cmocka_unit_test(a_course_may_have_a_file_called_lesson),
        cmocka_unit_test(require_stays_inside_the_course),
        cmocka_unit_test(errors_name_the_module_and_its_line),
        cmocka_unit_test(saving_a_module_is_noticed),
        cmocka_unit_test(a_stored_outline_goes_with_its_modules),
        cmocka_unit_test(both_halves_of_the_library_are_found),
        cmocka_unit_test(a_kernels_text_can_come_without_its_ptx),
        cmocka_unit_test(one_lesson_cannot_change_the_next),
        cmocka_unit_test(a_course_has_an_identity),
        cmocka_unit_test(kernels_beside_built_in_lessons_need_no_compiler),
        cmocka_unit_test_teardown(lessons_are_translated, speak_english),
        cmocka_unit_test(values_have_one_spelling),
        cmocka_unit_test(random_numbers_follow_their_seed),
        cmocka_unit_test(whole_numbers_are_read_and_stepped),
        cmocka_unit_test(authors_see_what_they_print),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
