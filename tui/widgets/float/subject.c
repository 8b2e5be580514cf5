#include "tui/widgets/float/subject.h"

#include "kernels/base/language.h"
#include "kernels/float/measure.h"
#include "tui/draw/grid.h"
#include "tui/widgets/float/phrase.h"

enum { OPERAND_WIDTH = 14, LEAST_DIGITS = 24, MOST_DIGITS = 32 };

static const Codec operation_codec = {sizeof(Operation), .names = operation_symbols};
const Codec subject_spec_codec =
    RECORD(SubjectSpec, NULL, FIELD_INLINE(SubjectSpec, one, &value_spec_codec),
           FIELD_POINTER(SubjectSpec, operation, &operation_codec),
           FIELD_LIST(SubjectSpec, operands, &operand_codec));

bool subject_load(Subject *subject, const SubjectSpec *spec, GError **error) {
    subject_clear(subject);
    exact_init(&subject->exact);
    subject->loaded = true;
    subject->computed = spec->operation;
    if (subject->computed && *spec->operation == OP_CONVERT)
        return fail(error, _("for a conversion, give one float and no `operation`"));
    if (subject->computed) {
        if (!operands_operate(spec->operands, &spec->one.settings, *spec->operation,
                              &subject->trace, error))
            return false;
        measure_unrounded(&subject->exact, &subject->trace);
        return true;
    }
    if (spec->operands.count > 0)
        return fail(error, _("several floats need an `operation`, such as \"+\""));
    GivenValue given = {0};
    bool read = given_value_load(&given, &spec->one, error);
    if (read) {
        exact_set(&subject->exact, &given.exact);
        subject->trace.round = given.conversion.round;
        subject->trace.rounding = given.number.rounding;
    }
    given_value_clear(&given);
    return read;
}

void subject_clear(Subject *subject) {
    if (subject->loaded)
        exact_clear(&subject->exact);
    *subject = (Subject){0};
}

const FloatFormat *subject_format(const Subject *subject) {
    return subject->trace.round.result.value.format;
}

static char *describe_operation(const FloatTrace *trace) {
    static const char *const signs[] = {
        [OP_ADD] = "+", [OP_SUBTRACT] = "−", [OP_MULTIPLY] = "×", [OP_DIVIDE] = "÷"};
    g_auto(GStrv) operands = g_new0(char *, 4);
    int arity = operation_arity(trace->operation);
    for (int i = 0; i < arity; i++)
        operands[i] = phrase_float(trace->operands[i], OPERAND_WIDTH);
    if (trace->operation <= OP_DIVIDE)
        return g_strdup_printf("%s %s %s = ", operands[0], signs[trace->operation], operands[1]);
    g_autofree char *list = g_strjoinv(", ", operands);
    return g_strdup_printf("%s(%s) = ", operation_symbol(trace->operation), list);
}

char *subject_title(const Subject *subject, int width) {
    if (subject->exact.kind == EXACT_UNKNOWN)
        return g_strdup(_("This number has too many digits to draw."));
    g_autofree char *operation = subject->computed ? describe_operation(&subject->trace) : NULL;
    bool both = operation && text_width(operation) + LEAST_DIGITS <= width;
    int room = width - (both ? text_width(operation) : 0);
    g_autofree char *value = phrase_exact(&subject->exact, MIN(room, MOST_DIGITS));
    return g_strconcat(both ? operation : "", value, NULL);
}
