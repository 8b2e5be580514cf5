// From decimal to binary by repeated doubling, which shows why 0.1 never ends.
#include "kernels/float/measure.h"
#include "tui/widgets/float/phrase.h"
#include "tui/widgets/float/sheet.h"
#include "tui/widgets/float/spec.h"
#include "tui/widgets/float/stages.h"

enum { SCALE, DOUBLE, REPEAT, ROUND };
// Translators: "scale" and "double" are verbs here.
static const char *const stage_names[] = {N_("scale"), N_("double"), N_("repeat"), N_("round"),
                                          NULL};

enum { DOUBLING_LIMIT = 16, CELL_WIDTH = 9, TABLE_ROWS = 4, NUMBER_WIDTH = 20 };

typedef struct {
    ValueSpec one;
    StagesSpec stages;
} ConversionSpec;

static const Codec spec_codec =
    RECORD(ConversionSpec, NULL, FIELD_INLINE(ConversionSpec, one, &value_spec_codec),
           FIELD_INLINE(ConversionSpec, stages, &stages_spec_codec));

typedef struct {
    char left[48], doubled[48];
    int digit;
} Doubling;

typedef struct {
    Widget widget;
    GivenValue given;
    Stages stages;
    Sheet sheet;
    int count;
    Doubling doublings[DOUBLING_LIMIT];
    int repeat_from, repeat_length; // in doublings; the length is 0 if none is known
} Converting;

// A short decimal, or else a short fraction, or else the first digits.
static void write_cell(char *cell, size_t size, const Exact *x) {
    g_autofree char *decimal = phrase_exact(x, CELL_WIDTH);
    if (!strstr(decimal, "…") || gmp_snprintf(cell, size, "%Qd", x->value) > CELL_WIDTH)
        g_strlcpy(cell, decimal, size);
}

static void fill_table(Converting *converting, Exact *left) {
    g_auto(Exact) one;
    exact_init(&one);
    exact_set_integer(&one, 1);
    exact_subtract(left, left, &one);
    while (converting->count < DOUBLING_LIMIT && !exact_is_zero(left)) {
        Doubling *doubling = &converting->doublings[converting->count++];
        write_cell(doubling->left, sizeof doubling->left, left);
        exact_add(left, left, left);
        write_cell(doubling->doubled, sizeof doubling->doubled, left);
        doubling->digit = exact_compare(left, &one) >= 0;
        if (doubling->digit)
            exact_subtract(left, left, &one);
    }
}

static void explain_repeat(Converting *converting, long exponent) {
    Repeat repeat = measure_repeat(&converting->given.exact);
    Stages *stages = &converting->stages;
    converting->repeat_length = repeat.length;
    converting->repeat_from = (int)MAX(exponent - 1 - repeat.first, 0);
    if (!repeat.endless)
        stages_say(stages, REPEAT,
                   _("In the end the remainder is zero, so the binary digits stop."));
    else if (repeat.length)
        stages_say(
            stages, REPEAT,
            PLURAL(
                "The same remainder comes back after %d doubling, so that bit repeats for ever. No format has room for them all.",
                "The same remainder comes back after %d doublings, so those bits repeat for ever. No format has room for them all.",
                repeat.length),
            repeat.length);
    else
        stages_say(
            stages, REPEAT,
            _("The remainder is never zero, so the bits go on for ever. They repeat only after more than %d of them."),
            REPEAT_LIMIT);
}

// False if there are more digits than can be worked with.
static bool work_out(Converting *converting) {
    const GivenValue *given = &converting->given;
    const RoundTrace *round = &given->conversion.round;
    long exponent = exact_exponent(&given->exact);
    g_auto(Exact) scaled;
    exact_init(&scaled);
    exact_set_power(&scaled, (int)-exponent);
    exact_multiply(&scaled, &scaled, &given->exact);
    if (scaled.kind != EXACT_FINITE ||
        mpz_sizeinbase(mpq_denref(scaled.value), 2) > EXACT_BIT_LIMIT / 4)
        return false;
    g_autofree char *typed = phrase_exact(&given->exact, NUMBER_WIDTH);
    g_autofree char *significand = phrase_exact(&scaled, NUMBER_WIDTH);
    g_autofree char *power = phrase_power((int)exponent);
    stages_say(
        &converting->stages, SCALE,
        _("%s = %s × %s. This gives the exponent and the leading 1. The remainder, after the point, must now be turned into bits."),
        typed, significand, power);
    exact_abs(&scaled, &scaled);
    fill_table(converting, &scaled);
    stages_say(
        &converting->stages, DOUBLE,
        converting->count
            ? _("Double the remainder. The digit before the point is the next bit, and the part after the point is the new remainder.")
            : _("There is no remainder to double."));
    explain_repeat(converting, exponent);

    g_autofree char *rounding = phrase_rounding(round, given->number.rounding, &given->exact, NULL);
    sheet_add_unrounded(&converting->sheet, REPEAT, _("exact"), round);
    sheet_add_rounded(&converting->sheet, ROUND, _("stored"), round);
    stages_say(&converting->stages, ROUND, "%s", rounding);
    return true;
}

