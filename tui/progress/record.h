// What is stored of a student's work. docs/contributor/development.md describes the file, whose
// keys are these names. A list of named records is stored as an object, by name. A new field needs
// no new version: one that is absent has its default, and one that this program does not know is
// kept.
#pragma once

#include "kernels/base/codec.h"

enum { RECORD_VERSION = 2, RECORD_SIZE_LIMIT = 16 << 20 };
// Smaller seeds are left for lectures and handouts, whose answers may be public.
enum { RECORD_LEAST_SEED = 1000000 };

// How a kernel question was answered. A later one counts for more.
typedef enum { WAY_NONE, WAY_CANDIDATE, WAY_OWN } Way;

// One try. An answer that cannot be read, or that repeats the last one, is no try. A goal is tried
// when it is reached, or when changed inputs are entered, skipped or given up on.
typedef struct {
    const char *answer;   // NULL for a goal, and for the student's own kernel
    const char *option;   // the words of the option that `answer` numbers, as they were shown
    const json_t *inputs; // all of the step's, by name
    const char *language; // that the answer was typed in; NULL is English
    bool right;
    Way way;            // stored as "candidate" or "own"
    int hints, reveals; // how many came before it
    int64_t time;       // in seconds since 1970
} Attempt;

typedef struct {
    int64_t due; // in seconds since 1970
    int days;    // the interval that led to it
} Review;

typedef struct {
    const char *name;
    bool seen, revealed, solved; // it was opened; its answer was asked for; its answer was found
    int tries, hints, reveals;   // until it was solved
    const Attempt *first;
    const Attempt *last; // a wrong answer never replaces a right one
    Way solved_by;
    const char *starter;  // a digest of the text that the student's kernel began from
    const Review *review; // when it comes back, if it was missed
} StepRecord;

typedef struct {
    const char *name, *at; // `at` is the step to resume
    bool finished;         // it stays so, whatever becomes of the lesson's steps
    LIST(StepRecord) steps;
} LessonRecord;

// An exercise that was missed, and is to come back.
typedef struct {
    int64_t seed;
    int level;
    Review review;
} MissedExercise;

// A topic of practice.
typedef struct {
    const char *name;
    int level, tries, right;
    LIST(MissedExercise) missed; // the oldest first
} TopicRecord;

typedef struct {
    const char *identity, *last; // `last` is the lesson to resume
    LIST(LessonRecord) lessons;
    LIST(TopicRecord) practice;
} CourseRecord;

typedef struct {
    int64_t seed;         // the student's own, below 2^31
    const char *language; // the one that they last switched to
    LIST(CourseRecord) courses;
} StudentRecord;

extern const Codec way_codec, step_record_codec, lesson_record_codec, topic_record_codec,
    course_record_codec, student_record_codec;

// Names a step, or with its later members NULL a lesson, a course or the student; or a topic.
typedef struct {
    const char *course, *lesson, *step, *topic;
} RecordKey;

// None of these gives NULL: where nothing is stored, the record is blank.
const CourseRecord *record_course(const StudentRecord *student, RecordKey key);
const LessonRecord *record_lesson(const StudentRecord *student, RecordKey key);
const StepRecord *record_step(const StudentRecord *student, RecordKey key);
const TopicRecord *record_topic(const StudentRecord *student, RecordKey key);

// The fields that differ between two values, with null for one that has gone.
json_t *record_difference(const Codec *codec, const void *old, const void *now);
