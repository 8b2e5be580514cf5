// The methods of a float.
#include "kernels/float/json.h"
#include "kernels/float/measure.h"
#include "lua/convert.h"
#include "lua/numbers/boxes.h"
#include "lua/numbers/fields.h"

#include <math.h>

static Float self(lua_State *L) {
    return box_float(L, 1)->result.value;
}

// Pushes a float that goes on rounding as the first argument does.
static int push_like_self(lua_State *L, Float x) {
    return box_push_float(L, (FloatResult){x, 0}, box_float(L, 1)->rounding, NULL);
}

// The first float among the operands says how the others are read, and how the result is rounded.
static Settings read_operands(lua_State *L, int count, Float *operands) {
    lua_settop(L, count);
    int first = 1;
    while (first < count && !luaL_testudata(L, first, FLOAT_TYPE))
        first++;
    Settings settings = box_settings_of(L, first);
    Settings joined = settings;
    for (int i = 1; i <= count; i++) {
        if (i > first)
            joined.rounding = rounding_join(joined.rounding, box_settings_of(L, i).rounding);
        operands[i - 1] = box_operand(L, i, settings);
    }
    return joined;
}

int float_type_operate(lua_State *L, Operation operation) {
    Float operands[3];
    FloatTrace trace;
    Rounding rounding = read_operands(L, operation_arity(operation), operands).rounding;
    return box_push_float(L, float_operate(operation, operands, rounding, &trace),
                          rounding_next(rounding), NULL);
}

static int add_unguarded(lua_State *L) {
    Float x[2];
    FloatTrace trace;
    Rounding rounding = read_operands(L, 2, x).rounding;
    return box_push_float(L, float_add_unguarded(OP_ADD, x[0], x[1], rounding, &trace), rounding,
                          NULL);
}

static int exponential(lua_State *L) {
    return float_type_operate(L, OP_EXP);
}

static int absolute(lua_State *L) {
    return push_like_self(L, float_abs(self(L)));
}

static int next(lua_State *L) {
    return push_like_self(L, float_next(self(L)));
}

static int previous(lua_State *L) {
    return push_like_self(L, float_previous(self(L)));
}

static int ulp(lua_State *L) {
    Float x = self(L);
    if (!float_is_finite(x))
        return push_like_self(L, float_abs(x));
    RoundTrace trace;
    float_round(x.format, (Rounding){0},
                (Binary){.significand = 1, .exponent = float_ulp_exponent(x)}, &trace);
    return push_like_self(L, trace.result.value);
}

static int typed(lua_State *L) {
    const FloatBox *box = box_float(L, 1);
    Conversion conversion;
    if (!float_parse_traced(box->text, self(L).format, box->rounding, &conversion, box_scratch(),
                            NULL))
        exact_set_float(box_scratch(), self(L));
    return box_push_exact(L, box_scratch());
}

// The second argument, or else the number as typed.
static const Exact *reference(lua_State *L) {
    if (lua_isnoneornil(L, 2)) {
        lua_settop(L, 1);
        typed(L);
    }
    return box_to_exact(L, 2);
}

static int error_ulp(lua_State *L) {
    lua_pushnumber(L, fabs(measure_error_ulp(self(L), reference(L))));
    return 1;
}

static int relative_error(lua_State *L) {
    Float x = self(L);
    const Exact *truth = reference(L);
    Exact *error = box_scratch();
    measure_error(error, x, truth);
    if (!exact_is_zero(error)) {
        exact_set_float(error, x);
        exact_subtract(error, error, truth);
        exact_divide(error, error, truth);
    }
    exact_abs(error, error);
    return box_push_exact(L, error);
}

static int same(lua_State *L) {
    Float x = self(L);
    const FloatBox *other = luaL_testudata(L, 2, FLOAT_TYPE);
    Float y = other ? other->result.value : box_operand(L, 2, box_settings_of(L, 1));
    lua_pushboolean(L, x.format == y.format && x.bits == y.bits);
    return 1;
}

static int bits(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)self(L).bits);
    return 1;
}

static int fields(lua_State *L) {
    FloatFields stored = float_fields(self(L));
    lua_newtable(L);
    field_set_integer(L, "sign", (lua_Integer)stored.sign);
    field_set_integer(L, "exponent", (lua_Integer)stored.exponent);
    field_set_integer(L, "fraction", (lua_Integer)stored.fraction);
    field_set_integer(L, "exponent_bits", stored.exponent_bits);
    field_set_integer(L, "fraction_bits", stored.fraction_bits);
    return 1;
}

static int class_name(lua_State *L) {
    lua_pushstring(L, float_class_name(float_class(self(L))));
    return 1;
}

static int format_name(lua_State *L) {
    lua_pushstring(L, self(L).format->name);
    return 1;
}

static int flags(lua_State *L) {
    unsigned raised = box_float(L, 1)->result.flags;
    lua_createtable(L, 0, FLAG_COUNT);
    for (int i = 0; i < FLAG_COUNT; i++)
        field_set_boolean(L, float_flag_name(i), raised >> i & 1);
    return 1;
}

static int rounding_table(lua_State *L) {
    Rounding rounding = box_float(L, 1)->rounding;
    lua_newtable(L);
    field_set_string(L, "mode", rounding_name(rounding.mode));
    field_set_boolean(L, "saturate", rounding.saturate);
    field_set_boolean(L, "ftz", rounding.ftz);
    if (rounding.mode == ROUND_STOCHASTIC)
        field_set_integer(L, "seed", (lua_Integer)rounding.seed);
    return 1;
}

static int data(lua_State *L) {
    const FloatBox *box = box_float(L, 1);
    Number number = {box->result.value, box->rounding, *box->text ? box->text : NULL};
    return convert_push_new(L, number_to_json(number));
}

void float_type_define(lua_State *L) {
    static const luaL_Reg operators[] = {{"__data", data}, {NULL, NULL}};
    static const luaL_Reg methods[] = {{"add_unguarded", add_unguarded},
                                       {"exp", exponential},
                                       {"abs", absolute},
                                       {"next", next},
                                       {"previous", previous},
                                       {"ulp", ulp},
                                       {"typed", typed},
                                       {"error_ulp", error_ulp},
                                       {"relative_error", relative_error},
                                       {"same", same},
                                       {"bits", bits},
                                       {"fields", fields},
                                       {"class", class_name},
                                       {"format", format_name},
                                       {"flags", flags},
                                       {"rounding", rounding_table},
                                       {NULL, NULL}};
    box_define_type(L, FLOAT_TYPE, operators, methods);
}
