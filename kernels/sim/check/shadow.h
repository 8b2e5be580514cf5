// Who last read and wrote each cell of a region during a launch.
#pragma once

#include "kernels/sim/run/access.h"

typedef struct {
    ThreadId thread;
    Time time;
    uint32_t site : 28;
    uint32_t strength : 2;
    uint32_t atomic : 1, observed : 1;
} Record;

typedef struct {
    Record latest[SIM_LANES];
    Lanes has_second; // a bit for each cell
    Record *second;
} ShadowCells;

// A strip is 32 cells. Most are touched only by a whole warp, a lane to each cell, and then the
// first lane's record stands for all.
typedef struct {
    Record first;
    ShadowCells *cells; // NULL until that is not enough
} Strip;

// The strips are made when first needed, and the system gives only the pages that are touched.
struct Shadow {
    int cell_shift; // A cell is as wide as the narrowest access so far.
    Strip *strips[2];
    GPtrArray *chunks; // of the memory that cells come from
    uint8_t *spare;
    size_t spare_bytes, bytes;
};

// Makes the region's shadow ready to record the access.
Shadow *sim_shadow_prepare(const Access *access);
void sim_shadow_free(Shadow *shadow);
// Each gives the strip a record for every cell, or room for a second one.
ShadowCells *sim_shadow_spread(Machine *machine, Shadow *shadow, Strip *strip);
Record *sim_shadow_seconds(Machine *machine, Shadow *shadow, ShadowCells *cells);

static inline Record sim_shadow_latest(const Shadow *shadow, Side side, size_t cell) {
    if (!shadow->strips[side])
        return (Record){0};
    const Strip *strip = &shadow->strips[side][cell / SIM_LANES];
    if (strip->cells)
        return strip->cells->latest[cell % SIM_LANES];
    Record record = strip->first;
    record.thread += record.thread ? cell % SIM_LANES : 0;
    return record;
}

// NULL if the cell has none.
static inline const Record *sim_shadow_second(const Shadow *shadow, Side side, size_t cell) {
    const ShadowCells *cells = shadow->strips[side][cell / SIM_LANES].cells;
    return cells && cells->has_second & LANE(cell % SIM_LANES) ? &cells->second[cell % SIM_LANES]
                                                               : NULL;
}
