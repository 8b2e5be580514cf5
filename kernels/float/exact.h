// Numbers with no rounding, against which floats are measured.
//
//     g_auto(Exact) x;
//     exact_init(&x);
#pragma once

#include "kernels/float/operation.h"

#include <gmp.h>

// Numerator and denominator together; a result that needs more is EXACT_UNKNOWN.
enum { EXACT_BIT_LIMIT = 70000 };

typedef enum {
    EXACT_FINITE,
    EXACT_INF,
    EXACT_NAN,
    EXACT_UNKNOWN, // too large to hold, as 5e4294967296 is: show no value and no error
} ExactKind;

typedef struct {
    ExactKind kind;
    bool negative; // zeros and infinities have a sign too
    mpq_t value;   // signed; 0 unless finite
    // Irrational numbers are held to thousands of bits: the truth is within 2^doubt of `value`.
    bool approximate;
    long doubt;
} Exact;

void exact_init(Exact *x); // to zero
void exact_clear(Exact *x);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exact, exact_clear)

void exact_set(Exact *x, const Exact *from);
void exact_set_kind(Exact *x, ExactKind kind, bool negative); // EXACT_FINITE gives a zero
void exact_set_integer(Exact *x, int64_t value);
void exact_set_power(Exact *x, int exponent); // 2^exponent
void exact_set_float(Exact *x, Float from);
void exact_set_binary(Exact *x, Binary from); // leaves out the sticky part

// `result` may be an operand. Infinities and NaN follow IEEE 754.
void exact_add(Exact *result, const Exact *a, const Exact *b);
void exact_subtract(Exact *result, const Exact *a, const Exact *b);
void exact_multiply(Exact *result, const Exact *a, const Exact *b);
void exact_divide(Exact *result, const Exact *a, const Exact *b);
void exact_negate(Exact *result, const Exact *x);
void exact_abs(Exact *result, const Exact *x);
void exact_exp(Exact *result, const Exact *x);
void exact_truncate(Exact *result, const Exact *x); // toward zero, to a whole number
void exact_power(Exact *result, const Exact *base, int64_t exponent);
void exact_operate(Exact *result, Operation operation, const Exact *const *operands);

bool exact_is_zero(const Exact *x);
// False for NaN and unknown values, which have no order.
bool exact_is_ordered(const Exact *x);
int exact_compare(const Exact *a, const Exact *b); // -1, 0 or 1
// floor(log2 |x|) of a finite x other than zero.
long exact_exponent(const Exact *x);
// The leading 120 or so binary digits of numerator / denominator, which need not be in lowest
// terms.
Binary binary_from_ratio(const mpz_t numerator, const mpz_t denominator);
// The leading 120 or so binary digits of a finite x.
Binary exact_to_binary(const Exact *x);
// An unknown value gives NaN. `trace` may be NULL.
FloatResult exact_round(const Exact *x, const FloatFormat *format, Rounding rounding,
                        RoundTrace *trace);
double exact_to_double(const Exact *x); // the nearest
