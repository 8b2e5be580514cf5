#include "tui/widgets/float/outline.h"

#include "kernels/float/measure.h"
#include "kernels/float/print.h"
#include "tui/widgets/float/node_view.h"
#include "tui/widgets/float/phrase.h"
#include "tui/widgets/parts.h"

#include <string.h>

enum { SOURCE, TYPE, COMPUTED, EXACT, OWN_ERROR, ERROR, COLUMN_COUNT };
enum { BRANCH_LIMIT = 6, WIDEST_COLUMN = 40, MARGIN = 2, GAP = 2 };

static const char *const titles[COLUMN_COUNT] = {NULL,
                                                 N_("type"),
                                                 N_("computed"),
                                                 N_("exact"),
                                                 NC_("the error of one step", "rounding"),
                                                 N_("error so far")};

typedef struct {
    int node, depth;
    uint32_t more; // bit i: the ancestor i levels up has a later sibling
} Line;

static void add_lines(Outline *outline, Line line, bool leaves) {
    const ExpressionNode *node = &outline->expression->nodes[line.node];
    g_array_append_val(outline->lines, line);
    int children[3], count = 0;
    for (int i = 0; i < node->child_count; i++)
        if (leaves || outline->expression->nodes[node->children[i]].child_count)
            children[count++] = node->children[i];
    for (int i = 0; i < count; i++)
        add_lines(outline, (Line){children[i], line.depth + 1, line.more << 1 | (i + 1 < count)},
                  leaves);
}

static char *branches(Line line) {
    // Spelt in ASCII, a corner is "+", which would read as an addition.
    static const char *const pieces[2][2][2] = {{{"   ", "|  "}, {"`- ", "|- "}},
                                                {{"  ", "│ "}, {"└ ", "├ "}}};
    GString *text = g_string_new(line.depth > BRANCH_LIMIT ? "⋯" : "");
    for (int level = MIN(line.depth, BRANCH_LIMIT) - 1; level >= 0; level--) {
        bool more = (line.more >> level) & 1;
        g_string_append(text, pieces[glyph_unicode()][level == 0][more]);
    }
    return g_string_free(text, false);
}

static char *describe_rounding(const Expression *expression, const ExpressionNode *node) {
    unsigned flags = node->result.flags;
    if (node->pattern)
        return g_strdup(_("bit pattern"));
    if (!node->type.format && flags)
        return g_strdup(flags & FLAG_OVERFLOW ? _("wraps around") : _("cut off"));
    if (flags & (FLAG_OVERFLOW | FLAG_INVALID | FLAG_DIVIDE_BY_ZERO))
        return g_strdup(flags & FLAG_OVERFLOW  ? _("overflow")
                        : flags & FLAG_INVALID ? _("invalid")
                                               : _("divide by 0"));
    if (!(flags & FLAG_INEXACT))
        return g_strdup(_("none"));
    g_auto(Exact) unrounded;
    exact_init(&unrounded);
    const Exact *first = &expression->nodes[node->children[0]].value;
    if (node->kind == NODE_OPERATION)
        measure_unrounded(&unrounded, &node->trace);
    else if (node->kind == NODE_OTHER) // Only Python's division of two ints rounds.
        exact_divide(&unrounded, first, &expression->nodes[node->children[1]].value);
    else
        exact_set(&unrounded, node->kind == NODE_CONVERSION ? first : &node->exact);
    return phrase_error(node->result.value, &unrounded);
}

static bool is_exact_whole(const ExpressionNode *node) {
    return exact_is_ordered(&node->exact) && exact_compare(&node->value, &node->exact) == 0;
}

// A whole number has no ULP, so its error is the difference itself.
static char *describe_whole_error(const ExpressionNode *node) {
    enum { ERROR_DIGITS = 3 };
    if (is_exact_whole(node) || node->exact.kind != EXACT_FINITE)
        return g_strdup(is_exact_whole(node) ? C_("with no error", "exact") : "");
    if (node->kind == NODE_COMPARISON)
        return g_strdup(_("the opposite"));
    g_auto(Exact) error;
    exact_init(&error);
    exact_subtract(&error, &node->value, &node->exact);
    g_autofree char *digits = exact_text_digits(&error, ERROR_DIGITS);
    return g_strconcat(error.negative ? "" : "+", digits, NULL);
}

