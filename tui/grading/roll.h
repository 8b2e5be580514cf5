// Finds the hand-ins among files and folders, and makes a class of them.
#pragma once

#include "tui/grading/student.h"

// Gives the Students, in the order of their names, with what can be said before marking. Folders
// are searched to any depth. A file there that is passed over is told on standard error.
GPtrArray *roll_gather(const char *const *paths, const Exam *exam, GError **error);
