// Addition and subtraction, as an adder does them.
#include "tui/widgets/float/phrase.h"
#include "tui/widgets/float/working.h"

enum { UNPACK, ALIGN, ADD, NORMALISE, ROUND };
static const char *const stage_names[] = {N_("unpack"),    N_("align"), N_("add"),
                                          N_("normalise"), N_("round"), NULL};

enum { LISTED_BITS = 12, VALUE_WIDTH = 24 };

typedef struct {
    WorkingSpec working;
    bool subtract, guard;
} AdditionSpec;

static const Codec spec_codec = RECORD(AdditionSpec, &(const AdditionSpec){.guard = true},
                                       FIELD_INLINE(AdditionSpec, working, &working_spec_codec),
                                       FIELD(AdditionSpec, subtract), FIELD(AdditionSpec, guard));

static void set_register(Row *row, const FloatFormat *format, Bits128 bits, int exponent) {
    row->exponent = exponent;
    row->quantum = exponent - format->fraction_bits;
    row->last = row->quantum - GUARD_BITS;
    row->number.significand = bits;
    row->number.exponent = row->last;
}

static Row *add_register(Working *working, int stage, const char *label, bool negative,
                         Bits128 bits, int exponent) {
    Row *row = sheet_add(&working->sheet, ROW_NUMBER, stage, label);
    row->number.negative = negative;
    set_register(row, working->sheet.format, bits, exponent);
    return row;
}

// Whether an adder with no G, R and S loses a 1 when `bits` slide right.
static bool loses_a_one(const AddSteps *steps, Bits128 bits, int places) {
    return !steps->guarded && places > 0 &&
           binary_at((Binary){.significand = bits}, places + GUARD_BITS).sticky;
}

static bool aligning_loses(const AddSteps *steps) {
    return loses_a_one(steps, steps->small.significand << GUARD_BITS, steps->shift);
}

static void add_operand(Working *working, int index) {
    const AddSteps *steps = &working->trace.add;
    bool big = (index == 1) == steps->swapped;
    bool flipped = index == 1 && working->trace.operation == OP_SUBTRACT;
    FloatParts parts = big ? steps->big : steps->small;
    g_autofree char *label = g_strconcat(flipped ? "−" : "", working->names[index], NULL);
    Row *row = add_register(working, UNPACK, label, parts.negative, parts.significand << GUARD_BITS,
                            parts.exponent);
    Float value = working->trace.operands[index];
    row->value = flipped ? float_negate(value) : value;
    if (!float_is_finite(row->value))
        row->value = (Float){0};
    if (big || !steps->shift)
        return;
    row = add_register(working, ALIGN, label, parts.negative, steps->small_register,
                       steps->big.exponent);
    row->replaces = row->moves = true;
    sheet_note(&working->sheet, row,
               aligning_loses(steps) ? _("slid right by %d, and lost a 1") : _("slid right by %d"),
               steps->shift);
}

static void explain_unpack(Working *working) {
    const FloatTrace *trace = &working->trace;
    g_autofree char *a = phrase_float(trace->operands[0], VALUE_WIDTH);
    g_autofree char *b = phrase_float(trace->operands[1], VALUE_WIDTH);
    bool subtraction = trace->operation == OP_SUBTRACT;
    stages_say(
        &working->stages, UNPACK,
        _("The rows show %s %s %s in binary. The digit before each point is the hidden bit."), a,
        subtraction ? "−" : "+", b);
    if (subtraction)
        stages_say(&working->stages, UNPACK, _("To subtract, we flip the second sign and add."));
}

static void explain_align(Working *working) {
    const AddSteps *steps = &working->trace.add;
    Stages *stages = &working->stages;
    int shift = steps->shift;
    if (!shift) {
        stages_say(stages, ALIGN, _("The exponents are equal, so the digits already line up."));
        return;
    }
    stages_say(stages, ALIGN,
               PLURAL("The smaller number slides right %d place, so that the exponents match.",
                      "The smaller number slides right %d places, so that the exponents match.",
                      shift),
               shift);
    g_autoptr(GString) fallen = g_string_new(NULL);
    for (int place = shift - 1; place >= MAX(shift - LISTED_BITS, 0); place--)
        g_string_append_c(fallen,
                          place < 128 && (steps->small.significand >> place) & 1 ? '1' : '0');
    g_string_append(fallen, shift > LISTED_BITS ? "…" : "");
    if (!steps->guarded)
        stages_say(stages, ALIGN, _("What passes the bar, %s, is lost."), fallen->str);
    else if (shift <= GUARD_BITS)
        stages_say(stages, ALIGN, _("What passes the bar, %s, is held in the extra bits."),
                   fallen->str);
    else
        stages_say(stages, ALIGN,
                   _("%s passes the bar. G and R hold two bits; S is 1 if any other is 1."),
                   fallen->str);
}

