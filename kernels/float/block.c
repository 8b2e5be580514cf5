#include "kernels/float/block.h"

#include "kernels/base/language.h"
#include "kernels/float/exact.h"

#include <math.h>

static const BlockScheme schemes[] = {
    {"mxfp8", "e4m3", "e8m0", 32, false}, {"mxfp8-e5m2", "e5m2", "e8m0", 32, false},
    {"mxfp6", "e2m3", "e8m0", 32, false}, {"mxfp6-e3m2", "e3m2", "e8m0", 32, false},
    {"mxfp4", "e2m1", "e8m0", 32, false}, {"nvfp4", "e2m1", "e4m3", 16, true},
};

static const Rounding SATURATING = {.saturate = true};

const BlockScheme *block_scheme_find(const char *name, GError **error) {
    g_autoptr(GString) names = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(schemes); i++) {
        if (g_ascii_strcasecmp(name, schemes[i].name) == 0)
            return &schemes[i];
        g_string_append(list_next(names), schemes[i].name);
    }
    fail(error, _("the block formats are %s"), names->str);
    return NULL;
}

static double largest_finite(const Float *values, int count) {
    double largest = 0;
    for (int i = 0; i < count; i++)
        if (float_is_finite(values[i]))
            largest = fmax(largest, fabs(float_to_double(values[i])));
    return largest;
}

// The divisors here are products of a few short floats, which a double holds exactly.
static FloatResult quotient(double value, double divisor, const FloatFormat *format) {
    g_auto(Exact) top, bottom;
    exact_init(&top);
    exact_init(&bottom);
    exact_set_float(&top, float_from_double(value));
    exact_set_float(&bottom, float_from_double(divisor));
    exact_divide(&top, &top, &bottom);
    return exact_round(&top, format, SATURATING, NULL);
}

static double largest_value(const FloatFormat *format) {
    return float_to_double(float_largest(format));
}

static Float block_scale(const BlockScheme *scheme, const Float *values, int count,
                         double tensor_scale) {
    const FloatFormat *element = format_find(scheme->element, NULL);
    const FloatFormat *scale = format_find(scheme->scale, NULL);
    for (int i = 0; i < count; i++)
        if (!float_is_finite(values[i]))
            return float_pack(scale, (FloatParts){.kind = FLOAT_NAN});
    double largest = largest_finite(values, count);
    if (scheme->tensor_scale)
        return quotient(largest, largest_value(element) * tensor_scale, scale).value;
    double power = largest > 0 ? ldexp(1, ilogb(largest) - element->max_exponent) : 0;
    return quotient(power, 1, scale).value;
}

Float block_quantise(const BlockScheme *scheme, const Float *values, int count,
                     BlockElement *elements) {
    const FloatFormat *element = format_find(scheme->element, NULL);
    Float tensor = quotient(1, 1, FORMAT_FP32).value;
    double largest = largest_finite(values, count);
    if (scheme->tensor_scale && largest > 0) {
        double reach = largest_value(format_find(scheme->scale, NULL)) * largest_value(element);
        tensor = quotient(largest, reach, FORMAT_FP32).value;
        if (float_class(tensor) == FLOAT_ZERO)
            tensor = float_smallest(FORMAT_FP32);
    }
    for (int first = 0; first < count; first += scheme->size) {
        int size = MIN(scheme->size, count - first);
        Float scale = block_scale(scheme, values + first, size, float_to_double(tensor));
        double unit = float_to_double(scale) * float_to_double(tensor);
        for (int i = first; i < first + size; i++) {
            double value = float_to_double(values[i]);
            FloatResult rounded = {{element, 0}, value != 0 ? FLAG_INEXACT : 0};
            if (unit > 0)
                rounded = quotient(value, unit, element);
            elements[i] = (BlockElement){scale, rounded.value, rounded.flags,
                                         float_to_double(rounded.value) * unit};
        }
    }
    return tensor;
}
