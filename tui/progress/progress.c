#include "tui/progress/progress.h"

#include "tui/progress/document.h"
#include "tui/progress/store.h"

struct Progress {
    Store *store;
    const StudentRecord *student; // decoded when it is asked for
    unsigned revision;            // of the document that it was decoded from
    GHashTable *renewed; // by a lesson in `student`, the later decoding that it points into
};

Progress *progress_open(void) {
    Progress *progress = g_new0(Progress, 1);
    progress->store = store_open();
    progress->renewed = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)decoded_free);
    return progress;
}

void progress_free(Progress *progress) {
    if (!progress)
        return;
    g_hash_table_unref(progress->renewed);
    decoded_free(progress->student);
    store_free(progress->store);
    g_free(progress);
}

char *progress_language(void) {
    g_autoptr(json_t) document = store_peek("language");
    g_autodecoded StudentRecord *student = decode(&student_record_codec, document, NULL);
    return student ? g_strdup(student->language) : NULL;
}

const StudentRecord *progress_student(Progress *progress) {
    if (!progress->student || progress->revision != store_revision(progress->store)) {
        g_hash_table_remove_all(progress->renewed);
        decoded_free(progress->student);
        progress->student = decode(&student_record_codec, store_document(progress->store), NULL);
        progress->revision = store_revision(progress->store);
    }
    return progress->student;
}

// Nearly every key changes one lesson. If all were decoded again, keys would get slower as the
// student went through the course.
static void renew_lesson(Progress *progress, RecordKey key) {
    LessonRecord *lesson = (LessonRecord *)record_lesson(progress->student, key);
    const char *name = lesson->name;
    if (!name) // it is new, so the list of lessons must grow
        return;
    g_autoptr(json_t) path = document_path((RecordKey){key.course, .lesson = key.lesson});
    LessonRecord *renewed =
        decode(&lesson_record_codec, document_get(store_document(progress->store), path), NULL);
    if (!renewed)
        return;
    *lesson = *renewed;
    lesson->name = name;
    g_hash_table_insert(progress->renewed, lesson, renewed);
    progress->revision = store_revision(progress->store);
}

// `old` comes from progress_student, which is therefore up to date.
static void change(Progress *progress, RecordKey key, const Codec *codec, const void *old,
                   const void *now) {
    g_autoptr(json_t) fields = record_difference(codec, old, now), record = document_path(key);
    const char *field;
    json_t *value;
    json_object_foreach (fields, field, value) {
        g_autoptr(json_t) path = json_copy(record);
        json_array_append_new(path, json_string(field));
        store_set(progress->store, path, value);
    }
    if (key.lesson && json_object_size(fields) > 0)
        renew_lesson(progress, key);
}

void progress_set_step(Progress *progress, RecordKey key, const StepRecord *now) {
    change(progress, key, &step_record_codec, record_step(progress_student(progress), key), now);
}

void progress_set_topic(Progress *progress, RecordKey key, const TopicRecord *now) {
    change(progress, key, &topic_record_codec, record_topic(progress_student(progress), key), now);
}

void progress_set_lesson(Progress *progress, RecordKey key, const LessonRecord *now) {
    LessonRecord old = *record_lesson(progress_student(progress), key), own = *now;
    old.steps.count = own.steps.count = 0;
    change(progress, (RecordKey){key.course, .lesson = key.lesson}, &lesson_record_codec, &old,
           &own);
}

void progress_set_course(Progress *progress, RecordKey key, const CourseRecord *now) {
    CourseRecord old = *record_course(progress_student(progress), key), own = *now;
    old.lessons.count = own.lessons.count = old.practice.count = own.practice.count = 0;
    change(progress, (RecordKey){.course = key.course}, &course_record_codec, &old, &own);
}

void progress_set_student(Progress *progress, const StudentRecord *now) {
    StudentRecord old = *progress_student(progress), own = *now;
    old.courses.count = own.courses.count = 0;
    change(progress, (RecordKey){0}, &student_record_codec, &old, &own);
}

bool progress_copy(Progress *progress, RecordKey from, RecordKey to) {
    g_autoptr(json_t) source = document_path(from), target = document_path(to);
    const json_t *record = document_get(store_document(progress->store), source);
    if (!record || document_get(store_document(progress->store), target))
        return false;
    store_set(progress->store, target, record);
    return true;
}

void progress_remove(Progress *progress, RecordKey key) {
    g_autoptr(json_t) path = document_path(key);
    store_set(progress->store, path, json_null());
}

void progress_refresh(Progress *progress) {
    store_refresh(progress->store);
}

void progress_save(Progress *progress) {
    store_save(progress->store);
}

const char *progress_notice(const Progress *progress) {
    return store_notice(progress->store);
}

void progress_moved_on(Progress *progress) {
    store_dismiss_damage(progress->store);
}
