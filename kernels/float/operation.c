#include "kernels/float/operation.h"

#include "kernels/base/language.h"
#include "kernels/float/function.h"

#include <gmp.h>

G_STATIC_ASSERT(GMP_NUMB_BITS == 64);

#define NAN_RULE _("Any operation on NaN gives NaN.")

int operation_arity(Operation operation) {
    bool binary = operation <= OP_DIVIDE || (operation >= OP_POWER && operation <= OP_MAXIMUM);
    return operation == OP_FMA ? 3 : 1 + binary;
}

const char *const operation_symbols[OP_COUNT + 1] = {
    "+",    "-",       "*",       "/",     "sqrt",  "fma",  "negative", "convert", "pow",   "fmin",
    "fmax", "minimum", "maximum", "abs",   "floor", "ceil", "exp",      "exp2",    "expm1", "log",
    "log2", "log10",   "log1p",   "rsqrt", "tanh",  "sin",  "cos",      "tan"};

const char *operation_symbol(Operation operation) {
    return operation_symbols[operation];
}

static void give_nan(const FloatFormat *format, bool invalid, const char *rule, FloatTrace *trace) {
    trace->rule = rule;
    float_round_nan(format, invalid ? FLAG_INVALID : 0, &trace->round);
}

static void give_infinity(const FloatFormat *format, bool negative, const char *rule,
                          FloatTrace *trace) {
    trace->rule = rule;
    float_round_infinity(format, trace->rounding, negative, &trace->round);
}

static void give_rounded(const FloatFormat *format, Binary number, FloatTrace *trace) {
    float_round(format, trace->rounding, number, &trace->round);
}

// x + (-x) is +0, except when rounding down.
static bool zero_sum_is_negative(bool a_negative, bool b_negative, Rounding rounding) {
    return a_negative == b_negative ? a_negative : rounding.mode == ROUND_RDN;
}

static Bits128 slide_right(Bits128 value, int places, bool guarded) {
    Binary slid = binary_at((Binary){.significand = value}, places);
    return guarded ? slid.significand | slid.sticky : slid.significand >> GUARD_BITS << GUARD_BITS;
}

Bits128 add_steps_slide(const AddSteps *steps, int places) {
    return slide_right(steps->small.significand << GUARD_BITS, places, steps->guarded);
}

// Everything up to the rounding.
static Binary add_finite(const FloatFormat *format, FloatParts a, FloatParts b, bool guarded,
                         FloatTrace *trace) {
    AddSteps *steps = &trace->add;
    steps->guarded = guarded;
    steps->swapped =
        a.exponent != b.exponent ? a.exponent < b.exponent : a.significand < b.significand;
    steps->big = steps->swapped ? b : a;
    steps->small = steps->swapped ? a : b;
    steps->subtracting = a.negative != b.negative;

    steps->shift = steps->big.exponent - steps->small.exponent;
    steps->big_register = steps->big.significand << GUARD_BITS;
    steps->small_register = add_steps_slide(steps, steps->shift);
    steps->sum = steps->subtracting ? steps->big_register - steps->small_register
                                    : steps->big_register + steps->small_register;

    int point = format->fraction_bits + GUARD_BITS;
    int room = steps->big.exponent - format_lowest_exponent(format);
    steps->normalise = steps->sum ? MAX(bits_length(steps->sum) - 1 - point, -room) : 0;
    steps->normalised = slide_right(steps->sum, steps->normalise, guarded);
    steps->exponent = steps->big.exponent + steps->normalise;

    bool negative = steps->sum ? steps->big.negative
                               : zero_sum_is_negative(a.negative, b.negative, trace->rounding);
    return (Binary){steps->normalised, steps->exponent - point, negative, false};
}

