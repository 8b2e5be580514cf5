// The numbers and texts that JSON cannot hold as they are, and JSON as a line. codec.h reads and
// writes whole records.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// JSON has no inf or NaN, so they travel as {"$real": "inf"}; Lua sees plain numbers.
json_t *data_from_real(double value);
bool data_is_real(const json_t *value);
double data_to_real(const json_t *value);

// A string from any bytes: what is not UTF-8 becomes U+FFFD. NULL gives NULL.
json_t *data_from_text(const char *text);

// An object or a list as one line of text, with its line end.
GString *data_line(const json_t *value);
