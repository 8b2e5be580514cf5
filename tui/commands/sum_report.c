#include "tui/commands/sum_report.h"

#include "kernels/float/json.h"
#include "kernels/float/measure.h"
#include "kernels/float/print.h"
#include "kernels/float/quantity.h"
#include "tui/commands/command.h"
#include "tui/print/print.h"

#include <math.h>
#include <stdio.h>

// Enough to tell any two floats apart, and the table still fits 80 columns.
enum { SUM_DIGITS = 18, COLUMNS = 4 };

typedef struct {
    SumMethod method;
    FloatResult result;
    GError *refusal; // if the method could not answer
} Answer;

static void clear_answer(void *answer) {
    g_clear_error(&((Answer *)answer)->refusal);
}

static json_t *answer_to_json(const SumJob *job, const Answer *answer, const Exact *total) {
    if (answer->refusal)
        return json_pack("{ss}", "error", answer->refusal->message);
    json_t *json = float_result_to_json(answer->result, job->rounding, total);
    json_object_set_new(json, "method", json_string(sum_method_name(answer->method)));
    return json;
}

static void print_json(const SumJob *job, const Answer *answers, guint count, const Exact *total) {
    g_autoptr(json_t) json = count == 1 ? answer_to_json(job, answers, total) : json_object();
    for (guint i = 0; count > 1 && i < count; i++)
        json_object_set_new(json, sum_method_name(answers[i].method),
                            answer_to_json(job, &answers[i], total));
    command_print_json(json);
}

static void add_row(GPtrArray *cells, const SumJob *job, const Answer *answer, const Exact *total) {
    const char *method = sum_method_name(answer->method);
    char *row[COLUMNS] = {
        answer->method == SUM_WIDE
            ? g_strdup_printf("%s (%s)", method, sum_wider_format(job->terms.format)->name)
            : g_strdup(method)};
    if (answer->refusal) {
        row[1] = g_strdup(_("no answer"));
    } else {
        Float value = answer->result.value;
        double error = fabs(measure_error_ulp(value, total));
        g_auto(Exact) stored;
        exact_init(&stored);
        exact_set_float(&stored, value);
        row[1] = exact_text_cut(&stored, SUM_DIGITS);
        row[2] = isfinite(error) ? real_text_digits(error, 3) : g_strdup("-");
        row[3] = float_text_bits(value);
    }
    for (int i = 0; i < COLUMNS; i++)
        g_ptr_array_add(cells, row[i]);
}

static void print_heading(const SumJob *job, const Exact *total) {
    const Terms *terms = &job->terms;
    int64_t count = (int64_t)terms->count + terms->has_start;
    const char *name = terms->format->name;
    g_autofree char *counted = count_text(count), *sum = exact_text_cut(total, 30);
    g_autofree char *rounding = rounding_describe(job->rounding, list_comma());
    print_line(STYLE_PLAIN,
               PLURAL("%s number in %s (rounding: %s)", "%s numbers in %s (rounding: %s)", count),
               counted, name, rounding);
    print_line(STYLE_PLAIN, _("As stored, they add up to %s"), sum);
    if (job->input_flags & FLAG_OVERFLOW)
        print_line(STYLE_WARN, _("Some were too large for %s, and overflowed when stored"), name);
    if (job->input_flags & FLAG_UNDERFLOW)
        print_line(STYLE_WARN, _("Some were so small that %s kept few of their digits, or none"),
                   name);
    if (job->input_flags & FLAG_INVALID)
        print_line(STYLE_WARN, _("Some have no value in %s, and were stored as NaN"), name);
    putchar('\n');
}

static void print_answers(const SumJob *job, const Answer *answers, guint count,
                          const Exact *total) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < count; i++)
        add_row(cells, job, &answers[i], total);
    Heading columns[COLUMNS] = {{.title.text = _("method")},
                                {.title.text = _("sum")},
                                {.title.text = _("error in ULPs"), .align = ALIGN_RIGHT},
                                {.title.text = _("bits")}};
    print_heading(job, total);
    print_table(columns, COLUMNS, cells);
    for (guint i = 0; i < count; i++)
        if (answers[i].refusal)
            print_text(STYLE_PLAIN, answers[i].refusal->message);
}

bool sum_report(const SumJob *job, bool json, GError **error) {
    g_autoptr(GArray) answers = g_array_new(false, false, sizeof(Answer));
    g_array_set_clear_func(answers, clear_answer);
    guint refused = 0;
    for (SumMethod method = 0; method < SUM_METHOD_COUNT; method++) {
        if (job->method != SUM_METHOD_COUNT && method != job->method)
            continue;
        Answer answer = {.method = method};
        refused += !sum_terms(&job->terms, method, job->rounding, &answer.result, &answer.refusal);
        answer.result.flags |= job->input_flags;
        g_array_append_val(answers, answer);
    }
    // With the exact sum alone, there is nothing to compare.
    if (refused >= MAX(answers->len - 1, 1))
        return fail(error, "%s", g_array_index(answers, Answer, 0).refusal->message);
    g_auto(Exact) total;
    exact_init(&total);
    sum_exactly(&job->terms, &total);
    (json ? print_json : print_answers)(job, (void *)answers->data, answers->len, &total);
    return true;
}
