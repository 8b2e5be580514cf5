// Turns any bytes into glyphs that are safe to show. All drawn text passes through here.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { GLYPH_CHARACTERS = 4 };

// A character and the combining marks on it, padded with zeros.
typedef struct {
    gunichar characters[GLYPH_CHARACTERS];
    int width; // 1 or 2
} Glyph;

typedef struct {
    const char *at;
    bool unicode;
    char script;      // '^' or '_' within a run of raised or lowered characters
    char spelling[8]; // what is still to come of a symbol spelt in ASCII
} GlyphReader;

// False where the locale is not UTF-8, and symbols are spelt in ASCII.
bool glyph_unicode(void);

GlyphReader glyph_reader(const char *text);
bool glyph_next(GlyphReader *reader, Glyph *glyph);
void glyph_append(GString *text, const Glyph *glyph);

// The columns that the text takes on a terminal.
int text_width(const char *text);
// The same for its first `size` bytes.
int text_part_width(const char *text, size_t size);
