#include "kernels/worker/buffer.h"

#include "kernels/base/language.h"
#include "kernels/float/quantity.h"
#include "kernels/worker/job.h"

#include <math.h>
#include <string.h>

const BufferRequest buffer_defaults = {.keep = 4096, .step = 1, .high = 1, .deviation = 1};

static const Codec fill_codec =
    ENUMERATION(Fill, "constant", "range", "uniform", "normal", "tenths", "eighths", "poison");

const Codec buffer_request_codec = RECORD(
    BufferRequest, &buffer_defaults, FIELD(BufferRequest, buffer), FIELD(BufferRequest, name),
    FIELD(BufferRequest, keep), FIELD_OF(BufferRequest, type, &element_type_codec),
    FIELD_POINTER(BufferRequest, count, &int64_codec),
    FIELD_LIST(BufferRequest, values, &scalar_codec), FIELD_OF(BufferRequest, fill, &fill_codec),
    FIELD_OF(BufferRequest, value, &scalar_codec), FIELD(BufferRequest, start),
    FIELD(BufferRequest, step), FIELD(BufferRequest, low), FIELD(BufferRequest, high),
    FIELD(BufferRequest, mean), FIELD(BufferRequest, deviation),
    FIELD_POINTER(BufferRequest, seed, &int64_codec));

static void *element(const Buffer *buffer, size_t index) {
    return (char *)buffer->bytes + index * buffer->type->size;
}

// Every fill is offset + scale * (something that depends on the kind).
static double unit_value(Fill fill, GRand *random, size_t index) {
    if (fill == FILL_RANGE)
        return (double)index;
    if (fill == FILL_TENTHS)
        return g_rand_int_range(random, 0, 100) / 10.0;
    if (fill == FILL_EIGHTHS) {
        int eighths = g_rand_int_range(random, -32, 32);
        return (eighths + (eighths >= 0)) / 8.0;
    }
    if (fill == FILL_UNIFORM)
        return g_rand_double(random);
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * G_PI * g_rand_double(random));
}

static bool generate(const BufferRequest *request, Buffer *buffer, GError **error) {
    Fill fill = request->fill;
    double offset = fill == FILL_RANGE ? request->start : request->mean;
    double scale = fill == FILL_RANGE ? request->step : request->deviation;
    if (fill == FILL_UNIFORM) {
        offset = request->low;
        scale = request->high - offset + (buffer->type->kind != ELEMENT_REAL);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(request->seed ? (guint32)*request->seed : 1);
    bool whole = buffer->type->kind != ELEMENT_REAL && fill != FILL_RANGE;
    for (size_t i = 0; i < buffer->count; i++) {
        double value = offset + scale * unit_value(fill, random, i);
        Scalar scalar = {.real = whole ? floor(value) : value};
        if (!element_store(buffer->type, scalar, element(buffer, i), error))
            return false;
    }
    return true;
}

static bool fill_buffer(const BufferRequest *request, Buffer *buffer, GError **error) {
    if (request->fill != FILL_CONSTANT && request->fill != FILL_POISON)
        return generate(request, buffer, error);
    uint64_t bits = request->fill == FILL_POISON ? buffer->type->poison : 0;
    if (request->fill == FILL_CONSTANT &&
        !element_store(buffer->type, request->value, &bits, error))
        return false;
    for (size_t i = 0; bits && i < buffer->count; i++)
        memcpy(element(buffer, i), &bits, buffer->type->size);
    return true;
}

bool buffer_make(const BufferRequest *request, size_t count, size_t room, Buffer *buffer,
                 GError **error) {
    const ElementType *type = request->type ?: ELEMENT_F32;
    int listed = request->values.count;
    int64_t wanted = request->count ? *request->count : listed ?: (int64_t)count;
    if (!job_check_range("count", wanted, MAX(listed, 1), (int64_t)(room / type->size), error))
        return false;
    *buffer = (Buffer){type, wanted, request->fill == FILL_POISON && !listed,
                       g_try_malloc0_n(wanted, type->size)};
    if (!buffer->bytes) {
        g_autofree char *size = bytes_text((double)buffer_size(buffer));
        return fail(error, _("This computer has no memory for a buffer of %s."), size);
    }
    if (!fill_buffer(request, buffer, error))
        return false;
    for (int i = 0; i < listed; i++)
        if (!element_store(type, request->values.items[i], element(buffer, i), error))
            return false;
    return true;
}

size_t buffer_size(const Buffer *buffer) {
    return buffer->count * buffer->type->size;
}

void buffer_clear(Buffer *buffer) {
    g_clear_pointer(&buffer->bytes, g_free);
}

json_t *buffer_value(const Buffer *buffer, size_t index) {
    Scalar value = element_load(buffer->type, element(buffer, index));
    return value.whole ? json_integer(value.integer) : data_from_real(value.real);
}

static json_t *buffer_values(const Buffer *buffer, size_t count) {
    json_t *values = json_array();
    for (size_t i = 0; i < MIN(count, buffer->count); i++)
        json_array_append_new(values, buffer_value(buffer, i));
    return values;
}

char *buffer_digest(const Buffer *buffer) {
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, buffer->bytes, buffer_size(buffer));
}

json_t *buffer_summary(const Buffer *buffer, size_t keep) {
    double sum = 0, least = NAN, most = NAN;
    json_int_t nans = 0, unwritten = 0;
    for (size_t i = 0; i < buffer->count; i++) {
        double value = element_load(buffer->type, element(buffer, i)).real;
        sum += value;
        least = fmin(least, value);
        most = fmax(most, value);
        nans += isnan(value) != 0;
        unwritten += buffer->output &&
                     memcmp(element(buffer, i), &buffer->type->poison, buffer->type->size) == 0;
    }
    g_autofree char *digest = buffer_digest(buffer);
    return json_pack("{ss sI so so so so sI sI ss}", "type", buffer->type->name, "count",
                     (json_int_t)buffer->count, "values", buffer_values(buffer, keep), "sum",
                     data_from_real(sum), "min", data_from_real(least), "max", data_from_real(most),
                     "nan", nans, "unwritten", unwritten, "digest", digest);
}
