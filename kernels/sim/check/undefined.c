#include "kernels/sim/check/undefined.h"

#include "kernels/float/quantity.h"
#include "kernels/sim/check/findings.h"

typedef struct {
    uint64_t detail; // the address that was read, or the shuffle's mask
    int site, pc;
    uint8_t lane; // that read it
    bool loaded;
    uint8_t source; // of a shuffle
    bool variable;  // a register that was never set
} Origin;

typedef struct Undefined {
    Lanes *lanes; // for each row
    Origin (*origins)[SIM_LANES];
} Undefined;

void sim_undefined_forget(Warp *warp) {
    if (!warp->undefined)
        return;
    g_free(warp->undefined->lanes);
    g_free(warp->undefined->origins);
    g_clear_pointer(&warp->undefined, g_free);
}

static Undefined *start_following(const Machine *machine, Warp *warp) {
    if (!warp->undefined) {
        warp->undefined = g_new(Undefined, 1);
        warp->undefined->lanes = g_new0(Lanes, machine->program.row_count);
        warp->undefined->origins =
            g_malloc_n(machine->program.row_count, sizeof(Origin[SIM_LANES]));
    }
    return warp->undefined;
}

static void mark(Undefined *undefined, uint32_t row, int lane, Origin origin) {
    if (row == NO_ROW)
        return;
    undefined->lanes[row] |= LANE(lane);
    undefined->origins[row][lane] = origin;
}

void sim_undefined_start(const Machine *machine, Warp *warp) {
    sim_undefined_forget(warp);
    for (guint u = 0; u < machine->program.unset->len; u++) {
        UnsetRegister unset = g_array_index(machine->program.unset, UnsetRegister, u);
        FOR_LANES (lane, warp->present)
            mark(start_following(machine, warp), unset.row, lane,
                 (Origin){.site = unset.site, .lane = lane, .variable = true});
    }
}

static void report_shuffle(Machine *machine, const Warp *warp, SimFinding *finding, Origin origin) {
    Lanes mask = (Lanes)origin.detail, source = LANE(origin.source);
    ThreadId thread = warp->first_thread + origin.lane, other = warp->first_thread + origin.source;
    const char *who = sim_lanes_name(machine, warp, LANE(origin.lane));
    const char *where = sim_place_name(machine, origin.site);
    if (warp->present & source & ~mask)
        sim_finding_say(
            machine, finding, thread, other,
            _("%s uses a value from lane %d in the shuffle at %s, but the mask 0x%08x names only %s, so the value is undefined. Shuffle only among lanes that take part."),
            who, origin.source, where, mask, sim_lanes_name(machine, NULL, mask));
    else
        sim_finding_say(
            machine, finding, thread, other,
            warp->present & source
                ? _("%s uses a value from lane %d in the shuffle at %s, but that lane never came to the shuffle, so the value is undefined. Shuffle only among lanes that take part.")
                : _("%s uses a value from lane %d in the shuffle at %s, but the block has no such thread, so the value is undefined. Shuffle only among lanes that take part."),
            who, origin.source, where);
}

// A barrier is never the cure here: a write that only comes too late is reported as a race.
static const char *unwritten_advice(Machine *machine, const Block *block, const Region *region) {
    Absence absence = block->absence;
    if (region->kind != IN_SHARED || !absence.threads)
        return _("It could hold anything: check the index, or give it a value first.");
    g_autofree char *count = count_text(absence.threads);
    return sim_phrase(
        machine,
        PLURAL(
            "%s thread of the block ended before the barrier at %s. If that thread should write it, it must not return early.",
            "%s threads of the block ended before the barrier at %s. If one of them should write it, it must not return early.",
            absence.threads),
        count, sim_place_name(machine, absence.site));
}

static void report(Machine *machine, Warp *warp, Origin origin) {
    SimFindingKind kind = origin.loaded || origin.variable ? SIM_UNINITIALISED : SIM_WRONG_MASK;
    SimFinding *finding = sim_finding_open(machine, kind, origin.site, NO_PLACE, 0);
    if (!finding)
        return;
    ThreadId thread = warp->first_thread + origin.lane;
    const char *who = sim_thread_name(machine, thread),
               *where = sim_place_name(machine, origin.site);
    if (origin.variable) {
        sim_finding_say(
            machine, finding, thread, 0,
            _("%s uses a variable at %s that has not been set, so it could hold anything. Give it a value where it is declared, as in float sum = 0."),
            who, where);
        return;
    }
    if (!origin.loaded) {
        report_shuffle(machine, warp, finding, origin);
        return;
    }
    const Region *region = sim_find_region(machine, warp, origin.detail);
    Element element = sim_element(machine, region, &machine->program.code[origin.pc]);
    sim_finding_point(finding, region, origin.detail);
    sim_finding_say(machine, finding, thread, 0,
                    _("%s uses %s at %s before anything has been written there. %s"), who,
                    sim_element_name(machine, element, (int64_t)(origin.detail - region->address)),
                    where, unwritten_advice(machine, warp->block, region));
}

