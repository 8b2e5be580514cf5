// Making blocks, and setting their threads at the start of the kernel.
#include "kernels/base/language.h"
#include "kernels/sim/check/shadow.h"
#include "kernels/sim/check/undefined.h"
#include "kernels/sim/run/machine.h"
#include "kernels/sim/trace.h"

#include <string.h>

// Shared memory starts with rubbish, as on a GPU. This makes a float of 0.747, and a huge int.
enum { LEFTOVER_BYTE = 0x3f };
enum { CACHE_LINE = 64 };

size_t sim_block_bytes(const Machine *machine) {
    const LinkedKernel *program = &machine->program;
    size_t warp = sizeof(Warp) + program->row_count * sizeof(Row) +
                  (size_t)2 * SIM_LANES * program->stack_bytes;
    return machine->block_warps * warp +
           2 * (program->entry->kernel.static_shared + machine->launch.dynamic_shared);
}

static uint32_t extent(SimDim size, uint64_t axis) {
    return axis == 0 ? size.x : axis == 1 ? size.y : size.z;
}

static uint32_t coordinate(SimDim size, uint32_t index, uint64_t axis) {
    return axis == 0   ? index % size.x
           : axis == 1 ? index / size.x % size.y
                       : index / size.x / size.y;
}

static uint64_t special_value(const Machine *machine, const Warp *warp, int lane, Special which) {
    const SimLaunch *launch = &machine->launch;
    Lanes below = LANE(lane) - 1;
    switch (which) {
    case SPECIAL_LANE:
        return lane;
    case SPECIAL_WARP:
        return warp->index;
    case SPECIAL_LANES_EQ:
        return LANE(lane);
    case SPECIAL_LANES_LT:
        return below;
    case SPECIAL_LANES_LE:
        return below | LANE(lane);
    case SPECIAL_LANES_GT:
        return ~(below | LANE(lane));
    case SPECIAL_LANES_GE:
        return ~below;
    case SPECIAL_DYNAMIC_SHARED:
        return launch->dynamic_shared;
    case SPECIAL_WORKSPACE_HIGH:
        return machine->workspace.address >> 32;
    case SPECIAL_WORKSPACE_LOW:
        return (uint32_t)machine->workspace.address;
    case SPECIAL_FRAME:
        return warp->local.address;
    default:
        break;
    }
    if (which >= SPECIAL_GRID_SIZE)
        return extent(launch->grid, which - SPECIAL_GRID_SIZE);
    if (which >= SPECIAL_BLOCK)
        return coordinate(launch->grid, warp->block->index, which - SPECIAL_BLOCK);
    if (which >= SPECIAL_BLOCK_SIZE)
        return extent(launch->block, which - SPECIAL_BLOCK_SIZE);
    return coordinate(launch->block, warp->index * SIM_LANES + lane, which - SPECIAL_THREAD);
}

// Only the block's index changes when a block's memory is used again.
static void set_specials(const Machine *machine, Warp *warp, bool block_index) {
    const LinkedKernel *program = &machine->program;
    for (guint s = 0; s < program->special_rows->len; s++) {
        uint32_t row = g_array_index(program->special_rows, uint32_t, s);
        Special which = program->slots[row].value;
        if (block_index != (which >= SPECIAL_BLOCK && which < SPECIAL_GRID_SIZE))
            continue;
        uint64_t *values = warp->rows[row], first = special_value(machine, warp, 0, which);
        for (int lane = 0; lane < SIM_LANES; lane++)
            values[lane] = block_index ? first : special_value(machine, warp, lane, which);
    }
}

