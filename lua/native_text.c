#include "lua/native_text.h"

#include "kernels/base/glyph.h"
#include "kernels/base/language.h"
#include "kernels/base/spelling.h"
#include "kernels/float/quantity.h"
#include "lua/comments.h"
#include "lua/numbers/boxes.h"

#include <lauxlib.h>

static int real(lua_State *lua) {
    return box_push_text(lua, real_text(luaL_checknumber(lua, 1)));
}

static int scientific(lua_State *lua) {
    int digits = (int)luaL_checkinteger(lua, 2);
    return box_push_text(lua, real_text_scientific(luaL_checknumber(lua, 1), digits));
}

static int grouped(lua_State *lua) {
    return box_push_text(lua, grouped_text(luaL_checkstring(lua, 1)));
}

static int duration(lua_State *lua) {
    return box_push_text(lua, duration_text(luaL_checknumber(lua, 1)));
}

static int bytes(lua_State *lua) {
    return box_push_text(lua, bytes_text(luaL_checknumber(lua, 1)));
}

static int read_count(lua_State *lua) {
    int64_t count;
    count_parse(luaL_checkstring(lua, 1), &count) ? lua_pushinteger(lua, count) : lua_pushnil(lua);
    return 1;
}

static int width(lua_State *lua) {
    lua_pushinteger(lua, text_width(luaL_checkstring(lua, 1)));
    return 1;
}

static int is_letter(lua_State *lua) {
    gunichar character = (gunichar)luaL_checkinteger(lua, 1);
    lua_pushboolean(lua, g_unichar_isalpha(character) || g_unichar_ismark(character));
    return 1;
}

static int part_of(lua_State *lua) {
    return box_push_text(lua, catalogue_part_of(luaL_checkstring(lua, 1)));
}

static int with_comments_translated(lua_State *lua) {
    return box_push_text(lua, comments_translate(luaL_checkstring(lua, 1)));
}

// The result is left on the stack, and the table at `index` keeps its texts alive.
static const char *const *read_texts(lua_State *lua, int index) {
    size_t count = lua_rawlen(lua, index);
    const char **texts = lua_newuserdatauv(lua, (count + 1) * sizeof *texts, 0);
    for (size_t i = 0; i <= count; i++) {
        lua_rawgeti(lua, index, (lua_Integer)i + 1);
        texts[i] = lua_tostring(lua, -1);
        lua_pop(lua, 1);
    }
    return texts;
}

static int nearest(lua_State *lua) {
    lua_pushstring(lua, spelling_nearest(luaL_checkstring(lua, 1), read_texts(lua, 2)));
    return 1;
}

static int translation(lua_State *lua) {
    const Catalogue *course = lua_touserdata(lua, lua_upvalueindex(1));
    Wording wording = {luaL_checkstring(lua, 2), lua_tostring(lua, 3), luaL_checkinteger(lua, 4),
                       .parts = lua_istable(lua, 5) ? read_texts(lua, 5) : NULL};
    if (lua_isstring(lua, 1))
        wording.one =
            lua_pushfstring(lua, "%s" LANGUAGE_CONTEXT_END "%s", lua_tostring(lua, 1), wording.one);
    lua_pushstring(lua, catalogue_find(wording.parts ? course : language_catalogue(), wording));
    return 1;
}

void native_text_push(lua_State *lua, const Catalogue *catalogue) {
    static const luaL_Reg functions[] = {
        {"real", real},       {"scientific", scientific},
        {"grouped", grouped}, {"duration", duration},
        {"bytes", bytes},     {"read_count", read_count},
        {"width", width},     {"is_letter", is_letter},
        {"nearest", nearest}, {"translation", translation},
        {"part_of", part_of}, {"with_comments_translated", with_comments_translated},
        {NULL, NULL}};
    luaL_newlibtable(lua, functions);
    lua_pushlightuserdata(lua, (void *)catalogue);
    luaL_setfuncs(lua, functions, 1);
    lua_pushboolean(lua, catalogue || !g_str_equal(language_code(), "en"));
    lua_setfield(lua, -2, "translating");
}
