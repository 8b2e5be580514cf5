// What a race is called, and what would cure it.
#include "kernels/sim/check/findings.h"
#include "kernels/sim/check/race.h"

// By the earlier access and then the later: a read, a write, an atomic.
static const char *const sentences[3][3] = {
    {NULL,
     N_("%s reads %s at %s and %s writes it at %s, and nothing decides which comes first. %s"),
     N_("%s reads %s at %s and %s atomically updates it at %s, and nothing decides which comes "
        "first. %s")},
    {N_("%s writes %s at %s and %s reads it at %s, and nothing decides which comes first. %s"),
     N_("%s writes %s at %s and %s writes it at %s, and nothing decides which comes first. %s"),
     N_("%s writes %s at %s and %s atomically updates it at %s, and nothing decides which comes "
        "first. %s")},
    {N_("%s atomically updates %s at %s and %s reads it at %s, and nothing decides which comes "
        "first. %s"),
     N_("%s atomically updates %s at %s and %s writes it at %s, and nothing decides which comes "
        "first. %s"),
     NULL},
};

static const char *sentence(const Access *access, const Race *race) {
    if (race->cause != RACE_UNORDERED)
        return _("%s writes %s at %s, and %s may still read the old value at %s. %s");
    return _(
        sentences[race->earlier_side + race->earlier.atomic][sim_side(access) + race->now.atomic]);
}

// An atomic can only stand in for code that reads the element before it writes it.
static const char *sharing_advice(const Access *access, const Race *race) {
    const Shadow *shadow = access->region->shadow;
    bool is_read = sim_side(access) == READS ||
                   sim_shadow_latest(shadow, READS, race->offset >> shadow->cell_shift).thread;
    return is_read
               ? _("If each thread should have its own element, check the index. If they should all update this one, use an atomic.")
               : _("Only one of the values is kept. If each thread should have its own element, check the index and its bounds.");
}

static const char *advice(const Access *access, const Race *race) {
    if (race->cause == RACE_STALE)
        return _("The writer's fence does not clear the reader's cache: call __threadfence() in "
                 "the reader too, after it has seen the flag or the counter.");
    if (race->cause == RACE_READ_ONLY)
        return _("A read through __ldg or a const __restrict__ pointer promises that nothing "
                 "writes there during the launch: use a plain pointer.");
    const Instruction *code = access->machine->program.code;
    const Instruction *a = &code[race->earlier.site], *b = &code[race->now.site];
    bool same_expression = a->in[0] == b->in[0] && a->offset == b->offset; // as in bins[k]++
    bool both_write = sim_side(access) == WRITES && race->earlier_side == WRITES;
    if (sim_same_line(a->blame.place, b->blame.place) && (both_write || same_expression))
        return sharing_advice(access, race);
    if (race->apart == OTHER_BLOCK)
        return _("Blocks do not wait for each other: use atomics, or split the work into two "
                 "launches.");
    return sim_barrier_advice(access->machine, race);
}

void sim_report_race(const Access *access, const Race *race) {
    Machine *machine = access->machine;
    Record earlier = race->earlier, now = race->now;
    machine->has_race[access->region->kind] = true;
    // A wider race at the same lines needs a stronger cure, so it replaces a narrower one.
    int rank = race->cause == RACE_UNORDERED ? 2 + (int)race->apart : race->cause == RACE_READ_ONLY;
    SimFinding *finding = sim_finding_open(machine, SIM_RACE, earlier.site, now.site, rank);
    if (!finding)
        return;
    Element element = sim_element(machine, access->region, access->instruction);
    sim_finding_point(finding, access->region, access->region->address + race->offset);
    sim_finding_say(machine, finding, earlier.thread, now.thread, sentence(access, race),
                    sim_thread_name(machine, earlier.thread),
                    sim_element_name(machine, element, (int64_t)race->offset),
                    sim_place_name(machine, earlier.site), sim_thread_name(machine, now.thread),
                    sim_place_name(machine, now.site), advice(access, race));
}
