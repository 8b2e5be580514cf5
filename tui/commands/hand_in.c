#include "kernels/base/text_file.h"
#include "kernels/float/quantity.h"
#include "tui/commands/compile_options.h"
#include "tui/commands/shared_options.h"
#include "tui/grading/pack.h"
#include "tui/grading/pool.h"
#include "tui/print/facts.h"
#include "tui/print/print.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The cases that the player judges a kernel on.
enum { STUDENTS_CASES = 1 };

typedef struct {
    const char *name, *id, *output;
} Request;

static const OptionGroup options = OPTIONS(
    Request, OPTION(Request, name, "name", .value = "NAME", .help = N_("Your name, in quotes")),
    OPTION(Request, id, "id", .value = "ID",
           .help = N_("Your student number, if your instructor asks for it")),
    OPTION(Request, output, "output", .letter = 'o', .value = "FILE",
           .help = N_("The file to write")),
    OPTIONS_COMPILE);

static bool is_name(const char *text) {
    g_autofree char *tidy = hand_in_tidy(text, G_MAXINT);
    return g_utf8_validate(text, -1, NULL) && *tidy &&
           g_utf8_strlen(tidy, -1) <= HAND_IN_NAME_LIMIT;
}

// An empty hand-in may be for the wrong course, and from before the student had a seed.
static bool supersedes(const HandIn *fresh, const char *path) {
    g_autodecoded HandIn *old =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : hand_in_read(path, NULL);
    bool covers = old && g_str_equal(old->name, fresh->name) &&
                  (old->lessons.count == 0 ||
                   (old->seed == fresh->seed && g_strcmp0(old->course, fresh->course) == 0));
    for (int i = 0; covers && i < old->lessons.count; i++)
        covers = hand_in_lesson(fresh, old->lessons.items[i].name) != NULL;
    return covers;
}

// On a shared machine, the answers are not for the other students to read.
static bool write_file(const char *path, const char *text, const HandIn *hand_in, GError **error) {
    int claimed = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (claimed >= 0)
        close(claimed);
    else if (errno != EEXIST)
        return fail(error, _("cannot write %s: %s"), path, error_reason(errno));
    else if (!supersedes(hand_in, path))
        return fail(
            error,
            _("%s exists, and is not an earlier hand-in of this same work. It is left as it is; choose another name"),
            path);
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &cause))
        return true;
    if (claimed >= 0)
        unlink(path);
    return fail(error, _("cannot write %s: %s"), path, error_file_reason(cause));
}

static void print_packed(const HandIn *hand_in, const char *path) {
    int answers = 0, kernels = 0;
    for (int i = 0; i < hand_in->lessons.count; i++) {
        const HandedLesson *lesson = &hand_in->lessons.items[i];
        for (int step = 0; step < lesson->steps.count; step++) {
            answers += lesson->steps.items[step].last != NULL;
            kernels += lesson->steps.items[step].kernel != NULL;
        }
    }
    print_line(STYLE_BOLD, _("Wrote %s."), path);
    g_autofree char *contents =
        g_strdup_printf(_("Name: %s. Course: %s. Answers: %d. Kernel files: %d."), hand_in->name,
                        hand_in->title, answers, kernels);
    print_text(STYLE_PLAIN, contents);
    (void)fflush(stdout);
}

// The gradebook's letters would need its legend, so the nearest sign of the contents stands in.
static const char *sign_of(Outcome outcome) {
    return OUTCOME_LOOKS[outcome == OUTCOME_AFTER_REVEAL ? OUTCOME_REVEALED
                         : outcome == OUTCOME_PICKED     ? OUTCOME_RIGHT
                                                         : outcome]
        .symbol;
}

static void print_question(const ExamQuestion *question, const Marked *marked) {
    OutcomeLook look = OUTCOME_LOOKS[marked->outcome];
    g_autofree char *line = g_strdup_printf(_("Step %d, %s: %s."), question->step + 1,
                                            question->outline->title, _(look.label));
    g_autofree char *whole = g_strjoin(sentence_gap(line), line, marked->last.reason, NULL);
    print_item(look.style, sign_of(marked->outcome), whole);
}

static void print_lesson(const Student *student, const Exam *exam, int index) {
    const ExamLesson *lesson = &exam->lessons.items[index];
    print_line(STYLE_BOLD, "%s", lesson->outline->title);
    for (int i = 0; i < exam->questions.count; i++)
        if (exam->questions.items[i].lesson == index)
            print_question(&exam->questions.items[i], &student->marks->items[i]);
}

