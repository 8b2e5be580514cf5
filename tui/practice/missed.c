#include "tui/practice/missed.h"

#include "tui/progress/schedule.h"

// So that one bad day does not fill the next week.
enum { KEPT_FOR_A_TOPIC = 10 };

static void add_due_steps(GArray *due, const Study *study, int lesson, int64_t now) {
    const LessonRecord *record =
        record_lesson(study_student(study), study_key(study, lesson, NULL));
    for (int i = 0; i < record->steps.count; i++) {
        const StepRecord *missed = &record->steps.items[i];
        if (!schedule_is_due(missed->review, now))
            continue;
        const LessonOutline *outline = course_outline(study->course, lesson);
        int step = outline_find_step(outline, missed->name);
        Exercise exercise = {
            .lesson = lesson, .step = g_intern_string(missed->name), .review = *missed->review};
        // A review shows the answer after one try, which would cost an assignment's points.
        if (step >= 0 && outline->steps.items[step].asks && !outline->assignment)
            g_array_append_val(due, exercise);
    }
}

static void add_due_exercises(GArray *due, const Study *study, const Topic *topic, int64_t now) {
    const TopicRecord *record = topic_record(topic, study);
    for (int i = 0; i < record->missed.count; i++) {
        const MissedExercise *missed = &record->missed.items[i];
        Exercise exercise = {topic,
                             {missed->seed, missed->level},
                             topic_lesson_of(topic, study->course, missed->level),
                             .review = missed->review};
        if (schedule_is_due(&missed->review, now) && missed->level >= 1 &&
            missed->level <= topic_level_count(topic))
            g_array_append_val(due, exercise);
    }
}

static int by_day(const void *left, const void *right) {
    int64_t a = ((const Exercise *)left)->review.due, b = ((const Exercise *)right)->review.due;
    return (a > b) - (a < b);
}

GArray *missed_due(const Study *study, const GArray *topics) {
    GArray *due = g_array_new(false, false, sizeof(Exercise));
    int64_t now = study->clock();
    for (int lesson = 0; lesson < study->course->count; lesson++)
        add_due_steps(due, study, lesson, now);
    for (guint i = 0; i < topics->len; i++)
        add_due_exercises(due, study, &g_array_index(topics, Topic, i), now);
    g_array_sort(due, by_day);
    return due;
}

int missed_due_count(const Study *study, const GArray *topics) {
    g_autoptr(GArray) due = missed_due(study, topics);
    return (int)due->len;
}

// Takes the exercise out of the topic's list, and puts it back at the end unless `review` is NULL.
static void schedule_exercise(Study *study, const Exercise *exercise, const Review *review) {
    TopicRecord record = *topic_record(exercise->topic, study);
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(MissedExercise));
    for (int i = 0; i < record.missed.count; i++) {
        MissedExercise old = record.missed.items[i];
        if (old.seed != exercise->deal.seed || old.level != exercise->deal.level)
            g_array_append_val(kept, old);
    }
    if (review)
        g_array_append_vals(
            kept, &(MissedExercise){exercise->deal.seed, exercise->deal.level, *review}, 1);
    if (kept->len > KEPT_FOR_A_TOPIC)
        g_array_remove_index(kept, 0);
    record.missed.items = (MissedExercise *)kept->data;
    record.missed.count = (int)kept->len;
    progress_set_topic(study->progress, topic_key(exercise->topic), &record);
}

static void schedule_step(Study *study, const Exercise *exercise, const Review *review) {
    StepRecord record = *study_step_record(study, exercise->lesson, exercise->step);
    record.review = review;
    progress_set_step(study->progress, study_key(study, exercise->lesson, exercise->step), &record);
}

void missed_add(Study *study, const Exercise *exercise) {
    Review tomorrow = schedule_after_miss(study->clock());
    schedule_exercise(study, exercise, &tomorrow);
}

int missed_answered(Study *study, const Exercise *exercise) {
    Review review = exercise->review;
    bool again = schedule_after_success(&review, study->clock());
    (exercise->topic ? schedule_exercise : schedule_step)(study, exercise, again ? &review : NULL);
    return again ? review.days : 0;
}
