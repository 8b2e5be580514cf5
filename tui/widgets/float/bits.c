// The bit editor: a float's fields, what each means, its exact value and its error.
#include "kernels/float/print.h"
#include "tui/draw/prose.h"
#include "tui/widgets/float/bit_boxes.h"
#include "tui/widgets/float/phrase.h"
#include "tui/widgets/float/spec.h"
#include "tui/widgets/widget.h"

enum { DETAIL_ROWS = 6, TYPED_WIDTH = 24 };

typedef struct {
    ValueSpec one;
    const char *input;
    bool hide, brief, large, error;
} BitsSpec;

static const Codec spec_codec = RECORD(
    BitsSpec, &(const BitsSpec){.error = true}, FIELD_INLINE(BitsSpec, one, &value_spec_codec),
    FIELD(BitsSpec, input), FIELD(BitsSpec, hide), FIELD(BitsSpec, brief), FIELD(BitsSpec, large),
    FIELD(BitsSpec, error));

typedef struct {
    Widget widget;
    const BitsSpec *spec;
    GivenValue given;
    int cursor;
    bool typing; // digits are being typed, so space, backspace and enter act as they do in text
    BitPlace places[BIT_LIMIT];
} Bits;

static int editable_bits(const Bits *bits) {
    const FloatFormat *format = bits->given.number.value.format;
    return bits->spec->input ? format->width - format->padding : 0;
}

static bool load(Widget *widget, GError **error) {
    Bits *bits = (Bits *)widget;
    bits->spec = widget->description;
    if (!given_value_load(&bits->given, &bits->spec->one, error))
        return false;
    bits->cursor = MIN(bits->cursor, MAX(editable_bits(bits) - 1, 0));
    return true;
}

enum { SIGN, EXPONENT, FRACTION, VALUE, ERROR, BITS, FACT_COUNT };
static const struct {
    const char *label;
    Style style;
} facts[FACT_COUNT] = {{N_("sign"), STYLE_SIGN},         {N_("exponent"), STYLE_EXPONENT},
                       {N_("fraction"), STYLE_FRACTION}, {N_("value"), STYLE_BOLD},
                       {N_("error"), STYLE_DIM},         {N_("bits"), STYLE_DIM}};

static int text_x(void) {
    int widest = 0;
    for (int i = 0; i < FACT_COUNT; i++)
        widest = MAX(widest, text_width(_(facts[i].label)));
    return widest + 2;
}

static Pane labelled(Pane pane, int y, int fact) {
    pane_put(pane, 0, y, facts[fact].style, _(facts[fact].label));
    Pane rest = pane_below(pane, y);
    return pane_part(rest, text_x(), 0, pane.width - text_x(), rest.height);
}

static int draw_fact(Pane pane, int y, int fact, const char *text) {
    return y + prose_draw_text(labelled(pane, y, fact), STYLE_PLAIN, text);
}

static char *explain_exponent(Float x) {
    FloatFields fields = float_fields(x);
    FloatParts parts = float_unpack(x);
    int bias = x.format->bias;
    if (!float_is_finite(x))
        return g_strdup(x.format->encoding == ENCODING_IEEE
                            ? _("all ones, which marks inf or NaN")
                            : _("not used, because this pattern of bits is special"));
    if (x.format->encoding == ENCODING_TAPERED) {
        if (parts.kind == FLOAT_NORMAL)
            return g_strdup_printf(PLURAL("%d, in the %d bit that the prefix asks for",
                                          "%d, in the %d bits that the prefix asks for",
                                          fields.exponent_bits),
                                   parts.exponent, fields.exponent_bits);
        if (parts.kind == FLOAT_ZERO)
            return g_strdup(_("none: the prefix 0000, followed by zeros, means zero"));
        return g_strdup_printf(_("the prefix 0000 makes the last bits an exponent: %d − 23 = %d"),
                               parts.exponent + 23, parts.exponent);
    }
    if (parts.kind != FLOAT_NORMAL)
        return g_strdup_printf(
            _("all zeros, which means no hidden 1 and an exponent of 1 − %d = %d"), bias, 1 - bias);
    return g_strdup_printf(_("the stored %d, minus the bias %d, is %d"), (int)fields.exponent, bias,
                           parts.exponent);
}

static char *significand_text(Float x, int width) {
    FloatParts parts = float_unpack(x);
    g_auto(Exact) significand;
    exact_init(&significand);
    exact_set_binary(&significand, (Binary){.significand = parts.significand,
                                            .exponent = -x.format->fraction_bits});
    return phrase_exact(&significand, width);
}

