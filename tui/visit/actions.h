// What a student can do within a step. Each makes the page again.
#pragma once

#include "tui/visit/visit.h"

// The step's inputs that are on show; NULL past the last, or for -1.
const StepInput *step_input(const Visit *visit, int index);
// The index of the first of a kind, or -1.
int step_input_of_kind(const Visit *visit, InputKind kind);
const char *step_input_text(const Visit *visit, const StepInput *input);
// As it reads on the page: "nearest even" rather than "rne".
const char *step_input_shown(const Visit *visit, const StepInput *input);
// The texts that it may have, by index; NULL past the last. An input that is typed has none.
const char *step_input_choice(const StepInput *input, int index);
bool step_inputs_changed(const Visit *visit);

void step_set_input(Visit *visit, const char *name, const char *text);
// For text that comes a key at a time. If it ends up unreadable, the input goes back to what it was
// at step_begin_typing, and not to the part of the text that could be read.
void step_begin_typing(Visit *visit);
void step_type_input(Visit *visit, const char *name, const char *text);
// The next value (`by` is 1) or the one before (-1).
void step_nudge_input(Visit *visit, const StepInput *input, int by);
// Puts the inputs back. Where they are as they began, it asks the question again.
void step_reset(Visit *visit);

// Offers a key to the keys that the lesson declares; true when one took it.
bool step_lesson_key(Visit *visit, Key key);
// Whether the student is told of one of the step's keys now.
bool step_offers_key(const Visit *visit, int index);
bool step_picture_key(Visit *visit, Key key);
// Goes on from the page as it is to one of the step's moments, and waits for its kernels. The page
// then has a caption. False when nothing takes one of the moment's keys.
bool step_show_moment(Visit *visit, int index);
// Runs again a kernel that failed or was cancelled.
void step_retry(Visit *visit);

// Whether the question is open, and this key answers it.
bool step_awaits(const Visit *visit, Action key);
// Whether it is open, and any key does. A goal is reached through the inputs instead.
bool step_takes_answers(const Visit *visit);
// Hands in an answer. NULL stands for what the picture starts with.
void step_answer(Visit *visit, const char *answer);
// Makes a try of the inputs, where they are the answer to an open question and have been changed.
void step_hand_in_inputs(Visit *visit);
// Makes the student's kernel file the answer. It is judged either way, but is a try only if it is
// `handed_in`.
void step_answer_with_file(Visit *visit, const char *path, bool handed_in);
// Whether going on would skip a question, so that the student should be asked first.
bool step_holds_back(const Visit *visit);
// Shows the answer to an open question; false when there is none, or it is withheld.
bool step_give_up(Visit *visit);
// What to tell a student from whom it is withheld, or else NULL.
const char *step_why_no_answer(const Visit *visit);
// What the question is worth, as "2 points"; NULL outside an assignment. Free it with g_free.
char *step_worth(const Visit *visit);
// Asks the question afresh, from the step's first stage. A kernel that the student is still working
// on stays.
void step_start_again(Visit *visit);
// A question that takes ACTION_OPTIONS keeps its options back until the student asks, or picks one.
bool step_hides_options(const Visit *visit);
// Whether the student has found the answer, rather than been shown it.
bool step_solved(const Visit *visit);

int step_hint_count(const Visit *visit);
// Hints count from 1, and are worded for the page as it is now. NULL when there is no such hint.
const char *step_hint(const Visit *visit, int number);
// The next hint's number, and after the last the first again; 0 when there are none.
int step_next_hint(Visit *visit);
