// The words in an expression: variables, constants, functions and casts, in each library's
// spelling.
#include "kernels/float/expression/parser.h"
#include "kernels/float/expression/slips.h"
#include "kernels/float/print.h"

#include <string.h>

// The word that says whose name follows.
typedef struct {
    const char *prefix;
    Dialect dialect;
    CallSpelling call;
} Owner;

static const Owner owners[] = {
    {"np.", DIALECT_NUMPY, CALL_LIBRARY},    {"numpy.", DIALECT_NUMPY, CALL_LIBRARY},
    {"torch.", DIALECT_TORCH, CALL_LIBRARY}, {"math.", DIALECT_PYTHON, CALL_MATH},
    {"std::", DIALECT_CPP, CALL_STD},        {"", DIALECT_PLAIN, CALL_BARE},
};

typedef struct {
    const Owner *owner;
    int start;
    char *word; // without the owner's prefix
} Name;

static void name_clear(Name *name) {
    g_free(name->word);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Name, name_clear)

static char *take_word(Parser *parser) {
    const char *next = parser_peek(parser);
    parser->at = (int)(next - parser->text) + word_length(next);
    return g_strndup(next, (size_t)word_length(next));
}

static Name take_name(Parser *parser) {
    Name name = {owners, (int)(parser_peek(parser) - parser->text), NULL};
    while (!parser_accept(parser, name.owner->prefix))
        name.owner++;
    name.word = take_word(parser);
    return name;
}

static bool refuse_name(Parser *parser, const Name *name) {
    return slip_unknown_name(parser->text, name->start, parser->at - name->start, parser->error);
}

typedef struct {
    const char *name;
    Operation operation;
} Function;

// A function is known by its operation's symbol, or by one of these names.
static const Function other_names[] = {
    {"min", OP_FMIN},          {"max", OP_FMAX},          {"fabs", OP_ABS},
    {"absolute", OP_ABS},      {"power", OP_POWER},       {"ln", OP_LOG},
    {"add", OP_ADD},           {"subtract", OP_SUBTRACT}, {"sub", OP_SUBTRACT},
    {"multiply", OP_MULTIPLY}, {"mul", OP_MULTIPLY},      {"divide", OP_DIVIDE},
    {"div", OP_DIVIDE},
};

static bool find_function(const char *word, Syntax *node) {
    for (size_t i = 0; i < OP_COUNT + G_N_ELEMENTS(other_names); i++) {
        Function function =
            i < OP_COUNT ? (Function){operation_symbol(i), i} : other_names[i - OP_COUNT];
        if (function.operation != OP_CONVERT && g_ascii_strcasecmp(word, function.name) == 0) {
            node->kind = SYNTAX_OPERATION;
            node->symbol = function.name;
            node->operation = function.operation;
            node->child_count = operation_arity(function.operation);
            return true;
        }
    }
    return false;
}

// C's versions for a float end in f.
static bool find_single_function(const char *word, Syntax *node) {
    g_autofree char *stem = g_ascii_strdown(word, -1);
    if (!g_str_has_suffix(stem, "f"))
        return false;
    *strrchr(stem, 'f') = '\0';
    return find_function(stem, node);
}

bool expression_is_variable_name(const char *name) {
    Syntax node;
    bool reserved = (find_function(name, &node) || find_single_function(name, &node)) &&
                    (node.operation == OP_SQRT || node.operation == OP_FMA);
    return *name && !name[word_length(name)] && !starts_number(name) && !reserved;
}

static bool open_call(Parser *parser) {
    return parser_expect(parser, "(", _("expected '(' after the function's name"));
}

// The first `given` of the node's children are already in `arguments`.
static bool parse_arguments(Parser *parser, Syntax node, ParsedOperand *arguments, int given,
                            int start, ParsedOperand *operand) {
    int wanted = node.child_count - given, count = 0;
    // In sqrt(2,25) the comma can only be a decimal comma, but pasted code never has one.
    bool list = wanted > 1 || node.call != CALL_BARE;
    if (!open_call(parser))
        return false;
    parser->argument_lists += list;
    for (; count < wanted && (!count || parser_accept(parser, ",")); count++)
        if (!parse_expression(parser, &arguments[given + count]))
            return false;
    parser->argument_lists -= list;
    const char *next = parser_peek(parser);
    if (*next == ',' || (count < wanted && *next == ')'))
        return text_fail(parser->error, (int)(next - parser->text),
                         PLURAL("%s takes %d number",
                                "%s takes %d numbers, and each comma in it separates two", wanted),
                         node.symbol, wanted);
    return parser_close(parser) && parser_add(parser, node, arguments, start, operand);
}

