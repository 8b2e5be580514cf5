#include "kernels/sim/check/findings.h"

// Without line information, PTX lines tell places apart.
static int64_t place_key(const Machine *machine, int site) {
    const Instruction *i = &machine->program.code[site];
    SourcePlace place = i->blame.place;
    return place.line ? (int64_t)place.line << 16 | place.file : -i->ptx_line;
}

static FindingKey key_of(const Machine *machine, int site, int other) {
    int64_t a = place_key(machine, site), b = place_key(machine, other == NO_PLACE ? site : other);
    return (FindingKey){.places = {MIN(a, b), MAX(a, b)}};
}

SimPlace sim_place(Machine *machine, int site) {
    SourcePlace place = machine->program.code[site].blame.place;
    const char *path = ptx_file(machine->program.entry->module, place.file).path;
    return (SimPlace){g_string_chunk_insert_const(machine->result->texts, path ?: ""), place.line};
}

static void add_site(Machine *machine, SimFinding *finding, int site) {
    Blame blame = machine->program.code[site].blame;
    if (blame.place.line)
        finding->places.items[finding->places.count++] = sim_place(machine, site);
    int *lines = finding->lines.items;
    if (!blame.line || (finding->lines.count && lines[0] == blame.line))
        return;
    int other = finding->lines.count ? lines[0] : blame.line;
    lines[finding->lines.count++] = MAX(other, blame.line);
    lines[0] = MIN(other, blame.line);
}

static SimFinding *add_finding(Machine *machine, SimFindingKind kind, int site, int other) {
    int index = machine->result->finding_count++;
    FindingKey key = machine->finding_keys[index] = key_of(machine, site, other);
    SimFinding *finding = &machine->result->findings[index];
    *finding = (SimFinding){.kind = kind,
                            .occurrences = 1,
                            .lines.items = g_new(int, 2),
                            .places.items = g_new(SimPlace, 2),
                            .threads.items = g_new(SimThread, 2)};
    bool site_first = place_key(machine, site) == key.places[0];
    add_site(machine, finding, site_first ? site : other);
    if (key.places[0] != key.places[1])
        add_site(machine, finding, site_first ? other : site);
    return finding;
}

SimFinding *sim_finding_open(Machine *machine, SimFindingKind kind, int site, int other, int rank) {
    FindingKey wanted = key_of(machine, site, other);
    int count = machine->result->finding_count;
    for (int f = 0; f < count; f++) {
        SimFinding *finding = &machine->result->findings[f];
        FindingKey *key = &machine->finding_keys[f];
        if (finding->kind != kind || memcmp(key->places, wanted.places, sizeof key->places))
            continue;
        finding->occurrences++;
        if (rank <= key->rank)
            return NULL;
        key->rank = rank;
        return finding;
    }
    // Room is kept for what stops the launch, and for a race, so that none is hidden by others.
    if (count >= SIM_FINDING_LIMIT - (kind == SIM_RACE ? 1 : 2))
        return NULL;
    SimFinding *finding = add_finding(machine, kind, site, other);
    machine->finding_keys[count].rank = rank;
    return finding;
}

SimFinding *sim_finding_open_last(Machine *machine, SimFindingKind kind, int site, int other) {
    machine->stopped = true;
    return add_finding(machine, kind, site, other);
}

void sim_finding_point(SimFinding *finding, const Region *region, uint64_t address) {
    uint64_t number = region ? region->address >> REGION_SHIFT : 0;
    bool in_buffer =
        region && region->address && (number < REGION_SHARED || number >= REGION_BUFFERS);
    if (region && !in_buffer)
        return;
    g_free(finding->memory);
    SimSpot spot = {.address = (int64_t)address,
                    .buffer = in_buffer ? (int64_t)region->address : 0,
                    .offset = in_buffer ? (int64_t)(address - region->address) : 0};
    finding->memory = g_memdup2(&spot, sizeof spot);
}

static int64_t steps_of(const Machine *machine, SimThread who) {
    for (guint b = 0; b < machine->resident->len; b++) {
        const Block *block = machine->resident->pdata[b];
        if ((int)block->index == who.block)
            return block->warps[who.thread / SIM_LANES].steps;
    }
    return 0;
}

void sim_finding_say(Machine *machine, SimFinding *finding, ThreadId first, ThreadId second,
                     const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sentence[0] = g_ascii_toupper(sentence[0]);
    g_free((char *)finding->message);
    finding->message = g_utf8_make_valid(sentence, -1);
    SimThread last = sim_split_id(machine, second ?: first);
    finding->threads.items[0] = sim_split_id(machine, first);
    finding->threads.items[1] = last;
    finding->threads.count = second ? 2 : 1;
    finding->step = steps_of(machine, last);
}

void sim_finding_clear(SimFinding *finding) {
    g_free((char *)finding->message);
    g_free(finding->lines.items);
    g_free(finding->places.items);
    g_free(finding->threads.items);
    g_free(finding->memory);
}

static bool races_at(const Machine *machine, int64_t place) {
    for (int f = 0; f < machine->result->finding_count; f++) {
        const int64_t *places = machine->finding_keys[f].places;
        if (machine->result->findings[f].kind == SIM_RACE &&
            (places[0] == place || places[1] == place))
            return true;
    }
    return false;
}

void sim_findings_drop_echoes(Machine *machine) {
    SimResult *result = machine->result;
    bool echoes[SIM_FINDING_LIMIT];
    int count = result->finding_count;
    for (int f = 0; f < count; f++)
        echoes[f] = result->findings[f].kind == SIM_UNINITIALISED &&
                    machine->has_race[result->findings[f].memory ? IN_GLOBAL : IN_SHARED] &&
                    races_at(machine, machine->finding_keys[f].places[0]);
    result->finding_count = 0;
    for (int f = 0; f < count; f++) {
        if (echoes[f])
            sim_finding_clear(&result->findings[f]);
        else
            result->findings[result->finding_count++] = result->findings[f];
    }
}
