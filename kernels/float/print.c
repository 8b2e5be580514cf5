#include "kernels/float/print.h"

#include "kernels/base/language.h"
#include "kernels/float/parse.h"

#include <inttypes.h>
#include <string.h>

enum { ENDLESS_DIGITS = 20, SURE_DIGITS = 250, BRIEF_DIGITS = 7, DIGIT_LIMIT = 100000 };

// ±0.digits × 10^point, with no zero at either end of the digits unless more follow.
typedef struct {
    GString *digits;
    long point;
    bool negative, more;
    bool rounded; // the digits are not the whole truth, so zeros must not be put after them
} Decimal;

static void decimal_clear(Decimal *decimal) {
    g_string_free(decimal->digits, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Decimal, decimal_clear)

static void drop_zeros(Decimal *decimal) {
    gsize length = decimal->digits->len;
    while (!decimal->more && length > 1 && decimal->digits->str[length - 1] == '0')
        length--;
    g_string_truncate(decimal->digits, length);
}

// How many places after the point a value needs, or -1 if its digits never end.
static long places_needed(const mpq_t value) {
    mpz_t rest, five;
    mpz_init(rest);
    mpz_init_set_ui(five, 5);
    long twos = (long)mpz_scan1(mpq_denref(value), 0);
    long fives = (long)mpz_remove(rest, mpq_denref(value), five);
    bool ends = mpz_popcount(rest) == 1;
    mpz_clears(rest, five, NULL);
    return ends ? MAX(twos, fives) : -1;
}

// Enough places after the point for more than `digits` digits.
static long places_for(const mpq_t value, int digits) {
    return MAX(0, digits + 3 + (long)mpz_sizeinbase(mpq_denref(value), 10) -
                      (long)mpz_sizeinbase(mpq_numref(value), 10));
}

// The digits of a non-zero value: more than `wanted` of them if they never end, and otherwise all
// of them or more than `most`. A `most` of 0 is no limit.
static Decimal decimal_from(const mpq_t value, int wanted, int most) {
    long needed = places_needed(value);
    long places = needed < 0 ? places_for(value, wanted)
                  : most     ? MIN(needed, places_for(value, most))
                             : needed;
    Decimal decimal = {.negative = mpq_sgn(value) < 0, .more = places != needed};
    mpz_t scaled;
    mpz_init(scaled);
    mpz_ui_pow_ui(scaled, 10, places);
    mpz_mul(scaled, scaled, mpq_numref(value));
    mpz_tdiv_q(scaled, scaled, mpq_denref(value));
    mpz_abs(scaled, scaled);
    g_autofree char *digits = g_malloc(mpz_sizeinbase(scaled, 10) + 2);
    decimal.digits = g_string_new(mpz_get_str(digits, 10, scaled));
    mpz_clear(scaled);
    decimal.point = (long)decimal.digits->len - places;
    drop_zeros(&decimal);
    return decimal;
}

// Whether the nearest number of `count` digits is the larger one; ties go to an even digit.
static bool rounds_outward(const Decimal *decimal, gsize count) {
    const char *digits = decimal->digits->str;
    if (decimal->digits->len <= count || digits[count] != '5')
        return decimal->digits->len > count && digits[count] > '5';
    return decimal->more || digits[count + 1] || (digits[count - 1] - '0') % 2;
}

static void shorten(Decimal *decimal, gsize count, bool outward) {
    GString *digits = g_string_truncate(decimal->digits, count);
    decimal->more = false;
    for (gsize i = digits->len; outward && i-- > 0;) {
        outward = digits->str[i] == '9';
        digits->str[i] = (char)(outward ? '0' : digits->str[i] + 1);
    }
    if (outward) {
        g_string_prepend_c(digits, '1');
        decimal->point++;
    }
    drop_zeros(decimal);
}

static void append_zeros(GString *text, long count) {
    for (long i = 0; i < count; i++)
        g_string_append_c(text, '0');
}

static char *decimal_text(const Decimal *decimal, bool in_full) {
    const char *digits = decimal->digits->str;
    long count = (long)decimal->digits->len, point = decimal->point;
    // Zeros that only hold the place would pass for digits in a large or unfinished number.
    bool everyday =
        point > -5 &&
        (point <= count ? point <= 21 : point <= 16 && !decimal->more && !decimal->rounded);
    bool exponent = !in_full && !everyday;
    long whole = exponent ? 1 : point;
    GString *text = g_string_new(decimal->negative ? "-" : "");
    if (whole <= 0) {
        g_string_append(text, "0.");
        append_zeros(text, -whole);
        g_string_append(text, digits);
    } else {
        g_string_append_len(text, digits, MIN(whole, count));
        append_zeros(text, whole - count);
        if (count > whole)
            g_string_append_printf(text, ".%s", digits + whole);
    }
    if (decimal->more)
        g_string_append(text, "…");
    if (exponent)
        g_string_append_printf(text, "e%ld", point - 1);
    return g_string_free(text, FALSE);
}

// NULL for a number that has digits.
static char *special_text(const Exact *x) {
    if (x->kind == EXACT_NAN || x->kind == EXACT_UNKNOWN)
        return g_strdup(x->kind == EXACT_NAN ? "nan" : "unknown");
    if (x->kind == EXACT_INF)
        return g_strdup(x->negative ? "-inf" : "inf");
    if (!exact_is_zero(x))
        return NULL;
    return g_strdup(x->approximate ? "≈0" : x->negative ? "-0" : "0");
}

static Decimal decimal_from_exact(const Exact *x, int wanted) {
    Decimal decimal = decimal_from(x->value, wanted, x->approximate ? SURE_DIGITS : wanted);
    if (x->approximate)
        shorten(&decimal, SURE_DIGITS, rounds_outward(&decimal, SURE_DIGITS));
    return decimal;
}

char *exact_text_cut(const Exact *x, int digits) {
    char *special = special_text(x);
    if (special)
        return special;
    digits = CLAMP(digits, 1, x->approximate ? SURE_DIGITS / 2 : DIGIT_LIMIT);
    g_auto(Decimal) decimal = decimal_from_exact(x, digits);
    decimal.more |= decimal.digits->len > (gsize)digits;
    g_string_truncate(decimal.digits, digits);
    g_autofree char *text = decimal_text(&decimal, false);
    return g_strconcat(x->approximate && !decimal.more ? "≈" : "", text, NULL);
}

char *exact_text(const Exact *x) {
    bool endless = x->approximate || places_needed(x->value) < 0;
    return exact_text_cut(x, endless ? ENDLESS_DIGITS : DIGIT_LIMIT);
}

char *exact_text_digits(const Exact *x, int digits) {
    char *special = special_text(x);
    if (special)
        return special;
    digits = CLAMP(digits, 1, DIGIT_LIMIT);
    g_auto(Decimal) decimal = decimal_from_exact(x, digits);
    bool changed = decimal.more || decimal.digits->len > (gsize)digits;
    shorten(&decimal, digits, rounds_outward(&decimal, digits));
    decimal.rounded = changed && decimal.point > digits;
    return decimal_text(&decimal, false);
}

char *exact_text_power(const Exact *x) {
    enum { DIGITS = 64 };
    char *special = special_text(x);
    if (special)
        return special;
    Binary number = exact_to_binary(x);
    int top = binary_top(number);
    number = binary_at(number, top - DIGITS + 1);
    int last =
        number.exponent + (number.sticky ? 0 : __builtin_ctzll((uint64_t)number.significand));
    GString *text = g_string_new(x->negative ? "-" : "");
    if (last < top) {
        g_string_append(text, "1.");
        for (int place = top - 1; place >= last; place--)
            g_string_append_c(text, (char)('0' + binary_digit(number, place)));
        g_string_append(text, number.sticky ? "…₂ × " : "₂ × ");
    }
    g_autofree char *exponent = text_superscript(top);
    g_string_append_printf(text, "2%s", exponent);
    return g_string_free(text, FALSE);
}

static char *through_exact(Float x, char *(*print)(const Exact *)) {
    g_auto(Exact) value;
    exact_init(&value);
    exact_set_float(&value, x);
    return print(&value);
}

char *exact_text_full(const Exact *x) {
    char *special = special_text(x);
    if (special)
        return special;
    g_auto(Decimal) decimal = decimal_from(x->value, 0, 0);
    return decimal_text(&decimal, true);
}

char *float_text_full(Float x) {
    return through_exact(x, exact_text_full);
}

char *float_text_exact(Float x) {
    return through_exact(x, exact_text);
}

char *float_text_digits(Float x, int digits) {
    g_auto(Exact) value;
    exact_init(&value);
    exact_set_float(&value, x);
    return exact_text_digits(&value, digits);
}

// The value cut to `count` digits, if that reads back as x. Being clamped to x does not count.
static char *candidate(Float x, const Decimal *exact, gsize count, bool outward) {
    g_auto(Decimal) decimal = *exact;
    decimal.digits = g_string_new_len(exact->digits->str, (gssize)count);
    shorten(&decimal, count, outward);
    g_autofree char *text = decimal_text(&decimal, false);
    FloatResult back;
    bool same = float_parse(text, x.format, (Rounding){.mode = x.format->mode}, &back, NULL) &&
                back.value.bits == x.bits && !(back.flags & FLAG_OVERFLOW);
    return same ? g_steal_pointer(&text) : NULL;
}

static char *fewest_digits(Float x, bool for_prose) {
    g_auto(Exact) value;
    exact_init(&value);
    exact_set_float(&value, x);
    char *text = special_text(&value);
    if (text)
        return text;
    g_auto(Decimal) exact = decimal_from(value.value, 0, 0);
    exact.rounded = for_prose;
    bool brief = for_prose && exact.digits->len <= BRIEF_DIGITS;
    for (gsize count = 1; !text && !brief && count < exact.digits->len; count++) {
        // Below a power of two the floats are closer, so the nearer candidate may be the one to
        // fail.
        bool nearer = rounds_outward(&exact, count);
        text = candidate(x, &exact, count, nearer);
        text = text ? text : candidate(x, &exact, count, !nearer);
    }
    exact.rounded = false;
    return text ? text : decimal_text(&exact, false);
}

char *float_text_shortest(Float x) {
    return fewest_digits(x, false);
}

char *float_text(Float x) {
    return fewest_digits(x, true);
}

char *float_text_hex(Float x) {
    if (!float_is_finite(x))
        return float_text_exact(x);
    Binary number = binary_from_parts(x.format, float_unpack(x));
    const char *sign = number.negative ? "-" : "";
    if (!number.significand)
        return g_strdup_printf("%s0x0p+0", sign);
    int top = binary_top(number), digits = FORMAT_FRACTION_LIMIT / 4;
    uint64_t fraction = (uint64_t)binary_at(number, top - 4 * digits).significand -
                        (UINT64_C(1) << FORMAT_FRACTION_LIMIT);
    for (; digits > 0 && fraction % 16 == 0; digits--)
        fraction /= 16;
    return g_strdup_printf("%s0x1%s%.*" PRIx64 "p%+d", sign, digits ? "." : "", digits, fraction,
                           top);
}

char *float_text_bits(Float x) {
    return g_strdup_printf("0x%0*" PRIx64, (x.format->width + 3) / 4, x.bits);
}

char *float_text_binary(Float x) {
    FloatFields fields = float_fields(x);
    int widths[] = {fields.sign_bits, fields.prefix_bits, fields.exponent_bits,
                    fields.fraction_bits};
    GString *text = g_string_new("");
    int place = x.format->width;
    for (size_t field = 0; field < G_N_ELEMENTS(widths); field++) {
        if (widths[field] && text->len)
            g_string_append_c(text, ' ');
        for (int i = 0; i < widths[field]; i++)
            g_string_append_c(text, x.bits >> --place & 1 ? '1' : '0');
    }
    return g_string_free(text, FALSE);
}

char *text_superscript(long number) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    g_autofree char *plain = g_strdup_printf("%ld", number);
    GString *text = g_string_new("");
    for (const char *digit = plain; *digit; digit++)
        g_string_append(text, *digit == '-' ? "⁻" : raised[*digit - '0']);
    return g_string_free(text, FALSE);
}

char *text_flags(unsigned flags) {
    GString *text = g_string_new("");
    for (int i = 0; i < FLAG_COUNT; i++)
        if (flags >> i & 1)
            g_string_append(list_next(text), _(float_flag_name(i)));
    return g_string_free(text, FALSE);
}
