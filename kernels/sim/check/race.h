// Races: two accesses to one place, at least one a write, with nothing to order them.
#pragma once

#include "kernels/sim/check/shadow.h"

typedef enum { SAME_WARP, SAME_BLOCK, OTHER_BLOCK } Distance;

typedef enum {
    RACE_UNORDERED,
    RACE_STALE,     // a flag puts the read after the write, but the reader's cache may not know
    RACE_READ_ONLY, // the reader has promised that nothing writes there
} RaceCause;

typedef struct {
    Record earlier, now;
    Side earlier_side;
    Distance apart;
    RaceCause cause;
    size_t offset;
} Race;

// race_report.c
void sim_report_race(const Access *access, const Race *race);
// barrier_advice.c: where a barrier would cure a race within a block.
const char *sim_barrier_advice(Machine *machine, const Race *race);
// race.c
void sim_race_check_fully(const Access *access);

// Call after the access has been made. Reads of what nothing can write need no check, and in most
// kernels that is nearly all of them.
static inline void sim_race_check(const Access *access) {
    bool writable =
        access->region->kind == IN_SHARED
            ? access->warp->block->shared_writable
            : access->region->writable || access->machine->program.stores & BASE_UNKNOWN;
    SyncOrder *order = access->machine->order;
    // If a store gets there all the same, the reads that it might race with are lost.
    order->overwhelmed |= !writable && sim_side(access) == WRITES;
    if (writable && !order->overwhelmed)
        sim_race_check_fully(access);
}
