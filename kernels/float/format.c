#include "kernels/float/format.h"

#include "kernels/base/language.h"
#include "kernels/float/hif8.h"

#include <math.h>
#include <string.h>

#define ROW(label, kind, exponent, fraction, offset)                                               \
    .name = (label), .encoding = (kind), .exponent_bits = (exponent), .fraction_bits = (fraction), \
    .bias = (offset)

static FloatFormat formats[] = {
    {ROW("fp64", ENCODING_IEEE, 11, 52, 1023), .summary = N_("double precision"),
     .aliases = "double float64 binary64 f64"},
    {ROW("fp32", ENCODING_IEEE, 8, 23, 127), .summary = N_("single precision"),
     .aliases = "float single float32 binary32 f32"},
    {ROW("tf32", ENCODING_IEEE, 8, 10, 127), .padding = 13, .summary = N_("tensor cores' fp32"),
     .aliases = "tensorfloat32 tfloat32"},
    {ROW("fp16", ENCODING_IEEE, 5, 10, 15), .summary = N_("half precision"),
     .aliases = "half float16 binary16 f16"},
    {ROW("bf16", ENCODING_IEEE, 8, 7, 127), .summary = N_("the top half of fp32"),
     .aliases = "bfloat16 bfloat"},
    {ROW("e5m2", ENCODING_IEEE, 5, 2, 15), .summary = N_("FP8 for range"), .aliases = "bf8"},
    {ROW("e4m3", ENCODING_FN, 4, 3, 7), .summary = N_("FP8 for precision, no inf"),
     .aliases = "e4m3fn"},
    {ROW("e4m3ieee", ENCODING_IEEE, 4, 3, 7), .summary = N_("FP8 with inf, up to 240"),
     .aliases = ""},
    {ROW("e3m4", ENCODING_IEEE, 3, 4, 3), .summary = N_("FP8 with the most digits"), .aliases = ""},
    {ROW("e5m2fnuz", ENCODING_FNUZ, 5, 2, 16), .summary = N_("FP8, no inf or -0"), .aliases = ""},
    {ROW("e4m3fnuz", ENCODING_FNUZ, 4, 3, 8), .summary = N_("FP8, no inf or -0"), .aliases = ""},
    {ROW("hif8", ENCODING_TAPERED, 4, 3, 0), .mode = ROUND_RNA, .summary = N_("tapered HiFloat8"),
     .aliases = "hifloat8"},
    {ROW("e8m0", ENCODING_SCALE, 8, 0, 127), .summary = N_("a scale: powers of two"),
     .aliases = "e8m0fnu ue8m0"},
    {ROW("e3m2", ENCODING_FINITE, 3, 2, 3), .summary = N_("FP6 for range"), .aliases = "e3m2fn"},
    {ROW("e2m3", ENCODING_FINITE, 2, 3, 1), .summary = N_("FP6 for precision"),
     .aliases = "e2m3fn"},
    {ROW("toy", ENCODING_IEEE, 2, 2, 1), .summary = N_("five bits, to learn on"), .aliases = ""},
    {ROW("e2m1", ENCODING_FINITE, 2, 1, 1), .summary = N_("FP4"), .aliases = "e2m1fn fp4"},
};

const FloatFormat *const FORMAT_FP64 = &formats[0], *const FORMAT_FP32 = &formats[1];
const FloatFormat *const FORMAT_FP16 = &formats[3], *const FORMAT_BF16 = &formats[4];
const FloatFormat *const FORMAT_E5M2 = &formats[5], *const FORMAT_E4M3 = &formats[6];

static void derive_limits(FloatFormat *format) {
    int magnitude_bits = format->exponent_bits + format->fraction_bits;
    uint64_t largest = (UINT64_C(1) << magnitude_bits) - 1;
    if (format->encoding == ENCODING_IEEE)
        largest -= UINT64_C(1) << format->fraction_bits;
    else if (format->encoding == ENCODING_FN || format->encoding == ENCODING_SCALE)
        largest -= 1;
    int signed_with_zero = format->encoding != ENCODING_SCALE;
    format->width = signed_with_zero + magnitude_bits + format->padding;
    format->min_exponent = signed_with_zero - format->bias;
    format->max_exponent = (int)(largest >> format->fraction_bits) - format->bias;
    format->max_bits = largest << format->padding;
    if (format->encoding == ENCODING_TAPERED) {
        format->min_exponent = -HIF8_MAX_EXPONENT;
        format->max_exponent = HIF8_MAX_EXPONENT;
        format->max_bits = HIF8_LARGEST;
    }
}

