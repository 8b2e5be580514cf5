#include "tui/widgets/float/phrase.h"

#include "kernels/float/measure.h"
#include "kernels/float/print.h"
#include "kernels/float/quantity.h"
#include "tui/widgets/parts.h"

#include <math.h>

enum { ERROR_DIGITS = 3, MOST_DIGITS = 8, WHOLE_LIMIT = 10000000, SENTENCE_NUMBER_WIDTH = 26 };

char *phrase_exact(const Exact *x, int width) {
    for (int digits = MAX(width, 1);;) {
        char *text = exact_text_cut(x, digits);
        if (text_width(text) <= width || digits == 1)
            return text;
        g_free(text);
        digits--;
    }
}

char *phrase_float(Float x, int width) {
    g_auto(Exact) exact;
    exact_init(&exact);
    exact_set_float(&exact, x);
    return phrase_exact(&exact, width);
}

char *phrase_result(FloatResult result, int width) {
    return float_result_exists(result) ? phrase_float(result.value, width)
                                       : g_strdup(_("no value"));
}

char *phrase_power(int exponent) {
    g_autofree char *raised = text_superscript(exponent);
    return g_strconcat("2", raised, NULL);
}

// More digits are given where fewer would mislead: 1024 is not 1020, and 0.4995 is no tie.
static int digits_needed(double size) {
    if (size >= 1000 && size < WHOLE_LIMIT)
        return (int)log10(size) + 1;
    double from_landmark = MIN(fabs(size - 0.5), fabs(size - 1));
    int digits = ERROR_DIGITS;
    while (digits < MOST_DIGITS && from_landmark < pow(10, -digits))
        digits++;
    return digits;
}

int phrase_side(Float value, const Exact *exact) {
    g_auto(Exact) stored;
    exact_init(&stored);
    exact_set_float(&stored, value);
    return exact_is_ordered(&stored) && exact_is_ordered(exact) ? exact_compare(&stored, exact) : 0;
}

char *phrase_ulps(Float value, const Exact *exact) {
    if (exact->kind != EXACT_FINITE)
        return NULL;
    g_auto(Exact) ulps;
    exact_init(&ulps);
    measure_error(&ulps, value, exact);
    exact_abs(&ulps, &ulps);
    return ulps.kind == EXACT_FINITE
               ? exact_text_digits(&ulps, digits_needed(exact_to_double(&ulps)))
               : NULL;
}

// A result of zero that is more than a ULP out, which no single rounding explains.
static bool is_all_lost(Float value, const Exact *exact) {
    if (float_class(value) != FLOAT_ZERO || exact->kind != EXACT_FINITE)
        return false;
    g_auto(Exact) ulps;
    exact_init(&ulps);
    measure_error(&ulps, value, exact);
    return ABS(exact_to_double(&ulps)) > 1;
}

char *phrase_error(Float value, const Exact *exact) {
    if (exact_is_zero(exact) && float_class(value) != FLOAT_ZERO)
        return g_strdup(_("should be 0"));
    if (is_all_lost(value, exact))
        return g_strdup(_("all lost"));
    g_autofree char *ulps = phrase_ulps(value, exact);
    int side = phrase_side(value, exact);
    if (!ulps || !side)
        return g_strdup(ulps ? C_("with no error", "exact") : "");
    return g_strdup_printf(_("%s%s ULP"), side < 0 ? "-" : "+", ulps);
}

char *phrase_percent(Float value, const Exact *exact) {
    g_auto(Exact) share;
    exact_init(&share);
    exact_set_float(&share, value);
    exact_subtract(&share, &share, exact);
    exact_divide(&share, &share, exact);
    exact_abs(&share, &share);
    return share.kind == EXACT_FINITE ? percent_text_digits(&share, ERROR_DIGITS) : NULL;
}

char *phrase_distance(Float value, const Exact *exact) {
    g_auto(Exact) distance;
    exact_init(&distance);
    exact_set_float(&distance, value);
    exact_subtract(&distance, &distance, exact);
    exact_abs(&distance, &distance);
    return distance.kind == EXACT_FINITE ? exact_text_digits(&distance, ERROR_DIGITS) : NULL;
}

bool phrase_out_of_range(GString *text, const RoundTrace *round) {
    const FloatFormat *format = round->result.value.format;
    g_autofree char *largest = phrase_float(float_largest(format), 12);
    if (round->flushed)
        sentence_add(text, _("This is too small to be a normal float, and flush-to-zero is on."));
    else if (round->result.flags & FLAG_INVALID)
        sentence_add(text, _("%s cannot hold such a number."), format->name);
    else if (round->result.flags & FLAG_OVERFLOW)
        sentence_add(text, _("This overflows: it rounds past the largest %s value, %s."),
                     format->name, largest);
    else
        return false;
    return true;
}

void phrase_tie(GString *text, const FloatFormat *format, RoundMode mode) {
    if (mode != ROUND_RNE)
        sentence_add(text, _("A tie goes away from zero."));
    else if (format->fraction_bits)
        sentence_add(text, _("A tie goes to the even float, whose last bit is 0."));
    else
        sentence_add(text, _("A tie goes up, because there is no fraction bit."));
}

void phrase_chance(GString *text, const RoundTrace *round) {
    g_autofree char *chance = percent_text(ldexp(round->chance, -32));
    sentence_add(
        text,
        round->incremented
            ? _("Stochastic rounding goes away from zero with a chance of %s, and this time it did.")
            : _("Stochastic rounding goes away from zero with a chance of %s, and this time it did not."),
        chance);
}

void phrase_outcome(GString *text, FloatResult result, const Exact *exact) {
    g_autofree char *value = phrase_float(result.value, SENTENCE_NUMBER_WIDTH);
    g_autofree char *ulps = phrase_ulps(result.value, exact);
    int side = phrase_side(result.value, exact);
    if (!float_result_exists(result))
        sentence_add(text, _("%s has no NaN, so there is no result."), result.value.format->name);
    else if (!ulps || !side)
        sentence_add(text, ulps ? _("The result is exactly %s.") : _("The result is %s."), value);
    else
        sentence_add(text,
                     side > 0 ? _("The result, %s, is %s ULP too high.")
                              : _("The result, %s, is %s ULP too low."),
                     value, ulps);
}

static void add_decision(GString *text, const RoundTrace *round, RoundMode mode) {
    if (!round->half && !round->rest) {
        sentence_add(text, _("No 1 follows the bar, so there is nothing to round."));
    } else if (mode == ROUND_STOCHASTIC) {
        phrase_chance(text, round);
    } else if (mode != ROUND_RNE && mode != ROUND_RNA) {
        sentence_add(text,
                     round->incremented
                         ? _("A 1 follows the bar, so rounding %s adds 1 to the last bit.")
                         : _("Rounding %s drops what follows the bar."),
                     rounding_label(mode));
    } else if (round->half && !round->rest) {
        sentence_add(text, _("Exactly half a ULP follows the bar."));
        phrase_tie(text, round->result.value.format, mode);
    } else {
        sentence_add(text,
                     round->half
                         ? _("More than half a ULP follows the bar, so 1 is added to the last bit.")
                         : _("Less than half a ULP follows the bar, so it is dropped."));
    }
}

char *phrase_rounding(const RoundTrace *round, Rounding rounding, const Exact *exact,
                      const char *reason) {
    GString *text = g_string_new(reason);
    if (!phrase_out_of_range(text, round) && !reason)
        add_decision(text, round, rounding.mode);
    phrase_outcome(text, round->result, exact);
    return g_string_free(text, false);
}