// Neither has more than 113 digits, so one that slides out of the window is far the smaller.
static Binary wide_sum(Binary x, Binary y, Rounding rounding) {
    enum { WINDOW = 126 };
    bool zero_negative = zero_sum_is_negative(x.negative, y.negative, rounding);
    Binary sum = x.significand ? x : y;
    if (x.significand && y.significand) {
        int top = MAX(binary_top(x), binary_top(y));
        int place = MAX(MIN(x.exponent, y.exponent), top + 1 - WINDOW);
        x = binary_at(x, place);
        y = binary_at(y, place);
        Binary small = x.significand < y.significand ? x : y;
        sum = x.significand < y.significand ? y : x;
        sum.sticky = small.sticky;
        if (x.negative == y.negative)
            sum.significand += small.significand;
        else
            sum.significand -= small.significand + small.sticky;
    }
    if (!sum.significand)
        sum.negative = zero_negative;
    return sum;
}

// Stochastic rounding needs all that is left over, and G, R and S keep too little of it.
static Binary sum_to_round(const FloatFormat *format, FloatParts a, FloatParts b, bool guarded,
                           FloatTrace *trace) {
    Binary sum = add_finite(format, a, b, guarded, trace);
    if (trace->rounding.mode != ROUND_STOCHASTIC || !guarded)
        return sum;
    return wide_sum(binary_from_parts(format, a), binary_from_parts(format, b), trace->rounding);
}

static void add(const FloatFormat *format, FloatParts a, FloatParts b, bool guarded,
                FloatTrace *trace) {
    if (a.kind < FLOAT_INF && b.kind < FLOAT_INF)
        give_rounded(format, sum_to_round(format, a, b, guarded, trace), trace);
    else if (a.kind == FLOAT_NAN || b.kind == FLOAT_NAN)
        give_nan(format, a.signalling || b.signalling, NAN_RULE, trace);
    else if (a.kind == b.kind && a.negative != b.negative)
        give_nan(format, true, _("Infinity minus infinity has no answer."), trace);
    else
        give_infinity(format, a.kind == FLOAT_INF ? a.negative : b.negative,
                      _("Adding to infinity leaves it infinite."), trace);
}

static Binary exact_product(const FloatFormat *format, FloatParts a, FloatParts b,
                            FloatTrace *trace) {
    Binary product = {a.significand * b.significand,
                      a.exponent + b.exponent - 2 * format->fraction_bits, a.negative != b.negative,
                      false};
    trace->product = (ProductSteps){.a = a, .b = b, .product = product};
    return product;
}

static void multiply(const FloatFormat *format, FloatParts a, FloatParts b, FloatTrace *trace) {
    if (a.kind != FLOAT_INF && b.kind != FLOAT_INF)
        give_rounded(format, exact_product(format, a, b, trace), trace);
    else if (a.kind == FLOAT_ZERO || b.kind == FLOAT_ZERO)
        give_nan(format, true, _("Zero times infinity has no answer."), trace);
    else
        give_infinity(format, a.negative != b.negative,
                      _("Multiplying infinity leaves it infinite."), trace);
}

static void fused(const FloatFormat *format, FloatParts a, FloatParts b, FloatParts c,
                  FloatTrace *trace) {
    bool infinite_product = a.kind == FLOAT_INF || b.kind == FLOAT_INF;
    if (infinite_product && (a.kind == FLOAT_ZERO || b.kind == FLOAT_ZERO)) {
        multiply(format, a, b, trace);
    } else if (infinite_product || c.kind == FLOAT_INF) {
        FloatParts product = {.kind = infinite_product ? FLOAT_INF : FLOAT_ZERO,
                              .negative = a.negative != b.negative};
        add(format, product, c, true, trace);
    } else {
        Binary product = exact_product(format, a, b, trace);
        trace->product.addend = binary_from_parts(format, c);
        give_rounded(format, wide_sum(product, trace->product.addend, trace->rounding), trace);
    }
}