__attribute__((constructor)) static void derive_named_limits(void) {
    for (int i = 0; i < format_count(); i++)
        derive_limits(&formats[i]);
}

int format_count(void) {
    return G_N_ELEMENTS(formats);
}

const FloatFormat *format_at(int index) {
    return &formats[index];
}

static const FloatFormat *custom_format(int exponent_bits, int fraction_bits) {
    static FloatFormat *made[FORMAT_EXPONENT_LIMIT + 1][FORMAT_FRACTION_LIMIT + 1];
    for (int i = 0; i < format_count(); i++)
        if (formats[i].encoding == ENCODING_IEEE && formats[i].exponent_bits == exponent_bits &&
            formats[i].fraction_bits == fraction_bits && !formats[i].padding)
            return &formats[i];
    FloatFormat **format = &made[exponent_bits][fraction_bits];
    if (!*format) {
        *format = g_new(FloatFormat, 1);
        **format = (FloatFormat){ROW(g_strdup_printf("ieee:%d,%d", exponent_bits, fraction_bits),
                                     ENCODING_IEEE, exponent_bits, fraction_bits,
                                     (1 << (exponent_bits - 1)) - 1),
                                 .summary = N_("custom"), .aliases = ""};
        derive_limits(*format);
    }
    return *format;
}

static const FloatFormat *find_custom(const char *widths, GError **error) {
    g_auto(GStrv) fields = g_strsplit(widths, ",", 3);
    guint64 exponent_bits, fraction_bits;
    if (g_strv_length(fields) == 2 &&
        g_ascii_string_to_unsigned(g_strstrip(fields[0]), 10, 2, FORMAT_EXPONENT_LIMIT,
                                   &exponent_bits, NULL) &&
        g_ascii_string_to_unsigned(g_strstrip(fields[1]), 10, 1, FORMAT_FRACTION_LIMIT,
                                   &fraction_bits, NULL))
        return custom_format((int)exponent_bits, (int)fraction_bits);
    fail(error,
         _("a custom format is ieee:E,M with 2 to %d exponent bits and 1 to %d fraction bits"),
         FORMAT_EXPONENT_LIMIT, FORMAT_FRACTION_LIMIT);
    return NULL;
}

// The letters and digits alone, in lower case, so that "Float8_E4M3" and "toward-zero" match.
static char *plain_word(const char *name) {
    GString *word = g_string_new("");
    for (; *name; name++)
        if (!strchr("_- \t\r\n", *name))
            g_string_append_c(word, g_ascii_tolower(*name));
    return g_string_free(word, FALSE);
}

