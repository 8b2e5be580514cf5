// The tolerance is relative, because in a row of a million, all zeros would pass an absolute one.
// With u = 2⁻²⁴, n values whose maximum is m, and an input that lies d below it, an accurate output
// is within (64 + 4d + 2|m| + 4 ln n + min(n − 1, 16 √n)) · u. The terms allow for these things:
//
// - 4d: rounding x − m moves the exponent by up to d·u, and so the result by that share. __expf
//   adds up to 1.17d ULP, and a ULP is at most 2u. That is 3.4d in all.
// - 2|m|: a kernel that uses exp2f rounds x · log₂e and m · log₂e before it subtracts.
// - 4 ln n: the sum's terms have the same error. Weighted by their size, d averages at most ln n.
// - 64: expf has 2 ULP above and below the line, a fast division has 2, and ten merges of partial
//   sums each rescale by an expf and a product. That is 4 + 4 + 4 + 50.
// - The last: adding n positive terms in any order errs by at most (n − 1)·u, but usually by about
//   √n·u. It is a judgement and not a bound, since one long running total can lose more.
#include "kernels/ladder/softmax_reference.h"

#include <math.h>

#define FLOAT_ROUNDOFF 0x1p-24
// Past this the result has no digit left, however the input was scaled.
#define TOLERANCE_LIMIT 0.5

// In roundings. Errors of both signs mostly cancel, so a long sum is not allowed the worst case.
static double usual_roundings(double terms) {
    return 64 + 4 * log(terms) + fmin(terms - 1, 16 * sqrt(terms));
}

double softmax_accuracy(size_t n) {
    return usual_roundings((double)n) * FLOAT_ROUNDOFF;
}

static double input_at(const SoftmaxReference *reference, size_t index) {
    const Buffer *x = reference->x;
    return element_load(x->type, (const char *)x->bytes + index * x->type->size).real;
}

static void start_row(SoftmaxReference *reference, size_t start) {
    size_t end = start + reference->n;
    double maximum = -INFINITY, sum = 0, lost = 0;
    for (size_t i = start; i < end; i++)
        maximum = fmax(maximum, input_at(reference, i));
    // Compensated, so that the reference is as good at any length.
    for (size_t i = start; i < end; i++) {
        double term = exp(input_at(reference, i) - maximum) - lost;
        double next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    double terms = (double)reference->n, scaling = isfinite(maximum) ? 2 * fabs(maximum) : 0;
    reference->row_start = start;
    reference->row_end = end;
    reference->maximum = maximum;
    reference->sum = sum;
    reference->accuracy = usual_roundings(terms) + scaling;
    reference->tolerance = 2 * reference->accuracy + terms;
}

bool softmax_expected(size_t index, Expected *expected, void *context) {
    SoftmaxReference *reference = context;
    if (index < reference->row_start || index >= reference->row_end)
        start_row(reference, index - index % reference->n);
    double x = input_at(reference, index), value = exp(x - reference->maximum) / reference->sum;
    // Once the output has underflowed, more distance must not buy more tolerance.
    const ElementType *output = reference->output;
    double below = fmin(reference->maximum - x, output->size == 8 ? 709 : 88);
    double unit = fmin(output->roundoff, FLOAT_ROUNDOFF);
    double narrowing = output->roundoff > unit ? (6 + below) * output->roundoff : 0;
    double accuracy = (reference->accuracy + 4 * below) * unit + narrowing;
    double tolerance = (reference->tolerance + 8 * below) * FLOAT_ROUNDOFF + 4 * narrowing;
    *expected =
        (Expected){value, isinf(x) ? 0 : fmax(value, 0x1p-1074), fmin(tolerance, TOLERANCE_LIMIT),
                   .accuracy = fmin(accuracy, TOLERANCE_LIMIT)};
    return true;
}

void softmax_cpu_loop(const float *x, float *y, size_t rows, size_t n) {
    for (size_t row = 0; row < rows; row++, x += n, y += n) {
        float maximum = -INFINITY, sum = 0;
        for (size_t i = 0; i < n; i++)
            maximum = x[i] > maximum ? x[i] : maximum;
        for (size_t i = 0; i < n; i++) {
            y[i] = expf(x[i] - maximum);
            sum += y[i];
        }
        for (size_t i = 0; i < n; i++)
            y[i] /= sum;
    }
}
