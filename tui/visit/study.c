#include "tui/visit/study.h"

#include "kernels/base/glyph.h"
#include "kernels/base/language.h"
#include "lua/translations.h"
#include "tui/visit/claim.h"
#include "tui/visit/own_copy.h"

static int64_t real_time(void) {
    return g_get_real_time() / G_USEC_PER_SEC;
}

Study *study_open(const char *target, bool presenting, GError **error) {
    Course *course = course_open(target, error);
    if (!course)
        return NULL;
    Study *study = g_new(Study, 1);
    *study = (Study){g_strdup(target),
                     course,
                     worker_new(),
                     presenting ? NULL : progress_open(),
                     .lecture = {.seed = SEED_OF_NO_STUDENT},
                     .memories = g_new0(GHashTable *, course->count),
                     .clock = real_time};
    if (study->progress)
        study->claim = claim_new(study);
    return study;
}

static void free_lessons(Study *study) {
    for (int i = 0; i < study->course->count; i++)
        g_clear_pointer(&study->memories[i], g_hash_table_unref);
    g_free(study->memories);
    worker_free(study->worker);
    course_free(study->course);
}

void study_free(Study *study) {
    g_clear_pointer(&study->claim, claim_free);
    g_clear_pointer(&study->progress, progress_free);
    free_lessons(study);
    g_free(study->recorded);
    g_free(study->target);
    g_free(study);
}

const StudentRecord *study_student(const Study *study) {
    static const StudentRecord blank;
    return study->progress ? progress_student(study->progress) : &blank;
}

RecordKey study_key(const Study *study, int lesson, const char *step) {
    const CourseEntry *entry = &study->course->entries[lesson];
    return (RecordKey){entry->identity, entry->name, .step = step};
}

const StepRecord *study_step_record(const Study *study, int lesson, const char *step) {
    return record_step(study_student(study), study_key(study, lesson, step));
}

static const LessonRecord *lesson_record(const Study *study, int lesson) {
    return record_lesson(study_student(study), study_key(study, lesson, NULL));
}

int study_first_lesson(const Study *study) {
    const Course *course = study->course;
    const char *last =
        record_course(study_student(study), (RecordKey){.course = course->identity})->last;
    for (int i = 0; course->chosen < 0 && i < course->count; i++)
        if (g_strcmp0(course->entries[i].name, last) == 0)
            return i;
    return course->chosen;
}

static void settle_claim(Study *study) {
    if (study->claim)
        claim_files(study->claim);
    g_clear_pointer(&study->claim, claim_free);
}

static void recall(Study *study, int lesson, bool answers) {
    settle_claim(study);
    g_clear_pointer(&study->memories[lesson], g_hash_table_unref);
    study->memories[lesson] = memories_new();
    const LessonRecord *record = lesson_record(study, lesson);
    for (int i = 0; i < record->steps.count; i++) {
        const StepRecord *step = &record->steps.items[i];
        g_autofree char *copy = own_copy_path(&study->course->entries[lesson], step->name);
        marks_recall(step, g_file_test(copy, G_FILE_TEST_EXISTS) ? copy : NULL, answers,
                     memories_get(study->memories[lesson], step->name));
    }
}

void study_start_again(Study *study, int lesson) {
    recall(study, lesson, false);
}

Audience study_audience(const Study *study) {
    return study->progress ? (Audience){study_student(study)->seed, false} : study->lecture;
}

Visit *study_visit(Study *study, int lesson, int step) {
    if (study->progress) // of two first sittings at once, the one that saves first sets the seed
        progress_refresh(study->progress);
    if (!study->memories[lesson])
        recall(study, lesson, true);
    Visit *visit =
        visit_new(study->course->entries[lesson].path, study->worker, study->memories[lesson]);
    visit->audience = study_audience(study);
    const char *left_at = lesson_record(study, lesson)->at;
    visit_go(visit, step >= 0 ? step : outline_find_step(visit->lesson.outline, left_at));
    return visit;
}

bool study_answer_known(const Study *study, int lesson, const char *step) {
    const StepRecord *record = study_step_record(study, lesson, step);
    GHashTable *memories = study->memories[lesson];
    const StepMemory *memory = memories ? g_hash_table_lookup(memories, step) : NULL;
    return record->solved || record->revealed || (memory && memory->revealed);
}

Mark study_mark(const Study *study, int lesson, const StepOutline *step) {
    return mark_of(step, study_step_record(study, lesson, step->name));
}

static Standing standing_in(const Study *study, int lesson, const LessonOutline *outline) {
    Standing standing = {.steps = outline->steps.count};
    for (int i = 0; i < standing.steps; i++) {
        const StepOutline *step = &outline->steps.items[i];
        const StepRecord *record = study_step_record(study, lesson, step->name);
        standing.seen += record->seen;
        standing.questions += step->asks;
        standing.attempted += step->asks && (record->solved || record->tries > 0);
        standing.solved += step->asks && record->solved;
        standing.retried += mark_of(step, record) == MARK_RIGHT_LATER;
    }
    standing.done = lesson_record(study, lesson)->finished ||
                    (standing.steps > 0 && standing.seen == standing.steps &&
                     standing.attempted == standing.questions);
    return standing;
}

