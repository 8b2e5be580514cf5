// Reads one field of a result. Each accepts NULL, and a value of the wrong type counts as absent.
// The program itself decodes JSON with kernels/base/codec.h.
#pragma once

#include "kernels/base/data.h"

static inline const char *data_string(const json_t *object, const char *key,
                                      const char *otherwise) {
    return json_string_value(json_object_get(object, key)) ?: otherwise;
}

static inline int64_t data_integer(const json_t *object, const char *key, int64_t otherwise) {
    const json_t *value = json_object_get(object, key);
    return json_is_integer(value) ? json_integer_value(value) : otherwise;
}

static inline double data_real(const json_t *object, const char *key, double otherwise) {
    const json_t *value = json_object_get(object, key);
    return data_is_real(value) ? data_to_real(value) : otherwise;
}

static inline bool data_flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}
