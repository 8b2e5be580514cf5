// What a softmax's output should be, in fp64, and how near a kernel must come. The source file
// derives the tolerance. It is in C since the benchmark checks up to 2²⁸ values.
#pragma once

#include "kernels/judge/compare.h"

// The context of softmax_expected. Set the first three fields, and leave the rest zero.
typedef struct {
    const Buffer *x;
    size_t n;                  // the length of a row
    const ElementType *output; // its precision decides the tolerance
    size_t row_start, row_end;
    double maximum, sum; // of that row; the sum is NaN when it has no softmax
    double tolerance, accuracy;
} SoftmaxReference;

Expectation softmax_expected;
// The relative error that is accurate in fp32, for the largest value of a row whose maximum is 0.
double softmax_accuracy(size_t n);
// The loop that anyone would write, in fp32.
void softmax_cpu_loop(const float *x, float *y, size_t rows, size_t n);
