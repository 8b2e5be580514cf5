#include "tui/print/print.h"

#include "tui/draw/output.h"
#include "tui/draw/prose.h"
#include "tui/draw/theme.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 80, NARROWEST = 20, WIDEST = 1000, USUAL_ROOM = 20, MOST_ROWS = 20000 };

int print_width(void) {
    struct winsize size;
    const char *columns = g_getenv("COLUMNS");
    int64_t width = columns ? g_ascii_strtoll(columns, NULL, 10) : 0;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        width = size.ws_col;
    return width > 0 ? (int)CLAMP(width, NARROWEST, WIDEST) : USUAL_WIDTH;
}

static bool wants_colour(void) {
    const char *term = g_getenv("TERM");
    return isatty(STDOUT_FILENO) && theme_colour_wanted() && term && !g_str_equal(term, "dumb") &&
           !g_str_has_prefix(term, "vt");
}

void print_grid(const Grid *grid, int rows) {
    g_autofree char *text = wants_colour() ? grid_ansi(grid, rows) : grid_text(grid, rows);
    fputs(text, stdout);
}

Grid *print_draw_view(Widget *widget, int stage, int width, int *rows) {
    WidgetMoment moment = {.stage = stage, .frame = FRAME_SETTLED, .printed = true};
    // A picture that stretches gets the usual room; one that needs more is drawn again with it.
    for (int room = USUAL_ROOM, tries = 3;; room = MIN(*rows, MOST_ROWS)) {
        Grid *grid = grid_new(width, room);
        *rows = widget_draw(widget, grid_pane(grid), moment);
        if (*rows <= room || --tries == 0) {
            *rows = CLAMP(*rows, 0, room);
            return grid;
        }
        grid_free(grid);
    }
}

void print_view(json_t *spec) {
    g_autoptr(Widget) widget = NULL;
    widget_load(&widget, spec, NULL);
    json_decref(spec);
    if (!widget)
        return;
    // A line that the terminal wraps is better than a number that has lost its end.
    for (int width = MAX(print_width(), PRINT_NARROWEST_PICTURE), rows;; width++) {
        g_autoptr(Grid) grid =
            print_draw_view(widget, widget_stage_count(widget) - 1, width, &rows);
        if (!grid_clipped(grid) || width >= USUAL_WIDTH) {
            print_grid(grid, rows);
            return;
        }
    }
}

void print_table(const Heading *columns, int column_count, const GPtrArray *cells) {
    int row_count = (int)cells->len / column_count;
    g_autofree Label *labels = g_new0(Label, cells->len);
    g_autofree Labels *rows = g_new(Labels, row_count);
    for (guint i = 0; i < cells->len; i++)
        labels[i].text = cells->pdata[i];
    for (int i = 0; i < row_count; i++)
        rows[i] = (Labels){labels + (size_t)i * column_count, column_count};
    print_view(widget_describe(
        "table", NULL,
        &(TableSpec){.columns = {(Heading *)columns, column_count}, .rows = {rows, row_count}}));
}

static void print_wrapped(int (*draw)(Pane, Style, const char *), Style style, const char *text) {
    int width = print_width();
    int rows = draw((Pane){.width = width}, style, text);
    g_autoptr(Grid) grid = grid_new(width, rows);
    draw(grid_pane(grid), style, text);
    print_grid(grid, rows);
}

void print_prose(Style style, const char *markdown) {
    print_wrapped(prose_draw, style, markdown);
}

void print_text(Style style, const char *text) {
    print_wrapped(prose_draw_text, style, text);
}

void print_line(Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(Grid) grid = grid_new(text_width(text), 1);
    pane_put(grid_pane(grid), 0, 0, style, text);
    print_grid(grid, 1);
}

void print_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = text_safe(text);
    fflush(stdout);
    fprintf(stderr, "fplab: %s\n", safe);
}
