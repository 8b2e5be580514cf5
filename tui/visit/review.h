// How a lesson went, in words, for its end. A presenter has no progress, and is told nothing.
#pragma once

#include "tui/visit/study.h"

// As Markdown. Free it with g_free.
char *review_outcome(const Study *study, int lesson);
// The recap, or why it is withheld; empty for a lesson that has none. Free it with g_free.
char *review_recap(const Study *study, int lesson, const LessonOutline *outline);
// What became of a step that is worth going back to, or NULL for any other step.
const char *review_missed(const Study *study, int lesson, const StepOutline *step);
