#include "kernels/base/glyph.h"

#include "kernels/base/ascii.h"

#include <langinfo.h>
#include <string.h>
#include <unictype.h>
#include <wchar.h>

enum { REPLACEMENT = 0xfffd };

bool glyph_unicode(void) {
    return g_str_equal(nl_langinfo(CODESET), "UTF-8");
}

GlyphReader glyph_reader(const char *text) {
    return (GlyphReader){.at = text ? text : "", .unicode = glyph_unicode()};
}

// The next character, or 0 for one that is left out.
static gunichar take_character(const char **at) {
    gunichar character = g_utf8_get_char_validated(*at, -1);
    if (!g_unichar_validate(character)) {
        ++*at;
        return REPLACEMENT;
    }
    *at = g_utf8_next_char(*at);
    if (character == '\t')
        return ' ';
    if (g_unichar_iscntrl(character) || uc_is_property_bidi_control(character) ||
        character == 0x2028 || character == 0x2029)
        return REPLACEMENT;
    // Terminals disagree on the width of what joiners and variation selectors make.
    if (g_unichar_type(character) == G_UNICODE_FORMAT ||
        uc_is_property_variation_selector(character))
        return 0;
    return character;
}

static void take_marks(GlyphReader *reader, Glyph *glyph) {
    int count = 1;
    while ((unsigned char)*reader->at >= 0x80) {
        const char *after = reader->at;
        gunichar mark = take_character(&after);
        if (mark && wcwidth((wchar_t)mark) != 0)
            return;
        if (mark && count < GLYPH_CHARACTERS)
            glyph->characters[count++] = mark;
        reader->at = after;
    }
}

static bool next_unicode(GlyphReader *reader, Glyph *glyph) {
    while (*reader->at) {
        gunichar character =
            g_ascii_isprint(*reader->at) ? (gunichar)*reader->at++ : take_character(&reader->at);
        int width = wcwidth((wchar_t)character);
        if (width == 0)
            continue;
        *glyph = width < 0 ? (Glyph){{REPLACEMENT}, 1} : (Glyph){{character}, width};
        take_marks(reader, glyph);
        return true;
    }
    return false;
}

static bool next_ascii(GlyphReader *reader, Glyph *glyph) {
    while (!reader->spelling[0] && *reader->at) {
        gunichar character = take_character(&reader->at);
        if (character)
            ascii_spell(character, &reader->script, reader->spelling, sizeof reader->spelling);
    }
    if (!reader->spelling[0])
        return false;
    *glyph = (Glyph){{(gunichar)reader->spelling[0]}, 1};
    memmove(reader->spelling, reader->spelling + 1, sizeof reader->spelling - 1);
    return true;
}

// Most text is ASCII with no mark on it, and needs no tables.
static bool is_simple(const char *at) {
    return *at >= ' ' && *at <= '~' && (unsigned char)at[1] < 0x80;
}

bool glyph_next(GlyphReader *reader, Glyph *glyph) {
    if (reader->unicode && is_simple(reader->at)) {
        *glyph = (Glyph){{(gunichar)*reader->at++}, 1};
        return true;
    }
    return reader->unicode ? next_unicode(reader, glyph) : next_ascii(reader, glyph);
}

void glyph_append(GString *text, const Glyph *glyph) {
    for (int i = 0; i < GLYPH_CHARACTERS && glyph->characters[i]; i++)
        g_string_append_unichar(text, glyph->characters[i]);
}

int text_width(const char *text) {
    return text ? text_part_width(text, strlen(text)) : 0;
}

int text_part_width(const char *text, size_t size) {
    size_t simple = 0;
    while (simple < size && is_simple(text + simple))
        simple++;
    if (simple == size)
        return (int)size;
    g_autofree char *part = g_strndup(text, size);
    GlyphReader reader = glyph_reader(part);
    int width = 0;
    for (Glyph glyph; glyph_next(&reader, &glyph);)
        width += glyph.width;
    return width;
}
