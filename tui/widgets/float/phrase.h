// The words and figures that pictures of floats share. Free every result with g_free.
#pragma once

#include "kernels/float/exact.h"

// Every digit that fits in `width` columns, then an ellipsis: never a rounded value.
char *phrase_float(Float x, int width);
char *phrase_exact(const Exact *x, int width);
// As phrase_float, but says so when the format has nothing to give, as for 0/0 in e2m1.
char *phrase_result(FloatResult result, int width);
char *phrase_power(int exponent); // "2⁻⁴"

// 1 when the value is too high, -1 when it is too low, and 0 when it is exact or has no order.
int phrase_side(Float value, const Exact *exact);
// How far it is from `exact`, with no sign: "0.4", "0.0244%" and "2.44e-5". NULL when there is no
// such figure.
char *phrase_ulps(Float value, const Exact *exact);
char *phrase_percent(Float value, const Exact *exact);
char *phrase_distance(Float value, const Exact *exact);
// "+0.4 ULP", "exact", or "" when there is no such figure. A ULP is no yardstick where the exact
// value is zero, or the float is zero and far from it, so those have words instead.
char *phrase_error(Float value, const Exact *exact);

// Each adds a sentence. The first is for a result that is out of the format's range, and is false
// for any other. The second is for one that was half way. The third says where that left it.
bool phrase_out_of_range(GString *text, const RoundTrace *round);
void phrase_tie(GString *text, const FloatFormat *format, RoundMode mode);
void phrase_chance(GString *text, const RoundTrace *round);
void phrase_outcome(GString *text, FloatResult result, const Exact *exact);
// Why the rounding of the digits after a sheet's bar went as it did, and then the outcome.
// A `reason` replaces the usual one.
char *phrase_rounding(const RoundTrace *round, Rounding rounding, const Exact *exact,
                      const char *reason);
