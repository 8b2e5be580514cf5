// The description of a "table", for widget_describe. lua/fplab/views/charts.lua has its fields.
#pragma once

#include "tui/widgets/parts.h"

typedef struct {
    Label title;
    Style style;
    Align align;
} Heading;

typedef struct {
    LIST(Heading) columns;
    LIST(Labels) rows;
    const int *mark; // a row, from 1
    bool scroll;
} TableSpec;
