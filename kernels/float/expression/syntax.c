#include "kernels/float/expression/parser.h"
#include "kernels/float/expression/slips.h"
#include "kernels/float/literal.h"

#include <string.h>

int word_length(const char *text) {
    int length = 0;
    while (g_ascii_isalpha(text[length]) || text[length] == '_' ||
           (length && g_ascii_isdigit(text[length])))
        length++;
    return length;
}

static bool word_is(const char *text, const char *word) {
    size_t length = strlen(word);
    return (size_t)word_length(text) == length && g_ascii_strncasecmp(text, word, length) == 0;
}

bool starts_number(const char *text) {
    return g_ascii_isdigit(*text) || *text == '.' || word_is(text, "inf") ||
           word_is(text, "infinity") || word_is(text, "nan") || g_str_has_prefix(text, "∞");
}

const char *parser_peek(Parser *parser) {
    return parser->text + parser->at + literal_space_length(parser->text + parser->at);
}

static int next_offset(Parser *parser) {
    return (int)(parser_peek(parser) - parser->text);
}

bool parser_accept(Parser *parser, const char *symbol) {
    bool found = g_str_has_prefix(parser_peek(parser), symbol);
    if (found)
        parser->at = next_offset(parser) + (int)strlen(symbol);
    return found;
}

bool parser_expect(Parser *parser, const char *symbol, const char *expected) {
    return parser_accept(parser, symbol) ||
           text_unexpected(parser->text, next_offset(parser), expected, parser->error);
}

bool parser_close(Parser *parser) {
    return parser_accept(parser, ")") ||
           slip_after_operand(parser->text, next_offset(parser), _("expected an operator or ')'"),
                              parser->error);
}

const Variable *parser_find_variable(const Parser *parser, int start, int length) {
    for (int i = parser->scope->variable_count - 1; i >= 0; i--) {
        const Variable *variable = &parser->scope->variables[i];
        if (strncmp(variable->name, parser->text + start, length) == 0 && !variable->name[length])
            return variable;
    }
    return NULL;
}

static bool allows_types(const Parser *parser, int at) {
    return !parser->scope->one_format ||
           text_fail(parser->error, at,
                     _("every number here is in %s, so there are no other types"),
                     parser->scope->format->name);
}

bool parser_note(Parser *parser, Dialect dialect, int at) {
    Dialect known = parser->tree->dialect;
    if (known != DIALECT_PLAIN && (dialect_is_c(known) != dialect_is_c(dialect) ||
                                   (known != dialect && MIN(known, dialect) == DIALECT_NUMPY)))
        return text_fail(parser->error, at, _("this is %s, but what comes before it is %s"),
                         dialect_title(dialect), dialect_title(known));
    parser->tree->dialect = MAX(known, dialect);
    return allows_types(parser, at);
}

bool parser_lean(Parser *parser, Dialect dialect, int at) {
    parser->leaning = MAX(parser->leaning, dialect);
    return allows_types(parser, at);
}

bool parser_add(Parser *parser, Syntax node, const ParsedOperand *children, int start,
                ParsedOperand *operand) {
    GArray *nodes = parser->tree->nodes;
    node.start = start;
    node.end = parser->at;
    for (int i = 0; i < node.child_count; i++)
        node.children[i] = children[i].node;
    *operand = (ParsedOperand){(int)nodes->len, node.start, node.end};
    g_array_append_val(nodes, node);
    return nodes->len <= EXPRESSION_NODE_LIMIT ||
           text_fail(parser->error, node.child_count ? parser->at : start,
                     _("an expression can have at most %d numbers and operations"),
                     EXPRESSION_NODE_LIMIT);
}

static bool add_operator(Parser *parser, Operation operation, const char *symbol,
                         const ParsedOperand *children, int start, ParsedOperand *operand) {
    Syntax node = {SYNTAX_OPERATION, .child_count = operation_arity(operation), .symbol = symbol,
                   .operation = operation};
    return parser_add(parser, node, children, start, operand);
}

static bool parse_number(Parser *parser, ParsedOperand *operand) {
    int start = next_offset(parser);
    Literal literal;
    if (!literal_scan(parser->text, start, parser->argument_lists ? 0 : LITERAL_COMMAS, &literal,
                      parser->error))
        return false;
    int suffix = literal.suffix;
    bool suffixed = suffix && suffix < literal.end && literal.kind == LITERAL_DIGITS;
    // With a variable called f, 2f is as likely to be a product as a number from C.
    if (suffixed && literal.whole && parser_find_variable(parser, suffix, literal.end - suffix))
        return slip_after_operand(parser->text, suffix, "", parser->error);
    if (suffixed && !parser->scope->one_format && !parser_note(parser, DIALECT_C, suffix))
        return false;
    parser->at = literal.end;
    Syntax node = {SYNTAX_NUMBER, .text = g_strndup(parser->text + start, literal.end - start)};
    return parser_add(parser, node, NULL, start, operand);
}

