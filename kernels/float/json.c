#include "kernels/float/json.h"

#include "kernels/base/language.h"
#include "kernels/float/measure.h"
#include "kernels/float/parse.h"
#include "kernels/float/print.h"

#include <math.h>

static void set_text(json_t *object, const char *key, char *owned) {
    json_object_set_new(object, key, data_from_text(owned));
    g_free(owned);
}

static json_t *settings_to_json(const FloatFormat *format, Rounding rounding) {
    json_t *seed =
        rounding.mode == ROUND_STOCHASTIC ? json_integer((json_int_t)rounding.seed) : NULL;
    return json_pack("{ss ss sb sb so*}", "format", format->name, "rounding",
                     rounding_name(rounding.mode), "saturate", rounding.saturate, "ftz",
                     rounding.ftz, "seed", seed);
}

json_t *number_to_json(Number number) {
    json_t *json = settings_to_json(number.value.format, number.rounding);
    set_text(json, "bits", float_text_bits(number.value));
    if (number.text)
        json_object_set_new(json, "text", data_from_text(number.text));
    return json;
}

static bool read_format(Decoder *decoder, const json_t *json, void *value, GError **error) {
    const char *name = NULL;
    if (!decode_into(decoder, &text_codec, json, &name, error))
        return false;
    g_autoptr(GError) cause = NULL;
    *(const FloatFormat **)value = format_find(name, &cause);
    return !cause || decoder_fail(decoder, error, "%s", cause->message);
}

static json_t *write_format(const void *value) {
    const FloatFormat *format = *(const FloatFormat *const *)value;
    return format ? json_string(format->name) : NULL;
}

static bool read_mode(Decoder *decoder, const json_t *json, void *value, GError **error) {
    const char *name = NULL;
    g_autoptr(GError) cause = NULL;
    return decode_into(decoder, &text_codec, json, &name, error) &&
           (rounding_find(name, value, &cause) ||
            decoder_fail(decoder, error, "%s", cause->message));
}

static json_t *write_mode(const void *value) {
    return json_string(rounding_name(*(const RoundMode *)value));
}

const Codec format_codec = {sizeof(FloatFormat *), .read = read_format, .write = write_format};
static const Codec round_mode_codec = {sizeof(RoundMode), .read = read_mode, .write = write_mode};
const Codec number_settings_codec =
    RECORD(NumberSettings, NULL, FIELD_OF(NumberSettings, format, &format_codec),
           FIELD_POINTER(NumberSettings, rounding, &round_mode_codec),
           FIELD_POINTER(NumberSettings, saturate, &flag_codec),
           FIELD_POINTER(NumberSettings, ftz, &flag_codec),
           FIELD_POINTER(NumberSettings, seed, &int64_codec));

const FloatFormat *settings_format(const NumberSettings *settings) {
    return settings->format ? settings->format : FORMAT_FP32;
}

Rounding settings_override(const NumberSettings *settings, Rounding rounding) {
    return (Rounding){settings->rounding ? *settings->rounding : rounding.mode,
                      settings->saturate ? *settings->saturate : rounding.saturate,
                      settings->ftz ? *settings->ftz : rounding.ftz,
                      settings->seed ? (uint64_t)*settings->seed : rounding.seed};
}

Rounding settings_rounding(const NumberSettings *settings) {
    return settings_override(settings, (Rounding){.mode = settings_format(settings)->mode});
}

bool settings_parse(const NumberSettings *settings, const char *text, Number *number,
                    GError **error) {
    FloatResult result;
    if (!float_parse(text, settings_format(settings), settings_rounding(settings), &result, error))
        return text_error_locate(error, text);
    *number = (Number){result.value, settings_rounding(settings), text};
    return true;
}

typedef struct {
    NumberSettings settings;
    const char *bits, *text;
} WrittenNumber;

static const Codec written_codec =
    RECORD(WrittenNumber, NULL, FIELD_INLINE(WrittenNumber, settings, &number_settings_codec),
           FIELD(WrittenNumber, bits), FIELD(WrittenNumber, text));

static bool read_number(Decoder *decoder, const json_t *json, void *value, GError **error) {
    WrittenNumber written = {0};
    if (!decode_into(decoder, &written_codec, json, &written, error))
        return false;
    if (!written.bits && !written.text)
        return decoder_fail(decoder, error,
                            _("a float is needed here, such as lab.float(\"0.1\")"));
    Number *number = value, typed = {0};
    g_autoptr(GError) cause = NULL;
    if (!settings_parse(&written.settings, written.bits ?: written.text, number, &cause))
        return decoder_fail(decoder, error, "%s", cause->message);
    bool agrees = written.text && settings_parse(&written.settings, written.text, &typed, NULL) &&
                  typed.value.bits == number->value.bits;
    number->text = agrees ? written.text : NULL;
    return true;
}

static json_t *write_number(const void *value) {
    return number_to_json(*(const Number *)value);
}

const Codec number_codec = {sizeof(Number), .read = read_number, .write = write_number};

json_t *float_result_to_json(FloatResult result, Rounding rounding, const Exact *reference) {
    json_t *json = number_to_json((Number){result.value, rounding, NULL});
    json_object_set_new(json, "class", json_string(float_class_name(float_class(result.value))));
    set_text(json, "exact", float_text_full(result.value));
    set_text(json, "shortest", float_text_shortest(result.value));
    set_text(json, "hex", float_text_hex(result.value));
    json_t *flags = json_array();
    for (int i = 0; i < FLAG_COUNT; i++)
        if (result.flags >> i & 1)
            json_array_append_new(flags, json_string(float_flag_name(i)));
    json_object_set_new(json, "flags", flags);
    if (reference) {
        double error = fabs(measure_error_ulp(result.value, reference));
        json_object_set_new(json, "error_ulp", isfinite(error) ? json_real(error) : json_null());
    }
    return json;
}
