// The lane view: one warp, a move at a time, from the simulator's trace.
#include "tui/widgets/lanes/lanes.h"

#include "tui/widgets/lanes/schedule.h"
#include "tui/widgets/lanes/story.h"
#include "tui/widgets/parts.h"

#include <string.h>

enum { LEAST_CODE_ROWS = 5, GOOD_CODE_ROWS = 8, PRINTED_ROWS = 26, MOST_HISTORY_ROWS = 13 };
enum { MOST_DIGITS = 12, SAMPLED_MOVES = 200 };

static const Codec landmark_codec = ENUMERATION(int, "race", "end", "fault");

static bool read_opening(Decoder *decoder, const json_t *json, void *value, GError **error) {
    Opening *opening = value;
    bool numbered = json_is_number(json);
    if (!decode_into(decoder, numbered ? &int_codec : &landmark_codec, json, &opening->move, error))
        return false;
    opening->kind = numbered ? OPEN_AT_MOVE : OPEN_AT_RACE + opening->move;
    return true;
}

static const Codec opening_codec = {sizeof(Opening), .read = read_opening};
static const Codec ending_codec = ENUMERATION(Ending, "finished", "stopped", "right", "wrong");
static const Codec names_codec = LIST_OF(&text_codec), script_codec = LIST_OF(&lane_mask_codec);
static const Codec spec_codec = RECORD(
    LanesSpec, (&(const LanesSpec){.source = "", .ptx = ""}),
    FIELD_OF(LanesSpec, trace, &trace_codec, .required = true), FIELD(LanesSpec, source),
    FIELD(LanesSpec, ptx), FIELD(LanesSpec, lockstep), FIELD_OF(LanesSpec, ending, &ending_codec),
    FIELD_INLINE(LanesSpec, range, &line_range_codec), FIELD_OF(LanesSpec, at, &opening_codec),
    FIELD_POINTER(LanesSpec, arrays, &names_codec), FIELD(LanesSpec, input),
    FIELD_POINTER(LanesSpec, script, &script_codec));

static void lanes_clear(Widget *widget) {
    Lanes *lanes = (Lanes *)widget;
    replay_clear(&lanes->replay);
    listing_clear(&lanes->source);
    listing_clear(&lanes->ptx);
    g_clear_pointer(&lanes->ptx_rows, g_array_unref);
    g_clear_pointer(&lanes->numbers, g_hash_table_unref);
}

// Instructions and labels; not directives, comments or blank lines.
static GArray *rows_worth_showing(const Listing *ptx) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(int));
    for (int number = 1; number <= ptx->count; number++)
        if (!strchr("./{}()", listing_line(ptx, number)->text[0]))
            g_array_append_val(rows, number);
    return rows;
}

static int longest_value(const Replay *replay) {
    int digits = 1;
    for (int move = replay->last; move > 0; move -= 1 + replay->last / SAMPLED_MOVES) {
        for (int lane = 0; lane < LANES && digits < MOST_DIGITS; lane++) {
            double value = 0;
            if (!lane_in(replay->moves[move].lanes, lane) ||
                !replay_value(replay, move, lane, &value))
                continue;
            g_autofree char *text = story_number(value);
            digits = MAX(digits, (int)strlen(text));
        }
    }
    return digits;
}

// Without a range, the lines that the warp ran.
static void span_of_moves(Lanes *lanes) {
    LanePlace places[LANES];
    replay_places(&lanes->replay, 0, places);
    int first = MAX(places[0].line, 1), last = first;
    for (int move = 1; move <= lanes->replay.last; move++) {
        int line = lanes->replay.moves[move].line;
        first = line > 0 ? MIN(first, line) : first;
        last = MAX(last, line);
    }
    if (!lanes->spec->range.from.given)
        lanes->from = MIN(first, MAX(lanes->to, 1));
    if (!lanes->spec->range.to.given && !lanes->spec->input)
        lanes->to = CLAMP(last, lanes->from - 1, lanes->to);
}

