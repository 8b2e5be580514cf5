// fplab calc: an expression, rounded after each operation, with its working.
#include "kernels/float/json.h"
#include "kernels/float/print.h"
#include "tui/commands/bindings.h"
#include "tui/commands/items.h"
#include "tui/print/print.h"
#include "tui/widgets/float/node_view.h"
#include "tui/widgets/float/outline.h"

#include <stdio.h>

enum { WORKING_LIMIT = 20 };

typedef struct {
    NumberOptions numbers;
    bool json;
} Request;

static const OptionGroup options =
    OPTIONS(Request, OPTION_GROUP(Request, numbers, &number_options), OPTION_JSON(Request));

typedef struct {
    const Calculator *calculator;
    bool json;
} Calc;

static bool is_step(const ExpressionNode *node) {
    return node->kind >= NODE_CONVERSION && node->trace.operation != OP_NEGATE;
}

// The tree says all that there is to say about a step that changes nothing.
static bool is_worth_drawing(const ExpressionNode *node) {
    return is_step(node) &&
           (node->kind == NODE_OPERATION || node->kind == NODE_COMPARISON || node->result.flags);
}

static void print_tree(const Expression *expression) {
    int width = MAX(print_width(), PRINT_NARROWEST_PICTURE);
    Outline outline = {0};
    outline_set(&outline, expression, true);
    int tree_rows = outline_rows(&outline);
    int rows = tree_rows + outline_draw_legend((Pane){.width = width});
    g_autoptr(Grid) grid = grid_new(width, rows);
    outline_draw(&outline, grid_pane(grid), CURSOR_NONE);
    outline_draw_legend(pane_below(grid_pane(grid), tree_rows));
    print_grid(grid, rows);
    outline_clear(&outline);
}

static void print_working(const Expression *expression) {
    int count = 0;
    for (int i = 0; i < expression->count; i++) {
        const ExpressionNode *node = &expression->nodes[i];
        if (!is_worth_drawing(node) || ++count > WORKING_LIMIT)
            continue;
        g_autofree char *title = node_title(expression, node);
        putchar('\n');
        print_line(STYLE_ACCENT | STYLE_BOLD, _("Step %d: %s"), count, title);
        print_view(node_view_finished(expression, i));
    }
    int left = count - WORKING_LIMIT;
    if (left > 0)
        print_line(STYLE_DIM,
                   PLURAL("%d more step is not drawn; `fplab play` opens it.",
                          "%d more steps are not drawn; `fplab play` opens any of them.", left),
                   left);
}

static void print_pictures(const Expression *expression) {
    const ExpressionNode *root = expression_root(expression);
    for (char **note = expression->notes; *note; note++)
        print_text(STYLE_PLAIN, *note);
    if (*expression->notes)
        putchar('\n');
    print_tree(expression);
    print_working(expression);
    putchar('\n');
    if (!root->type.format) {
        g_autofree char *digits = exact_text_full(&root->value);
        print_line(STYLE_BOLD, _("The result is %s, of type %s."), digits,
                   type_name(expression->dialect, root->type));
        return;
    }
    print_view(node_view_new(expression, expression->count - 1, NODE_VIEW_BITS));
    items_print_summary(expression->result);
}

static json_t *node_to_json(const Expression *expression, const ExpressionNode *node,
                            unsigned flags) {
    const char *type = type_name(expression->dialect, node->type);
    json_t *json = float_result_to_json((FloatResult){node->result.value, flags},
                                        expression->rounding, &node->exact);
    json_object_set_new(json, "type", json_string(type));
    if (node->type.format)
        return json;
    g_autofree char *digits = exact_text_full(&node->value);
    json_object_update_new(json, json_pack("{ss ss ss ss sn sn sn}", "format", type, "class",
                                           "integer", "exact", digits, "shortest", digits, "bits",
                                           "hex", "error_ulp"));
    return json;
}

static void print_json(const Expression *expression) {
    g_autoptr(json_t) json =
        node_to_json(expression, expression_root(expression), expression->result.flags);
    json_t *steps = json_array(), *notes = json_array();
    bool pattern = false;
    for (int i = 0; i < expression->count; i++) {
        const ExpressionNode *node = &expression->nodes[i];
        pattern |= node->pattern;
        if (!is_step(node))
            continue;
        g_autofree char *source = node_source(expression, node);
        json_t *step = node_to_json(expression, node, node->result.flags);
        json_object_set_new(step, "expression", data_from_text(source));
        if (node->kind == NODE_CONVERSION)
            json_object_set_new(step, "conversion", json_true());
        json_array_append_new(steps, step);
    }
    for (char **note = expression->notes; *note; note++)
        json_array_append_new(notes, json_string(*note));
    json_object_update_new(json, json_pack("{sb ss so so}", "bit_pattern", pattern, "language",
                                           dialect_name(expression->dialect), "notes", notes,
                                           "steps", steps));
    command_print_json(json);
}

static bool answer(const char *text, const void *context, GError **error) {
    const Calc *calc = context;
    Scope scope = calculator_scope(calc->calculator);
    g_autoptr(Expression) expression = expression_evaluate(text, &scope, error);
    if (expression)
        (calc->json ? print_json : print_pictures)(expression);
    return expression;
}

static Status run(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    g_autoptr(Calculator) calculator =
        calculator_new(request->numbers.format, request->numbers.rounding);
    g_autofree char *text = bindings_read(calculator, arguments);
    if (!text)
        return STATUS_USAGE;
    if (!*text)
        return command_refuse(_("calc needs an expression, as in `fplab calc '0.1 + 0.2'`"));
    return items_answer(text, request->json, answer, &(Calc){calculator, request->json});
}

static const Command calc_command = {
    .name = "calc",
    .usage = N_("EXPRESSION [NAME=NUMBER ...] [options]"),
    .summary = N_("Work out an expression, and show each rounding in it"),
    .help = N_(
        "An expression has + - * /, powers, comparisons, brackets, and the functions sqrt, fma, pow, abs, min, max, floor, ceil, exp, exp2, expm1, log, log2, log10, log1p, rsqrt, tanh, sin, cos and tan. With -, each line of input is an expression.\n\n"
        "Every number is in FORMAT, unless the expression names a type. With 1.5f, (int) or expf it is read as C, with np. as NumPy 2, with torch. as PyTorch, and with math. as Python."),
    .examples = EXAMPLES("fplab calc '0.1 + 0.2' -f fp64",
                         "fplab calc '(a + b) - a' a=1000 b=1.25e-14 --json",
                         "fplab calc '0.41f * 100.0'", "fplab calc 'np.float32(5.1) == 5.1'"),
    .options = &options,
    .is_argument = number_is_argument,
    .order = 31,
    .run = run,
};
COMMAND_REGISTER(calc_command)
