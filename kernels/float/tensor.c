#include "kernels/float/tensor.h"

#include "kernels/base/language.h"
#include "kernels/float/operation.h"

static const TensorModel models[] = {
    {"V100", 4, 23},
    {"A100", 8, 24},
    {"H100", 16, 25},
    {"H200", 16, 25},
};

const TensorModel *tensor_model_find(const char *name, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++)
        if (g_ascii_strcasecmp(name, models[i].name) == 0)
            return &models[i];
    fail(error, _("the tensor cores modelled are V100, A100, H100 and H200"));
    return NULL;
}

static bool all_finite(const Float *a, const Float *b, int count, Float c) {
    for (int i = 0; i < count; i++)
        if (!float_is_finite(a[i]) || !float_is_finite(b[i]))
            return false;
    return float_is_finite(c);
}

static Float ordinary_sum(const Float *a, const Float *b, int count, Float c) {
    const Rounding cut = {.mode = ROUND_RTZ};
    for (int i = 0; i < count; i++)
        c = float_fma(float_convert(a[i], FORMAT_FP32, cut).value,
                      float_convert(b[i], FORMAT_FP32, cut).value, c, cut)
                .value;
    return c;
}

static Float add_group(const TensorModel *model, const Float *a, const Float *b, int count,
                       Float c) {
    // Finite products are far too small to overflow fp32, so only an operand brings inf or NaN.
    if (!all_finite(a, b, count, c))
        return ordinary_sum(a, b, count, c);
    FloatParts accumulator = float_unpack(c);
    Binary terms[TENSOR_GROUP_LIMIT + 1] = {binary_from_parts(FORMAT_FP32, accumulator)};
    int largest = accumulator.exponent;
    for (int i = 0; i < count; i++) {
        FloatParts x = float_unpack(a[i]), y = float_unpack(b[i]);
        int exponent = x.exponent + y.exponent; // the product is left unnormalised
        terms[i + 1] =
            (Binary){x.significand * y.significand, exponent - 2 * FORMAT_FP16->fraction_bits,
                     x.negative != y.negative, false};
        if (terms[i + 1].significand)
            largest = MAX(largest, exponent);
    }
    int place = largest - model->fraction_bits;
    int64_t sum = 0;
    for (int i = 0; i <= count; i++) {
        Binary cut = binary_at(terms[i], place); // toward zero: what falls off is forgotten
        sum += cut.negative ? -(int64_t)cut.significand : (int64_t)cut.significand;
    }
    RoundTrace trace;
    float_round(FORMAT_FP32, (Rounding){.mode = ROUND_RTZ},
                (Binary){(uint64_t)ABS(sum), place, sum < 0, false}, &trace);
    return trace.result.value;
}

Float tensor_dot(const TensorModel *model, const Float *a, const Float *b, int count, Float c) {
    for (int first = 0; first < count; first += model->group)
        c = add_group(model, a + first, b + first, MIN(model->group, count - first), c);
    return c;
}
