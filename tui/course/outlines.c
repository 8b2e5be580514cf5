#include "tui/course/outlines.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/base/stored.h"
#include "lua/layout.h"
#include "lua/translations.h"

#include <string.h>

// With a language's code after it, this stands for all of that language's files.
#define LOCALE "locale/"

// The text is a JSON object with a member on each line, and only the lines that are wanted are
// parsed. A member is "CODE/FILE": [digests by file, entry].
struct Outlines {
    GBytes *text;
    GHashTable *digests; // by file, since lessons share modules and translations
};

Outlines *outlines_new(GBytes *text) {
    Outlines *outlines = g_new(Outlines, 1);
    *outlines = (Outlines){text, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return outlines;
}

Outlines *outlines_open(const char *name) {
    g_autofree char *path = paths_built(name);
    // The build and the installer replace the file, and never write into it.
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    return outlines_new(file ? g_mapped_file_get_bytes(file) : g_bytes_new(NULL, 0));
}

void outlines_free(Outlines *outlines) {
    g_bytes_unref(outlines->text);
    g_hash_table_unref(outlines->digests);
    g_free(outlines);
}

static char *make_digest(const Lesson *lesson, const char *file) {
    if (g_str_has_prefix(file, LOCALE)) {
        g_autoptr(GPtrArray) files = translations_files(lesson->course, file + strlen(LOCALE));
        return catalogue_digest(files);
    }
    g_autofree char *path = g_build_filename(lesson->course, file, NULL);
    Digest digest = {0};
    digest_add_file(&digest, path, LAYOUT_SOURCE_LIMIT);
    return digest_text(digest);
}

static const char *digest_of(Outlines *outlines, const Lesson *lesson, const char *file) {
    if (!g_hash_table_contains(outlines->digests, file))
        g_hash_table_insert(outlines->digests, g_strdup(file), make_digest(lesson, file));
    return g_hash_table_lookup(outlines->digests, file);
}

static char *line_start(const Lesson *lesson) {
    return g_strdup_printf("\n\"%s/%s\": ", language_code(), lesson->file);
}

static json_t *read_member(const Outlines *outlines, const Lesson *lesson) {
    g_autofree char *start = line_start(lesson);
    gsize size;
    const char *text = g_bytes_get_data(outlines->text, &size);
    const char *line = size > 0 ? memmem(text, size, start, strlen(start)) : NULL;
    if (!line)
        return NULL;
    line += strlen(start);
    return json_loadb(line, size - (size_t)(line - text), JSON_DISABLE_EOF_CHECK, NULL);
}

json_t *outlines_find(Outlines *outlines, const Lesson *lesson) {
    g_autoptr(json_t) member = read_member(outlines, lesson);
    const char *file;
    json_t *digest;
    json_object_foreach (json_array_get(member, 0), file, digest)
        if (g_strcmp0(json_string_value(digest), digest_of(outlines, lesson, file)) != 0)
            return NULL;
    return json_incref(json_array_get(member, 1));
}

void outlines_write(Outlines *outlines, const Lesson *lesson, json_t *entry, GString *members) {
    g_autofree char *translations = g_strconcat(LOCALE, language_code(), NULL);
    g_autoptr(GList) files = g_list_prepend(g_hash_table_get_keys(lesson->texts), translations);
    json_t *digests = json_object();
    for (const GList *file = files; file; file = file->next)
        json_object_set_new(digests, file->data,
                            json_string(digest_of(outlines, lesson, file->data)));
    g_autoptr(json_t) member = json_pack("[oo]", digests, entry);
    g_autofree char *start = line_start(lesson), *text = json_dumps(member, JSON_COMPACT);
    g_string_append_printf(members, "%s%s%s", members->len > 0 ? "," : "", start, text);
}
