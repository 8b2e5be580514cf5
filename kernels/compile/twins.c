#include "kernels/compile/twins.h"

#include "kernels/base/language.h"
#include "kernels/float/narrow.h"

#include <string.h>

// The ASCII character that was meant, or 0.
static char twin_of(const char *character) {
    static const char *const others[][2] = {{"“", "\""}, {"”", "\""}, {"‘", "'"}, {"’", "'"},
                                            {"、", "/"}, {"…", "^"},  {"−", "-"}, {"　", " "}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (g_str_equal(character, others[i][0]))
            return *others[i][1];
    g_autofree char *narrow = narrow_text(g_strdup(character));
    return g_str_equal(narrow, character) ? '\0' : *narrow;
}

static void explain(GString *message, gunichar code) {
    char character[8] = {0};
    g_unichar_to_utf8(code, character);
    char twin = twin_of(character);
    if (!twin)
        return;
    g_autofree char *line =
        twin == ' '
            ? g_strdup(_("The code has a full-width space. Type an ordinary space in its place."))
            : g_strdup_printf(
                  _("The code has `%s` (U+%04X), which is not the ASCII `%c`. Type it again with English punctuation."),
                  character, code, twin);
    if (!strstr(message->str, line))
        g_string_append_printf(message, "\n%s", line);
}

// The patterns are clang's, nvcc's, and that of the g++ which preprocesses for nvcc. A character
// that is merely in a quoted comment or string fits none of them.
void twins_explain(GString *message, const char *log) {
    g_autoptr(GRegex) complaint = g_regex_new(
        "(?:character <U\\+|\\\\U0000)([[:xdigit:]]{4})|extended character (.) is not", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(complaint, log, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *hex = g_match_info_fetch(match, 1), *itself = g_match_info_fetch(match, 2);
        explain(message,
                *hex ? (gunichar)g_ascii_strtoull(hex, NULL, 16) : g_utf8_get_char(itself));
    }
}
