#include "kernels/sim/check/stall.h"

#include "kernels/float/quantity.h"
#include "kernels/sim/check/findings.h"

static int site_of(const Machine *machine, const Warp *warp, int lane) {
    return sim_site(machine, warp, lane, &machine->program.code[warp->pc[lane]]);
}

void sim_report_two_barriers(Machine *machine, const Barrier *barrier, int pc, ThreadId thread) {
    SimFinding *finding =
        sim_finding_open(machine, SIM_DIVERGENT_BARRIER, barrier->first_pc, pc, 0);
    if (finding)
        sim_finding_say(
            machine, finding, barrier->first_thread, thread,
            _("%s waits at the __syncthreads() at %s, but %s at the one at %s. Every thread of a "
              "block must reach the same one: move it out of the branch."),
            sim_thread_name(machine, barrier->first_thread),
            sim_place_name(machine, barrier->first_pc), sim_thread_name(machine, thread),
            sim_place_name(machine, pc));
}

void sim_check_leavers(Machine *machine, Block *block, const Barrier *barrier) {
    int absent = (int)machine->block_threads - barrier->arrivals;
    if (absent > 0 && !block->absence.threads)
        block->absence = (Absence){absent, barrier->first_pc};
    if (!block->leaver_count)
        return;
    g_autofree bool *follows = sim_reachable(&machine->program, barrier->first_pc, NULL);
    for (const Leaver *leaver = block->leavers; leaver < block->leavers + block->leaver_count;
         leaver++) {
        SimFinding *finding =
            follows[leaver->store]
                ? sim_finding_open(machine, SIM_DIVERGENT_BARRIER, barrier->first_pc, NO_PLACE, 0)
                : NULL;
        if (finding)
            sim_finding_say(
                machine, finding, barrier->first_thread, leaver->thread,
                _("%s waits at the __syncthreads() at %s, but %s skips it and goes on to "
                  "%s. Every thread of a block must reach it: move it out of the branch."),
                sim_thread_name(machine, barrier->first_thread),
                sim_place_name(machine, barrier->first_pc),
                sim_thread_name(machine, leaver->thread), sim_place_name(machine, leaver->store));
    }
    block->leaver_count = 0;
}

static Lanes waiting_in_warp(const Warp *warp) {
    return warp->at_collective;
}

static Lanes waiting_in_block(const Warp *warp) {
    return warp->at_barrier;
}

static const Warp *find_warp(const Machine *machine, Lanes (*wanted)(const Warp *)) {
    for (guint b = 0; b < machine->resident->len; b++) {
        const Block *block = machine->resident->pdata[b];
        for (int w = 0; w < machine->block_warps; w++)
            if (wanted(&block->warps[w]))
                return &block->warps[w];
    }
    return NULL;
}

static void report_missing_lanes(Machine *machine, const Warp *warp) {
    Lanes waiting = sim_first_group(warp, warp->at_collective);
    int lane = sim_first_lane(waiting);
    Lanes missing = sim_first_group(warp, sim_collective_missing(machine, warp, lane));
    int other = sim_first_lane(missing);
    int site = site_of(machine, warp, lane), other_site = site_of(machine, warp, other);
    const Instruction *i = &machine->program.code[warp->pc[lane]];
    const Instruction *theirs = &machine->program.code[warp->pc[other]];
    SimFinding *finding = sim_finding_open_last(machine, SIM_WRONG_MASK, site, other_site);
    const char *theirs_name = warp->at_barrier & missing
                                  ? sim_phrase(machine, _("the __syncthreads() at %s"),
                                               sim_place_name(machine, other_site))
                                  : sim_phrase(machine, _("%s with mask 0x%08x"),
                                               sim_collective_name(machine, theirs, other_site),
                                               (Lanes)warp->rows[theirs->in[0]][other]);
    sim_finding_say(
        machine, finding, warp->first_thread + lane, warp->first_thread + other,
        _("%s keeps %s waiting for ever: its mask 0x%08x names %s, held at "
          "%s. Name only lanes that come, and give them all the same mask."),
        sim_collective_name(machine, i, site), sim_lanes_name(machine, warp, waiting & ~missing),
        (Lanes)warp->rows[i->in[0]][lane], sim_lanes_name(machine, NULL, missing), theirs_name);
}

void sim_report_stall(Machine *machine) {
    const Warp *warp = find_warp(machine, waiting_in_warp);
    if (warp) {
        report_missing_lanes(machine, warp);
        return;
    }
    warp = find_warp(machine, waiting_in_block);
    int lane = sim_first_lane(warp->at_barrier), site = site_of(machine, warp, lane);
    ThreadId thread = warp->first_thread + lane;
    sim_stop(machine, SIM_DEADLOCK, site, thread,
             _("%s waits for ever at the barrier at %s: the threads that it needs have exited, or "
               "wait at another. Check the barrier's number and its count of threads."),
             sim_thread_name(machine, thread), sim_place_name(machine, site));
}

static Lanes looping(const Warp *warp) {
    Lanes ready = sim_ready(warp);
    return warp->running & ready ? warp->running & ready : ready;
}

static Lanes looping_or_waiting(const Warp *warp) {
    return looping(warp) ? looping(warp) : warp->alive;
}

void sim_report_endless_loop(Machine *machine, uint32_t unstarted_blocks) {
    const Warp *warp = find_warp(machine, looping);
    warp = warp ? warp : find_warp(machine, looping_or_waiting);
    Lanes lanes = looping_or_waiting(warp);
    Lanes starved = warp->alive & ~lanes & ~warp->at_barrier & ~warp->at_collective;
    int lane = sim_first_lane(lanes), site = site_of(machine, warp, lane);
    const char *why = _("Check what is meant to end it.");
    if (starved && machine->launch.policy == SIM_LOCKSTEP)
        why = sim_phrase(machine, _("In lockstep, %s cannot move until it does."),
                         sim_lanes_name(machine, NULL, starved));
    else if (unstarted_blocks && machine->someone_waits)
        why = sim_phrase(
            machine, _("It may be waiting for one of the %u blocks that have no room to start."),
            unstarted_blocks);
    ThreadId thread = warp->first_thread + lane;
    sim_stop(machine, SIM_DEADLOCK, site, thread,
             _("%s never leaves the loop at %s, because nothing that it reads changes. %s"),
             sim_thread_name(machine, thread), sim_place_name(machine, site), why);
}

void sim_report_budget(Machine *machine, const Warp *warp, Lanes group) {
    int lane = sim_first_lane(group), site = site_of(machine, warp, lane);
    ThreadId thread = warp->first_thread + lane;
    g_autofree char *budget = count_text((int64_t)machine->launch.budget);
    sim_stop(machine, SIM_BUDGET, site, thread,
             _("The simulator stopped after %s instructions, with %s still at %s. "
               "Check that the loop there ends, or try a smaller input."),
             budget, sim_thread_name(machine, thread), sim_place_name(machine, site));
}

void sim_cancel(Machine *machine) {
    const Warp *warp = find_warp(machine, looping);
    machine->stopped = machine->result->cancelled = true;
    if (warp)
        machine->result->cancelled_at =
            sim_place(machine, site_of(machine, warp, sim_first_lane(looping(warp))));
}
