#include "tui/commands/diff_pictures.h"

#include "kernels/float/quantity.h"
#include "tui/print/print.h"
#include "tui/widgets/canvas.h"
#include "tui/widgets/chart/histogram.h"

#include <math.h>
#include <stdio.h>

enum { SPARE_BITS = 3, WHOLE_NUMBER_BITS = 29, HISTOGRAM_ROWS = 5, WIDEST_CELL = 4 };

static void print_picture(const char *kind, const char *title, const void *own) {
    print_view(widget_describe(kind, title, own));
}

// The last bar also holds the errors that are smaller still.
static void print_histogram(const Comparison *comparison) {
    int bits = comparison->format ? comparison->format->fraction_bits + 1 : WHOLE_NUMBER_BITS;
    int step = bits > 16 ? 4 : 1, last = (bits + SPARE_BITS) / step * step;
    double counts[ERROR_BINS] = {0};
    Label labels[ERROR_BINS] = {0};
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (int bin = 0; bin < ERROR_BINS; bin++)
        counts[MIN(bin, last)] += (double)comparison->errors.bins[bin];
    for (int bin = 0; bin <= last; bin += step) {
        g_ptr_array_add(texts, g_strdup_printf("%d%s", bin, bin == last ? "+" : ""));
        labels[bin].text = texts->pdata[texts->len - 1];
    }
    print_picture("histogram", _("How large the errors are"),
                  &(HistogramSpec){.counts = &(Reals){counts, last + 1},
                                   .labels = {labels, last + 1},
                                   .label = _("good bits (the largest errors are on the left)"),
                                   .measure = _("elements that differ"),
                                   .height = &(int){HISTOGRAM_ROWS},
                                   .style = STYLE_SERIES1});
}

typedef enum { SHADE_EQUAL, SHADE_ROUNDING, SHADE_BEYOND, SHADE_FAR, SHADE_NAN, SHADE_COUNT } Shade;

static const struct {
    const char *glyph, *meaning;
    Style style;
} shades[SHADE_COUNT] = {
    {"=", N_("equal"), STYLE_DIM},
    {"░", N_("within rounding"), STYLE_GOOD},
    {"▒", N_("beyond rounding"), STYLE_WARN},
    {"█", N_("far off"), STYLE_BAD},
    {"!", N_("NaN or inf on one side"), STYLE_BAD | STYLE_BOLD},
};

static Shade shade_of(const Comparison *comparison, double error) {
    return error == 0                           ? SHADE_EQUAL
           : isinf(error)                       ? SHADE_NAN
           : error > comparison->stray_limit    ? SHADE_FAR
           : error > comparison->rounding_limit ? SHADE_BEYOND
                                                : SHADE_ROUNDING;
}

static void add_text(GArray *strokes, int x, int y, Style style, Align align, const char *text) {
    Stroke stroke = {DRAW_TEXT, x, y, .text = text, .style = style, .align = align};
    g_array_append_val(strokes, stroke);
}

// On a narrow terminal, neighbouring cells are joined. Returns the shades that it used, as bits.
static unsigned add_cells(GArray *strokes, const Comparison *comparison, int left, int width) {
    const ErrorSpread *errors = &comparison->errors;
    unsigned used = 0;
    for (int row = 0; row < errors->map_rows; row++) {
        for (int x = 0; x < width; x++) {
            int column = x * errors->map_columns / width;
            double worst = errors->map[row][column];
            while (++column < (x + 1) * errors->map_columns / width)
                worst = MAX(worst, errors->map[row][column]);
            Shade shade = shade_of(comparison, worst);
            add_text(strokes, left + x, row + 2, shades[shade].style, ALIGN_LEFT,
                     shades[shade].glyph);
            used |= 1U << shade;
        }
    }
    return used;
}

// Returns the row after it.
static int add_legend(GArray *strokes, unsigned used, int y, int width) {
    for (int shade = 0, x = 1; shade < SHADE_COUNT; shade++) {
        if (!(used >> shade & 1))
            continue;
        const char *meaning = _(shades[shade].meaning);
        if (x > 1 && x + 1 + text_width(meaning) > width) {
            x = 1;
            y++;
        }
        add_text(strokes, x, y, shades[shade].style, ALIGN_LEFT, shades[shade].glyph);
        add_text(strokes, x + 2, y, STYLE_DIM, ALIGN_LEFT, meaning);
        x += text_width(meaning) + 5;
    }
    return y + 1;
}

static void print_map(const Comparison *comparison) {
    const ErrorSpread *errors = &comparison->errors;
    g_autofree char *last_row = count_text(errors->rows - 1);
    g_autofree char *last_column = count_text(errors->columns - 1);
    g_autofree char *bottom = g_strdup_printf(_("row %s"), last_row);
    g_autofree char *right =
        g_strdup_printf(errors->rows > 1 ? _("column %s") : _("element %s"), last_column);
    int whole = CLAMP(print_width(), PRINT_NARROWEST_PICTURE, 100);
    int left = 1 + (errors->rows > 1 ? text_width(bottom) + 1 : 0);
    int width = MIN(errors->map_columns * CLAMP(MAP_COLUMNS / errors->map_columns, 1, WIDEST_CELL),
                    whole - left);
    g_autoptr(GArray) strokes = g_array_new(false, false, sizeof(Stroke));
    add_text(strokes, left, 1, STYLE_DIM, ALIGN_LEFT, "0");
    add_text(strokes, left + MAX(width - 1, text_width(right) + 1), 1, STYLE_DIM, ALIGN_RIGHT,
             right);
    if (errors->rows > 1) {
        add_text(strokes, left - 2, 2, STYLE_DIM, ALIGN_RIGHT, "0");
        add_text(strokes, 1, errors->map_rows + 1, STYLE_DIM, ALIGN_LEFT, bottom);
    }
    unsigned used = add_cells(strokes, comparison, left, width);
    int end = add_legend(strokes, used, errors->map_rows + 2, whole);
    Frame frame = {(Stroke *)(void *)strokes->data, (int)strokes->len};
    print_picture("canvas", _("Where they are: the worst error in each part"),
                  &(CanvasSpec){whole, end - 1, {&frame, 1}});
}

void diff_print_pictures(const Comparison *comparison) {
    if (comparison->errors.rows * comparison->errors.columns == 1)
        return;
    print_histogram(comparison);
    putchar('\n');
    print_map(comparison);
    putchar('\n');
}
