// The gradebook for people.
#include "tui/grading/gradebook.h"

#include "kernels/base/language.h"
#include "tui/print/facts.h"
#include "tui/print/print.h"

#include <stdio.h>

enum { NAME_WIDTH = 28, GAP = 2, FIGURES = 4 };

typedef struct {
    int name, figures[FIGURES], all; // widths; `all` is up to the marks
    bool has_marks;                  // there is room for a mark for each question
} Columns;

// With no student it gives the headings.
static GStrv figures_of(const Gradebook *book, const Student *student) {
    GStrv figures = g_new0(char *, FIGURES + 1);
    const char *const headings[] = {_("Points"), _("Right"), _("First try"), _("Hints")};
    for (int i = 0; i < FIGURES && !(student && student->marks); i++)
        figures[i] = g_strdup(student ? "–" : headings[i]);
    if (figures[0])
        return figures;
    Score score = student_score(student, book->exam, book->first_only);
    g_autofree char *points = points_number(score.hundredths),
                    *possible = points_number(book->exam->hundredths);
    figures[0] = g_strdup_printf("%s/%s", points, possible);
    figures[1] = g_strdup_printf("%d/%d", score.right, book->exam->questions.count);
    figures[2] = g_strdup_printf("%d", score.first_time);
    figures[3] = g_strdup_printf("%lld", (long long)score.hints);
    return figures;
}

static Columns measure(const Gradebook *book) {
    Columns columns = {0};
    for (int row = -1; row < (int)book->students->len; row++) {
        const Student *student = row < 0 ? NULL : book->students->pdata[row];
        int name = text_width(student ? student_name(student) : _("Student"));
        g_auto(GStrv) figures = figures_of(book, student);
        columns.name = CLAMP(name, columns.name, NAME_WIDTH);
        for (int i = 0; i < FIGURES; i++)
            columns.figures[i] = MAX(columns.figures[i], text_width(figures[i]));
    }
    columns.all = columns.name + GAP;
    for (int i = 0; i < FIGURES; i++)
        columns.all += columns.figures[i] + GAP;
    columns.has_marks = columns.all + book->exam->questions.count <= print_width();
    return columns;
}

static void print_row(const Gradebook *book, const Columns *columns, const Student *student) {
    g_autoptr(Grid) grid = grid_new(MAX(print_width(), columns->all), 1);
    Pane row = grid_pane(grid);
    Style style = !student ? STYLE_BOLD : student->error ? STYLE_BAD : STYLE_PLAIN;
    g_auto(GStrv) figures = figures_of(book, student);
    pane_put_fitted(row, 0, 0, columns->name, style,
                    student ? student_name(student) : _("Student"));
    for (int i = 0, x = columns->name; i < FIGURES; i++) {
        x += GAP + columns->figures[i];
        pane_put(row, x - text_width(figures[i]), 0, style, figures[i]);
    }
    if (student && student->error)
        pane_put_fitted(row, columns->all, 0, row.width - columns->all, style, _("not graded"));
    for (int i = 0; columns->has_marks && student && student->marks && i < student->marks->count;
         i++) {
        OutcomeLook look = OUTCOME_LOOKS[student->marks->items[i].outcome];
        pane_put(row, columns->all + i, 0, look.style, look.symbol);
    }
    for (int i = 0; columns->has_marks && !student && i < book->exam->questions.count; i++)
        pane_put(row, columns->all + i, 0, style, (char[]){(char)('0' + (i + 1) % 10), 0});
    print_grid(grid, 1);
}

static bool occurs(const Gradebook *book, Outcome outcome) {
    for (guint row = 0; row < book->students->len; row++) {
        const Marks *marks = ((const Student *)book->students->pdata[row])->marks;
        for (int i = 0; marks && i < marks->count; i++)
            if (marks->items[i].outcome == outcome)
                return true;
    }
    return false;
}

// The spaces within an entry are of the kind that a line does not break at.
static void print_legend(const Gradebook *book) {
    g_autoptr(GString) legend = g_string_new(NULL);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        g_autoptr(GString) entry = g_string_new(NULL);
        g_string_printf(entry, "%s %s", OUTCOME_LOOKS[outcome].symbol,
                        _(OUTCOME_LOOKS[outcome].label));
        g_string_replace(entry, " ", "\u00a0", 0);
        if (occurs(book, outcome))
            g_string_append_printf(legend, "%s   ", entry->str);
    }
    if (legend->len > 0) {
        putchar('\n');
        print_text(STYLE_DIM, legend->str);
    }
}

// The heading of a column of marks has room for only the last digit of its number.
static void print_questions(const Exam *exam) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (int i = 0; i < exam->questions.count; i++)
        g_string_append_printf(list, "%d\u00a0%s   ", i + 1, exam->questions.items[i].name);
    print_text(STYLE_DIM, list->str);
}

static void print_notes(const Student *student) {
    if (!student->error && student->notes->len == 0)
        return;
    const HandedFile *file = &student->file;
    putchar('\n');
    print_line(STYLE_BOLD, file->hand_in ? "%s (%s)" : "%s", student_name(student), file->path);
    if (student->error)
        print_item(STYLE_BAD, "-", student->error);
    for (guint i = 0; i < student->notes->len; i++)
        print_item(STYLE_PLAIN, "-", student->notes->pdata[i]);
}

void gradebook_print(const Gradebook *book) {
    Columns columns = measure(book);
    print_row(book, &columns, NULL);
    for (guint i = 0; i < book->students->len; i++)
        print_row(book, &columns, book->students->pdata[i]);
    if (columns.has_marks) {
        print_legend(book);
        print_questions(book->exam);
    }
    for (guint i = 0; i < book->students->len; i++)
        print_notes(book->students->pdata[i]);
    gradebook_print_missed(book);
}
