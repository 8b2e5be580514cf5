// Markdown: emphasis, code, headings, lists, quotations, code blocks, tables and links. Raw HTML
// stays text, and so does a star within a word, as in a*b*c.
#pragma once

#include "tui/draw/grid.h"

// Wraps to the pane's width and returns the rows needed. To measure, pass (Pane){.width = w}.
int prose_draw(Pane pane, Style base, const char *markdown);
// The same for text that is not Markdown, such as an error message. Line ends are kept.
int prose_draw_text(Pane pane, Style style, const char *text);

// Escaped HTML, whose only links are to http and https addresses. Free with g_free.
char *prose_html(const char *markdown);
// For screen readers: a line for each paragraph, item or table row, fit for a terminal, with no
// newline at the end. Free with g_free.
char *prose_plain(const char *markdown);

// Markdown that shows `text` as it is, line for line. Free with g_free.
char *prose_literal(const char *text);
