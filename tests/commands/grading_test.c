// Handing in and grading, by honest, careless and forging students.
#include "tests/support/compilers.h"
#include "tests/support/run.h"

#include <glib/gstdio.h>
#include <sys/stat.h>

#define COURSE "tests/fixtures/homework"
#define RIGHT_KERNEL                                                                               \
    "#include \"index.cuh\"\n__global__ void twice(const float *x, float *y, int n) { if (INDEX < n) y[INDEX] = x[INDEX] * 2; }\n"

static const char *inbox;

static int new_class(G_GNUC_UNUSED void **state) {
    static int count;
    g_autofree char *name = g_strdup_printf("inbox-%d", ++count);
    inbox = scratch_path(name);
    scratch_new_home();
    return g_mkdir(inbox, 0700);
}

static const char *in_inbox(const char *file) {
    g_autofree char *path = g_build_filename(inbox, file, NULL);
    return g_intern_string(path);
}

static void put_file(const char *file, const char *text) {
    assert_true(g_file_set_contents(in_inbox(file), text, -1, NULL));
}

// `fields` is JSON with ' for ". A field that it has replaces the usual one.
G_GNUC_PRINTF(2, 3) static void forge(const char *name, const char *fields, ...) {
    static int seed = 2000000;
    va_list arguments;
    va_start(arguments, fields);
    g_autofree char *filled = g_strdup_vprintf(fields, arguments);
    va_end(arguments);
    g_autofree char *object = g_strdelimit(g_strconcat("{", filled, "}", NULL), "'", '"');
    g_autoptr(json_t) json = json_pack("{ss si ss ss si}", "format", "fplab hand-in", "version", 1,
                                       "name", name, "course", "class-7", "seed", ++seed);
    assert_int_equal(json_object_update_new(json, json_loads(object, 0, NULL)), 0);
    g_autofree char *file = g_strconcat(name, ".json", NULL);
    assert_int_equal(json_dump_file(json, in_inbox(file), 0), 0);
}

static void forge_kernel(const char *name, const char *step, const char *text) {
    g_autoptr(json_t) string = json_string(text);
    g_autofree char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    forge(name, "'lessons':{'week':{'steps':{'%s':{'kernel':%s}}}}", step, quoted);
}

static json_t *grade(const char *course, int status) {
    g_auto(Run) run = RUN("grade", inbox, "--course", course, "--json");
    assert_int_equal(run.status, status);
    return run_json(&run);
}

static const json_t *row_of(const json_t *rows, const char *name) {
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (g_str_has_suffix(json_string_value(json_object_get(json_array_get(rows, i), "name")),
                             name))
            return json_array_get(rows, i);
    fail_msg("there is no row for %s", name);
}

// The outcomes are in the order of the questions, and leave out those that are unanswered.
static void expect_row(const json_t *rows, const char *name, double points, const char *outcomes) {
    const json_t *row = row_of(rows, name), *answers = json_object_get(row, "answers");
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(answers); i++) {
        const char *outcome =
            json_string_value(json_object_get(json_array_get(answers, i), "outcome"));
        if (!g_str_equal(outcome, "unanswered"))
            g_string_append_printf(all, "%s%s", all->len ? " " : "", outcome);
    }
    if (!g_str_equal(all->str, outcomes) ||
        json_number_value(json_object_get(row, "points")) != points)
        fail_msg("%s", json_dumps(row, JSON_INDENT(1)));
}

static const char *field_of(const json_t *rows, const char *name, const char *field) {
    g_autofree char *text = json_dumps(json_object_get(row_of(rows, name), field), JSON_ENCODE_ANY);
    return g_intern_string(text ?: "");
}

static void type(const char *typed) {
    g_auto(Run) run = RUN_WITH_INPUT(typed, "--plain", COURSE);
    assert_int_equal(run.status, 0);
}

static int own_number(void) {
    g_auto(Run) run = RUN_WITH_INPUT("go 1.1\n", "--plain", COURSE);
    return (int)g_ascii_strtoll(g_strrstr(run.out, "Add #") + strlen("Add #"), NULL, 10);
}