static int draw_fraction(Pane pane, int y, Float x) {
    FloatFields fields = float_fields(x);
    FloatParts parts = float_unpack(x);
    if (!float_is_finite(x) && x.format->encoding != ENCODING_IEEE)
        return y;
    if (!float_is_finite(x))
        return draw_fact(pane, y, FRACTION,
                         parts.kind == FLOAT_INF ? _("all zeros, so this is inf")
                         : parts.signalling      ? _("not zero, so this is a signalling NaN")
                                                 : _("not zero, so this is NaN: not a number"));
    if (!fields.fraction_bits || (x.format->encoding == ENCODING_TAPERED && !fields.prefix))
        return y;
    g_autoptr(GString) text = g_string_new(parts.kind == FLOAT_NORMAL ? "1." : "0.");
    for (int bit = fields.fraction_bits - 1; bit >= 0; bit--)
        g_string_append_c(text, (fields.fraction >> bit) & 1 ? '1' : '0');
    g_string_append(text, "₂ = ");
    int room = pane.width - text_x() - text_width(text->str);
    g_autofree char *decimal = significand_text(x, MAX(room, 6));
    g_string_append(text, decimal);
    g_autofree char *noted = g_strdup_printf(_("%s, with the hidden 1 in front"), text->str);
    bool fits = parts.kind == FLOAT_NORMAL && text_x() + text_width(noted) <= pane.width;
    return draw_fact(pane, y, FRACTION, fits ? noted : text->str);
}

static int draw_fields(Pane pane, int y, Float x) {
    FloatFields fields = float_fields(x);
    g_autofree char *exponent = explain_exponent(x);
    if (fields.sign_bits)
        y = draw_fact(pane, y, SIGN,
                      float_class(x) == FLOAT_NAN ? _("means nothing in a NaN")
                      : fields.sign               ? _("1 means negative")
                                                  : _("0 means positive"));
    y = draw_fact(pane, y, EXPONENT, exponent);
    return draw_fraction(pane, y, x);
}

// Folds every digit into `rows` rows, or as many digits as fit.
static int draw_value(Pane pane, int y, Float x, int rows) {
    Pane rest = labelled(pane, y, VALUE);
    int width = MAX(rest.width, 1);
    g_autofree char *value = phrase_float(x, CLAMP(rows, 1, 1000 / width + 1) * width);
    if (float_is_finite(x) && float_class(x) != FLOAT_ZERO) {
        g_autofree char *significand = significand_text(x, width);
        g_autofree char *power = phrase_power(float_unpack(x).exponent);
        g_autofree char *product =
            g_strdup_printf("%s%s × %s = ", float_is_negative(x) ? "-" : "", significand, power);
        if (text_width(product) + text_width(value) <= width) {
            pane_put(rest, pane_put(rest, 0, 0, STYLE_PLAIN, product), 0, STYLE_BOLD, value);
            return y + 1;
        }
    }
    glong length = g_utf8_strlen(value, -1);
    for (glong from = 0; from < length; from += width) {
        g_autofree char *line = g_utf8_substring(value, from, MIN(from + width, length));
        pane_put(pane, text_x(), y++, STYLE_BOLD, line);
    }
    return y;
}

static char *explain_error(const GivenValue *given) {
    FloatResult result = given->conversion.round.result;
    if (given->conversion.pattern)
        return g_strdup(_("none, because this was given as a bit pattern"));
    if (!result.flags)
        return g_strdup(_("none: the number is stored exactly"));
    g_autofree char *typed = phrase_exact(&given->exact, TYPED_WIDTH);
    g_autofree char *ulps = phrase_ulps(result.value, &given->exact);
    g_autofree char *percent = phrase_percent(result.value, &given->exact);
    g_autofree char *distance = phrase_distance(result.value, &given->exact);
    const char *format = result.value.format->name;
    if (result.flags & FLAG_OVERFLOW && float_is_finite(result.value))
        return g_strdup_printf(_("overflow: too large for %s, so it becomes the largest value"),
                               format);
    if (result.flags & FLAG_OVERFLOW)
        return g_strdup_printf(_("overflow: too large for %s, so it becomes %s"), format,
                               float_class(result.value) == FLOAT_INF ? "inf" : "NaN");
    if (!ulps || !percent || !distance)
        return g_strdup_printf(_("%s cannot hold the number as typed"), format);
    return g_strdup_printf(phrase_side(result.value, &given->exact) > 0
                               ? _("higher than %s by %s, which is %s ULP or %s")
                               : _("lower than %s by %s, which is %s ULP or %s"),
                           typed, distance, ulps, percent);
}