// There is nothing after the bar to round with, so what matters is what was lost before.
static void finish_unguarded(Working *working) {
    const AddSteps *steps = &working->trace.add;
    bool lost = aligning_loses(steps) || loses_a_one(steps, steps->sum, steps->normalise);
    working_finish(working, ROUND,
                   lost ? _("A 1 slid past the bar, and was lost.")
                        : _("No 1 slid past the bar, so nothing was lost."));
    const FloatTrace *trace = &working->trace;
    FloatTrace guarded;
    Float right = float_operate(trace->operation, trace->operands, trace->rounding, &guarded).value;
    g_autofree char *value = phrase_float(right, VALUE_WIDTH);
    if (right.bits == trace->round.result.value.bits)
        stages_say(&working->stages, ROUND, _("G, R and S would give the same."));
    else
        stages_say(&working->stages, ROUND, _("G, R and S would give %s."), value);
}

static void fill_sheet(Working *working) {
    const AddSteps *steps = &working->trace.add;
    const RoundTrace *round = &working->trace.round;
    working->sheet.tail = steps->guarded ? TAIL_GUARDS : TAIL_GUARDS_OFF;
    add_operand(working, 0);
    add_operand(working, 1);
    explain_unpack(working);
    explain_align(working);

    bool negative = round->input.negative;
    sheet_add(&working->sheet, ROW_RULE, ADD, "");
    add_register(working, ADD, _("sum"), negative, steps->sum, steps->big.exponent);
    stages_say(
        &working->stages, ADD,
        steps->subtracting
            ? _("The signs differ, so the smaller size is subtracted from the larger. A column that is too small borrows 2 from the column on its left.")
            : _("The signs are the same, so the digits are added, column by column."));

    Row *row = add_register(working, NORMALISE, working_normalised_label(working), negative,
                            steps->normalised, steps->exponent);
    row->moves = true;
    if (steps->sum)
        row->quantum = round->quantum;
    working_normalise(working, NORMALISE, row, steps->normalise);

    if (steps->guarded)
        working_finish(working, ROUND, NULL);
    else
        finish_unguarded(working);
    if (!steps->sum && steps->subtracting && round->parts.negative)
        stages_say(&working->stages, ROUND, _("When rounding down, x − x is −0."));
}

static bool load(Widget *widget, GError **error) {
    const AdditionSpec *spec = widget->description;
    ((Working *)widget)->unguarded = !spec->guard;
    return working_load(widget, &spec->working, spec->subtract ? OP_SUBTRACT : OP_ADD, stage_names,
                        fill_sheet, error);
}

// One place a frame. Once every digit is in S nothing more changes, so the last frame jumps.
static int frame_count(const Widget *widget, int shown) {
    const Working *working = (const Working *)widget;
    const AddSteps *steps = &working->trace.add;
    int stage = working->stages.first + shown;
    if (working->trace.rule)
        return 1;
    if (stage == ALIGN)
        return 1 + MIN(steps->shift, working->sheet.format->fraction_bits + GUARD_BITS + 1);
    return stage == NORMALISE ? 1 + ABS(steps->normalise) : 1;
}

static int draw(Widget *widget, Pane pane, WidgetMoment moment) {
    Working *working = (Working *)widget;
    const AddSteps *steps = &working->trace.add;
    int stage = working->stages.first + moment.stage, places = moment.frame;
    if (places >= frame_count(widget, moment.stage) - 1)
        return working_draw(widget, pane, moment);
    const Row *settled = working->sheet.rows;
    while (!settled->moves || settled->stage != stage)
        settled++;
    Row moving = *settled;
    moving.note = "";
    if (stage == ALIGN)
        set_register(&moving, working->sheet.format, add_steps_slide(steps, places),
                     steps->small.exponent + places);
    else
        set_register(&moving, working->sheet.format, steps->sum << places,
                     steps->big.exponent - places);
    return working_draw_moving(working, pane, stage, &moving);
}

static const WidgetType addition_type = {
    .kind = "addition",
    .size = sizeof(Working),
    .codec = &spec_codec,
    .load = load,
    .draw = draw,
    .clear = working_clear,
    .stage_count = working_stage_count,
    .frame_count = frame_count,
};
WIDGET_REGISTER(addition_type)
