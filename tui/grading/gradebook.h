// A class that has been marked, on standard output.
#pragma once

#include "tui/grading/student.h"

typedef struct {
    const Exam *exam;
    const GPtrArray *students;
    bool first_only; // a question earns its points only at the first try
    int64_t cases;   // the seed that kernels were judged on
} Gradebook;

// A table, the notes, and the questions that were missed most.
void gradebook_print(const Gradebook *book);
void gradebook_print_missed(const Gradebook *book);
void gradebook_print_csv(const Gradebook *book);
json_t *gradebook_json(const Gradebook *book);