static const char *kernel_copy(void) {
    g_auto(Run) run = run_shell("find \"$XDG_STATE_HOME\" -name 'week.twice.cu' | tr -d '\\n'");
    return g_intern_string(run.out);
}

static void an_honest_student_gets_what_they_earned(G_GNUC_UNUSED void **state) {
    g_autofree char *typed = g_strdup_printf(
        "go 1.1\n1\n%d\ngo 2\nn = 2\nn = 9\ngo 2.1\nhint\nn = 10\n20\ngo 2\nreveal\nreset\n2\ngo 3\n0x3c01\ngo 4\n2\n",
        own_number() + 5);
    type(typed);
    g_auto(Run) packed =
        RUN("hand-in", COURSE, "--name", " 王　小明 ", "--id", "007", "-o", in_inbox("wang.json"));
    assert_contains(packed.out, "Answers: 6. Kernel files: 0.");
    assert_contains(packed.out, "Step 3, Twice: unanswered.");
    assert_contains(packed.out, "! Step 2, Pick: right only after a reveal.");
    assert_contains(packed.out, "Points: 4.6 of 10.6.");
    g_autoptr(json_t) rows = grade(COURSE, 0);
    expect_row(rows, "王 小明", 4.6, "right-later right right after-reveal wrong picked");
    assert_string_equal(field_of(rows, "王 小明", "right"), "4");
    assert_string_equal(field_of(rows, "王 小明", "questions"), "7");
    assert_contains(field_of(rows, "王 小明", "notes"), "of their own choice (n = 10)");
    assert_lacks(field_of(rows, "王 小明", "notes"), "differs");
    g_auto(Run) first =
        RUN("grade", inbox, "--course", COURSE, "--lesson", "week", "--first-try", "--csv");
    assert_contains(
        first.out,
        "\xef\xbb\xbfname,id,points,possible,right,questions,first_try,hints,\"week.add\",");
    assert_contains(first.out, "\r\n\"王 小明\",\"007\",0.1,6.6,1,3,1,0,0,0.1,0,");
}

static void lessons_not_begun_go_by_their_numbers(G_GNUC_UNUSED void **state) {
    g_auto(Run) begun = RUN_WITH_INPUT("reveal\n", "3", "--plain");
    assert_int_equal(begun.status, 0);
    g_auto(Run) packed = RUN("hand-in", "--name", "Ada", "-o", in_inbox("ada.json"));
    assert_contains(packed.out, "these lessons: A five-minute tour, 1-2, 4-");
}

static void a_kernel_that_passed_outlasts_its_file(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    type("go 1.3\nedit\n");
    g_auto(Run) unsaved = RUN("hand-in", COURSE, "--name", "Bo", "-o", in_inbox("bo.json"));
    assert_contains(unsaved.out, "is still the starter");
    assert_true(g_file_set_contents(kernel_copy(),
                                    "\xef\xbb\xbf// \xd6\xd0\xce\xc4\r\n" RIGHT_KERNEL, -1, NULL));
    type("go 1.3\nedit\n");
    assert_true(g_file_set_contents(kernel_copy(), "half a thought", -1, NULL));
    g_auto(Run) broken = RUN("hand-in", COURSE, "--name", "Bo", "-o", in_inbox("bo.json"));
    assert_contains(broken.out, "Step 3, Twice: right. The file does not pass as it is now.");
}

static void kernels_are_kept_with_the_progress_from_any_folder(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = run_shell(
        "course=$PWD/" COURSE " && cd '%s' && printf 'go 1.3\\nedit\\n' | " NO_COMPILER
        "XDG_STATE_HOME=state \"$FPLAB\" --plain \"$course\" >/dev/null; find . ~ -name '*.cu'",
        inbox);
    assert_contains(run.out, "/.local/state/fplab/kernels/");
}

