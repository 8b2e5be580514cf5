#include "tests/support/made_up.h"

#include "kernels/base/catalogue.h"
#include "kernels/base/translation.h"
#include "tests/support/run.h"

// Two letters become one character and the spaces between words go, so a sentence is a little
// narrower than its English, and a label is often wider. That is how Chinese is.
static gboolean spell(const GMatchInfo *match, GString *text, G_GNUC_UNUSED void *unused) {
    g_autofree char *found = g_match_info_fetch(match, 0), *word = g_match_info_fetch(match, 1);
    if (!word || !*word)
        g_string_append(text, found);
    for (size_t i = 0; word && i < strlen(word); i += 2)
        g_string_append_unichar(text, 0x4e00 + (g_str_hash(word) + i * 7919) % 3000);
    return false;
}

static char *respelt(const char *english, bool is_format) {
    static GRegex *patterns[2];
    const char *format = "%[-+ #\\d$.*]*(?:ll|l|z)?[a-zA-Z%]|";
    g_autofree char *pattern = g_strconcat(
        is_format ? format : "",
        "</?(?:screen|paper)>|\\{[\\pL_][\\w.]*(?::[^{}\\n]*)?\\}|([a-zA-Z]{2,})(?: (?=[a-zA-Z]{2}))?",
        NULL);
    patterns[is_format] = patterns[is_format] ?: g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace_eval(patterns[is_format], english, -1, 0, 0, spell, NULL, NULL);
}

char *made_up_text(const char *english) {
    return respelt(english, false);
}

void made_up_fill(const char *path) {
    g_autoptr(PoFile) file = translation_file_read(path, NULL);
    assert_non_null(file);
    g_autoptr(GPtrArray) messages = translation_file_messages(file);
    for (guint i = 0; i < messages->len; i++) {
        po_message_t message = messages->pdata[i];
        bool is_format = po_message_is_format(message, "c-format");
        g_autofree char *one = respelt(po_message_msgid(message), is_format);
        g_autofree char *many = respelt(po_message_msgid_plural(message) ?: "", is_format);
        po_message_set_fuzzy(message, false);
        po_message_set_msgstr(message, one);
        if (*many)
            po_message_set_msgstr_plural(message, 1, many);
    }
    assert_true(translation_file_write(file, path, NULL));
}

static void must_run(const char *folder, const char *script) {
    g_auto(Run) run = run_shell("set -e; top=$PWD; cd '%s'; %s", folder, script);
    if (run.status != 0)
        fail_msg("%s%s", run.out, run.err);
}

const char *made_up_install(void) {
    const char *folder = scratch_path("made-up");
    g_mkdir_with_parents(folder, 0700);
    must_run(folder,
             "mkdir assets; cp -R \"$top/lessons\" .; rm -rf lessons/locale;"
             "cp -R \"$top/assets/templates\" assets;"
             "ln -s \"$top/kernels\" \"$top/lua\" \"$top/tui\" \"${FPLAB%/*}\"/*.o .;"
             "ln -s \"$top/assets/bench\" \"$top/assets/ptx\" \"$top/assets/themes\" assets;"
             "ln \"$FPLAB\" fplab 2>/dev/null || cp \"$FPLAB\" fplab;"
             "./fplab translate --program --lang xx; ./fplab translate ./lessons --lang xx");
    static const char *const locales[] = {"assets/locale", "lessons/locale"};
    for (size_t i = 0; i < G_N_ELEMENTS(locales); i++) {
        g_autofree char *locale = g_build_filename(folder, locales[i], NULL);
        g_autoptr(GPtrArray) files = catalogue_files(locale, "xx");
        for (guint k = 0; k < files->len; k++)
            made_up_fill(files->pdata[k]);
    }
    must_run(folder, "./fplab _store; ./fplab list --outlines >index; mv index outlines.json");
    return folder;
}

static const char NAMES[] =
    "fplab inf nan toy float double short bool nvcc gcc clang FMA GRS IEEE MX NPU NVIDIA PTX SM ULP "
    "SISD SIMD SIMT MISD MIMD Pascal Volta Turing Ampere Ada Hopper Blackwell Titan enter esc tab";
static const char C_WORDS[] =
    "const else extern float double int long return unroll struct unsigned void volatile Best "
    "Part Partial Team";

// A word stands between spaces or punctuation, and has no digit, underscore or capital inside it.
#define WORD                                                                                       \
    "(?<![^ ])[(\"`*\\[]*+([A-Z]?[a-z]+(?:[-'][a-z]+)*|[A-Z]+s?)(?<=[A-Za-z']{2})"                 \
    "([.,:;!?)\"`*\\]]*+)(?![^ ])"
#define CODE "^return [{]|[;{]$|[=<>] |\\w[(\\[]|\\*\\w|^#\\w|%[a-z]+\\d"

static bool is_among(const char *words, const char *word) {
    for (const char *at = words; (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && strchr(" ", at[strlen(word)]))
            return true;
    return false;
}

// In code, an operator follows each word that is not C's own. In a sentence, a word or a number
// does. And names that are ordinary words may not follow each other, as they would in a sentence.
static bool is_english(const char *run, const char *names) {
    // A command line, and what a kernel prints, are the same in every language.
    if (g_str_has_prefix(run, "$ fplab ") || strstr(run, "printf(\""))
        return false;
    static GRegex *word, *code;
    word = word ?: g_regex_new(WORD, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    code = code ?: g_regex_new(CODE, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(word, run, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *found = g_match_info_fetch(match, 1);
        int end;
        g_match_info_fetch_pos(match, 1, NULL, &end);
        bool runs_on = run[end] == ' ' && (g_ascii_isalnum(run[end + 1]) || run[end + 1] == '`');
        if (is_among(NAMES, found))
            continue;
        if (g_regex_match(code, run, 0, NULL)
                ? runs_on && !is_among(C_WORDS, found)
                : !is_among(names, found) || (runs_on && g_ascii_islower(run[end + 1])))
            return true;
    }
    return false;
}

// A run is ASCII with single spaces, and a comment starts a new one.
char *made_up_find_english(const char *text, const char *names) {
    for (const char *at = text, *start = text;; at++) {
        if (g_ascii_isgraph(*at) ? at[0] != '/' || at[1] != '/' : at[0] == ' ' && at[1] != ' ')
            continue;
        g_autofree char *run = at - start >= 2 ? g_strstrip(g_strndup(start, at - start)) : NULL;
        if (run && is_english(run, names))
            return g_steal_pointer(&run);
        if (!*at)
            return NULL;
        start = at + 1;
    }
}
