#include "kernels/float/quantity.h"

#include "kernels/base/language.h"
#include "kernels/float/narrow.h"
#include "kernels/float/parse.h"
#include "kernels/float/print.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

char *real_text(double value) {
    return float_text(float_from_double(value));
}

char *real_text_digits(double value, int digits) {
    return float_text_digits(float_from_double(value), digits);
}

char *real_text_scientific(double value, int digits) {
    if (!isfinite(value) || value == 0)
        return real_text(value);
    char written[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *format = g_strdup_printf("%%.%de", CLAMP(digits, 1, 17) - 1);
    char *exponent = strchr(g_ascii_formatd(written, sizeof written, format, value), 'e');
    char *end = exponent;
    while (end[-1] == '0')
        end--;
    end -= end[-1] == '.';
    return g_strdup_printf("%.*se%d", (int)(end - written), written,
                           (int)g_ascii_strtoll(exponent + 1, NULL, 10));
}

char *percent_text_digits(const Exact *share, int digits) {
    g_auto(Exact) percent;
    exact_init(&percent);
    exact_set_integer(&percent, 100);
    exact_multiply(&percent, &percent, share);
    double size = exact_to_double(&percent);
    bool whole = fabs(size) >= pow(10, digits - 1) && fabs(size) < 1e9;
    g_autofree char *text = whole ? count_text(llrint(size)) : exact_text_digits(&percent, digits);
    for (int more = 4; size != 100 && g_str_equal(text, "100") && more <= 17; more++) {
        g_free(text);
        text = exact_text_digits(&percent, more);
    }
    return percent.kind == EXACT_FINITE ? g_strconcat(text, "%", NULL) : g_steal_pointer(&text);
}

char *percent_text(double share) {
    g_auto(Exact) exact;
    exact_init(&exact);
    exact_set_float(&exact, float_from_double(share));
    return percent_text_digits(&exact, 2);
}

char *grouped_text(const char *number) {
    GString *text = g_string_new(number);
    gssize sign = *number == '-', end = sign + (gssize)strspn(number + sign, "0123456789");
    for (gssize at = end - 3; at > sign; at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

char *count_text(int64_t count) {
    g_autofree char *digits = g_strdup_printf("%" PRId64, count);
    return grouped_text(digits);
}

char *duration_text(double microseconds) {
    static const char *const units[] = {NC_("unit", "µs"), NC_("unit", "ms"), NC_("unit", "s")};
    size_t unit = 0;
    double size = microseconds;
    for (; size >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        size /= 1000;
    return g_strdup_printf("%.*f %s",
                           size < 9.995   ? 2
                           : size < 99.95 ? 1
                                          : 0,
                           size, _(units[unit]));
}

char *bytes_text(double bytes) {
    static const char *const units[] = {NC_("unit", "KiB"), NC_("unit", "MiB"), NC_("unit", "GiB"),
                                        NC_("unit", "TiB")};
    if (bytes < 1024)
        return g_strdup_printf(PLURAL("%d byte", "%d bytes", (int)bytes), (int)bytes);
    size_t unit = 0;
    for (bytes /= 1024; bytes >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1024;
    g_autofree char *size = real_text_digits(bytes, bytes < 999.5 ? 3 : 4);
    return g_strconcat(size, " ", _(units[unit]), NULL);
}

bool count_parse(const char *text, int64_t *count) {
    g_autofree char *plain = narrow_text(g_strdup(text));
    bool grouped = strpbrk(plain, "., "); // compiling a pattern takes longer than all the rest
    if (grouped && g_regex_match_simple("^\\s*[-+]?\\d{1,3}\\.\\d{3}\\s*$", plain, G_REGEX_RAW, 0))
        return false;
    if (grouped &&
        g_regex_match_simple("^\\s*([-+]|−)?\\d{1,3}([, ]\\d{3})+\\s*$", plain, G_REGEX_RAW, 0))
        g_strdelimit(g_strstrip(plain), ", ", '_');
    g_auto(Exact) value;
    exact_init(&value);
    if (strchr(plain, ',') || !exact_parse(plain, &value, NULL) || value.kind != EXACT_FINITE ||
        mpz_cmp_ui(mpq_denref(value.value), 1) != 0)
        return false;
    mpz_srcptr whole = mpq_numref(value.value);
    *count = mpz_cmpabs_ui(whole, COUNT_CEILING) < 0 ? mpz_get_si(whole)
                                                     : mpz_sgn(whole) * COUNT_CEILING;
    return true;
}