static void nothing_else_is_overwritten(G_GNUC_UNUSED void **state) {
    put_file("essay.txt", "An essay.");
    g_auto(Run) essay = RUN("hand-in", COURSE, "--name", "Bo", "-o", in_inbox("essay.txt"));
    assert_contains(essay.err, "It is left as it is");
    type("go 2.1\n8\n");
    const char *file = in_inbox("bo.json");
    for (int time = 0; time < 2; time++) {
        g_auto(Run) own = RUN("hand-in", COURSE, "--name", "Bo", "-o", file);
        assert_int_equal(own.status, 0);
    }
    g_auto(Run) other_name = RUN("hand-in", COURSE, "--name", "Cy", "-o", file);
    g_auto(Run) other_lesson = RUN("hand-in", COURSE "/week.lua", "--name", "Bo", "-o", file);
    assert_int_equal(other_name.status + other_lesson.status + essay.status, 6);
    g_auto(Run) no_course = RUN("hand-in", "bits", "--name", "Bo", "-o", in_inbox("empty.out"));
    assert_contains(no_course.err, "You have worked on the course class-7.");
    g_auto(Run) kept = run_shell("cd '%s' && cat essay.txt bo.json", inbox);
    assert_contains(kept.out, "An essay.{");
    assert_contains(kept.out, "\"answer\": \"8\"");
}

static void the_last_page_names_the_course(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = RUN_WITH_INPUT("go 1.3\nskip\nskip\n", "--plain", COURSE);
    assert_contains(run.out, "fplab hand-in " COURSE " --name");
}

static void an_empty_hand_in_can_be_made_again(G_GNUC_UNUSED void **state) {
    const char *file = in_inbox("bo.json");
    g_auto(Run) forgetful = RUN("hand-in", "bits", "--name", "Bo", "-o", file);
    assert_contains(forgetful.err, "holds no work");
    type("go 2.1\n8\n");
    g_auto(Run) again = RUN("hand-in", COURSE, "--name", "Bo", "-o", file);
    assert_contains(again.out, "Answers: 1.");
}

static void another_language_is_read_in_that_language(G_GNUC_UNUSED void **state) {
    const char *course = scratch_path("translated");
    g_auto(Run) copied = run_shell("cp -r " COURSE " '%s'", course);
    assert_int_equal(copied.status, 0);
    scratch_write(
        "translated/locale/zh.po",
        "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=UTF-8\\n\"\n\nmsgid \"What is twice {n}?\"\nmsgstr \"{n} 的两倍是多少个？\"\n");
    g_auto(Run) taken = RUN_WITH_INPUT("go 2.1\n8个\n", "--plain", course, "--lang", "zh");
    assert_contains(taken.out, "多少个");
    g_auto(Run) packed =
        RUN("hand-in", course, "--lang", "zh", "--name", "李", "-o", in_inbox("李.json"));
    assert_int_equal(packed.status, 0);
    g_autoptr(json_t) rows = grade(course, 0);
    expect_row(rows, "李", 1, "right");
}

#define DRILL(steps) "'lessons':{'drill':{'steps':{" steps "}}}"
#define WEEK(steps) "'lessons':{'week':{'steps':{" steps "}}}"
#define DOUBLE(answer) "'double':{'last':{'answer':'" answer "'}}"

static void a_careless_class_loses_nothing(G_GNUC_UNUSED void **state) {
    forge("Ann", "'seed':3000000,'made':1," DRILL(DOUBLE("7")));
    forge("Ann again", "'name':'ANN','seed':3000000,'made':2," DRILL(DOUBLE("8")));
    forge("Ann at last",
          "'name':'ANN','seed':3000000,'made':3," WEEK("'reach':{'last':{'inputs':{'n':'8'}}}"));
    forge("Windows", DRILL(DOUBLE("８")));
    forge("Notepad", DRILL(DOUBLE("eight")));
    put_file("notes.txt", "Not a hand-in.");
    put_file(".hidden.json", "");
    g_auto(Run) mangled = run_shell(
        "cd '%s' && mkdir 'a folder' && ln -s .. 'a folder/up' && { printf '\\357\\273\\277'; sed 's/, /,\\r\\n/g' Windows.json; } >'a folder/x (1).TXT.bak' &&"
        "iconv -f UTF-8 -t UTF-16 Notepad.json >Notepad && rm Windows.json Notepad.json",
        inbox);
    assert_int_equal(mangled.status, 0);
    g_auto(Run) run = RUN("grade", inbox, in_inbox("Ann.json"), "--course", COURSE, "--json");
    g_autoptr(json_t) rows = run_json(&run);
    assert_int_equal(json_array_size(rows), 3);
    assert_contains(run.err, "notes.txt is passed over");
    expect_row(rows, "ANN", 1.1, "right right");
    assert_contains(field_of(rows, "ANN", "notes"), "There are 3 hand-ins");
    expect_row(rows, "Windows", 1, "right");
    expect_row(rows, "Notepad", 1, "right");
}

