// Characters that look like C's own and are not, such as the ； that a Chinese input method types.
#pragma once

#include <glib.h>

// Adds a line to `message` for each one that a compiler complains of in `log`, which is UTF-8.
void twins_explain(GString *message, const char *log);
