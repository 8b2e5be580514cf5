#include "tui/page/page.h"

#include "kernels/base/language.h"
#include "kernels/float/quantity.h"
#include "tui/draw/prose.h"

// Long lines are hard to read, however wide the terminal.
enum { PROSE_WIDTH = 100, SCRATCH_ROWS = 400, BAR_WIDTH = 40 };
// A picture is not squeezed below this for the sake of what can scroll away.
enum { PICTURE_ROWS = 14 };

typedef struct {
    Part part;
    Pane pane;
} Place;

GArray *page_places_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Place));
}

void page_place(PageControls *controls, Part part, Pane pane) {
    if (controls->places && pane.grid)
        g_array_append_vals(controls->places, &(Place){part, pane}, 1);
}

Part page_part_at(const PageControls *controls, int x, int y) {
    for (guint i = 0; i < controls->places->len; i++) {
        Place place = g_array_index(controls->places, Place, i);
        if (x >= place.pane.x && x < place.pane.x + place.pane.width && y >= place.pane.y &&
            y < place.pane.y + place.pane.height)
            return place.part;
    }
    return (Part){0};
}

int page_row_of(const PageControls *controls, Part part) {
    for (guint i = 0; i < controls->places->len; i++) {
        Place place = g_array_index(controls->places, Place, i);
        if (place.part.kind == part.kind && place.part.index == part.index)
            return place.pane.y;
    }
    return -1;
}

bool page_focused(const PageControls *controls, Part part) {
    return controls->focus.kind == part.kind && controls->focus.index == part.index;
}

static int draw_running(const Visit *visit, Pane pane) {
    JobProgress report = worker_progress(visit->worker);
    int x = pane_put(pane, 0, 0, STYLE_ACCENT | STYLE_BOLD, _("Running…")) + 1;
    double fraction = report.fraction;
    if (fraction >= 0) {
        int width = MIN(BAR_WIDTH, pane.width / 3), full = (int)(MIN(fraction, 1) * width);
        x = pane_repeat(pane, x, 0, full, STYLE_ACCENT, "█");
        x = pane_repeat(pane, x, 0, width - full, STYLE_RULE, "░");
        g_autofree char *share = percent_text((int)(MIN(fraction, 1) * 100) / 100.0);
        x = pane_printf(pane, x, 0, STYLE_PLAIN, " %4s ", share);
    }
    pane_put_fitted(pane, x, 0, pane.width - x, STYLE_DIM, report.note ?: "");
    return 1;
}

static int draw_kernel_status(const Visit *visit, Pane pane) {
    const char *failure = visit->page->failure;
    if (visit->job)
        return draw_running(visit, pane);
    return failure ? prose_draw_text(pane, STYLE_WARN, failure) : 0;
}

static int draw_picture(const Visit *visit, const PageControls *controls, Pane pane) {
    bool moving = controls->moving && !visit->page->settled;
    WidgetMoment moment = {.stage = visit_picture_stage(visit),
                           .frame = moving ? controls->frame : FRAME_SETTLED,
                           .focused = controls->focus.kind == PART_PICTURE,
                           .large = controls->large};
    return visit_picture(visit) ? widget_draw(visit_picture(visit), pane, moment) : 0;
}

static int measure_picture(const Visit *visit, const PageControls *controls, int width, int room) {
    g_autoptr(Grid) scratch = grid_new(width, CLAMP(room, 1, SCRATCH_ROWS));
    return draw_picture(visit, controls, grid_pane(scratch));
}

// The tallest of the stages' texts, so that the picture below stays where it is.
static int measure_all_texts(const Visit *visit, Pane ruler) {
    int most = 0;
    for (int i = 0; i < visit->page->texts.count; i++) {
        int rows = prose_draw(ruler, 0, visit->page->texts.items[i]);
        most = MAX(most, rows);
    }
    return most;
}

typedef enum {
    ASKED_TEXT,
    ASKED_PICTURE,
    TEXT, // the stage's own, which after an answer is the explanation
    INPUTS,
    PICTURE,
    STATUS,
    QUESTION,
    VERDICT,
    FEEDBACK,
    BAND_COUNT,
} Band;

