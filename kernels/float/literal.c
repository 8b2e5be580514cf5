#include "kernels/float/literal.h"

#include "kernels/base/language.h"

#include <string.h>

// The length of the first of `choices` that the text starts with, in any letter case.
static int prefix_length(const char *text, const char *const *choices) {
    for (; *choices; choices++)
        if (g_ascii_strncasecmp(text, *choices, strlen(*choices)) == 0)
            return (int)strlen(*choices);
    return 0;
}

static bool is_ascii(char byte) {
    return (unsigned char)byte < 0x80;
}

int literal_space_length(const char *text) {
    // No-break, thin and zero-width spaces and a byte-order mark arrive with pasted text.
    static const char *const wide[] = {"\u00a0", "\u2009", "\u202f", "\u200b",
                                       "\u3000", "\ufeff", NULL};
    int length = 0, step;
    do {
        step = is_ascii(text[length]) ? g_ascii_isspace(text[length])
                                      : prefix_length(text + length, wide);
        length += step;
    } while (step);
    return length;
}

int literal_minus_length(const char *text) {
    static const char *const wide[] = {"\u2212", "\u2013", NULL};
    return is_ascii(*text) ? *text == '-' : prefix_length(text, wide);
}

static int scan_sign(const char *text, bool *negative) {
    int length = literal_minus_length(text);
    *negative = length > 0;
    return length ? length : *text == '+';
}

static int digit_value(char character, int base) {
    int value = character >= '0' && character <= '9' ? character - '0'
                : base == 16                         ? g_ascii_xdigit_value(character)
                                                     : -1;
    return value < base ? value : -1;
}

// Bits are often written with a space between their fields.
static bool is_separator(char character, int base) {
    return character == '_' || character == '\'' || (character == ' ' && base == 2);
}

// Reads a run of digits, with a separator allowed between two of them. Returns how many there were.
static int scan_digits(const char *text, Literal *literal) {
    // Working on copies lets the compiler keep them in registers.
    int count = 0, at = literal->end, base = literal->base, significant = literal->significant;
    uint64_t small = literal->small;
    for (;; at++) {
        int value = digit_value(text[at], base);
        if (value >= 0) {
            count++;
            significant += significant || value;
            small = small * base + value;
        } else if (!count || !is_separator(text[at], base) || digit_value(text[at + 1], base) < 0) {
            break;
        }
    }
    literal->end = at;
    literal->significant = significant;
    literal->small = small;
    return count;
}

static bool is_group_of_three(const char *text) {
    return text[0] == ',' && strspn(text + 1, "0123456789") == 3;
}

// After the whole part's first digits: takes thousands separators, and refuses a comma that could
// be either kind. A decimal comma is left to be read as the point.
static bool scan_thousands(const char *text, int whole_digits, Literal *literal, GError **error) {
    const char *comma = text + literal->end;
    if (whole_digits < 1 || whole_digits > 3 || text[literal->digits_start] == '0' ||
        !is_group_of_three(comma) || g_ascii_tolower(comma[4]) == 'e')
        return true;
    const char *whole = text + literal->digits_start;
    int length = literal->end - literal->digits_start;
    if (comma[4] != '.' && !is_group_of_three(comma + 4))
        return text_fail(error, literal->end,
                         _("the comma is ambiguous: write %.*s%.3s if it separates thousands, or "
                           "%.*s.%.3s if it is a decimal comma"),
                         length, whole, comma + 1, length, whole, comma + 1);
    while (is_group_of_three(text + literal->end)) {
        literal->end++;
        scan_digits(text, literal);
    }
    if (text[literal->end] == ',')
        return text_fail(error, literal->end, _("thousands come in groups of three digits"));
    return true;
}

static bool scan_exponent(const char *text, int at, Literal *literal, GError **error) {
    bool negative;
    at += scan_sign(text + at, &negative);
    if (!g_ascii_isdigit(text[at]))
        return text_unexpected(text, at, _("expected the digits of the exponent"), error);
    int64_t exponent = 0;
    for (; g_ascii_isdigit(text[at]); at++)
        exponent = MIN(exponent * 10 + (text[at] - '0'), LITERAL_EXPONENT_LIMIT);
    literal->exponent += negative ? -exponent : exponent;
    literal->end = at;
    return true;
}