static char *cell_text(const Outline *outline, Line line, int column, int width) {
    const ExpressionNode *node = &outline->expression->nodes[line.node];
    switch (column) {
    case SOURCE:
        // The line below an implicit conversion says what is converted.
        return node->implicit ? g_strdup(_("converted")) : node_title(outline->expression, node);
    case TYPE:
        return g_strdup(type_name(outline->expression->dialect, node->type));
    case COMPUTED:
        return phrase_exact(&node->value, width);
    case EXACT:
        return phrase_exact(&node->exact, width);
    case OWN_ERROR:
        return describe_rounding(outline->expression, node);
    default:
        return node->type.format ? phrase_error(node->result.value, &node->exact)
                                 : describe_whole_error(node);
    }
}

static const char *title_of(const Outline *outline, int column) {
    const Expression *expression = outline->expression;
    if (column != SOURCE)
        return _(titles[column]);
    return expression->dialect == DIALECT_PLAIN ? expression->format->name
                                                : dialect_title(expression->dialect);
}

void outline_set(Outline *outline, const Expression *expression, bool leaves) {
    outline_clear(outline);
    outline->expression = expression;
    outline->lines = g_array_new(false, false, sizeof(Line));
    add_lines(outline, (Line){.node = expression->count - 1}, leaves);
    if (outline->selected >= (int)outline->lines->len)
        outline->selected = 0;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        int widest = text_width(title_of(outline, column));
        for (guint i = 0; i < outline->lines->len && widest < WIDEST_COLUMN; i++) {
            Line line = g_array_index(outline->lines, Line, i);
            g_autofree char *text = cell_text(outline, line, column, WIDEST_COLUMN);
            g_autofree char *indent = column == SOURCE ? branches(line) : g_strdup("");
            widest = MAX(widest, text_width(indent) + text_width(text));
        }
        outline->widths[column] = MIN(widest, WIDEST_COLUMN);
    }
    outline->widths[TYPE] *= expression->dialect != DIALECT_PLAIN;
}

void outline_clear(Outline *outline) {
    g_clear_pointer(&outline->lines, g_array_unref);
}

int outline_rows(const Outline *outline) {
    return 1 + (int)outline->lines->len;
}

int outline_node(const Outline *outline) {
    return g_array_index(outline->lines, Line, outline->selected).node;
}

// The widest column gives way, but the computed value's digits are the last to go. False if they
// cannot be made to fit.
static bool shrink_columns(int room, int *widths) {
    // Casts make the source long, and it is hard to tell lines apart without it.
    int long_source = widths[TYPE] ? 14 : 0;
    const int favour[COLUMN_COUNT] = {2 + long_source, 8, 6, 0, 8, 8},
              narrowest[COLUMN_COUNT] = {7 + long_source, 14, 9, 9, 14, 14};
    int total = -GAP;
    for (int i = 0; i < COLUMN_COUNT; i++)
        total += widths[i] ? widths[i] + GAP : 0;
    for (; total > room; total--) {
        int widest = -1;
        for (int i = 0; i < COLUMN_COUNT; i++)
            if (widths[i] > narrowest[i] &&
                (widest < 0 || widths[i] - favour[i] >= widths[widest] - favour[widest]))
                widest = i;
        if (widest < 0)
            return false;
        widths[widest]--;
    }
    return true;
}

// A column with no room gets a width of 0, since one cut off by the edge would show a wrong number.
static void fit_columns(const Outline *outline, int room, int *widths) {
    for (int kept = COLUMN_COUNT; kept >= 2; kept--) {
        memcpy(widths, outline->widths, sizeof outline->widths);
        widths[EXACT] *= kept > 5;
        widths[OWN_ERROR] *= kept > 4;
        widths[ERROR] *= kept > 3;
        widths[TYPE] *= kept > 2;
        if (shrink_columns(room, widths))
            return;
    }
}

static Style rounding_style(const ExpressionNode *node) {
    if (node->result.flags & (FLAG_OVERFLOW | FLAG_INVALID | FLAG_DIVIDE_BY_ZERO))
        return STYLE_BAD;
    return node->result.flags & FLAG_INEXACT ? STYLE_EXTRA : STYLE_DIM;
}

