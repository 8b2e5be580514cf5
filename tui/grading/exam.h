// The questions that are handed in and graded: those of a course, or of some of its lessons.
#pragma once

#include "tui/course/course.h"

typedef struct {
    const CourseEntry *entry;
    const LessonOutline *outline;
    char *edition; // a digest of its Lua files, which tells one version of it from another
} ExamLesson;

typedef struct {
    int lesson, step; // among the exam's lessons, and among that lesson's steps
    char *name;       // LESSON.STEP
    const StepOutline *outline;
} ExamQuestion;

typedef struct {
    Course *whole;      // with the lessons that are not graded
    const char *course; // its declared name, COURSE_BUILT_IN, or NULL
    const char *title;
    LIST(ExamLesson) lessons; // only those that ask something
    LIST(ExamQuestion) questions;
    int64_t hundredths; // the points of them all
} Exam;

// `only` names lessons, and may be NULL. It fails if a lesson is broken, or nothing is asked.
// The course must outlast the result.
Exam *exam_new(Course *course, char *const *only, GError **error);
void exam_free(Exam *exam);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exam, exam_free)
