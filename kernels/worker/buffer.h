// Arrays for kernels, made inside the worker from a list or a seeded generator, and summarised on
// the way back, so that large ones never cross to the lesson.
#pragma once

#include "kernels/worker/element.h"

enum { BUFFER_KEEP_LIMIT = 1 << 16 };

typedef enum {
    FILL_CONSTANT,
    FILL_RANGE,
    FILL_UNIFORM,
    FILL_NORMAL,
    FILL_TENTHS,
    FILL_EIGHTHS,
    FILL_POISON
} Fill;

// What lab.buffer makes; lua/fplab/gpu.lua has the fields. Start from `buffer_defaults`.
typedef struct {
    bool buffer; // tells it from a launch's other arguments
    const char *name;
    int64_t keep;
    const ElementType *type; // NULL for f32
    const int64_t *count;
    LIST(Scalar) values; // they come first, and the fill gives the rest
    Fill fill;
    Scalar value;
    double start, step, low, high, mean, deviation;
    const int64_t *seed; // NULL for 1
} BufferRequest;
extern const BufferRequest buffer_defaults;
extern const Codec buffer_request_codec;

typedef struct {
    const ElementType *type;
    size_t count;
    bool output; // holds only poison, and using it before writing it is a finding
    void *bytes;
} Buffer;

// `count` is the default count. The buffer may take `room` bytes at most.
bool buffer_make(const BufferRequest *request, size_t count, size_t room, Buffer *buffer,
                 GError **error);
size_t buffer_size(const Buffer *buffer);
void buffer_clear(Buffer *buffer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buffer, buffer_clear)

json_t *buffer_value(const Buffer *buffer, size_t index);
char *buffer_digest(const Buffer *buffer);
// {type, count, values (the first `keep`), sum, min, max, nan, unwritten, digest}
json_t *buffer_summary(const Buffer *buffer, size_t keep);
