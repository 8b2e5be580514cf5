// Marks one student's work again, by putting each answer to the course's own lesson.
#pragma once

#include "tui/grading/student.h"

// Gives Marks, encoded. `cases` is the seed of the cases that kernels are judged on. Call it in a
// process that has no other work, since it keeps its texts for good and changes the environment.
json_t *marker_mark(const Student *student, const Exam *exam, int64_t cases);
