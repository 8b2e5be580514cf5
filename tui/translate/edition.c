#include "tui/translate/edition.h"

#include "kernels/base/keeper.h"
#include "kernels/base/language.h"
#include "kernels/base/text_file.h"
#include "tui/translate/gettext_tool.h"

#include <errno.h>
#include <string.h>

enum { LISTED_OF_A_KIND = 10, QUOTED_CHARACTERS = 60 };

typedef struct {
    PoFile *file;
    GHashTable *by_name; // its messages by extract_identity, obsolete ones among them
} Written;

struct Edition {
    const Sources *sources;
    char *code;
    GPtrArray *parts;
    GHashTable *files; // a Written for each path
};

static void free_written(void *data) {
    Written *written = data;
    po_file_free(written->file);
    g_hash_table_unref(written->by_name);
    g_free(written);
}

static bool read_written(Edition *edition, const char *path, GError **error) {
    PoFile *file = translation_file_read(path, error);
    if (!file)
        return false;
    Written *written = g_new(Written, 1);
    *written = (Written){file, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autoptr(GPtrArray) messages = translation_file_messages(file);
    for (guint i = messages->len; i-- > 0;)
        g_hash_table_insert(written->by_name, extract_identity(messages->pdata[i]),
                            messages->pdata[i]);
    g_hash_table_insert(edition->files, g_strdup(path), written);
    return true;
}

Edition *edition_open(const Sources *sources, const char *code, GError **error) {
    GPtrArray *parts = extract_templates(sources, error);
    if (!parts)
        return NULL;
    g_autoptr(Edition) edition = g_new(Edition, 1);
    *edition = (Edition){sources, g_strdup(code), parts,
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_written)};
    g_autoptr(GPtrArray) paths = catalogue_files(sources->locale, code);
    for (guint i = 0; i < paths->len; i++)
        if (!read_written(edition, paths->pdata[i], error))
            return NULL;
    return g_steal_pointer(&edition);
}

void edition_free(Edition *edition) {
    g_free(edition->code);
    g_ptr_array_unref(edition->parts);
    g_hash_table_unref(edition->files);
    g_free(edition);
}

const GPtrArray *edition_parts(const Edition *edition) {
    return edition->parts;
}

char *edition_path(const Edition *edition, const Template *part) {
    return g_strdup_printf("%s/%s/%s.po", edition->sources->locale, edition->code, part->name);
}

static po_message_t find_in(const Edition *edition, const char *path, const char *identity) {
    const Written *written = g_hash_table_lookup(edition->files, path);
    po_message_t message = written ? g_hash_table_lookup(written->by_name, identity) : NULL;
    return message && *po_message_msgstr(message) ? message : NULL;
}

// In the file that serves every part.
static po_message_t find_shared(const Edition *edition, const char *identity) {
    g_autofree char *path = g_strdup_printf("%s/%s.po", edition->sources->locale, edition->code);
    return find_in(edition, path, identity);
}

static po_message_t find_anywhere(const Edition *edition, const char *identity) {
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(edition->files), (GCompareFunc)strcmp);
    po_message_t message = NULL;
    for (const GList *path = paths; path && !message; path = path->next)
        message = find_in(edition, path->data, identity);
    return message;
}

// A sentence may have moved here from another part. It is stale, since a word can have another
// sense in another lesson.
static void borrow(const Edition *edition, PoFile *file, const char *identity) {
    po_message_t shared = find_shared(edition, identity);
    po_message_t from = shared ?: find_anywhere(edition, identity);
    if (!from)
        return;
    po_message_t copy = po_message_create();
    po_message_set_msgctxt(copy, po_message_msgctxt(from));
    po_message_set_msgid(copy, po_message_msgid(from));
    po_message_set_msgid_plural(copy, po_message_msgid_plural(from));
    po_message_set_msgstr(copy, po_message_msgstr(from));
    for (int i = 1; po_message_msgstr_plural(from, i); i++)
        po_message_set_msgstr_plural(copy, i, po_message_msgstr_plural(from, i));
    po_message_set_fuzzy(copy, po_message_is_fuzzy(from) || !shared);
    // A file that was read indexes a message as it is added, so the message must be whole by then.
    translation_file_append(file, copy);
}

// msgmerge would call a sentence stale that has only been laid out again.
static void follow_layout(PoFile *file, const Template *part) {
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) messages = translation_file_messages(file);
    for (int exact = true; exact >= false; exact--) {
        for (guint i = 0; i < messages->len; i++) {
            g_autofree char *identity = extract_identity(messages->pdata[i]);
            po_message_t now = g_hash_table_lookup(part->by_name, identity);
            if (now &&
                exact == g_str_equal(po_message_msgid(now), po_message_msgid(messages->pdata[i])) &&
                g_hash_table_add(done, now))
                po_message_set_msgid(messages->pdata[i], po_message_msgid(now));
        }
    }
}

