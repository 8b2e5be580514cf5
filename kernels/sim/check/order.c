#include "kernels/sim/check/channel.h"
#include "kernels/sim/run/machine.h"

static Time tick(SyncOrder *order) {
    order->overwhelmed |= order->now == UINT32_MAX;
    return ++order->now;
}

// Old times may stay: they are earlier than anything that the next block does.
void sim_order_forget_warp(const Machine *machine, WarpOrder *order) {
    g_clear_pointer(&order->fences, g_free);
    if (!machine->order || !machine->order->has_channels)
        return;
    g_clear_pointer(&order->learned, g_hash_table_unref);
    for (int lane = 0; lane < SIM_LANES; lane++)
        g_clear_pointer(&order->lane_learned[lane], g_hash_table_unref);
}

void sim_order_forget_block(BlockOrder *order) {
    g_clear_pointer(&order->learned, g_hash_table_unref);
    *order = (BlockOrder){0};
}

void sim_order_block_barrier(Machine *machine, Block *block) {
    BlockOrder *order = &block->order;
    Warp *const end = block->warps + machine->block_warps;
    order->synced_at = tick(machine->order);
    for (MemoryScope scope = 0; scope < SCOPE_COUNT; scope++) {
        if (order->fenced_at[scope] <= order->fences_known_at[scope])
            continue;
        order->fences_known_at[scope] = order->synced_at;
        for (Warp *warp = block->warps; warp < end; warp++)
            if (warp->order.fences)
                warp->order.fences[scope].known_to_block = warp->order.fences[scope].so_far;
    }
    for (Warp *warp = block->warps; machine->order->has_channels && warp < end; warp++) {
        sim_order_spread(machine, warp, warp->present);
        sim_hand_over(machine->order, &warp->order.learned, &order->learned);
    }
}

void sim_order_spread(Machine *machine, Warp *warp, Lanes lanes) {
    FOR_LANES (lane, machine->order->has_channels ? lanes : 0)
        if (warp->order.lane_learned[lane])
            sim_hand_over(machine->order, &warp->order.lane_learned[lane], &warp->order.learned);
}

void sim_order_warp_barrier(Machine *machine, Warp *warp, Lanes lanes) {
    WarpOrder *order = &warp->order;
    Time now = tick(machine->order);
    sim_order_spread(machine, warp, lanes);
    for (MemoryScope scope = 0; order->fences && scope < SCOPE_COUNT; scope++)
        order->fences[scope].known_to_warp = order->fences[scope].so_far;
    if (lanes == warp->present) {
        order->synced_at = now;
        return;
    }
    Time together[SIM_LANES] = {0};
    FOR_LANES (lane, lanes) {
        for (int other = 0; other < SIM_LANES; other++)
            together[other] = MAX(together[other], order->seen[lane][other]);
    }
    FOR_LANES (lane, lanes)
        together[lane] = now;
    FOR_LANES (lane, lanes)
        memcpy(order->seen[lane], together, sizeof together);
}

// Adds what a fence that the lane made at that time finishes: all that was ordered before it. Where
// a barrier has come since, what the warp and the block know has it instead.
static void add_fence(Finished *finished, const Warp *warp, int lane, Time made_at) {
    const WarpOrder *order = &warp->order;
    Time block = warp->block->order.synced_at < made_at ? warp->block->order.synced_at : 0;
    Time whole = order->synced_at < made_at ? order->synced_at : 0;
    finished->block = MAX(finished->block, block);
    for (int other = 0; other < SIM_LANES; other++) {
        Time seen = order->seen[lane][other] < made_at ? order->seen[lane][other] : 0;
        finished->lanes[other] = MAX(finished->lanes[other], MAX(whole, seen));
    }
    finished->lanes[lane] = MAX(finished->lanes[lane], made_at);
}

static void empty_cache(SyncOrder *order, Warp *warp, Lanes lanes) {
    bool whole = lanes == warp->alive;
    if (whole) {
        sim_acquire(order, warp->order.learned, &warp->order.learned);
        sim_acquire(order, warp->block->order.learned, &warp->order.learned);
    }
    FOR_LANES (lane, lanes) {
        Learned **own = &warp->order.lane_learned[lane];
        sim_acquire(order, *own, own);
        sim_acquire(order, whole ? NULL : warp->order.learned, own);
        sim_acquire(order, whole ? NULL : warp->block->order.learned, own);
    }
}

void sim_order_fence(Machine *machine, Warp *warp, Lanes lanes, const Instruction *fence) {
    Time now = tick(machine->order);
    if (fence->acquires && fence->scope == SCOPE_DEVICE && machine->order->has_channels)
        empty_cache(machine->order, warp, lanes);
    warp->block->order.has_narrow_fence |= fence->scope == SCOPE_BLOCK;
    for (MemoryScope scope = 0; fence->releases && scope <= fence->scope; scope++) {
        warp->order.fences = warp->order.fences ?: g_new0(Fences, SCOPE_COUNT);
        warp->block->order.fenced_at[scope] = now;
        FOR_LANES (lane, lanes) {
            warp->order.fences[scope].made_at[lane] = now;
            add_fence(&warp->order.fences[scope].so_far, warp, (int)lane, now);
        }
    }
}

