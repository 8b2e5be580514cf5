// What has been compiled, kept in $XDG_CACHE_HOME/fplab/compiled until it has gone unused for 30
// days. A cache that cannot be written is skipped. Free every text with g_free.
#pragma once

#include "kernels/compile/compile.h"

// What has a key that starts with this is kept only as long as the process.
#define CACHE_BRIEFLY "brief-"

// A file that a compilation read, or looked for and did not find.
typedef struct {
    const char *path;
    const char *mark;
    bool by_content; // the mark is a checksum, and not a stamp
} CacheIngredient;

// A GArray of CacheIngredient.
GArray *cache_ingredients_new(void);
void cache_note(GArray *ingredients, const char *path, bool by_content);

void cache_store(const char *key, const GArray *ingredients, const Compiled *compiled);
// False unless every ingredient is as it was.
bool cache_find(const char *key, Compiled *compiled);

// Both give the executable's path in the cache, or NULL. Its line tables go with it.
char *cache_store_program(const char *key, const char *path);
char *cache_find_program(const char *key);