static const char *write_choice(const char *options) {
    g_autofree char *lesson = g_strdup_printf(
        "local lab = require 'fplab' local tr = lab.translate return lab.lesson { title = 'T', lab.step { name = 'pick', title = 'Pick', text = '?', ask = lab.ask.choice { %s } } }",
        options);
    scratch_write(
        "choice/locale/zh.po",
        "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=UTF-8\\n\"\n\nmsgid \"Mouse\"\nmsgstr \"鼠\"\n\nmsgid \"Whale\"\nmsgstr \"鲸\"\n");
    return scratch_write("choice/drill.lua", lesson);
}

static void choose_and_hand_in(const char *lesson, const char *name, const char *language,
                               const char *typed) {
    g_auto(Run) taken = RUN_WITH_INPUT(typed, "--plain", lesson, "--lang", language);
    assert_int_equal(taken.status, 0);
    g_auto(Run) packed = RUN("hand-in", lesson, "--name", name, "-o", in_inbox(name));
    assert_int_equal(packed.status, 0);
}

static void a_choice_is_known_by_its_words(G_GNUC_UNUSED void **state) {
    const char *lesson = write_choice("{ tr 'Mouse' }, { tr 'Whale', right = true }, { 'Ant' }");
    const char *const class[][3] = {{"Wrong", "en", "1\n"},
                                    {"Right", "en", "2\n"},
                                    {"Chinese", "zh", "1\n2\n"},
                                    {"Gone", "en", "3\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(class); i++) {
        scratch_new_home();
        choose_and_hand_in(lesson, class[i][0], class[i][1], class[i][2]);
    }
    write_choice("{ tr 'Whale', right = true }, { tr 'Mouse' }, { 'Orca', right = true }");
    const char *const languages[] = {"en", "zh"};
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        g_auto(Run) run = RUN("grade", inbox, "--course", lesson, "--json", "--lang", languages[i]);
        g_autoptr(json_t) rows = run_json(&run);
        expect_row(rows, "Wrong", 0, "wrong");
        expect_row(rows, "Right", 1, "right");
        expect_row(rows, "Chinese", 1, "right-later");
        expect_row(rows, "Gone", 0, "undecided");
        assert_contains(field_of(rows, "Gone", "notes"), "Ant");
    }
}

static void only_the_student_changes_their_choice(G_GNUC_UNUSED void **state) {
    const char *lesson = write_choice("{ 'Mouse' }, { 'Whale', right = true }");
    choose_and_hand_in(lesson, "Before", "en", "2\n");
    write_choice("{ 'Mouse' }, { 'Orca', right = true }");
    choose_and_hand_in(lesson, "Looked", "en", "go 1\n");
    choose_and_hand_in(lesson, "Chose", "en", "go 1\nreset\n2\n");
    g_autoptr(json_t) rows = grade(lesson, 1);
    expect_row(rows, "Looked", 0, "undecided");
    assert_string_equal(field_of(rows, "Chose", "points"), "1");
}

static void a_bare_number_counts_only_for_the_same_lesson(G_GNUC_UNUSED void **state) {
    const char *lesson = write_choice("{ 'Mouse' }, { 'Whale', right = true }");
    choose_and_hand_in(lesson, "Bare", "en", "2\n");
    g_auto(Run) stripped = run_shell("cd '%s' && grep -v '\"option\"' Bare >x && mv x Bare", inbox);
    assert_int_equal(stripped.status, 0);
    g_autoptr(json_t) same = grade(lesson, 0);
    expect_row(same, "Bare", 1, "right");
    write_choice("{ 'Whale' }, { 'Mouse', right = true }");
    g_autoptr(json_t) edited = grade(lesson, 1);
    expect_row(edited, "Bare", 0, "undecided");
}

