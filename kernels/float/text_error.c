#include "kernels/float/text_error.h"

#include "kernels/base/language.h"

bool text_fail(GError **error, int offset, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        g_propagate_error(error, g_error_new_valist(g_quark_from_static_string("fplab-text"),
                                                    offset, format, arguments));
        va_end(arguments);
    }
    return false;
}

bool text_unexpected(const char *text, int offset, const char *expected, GError **error) {
    gunichar character = g_utf8_get_char_validated(text + offset, -1);
    if (!text[offset])
        return text_fail(error, offset, _("%s, but the text ends"), expected);
    if (!g_unichar_validate(character))
        return text_fail(error, offset, _("%s, but the text is not UTF-8"), expected);
    if (!g_unichar_isprint(character))
        return text_fail(error, offset, _("%s, not the character U+%04X"), expected, character);
    if (character == u'、')
        return text_fail(
            error, offset,
            _("'、' could separate a list here; type / to divide, or a comma between a function's arguments"));
    char bytes[8] = {0};
    g_unichar_to_utf8(character, bytes);
    return text_fail(error, offset, _("%s, not '%s'"), expected, bytes);
}

int text_error_column(const GError *error, const char *text) {
    int column = 0;
    for (int i = 0; i < error->code && text[i]; i++)
        column += (text[i] & 0xc0) != 0x80;
    return column;
}

bool text_error_locate(GError **error, const char *text) {
    enum { NEAR = 24 };
    if (!error || !*text)
        return false;
    g_autoptr(GError) cause = g_steal_pointer(error);
    int column = text_error_column(cause, text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    long length = g_utf8_strlen(valid, -1);
    long from = CLAMP(column - NEAR, 0, length), to = MIN(column + NEAR, length);
    g_autofree char *near = g_utf8_substring(valid, from, to);
    g_autofree char *shown = g_strconcat(from ? "..." : "", near, to < length ? "..." : "", NULL);
    return fail(error, _("%s (character %d of \"%s\")"), cause->message, column + 1, shown);
}