// In the libraries, min and max of two values give NaN if either is NaN.
static Syntax in_library(Syntax node) {
    if (node.kind == SYNTAX_OPERATION && *node.symbol == 'm' && node.operation == OP_FMIN)
        node.operation = OP_MINIMUM;
    if (node.kind == SYNTAX_OPERATION && *node.symbol == 'm' && node.operation == OP_FMAX)
        node.operation = OP_MAXIMUM;
    return node;
}

// np.float32, torch.half, float or 'float32'.
static bool parse_dtype(Parser *parser, ValueType *type) {
    bool quoted = parser_accept(parser, "'") || parser_accept(parser, "\"");
    g_auto(Name) name = take_name(parser);
    Dialect dialect = name.owner->dialect == DIALECT_TORCH ? DIALECT_TORCH : DIALECT_NUMPY;
    if (!type_find(dialect, name.word, type))
        return text_fail(parser->error, name.start,
                         _("expected a type such as np.float32, torch.bfloat16 or np.int64"));
    return (name.owner->call != CALL_LIBRARY || parser_note(parser, dialect, name.start)) &&
           (!quoted || parser_accept(parser, "'") ||
            parser_expect(parser, "\"", _("expected the closing quotation mark")));
}

// np.array(x), or torch.tensor([x], dtype=torch.half).
static bool parse_array(Parser *parser, const Name *name, ParsedOperand *operand) {
    Syntax node = {SYNTAX_CAST, .child_count = 1, .call = CALL_LIBRARY};
    ParsedOperand child;
    if (!open_call(parser))
        return false;
    bool listed = parser_accept(parser, "[");
    parser->argument_lists++;
    if (!parse_expression(parser, &child) ||
        (listed && !parser_expect(parser, "]", _("expected ']' after the array's one number"))))
        return false;
    parser->argument_lists--;
    node.has_type = parser_accept(parser, ",");
    if (node.has_type && parser_accept(parser, "dtype") &&
        !parser_expect(parser, "=", _("expected '='")))
        return false;
    const char *next = parser_peek(parser);
    if (node.has_type && next[word_length(next)] == '=')
        return text_fail(parser->error, (int)(next - parser->text),
                         _("only the number and its dtype can be given here"));
    if (node.has_type && !parse_dtype(parser, &node.type))
        return false;
    node.type.tier = listed && name->owner->dialect == DIALECT_TORCH ? TIER_ARRAY : TIER_SCALAR;
    return parser_close(parser) && parser_add(parser, node, &child, name->start, operand);
}

static bool add_constant(Parser *parser, const Name *name, ValueType type, char *owned_value,
                         ParsedOperand *operand) {
    Syntax node = {SYNTAX_CONSTANT, .text = owned_value, .type = type};
    return parser_add(parser, node, NULL, name->start, operand);
}

// np.finfo(np.float32).eps, which in PyTorch is a Python float.
static bool parse_finfo(Parser *parser, const Name *name, ParsedOperand *operand) {
    ValueType type;
    if (!open_call(parser) || !parse_dtype(parser, &type) || !parser_close(parser) ||
        !parser_expect(parser, ".", _("expected a limit such as .eps")))
        return false;
    g_autofree char *word = take_word(parser);
    const FloatFormat *format = type.format ?: FORMAT_FP64;
    const struct {
        const char *name;
        Float value;
    } limits[] = {{"eps", float_from_double(1.0 / (double)(INT64_C(1) << format->fraction_bits))},
                  {"max", float_largest(format)},
                  {"min", float_negate(float_largest(format))},
                  {"tiny", float_smallest_normal(format)},
                  {"smallest_normal", float_smallest_normal(format)},
                  {"smallest_subnormal", float_smallest(format)}};
    ValueType held = name->owner->dialect == DIALECT_TORCH
                         ? (ValueType){.format = FORMAT_FP64}
                         : (ValueType){.format = format, .tier = TIER_SCALAR};
    for (size_t i = 0; type.format && i < G_N_ELEMENTS(limits); i++)
        if (g_str_equal(word, limits[i].name))
            return add_constant(parser, name, held, float_text_hex(limits[i].value), operand);
    return refuse_name(parser, name);
}

