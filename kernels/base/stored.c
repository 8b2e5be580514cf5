#include "kernels/base/stored.h"

#include "kernels/base/paths.h"

#include <glib/gstdio.h>
#include <zlib.h>

void digest_add(Digest *digest, const char *bytes, size_t size) {
    if (size > 0)
        *digest = (Digest){crc32_z(digest->sum, (const Bytef *)bytes, size), digest->size + size};
}

void digest_add_file(Digest *digest, const char *path, size_t limit) {
    g_autofree char *bytes = NULL;
    GStatBuf status;
    gsize size = 0;
    if (g_stat(path, &status) == 0 && (size_t)status.st_size <= limit)
        g_file_get_contents(path, &bytes, &size, NULL);
    digest_add(digest, bytes, size);
}

char *digest_text(Digest digest) {
    return g_strdup_printf("%lx-%zx", digest.sum, digest.size);
}

GBytes *stored_read(const char *digest) {
    static char *folder;
    if (!folder)
        folder = paths_built(STORED_FOLDER);
    g_autofree char *path = g_build_filename(folder, digest, NULL);
    char *bytes;
    gsize size;
    return g_file_get_contents(path, &bytes, &size, NULL) ? g_bytes_new_take(bytes, size) : NULL;
}

bool stored_write(const char *folder, const char *digest, GBytes *bytes, GError **error) {
    g_autofree char *path = g_build_filename(folder, digest, NULL);
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0666,
                                    error);
}