static void divide(const FloatFormat *format, FloatParts a, FloatParts b, FloatTrace *trace) {
    bool negative = a.negative != b.negative;
    if (a.kind == FLOAT_INF && b.kind == FLOAT_INF) {
        give_nan(format, true, _("Infinity divided by infinity has no answer."), trace);
    } else if (a.kind == FLOAT_ZERO && b.kind == FLOAT_ZERO) {
        give_nan(format, true, _("Zero divided by zero has no answer."), trace);
    } else if (a.kind == FLOAT_INF) {
        give_infinity(format, negative, _("Dividing infinity leaves it infinite."), trace);
    } else if (b.kind == FLOAT_ZERO) {
        give_infinity(format, negative, _("Dividing by zero gives infinity."), trace);
        trace->round.result.flags = FLAG_DIVIDE_BY_ZERO;
    } else if (b.kind == FLOAT_INF) {
        trace->rule = _("Dividing by infinity gives zero.");
        give_rounded(format, (Binary){.negative = negative}, trace);
    } else if (trace->rounding.mode == ROUND_STOCHASTIC) {
        give_rounded(format, function_value(OP_DIVIDE, trace->operands).digits, trace);
    } else {
        int shift = 127 - bits_length(a.significand);
        Bits128 dividend = a.significand << shift, quotient = dividend / b.significand;
        give_rounded(format,
                     (Binary){quotient, a.exponent - b.exponent - shift, negative,
                              quotient * b.significand != dividend},
                     trace);
    }
}

static void square_root(const FloatFormat *format, FloatParts x, FloatTrace *trace) {
    Binary square = binary_from_parts(format, x);
    if (x.kind == FLOAT_ZERO) {
        give_rounded(format, square, trace);
    } else if (x.negative) {
        give_nan(format, true, _("A negative number has no square root."), trace);
    } else if (x.kind == FLOAT_INF) {
        give_infinity(format, false, _("The square root of infinity is infinite."), trace);
    } else if (trace->rounding.mode == ROUND_STOCHASTIC) {
        give_rounded(format, function_value(OP_SQRT, trace->operands).digits, trace);
    } else {
        square = binary_at(square, (binary_top(square) - 126) & ~1);
        mp_limb_t limbs[] = {(mp_limb_t)square.significand, (mp_limb_t)(square.significand >> 64)};
        mp_limb_t root;
        bool remainder = mpn_sqrtrem(&root, NULL, limbs, 2) != 0;
        give_rounded(format, (Binary){root, square.exponent / 2, false, remainder}, trace);
    }
}

// Starts a trace and unpacks the operands. False if a NaN among them has settled the result.
static bool begin(Operation operation, const Float *operands, const FloatFormat *format,
                  Rounding rounding, FloatParts *parts, FloatTrace *trace) {
    trace->operation = operation;
    trace->rounding = rounding;
    trace->rule = NULL;
    trace->add = (AddSteps){0};
    bool nan = false, signalling = false;
    for (int i = 0; i < (int)G_N_ELEMENTS(trace->operands); i++) {
        Float x = i < operation_arity(operation) ? operands[i] : (Float){format, 0};
        parts[i] = float_operand(x.format, float_unpack(x), rounding);
        trace->operands[i] = parts[i].kind == FLOAT_ZERO ? float_pack(x.format, parts[i]) : x;
        nan |= parts[i].kind == FLOAT_NAN;
        signalling |= parts[i].signalling;
    }
    if (nan)
        give_nan(format, signalling, NAN_RULE, trace);
    if (operation == OP_SUBTRACT)
        parts[1].negative = !parts[1].negative;
    return !nan;
}

static void negate(Float x, Rounding rounding, FloatTrace *trace) {
    *trace = (FloatTrace){OP_NEGATE, rounding, {x}, .rule = _("Negation only flips the sign bit.")};
    trace->round.result.value = float_negate(x);
    trace->round.parts = float_unpack(trace->round.result.value);
    if (trace->round.parts.kind == FLOAT_NAN && float_class(x) != FLOAT_NAN)
        give_nan(x.format, true, _("This format has no negative numbers."), trace);
}

// A NaN need not settle these: fmin(NaN, 1) and pow(NaN, 0) are 1.
static void apply_function(Operation operation, const Float *operands, Rounding rounding,
                           FloatTrace *trace) {
    const FloatFormat *format = operands[0].format;
    FloatParts parts[3];
    bool ordinary = begin(operation, operands, format, rounding, parts, trace);
    FunctionValue value = function_value(operation, trace->operands);
    bool finite =
        parts[0].kind < FLOAT_INF && parts[operation_arity(operation) - 1].kind < FLOAT_INF;
    if (value.kind == FLOAT_NAN && ordinary) {
        give_nan(format, true, _("The function has no real value here."), trace);
    } else if (value.kind == FLOAT_INF) {
        give_infinity(format, value.digits.negative, _("The function is infinite here."), trace);
        trace->round.result.flags |= finite ? FLAG_DIVIDE_BY_ZERO : 0;
    } else if (value.kind != FLOAT_NAN) {
        trace->rule = NULL;
        give_rounded(format, value.digits, trace);
    }
}

