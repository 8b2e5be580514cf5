// What an instructor should know besides the marks. Each note states a fact, and none changes a
// mark.
#pragma once

#include "tui/grading/student.h"

// Adds the notes of a class of Students that has been marked.
void notes_on_class(GPtrArray *students, const Exam *exam, bool first_only);
