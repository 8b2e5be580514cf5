// The lane view's state, shared by its parts: lanes.c lays it out and replays, wires.c draws
// the code and where each lane stands, cells.c the values, and signs.c the legend.
#pragma once

#include "tui/widgets/code/listing.h"
#include "tui/widgets/lanes/replay.h"

// Where the code ends and the lanes' wires run.
typedef struct {
    int left;  // of lane 0
    int pitch; // columns from one lane to the next
    int width; // of the code and the wires together
} Wires;

typedef enum { ENDED, ENDED_STOPPED, ENDED_RIGHT, ENDED_WRONG } Ending;
typedef enum { OPEN_USUAL, OPEN_AT_RACE, OPEN_AT_END, OPEN_AT_FAULT, OPEN_AT_MOVE } OpeningKind;

typedef struct {
    OpeningKind kind;
    int move;
} Opening;

typedef LIST(const char *) Names;

typedef struct {
    Trace trace;
    const char *source, *ptx;
    bool lockstep; // the run had Pascal's rules
    Ending ending;
    LineRange range;
    Opening at;
    const Names *arrays;
    const char *input; // the lesson's input that holds the script; NULL in a replay
    const LaneMasks *script;
} LanesSpec;

// The symbols that the legend explains.
typedef enum {
    SIGN_CHOSEN,
    SIGN_READY,
    SIGN_RAN,
    SIGN_WAITS,
    SIGN_FAULT,
    SIGN_READ,
    SIGN_WRITTEN,
    SIGN_UNSET,
    SIGN_UNKNOWN,
    SIGN_ROUNDED,
    SIGN_TOO_LONG,
    SIGN_COUNT
} Sign;

typedef struct {
    Widget widget;
    const LanesSpec *spec;
    Replay replay;
    Listing source, ptx;
    int from, to; // the source lines to show
    int margin,
        widest;       // their common indentation, and the columns that the longest takes without it
    GArray *ptx_rows; // the PTX lines worth a row, as ints
    int digits;       // the columns that the longest value needs
    int opened_at;    // the move that the description asked for
    // What the user did:
    int move;      // the last one made
    bool stepped;  // away from the opening move
    bool scrolled; // since the last move, so the code no longer follows the lanes
    bool show_ptx, prefer_values;
    LaneMask intended; // the lanes that the student, as scheduler, picked
    LaneMask chosen;   // those that enter will move: the intended ones that can, or else others
    // As last drawn:
    GHashTable *numbers; // the text of each value so far, since its fewest digits are slow to find
    int top, code_rows;  // the first line of code in view, from 0, and the rows that the code has
    Wires wires;
    bool either_or; // there is room for the lanes' values or for shared memory, but not both
    bool signs[SIGN_COUNT];
} Lanes;

// Draws a symbol, and notes it for the legend.
void sign_put(Lanes *lanes, Pane pane, int x, int y, Sign sign);
int signs_draw_legend(const Lanes *lanes, Pane pane);

Wires wires_lay_out(const Lanes *lanes, int width);
int wires_x(Wires wires, int lane);
// The lines of code that there are to show, and the rows in which they would not need to scroll.
int wires_line_count(const Lanes *lanes);
int wires_rows_wanted(const Lanes *lanes);
// The lanes' numbers, in the pane's first row.
void wires_draw_ruler(const Lanes *lanes, Pane pane);
// Scrolls to the action, and fills `code_rows` rows.
void wires_draw(Lanes *lanes, Pane pane);
// The moves before this one, the latest first.
void wires_draw_history(const Lanes *lanes, Pane pane, int rows);

typedef struct {
    bool values; // each lane's latest one
    int arrays;  // the most that are shown
    bool either_or;
    int per_row, pitch, label_width;
    int array_rows; // the most that one array may have
    int rows;
} Cells;

// The most telling layout within `room` rows, or else the smallest.
Cells cells_lay_out(const Lanes *lanes, int width, int room);
void cells_draw(Lanes *lanes, Cells cells, Pane pane);
