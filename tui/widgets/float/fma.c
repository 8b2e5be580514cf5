// A fused multiply-add beside a multiplication and then an addition, in the same columns.
#include "kernels/float/measure.h"
#include "tui/widgets/float/phrase.h"
#include "tui/widgets/float/working.h"

enum { MULTIPLY, SEPARATE, FUSED };
static const char *const stage_names[] = {N_("multiply"), N_("separate"), N_("fused"), NULL};

enum { VALUE_WIDTH = 22 };

// In the shared columns, unless that would leave only zeros to see or no room for a carry.
static Row *add_aligned(Sheet *sheet, int stage, const char *label, Binary number, int exponent) {
    int top = number.significand ? binary_top(number) : exponent;
    bool seen = top <= exponent + 1 && top >= exponent - sheet->format->fraction_bits - 2;
    return sheet_add_number(sheet, stage, label, number, seen ? exponent : top);
}

static void add_aligned_float(Sheet *sheet, int stage, const char *label, Float value,
                              int exponent) {
    if (float_is_finite(value))
        add_aligned(sheet, stage, label, binary_from_parts(value.format, float_unpack(value)),
                    exponent)
            ->value = value;
    else
        sheet_add_float(sheet, stage, label, value);
}

static void add_result(Sheet *sheet, int stage, Float value, int exponent) {
    if (float_class(value) == FLOAT_ZERO)
        add_aligned_float(sheet, stage, _("result"), value, exponent);
    else
        sheet_add_float(sheet, stage, _("result"), value);
    sheet->rows[sheet->count - 1].strong = true;
}

static int shared_exponent(const ProductSteps *steps) {
    if (!steps->product.significand || !steps->addend.significand) {
        Binary other = steps->product.significand ? steps->product : steps->addend;
        return other.significand ? binary_top(other) : 0;
    }
    return MAX(binary_top(steps->product), binary_top(steps->addend));
}

static char *describe(FloatResult result, const Exact *exact) {
    g_autofree char *value = phrase_result(result, VALUE_WIDTH);
    g_autofree char *ulps = phrase_error(result.value, exact);
    // Translators: a result, and then its error.
    return *ulps ? g_strdup_printf(_("%s (%s)"), value, ulps) : g_strdup(value);
}

static void explain(Working *working, FloatResult product, FloatResult separate) {
    Stages *stages = &working->stages;
    FloatResult fused = working->trace.round.result;
    g_auto(Exact) exact;
    exact_init(&exact);
    measure_unrounded(&exact, &working->trace);
    g_autofree char *twice = describe(separate, &exact);
    g_autofree char *once = describe(fused, &exact);
    stages_say(stages, MULTIPLY,
               product.flags & FLAG_INEXACT ? _("The exact product does not fit in the format.")
                                            : _("The exact product fits in the format."));
    stages_say(stages, SEPARATE, _("Rounding the product, and then the sum, gives %s."), twice);
    if (fused.value.bits == separate.value.bits)
        stages_say(stages, FUSED, _("Both ways give %s."), once);
    else
        stages_say(stages, FUSED, _("One rounding gives %s, and two give %s."), once, twice);
}

static void fill_sheet(Working *working) {
    const FloatTrace *trace = &working->trace;
    const Float *operands = trace->operands;
    Sheet *sheet = &working->sheet;
    int exponent = shared_exponent(&trace->product);
    g_autofree char *named = g_strconcat(working->names[0], "×", working->names[1], NULL);
    const char *label = text_width(named) <= 6 ? named : _("exact");
    add_aligned(sheet, MULTIPLY, label, trace->product.product, exponent);
    add_aligned_float(sheet, MULTIPLY, working->names[2], operands[2], exponent);

    FloatResult product = float_multiply(operands[0], operands[1], trace->rounding);
    FloatResult separate = float_add(product.value, operands[2], trace->rounding);
    sheet_add(sheet, ROW_HEADING, SEPARATE, _("multiply, round, add, round"));
    add_aligned_float(sheet, SEPARATE, label == named ? named : _("round"), product.value,
                      exponent);
    add_result(sheet, SEPARATE, separate.value, exponent);

    sheet_add(sheet, ROW_HEADING, FUSED, _("fma: multiply, add, round"));
    add_aligned(sheet, FUSED, _("sum"), trace->round.input, exponent)->note = _("not rounded yet");
    add_result(sheet, FUSED, trace->round.result.value, exponent);
    explain(working, product, separate);
}

static bool load(Widget *widget, GError **error) {
    return working_load(widget, widget->description, OP_FMA, stage_names, fill_sheet, error);
}

static const WidgetType fma_type = {
    .kind = "fma",
    .size = sizeof(Working),
    .codec = &working_spec_codec,
    .load = load,
    .draw = working_draw,
    .clear = working_clear,
    .stage_count = working_stage_count,
};
WIDGET_REGISTER(fma_type)
