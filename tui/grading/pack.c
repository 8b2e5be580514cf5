#include "tui/grading/pack.h"

#include "kernels/base/language.h"
#include "kernels/base/text_file.h"
#include "kernels/compile/compile.h"
#include "tui/grading/hand_in.h"
#include "tui/print/print.h"
#include "tui/visit/own_copy.h"

typedef struct {
    const Study *study;
    GPtrArray *owned; // all that the hand-in points to
} Packing;

static void *own(const Packing *packing, void *memory) {
    g_ptr_array_add(packing->owned, memory);
    return memory;
}

static const HandedTry *pack_try(const Packing *packing, const Attempt *attempt) {
    if (!attempt || attempt->way == WAY_OWN)
        return NULL;
    HandedTry handed = {attempt->answer, attempt->option, attempt->inputs, attempt->language,
                        attempt->time};
    return own(packing, g_memdup2(&handed, sizeof handed));
}

static const char *pack_kernel(const Packing *packing, const char *path) {
    g_autoptr(GError) error = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    char *text = text_file_read_leniently(path, COMPILE_SOURCE_LIMIT, &error);
    if (!text)
        print_note(_("a kernel is left out: %s"), error->message);
    return own(packing, text);
}

static HandedStep pack_step(const Packing *packing, const CourseEntry *entry, const char *name) {
    const Study *study = packing->study;
    const StepRecord *record =
        study_step_record(study, (int)(entry - study->course->entries), name);
    g_autofree char *path = own_copy_path(entry, name), *passed = own_copy_passed_path(path);
    const char *kernel = pack_kernel(packing, path), *earlier = pack_kernel(packing, passed);
    return (HandedStep){name,
                        record->tries,
                        record->hints,
                        MAX(record->reveals, record->revealed && !record->solved),
                        pack_try(packing, record->first),
                        pack_try(packing, record->last),
                        kernel,
                        g_strcmp0(earlier, kernel) == 0 ? NULL : earlier,
                        record->solved_by == WAY_OWN};
}

static HandedLesson pack_lesson(const Packing *packing, const ExamLesson *lesson) {
    HandedLesson handed = {.name = lesson->entry->name, .edition = lesson->edition};
    handed.steps.items = own(packing, g_new(HandedStep, lesson->outline->steps.count));
    for (int i = 0; i < lesson->outline->steps.count; i++) {
        HandedStep step = pack_step(packing, lesson->entry, lesson->outline->steps.items[i].name);
        if (step.last || step.hints || step.reveals || step.kernel || step.earlier_kernel)
            handed.steps.items[handed.steps.count++] = step;
    }
    return handed;
}

char *pack_work(const Study *study, const Exam *exam, const char *name, const char *id) {
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    Packing packing = {study, owned};
    HandIn hand_in = {.name = name,
                      .id = id,
                      .course = exam->course,
                      .title = exam->title,
                      .seed = study_audience(study).seed,
                      .made = g_get_real_time()};
    hand_in.lessons.items = own(&packing, g_new(HandedLesson, exam->lessons.count));
    for (int i = 0; i < exam->lessons.count; i++) {
        HandedLesson lesson = pack_lesson(&packing, &exam->lessons.items[i]);
        if (lesson.steps.count > 0)
            hand_in.lessons.items[hand_in.lessons.count++] = lesson;
    }
    return hand_in_text(hand_in);
}