static char *merged(PoFile *old, const Template *part, GError **error) {
    static const char *const words[] = {"msgmerge", "--quiet",   "--previous", "--no-wrap",
                                        "old.po",   "newest.po", NULL};
    g_autofree char *scratch = keeper_folder_new(error), *text = NULL;
    if (!scratch)
        return NULL;
    g_autofree char *old_path = g_build_filename(scratch, "old.po", NULL);
    g_autofree char *new_path = g_build_filename(scratch, "newest.po", NULL);
    if (translation_file_write(old, old_path, error) &&
        translation_file_write(part->file, new_path, error))
        text = gettext_tool_run(scratch, words, error);
    keeper_folder_remove(scratch);
    return g_steal_pointer(&text);
}

bool edition_update(Edition *edition, const Template *part, GError **error) {
    g_autofree char *path = edition_path(edition, part), *folder = g_path_get_dirname(path);
    const Written *written = g_hash_table_lookup(edition->files, path);
    g_autoptr(PoFile) old =
        written ? translation_file_read(path, error) : translation_file_new(edition->code);
    if (!old)
        return false;
    translation_file_mend_header(old, edition->code);
    g_autoptr(GPtrArray) messages = translation_file_messages(part->file);
    for (guint i = 0; i < messages->len; i++) {
        g_autofree char *identity = extract_identity(messages->pdata[i]);
        if (!written || !g_hash_table_contains(written->by_name, identity))
            borrow(edition, old, identity);
    }
    follow_layout(old, part);
    g_autofree char *text = merged(old, part, error);
    g_autofree char *before = text_file_read(path, TRANSLATION_FILE_LIMIT, NULL);
    if (!text || g_strcmp0(text, before) == 0)
        return text != NULL;
    g_autoptr(GError) cause = NULL;
    if (g_mkdir_with_parents(folder, 0777) != 0 || !g_file_set_contents(path, text, -1, &cause))
        return fail(error, _("cannot write %s: %s"), path,
                    cause ? error_file_reason(cause) : error_reason(errno));
    return read_written(edition, path, error);
}

static int word_count(const char *text) {
    int count = 0;
    for (const char *at = text; *at; at++)
        count += !g_ascii_isspace(*at) && (at == text || g_ascii_isspace(at[-1]));
    return count;
}

static void report(GPtrArray *problems, int *count, po_message_t english, const char *what) {
    if (++*count > LISTED_OF_A_KIND)
        return;
    po_filepos_t place = po_message_filepos(english, 0);
    g_autofree char *whole = translation_unwrapped(po_message_msgid(english));
    bool cut = g_utf8_strlen(whole, -1) > QUOTED_CHARACTERS;
    g_autofree char *start = cut ? g_utf8_substring(whole, 0, QUOTED_CHARACTERS) : g_strdup(whole);
    g_ptr_array_add(problems, g_strdup_printf("%s:%zu: %s: \"%s%s\"", po_filepos_file(place),
                                              po_filepos_start_line(place), what,
                                              g_strdelimit(start, "\n", ' '), cut ? "…" : ""));
}

// C finds a sentence by its exact text, and Lua however it is laid out.
static bool is_for(po_message_t message, po_message_t english) {
    const char *theirs = po_message_msgid_plural(message) ?: "",
               *ours = po_message_msgid_plural(english) ?: "";
    if (extract_is_from_c(english))
        return g_str_equal(po_message_msgid(message), po_message_msgid(english)) &&
               g_str_equal(theirs, ours);
    g_autofree char *first = translation_unwrapped(theirs), *second = translation_unwrapped(ours);
    return g_str_equal(first, second);
}

TranslationTally edition_review(const Edition *edition, const Template *part, GPtrArray *problems) {
    g_autofree char *path = edition_path(edition, part);
    g_autoptr(GPtrArray) messages = translation_file_messages(part->file);
    TranslationTally tally = {.sentences = (int)messages->len};
    for (guint i = 0; i < messages->len; i++) {
        po_message_t english = messages->pdata[i];
        g_autofree char *identity = extract_identity(english), *fault = NULL;
        po_message_t message = find_in(edition, path, identity) ?: find_shared(edition, identity);
        tally.words += word_count(po_message_msgid_plural(english) ?: po_message_msgid(english));
        if (!message || po_message_is_obsolete(message) || !translation_is_written(message))
            report(problems, &tally.missing, english, _("this has no translation"));
        else if (po_message_is_fuzzy(message) || !is_for(message, english))
            report(problems, &tally.stale, english, _("its translation is stale"));
        else if ((fault = translation_markup_fault(message)))
            report(problems, &tally.faulty, english, fault);
        else if (extract_is_from_c(english) && !translation_suits_printf(message))
            report(problems, &tally.faulty, english,
                   _("the translation's percent signs are not those of the English"));
    }
    return tally;
}