static void measure_source(Lanes *lanes) {
    lanes->margin = listing_margin(&lanes->source, lanes->from, lanes->to);
    lanes->widest = 0;
    for (int number = lanes->from; number <= lanes->to; number++) {
        const Line *line = listing_line(&lanes->source, number);
        lanes->widest = MAX(lanes->widest, line->indent - lanes->margin + line->width);
    }
}

// A handout cannot be stepped through, so unless told otherwise it shows the race.
static int opening_move(const Lanes *lanes, bool printed) {
    Opening at = lanes->spec->at;
    if (at.kind == OPEN_AT_MOVE || (at.kind == OPEN_USUAL && !printed))
        return CLAMP(at.move, 0, lanes->replay.last);
    for (int move = 1; at.kind == OPEN_AT_FAULT && move <= lanes->replay.last; move++)
        if (lanes->replay.moves[move].findings.count)
            return move;
    return at.kind != OPEN_AT_END && lanes->replay.first_race ? lanes->replay.first_race
                                                              : lanes->replay.last;
}

static bool same_moves(const Trace *one, const Trace *other) {
    bool same = one->moves.count == other->moves.count;
    for (int i = 0; same && i < one->moves.count; i++)
        same = one->moves.items[i].lanes == other->moves.items[i].lanes &&
               one->moves.items[i].ptx_line == other->moves.items[i].ptx_line;
    return same;
}

static bool lanes_load(Widget *widget, GError **error) {
    Lanes *lanes = (Lanes *)widget;
    const LanesSpec *spec = widget->description;
    bool same = lanes->spec && same_moves(&spec->trace, &lanes->spec->trace);
    lanes->spec = spec;
    if (!spec->input != !spec->script)
        return fail(error, _("give both `input` and `script`, or neither"));
    if (!replay_load(&lanes->replay, &spec->trace, error) ||
        !listing_load(&lanes->source, spec->source, LANGUAGE_CUDA, error) ||
        !listing_load(&lanes->ptx, spec->ptx, LANGUAGE_PTX, error) ||
        !listing_range(&lanes->source, spec->range, &lanes->from, &lanes->to, error))
        return false;
    span_of_moves(lanes);
    measure_source(lanes);
    g_clear_pointer(&lanes->ptx_rows, g_array_unref);
    lanes->ptx_rows = rows_worth_showing(&lanes->ptx);
    lanes->show_ptx &= lanes->ptx_rows->len > 0;
    lanes->digits = longest_value(&lanes->replay);
    int opening = lanes->spec->input ? lanes->replay.last : opening_move(lanes, false);
    if (!same || opening != lanes->opened_at) {
        lanes->move = lanes->opened_at = opening;
        lanes->stepped = lanes->scrolled = false;
    }
    lanes->chosen = 0;
    if (lanes->spec->input)
        schedule_settle(lanes);
    return true;
}

static void draw_heading(const Lanes *lanes, Pane pane) {
    g_autofree char *count =
        lanes->spec->input ? g_strdup_printf(_("move %d"), lanes->move)
                           : g_strdup_printf(_("move %d/%d"), lanes->move, lanes->replay.last);
    const char *where =
        lanes->spec->lockstep ? _("simulator, Pascal's rules") : _("simulator, Volta's rules");
    int x = pane_put(pane, 0, 0, STYLE_BOLD, count) + 2;
    pane_put_fitted(pane, x, 0, lanes->wires.left - x - 1, STYLE_DIM, where);
    wires_draw_ruler(lanes, pane);
}

static char *describe_ending(const Lanes *lanes, bool printed) {
    if (lanes->chosen) {
        g_autofree char *who = story_lanes(lanes->chosen);
        int count = __builtin_popcount(lanes->chosen);
        return g_strdup_printf(printed
                                   ? PLURAL("Lane %s is chosen to move next.",
                                            "Lanes %s are chosen to move next.", count)
                                   : PLURAL("Enter moves lane %s.", "Enter moves lanes %s.", count),
                               who);
    }
    if (lanes->move < lanes->replay.last)
        return g_strdup("");
    if (lanes->spec->trace.truncated)
        return g_strdup(_("The recording ends here; the warp went on."));
    if (lanes->spec->trace.paused)
        return g_strdup(_("No lane can move."));
    static const char *const endings[] = {
        [ENDED] = N_("The kernel has finished."),
        [ENDED_STOPPED] = N_("✗ The kernel was stopped."),
        [ENDED_RIGHT] = N_("✓ The kernel has finished, and its result is right."),
        [ENDED_WRONG] = N_("✗ The kernel has finished, and its result is wrong."),
    };
    return g_strdup(_(endings[lanes->spec->ending]));
}

