#include "kernels/base/language.h"
#include "tui/draw/prose.h"
#include "tui/screens/chrome.h"
#include "tui/workbench/state.h"

enum {
    PROMPT_WIDTH = 2,
    HEAD_ROWS = 2,
    PICTURE_ROWS = 11,
    LEAST_TREE_ROWS = 2,
    SOME_TREE_ROWS = 6
};

static void add_hints(const Workbench *bench, GString *hints) {
    if (!bench->exploring) {
        hints_add(hints, "enter", _("keep"));
        hints_add(hints, "↑ ↓", _("history"));
        hints_add(hints, "tab", _("explore, format, rounding"));
        hints_add(hints, "esc", _("close"));
        return;
    }
    hints_add(hints, "↑ ↓", _("node"));
    if (widget_stage_count(bench->picture) > 1)
        hints_add(hints, "← →", _("stage"));
    if (bench->view == NODE_VIEW_LINE)
        hints_add(hints, "+ -", _("zoom"));
    if (bench->calculator->rounding.mode == ROUND_STOCHASTIC)
        hints_add(hints, "d", _("draw again"));
    hints_add(hints, "v", _("view"));
    hints_add(hints, "f", _("format"));
    hints_add(hints, "r", _("rounding"));
    hints_add(hints, "s", _("saturate"));
    hints_add(hints, "z", _("flush to zero"));
    hints_add(hints, "tab", _("edit"));
    hints_add(hints, "q", _("close"));
}

static void draw_error(const Workbench *bench, Pane pane) {
    const char *text = editor_text(&bench->line);
    g_autofree char *before = g_strndup(text, (size_t)bench->error->code);
    int column = PROMPT_WIDTH + text_width(before) - bench->line.scroll;
    int length = text_width(bench->error->message);
    // While a line is being typed it is mostly unfinished, which is no cause for alarm.
    Style style = bench->insisted ? STYLE_BAD | STYLE_BOLD : STYLE_WARN;
    column = CLAMP(column, 0, MAX(pane.width - 1, 0));
    pane_put(pane, column, 0, style, "▲");
    if (column + 2 + length <= pane.width)
        pane_put(pane, column + 2, 0, style, bench->error->message);
    else if (length < column)
        pane_put(pane, column - 1 - length, 0, style, bench->error->message);
    else
        prose_draw_text(pane_below(pane, 1), style, bench->error->message);
}

static int error_rows(const Workbench *bench, int width) {
    g_autoptr(Grid) grid = grid_new(width, 1);
    draw_error(bench, grid_pane(grid));
    bool beneath = grid_clipped(grid);
    return beneath ? prose_draw_text((Pane){.width = width}, STYLE_PLAIN, bench->error->message)
                   : 0;
}

static int draw_head(Workbench *bench, Pane body) {
    bench->line_y = body.y;
    pane_put(body, 0, 0, bench->exploring ? STYLE_DIM : STYLE_ACCENT | STYLE_BOLD, "›");
    editor_draw(&bench->line, pane_part(body, PROMPT_WIDTH, 0, body.width, 1), STYLE_BOLD,
                !bench->exploring);
    if (bench->error) {
        draw_error(bench, pane_below(body, 1));
        return HEAD_ROWS + error_rows(bench, body.width);
    }
    g_autofree char *variables = calculator_describe(bench->calculator);
    const char *tip = bench->exploring
                          ? _("s switches saturation, and z flush to zero.")
                          : _("Try 1/3, exp(1), 0.41f * 100.0 or x = 0.1; or type bf16 or rup.");
    // How the expression was read matters more than a tip.
    bool noted = bench->expression && *bench->expression->notes;
    int rows = *variables || !noted ? HEAD_ROWS : 1;
    if (rows == HEAD_ROWS)
        pane_put_fitted(body, PROMPT_WIDTH, 1, body.width - PROMPT_WIDTH, STYLE_DIM,
                        *variables ? variables : tip);
    return rows + (noted ? outline_draw_notes(&bench->outline, pane_below(body, rows)) : 0);
}

static void draw_tabs(Workbench *bench, Pane pane) {
    bench->tabs_y = pane.y;
    pane_repeat(pane, 0, 0, pane.width, STYLE_RULE, "─");
    for (int view = 0, x = 1; view < NODE_VIEW_COUNT; view++, x++) {
        bool current = view == (int)bench->view;
        x = pane_printf(pane, x, 0, current ? STYLE_ACCENT | STYLE_BOLD : STYLE_DIM,
                        current ? "[%s]" : " %s ", node_view_name((NodeView)view));
        bench->tab_ends[view] = pane.x + x;
    }
}

// The tree keeps its height from node to node, unless a picture needs the room.
static int tree_rows(Workbench *bench, Pane pane) {
    int rows =
        MIN(outline_rows(&bench->outline), MAX(pane.height - 1 - PICTURE_ROWS, SOME_TREE_ROWS));
    Pane trial = {.width = pane.width, .height = pane.height - 1 - rows};
    int needed = bench->picture ? widget_draw(bench->picture, trial, bench->moment) : 0;
    return MAX(MIN(rows, pane.height - 1 - needed), LEAST_TREE_ROWS);
}

static char *describe_settings(const Workbench *bench) {
    Dialect dialect = bench->expression ? bench->expression->dialect : DIALECT_PLAIN;
    g_autofree char *rounding = rounding_describe(bench->calculator->rounding, " · ");
    return g_strdup_printf("%s · %s",
                           dialect == DIALECT_PLAIN ? bench->calculator->format->name
                                                    : dialect_title(dialect),
                           rounding);
}

void workbench_draw(Screen *screen, Pane pane) {
    Workbench *bench = (Workbench *)screen;
    g_autofree char *settings = describe_settings(bench);
    add_hints(bench, screen->hints);
    Pane body = chrome_draw(pane, _("Workbench"), settings);
    body = pane_below(body, draw_head(bench, body));
    if (!bench->expression)
        return;
    int rows = tree_rows(bench, body);
    outline_draw(&bench->outline, pane_part(body, 0, 0, body.width, rows),
                 bench->exploring ? CURSOR_FOCUSED : CURSOR_RESTING);
    body = pane_below(body, rows + (body.height - rows > PICTURE_ROWS + 2));
    draw_tabs(bench, body);
    if (bench->picture)
        widget_draw(bench->picture, pane_below(body, 1), bench->moment);
}
