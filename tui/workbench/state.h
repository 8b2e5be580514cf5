// What the workbench's keys change and its drawing reads.
#pragma once

#include "tui/screens/screen.h"
#include "tui/term/editor.h"
#include "tui/widgets/float/node_view.h"
#include "tui/widgets/float/outline.h"
#include "tui/widgets/widget.h"
#include "tui/workbench/calculator.h"

typedef struct {
    Screen screen;
    Calculator *calculator;
    bool exploring; // keys go to the tree and the picture, and not to the line

    Editor line;
    GPtrArray *history;
    guint recalled; // the place in the history; its length while on a new line
    char *draft;    // the new line, while older ones are being looked at
    GError *error;  // in the line, or NULL
    bool insisted;  // Enter was pressed on the line that fails

    char *shown;            // the last line that could be worked out
    Expression *expression; // of that line; NULL if it fails in the present format
    Outline outline;
    NodeView view;
    Widget *picture;
    WidgetMoment moment;

    // As last drawn, for clicks.
    int line_y, tabs_y, tab_ends[NODE_VIEW_COUNT];
} Workbench;

void workbench_draw(Screen *screen, Pane pane);
