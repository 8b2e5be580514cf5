// Arithmetic. A trace is the working of the very computation that gives the result.
// Traces are plain values with nothing to free. All operands of one operation share a format.
#pragma once

#include "kernels/float/round.h"

typedef enum {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_SQRT,
    OP_FMA,
    OP_NEGATE,
    OP_CONVERT,
    // The rest are worked out by MPFR, and rounded correctly. These have two operands.
    OP_POWER,
    OP_FMIN, // A NaN is passed over.
    OP_FMAX,
    OP_MINIMUM, // A NaN is the result.
    OP_MAXIMUM,
    // These have one. From OP_EXP on, a library need not round them correctly.
    OP_ABS,
    OP_FLOOR,
    OP_CEIL,
    OP_EXP,
    OP_EXP2,
    OP_EXPM1,
    OP_LOG,
    OP_LOG2,
    OP_LOG10,
    OP_LOG1P,
    OP_RSQRT,
    OP_TANH,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_COUNT,
} Operation;

enum { GUARD_BITS = 3 };

// Registers hold fraction_bits + 1 digits and then G, R and S, so a register is worth
// register × 2^(exponent − fraction_bits − GUARD_BITS).
typedef struct {
    FloatParts big, small; // by magnitude; a subtraction has already flipped b's sign
    bool swapped;          // `big` is b
    bool subtracting;      // the signs differ
    bool guarded;          // false: G, R and S are switched off, and stay 0
    int shift;             // how far `small` slides right
    Bits128 big_register, small_register; // aligned, at big.exponent
    Bits128 sum;                          // at big.exponent; may have a carry digit on top
    int normalise;                        // 1: one place right; -n: n places left
    Bits128 normalised;                   // at `exponent`; this is what gets rounded
    int exponent;
} AddSteps;

// For multiplication and FMA.
typedef struct {
    FloatParts a, b;
    Binary product; // whole: a.significand × b.significand, with 2 × fraction_bits after the point
    Binary addend;  // FMA only; the sum of the two is round.input
} ProductSteps;

typedef struct {
    Operation operation;
    Rounding rounding;
    Float operands[3]; // after any flush to zero
    // A sentence, when a rule decides the result (inf, NaN, division by zero). Then the steps
    // are empty, and of `round` only the parts and the result are filled in.
    const char *rule;
    union {
        AddSteps add;         // OP_ADD, OP_SUBTRACT
        ProductSteps product; // OP_MULTIPLY, OP_FMA
    };
    RoundTrace round; // round.result is the answer
} FloatTrace;

// In the order of Operation, and ended by NULL.
extern const char *const operation_symbols[];

int operation_arity(Operation operation);
const char *operation_symbol(Operation operation); // "+", "-", "*", "/", "sqrt", "fma"

// Any operation but OP_CONVERT. Returns trace->round.result.
FloatResult float_operate(Operation operation, const Float *operands, Rounding rounding,
                          FloatTrace *trace);
FloatResult float_convert_traced(Float x, const FloatFormat *to, Rounding rounding,
                                 FloatTrace *trace);
// OP_ADD or OP_SUBTRACT on an adder with no G, R and S: whatever slides off the end is lost.
FloatResult float_add_unguarded(Operation operation, Float a, Float b, Rounding rounding,
                                FloatTrace *trace);
// Adds unpacked values, for sums. The answer is trace->round.parts, and is not packed.
void float_add_parts(const FloatFormat *format, const FloatParts *left, const FloatParts *right,
                     Rounding rounding, FloatTrace *trace);
// The small operand's register after sliding `places`, from 0 to steps->shift.
Bits128 add_steps_slide(const AddSteps *steps, int places);

FloatResult float_add(Float a, Float b, Rounding rounding);
FloatResult float_multiply(Float a, Float b, Rounding rounding);
FloatResult float_fma(Float a, Float b, Float c, Rounding rounding);
FloatResult float_convert(Float x, const FloatFormat *to, Rounding rounding);
