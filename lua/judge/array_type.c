#include "lua/judge/array_type.h"

#include "kernels/base/language.h"
#include "kernels/ladder/softmax_reference.h"
#include "lua/convert.h"
#include "lua/numbers/boxes.h"
#include "lua/watchdog.h"

#include <math.h>

#define ARRAY_TYPE "fplab.array"
#define SOFTMAX_TYPE "fplab.expectation"
#define ARRAY_BYTES_LIMIT ((size_t)1 << 31)

Buffer *array_check(lua_State *lua, int index) {
    return luaL_checkudata(lua, index, ARRAY_TYPE);
}

Buffer *array_push(lua_State *lua) {
    Buffer *array = lua_newuserdatauv(lua, sizeof *array, 0);
    *array = (Buffer){0};
    luaL_setmetatable(lua, ARRAY_TYPE);
    return array;
}

static int new_array(lua_State *lua) {
    const BufferRequest *request = convert_decode(lua, 1, &buffer_request_codec);
    GError *error = NULL;
    watchdog_stop();
    bool made = buffer_make(request, 0, ARRAY_BYTES_LIMIT, array_push(lua), &error);
    watchdog_resume();
    if (!made)
        box_fail_with(lua, error);
    return 1;
}

static int array_free(lua_State *lua) {
    Buffer *array = array_check(lua, 1);
    buffer_clear(array);
    array->count = 0;
    return 0;
}

static int array_length(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)array_check(lua, 1)->count);
    return 1;
}

static void *element_at(lua_State *lua, const Buffer *array, lua_Integer index) {
    if ((size_t)index >= array->count)
        box_fail(lua, _("the index %lld is outside the array, whose indices go from 0 to %lld"),
                 (long long)index, (long long)array->count - 1);
    return (char *)array->bytes + index * array->type->size;
}

static int array_get(lua_State *lua) {
    if (lua_type(lua, 2) == LUA_TSTRING) {
        lua_gettable(lua, lua_upvalueindex(1));
        return 1;
    }
    // Only an array has this metatable, and it is locked, so the slow check is not needed.
    const Buffer *array = lua_touserdata(lua, 1);
    Scalar value = element_load(array->type, element_at(lua, array, luaL_checkinteger(lua, 2)));
    value.whole ? lua_pushinteger(lua, value.integer) : lua_pushnumber(lua, value.real);
    return 1;
}

static int array_set(lua_State *lua) {
    const Buffer *array = lua_touserdata(lua, 1);
    Scalar value = {luaL_checknumber(lua, 3), lua_isinteger(lua, 3), lua_tointeger(lua, 3)};
    GError *error = NULL;
    if (!element_store(array->type, value, element_at(lua, array, luaL_checkinteger(lua, 2)),
                       &error))
        box_fail_with(lua, error);
    return 0;
}

static int array_copy(lua_State *lua) {
    const Buffer *array = array_check(lua, 1);
    Buffer *copy = array_push(lua);
    *copy = *array;
    copy->bytes = g_memdup2(array->bytes, buffer_size(array));
    return 1;
}

static int array_digest(lua_State *lua) {
    return box_push_text(lua, buffer_digest(array_check(lua, 1)));
}

// Neumaier's sum, so that a reference stays far better than a kernel at any length.
static int array_sum(lua_State *lua) {
    const Buffer *array = array_check(lua, 1);
    lua_Integer first = luaL_optinteger(lua, 2, 0);
    lua_Integer count = luaL_optinteger(lua, 3, (lua_Integer)array->count - first);
    double sum = 0, lost = 0, sizes = 0;
    for (lua_Integer i = 0; i < count; i++) {
        double term = element_load(array->type, element_at(lua, array, first + i)).real;
        double next = sum + term;
        lost += fabs(sum) >= fabs(term) ? (sum - next) + term : (term - next) + sum;
        sum = next;
        sizes += fabs(term);
    }
    lua_pushnumber(lua, isfinite(sum) ? sum + lost : sum);
    lua_pushnumber(lua, sizes);
    return 2;
}

static int expect_softmax(lua_State *lua) {
    const Buffer *x = array_check(lua, 1);
    lua_Integer n = luaL_optinteger(lua, 2, (lua_Integer)x->count);
    if (n < 1 || x->count % n)
        box_fail(lua, _("the array does not hold a whole number of rows of that length"));
    SoftmaxReference *reference = lua_newuserdatauv(lua, sizeof *reference, 1);
    *reference = (SoftmaxReference){x, (size_t)n, .output = ELEMENT_F32};
    lua_pushvalue(lua, 1);
    lua_setiuservalue(lua, -2, 1);
    luaL_setmetatable(lua, SOFTMAX_TYPE);
    return 1;
}

static int call_softmax(lua_State *lua) {
    SoftmaxReference *reference = luaL_checkudata(lua, 1, SOFTMAX_TYPE);
    lua_Integer index = luaL_checkinteger(lua, 2);
    element_at(lua, reference->x, index);
    Expected expected;
    softmax_expected((size_t)index, &expected, reference);
    lua_pushnumber(lua, expected.value);
    return 1;
}

