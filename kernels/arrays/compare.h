// Says how two arrays, A and B, differ, and what could explain it. See docs/student/arrays.md.
#pragma once

#include "kernels/arrays/array.h"

typedef enum { DIFF_SAME, DIFF_ROUNDING, DIFF_LOWER_PRECISION, DIFF_SUSPECT } DiffVerdict;

// What the explanation comes down to, which says where to read on.
typedef enum { TOPIC_DISAGREEMENT, TOPIC_PRECISION, TOPIC_RANGE, TOPIC_PLACES } DiffTopic;

enum { ERROR_BINS = 64, MAP_ROWS = 12, MAP_COLUMNS = 64 };

// An element's error is |A − B| divided by its own size, or by the data's scale if that is larger.
// It is infinite where only one side is NaN or infinite.
typedef struct {
    // By whole good bits: an error in bin k is below 2^-k. The last bin holds the equal elements.
    int64_t bins[ERROR_BINS + 1];
    // The array is seen as rows along its last axis. A cell holds the worst error in its part.
    int64_t rows, columns;
    int map_rows, map_columns;
    double map[MAP_ROWS][MAP_COLUMNS];
} ErrorSpread;

typedef struct {
    DiffVerdict verdict;
    DiffTopic topic;
    GPtrArray *evidence;       // of sentences
    const FloatFormat *format; // the arrays' own, which is the narrower; NULL for whole numbers
    int64_t differing;
    double good_bits; // −log2(‖A − B‖ / ‖A‖) over the finite elements; infinite if those are equal
    ErrorSpread errors;
    double rounding_limit, stray_limit; // errors above these are beyond rounding, and stand out

    // With these, |A − B| ≤ atol + rtol × |B| holds with room to spare, either way round. Both are
    // zero if no tolerance would be of use.
    double rtol, atol;
    bool shared_nan;
    bool lone_specials; // one side has NaN or inf where the other does not
} Comparison;

// `format` is the precision that the arrays were computed in, or NULL for that of their files.
// Fails if the shapes cannot be matched.
Comparison *arrays_compare(const Array *a, const Array *b, const FloatFormat *format,
                           GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

typedef enum { NEARER_NEITHER, NEARER_A, NEARER_B } Nearer;

// Each side has been compared with a reference, as its B. Adds what that shows to the evidence.
Nearer comparison_weigh(Comparison *comparison, const Comparison *a, const Comparison *b);
