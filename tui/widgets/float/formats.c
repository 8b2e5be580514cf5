// One number in many formats, with the fields lined up: range to the left, precision to the right.
#include "tui/widgets/float/bit_boxes.h"
#include "tui/widgets/float/phrase.h"
#include "tui/widgets/float/spec.h"
#include "tui/widgets/parts.h"
#include "tui/widgets/scroller.h"

enum { FORMAT_LIMIT = 32, LEAST_VALUE = 18, MOST_VALUE = 60 };

static const char *const usual_names[] = {"fp64", "fp32", "tf32", "fp16", "bf16",
                                          "e5m2", "e4m3", "hif8", "e2m1"};

typedef LIST(const FloatFormat *) FormatList;

typedef struct {
    ValueSpec one;
    const FormatList *formats;
} FormatsSpec;

static const Codec names_codec = LIST_OF(&format_codec, .most = FORMAT_LIMIT);

static bool read_formats(Decoder *decoder, const json_t *json, void *value, GError **error) {
    FormatList *list = value;
    if (json_array_size(json) > 0)
        return decode_into(decoder, &names_codec, json, list, error);
    if (g_strcmp0(json_string_value(json), "all") != 0)
        return decoder_fail(decoder, error, _("must be \"all\" or a list of 1 to %d names"),
                            FORMAT_LIMIT);
    list->count = MIN(format_count(), FORMAT_LIMIT);
    list->items = decoder_own(decoder, g_new(const FloatFormat *, list->count));
    for (int i = 0; i < list->count; i++)
        list->items[i] = format_at(i);
    return true;
}

static const Codec formats_codec = {sizeof(FormatList), .read = read_formats};
static const Codec spec_codec =
    RECORD(FormatsSpec, NULL, FIELD_INLINE(FormatsSpec, one, &value_spec_codec),
           FIELD_POINTER(FormatsSpec, formats, &formats_codec));

typedef struct {
    int exponent_x, fraction_x, value_x, error_x;
} Columns;

typedef struct {
    Widget widget;
    GivenValue given;
    int count;
    FloatResult results[FORMAT_LIMIT];
    Scroller scroller;
    Columns columns;
} Formats;

static void add_format(Formats *formats, const FloatFormat *format) {
    const GivenValue *given = &formats->given;
    Rounding rounding = given->number.rounding;
    // Unless a mode was chosen, each format rounds in its own way.
    if (rounding.mode == given->number.value.format->mode)
        rounding.mode = format->mode;
    FloatResult *result = &formats->results[formats->count++];
    if (given->conversion.pattern ||
        !float_parse(given->number.text, format, rounding, result, NULL))
        *result = float_convert(given->number.value, format, rounding);
}

static bool load(Widget *widget, GError **error) {
    Formats *formats = (Formats *)widget;
    const FormatsSpec *spec = widget->description;
    if (!given_value_load(&formats->given, &spec->one, error))
        return false;
    int count = spec->formats ? spec->formats->count : (int)G_N_ELEMENTS(usual_names);
    formats->count = 0;
    for (int i = 0; i < count; i++)
        add_format(formats,
                   spec->formats ? spec->formats->items[i] : format_find(usual_names[i], NULL));
    return true;
}

static char *describe_error(FloatResult result, const Exact *exact, Style *style) {
    *style = STYLE_BAD;
    if (result.flags & FLAG_OVERFLOW)
        return g_strdup(_("overflow"));
    if (result.flags & FLAG_INVALID)
        return g_strdup(_("cannot hold"));
    if (float_class(result.value) == FLOAT_ZERO && result.flags)
        return g_strdup(_("underflow"));
    *style = result.flags ? STYLE_PLAIN : STYLE_GOOD;
    if (!result.flags)
        return g_strdup(C_("with no error", "exact"));
    g_autofree char *percent = phrase_percent(result.value, exact);
    return percent ? g_strconcat(phrase_side(result.value, exact) < 0 ? "-" : "+", percent, NULL)
                   : g_strdup("");
}

static Columns lay_out(const Formats *formats, int width) {
    int name = text_width(_("sign")) - 3, exponent = text_width(_("exponent")), fraction = 0;
    int value = text_width(_("stored")), error = text_width(_("error"));
    for (int i = 0; i < formats->count; i++) {
        Float x = formats->results[i].value;
        FloatFields fields = float_fields(x);
        g_autofree char *digits = phrase_result(formats->results[i], MOST_VALUE);
        Style style;
        g_autofree char *figure =
            describe_error(formats->results[i], &formats->given.exact, &style);
        error = MAX(error, text_width(figure));
        name = MAX(name, text_width(x.format->name));
        int prefix = fields.prefix_bits ? fields.prefix_bits + text_width("[]") : 0;
        exponent = MAX(exponent, prefix + fields.exponent_bits);
        fraction = MAX(fraction, fields.fraction_bits);
        value = MAX(value, text_width(digits));
    }
    Columns columns = {.exponent_x = name + 4, .fraction_x = name + 4 + exponent + 1};
    int room = width - columns.fraction_x - error - 4;
    fraction = MAX(MIN(fraction, room - MIN(value, LEAST_VALUE)), text_width(_("fraction")));
    columns.value_x = columns.fraction_x + fraction + 2;
    columns.error_x =
        columns.value_x + MAX(MIN(value, room - fraction), text_width(_("stored"))) + 2;
    return columns;
}

