// A run's report with a judge's verdict on it, as the result picture and the commands show it.
#pragma once

#include "kernels/device/report.h"

// There is no verdict where it would rest on a guess, or on a check that could not be made.
typedef enum { RULING_NONE, RULING_PASSED, RULING_FAILED, RULING_UNDECIDED } Ruling;

typedef enum { MARK_RIGHT, MARK_FAULT_FREE, MARK_ACCURATE, MARK_EFFICIENT } MarkName;

typedef struct {
    MarkName name;
    const bool *met; // NULL if it was not judged
    const char *text;
} VerdictMark;

typedef struct {
    const char *name, *label;
    bool required;   // to pass
    const bool *met; // NULL if it was not measured, and then so is the rest
    const double *measured, *limit;
    const char *text, *hint;
} Goal;

typedef struct {
    const char *place, *expected, *actual;
} WrongValue;

typedef struct {
    const char *name;
    double time_us;
} Rival;

typedef LIST(const char *) Sentences;

typedef struct {
    RunReport run;
    Ruling verdict; // RULING_NONE if nothing judged it, and then the rest is zero
    bool passed;
    LIST(VerdictMark) marks;
    LIST(Goal) goals;
    Sentences notes;
    const char *input; // the case that the rest describes: the one that went wrong, if any did
    Sentences given;   // its arrays, where they are short
    int right_before;  // how many cases were
    LIST(WrongValue) examples;
    LIST(Rival) rivals; // timed in the same way
    bool traceable;     // asking again with `lanes` gives a trace of that case
    const char *ptx;    // with a trace
    const char *reason; // why it did not pass
    const char *hint;   // a likely cure
    const char *launch; // how the kernels were called, as CUDA would write it
    bool correct;       // the values alone are right and accurate
} JudgedRun;
extern const Codec judged_run_codec;
