// One sitting with a course: its lessons, the student's progress, and the worker they all share.
// A `lesson` is an index among the course's entries.
#pragma once

#include "tui/course/course.h"
#include "tui/visit/marks.h"

typedef struct Claim Claim;

typedef struct {
    char *target;
    Course *course;
    Worker *worker;
    Progress *progress;     // NULL when presenting
    Audience lecture;       // who is being presented to
    GHashTable **memories;  // for each lesson; NULL until it has been opened
    Claim *claim;           // on older work, until a lesson is opened
    char *recorded;         // the lesson and step that were last recorded
    int64_t (*clock)(void); // gives the Unix time; a test may replace it
} Study;

typedef struct {
    int steps, seen, questions;
    int attempted, solved;
    int retried; // those of the solved that were not right at first
    bool done;   // every step was seen and every question attempted, now or at some time
} Standing;

// `target` is as for course_open.
Study *study_open(const char *target, bool presenting, GError **error);
void study_free(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

// The lesson that was asked for, or else the one last open in this course; -1 for neither.
int study_first_lesson(const Study *study);
// Opens a lesson at `step`, or at -1 where the student left it. Its steps are as they were left
// in this sitting, or else show the answers that the student found in an earlier one.
Visit *study_visit(Study *study, int lesson, int step);
// Has the lesson ask its questions afresh; the student's own kernels stay. No visit may be open.
void study_start_again(Study *study, int lesson);
// Records the place and what the student has done there. Call it after whatever changes the page.
// Gives what the student must be told now, or NULL.
const char *study_record(Study *study, int lesson, Visit *visit);
// Only the step's part of that, for a question that is asked outside its lesson.
void study_record_step(Study *study, int lesson, Visit *visit);
// Writes what was recorded, and gives the same. The disk may take milliseconds, so a screen is
// drawn first.
const char *study_save(Study *study);

// The name of the language that a switch would lead to, in that language. NULL when there is none.
const char *study_next_language(const Study *study);
// Goes on in that language, and remembers it. No visit may be open, and whatever was made from
// `course` must be made again.
bool study_switch_language(Study *study, GError **error);

// What is stored. It is blank when presenting, and lasts until progress changes.
const StudentRecord *study_student(const Study *study);
// `step` is a step's name, or NULL for the lesson itself.
RecordKey study_key(const Study *study, int lesson, const char *step);
const StepRecord *study_step_record(const Study *study, int lesson, const char *step);
// The student, or else those at the lecture.
Audience study_audience(const Study *study);
// Whether the lesson withholds an answer that has not been found, which its recap may give away.
bool study_withholds_recap(const Study *study, int lesson);
// Whether the answer to a step's question has been found or shown, in any sitting.
bool study_answer_known(const Study *study, int lesson, const char *step);
Mark study_mark(const Study *study, int lesson, const StepOutline *step);
Standing study_standing(const Study *study, int lesson);
bool study_is_done(const Study *study, int lesson);
