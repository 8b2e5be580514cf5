#include "tui/workbench/workbench.h"

#include "kernels/base/language.h"
#include "tui/screens/picker.h"
#include "tui/workbench/state.h"

#include <string.h>

enum { HISTORY_LIMIT = 1000, DEFINITION_LIMIT = 500 };

static void show_stage(Workbench *bench, int stage, bool animate) {
    bench->moment.stage = CLAMP(stage, 0, widget_stage_count(bench->picture) - 1);
    bool moves = animate && widget_frame_count(bench->picture, bench->moment.stage) > 1;
    bench->moment.frame = moves ? 0 : FRAME_SETTLED;
}

static void show_node(Workbench *bench) {
    if (!bench->expression)
        return;
    g_autoptr(json_t) spec =
        node_view_new(bench->expression, outline_node(&bench->outline), bench->view);
    widget_load(&bench->picture, spec, NULL);
    show_stage(bench, G_MAXINT, false);
}

static void show_expression(Workbench *bench, Expression *expression) {
    g_clear_pointer(&bench->expression, expression_free);
    g_clear_pointer(&bench->picture, widget_free);
    bench->expression = expression;
    if (expression)
        outline_set(&bench->outline, expression, true);
    show_node(bench);
}

// A line that only names a format or a rounding mode chooses it.
static bool read_setting(const Workbench *bench, const FloatFormat **format, RoundMode *mode) {
    g_autofree char *word = g_strstrip(g_strdup(editor_text(&bench->line)));
    *format = format_find(word, NULL);
    return g_ascii_isalpha(*word) && (*format || rounding_find(word, mode, NULL));
}

// Follows the line as it is typed. What was last right stays on show meanwhile.
static void read_line(Workbench *bench) {
    const char *text = editor_text(&bench->line);
    const FloatFormat *format;
    RoundMode mode;
    g_autofree char *name = NULL;
    g_clear_error(&bench->error);
    Expression *expression = calculator_evaluate(bench->calculator, text, &name, &bench->error);
    bench->insisted = false;
    if (!text[strspn(text, " ")] || read_setting(bench, &format, &mode))
        g_clear_error(&bench->error);
    if (!expression)
        return;
    if (g_strcmp0(bench->shown, text) != 0)
        bench->outline.selected = 0;
    g_free(bench->shown);
    bench->shown = g_strdup(text);
    show_expression(bench, expression);
}

static void set_line(Workbench *bench, const char *text) {
    editor_set(&bench->line, text);
    read_line(bench);
}

static void configure(Workbench *bench, const FloatFormat *format, Rounding rounding) {
    int stage = bench->moment.stage;
    bool midway = stage < widget_stage_count(bench->picture) - 1;
    calculator_configure(bench->calculator, format, rounding);
    g_autofree char *name = NULL;
    if (bench->shown)
        show_expression(bench, calculator_evaluate(bench->calculator, bench->shown, &name, NULL));
    read_line(bench);
    if (midway)
        show_stage(bench, stage, false);
}

static void choose_format(Screen *screen, const char *name) {
    Workbench *bench = (Workbench *)screen;
    const FloatFormat *format = format_find(name, NULL);
    Rounding rounding = bench->calculator->rounding;
    if (rounding.mode == bench->calculator->format->mode)
        rounding.mode = format->mode;
    configure(bench, format, rounding);
}

static void choose_rounding(Screen *screen, const char *name) {
    Workbench *bench = (Workbench *)screen;
    Rounding rounding = bench->calculator->rounding;
    rounding_find(name, &rounding.mode, NULL);
    configure(bench, bench->calculator->format, rounding);
}

static void remember(Workbench *bench, const char *text) {
    GPtrArray *history = bench->history;
    if (!history->len || !g_str_equal(history->pdata[history->len - 1], text))
        g_ptr_array_add(history, g_strdup(text));
    if (history->len > HISTORY_LIMIT)
        g_ptr_array_remove_index(history, 0);
    bench->recalled = history->len;
}

static void keep_line(Workbench *bench) {
    g_autofree char *text = g_strdup(editor_text(&bench->line));
    g_autofree char *name = NULL;
    const FloatFormat *format;
    RoundMode mode;
    g_autoptr(Expression) expression = calculator_evaluate(bench->calculator, text, &name, NULL);
    if (!expression && read_setting(bench, &format, &mode)) {
        editor_set(&bench->line, bench->shown);
        if (format)
            choose_format(&bench->screen, format->name);
        else
            choose_rounding(&bench->screen, rounding_name(mode));
        return;
    }
    bench->insisted = true;
    if (!expression)
        return;
    if (name && bench->calculator->definitions->len >= DEFINITION_LIMIT) {
        g_clear_error(&bench->error);
        text_fail(&bench->error, 0, _("the limit is %d definitions"), DEFINITION_LIMIT);
        return;
    }
    if (name)
        calculator_define(bench->calculator, name, expression);
    remember(bench, text);
    // A definition such as x = x + 1 would mean something else if it were read again.
    if (name) {
        g_free(bench->shown);
        bench->shown = g_strdup(name);
    }
    editor_set(&bench->line, name ? "" : text);
}

static void recall(Workbench *bench, int direction) {
    GPtrArray *history = bench->history;
    int place = (int)bench->recalled + direction;
    const char *text = editor_text(&bench->line);
    if (bench->recalled == history->len && place >= 0 && direction < 0) {
        g_free(bench->draft);
        bench->draft = g_strdup(text);
        // The line just kept is still on show.
        place -= place > 0 && g_str_equal(history->pdata[place], text);
    }
    if (place < 0 || place > (int)history->len)
        return;
    bench->recalled = (guint)place;
    set_line(bench, bench->recalled == history->len ? bench->draft : history->pdata[place]);
    bench->line.selected = false;
}

