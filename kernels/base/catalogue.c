#include "kernels/base/catalogue.h"

#include "kernels/base/paths.h"
#include "kernels/base/stored.h"
#include "kernels/base/translation.h"

#include <string.h>

// A translation is these texts in a row, each with its NUL. One that is not there is empty.
enum { NAME, ENGLISH_MANY, PART, FOR_ONE, FOR_MANY, SUITS_PRINTF, TEXT_COUNT };

typedef struct Entry {
    const char *texts[TEXT_COUNT];
    const struct Entry *namesake; // the next one with this name
} Entry;

struct Catalogue {
    GBytes *bytes;
    GArray *entries;
    GHashTable *by_name;
};

static void add_if_catalogue(GPtrArray *files, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (name[0] != '.' && g_str_has_suffix(name, ".po") &&
        g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(files, g_steal_pointer(&path));
}

GPtrArray *catalogue_files(const char *locale, const char *code) {
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *whole = g_strconcat(code, ".po", NULL);
    add_if_catalogue(files, locale, whole);
    g_autofree char *folder = g_build_filename(locale, code, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        add_if_catalogue(files, folder, name);
    g_ptr_array_sort(files, path_order);
    return files;
}

void catalogue_list_languages(const char *locale, GPtrArray *codes) {
    g_autoptr(GDir) listing = g_dir_open(locale, 0, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *code = g_strndup(name, strcspn(name, "."));
        if (g_ptr_array_find_with_equal_func(codes, code, g_str_equal, NULL))
            continue;
        g_autoptr(GPtrArray) files = catalogue_files(locale, code);
        if (*code && files->len > 0)
            g_ptr_array_add(found, (char *)g_intern_string(code));
    }
    g_ptr_array_sort(found, path_order);
    for (guint i = 0; i < found->len; i++)
        if (!g_ptr_array_find_with_equal_func(codes, found->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(codes, found->pdata[i]);
}

char *catalogue_part_of(const char *source_file) {
    const char *end = strchr(source_file, '/') ?: strrchr(source_file, '.');
    return end ? g_strndup(source_file, end - source_file) : g_strdup(source_file);
}

// Empty for locale/CODE.po, which serves every part.
static char *part_served_by(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    return g_str_has_suffix(folder, "/locale") ? g_strdup("") : catalogue_part_of(name);
}

char *catalogue_digest(const GPtrArray *files) {
    Digest digest = {0};
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *part = part_served_by(files->pdata[i]);
        digest_add(&digest, part, strlen(part) + 1);
        digest_add_file(&digest, files->pdata[i], TRANSLATION_FILE_LIMIT);
    }
    return digest_text(digest);
}

static void append_entry(GString *bytes, const char *const *texts) {
    for (int i = 0; i < TEXT_COUNT; i++)
        g_string_append_c(g_string_append(bytes, texts[i] ?: ""), '\0');
}

static void compile_message(GString *bytes, po_message_t message, const char *part) {
    g_autofree char *fault = NULL;
    if (po_message_is_obsolete(message) || po_message_is_fuzzy(message) ||
        !translation_is_written(message) || (fault = translation_markup_fault(message)))
        return;
    g_autofree char *name = translation_name(message), *unwrapped = translation_unwrapped(name);
    const char *texts[TEXT_COUNT] = {
        [NAME] = name,
        [ENGLISH_MANY] = po_message_msgid_plural(message),
        [PART] = part,
        [FOR_ONE] = po_message_msgstr(message),
        [FOR_MANY] = po_message_msgstr_plural(message, 1),
        [SUITS_PRINTF] = translation_suits_printf(message) ? "1" : NULL,
    };
    append_entry(bytes, texts);
    texts[NAME] = unwrapped;
    texts[SUITS_PRINTF] = NULL;
    if (!g_str_equal(name, unwrapped))
        append_entry(bytes, texts);
}

static GBytes *compile(const GPtrArray *files, GError **error) {
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(PoFile) file = translation_file_read(files->pdata[i], error);
        if (!file)
            return NULL;
        g_autofree char *part = part_served_by(files->pdata[i]);
        g_autoptr(GPtrArray) messages = translation_file_messages(file);
        for (guint k = 0; k < messages->len; k++)
            compile_message(bytes, messages->pdata[k], part);
    }
    return g_string_free_to_bytes(g_steal_pointer(&bytes));
}

bool catalogue_store(const char *locale, const char *folder, GError **error) {
    g_autoptr(GPtrArray) codes = g_ptr_array_new();
    catalogue_list_languages(locale, codes);
    for (guint i = 0; i < codes->len; i++) {
        g_autoptr(GPtrArray) files = catalogue_files(locale, codes->pdata[i]);
        g_autofree char *digest = catalogue_digest(files);
        g_autoptr(GBytes) bytes = compile(files, error);
        if (!bytes || !stored_write(folder, digest, bytes, error))
            return false;
    }
    return true;
}

static GArray *split_entries(GBytes *bytes) {
    GArray *entries = g_array_new(false, false, sizeof(Entry));
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    Entry entry = {0};
    for (size_t at = 0, i = 0, length; at < size; at += length + 1, i = (i + 1) % TEXT_COUNT) {
        length = strnlen(entry.texts[i] = text + at, size - at);
        if (i == TEXT_COUNT - 1 && at + length < size)
            g_array_append_val(entries, entry);
    }
    return entries;
}

Catalogue *catalogue_read(const GPtrArray *files, GError **error) {
    g_autofree char *digest = catalogue_digest(files);
    GBytes *bytes = stored_read(digest) ?: compile(files, error);
    if (!bytes)
        return NULL;
    Catalogue *catalogue = g_new(Catalogue, 1);
    *catalogue =
        (Catalogue){bytes, split_entries(bytes), g_hash_table_new(g_str_hash, g_str_equal)};
    for (guint i = catalogue->entries->len; i-- > 0;) {
        Entry *entry = &g_array_index(catalogue->entries, Entry, i);
        entry->namesake = g_hash_table_lookup(catalogue->by_name, entry->texts[NAME]);
        g_hash_table_insert(catalogue->by_name, (char *)entry->texts[NAME], entry);
    }
    return catalogue;
}

void catalogue_free(Catalogue *catalogue) {
    if (!catalogue)
        return;
    g_hash_table_unref(catalogue->by_name);
    g_array_unref(catalogue->entries);
    g_bytes_unref(catalogue->bytes);
    g_free(catalogue);
}

// printf's arguments were checked against the English in the file, so that must be the caller's.
static const Entry *in_part(const Entry *entry, Wording wording, const char *part) {
    for (; entry; entry = entry->namesake)
        if ((!part || g_str_equal(entry->texts[PART], part)) &&
            (!wording.for_printf || (*entry->texts[SUITS_PRINTF] &&
                                     g_str_equal(entry->texts[ENGLISH_MANY], wording.many ?: ""))))
            return entry;
    return NULL;
}

static const Entry *find_entry(const Catalogue *catalogue, Wording wording, const char *name) {
    const Entry *namesakes = g_hash_table_lookup(catalogue->by_name, name), *found = NULL;
    for (const char *const *part = wording.parts; part && *part && !found; part++)
        found = in_part(namesakes, wording, *part);
    return found ?: in_part(namesakes, wording, wording.parts ? "" : NULL);
}

const char *catalogue_find(const Catalogue *catalogue, Wording wording) {
    if (!catalogue)
        return NULL;
    g_autofree char *unwrapped = wording.for_printf ? NULL : translation_unwrapped(wording.one);
    const Entry *entry = find_entry(catalogue, wording, unwrapped ?: wording.one);
    if (!entry)
        return NULL;
    bool many = wording.many && wording.count != 1 && *entry->texts[FOR_MANY];
    return entry->texts[many ? FOR_MANY : FOR_ONE];
}