static bool parse_constant(Parser *parser, const Name *name, ParsedOperand *operand) {
    // Those with no type are Python's floats.
    static const char *const constants[][3] = {
        {"pi", NULL, "0x1.921fb54442d18p1"},
        {"e", NULL, "0x1.5bf0a8b145769p1"},
        {"inf", NULL, "inf"},
        {"nan", NULL, "nan"},
        {"M_PI", "double", "0x1.921fb54442d18p1"},
        {"M_E", "double", "0x1.5bf0a8b145769p1"},
        {"FLT_EPSILON", "float", "0x1p-23"},
        {"FLT_MIN", "float", "0x1p-126"},
        {"FLT_MAX", "float", "0x1.fffffep127"},
        {"DBL_EPSILON", "double", "0x1p-52"},
        {"DBL_MIN", "double", "0x1p-1022"},
        {"DBL_MAX", "double", "0x1.fffffffffffffp1023"},
        {"INT_MIN", "int", "-2147483648"},
        {"INT_MAX", "int", "2147483647"},
        {"UINT_MAX", "unsigned", "4294967295"},
    };
    bool python = dialect_is_python(name->owner->dialect);
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
        ValueType type;
        if (g_str_equal(name->word, constants[i][0]) && python == !constants[i][1] &&
            type_find(DIALECT_C, constants[i][1] ?: "double", &type))
            return parser_note(parser, python ? DIALECT_PYTHON : DIALECT_C, name->start) &&
                   add_constant(parser, name, type, g_strdup(constants[i][2]), operand);
    }
    return refuse_name(parser, name);
}

// Reads words up to `closer`, as in "unsigned int)". The caller frees the result.
static char *take_c_type(Parser *parser, const char *closer) {
    GString *words = g_string_new(NULL);
    while (word_length(parser_peek(parser))) {
        g_autofree char *word = take_word(parser);
        g_string_append_printf(words, "%s%s", words->len ? " " : "", word);
    }
    return g_string_free(words, !parser_accept(parser, closer));
}

static bool find_c_type(Parser *parser, const char *words, int at, Syntax *node) {
    *node = (Syntax){SYNTAX_CAST, .child_count = 1, .symbol = "static_cast", .has_type = true};
    if (words && type_find(DIALECT_C, words, &node->type))
        return true;
    if (g_strcmp0(words, "long double") == 0)
        return slip_long_double(at, parser->error);
    if (g_strcmp0(words, "char") == 0)
        return text_fail(
            parser->error, at,
            _("char is signed on some machines only; write signed char or unsigned char"));
    return text_fail(parser->error, at, _("expected a type such as float, double or int"));
}

bool starts_cast(Parser *parser) {
    Parser ahead = *parser;
    if (!parser_accept(&ahead, "("))
        return false;
    const char *first = parser_peek(&ahead);
    g_autofree char *words = take_c_type(&ahead, ")");
    ValueType type;
    return words &&
           !parser_find_variable(parser, (int)(first - parser->text), word_length(first)) &&
           (type_find(DIALECT_C, words, &type) || g_str_equal(words, "long double") ||
            g_str_equal(words, "char"));
}

bool parse_cast(Parser *parser, ParsedOperand *operand) {
    int start = (int)(parser_peek(parser) - parser->text);
    parser_accept(parser, "(");
    g_autofree char *words = take_c_type(parser, ")");
    Syntax node;
    ParsedOperand child;
    return find_c_type(parser, words, start, &node) && parser_note(parser, DIALECT_C, start) &&
           parse_factor(parser, &child) && parser_add(parser, node, &child, start, operand);
}

static bool parse_static_cast(Parser *parser, const Name *name, ParsedOperand *operand) {
    g_autofree char *words = take_c_type(parser, ">");
    Syntax node;
    ParsedOperand child;
    return find_c_type(parser, words, name->start, &node) &&
           parser_note(parser, DIALECT_CPP, name->start) &&
           parse_arguments(parser, node, &child, 0, name->start, operand);
}

// CUDA's conversions are casts by other names.
static const char *converted_type(const char *word) {
    static const char *const conversions[][2] = {{"__float2half", "half"},
                                                 {"__float2bfloat16", "bfloat16"},
                                                 {"__half2float", "float"},
                                                 {"__bfloat162float", "float"}};
    for (size_t i = 0; i < G_N_ELEMENTS(conversions); i++)
        if (g_str_equal(word, conversions[i][0]))
            return conversions[i][1];
    return word;
}

