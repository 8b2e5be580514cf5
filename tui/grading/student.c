#include "tui/grading/student.h"

#include "kernels/base/language.h"

enum { NOTE_LIMIT = 2000 };

const OutcomeLook OUTCOME_LOOKS[OUTCOME_COUNT] = {
    [OUTCOME_RIGHT] = {"✓", STYLE_GOOD, N_("right")},
    [OUTCOME_RIGHT_LATER] = {"~", STYLE_GOOD, N_("right on retry")},
    [OUTCOME_PICKED] = {"p", STYLE_GOOD, N_("picked, not written")},
    [OUTCOME_AFTER_REVEAL] = {"r", STYLE_WARN, N_("right only after a reveal")},
    [OUTCOME_REVEALED] = {"!", STYLE_WARN, N_("revealed")},
    [OUTCOME_WRONG] = {"✗", STYLE_BAD, N_("wrong")},
    [OUTCOME_UNDECIDED] = {"?", STYLE_WARN, N_("no verdict")},
    [OUTCOME_UNANSWERED] = {"·", STYLE_DIM, N_("unanswered")},
};

const Codec outcome_codec = ENUMERATION(Outcome, "right", "right-later", "picked", "after-reveal",
                                        "revealed", "wrong", "undecided", "unanswered");
static const Codec try_codec =
    RECORD(MarkedTry, NULL, FIELD_OF(MarkedTry, verdict, &answer_verdict_codec),
           FIELD(MarkedTry, answer), FIELD(MarkedTry, reason), FIELD(MarkedTry, inputs));
static const Codec marked_codec = RECORD(
    Marked, NULL, FIELD_OF(Marked, outcome, &outcome_codec), FIELD_OF(Marked, first, &try_codec),
    FIELD_OF(Marked, last, &try_codec), FIELD(Marked, wrote_kernel),
    FIELD(Marked, by_earlier_kernel), FIELD(Marked, tries), FIELD(Marked, hints));
const Codec marks_codec = LIST_OF(&marked_codec);

Student *student_new(const char *path, HandIn *hand_in) {
    Student *student = g_new(Student, 1);
    *student = (Student){{hand_in_tidy(path, G_MAXINT), hand_in},
                         .notes = g_ptr_array_new_with_free_func(g_free)};
    return student;
}

void student_free(Student *student) {
    g_clear_pointer(&student->earlier, student_free);
    g_free(student->file.path);
    decoded_free(student->file.hand_in);
    g_free(student->error);
    decoded_free(student->marks);
    g_ptr_array_unref(student->notes);
    g_free(student);
}

void student_note(Student *student, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(student->notes, hand_in_tidy(note, NOTE_LIMIT));
}

const char *student_name(const Student *student) {
    return student->file.hand_in ? student->file.hand_in->name : student->file.path;
}

const char *student_id(const Student *student) {
    for (; student && student->file.hand_in; student = student->earlier)
        if (student->file.hand_in->id)
            return student->file.hand_in->id;
    return NULL;
}

const HandedLesson *student_lesson(const Student *student, const ExamLesson *lesson) {
    const HandedLesson *found = NULL;
    for (; student && !found; student = student->earlier)
        found = hand_in_lesson(student->file.hand_in, lesson->entry->name);
    return found;
}

bool student_has_other_edition(const Student *student, const ExamLesson *lesson) {
    const HandedLesson *handed = student_lesson(student, lesson);
    return handed && handed->edition && !g_str_equal(handed->edition, lesson->edition);
}

const HandedStep *student_step(const Student *student, const Exam *exam, int question) {
    const ExamQuestion *asked = &exam->questions.items[question];
    return hand_in_step(student_lesson(student, &exam->lessons.items[asked->lesson]),
                        asked->outline->name);
}

bool marked_first_time(const Marked *marked) {
    return marked->outcome <= OUTCOME_PICKED && marked->first.verdict == VERDICT_RIGHT;
}

bool marked_earns(const Marked *marked, bool first_only) {
    return first_only ? marked_first_time(marked) : marked->outcome <= OUTCOME_PICKED;
}

Score student_score(const Student *student, const Exam *exam, bool first_only) {
    Score score = {0};
    for (int i = 0; student->marks && i < student->marks->count; i++) {
        const Marked *marked = &student->marks->items[i];
        bool earns = marked_earns(marked, first_only);
        score.right += earns;
        score.first_time += marked_first_time(marked);
        score.hundredths += earns ? exam->questions.items[i].outline->hundredths : 0;
        score.hints += marked->hints;
    }
    return score;
}