static void tell_finished(SyncOrder *order, OrderChannel *channel, const Warp *warp,
                          const Finished *finished) {
    Time least = UINT32_MAX;
    FOR_LANES (lane, warp->present)
        least = MIN(least, finished->lanes[lane]);
    sim_channel_tell(order, channel, ABOUT_BLOCK, warp->first_thread, finished->block);
    if (least > finished->block)
        sim_channel_tell(order, channel, ABOUT_WARP, warp->first_thread, least);
    FOR_LANES (lane, warp->present)
        if (finished->lanes[lane] > MAX(least, finished->block))
            sim_channel_tell(order, channel, ABOUT_THREAD, warp->first_thread + lane,
                             finished->lanes[lane]);
}

// With `releases`, the write is a fence of its own, which counts for this channel alone.
static void publish(Machine *machine, const Warp *warp, int lane, uint64_t address,
                    MemoryScope scope, bool releases) {
    SyncOrder *order = machine->order;
    OrderChannel *channel = sim_channel_find(order, warp, address, scope, true);
    ThreadId me = warp->first_thread + lane, before = channel->writer ?: me;
    channel->several_writers |= before != me;
    channel->several_blocks |= (before ^ me) >> order->block_shift != 0;
    channel->writer = me;
    channel->written_at = tick(order);

    const Fences *fences = warp->order.fences ? &warp->order.fences[scope] : &(Fences){0};
    Finished finished = fences->known_to_warp;
    add_fence(&finished, warp, lane, releases ? order->now : fences->made_at[lane]);
    tell_finished(order, channel, warp, &finished);
    const Block *block = warp->block;
    if (sim_channel_tell(order, channel, ABOUT_BLOCKS_FENCES, me,
                         block->order.fences_known_at[scope]))
        for (const Warp *other = block->warps; other < block->warps + machine->block_warps; other++)
            if (other->order.fences)
                tell_finished(order, channel, other, &other->order.fences[scope].known_to_block);
    sim_channel_pass_on(order, channel, warp->order.lane_learned[lane]);
    sim_channel_pass_on(order, channel, warp->order.learned);
    sim_channel_pass_on(order, channel, block->order.learned);
    order->overwhelmed |= sim_is_too_much(order, machine->instructions);
}

void sim_order_write(Machine *machine, Warp *warp, int lane, uint64_t address,
                     const Instruction *i) {
    const Time *fenced_at = warp->block->order.fenced_at;
    bool shared = address >> REGION_SHIFT == REGION_SHARED;
    bool releases_widely = i->releases && i->scope == SCOPE_DEVICE;
    bool to_device = !shared && (releases_widely || fenced_at[SCOPE_DEVICE]);
    // The block needs a channel of its own only if it has more to learn there.
    bool block_knows_more =
        (i->releases && !releases_widely) || warp->block->order.has_narrow_fence;
    if (to_device ? block_knows_more : i->releases || fenced_at[SCOPE_BLOCK])
        publish(machine, warp, lane, address, SCOPE_BLOCK, i->releases);
    if (to_device)
        publish(machine, warp, lane, address, SCOPE_DEVICE, releases_widely);
}

static void read_channel(SyncOrder *order, Warp *warp, int lane, uint64_t address,
                         MemoryScope scope, bool acquires) {
    OrderChannel *channel = sim_channel_find(order, warp, address, scope, false);
    if (!channel)
        return;
    // Volatile data that a block reads back from itself teaches nothing, however much there is.
    ThreadId me = warp->first_thread + lane;
    bool own = channel->writer == me && !channel->several_writers;
    bool own_blocks = !channel->several_blocks && !((channel->writer ^ me) >> order->block_shift) &&
                      channel->written_at < warp->block->order.synced_at;
    if (!own && !own_blocks)
        sim_learn(order, &warp->order.lane_learned[lane], channel,
                  (Reading){order->now, acquires ? order->now : 0});
}

void sim_order_read(Machine *machine, Warp *warp, int lane, uint64_t address,
                    const Instruction *i) {
    for (MemoryScope scope = 0; machine->order->has_channels && scope < SCOPE_COUNT; scope++)
        read_channel(machine->order, warp, lane, address, scope,
                     i->acquires && i->scope == SCOPE_DEVICE);
}

// A barrier's number serves as its channel's address: no memory is that low.
void sim_order_arrive(Machine *machine, Warp *warp, Lanes lanes, int barrier) {
    FOR_LANES (lane, machine->order->overwhelmed ? 0 : lanes)
        publish(machine, warp, (int)lane, barrier, SCOPE_BLOCK, true);
}

void sim_order_pass(Machine *machine, Warp *warp, Lanes lanes, int barrier) {
    FOR_LANES (lane, machine->order->overwhelmed ? 0 : lanes)
        read_channel(machine->order, warp, (int)lane, barrier, SCOPE_BLOCK, false);
}
