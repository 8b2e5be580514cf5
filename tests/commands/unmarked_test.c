// Runs the program in a made-up language of wide characters, and fails on any English that is left.
#include "kernels/base/translation.h"
#include "lua/judge/shelf.h"
#include "tests/support/compilers.h"
#include "tests/support/made_up.h"
#include "tests/support/tmux.h"
#include "tui/commands/command.h"

// No system has this locale.
#define MADE_UP "LANG=xx_CN.UTF-8 "

// Names are what a user types or what code says, so they are the same in every language.
#define KERNELS                                                                                    \
    "naive one-thread tree shuffle online blocks vector on-chip fast cpu copy warp-textbook warp-buggy warp-fixed "
#define IN_LESSONS                                                                                 \
    KERNELS "big down expf fmaf indexing lost mask off split sum total volatile width "            \
            "blend half keys largest own parts top"
#define PROBLEMS "matmul softmax sum transpose "
#define TOPICS "absorb add decode encode format race round sectors shuffle thread ulp "
#define TYPED                                                                                      \
    "again back edit find glossary go help hint language practice previous quit reset restart reveal skip "

static const char *folder;

static int install(G_GNUC_UNUSED void **state) {
    folder = made_up_install();
    return 0;
}

// Runs a shell command line in the translated copy, where `fplab` is that copy.
static Run run_there(const char *line) {
    return run_shell("cd '%s' && export PATH=\"$PWD:$PATH\" " MADE_UP "&& { %s; } 2>&1", folder,
                     line);
}

static void expect_no_english(const char *source, const char *text, const char *names) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    int count = 0;
    for (char **line = lines; *line; line++) {
        g_autofree char *english =
            g_hash_table_add(seen, *line) ? made_up_find_english(*line, names) : NULL;
        if (english && count++ < 40)
            print_message("\"%s\" in: %s\n", english, *line);
    }
    if (count > 0)
        fail_msg("`%s` shows English. Mark it, or if it is a name, say so in this test", source);
}

static void expect_translated(const char *line, int status, const char *names) {
    g_auto(Run) run = run_there(line);
    if (run.status != status || g_str_is_ascii(run.out))
        fail_msg("`%s` ended with status %d:\n%s", line, run.status, run.out);
    expect_no_english(line, run.out, names);
}

// The sanitizers have been through the whole course in English, and it takes them long.
static void skip_if_sanitized(void) {
    if (strstr(run_program(), "/sanitize/") && !g_getenv("FPLAB_THOROUGH"))
        skip();
}

static void every_page_of_the_course_is_translated_and_fits(G_GNUC_UNUSED void **state) {
    skip_if_sanitized();
    g_auto(Run) run = run_there(
        NO_COMPILER
        "fplab check --pages --seeds 1 >pages; status=$?; grep -a '^[^ ]*[.]lua:' pages; exit $status");
    if (run.status != 0)
        fail_msg("Some pages have no room for wide text:\n%s", run.out);
    // Each lesson's last line is left out, since it has the lesson's name.
    expect_translated("grep -av '^[^ ]*    [-a-z/.]*: [0-9]' pages", 0, IN_LESSONS);
}

static void every_handout_is_translated(G_GNUC_UNUSED void **state) {
    skip_if_sanitized();
    expect_translated(NO_COMPILER "fplab export", 0, IN_LESSONS);
    g_auto(Run) html = run_there("fplab export tour --to html | sed '/<style>/,/<.style>/d'");
    assert_contains(html.out, "<html lang=\"xx\">");
    g_autoptr(GRegex) tags = g_regex_new("<[^>]*>", 0, 0, NULL);
    g_autofree char *words = g_regex_replace_literal(tags, html.out, -1, 0, "", 0, NULL);
    expect_no_english("fplab export --to html", words, IN_LESSONS);
}