void sim_undefined_load(const Access *access, int lane, int element) {
    const Instruction *i = access->instruction;
    Origin origin = {.detail = access->addresses[lane] + (size_t)element * access->size,
                     .site = access->site,
                     .pc = (int)(i - access->machine->program.code),
                     .lane = (uint8_t)lane,
                     .loaded = true};
    if (i->action == DO_LOAD)
        mark(start_following(access->machine, access->warp), i->out[element], lane, origin);
    else if (i->mode != COMBINE_EXCHANGE)
        report(access->machine, access->warp, origin);
}

void sim_undefined_shuffle(Machine *machine, Warp *warp, Lanes lanes, const int *sources) {
    Undefined *undefined = start_following(machine, warp);
    const Instruction *code = machine->program.code;
    Origin origins[SIM_LANES];
    Lanes spoiled = 0;
    FOR_LANES (lane, lanes) {
        const Instruction *i = &code[warp->pc[lane]];
        int source = sources[lane];
        if (!(lanes & LANE(source)))
            origins[lane] = (Origin){.detail = (Lanes)warp->rows[i->in[0]][lane],
                                     .site = sim_site(machine, warp, lane, i),
                                     .lane = lane,
                                     .source = source};
        else if (undefined->lanes[code[warp->pc[source]].in[1]] & LANE(source))
            origins[lane] = undefined->origins[code[warp->pc[source]].in[1]][source];
        else
            continue;
        spoiled |= LANE(lane);
    }
    FOR_LANES (lane, lanes) {
        uint32_t row = code[warp->pc[lane]].out[0];
        undefined->lanes[row] &= ~LANE(lane);
        if (spoiled & LANE(lane))
            mark(undefined, row, lane, origins[lane]);
    }
}

static void use(Machine *machine, Warp *warp, uint32_t row, Lanes lanes) {
    Lanes spoiled = warp->undefined->lanes[row] & lanes;
    if (spoiled)
        report(machine, warp, warp->undefined->origins[row][sim_first_lane(spoiled)]);
}

Lanes sim_ignoring(const Warp *warp, const Instruction *i, int input, Lanes lanes) {
    if (i->dependence == DEPENDS_ON_ALL || input > 1)
        return 0;
    uint32_t decider = i->in[i->dependence == DEPENDS_AS_SELECT ? 2 : !input];
    bool wanted = i->dependence == DEPENDS_AS_SELECT ? input : i->dependence == DEPENDS_AS_OR;
    int bits = i->dependence == DEPENDS_AS_AND ? i->type.bits : 1;
    Lanes ignored = 0;
    FOR_LANES (lane, lanes & ~(warp->undefined ? warp->undefined->lanes[decider] : 0))
        if ((sim_low_bits(warp->rows[decider][lane], bits) != 0) == wanted)
            ignored |= LANE(lane);
    return ignored;
}

static void follow_computation(Warp *warp, const Instruction *i, Lanes lanes) {
    Undefined *undefined = warp->undefined;
    Lanes spoiled = 0;
    for (int input = 0; input < INPUT_LIMIT; input++) {
        Lanes passed = undefined->lanes[i->in[input]] & lanes & ~spoiled;
        passed &= passed ? ~sim_ignoring(warp, i, input, passed) : 0;
        FOR_LANES (lane, passed)
            undefined->origins[i->out[0]][lane] = undefined->origins[i->in[input]][lane];
        spoiled |= passed;
    }
    undefined->lanes[i->out[0]] = (undefined->lanes[i->out[0]] & ~lanes) | spoiled;
}

void sim_undefined_follow(Machine *machine, Warp *warp, const Instruction *i, Lanes group,
                          Lanes lanes) {
    use(machine, warp, i->guard, group);
    if (i->action == DO_COMPUTE) {
        follow_computation(warp, i, lanes);
        return;
    }
    // A shuffle only passes its value on, and a thread's own memory is no more than a register.
    bool shuffles = i->action == DO_COLLECTIVE && i->mode <= SHUFFLE_INDEX;
    bool keeps = i->action == DO_STORE && !i->shared && lanes &&
                 warp->rows[i->in[0]][sim_first_lane(lanes)] >> REGION_SHIFT == REGION_LOCAL;
    for (int input = 0; input < (keeps ? 1 : INPUT_LIMIT); input++)
        if (!shuffles || input != 1)
            use(machine, warp, i->in[input], lanes);
    for (int output = shuffles; output < OUTPUT_LIMIT; output++)
        warp->undefined->lanes[i->out[output]] &= ~lanes;
}
