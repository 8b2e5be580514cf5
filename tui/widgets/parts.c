#include "tui/widgets/parts.h"

#include "kernels/float/quantity.h"
#include "tui/draw/prose.h"

static bool read_wording(Decoder *decoder, const json_t *json, void *value, GError **error) {
    if (!data_is_real(json))
        return decode_into(decoder, &text_codec, json, value, error);
    char *digits = json_is_integer(json)
                       ? g_strdup_printf("%lld", (long long)json_integer_value(json))
                       : real_text(data_to_real(json));
    *(const char **)value = decoder_own(decoder, digits);
    return true;
}

static json_t *write_wording(const void *value) {
    return encode(&text_codec, value);
}

static const Codec wording_codec = {sizeof(char *), .read = read_wording, .write = write_wording};
static const Codec styled_codec = RECORD(Label, NULL, FIELD_OF(Label, text, &wording_codec),
                                         FIELD_POINTER(Label, style, &style_codec));

static bool read_label(Decoder *decoder, const json_t *json, void *value, GError **error) {
    if (json_is_string(json) || data_is_real(json))
        return read_wording(decoder, json, &((Label *)value)->text, error);
    return decode_into(decoder, &styled_codec, json, value, error);
}

static json_t *write_label(const void *value) {
    return encode(&styled_codec, value);
}

const Codec label_codec = {sizeof(Label), .defaults = &(const Label){.text = ""},
                           .read = read_label, .write = write_label};

Label label_at(Labels labels, int index) {
    return index < labels.count ? labels.items[index] : (Label){.text = ""};
}

static const Codec align_names = ENUMERATION(Align, "left", "right", "centre", "point");

static bool read_align(Decoder *decoder, const json_t *json, void *value, GError **error) {
    *(Align *)value = ALIGN_CENTRE;
    return g_strcmp0(json_string_value(json), "center") == 0 ||
           decode_into(decoder, &align_names, json, value, error);
}

static json_t *write_align(const void *value) {
    return encode(&align_names, value);
}

const Codec align_codec = {sizeof(Align), .read = read_align, .write = write_align};

int part_paragraph(Pane pane, int x, int y, Style style, const char *text) {
    return text ? prose_draw_text(pane_part(pane, x, y, pane.width, pane.height), style, text) : 0;
}

int part_paragraph_rows(const char *text, int width) {
    return part_paragraph((Pane){.width = width}, 0, 0, STYLE_PLAIN, text);
}

void legend_add(Legend *legend, Style symbol_style, const char *symbol, Style style,
                const char *meaning) {
    enum { GAP = 3 };
    int indent = *symbol ? text_width(symbol) + 1 : 0, width = indent + text_width(meaning);
    if (legend->x > 0 && legend->x + width > legend->pane.width) {
        legend->x = 0;
        legend->y++;
    }
    pane_put(legend->pane, legend->x, legend->y, symbol_style, symbol);
    int rows = part_paragraph(legend->pane, legend->x + indent, legend->y, style, meaning);
    legend->y += MAX(rows - 1, 0);
    legend->x += width + GAP;
}

int legend_rows(const Legend *legend) {
    return legend->y + (legend->x > 0);
}

bool part_clicked(const Widget *widget, Key key) {
    Pane pane = widget->pane;
    return key.code == KEYS_CLICK && key.x >= pane.x && key.x < pane.x + pane.width &&
           key.y >= pane.y && key.y < pane.y + pane.height;
}