// The stack is that of `compare`.
static bool ask_function(size_t index, Expected *expected, void *context) {
    lua_State *lua = context;
    lua_pushvalue(lua, 2);
    lua_pushinteger(lua, (lua_Integer)index);
    lua_call(lua, 1, 2);
    bool free = lua_isboolean(lua, -2) && !lua_toboolean(lua, -2);
    if (!free && lua_type(lua, -2) != LUA_TNUMBER)
        box_fail(lua, _("the reference gave %s for element %lld, and must give a Lua number"),
                 luaL_typename(lua, -2), (long long)index);
    const ElementType *type = ((const Buffer *)lua_touserdata(lua, 1))->type;
    bool whole = type->kind != ELEMENT_REAL && lua_isinteger(lua, -2);
    int64_t integer = lua_tointeger(lua, -2);
    // To Lua, the upper half of a u64's range is negative.
    double value =
        whole && type->size == 8 ? element_load(type, &integer).real : lua_tonumber(lua, -2);
    *expected = (Expected){value,
                           fabs(luaL_optnumber(lua, -1, value)),
                           lua_tonumber(lua, 4),
                           lua_tonumber(lua, 5),
                           whole,
                           integer};
    lua_pop(lua, 2);
    return !free;
}

static json_t *element_json(const ComparedElement *element) {
    const Expected *expected = &element->expected;
    json_t *actual =
        expected->whole ? json_integer(element->integer) : data_from_real(element->actual);
    json_t *value =
        expected->whole ? json_integer(expected->integer) : data_from_real(expected->value);
    return json_pack("{sI so so so so so sb}", "index", (json_int_t)element->index, "actual",
                     actual, "error", data_from_real(element->error), "expected", value,
                     "tolerance", data_from_real(expected->tolerance), "accuracy",
                     data_from_real(expected->accuracy), "unwritten", element->unwritten);
}

static json_t *comparison_json(const OutputComparison *c) {
    json_t *examples = json_array();
    for (size_t i = 0; i < MIN(c->wrong, COMPARISON_EXAMPLES); i++)
        json_array_append_new(examples, element_json(&c->first_wrong[i]));
    return json_pack(
        "{sI sI sI sI sI sI sI sI sI so so so so so}", "undefined", (json_int_t)c->undefined,
        "compared", (json_int_t)c->compared, "wrong", (json_int_t)c->wrong, "inaccurate",
        (json_int_t)c->inaccurate, "missed_rows", (json_int_t)c->missed_rows, "unwritten",
        (json_int_t)c->unwritten, "not_finite", (json_int_t)c->not_finite, "zeros",
        (json_int_t)c->zeros, "whole", (json_int_t)c->whole, "first_wrong", examples, "worst",
        element_json(&c->worst), "tightest", element_json(&c->tightest), "max_abs_error",
        data_from_real(c->max_abs_error), "largest_expected", data_from_real(c->largest_expected));
}

static int compare(lua_State *lua) {
    const Buffer *actual = array_check(lua, 1);
    size_t row_length = (size_t)MAX(luaL_checkinteger(lua, 3), 1);
    SoftmaxReference *softmax = luaL_testudata(lua, 2, SOFTMAX_TYPE);
    if (softmax && softmax->x->count != actual->count)
        box_fail(lua, _("a softmax's input and output must have the same length"));
    lua_settop(lua, 5);
    OutputComparison comparison;
    if (softmax) {
        softmax->output = actual->type;
        watchdog_stop();
        comparison = compare_array(actual, row_length, softmax_expected, softmax);
        watchdog_resume();
    } else {
        comparison = compare_array(actual, row_length, ask_function, lua);
    }
    json_t *json = comparison_json(&comparison);
    if (softmax)
        json_object_set_new(json, "softmax_length", json_integer((json_int_t)softmax->n));
    return convert_push_new(lua, json);
}

static void define(lua_State *lua, const char *name, const luaL_Reg *operators) {
    luaL_newmetatable(lua, name);
    luaL_setfuncs(lua, operators, 0);
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, "__metatable");
}

void array_type_define(lua_State *lua) {
    static const luaL_Reg operators[] = {
        {"__gc", array_free}, {"__len", array_length}, {"__newindex", array_set}, {NULL, NULL}};
    static const luaL_Reg methods[] = {
        {"copy", array_copy}, {"digest", array_digest}, {"sum", array_sum}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"array", new_array},
                                         {"compare", compare},
                                         {"expect_softmax", expect_softmax},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
    define(lua, ARRAY_TYPE, operators);
    luaL_newlib(lua, methods);
    lua_pushcclosure(lua, array_get, 1);
    lua_setfield(lua, -2, "__index");
    define(lua, SOFTMAX_TYPE, (const luaL_Reg[]){{"__call", call_softmax}, {NULL, NULL}});
    lua_pop(lua, 2);
}