// Lessons go by what the contents shows: their numbers, as in "2, 5-9", or else their titles.
static void print_not_begun(const Student *student, const Exam *exam) {
    g_autoptr(GString) list = g_string_new(NULL);
    const ExamLesson *end = exam->lessons.items + exam->lessons.count;
    for (const ExamLesson *lesson = exam->lessons.items; lesson < end; lesson++) {
        if (student_lesson(student, lesson))
            continue;
        int first = lesson->entry->number;
        while (first && lesson + 1 < end && lesson[1].entry->number == lesson->entry->number + 1 &&
               !student_lesson(student, lesson + 1))
            lesson++;
        if (first)
            g_string_append_printf(list_next(list), "%d", first);
        else
            g_string_append(list_next(list), lesson->outline->title);
        if (lesson->entry->number > first)
            g_string_append_printf(list, "-%d", lesson->entry->number);
    }
    g_autofree char *sentence =
        g_strdup_printf(_("Every question is unanswered in these lessons: %s."), list->str);
    if (list->len > 0)
        print_text(STYLE_WARN, sentence);
}

static void print_marks(const Student *student, const Exam *exam) {
    for (int i = 0; i < exam->lessons.count; i++) {
        if (student_lesson(student, &exam->lessons.items[i])) {
            putchar('\n');
            print_lesson(student, exam, i);
        }
    }
    putchar('\n');
    print_not_begun(student, exam);
    Score score = student_score(student, exam, false);
    g_autofree char *points = points_number(score.hundredths),
                    *possible = points_number(exam->hundredths);
    g_autofree char *total = g_strdup_printf(
        _("Right: %d of %d. Points: %s of %s. Your instructor marks the file again, and judges kernels on other cases."),
        score.right, exam->questions.count, points, possible);
    print_text(STYLE_PLAIN, total);
}

// The usual cause of an empty hand-in is a course that was not named, or whose folder has moved.
static void point_to_other_work(const Study *study) {
    const StudentRecord *record = study_student(study);
    print_note(_("This hand-in holds no work."));
    for (int i = 0; i < record->courses.count; i++) {
        const char *other = record->courses.items[i].identity;
        if (*other && !g_str_equal(other, study->course->identity))
            print_note(
                _("You have worked on the course %s. To hand that in, give its folder after `fplab hand-in`."),
                other);
    }
}

// Reading the text back, and marking it as a grader would, shows what the instructor will get.
static Status hand_in_work(const Study *study, const Exam *exam, const Request *request) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = pack_work(study, exam, request->name, request->id);
    g_autofree char *limit = bytes_text(HAND_IN_SIZE_LIMIT);
    if (strlen(text) > HAND_IN_SIZE_LIMIT)
        return command_refuse(_("a hand-in may have at most %s; make your kernel files smaller"),
                              limit);
    g_autodecoded HandIn *hand_in = hand_in_parse(text, &error);
    if (!hand_in || !write_file(request->output, text, hand_in, &error))
        return command_refuse("%s", error->message);
    print_packed(hand_in, request->output);
    bool empty = hand_in->lessons.count == 0;
    g_autoptr(Student) student = student_new(request->output, g_steal_pointer(&hand_in));
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, student);
    pool_mark(alone, exam, STUDENTS_CASES, NULL);
    if (student->marks)
        print_marks(student, exam);
    else
        print_note("%s", student->error);
    if (empty)
        point_to_other_work(study);
    return STATUS_FINE;
}

static Status run(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    if (arguments->count > 1)
        return command_refuse(_("name one course, and put a name that has spaces in quotes"));
    if (!request->name || !request->output)
        return command_refuse(_(
            "give your name and a file, as in `fplab hand-in homework --name \"Ada King\" -o ada.json`"));
    if (!is_name(request->name) || (request->id && !is_name(request->id)))
        return command_refuse(_("a name or an ID must be UTF-8 text of 1 to %d characters"),
                              HAND_IN_NAME_LIMIT);
    g_autoptr(GError) error = NULL;
    g_autoptr(Study) study = study_open(arguments->words[0], false, &error);
    g_autoptr(Exam) exam = study ? exam_new(study->course, NULL, &error) : NULL;
    if (!exam)
        return command_refuse("%s", error->message);
    const char *notice = study_save(study); // it moves the kernels of an older fplab into place
    if (notice)
        print_note("%s", notice);
    return hand_in_work(study, exam, request);
}

static const Command hand_in_command = {
    .name = "hand-in",
    .usage = N_("[COURSE] --name NAME -o FILE"),
    .summary = N_("Pack your answers and kernels into one file, for your instructor"),
    .help = N_(
        "COURSE is the folder or the lesson that you opened; leave it out for the built-in course. "
        "It lists each question with its mark. It replaces FILE only if that is an earlier hand-in of the same work."),
    .examples = EXAMPLES("fplab hand-in homework --name 'Ada King' -o ada.json"),
    .options = &options,
    .list_arguments = list_lessons,
    .order = 3,
    .run = run};
COMMAND_REGISTER(hand_in_command)
