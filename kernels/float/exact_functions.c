// Roots, powers and other functions of exact numbers.
#include "kernels/float/exact_doubt.h"
#include "kernels/float/function.h"

static void approximate_function(mpq_ptr result, mpq_srcptr x,
                                 int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)) {
    mpfr_t value;
    mpfr_init2(value, WORKING_BITS + 64);
    mpfr_set_q(value, x, MPFR_RNDN);
    function(value, value, MPFR_RNDN);
    mpfr_get_q(result, value);
    mpfr_clear(value);
}

static void exact_sqrt(Exact *result, const Exact *x) {
    exact_set(result, x);
    if (exact_is_zero(result)) {
        exact_settle(result, result->negative, result->approximate, result->doubt / 2 + 1);
    } else if (result->negative && exact_is_ordered(result)) {
        exact_set_kind(result, EXACT_NAN, false);
    } else if (result->kind == EXACT_FINITE) {
        mpz_ptr numerator = mpq_numref(result->value), denominator = mpq_denref(result->value);
        bool rational = mpz_perfect_square_p(numerator) && mpz_perfect_square_p(denominator);
        if (rational) {
            mpz_sqrt(numerator, numerator);
            mpz_sqrt(denominator, denominator);
        } else {
            approximate_function(result->value, result->value, mpfr_sqrt);
        }
        exact_settle(result, false, result->approximate || !rational,
                     result->doubt - exact_magnitude(result->value) + 2);
    }
}

void exact_exp(Exact *result, const Exact *x) {
    enum { LARGEST_ARGUMENT_BITS = 16 };
    exact_set(result, x);
    if (result->kind == EXACT_INF && result->negative) {
        exact_set_integer(result, 0);
    } else if (exact_magnitude(result->value) > LARGEST_ARGUMENT_BITS) {
        exact_set_kind(result, EXACT_UNKNOWN, false);
    } else if (result->kind == EXACT_FINITE) {
        bool approximate = result->approximate || !exact_is_zero(result);
        approximate_function(result->value, result->value, mpfr_exp);
        exact_settle(result, false, approximate,
                     result->doubt + exact_magnitude(result->value) + 1);
    }
}

static void to_whole(Exact *result, const Exact *x,
                     void (*divide)(mpz_ptr, mpz_srcptr, mpz_srcptr)) {
    exact_set(result, x);
    divide(mpq_numref(result->value), mpq_numref(result->value), mpq_denref(result->value));
    mpz_set_ui(mpq_denref(result->value), 1);
    result->approximate = false;
    result->doubt = NO_DOUBT;
}

void exact_truncate(Exact *result, const Exact *x) {
    to_whole(result, x, mpz_tdiv_q);
}

void exact_power(Exact *result, const Exact *base, int64_t exponent) {
    g_auto(Exact) power;
    exact_init(&power);
    exact_set_integer(&power, 1);
    uint64_t size = exponent < 0 ? -(uint64_t)exponent : (uint64_t)exponent;
    for (int place = bits_length(size) - 1; place >= 0; place--) {
        exact_multiply(&power, &power, &power);
        if (size >> place & 1)
            (exponent < 0 ? exact_divide : exact_multiply)(&power, &power, base);
    }
    exact_set(result, &power);
}

static void choose(Exact *result, Operation operation, const Exact *a, const Exact *b) {
    bool least = operation == OP_FMIN || operation == OP_MINIMUM;
    if (operation <= OP_FMAX && (a->kind == EXACT_NAN || b->kind == EXACT_NAN))
        exact_set(result, a->kind == EXACT_NAN ? b : a);
    else if (!exact_spreads(result, a, b))
        exact_set(result,
                  ((exact_compare(a, b) ?: b->negative - a->negative) < 0) == least ? a : b);
}

// Returns the doubt in `to`.
static long to_mpfr(mpfr_t to, const Exact *x) {
    bool rounded = mpfr_set_q(to, x->value, MPFR_RNDN) != 0;
    if (x->kind == EXACT_NAN)
        mpfr_set_nan(to);
    else if (x->kind == EXACT_INF)
        mpfr_set_inf(to, 1);
    mpfr_setsign(to, to, x->negative, MPFR_RNDN);
    return rounded || x->approximate ? MAX(x->doubt, exact_magnitude(x->value) - WORKING_BITS - 32)
                                     : NO_DOUBT;
}

