// The translations into one language, of the program or of a course. They are in a folder
// locale/CODE, with a .po file for each part of the source, such as a lesson. A file locale/CODE.po
// serves every part. The C library's gettext is not used, because it translates only where the
// language's locale is installed.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Catalogue Catalogue;

// Adds the codes of the languages in a folder `locale`, unless they are there already.
void catalogue_list_languages(const char *locale, GPtrArray *codes);
// The paths of a language's files. There may be none.
GPtrArray *catalogue_files(const char *locale, const char *code);
// The part that a source file belongs to: "bits" for bits/lesson.lua, and for bits.lua.
char *catalogue_part_of(const char *source_file);
// A text that changes when any of the files does.
char *catalogue_digest(const GPtrArray *files);

// Leaves out every translation that is stale ("fuzzy"), or whose holes are wrong.
Catalogue *catalogue_read(const GPtrArray *files, GError **error);
void catalogue_free(Catalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

// A .po file is slow to parse, so the build stores our own catalogues, as stored.h describes. This
// writes one to `folder` for every language in a folder `locale`.
bool catalogue_store(const char *locale, const char *folder, GError **error);

typedef struct {
    const char *one;  // after its context, if it has one
    const char *many; // NULL unless it has plural forms
    int64_t count;
    bool for_printf;
    // Only these parts are searched, in this order. It ends in NULL, or is NULL for all of them.
    const char *const *parts;
} Wording;

// NULL when there is no translation. Unless it is for printf, indentation and line wrapping are
// ignored. Accepts a NULL catalogue.
const char *catalogue_find(const Catalogue *catalogue, Wording wording);