static void a_student_is_known_by_seed_and_id(G_GNUC_UNUSED void **state) {
    forge("Pat", "'seed':3000000,'id':'a2','made':1," DRILL(DOUBLE("8")));
    forge("Pat Li", "'seed':3000000,'id':'A2','made':2," DRILL(DOUBLE("7")));
    forge("last", "'name':'Pat Li','seed':3000000,'made':3," WEEK(""));
    forge("Twin", "'seed':3000000,'id':'b'");
    forge("Laptop", "'id':'B'");
    g_autoptr(json_t) rows = grade(COURSE, 0);
    assert_int_equal(json_array_size(rows), 3);
    expect_row(rows, "Pat Li", 0, "wrong");
    assert_string_equal(field_of(rows, "Pat Li", "id"), "\"A2\"");
    assert_contains(field_of(rows, "Pat Li", "notes"),
                    "/Pat.json has the name Pat, and would get more points: 1.");
    assert_contains(field_of(rows, "Twin", "notes"), "The ID is also in");
}

static void counts_are_reported_and_doubted(G_GNUC_UNUSED void **state) {
    forge("None", DRILL("'double':{'hints':2,'first':{'answer':'6'},'last':{'answer':'8'}}"));
    forge("Two", DRILL("'double':{'tries':2,'first':{'answer':'6'},'last':{'answer':'8'}}"));
    g_autoptr(json_t) rows = grade(COURSE, 0);
    assert_string_equal(field_of(rows, "None", "hints"), "2");
    assert_contains(field_of(rows, "None", "notes"), "more answers than tries");
    assert_lacks(field_of(rows, "Two", "notes"), "tries");
}

static void a_course_with_no_name_is_known_by_any_of_its_lessons(G_GNUC_UNUSED void **state) {
    const char *course = scratch_path("nameless");
    g_auto(Run) copied = run_shell("cp -r " COURSE " '%s' && rm '%s/course.lua'", course, course);
    assert_int_equal(copied.status, 0);
    forge("Behind", "'course':null," DRILL(DOUBLE("8")));
    forge("Lost", "'course':null,'lessons':{'other':{'steps':{" DOUBLE("8") "}}}");
    g_auto(Run) run = RUN("grade", inbox, "--course", course, "--lesson", "week", "--json");
    g_autoptr(json_t) rows = run_json(&run);
    assert_string_equal(field_of(rows, "Behind", "points"), "0");
    assert_contains(field_of(rows, "Lost", "error"), "another course");
}

static void a_forger_wins_nothing(G_GNUC_UNUSED void **state) {
    g_auto(Run) sheet = RUN("export", COURSE "/week.lua", "--worksheet", "--seed", "7");
    int number = (int)g_ascii_strtoll(strchr(sheet.out, '#') + 1, NULL, 10);
    forge(
        "Marks",
        "'right':7,'points':99," WEEK(
            "'add':{'solved':true,'points':99,'last':{'answer':'1','right':true}},'reach':{'solved':true},'twice':{'solved':true,'last':{'answer':'solution'}}"));
    forge(
        "Inputs",
        "'seed':7," WEEK(
            "'add':{'last':{'answer':'%d','inputs':{'b':'0','a':'0'}}},'reach':{'last':{'inputs':{'n':'99'}}}"),
        number);
    forge(
        "Types",
        WEEK("'add':{'last':{'answer':'5','inputs':{'a':0}}},'reach':{'last':{'inputs':{'n':8}}}"));
    forge("Extra", WEEK("'bonus':{'last':{'answer':'8'}}," DOUBLE("8")));
    forge(
        "Guesses",
        DRILL(
            "'pick':{'first':{'answer':'2'},'last':{'answer':'1'}},'bits':{'last':{'answer':'0x0','inputs':{'$answer':'0x3c00'}}},'double':{'last':{'answer':'2*4; 9'}}"));
    forge("Key", "'seed':7," WEEK("'add':{'last':{'answer':'%d'}}"), number + 5);
    forge("Copy", WEEK("'add':{'last':{'answer':'%d'}}"), number + 5);
    forge("Honest", DRILL(DOUBLE("8")));
    forge("Impostor", "'name':'honest','made':9000000000000000," DRILL(DOUBLE("0")));
    g_autoptr(json_t) rows = grade(COURSE, 0);
    expect_row(rows, "Marks", 0, "wrong wrong");
    expect_row(rows, "Inputs", 0, "wrong wrong");
    expect_row(rows, "Types", 0, "wrong wrong");
    expect_row(rows, "Extra", 0, "");
    assert_contains(field_of(rows, "Extra", "notes"),
                    "2 answers are for questions that week does not have");
    assert_contains(field_of(rows, "Extra", "notes"), "Their copy of week differs");
    expect_row(rows, "Guesses", 0, "wrong wrong wrong");
    expect_row(rows, "Copy", 0, "wrong");
    expect_row(rows, "Key", 2.5, "right");
    assert_contains(field_of(rows, "Key", "notes"), "The seed is the same as that of Inputs.");
    assert_contains(field_of(rows, "Key", "notes"), "which fplab gives to no student");
    expect_row(rows, "Honest", 1, "right");
    assert_contains(field_of(rows, "Honest", "notes"), "The name is also in");
}

