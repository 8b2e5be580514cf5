#include "tui/commands/softmax_report.h"

#include "kernels/base/language.h"
#include "kernels/float/quantity.h"
#include "tui/commands/command.h"
#include "tui/commands/verdict.h"
#include "tui/print/print.h"

#include <stdio.h>

enum { VALUES_SHOWN = 16, DIGITS = 9, INDEX_COLUMNS = 8, VALUE_COLUMNS = 18 };

static const Codec size_codec =
    RECORD(InputSize, NULL, FIELD(InputSize, rows), FIELD(InputSize, n));
static const Codec tried_codec =
    RECORD(TriedInput, NULL, FIELD(TriedInput, input), FIELD(TriedInput, correct),
           FIELD(TriedInput, max_rel_error));

const Codec softmax_result_codec = RECORD(
    SoftmaxResult, NULL, FIELD_INLINE(SoftmaxResult, judged, &judged_run_codec),
    FIELD_INLINE(SoftmaxResult, size, &size_codec), FIELD_LIST(SoftmaxResult, inputs, &real_codec),
    FIELD_LIST(SoftmaxResult, values, &real_codec),
    FIELD_LIST(SoftmaxResult, expected, &real_codec), FIELD(SoftmaxResult, sum),
    FIELD(SoftmaxResult, largest), FIELD(SoftmaxResult, max_abs_error),
    FIELD(SoftmaxResult, max_rel_error), FIELD(SoftmaxResult, tolerance),
    FIELD(SoftmaxResult, wrong), FIELD(SoftmaxResult, wrong_rows),
    FIELD(SoftmaxResult, undefined_rows), FIELD_LIST(SoftmaxResult, trials, &tried_codec),
    FIELD_POINTER(SoftmaxResult, race_check, &size_codec), FIELD(SoftmaxResult, unchecked));

static void print_row(Style style, const char *const cells[4]) {
    g_autoptr(GString) row = g_string_new(NULL);
    for (int i = 0; i < 4; i++) {
        int padding = (i ? VALUE_COLUMNS : INDEX_COLUMNS) - text_width(cells[i]);
        g_string_append_printf(row, "%*s%s", MAX(padding, 1), "", cells[i]);
    }
    print_line(style, "%s", row->str);
}

// A long row is shown by its two ends, as far as the result has them.
static void print_values(const SoftmaxResult *result) {
    int count = MIN(result->values.count, MIN(result->inputs.count, result->expected.count));
    putchar('\n');
    print_row(STYLE_DIM, (const char *[]){"i", "x", _("softmax"), _("fp64 reference")});
    for (int i = 0; i < count; i++) {
        if (i == VALUES_SHOWN / 2 && count > VALUES_SHOWN) {
            print_line(STYLE_DIM, "%*s⋯", INDEX_COLUMNS - 1, "");
            i = count - VALUES_SHOWN / 2;
        }
        g_autofree char *index = count_text(i);
        g_autofree char *x = real_text_digits(result->inputs.items[i], DIGITS);
        g_autofree char *y = real_text_digits(result->values.items[i], DIGITS);
        g_autofree char *expected = real_text_digits(result->expected.items[i], DIGITS);
        print_row(STYLE_PLAIN, (const char *[]){index, x, y, expected});
    }
}

void softmax_report_text(const SoftmaxResult *result, bool with_values) {
    verdict_print(&result->judged);
    if (with_values && result->judged.run.finished)
        print_values(result);
}

void softmax_report_json(const SoftmaxResult *result) {
    g_autoptr(json_t) plain = encode(&softmax_result_codec, result);
    json_object_del(plain, "inputs");
    json_object_del(plain, "expected");
    json_object_del(plain, "source");
    command_print_json(plain);
}
