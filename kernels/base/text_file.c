#include "kernels/base/text_file.h"

#include "kernels/base/bom.h"
#include "kernels/base/language.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool read_bytes(const char *path, const char *name, size_t limit, char **bytes, size_t *size,
                       GError **error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "%s: %s", name, error_reason(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, _("%s: this is not an ordinary file"), name);
    if ((size_t)status.st_size > limit)
        return fail(error, _("%s: this file is larger than the limit of %zu MiB"), name,
                    limit >> 20);
    g_autoptr(GError) cause = NULL;
    return g_file_get_contents(path, bytes, size, &cause) ||
           fail(error, "%s: %s", name, error_file_reason(cause));
}

// Returns the new size.
static size_t unify_line_ends(char *text, size_t size) {
    char *to = memchr(text, '\r', size) ?: text + size;
    for (const char *from = to; from < text + size; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = (char)(*from == '\r' ? '\n' : *from);
    *to = '\0';
    return (size_t)(to - text);
}

static char *read_text(const char *path, size_t limit, bool lenient, GError **error) {
    g_autofree char *name = g_filename_display_basename(path), *bytes = NULL;
    size_t size = 0;
    if (!read_bytes(path, name, limit, &bytes, &size, error))
        return NULL;
    size_t narrow_size = 0;
    g_autofree char *narrow = bom_is_utf16(bytes) ? g_convert(bytes, (gssize)size, "UTF-8",
                                                              "UTF-16", NULL, &narrow_size, NULL)
                                                  : NULL;
    char *text = narrow ? narrow : bytes + bom_length(bytes);
    size = unify_line_ends(text, narrow ? narrow_size : size - bom_length(bytes));
    const char *end = text + strlen(text);
    if (!lenient)
        g_utf8_validate(text, -1, &end);
    if (end == text + size && !bom_is_utf16(text))
        return lenient ? g_utf8_make_valid(text, -1) : g_strdup(text);
    int line = 1;
    for (const char *at = text; at < end; at++)
        line += *at == '\n';
    g_set_error(error, FPLAB_ERROR, TEXT_FILE_NOT_TEXT,
                _("%s:%d: this is not UTF-8 text; save the file as UTF-8"), name, line);
    return NULL;
}

char *text_file_read(const char *path, size_t limit, GError **error) {
    return read_text(path, limit, false, error);
}

char *text_file_read_leniently(const char *path, size_t limit, GError **error) {
    return read_text(path, limit, true, error);
}
