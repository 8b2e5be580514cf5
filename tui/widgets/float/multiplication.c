// Multiplication: the whole product, and the half of it that has to go.
#include "tui/widgets/float/phrase.h"
#include "tui/widgets/float/working.h"

enum { UNPACK, MULTIPLY, NORMALISE, ROUND };
static const char *const stage_names[] = {N_("unpack"), N_("multiply"), N_("normalise"),
                                          N_("round"), NULL};

// Long multiplication is written out when the second number has this few 1s.
enum { PARTIAL_LIMIT = 4, VALUE_WIDTH = 24 };

static void add_partial_products(Working *working, int exponent) {
    const ProductSteps *steps = &working->trace.product;
    int fraction = working->sheet.format->fraction_bits;
    int ones = __builtin_popcountll((uint64_t)steps->b.significand);
    if (ones < 2 || ones > PARTIAL_LIMIT || fraction > FORMAT_FP16->fraction_bits)
        return;
    for (int bit = fraction; bit >= 0; bit--) {
        if (!((steps->b.significand >> bit) & 1))
            continue;
        Binary partial = steps->product;
        partial.significand = steps->a.significand << bit;
        Row *row = sheet_add_number(&working->sheet, MULTIPLY, _("part"), partial, exponent);
        row->last = exponent - 2 * fraction + bit;
        g_autofree char *power = phrase_power(steps->b.exponent - fraction + bit);
        sheet_note(&working->sheet, row, "%s × %s%s", working->names[0],
                   steps->b.negative ? "-" : "", power);
    }
}

static void fill_sheet(Working *working) {
    const FloatTrace *trace = &working->trace;
    const ProductSteps *steps = &trace->product;
    Sheet *sheet = &working->sheet;
    sheet->folds = true;
    for (int i = 0; i < 2; i++)
        sheet_add_float(sheet, UNPACK, working->names[i], trace->operands[i]);
    g_autofree char *a = phrase_float(trace->operands[0], VALUE_WIDTH);
    g_autofree char *b = phrase_float(trace->operands[1], VALUE_WIDTH);
    stages_say(&working->stages, UNPACK,
               _("The rows show %s × %s in binary. To multiply, the digits need not be lined up."),
               a, b);

    int exponent = steps->a.exponent + steps->b.exponent;
    sheet_add(sheet, ROW_RULE, MULTIPLY, "");
    add_partial_products(working, exponent);
    sheet_add_number(sheet, MULTIPLY, _("exact"), steps->product, exponent);
    stages_say(
        &working->stages, MULTIPLY,
        _("The exponents are added, which gives %d. The digits are multiplied exactly, which can take twice as many bits as the format keeps."),
        exponent);

    Row *row =
        sheet_add_unrounded(sheet, NORMALISE, working_normalised_label(working), &trace->round);
    working_normalise(working, NORMALISE, row,
                      row->number.significand ? row->exponent - exponent : 0);
    working_finish(working, ROUND, NULL);
}

static bool load(Widget *widget, GError **error) {
    return working_load(widget, widget->description, OP_MULTIPLY, stage_names, fill_sheet, error);
}

static const WidgetType multiplication_type = {
    .kind = "multiplication",
    .size = sizeof(Working),
    .codec = &working_spec_codec,
    .load = load,
    .draw = working_draw,
    .clear = working_clear,
    .stage_count = working_stage_count,
};
WIDGET_REGISTER(multiplication_type)
