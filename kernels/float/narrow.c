#include "kernels/float/narrow.h"

#include <stdbool.h>
#include <string.h>

enum { WIDE_BYTES = 3, FULL_WIDTH_SHIFT = 0xff01 - '!' };

#define CARET "……"
#define PAUSE "、"

// 0 unless the text starts with a wide form. Dots at the end, as in 0.333……, are only dots.
static char narrow_form(const char *text) {
    if (strncmp(text, CARET, strlen(CARET)) == 0 && text[strlen(CARET)])
        return '^';
    if (*text != '\xef' && *text != '\xe3')
        return 0;
    gunichar character = g_utf8_get_char_validated(text, -1);
    if (character >= u'！' && character <= u'～')
        return (char)(character - FULL_WIDTH_SHIFT);
    static const gunichar others[][2] = {{u'。', '.'}, {u'｡', '.'},  {u'【', '['},
                                         {u'】', ']'}, {u'《', '<'}, {u'》', '>'}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (character == others[i][0])
            return (char)others[i][1];
    return 0;
}

// The bytes that make one byte of the narrowed text.
static int form_length(const char *text) {
    return !narrow_form(text) ? 1 : *text == *CARET ? (int)strlen(CARET) : WIDE_BYTES;
}

char *narrow_text(char *text) {
    char *to = text + strcspn(text, "\xef\xe3\xe2");
    for (const char *from = to; *from;) {
        char narrow = narrow_form(from);
        int length = form_length(from);
        *to++ = narrow ? narrow : *from;
        from += length;
    }
    *to = '\0';
    return text;
}

// Whether the innermost bracket that is open at `at` is that of a list or of a function's call.
static bool is_in_list(const char *text, const char *at) {
    for (int depth = 0; at > text;) {
        at--;
        depth += (*at == ')' || *at == ']') - (*at == '(' || *at == '[');
        if (depth >= 0)
            continue;
        bool square = *at == '[';
        while (at > text && at[-1] == ' ')
            at--;
        return square || (at > text && (g_ascii_isalnum(at[-1]) || at[-1] == '_'));
    }
    return false;
}

// The spaces keep the length, so that narrow_restore_offset need not know of this.
char *narrow_arithmetic(char *text) {
    char *pause = strstr(narrow_text(text), PAUSE);
    if (pause && !strstr(pause + 1, PAUSE) && !is_in_list(text, pause)) {
        memset(pause, ' ', WIDE_BYTES);
        pause[1] = '/';
    }
    return text;
}

void narrow_restore_offset(GError **error, const char *wide) {
    if (!error || !*error)
        return;
    int offset = 0;
    for (int passed = 0; passed < (*error)->code && wide[offset]; passed++)
        offset += form_length(wide + offset);
    (*error)->code = offset;
}
