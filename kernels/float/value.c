#include "kernels/float/value.h"

#include "kernels/base/language.h"
#include "kernels/float/hif8.h"

#include <math.h>
#include <string.h>

static uint64_t low_bits(int count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

Float float_from_bits(const FloatFormat *format, uint64_t bits) {
    return (Float){format, bits & low_bits(format->width) & ~low_bits(format->padding)};
}

FloatFields float_fields(Float x) {
    const FloatFormat *format = x.format;
    if (format->encoding == ENCODING_TAPERED)
        return hif8_fields(x.bits);
    uint64_t code = x.bits >> format->padding;
    return (FloatFields){.sign_bits = float_sign_bit(format) != 0,
                         .exponent_bits = format->exponent_bits,
                         .fraction_bits = format->fraction_bits,
                         .padding_bits = format->padding,
                         .sign = (x.bits & float_sign_bit(format)) != 0,
                         .exponent =
                             code >> format->fraction_bits & low_bits(format->exponent_bits),
                         .fraction = code & low_bits(format->fraction_bits)};
}

FloatParts float_unpack(Float x) {
    const FloatFormat *format = x.format;
    if (format->encoding == ENCODING_TAPERED)
        return hif8_unpack(x.bits);
    if (x.bits == float_sign_bit(format) && !format_has_negative_zero(format))
        return (FloatParts){.kind = FLOAT_NAN};
    uint64_t magnitude = x.bits & ~float_sign_bit(format), hidden = UINT64_C(1)
                                                                    << format->fraction_bits;
    uint64_t fraction = magnitude >> format->padding & (hidden - 1);
    int stored_exponent = (int)(magnitude >> format->padding >> format->fraction_bits);
    bool negative = magnitude != x.bits;
    if (magnitude > format->max_bits) {
        bool ieee = format->encoding == ENCODING_IEEE;
        return (FloatParts){.kind = ieee && !fraction ? FLOAT_INF : FLOAT_NAN,
                            .negative = negative,
                            .signalling = ieee && fraction && fraction < hidden / 2};
    }
    if (stored_exponent == 0 && format->encoding != ENCODING_SCALE)
        return (FloatParts){fraction, format->min_exponent, fraction ? FLOAT_SUBNORMAL : FLOAT_ZERO,
                            negative, false};
    return (FloatParts){hidden | fraction, stored_exponent - format->bias, FLOAT_NORMAL, negative,
                        false};
}

Float float_pack(const FloatFormat *format, FloatParts parts) {
    if (format->encoding == ENCODING_TAPERED)
        return (Float){format, hif8_pack(parts)};
    uint64_t hidden = UINT64_C(1) << format->fraction_bits, code = 0;
    uint64_t past_largest = (format->max_bits >> format->padding) + 1;
    switch (parts.kind) {
    case FLOAT_NAN: // in the fnuz formats, the code past the largest is the sign bit
        code = past_largest + (format->encoding == ENCODING_IEEE ? hidden / 2 : 0);
        break;
    case FLOAT_INF:
        code = past_largest;
        break;
    case FLOAT_ZERO:
        parts.negative &= format_has_negative_zero(format);
        break;
    case FLOAT_SUBNORMAL:
        code = (uint64_t)parts.significand;
        break;
    case FLOAT_NORMAL:
        code = (uint64_t)(parts.exponent + format->bias) * hidden +
               ((uint64_t)parts.significand - hidden);
        break;
    }
    return (Float){format, code << format->padding | (parts.negative ? float_sign_bit(format) : 0)};
}

FloatClass float_class(Float x) {
    return float_unpack(x).kind;
}

bool float_is_finite(Float x) {
    return float_class(x) < FLOAT_INF;
}

bool float_is_negative(Float x) {
    return float_unpack(x).negative;
}

const char *float_class_name(FloatClass kind) {
    static const char *const names[] = {"zero", "subnormal", "normal", "inf", "nan"};
    return names[kind];
}

const char *float_flag_name(int index) {
    static const char *const names[FLAG_COUNT] = {N_("inexact"), N_("underflow"), N_("overflow"),
                                                  N_("divide-by-zero"), N_("invalid")};
    return names[index];
}

double float_to_double(Float x) {
    FloatParts parts = float_unpack(x);
    double magnitude = parts.kind == FLOAT_NAN ? NAN : INFINITY;
    if (parts.kind < FLOAT_INF)
        magnitude =
            ldexp((double)(uint64_t)parts.significand, parts.exponent - x.format->fraction_bits);
    return parts.negative ? -magnitude : magnitude;
}

Float float_from_double(double value) {
    Float x = {FORMAT_FP64, 0};
    memcpy(&x.bits, &value, sizeof value);
    return x;
}

Float float_largest(const FloatFormat *format) {
    return (Float){format, format->max_bits};
}

Float float_smallest(const FloatFormat *format) {
    return float_from_rank(format, 1);
}

Float float_smallest_normal(const FloatFormat *format) {
    return float_pack(format, (FloatParts){(Bits128)1 << format->fraction_bits,
                                           format->min_exponent, .kind = FLOAT_NORMAL});
}

int64_t float_rank(Float x) {
    uint64_t magnitude = x.bits & ~float_sign_bit(x.format), rank = magnitude >> x.format->padding;
    if (x.format->encoding == ENCODING_TAPERED)
        rank = hif8_rank(magnitude);
    else if (x.format->encoding == ENCODING_SCALE)
        rank++;
    return magnitude == x.bits ? (int64_t)rank : -(int64_t)rank;
}

Float float_from_rank(const FloatFormat *format, int64_t rank) {
    int64_t last = float_rank(float_largest(format)) + format_has_infinity(format);
    if (format->encoding == ENCODING_SCALE)
        return (Float){format, (uint64_t)CLAMP(rank, 1, last) - 1};
    rank = CLAMP(rank, -last, last);
    uint64_t magnitude = (uint64_t)ABS(rank);
    if (format->encoding == ENCODING_TAPERED)
        magnitude = hif8_from_rank(magnitude);
    return (Float){format, magnitude << format->padding | (rank < 0 ? float_sign_bit(format) : 0)};
}

static Float step(Float x, int direction) {
    if (float_class(x) == FLOAT_NAN)
        return x;
    int64_t rank = float_rank(x) + direction;
    Float next = float_from_rank(x.format, rank);
    return rank == 0 && float_is_negative(x) ? float_negate(next) : next;
}

Float float_next(Float x) {
    return step(x, 1);
}

Float float_previous(Float x) {
    return step(x, -1);
}

int float_ulp_exponent(Float x) {
    return format_quantum(x.format, float_unpack(x).exponent);
}

Float float_negate(Float x) {
    uint64_t sign = float_sign_bit(x.format);
    if (!sign)
        return float_pack(x.format, (FloatParts){.kind = FLOAT_NAN});
    if (!(x.bits & ~sign) && !format_has_negative_zero(x.format))
        return x;
    return (Float){x.format, x.bits ^ sign};
}

Float float_abs(Float x) {
    return float_is_negative(x) ? float_negate(x) : x;
}
