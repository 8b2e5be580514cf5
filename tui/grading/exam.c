#include "tui/grading/exam.h"

#include "kernels/base/language.h"

#include <string.h>

enum { EDITION_LENGTH = 16 };

// The texts have plain line ends, so a course that went through Windows is the same edition.
static char *edition_of(const Lesson *lesson) {
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GList) texts =
        g_list_sort(g_hash_table_get_values(lesson->texts), (GCompareFunc)strcmp);
    for (const GList *text = texts; text; text = text->next)
        g_checksum_update(digest, text->data, (gssize)strlen(text->data) + 1);
    return g_strndup(g_checksum_get_string(digest), EDITION_LENGTH);
}

static bool add_lesson(Exam *exam, const CourseEntry *entry, GError **error) {
    g_auto(Lesson) lesson;
    lesson_init(&lesson, entry->path);
    if (!lesson_load(&lesson, error))
        return false;
    int before = exam->questions.count;
    exam->questions.items =
        g_renew(ExamQuestion, exam->questions.items, before + lesson.outline->steps.count);
    for (int i = 0; i < lesson.outline->steps.count; i++) {
        const StepOutline *step = &lesson.outline->steps.items[i];
        if (step->asks)
            exam->questions.items[exam->questions.count++] = (ExamQuestion){
                exam->lessons.count, i, g_strconcat(entry->name, ".", step->name, NULL), step};
        exam->hundredths += step->hundredths;
    }
    if (exam->questions.count > before)
        exam->lessons.items[exam->lessons.count++] =
            (ExamLesson){entry, g_steal_pointer(&lesson.outline), edition_of(&lesson)};
    return true;
}

// A lesson that is listed twice has one record of progress, so it counts once.
static bool is_wanted(const Course *course, int lesson, char *const *only) {
    for (int earlier = 0; earlier < lesson; earlier++)
        if (g_str_equal(course->entries[earlier].name, course->entries[lesson].name))
            return false;
    for (char *const *name = only; name && *name; name++)
        if (course_find_lesson(course, *name) == lesson)
            return true;
    return !only && (course->chosen < 0 || course->chosen == lesson);
}

static bool add_lessons(Exam *exam, const Course *course, char *const *only, GError **error) {
    for (char *const *name = only; name && *name; name++)
        if (course_find_lesson(course, *name) < 0)
            return fail(error, _("the course has no lesson called \"%s\""), *name);
    for (int i = 0; i < course->count; i++)
        if (is_wanted(course, i, only) && !add_lesson(exam, &course->entries[i], error))
            return false;
    return exam->questions.count > 0 || fail(error, _("%s asks no questions"), course->title);
}

Exam *exam_new(Course *course, char *const *only, GError **error) {
    g_autoptr(Exam) exam = g_new0(Exam, 1);
    exam->course = strchr(course->identity, '/') ? NULL : course->identity;
    exam->title = course->title;
    exam->whole = course;
    exam->lessons.items = g_new(ExamLesson, course->count);
    return add_lessons(exam, course, only, error) ? g_steal_pointer(&exam) : NULL;
}

void exam_free(Exam *exam) {
    for (int i = 0; i < exam->lessons.count; i++) {
        decoded_free(exam->lessons.items[i].outline);
        g_free(exam->lessons.items[i].edition);
    }
    for (int i = 0; i < exam->questions.count; i++)
        g_free(exam->questions.items[i].name);
    g_free(exam->lessons.items);
    g_free(exam->questions.items);
    g_free(exam);
}
