// The gradebook for other programs. Its keys and headings are names, and are not translated.
#include "tui/grading/gradebook.h"

#include "kernels/base/language.h"

#include <stdio.h>

static int64_t earned(const Gradebook *book, const Student *student, int question) {
    return marked_earns(&student->marks->items[question], book->first_only)
               ? book->exam->questions.items[question].outline->hundredths
               : 0;
}

// A spreadsheet runs a cell that starts with one of these signs, even in quotes. In much of Europe
// it splits cells at semicolons, so a sign after one of those is disarmed too.
static void print_text_cell(const char *text) {
    g_autoptr(GRegex) formula = g_regex_new("(^|;)(?=[\\s\"]*[-+=@－＋＝＠])", 0, 0, NULL);
    g_autofree char *disarmed = g_regex_replace(formula, text ?: "", -1, 0, "\\1'", 0, NULL);
    g_autoptr(GString) cell = g_string_new(disarmed);
    g_string_replace(cell, "\"", "\"\"", 0);
    printf("\"%s\"", cell->str);
}

static void print_points_cell(int64_t hundredths) {
    g_autofree char *points = points_number(hundredths);
    printf(",%s", points);
}

// A student who was not graded has empty cells, so that no gradebook takes them for zeros.
static void print_csv_row(const Gradebook *book, const Student *student) {
    const Exam *exam = book->exam;
    Score score = student_score(student, exam, book->first_only);
    print_text_cell(student_name(student));
    putchar(',');
    print_text_cell(student_id(student));
    if (student->marks) {
        print_points_cell(score.hundredths);
        print_points_cell(exam->hundredths);
        printf(",%d,%d,%d,%lld", score.right, exam->questions.count, score.first_time,
               (long long)score.hints);
    } else {
        fputs(",,,,,,", stdout);
    }
    for (int i = 0; i < exam->questions.count; i++) {
        if (student->marks)
            print_points_cell(earned(book, student, i));
        else
            putchar(',');
    }
    g_autoptr(GString) notes = g_string_new(student->error);
    for (guint i = 0; i < student->notes->len; i++)
        sentence_add(notes, "%s", (char *)student->notes->pdata[i]);
    putchar(',');
    print_text_cell(student->file.path);
    putchar(',');
    print_text_cell(notes->str);
    fputs("\r\n", stdout);
}

// Without the byte-order mark, Excel reads the names in the machine's old code page.
void gradebook_print_csv(const Gradebook *book) {
    fputs("\xef\xbb\xbfname,id,points,possible,right,questions,first_try,hints", stdout);
    for (int i = 0; i < book->exam->questions.count; i++) {
        g_autofree char *name = hand_in_tidy(book->exam->questions.items[i].name, G_MAXINT);
        putchar(',');
        print_text_cell(name);
    }
    fputs(",file,notes\r\n", stdout);
    for (guint i = 0; i < book->students->len; i++)
        print_csv_row(book, book->students->pdata[i]);
}

static json_t *points_json(int64_t hundredths) {
    return hundredths % 100 ? json_real((double)hundredths / 100) : json_integer(hundredths / 100);
}

static json_t *answer_json(const Gradebook *book, const Student *student, int index) {
    const ExamQuestion *question = &book->exam->questions.items[index];
    const Marked *marked = &student->marks->items[index];
    return json_pack("{ss so so so sb si si ss* ss* ss* ss*}", "question", question->name,
                     "outcome", encode(&outcome_codec, &marked->outcome), "points",
                     points_json(earned(book, student, index)), "possible",
                     points_json(question->outline->hundredths), "first_try",
                     marked_first_time(marked), "tries", marked->tries, "hints", marked->hints,
                     "first", marked->first.answer, "answer", marked->last.answer, "inputs",
                     marked->last.inputs, "reason", marked->last.reason);
}

static json_t *student_json(const Gradebook *book, const Student *student) {
    const HandedFile *file = &student->file;
    const HandIn *hand_in = file->hand_in;
    Score score = student_score(student, book->exam, book->first_only);
    json_t *answers = json_array(), *notes = json_array();
    for (int i = 0; student->marks && i < student->marks->count; i++)
        json_array_append_new(answers, answer_json(book, student, i));
    if (student->error)
        json_array_append_new(notes, json_string(student->error));
    for (guint i = 0; i < student->notes->len; i++)
        json_array_append_new(notes, json_string(student->notes->pdata[i]));
    return json_pack("{ss ss* si si so so si sI ss so* sI ss* so so}", "name",
                     student_name(student), "id", student_id(student), "right", score.right,
                     "questions", book->exam->questions.count, "points",
                     student->marks ? points_json(score.hundredths) : json_null(), "possible",
                     points_json(book->exam->hundredths), "first_try", score.first_time, "hints",
                     (json_int_t)score.hints, "file", file->path, "seed",
                     hand_in ? json_integer(hand_in->seed) : NULL, "cases", (json_int_t)book->cases,
                     "error", student->error, "notes", notes, "answers", answers);
}

json_t *gradebook_json(const Gradebook *book) {
    json_t *all = json_array();
    for (guint i = 0; i < book->students->len; i++)
        json_array_append_new(all, student_json(book, book->students->pdata[i]));
    return all;
}
