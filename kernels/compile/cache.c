#include "kernels/compile/cache.h"

#include "kernels/base/codec.h"
#include "kernels/base/keeper.h"
#include "kernels/base/system.h"

#include <glib/gstdio.h>
#include <time.h>
#include <utime.h>

enum { UNUSED_SECONDS = 30 * 24 * 3600 };

typedef struct {
    LIST(CacheIngredient) ingredients;
    const char *ptx;
    const char *object; // in base 64
} Entry;

static const Codec ingredient_codec =
    RECORD(CacheIngredient, NULL, FIELD(CacheIngredient, path, .required = true),
           FIELD(CacheIngredient, mark, .required = true), FIELD(CacheIngredient, by_content));
static const Codec entry_codec =
    RECORD(Entry, NULL, FIELD_LIST(Entry, ingredients, &ingredient_codec, .required = true),
           FIELD(Entry, ptx), FIELD(Entry, object));

static char *cache_path(const char *key) {
    static char *brief;
    if (g_str_has_prefix(key, CACHE_BRIEFLY) && (brief = brief ?: keeper_folder_new(NULL)))
        return g_build_filename(brief, key, NULL);
    return g_build_filename(g_get_user_cache_dir(), "fplab", "compiled", key, NULL);
}

static char *mark_of(const char *path, bool by_content) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (!by_content || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &bytes, &size, NULL))
        return g_strdup_printf("%lld", (long long)system_file_stamp(path));
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
}

static void ingredient_clear(void *pointer) {
    CacheIngredient *ingredient = pointer;
    g_free((char *)ingredient->path);
    g_free((char *)ingredient->mark);
}

GArray *cache_ingredients_new(void) {
    GArray *ingredients = g_array_new(false, false, sizeof(CacheIngredient));
    g_array_set_clear_func(ingredients, ingredient_clear);
    return ingredients;
}

// A path need not be UTF-8, as JSON must be.
void cache_note(GArray *ingredients, const char *path, bool by_content) {
    CacheIngredient ingredient = {g_strescape(path, NULL), mark_of(path, by_content), by_content};
    g_array_append_val(ingredients, ingredient);
}

static bool is_unchanged(const CacheIngredient *ingredient) {
    g_autofree char *path = g_strcompress(ingredient->path);
    g_autofree char *mark = mark_of(path, ingredient->by_content);
    return g_str_equal(mark, ingredient->mark);
}

static void forget_unused(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_stat(path, &status) == 0 && time(NULL) - status.st_mtime > UNUSED_SECONDS)
            g_remove(path);
    }
}

static char *store(const char *key, const char *bytes, gssize size, int mode) {
    g_autofree char *path = cache_path(key), *folder = g_path_get_dirname(path);
    forget_unused(folder);
    GFileSetContentsFlags whole = G_FILE_SET_CONTENTS_CONSISTENT;
    bool stored = g_mkdir_with_parents(folder, 0700) == 0 &&
                  g_file_set_contents_full(path, bytes, size, whole, mode, NULL);
    return stored ? g_steal_pointer(&path) : NULL;
}

void cache_store(const char *key, const GArray *ingredients, const Compiled *compiled) {
    size_t size = 0;
    const guchar *bytes = compiled->object ? g_bytes_get_data(compiled->object, &size) : NULL;
    g_autofree char *object = bytes ? g_base64_encode(bytes, size) : NULL;
    Entry entry = {{(void *)ingredients->data, (int)ingredients->len}, compiled->ptx, object};
    g_autoptr(json_t) json = encode(&entry_codec, &entry);
    g_autofree char *text = json_dumps(json, JSON_COMPACT);
    g_free(store(key, text, -1, 0600));
}

bool cache_find(const char *key, Compiled *compiled) {
    g_autofree char *path = cache_path(key);
    g_autofree char *text = NULL;
    g_autoptr(json_t) json =
        g_file_get_contents(path, &text, NULL, NULL) ? json_loads(text, 0, NULL) : NULL;
    g_autodecoded Entry *entry = json ? decode(&entry_codec, json, NULL) : NULL;
    if (!entry)
        return false;
    for (int i = 0; i < entry->ingredients.count; i++)
        if (!is_unchanged(&entry->ingredients.items[i]))
            return false;
    g_utime(path, NULL);
    size_t size = 0;
    guchar *object = entry->object ? g_base64_decode(entry->object, &size) : NULL;
    *compiled = (Compiled){g_strdup(entry->ptx), object ? g_bytes_new_take(object, size) : NULL};
    return true;
}

static char *store_copy(const char *key, const char *path, const char *suffix) {
    g_autofree char *name = g_strconcat(key, suffix, NULL), *from = g_strconcat(path, suffix, NULL);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    return g_file_get_contents(from, &bytes, &size, NULL) ? store(name, bytes, (gssize)size, 0700)
                                                          : NULL;
}

char *cache_store_program(const char *key, const char *path) {
    g_free(store_copy(key, path, SYSTEM_LINE_TABLES_SUFFIX));
    return store_copy(key, path, "");
}

char *cache_find_program(const char *key) {
    g_autofree char *path = cache_path(key);
    g_autofree char *tables = g_strconcat(path, SYSTEM_LINE_TABLES_SUFFIX, NULL);
    g_utime(tables, NULL);
    bool found = g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) && g_utime(path, NULL) == 0;
    return found ? g_steal_pointer(&path) : NULL;
}
