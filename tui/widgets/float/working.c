#include "tui/widgets/float/working.h"

#include "kernels/float/measure.h"
#include "tui/widgets/float/phrase.h"

const Codec working_spec_codec =
    RECORD(WorkingSpec, NULL, FIELD_INLINE(WorkingSpec, settings, &number_settings_codec),
           FIELD_INLINE(WorkingSpec, stages, &stages_spec_codec),
           FIELD_LIST(WorkingSpec, operands, &operand_codec, .required = true),
           FIELD_LIST(WorkingSpec, names, &text_codec));

static void show_rule(Working *working) {
    const FloatTrace *trace = &working->trace;
    for (int i = 0; i < operation_arity(trace->operation); i++)
        sheet_add_float(&working->sheet, 0, working->names[i], trace->operands[i]);
    sheet_add(&working->sheet, ROW_RULE, 0, "");
    sheet_add_rounded(&working->sheet, 0, _("result"), &trace->round);
    // There are no digits to work on, but the stages stay, so that a lesson's text keeps in step.
    working->stages.named = false;
    for (int stage = working->stages.first; stage <= working->stages.last; stage++)
        stages_say(&working->stages, stage, "%s", trace->rule);
}

bool working_load(Widget *widget, const WorkingSpec *spec, Operation operation,
                  const char *const *stage_names, void (*fill)(Working *working), GError **error) {
    Working *working = (Working *)widget;
    FloatTrace *trace = &working->trace;
    if (!operands_operate(spec->operands, &spec->settings, operation, trace, error) ||
        !stages_load(&working->stages, &spec->stages, stage_names, error))
        return false;
    static const char *const letters[] = {"a", "b", "c"};
    for (int i = 0; i < 3; i++)
        working->names[i] = i < spec->names.count ? spec->names.items[i] : letters[i];
    if (working->unguarded)
        float_add_unguarded(operation, trace->operands[0], trace->operands[1], trace->rounding,
                            trace);
    sheet_start(&working->sheet, trace->operands[0].format);
    if (trace->rule)
        show_rule(working);
    else
        fill(working);
    return true;
}

// The trace holds the operands as they were after any flush.
static bool may_have_flushed(const FloatTrace *trace) {
    for (int i = 0; trace->rounding.ftz && i < operation_arity(trace->operation); i++)
        if (float_class(trace->operands[i]) == FLOAT_ZERO)
            return true;
    return false;
}

const char *working_normalised_label(const Working *working) {
    enum { ROOMY_FRACTION = 10 };
    return working->sheet.format->fraction_bits <= ROOMY_FRACTION
               ? _("normalised")
               : C_("normalised, in six columns", "norm.");
}

void working_normalise(Working *working, int stage, Row *row, int right) {
    Stages *stages = &working->stages;
    if (right)
        sheet_note(&working->sheet, row, right > 0 ? _("slid right by %d") : _("slid left by %d"),
                   ABS(right));
    if (!row->number.significand)
        stages_say(stages, stage, _("The result is zero, so there is no leading 1 to find."));
    else if (!binary_digit(row->number, row->exponent))
        stages_say(
            stages, stage,
            _("The exponent can go no lower, so a 0 stays before the point. Such a number is called subnormal."));
    else if (right > 0)
        stages_say(
            stages, stage,
            _("Only one digit may stand before the point. So the digits slide right, and the exponent grows by %d."),
            right);
    else if (right < 0)
        stages_say(
            stages, stage,
            _("A 1 must stand before the point. So the digits slide left, and the exponent falls by %d."),
            -right);
    else
        stages_say(stages, stage,
                   _("A single 1 already stands before the point, so nothing slides."));
}

void working_finish(Working *working, int stage, const char *reason) {
    const FloatTrace *trace = &working->trace;
    g_auto(Exact) exact;
    exact_init(&exact);
    measure_unrounded(&exact, trace);
    g_autofree char *rounding = phrase_rounding(&trace->round, trace->rounding, &exact, reason);
    sheet_add_rounded(&working->sheet, stage, _("result"), &trace->round);
    if (may_have_flushed(trace))
        stages_say(&working->stages, stage,
                   _("Flush-to-zero makes any subnormal operand count as 0."));
    stages_say(&working->stages, stage, "%s", rounding);
}

int working_draw_moving(Working *working, Pane pane, int stage, const Row *moving) {
    const Sheet *sheet = &working->sheet;
    int top, rows = stages_draw(&working->stages, pane, stage, sheet_rows(sheet, pane.width, stage),
                                sheet_rows(sheet, pane.width, working->stages.last), &top);
    sheet_draw(sheet, pane_below(pane, top), stage, moving);
    return rows;
}

int working_draw(Widget *widget, Pane pane, WidgetMoment moment) {
    Working *working = (Working *)widget;
    return working_draw_moving(working, pane, working->stages.first + moment.stage, NULL);
}

int working_stage_count(const Widget *widget) {
    return stages_count(&((const Working *)widget)->stages);
}

void working_clear(Widget *widget) {
    stages_clear(&((Working *)widget)->stages);
    sheet_clear(&((Working *)widget)->sheet);
}
