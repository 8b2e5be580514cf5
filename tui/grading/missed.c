// The questions that a class missed most, with their commonest wrong answers.
#include "tui/grading/gradebook.h"

#include "kernels/base/language.h"
#include "tui/print/facts.h"
#include "tui/print/print.h"

#include <stdio.h>

enum { MOST_QUESTIONS = 10, MOST_MISTAKES = 3 };

typedef struct {
    const MarkedTry *example;
    int students;
    bool one_answer; // they all gave the example's
} Mistake;

typedef struct {
    const ExamQuestion *question;
    int missed, never_right, unanswered;
    GArray *mistakes;
} Tally;

// Where students have other numbers or write kernels, it is the reply that makes two mistakes one.
static bool is_same_mistake(const ExamQuestion *question, const MarkedTry *one,
                            const MarkedTry *other) {
    bool by_reply = question->outline->seeded || !one->answer || !other->answer;
    return by_reply ? g_strcmp0(one->reason, other->reason) == 0
                    : g_str_equal(one->answer, other->answer);
}

static void add_mistake(Tally *tally, const MarkedTry *given) {
    if (given->verdict != VERDICT_WRONG)
        return;
    for (guint i = 0; i < tally->mistakes->len; i++) {
        Mistake *mistake = &g_array_index(tally->mistakes, Mistake, i);
        if (is_same_mistake(tally->question, mistake->example, given)) {
            mistake->students++;
            mistake->one_answer &= g_strcmp0(mistake->example->answer, given->answer) == 0;
            return;
        }
    }
    g_array_append_vals(tally->mistakes, &(Mistake){given, 1, true}, 1);
}

static int commonest_first(const void *left, const void *right) {
    return ((const Mistake *)right)->students - ((const Mistake *)left)->students;
}

static Tally tally_question(const Gradebook *book, int question) {
    Tally tally = {&book->exam->questions.items[question],
                   .mistakes = g_array_new(false, false, sizeof(Mistake))};
    for (guint i = 0; i < book->students->len; i++) {
        const Marks *marks = ((const Student *)book->students->pdata[i])->marks;
        const Marked *marked = marks ? &marks->items[question] : NULL;
        tally.unanswered += marked && marked->outcome == OUTCOME_UNANSWERED;
        if (!marked || marked->outcome >= OUTCOME_UNDECIDED || marked_first_time(marked))
            continue;
        tally.missed++;
        tally.never_right += !marked_earns(marked, false);
        add_mistake(&tally, &marked->first);
        if (!is_same_mistake(tally.question, &marked->first, &marked->last))
            add_mistake(&tally, &marked->last);
    }
    g_array_sort(tally.mistakes, commonest_first);
    return tally;
}

static void print_mistake(const Mistake *mistake) {
    const char *answer = mistake->example->answer, *reason = mistake->example->reason ?: "";
    g_autofree char *count = g_strdup_printf("%2d ×", mistake->students);
    g_autofree char *text = !answer ? g_strdup(reason)
                            : mistake->one_answer
                                ? g_strdup_printf(_("\"%s\": %s"), answer, reason)
                                : g_strdup_printf(_("such as \"%s\": %s"), answer, reason);
    print_item(STYLE_PLAIN, count, text);
}

static void print_tally(const Tally *tally) {
    putchar('\n');
    print_line(STYLE_ACCENT, "  %s  %s", tally->question->name, tally->question->outline->title);
    print_line(STYLE_PLAIN, _("  Missed at first: %d. Never found: %d. Unanswered: %d."),
               tally->missed, tally->never_right, tally->unanswered);
    for (guint i = 0; i < MIN(tally->mistakes->len, MOST_MISTAKES); i++)
        print_mistake(&g_array_index(tally->mistakes, Mistake, i));
}

static int most_missed_first(const void *left, const void *right) {
    const Tally *one = left, *other = right;
    return other->missed - one->missed ?: other->never_right - one->never_right;
}

static void clear_tally(void *tally) {
    g_array_unref(((Tally *)tally)->mistakes);
}

void gradebook_print_missed(const Gradebook *book) {
    g_autoptr(GArray) tallies = g_array_new(false, false, sizeof(Tally));
    g_array_set_clear_func(tallies, clear_tally);
    for (int i = 0; i < book->exam->questions.count; i++) {
        Tally tally = tally_question(book, i);
        g_array_append_val(tallies, tally);
    }
    g_array_sort(tallies, most_missed_first);
    const Tally *all = (const Tally *)tallies->data;
    for (guint i = 0; i < MIN(tallies->len, MOST_QUESTIONS) && all[i].missed > 0; i++) {
        if (i == 0) {
            putchar('\n');
            print_line(STYLE_BOLD, "%s", _("The questions that were missed most"));
            print_text(STYLE_DIM,
                       _("The wrong answers are from each student's first and last tries."));
        }
        print_tally(&all[i]);
    }
}
