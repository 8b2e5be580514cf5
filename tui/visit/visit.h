// Someone's place in a lesson: step, stage, inputs and answers, and the page that they give.
// It draws nothing, so the player, plain mode, `check` and `export` all walk lessons with it.
#pragma once

#include "kernels/worker/worker.h"
#include "tui/course/lesson.h"
#include "tui/visit/memory.h"
#include "tui/widgets/widget.h"

// Who a lesson is shown to.
typedef struct {
    int64_t seed; // picks the seeded numbers
    bool has_key; // even a lesson that withholds its answers shows them
} Audience;

// The seed of a lecture or a handout, unless another is chosen. No student has it.
#define SEED_OF_NO_STUDENT 1

// How a grader asks. The pages then have a question, and no text or picture.
typedef struct {
    int64_t cases;      // the seed of a problem's cases
    const char *kernel; // the text of a kernel that is the answer, or NULL
} Marking;

typedef struct {
    Lesson lesson;
    Worker *worker;
    Audience audience;      // set it before visit_go
    const Marking *marking; // or NULL
    GHashTable *memories;   // StepMemory by step name
    StepMemory *memory;     // the current step's
    int step, stage;
    bool trials;         // pages list answers for `check` to try
    bool on_paper;       // texts are those of a handout
    int moment;          // the one that is being shown, counted from 1, or 0
    bool one_try;        // a wrong answer brings the solution, as in practice
    const Page *page;    // the last good one of this step; blank before there is one
    Widget *widget;      // outlives a page that is only waiting for a kernel
    Widget *asked;       // the picture of `page->asked`, or NULL
    char *error;         // "file:line: cause", shown over the page
    char *load_error;    // the same for the file itself, which holds for every step
    const Page *refused; // the reply to inputs that make no sense yet, or NULL
    json_t *job;         // what the worker is doing for this page
    int job_count;
} Visit;

// Never fails: a broken lesson has no steps and a `load_error`. Call visit_go next.
// `memories` may be NULL; otherwise the visit goes on from them, and adds to them.
// With no `worker`, no kernel runs, and a page that needs one stays unfinished.
Visit *visit_new(const char *path, Worker *worker, GHashTable *memories);
void visit_free(Visit *visit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Visit, visit_free)

// Reads the file again, keeping the step, its inputs and its answer.
void visit_reload(Visit *visit);
// Opens a step at its answer if it has been answered, and else at its first stage.
void visit_go(Visit *visit, int step);
// Opens an exercise, where the file is a topic of practice.
void visit_deal(Visit *visit, Deal deal);
// At a stage of its text, counted from 0. The last of them has the question, or the answer.
void visit_go_to_stage(Visit *visit, int step, int stage);
// At the last stage of the step, or of its answer.
void visit_go_to_end(Visit *visit, int step);
// Stops any kernel, for a page that is going out of sight.
void visit_leave(Visit *visit);
// A half-typed input that cannot be read gives way to the last that could; true if one did.
bool visit_drop_unreadable(Visit *visit);
// Makes the page again. `request` has only the event; the rest is filled in here.
void visit_refresh(Visit *visit, PageRequest request);

int visit_step_count(const Visit *visit);
// Blank for a lesson that has no steps.
const StepOutline *visit_step(const Visit *visit);
const char *visit_error(const Visit *visit);
// The input that makes no sense yet, or NULL.
const UnreadableInput *visit_unreadable(const Visit *visit);
// The error, or why an input cannot be read, or NULL. Free it with g_free.
char *visit_trouble(const Visit *visit);
const char *visit_text(const Visit *visit);
// With that of the question, as Markdown. Free it with g_free.
char *visit_all_text(const Visit *visit);
// NULL when the page has none.
Widget *visit_picture(const Visit *visit);
int visit_picture_stage(const Visit *visit);
// NULL when the step has none, or the page is still waiting for it.
const Question *visit_question(const Visit *visit);
// The reply to the wrong answer that used up the one try, or NULL.
const char *visit_slip(const Visit *visit);

// The stages of the step, or of its answer once that is showing.
int visit_stage_count(const Visit *visit);
// The stage that has the last text, and with it the question; and whether this one comes before it.
int visit_question_stage(const Visit *visit);
bool visit_is_early(const Visit *visit);
// False when the step has nowhere further to go. Neither shows an answer, or takes one back.
bool visit_advance(Visit *visit);
bool visit_retreat(Visit *visit);
// Whether this stage asks a question that has not been answered.
bool visit_is_open(const Visit *visit);
// Whether the lesson keeps from this audience the answers that they have not found.
bool visit_withholds(const Visit *visit);
// Gives up on such a question; false when there is none, or its answer is withheld.
bool visit_reveal(Visit *visit);
// For walking through all of a step.
bool visit_advance_or_reveal(Visit *visit);
// Hides the answer and forgets it. The stage is the last one before it.
void visit_take_back(Visit *visit);

// Kernels. The page is not whole while visit->job is set.
// Waits up to `timeout_ms` for them; true when the page changed.
bool visit_poll(Visit *visit, int timeout_ms);
void visit_settle(Visit *visit);
void visit_cancel(Visit *visit);
