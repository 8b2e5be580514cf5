// The floats in a widget's description. Each is a Number's JSON, or a text. The description's own
// settings say how to read a text, and all but the format also override a Number's.
#pragma once

#include "kernels/float/json.h"
#include "kernels/float/parse.h"

typedef struct {
    const char *quoted; // or NULL, and then
    Number number;
} Operand;
typedef LIST(Operand) Operands;
extern const Codec operand_codec;

bool operand_read(const Operand *operand, const NumberSettings *settings, Number *number,
                  GError **error);
// Works out the operation, in the rounding of the first operand.
bool operands_operate(Operands given, const NumberSettings *settings, Operation operation,
                      FloatTrace *trace, GError **error);

typedef struct {
    NumberSettings settings;
    const Operand *value;
} ValueSpec;
extern const Codec value_spec_codec;

// A number on its way into a format.
typedef struct {
    Number number;
    Exact exact; // as typed; or, with no text, the float's own value
    Conversion conversion;
} GivenValue;

// It starts zeroed, and may be loaded again.
bool given_value_load(GivenValue *given, const ValueSpec *spec, GError **error);
void given_value_clear(GivenValue *given);

// Sets a lesson's input to a text that reads back as exactly these bits. With `hidden`, the text
// does not give the value away.
void input_set_float(const char *input, Float value, Rounding rounding, bool hidden,
                     json_t *changes);
