#include "tui/widgets/float/spec.h"

#include "kernels/base/language.h"
#include "kernels/float/print.h"

#include <string.h>

enum { READABLE_LENGTH = 26 };

static bool read_operand(Decoder *decoder, const json_t *json, void *value, GError **error) {
    Operand *operand = value;
    if (json_is_string(json))
        return decode_into(decoder, &text_codec, json, &operand->quoted, error);
    if (!json_is_object(json) || data_is_real(json))
        return decoder_fail(decoder, error,
                            _("must be a float, or a number in quotes such as \"0.1\""));
    bool read = decode_into(decoder, &number_codec, json, &operand->number, error);
    // An exact value has only its digits, and no format of its own.
    operand->quoted = json_object_size(json) == 1 ? operand->number.text : NULL;
    return read;
}

const Codec operand_codec = {sizeof(Operand), .read = read_operand};
const Codec value_spec_codec =
    RECORD(ValueSpec, NULL, FIELD_INLINE(ValueSpec, settings, &number_settings_codec),
           FIELD_POINTER(ValueSpec, value, &operand_codec));

bool operand_read(const Operand *operand, const NumberSettings *settings, Number *number,
                  GError **error) {
    if (operand->quoted)
        return settings_parse(settings, operand->quoted, number, error);
    *number = operand->number;
    number->rounding = settings_override(settings, number->rounding);
    return true;
}

bool operands_operate(Operands given, const NumberSettings *settings, Operation operation,
                      FloatTrace *trace, GError **error) {
    int arity = operation_arity(operation);
    if (given.count != arity)
        return fail(error, PLURAL("%s takes %d number", "%s takes %d numbers", arity),
                    operation_symbol(operation), arity);
    Float operands[3];
    Rounding rounding = {0};
    for (int i = 0; i < arity; i++) {
        Number number = {0};
        if (!operand_read(&given.items[i], settings, &number, error))
            return false;
        operands[i] = number.value;
        rounding = i ? rounding_join(rounding, number.rounding) : number.rounding;
        if (operands[i].format != operands[0].format)
            return fail(error, _("the numbers are in %s and %s; convert one of them first"),
                        operands[0].format->name, operands[i].format->name);
    }
    float_operate(operation, operands, rounding, trace);
    return true;
}

void given_value_clear(GivenValue *given) {
    if (given->number.value.format)
        exact_clear(&given->exact);
    *given = (GivenValue){0};
}

bool given_value_load(GivenValue *given, const ValueSpec *spec, GError **error) {
    given_value_clear(given);
    Number number = {0};
    if (!spec->value)
        return fail(error, _("it needs a float, or a number in quotes such as \"0.1\""));
    if (!operand_read(spec->value, &spec->settings, &number, error))
        return false;
    given->number = number;
    exact_init(&given->exact);
    g_autofree char *bits = float_text_bits(number.value);
    if (!float_parse_traced(number.text ? number.text : bits, number.value.format, number.rounding,
                            &given->conversion, &given->exact, error))
        return false;
    given->number.value = given->conversion.round.result.value;
    return true;
}

static bool reads_back(const char *text, Float value, Rounding rounding) {
    FloatResult result;
    return strlen(text) <= READABLE_LENGTH &&
           float_parse(text, value.format, rounding, &result, NULL) &&
           result.value.bits == value.bits;
}

void input_set_float(const char *input, Float value, Rounding rounding, bool hidden,
                     json_t *changes) {
    // A value keeps its meaning when the format changes, so a bit pattern is the last resort.
    g_autofree char *decimal = float_text_exact(value);
    g_autofree char *hex = float_text_hex(value);
    g_autofree char *pattern = float_text_bits(value);
    const char *text = hidden                                 ? pattern
                       : reads_back(decimal, value, rounding) ? decimal
                       : reads_back(hex, value, rounding)     ? hex
                                                              : pattern;
    json_object_set_new(changes, input, json_string(text));
}
