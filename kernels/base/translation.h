// gettext's .po files, and what makes one translation fit to be shown.
#pragma once

#include "kernels/base/error.h"

#include <gettext-po.h>

enum { TRANSLATION_FILE_LIMIT = 8 << 20 };

typedef struct po_file PoFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PoFile, po_file_free)

// An empty one for the language with this code.
PoFile *translation_file_new(const char *code);
// Gives a file a header if it has none, and has that say UTF-8.
void translation_file_mend_header(PoFile *file, const char *code);
// Takes over the message.
void translation_file_append(PoFile *file, po_message_t message);
PoFile *translation_file_read(const char *path, GError **error);
bool translation_file_write(PoFile *file, const char *path, GError **error);
// The header is not among them. They last as long as the file.
GPtrArray *translation_file_messages(PoFile *file);

// A message's English, after its context and LANGUAGE_CONTEXT_END where it has a context.
char *translation_name(po_message_t message);
// The same name with its indentation and line wrapping evened out.
char *translation_unwrapped(const char *name);

// Whether every form has been written, rightly or not.
bool translation_is_written(po_message_t message);
// Why the holes in braces, or the <screen> and <paper> tags, are not those of the English, or NULL.
// Free it with g_free.
char *translation_markup_fault(po_message_t message);
// Whether printf would read the same arguments for every form as for the English.
bool translation_suits_printf(po_message_t message);
