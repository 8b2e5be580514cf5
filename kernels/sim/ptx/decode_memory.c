// Instructions that move data: between registers, and to and from memory.
#include "kernels/sim/ops/ops.h"
#include "kernels/sim/ptx/statement.h"

// In the order of PtxSpace, or -1 for a generic address.
static int take_space(PtxStatement *s) {
    if (ptx_modifier(s, "shared::cta"))
        return SPACE_SHARED;
    if (ptx_modifier(s, "param::entry param::func"))
        return SPACE_PARAMETER;
    return ptx_modifier_among(s, "global const shared local param", -1);
}

static bool decode_pack(PtxStatement *s, const PtxOperand *parts, bool unpack) {
    PtxType part = {.kind = TYPE_BITS, .bits = s->types[0].bits / parts->count};
    if ((parts->count != 2 && parts->count != 4) || part.bits < 8)
        return false;
    if (unpack) {
        uint32_t whole = ptx_input(s, 1, s->types[0]);
        for (int p = 0; p < parts->count; p++)
            ptx_emit_compute(s, sim_op_shift_right, PTX_B64, ptx_term_output(s, &parts->terms[p]),
                             whole, ptx_constant(s, (uint64_t)p * part.bits), NO_ROW);
        return true;
    }
    Instruction i = s->base;
    i.compute = sim_op_pack;
    i.type = part;
    i.mode = parts->count;
    for (int p = 0; p < parts->count; p++)
        i.in[p] = ptx_term_input(s, &parts->terms[p], part);
    i.out[0] = ptx_output(s, 0);
    ptx_emit(s, i);
    return true;
}

static bool decode_move(PtxStatement *s) {
    if (s->type_count != 1 || s->operand_count != 2)
        return false;
    for (int side = 0; side < 2; side++)
        if (s->operands[side].bracket == '{' && s->operands[side].count > 1)
            return decode_pack(s, &s->operands[side], side == 0);
    if (s->operands[1].count == 1 &&
        ptx_index_among(s->operands[1].terms->name, "%clock %clock64 %globaltimer") >= 0) {
        Instruction i = s->base;
        i.action = DO_CLOCK;
        i.out[0] = ptx_output(s, 0);
        ptx_emit(s, i);
        return true;
    }
    ptx_emit_compute(s, sim_op_move, s->types[0], ptx_output(s, 0), ptx_input(s, 1, s->types[0]),
                     NO_ROW, NO_ROW);
    return true;
}

// Only shared addresses differ from their generic form.
static bool decode_cvta(PtxStatement *s) {
    bool to_window = ptx_modifier(s, "to");
    uint32_t out = ptx_output(s, 0), address = ptx_input(s, 1, PTX_B64);
    if (take_space(s) != SPACE_SHARED) {
        s->base.converts_address = true;
        ptx_emit_compute(s, sim_op_move, PTX_B64, out, address, NO_ROW, NO_ROW);
        return true;
    }
    ptx_emit_compute(s, sim_op_and, PTX_B64, out, address, ptx_constant(s, UINT32_MAX), NO_ROW);
    if (!to_window)
        ptx_emit_compute(s, sim_op_or, PTX_B64, out, out, ptx_constant(s, SHARED_WINDOW), NO_ROW);
    return true;
}

static bool decode_isspacep(PtxStatement *s) {
    int space = take_space(s);
    ptx_emit_compute(s, sim_op_in_space, PTX_B64, ptx_output(s, 0), ptx_input(s, 1, PTX_B64),
                     ptx_constant(s, space), NO_ROW);
    return space >= 0;
}

bool ptx_decode_data(PtxStatement *s) {
    static bool (*const decoders[])(PtxStatement *) = {decode_move, decode_cvta, decode_isspacep};
    int which = ptx_index_among(s->opcode, "mov cvta isspacep");
    return which >= 0 && decoders[which](s);
}

static MemoryScope take_scope(PtxStatement *s) {
    return ptx_modifier_among(s, "cta gpu gl sys", 1) == 0 ? SCOPE_BLOCK : SCOPE_DEVICE;
}

