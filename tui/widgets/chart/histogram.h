// The description of a "histogram", for widget_describe. lua/fplab/views/charts.lua has its fields.
#pragma once

#include "tui/widgets/parts.h"

typedef LIST(double) Reals;

typedef struct {
    const Reals *values, *counts;
    Labels labels;
    const char *label, *measure;
    int bins, mark;
    const int *height;
    Style style;
} HistogramSpec;
