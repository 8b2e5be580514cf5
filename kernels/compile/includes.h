// Which files a compilation read, and where it looked for them.
#pragma once

#include <glib.h>

// The files that a make rule from `cc -MD` depends on; NULL if the rule is ambiguous.
GStrv includes_from_rule(const char *rule);
// The resolved folders that `cc -v` says it searches for #include <...>.
GStrv includes_system_folders(const char *log);
// How many runs of the preprocessor printed such a list.
int includes_search_count(const char *log);
// The log without those lists.
char *includes_without_searches(const char *log);
