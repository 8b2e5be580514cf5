#include "kernels/judge/compare.h"

#include <math.h>
#include <string.h>

static bool is_nearest(const ElementType *type, const ComparedElement *element) {
    if (element->expected.whole)
        return element->integer == element->expected.integer;
    Scalar nearest = {.real = element->expected.value};
    uint64_t bits = 0;
    if (type->kind == ELEMENT_REAL && element_store(type, nearest, &bits, NULL))
        nearest = element_load(type, &bits);
    return element->actual == nearest.real;
}

// Two large integers that differ may have the same double.
static double distance_of(const ComparedElement *element) {
    double distance = fabs(element->actual - element->expected.value);
    if (!element->expected.whole || distance >= 0x1p62)
        return distance;
    return fabs((double)(int64_t)((uint64_t)element->integer - element->expected.integer));
}

static double error_of(const ElementType *type, const ComparedElement *element) {
    double actual = element->actual, value = element->expected.value;
    double scale = element->expected.scale;
    if (isnan(value))
        return isnan(actual) && !element->unwritten ? 0 : INFINITY;
    if (element->expected.whole ? is_nearest(type, element) : actual == value)
        return 0;
    if (!isfinite(actual) || !isfinite(value))
        return is_nearest(type, element) ? 0 : INFINITY;
    if (element->expected.tolerance == 0)
        return is_nearest(type, element) ? 0 : distance_of(element) / scale;
    // No format holds a relative error below its normal range, and a GPU may flush a float there.
    double least = scale > 0 ? type->least_normal : 0;
    if (type->flushes && fabs(value) < least && fabs(actual) <= least && actual * value >= 0)
        return 0;
    return distance_of(element) / fmax(scale, least);
}

static void count_wrong(OutputComparison *comparison, const ComparedElement *element) {
    double actual = element->actual, value = element->expected.value;
    if (comparison->wrong < COMPARISON_EXAMPLES)
        comparison->first_wrong[comparison->wrong] = *element;
    comparison->wrong++;
    comparison->unwritten += element->unwritten;
    comparison->not_finite += !isfinite(actual);
    comparison->zeros += actual == 0;
    comparison->whole += isfinite(actual) && actual == floor(actual) && value != floor(value);
}

static double strain(const ComparedElement *element) {
    return element->error > 0 ? element->error / element->expected.accuracy : 0;
}

// True when the element is right and accurate.
static bool count(OutputComparison *comparison, const ElementType *type, ComparedElement element) {
    Expected expected = element.expected;
    element.error = error_of(type, &element);
    comparison->compared++;
    comparison->undefined += isnan(expected.value) != 0;
    if (element.error > comparison->worst.error)
        comparison->worst = element;
    double distance =
        isinf(element.error) && !isfinite(element.actual) ? INFINITY : distance_of(&element);
    comparison->max_abs_error = fmax(comparison->max_abs_error, distance);
    comparison->largest_expected = fmax(comparison->largest_expected, fabs(expected.value));
    bool accurate = element.error <= fmin(expected.accuracy, expected.tolerance);
    if (!accurate && is_nearest(type, &element))
        return true;
    if (strain(&element) > strain(&comparison->tightest))
        comparison->tightest = element;
    if (!(element.error <= expected.tolerance))
        count_wrong(comparison, &element);
    else if (!accurate)
        comparison->inaccurate++;
    return accurate;
}

OutputComparison compare_array(const Buffer *actual, size_t row_length, Expectation *expectation,
                               void *context) {
    const ElementType *type = actual->type;
    OutputComparison comparison = {0};
    size_t next_row = 0; // where the row after the last one with a miss begins
    for (size_t i = 0; i < actual->count; i++) {
        const char *bytes = (const char *)actual->bytes + i * type->size;
        Scalar held = element_load(type, bytes);
        ComparedElement element = {i, .actual = held.real, .integer = held.integer};
        element.unwritten = actual->output && memcmp(bytes, &type->poison, type->size) == 0;
        if (!expectation(i, &element.expected, context) || count(&comparison, type, element) ||
            i < next_row)
            continue;
        comparison.missed_rows++;
        next_row = (i / row_length + 1) * row_length;
    }
    return comparison;
}
