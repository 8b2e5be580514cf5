#include "tui/draw/grid.h"

#include "tui/draw/cell.h"

struct Grid {
    int width, height, clipped;
    int overprinted_row;    // -1 when there is none
    int cursor_x, cursor_y; // -1 when there is none
    Cell **rows;            // each made when first drawn on, so a tall grid costs little
};

static const Cell blank = {.glyph = {{' '}, 1}};

Grid *grid_new(int width, int height) {
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){MAX(width, 0), MAX(height, 0), .overprinted_row = -1, .cursor_x = -1,
                   .cursor_y = -1};
    grid->rows = g_new0(Cell *, grid->height);
    return grid;
}

void grid_free(Grid *grid) {
    if (!grid)
        return;
    for (int y = 0; y < grid->height; y++)
        g_free(grid->rows[y]);
    g_free(grid->rows);
    g_free(grid);
}

int grid_clipped(const Grid *grid) {
    return grid->clipped;
}

int grid_overprinted_row(const Grid *grid) {
    return grid->overprinted_row;
}

int grid_width(const Grid *grid) {
    return grid->width;
}

int grid_height(const Grid *grid) {
    return grid->height;
}

static bool grid_holds(const Grid *grid, int64_t x, int64_t y) {
    return grid && x >= 0 && x < grid->width && y >= 0 && y < grid->height;
}

const Cell *grid_cell(const Grid *grid, int x, int y) {
    return grid_holds(grid, x, y) && grid->rows[y] ? &grid->rows[y][x] : &blank;
}

bool grid_cursor(const Grid *grid, int *x, int *y) {
    *x = grid->cursor_x;
    *y = grid->cursor_y;
    return grid->cursor_x >= 0;
}

Pane grid_pane(Grid *grid) {
    return (Pane){grid, 0, 0, grid->width, grid->height};
}

// Positions come from lessons, so sums are made in 64 bits and held far from overflow.
static int held(int64_t position) {
    return (int)CLAMP(position, -(1 << 29), 1 << 29);
}

Pane pane_part(Pane pane, int x, int y, int width, int height) {
    int left = CLAMP(x, 0, MAX(pane.width, 0)), top = CLAMP(y, 0, MAX(pane.height, 0));
    int right = MIN(held((int64_t)x + width), pane.width);
    int bottom = MIN(held((int64_t)y + height), pane.height);
    return (Pane){pane.grid, held((int64_t)pane.x + left), held((int64_t)pane.y + top),
                  MAX(right - left, 0), MAX(bottom - top, 0)};
}

Pane pane_below(Pane pane, int rows) {
    return pane_part(pane, 0, MAX(rows, 0), pane.width, pane.height);
}

static bool pane_holds(Pane pane, int64_t x, int64_t y) {
    return x >= 0 && x < pane.width && y >= 0 && y < pane.height &&
           grid_holds(pane.grid, pane.x + x, pane.y + y);
}

// Writing over half of a wide glyph blanks its other half.
static void vacate(Cell *cell) {
    if (cell->glyph.width == 0)
        cell[-1].glyph = blank.glyph;
    if (cell->glyph.width == 2)
        cell[1].glyph = blank.glyph;
    *cell = blank;
}

// Pictures draw over their own lines and digits on purpose, but never over a wide character, nor
// with one over a word or a number.
static bool overprints(const Cell *old, const Glyph *glyph) {
    if (old->glyph.width != 1)
        return old->glyph.characters[0] != glyph->characters[0];
    return glyph->width == 2 && g_unichar_isalnum(old->glyph.characters[0]);
}

static void store(Grid *grid, int x, int y, Cell cell) {
    if (!grid->rows[y]) {
        grid->rows[y] = g_new(Cell, grid->width);
        for (int i = 0; i < grid->width; i++)
            grid->rows[y][i] = blank;
    }
    Cell *place = &grid->rows[y][x];
    if (overprints(place, &cell.glyph) ||
        (cell.glyph.width == 2 && place[1].glyph.width != 0 && overprints(place + 1, &cell.glyph)))
        grid->overprinted_row = y;
    vacate(place);
    if (cell.glyph.width == 2) {
        vacate(place + 1);
        place[1] = (Cell){.style = cell.style};
    }
    *place = cell;
}

