#include "lua/numbers/numbers.h"

#include "kernels/base/language.h"
#include "kernels/float/block.h"
#include "kernels/float/expression.h"
#include "kernels/float/narrow.h"
#include "kernels/float/sum.h"
#include "kernels/float/tensor.h"
#include "lua/numbers/boxes.h"
#include "lua/numbers/fields.h"

enum { LIST_LIMIT = 1000000 };

static int new_float(lua_State *L) {
    lua_settop(L, 3);
    box_to_float(L, 1, box_read_settings(L, 2, box_settings_of(L, 1)));
    lua_settop(L, 1);
    return 1;
}

static int new_exact(lua_State *L) {
    lua_settop(L, 1);
    box_to_exact(L, 1);
    return 1;
}

static int push_plain(lua_State *L, Float x) {
    return box_push_float(L, (FloatResult){x, 0}, (Rounding){.mode = x.format->mode}, NULL);
}

static int new_double(lua_State *L) {
    if (lua_type(L, 1) != LUA_TNUMBER)
        box_fail(L, _("lab.double takes a Lua number, not %s"), luaL_typename(L, 1));
    return push_plain(L, float_from_double(lua_tonumber(L, 1)));
}

static int fused(lua_State *L) {
    return float_type_operate(L, OP_FMA);
}

static void field_set_float(lua_State *L, const char *name, Float x) {
    push_plain(L, x);
    lua_setfield(L, -2, name);
}

static int push_facts(lua_State *L, const FloatFormat *format) {
    lua_newtable(L);
    field_set_string(L, "name", format->name);
    field_set_string(L, "summary", _(format->summary));
    field_set_string(L, "overflow", format_overflow_rule(format));
    field_set_integer(L, "bits", format->width - format->padding);
    field_set_integer(L, "exponent_bits", format->exponent_bits);
    field_set_integer(L, "fraction_bits", format->fraction_bits);
    field_set_integer(L, "bias", format->bias);
    field_set_integer(L, "min_exponent", format->min_exponent);
    field_set_integer(L, "max_exponent", format->max_exponent);
    field_set_boolean(L, "has_inf", format_has_infinity(format));
    field_set_boolean(L, "has_nan", format_has_nan(format));
    field_set_float(L, "max", float_largest(format));
    field_set_float(L, "min_normal", float_smallest_normal(format));
    field_set_float(L, "min", float_smallest(format));
    lua_pushnumber(L, format_digits(format));
    lua_setfield(L, -2, "digits");
    return 1;
}

static int format_facts(lua_State *L) {
    lua_settop(L, 1);
    return push_facts(L, box_read_settings(L, 1, (Settings){.format = FORMAT_FP32}).format);
}

static int all_formats(lua_State *L) {
    lua_newtable(L);
    for (int i = 0; i < format_count(); i++) {
        push_facts(L, format_at(i));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

// Pushes room for one item for each in the list at `index`. Lua frees it, even after an error.
static void *push_room(lua_State *L, int index, size_t item_size, int *count) {
    if (!lua_istable(L, index))
        box_fail(L, _("expected a list of numbers, not %s"), luaL_typename(L, index));
    if (lua_rawlen(L, index) > LIST_LIMIT)
        box_fail(L, _("a list can have at most %d numbers"), LIST_LIMIT);
    *count = (int)lua_rawlen(L, index);
    return lua_newuserdatauv(L, *count * item_size, 0);
}

static Float list_operand(lua_State *L, int list, int position, Settings settings) {
    lua_rawgeti(L, list, position + 1);
    Float x = box_operand(L, -1, settings);
    lua_pop(L, 1);
    return x;
}

static Float *push_floats(lua_State *L, int index, const FloatFormat *format, int *count) {
    Float *floats = push_room(L, index, sizeof *floats, count);
    for (int i = 0; i < *count; i++)
        floats[i] = list_operand(L, index, i, (Settings){.format = format});
    return floats;
}

// (expression, names, values, format, rounding) gives the exact and the rounded result.
static int calc(lua_State *L) {
    lua_settop(L, 5);
    const char *text = box_string(L, 1, N_("an expression"));
    Settings settings = box_read_settings(L, 4, (Settings){.format = FORMAT_FP32});
    int count;
    Variable *variables = push_room(L, 2, sizeof *variables, &count);
    luaL_checktype(L, 3, LUA_TTABLE);
    luaL_checkstack(L, 2 * count + LUA_MINSTACK, _("too many variables"));
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 2, i + 1);
        const char *name = box_string(L, -1, N_("a variable's name"));
        lua_rawgeti(L, 3, i + 1);
        const FloatBox *box = luaL_testudata(L, -1, FLOAT_TYPE);
        box = box ? box : box_to_float(L, -1, settings);
        // A bit pattern's text means something else in another format.
        bool typed = box->result.value.format == settings.format ||
                     exact_parse(box->text, box_scratch(), NULL);
        variables[i] =
            (Variable){name, NULL, *box->text && typed ? box->text : NULL, box->result.value};
    }
    Scope scope = {settings.format, settings.rounding, variables, count, !lua_isnil(L, 4)};
    GError *error = NULL;
    Expression *expression = expression_evaluate(text, &scope, &error);
    if (!expression)
        box_fail_in_text(L, error, text);
    FloatResult result = expression->result;
    exact_set(box_scratch(), &expression_root(expression)->exact);
    Rounding next = settings.rounding;
    for (int i = 0; i < expression->count; i++)
        next = rounding_next(next);
    expression_free(expression);
    box_push_exact(L, box_scratch());
    box_push_float(L, result, next, NULL);
    return 2;
}

