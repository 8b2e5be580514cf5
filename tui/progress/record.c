#include "tui/progress/record.h"

json_t *record_difference(const Codec *codec, const void *old, const void *now) {
    g_autoptr(json_t) before = encode(codec, old);
    json_t *changed = encode(codec, now), *was;
    const char *field;
    json_object_foreach (before, field, was) {
        const json_t *is = json_object_get(changed, field);
        if (!is)
            json_object_set_new(changed, field, json_null());
        else if (json_equal(is, was))
            json_object_del(changed, field);
    }
    return changed;
}

const Codec way_codec = ENUMERATION(Way, "none", "candidate", "own");

// The whole file is written at each change, so defaults are left out.
static const Codec attempt_codec = {
    sizeof(Attempt), .open = true, .sparse = true,
    .fields =
        FIELDS(FIELD(Attempt, answer), FIELD(Attempt, option), FIELD(Attempt, inputs),
               FIELD(Attempt, language), FIELD(Attempt, right), FIELD_OF(Attempt, way, &way_codec),
               FIELD(Attempt, hints), FIELD(Attempt, reveals), FIELD(Attempt, time))};
static const Codec review_codec = OPEN_RECORD(Review, FIELD(Review, due), FIELD(Review, days));

#define COUNT(Type, member) FIELD(Type, member, .high = G_MAXINT - 1)

const Codec step_record_codec = OPEN_RECORD(
    StepRecord, FIELD(StepRecord, seen), FIELD(StepRecord, revealed), FIELD(StepRecord, solved),
    COUNT(StepRecord, tries), COUNT(StepRecord, hints), COUNT(StepRecord, reveals),
    FIELD_POINTER(StepRecord, first, &attempt_codec),
    FIELD_POINTER(StepRecord, last, &attempt_codec), FIELD_OF(StepRecord, solved_by, &way_codec),
    FIELD(StepRecord, starter), FIELD_POINTER(StepRecord, review, &review_codec));
const Codec lesson_record_codec =
    OPEN_RECORD(LessonRecord, FIELD(LessonRecord, at), FIELD(LessonRecord, finished),
                FIELD_BY_NAME(LessonRecord, steps, &step_record_codec));
static const Codec missed_codec =
    OPEN_RECORD(MissedExercise, FIELD(MissedExercise, seed), COUNT(MissedExercise, level),
                FIELD_OF(MissedExercise, review, &review_codec));
const Codec topic_record_codec =
    OPEN_RECORD(TopicRecord, COUNT(TopicRecord, level), COUNT(TopicRecord, tries),
                COUNT(TopicRecord, right), FIELD_LIST(TopicRecord, missed, &missed_codec));
const Codec course_record_codec =
    OPEN_RECORD(CourseRecord, FIELD(CourseRecord, last),
                FIELD_BY_NAME(CourseRecord, lessons, &lesson_record_codec),
                FIELD_BY_NAME(CourseRecord, practice, &topic_record_codec));
const Codec student_record_codec =
    OPEN_RECORD(StudentRecord, FIELD(StudentRecord, seed), FIELD(StudentRecord, language),
                FIELD_BY_NAME(StudentRecord, courses, &course_record_codec));

// Each item begins with its name. A course may be named by its path, which need not be UTF-8.
static const void *find(const void *items, int count, size_t size, const char *name,
                        const void *blank) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    for (int i = 0; i < count; i++) {
        const void *item = (const char *)items + i * size;
        if (g_str_equal(*(const char *const *)item, valid))
            return item;
    }
    return blank;
}
#define FIND(list, name, blank) find((list).items, (list).count, sizeof(blank), name, &(blank))

const CourseRecord *record_course(const StudentRecord *student, RecordKey key) {
    static const CourseRecord blank;
    return FIND(student->courses, key.course, blank);
}

const LessonRecord *record_lesson(const StudentRecord *student, RecordKey key) {
    static const LessonRecord blank;
    const CourseRecord *course = record_course(student, key);
    return FIND(course->lessons, key.lesson, blank);
}

const StepRecord *record_step(const StudentRecord *student, RecordKey key) {
    static const StepRecord blank;
    const LessonRecord *lesson = record_lesson(student, key);
    return FIND(lesson->steps, key.step, blank);
}

const TopicRecord *record_topic(const StudentRecord *student, RecordKey key) {
    static const TopicRecord blank;
    const CourseRecord *course = record_course(student, key);
    return FIND(course->practice, key.topic, blank);
}
