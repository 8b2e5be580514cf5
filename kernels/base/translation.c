#include "kernels/base/translation.h"

#include "kernels/base/language.h"
#include "kernels/base/text_file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <setjmp.h>
#include <string.h>

// The library's error handlers take no context, and must not return from a fatal error.
static GError *first_fault;
static jmp_buf after_fatal;
static const char *shown_path;

static void note_fault(int severity, G_GNUC_UNUSED po_message_t message,
                       G_GNUC_UNUSED const char *file, size_t line, G_GNUC_UNUSED size_t column,
                       G_GNUC_UNUSED int multiline, const char *text) {
    if (severity != PO_SEVERITY_WARNING && !first_fault)
        fail(&first_fault, "%s:%zu: %s", shown_path, line == SIZE_MAX ? 1 : line, text);
    if (severity == PO_SEVERITY_FATAL_ERROR)
        longjmp(after_fatal, 1);
}

static void note_clash(int severity, po_message_t message, const char *file, size_t line,
                       size_t column, int multiline, const char *text,
                       G_GNUC_UNUSED po_message_t other, G_GNUC_UNUSED const char *other_file,
                       G_GNUC_UNUSED size_t other_line, G_GNUC_UNUSED size_t other_column,
                       G_GNUC_UNUSED int other_multiline, G_GNUC_UNUSED const char *other_text) {
    note_fault(severity, message, file, line, column, multiline, text);
}

static const struct po_xerror_handler handler = {note_fault, note_clash};

static bool went_well(GError **error) {
    if (!first_fault)
        return true;
    g_propagate_error(error, g_steal_pointer(&first_fault));
    return false;
}

static PoFile *parse(const char *path) {
    if (setjmp(after_fatal))
        return NULL;
    PoFile *file = po_file_read(path, &handler);
    if (!file)
        fail(&first_fault, "%s: %s", path, error_reason(errno));
    return file;
}

// The parser takes only a path, and knows neither a byte-order mark nor UTF-16. A file that is not
// plain UTF-8 goes to it as a plain copy.
static PoFile *parse_plainly(const char *path) {
    g_autofree char *text = text_file_read(path, TRANSLATION_FILE_LIMIT, &first_fault);
    g_autofree char *copy = NULL;
    GStatBuf status;
    if (!text)
        return NULL;
    if (g_stat(path, &status) == 0 && (size_t)status.st_size == strlen(text))
        return parse(path);
    int fd = g_file_open_tmp("fplab-XXXXXX.po", &copy, &first_fault);
    if (fd < 0)
        return NULL;
    g_close(fd, NULL);
    PoFile *file = g_file_set_contents(copy, text, -1, &first_fault) ? parse(copy) : NULL;
    g_remove(copy);
    return file;
}

PoFile *translation_file_read(const char *path, GError **error) {
    shown_path = path;
    g_autoptr(PoFile) file = parse_plainly(path);
    return went_well(error) ? g_steal_pointer(&file) : NULL;
}

bool translation_file_write(PoFile *file, const char *path, GError **error) {
    shown_path = path;
    if (!setjmp(after_fatal))
        po_file_write(file, path, &handler);
    return went_well(error);
}

void translation_file_append(PoFile *file, po_message_t message) {
    po_message_iterator_t end = po_message_iterator(file, NULL);
    while (po_next_message(end))
        continue;
    po_message_insert(end, message);
    po_message_iterator_free(end);
}

static po_message_t new_header(const char *code) {
    static const char *const without_plurals[] = {"id", "ja", "ko", "th", "vi", "zh", NULL};
    g_autofree char *fields = g_strdup_printf(
        "Language: %s\nMIME-Version: 1.0\nContent-Type: \nContent-Transfer-Encoding: 8bit\nPlural-Forms: %s\n",
        code,
        g_strv_contains(without_plurals, code) ? "nplurals=1; plural=0;"
                                               : "nplurals=2; plural=(n != 1);");
    po_message_t header = po_message_create();
    po_message_set_msgid(header, "");
    po_message_set_msgstr(header, fields);
    return header;
}

void translation_file_mend_header(PoFile *file, const char *code) {
    po_message_iterator_t next = po_message_iterator(file, NULL);
    po_message_t header = NULL;
    if (!po_file_domain_header(file, NULL))
        po_message_insert(next, header = new_header(code));
    while (!header || *po_message_msgid(header))
        header = po_next_message(next);
    po_message_iterator_free(next);
    g_autofree char *fields =
        po_header_set_field(po_message_msgstr(header), "Content-Type", "text/plain; charset=UTF-8");
    po_message_set_msgstr(header, fields);
}

PoFile *translation_file_new(const char *code) {
    PoFile *file = po_file_create();
    translation_file_mend_header(file, code);
    return file;
}

