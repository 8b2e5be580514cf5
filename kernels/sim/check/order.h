// Whether one thread's access is certain to come before another's, whatever the schedule.
//
// One clock ticks at every barrier and fence, and accesses are stamped with it. Within a block,
// order is then a comparison with the time of the last barrier that both threads passed. Atomics
// and flags carry order further, through channels: a thread that writes one leaves there what
// fences have finished, and a thread that reads it learns all that was left so far.
#pragma once

#include "kernels/sim/instruction.h"

typedef struct Machine Machine;
typedef struct Block Block;
typedef struct Warp Warp;

typedef uint32_t Time;
typedef uint32_t ThreadId;  // (block + 1) << block_shift | thread, so 0 is nobody
typedef GHashTable Learned; // the channels that have been read, and when; NULL for none

typedef struct {
    Time now;
    int block_shift;
    GHashTable *channels;
    GArray *search;
    uint32_t search_number, fact_count;
    uint64_t effort; // the steps that following channels has taken
    bool has_channels;
    bool overwhelmed; // there is too much to follow, so no more is checked
} SyncOrder;

// Fences have finished what each lane of a warp, and anyone in its block, did before these times.
typedef struct {
    Time lanes[SIM_LANES], block;
} Finished;

// A fence counts for another thread only once the two have met at a barrier.
typedef struct {
    Time made_at[SIM_LANES];
    Finished so_far, known_to_warp, known_to_block;
} Fences;

typedef struct {
    Time synced_at;                  // the last __syncwarp of the whole warp
    Time seen[SIM_LANES][SIM_LANES]; // [me][other]: from __syncwarp with smaller masks
    Fences *fences;                  // for each MemoryScope; NULL until the warp has made one
    Learned *learned, *lane_learned[SIM_LANES];
} WarpOrder;

typedef struct {
    Time synced_at;
    Time fenced_at[SCOPE_COUNT];       // the last fence of any of its threads
    Time fences_known_at[SCOPE_COUNT]; // the last barrier that followed a fence
    bool has_narrow_fence;             // one has reached only the block
    Learned *learned;
} BlockOrder;

SyncOrder *sim_order_new(int block_shift);
void sim_order_free(SyncOrder *order);
void sim_order_forget_warp(const Machine *machine, WarpOrder *order);
void sim_order_forget_block(BlockOrder *order);

void sim_order_block_barrier(Machine *machine, Block *block);
void sim_order_warp_barrier(Machine *machine, Warp *warp, Lanes lanes);
// A shuffle or a vote orders nothing between its lanes, but one that carries news does spread what
// one of them has learned from a flag. Cooperative groups rely on that.
void sim_order_spread(Machine *machine, Warp *warp, Lanes lanes);
// The two halves of a numbered barrier that only some of a block's warps use.
void sim_order_arrive(Machine *machine, Warp *warp, Lanes lanes, int barrier);
void sim_order_pass(Machine *machine, Warp *warp, Lanes lanes, int barrier);

void sim_order_fence(Machine *machine, Warp *warp, Lanes lanes, const Instruction *fence);
// A write and a read of an atomic or volatile variable.
void sim_order_write(Machine *machine, Warp *warp, int lane, uint64_t address,
                     const Instruction *instruction);
void sim_order_read(Machine *machine, Warp *warp, int lane, uint64_t address,
                    const Instruction *instruction);

// Have channels told this lane that what `thread` did at `time` is over?
typedef struct {
    const Warp *warp;
    int lane;
    ThreadId thread;
    Time time;
    bool needs_fence; // and has a fence across the device followed, on the reader's side?
} OrderQuestion;

bool sim_order_learned(Machine *machine, OrderQuestion question);