// Python writes float('inf').
static bool parse_quoted(Parser *parser, ParsedOperand *operand) {
    char quote[] = {*parser_peek(parser), '\0'};
    int start = next_offset(parser);
    parser_accept(parser, quote);
    if (!parser_note(parser, DIALECT_PYTHON, start) || !parse_factor(parser, operand) ||
        !parser_expect(parser, quote, _("expected the closing quotation mark")))
        return false;
    *operand = (ParsedOperand){operand->node, start, parser->at};
    return true;
}

static bool parse_primary(Parser *parser, ParsedOperand *operand) {
    const char *next = parser_peek(parser);
    int start = next_offset(parser);
    if (starts_number(next))
        return parse_number(parser, operand);
    if ((*next == '"' || *next == '\'') && start > 0 && next[-1] == '(')
        return parse_quoted(parser, operand);
    if (word_length(next))
        return parse_name(parser, operand) && parse_methods(parser, operand);
    if (!parser_expect(parser, "(", _("expected a number, a name or '('")) ||
        !parse_expression(parser, operand) || !parser_close(parser))
        return false;
    *operand = (ParsedOperand){operand->node, start, parser->at};
    return parse_methods(parser, operand);
}

// A power binds more tightly than the sign before it, and 2^3^2 is 2^9.
static bool parse_power(Parser *parser, ParsedOperand *operand) {
    ParsedOperand sides[2];
    if (!parse_primary(parser, &sides[0]))
        return false;
    *operand = sides[0];
    if (!literal_starts_power(parser_peek(parser)))
        return true;
    const char *symbol = *parser_peek(parser) == '^' ? "^" : "**";
    bool read;
    if (parser_accept(parser, symbol)) {
        parser->python_power |= *symbol == '*';
        read = parse_factor(parser, &sides[1]);
    } else {
        int start = next_offset(parser);
        int64_t exponent;
        parser->at = start + literal_raised_length(parser->text + start, &exponent);
        Syntax raised = {SYNTAX_NUMBER, .text = g_strdup_printf("%lld", (long long)exponent)};
        read = parser_add(parser, raised, NULL, start, &sides[1]);
    }
    return read && add_operator(parser, OP_POWER, symbol, sides, sides[0].start, operand);
}

static bool accept_minus(Parser *parser) {
    int length = literal_minus_length(parser_peek(parser));
    if (length)
        parser->at = next_offset(parser) + length;
    return length > 0;
}

static bool parse_prefixed(Parser *parser, ParsedOperand *operand) {
    int start = next_offset(parser);
    ParsedOperand child;
    if (accept_minus(parser))
        return parse_factor(parser, &child) &&
               add_operator(parser, OP_NEGATE, "−", &child, start, operand);
    if (parser_accept(parser, "+"))
        return parse_factor(parser, &child) &&
               parser_add(parser, (Syntax){SYNTAX_PLUS, .child_count = 1}, &child, start, operand);
    if (parser_accept(parser, "√"))
        return parse_factor(parser, &child) &&
               add_operator(parser, OP_SQRT, "sqrt", &child, start, operand);
    return starts_cast(parser) ? parse_cast(parser, operand) : parse_power(parser, operand);
}

bool parse_factor(Parser *parser, ParsedOperand *operand) {
    if (parser->depth > EXPRESSION_NESTING_LIMIT)
        return text_fail(parser->error, parser->at, _("an expression can nest at most %d deep"),
                         EXPRESSION_NESTING_LIMIT);
    parser->depth++;
    bool parsed = parse_prefixed(parser, operand);
    parser->depth--;
    return parsed;
}

// From the loosest to the tightest, in C's order.
typedef enum { LEVEL_EQUALITY, LEVEL_ORDER, LEVEL_SHIFT, LEVEL_SUM, LEVEL_PRODUCT } Level;

typedef struct {
    const char *spellings[6];
    Level level;
    Syntax node;
} Operator;

#define ARITHMETIC(shown, which)                                                                   \
    { SYNTAX_OPERATION, .symbol = (shown), .operation = (which) }
#define COMPARISON(shown, true_for)                                                                \
    { SYNTAX_COMPARISON, .symbol = (shown), .orders = (true_for) }

