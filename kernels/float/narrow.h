// A Chinese or Japanese input method types full-width forms: （１，２） for (1,2), 0。5 for
// 0.5, and 2……3 for 2^3.
#pragma once

#include <glib.h>

// Turns each such character into its ASCII one, in place, and returns `text`.
char *narrow_text(char *text);
// The same for one expression or answer, in which 、 is what the / key types. That sign also
// separates the items of a list, so it stays if there are several, or among a function's arguments.
char *narrow_arithmetic(char *text);
// `*error` is a fault in the narrowed copy of `wide`. This makes its offset one into `wide` itself.
// `error` may be NULL.
void narrow_restore_offset(GError **error, const char *wide);
