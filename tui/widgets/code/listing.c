#include "tui/widgets/code/listing.h"

#include "kernels/base/bom.h"
#include "lua/comments.h"
#include "tui/draw/wrap.h"

#include <string.h>

enum { TAB_WIDTH = 4 };

static bool read_place(Decoder *decoder, const json_t *json, void *value, GError **error) {
    LinePlace *place = value;
    *place = (LinePlace){.given = true, .text = json_string_value(json)};
    if (json_is_number(json))
        place->number = (int)CLAMP(json_number_value(json), 0, LISTING_LINE_LIMIT + 1);
    return place->text || json_is_number(json) ||
           decoder_fail(decoder, error, _("must be a line's number, or text that the line holds"));
}

const Codec language_codec = ENUMERATION(Language, "cuda", "c", "ptx", "text");
const Codec line_place_codec = {sizeof(LinePlace), .read = read_place};
const Codec line_range_codec = RECORD(LineRange, NULL, FIELD_OF(LineRange, from, &line_place_codec),
                                      FIELD_OF(LineRange, to, &line_place_codec));

void listing_clear(Listing *listing) {
    g_free(listing->text);
    g_strfreev(listing->written);
    g_free(listing->styles);
    g_free(listing->lines);
    *listing = (Listing){0};
}

// Drops a byte-order mark and carriage returns, and turns tabs into spaces. nvcc pads operands
// with a tab that lines nothing up, so that one is dropped too.
static char *tidy(const char *source, Language language) {
    GString *text = g_string_new(NULL);
    size_t line_start = 0;
    for (source += bom_length(source); *source; source++) {
        if (*source == '\t' && language == LANGUAGE_PTX && text->len > line_start)
            g_string_append(text, source[-1] == ' ' ? "" : " ");
        else if (*source == '\t')
            g_string_append_len(text, "    ", TAB_WIDTH - (text->len - line_start) % TAB_WIDTH);
        else if (*source != '\r')
            g_string_append_c(text, *source);
        if (*source == '\n')
            line_start = text->len;
    }
    return g_strchomp(g_string_free(text, FALSE));
}

bool listing_load(Listing *listing, const char *source, Language language, GError **error) {
    listing_clear(listing);
    size_t size = 0, lines = 1;
    for (; source[size]; size++)
        lines += source[size] == '\n';
    if (size > LISTING_BYTE_LIMIT || lines > LISTING_LINE_LIMIT)
        return fail(error, _("the limit is %d lines and 1 MB of source"), LISTING_LINE_LIMIT);
    g_autofree char *written = tidy(source, language);
    bool is_kernel = language == LANGUAGE_CUDA || language == LANGUAGE_C;
    listing->written = g_strsplit(written, "\n", -1);
    for (char **line = listing->written; *line; line++)
        g_strstrip(*line);
    listing->text = is_kernel ? comments_translate(written) : g_steal_pointer(&written);
    listing->styles = g_new0(Style, strlen(listing->text) + 1);
    listing->lines = g_new(Line, lines);
    highlight(listing->text, language, listing->styles);
    for (char *start = listing->text, *next; *start; start = next) {
        char *end = start + strcspn(start, "\n");
        next = end + (*end != '\0');
        *end = '\0';
        size_t indent = strspn(g_strchomp(start), " ");
        listing->lines[listing->count++] = (Line){
            .text = start + indent,
            .styles = listing->styles + (start - listing->text) + indent,
            .indent = (int)indent,
            .width = text_width(start + indent),
        };
    }
    return true;
}

const Line *listing_line(const Listing *listing, int number) {
    static const Line blank = {.text = ""};
    return number >= 1 && number <= listing->count ? &listing->lines[number - 1] : &blank;
}

bool listing_place(const Listing *listing, LinePlace place, int start, int *number,
                   GError **error) {
    if (place.given)
        *number = place.number;
    if (!place.text)
        return true;
    for (*number = MAX(start, 1); *number <= listing->count; ++*number)
        if (strstr(listing->written[*number - 1], place.text))
            return true;
    return fail(error, _("no line from %d on holds \"%s\""), MAX(start, 1), place.text);
}

bool listing_range(const Listing *listing, LineRange range, int *from, int *to, GError **error) {
    *from = 1;
    *to = listing->count;
    if (!listing_place(listing, range.from, 1, from, error) ||
        !listing_place(listing, range.to, *from, to, error))
        return false;
    *from = MAX(*from, 1);
    *to = CLAMP(*to, *from - 1, MAX(listing->count, *from - 1));
    return true;
}

int listing_margin(const Listing *listing, int from, int to) {
    int margin = G_MAXINT;
    for (int number = from; number <= to; number++)
        if (listing_line(listing, number)->width > 0)
            margin = MIN(margin, listing_line(listing, number)->indent);
    return margin == G_MAXINT ? 0 : margin;
}

int listing_number_width(int last) {
    int width = 1;
    while ((last /= 10) > 0)
        width++;
    return width;
}

// Deep indentation gives way before the line is wrapped.
static int indent_within(const Line *line, int width, int margin) {
    return MIN(MAX(line->indent - margin, 0), MAX(width - line->width, MAX(width, 0) / 5));
}

static Style tinted(Style style, Style tint) {
    return tint & STYLE_ROLE_MASK ? tint : style | tint;
}

int line_draw(const Line *line, Pane pane, int x, int y, int margin, Style tint) {
    size_t size = strlen(line->text);
    g_autofree Style *styles = g_new(Style, size + 1);
    for (size_t i = 0; i < size; i++)
        styles[i] = tinted(line->styles[i], tint);
    x += indent_within(line, pane.width - x, margin);
    int rows = wrap_draw(pane, x, y, line->text, styles);
    return MAX(rows, 1);
}

int line_rows(const Line *line, int width, int margin) {
    if (indent_within(line, width, margin) + line->width <= width)
        return 1;
    return line_draw(line, (Pane){.width = width}, 0, 0, margin, STYLE_PLAIN);
}

void line_draw_cut(const Line *line, Pane pane, int x, int y, int margin, Style tint) {
    int room = pane.width - x - indent_within(line, pane.width - x, margin);
    if (line->width <= room) {
        line_draw(line, pane, x, y, margin, tint);
        return;
    }
    g_autoptr(Grid) whole = grid_new(MAX(room, 0) + 2, 1);
    for (int from = 0, to = 0, end = 0; line->text[from] && end < room; from = to) {
        while (line->text[to] && line->styles[to] == line->styles[from])
            to++;
        g_autofree char *run = g_strndup(line->text + from, to - from);
        end = pane_put(grid_pane(whole), end, 0, tinted(line->styles[from], tint), run);
    }
    int kept = room - text_width("…");
    pane_copy(pane_part(pane, pane.width - room, y, kept, 1),
              pane_part(grid_pane(whole), 0, 0, kept, 1));
    pane_put(pane, pane.width - room + kept, y, STYLE_DIM, "…");
}