GPtrArray *translation_file_messages(PoFile *file) {
    GPtrArray *messages = g_ptr_array_new();
    po_message_iterator_t next = po_message_iterator(file, NULL);
    for (po_message_t message; (message = po_next_message(next));)
        if (*po_message_msgid(message))
            g_ptr_array_add(messages, message);
    po_message_iterator_free(next);
    return messages;
}

char *translation_name(po_message_t message) {
    const char *context = po_message_msgctxt(message), *english = po_message_msgid(message);
    return context ? g_strconcat(context, LANGUAGE_CONTEXT_END, english, NULL) : g_strdup(english);
}

char *translation_unwrapped(const char *name) {
    static const char blanks[] = " \t\r\n";
    const char *text = language_without_context(name);
    GString *words = g_string_new_len(name, text - name);
    for (size_t start = words->len; *text;) {
        int breaks = 0;
        for (; *text && strchr(blanks, *text); text++)
            breaks += *text == '\n';
        size_t length = strcspn(text, blanks);
        if (words->len > start && length > 0)
            g_string_append(words, breaks > 1 ? "\n\n" : " ");
        g_string_append_len(words, text, (gssize)length);
        text += length;
    }
    return g_string_free(words, FALSE);
}

// NULL past the last.
static const char *form_of(po_message_t message, int index) {
    return po_message_msgid_plural(message) ? po_message_msgstr_plural(message, index)
           : index == 0                     ? po_message_msgstr(message)
                                            : NULL;
}

// The first of several forms is for a count of 1. A form that is alone serves every count.
static const char *english_of(po_message_t message, int index) {
    const char *many = po_message_msgid_plural(message);
    return many && (index > 0 || !form_of(message, 1)) ? many : po_message_msgid(message);
}

bool translation_is_written(po_message_t message) {
    for (int i = 0; form_of(message, i); i++)
        if (!*form_of(message, i))
            return false;
    return true;
}

// The first hole of `text` that is in neither of the others. lua/fplab/text.lua fills them.
static char *hole_only_in(const char *text, const char *first, const char *second) {
    static GRegex *hole;
    if (!strchr(text, '{'))
        return NULL;
    hole =
        hole
            ?: g_regex_new("(\\{)?\\{[\\pL_][\\pL\\pM\\d_.]*(:[^{}\\n]*)?\\}(?(1)\\})", 0, 0, NULL);
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    const char *const texts[] = {first, second, text};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(hole, texts[i] ?: "", 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            char *found = g_match_info_fetch(match, 0);
            if (i == 2 && found[1] != '{' &&
                !g_ptr_array_find_with_equal_func(known, found, g_str_equal, NULL))
                return found;
            g_ptr_array_add(known, found);
        }
    }
    return NULL;
}

static int count_in(const char *text, const char *tag) {
    int count = 0;
    for (; (text = strstr(text, tag)); text++)
        count++;
    return count;
}

// lua/fplab/paper.lua reads these tags.
static char *tag_fault(const char *english, const char *form) {
    static const char *const tags[] = {"<screen>", "</screen>", "<paper>", "</paper>"};
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++) {
        int extra = count_in(form, tags[i]) - count_in(english, tags[i]);
        if (extra != 0)
            return g_strdup_printf(extra < 0 ? _("the translation has lost the tag %s")
                                             : _("the translation has an extra tag %s"),
                                   tags[i]);
    }
    return NULL;
}

char *translation_markup_fault(po_message_t message) {
    for (int i = 0; form_of(message, i); i++) {
        g_autofree char *lost = hole_only_in(english_of(message, i), form_of(message, i), NULL);
        g_autofree char *invented = hole_only_in(form_of(message, i), po_message_msgid(message),
                                                 po_message_msgid_plural(message));
        if (lost || invented)
            return lost ? g_strdup_printf(_("the translation has lost the hole %s"), lost)
                        : g_strdup_printf(_("the English has no hole %s"), invented);
        char *fault = tag_fault(english_of(message, i), form_of(message, i));
        if (fault)
            return fault;
    }
    return NULL;
}

// The check is made on a message of our own, so that no flag in the file can switch it off.
static bool reads_alike(const char *english, const char *form) {
    if (!strchr(english, '%') && !strchr(form, '%'))
        return true;
    g_autoptr(PoFile) owner = po_file_create();
    po_message_t pair = po_message_create();
    po_message_set_msgid(pair, english);
    po_message_set_msgstr(pair, form);
    po_message_set_format(pair, "c-format", true);
    translation_file_append(owner, pair);
    shown_path = "";
    po_message_check_format(pair, &handler);
    // gettext also takes <PRId64> and glibc's I flag, which only its own lookup would expand.
    return went_well(NULL) && !g_regex_match_simple("%[-+ #'\\d$.*]*[<I]", form, G_REGEX_RAW, 0);
}

bool translation_suits_printf(po_message_t message) {
    for (int i = 0; form_of(message, i); i++)
        if (!reads_alike(english_of(message, i), form_of(message, i)) &&
            !reads_alike(english_of(message, 1), form_of(message, i)))
            return false;
    return true;
}
