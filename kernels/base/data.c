#include "kernels/base/data.h"

#include <math.h>

json_t *data_from_real(double value) {
    if (isfinite(value))
        return json_real(value);
    const char *infinity = value > 0 ? "inf" : "-inf";
    return json_pack("{ss}", "$real", isnan(value) ? "nan" : infinity);
}

static const char *special_real(const json_t *value) {
    return json_string_value(json_object_get(value, "$real"));
}

bool data_is_real(const json_t *value) {
    return json_is_number(value) || special_real(value);
}

double data_to_real(const json_t *value) {
    if (json_is_number(value))
        return json_number_value(value);
    return g_ascii_strtod(special_real(value) ?: "nan", NULL);
}

json_t *data_from_text(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return json_string(valid);
}

static int append_piece(const char *piece, size_t size, void *line) {
    g_string_append_len(line, piece, (gssize)size);
    return 0;
}

GString *data_line(const json_t *value) {
    GString *line = g_string_new(NULL);
    json_dump_callback(value, append_piece, line, JSON_COMPACT);
    return g_string_append_c(line, '\n');
}
