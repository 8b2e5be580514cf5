// Gathers a student's work from their progress and their kernel files.
#pragma once

#include "tui/grading/exam.h"
#include "tui/visit/study.h"

// The text of a hand-in for the exam, which is of the study's course. `id` may be NULL. A kernel
// that cannot be read is left out, and told on standard error. Free the text with g_free.
char *pack_work(const Study *study, const Exam *exam, const char *name, const char *id);
