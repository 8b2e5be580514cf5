#include "tui/grading/notes.h"

#include "kernels/base/language.h"

enum { MOST_NAMED = 5 };

// Whoever has a student's file can make a later one, so what the others would earn is told.
static void note_earlier_files(Student *student, const Exam *exam, bool first_only) {
    unsigned count = 1;
    for (const Student *earlier = student->earlier; earlier; earlier = earlier->earlier)
        count++;
    if (count > 1)
        student_note(
            student,
            _("There are %u hand-ins. By the times written in them, the latest is %s. An earlier one counts only for lessons that it lacks."),
            count, student->file.path);
    for (const Student *earlier = student->earlier; earlier; earlier = earlier->earlier) {
        int64_t earned = student_score(earlier, exam, first_only).hundredths;
        g_autofree char *points = points_number(earned);
        if (earned > student_score(student, exam, first_only).hundredths)
            student_note(student,
                         _("The earlier file %s has the name %s, and would get more points: %s."),
                         earlier->file.path, student_name(earlier), points);
        else
            student_note(student, _("The earlier file %s has the name %s."), earlier->file.path,
                         student_name(earlier));
    }
}

static void note_file(Student *student, const Exam *exam) {
    const HandedFile *latest = &student->file;
    if (latest->hand_in->seed < RECORD_LEAST_SEED || latest->hand_in->seed > G_MAXINT32)
        student_note(student, _("The seed is %lld, which fplab gives to no student."),
                     (long long)latest->hand_in->seed);
    for (int i = 0; i < exam->lessons.count; i++) {
        const ExamLesson *lesson = &exam->lessons.items[i];
        const HandedLesson *handed = student_lesson(student, lesson);
        int unknown = 0;
        for (int k = 0; handed && k < handed->steps.count; k++) {
            int step = outline_find_step(lesson->outline, handed->steps.items[k].name);
            unknown += step < 0 || !lesson->outline->steps.items[step].asks;
        }
        if (handed && g_strcmp0(handed->edition, lesson->edition) != 0)
            student_note(student, _("Their copy of %s differs from yours. Yours was used."),
                         handed->name);
        if (unknown > 0)
            student_note(student,
                         PLURAL("%d answer is for a question that %s does not have.",
                                "%d answers are for questions that %s does not have.", unknown),
                         unknown, handed->name);
    }
}

static void note_outcome(Student *student, const Exam *exam, Outcome outcome,
                         const char *sentence) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < exam->questions.count; i++)
        if (student->marks->items[i].outcome == outcome)
            g_string_append(list_next(names), exam->questions.items[i].name);
    if (names->len > 0)
        student_note(student, sentence, names->str);
}

// A first answer is stored with the first try, and a wrong one can be mended only by another.
static bool has_too_few_tries(const HandedStep *step, const Marked *marked) {
    return step && step->first &&
           step->tries <
               (marked->outcome == OUTCOME_RIGHT_LATER && marked->first.verdict == VERDICT_WRONG
                    ? 2
                    : 1);
}

static void note_answers(Student *student, const Exam *exam) {
    note_outcome(student, exam, OUTCOME_AFTER_REVEAL,
                 _("Answered after a reveal, for no points: %s."));
    note_outcome(student, exam, OUTCOME_PICKED,
                 _("Picked a candidate, and wrote no kernel that passes: %s."));
    for (int i = 0; i < exam->questions.count; i++) {
        const Marked *marked = &student->marks->items[i];
        const ExamQuestion *question = &exam->questions.items[i];
        const char *name = question->name, *reason = marked->last.reason;
        if (marked->last.inputs && exam->lessons.items[question->lesson].outline->assignment)
            student_note(
                student,
                _("%s: The answer was for other inputs (%s), and is marked for the step's own."),
                name, marked->last.inputs);
        else if (marked->last.inputs)
            student_note(student, _("%s: The answer is for inputs of their own choice (%s)."), name,
                         marked->last.inputs);
        if (has_too_few_tries(student_step(student, exam, i), marked))
            student_note(student, _("%s: The file has more answers than tries."), name);
        if (reason && marked->outcome == OUTCOME_UNDECIDED)
            student_note(student, _("%s: There is no verdict. %s"), name, reason);
        else if (reason && (marked->wrote_kernel || marked->outcome == OUTCOME_UNANSWERED))
            student_note(student, "%s: %s", name, reason);
    }
}

