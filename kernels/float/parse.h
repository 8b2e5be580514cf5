// Numbers as people type them: 0.1, 1e-3f, 1/3, 0x1p-3, 2^-24, inf, nan, 2,75, a Unicode minus,
// full-width digits. A bare 0x3c00 or 0b0101 is a bit pattern of the format.
// Text is rounded once. An error's code is its offset in the text.
#pragma once

#include "kernels/float/exact.h"
#include "kernels/float/literal.h"

enum { NUMBER_LENGTH_LIMIT = 10000 }; // bytes

// The trace of a conversion from text.
typedef struct {
    bool pattern;     // the text gave the bits, so nothing was rounded
    RoundTrace round; // round.input holds the leading binary digits; round.result is the answer
} Conversion;

bool float_parse(const char *text, const FloatFormat *format, Rounding rounding,
                 FloatResult *result, GError **error);
// Also gives how the number, or a fraction's numerator, is spelt.
bool float_parse_spelt(const char *text, const FloatFormat *format, Rounding rounding,
                       FloatResult *result, Literal *spelling, GError **error);
// Also gives the value as typed, in an initialised `value` (or NULL). Where that is EXACT_UNKNOWN,
// round.input is only a stand-in that lies as far outside the format.
bool float_parse_traced(const char *text, const FloatFormat *format, Rounding rounding,
                        Conversion *conversion, Exact *value, GError **error);
// With no format, a bit pattern is an error.
bool exact_parse(const char *text, Exact *x, GError **error);