static void every_command_has_its_help_translated(G_GNUC_UNUSED void **state) {
    g_autoptr(GString) line = g_string_new("{ fplab --help");
    g_autoptr(GString) names = g_string_new(KERNELS "auto gpu sim text");
    g_auto(GStrv) problems = shelf_names(NULL);
    for (char **problem = problems; *problem; problem++)
        g_string_append_printf(names, " %s", *problem);
    for (const GSList *link = command_list(); link; link = link->next) {
        g_string_append_printf(line, "; fplab %s --help", ((const Command *)link->data)->name);
        g_string_append_printf(names, " %s", ((const Command *)link->data)->name);
    }
    // Examples are left out, and so are the capitals that stand for an option's value.
    g_string_append(line, "; } | sed '/^  fplab /d; s/\\(-[A-Za-z]*\\) [A-Z][A-Z]*/\\1/'");
    expect_translated(line->str, 0, names->str);
}

static void outputs_are_translated(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"printf 'help\\nnext\\nhint\\n1\\nreveal\\nfind 0.1\\nglossary\\ngo 99\\nx=1\\ngo 7\\nskip\\n' | fplab ./lessons/tour --plain",
         TYPED},
        {"fplab list | sed 's/^\\( *[0-9]*\\)  [-a-z]* /\\1/'", ""},
        {"printf '1\\n\\n\\n1\\nquit\\n' | fplab practice decode --seed 1 --plain", TYPED},
        {"fplab practice --plain", TOPICS TYPED},
        {"fplab show 0.1 -f fp16 && fplab show 1e9 -f e4m3 && fplab show 1e-3 -f hif8 -r rtz", ""},
        {"fplab calc '(a + b) - a' a=1000 b=0.1 -f fp16 && fplab calc 'fma(0.1, 3, 1/3) * sqrt(2)'",
         ""},
        {"fplab calc '0.41f * 100.0' && fplab calc 'np.float32(5.1) == 5.1' && fplab calc 1e30*1e30",
         ""},
        {"seq 300 | fplab sum - -f fp16", "naive ascending pairwise kahan wide exact"},
        {"seq 900 >a.txt; sed 's/7$/7.001/' a.txt >b.txt; fplab diff a.txt b.txt; fplab diff a.txt a.txt",
         "disagreement"},
        {"fplab softmax --kernel warp-buggy -n 40; fplab softmax --kernel tree -n 40", KERNELS},
        {"fplab bench --kernel tree -n 40", KERNELS},
        {"fplab judge --list | sed 's/^[-a-z0-9]* //'", ""},
        {"fplab new a.lua && fplab check a.lua && fplab export a.lua", ""},
        {"fplab new a.cu --problem sum >/dev/null && cat a.cu", ""},
        {"fplab translate tour --lang xx --check", "tour"},
        {NO_COMPILER "COLUMNS=300 fplab doctor | sed 's/`[^`]*`//g'", ""},
        {"fplab hand-in bits --name 王 -o 0.json", "bits"},
        {"printf 'go 1\\n99\\ngo 5\\nreveal\\n' | fplab bits --plain >/dev/null && fplab hand-in bits --name 李 -o 1.json",
         ""},
        {"sed s/李/张/ 1.json >2.json; : >3.json; fplab grade [0-3].json --lesson bits | sed 's/bits[.][-a-z]*//'",
         ""},
    };
    scratch_new_home();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_translated(cases[i][0], 0, cases[i][1]);
}

static void a_verdict_is_translated(G_GNUC_UNUSED void **state) {
    if (!g_getenv("FPLAB_THOROUGH"))
        skip();
    compilers_use_any();
    expect_translated("fplab judge sum lessons/problems/sum/wrong/total_not_set.cu", 1,
                      PROBLEMS "total");
}

