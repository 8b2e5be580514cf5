// Prints the judge's verdict on a softmax kernel.
#pragma once

#include "kernels/judge/verdict.h"

typedef struct {
    int rows, n;
} InputSize;

// One of the judge's own inputs.
typedef struct {
    const char *input;
    bool correct;
    double max_rel_error;
} TriedInput;

// The result of a "softmax" job that asked for no comparison. lua/fplab/gpu.lua has the
// fields.
typedef struct {
    JudgedRun judged;
    InputSize size;
    LIST(double) inputs, values, expected; // the start of the first row
    double sum, largest, max_abs_error, max_rel_error, tolerance;
    int64_t wrong, wrong_rows, undefined_rows;
    LIST(TriedInput) trials;
    const InputSize *race_check;
    const char *unchecked;
} SoftmaxResult;
extern const Codec softmax_result_codec;

void softmax_report_text(const SoftmaxResult *result, bool with_values);
void softmax_report_json(const SoftmaxResult *result);
