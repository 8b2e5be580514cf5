#include "kernels/float/parse.h"

#include "kernels/base/language.h"
#include "kernels/float/narrow.h"

#include <string.h>

// Past about 10^±9000 a number is only known to be far outside every format.
enum { FAR_EXPONENT = 30000 };

// A number on its own: a literal, or one over another.
typedef struct {
    const char *text;
    Literal top, bottom;
    bool fraction;
    char narrowed[NUMBER_LENGTH_LIMIT + 1]; // `text`, if it came with full-width characters
} Typed;

static double rough_log2(const Literal *literal) {
    return literal->base == 10 ? (double)(literal->exponent + literal->significant) * 3.33
                               : (double)literal->exponent + 4.0 * literal->significant;
}

static bool is_far(const Literal *literal) {
    return literal->significant && ABS(rough_log2(literal)) > FAR_EXPONENT;
}

static bool check_fraction(const Typed *typed, GError **error) {
    const Literal *sides[] = {&typed->top, &typed->bottom};
    for (int i = 0; i < 2; i++) {
        if (sides[i]->kind != LITERAL_DIGITS)
            return text_fail(error, sides[i]->start, _("a fraction is made of two plain numbers"));
        if (is_far(sides[i]))
            return text_fail(error, sides[i]->start,
                             _("each side of a fraction must be within 1e-9000 and 1e9000"));
    }
    return typed->bottom.significant ||
           text_fail(error, typed->bottom.start,
                     _("a fraction cannot be over zero; infinity is inf"));
}

static bool fail_after_number(const char *text, int at, GError **error) {
    size_t hex_digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[at] == ',' || text[at] == '.')
        return text_fail(error, at,
                         _("a number has one point or decimal comma, before any exponent; leave "
                           "out other separators"));
    if (literal_starts_power(text + at))
        return literal_refuse_power(at, error);
    if (!text[hex_digits] && hex_digits % 4 == 0)
        return text_fail(error, 0, _("a bit pattern starts with 0x"));
    if (g_ascii_isdigit(text[at]) && text[at - 1] == ' ')
        return text_fail(error, at, "%s",
                         text[strspn(text, "01 ")]
                             ? _("expected one number, with no spaces in it")
                             : _("expected one number, with no spaces in it; bits start with 0b"));
    return text_unexpected(text, at, _("expected the end of the number"), error);
}

static bool scan_narrow(const char *text, Typed *typed, GError **error) {
    enum { ALLOWED = LITERAL_COMMAS | LITERAL_POWERS };
    typed->text = text;
    if (!literal_scan(text, literal_space_length(text), ALLOWED, &typed->top, error))
        return false;
    int at = typed->top.end + literal_space_length(text + typed->top.end);
    typed->fraction = text[at] == '/';
    if (typed->fraction) {
        at += 1 + literal_space_length(text + at + 1);
        if (!literal_scan(text, at, ALLOWED, &typed->bottom, error) ||
            !check_fraction(typed, error))
            return false;
        at = typed->bottom.end + literal_space_length(text + typed->bottom.end);
    }
    if (text[at])
        return fail_after_number(text, at, error);
    if (typed->top.kind == LITERAL_PATTERN && typed->top.digits_start - typed->top.start > 2)
        return text_fail(
            error, typed->top.start,
            _("a bit pattern has no sign; a hex number needs an exponent, as in -0x1p0"));
    return true;
}

// Nearly every number is plain ASCII, so that is tried first.
static bool scan_typed(const char *text, Typed *typed, GError **error) {
    if (strnlen(text, NUMBER_LENGTH_LIMIT + 1) > NUMBER_LENGTH_LIMIT)
        return text_fail(error, NUMBER_LENGTH_LIMIT, _("a number can have at most %d characters"),
                         NUMBER_LENGTH_LIMIT);
    if (scan_narrow(text, typed, NULL))
        return true;
    g_strlcpy(typed->narrowed, text, sizeof typed->narrowed);
    if (scan_narrow(narrow_text(typed->narrowed), typed, error))
        return true;
    narrow_restore_offset(error, text);
    return false;
}

static void read_digits(const char *text, const Literal *literal, mpz_t digits) {
    char kept[NUMBER_LENGTH_LIMIT + 1];
    int count = 0;
    for (int i = literal->digits_start; i < literal->digits_end; i++)
        if (g_ascii_isxdigit(text[i]))
            kept[count++] = text[i];
    kept[count] = '\0';
    mpz_set_str(digits, kept, literal->base);
}

// The magnitude, not in lowest terms.
static void read_ratio(const char *text, const Literal *literal, mpq_t ratio) {
    mpz_ptr numerator = mpq_numref(ratio), denominator = mpq_denref(ratio);
    int64_t exponent = literal->significant ? literal->exponent : 0;
    read_digits(text, literal, numerator);
    mpz_ui_pow_ui(denominator, literal->base == 10 ? 10 : 2, ABS(exponent));
    if (exponent > 0) {
        mpz_mul(numerator, numerator, denominator);
        mpz_set_ui(denominator, 1);
    }
}