static void refusals_are_translated(G_GNUC_UNUSED void **state) {
    static const char *const lines[] = {
        "x1",
        "x1.lua",
        "tour </dev/null",
        "show",
        "show 1..2",
        "show 1 -f x1",
        "show 1 --x1",
        "show -f",
        "calc '1 +'",
        "calc 'x1(2)'",
        "calc a",
        "sum x1.txt",
        "sum ./lessons",
        "sum fplab",
        "sum --count x1",
        "diff x1.npy x2.npy",
        "softmax --kernel x1",
        "softmax --kernel x1.cu",
        "softmax -n 1e12",
        "judge x1 x1.cu",
        "practice x1",
        "new fplab/a.lua",
        "export 99",
        "translate .",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autofree char *line = g_strconcat("fplab ", lines[i], NULL);
        expect_translated(line, 2, KERNELS PROBLEMS TOPICS);
    }
}

static void screens_are_translated(G_GNUC_UNUSED void **state) {
    // The keys, and words that only the screen which they lead to has.
    static const char *const steps[][2] = {
        {"", "Start here"},       {"?", "Show this help"},  {"Escape", "Start here"},
        {"g", "Glossary"},        {"Escape", "Start here"}, {"/ 0.1", "Search"},
        {"Escape", "Start here"}, {"p", "Practice"},        {"m Enter", "What is"},
        {"w", "history"},         {"Tab", "node"},          {"f", "Format"},
    };
    scratch_new_home();
    g_autoptr(Tmux) tmux = tmux_start(80, 24, MADE_UP "exec '%s/fplab'", folder);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *sign = made_up_text(steps[i][1]);
        if (i > 0)
            tmux_keys(tmux, steps[i][0]);
        tmux_wait_for(tmux, sign);
        expect_no_english(steps[i][0], tmux_screen(tmux), TOPICS "English");
    }
}

static void a_mark_that_is_removed_is_noticed(G_GNUC_UNUSED void **state) {
    g_auto(Run) run =
        run_there("sed 's/tr \"Start here\"/\"Start here\"/' lessons/course.lua >edited && "
                  "mv edited lessons/course.lua && fplab list");
    g_autofree char *english = made_up_find_english(run.out, "");
    assert_string_equal(english ?: "", "Start here");
}

static int count_excused(const char *locale) {
    g_autoptr(GRegex) holes = g_regex_new("\\{[^}]*\\}|%[-+ #\\d$.*]*(ll|l|z)?[a-z]", 0, 0, NULL);
    g_autoptr(GRegex) sentence =
        g_regex_new("\\b[a-z]{2,} [a-z]{2,}\\b", G_REGEX_CASELESS, 0, NULL);
    g_autofree char *path = g_build_filename(folder, locale, NULL);
    g_autoptr(GPtrArray) files = catalogue_files(path, "xx");
    assert_true(files->len > 0);
    int count = 0;
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(PoFile) file = translation_file_read(files->pdata[i], NULL);
        g_autoptr(GPtrArray) messages = translation_file_messages(file);
        for (guint k = 0; k < messages->len; k++) {
            g_autofree char *shown = g_regex_replace_literal(
                holes, po_message_msgid(messages->pdata[k]), -1, 0, "1", 0, NULL);
            g_autofree char *english = made_up_find_english(shown, IN_LESSONS " " PROBLEMS TYPED);
            if (!english && g_regex_match(sentence, shown, 0, NULL)) {
                print_message("This would pass: %s\n", shown);
                count++;
            }
        }
    }
    return count;
}

// Were any message of ours with two words in a row left in English, no rule would excuse it.
static void no_sentence_passes_for_code_or_names(G_GNUC_UNUSED void **state) {
    assert_int_equal(count_excused("assets/locale") + count_excused("lessons/locale"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_page_of_the_course_is_translated_and_fits),
        cmocka_unit_test(every_handout_is_translated),
        cmocka_unit_test(every_command_has_its_help_translated),
        cmocka_unit_test(outputs_are_translated),
        cmocka_unit_test(a_verdict_is_translated),
        cmocka_unit_test(refusals_are_translated),
        cmocka_unit_test(screens_are_translated),
        cmocka_unit_test(a_mark_that_is_removed_is_noticed),
        cmocka_unit_test(no_sentence_passes_for_code_or_names),
    };
    return cmocka_run_group_tests(tests, install, NULL);
}
