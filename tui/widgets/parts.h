// Small pieces that the general widgets share.
#pragma once

#include "tui/draw/style.h"
#include "tui/draw/wrap.h"
#include "tui/widgets/widget.h"

// Text from a description: a string, a number, or {"text": either, "style": words}.
typedef struct {
    const char *text;   // NULL where the description has none
    const Style *style; // likewise
} Label;
typedef LIST(Label) Labels;
extern const Codec label_codec;

// An empty label when the list is too short.
Label label_at(Labels labels, int index);

static inline Style style_or(const Style *given, Style otherwise) {
    return given ? *given : otherwise;
}

extern const Codec align_codec;

// Draws wrapped text from column `x` to the pane's edge and returns the rows used.
int part_paragraph(Pane pane, int x, int y, Style style, const char *text);
// The rows that part_paragraph would use in `width` columns.
int part_paragraph_rows(const char *text, int width);

// Lays out the entries of a legend like words. A pane with no grid only counts rows.
typedef struct {
    Pane pane;
    int x, y;
} Legend;

// `symbol` may be empty.
void legend_add(Legend *legend, Style symbol_style, const char *symbol, Style style,
                const char *meaning);
int legend_rows(const Legend *legend);

// Whether `key` is a click on the widget as it was last drawn.
bool part_clicked(const Widget *widget, Key key);