static bool has_pattern(const Expression *expression) {
    for (int i = 0; i < expression->count; i++)
        if (expression->nodes[i].pattern)
            return true;
    return false;
}

// A second result says whether the arithmetic of a language has rounded the value.
static int value_of(lua_State *L) {
    const char *text = box_string(L, 1, N_("an expression"));
    if (exact_parse(text, box_scratch(), NULL))
        return box_push_exact(L, box_scratch());
    GError *error = NULL;
    Expression *expression = expression_evaluate(text, &(Scope){.format = FORMAT_FP64}, &error);
    if (!expression)
        box_fail_in_text(L, error, text);
    const ExpressionNode *root = expression_root(expression);
    bool pattern = has_pattern(expression);
    const Exact *value = expression->dialect == DIALECT_PLAIN ? &root->exact : &root->value;
    bool rounded = value->kind != root->exact.kind ||
                   (exact_is_ordered(value) && exact_compare(value, &root->exact) != 0);
    exact_set(box_scratch(), value);
    expression_free(expression);
    if (pattern)
        box_fail(L, _("a bit pattern has no value without a format"));
    box_push_exact(L, box_scratch());
    lua_pushboolean(L, rounded);
    return 2;
}

// (like, list, start, term, count, method): `like` is a float with the settings, and either the
// list or the term is nil. With no method, the sum is exact.
static int sum(lua_State *L) {
    lua_settop(L, 6);
    Settings settings = box_settings_of(L, 1);
    Terms terms = {.format = settings.format, .has_start = !lua_isnil(L, 3)};
    if (terms.has_start)
        terms.start = box_operand(L, 3, settings).bits;
    if (lua_isnil(L, 2)) {
        lua_Integer count = luaL_checkinteger(L, 5);
        if (count < 0 || (uint64_t)count > SUM_COUNT_LIMIT)
            box_fail(L, _("a sum's count must be from 0 to 1e18"));
        terms.term = box_operand(L, 4, settings).bits;
        terms.count = (uint64_t)count;
    } else {
        int count;
        uint64_t *list = push_room(L, 2, sizeof *list, &count);
        for (int i = 0; i < count; i++)
            list[i] = list_operand(L, 2, i, settings).bits;
        terms.list = list;
        terms.count = (uint64_t)count;
    }
    if (lua_isnil(L, 6)) {
        sum_exactly(&terms, box_scratch());
        return box_push_exact(L, box_scratch());
    }
    SumMethod method;
    FloatResult result;
    GError *error = NULL;
    if (!sum_method_find(box_string(L, 6, N_("a method")), &method, &error) ||
        !sum_terms(&terms, method, settings.rounding, &result, &error))
        box_fail_with(L, error);
    // The additions have used the seeds that follow, so the result starts on others.
    Rounding next =
        rounding_next(rounding_join(settings.rounding, rounding_next(settings.rounding)));
    return box_push_float(L, result, next, NULL);
}

static int block(lua_State *L) {
    GError *error = NULL;
    const BlockScheme *scheme = block_scheme_find(box_string(L, 2, N_("a block format")), &error);
    if (!scheme)
        box_fail_with(L, error);
    int count;
    BlockElement *elements = push_room(L, 1, sizeof *elements, &count);
    Float *values = lua_newuserdatauv(L, count * sizeof *values, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 1, i + 1);
        values[i] = box_operand(L, -1, box_settings_of(L, -1));
        lua_pop(L, 1);
    }
    Float tensor_scale = block_quantise(scheme, values, count, elements);
    lua_createtable(L, count, 2);
    field_set_integer(L, "size", scheme->size);
    field_set_float(L, "tensor_scale", tensor_scale);
    for (int i = 0; i < count; i++) {
        lua_newtable(L);
        field_set_float(L, "scale", elements[i].scale);
        field_set_float(L, "element", elements[i].element);
        field_set_float(L, "value", float_from_double(elements[i].value));
        field_set_boolean(L, "clamped", elements[i].flags & FLAG_OVERFLOW);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int dot(lua_State *L) {
    GError *error = NULL;
    const TensorModel *model = tensor_model_find(box_string(L, 4, N_("a tensor core")), &error);
    if (!model)
        box_fail_with(L, error);
    int a_count, b_count;
    const Float *a = push_floats(L, 1, FORMAT_FP16, &a_count);
    const Float *b = push_floats(L, 2, FORMAT_FP16, &b_count);
    if (a_count != b_count)
        box_fail(L, _("a dot product needs lists of one length, not %d and %d"), a_count, b_count);
    Float c = box_operand(L, 3, (Settings){.format = FORMAT_FP32});
    return push_plain(L, tensor_dot(model, a, b, a_count, c));
}

static int narrow(lua_State *L) {
    return box_push_text(L, narrow_arithmetic(g_strdup(box_string(L, 1, N_("text")))));
}

int numbers_open(lua_State *L) {
    static const luaL_Reg functions[] = {{"float", new_float},
                                         {"exact", new_exact},
                                         {"double", new_double},
                                         {"fma", fused},
                                         {"format_facts", format_facts},
                                         {"all_formats", all_formats},
                                         {"calc", calc},
                                         {"value_of", value_of},
                                         {"narrow", narrow},
                                         {"sum", sum},
                                         {"block", block},
                                         {"tensor_dot", dot},
                                         {NULL, NULL}};
    float_type_define(L);
    exact_type_define(L);
    luaL_newlib(L, functions);
    return 1;
}
