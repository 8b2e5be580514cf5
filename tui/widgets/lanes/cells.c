// Each lane's latest value, and under it shared memory with the last reads and writes lit.
#include "kernels/float/value.h"
#include "tui/widgets/lanes/lanes.h"
#include "tui/widgets/lanes/story.h"

enum { NAME_WIDTH = 6, LEAST_DIGITS = 3, ROOMY_PITCH = 6, MOST_ARRAY_ROWS = 8 };

// The arrays that the lesson names, or else those that the warp touches or may yet touch.
static bool is_wanted(const Lanes *lanes, int array) {
    const Names *wanted = lanes->spec->arrays;
    const SharedArray *shared = &lanes->spec->trace.arrays.items[array];
    for (int i = 0; wanted && i < wanted->count; i++)
        if (g_str_equal(wanted->items[i], shared->name))
            return true;
    return !wanted && (shared->length > 0 || lanes->spec->input);
}

// An array is drawn at least as long as the warp where it may be, so that it keeps its shape
// while a student's script reaches further into it.
static int length_of(const Lanes *lanes, int array) {
    const SharedArray *shared = &lanes->spec->trace.arrays.items[array];
    return MAX(shared->length, MIN(shared->bytes / 4, LANES));
}

static int rows_of(const Lanes *lanes, Cells cells, int array) {
    return MIN((length_of(lanes, array) + cells.per_row - 1) / cells.per_row, cells.array_rows);
}

static char *lanes_label(int first, int count) {
    return g_strdup_printf(_("lanes %d–%d"), first, first + count - 1);
}

static const char *title_of(Cells cells) {
    return cells.values ? _("last value") : _("memory");
}

static Cells with_shape(const Lanes *lanes, Cells cells, int width, int per_row, int array_rows) {
    g_autofree char *longest = lanes_label(LANES / 2, LANES / 2);
    cells.per_row = per_row;
    cells.array_rows = array_rows;
    cells.label_width = MAX(text_width(longest), text_width(title_of(cells)) + 2);
    int rows = 0;
    for (int i = 0; cells.arrays > 0 && i < lanes->spec->trace.arrays.count; i++) {
        if (!is_wanted(lanes, i))
            continue;
        int name = MIN(text_width(lanes->spec->trace.arrays.items[i].name), NAME_WIDTH);
        int label = name + 2 * listing_number_width(length_of(lanes, i)) + 6; // [–] rw
        cells.label_width = MAX(cells.label_width, label);
        rows += rows_of(lanes, cells, i);
    }
    cells.rows = 1 + (cells.values ? LANES / per_row : 0) + MIN(rows, cells.arrays * array_rows);
    cells.pitch = MIN((width - cells.label_width) / per_row, MAX(lanes->digits + 2, ROOMY_PITCH));
    return cells;
}

static Cells best_shape(const Lanes *lanes, Cells cells, int width, int room) {
    Cells best = with_shape(lanes, cells, width, 8, LANES / 8);
    for (int per_row = 16; per_row <= LANES; per_row *= 2) {
        Cells wider = with_shape(lanes, cells, width, per_row, LANES / per_row);
        if (wider.pitch > LEAST_DIGITS && (wider.pitch > lanes->digits || best.rows > room))
            best = wider;
    }
    while (best.array_rows < MOST_ARRAY_ROWS &&
           with_shape(lanes, cells, width, best.per_row, best.array_rows * 2).rows <= room)
        best = with_shape(lanes, cells, width, best.per_row, best.array_rows * 2);
    return best;
}

// The lanes' values give way first, and then the arrays that were touched longest ago.
Cells cells_lay_out(const Lanes *lanes, int width, int room) {
    int arrays = 0;
    for (int i = 0; i < lanes->spec->trace.arrays.count; i++)
        arrays += is_wanted(lanes, i);
    Cells cells = best_shape(lanes, (Cells){.values = true, .arrays = arrays}, width, room);
    if (cells.rows <= room || arrays == 0)
        return cells;
    Cells part = {.values = lanes->prefer_values,
                  .arrays = lanes->prefer_values ? 0 : MIN(arrays, MAX(room, 1)),
                  .either_or = true};
    while ((cells = best_shape(lanes, part, width, room)).rows > room && part.arrays > 1)
        part.arrays--;
    return cells;
}

static void draw_cell(Cells cells, Pane pane, int index, Style style, const char *text) {
    int right = cells.label_width + (index % cells.per_row + 1) * cells.pitch;
    pane_put(pane, right - text_width(text), index / cells.per_row, style, text);
}

// The key is compared by its bits, since -0 and 0 are written differently.
static const char *number_text(Lanes *lanes, double value) {
    if (!lanes->numbers)
        lanes->numbers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    uint64_t bits = float_from_double(value).bits;
    char *text = g_hash_table_lookup(lanes->numbers, &bits);
    if (!text) {
        text = story_number(value);
        g_hash_table_insert(lanes->numbers, g_memdup2(&bits, sizeof bits), text);
    }
    return text;
}

// Notes when the cell has too few columns for every digit.
static char *cell_text(Lanes *lanes, Cells cells, bool known, double value) {
    lanes->signs[SIGN_UNKNOWN] |= !known;
    if (!known)
        return g_strdup("·");
    const char *whole = number_text(lanes, value);
    if (text_width(whole) < cells.pitch)
        return g_strdup(whole);
    lanes->signs[SIGN_ROUNDED] = true;
    char *text = story_number_within(value, cells.pitch - 1);
    lanes->signs[SIGN_TOO_LONG] |= *text == '#';
    return text;
}