static const Band ASKING[BAND_COUNT] = {ASKED_TEXT, ASKED_PICTURE, TEXT,    INPUTS,  PICTURE,
                                        STATUS,     QUESTION,      VERDICT, FEEDBACK};
static const Band SAME_PICTURE[BAND_COUNT] = {ASKED_TEXT, ASKED_PICTURE, INPUTS, PICTURE, STATUS,
                                              QUESTION,   VERDICT,       TEXT,   FEEDBACK};
static const Band NEW_PICTURE[BAND_COUNT] = {ASKED_TEXT, ASKED_PICTURE, QUESTION, VERDICT, TEXT,
                                             INPUTS,     PICTURE,       STATUS,   FEEDBACK};

typedef struct {
    const Band *order;
    int rows[BAND_COUNT];
    bool spaced[BAND_COUNT]; // it has a blank row above, unless it is empty or comes first
    int picture_room;
    bool brief;
    Grid *asked; // the question's picture, which is only looked at
} Layout;

// With BAND_COUNT, the row after the last band.
static int row_of(const Layout *layout, Band wanted) {
    int y = 0;
    for (const Band *band = layout->order; band < layout->order + BAND_COUNT; band++) {
        y += y > 0 && layout->rows[*band] > 0 && layout->spaced[*band];
        if (*band == wanted)
            break;
        y += layout->rows[*band];
    }
    return y;
}

static int total_rows(const Layout *layout) {
    return row_of(layout, BAND_COUNT);
}

// The rows from the top of what goes with the answer: its picture, or else its question.
static int answer_rows(const Layout *layout) {
    return total_rows(layout) - row_of(layout, layout->order == SAME_PICTURE ? INPUTS : QUESTION);
}

static int draw_asked(const Visit *visit, const PageControls *controls, Layout *layout, int width,
                      int room) {
    WidgetMoment still = {widget_stage_count(visit->asked) - 1, FRAME_SETTLED,
                          .large = controls->large};
    grid_free(layout->asked);
    layout->asked = grid_new(width, MIN(room, SCRATCH_ROWS));
    return widget_draw(visit->asked, grid_pane(layout->asked), still);
}

// Two pictures share the spare rows.
static void place_pictures(const Visit *visit, const PageControls *controls, Layout *layout,
                           int width, int room) {
    if (visit->asked) {
        int share = MAX((room - total_rows(layout)) / 2 - 1, PICTURE_ROWS);
        int rows = draw_asked(visit, controls, layout, width, share);
        layout->rows[ASKED_PICTURE] =
            rows > share ? draw_asked(visit, controls, layout, width, rows) : rows;
    }
    int spare = room - total_rows(layout) - 1;
    if (visit->page->asked)
        spare = MAX(spare, MIN(room - answer_rows(layout) - 1, PICTURE_ROWS));
    layout->rows[PICTURE] = measure_picture(visit, controls, width, spare);
    layout->picture_room = MAX(spare, layout->rows[PICTURE]);
}

static Layout measure(const Visit *visit, PageControls *controls, int width, bool brief) {
    const Asked *asked = visit->page->asked;
    Pane ruler = {.width = width}, prose = {.width = MIN(width, PROSE_WIDTH)};
    Layout layout = {.order = !asked                 ? ASKING
                              : visit->page->settled ? SAME_PICTURE
                                                     : NEW_PICTURE,
                     .rows = {[ASKED_TEXT] = asked ? prose_draw(prose, 0, asked->text) : 0,
                              [TEXT] = measure_all_texts(visit, prose),
                              [INPUTS] = page_draw_inputs(visit, controls, ruler),
                              [STATUS] = draw_kernel_status(visit, prose),
                              [QUESTION] = page_draw_question(visit, controls, prose, brief),
                              [VERDICT] = page_draw_verdict(visit, prose),
                              [FEEDBACK] = page_draw_feedback(visit, controls, prose)},
                     .brief = brief};
    for (Band band = 0; band < BAND_COUNT; band++)
        layout.spaced[band] = true;
    layout.spaced[VERDICT] = layout.rows[QUESTION] == 0;
    layout.spaced[FEEDBACK] = asked || layout.rows[QUESTION] == 0;
    return layout;
}

