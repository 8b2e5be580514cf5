#include "tui/print/facts.h"

#include "tui/draw/prose.h"
#include "tui/print/print.h"

enum { INDENT = 2, LABEL_COLUMNS = 10 };

static void print_beside(const char *label, Style label_style, int columns, const char *text,
                         Style style) {
    int left = INDENT + columns, top = text_width(label) >= columns;
    int width = MAX(print_width() - left, LABEL_COLUMNS);
    int rows = MAX(prose_draw_text((Pane){.width = width}, style, text), 1);
    g_autoptr(Grid) grid = grid_new(MAX(left + width, INDENT + text_width(label)), top + rows);
    pane_put(grid_pane(grid), INDENT, 0, label_style, label);
    prose_draw_text(pane_part(grid_pane(grid), left, top, width, rows), style, text);
    print_grid(grid, top + rows);
}

void print_fact(const char *label, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_beside(label, STYLE_DIM, MAX(LABEL_COLUMNS, text_width(label) + 1), text, style);
}

void print_item(Style style, const char *mark, const char *text) {
    print_beside(mark, style, text_width(mark) + 1, text, STYLE_PLAIN);
}

void print_entry(const char *label, int columns, const char *text) {
    print_beside(label, STYLE_ACCENT, columns, text, STYLE_PLAIN);
}