static void a_bad_file_costs_its_own_row(G_GNUC_UNUSED void **state) {
    forge("Sound", DRILL(DOUBLE("8")));
    forge("Other", "'course':'class-8'");
    forge("Built-in", "'course':''");
    forge("Newer", "'version':2");
    forge("Typed", "'lessons':7");
    forge("Catalogue", DRILL("'double':{'last':{'answer':'x','language':'../zh.po'}}"));
    put_file("cut.json", "{\"format\": \"fplab hand-in\", \"name\": \"Cu");
    put_file("twice.json", "{\"format\": \"fplab hand-in\", \"seed\": 1, \"seed\": 2}");
    put_file("empty.json", "");
    assert_int_equal(mkfifo(in_inbox("endless.json"), 0600), 0);
    g_auto(Run) made = run_shell(
        "cd '%s' && gzip <Sound.json >packed.GZ && head -c 9 /dev/zero >scan.pdf && head -c 5000000 /dev/zero >large.json && { printf '[\"fplab hand-in\"'; yes ,0 | head -n 200000; echo ]; } >many.json",
        inbox);
    assert_int_equal(made.status, 0);
    g_autoptr(json_t) rows = grade(COURSE, 1);
    expect_row(rows, "Sound", 1, "right");
    const char *const errors[][2] = {{"Other", "another course"},
                                     {"Built-in", "the built-in course"},
                                     {"Newer.json", "a newer fplab"},
                                     {"Typed.json", "damaged: lessons"},
                                     {"Catalogue.json", "code of a language"},
                                     {"packed.GZ", "Unpack it"},
                                     {"scan.pdf", "not made by"},
                                     {"cut.json", "cut off"},
                                     {"twice.json", "repeats"},
                                     {"empty.json", "is empty"},
                                     {"endless.json", "not an ordinary file"},
                                     {"large.json", "limit of 4 MiB"},
                                     {"many.json", "more than 100000 values"}};
    assert_int_equal(json_array_size(rows), G_N_ELEMENTS(errors) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        const char *name = errors[i][0];
        assert_contains(field_of(rows, name, "error"), errors[i][1]);
        assert_contains(field_of(rows, name, "notes"), errors[i][1]);
        assert_string_equal(field_of(rows, name, "points"), "null");
    }
}

static void names_stay_text(G_GNUC_UNUSED void **state) {
    forge("a", "'name':'\\t=cmd|\\\"x\\\";-1','id':'@SUM(A1)'");
    forge("b", "'name':'Eve\\u001b[2J\\u009b\\u202e\\r\\nMallory 王'");
    g_auto(Run) csv = run_shell("LC_ALL=C \"$FPLAB\" grade '%s' --course " COURSE " --csv", inbox);
    assert_contains(csv.out, "\r\n\"'=cmd|\"\"x\"\";'-1\",\"'@SUM(A1)\",0,10.6,");
    assert_contains(csv.out, "\r\n\"Eve [2J Mallory 王\",");
    g_auto(Run) table = RUN("grade", inbox, "--course", COURSE);
    assert_contains(table.out, "\nEve [2J Mallory 王  0/10.6");
}

