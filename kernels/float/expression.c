#include "kernels/float/expression.h"

#include "kernels/float/expression/evaluator.h"
#include "kernels/float/literal.h"
#include "kernels/float/measure.h"
#include "kernels/float/narrow.h"

#include <math.h>
#include <string.h>

ExpressionNode *node_add(Evaluator *evaluator, NodeKind kind, ValueType type, const Syntax *place,
                         const int *children, int child_count) {
    ExpressionNode node = {.kind = kind,
                           .type = type,
                           .start = place->start,
                           .end = place->end,
                           .child_count = child_count,
                           .symbol = place->symbol,
                           .trace.operation = OP_CONVERT};
    for (int i = 0; i < child_count; i++)
        node.children[i] = children[i];
    exact_init(&node.value);
    exact_init(&node.exact);
    g_array_append_val(evaluator->nodes, node);
    return node_at(evaluator, (int)evaluator->nodes->len - 1);
}

int node_finish_float(Evaluator *evaluator) {
    int index = (int)evaluator->nodes->len - 1;
    ExpressionNode *node = node_at(evaluator, index);
    node->result = node->trace.round.result;
    exact_set_float(&node->value, node->result.value);
    node->error_ulp = measure_error_ulp(node->result.value, &node->exact);
    if (!float_result_exists(node->result))
        return evaluator_fail(evaluator, node, _("this gives NaN, and %s has no NaN"),
                              node->type.format->name);
    return index;
}

int node_finish_whole(Evaluator *evaluator, unsigned flags) {
    int index = (int)evaluator->nodes->len - 1;
    ExpressionNode *node = node_at(evaluator, index);
    // A whole number has no negative zero.
    node->value.negative = mpq_sgn(node->value.value) < 0;
    if (exact_is_zero(&node->exact))
        node->exact.negative = false;
    node->result = (FloatResult){float_from_double(exact_to_double(&node->value)), flags};
    node->error_ulp = NAN;
    return index;
}

Rounding evaluator_rounding(Evaluator *evaluator) {
    return evaluator->rounding = rounding_next(evaluator->rounding);
}

void evaluator_note(Evaluator *evaluator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(evaluator->notes, note, g_str_equal, NULL))
        g_ptr_array_add(evaluator->notes, g_steal_pointer(&note));
}

// A sign belongs to the number that it touches, so -0.1 is rounded once, as it is outside an
// expression. So is 10^-3, where no language says otherwise. NULL unless the node is such a number.
static char *as_one_number(const Evaluator *evaluator, const char *text, const Syntax *syntax) {
    bool signed_or_raised = syntax->kind == SYNTAX_PLUS ||
                            (syntax->kind == SYNTAX_OPERATION &&
                             (syntax->operation == OP_NEGATE || syntax->operation == OP_POWER));
    if (!signed_or_raised)
        return NULL;
    bool plain = evaluator->dialect == DIALECT_PLAIN;
    g_autofree char *source =
        g_strndup(text + syntax->start, (size_t)(syntax->end - syntax->start));
    Literal literal;
    bool one =
        literal_scan(source, 0, LITERAL_COMMAS | (plain ? LITERAL_POWERS : 0), &literal, NULL) &&
        !source[literal.end] && literal.kind != LITERAL_PATTERN && (plain || !literal.whole);
    return one ? g_steal_pointer(&source) : NULL;
}

static int evaluate(Evaluator *evaluator, const char *text, const Syntax *nodes, int index) {
    const Syntax *syntax = &nodes[index];
    g_autofree char *number = as_one_number(evaluator, text, syntax);
    if (number)
        return evaluate_number(evaluator, syntax, number);
    int operands[3] = {0};
    for (int i = 0; i < syntax->child_count; i++)
        if ((operands[i] = evaluate(evaluator, text, nodes, syntax->children[i])) == FAILED)
            return FAILED;
    switch (syntax->kind) {
    case SYNTAX_NUMBER:
        return evaluate_number(evaluator, syntax, syntax->text);
    case SYNTAX_CONSTANT:
        return evaluate_typed(evaluator, syntax, syntax->type, syntax->text);
    case SYNTAX_VARIABLE:
        return evaluate_variable(evaluator, syntax);
    case SYNTAX_OPERATION:
        return evaluate_operation(evaluator, syntax, operands);
    case SYNTAX_WHOLE:
        return evaluate_whole(evaluator, syntax, operands);
    case SYNTAX_COMPARISON:
        return evaluate_comparison(evaluator, syntax, operands);
    case SYNTAX_CAST:
        return evaluate_cast(evaluator, syntax, operands[0]);
    default:
        return operands[0];
    }
}

