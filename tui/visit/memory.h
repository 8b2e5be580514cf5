// What a step remembers while other steps and lessons are on screen.
#pragma once

#include "tui/visit/protocol.h"

// What the student has done that is not recorded yet.
typedef struct {
    AnswerVerdict verdict; // on a try
    Way way;
    char *option; // the words of the one that was chosen
    json_t *inputs;
    bool gave_up;
} StepNews;

typedef struct {
    json_t *inputs;   // by name; one that is absent has its default
    json_t *readable; // the last inputs that all made sense, or NULL
    json_t *untyped;  // those from before the student began to type in an input, or NULL
    json_t *unsolved; // the inputs from before the student gave up, or NULL
    char *answer;
    char *missed;                  // the wrong answer that the student gave up on
    char *own_file, *own_revision; // the student's kernel, where that is the answer
    char *draft;                   // an answer that is typed but not handed in
    int hints;                     // how many times one has been asked for
    int last_stage; // as of leaving, since a page that waits for a kernel cannot tell
    bool handed_in; // the answer awaits its verdict
    bool recalled;  // the answer was settled before, and will show again with the question
    bool revealed;  // the answer is showing
    bool gave_up;   // it was shown, rather than found
    bool told_of_starter;
    bool asked_for_options;
    StepNews news;
} StepMemory;

// A lesson's memories, by step name.
GHashTable *memories_new(void);
// Starts a blank one for a step that has none.
StepMemory *memories_get(GHashTable *memories, const char *step);
void memories_rename(GHashTable *memories, const char *from, const char *to);

// Either replaces the other. NULL takes the answer away.
void memory_set_answer(StepMemory *memory, const char *answer);
void memory_set_own_file(StepMemory *memory, const char *path);
void memory_set_draft(StepMemory *memory, const char *draft);
// The draft, or else the answer, or else "".
const char *memory_typed(const StepMemory *memory);
void memory_clear_news(StepMemory *memory);
// Has the answer shown, as one that the student did not find. `missed` may be NULL.
void memory_give_up(StepMemory *memory, const char *missed);
// Back to the step as it first appears.
void memory_clear(StepMemory *memory);

// With NULL, the inputs go back to their defaults.
void memory_set_inputs(StepMemory *memory, const json_t *inputs);
// Replaces `*kept` with a copy of the inputs.
void memory_keep_inputs(const StepMemory *memory, json_t **kept);
