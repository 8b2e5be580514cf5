// Where to put a barrier. "Between the two" misleads when the source has one between their lines
// already, so then the paths of the code say why it does not count.
#include "kernels/sim/check/findings.h"
#include "kernels/sim/check/race.h"

typedef struct {
    const LinkedKernel *program;
    int upper, lower;     // the two accesses, in the order of their lines
    const bool *barriers; // for each instruction, whether it would order their threads
} Gap;

static bool *mark_barriers(const LinkedKernel *program, Distance apart) {
    bool *barriers = g_new(bool, program->length);
    for (int at = 0; at < program->length; at++) {
        const Instruction *i = &program->code[at];
        barriers[at] = (i->action == DO_BARRIER && i->mode != BARRIER_ARRIVE) ||
                       (apart == SAME_WARP && i->action == DO_COLLECTIVE && i->mode == WARP_SYNC);
    }
    return barriers;
}

// The last barrier on a line between the two, or NO_PLACE.
static int barrier_in(Gap gap) {
    const Instruction *code = gap.program->code;
    SourcePlace upper = code[gap.upper].blame.place, lower = code[gap.lower].blame.place;
    int found = NO_PLACE, line = upper.line;
    for (int at = 0; upper.file == lower.file && at < gap.program->length; at++) {
        SourcePlace place = code[at].blame.place;
        if (gap.barriers[at] && place.file == upper.file && place.line > line &&
            place.line < lower.line) {
            found = at;
            line = place.line;
        }
    }
    return found;
}

static bool leads(Gap gap, int from, int to, const bool *stops) {
    g_autofree bool *reached = sim_reachable(gap.program, from, stops);
    return reached[to];
}

// Whether one loop holds all three, and the barrier comes before the lower access in each turn. A
// function that is called twice, or a loop that is unrolled, has several copies of its barrier.
static bool is_one_loop(Gap gap, int barrier) {
    const Instruction *code = gap.program->code;
    g_autofree bool *copies = g_new(bool, gap.program->length);
    int count = 0;
    for (int at = 0; at < gap.program->length; at++) {
        copies[at] =
            gap.barriers[at] && sim_same_line(code[at].blame.place, code[barrier].blame.place);
        count += copies[at];
    }
    return count == 1 && !leads(gap, 0, gap.lower, copies) &&
           leads(gap, gap.upper, gap.lower, NULL);
}

static const char *advice_past_barrier(Machine *machine, Gap gap, int barrier) {
    const char *where = sim_place_name(machine, barrier);
    if (!leads(gap, gap.lower, gap.upper, gap.barriers) ||
        leads(gap, gap.upper, gap.lower, gap.barriers))
        return sim_phrase(
            machine,
            _("The barrier at %s does not separate them. Both threads must pass one barrier together, between the two accesses."),
            where);
    const char *upper = sim_place_name(machine, gap.upper);
    const char *call =
        gap.program->code[barrier].action == DO_BARRIER ? "__syncthreads()" : "__syncwarp()";
    if (is_one_loop(gap, barrier))
        return sim_phrase(
            machine,
            _("The barrier at %s does not separate them, because the loop comes back to %s. Put another %s at the end of the loop."),
            where, upper, call);
    return sim_phrase(
        machine,
        _("The barrier at %s does not separate them, because the code goes from %s back to %s. Put another %s on that way back."),
        where, sim_place_name(machine, gap.lower), upper, call);
}

const char *sim_barrier_advice(Machine *machine, const Race *race) {
    const LinkedKernel *program = &machine->program;
    int a = race->earlier.site, b = race->now.site;
    bool in_order = program->code[a].blame.place.line < program->code[b].blame.place.line;
    g_autofree bool *barriers = mark_barriers(program, race->apart);
    Gap gap = {program, in_order ? a : b, in_order ? b : a, barriers};
    int barrier = barrier_in(gap);
    if (barrier != NO_PLACE)
        return advice_past_barrier(machine, gap, barrier);
    if (race->apart == SAME_BLOCK)
        return _("Put __syncthreads() between the two.");
    return _("Lanes of a warp need not move together: put __syncwarp() between the two.");
}