// On a short screen, an answered question keeps its options only in rows that nothing else wants.
static void restore_options(const Visit *visit, PageControls *controls, Layout *layout, int width,
                            int room) {
    int rows = page_draw_question(visit, controls, (Pane){.width = MIN(width, PROSE_WIDTH)}, false);
    if (answer_rows(layout) + rows - layout->rows[QUESTION] > room)
        return;
    layout->rows[QUESTION] = rows;
    layout->spaced[VERDICT] = rows == 0;
    layout->brief = false;
}

// Offers the picture what is left with full spacing, then gives up gaps until the page fits.
static Layout lay_out(const Visit *visit, PageControls *controls, int width, int room) {
    bool answered = visit->page->asked;
    Layout layout = measure(visit, controls, width, answered && room < 2 * PICTURE_ROWS);
    place_pictures(visit, controls, &layout, width, room);
    if (layout.brief)
        restore_options(visit, controls, &layout, width, room);
    int (*wanted)(const Layout *) = answered ? answer_rows : total_rows;
    static const Band dispensable[] = {INPUTS, STATUS, FEEDBACK, QUESTION, TEXT, PICTURE};
    for (size_t i = 0; i < G_N_ELEMENTS(dispensable) && wanted(&layout) > room; i++)
        layout.spaced[dispensable[i]] = false;
    if (wanted(&layout) > room)
        layout.rows[TEXT] =
            prose_draw((Pane){.width = MIN(width, PROSE_WIDTH)}, STYLE_PLAIN, visit_text(visit));
    return layout;
}

// An answer is shown from its question down, but never so that the explanation is out of view.
// Its later stages, and a reply at the foot of a page, need the end of the page instead.
static PageRows count_rows(const Visit *visit, const Layout *layout, int room) {
    const int *rows = layout->rows;
    int all = total_rows(layout), last_first = MAX(all - room, 0), text = row_of(layout, TEXT);
    if (!visit->page->asked)
        return (PageRows){all, all, rows[FEEDBACK] > 0 ? last_first : 0};
    int first = MAX(row_of(layout, QUESTION), MIN(text + rows[TEXT] - room, text));
    if (visit->stage > 0 || rows[FEEDBACK] > 0)
        first = rows[FEEDBACK] > 0 ? last_first : text;
    return (PageRows){all, rows[VERDICT] + rows[TEXT] + rows[PICTURE] + rows[STATUS],
                      MIN(first, last_first)};
}

PageRows page_draw(const Visit *visit, PageControls *controls, Pane pane, int room) {
    if (controls->places)
        g_array_set_size(controls->places, 0);
    Layout layout = lay_out(visit, controls, pane.width, room);
    g_autoptr(Grid) asked = layout.asked;
    Pane bands[BAND_COUNT];
    for (Band band = 0; band < BAND_COUNT; band++) {
        bool wide = band == INPUTS || band == PICTURE || band == ASKED_PICTURE;
        bands[band] =
            pane_part(pane, 0, row_of(&layout, band),
                      wide ? pane.width : MIN(pane.width, PROSE_WIDTH), layout.rows[band]);
    }
    if (visit->page->asked)
        prose_draw(bands[ASKED_TEXT], STYLE_PLAIN, visit->page->asked->text);
    if (asked)
        pane_copy(bands[ASKED_PICTURE],
                  pane_part(grid_pane(asked), 0, 0, pane.width, layout.rows[ASKED_PICTURE]));
    page_place(controls, (Part){PART_PICTURE, 0}, bands[PICTURE]);
    prose_draw(bands[TEXT], STYLE_PLAIN, visit_text(visit));
    draw_picture(visit, controls,
                 pane_part(pane, 0, bands[PICTURE].y - pane.y, pane.width, layout.picture_room));
    page_draw_inputs(visit, controls, bands[INPUTS]);
    draw_kernel_status(visit, bands[STATUS]);
    page_draw_question(visit, controls, bands[QUESTION], layout.brief);
    page_draw_verdict(visit, bands[VERDICT]);
    page_draw_feedback(visit, controls, bands[FEEDBACK]);
    return count_rows(visit, &layout, room);
}
