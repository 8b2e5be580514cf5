// What a visit asks of the lesson's process, and the page that comes back. lua/fplab/page.lua is
// the other side. It holds the rules of each kind of question: a page says what to draw, and
// which keys apply.
#pragma once

#include "tui/keys.h"
#include "tui/progress/record.h"

// What the student has just done.
typedef enum {
    EVENT_NONE,
    EVENT_CHANGE,    // of `inputs`
    EVENT_NUDGE,     // an arrow on the input `nudged`, up (`by` is 1) or down (-1)
    EVENT_KEY,       // the step's own key number `key`
    EVENT_REVEAL,    // they gave up
    EVENT_TAKE_BACK, // they want the question asked again
    EVENT_RETRY,     // a kernel that failed is to run again
    EVENT_MOMENT,    // the inputs are to be those of `moment`
} PageEvent;

// The student's kernel file, as a launch names it.
typedef struct {
    const char *file, *revision;
    bool own_copy;
    const char *text; // where it was handed in, and so is in no file here
} OwnKernel;

// Of the job that the last page wanted. It has one or the other.
typedef struct {
    const json_t *result;
    const char *failure;
} JobOutcome;

// Steps, stages and keys count from 1 here.
typedef struct {
    int step, stage;
    int64_t seed;
    const json_t *inputs; // by name; one that is absent has its default
    const char *answer;
    const OwnKernel *own_copy; // in place of an answer
    bool handed_in;            // the answer awaits its verdict
    bool revealed;             // the answer was showing on the last page
    bool recalled;             // the answer was handed in on an earlier visit
    bool gave_up;
    const char *missed; // the wrong answer that they gave up on
    bool trials;        // list answers for `check` to try
    const int64_t
        *cases; // for a grader, who wants only the question: the seed of a problem's cases
    bool on_paper;
    int moment; // the one that the page is to have a caption for, or 0
    PageEvent event;
    const char *nudged;
    int by, key;
    const json_t *unsolved; // for taking back: the inputs from before giving up
    const JobOutcome *outcome;
} PageRequest;

// There is none before an answer, while it is judged, or when it cannot be read.
typedef enum { VERDICT_NONE, VERDICT_WRONG, VERDICT_RIGHT } AnswerVerdict;

typedef struct {
    const char *answer;
    bool right;
} AnswerTrial;

// Its texts are Markdown, but for the last two. Any of them but `solution` may be NULL.
typedef struct {
    LIST(Action) keys; // ACTION_ANSWER also means that there is a field to type in
    const char *prompt;
    const char *label, *on_paper; // stand in for the prompt, on a screen and in a handout
    const char *spoken;           // how to answer in plain mode
    LIST(const char *) options, hints;
    int right_option; // the one that `solution` gives, counted from 1; or 0
    AnswerVerdict verdict;
    Way way;
    const json_t *inputs; // those that the verdict is for, in a form that any language can read
    const char *why;      // the reply to what is not right
    bool start_again;     // the student should be told how to
    const char *given;    // what they answered, to show beside the solution
    const char *answered; // the chosen option; for a grader, any answer in one spelling
    bool could_not_run;   // the kernel that is the answer did not compile, or was stopped
    const char *solution;
    LIST(AnswerTrial) trials;
    const char *starter;     // a kernel's source, which is the same in every language
    const char *first_text;  // what the student's copy of it starts as
    const json_t *lanes;     // the job that judged a kernel, if a trace could show its failure
    const char *cannot_edit; // why the student's own kernel could not be judged here
} Question;

typedef struct {
    const char *name, *message;
} UnreadableInput;

// What put the question, once its answer is showing.
typedef struct {
    const char *text;
    const json_t *view; // NULL where the page's own picture is the same one
} Asked;

typedef struct {
    const json_t *inputs;
    bool inputs_replaced; // they started afresh, and so does the picture
    const char *answer;
    const UnreadableInput *unreadable; // when it is set, the rest is empty
    bool revealed;
    LIST(const char *) texts; // one for each stage
    int stages;
    bool settled;             // the picture stays at its last stage
    const json_t *view;       // for widget_load
    const Question *question; // it comes with the last text
    const Asked *asked;
    LIST(int) idle_keys; // those of the step's own keys that change nothing on this page
    const char *notes, *caption;
    const json_t *job;   // what must run before the page is whole
    const char *failure; // why a kernel could not run
} Page;

extern const Codec page_request_codec, page_codec, answer_verdict_codec;

// Whether the reply is to an answer that could not be read, which is not a wrong one.
bool question_could_not_read(const Question *question);
// `question` may be NULL.
bool question_takes(const Question *question, Action key);
