#include "kernels/sim/check/element.h"

#include "kernels/sim/check/findings.h"
#include "kernels/sim/ops/ops.h"

// What a row holds, as far as indexing goes.
typedef struct {
    uint64_t stride; // what its indices were multiplied by; 0 if it has none
    bool in_region;  // it was computed from the address of the region's variable
    bool nested;     // it is a sum of indices with different strides, as in tile[y][x]
} Indexing;

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static Indexing joined(Indexing a, Indexing b) {
    return (Indexing){common_divisor(a.stride, b.stride), a.in_region || b.in_region,
                      a.nested || b.nested || (a.stride && b.stride && a.stride != b.stride)};
}

static Indexing result_of(const LinkedKernel *program, const Instruction *i, const Indexing *rows) {
    PtxSlot factor = program->slots[i->in[1]];
    uint64_t size = ABS((int64_t)(int32_t)factor.value);
    Scaling scaling = sim_op_scaling(i->compute);
    if (i->compute == sim_op_and && factor.kind == SLOT_CONSTANT && rows[i->in[0]].stride)
        return (Indexing){MAX(rows[i->in[0]].stride, size & -size), rows[i->in[0]].in_region,
                          rows[i->in[0]].nested};
    if (scaling == SCALES_NOT || factor.kind != SLOT_CONSTANT)
        return joined(joined(rows[i->in[0]], rows[i->in[1]]), rows[i->in[2]]);
    uint64_t stride = scaling == SCALES_BY_SHIFT ? UINT64_C(1) << size % 64 : size;
    return joined((Indexing){.stride = stride}, rows[i->in[2]]);
}

// All of the kernel's accesses to the region, joined.
static Indexing indexing_of(const LinkedKernel *program, const Region *region,
                            const Instruction *access) {
    g_autofree Indexing *rows = g_new0(Indexing, program->row_count);
    uint64_t address = region->kind == IN_SHARED ? (uint32_t)region->address : region->address;
    for (uint32_t row = 0; row < program->row_count; row++)
        rows[row].in_region =
            program->slots[row].kind == SLOT_CONSTANT && program->slots[row].value == address;
    Indexing all = {0};
    for (const Instruction *i = program->code; i < program->code + program->length; i++) {
        bool same_argument = i->bases == access->bases && i->bases < BASE_LOCAL;
        if (i->action == DO_COMPUTE && i->type.kind != TYPE_FLOAT)
            rows[i->out[0]] = joined(rows[i->out[0]], result_of(program, i, rows));
        else if (sim_is_access(i) && (i == access || same_argument || rows[i->in[0]].in_region))
            all = (Indexing){common_divisor(all.stride, rows[i->in[0]].stride),
                             .nested = all.nested || rows[i->in[0]].nested};
    }
    return all;
}

// What the parameter that the access goes through points to, or NULL.
static const char *declared_element(const LinkedKernel *program, const Instruction *access) {
    const PtxFunction *entry = program->entry;
    for (guint p = 0; p < entry->parameters->len; p++)
        if (access->bases & ~BASE_UNKNOWN &
                ptx_argument_base(g_array_index(entry->parameters, PtxSpan, p).offset) &&
            entry->kernel.parameters[p].element)
            return entry->kernel.parameters[p].element;
    return NULL;
}

static int plain_type_size(const char *name) {
    static const struct {
        const char *ending;
        int size;
    } types[] = {{"char", 1}, {"bool", 1},  {"short", 2}, {"__half", 2}, {"__nv_bfloat16", 2},
                 {"int", 4},  {"float", 4}, {"long", 8},  {"double", 8}};
    const char *last_word = strrchr(name, ' ');
    for (size_t t = 0; t < G_N_ELEMENTS(types); t++)
        if (g_str_equal(last_word ? last_word + 1 : name, types[t].ending))
            return types[t].size;
    return 0;
}

Element sim_element(const Machine *machine, const Region *region, const Instruction *access) {
    const char *declared = declared_element(&machine->program, access);
    if (declared && plain_type_size(declared))
        return (Element){region, plain_type_size(declared), false};
    Indexing indexing = indexing_of(&machine->program, region, access);
    uint64_t stride = indexing.stride, scalar = sim_type_bytes(access->type);
    // An array that the kernel has from its caller, with no type, is taken to hold plain numbers.
    bool untyped = !declared && !(access->bases & BASE_VARIABLE) && region->kind == IN_GLOBAL;
    if (!stride)
        stride = untyped || region->dynamic || scalar == 1 || scalar == region->size ? scalar : 0;
    if (stride && stride < scalar)
        stride = scalar;
    // pairs[i].first and numbers[2 * i] are the same code, so a stride must be a whole access.
    bool certain = stride <= scalar || (!untyped && stride == scalar * access->elements);
    bool is_variable = region->kind == IN_SHARED || access->bases & BASE_VARIABLE;
    return (Element){region, certain ? (int)stride : 0, is_variable && indexing.nested};
}

const char *sim_element_name(Machine *machine, Element element, int64_t offset) {
    const Region *region = element.region;
    int size = element.size;
    if (region->kind == IN_LOCAL)
        return _("an element of a local array");
    if (!size)
        return sim_phrase(machine, _("byte %lld of %.80s"), (long long)offset, region->name);
    if (region->size == (size_t)size && offset >= 0 && offset < size && !region->dynamic)
        return sim_phrase(machine, "%.80s", region->name);
    int64_t index = offset / size - (offset % size < 0);
    if (element.may_have_rows)
        return sim_phrase(machine, _("element %lld of %.80s"), (long long)index, region->name);
    return sim_phrase(machine, "%.80s[%lld]", region->name, (long long)index);
}