// Something that two students may have in common, as text. NULL is never in common.
typedef char *Trait(const Student *student, const Exam *exam, int question);

static char *name_of(const Student *student, G_GNUC_UNUSED const Exam *exam,
                     G_GNUC_UNUSED int question) {
    return g_utf8_casefold(student_name(student), -1);
}

static char *id_of(const Student *student, G_GNUC_UNUSED const Exam *exam,
                   G_GNUC_UNUSED int question) {
    return student_id(student) ? g_utf8_casefold(student_id(student), -1) : NULL;
}

static char *seed_of(const Student *student, G_GNUC_UNUSED const Exam *exam,
                     G_GNUC_UNUSED int question) {
    return g_strdup_printf("%lld", (long long)student->file.hand_in->seed);
}

// Right answers are alike by nature, so their times count too. One answer proves nothing.
static char *answers_of(const Student *student, const Exam *exam, G_GNUC_UNUSED int question) {
    g_autoptr(GString) all = g_string_new(NULL);
    int count = 0;
    for (int i = 0; i < exam->questions.count; i++) {
        const HandedStep *step = student_step(student, exam, i);
        if (!step || !step->last)
            continue;
        g_string_append_printf(all, "%d %lld %s\n", i, (long long)step->last->time,
                               step->last->answer ?: "");
        count++;
    }
    return count > 1 ? g_strdup(all->str) : NULL;
}

static char *kernel_of(const Student *student, const Exam *exam, int question) {
    const Marked *marked = &student->marks->items[question];
    if (!marked->wrote_kernel)
        return NULL;
    const HandedStep *step = student_step(student, exam, question);
    GString *bare = g_string_new(NULL);
    for (const char *at = marked->by_earlier_kernel ? step->earlier_kernel : step->kernel; *at;
         at++)
        if (!g_ascii_isspace(*at))
            g_string_append_c(bare, *at);
    return g_string_free(bare, false);
}

// `sentence` has a hole for the others who share the trait.
static void note_shared(GPtrArray *students, const Exam *exam, int question, Trait *trait,
                        const char *sentence) {
    g_autoptr(GPtrArray) traits = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < students->len; i++) {
        const Student *student = students->pdata[i];
        g_ptr_array_add(traits, student->marks ? trait(student, exam, question) : NULL);
    }
    for (guint i = 0; i < students->len; i++) {
        g_autoptr(GString) others = g_string_new(NULL);
        for (guint other = 0, count = 0; traits->pdata[i] && other < students->len; other++) {
            if (other == i || g_strcmp0(traits->pdata[i], traits->pdata[other]) != 0 ||
                ++count > MOST_NAMED + 1)
                continue;
            const Student *student = students->pdata[other];
            g_string_append(list_next(others), count > MOST_NAMED ? "…"
                                               : trait == name_of || trait == id_of
                                                   ? student->file.path
                                                   : student_name(student));
        }
        g_autofree char *note = others->len ? g_strdup_printf(sentence, others->str) : NULL;
        if (note && question < 0)
            student_note(students->pdata[i], "%s", note);
        else if (note)
            student_note(students->pdata[i], "%s: %s", exam->questions.items[question].name, note);
    }
}

void notes_on_class(GPtrArray *students, const Exam *exam, bool first_only) {
    note_shared(students, exam, -1, name_of,
                _("The name is also in %s, which has a row of its own."));
    note_shared(students, exam, -1, id_of, _("The ID is also in %s, which has a row of its own."));
    note_shared(students, exam, -1, seed_of, _("The seed is the same as that of %s."));
    note_shared(
        students, exam, -1, answers_of,
        _("The answers, and the times at which they were given, are the same as those of %s."));
    for (guint i = 0; i < students->len; i++) {
        Student *student = students->pdata[i];
        if (student->marks) {
            note_earlier_files(student, exam, first_only);
            note_file(student, exam);
            note_answers(student, exam);
        }
    }
    for (int i = 0; i < exam->questions.count; i++)
        note_shared(students, exam, i, kernel_of, _("The kernel has the same text as that of %s."));
}