// The finding or the ending comes before the move's story when there is room for only one.
static int draw_story(const Lanes *lanes, Pane pane, int room, bool printed) {
    const Move *move = &lanes->replay.moves[lanes->move];
    const SimFinding *finding = move_finding(move);
    // The story of an early read says more than the finding does.
    bool told = !finding || (finding->kind != SIM_RACE && move->too_early);
    const char *fault = told ? "" : finding->message;
    g_autofree char *ending = describe_ending(lanes, printed);
    g_autofree char *story =
        lanes->move
            ? story_move(&lanes->replay, lanes->move)
            : g_strdup(_("Each ● on the right is one lane, beside the line that it runs next."));
    int needed = part_paragraph_rows(fault, pane.width) + part_paragraph_rows(ending, pane.width);
    int y = 0;
    if (!*fault || needed + part_paragraph_rows(story, pane.width) <= room)
        y += part_paragraph(pane, 0, y, move->too_early ? STYLE_BAD : STYLE_PLAIN, story);
    y += part_paragraph(pane, 0, y, STYLE_BAD, fault);
    return y + part_paragraph(pane, 0, y, lanes->chosen ? STYLE_ACCENT : STYLE_BOLD, ending);
}

// The rows that stay the same from move to move.
typedef struct {
    int gap;
    int words; // for the story and the legend together, although a long finding takes more
    Cells cells;
} Layout;

static int draw_parts(Lanes *lanes, Layout layout, Pane pane, WidgetMoment moment) {
    memset(lanes->signs, 0, sizeof lanes->signs);
    draw_heading(lanes, pane);
    wires_draw(lanes, pane_below(pane, 1));
    int y = 1 + lanes->code_rows;
    cells_draw(lanes, layout.cells, pane_below(pane, y));
    y += layout.cells.rows;
    int legend = signs_draw_legend(lanes, pane_below(pane, y));
    y += legend + layout.gap;
    if (moment.focused)
        pane_cursor(pane, 0, y);
    int story = draw_story(lanes, pane_below(pane, y), layout.words - legend, moment.printed);
    return y + (moment.printed ? story : MAX(story, layout.words - legend));
}

static int lanes_draw(Widget *widget, Pane pane, WidgetMoment moment) {
    Lanes *lanes = (Lanes *)widget;
    if (moment.printed && !lanes->spec->input && !lanes->stepped)
        lanes->move = opening_move(lanes, true);
    lanes->wires = wires_lay_out(lanes, pane.width);
    int height = moment.printed ? PRINTED_ROWS : pane.height, wanted = wires_rows_wanted(lanes);
    Layout layout = {.gap = height >= 22, .words = height >= 22 ? 5 : 4};
    int room = height - 1 - layout.gap - layout.words;
    layout.cells =
        cells_lay_out(lanes, pane.width, room - MIN(wanted, MAX(GOOD_CODE_ROWS, room / 2)));
    lanes->either_or = layout.cells.either_or;
    lanes->code_rows = MIN(MAX(room - layout.cells.rows, LEAST_CODE_ROWS), wanted);
    // A long finding takes its rows from the code, which then scrolls.
    int excess = draw_parts(lanes, layout, (Pane){.width = pane.width}, moment) - height;
    if (excess > 0 && !moment.printed)
        lanes->code_rows = MAX(lanes->code_rows - excess, MIN(wanted, LEAST_CODE_ROWS - 1));
    int y = draw_parts(lanes, layout, pane, moment);
    int history_rows = moment.printed ? 0 : MIN(height - y, MOST_HISTORY_ROWS);
    if (history_rows < 4)
        return y;
    wires_draw_history(lanes, pane_below(pane, y), history_rows);
    return y + history_rows;
}

