// What is known of a lesson without making a page: its titles, terms, inputs and keys.
// lua/fplab/serve.lua describes it, and lesson.lua beside it says what the fields mean.
#pragma once

#include "kernels/base/codec.h"
#include "tui/term/key.h"

typedef enum {
    INPUT_NUMBER,
    INPUT_INTEGER,
    INPUT_TEXT,
    INPUT_FORMAT,
    INPUT_ROUNDING,
    INPUT_CHOICE,
    INPUT_TOGGLE,
    INPUT_STATE,
} InputKind;

typedef struct {
    const char *name, *label;
    InputKind kind;
    const json_t *preset; // text, unless the input is a state, which only its lesson reads
    LIST(const char *) choices;
    const char *format;    // a number's, or NULL
    const char *min, *max; // an integer's
} StepInput;

typedef struct {
    Key key;
    const char *label;
} StepKey;

// A picture for a handout, which a student at a screen would reach with keys.
typedef struct {
    bool of_answer; // it follows the explanation
    LIST(Key) keys;
} Moment;

typedef struct {
    const char *name, *title;
    int stages; // of its text, before the answer
    bool asks;
    int hundredths; // of a point: what its question is worth
    bool seeded;    // each student has their own numbers
    bool reveals;   // an answer or an explanation
    bool draws;
    bool on_worksheet;
    // Only a page needs the rest, so the index that the build stores leaves it out.
    const char *file; // where the step is written, within its course
    int line;
    const char *play; // or NULL
    LIST(StepInput) inputs;
    LIST(StepKey) keys;
    LIST(Moment) moments;
} StepOutline;

typedef struct {
    const char *term, *meaning;
} Term;

typedef struct {
    const char *title;
    const char *goal;  // or NULL
    int minutes;       // or 0
    const char *error; // why it does not load, or NULL
    bool assignment;   // it has points or seeded numbers, or it withholds
    bool withholds;    // a student sees an answer only by finding it
    LIST(Term) terms;
    LIST(const char *) recap, sources;
    LIST(StepOutline) steps;   // a topic has none, or the exercise that was dealt
    LIST(const char *) levels; // a topic's: the name of the lesson that teaches each, or ""
} LessonOutline;

extern const Codec lesson_outline_codec;

// An outline with no steps, for a lesson that does not load. `error` may be NULL.
// Free it with decoded_free.
const LessonOutline *outline_broken(const char *title, const char *error);
// Encodes it without what only a page needs.
json_t *outline_for_index(const LessonOutline *outline);
// The index of the step with this name, or -1.
int outline_find_step(const LessonOutline *outline, const char *name);
// As "2.5", and as "2.5 points". Free them with g_free.
char *points_number(int64_t hundredths);
char *points_text(int64_t hundredths);
// Whether the student types the input, rather than choosing it.
bool input_is_typed(const StepInput *input);
