// The file that a student hands in. docs/instructor/grading.md describes it. Everything in it is
// only the student's claim, so it holds answers and no marks.
#pragma once

#include "tui/progress/record.h"

enum { HAND_IN_SIZE_LIMIT = 4 << 20, HAND_IN_NAME_LIMIT = 100 };
// The code of the error for a text file that shows no sign of having been a hand-in.
enum { HAND_IN_NOT_ONE = 2 };

typedef struct {
    const char *answer;   // NULL for a goal
    const char *option;   // as in an Attempt; earlier files have only the number
    const json_t *inputs; // by name
    const char *language; // that it was typed in; NULL is English
    int64_t time;
} HandedTry;

typedef struct {
    const char *name;
    int tries, hints, reveals;
    const HandedTry *first, *last;
    const char *kernel;         // the student's file as it is now
    const char *earlier_kernel; // as it was when it last passed, if that differs
    bool once_passed;
} HandedStep;

typedef struct {
    const char *name, *edition;
    LIST(HandedStep) steps;
} HandedLesson;

typedef struct {
    const char *format;
    int version;
    const char *name, *id;
    const char *course, *title; // as in an Exam
    int64_t seed;
    int64_t made; // in microseconds since 1970
    LIST(HandedLesson) lessons;
} HandIn;

// `hand_in` needs no format or version. Free the text with g_free.
char *hand_in_text(HandIn hand_in);
// Free the results with decoded_free.
HandIn *hand_in_parse(const char *text, GError **error);
HandIn *hand_in_read(const char *path, GError **error);

// NULL where there is none. `lesson` may be NULL.
const HandedLesson *hand_in_lesson(const HandIn *hand_in, const char *name);
const HandedStep *hand_in_step(const HandedLesson *lesson, const char *name);

// A student's text on one line of at most `most` characters, with single spaces, and with nothing
// that could steer a terminal or turn a line around. Free it with g_free.
char *hand_in_tidy(const char *text, int most);
