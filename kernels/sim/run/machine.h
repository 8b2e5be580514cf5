// The state of a launch, and the parts of the engine that act on it.
#pragma once

#include "kernels/sim/check/order.h"
#include "kernels/sim/run/program.h"
#include "kernels/sim/vector.h"

enum { JOIN_LIMIT = 64, BARRIER_LIMIT = 16, LEAVER_LIMIT = 8 };

typedef struct Shape Shape; // access.c's

typedef enum { WORK_INSTRUCTIONS, WORK_LOADED, WORK_STORED, WORK_KINDS } WorkKind;

// A lane has done its own amount, and what all did together.
typedef struct {
    int64_t all, lanes[SIM_LANES];
    bool uneven; // some lane has an amount of its own
} Work;

// Lanes that parted, and the place where they will wait for each other.
typedef struct {
    Lanes members, arrived;
    int pc;
    guint depth; // of calls
} Join;

typedef struct {
    int return_pc;
    const PtxFunction *function;
    uint64_t *saved; // the registers of an earlier call of the same function, or NULL
} CallFrame;

// A lane that is alive and in none of the waiting sets is ready.
struct Warp {
    Block *block;
    int index;
    ThreadId first_thread;
    Row *rows;
    int pc[SIM_LANES];
    Lanes present, alive;
    Lanes at_join, at_collective, at_barrier, held;
    Lanes running;  // the group that goes on next, if it can
    Lanes had_turn; // for fairness among lanes that wait in loops
    Join joins[JOIN_LIMIT];
    int join_count;
    Lanes arrived[BARRIER_LIMIT], waiting[BARRIER_LIMIT]; // bar.arrive does not wait
    int last_store[SIM_LANES];                            // since the last barrier, or NO_PLACE
    Lanes unchecked[LATE_LIMIT]; // by late_number: the lanes that have yet to use what they read
    bool polled;                 // it has read something that another thread may change
    uint64_t changes_seen;
    int64_t steps; // the instructions that it has run
    Work work[WORK_KINDS];
    GArray *calls[SIM_LANES]; // of CallFrame, once the lane has made a call
    Region local;
    WarpOrder order;
    struct Undefined *undefined; // NULL until a register holds an undefined value
    struct Tracer *tracer;       // NULL unless it is being recorded
};

typedef struct {
    int arrivals, votes;
    int first_pc;
    ThreadId first_thread;
    uint32_t expected; // threads; 0 for the whole block
} Barrier;

// A thread that stored something and then exited, since the last barrier.
typedef struct {
    int store;
    ThreadId thread;
} Leaver;

// The first barrier that a block passed without some of its threads, which had exited.
typedef struct {
    int threads; // 0 until there is one
    int site;
} Absence;

struct Block {
    uint32_t index;
    Warp *warps;
    int live_warps;
    Region *shared;
    bool shared_writable; // a store to it may come before the whole block next meets
    Barrier barriers[BARRIER_LIMIT];
    Leaver leavers[LEAVER_LIMIT];
    int leaver_count;
    Absence absence;
    BlockOrder order;
};

// What makes two findings the same.
typedef struct {
    int64_t places[2];
    int rank;
} FindingKey;

struct Machine {
    SimLaunch launch; // with its defaults filled in
    LinkedKernel program;
    SimMemory *memory;
    Region arguments, workspace;
    uint32_t block_count, block_threads;
    int block_warps, block_shift;
    GPtrArray *resident; // of Block
    GRand *random;
    SimResult *result;
    uint64_t instructions;
    SimCounts *counts;  // for each instruction
    Shape **shapes;     // likewise
    GPtrArray *visited; // of Region: those outside blocks that the launch has touched
    size_t shadow_bytes;
    GStringChunk *phrases;
    FindingKey finding_keys[SIM_FINDING_LIMIT];
    bool has_race[IN_LOCAL + 1]; // by RegionKind
    uint64_t changes; // to memory, and exits: while there are none, nobody is getting anywhere
    bool stopped;
    bool someone_waits; // in a loop, perhaps for a block that has not started
    SyncOrder *order;   // NULL when races are not checked
    struct Tracer *tracer;
};

static inline Lanes sim_ready(const Warp *warp) {
    return warp->alive & ~(warp->at_join | warp->at_collective | warp->at_barrier | warp->held);
}

static inline int sim_first_lane(Lanes lanes) {
    return __builtin_ctz(lanes);
}

static inline guint sim_depth(const Warp *warp, int lane) {
    return warp->calls[lane] ? warp->calls[lane]->len : 0;
}

static inline void sim_move_to(Warp *warp, Lanes lanes, int pc) {
    sim_set_lanes(warp->pc, lanes, pc);
}

