// The spelling of one number, shared by the number and expression parsers.
#pragma once

#include "kernels/float/text_error.h"

#include <stdint.h>

typedef enum { LITERAL_DIGITS, LITERAL_PATTERN, LITERAL_INF, LITERAL_NAN } LiteralKind;

// Digits are worth: the digits read as one integer × 10^exponent, or × 2^exponent in base 16.
typedef struct {
    LiteralKind kind;
    bool negative;
    bool whole; // written with neither a point nor an exponent
    bool power; // written as 2^n or 10^n
    int base;
    int start, end;               // the whole literal's bytes
    int digits_start, digits_end; // with any point and separators among them
    int suffix;                   // where a suffix such as f may start; 0 if none can
    int significant;              // how many digits there are, from the first that is not 0
    uint64_t small;               // their value, when it fits
    int64_t exponent;             // held within ±LITERAL_EXPONENT_LIMIT or so
} Literal;

enum { LITERAL_EXPONENT_LIMIT = 1000000000 };

// These return how many bytes at the start of `text` are spaces, or are one minus sign.
int literal_space_length(const char *text);
int literal_minus_length(const char *text);
// Whether `text` starts with ^, ** or a raised number.
bool literal_starts_power(const char *text);
// How many bytes at the start of `text` are a raised number such as ⁻²⁴, and its value.
int literal_raised_length(const char *text, int64_t *exponent);
bool literal_refuse_power(int at, GError **error);

enum {
    LITERAL_COMMAS = 1, // A comma can be part of the number.
    LITERAL_POWERS = 2, // 2^-24 is one number.
};

// Reads an optional sign and a number at text[start], and stops where it ends.
bool literal_scan(const char *text, int start, unsigned allowed, Literal *literal, GError **error);
