#include "lua/sandbox.h"

#include "kernels/base/language.h"
#include "kernels/worker/job.h"
#include "lua/chunks.h"
#include "lua/convert.h"
#include "lua/native_text.h"
#include "lua/numbers/boxes.h"
#include "lua/numbers/numbers.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

const char *sandbox_place(lua_State *lua, int *line) {
    lua_Debug frame;
    for (int level = 0; level < 200 && lua_getstack(lua, level, &frame); level++) {
        if (lua_getinfo(lua, "Sl", &frame) && chunks_course_file(&frame)) {
            *line = frame.currentline;
            return chunks_course_file(&frame);
        }
    }
    return NULL;
}

static int native_place(lua_State *lua) {
    int line = 0;
    const char *file = sandbox_place(lua, &line);
    if (lua_isfunction(lua, 1)) {
        lua_Debug function;
        lua_pushvalue(lua, 1);
        lua_getinfo(lua, ">S", &function);
        file = chunks_course_file(&function);
        line = function.linedefined;
    }
    bool known = file && line > 0;
    lua_pushstring(lua, known ? file : NULL);
    known ? lua_pushinteger(lua, line) : lua_pushnil(lua);
    return 2;
}

static int native_compile(lua_State *lua) {
    if (!chunks_push_course(lua, luaL_checkstring(lua, 2), luaL_checkstring(lua, 1)))
        return lua_error(lua);
    lua_pushvalue(lua, 3);
    lua_setupvalue(lua, -2, 1);
    return 1;
}

// Sends the first argument to the program, under the name `field`.
static Channel *send_argument(lua_State *lua, const char *field) {
    Channel *parent = lua_touserdata(lua, lua_upvalueindex(1));
    const char *text = luaL_checkstring(lua, 1);
    g_autoptr(json_t) message = json_pack("{so}", field, data_from_text(text));
    channel_send(parent, message);
    return parent;
}

static int native_print(lua_State *lua) {
    send_argument(lua, "printed");
    return 0;
}

static int push_answer(lua_State *lua, Channel *parent) {
    json_t *answer = NULL;
    channel_receive(parent, -1, &answer);
    return convert_push_new(lua, answer);
}

static int native_read_module(lua_State *lua) {
    return push_answer(lua, send_argument(lua, "require"));
}

static int native_read_array(lua_State *lua) {
    Channel *parent = lua_touserdata(lua, lua_upvalueindex(1));
    if (!parent)
        return luaL_error(lua, "%s", _("only a lesson can call lab.read_array"));
    json_t *message = json_pack("{so}", "array", convert_to_json(lua, 1, NULL));
    luaL_argcheck(lua, message, 1, "not plain data");
    channel_send(parent, message);
    json_decref(message);
    return push_answer(lua, parent);
}

static int native_fingerprint(lua_State *lua) {
    GError *error = NULL;
    json_t *value = convert_to_json(lua, 1, &error);
    if (!value)
        box_fail_with(lua, error);
    char *text = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    json_decref(value);
    lua_pushstring(lua, text);
    free(text);
    return 1;
}

static int native_job_mistake(lua_State *lua) {
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) job = convert_to_json(lua, 1, &error);
    decoded_free(job ? job_decode(job, &error) : NULL);
    lua_pushstring(lua, error ? error->message : NULL);
    return 1;
}

static void offer_natives(lua_State *lua, Channel *parent, const Catalogue *catalogue) {
    static const luaL_Reg functions[] = {{"place", native_place},
                                         {"compile", native_compile},
                                         {"print", native_print},
                                         {"read_module", native_read_module},
                                         {"read_array", native_read_array},
                                         {"fingerprint", native_fingerprint},
                                         {"job_mistake", native_job_mistake},
                                         {NULL, NULL}};
    lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    luaL_newlibtable(lua, functions);
    lua_pushlightuserdata(lua, parent);
    luaL_setfuncs(lua, functions, 1);
    lua_setfield(lua, -2, "fplab.native");
    native_text_push(lua, catalogue);
    lua_setfield(lua, -2, "fplab.native.text");
    luaL_requiref(lua, "fplab.native.numbers", numbers_open, false);
}

lua_State *sandbox_new(Channel *parent, const Catalogue *catalogue) {
    lua_State *lua = luaL_newstate();
    static const luaL_Reg standard[] = {{LUA_GNAME, luaopen_base},
                                        {LUA_STRLIBNAME, luaopen_string},
                                        {LUA_TABLIBNAME, luaopen_table},
                                        {LUA_MATHLIBNAME, luaopen_math},
                                        {LUA_UTF8LIBNAME, luaopen_utf8}};
    for (size_t i = 0; i < G_N_ELEMENTS(standard); i++)
        luaL_requiref(lua, standard[i].name, standard[i].func, true);
    offer_natives(lua, parent, catalogue);

    static const char *const withheld[] = {"dofile", "loadfile", "load", "print", "warn"};
    for (size_t i = 0; i < G_N_ELEMENTS(withheld); i++) {
        lua_pushnil(lua);
        lua_setglobal(lua, withheld[i]);
    }
    lua_getglobal(lua, LUA_STRLIBNAME);
    lua_pushnil(lua);
    lua_setfield(lua, -2, "dump");
    lua_register(lua, "require", chunks_require);
    lua_settop(lua, 0);
    return lua;
}

static int call_module(lua_State *lua) {
    lua_getglobal(lua, "require");
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 1);
    convert_push(lua, lua_touserdata(lua, 2));
    lua_call(lua, 1, 1);
    return 1;
}

json_t *sandbox_call(lua_State *lua, const char *module, const json_t *request) {
    g_autoptr(GError) error = NULL;
    json_t *reply = NULL;
    lua_settop(lua, 0);
    lua_pushcfunction(lua, call_module);
    lua_pushstring(lua, module);
    lua_pushlightuserdata(lua, (void *)request);
    if (lua_pcall(lua, 2, 1, 0) == LUA_OK)
        reply = convert_to_json(lua, -1, &error);
    else
        fail(&error, "%s", lua_isstring(lua, -1) ? lua_tostring(lua, -1) : _("an unnamed error"));
    return reply ? reply : json_pack("{so}", "error", data_from_text(error->message));
}
