// Pictures and prose on standard output, at the terminal's width. There is colour only on a
// terminal, and never under NO_COLOR.
#pragma once

#include "tui/widgets/chart/table.h"
#include "tui/widgets/widget.h"

enum { PRINT_NARROWEST_PICTURE = 40 };

// The terminal's width, else COLUMNS, else 80.
int print_width(void);

// Takes over a widget's description, and prints its last stage, wider than a narrow terminal if it
// would otherwise be cut.
void print_view(json_t *spec);
// `cells` has the texts row by row, with NULL for a blank.
void print_table(const Heading *columns, int column_count, const GPtrArray *cells);
void print_prose(Style style, const char *markdown);
// Wrapped, and not read as Markdown.
void print_text(Style style, const char *text);
// One line, neither wrapped nor read as Markdown; the newline is added.
void print_line(Style style, const char *format, ...) G_GNUC_PRINTF(2, 3);
void print_grid(const Grid *grid, int rows);
// "fplab: message" on standard error. Whatever could command the terminal is replaced.
void print_note(const char *format, ...) G_GNUC_PRINTF(1, 2);

// One stage, whole, on a new grid that has at least `*rows` rows.
Grid *print_draw_view(Widget *widget, int stage, int width, int *rows);
