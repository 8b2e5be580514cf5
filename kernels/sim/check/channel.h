// A channel stands for one flag, counter or numbered barrier. It holds what its writers had
// finished, for those who read it later. order.h has the whole picture.
#pragma once

#include "kernels/sim/check/order.h"

typedef struct OrderChannel {
    uint64_t address;
    guint number;    // in order of making
    ThreadId block;  // the only block that can learn from it, or 0
    ThreadId writer; // the last
    bool several_writers, several_blocks;
    Time written_at;
    GArray *facts;
    GHashTable *latest; // subject → 1 + the index of its last fact
    GPtrArray *sources; // the channels that its writers had learned from
    uint32_t search_number[2];
    Time searched_at[2];
} OrderChannel;

// When a channel was last read, and when it was last read before a fence that empties the cache.
typedef struct {
    Time read_at, acquired_at;
} Reading;

typedef enum {
    ABOUT_THREAD,
    ABOUT_WARP,
    ABOUT_BLOCK,
    ABOUT_BLOCKS_FENCES, // only to know that they are in the channel already
} About;

// NULL if there is none, unless `make`.
OrderChannel *sim_channel_find(SyncOrder *order, const Warp *warp, uint64_t address,
                               MemoryScope scope, bool make);
// Says that what the thread, or its warp or block, did before `covers` is over. True if it is news.
bool sim_channel_tell(SyncOrder *order, OrderChannel *channel, About about, ThreadId thread,
                      Time covers);
void sim_channel_pass_on(SyncOrder *order, OrderChannel *channel, Learned *learned);

// Whether following channels has taken far longer than running that many instructions.
bool sim_is_too_much(const SyncOrder *order, uint64_t instructions);

void sim_learn(SyncOrder *order, Learned **learned, OrderChannel *channel, Reading reading);
// Leaves `from` empty.
void sim_hand_over(SyncOrder *order, Learned **from, Learned **to);
// Adds to `to` what was read in `from` and not yet acquired, as acquired. They may be the same.
void sim_acquire(SyncOrder *order, Learned *from, Learned **to);
