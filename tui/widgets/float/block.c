// Values that share a scale, as in MX and NVFP4: what each was, and what it became.
#include "kernels/float/block.h"
#include "kernels/float/print.h"
#include "tui/widgets/float/phrase.h"
#include "tui/widgets/float/spec.h"
#include "tui/widgets/parts.h"

enum { VALUE_LIMIT = 64, CELL_WIDTH = 19, GIVEN_WIDTH = 7, KEPT_WIDTH = 7, MOST_COLUMNS = 4 };

typedef struct {
    NumberSettings settings;
    Operands values;
    const char *scheme;
} BlockSpec;

static const Codec spec_codec =
    RECORD(BlockSpec, &(const BlockSpec){.scheme = "mxfp4"},
           FIELD_INLINE(BlockSpec, settings, &number_settings_codec),
           FIELD_LIST(BlockSpec, values, &operand_codec), FIELD(BlockSpec, scheme));

typedef struct {
    Widget widget;
    const BlockScheme *scheme;
    int count, selected;
    Number numbers[VALUE_LIMIT];
    BlockElement elements[VALUE_LIMIT];
    Float tensor_scale;
    int top, rows; // of the table, as last drawn
} Block;

static bool load(Widget *widget, GError **error) {
    Block *block = (Block *)widget;
    const BlockSpec *spec = widget->description;
    block->scheme = block_scheme_find(spec->scheme, error);
    if (!block->scheme)
        return false;
    if (spec->values.count < 1 || spec->values.count > VALUE_LIMIT)
        return fail(error, _("it takes 1 to %d values"), VALUE_LIMIT);
    block->count = spec->values.count;
    Float floats[VALUE_LIMIT];
    for (int i = 0; i < block->count; i++) {
        if (!operand_read(&spec->values.items[i], &spec->settings, &block->numbers[i], error))
            return false;
        floats[i] = block->numbers[i].value;
    }
    block->tensor_scale = block_quantise(block->scheme, floats, block->count, block->elements);
    block->selected = MIN(block->selected, block->count - 1);
    return true;
}

static bool is_lost(const Block *block, int index) {
    return block->elements[index].value == 0 &&
           float_class(block->numbers[index].value) != FLOAT_ZERO;
}

static bool is_clamped(const Block *block, int index) {
    return block->elements[index].flags & FLAG_OVERFLOW;
}

// As it was typed, if it was. A float's shortest form could pass for a rounder number than it is.
static char *given_text(Number number, int width) {
    g_auto(Exact) typed;
    exact_init(&typed);
    Conversion unused;
    if (number.text && float_parse_traced(number.text, number.value.format, number.rounding,
                                          &unused, &typed, NULL))
        return phrase_exact(&typed, width);
    return phrase_float(number.value, width);
}

static void draw_cell(const Block *block, Pane pane, int x, int y, int index, Style marked) {
    bool lost = is_lost(block, index), clamped = is_clamped(block, index);
    Style style = lost ? STYLE_BAD : clamped ? STYLE_WARN : STYLE_FRACTION;
    g_autofree char *given = given_text(block->numbers[index], GIVEN_WIDTH);
    g_autofree char *kept =
        phrase_float(float_from_double(block->elements[index].value), KEPT_WIDTH);
    int width = MIN(text_width(given), GIVEN_WIDTH);
    if (marked)
        pane_put(pane, x, y, STYLE_ACCENT | STYLE_BOLD, "▸");
    pane_put_fitted(pane, x + 1 + GIVEN_WIDTH - width, y, width, marked, given);
    x = pane_put(pane, x + GIVEN_WIDTH + 2, y, lost || clamped ? style : STYLE_DIM,
                 lost      ? "✗ "
                 : clamped ? "▼ "
                           : "→ ");
    pane_put_fitted(pane, x, y, KEPT_WIDTH, style, kept);
}

