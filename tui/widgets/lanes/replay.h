// The simulator's trace of one warp, read into a form that can be replayed to any move.
// kernels/sim/sim.h describes the JSON.
#pragma once

#include "kernels/base/codec.h"
#include "kernels/sim/sim.h"

enum { LANES = SIM_LANES };

typedef uint32_t LaneMask;
typedef LIST(LaneMask) LaneMasks;
extern const Codec lane_mask_codec;

static inline bool lane_in(LaneMask mask, int lane) {
    return mask >> lane & 1;
}

typedef enum {
    LANE_READY,
    LANE_AT_JOIN,
    LANE_AT_COLLECTIVE,
    LANE_AT_BARRIER,
    LANE_DONE,
    LANE_ABSENT
} LaneState;

static inline bool lane_waits(LaneState state) {
    return state > LANE_READY && state < LANE_DONE;
}

// Where some lanes stand between moves.
typedef struct {
    LaneMask lanes, waits_for;
    LaneState state;
    int line, ptx_line;
} LanePlace;
typedef LIST(LanePlace) LanePlaces;

typedef struct {
    int lane, array, index;
    double value;
    bool unset;
} TracedAccess;
typedef LIST(TracedAccess) Accesses;

typedef struct {
    bool known;
    double number;
} LaneValue;

typedef struct {
    LaneMask lanes;
    int line, ptx_line, ptx_last, choice;
    LanePlaces groups;
    LIST(LaneValue) values;
    Accesses reads, writes;
    LIST(SimFinding) findings;
    // Worked out on loading:
    LaneMask started; // the lanes that have made this move or an earlier one
    bool too_early;   // a lane read shared memory that nothing had written
    bool faulty;      // that, or a finding
} Move;

typedef struct {
    const char *name;
    int bytes;
    int length; // worked out on loading: up to the last element that the warp touches
} SharedArray;

typedef struct {
    int64_t block, warp;
    LaneMask lanes;
    LIST(SharedArray) arrays;
    LanePlaces start;
    LIST(Move) moves;
    bool truncated, paused;
    LaneMasks open;
} Trace;
extern const Codec trace_codec;

typedef struct {
    const Trace *trace; // borrowed
    Move *moves;        // moves[0] moves no lane, and holds where they start
    int last;
    int first_race; // a move, or 0
} Replay;

// The replay starts zeroed, or is replaced.
bool replay_load(Replay *replay, const Trace *trace, GError **error);
void replay_clear(Replay *replay);

void replay_places(const Replay *replay, int move, LanePlace places[LANES]);
// False until the lane has moved and has a value: one from before the trace would mean nothing.
bool replay_value(const Replay *replay, int move, int lane, double *value);
// The move's first race, or else its first finding, or else NULL.
const SimFinding *move_finding(const Move *move);

// One element of shared memory after a move. The last three are about that move alone.
typedef struct {
    double value;
    bool known, read, written, read_unset;
} Slot;

// Fills in `count` elements of an array, from `first`.
void replay_slots(const Replay *replay, int move, int array, int first, int count, Slot *slots);
