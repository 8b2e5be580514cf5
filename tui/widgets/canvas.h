// The description of a "canvas", for widget_describe. lua/fplab/views/canvas.lua has its fields.
#pragma once

#include "tui/widgets/parts.h"

typedef enum { DRAW_TEXT, DRAW_BOX, DRAW_FILL, DRAW_LINE, DRAW_ARROW } StrokeShape;

// Places count from 1.
typedef struct {
    StrokeShape op;
    int x, y, to_x, to_y, width, height;
    const char *text;
    Style style;
    Align align;
} Stroke;
typedef LIST(Stroke) Frame;

typedef struct {
    int width, height;
    LIST(Frame) frames;
} CanvasSpec;