static void the_commonest_mistakes_come_first(G_GNUC_UNUSED void **state) {
    forge(
        "A",
        DRILL(
            "'double':{'first':{'answer':'6'},'last':{'answer':'8'}},'pick':{'last':{'answer':'1','time':5}}"));
    forge("B", DRILL(DOUBLE("8") ",'pick':{'last':{'answer':'1','time':5}}"));
    forge("C", DRILL("'double':{'first':{'answer':'9'},'last':{'answer':'12/2'}}"));
    forge("D", DRILL("'double':{'first':{'answer':'6.0'},'last':{'answer':'6'}}"));
    g_auto(Run) run = RUN("grade", inbox, "--course", COURSE, "--seed", "1");
    assert_contains(
        run.out, "drill.double  Double\n  Missed at first: 3. Never found: 2. Unanswered: 0.\n"
                 "   3 × \"6\": That is too low.\n   1 × \"9\": That is too high.\n\n  drill.pick");
    assert_contains(run.out, "2 × \"A mouse\"");
    assert_contains(run.out, "first and last");
    assert_contains(run.out, "Hints  1234567\n");
    assert_contains(run.out, "5\u00a0drill.pick");
    assert_contains(run.out,
                    "the times at which they were given, are the same as those\n    of B.");
}

static void the_kernels_that_counted_are_the_ones_compared(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    forge("Ann", WEEK("'twice':{'kernel':'?'}"));
    g_autofree char *starter = NULL;
    assert_true(g_file_get_contents(COURSE "/problems/twice/starter.cu", &starter, NULL, NULL));
    g_autoptr(json_t) text = json_string(starter);
    g_autofree char *quoted = json_dumps(text, JSON_ENCODE_ANY);
    forge("Bo", WEEK("'twice':{'kernel':%s,'earlier_kernel':'?'}"), quoted);
    forge("Cy", WEEK("'twice':{'kernel':%s,'earlier_kernel':'!'}"), quoted);
    g_autoptr(json_t) rows = grade(COURSE, 0);
    assert_contains(field_of(rows, "Bo", "notes"), "the same text as that of Ann.");
    assert_lacks(field_of(rows, "Cy", "notes"), "the same text");
}

static void kernels_are_judged_apart(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    forge_kernel("Right", "twice", RIGHT_KERNEL);
    forge_kernel("Include", "twice", "#include \"problems/twice/solution.cu\"\n");
    forge_kernel("Header", "twice", "#include \"solution.cu\"\n");
    forge_kernel("Slip", "twice", "int one = 1\nint two;\n");
    g_autoptr(json_t) rows = grade(COURSE, 0);
    expect_row(rows, "Right", 4, "right");
    expect_row(rows, "Include", 0, "wrong");
    assert_lacks(field_of(rows, "Header", "notes"), "-I");
    assert_contains(field_of(rows, "Slip", "notes"), "error: expected");
    assert_lacks(field_of(rows, "Slip", "notes"), "^");
    assert_lacks(field_of(rows, "Slip", "notes"), " ;");
    g_auto(Run) none = run_shell(
        "FPLAB_COMPILER= FPLAB_NVCC=/none FPLAB_CLANG=/none \"$FPLAB\" grade '%s' --course " COURSE
        " --json",
        inbox);
    g_autoptr(json_t) unjudged = run_json(&none);
    expect_row(unjudged, "Right", 0, "undecided");
    assert_int_equal(none.status, 1);
}