static bool load(Widget *widget, GError **error) {
    Converting *converting = (Converting *)widget;
    GivenValue *given = &converting->given;
    const ConversionSpec *spec = widget->description;
    if (!given_value_load(given, &spec->one, error) ||
        !stages_load(&converting->stages, &spec->stages, stage_names, error))
        return false;
    Float value = given->number.value;
    sheet_start(&converting->sheet, value.format);
    converting->count = converting->repeat_length = 0;
    if (given->conversion.pattern && float_is_finite(value)) {
        Binary digits = binary_from_parts(value.format, float_unpack(value));
        float_round(value.format, (Rounding){0}, digits, &given->conversion.round);
    }
    bool has_digits = given->exact.kind == EXACT_FINITE && !exact_is_zero(&given->exact);
    if (has_digits && work_out(converting))
        return true;
    bool too_many = has_digits || given->exact.kind == EXACT_UNKNOWN;
    g_autoptr(GString) caption = g_string_new(too_many ? _("There are too many digits to work out.")
                                                       : _("There are no digits to work out."));
    phrase_outcome(caption, given->conversion.round.result, &given->exact);
    sheet_add_float(&converting->sheet, SCALE, _("stored"), value);
    converting->stages.named = false;
    for (int stage = SCALE; stage <= ROUND; stage++)
        stages_say(&converting->stages, stage, "%s", caption->str);
    return true;
}

static void draw_bracket(Pane pane, int from, int to, bool closed) {
    g_autofree char *word = g_strdup_printf(" %s ", _("repeats"));
    int length = to - from + 1;
    pane_repeat(pane, from, 3, length, STYLE_ACCENT, "─");
    pane_put(pane, from, 3, STYLE_ACCENT, "└");
    pane_put(pane, to, 3, STYLE_ACCENT, closed ? "┘" : "→");
    if (length >= text_width(word) + 2)
        pane_put(pane, from + (length - text_width(word)) / 2, 3, STYLE_ACCENT, word);
}

static void draw_table(const Converting *converting, Pane pane, int stage, int frame) {
    int cell = 1;
    for (int i = 0; i < converting->count; i++)
        cell = MAX(cell, MAX(text_width(converting->doublings[i].left),
                             text_width(converting->doublings[i].doubled)));
    const char *const labels[] = {_("remainder"), "× 2", _("bit")};
    int left = MAX(text_width(labels[0]), text_width(labels[2])) + 2;
    int pitch = cell + 3, room = (pane.width - left - text_width("…")) / pitch;
    int shown = stage == SCALE ? 1 : stage == DOUBLE ? frame + 1 : room;
    shown = MIN(shown, MIN(room, converting->count));
    for (int y = 0; y < (stage == SCALE ? 1 : 3); y++)
        pane_put(pane, 0, y, STYLE_DIM, labels[y]);
    int from = converting->repeat_from, length = stage >= REPEAT ? converting->repeat_length : 0;
    for (int i = 0; i < shown; i++) {
        const Doubling *doubling = &converting->doublings[i];
        bool again = length && i >= from && (i - from) % length == 0;
        int x = left + i * pitch;
        pane_put(pane, x, 0, again ? STYLE_ACCENT | STYLE_BOLD : STYLE_PLAIN, doubling->left);
        if (stage == SCALE)
            return;
        pane_put(pane, x, 1, STYLE_PLAIN, doubling->doubled);
        pane_put(pane, x, 2, STYLE_FRACTION | STYLE_BOLD, doubling->digit ? "1" : "0");
        if (again)
            draw_bracket(pane, x, x + MIN(length, shown - i) * pitch - 4, i + length <= shown);
    }
    if (shown < converting->count || shown == DOUBLING_LIMIT)
        pane_put(pane, left + shown * pitch - 1, 2, STYLE_DIM, "…");
}

static int draw(Widget *widget, Pane pane, WidgetMoment moment) {
    const Converting *converting = (const Converting *)widget;
    int stage = converting->stages.first + moment.stage, top;
    int table = converting->count ? TABLE_ROWS : 0;
    int filled = (stage == SCALE ? MIN(table, 1) : table) +
                 sheet_rows(&converting->sheet, pane.width, stage);
    int body = table + sheet_rows(&converting->sheet, pane.width, converting->stages.last);
    int rows = stages_draw(&converting->stages, pane, stage, filled, body, &top);
    if (table)
        draw_table(converting, pane_below(pane, top), stage, moment.frame);
    sheet_draw(&converting->sheet, pane_below(pane, top + table), stage, NULL);
    return rows;
}

static int stage_count(const Widget *widget) {
    return stages_count(&((const Converting *)widget)->stages);
}

static int frame_count(const Widget *widget, int shown) {
    const Converting *converting = (const Converting *)widget;
    return converting->stages.first + shown == DOUBLE ? MAX(converting->count, 1) : 1;
}

static void clear(Widget *widget) {
    Converting *converting = (Converting *)widget;
    given_value_clear(&converting->given);
    stages_clear(&converting->stages);
    sheet_clear(&converting->sheet);
}

static const WidgetType conversion_type = {
    .kind = "conversion",
    .size = sizeof(Converting),
    .codec = &spec_codec,
    .load = load,
    .draw = draw,
    .clear = clear,
    .stage_count = stage_count,
    .frame_count = frame_count,
};
WIDGET_REGISTER(conversion_type)