static void typed_to_exact(const Typed *typed, Exact *x) {
    const Literal *top = &typed->top;
    if (top->kind != LITERAL_DIGITS || is_far(top)) {
        ExactKind kind = top->kind == LITERAL_INF ? EXACT_INF : EXACT_NAN;
        exact_set_kind(x, top->kind == LITERAL_DIGITS ? EXACT_UNKNOWN : kind, top->negative);
        return;
    }
    exact_set_kind(x, EXACT_FINITE, top->negative != (typed->fraction && typed->bottom.negative));
    read_ratio(typed->text, top, x->value);
    mpq_canonicalize(x->value);
    if (typed->fraction) {
        mpq_t bottom;
        mpq_init(bottom);
        read_ratio(typed->text, &typed->bottom, bottom);
        mpq_canonicalize(bottom);
        mpq_div(x->value, x->value, bottom);
        mpq_clear(bottom);
    }
    if (x->negative)
        mpq_neg(x->value, x->value);
}

// Everyday decimals fit machine words, which is what lets a long file be read quickly.
static bool read_small_decimal(const Literal *literal, Binary *number) {
    enum { DIGITS_IN_WORD = 19, FIVES_IN_WORD = 27 };
    if (literal->base != 10 || literal->significant > DIGITS_IN_WORD ||
        ABS(literal->exponent) > FIVES_IN_WORD)
        return false;
    int exponent = (int)literal->exponent;
    uint64_t fives = 1;
    for (int i = 0; i < ABS(exponent); i++)
        fives *= 5;
    Bits128 digits = literal->small;
    if (exponent >= 0) {
        *number = (Binary){.significand = digits * fives, .exponent = exponent};
        return true;
    }
    int shift = 127 - bits_length(digits);
    Bits128 quotient = (digits << shift) / fives;
    *number = (Binary){quotient, exponent - shift, false, quotient * fives != digits << shift};
    return true;
}

static Binary typed_to_binary(const Typed *typed, bool all_digits) {
    const Literal *top = &typed->top;
    Binary number;
    if (typed->fraction) {
        g_auto(Exact) x;
        exact_init(&x);
        typed_to_exact(typed, &x);
        return exact_to_binary(&x);
    }
    if (is_far(top)) {
        number = (Binary){(Bits128)1 << 64, rough_log2(top) > 0 ? FAR_EXPONENT : -FAR_EXPONENT,
                          false, true};
    } else if (all_digits || !read_small_decimal(top, &number)) {
        mpq_t ratio;
        mpq_init(ratio);
        read_ratio(typed->text, top, ratio);
        number = binary_from_ratio(mpq_numref(ratio), mpq_denref(ratio));
        mpq_clear(ratio);
    }
    number.negative = top->negative;
    return number;
}

static bool read_pattern(const Literal *literal, const FloatFormat *format, RoundTrace *trace,
                         GError **error) {
    Float x = float_from_bits(format, literal->small);
    if (literal->significant > (literal->base == 16 ? 16 : 64) ||
        bits_length(literal->small) > format->width)
        return text_fail(error, literal->start,
                         _("this bit pattern is longer than the %d bits of %s"), format->width,
                         format->name);
    if (x.bits != literal->small)
        return text_fail(error, literal->start, _("%s is held in %d bits, whose last %d must be 0"),
                         format->name, format->width, format->padding);
    FloatParts parts = float_unpack(x);
    *trace = (RoundTrace){.parts = parts, .result.value = x};
    if (parts.kind < FLOAT_INF)
        float_round(format, (Rounding){0}, binary_from_parts(format, parts), trace);
    return true;
}

static bool round_typed(const Typed *typed, const FloatFormat *format, Rounding rounding,
                        bool all_digits, RoundTrace *trace, GError **error) {
    const Literal *top = &typed->top;
    if (top->kind == LITERAL_PATTERN)
        return read_pattern(top, format, trace, error);
    if (top->kind == LITERAL_NAN && !format_has_nan(format))
        return text_fail(error, top->start, _("%s has no NaN"), format->name);
    if (top->kind == LITERAL_NAN)
        float_round_nan(format, 0, trace);
    else if (top->kind == LITERAL_INF)
        float_round_infinity(format, rounding, top->negative, trace);
    else
        float_round(format, rounding, typed_to_binary(typed, all_digits), trace);
    return true;
}

bool float_parse(const char *text, const FloatFormat *format, Rounding rounding,
                 FloatResult *result, GError **error) {
    return float_parse_spelt(text, format, rounding, result, &(Literal){0}, error);
}

bool float_parse_spelt(const char *text, const FloatFormat *format, Rounding rounding,
                       FloatResult *result, Literal *spelling, GError **error) {
    Typed typed;
    RoundTrace trace;
    if (!scan_typed(text, &typed, error) ||
        !round_typed(&typed, format, rounding, rounding.mode == ROUND_STOCHASTIC, &trace, error))
        return false;
    *result = trace.result;
    *spelling = typed.top;
    return true;
}

bool float_parse_traced(const char *text, const FloatFormat *format, Rounding rounding,
                        Conversion *conversion, Exact *value, GError **error) {
    Typed typed;
    if (!scan_typed(text, &typed, error) ||
        !round_typed(&typed, format, rounding, true, &conversion->round, error))
        return false;
    conversion->pattern = typed.top.kind == LITERAL_PATTERN;
    if (value && conversion->pattern)
        exact_set_float(value, conversion->round.result.value);
    else if (value)
        typed_to_exact(&typed, value);
    return true;
}

bool exact_parse(const char *text, Exact *x, GError **error) {
    Typed typed;
    if (!scan_typed(text, &typed, error))
        return false;
    if (typed.top.kind == LITERAL_PATTERN)
        return text_fail(error, typed.top.start, _("a bit pattern has no value without a format"));
    typed_to_exact(&typed, x);
    return true;
}