// It is right only for the length that the student's own cases have.
static void the_cases_are_not_the_students(G_GNUC_UNUSED void **state) {
    if (!g_getenv("FPLAB_THOROUGH"))
        skip();
    compilers_use_any();
    g_auto(Run) seen =
        RUN("judge", "twice", COURSE "/problems/twice/starter.cu", "--course", COURSE, "--json");
    assert_contains(seen.out, "n = ");
    g_autofree char *kernel = g_strdup_printf(
        "#define n_seen %d\n%s", (int)g_ascii_strtoll(strstr(seen.out, "n = ") + 4, NULL, 10),
        "__global__ void twice(const float *x, float *y, int n) { if (threadIdx.x < n_seen) y[threadIdx.x] = 2 * x[threadIdx.x]; }");
    forge_kernel("Fitted", "twice", kernel);
    g_auto(Run) same = RUN("grade", inbox, "--course", COURSE, "--seed", "1", "--json");
    g_auto(Run) other = RUN("grade", inbox, "--course", COURSE, "--seed", "99", "--json");
    assert_contains(same.out, "\"outcome\": \"right\"");
    assert_contains(other.out, "\"outcome\": \"wrong\"");
}

static void host_code_reaches_no_file(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    const char *lesson = scratch_write(
        "hosted/week.lua",
        "local lab = require 'fplab' return lab.lesson { title = 'T', lab.step { title = 'sum', text = '', ask = lab.ask.kernel { problem = 'sum' } } }");
    g_autofree char *solution = NULL;
    assert_true(g_file_get_contents("lessons/problems/sum/solution.cu", &solution, NULL, NULL));
    g_autofree char *reader = g_strdup_printf("asm(\".incbin \\\"%s\\\"\");\n%s", lesson, solution);
    forge_kernel("Reader", "sum", reader);
    if (g_getenv("FPLAB_THOROUGH")) {
        forge_kernel(
            "Endless", "sum",
            "extern \"C\" void solve(const float *x, float *t, int n) { for (volatile int i;;); }");
        forge_kernel(
            "Greedy", "sum",
            "#define A(x) x x x x x x x x x x\nint i; void f() { A(A(A(A(A(A(A(A(A(A(i++;)))))))))) }");
        forge_kernel("Right", "sum", solution);
    }
    g_autoptr(json_t) rows = grade(lesson, 0);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(rows, i), "name"));
        bool right = g_str_equal(name, "Right");
        expect_row(rows, name, right, right ? "right" : "wrong");
    }
    assert_contains(field_of(rows, "Reader", "notes"), "does not compile");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_honest_student_gets_what_they_earned, new_class),
        cmocka_unit_test_setup(lessons_not_begun_go_by_their_numbers, new_class),
        cmocka_unit_test_setup(a_kernel_that_passed_outlasts_its_file, new_class),
        cmocka_unit_test_setup(kernels_are_kept_with_the_progress_from_any_folder, new_class),
        cmocka_unit_test_setup(nothing_else_is_overwritten, new_class),
        cmocka_unit_test_setup(the_last_page_names_the_course, new_class),
        cmocka_unit_test_setup(an_empty_hand_in_can_be_made_again, new_class),
        cmocka_unit_test_setup(another_language_is_read_in_that_language, new_class),
        cmocka_unit_test_setup(the_cases_are_not_the_students, new_class),
        cmocka_unit_test_setup(host_code_reaches_no_file, new_class),
        cmocka_unit_test_setup(a_careless_class_loses_nothing, new_class),
        cmocka_unit_test_setup(a_course_with_no_name_is_known_by_any_of_its_lessons, new_class),
        cmocka_unit_test_setup(a_choice_is_known_by_its_words, new_class),
        cmocka_unit_test_setup(only_the_student_changes_their_choice, new_class),
        cmocka_unit_test_setup(a_bare_number_counts_only_for_the_same_lesson, new_class),
        cmocka_unit_test_setup(a_student_is_known_by_seed_and_id, new_class),
        cmocka_unit_test_setup(counts_are_reported_and_doubted, new_class),
        cmocka_unit_test_setup(a_forger_wins_nothing, new_class),
        cmocka_unit_test_setup(a_bad_file_costs_its_own_row, new_class),
        cmocka_unit_test_setup(names_stay_text, new_class),
        cmocka_unit_test_setup(the_commonest_mistakes_come_first, new_class),
        cmocka_unit_test_setup(the_kernels_that_counted_are_the_ones_compared, new_class),
        cmocka_unit_test_setup(kernels_are_judged_apart, new_class)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