static void make_warp(const Machine *machine, Warp *warp) {
    const LinkedKernel *program = &machine->program;
    uint32_t threads = MIN(machine->block_threads - warp->index * SIM_LANES, SIM_LANES);
    warp->present = ALL_LANES >> (SIM_LANES - threads);
    warp->rows = g_aligned_alloc0(program->row_count, sizeof(Row), CACHE_LINE);
    for (uint32_t row = 0; row < program->row_count; row++)
        for (int lane = 0; program->slots[row].kind == SLOT_CONSTANT && lane < SIM_LANES; lane++)
            warp->rows[row][lane] = program->slots[row].value;
    warp->local = (Region){.address = REGION_START(REGION_LOCAL),
                           .size = program->stack_bytes,
                           .stride = program->stack_bytes,
                           .bytes = g_malloc0(SIM_LANES * program->stack_bytes + 1),
                           .written = sim_bits_new(SIM_LANES * program->stack_bytes),
                           .name = _("its local memory"),
                           .kind = IN_LOCAL};
    set_specials(machine, warp, false);
}

Block *sim_block_new(const Machine *machine) {
    const LinkedKernel *program = &machine->program;
    Block *block = g_new0(Block, 1);
    block->warps = g_new0(Warp, machine->block_warps);
    for (int w = 0; w < machine->block_warps; w++) {
        block->warps[w].block = block;
        block->warps[w].index = w;
        make_warp(machine, &block->warps[w]);
    }
    block->shared = g_memdup2(program->shared, program->shared_count * sizeof(Region));
    for (int s = 0; s < program->shared_count; s++) {
        block->shared[s].bytes = g_malloc(block->shared[s].size + 1);
        block->shared[s].written = sim_bits_new(block->shared[s].size);
    }
    return block;
}

void sim_block_free(const Machine *machine, Block *block) {
    for (int w = 0; w < machine->block_warps; w++) {
        Warp *warp = &block->warps[w];
        for (int lane = 0; lane < SIM_LANES; lane++) {
            sim_forget_calls(warp, lane);
            g_clear_pointer(&warp->calls[lane], g_array_unref);
        }
        sim_order_forget_warp(machine, &warp->order);
        sim_undefined_forget(warp);
        g_aligned_free(warp->rows);
        g_free(warp->local.bytes);
        g_free(warp->local.written);
    }
    for (int s = 0; s < machine->program.shared_count; s++) {
        g_free(block->shared[s].bytes);
        g_free(block->shared[s].written);
        sim_shadow_free(block->shared[s].shadow);
    }
    sim_order_forget_block(&block->order);
    g_free(block->shared);
    g_free(block->warps);
    g_free(block);
}

static void start_warp(Machine *machine, Warp *warp) {
    const LinkedKernel *program = &machine->program;
    warp->first_thread = (warp->block->index + 1) << machine->block_shift | warp->index * SIM_LANES;
    warp->alive = warp->running = warp->present;
    warp->had_turn = 0;
    warp->join_count = 0;
    warp->polled = false;
    memset(warp->arrived, 0, sizeof warp->arrived);
    warp->steps = 0;
    sim_move_to(warp, ALL_LANES, 0);
    sim_set_lanes(warp->last_store, ALL_LANES, NO_PLACE);
    for (int lane = 0; program->stack_bytes && lane < SIM_LANES; lane++) {
        size_t frame = lane * warp->local.stride;
        sim_forget_calls(warp, lane);
        sim_bits_fill(warp->local.written, frame, frame + program->entry->frame_bytes, false);
    }
    set_specials(machine, warp, true);
    sim_order_forget_warp(machine, &warp->order);
    sim_undefined_start(machine, warp);
    sim_trace_attach(machine, warp);
}

void sim_block_start(Machine *machine, Block *block, uint32_t index) {
    block->index = index;
    block->live_warps = machine->block_warps;
    block->leaver_count = block->absence.threads = 0;
    block->shared_writable = machine->program.code[0].shared_store_ahead;
    memset(block->barriers, 0, sizeof block->barriers);
    sim_order_forget_block(&block->order);
    for (int s = 0; s < machine->program.shared_count; s++) {
        memset(block->shared[s].bytes, LEFTOVER_BYTE, block->shared[s].size);
        sim_bits_fill(block->shared[s].written, 0, block->shared[s].size, false);
    }
    for (int w = 0; w < machine->block_warps; w++)
        start_warp(machine, &block->warps[w]);
}