// Those of `lanes` that stand where the lowest of them does.
static inline Lanes sim_first_group(const Warp *warp, Lanes lanes) {
    int pc = warp->pc[sim_first_lane(lanes)];
    Lanes same = 0;
    for (int lane = 0; lane < SIM_LANES; lane++)
        same |= sim_lane_bits[lane] & -(Lanes)(warp->pc[lane] == pc);
    return same & lanes;
}

static inline SimThread sim_split_id(const Machine *machine, ThreadId thread) {
    int shift = machine->block_shift;
    return (SimThread){(int)(thread >> shift) - 1, (int)(thread & ((1u << shift) - 1))};
}

static inline void sim_add_work(Warp *warp, WorkKind kind, Lanes lanes, int64_t amount) {
    Work *work = &warp->work[kind];
    work->uneven |= lanes != warp->present;
    if (lanes == warp->present)
        work->all += amount;
    else
        for (int lane = 0; lane < SIM_LANES; lane++)
            work->lanes[lane] += amount & -(int64_t)((lanes & sim_wide_lane_bits[lane]) != 0);
}

// Lists a region, so that what the launch keeps in it is cleared at the end.
static inline void sim_visit(Machine *machine, Region *region) {
    if (!region->visited)
        g_ptr_array_add(machine->visited, region);
    region->visited = true;
}

// call.c: the call in the user's code that led to a library function's instruction.
int sim_calling_site(const Machine *machine, const Warp *warp, int lane, int site);

// The instruction to blame for this one.
static inline int sim_site(const Machine *machine, const Warp *warp, int lane,
                           const Instruction *i) {
    int site = (int)(i - machine->program.code);
    return i->blame.place.line ? site : sim_calling_site(machine, warp, lane, site);
}

// findings.c
SimPlace sim_place(Machine *machine, int site);

// tally.c: the first takes a block's work once it has ended, and the second makes the counts.
void sim_tally_block(Machine *machine, Block *block);
void sim_tally_lines(Machine *machine);

// grid.c: runs every block, or until the machine is stopped.
void sim_run_grid(Machine *machine);
// The most blocks that can be in flight together; 0 if even one needs too much memory.
uint32_t sim_resident_limit(const Machine *machine);

// block.c: a block's memory is used again for later blocks.
size_t sim_block_bytes(const Machine *machine);
Block *sim_block_new(const Machine *machine);
void sim_block_start(Machine *machine, Block *block, uint32_t index);
void sim_block_free(const Machine *machine, Block *block);

// schedule.c: gives a warp one turn. False if none of its lanes could move.
bool sim_run_warp(Machine *machine, Warp *warp);
// `group` has parted at an instruction; `away` is the part that did not go straight on.
void sim_part(Machine *machine, Warp *warp, const Instruction *branch, Lanes group, Lanes away);
// True if some of the group must now wait at `pc`.
bool sim_arrive_at_join(Warp *warp, Lanes group, int pc);
// True if the policy chooses to break up a group that is about to store to volatile shared memory.
bool sim_split(Machine *machine, Warp *warp, Lanes group);
void sim_exit_lanes(Machine *machine, Warp *warp, Lanes lanes);

// execute.c: runs a group until it parts, waits, or has looped past `turn_end` instructions.
// Sets `yields` if the warp should give up its turn.
void sim_execute(Machine *machine, Warp *warp, Lanes group, uint64_t turn_end, bool *yields);

// access.c
void sim_access(Machine *machine, Warp *warp, const Instruction *instruction, Lanes lanes);
// Makes the race checks of the loads whose values `user` is about to take up.
void sim_check_late(Machine *machine, Warp *warp, const Instruction *user, Lanes group);
// The region that an address is in or near, or NULL.
Region *sim_find_region(Machine *machine, Warp *warp, uint64_t address);
// NULL unless all `size` bytes exist.
uint8_t *sim_find_bytes(Machine *machine, Warp *warp, int lane, uint64_t address, size_t size);

// barrier.c and collective.c: the lanes stand at the instruction. `settle` releases whoever can go.
void sim_barrier_arrive(Machine *machine, Warp *warp, const Instruction *instruction, Lanes lanes);
void sim_barrier_settle(Machine *machine, Block *block);
void sim_collective_arrive(Machine *machine, Warp *warp, const Instruction *instruction,
                           Lanes lanes);
void sim_collective_settle(Machine *machine, Warp *warp);
// The lanes that a waiting lane's mask names and that have not come.
Lanes sim_collective_missing(const Machine *machine, const Warp *warp, int lane);

// call.c: both leave each lane at its next instruction.
void sim_call(Machine *machine, Warp *warp, const Instruction *instruction, Lanes lanes);
void sim_return(Machine *machine, Warp *warp, Lanes lanes);
void sim_forget_calls(Warp *warp, int lane);

// printf.c
char *sim_read_string(Machine *machine, Warp *warp, int lane, uint64_t address);
// Returns the number of arguments, as CUDA's printf does.
int sim_printf(Machine *machine, Warp *warp, int lane, uint64_t format, uint64_t arguments);
