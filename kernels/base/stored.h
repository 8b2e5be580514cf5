// What the build prepares from our own sources, because it would be slow to make at every start.
// Each piece is a file named after the digest of its source, so an edited source is never served
// from here: its piece is not found, and the caller makes it again.
#pragma once

#include "kernels/base/error.h"

#define STORED_FOLDER "stored"

// It notices an edit, but it would not stop a forger. Start it from {0}.
typedef struct {
    unsigned long sum;
    size_t size;
} Digest;

void digest_add(Digest *digest, const char *bytes, size_t size);
// A file that cannot be read, or is larger than `limit`, counts as empty.
void digest_add_file(Digest *digest, const char *path, size_t limit);
// Free it with g_free.
char *digest_text(Digest digest);

// NULL when nothing is stored for this digest.
GBytes *stored_read(const char *digest);
// The build then moves `folder` to where stored_read looks.
bool stored_write(const char *folder, const char *digest, GBytes *bytes, GError **error);