static Style error_style(const ExpressionNode *node) {
    if (!node->type.format)
        return is_exact_whole(node) ? STYLE_GOOD : STYLE_BAD;
    double size = ABS(node->error_ulp);
    return size == 0 ? STYLE_GOOD : size <= 0.5 ? STYLE_PLAIN : size < 16 ? STYLE_WARN : STYLE_BAD;
}

static void draw_line(const Outline *outline, Pane pane, int y, Line line, const int *widths,
                      Style source) {
    const ExpressionNode *node = &outline->expression->nodes[line.node];
    Style styles[] = {node->implicit && source == STYLE_PLAIN ? STYLE_DIM : source,
                      STYLE_DIM,
                      line.depth ? STYLE_PLAIN : STYLE_BOLD,
                      STYLE_DIM,
                      rounding_style(node),
                      error_style(node)};
    g_autofree char *indent = branches(line);
    int x = MARGIN;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (!widths[column])
            continue;
        g_autofree char *text = cell_text(outline, line, column, widths[column]);
        int start = x;
        if (column == SOURCE)
            start = pane_put_fitted(pane, x, y, widths[column], STYLE_RULE, indent);
        pane_put_fitted(pane, start, y, x + widths[column] - start, styles[column], text);
        x += widths[column] + GAP;
    }
}

int outline_draw(Outline *outline, Pane pane, OutlineCursor cursor) {
    int count = (int)outline->lines->len, shown = CLAMP(pane.height - 1, 1, count);
    int widths[COLUMN_COUNT];
    outline->pane = pane;
    outline->top = CLAMP(outline->top, outline->selected - shown + 1, outline->selected);
    outline->top = CLAMP(outline->top, 0, count - shown);
    fit_columns(outline, pane.width - MARGIN, widths);
    for (int column = 0, x = MARGIN; column < COLUMN_COUNT; column++) {
        if (!widths[column])
            continue;
        pane_put_fitted(pane, x, 0, widths[column], STYLE_DIM, title_of(outline, column));
        x += widths[column] + GAP;
    }
    for (int i = outline->top, y = 1; y <= shown; i++, y++) {
        bool selected = cursor != CURSOR_NONE && i == outline->selected;
        bool focused = selected && cursor == CURSOR_FOCUSED;
        draw_line(outline, pane, y, g_array_index(outline->lines, Line, i), widths,
                  focused    ? STYLE_ACCENT | STYLE_REVERSE
                  : selected ? STYLE_ACCENT
                             : STYLE_PLAIN);
        if (selected)
            pane_put(pane, 0, y, STYLE_ACCENT | STYLE_BOLD, "▸");
        else if (y == 1 && i > 0)
            pane_put(pane, 0, y, STYLE_DIM, "↑");
        else if (y == shown && i + 1 < count)
            pane_put(pane, 0, y, STYLE_DIM, "↓");
        if (focused)
            pane_cursor(pane, 0, y);
    }
    return 1 + shown;
}

int outline_draw_notes(const Outline *outline, Pane pane) {
    g_autoptr(GString) notes = g_string_new(NULL);
    for (char **note = outline->expression->notes; *note; note++)
        sentence_add(notes, "%s", *note);
    return notes->len ? part_paragraph(pane, MARGIN, 0, STYLE_DIM, notes->str) : 0;
}

int outline_draw_legend(Pane pane) {
    return part_paragraph(
        pane, MARGIN, 0, STYLE_DIM,
        _("A line is rounded at most once. The error so far is computed − exact, so it includes earlier roundings too. Each line has its own size of ULP."));
}

bool outline_key(Outline *outline, Key key) {
    int last = (int)outline->lines->len - 1, row = key.y - outline->pane.y - 1;
    switch (key.code) {
    case KEYS_UP:
    case KEYS_WHEEL_UP:
        outline->selected = MAX(outline->selected - 1, 0);
        return true;
    case KEYS_DOWN:
    case KEYS_WHEEL_DOWN:
        outline->selected = MIN(outline->selected + 1, last);
        return true;
    case KEYS_HOME:
    case KEYS_END:
        outline->selected = key.code == KEYS_HOME ? 0 : last;
        return true;
    case KEYS_CLICK:
        if (row < 0 || row >= outline->pane.height - 1 || outline->top + row > last ||
            key.x < outline->pane.x || key.x >= outline->pane.x + outline->pane.width)
            return false;
        outline->selected = outline->top + row;
        return true;
    default:
        return false;
    }
}
