#include "tui/commands/language_option.h"

#include "kernels/base/glyph.h"
#include "kernels/base/system.h"
#include "lua/layout.h"
#include "lua/translations.h"
#include "tui/progress/progress.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

void language_option_list(GStrvBuilder *codes) {
    g_autoptr(GPtrArray) known = translations_languages(NULL);
    for (guint i = 0; i < known->len; i++)
        g_strv_builder_add(codes, known->pdata[i]);
}

// NULL unless a word is a path in a course that has translations.
static char *course_named_in(const CommandLine *line) {
    for (guint i = 0; i < line->pieces->len; i++) {
        const char *word = g_array_index(line->pieces, Piece, i).text;
        if (!word || !g_file_test(word, G_FILE_TEST_EXISTS))
            continue;
        g_autofree char *path = g_canonicalize_filename(word, NULL);
        g_autofree char *course = layout_is_lua(path)             ? layout_course_of(path)
                                  : layout_is_lesson_folder(path) ? g_path_get_dirname(path)
                                                                  : g_strdup(path);
        g_autofree char *locale = g_build_filename(course, "locale", NULL);
        if (g_file_test(locale, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&course);
    }
    return NULL;
}

// "zh" for "zh_CN.UTF-8".
static const char *code_of(const char *locale) {
    g_autofree char *code = g_ascii_strdown(locale, (gssize)strcspn(locale, "_-.@"));
    return g_intern_string(code);
}

static const char *find_code(GPtrArray *codes, const char *locale) {
    bool known =
        locale && g_ptr_array_find_with_equal_func(codes, code_of(locale), g_str_equal, NULL);
    return known ? code_of(locale) : NULL;
}

// LC_ALL=C is how a script asks for English, and a terminal that speaks GBK cannot show our text.
static const char *follow_environment(GPtrArray *codes) {
    const char *all = g_getenv("LC_ALL");
    if (!g_strcmp0(all, "C") || !g_strcmp0(all, "POSIX") || (MB_CUR_MAX > 1 && !glyph_unicode()))
        return "en";
    for (const char *const *locale = g_get_language_names(); *locale; locale++)
        if (find_code(codes, *locale))
            return find_code(codes, *locale);
    return "en";
}

static const char *choose(GPtrArray *codes, const char *wanted, bool any) {
    if (wanted)
        return any && g_regex_match_simple("^[a-z]{2,3}$", code_of(wanted), G_REGEX_RAW, 0)
                   ? code_of(wanted)
                   : find_code(codes, wanted);
    g_autofree char *remembered = codes->len > 1 ? progress_language() : NULL;
    return find_code(codes, remembered) ?: follow_environment(codes);
}

bool language_option_apply(const CommandLine *line, bool any, GError **error) {
    const Piece *given = command_line_find(line, "lang");
    g_autofree char *course = course_named_in(line);
    g_autoptr(GPtrArray) codes = translations_languages(course);
    const char *wanted = given ? given->text : NULL, *code = choose(codes, wanted, any);
    if (!code && any)
        return fail(error, _("`%.40s` is not a language's code, as zh and de are"), wanted);
    if (!code) {
        g_ptr_array_add(codes, NULL);
        g_autofree char *list = g_strjoinv(list_comma(), (char **)codes->pdata);
        return fail(error, _("there is no language `%.40s`; the choices are %s"), wanted, list);
    }
    // Only English can be spelt in ASCII.
    if (!g_str_equal(code, "en") && !glyph_unicode())
        setlocale(LC_CTYPE, system_utf8_locale);
    return language_set(code, error);
}
