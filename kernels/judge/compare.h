// Holds an array of results against what is expected of each element.
#pragma once

#include "kernels/worker/buffer.h"

// An error is a share of `scale`. Within `tolerance` the element is right, and within `accuracy`
// it is accurate too. `value`, rounded to the array's type, is always both. NaN expects any NaN.
typedef struct {
    double value, scale, tolerance, accuracy;
    bool whole;      // an array of integers is to hold `integer`, which a double may only be near
    int64_t integer; // as in a Scalar
} Expected;

// It is asked for the elements in order. False leaves that element free to be anything.
typedef bool Expectation(size_t index, Expected *expected, void *context);

typedef struct {
    size_t index;
    double actual, error;
    int64_t integer; // the actual one, in an array of integers
    Expected expected;
    bool unwritten; // it still holds the poison
} ComparedElement;

enum { COMPARISON_EXAMPLES = 3 };

typedef struct {
    size_t compared, wrong, inaccurate; // no element is both wrong and inaccurate
    size_t undefined;                   // those where NaN is expected
    size_t missed_rows;                 // rows with an element that is either
    // Among the wrong: never written, NaN or infinite, zero, and whole where a fraction is due.
    size_t unwritten, not_finite, zeros, whole;
    ComparedElement first_wrong[COMPARISON_EXAMPLES];
    ComparedElement worst;    // by error; inf where a number should be and is not
    ComparedElement tightest; // by error as a share of the accuracy allowed
    double max_abs_error, largest_expected;
} OutputComparison;

// The array's rows have `row_length` elements.
OutputComparison compare_array(const Buffer *actual, size_t row_length, Expectation *expectation,
                               void *context);