Standing study_standing(const Study *study, int lesson) {
    return standing_in(study, lesson, course_outline(study->course, lesson));
}

// A lesson that was never opened is not done, and the contents then need not read its outline.
bool study_is_done(const Study *study, int lesson) {
    return lesson_record(study, lesson)->name && study_standing(study, lesson).done;
}

bool study_withholds_recap(const Study *study, int lesson) {
    Standing standing = study_standing(study, lesson);
    return course_outline(study->course, lesson)->withholds && !study_audience(study).has_key &&
           standing.solved < standing.questions;
}

static void record_place(Study *study, int lesson, const Visit *visit) {
    RecordKey key = study_key(study, lesson, visit_step(visit)->name);
    LessonRecord place = {.at = key.step,
                          .finished = standing_in(study, lesson, visit->lesson.outline).done};
    progress_set_course(study->progress, (RecordKey){.course = study->course->identity},
                        &(CourseRecord){.last = key.lesson});
    progress_set_lesson(study->progress, key, &place);
    g_autofree char *left = study->recorded;
    study->recorded = g_strconcat(key.lesson, "\n", key.step, NULL);
    if (left && !g_str_equal(left, study->recorded))
        progress_moved_on(study->progress);
}

// A kernel that the student makes pass belongs to the exercise as it is now. One whose starter is
// not known, as in version 1, is taken to.
static void record_starter(const Study *study, int lesson, const Visit *visit) {
    const StepMemory *memory = visit->memory;
    bool unknown = !study_step_record(study, lesson, visit_step(visit)->name)->starter;
    if (memory->own_file &&
        (unknown || (memory->news.verdict == VERDICT_RIGHT && !memory->recalled)))
        own_copy_note_starter(study, lesson, visit);
}

const char *study_save(Study *study) {
    if (!study->progress)
        return NULL;
    settle_claim(study);
    progress_save(study->progress);
    return progress_notice(study->progress);
}

static const char *next_code(const Study *study) {
    g_autoptr(GPtrArray) codes = translations_languages(study->course->folder);
    guint at = 0;
    g_ptr_array_find_with_equal_func(codes, language_code(), g_str_equal, &at);
    // Only English can be spelt in ASCII.
    return codes->len > 1 && glyph_unicode() ? codes->pdata[(at + 1) % codes->len] : NULL;
}

const char *study_next_language(const Study *study) {
    const char *code = next_code(study);
    return !g_strcmp0(code, "en") ? "English" : !g_strcmp0(code, "zh") ? "中文" : code;
}

// A process keeps its first language, and a memory holds choices as they were shown.
bool study_switch_language(Study *study, GError **error) {
    const char *before = language_code(), *code = next_code(study);
    if (!code)
        return fail(error, _("There is no other language."));
    Course *course = language_set(code, error) ? course_open(study->target, error) : NULL;
    if (!course) {
        language_set(before, NULL);
        return false;
    }
    settle_claim(study);
    free_lessons(study);
    study->course = course;
    study->worker = worker_new();
    study->memories = g_new0(GHashTable *, course->count);
    if (study->progress) {
        StudentRecord student = *study_student(study);
        student.language = code;
        progress_set_student(study->progress, &student);
        progress_save(study->progress);
    }
    return true;
}

void study_record_step(Study *study, int lesson, Visit *visit) {
    const StepNews *news = &visit->memory->news;
    if (news->verdict == VERDICT_RIGHT && news->way == WAY_OWN && visit->memory->own_file)
        own_copy_keep_passed(visit);
    record_starter(study, lesson, visit);
    marks_record(study->progress, study_key(study, lesson, visit_step(visit)->name), visit,
                 study->clock());
}

const char *study_record(Study *study, int lesson, Visit *visit) {
    if (!study->progress)
        return NULL;
    if (visit_step_count(visit) == 0)
        return progress_notice(study->progress);
    study_record_step(study, lesson, visit);
    record_place(study, lesson, visit);
    if (progress_notice(study->progress) || visit->memory->told_of_starter ||
        !own_copy_is_outdated(study, lesson, visit))
        return progress_notice(study->progress);
    visit->memory->told_of_starter = true;
    g_autofree char *notice = g_strdup_printf(
        _("The starter has changed since you copied it. For the new one, press %s (in plain mode, "
          "type \"%s\"). Your old kernel is kept."),
        keys_key_name(ACTION_START_AGAIN), keys_word(ACTION_START_AGAIN));
    return g_intern_string(notice);
}