// False if the instruction names none.
static bool take_ordering(PtxStatement *s, Instruction *i) {
    enum { ACQUIRES = 1, RELEASES = 2 };
    int ordering = ptx_modifier_among(s, "relaxed acquire release acq_rel", -1);
    i->acquires = ordering > 0 && ordering & ACQUIRES;
    i->releases = ordering > 0 && ordering & RELEASES;
    return ordering >= 0;
}

// Everything that loads, stores and atomics share. Cache hints change no value.
static Instruction start_access(PtxStatement *s, SimAction action, int address) {
    Instruction i = s->base;
    i.action = action;
    i.type = s->types[0];
    s->failed |= s->type_count != 1 || i.type.bits < 8;
    int space = take_space(s);
    i.global = space == SPACE_GLOBAL;
    i.shared = space == SPACE_SHARED;
    i.local = space == SPACE_LOCAL;
    i.parameter = space == SPACE_PARAMETER;
    if (take_ordering(s, &i) || action == DO_ATOMIC)
        i.strength = ACCESS_STRONG;
    else if (ptx_modifier(s, "volatile"))
        i.strength = ACCESS_VOLATILE;
    i.scope = take_scope(s);
    i.read_only = ptx_modifier(s, "nc");
    i.cached = action == DO_LOAD && !ptx_modifier(s, "cg cv") &&
               (i.strength == ACCESS_PLAIN || i.scope == SCOPE_BLOCK);
    i.elements = action == DO_ATOMIC ? 1 : 1 << ptx_modifier_among(s, "v1 v2 v4", 0);
    while (ptx_modifier(s, "weak ca cg cs lu wb wt L1::evict_normal L1::evict_unchanged "
                           "L1::evict_first L1::evict_last L1::no_allocate L2::64B L2::128B "
                           "L2::256B"))
        continue;
    ptx_address(s, address, &i);
    return i;
}

static bool decode_transfer(PtxStatement *s, bool load) {
    Instruction i = start_access(s, load ? DO_LOAD : DO_STORE, load);
    const PtxOperand *values = &s->operands[!load];
    if (s->operand_count != 2 || values->count != i.elements)
        return false;
    for (int e = 0; e < i.elements; e++) {
        if (load)
            i.out[e] = ptx_term_output(s, &values->terms[e]);
        else
            i.in[e + 1] = ptx_term_input(s, &values->terms[e], i.type);
    }
    ptx_emit(s, i);
    return true;
}

static bool decode_atomic(PtxStatement *s, bool returns) {
    Instruction i = start_access(s, DO_ATOMIC, returns);
    // In the order of Combine.
    int how = ptx_modifier_among(s, "add min max and or xor inc dec exch cas", -1);
    ptx_modifier(s, "noftz");
    i.mode = (uint8_t)how;
    i.in[1] = ptx_input(s, returns + 1, i.type);
    if (how == COMBINE_CAS)
        i.in[2] = ptx_input(s, returns + 2, i.type);
    if (returns)
        i.out[0] = ptx_output(s, 0);
    ptx_emit(s, i);
    return how == COMBINE_ADD || (how >= 0 && i.type.kind != TYPE_FLOAT);
}

static bool decode_fence(PtxStatement *s) {
    Instruction i = s->base;
    i.action = DO_FENCE;
    i.scope = take_scope(s);
    ptx_modifier(s, "sc");
    if (!take_ordering(s, &i))
        i.acquires = i.releases = true;
    ptx_emit(s, i);
    return true;
}

bool ptx_decode_memory(PtxStatement *s) {
    if (ptx_index_among(s->opcode, "ld ldu st") >= 0)
        return decode_transfer(s, s->opcode.text[0] == 'l');
    if (ptx_index_among(s->opcode, "atom red") >= 0)
        return decode_atomic(s, s->opcode.text[0] == 'a');
    return ptx_index_among(s->opcode, "membar fence") >= 0 && decode_fence(s);
}
