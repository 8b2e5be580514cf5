// Replays the drawing operations that a lesson recorded, one list for each frame.
#include "tui/widgets/canvas.h"

#include "tui/widgets/chart/dots.h"

enum { WIDTH_LIMIT = 250, HEIGHT_LIMIT = 100 };
enum { FAR = 1000 }; // places are held within this of the corner, which bounds every loop
enum { NORTH = 1, EAST = 2, SOUTH = 4, WEST = 8 };

static const Codec shape_codec = ENUMERATION(StrokeShape, "text", "box", "fill", "line", "arrow");
static const Codec stroke_codec =
    RECORD(Stroke, (&(const Stroke){.x = 1, .y = 1, .text = ""}),
           FIELD_OF(Stroke, op, &shape_codec, .required = true), FIELD(Stroke, x), FIELD(Stroke, y),
           FIELD(Stroke, to_x), FIELD(Stroke, to_y), FIELD(Stroke, width), FIELD(Stroke, height),
           FIELD(Stroke, text), FIELD_OF(Stroke, style, &style_codec),
           FIELD_OF(Stroke, align, &align_codec));
static const Codec frame_codec = LIST_OF(&stroke_codec);
static const Codec spec_codec = RECORD(
    CanvasSpec, NULL, FIELD(CanvasSpec, width, .required = true, .low = 1, .high = WIDTH_LIMIT),
    FIELD(CanvasSpec, height, .required = true, .low = 1, .high = HEIGHT_LIMIT),
    FIELD_LIST(CanvasSpec, frames, &frame_codec));

typedef struct {
    Pane pane;
    uint8_t *arms; // which ways the line in each cell goes, so that lines that meet are joined
    Dots *dots;
    Style style;
} Pen;

static uint8_t *arms_at(const Pen *pen, int x, int y) {
    bool inside = x >= 0 && x < pen->pane.width && y >= 0 && y < pen->pane.height;
    return inside ? &pen->arms[y * pen->pane.width + x] : NULL;
}

static void put_text(const Pen *pen, int x, int y, const char *text) {
    int end = pane_put(pen->pane, x, y, pen->style, text);
    for (x = MAX(x, 0); x < end && arms_at(pen, x, y); x++)
        *arms_at(pen, x, y) = 0;
}

static void put_arms(const Pen *pen, int x, int y, int arms) {
    static const char *const glyphs[] = {"·", "│", "─", "└", "│", "│", "┌", "├",
                                         "─", "┘", "─", "┴", "┐", "┤", "┬", "┼"};
    uint8_t *cell = arms_at(pen, x, y);
    if (cell)
        arms = *cell |= arms;
    pane_put(pen->pane, x, y, pen->style, glyphs[arms]);
}

static void draw_level(const Pen *pen, int x0, int x1, int y) {
    int left = MIN(x0, x1), right = MAX(x0, x1);
    for (int x = left; x <= right; x++)
        put_arms(pen, x, y, (x > left ? WEST : 0) | (x < right ? EAST : 0));
}

static void draw_upright(const Pen *pen, int x, int y0, int y1) {
    int top = MIN(y0, y1), bottom = MAX(y0, y1);
    for (int y = top; y <= bottom; y++)
        put_arms(pen, x, y, (y > top ? NORTH : 0) | (y < bottom ? SOUTH : 0));
}

static void draw_box(const Pen *pen, int x, int y, int width, int height, const char *title) {
    if (width < 1 || height < 1)
        return;
    draw_level(pen, x, x + width - 1, y);
    draw_level(pen, x, x + width - 1, y + height - 1);
    draw_upright(pen, x, y, y + height - 1);
    draw_upright(pen, x + width - 1, y, y + height - 1);
    g_autofree char *padded = g_strdup_printf(" %s ", title);
    if (*title)
        put_text(pen, x + 1, y, text_width(padded) <= width - 2 ? padded : title);
}

