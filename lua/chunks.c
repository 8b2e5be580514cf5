#include "lua/chunks.h"

#include "kernels/base/paths.h"
#include "kernels/base/stored.h"
#include "lua/layout.h"

#include <lauxlib.h>
#include <string.h>

// Lua forgets a file's frame at a tail call such as `return lab.step { … }`, and an error would
// lose its line. There is no tail call where a variable has yet to be closed.
#define KEEP_FRAME "local fplab_frame <close> = nil; "

// The name is "=" and the file for a course's chunk, and "@" and the file for the library's.
typedef struct {
    char *name, *source;
} Chunk;

static void chunk_clear(Chunk *chunk) {
    g_free(chunk->name);
    g_free(chunk->source);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chunk, chunk_clear)

// Compiled code is left as it is, so that Lua refuses it in plain words.
static Chunk course_chunk(const char *file, const char *source) {
    const char *start = *source == *LUA_SIGNATURE ? "" : KEEP_FRAME;
    return (Chunk){g_strconcat("=", file, NULL), g_strconcat(start, source, NULL)};
}

const char *chunks_course_file(const lua_Debug *function) {
    return function->source[0] == '=' && *function->what != 'C' ? function->source + 1 : NULL;
}

// It has no source when the file cannot be read.
static Chunk library_chunk(const char *file, GError **error) {
    g_autofree char *path = paths_data(file);
    Chunk chunk = {g_strconcat("@", file, NULL), NULL};
    g_file_get_contents(path, &chunk.source, NULL, error);
    return chunk;
}

// Compiled code holds its name, so the name is a part of the digest.
static char *digest_of(Chunk chunk) {
    Digest digest = {0};
    digest_add(&digest, chunk.name, strlen(chunk.name));
    digest_add(&digest, chunk.source, strlen(chunk.source));
    return digest_text(digest);
}

static bool push_stored(lua_State *lua, Chunk chunk) {
    g_autofree char *digest = digest_of(chunk);
    g_autoptr(GBytes) stored = stored_read(digest);
    if (!stored)
        return false;
    gsize size;
    const char *code = g_bytes_get_data(stored, &size);
    if (luaL_loadbufferx(lua, code, size, chunk.name, "b") == LUA_OK)
        return true;
    lua_pop(lua, 1); // another version of Lua compiled it
    return false;
}

static bool push_compiled(lua_State *lua, Chunk chunk) {
    return luaL_loadbufferx(lua, chunk.source, strlen(chunk.source), chunk.name, "t") == LUA_OK;
}

static bool push_chunk(lua_State *lua, Chunk chunk) {
    return push_stored(lua, chunk) || push_compiled(lua, chunk);
}

bool chunks_push_course(lua_State *lua, const char *file, const char *source) {
    g_auto(Chunk) chunk = course_chunk(file, source);
    return push_chunk(lua, chunk);
}

static bool push_library(lua_State *lua, const char *file) {
    g_autoptr(GError) error = NULL;
    g_auto(Chunk) chunk = library_chunk(file, &error);
    if (error)
        lua_pushstring(lua, error->message);
    return !error && push_chunk(lua, chunk);
}

static int run_module(lua_State *lua) {
    const char *name = lua_tostring(lua, 1);
    const char *stem = g_str_equal(name, "fplab") ? "fplab/init" : luaL_gsub(lua, name, ".", "/");
    if (!push_library(lua, lua_pushfstring(lua, "lua/%s.lua", stem)))
        return lua_error(lua);
    lua_call(lua, 0, 1);
    return 1;
}

int chunks_require(lua_State *lua) {
    luaL_requiref(lua, luaL_checkstring(lua, 1), run_module, false);
    return 1;
}

static int append_code(G_GNUC_UNUSED lua_State *lua, const void *piece, size_t size, void *code) {
    g_byte_array_append(code, piece, (guint)size);
    return 0;
}

// `path` is within the program's data.
static Chunk read_chunk(const char *path) {
    if (!g_str_has_prefix(path, "lessons/"))
        return library_chunk(path, NULL);
    g_autofree char *whole = paths_data(path), *source = layout_read(whole, "", NULL);
    return source ? course_chunk(layout_within("lessons", path), source) : (Chunk){0};
}

// A file with a mistake is left out. It shows its error when it is used.
static bool store_file(lua_State *lua, const char *path, const char *folder, GError **error) {
    g_auto(Chunk) chunk = read_chunk(path);
    lua_settop(lua, 0);
    if (!chunk.source || !push_compiled(lua, chunk))
        return true;
    GByteArray *code = g_byte_array_new();
    lua_dump(lua, append_code, code, false);
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(code);
    g_autofree char *digest = digest_of(chunk);
    return stored_write(folder, digest, bytes, error);
}

static bool store_all_in(lua_State *lua, const char *path, const char *folder, GError **error) {
    g_autofree char *whole = paths_data(path);
    g_autoptr(GDir) listing = g_dir_open(whole, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (!(layout_is_lua(name) ? store_file : store_all_in)(lua, inner, folder, error))
            return false;
    }
    return true;
}

bool chunks_store(const char *folder, GError **error) {
    lua_State *lua = luaL_newstate();
    bool stored = store_all_in(lua, "lua/fplab", folder, error) &&
                  store_all_in(lua, "lessons", folder, error);
    lua_close(lua);
    return stored;
}
