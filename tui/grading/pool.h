// Marks a class on all of the processor's cores. Each student has a process of their own, so that
// nothing in one hand-in can reach another's marks.
#pragma once

#include "tui/grading/student.h"

// Gives each Student who has no error their marks, or an error, as of each of their files. Kernels
// run in the simulator, on the cases of the seed `cases`. `tell`, unless it is NULL, hears of each
// file that is done.
void pool_mark(GPtrArray *students, const Exam *exam, int64_t cases,
               void (*tell)(int done, int all));