FloatResult float_operate(Operation operation, const Float *operands, Rounding rounding,
                          FloatTrace *trace) {
    const FloatFormat *format = operands[0].format;
    FloatParts parts[3];
    if (operation == OP_NEGATE)
        negate(operands[0], rounding, trace);
    else if (operation >= OP_POWER)
        apply_function(operation, operands, rounding, trace);
    else if (!begin(operation, operands, format, rounding, parts, trace))
        return trace->round.result;
    else if (operation == OP_ADD || operation == OP_SUBTRACT)
        add(format, parts[0], parts[1], true, trace);
    else if (operation == OP_MULTIPLY)
        multiply(format, parts[0], parts[1], trace);
    else if (operation == OP_DIVIDE)
        divide(format, parts[0], parts[1], trace);
    else if (operation == OP_FMA)
        fused(format, parts[0], parts[1], parts[2], trace);
    else
        square_root(format, parts[0], trace);
    return trace->round.result;
}

FloatResult float_convert_traced(Float x, const FloatFormat *to, Rounding rounding,
                                 FloatTrace *trace) {
    FloatParts parts[3];
    if (!begin(OP_CONVERT, &x, to, rounding, parts, trace))
        return trace->round.result;
    if (parts[0].kind == FLOAT_INF)
        give_infinity(to, parts[0].negative, _("Infinity is beyond every finite value."), trace);
    else
        give_rounded(to, binary_from_parts(x.format, parts[0]), trace);
    return trace->round.result;
}

FloatResult float_add_unguarded(Operation operation, Float a, Float b, Rounding rounding,
                                FloatTrace *trace) {
    FloatResult proper = float_operate(operation, (Float[]){a, b}, rounding, trace);
    if (trace->rule)
        return proper;
    AddSteps steps = trace->add;
    add(a.format, steps.swapped ? steps.small : steps.big, steps.swapped ? steps.big : steps.small,
        false, trace);
    // This adder cannot know what it lost, but the flag should still be true.
    if ((proper.flags & FLAG_INEXACT) || proper.value.bits != trace->round.result.value.bits)
        trace->round.result.flags |= FLAG_INEXACT;
    return trace->round.result;
}

__attribute__((flatten)) void float_add_parts(const FloatFormat *format, const FloatParts *left,
                                              const FloatParts *right, Rounding rounding,
                                              FloatTrace *trace) {
    FloatParts a = *left, b = *right;
    trace->rounding = rounding;
    trace->rule = NULL;
    if (rounding.ftz) {
        a = float_operand(format, a, rounding);
        b = float_operand(format, b, rounding);
    }
    if (a.kind >= FLOAT_INF || b.kind >= FLOAT_INF || rounding.mode == ROUND_STOCHASTIC) {
        add(format, a, b, true, trace);
        return;
    }
    trace->round.input = add_finite(format, a, b, true, trace);
    float_round_in_place(format, rounding, &trace->round);
}

static FloatResult untraced(Operation operation, const Float *operands, Rounding rounding) {
    FloatTrace trace;
    return float_operate(operation, operands, rounding, &trace);
}

FloatResult float_add(Float a, Float b, Rounding rounding) {
    return untraced(OP_ADD, (Float[]){a, b}, rounding);
}

FloatResult float_multiply(Float a, Float b, Rounding rounding) {
    return untraced(OP_MULTIPLY, (Float[]){a, b}, rounding);
}

FloatResult float_fma(Float a, Float b, Float c, Rounding rounding) {
    return untraced(OP_FMA, (Float[]){a, b, c}, rounding);
}

FloatResult float_convert(Float x, const FloatFormat *to, Rounding rounding) {
    FloatTrace trace;
    return float_convert_traced(x, to, rounding, &trace);
}
