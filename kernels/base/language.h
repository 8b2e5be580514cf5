// Messages in the reader's language. The English stays where it is read, marked for gettext:
//
//     fail(error, _("%s is larger than the limit of %d MB"), name, limit);
//     printf(PLURAL("%d row is wrong.", "%d rows are wrong.", count), count);
//
// A message is a whole sentence or a whole label, never a piece that is joined to another, because
// other languages order their words differently. Its holes are printf's, so that the compiler
// checks their types; a translation can reorder them, as in %2$s. Logic never compares a message.
#pragma once

#include "kernels/base/catalogue.h"

#define _(english) language_text(english)
// Marks text in a static table. Pass it through _() where it is shown.
#define N_(english) english
#define PLURAL(one, many, count) language_plural(one, many, count)
// For a word that has several senses. The context tells the translator which one is meant.
#define C_(context, english) _(NC_(context, english))
#define NC_(context, english) context LANGUAGE_CONTEXT_END english
#define LANGUAGE_CONTEXT_END "\004"

const char *language_text(const char *english) G_GNUC_FORMAT(1);
const char *language_plural(const char *one, const char *many, int64_t count) G_GNUC_FORMAT(1)
    G_GNUC_FORMAT(2);

const char *language_without_context(const char *english);

// What stands between the items of a list that is written for people.
const char *list_comma(void);
// Adds that comma unless the list is empty, and gives the list, ready for its next item.
GString *list_next(GString *list);

// What stands between this text and a sentence that follows it: a space, if its script has spaces.
const char *sentence_gap(const char *before);
// Adds that gap, and then a sentence.
void sentence_add(GString *paragraph, const char *format, ...) G_GNUC_PRINTF(2, 3);

// `language` is a code such as "zh", or the path of a file CODE.po. Without a catalogue in
// assets/locale, the program's own messages stay English. Text that was returned in an earlier
// language stays valid. A child process keeps the language that it was started in.
bool language_set(const char *language, GError **error);
const char *language_code(void);
// The program's own, or NULL.
const Catalogue *language_catalogue(void);