// The first race, then each later fault, then the end.
static int next_stop(const Lanes *lanes) {
    if (lanes->move < lanes->replay.first_race)
        return lanes->replay.first_race;
    int move = MIN(lanes->move + 1, lanes->replay.last);
    while (move < lanes->replay.last && !lanes->replay.moves[move].faulty)
        move++;
    return move;
}

// The last fault before this move, or the start.
static int previous_stop(const Lanes *lanes) {
    int move = MAX(lanes->move - 1, 0);
    while (move > 0 && !lanes->replay.moves[move].faulty)
        move--;
    return move;
}

// The move that a key leads to, or -1.
static int destination(const Lanes *lanes, Key key) {
    switch (key.code) {
    case KEYS_DOWN:
    case KEYS_RIGHT:
    case KEYS_WHEEL_DOWN:
    case 'n':
        return MIN(lanes->move + 1, lanes->replay.last);
    case KEYS_UP:
    case KEYS_LEFT:
    case KEYS_WHEEL_UP:
    case 'b':
        return MAX(lanes->move - 1, 0);
    case KEYS_HOME:
        return 0;
    case KEYS_END:
        return lanes->replay.last;
    case 'x':
        return next_stop(lanes);
    case 'X':
        return previous_stop(lanes);
    default:
        return -1;
    }
}

static bool can_scroll(const Lanes *lanes) {
    return lanes->code_rows > 0 && wires_line_count(lanes) > lanes->code_rows;
}

// The keys that change what is in view, and not the move.
static bool view_key(Lanes *lanes, Key key) {
    if (key.code == 'p' && lanes->ptx_rows->len > 0) {
        lanes->show_ptx = !lanes->show_ptx;
        lanes->top = 0;
        lanes->scrolled = false;
    } else if (key.code == 'v' && lanes->either_or) {
        lanes->prefer_values = !lanes->prefer_values;
    } else if ((key.code == '{' || key.code == '}') && can_scroll(lanes)) {
        lanes->top += (key.code == '{' ? -1 : 1) * MAX(lanes->code_rows / 2, 1);
        lanes->top = CLAMP(lanes->top, 0, wires_line_count(lanes));
        lanes->scrolled = true;
    } else {
        return false;
    }
    return true;
}

static bool lanes_key(Widget *widget, Key key, json_t *changes) {
    Lanes *lanes = (Lanes *)widget;
    if (view_key(lanes, key))
        return true;
    if (lanes->spec->input ? !schedule_key(lanes, key, changes) : destination(lanes, key) < 0)
        return false;
    if (!lanes->spec->input)
        lanes->move = destination(lanes, key);
    lanes->stepped = true;
    lanes->scrolled = false;
    return true;
}

static void lanes_hints(const Widget *widget, G_GNUC_UNUSED bool focused, GString *hints) {
    const Lanes *lanes = (const Lanes *)widget;
    if (lanes->spec->input) {
        schedule_hints(hints);
    } else {
        int stop = next_stop(lanes);
        bool fault = stop > lanes->move && lanes->replay.moves[stop].faulty;
        hints_add(hints, "↓ ↑", C_("one step of a warp", "move"));
        hints_add(hints, "x",
                  lanes->move < lanes->replay.first_race ? _("to the race")
                  : fault                                ? _("next fault")
                                                         : _("to the end"));
    }
    if (lanes->either_or)
        hints_add(hints, "v", lanes->prefer_values ? _("memory") : _("values"));
    if (lanes->ptx_rows->len > 0)
        hints_add(hints, "p", lanes->show_ptx ? _("source") : "PTX");
    if (can_scroll(lanes))
        hints_add(hints, "{ }", _("scroll"));
    if (!lanes->spec->input && previous_stop(lanes) > 0)
        hints_add(hints, "X", _("earlier fault"));
}

static const WidgetType lanes_type = {
    .kind = "lanes",
    .size = sizeof(Lanes),
    .codec = &spec_codec,
    .load = lanes_load,
    .draw = lanes_draw,
    .clear = lanes_clear,
    .key = lanes_key,
    .hints = lanes_hints,
};
WIDGET_REGISTER(lanes_type)
