// One row of a gradebook: a student's hand-ins, and what marking them gave.
#pragma once

#include "tui/draw/style.h"
#include "tui/grading/exam.h"
#include "tui/grading/hand_in.h"
#include "tui/visit/protocol.h"

// The first three earn the question's points.
typedef enum {
    OUTCOME_RIGHT,
    OUTCOME_RIGHT_LATER,  // after a wrong answer
    OUTCOME_PICKED,       // the right candidate, in place of a kernel of their own
    OUTCOME_AFTER_REVEAL, // right, but they had been shown the answer
    OUTCOME_REVEALED,
    OUTCOME_WRONG,
    OUTCOME_UNDECIDED, // no verdict was possible, so a person must look
    OUTCOME_UNANSWERED,
    OUTCOME_COUNT,
} Outcome;

typedef struct {
    const char *symbol;
    Style style;
    const char *label; // to be translated
} OutcomeLook;

extern const OutcomeLook OUTCOME_LOOKS[OUTCOME_COUNT];

// One answer or kernel, marked. Its texts are plain, tidy and short, and any may be NULL.
typedef struct {
    AnswerVerdict verdict;
    const char *answer; // in one spelling, however it was typed
    const char *reason; // why it is not right
    const char *inputs; // that it is for, where they are not those that the step starts with
} MarkedTry;

typedef struct {
    Outcome outcome;
    MarkedTry first, last;
    bool wrote_kernel;
    bool by_earlier_kernel; // the mark is not for the file as it is now
    int tries, hints;       // as they claim
} Marked;

typedef LIST(Marked) Marks;
extern const Codec outcome_codec, marks_codec;

typedef struct {
    char *path;
    HandIn *hand_in; // NULL if it cannot be read
} HandedFile;

typedef struct Student {
    HandedFile file;         // the latest
    struct Student *earlier; // the same student before they handed that in, or NULL
    char *error;             // why there are no marks, or NULL
    const Marks *marks;      // one for each question of the exam, once they are made
    GPtrArray *notes;        // sentences for the instructor
} Student;

// Takes over `hand_in`.
Student *student_new(const char *path, HandIn *hand_in);
void student_free(Student *student);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Student, student_free)
void student_note(Student *student, const char *format, ...) G_GNUC_PRINTF(2, 3);

// For a file that cannot be read, it is the file's path.
const char *student_name(const Student *student);
// The latest that they gave, or NULL.
const char *student_id(const Student *student);
// From the latest hand-in that has the lesson. Each is NULL where there is none.
const HandedLesson *student_lesson(const Student *student, const ExamLesson *lesson);
const HandedStep *student_step(const Student *student, const Exam *exam, int question);
bool student_has_other_edition(const Student *student, const ExamLesson *lesson);

typedef struct {
    int right, first_time; // questions that earn their points; those of them that took one try
    int64_t hundredths, hints;
} Score;

bool marked_first_time(const Marked *marked);
// With `first_only`, a question earns its points only at the first try.
bool marked_earns(const Marked *marked, bool first_only);
// All zeros for a student with no marks.
Score student_score(const Student *student, const Exam *exam, bool first_only);
