// Floats as JSON: the form that lessons hand to widgets, and the result that commands print.
#pragma once

#include "kernels/base/codec.h"
#include "kernels/float/exact.h"

// {"format": "fp16", "bits": "0x2e66", "rounding": "rne", "saturate": false, "ftz": false,
//  "text": "0.1"}. A stochastic rounding adds "seed".
typedef struct {
    Float value;
    Rounding rounding; // how it was made, and how arithmetic on it rounds
    const char *text;  // as typed, or NULL; borrowed from the JSON
} Number;

json_t *number_to_json(Number number);
// Without "bits", the text is parsed. A text that does not give the bits is dropped, so the two
// always agree.
extern const Codec number_codec;
// A `const FloatFormat *`, by its name.
extern const Codec format_codec;

// How to read a number. Each is NULL unless it was given.
typedef struct {
    const FloatFormat *format;
    RoundMode *rounding;
    bool *saturate, *ftz;
    int64_t *seed;
} NumberSettings;
extern const Codec number_settings_codec;

// fp32, unless another was given.
const FloatFormat *settings_format(const NumberSettings *settings);
// `rounding`, with the parts that were given in place of its own.
Rounding settings_override(const NumberSettings *settings, Rounding rounding);
// The same, starting from the format's own mode.
Rounding settings_rounding(const NumberSettings *settings);
// The number borrows `text`.
bool settings_parse(const NumberSettings *settings, const char *text, Number *number,
                    GError **error);

// format, rounding, saturate, ftz, bits, class, exact, shortest, hex, flags; and given a
// `reference`, error_ulp: the distance from it, or null if that is not a finite number.
json_t *float_result_to_json(FloatResult result, Rounding rounding, const Exact *reference);