static int draw_heading(const Block *block, Pane pane) {
    const BlockScheme *scheme = block->scheme;
    int lost = 0, clamped = 0;
    for (int i = 0; i < block->count; i++) {
        lost += is_lost(block, i);
        clamped += is_clamped(block, i);
    }
    g_autofree char *sharing = g_strdup_printf(_("%d %s values, one %s scale."), scheme->size,
                                               scheme->element, scheme->scale);
    g_autofree char *name = g_strconcat(scheme->name, ":", NULL);
    g_autofree char *zeros = g_strdup_printf(_("lost to zero: %d"), lost);
    g_autofree char *cut = g_strdup_printf(_("clamped: %d"), clamped);
    Style lost_style = lost ? STYLE_BAD : STYLE_DIM, cut_style = clamped ? STYLE_WARN : STYLE_DIM;
    Legend legend = {.pane = pane};
    legend_add(&legend, STYLE_BOLD, name, STYLE_PLAIN, sharing);
    legend_add(&legend, lost_style, "✗", lost_style, zeros);
    legend_add(&legend, cut_style, "▼", cut_style, cut);
    return legend_rows(&legend);
}

static int draw_legend(const Block *block, Pane pane) {
    Legend legend = {.pane = pane};
    legend_add(&legend, STYLE_DIM, "", STYLE_DIM, _("given → stored"));
    if (block->count > block->scheme->size)
        legend_add(&legend, STYLE_DIM, "┌", STYLE_DIM, _("the next block starts here"));
    return legend_rows(&legend);
}

static char *describe_selected(const Block *block) {
    enum { WIDTH = 11 };
    const BlockElement *element = &block->elements[block->selected];
    g_autofree char *given = given_text(block->numbers[block->selected], WIDTH);
    g_autofree char *held = phrase_float(element->element, WIDTH);
    g_autofree char *bits = float_text_binary(element->element);
    g_autofree char *scale = phrase_float(element->scale, WIDTH);
    if (!block->scheme->tensor_scale)
        return g_strdup_printf(_("%s is stored as %s (bits %s) × the scale %s."), given, held, bits,
                               scale);
    g_autofree char *second = phrase_float(block->tensor_scale, WIDTH);
    return g_strdup_printf(_("%s is stored as %s (bits %s) × the scales %s and %s."), given, held,
                           bits, scale, second);
}

static int draw(Widget *widget, Pane pane, WidgetMoment moment) {
    Block *block = (Block *)widget;
    int columns = CLAMP(pane.width / CELL_WIDTH, 1, MOST_COLUMNS);
    int rows = block->rows = (block->count + columns - 1) / columns;
    block->top = draw_heading(block, pane);
    for (int i = 0; i < block->count; i++) {
        int x = i / rows * CELL_WIDTH, y = block->top + i % rows;
        bool selected = i == block->selected;
        draw_cell(block, pane, x, y, i, selected ? STYLE_ACCENT | STYLE_BOLD : STYLE_PLAIN);
        if (i && i % block->scheme->size == 0 && !selected)
            pane_put(pane, x, y, STYLE_DIM, "┌");
        if (selected && moment.focused)
            pane_cursor(pane, x, y);
    }
    int y = block->top + rows;
    if (y + 2 <= pane.height)
        y += draw_legend(block, pane_below(pane, y));
    g_autofree char *selected = describe_selected(block);
    int x = pane_put(pane, 0, y, STYLE_ACCENT | STYLE_BOLD, "▸ ");
    return y + part_paragraph(pane, x, y, STYLE_PLAIN, selected);
}

static bool handle_key(Widget *widget, Key key, json_t *changes) {
    (void)changes;
    Block *block = (Block *)widget;
    int x = key.x - widget->pane.x, y = key.y - widget->pane.y - block->top,
        target = block->selected;
    if (key.code == KEYS_UP || key.code == KEYS_DOWN)
        target += key.code == KEYS_UP ? -1 : 1;
    else if (key.code == KEYS_LEFT || key.code == KEYS_RIGHT)
        target += key.code == KEYS_LEFT ? -block->rows : block->rows;
    else if (key.code == KEYS_CLICK && x >= 0 && y >= 0 && y < block->rows)
        target = x / CELL_WIDTH * block->rows + y;
    else
        return false;
    if (target >= 0 && target < block->count)
        block->selected = target;
    return true;
}

static void list_keys(G_GNUC_UNUSED const Widget *widget, bool focused, GString *hints) {
    hints_add(hints, focused ? "← → ↑ ↓" : "↑ ↓", _("value"));
}

static const WidgetType block_type = {
    .kind = "block",
    .size = sizeof(Block),
    .codec = &spec_codec,
    .load = load,
    .draw = draw,
    .key = handle_key,
    .hints = list_keys,
};
WIDGET_REGISTER(block_type)