// A spelling comes before any that it starts with.
static const Operator operators[] = {
    {{"+"}, LEVEL_SUM, ARITHMETIC("+", OP_ADD)},
    {{"-", "−", "–"}, LEVEL_SUM, ARITHMETIC("−", OP_SUBTRACT)},
    {{"*", "×", "·", "⋅", "∗"}, LEVEL_PRODUCT, ARITHMETIC("×", OP_MULTIPLY)},
    {{"//"}, LEVEL_PRODUCT, {SYNTAX_WHOLE, .symbol = "//"}},
    {{"/", "÷", "∕"}, LEVEL_PRODUCT, ARITHMETIC("÷", OP_DIVIDE)},
    {{"%"}, LEVEL_PRODUCT, {SYNTAX_WHOLE, .symbol = "%"}},
    {{"<<"}, LEVEL_SHIFT, {SYNTAX_WHOLE, .symbol = "<<"}},
    {{">>"}, LEVEL_SHIFT, {SYNTAX_WHOLE, .symbol = ">>"}},
    {{"<=", "≤"}, LEVEL_ORDER, COMPARISON("<=", ORDER_LESS | ORDER_EQUAL)},
    {{">=", "≥"}, LEVEL_ORDER, COMPARISON(">=", ORDER_GREATER | ORDER_EQUAL)},
    {{"<"}, LEVEL_ORDER, COMPARISON("<", ORDER_LESS)},
    {{">"}, LEVEL_ORDER, COMPARISON(">", ORDER_GREATER)},
    {{"=="}, LEVEL_EQUALITY, COMPARISON("==", ORDER_EQUAL)},
    {{"!=", "≠"}, LEVEL_EQUALITY, COMPARISON("!=", ORDER_LESS | ORDER_GREATER | ORDER_NONE)},
};

// Until something shows that the text is C, // is Python's division.
static bool at_comment(Parser *parser) {
    const char *next = parser_peek(parser);
    return *next == '#' || (g_str_has_prefix(next, "//") && (dialect_is_c(parser->tree->dialect) ||
                                                             parser->text[parser->at - 1] == ';'));
}

static const Operator *accept_operator(Parser *parser, Level lowest) {
    if (at_comment(parser))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        for (const char *const *spelling = operators[i].spellings; *spelling; spelling++)
            if (g_str_has_prefix(parser_peek(parser), *spelling))
                return operators[i].level >= lowest && parser_accept(parser, *spelling)
                           ? &operators[i]
                           : NULL;
    return NULL;
}

// Operators of one level go from left to right.
static bool parse_operators(Parser *parser, Level lowest, int *comparisons,
                            ParsedOperand *operand) {
    if (!parse_factor(parser, operand))
        return false;
    for (;;) {
        int at = next_offset(parser);
        const Operator *found = accept_operator(parser, lowest);
        if (!found)
            return true;
        Syntax node = found->node;
        node.child_count = 2;
        if (node.kind == SYNTAX_COMPARISON && ++*comparisons > 1)
            parser->chain = at;
        if (node.kind == SYNTAX_WHOLE &&
            !(*node.symbol == '/' ? parser_note(parser, DIALECT_PYTHON, at)
                                  : parser_lean(parser, DIALECT_C, at)))
            return false;
        ParsedOperand sides[2] = {*operand};
        if (!parse_operators(parser, found->level + 1, comparisons, &sides[1]) ||
            !parser_add(parser, node, sides, sides[0].start, operand))
            return false;
    }
}

bool parse_expression(Parser *parser, ParsedOperand *operand) {
    int comparisons = 0;
    return parse_operators(parser, LEVEL_EQUALITY, &comparisons, operand);
}

static bool parse_whole(Parser *parser) {
    ParsedOperand root;
    if (!slip_check_assignment(parser->text, parser->error) || !parse_expression(parser, &root))
        return false;
    // A statement pasted from C ends in a semicolon.
    bool ended = parser_accept(parser, ";");
    int at = next_offset(parser);
    if (!parser->text[at] || at_comment(parser))
        return true;
    if (ended)
        return text_fail(parser->error, at, _("give one expression at a time"));
    if (parser->text[at] == ')')
        return text_fail(parser->error, at, _("this bracket was never opened"));
    return slip_after_operand(parser->text, at, _("expected an operator"), parser->error);
}

static void clear_node(void *node) {
    g_free(((Syntax *)node)->text);
}

bool syntax_read(SyntaxTree *tree, const char *text, const Scope *scope, GError **error) {
    tree->nodes = g_array_new(false, false, sizeof(Syntax));
    g_array_set_clear_func(tree->nodes, clear_node);
    Parser parser = {.text = text, .scope = scope, .tree = tree, .error = error};
    if (!parse_whole(&parser))
        return false;
    if (tree->dialect == DIALECT_PLAIN && parser.leaning != DIALECT_PLAIN)
        tree->dialect = parser.python_power ? DIALECT_PYTHON : parser.leaning;
    // In C, a < b < c compares a truth value with c. Elsewhere it means something else.
    return !parser.chain || dialect_is_c(tree->dialect) ||
           text_fail(error, parser.chain, _("give one comparison at a time"));
}

void syntax_clear(SyntaxTree *tree) {
    g_clear_pointer(&tree->nodes, g_array_unref);
}