static void edit(Workbench *bench, Key key) {
    g_autofree char *before = g_strdup(editor_text(&bench->line));
    if (key.code == KEYS_ENTER)
        keep_line(bench);
    else if (key.code == KEYS_UP || key.code == KEYS_DOWN)
        recall(bench, key.code == KEYS_UP ? -1 : 1);
    else if (editor_key(&bench->line, key) && !g_str_equal(before, editor_text(&bench->line)))
        read_line(bench);
}

static bool change_setting(Workbench *bench, uint32_t code) {
    const FloatFormat *format = bench->calculator->format;
    Rounding rounding = bench->calculator->rounding;
    rounding.saturate ^= code == 's';
    rounding.ftz ^= code == 'z';
    bool draws = code == 'd' && rounding.mode == ROUND_STOCHASTIC;
    rounding.seed += draws;
    if (code == 'f')
        picker_open_format(&bench->screen, format->name, choose_format);
    else if (code == 'r')
        picker_open_any_rounding(&bench->screen, rounding_name(rounding.mode), choose_rounding);
    else if (code == 's' || code == 'z' || draws)
        configure(bench, format, rounding);
    else
        return false;
    return true;
}

static void explore(Workbench *bench, Key key) {
    int stage = bench->moment.stage, stages = widget_stage_count(bench->picture);
    g_autoptr(json_t) changes = json_object();
    if (change_setting(bench, key.code))
        return;
    if (key.code == 'q') {
        screen_close(&bench->screen);
    } else if (key.code == 'v') {
        bench->view = (bench->view + 1) % NODE_VIEW_COUNT;
        show_node(bench);
    } else if (key.code == KEYS_ENTER) {
        bench->view = NODE_VIEW_WORKING;
        show_node(bench);
        show_stage(bench, 0, true);
    } else if (stages > 1 && (key.code == KEYS_RIGHT || key.code == ' ')) {
        show_stage(bench, (stage + 1) % stages, true);
    } else if (stages > 1 && (key.code == KEYS_LEFT || key.code == KEYS_BACKSPACE)) {
        show_stage(bench, stage - 1, false);
    } else if (bench->expression && outline_key(&bench->outline, key)) {
        show_node(bench);
    } else if (key.code == KEYS_PASTE || key.code == '(' || (key.code >= '0' && key.code <= '9')) {
        bench->exploring = false;
        bench->line.selected = true;
        edit(bench, key);
    } else {
        widget_key(bench->picture, key, changes);
    }
}

static void click(Workbench *bench, Key key) {
    bench->exploring = key.y != bench->line_y;
    if (key.y != bench->tabs_y) {
        explore(bench, key);
        return;
    }
    for (int view = NODE_VIEW_COUNT - 1; view >= 0; view--)
        if (key.x < bench->tab_ends[view])
            bench->view = (NodeView)view;
    show_node(bench);
}

static void handle_key(Screen *screen, Key key) {
    Workbench *bench = (Workbench *)screen;
    bench->moment.frame = FRAME_SETTLED;
    if (key.code == KEYS_ESCAPE)
        screen_close(screen);
    else if (key.code == KEYS_TAB || key.code == KEYS_BACK_TAB)
        bench->exploring = !bench->exploring;
    else if (key.code == KEYS_CLICK)
        click(bench, key);
    else if (bench->exploring || key.code == KEYS_WHEEL_UP || key.code == KEYS_WHEEL_DOWN)
        explore(bench, key);
    else
        edit(bench, key);
}

static ScreenWait wait_for_frame(Screen *screen) {
    bool moving = ((Workbench *)screen)->moment.frame != FRAME_SETTLED;
    return (ScreenWait){.fd = -1, .timeout_ms = moving ? FRAME_MS : -1};
}

static bool next_frame(Screen *screen) {
    Workbench *bench = (Workbench *)screen;
    WidgetMoment *moment = &bench->moment;
    if (moment->frame == FRAME_SETTLED)
        return false;
    if (++moment->frame >= widget_frame_count(bench->picture, moment->stage) - 1)
        moment->frame = FRAME_SETTLED;
    return true;
}

static void free_workbench(Screen *screen) {
    Workbench *bench = (Workbench *)screen;
    show_expression(bench, NULL);
    outline_clear(&bench->outline);
    editor_clear(&bench->line);
    calculator_free(bench->calculator);
    g_clear_error(&bench->error);
    g_ptr_array_unref(bench->history);
    g_free(bench->draft);
    g_free(bench->shown);
    g_free(bench);
}

static const ScreenType workbench_type = {
    .draw = workbench_draw,
    .key = handle_key,
    .free = free_workbench,
    .wait = wait_for_frame,
    .wake = next_frame,
};

Screen *workbench_new(Calculator *calculator, const char *expression) {
    Workbench *bench = g_new0(Workbench, 1);
    bench->screen.type = &workbench_type;
    bench->moment.frame = FRAME_SETTLED;
    bench->history = g_ptr_array_new_with_free_func(g_free);
    bench->calculator = calculator;
    bool given = expression && *expression;
    set_line(bench, given ? expression : "0.1 + 0.2");
    remember(bench, editor_text(&bench->line));
    bench->exploring = given && bench->expression;
    return &bench->screen;
}