static void note_reading(Evaluator *evaluator) {
    static const char *const readings[] = {
        [DIALECT_C] = N_("Read as C: 2 is an int, 2.0 is a double, and 2.0f is a float."),
        [DIALECT_CPP] = N_("Read as C++: 2 is an int, 2.0 is a double, and 2.0f is a float."),
        [DIALECT_PYTHON] = N_("Read as Python: a float is an fp64, and an int has no limit."),
        [DIALECT_NUMPY] = N_(
            "Read as NumPy 2: a Python float is an fp64, but takes the format of a NumPy float beside it."),
        [DIALECT_TORCH] =
            N_("Read as PyTorch on a CPU: a tensor is a float32 or an int64 unless it "
               "names a type."),
    };
    if (evaluator->dialect != DIALECT_PLAIN)
        evaluator_note(evaluator, "%s", _(readings[evaluator->dialect]));
}

static bool has_power_of_2_or_10(const SyntaxTree *tree) {
    const Syntax *nodes = (void *)tree->nodes->data;
    for (const Syntax *node = nodes; node < nodes + tree->nodes->len; node++) {
        bool power = node->kind == SYNTAX_OPERATION && node->operation == OP_POWER &&
                     node->call == CALL_OPERATOR;
        const char *base = power ? nodes[node->children[0]].text : NULL;
        if (g_strcmp0(base, "2") == 0 || g_strcmp0(base, "10") == 0)
            return true;
    }
    return false;
}

// C has no such powers, so 2^24 + 1.0f is not pasted code. It stays in one format, if suffixes are
// all that spoke of C.
static bool read_again_without_suffixes(SyntaxTree *tree, const char *text, const Scope *scope) {
    if (tree->dialect != DIALECT_C || !has_power_of_2_or_10(tree))
        return false;
    Scope one_format = *scope;
    one_format.one_format = true;
    g_auto(SyntaxTree) plain = {0};
    if (!syntax_read(&plain, text, &one_format, NULL))
        return false;
    syntax_clear(tree);
    *tree = (SyntaxTree){g_steal_pointer(&plain.nodes), plain.dialect};
    return true;
}

static bool fill_in(Expression *expression, const Scope *scope, GError **error) {
    g_auto(SyntaxTree) tree = {0};
    if (!syntax_read(&tree, expression->text, scope, error))
        return false;
    bool read_again = read_again_without_suffixes(&tree, expression->text, scope);
    Evaluator evaluator = {.scope = scope,
                           .dialect = tree.dialect,
                           .rounding = scope->rounding,
                           .nodes = g_array_new(false, false, sizeof(ExpressionNode)),
                           .notes = g_ptr_array_new(),
                           .error = error};
    note_reading(&evaluator);
    if (read_again)
        evaluator_note(&evaluator,
                       _("C has no powers such as 2^24, so every number is in %s, whatever its "
                         "suffix. For C, write pow(2, 24) or 0x1p24f."),
                       scope->format->name);
    int root =
        evaluate(&evaluator, expression->text, (void *)tree.nodes->data, (int)tree.nodes->len - 1);
    expression->dialect = tree.dialect;
    expression->count = (int)evaluator.nodes->len;
    expression->nodes = (void *)g_array_free(evaluator.nodes, false);
    g_ptr_array_add(evaluator.notes, NULL);
    expression->notes = (GStrv)g_ptr_array_free(evaluator.notes, false);
    return root != FAILED;
}

Expression *expression_evaluate(const char *text, const Scope *scope, GError **error) {
    if (strnlen(text, EXPRESSION_LENGTH_LIMIT + 1) > EXPRESSION_LENGTH_LIMIT) {
        text_fail(error, EXPRESSION_LENGTH_LIMIT, _("an expression can have at most %d characters"),
                  EXPRESSION_LENGTH_LIMIT);
        return NULL;
    }
    g_autoptr(Expression) expression = g_new(Expression, 1);
    *expression = (Expression){narrow_arithmetic(g_strdup(text)), .format = scope->format,
                               .rounding = scope->rounding};
    if (!fill_in(expression, scope, error)) {
        narrow_restore_offset(error, text);
        return NULL;
    }
    expression->result.value = expression_root(expression)->result.value;
    for (int i = 0; i < expression->count; i++)
        expression->result.flags |= expression->nodes[i].result.flags;
    return g_steal_pointer(&expression);
}

void expression_free(Expression *expression) {
    if (!expression)
        return;
    for (int i = 0; i < expression->count; i++) {
        exact_clear(&expression->nodes[i].value);
        exact_clear(&expression->nodes[i].exact);
        g_free(expression->nodes[i].typed);
    }
    g_strfreev(expression->notes);
    g_free(expression->nodes);
    g_free(expression->text);
    g_free(expression);
}

const ExpressionNode *expression_root(const Expression *expression) {
    return &expression->nodes[expression->count - 1];
}
