// What floats and exact numbers have in common: operators, comparison and ways to be shown.
#include "kernels/base/language.h"
#include "kernels/float/print.h"
#include "kernels/float/quantity.h"
#include "lua/numbers/boxes.h"

#include <string.h>

static bool is_exact(lua_State *L, int index) {
    return luaL_testudata(L, index, EXACT_TYPE) != NULL;
}

// The upvalue is the operation. One exact operand makes the whole of it exact.
static int operate(lua_State *L) {
    Operation operation = (Operation)lua_tointeger(L, lua_upvalueindex(1));
    lua_settop(L, operation_arity(operation));
    return is_exact(L, 1) || is_exact(L, 2) ? exact_type_operate(L, operation)
                                            : float_type_operate(L, operation);
}

enum { UNORDERED = 2 };

static int compare(lua_State *L) {
    const Exact *a = box_to_exact(L, 1), *b = box_to_exact(L, 2);
    return exact_is_ordered(a) && exact_is_ordered(b) ? exact_compare(a, b) : UNORDERED;
}

static int push_boolean(lua_State *L, bool value) {
    lua_pushboolean(L, value);
    return 1;
}

static int equals(lua_State *L) {
    return push_boolean(L, compare(L) == 0);
}

static int less(lua_State *L) {
    return push_boolean(L, compare(L) < 0);
}

static int less_or_equal(lua_State *L) {
    return push_boolean(L, compare(L) <= 0);
}

static int is_finite(lua_State *L) {
    return push_boolean(L, box_to_exact(L, 1)->kind == EXACT_FINITE);
}

static int is_zero(lua_State *L) {
    return push_boolean(L, exact_is_zero(box_to_exact(L, 1)));
}

static int is_negative(lua_State *L) {
    return push_boolean(L, box_to_exact(L, 1)->negative);
}

static int to_exact(lua_State *L) {
    box_to_exact(L, 1);
    lua_settop(L, 1);
    return 1;
}

static int to_format(lua_State *L) {
    box_to_float(L, 1, box_read_settings(L, 2, box_settings_of(L, 1)));
    lua_settop(L, 1);
    return 1;
}

static int to_number(lua_State *L) {
    const FloatBox *box = luaL_testudata(L, 1, FLOAT_TYPE);
    lua_pushnumber(L,
                   box ? float_to_double(box->result.value) : exact_to_double(box_to_exact(L, 1)));
    return 1;
}

static int exponent(lua_State *L) {
    const FloatBox *box = luaL_testudata(L, 1, FLOAT_TYPE);
    if (box && float_class(box->result.value) == FLOAT_NORMAL) {
        lua_pushinteger(L, float_unpack(box->result.value).exponent);
        return 1;
    }
    const Exact *x = box_to_exact(L, 1);
    if (x->kind == EXACT_FINITE && !exact_is_zero(x))
        lua_pushinteger(L, exact_exponent(x));
    else
        lua_pushnil(L);
    return 1;
}

static int to_string(lua_State *L) {
    enum { PROSE_DIGITS = 20 };
    return box_push_text(L, is_exact(L, 1) ? exact_text_cut(box_to_exact(L, 1), PROSE_DIGITS)
                                           : float_text(box_float(L, 1)->result.value));
}

static int join(lua_State *L) {
    lua_settop(L, 2);
    luaL_tolstring(L, 1, NULL);
    luaL_tolstring(L, 2, NULL);
    lua_concat(L, 2);
    return 1;
}

// 0 unless the text is a sensible count of digits.
static int digit_count(const char *text) {
    guint64 count = 0;
    return g_ascii_string_to_unsigned(text, 10, 1, 1000, &count, NULL) ? (int)count : 0;
}

static int show(lua_State *L) {
    static const struct {
        const char *name;
        char *(*print)(Float);
    } float_styles[] = {{"shortest", float_text_shortest},
                        {"bits", float_text_bits},
                        {"binary", float_text_binary},
                        {"hex", float_text_hex}};
    if (lua_isnoneornil(L, 2))
        return to_string(L);
    const char *style = lua_isinteger(L, 2) ? lua_tostring(L, 2) : box_string(L, 2, N_("a style"));
    for (size_t i = 0; i < G_N_ELEMENTS(float_styles); i++)
        if (strcmp(style, float_styles[i].name) == 0) {
            if (is_exact(L, 1))
                box_fail(L, _("the style `%s` needs a float, and this is an exact number"), style);
            return box_push_text(L, float_styles[i].print(box_float(L, 1)->result.value));
        }
    const Exact *x = box_to_exact(L, 1);
    const char *after_percent =
        g_str_has_prefix(style, "percent") ? style + strlen("percent") : "x";
    if (strcmp(style, "exact") == 0)
        return box_push_text(L, exact_text(x));
    if (strcmp(style, "power") == 0)
        return box_push_text(L, exact_text_power(x));
    if (!*after_percent || digit_count(after_percent))
        return box_push_text(
            L, percent_text_digits(x, *after_percent ? digit_count(after_percent) : 3));
    if (!digit_count(style))
        box_fail(L,
                 _("there is no style `%.40s`; the styles are exact, shortest, bits, binary, hex, "
                   "power, percent, or a count of digits"),
                 style);
    return box_push_text(L, exact_text_digits(x, digit_count(style)));
}

static void set_operation(lua_State *L, const char *name, Operation operation) {
    lua_pushinteger(L, operation);
    lua_pushcclosure(L, operate, 1);
    lua_setfield(L, -2, name);
}

void box_define_type(lua_State *L, const char *name, const luaL_Reg *operators,
                     const luaL_Reg *methods) {
    static const luaL_Reg shared_operators[] = {{"__eq", equals},        {"__lt", less},
                                                {"__le", less_or_equal}, {"__tostring", to_string},
                                                {"__concat", join},      {NULL, NULL}};
    static const luaL_Reg shared_methods[] = {
        {"equals", equals},  {"is_finite", is_finite},     {"is_zero", is_zero},
        {"exact", to_exact}, {"is_negative", is_negative}, {"exponent", exponent},
        {"to", to_format},   {"tonumber", to_number},      {"show", show},
        {NULL, NULL}};
    luaL_newmetatable(L, name);
    luaL_setfuncs(L, shared_operators, 0);
    luaL_setfuncs(L, operators, 0);
    set_operation(L, "__add", OP_ADD);
    set_operation(L, "__sub", OP_SUBTRACT);
    set_operation(L, "__mul", OP_MULTIPLY);
    set_operation(L, "__div", OP_DIVIDE);
    set_operation(L, "__unm", OP_NEGATE);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable");

    lua_newtable(L);
    luaL_setfuncs(L, shared_methods, 0);
    luaL_setfuncs(L, methods, 0);
    set_operation(L, "sqrt", OP_SQRT);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}