static bool is_listed(const char *word, const char *list) {
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

// Libraries put the size first: float8_e4m3fn, fp6_e2m3.
static bool is_name_of(const char *word, const FloatFormat *format) {
    const char *prefix = g_str_has_prefix(word, "float") ? "float" : "fp";
    size_t length = strlen(prefix);
    if (g_str_has_prefix(word, prefix) && word[length] - '0' == format->width &&
        word[length + 1] == 'e')
        word += length + 1;
    return strcmp(word, format->name) == 0 || is_listed(word, format->aliases);
}

// In these spellings a library means another format than the letters and digits do elsewhere.
static const char *library_meaning(const char *name, const char *word, const char *last_part) {
    if (g_str_equal(last_part, "float") &&
        (strchr(name, '_') || is_listed(word, "np.float numpy.float")))
        return "fp64";
    return g_str_equal(last_part, "float8e4m3") ? "e4m3ieee" : last_part;
}

const FloatFormat *format_find(const char *name, GError **error) {
    for (int i = 0; i < format_count(); i++)
        if (strcmp(name, formats[i].name) == 0)
            return &formats[i];
    g_autofree char *word = plain_word(name);
    if (g_str_has_prefix(word, "ieee:"))
        return find_custom(strchr(name, ':') + 1, error);
    if (g_str_equal(word, "torch.float8e4m3")) {
        fail(error, _("PyTorch has no float8_e4m3; its format is float8_e4m3fn"));
        return NULL;
    }
    const char *dot = strrchr(word, '.'); // torch.float16
    const char *meant = library_meaning(name, word, dot ? dot + 1 : word);
    for (int i = 0; i < format_count(); i++)
        if (is_name_of(meant, &formats[i]))
            return &formats[i];
    g_autoptr(GString) names = g_string_new("");
    for (int i = 0; i < format_count(); i++)
        g_string_append(list_next(names), formats[i].name);
    g_string_append(list_next(names), "ieee:E,M");
    g_autofree char *shown = g_utf8_make_valid(name, (gssize)strnlen(name, 40));
    fail(error, _("there is no format '%s'; the formats are %s"), shown, names->str);
    return NULL;
}

bool format_has_infinity(const FloatFormat *format) {
    return format->encoding == ENCODING_IEEE || format->encoding == ENCODING_TAPERED;
}

bool format_has_nan(const FloatFormat *format) {
    return format->encoding != ENCODING_FINITE;
}

bool format_has_negative_zero(const FloatFormat *format) {
    return format->encoding != ENCODING_FNUZ && format->encoding != ENCODING_TAPERED;
}

int format_lowest_exponent(const FloatFormat *format) {
    return format->encoding == ENCODING_TAPERED ? HIF8_LOWEST_EXPONENT : format->min_exponent;
}

int format_quantum(const FloatFormat *format, int exponent) {
    exponent = MAX(exponent, format_lowest_exponent(format));
    bool tapered = format->encoding == ENCODING_TAPERED;
    return exponent - (tapered ? hif8_fraction_bits(exponent) : format->fraction_bits);
}

double format_digits(const FloatFormat *format) {
    return (format->fraction_bits + 1) * log10(2);
}

const char *format_overflow_rule(const FloatFormat *format) {
    if (!format_has_nan(format))
        return _("the largest value");
    return format_has_infinity(format) ? "inf" : "NaN";
}

static const struct {
    const char *name, *label, *aliases;
} modes[] = {
    {"rne", N_("nearest even"), "rn nearest even nearesteven tiestoeven"},
    {"rna", N_("nearest away"), "away nearestaway tiesaway tiestoaway"},
    {"rtz", N_("toward zero"), "rz zero towardzero towardszero truncate"},
    {"rup", N_("up"), "ru up upward ceiling"},
    {"rdn", N_("down"), "rd down downward floor"},
    {"sr", N_("stochastic"), "stochastic"},
};

bool rounding_find(const char *name, RoundMode *mode, GError **error) {
    g_autofree char *word = plain_word(name);
    for (RoundMode i = 0; i <= ROUND_STOCHASTIC; i++)
        if (strcmp(word, modes[i].name) == 0 || is_listed(word, modes[i].aliases)) {
            *mode = i;
            return true;
        }
    g_autofree char *shown = g_utf8_make_valid(name, (gssize)strnlen(name, 40));
    return fail(error,
                _("there is no rounding mode '%s'; the modes are rne, rna, rtz, rup, rdn and sr"),
                shown);
}

const char *rounding_name(RoundMode mode) {
    return modes[mode].name;
}

const char *rounding_label(RoundMode mode) {
    return _(modes[mode].label);
}

char *rounding_describe(Rounding rounding, const char *separator) {
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    g_autofree char *seed = g_strdup_printf(_("seed %llu"), (unsigned long long)rounding.seed);
    g_strv_builder_add(parts, rounding_label(rounding.mode));
    if (rounding.mode == ROUND_STOCHASTIC)
        g_strv_builder_add(parts, seed);
    if (rounding.saturate)
        g_strv_builder_add(parts, _("saturate"));
    if (rounding.ftz)
        g_strv_builder_add(parts, _("flush to zero"));
    g_auto(GStrv) list = g_strv_builder_end(parts);
    return g_strjoinv(separator, list);
}