// How far the result moves when one argument moves by its doubt, as a power of two.
static long carried_doubt(Operation operation, mpfr_t *arguments, int index, long doubt,
                          mpfr_srcptr result) {
    mpfr_t moved, other;
    mpfr_inits2(mpfr_get_prec(result), moved, other, NULL);
    mpfr_set_ui_2exp(moved, 1, doubt, MPFR_RNDN);
    mpfr_add(moved, moved, arguments[index], MPFR_RNDU);
    function_apply(operation, other, index ? arguments[0] : moved, index ? moved : arguments[1]);
    mpfr_sub(other, other, result, MPFR_RNDA);
    long carried = mpfr_regular_p(other) ? mpfr_get_exp(other) + 2
                   : mpfr_zero_p(other)  ? NO_DOUBT
                                         : EXACT_BIT_LIMIT;
    mpfr_clears(moved, other, NULL);
    return carried;
}

static void apply_function(Exact *result, Operation operation, const Exact *const *operands) {
    int count = operation_arity(operation);
    mpfr_t arguments[2], value;
    mpfr_inits2(WORKING_BITS + 64, arguments[0], arguments[1], value, NULL);
    long doubts[2] = {NO_DOUBT, NO_DOUBT}, doubt = NO_DOUBT;
    bool known = true;
    for (int i = 0; i < count; i++) {
        doubts[i] = to_mpfr(arguments[i], operands[i]);
        known &= operands[i]->kind != EXACT_UNKNOWN;
    }
    bool approximate = !function_apply(operation, value, arguments[0], arguments[1]);
    bool held = mpfr_regular_p(value) ? ABS(mpfr_get_exp(value)) < EXACT_BIT_LIMIT : !approximate;
    // At a number that may not quite be zero, log has no sure value.
    if (!known || !held || (!mpfr_number_p(value) && exact_may_be_zero(operands[0]))) {
        exact_set_kind(result, EXACT_UNKNOWN, false);
    } else if (!mpfr_number_p(value)) {
        exact_set_kind(result, mpfr_nan_p(value) ? EXACT_NAN : EXACT_INF,
                       mpfr_inf_p(value) && mpfr_signbit(value));
    } else {
        for (int i = 0; i < count; i++) {
            if (doubts[i] == NO_DOUBT)
                continue;
            long carried = carried_doubt(operation, arguments, i, doubts[i], value);
            doubt = MAX(doubt, carried);
            approximate = true;
        }
        mpfr_get_q(result->value, value);
        exact_settle(result, mpfr_signbit(value), approximate, doubt);
    }
    mpfr_clears(arguments[0], arguments[1], value, NULL);
}

static bool is_small_whole(const Exact *x) {
    return x->kind == EXACT_FINITE && !x->approximate && mpz_cmp_ui(mpq_denref(x->value), 1) == 0 &&
           mpz_fits_slong_p(mpq_numref(x->value));
}

// A whole power is exact while it fits, and beyond that it is held as irrational numbers are.
static void raise_to(Exact *result, const Exact *base, const Exact *exponent) {
    g_auto(Exact) power;
    exact_init(&power);
    power.kind = EXACT_UNKNOWN;
    if (is_small_whole(exponent))
        exact_power(&power, base, mpz_get_si(mpq_numref(exponent->value)));
    if (power.kind == EXACT_UNKNOWN)
        apply_function(&power, OP_POWER, (const Exact *[]){base, exponent});
    exact_set(result, &power);
}

void exact_operate(Exact *result, Operation operation, const Exact *const *operands) {
    static void (*const binary[])(Exact *, const Exact *, const Exact *) = {
        exact_add, exact_subtract, exact_multiply, exact_divide};
    static void (*const unary[OP_COUNT])(Exact *, const Exact *) = {[OP_SQRT] = exact_sqrt,
                                                                    [OP_NEGATE] = exact_negate,
                                                                    [OP_CONVERT] = exact_set,
                                                                    [OP_ABS] = exact_abs,
                                                                    [OP_EXP] = exact_exp};
    if (operation <= OP_DIVIDE) {
        binary[operation](result, operands[0], operands[1]);
    } else if (operation == OP_FMA) {
        g_auto(Exact) product;
        exact_init(&product);
        exact_multiply(&product, operands[0], operands[1]);
        exact_add(result, &product, operands[2]);
    } else if (operation == OP_POWER) {
        raise_to(result, operands[0], operands[1]);
    } else if (operation_arity(operation) == 2) {
        choose(result, operation, operands[0], operands[1]);
    } else if (operation == OP_FLOOR || operation == OP_CEIL) {
        to_whole(result, operands[0], operation == OP_FLOOR ? mpz_fdiv_q : mpz_cdiv_q);
    } else if (unary[operation]) {
        unary[operation](result, operands[0]);
    } else {
        apply_function(result, operation, operands);
    }
}