// The digit that the text starts with, or -1.
static int raised_digit(const char *text) {
    static const char *const digits[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    for (int digit = 0; digit < 10 && !is_ascii(*text); digit++)
        if (g_str_has_prefix(text, digits[digit]))
            return digit;
    return -1;
}

static int raised_minus_length(const char *text) {
    return !is_ascii(*text) && g_str_has_prefix(text, "⁻") ? (int)strlen("⁻") : 0;
}

bool literal_starts_power(const char *text) {
    return *text == '^' || (text[0] == '*' && text[1] == '*') ||
           raised_digit(text + raised_minus_length(text)) >= 0;
}

int literal_raised_length(const char *text, int64_t *exponent) {
    int minus = raised_minus_length(text), at = minus;
    int64_t size = 0;
    for (; raised_digit(text + at) >= 0; at = (int)(g_utf8_next_char(text + at) - text))
        size = MIN(size * 10 + raised_digit(text + at), LITERAL_EXPONENT_LIMIT);
    *exponent = minus ? -size : size;
    return at;
}

bool literal_refuse_power(int at, GError **error) {
    return text_fail(error, at,
                     _("a single number can only be a whole power of 2 or 10, as in 2^-24"));
}

// 2^-24, 2^(-24), 10**6 or 2⁻²⁴, with the power at text[at]. The first digit stands for the digits:
// 10^n is read as 1 × 10^n, and 2^n as 0x2 × 2^(n-1).
static bool scan_power(const char *text, int at, Literal *literal, GError **error) {
    bool two = text[literal->end] == '2';
    literal->digits_start = literal->end;
    literal->digits_end = literal->end + 1;
    literal->power = true;
    literal->significant = 1;
    literal->base = two ? 16 : 10;
    literal->small = two ? 2 : 1;
    literal->exponent = two ? -1 : 0;
    if (!is_ascii(text[at])) {
        int64_t exponent;
        literal->end = at + literal_raised_length(text + at, &exponent);
        literal->exponent += exponent;
        return true;
    }
    int symbol = at;
    at += text[at] == '^' ? 1 : 2;
    at += literal_space_length(text + at);
    bool bracket = text[at] == '(';
    if (!scan_exponent(text, at + bracket, literal, NULL) ||
        (bracket ? text[literal->end++] != ')' : text[literal->end] == '.'))
        return literal_refuse_power(symbol, error);
    return true;
}

// C's suffixes. Only an expression takes a type from them.
static int suffix_length(const char *text, const Literal *literal) {
    static const char *const of_whole[] = {"ull", "ul", "u", "llu", "ll", "lu", "l", NULL};
    if (!g_ascii_isalpha(*text))
        return 0;
    int length = literal->whole ? prefix_length(text, of_whole) : 0;
    return length
               ?: literal->kind != LITERAL_PATTERN &&
                      (*text == 'f' || *text == 'F' || *text == 'L');
}

static bool scan_number(const char *text, bool commas, Literal *literal, GError **error) {
    bool decimal = literal->base == 10;
    literal->digits_start = literal->end;
    int whole = scan_digits(text, literal), fraction = 0;
    commas = commas && decimal;
    if (commas && !scan_thousands(text, whole, literal, error))
        return false;
    const char *next = text + literal->end;
    bool point = *next == '.' || (commas && whole && *next == ',' && g_ascii_isdigit(next[1]));
    if (point && literal->base == 2)
        return text_fail(error, literal->end, _("a bit pattern has no point"));
    if (point) {
        literal->end++;
        fraction = scan_digits(text, literal);
    }
    if (!whole && !fraction)
        return text_unexpected(text, literal->end,
                               decimal && !point ? _("expected a number") : _("expected a digit"),
                               error);
    literal->digits_end = literal->end;
    literal->exponent = -(int64_t)fraction * (decimal ? 1 : 4);

    if (literal->base != 2 && (text[literal->end] | 0x20) == (decimal ? 'e' : 'p')) {
        if (!scan_exponent(text, literal->end + 1, literal, error))
            return false;
    } else if (!decimal) {
        literal->kind = LITERAL_PATTERN;
        if (point)
            return text_fail(error, literal->end,
                             _("a hex float needs an exponent, as in 0x1.8p0"));
    }
    literal->whole = !point && literal->end == literal->digits_end;
    literal->suffix = literal->end;
    literal->end += suffix_length(text + literal->end, literal);
    return true;
}

bool literal_scan(const char *text, int start, unsigned allowed, Literal *literal, GError **error) {
    static const char *const infinities[] = {"infinity", "inf", "\u221e", NULL};
    static const char *const nans[] = {"nan", NULL};
    *literal = (Literal){.start = start, .base = 10};
    literal->end = start + scan_sign(text + start, &literal->negative);
    const char *body = text + literal->end;
    if (*body < '0' || *body > '9') {
        int length = prefix_length(body, infinities) + prefix_length(body, nans);
        literal->end += length;
        if (length) {
            literal->kind = g_ascii_tolower(*body) == 'n' ? LITERAL_NAN : LITERAL_INF;
            return true;
        }
    } else if (*body == '0' && body[1] && strchr("xXbB", body[1])) {
        literal->base = g_ascii_tolower(body[1]) == 'x' ? 16 : 2;
        literal->end += 2;
    } else if (allowed & LITERAL_POWERS && (*body == '2' || (body[0] == '1' && body[1] == '0'))) {
        int after = literal->end + (*body == '2' ? 1 : 2);
        after += literal_space_length(text + after);
        if (literal_starts_power(text + after))
            return scan_power(text, after, literal, error);
    }
    return scan_number(text, allowed & LITERAL_COMMAS, literal, error);
}
