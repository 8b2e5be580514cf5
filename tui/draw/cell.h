// Reading a grid back, for the code that sends it to a terminal, to text or to HTML.
#pragma once

#include "tui/draw/grid.h"

#include <string.h>

// The column under the right half of a wide glyph holds a glyph of width 0.
typedef struct {
    Glyph glyph;
    Style style;
} Cell;

static inline bool cell_equal(const Cell *left, const Cell *right) {
    return left->style == right->style && memcmp(&left->glyph, &right->glyph, sizeof(Glyph)) == 0;
}

int grid_width(const Grid *grid);
int grid_height(const Grid *grid);
const Cell *grid_cell(const Grid *grid, int x, int y);
// False when nothing has placed the cursor.
bool grid_cursor(const Grid *grid, int *x, int *y);