static int draw(Widget *widget, Pane pane, WidgetMoment moment) {
    Bits *bits = (Bits *)widget;
    Float x = bits->given.number.value;
    bool hidden = bits->spec->hide, brief = bits->spec->brief;
    bool large = moment.large || (!moment.printed && (hidden || bits->spec->large));
    int large_rows = large ? pane.height - (hidden || brief ? 1 : DETAIL_ROWS) : 0;
    int cursor = editable_bits(bits) && !moment.printed ? bits->cursor : -1;
    int y = bit_boxes_draw(pane, x, large_rows, cursor, moment.focused, bits->places);
    if (hidden)
        return y;
    if (brief)
        return draw_value(pane, y, x, 1);
    y = draw_fields(pane, y, x);
    y = draw_value(pane, y, x, moment.printed ? G_MAXINT : pane.height - y - 2);
    if (bits->given.number.text && bits->spec->error) {
        g_autofree char *error = explain_error(&bits->given);
        y = draw_fact(pane, y, ERROR, error);
    }
    g_autofree char *pattern = float_text_bits(x);
    static const char *const classes[] = {[FLOAT_ZERO] = N_("zero"),
                                          [FLOAT_SUBNORMAL] = N_("subnormal"),
                                          [FLOAT_NORMAL] = N_("normal"),
                                          [FLOAT_INF] = N_("inf"),
                                          [FLOAT_NAN] = N_("nan")};
    g_autofree char *stored =
        g_strdup_printf(_("%s in %s (%s)"), pattern, x.format->name, _(classes[float_class(x)]));
    return draw_fact(pane, y, BITS, stored);
}

static bool click(Bits *bits, Key key) {
    int x = key.x - bits->widget.pane.x, y = key.y - bits->widget.pane.y;
    for (int i = 0; i < editable_bits(bits); i++) {
        BitPlace at = bits->places[i];
        if (x >= at.x && x < at.x + at.width && y >= at.y && y < at.y + at.height) {
            bits->cursor = i;
            return true;
        }
    }
    return false;
}

static uint64_t cursor_bit(const Bits *bits) {
    return UINT64_C(1) << (bits->given.number.value.format->width - 1 - bits->cursor);
}

static bool handle_key(Widget *widget, Key key, json_t *changes) {
    Bits *bits = (Bits *)widget;
    Float x = bits->given.number.value;
    int count = editable_bits(bits);
    uint32_t code = key.code;
    if (!count || (code == KEYS_CLICK && !click(bits, key)))
        return false;
    if (bits->typing && (code == ' ' || code == KEYS_BACKSPACE)) {
        bits->cursor = (bits->cursor + (code == ' ' ? 0 : count - 1)) % count;
        return true;
    }
    bool ends_typing = bits->typing && code == KEYS_ENTER;
    bits->typing = code == '0' || code == '1';
    if (ends_typing)
        return false;
    switch (code) {
    case '0':
    case '1':
        x.bits = code == '1' ? x.bits | cursor_bit(bits) : x.bits & ~cursor_bit(bits);
        bits->cursor = (bits->cursor + 1) % count;
        break;
    case KEYS_LEFT:
    case KEYS_RIGHT:
        bits->cursor = (bits->cursor + (key.code == KEYS_LEFT ? count - 1 : 1)) % count;
        return true;
    case KEYS_HOME:
    case KEYS_END:
        bits->cursor = key.code == KEYS_HOME ? 0 : count - 1;
        return true;
    case KEYS_UP:
    case KEYS_DOWN:
        x = key.code == KEYS_UP ? float_next(x) : float_previous(x);
        break;
    case KEYS_CLICK:
    case KEYS_ENTER:
        x.bits ^= cursor_bit(bits);
        break;
    default:
        return false;
    }
    input_set_float(bits->spec->input, x, bits->given.number.rounding, bits->spec->hide, changes);
    return true;
}

static void list_keys(const Widget *widget, bool focused, GString *hints) {
    const Bits *bits = (const Bits *)widget;
    if (!editable_bits(bits))
        return;
    if (focused) {
        hints_add(hints, "0 1", _("set"));
        hints_add(hints, "← →", _("bit"));
    }
    if (focused && !bits->typing)
        hints_add(hints, "enter", _("flip"));
    hints_add(hints, "↑ ↓", _("next float"));
}

static void clear(Widget *widget) {
    given_value_clear(&((Bits *)widget)->given);
}

static const WidgetType bits_type = {
    .kind = "bits",
    .size = sizeof(Bits),
    .codec = &spec_codec,
    .load = load,
    .draw = draw,
    .clear = clear,
    .key = handle_key,
    .hints = list_keys,
};
WIDGET_REGISTER(bits_type)