static void draw_field(Pane pane, int x, int y, int room, Float value, BitField field) {
    int count = field.count <= room ? field.count : room - text_width("…");
    for (int i = 0; i < count; i++)
        x = pane_put(pane, x, y, field.style, bit_at(value, field.first + i) ? "1" : "0");
    if (count < field.count)
        pane_put(pane, x, y, STYLE_DIM, "…");
}

// It shares the exponent's column, and ends before `end`.
static void draw_prefix(Pane pane, int end, int y, Float value, BitField prefix) {
    int x = pane_put(pane, end - prefix.count - text_width("[]"), y, prefix.style, "[");
    draw_field(pane, x, y, prefix.count, value, prefix);
    pane_put(pane, end - 1, y, prefix.style, "]");
}

static void draw_bits(const Columns *columns, Pane pane, int y, Float value) {
    BitField fields[BIT_FIELD_LIMIT];
    int count = bit_fields(value, fields), exponent_x = columns->fraction_x - 1;
    for (int i = count - 1; i >= 0; i--) {
        BitField field = fields[i];
        if (field.style == STYLE_SIGN)
            draw_field(pane, columns->exponent_x - 2, y, 1, value, field);
        else if (field.style == STYLE_FRACTION)
            draw_field(pane, columns->fraction_x, y, columns->value_x - 2 - columns->fraction_x,
                       value, field);
        else if (field.style == STYLE_ACCENT)
            draw_prefix(pane, exponent_x, y, value, field);
        else if (field.style == STYLE_EXPONENT)
            draw_field(pane, exponent_x -= field.count, y, field.count, value, field);
    }
}

static int draw_format(const Widget *widget, Pane pane, int y, int index) {
    const Formats *formats = (const Formats *)widget;
    const Columns *columns = &formats->columns;
    FloatResult result = formats->results[index];
    if (!pane.grid)
        return 1;
    Style style;
    g_autofree char *value = phrase_result(result, columns->error_x - columns->value_x - 2);
    g_autofree char *error = describe_error(result, &formats->given.exact, &style);
    pane_put(pane, 0, y, STYLE_BOLD, result.value.format->name);
    if (float_result_exists(result))
        draw_bits(columns, pane, y, result.value);
    pane_put(pane, columns->value_x, y, STYLE_PLAIN, value);
    // Cut short, -1.3e-15% would lose its exponent.
    bool fits = columns->error_x + text_width(error) <= pane.width;
    pane_put(pane, columns->error_x, y, style, fits ? error : "…");
    return 1;
}

static const char *footnote(const Formats *formats) {
    for (int i = 0; i < formats->count; i++)
        if (float_fields(formats->results[i].value).prefix_bits)
            return _("[ ] is a prefix, which says how many exponent bits follow.");
    return NULL;
}

static int draw(Widget *widget, Pane pane, WidgetMoment moment) {
    Formats *formats = (Formats *)widget;
    int room = pane.height - 1 - part_paragraph_rows(footnote(formats), pane.width);
    bool scrolls = !moment.printed && formats->count > room;
    Columns columns = formats->columns = lay_out(formats, pane.width - 2 * scrolls);
    pane_put(pane, columns.exponent_x - 1 - text_width(_("sign")), 0, STYLE_SIGN, _("sign"));
    pane_put(pane, columns.fraction_x - 1 - text_width(_("exponent")), 0, STYLE_EXPONENT,
             _("exponent"));
    pane_put(pane, columns.fraction_x, 0, STYLE_FRACTION, _("fraction"));
    pane_put(pane, columns.value_x, 0, STYLE_DIM, _("stored"));
    pane_put(pane, columns.error_x, 0, STYLE_DIM, _("error"));
    int y =
        1 + scroller_draw(&formats->scroller, widget, pane_part(pane, 0, 1, pane.width, room),
                          draw_format, formats->count, moment.printed ? SCROLLER_EVERYTHING : 4);
    return y + part_paragraph(pane, 0, y, STYLE_DIM, footnote(formats));
}

static bool handle_key(Widget *widget, Key key, json_t *changes) {
    (void)changes;
    return scroller_key(&((Formats *)widget)->scroller, key);
}

static void list_keys(const Widget *widget, G_GNUC_UNUSED bool focused, GString *hints) {
    scroller_hints(&((const Formats *)widget)->scroller, hints);
}

static void clear(Widget *widget) {
    given_value_clear(&((Formats *)widget)->given);
}

static const WidgetType formats_type = {
    .kind = "formats",
    .size = sizeof(Formats),
    .codec = &spec_codec,
    .load = load,
    .draw = draw,
    .clear = clear,
    .key = handle_key,
    .hints = list_keys,
};
WIDGET_REGISTER(formats_type)
