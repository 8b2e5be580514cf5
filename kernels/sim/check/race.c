// Each cell of memory remembers its latest read and write, and of each one more that is not
// ordered before the latest. The one kept is the furthest away, since a barrier that orders it
// also orders those that were dropped.
#include "kernels/sim/check/race.h"

// One lane's access, with what deciding order needs close at hand.
typedef struct {
    const Access *access;
    Shadow *shadow;
    Record now;
    Side side;
    int block_shift;
    Time block_synced_at, warp_synced_at;
    bool shared;
} Check;

static inline int lane_of(const Check *check) {
    return (int)(check->now.thread % SIM_LANES);
}

static inline Distance distance(const Check *check, Record earlier) {
    ThreadId difference = earlier.thread ^ check->now.thread;
    return difference < SIM_LANES             ? SAME_WARP
           : difference >> check->block_shift ? OTHER_BLOCK
                                              : SAME_BLOCK;
}

// Order that takes no search to see.
static inline bool plainly_before(const Check *check, Record earlier) {
    if (!earlier.thread || earlier.thread == check->now.thread)
        return true;
    Distance apart = distance(check, earlier);
    if (apart == OTHER_BLOCK) // in shared memory, that is a block that has finished
        return check->shared;
    return earlier.time < check->block_synced_at ||
           (apart == SAME_WARP &&
            (earlier.time < check->warp_synced_at ||
             earlier.time <
                 check->access->warp->order.seen[lane_of(check)][earlier.thread % SIM_LANES]));
}

// Volatile alone is no protection, but it may meet an atomic or a loop that polls.
static inline bool may_overlap(Record a, Record b) {
    return a.strength != ACCESS_PLAIN && b.strength != ACCESS_PLAIN &&
           (a.strength != ACCESS_VOLATILE || b.strength != ACCESS_VOLATILE);
}

// A thread that has seen the outcome of others' atomics may then reset the counter or flag.
static bool resets_after_seeing(const Check *check, size_t cell, Record earlier) {
    if (check->access->instruction->action != DO_STORE || earlier.strength == ACCESS_PLAIN)
        return false;
    for (Side side = READS; side <= WRITES; side++) {
        Record look = sim_shadow_latest(check->shadow, side, cell);
        if (look.observed && look.time >= earlier.time && plainly_before(check, look))
            return true;
    }
    return false;
}

static void report(const Check *check, size_t cell, Record earlier, Side side, RaceCause cause) {
    sim_report_race(check->access, &(Race){earlier, check->now, side, distance(check, earlier),
                                           cause, cell << check->shadow->cell_shift});
}

static void check_unordered(const Check *check, size_t cell, Record earlier, Side side,
                            bool is_latest) {
    const Access *access = check->access;
    const Instruction *i = access->instruction;
    int lane = lane_of(check);
    // Threads that all store the same value, as in `found = 1`, get it in any order.
    bool repeats = side == WRITES && i->action == DO_STORE && !(access->changed & LANE(lane)) &&
                   !earlier.atomic;
    if (repeats || resets_after_seeing(check, cell, earlier))
        return;
    // A block's threads share one cache. Another block's write does not reach it.
    bool from_cache = i->cached && i->strength != ACCESS_GUESS && is_latest &&
                      distance(check, earlier) == OTHER_BLOCK;
    OrderQuestion question = {access->warp, lane, earlier.thread, earlier.time, from_cache};
    if (sim_order_learned(access->machine, question))
        return;
    question.needs_fence = false;
    bool stale = from_cache && sim_order_learned(access->machine, question);
    report(check, cell, earlier, side, stale ? RACE_STALE : RACE_UNORDERED);
}

static inline bool may_race(const Check *check, const Record *earlier) {
    return !plainly_before(check, *earlier) && !may_overlap(*earlier, check->now);
}

G_GNUC_NO_INLINE static void check_closely(Check check, size_t cell, Side side) {
    Record latest = sim_shadow_latest(check.shadow, side, cell);
    const Record *second = sim_shadow_second(check.shadow, side, cell);
    if (may_race(&check, &latest))
        check_unordered(&check, cell, latest, side, true);
    if (check.access->instruction->read_only && latest.thread && latest.thread != check.now.thread)
        report(&check, cell, latest, side, RACE_READ_ONLY);
    if (second && may_race(&check, second))
        check_unordered(&check, cell, *second, side, false);
}

