// Sums what was counted at each instruction and in each thread.
#include "kernels/sim/run/machine.h"

static void add_threads(SimShare *share, int64_t amount, int threads) {
    share->total += amount * threads;
    share->most = MAX(share->most, amount);
}

static void take_work(SimShare *share, Work *work, Lanes present) {
    if (work->uneven) {
        FOR_LANES (lane, present)
            add_threads(share, work->all + work->lanes[lane], 1);
        *work = (Work){0};
    } else {
        add_threads(share, work->all, __builtin_popcount(present));
        work->all = 0;
    }
}

void sim_tally_block(Machine *machine, Block *block) {
    SimSpread *spread = &machine->result->spread;
    for (Warp *warp = block->warps; warp < block->warps + machine->block_warps; warp++) {
        take_work(&spread->instructions, &warp->work[WORK_INSTRUCTIONS], warp->present);
        take_work(&spread->loaded, &warp->work[WORK_LOADED], warp->present);
        take_work(&spread->stored, &warp->work[WORK_STORED], warp->present);
    }
}

static int compare_sites(const void *left, const void *right, void *code) {
    SourcePlace a = ((const Instruction *)code)[*(const int *)left].blame.place;
    SourcePlace b = ((const Instruction *)code)[*(const int *)right].blame.place;
    return a.file != b.file ? a.file - b.file : a.line - b.line;
}

void sim_tally_lines(Machine *machine) {
    const LinkedKernel *program = &machine->program;
    SimResult *result = machine->result;
    g_autoptr(GArray) sites = g_array_new(false, false, sizeof(int));
    for (int site = 0; site < program->length; site++) {
        const SimCounts *counts = &machine->counts[site];
        if (!memcmp(counts, &(SimCounts){0}, sizeof *counts))
            continue;
        sim_counts_add(&result->counts, counts);
        if (machine->launch.by_line && program->code[site].blame.place.line)
            g_array_append_val(sites, site);
    }
    g_array_sort_with_data(sites, compare_sites, program->code);
    result->lines.items = g_new0(SimLineCounts, sites->len);
    for (guint s = 0; s < sites->len; s++) {
        const int *site = &g_array_index(sites, int, s);
        if (s == 0 || compare_sites(site - 1, site, program->code))
            result->lines.items[result->lines.count++].place = sim_place(machine, *site);
        sim_counts_add(&result->lines.items[result->lines.count - 1].counts,
                       &machine->counts[*site]);
    }
}