static void draw_heading(const Lanes *lanes, Cells cells, Pane pane) {
    Style style = STYLE_DIM | STYLE_UNDERLINE;
    pane_repeat(pane, 0, 0, cells.label_width + cells.per_row * cells.pitch, style, " ");
    pane_printf(pane, 0, 0, style, "%s%s", title_of(cells), lanes->signs[SIGN_ROUNDED] ? " ≈" : "");
    for (int column = 0; column < cells.per_row; column++) {
        g_autofree char *number = g_strdup_printf("%d", column);
        draw_cell(cells, pane, column, style, number);
    }
}

static void draw_values(Lanes *lanes, Cells cells, Pane pane) {
    LaneMask moved = lanes->replay.moves[lanes->move].lanes;
    for (int lane = 0; lane < LANES; lane++) {
        if (lane % cells.per_row == 0) {
            g_autofree char *label = lanes_label(lane, cells.per_row);
            pane_put(pane, 0, lane / cells.per_row, STYLE_DIM, label);
        }
        double value = 0;
        bool known = replay_value(&lanes->replay, lanes->move, lane, &value);
        g_autofree char *text = cell_text(lanes, cells, known, value);
        Style style = lane_in(moved, lane) ? STYLE_ACCENT : STYLE_PLAIN;
        draw_cell(cells, pane, lane, known ? style : STYLE_RULE, text);
    }
}

// A mark that would join a cell to its neighbour goes after the row's label instead.
static void draw_marked(Lanes *lanes, Cells cells, Pane pane, int index, Style style, Sign sign,
                        const char *text) {
    int right = cells.label_width + (index % cells.per_row + 1) * cells.pitch;
    bool fits = text_width(text) + 1 < cells.pitch;
    int x =
        fits ? right - text_width(text) - 1 : cells.label_width - (sign == SIGN_WRITTEN ? 1 : 2);
    draw_cell(cells, pane, index, style, text);
    sign_put(lanes, pane, x, index / cells.per_row, sign);
}

static void draw_slot(Lanes *lanes, Cells cells, Pane pane, int index, Slot slot) {
    if (slot.read_unset && !slot.written) {
        lanes->signs[SIGN_UNSET] = true;
        draw_marked(lanes, cells, pane, index, STYLE_BAD | STYLE_REVERSE, SIGN_READ, "?");
        return;
    }
    g_autofree char *text = cell_text(lanes, cells, slot.known, slot.value);
    if (slot.written)
        draw_marked(lanes, cells, pane, index, STYLE_WARN | STYLE_REVERSE, SIGN_WRITTEN, text);
    else if (slot.read)
        draw_marked(lanes, cells, pane, index, STYLE_GOOD | STYLE_UNDERLINE, SIGN_READ, text);
    else
        draw_cell(cells, pane, index, slot.known ? STYLE_PLAIN : STYLE_RULE, text);
}

// Of a long array, the stretch around the element that was touched last.
static int draw_array(Lanes *lanes, Cells cells, Pane pane, int array, int touched) {
    Slot slots[MOST_ARRAY_ROWS * LANES];
    int rows = rows_of(lanes, cells, array), count = rows * cells.per_row;
    int first = count ? touched / count * count : 0, length = length_of(lanes, array);
    replay_slots(&lanes->replay, lanes->move, array, first, count, slots);
    for (int i = 0; i < count && first + i < length; i++) {
        if (i % cells.per_row == 0) {
            int y = i / cells.per_row;
            int x = pane_put_fitted(pane, 0, y, NAME_WIDTH, STYLE_CODE,
                                    lanes->spec->trace.arrays.items[array].name);
            if (length > 1)
                pane_printf(pane, x, y, STYLE_CODE, "[%d–%d]", first + i,
                            MIN(first + i + cells.per_row, length) - 1);
        }
        draw_slot(lanes, cells, pane, i, slots[i]);
    }
    return rows;
}

// Chooses the `room` arrays that were touched last, with the element of each. The others get -1.
static int *choose_arrays(const Lanes *lanes, int room) {
    int count = lanes->spec->trace.arrays.count, *touched = g_new(int, count);
    for (int i = 0; i < count; i++)
        touched[i] = -1;
    for (int move = lanes->move; move > 0 && room > 0; move--) {
        Accesses both[] = {lanes->replay.moves[move].writes, lanes->replay.moves[move].reads};
        for (int list = 0; list < 2; list++) {
            for (int i = both[list].count - 1; i >= 0 && room > 0; i--) {
                const TracedAccess *access = &both[list].items[i];
                if (touched[access->array] < 0 && is_wanted(lanes, access->array)) {
                    touched[access->array] = access->index;
                    room--;
                }
            }
        }
    }
    for (int i = 0; i < count && room > 0; i++) {
        if (touched[i] < 0 && is_wanted(lanes, i)) {
            touched[i] = 0;
            room--;
        }
    }
    return touched;
}

void cells_draw(Lanes *lanes, Cells cells, Pane pane) {
    int y = 1;
    if (cells.values) {
        draw_values(lanes, cells, pane_below(pane, y));
        y += LANES / cells.per_row;
    }
    g_autofree int *touched = choose_arrays(lanes, cells.arrays);
    for (int i = 0; i < lanes->spec->trace.arrays.count; i++)
        if (touched[i] >= 0)
            y += draw_array(lanes, cells, pane_below(pane, y), i, touched[i]);
    draw_heading(lanes, cells, pane);
}
