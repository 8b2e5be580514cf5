#include "kernels/base/language.h"

#include "kernels/base/paths.h"

#include <string.h>

static const char *current_code = "en";
static const Catalogue *current; // NULL for English

const char *language_without_context(const char *english) {
    const char *end = english ? strchr(english, *LANGUAGE_CONTEXT_END) : NULL;
    return end ? end + 1 : english;
}

const char *language_text(const char *english) {
    return language_plural(english, NULL, 1);
}

const char *language_plural(const char *one, const char *many, int64_t count) {
    const char *translated =
        one ? catalogue_find(current, (Wording){one, many, count, .for_printf = true}) : NULL;
    return translated ?: count == 1 ? language_without_context(one) : many;
}

const char *list_comma(void) {
    return C_("between the items of a list", ", ");
}

GString *list_next(GString *list) {
    return list->len > 0 ? g_string_append(list, list_comma()) : list;
}

const char *sentence_gap(const char *before) {
    const char *last = g_utf8_find_prev_char(before, before + strlen(before));
    return last && !g_unichar_iswide(g_utf8_get_char(last)) ? " " : "";
}

void sentence_add(GString *paragraph, const char *format, ...) {
    g_string_append(paragraph, sentence_gap(paragraph->str));
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(paragraph, format, arguments);
    va_end(arguments);
}

bool language_set(const char *language, GError **error) {
    static GData *catalogues; // kept for good, since their text is still in use
    bool is_path = g_str_has_suffix(language, ".po");
    g_autofree char *code = is_path ? g_path_get_basename(language) : g_strdup(language);
    if (is_path)
        *strrchr(code, '.') = '\0';
    Catalogue *catalogue = g_datalist_get_data(&catalogues, code);
    if (!catalogue && !g_str_equal(code, "en")) {
        g_autofree char *locale =
            is_path ? g_path_get_dirname(language) : paths_data("assets/locale");
        g_autoptr(GPtrArray) files = catalogue_files(locale, code);
        if (!(catalogue = catalogue_read(files, error)))
            return false;
        g_datalist_set_data(&catalogues, code, catalogue);
    }
    current = catalogue;
    current_code = g_intern_string(code);
    return true;
}

const char *language_code(void) {
    return current_code;
}

const Catalogue *language_catalogue(void) {
    return current;
}
