#include "tui/course/outlines.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "lua/translations.h"

#include <string.h>

// With a language's code after it, this stands for all of that language's files.
#define LOCALE "locale/"

struct Outlines {
    json_t *stored;      // [digests by file, entry], by file
    GHashTable *digests; // by file, since lessons share modules and translations
};

// The file has a line for each language, so that only one of them need be parsed.
static char *line_start(void) {
    return g_strdup_printf("\n\"%s\": ", language_code());
}

Outlines *outlines_open(const char *name) {
    g_autofree char *path = paths_built(name), *bytes = NULL;
    g_file_get_contents(path, &bytes, NULL, NULL);
    g_autofree char *start = line_start();
    const char *line = bytes ? strstr(bytes, start) : NULL;
    Outlines *outlines = g_new(Outlines, 1);
    *outlines =
        (Outlines){json_loads(line ? line + strlen(start) : "{}", JSON_DISABLE_EOF_CHECK, NULL),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return outlines;
}

void outlines_free(Outlines *outlines) {
    json_decref(outlines->stored);
    g_hash_table_unref(outlines->digests);
    g_free(outlines);
}

// A missing file has the digest of an empty one.
static char *make_digest(const Lesson *lesson, const char *file) {
    if (g_str_has_prefix(file, LOCALE)) {
        g_autoptr(GPtrArray) files = translations_files(lesson->course, file + strlen(LOCALE));
        return catalogue_digest(files);
    }
    g_autofree char *path = g_build_filename(lesson->course, file, NULL), *bytes = NULL;
    gsize size = 0;
    g_file_get_contents(path, &bytes, &size, NULL);
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)bytes, size);
}

static const char *digest_of(Outlines *outlines, const Lesson *lesson, const char *file) {
    if (!g_hash_table_contains(outlines->digests, file))
        g_hash_table_insert(outlines->digests, g_strdup(file), make_digest(lesson, file));
    return g_hash_table_lookup(outlines->digests, file);
}

json_t *outlines_find(Outlines *outlines, const Lesson *lesson) {
    json_t *entry = json_object_get(outlines->stored, lesson->file), *digest;
    const char *file;
    json_object_foreach (json_array_get(entry, 0), file, digest)
        if (g_strcmp0(json_string_value(digest), digest_of(outlines, lesson, file)) != 0)
            return NULL;
    return json_incref(json_array_get(entry, 1));
}

const json_t *outlines_start_again(Outlines *outlines) {
    json_decref(outlines->stored);
    return outlines->stored = json_object();
}

void outlines_add(Outlines *outlines, const Lesson *lesson, json_t *entry) {
    g_autofree char *translations = g_strconcat(LOCALE, language_code(), NULL);
    g_autoptr(GList) files = g_list_prepend(g_hash_table_get_keys(lesson->texts), translations);
    json_t *digests = json_object();
    for (const GList *file = files; file; file = file->next)
        json_object_set_new(digests, file->data,
                            json_string(digest_of(outlines, lesson, file->data)));
    json_object_set_new(outlines->stored, lesson->file, json_pack("[oo]", digests, entry));
}

void outlines_append(const Outlines *outlines, GString *members) {
    g_autofree char *start = line_start(), *text = json_dumps(outlines->stored, JSON_COMPACT);
    g_string_append_printf(members, "%s%s%s", members->len > 0 ? "," : "", start, text);
}
