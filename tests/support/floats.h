// Floats for tests: named by their text, or drawn so that the hard cases come up often.
#pragma once

#include "kernels/float/parse.h"
#include "tests/support/scratch.h"

// Whether FPLAB_THOROUGH asks for the exhaustive runs.
bool floats_thorough(void);

const FloatFormat *floats_format(const char *name);
Float floats_read(const char *format, const char *text);

// Often sparse or dense in 1s, and often at an end of the range.
Float floats_draw(GRand *random, const FloatFormat *format);
// Likely to tie with x or to cancel it.
Float floats_draw_near(GRand *random, Float x);

static inline FloatResult float_subtract(Float a, Float b, Rounding rounding) {
    return float_operate(OP_SUBTRACT, (Float[]){a, b}, rounding, &(FloatTrace){0});
}

// The same bits, or both NaN.
bool floats_agree(Float a, Float b);

// Checks a text, and frees it.
#define assert_text(owned, wanted)                                                                 \
    do {                                                                                           \
        g_autofree char *text_ = (owned);                                                          \
        assert_string_equal(text_, wanted);                                                        \
    } while (0)