static void put_glyph(Pane pane, int x, int y, Style style, Glyph glyph) {
    if ((style & STYLE_ROLE_MASK) >= STYLE_ROLE_COUNT)
        style &= ~STYLE_ROLE_MASK;
    int last = x + glyph.width - 1;
    if (pane_holds(pane, x, y) && pane_holds(pane, last, y)) {
        store(pane.grid, pane.x + x, pane.y + y, (Cell){glyph, style});
        return;
    }
    for (int half = x; half <= last; half++)
        if (pane_holds(pane, half, y))
            store(pane.grid, pane.x + half, pane.y + y, (Cell){blank.glyph, style});
    if (pane.grid && glyph.characters[0] != ' ')
        pane.grid->clipped = held(pane.grid->clipped + 1);
}

// Draws the glyphs that end by column `limit`.
static int put_until(Pane pane, int x, int y, int limit, Style style, const char *text) {
    GlyphReader reader = glyph_reader(text);
    for (Glyph glyph; glyph_next(&reader, &glyph) && x + glyph.width <= limit; x += glyph.width)
        put_glyph(pane, x, y, style, glyph);
    return x;
}

int pane_put(Pane pane, int x, int y, Style style, const char *text) {
    return put_until(pane, held(x), y, 1 << 30, style, text);
}

int pane_printf(Pane pane, int x, int y, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return pane_put(pane, x, y, style, text);
}

int pane_put_fitted(Pane pane, int x, int y, int width, Style style, const char *text) {
    if (text_width(text) <= width)
        return pane_put(pane, x, y, style, text);
    x = held(x);
    int limit = held((int64_t)x + width);
    x = put_until(pane, x, y, limit - text_width("…"), style, text);
    return put_until(pane, x, y, limit, style, "…");
}

int pane_repeat(Pane pane, int x, int y, int count, Style style, const char *glyph) {
    int width = text_width(glyph);
    if (count <= 0 || width == 0)
        return x;
    // One copy beyond each edge is enough to count as clipped, however many were asked for.
    int64_t first = MAX(-(int64_t)x / width - 1, 0);
    int64_t end = MIN(count, MAX(((int64_t)pane.width - x) / width, 0) + 1);
    GlyphReader reader = glyph_reader(glyph);
    Glyph only;
    bool single = glyph_next(&reader, &only) && only.width == width;
    for (int64_t i = MIN(first, count - 1); i < end; i++) {
        if (single)
            put_glyph(pane, held(x + i * width), y, style, only);
        else
            pane_put(pane, held(x + i * width), y, style, glyph);
    }
    return held(x + (int64_t)count * width);
}

void pane_clear(Pane pane) {
    for (int y = 0; y < pane.height; y++)
        for (int x = 0; x < pane.width; x++)
            if (pane_holds(pane, x, y) && pane.grid->rows[pane.y + y])
                vacate(&pane.grid->rows[pane.y + y][pane.x + x]);
    if (pane.grid &&
        pane_holds(pane, (int64_t)pane.grid->cursor_x - pane.x, pane.grid->cursor_y - pane.y))
        pane.grid->cursor_x = pane.grid->cursor_y = -1;
}

static bool is_blank(const Cell *cell) {
    return cell_equal(cell, &blank);
}

void pane_copy(Pane to, Pane from) {
    if (!from.grid)
        return;
    for (int y = 0; y < from.height; y++) {
        for (int x = 0; x < from.width; x++) {
            Cell cell = *grid_cell(from.grid, from.x + x, from.y + y);
            if (is_blank(&cell) && is_blank(grid_cell(to.grid, to.x + x, to.y + y)))
                continue;
            bool halved = cell.glyph.width == 0 ? x == 0 : x + cell.glyph.width > from.width;
            if (halved || cell.glyph.width > 0)
                put_glyph(to, x, y, cell.style, halved ? blank.glyph : cell.glyph);
        }
    }
    int x = from.grid->cursor_x - from.x, y = from.grid->cursor_y - from.y;
    if (pane_holds(from, x, y))
        pane_cursor(to, x, y);
}

void pane_cursor(Pane pane, int x, int y) {
    if (!pane_holds(pane, x, y))
        return;
    pane.grid->cursor_x = pane.x + x;
    pane.grid->cursor_y = pane.y + y;
}