// np.float32(x), double(x) or __float2half(x).
static bool parse_type_call(Parser *parser, const Name *name, ParsedOperand *operand) {
    bool bare = name->owner->call == CALL_BARE;
    Syntax node = {SYNTAX_CAST, .child_count = 1, .call = name->owner->call, .has_type = true};
    const char *type = converted_type(name->word);
    if (!type_find(bare ? DIALECT_C : name->owner->dialect, type, &node.type))
        return refuse_name(parser, name);
    node.symbol = g_intern_string(name->word);
    node.type.tier = node.call == CALL_LIBRARY ? TIER_SCALAR : TIER_NUMBER;
    // Python has these two as well, with other meanings.
    bool shared = g_str_equal(name->word, "float") || g_str_equal(name->word, "int");
    if (bare && !(shared ? parser_lean(parser, DIALECT_PYTHON, name->start)
                         : parser_note(parser, DIALECT_CPP, name->start)))
        return false;
    ParsedOperand child;
    return parse_arguments(parser, node, &child, 0, name->start, operand);
}

static bool parse_call(Parser *parser, const Name *name, ParsedOperand *operand) {
    const Owner *owner = name->owner;
    Syntax node = {.call = owner->call};
    ParsedOperand arguments[3];
    if (owner->dialect != DIALECT_PLAIN && !parser_note(parser, owner->dialect, name->start))
        return false;
    if (owner->call == CALL_LIBRARY) {
        if (g_strv_contains((const char *[]){"array", "asarray", "tensor", NULL}, name->word))
            return parse_array(parser, name, operand);
        if (g_str_equal(name->word, "finfo"))
            return parse_finfo(parser, name, operand);
        if (owner->dialect == DIALECT_NUMPY &&
            (g_str_equal(name->word, "min") || g_str_equal(name->word, "max")))
            return text_fail(parser->error, name->start,
                             _("for two numbers, NumPy has np.minimum and np.maximum"));
    }
    if (find_function(name->word, &node))
        return parse_arguments(parser, node.call == CALL_LIBRARY ? in_library(node) : node,
                               arguments, 0, name->start, operand);
    if (dialect_is_python(owner->dialect) || !find_single_function(name->word, &node))
        return parse_type_call(parser, name, operand);
    node.call = parser->scope->one_format ? CALL_BARE : CALL_SINGLE;
    return (parser->scope->one_format || parser_note(parser, DIALECT_C, name->start)) &&
           parse_arguments(parser, node, arguments, 0, name->start, operand);
}

bool parse_name(Parser *parser, ParsedOperand *operand) {
    g_auto(Name) name = take_name(parser);
    if (g_str_equal(name.word, "static_cast") && parser_accept(parser, "<"))
        return parse_static_cast(parser, &name, operand);
    const Variable *variable = parser_find_variable(parser, name.start, parser->at - name.start);
    Syntax unused;
    bool called = *parser_peek(parser) == '(';
    if (called && (!variable || find_function(name.word, &unused)))
        return parse_call(parser, &name, operand);
    if (!variable && find_function(name.word, &unused))
        return open_call(parser);
    if (!variable)
        return parse_constant(parser, &name, operand);
    return (!variable->typed || parser_note(parser, variable->typed->dialect, name.start)) &&
           parser_add(parser, (Syntax){SYNTAX_VARIABLE, .variable = variable}, NULL, name.start,
                      operand);
}

static bool parse_method(Parser *parser, int at, ParsedOperand *operand) {
    g_autofree char *word = take_word(parser);
    ParsedOperand arguments[3] = {*operand};
    Syntax node = {SYNTAX_CAST, .child_count = 1, .call = CALL_METHOD, .symbol = ""};
    bool item = g_str_equal(word, "item"), astype = g_str_equal(word, "astype");
    if (!parser_note(parser, item ? DIALECT_PYTHON : astype ? DIALECT_NUMPY : DIALECT_TORCH, at))
        return false;
    if (astype || g_str_equal(word, "to") || g_str_equal(word, "type")) {
        node.has_type = true;
        return open_call(parser) && parse_dtype(parser, &node.type) && parser_close(parser) &&
               parser_add(parser, node, arguments, operand->start, operand);
    }
    node.has_type = type_find(DIALECT_TORCH, word, &node.type);
    if (item || node.has_type)
        node.symbol = g_intern_string(word);
    else if (!find_function(word, &node))
        return slip_unknown_name(parser->text, at + 1, parser->at - at - 1, parser->error);
    return parse_arguments(parser, in_library(node), arguments, 1, operand->start, operand);
}

bool parse_methods(Parser *parser, ParsedOperand *operand) {
    while (parser->text[parser->at] == '.' && word_length(parser->text + parser->at + 1))
        if (!parse_method(parser, parser->at++, operand))
            return false;
    return true;
}