// Nearly every cell passes this first look. The closer one gets a copy of `check`, so that the
// compiler can keep the original in registers.
static inline void check_side(const Check *check, size_t cell, Side side) {
    if (!check->shadow->strips[side])
        return;
    Record latest = sim_shadow_latest(check->shadow, side, cell);
    const Record *second = sim_shadow_second(check->shadow, side, cell);
    if (latest.thread && (may_race(check, &latest) || (second && may_race(check, second)) ||
                          check->access->instruction->read_only))
        check_closely(*check, cell, side);
}

// 0 if the new access can stand in for it: anything that races with it would race with that too.
static inline int worth_keeping(const Check *check, Record earlier) {
    bool plainer = earlier.strength == ACCESS_PLAIN && check->now.strength != ACCESS_PLAIN;
    if (plainly_before(check, earlier))
        return earlier.thread && plainer;
    return 2 + (int)distance(check, earlier) + 3 * plainer;
}

static inline void remember(const Check *check, size_t cell) {
    Machine *machine = check->access->machine;
    Strip *strip = &check->shadow->strips[check->side][cell / SIM_LANES];
    ShadowCells *cells = strip->cells ?: sim_shadow_spread(machine, check->shadow, strip);
    Record *latest = &cells->latest[cell % SIM_LANES];
    int worth = worth_keeping(check, *latest);
    Lanes bit = LANE(cell % SIM_LANES);
    int second_worth =
        cells->has_second & bit ? worth_keeping(check, cells->second[cell % SIM_LANES]) : 0;
    if (worth && worth >= second_worth)
        (cells->second ?: sim_shadow_seconds(machine, check->shadow, cells))[cell % SIM_LANES] =
            *latest;
    cells->has_second = worth || second_worth ? cells->has_second | bit : cells->has_second & ~bit;
    *latest = check->now;
}

// Whether each lane's access comes after what the strip's one record stands for.
static bool follows_whole_strip(const Check *check, Side side, size_t index) {
    const Strip *strip = check->shadow->strips[side] ? &check->shadow->strips[side][index] : NULL;
    if (!strip || (!strip->cells && !strip->first.thread))
        return true;
    // A record of the same warp is each lane's own, and any other is ordered for all or for none.
    return !strip->cells && !check->access->instruction->read_only &&
           plainly_before(check, strip->first);
}

static bool check_whole_strip(const Check *check) {
    const Access *access = check->access;
    size_t strip_bytes = SIM_LANES << check->shadow->cell_shift;
    size_t index = (access->start >> check->shadow->cell_shift) / SIM_LANES;
    if (!access->dense || access->end - access->start != strip_bytes ||
        access->start & (strip_bytes - 1) || check->now.strength != ACCESS_PLAIN ||
        !follows_whole_strip(check, READS, index) || !follows_whole_strip(check, WRITES, index))
        return false;
    check->shadow->strips[check->side][index].first = check->now;
    return true;
}

__attribute__((flatten)) void sim_race_check_fully(const Access *access) {
    const Instruction *i = access->instruction;
    Machine *machine = access->machine;
    Warp *warp = access->warp;
    bool signals = i->strength == ACCESS_VOLATILE || i->strength == ACCESS_STRONG;
    bool looks = i->action == DO_LOAD ? signals : i->observed || i->acquires;
    Check check = {.access = access,
                   .shadow = sim_shadow_prepare(access),
                   .now = {.thread = warp->first_thread,
                           .time = machine->order->now,
                           .site = access->site,
                           .strength = i->strength,
                           .atomic = i->action == DO_ATOMIC,
                           .observed = looks && i->strength == ACCESS_STRONG},
                   .side = sim_side(access),
                   .block_shift = machine->block_shift,
                   .block_synced_at = warp->block->order.synced_at,
                   .warp_synced_at = warp->order.synced_at,
                   .shared = access->region->kind == IN_SHARED};
    if (check_whole_strip(&check))
        return;
    int shift = check.shadow->cell_shift;
    FOR_LANES (lane, access->lanes) {
        if (looks)
            sim_order_read(machine, warp, (int)lane, access->addresses[lane], i);
        check.now.thread = warp->first_thread + lane;
        check.now.time = machine->order->now;
        size_t offset = sim_offset(access, (int)lane);
        for (size_t cell = offset >> shift; cell < (offset + access->width) >> shift; cell++) {
            check_side(&check, cell, WRITES);
            if (check.side == WRITES)
                check_side(&check, cell, READS);
            remember(&check, cell);
        }
        if (signals && check.side == WRITES)
            sim_order_write(machine, warp, (int)lane, access->addresses[lane], i);
    }
}