static void draw_fill(const Pen *pen, int x, int y, int width, int height, const char *glyph) {
    int size = MAX(text_width(glyph), 1);
    // One cell past each edge is enough for a fill that overflows to be noticed.
    int right = MIN(x + width, pen->pane.width + size),
        bottom = MIN(y + height, pen->pane.height + 1);
    for (int row = MAX(y, -1); row < bottom; row++)
        for (int column = MAX(x, -size); column + size <= right; column += size)
            put_text(pen, column, row, glyph);
}

static void draw_line(const Pen *pen, int x0, int y0, int x1, int y1) {
    if (y0 == y1) {
        draw_level(pen, x0, x1, y0);
    } else if (x0 == x1) {
        draw_upright(pen, x0, y0, y1);
    } else {
        dots_line(pen->dots, x0, y0, x1, y1, pen->style);
        dots_flush(pen->dots, pen->pane);
    }
}

// An arrow that is neither level nor upright goes across, and then up or down.
static void draw_arrow(const Pen *pen, int x0, int y0, int x1, int y1) {
    if (x0 != x1)
        draw_level(pen, x0, x1, y0);
    if (y0 != y1)
        draw_upright(pen, x1, y0, y1);
    const char *sideways = x1 < x0 ? "◀" : "▶", *upright = y1 < y0 ? "▲" : "▼";
    put_text(pen, x1, y1, y0 == y1 ? sideways : upright);
}

static void draw_text(const Pen *pen, int x, int y, const char *text, Align align) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", FAR);
    for (int i = 0; lines[i]; i++) {
        int width = text_width(lines[i]), shift = 0;
        if (align == ALIGN_RIGHT)
            shift = width - 1;
        else if (align == ALIGN_CENTRE)
            shift = width / 2;
        put_text(pen, x - shift, y + i, lines[i]);
    }
}

static int cell_of(int place) {
    return CLAMP(place, -FAR, FAR) - 1;
}

static void perform(Pen *pen, const Stroke *stroke) {
    int x = cell_of(stroke->x), y = cell_of(stroke->y);
    int width = CLAMP(stroke->width, 0, FAR), height = CLAMP(stroke->height, 0, FAR);
    pen->style = stroke->style;
    switch (stroke->op) {
    case DRAW_TEXT:
        draw_text(pen, x, y, stroke->text, stroke->align);
        break;
    case DRAW_BOX:
        draw_box(pen, x, y, width, height, stroke->text);
        break;
    case DRAW_FILL:
        draw_fill(pen, x, y, width, height, *stroke->text ? stroke->text : "█");
        break;
    case DRAW_LINE:
        draw_line(pen, x, y, cell_of(stroke->to_x), cell_of(stroke->to_y));
        break;
    case DRAW_ARROW:
        draw_arrow(pen, x, y, cell_of(stroke->to_x), cell_of(stroke->to_y));
        break;
    }
}

static int canvas_frame_count(const Widget *widget, G_GNUC_UNUSED int stage) {
    return MAX(((const CanvasSpec *)widget->description)->frames.count, 1);
}

static int canvas_draw(Widget *widget, Pane pane, WidgetMoment moment) {
    const CanvasSpec *spec = widget->description;
    if (spec->frames.count == 0)
        return spec->height;
    Pane area = pane_part(pane, 0, 0, MIN(spec->width, pane.width), spec->height);
    g_autofree uint8_t *arms = g_malloc0((size_t)spec->width * spec->height);
    g_autoptr(Dots) dots = dots_new(spec->width, spec->height);
    Pen pen = {.pane = area, .arms = arms, .dots = dots};
    Frame frame = spec->frames.items[CLAMP(moment.frame, 0, spec->frames.count - 1)];
    for (int i = 0; i < frame.count; i++)
        perform(&pen, &frame.items[i]);
    return spec->height;
}

static const WidgetType canvas_type = {
    .kind = "canvas",
    .size = sizeof(Widget),
    .codec = &spec_codec,
    .draw = canvas_draw,
    .frame_count = canvas_frame_count,
};
WIDGET_REGISTER(canvas_type)
