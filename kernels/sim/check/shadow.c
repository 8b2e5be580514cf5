#include "kernels/sim/check/shadow.h"

enum { LARGEST_CHUNK = 1 << 20 };
// Past this, the race check gives no verdict, so as not to use up the computer's memory.
#define SHADOW_LIMIT ((size_t)4 << 30)

void sim_shadow_free(Shadow *shadow) {
    if (!shadow)
        return;
    g_free(shadow->strips[READS]);
    g_free(shadow->strips[WRITES]);
    g_ptr_array_unref(shadow->chunks);
    g_free(shadow);
}

// Gives zeros. Chunks grow with the shadow, so that a small one stays small.
static void *take(Machine *machine, Shadow *shadow, size_t bytes) {
    if (shadow->spare_bytes < bytes) {
        shadow->spare_bytes = CLAMP(shadow->bytes, bytes, LARGEST_CHUNK);
        shadow->spare = g_malloc0(shadow->spare_bytes);
        g_ptr_array_add(shadow->chunks, shadow->spare);
        shadow->bytes += shadow->spare_bytes;
        machine->shadow_bytes += shadow->spare_bytes;
        machine->order->overwhelmed |= machine->shadow_bytes > SHADOW_LIMIT;
    }
    shadow->spare_bytes -= bytes;
    shadow->spare += bytes;
    return shadow->spare - bytes;
}

ShadowCells *sim_shadow_spread(Machine *machine, Shadow *shadow, Strip *strip) {
    ShadowCells *cells = strip->cells = take(machine, shadow, sizeof(ShadowCells));
    for (int cell = 0; strip->first.thread && cell < SIM_LANES; cell++) {
        cells->latest[cell] = strip->first;
        cells->latest[cell].thread += cell;
    }
    return cells;
}

Record *sim_shadow_seconds(Machine *machine, Shadow *shadow, ShadowCells *cells) {
    return cells->second = take(machine, shadow, sizeof(Record[SIM_LANES]));
}

static size_t strip_count(const Region *region, int cell_shift) {
    return (region->size >> cell_shift) / SIM_LANES + 1;
}

static Shadow *shadow_new(int cell_shift) {
    Shadow *shadow = g_new0(Shadow, 1);
    shadow->cell_shift = cell_shift;
    shadow->chunks = g_ptr_array_new_with_free_func(g_free);
    return shadow;
}

static void copy_side(Machine *machine, const Region *region, Shadow *finer, Side side) {
    const Shadow *old = region->shadow;
    int shift = old->cell_shift - finer->cell_shift;
    size_t count = strip_count(region, finer->cell_shift);
    finer->strips[side] = g_new0(Strip, count);
    for (size_t s = 0; s < count && !machine->order->overwhelmed; s++) {
        const Strip *source = &old->strips[side][s >> shift];
        if (!source->cells && !source->first.thread)
            continue;
        ShadowCells *cells = sim_shadow_spread(machine, finer, &finer->strips[side][s]);
        for (size_t cell = 0; cell < SIM_LANES; cell++) {
            size_t from = (s * SIM_LANES + cell) >> shift;
            cells->latest[cell] = sim_shadow_latest(old, side, from);
            const Record *second = sim_shadow_second(old, side, from);
            if (!second)
                continue;
            (cells->second ?: sim_shadow_seconds(machine, finer, cells))[cell] = *second;
            cells->has_second |= LANE(cell);
        }
    }
}

static void refine(Machine *machine, Region *region, int cell_shift) {
    Shadow *finer = shadow_new(cell_shift);
    for (Side side = READS; side <= WRITES; side++)
        if (region->shadow->strips[side])
            copy_side(machine, region, finer, side);
    machine->shadow_bytes -= region->shadow->bytes;
    sim_shadow_free(region->shadow);
    region->shadow = finer;
}

Shadow *sim_shadow_prepare(const Access *access) {
    Region *region = access->region;
    // Cells count from the region's start, which may be less aligned than the access.
    int cell_shift = __builtin_ctzll(access->width | region->address);
    if (!region->shadow)
        region->shadow = shadow_new(cell_shift);
    else if (cell_shift < region->shadow->cell_shift)
        refine(access->machine, region, cell_shift);
    Strip **strips = &region->shadow->strips[sim_side(access)];
    *strips = *strips ?: g_new0(Strip, strip_count(region, region->shadow->cell_shift));
    return region->shadow;
}
