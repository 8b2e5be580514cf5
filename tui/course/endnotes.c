#include "tui/course/endnotes.h"

#include "kernels/base/language.h"
#include "tui/course/words.h"
#include "tui/draw/prose.h"

#include <string.h>

static char *headed_list(const char *heading, const char *const *items, int count) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "- %s\n", items[i]);
    return text->len ? g_strdup_printf("**%s**\n\n%s", heading, text->str) : g_strdup("");
}

char *endnotes_recap(const LessonOutline *outline) {
    return headed_list(_("Recap"), outline->recap.items, outline->recap.count);
}

char *endnotes_sources(const LessonOutline *outline) {
    return headed_list(_("Sources"), outline->sources.items, outline->sources.count);
}

bool term_is_markdown(const char *term) {
    return strchr(term, '`');
}

static int by_term(const void *left, const void *right) {
    const char *one = ((const GlossaryEntry *)left)->term.term;
    const char *other = ((const GlossaryEntry *)right)->term.term;
    return g_ascii_strcasecmp(one + strspn(one, "_`"), other + strspn(other, "_`"));
}

static int those_here_first(const void *left, const void *right) {
    return ((const GlossaryEntry *)right)->here - ((const GlossaryEntry *)left)->here
               ?: by_term(left, right);
}

// Until its lesson, a plain word such as "row" has its everyday meaning, unless the page stresses
// it.
static bool is_on_page(const char *page, const char *term, bool taught) {
    // A Chinese term may give its English after it, in wide brackets.
    g_auto(GStrv) pieces = g_strsplit(term, "（", 2);
    const char *word = pieces[0] ?: "";
    g_autofree char *folded = words_fold(word), *bold = g_strconcat("**", folded, NULL);
    bool plain = true;
    for (const char *at = word; *at; at++)
        plain &= g_ascii_islower(*at) || !g_ascii_isprint(*at);
    return words_find(page, page, folded, true) && (taught || !plain || strstr(page, bold));
}

GArray *endnotes_terms(Course *course, const char *page_text, int page_lesson) {
    GArray *entries = g_array_new(false, false, sizeof(GlossaryEntry));
    g_autoptr(GHashTable) defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *page = words_fold(page_text ?: "");
    for (int lesson = 0; lesson < course->count; lesson++) {
        const LessonOutline *outline = course_outline(course, lesson);
        for (int i = 0; i < outline->terms.count; i++) {
            char *folded = words_fold(outline->terms.items[i].term);
            GlossaryEntry entry = {
                outline->terms.items[i], lesson,
                page_text && is_on_page(page, outline->terms.items[i].term, lesson <= page_lesson)};
            if (g_hash_table_add(defined, folded))
                g_array_append_val(entries, entry);
        }
    }
    g_array_sort(entries, those_here_first);
    return entries;
}

char *endnotes_glossary(Course *course, const char *page_text, int page_lesson) {
    g_autoptr(GArray) entries = endnotes_terms(course, page_text, page_lesson);
    const GlossaryEntry *all = (GlossaryEntry *)entries->data;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < entries->len; i++) {
        if (all[0].here && (i == 0 || all[i].here != all[i - 1].here))
            g_string_append_printf(text, "\n# %s\n\n",
                                   all[i].here ? _("On this page")
                                               : _("In the rest of the course"));
        const char *term = all[i].term.term;
        g_autofree char *shown = term_is_markdown(term) ? g_strdup(term) : prose_literal(term);
        g_string_append_printf(text, "- **%s**: %s\n", shown, all[i].term.meaning);
    }
    return g_string_free(text, FALSE);
}
