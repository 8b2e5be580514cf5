#include "kernels/sim/run/program.h"

// Room for recursion, beyond one frame of each function.
enum { SPARE_STACK_BYTES = 16 << 10 };

// Every extern __shared__ array is the same memory, and they come last.
static void place_shared(LinkedKernel *program, const GPtrArray *functions, size_t dynamic_shared,
                         uint64_t *addresses) {
    g_autoptr(GArray) used = ptx_shared_layout(functions, &(size_t){0});
    program->shared = g_new(Region, used->len);
    for (guint u = 0; u < used->len; u++) {
        PtxPlacement placement = g_array_index(used, PtxPlacement, u);
        const PtxVariable *variable = placement.variable;
        int count = program->shared_count;
        if (!count || !program->shared[count - 1].dynamic)
            program->shared[program->shared_count++] =
                (Region){.address = SHARED_WINDOW + SHARED_ARRAY_START(count) +
                                    placement.offset % VARIABLE_ALIGNMENT,
                         .size = variable->dynamic ? dynamic_shared : variable->public.size,
                         .name = variable->public.short_name,
                         .kind = IN_SHARED,
                         .dynamic = variable->dynamic};
        addresses[variable->index] =
            program->shared[program->shared_count - 1].address - SHARED_WINDOW;
    }
}

static void shift_rows(uint32_t *rows, int count, uint32_t first_row) {
    for (int r = 0; r < count; r++)
        rows[r] += rows[r] == NO_ROW ? 0 : first_row;
}

static void copy_function(LinkedKernel *program, const PtxFunction *function,
                          const uint64_t *addresses) {
    Placement place = program->placements[function->index];
    for (guint n = 0; n < function->code->len; n++) {
        Instruction i = g_array_index(function->code, Instruction, n);
        shift_rows(i.out, OUTPUT_LIMIT, place.first_row);
        shift_rows(i.in, INPUT_LIMIT, place.first_row);
        shift_rows(&i.guard, 1, place.first_row);
        i.target += place.start;
        i.rejoin += i.rejoin == NO_PLACE ? 0 : place.start;
        program->code[place.start + n] = i;
        program->stores |= sim_is_store(&i) ? i.bases : 0;
    }
    for (guint s = 0; s < function->slots->len; s++) {
        PtxSlot slot = g_array_index(function->slots, PtxSlot, s);
        uint32_t row = place.first_row + s;
        if (slot.kind == SLOT_VARIABLE)
            slot = (PtxSlot){SLOT_CONSTANT, addresses[slot.value]};
        if (slot.kind == SLOT_SPECIAL)
            g_array_append_val(program->special_rows, row);
        program->slots[row] = slot;
    }
}

static void place_functions(LinkedKernel *program, const GPtrArray *functions) {
    guint count = program->entry->module->functions->len;
    program->placements = g_new(Placement, count);
    for (guint f = 0; f < count; f++)
        program->placements[f] = (Placement){.start = NO_PLACE};
    for (guint f = 0; f < functions->len; f++) {
        const PtxFunction *function = functions->pdata[f];
        if (!function->defined)
            continue;
        program->placements[function->index] = (Placement){program->length, program->row_count};
        program->length += (int)function->code->len;
        program->row_count += function->slots->len;
        program->stack_bytes += function->frame_bytes;
    }
    if (program->length > (int)program->entry->code->len)
        program->stack_bytes += SPARE_STACK_BYTES;
}

// As in `float sum;` and then `sum += x`, which a register that starts at 0 would hide. Only floats
// count: the compiler moves a struct's padding about as integers.
static void find_unset_registers(LinkedKernel *program) {
    const PtxFunction *entry = program->entry;
    g_autofree bool *met = g_new0(bool, entry->slots->len);
    program->unset = g_array_new(false, false, sizeof(UnsetRegister));
    met[NO_ROW] = true;
    for (int at = 0; at < (int)entry->code->len; at++) {
        const Instruction *i = &program->code[at];
        for (int input = 0; i->type.kind == TYPE_FLOAT && input < INPUT_LIMIT; input++) {
            UnsetRegister read = {i->in[input], at};
            if (!met[read.row] && program->slots[read.row].kind == SLOT_REGISTER)
                g_array_append_val(program->unset, read);
            met[read.row] = true;
        }
        for (int output = 0; output < OUTPUT_LIMIT; output++)
            met[i->out[output]] = true;
    }
}

bool sim_program_link(LinkedKernel *program, const SimKernel *kernel, SimMemory *memory,
                      size_t dynamic_shared, GError **error) {
    *program = (LinkedKernel){.entry = (const PtxFunction *)kernel};
    const SimModule *module = program->entry->module;
    const uint64_t *global = sim_memory_variables(memory, module, error);
    if (!global)
        return false;
    g_autofree uint64_t *addresses =
        g_memdup2(global, (module->variables->len + 1) * sizeof *global);
    g_autoptr(GPtrArray) functions = ptx_reachable(program->entry);
    place_shared(program, functions, dynamic_shared, addresses);
    place_functions(program, functions);
    program->code = g_new(Instruction, program->length);
    program->slots = g_new(PtxSlot, program->row_count);
    program->special_rows = g_array_new(false, false, sizeof(uint32_t));
    for (guint f = 0; f < functions->len; f++)
        copy_function(program, functions->pdata[f], addresses);
    find_unset_registers(program);
    return true;
}

void sim_program_clear(LinkedKernel *program) {
    g_free(program->code);
    g_free(program->slots);
    g_free(program->placements);
    g_free(program->shared);
    g_clear_pointer(&program->special_rows, g_array_unref);
    g_clear_pointer(&program->unset, g_array_unref);
}

bool *sim_reachable(const LinkedKernel *program, int start, const bool *stops) {
    bool *reached = g_new0(bool, program->length + 1);
    g_autofree int *pending = g_new(int, program->length + 1);
    int count = 0;
    for (pending[count++] = start; count > 0;) {
        int at = pending[--count];
        if (stops && stops[at])
            continue;
        for (int s = 0; s < ptx_successor_count(&program->code[at]); s++) {
            int next = ptx_successor(program->code, program->length, at, s);
            if (!reached[next] && next < program->length)
                pending[count++] = next;
            reached[next] = true;
        }
    }
    return reached;
}
