// Checks a launch, and sets the machine up for it.
#include "kernels/sim/check/findings.h"
#include "kernels/sim/check/shadow.h"
#include "kernels/sim/trace.h"

enum { WORKSPACE_BYTES = 16 };

static SimDim filled(SimDim size) {
    return (SimDim){MAX(size.x, 1), MAX(size.y, 1), MAX(size.z, 1)};
}

static double volume(SimDim size) {
    return (double)size.x * size.y * size.z;
}

static int block_shift(const SimLaunch *launch) {
    return (int)g_bit_storage(MAX((uint32_t)volume(launch->block), SIM_LANES) - 1);
}

static bool check_shape(const SimKernel *kernel, const SimLaunch *launch, GError **error) {
    uint64_t bound = kernel->thread_limit;
    int limit = bound ? (int)MIN(bound, SIM_BLOCK_THREAD_LIMIT) : SIM_BLOCK_THREAD_LIMIT;
    if (volume(launch->block) > limit)
        return sim_refuse(
            error, SIM_ERROR_LAUNCH,
            bound
                ? _("A block of %.0f threads is more than the %d that the kernel's __launch_bounds__ allow.")
                : _("A block of %.0f threads is more than the %d that a GPU allows."),
            volume(launch->block), limit);
    if (launch->block.z > SIM_BLOCK_Z_LIMIT ||
        MAX(launch->grid.y, launch->grid.z) > SIM_GRID_YZ_LIMIT)
        return sim_refuse(error, SIM_ERROR_LAUNCH,
                          _("A block can be at most %d deep in z, and a grid %d in y and z."),
                          SIM_BLOCK_Z_LIMIT, SIM_GRID_YZ_LIMIT);
    if (launch->dynamic_shared > SIM_SHARED_LIMIT ||
        launch->dynamic_shared + kernel->static_shared > SIM_SHARED_LIMIT)
        return sim_refuse(error, SIM_ERROR_LAUNCH,
                          _("A block can have at most %d KiB of shared memory."),
                          SIM_SHARED_LIMIT >> 10);
    // A ThreadId must be able to name every thread.
    uint32_t block_limit = UINT32_MAX >> block_shift(launch);
    if (volume(launch->grid) > block_limit)
        return sim_refuse(error, SIM_ERROR_UNSUPPORTED,
                          _("The simulator runs at most %u blocks of this size."), block_limit);
    return true;
}

static bool check_resources(const Machine *machine, GError **error) {
    const SimLaunch *launch = &machine->launch;
    uint32_t room = sim_resident_limit(machine);
    if (room == 0)
        return sim_refuse(
            error, SIM_ERROR_UNSUPPORTED,
            _("The simulator has no room for this block's registers and local arrays."));
    if (launch->cooperative && machine->block_count > room)
        return sim_refuse(
            error, SIM_ERROR_UNSUPPORTED,
            _("The simulator can keep only %u of these blocks running together, and a "
              "cooperative launch needs all %u."),
            room, machine->block_count);
    if (launch->trace && ((uint32_t)launch->trace->block >= machine->block_count ||
                          (uint32_t)launch->trace->warp >= (uint32_t)machine->block_warps))
        return sim_refuse(error, SIM_ERROR_LAUNCH,
                          _("The launch has no warp %d in block %d to record."),
                          launch->trace->warp, launch->trace->block);
    return true;
}

static Region copy_arguments(const PtxFunction *entry, void *const *arguments) {
    Region region = {.address = REGION_START(REGION_PARAMETERS),
                     .size = entry->parameter_bytes,
                     .bytes = g_malloc0(entry->parameter_bytes + 1),
                     .name = _("the kernel's parameters"),
                     .kind = IN_CONSTANT};
    for (guint p = 0; p < entry->parameters->len; p++) {
        PtxSpan span = g_array_index(entry->parameters, PtxSpan, p);
        memcpy(region.bytes + span.offset, arguments[p], span.size);
    }
    return region;
}

static void mark_writable(Machine *machine, uint64_t address) {
    MemoryBuffer *buffer = sim_memory_buffer(machine->memory, address);
    if (!buffer)
        return;
    sim_visit(machine, &buffer->region);
    buffer->region.writable = true;
}

// A pointer may be one past its buffer, where another can start.
static void find_writable_buffers(Machine *machine) {
    const LinkedKernel *program = &machine->program;
    for (size_t offset = 0; offset + 8 <= machine->arguments.size; offset += 8) {
        uint64_t address;
        memcpy(&address, machine->arguments.bytes + offset, sizeof address);
        if (program->stores & ptx_argument_base((int64_t)offset)) {
            mark_writable(machine, address);
            mark_writable(machine, address - 1);
        }
    }
    for (uint32_t row = 0; program->stores & BASE_VARIABLE && row < program->row_count; row++)
        if (program->slots[row].kind == SLOT_CONSTANT)
            mark_writable(machine, program->slots[row].value);
}

static void leave_regions(Machine *machine) {
    machine->result->footprints.items =
        g_new0(SimFootprint, machine->launch.footprints ? machine->visited->len : 0);
    for (guint r = 0; r < machine->visited->len; r++) {
        Region *region = machine->visited->pdata[r];
        sim_footprint_finish(region, machine->result);
        g_clear_pointer(&region->shadow, sim_shadow_free);
        region->visited = region->writable = false;
    }
}

static void start(Machine *machine, uint8_t *workspace) {
    const SimLaunch *launch = &machine->launch;
    machine->result = g_new0(SimResult, 1);
    machine->result->texts = g_string_chunk_new(64);
    machine->workspace =
        (Region){.address = launch->cooperative ? REGION_START(REGION_WORKSPACE) : 0,
                 .size = WORKSPACE_BYTES,
                 .bytes = workspace,
                 .name = _("the grid's barrier"),
                 .writable = true};
    machine->arguments = copy_arguments(machine->program.entry, launch->arguments);
    guint32 seed[] = {(guint32)launch->seed, (guint32)(launch->seed >> 32)};
    machine->random = g_rand_new_with_seed_array(seed, 2);
    machine->phrases = g_string_chunk_new(256);
    machine->visited = g_ptr_array_new();
    machine->counts = g_new0(SimCounts, machine->program.length);
    machine->shapes = g_new0(Shape *, machine->program.length);
    machine->order = launch->skip_race_check ? NULL : sim_order_new(machine->block_shift);
    machine->tracer = launch->trace ? sim_tracer_new(machine) : NULL;
    find_writable_buffers(machine);
}

static void finish(Machine *machine) {
    SimResult *result = machine->result;
    sim_findings_drop_echoes(machine);
    sim_tally_lines(machine);
    leave_regions(machine);
    result->trace = machine->tracer ? sim_tracer_finish(machine->tracer) : NULL;
    result->race_checked = machine->order && !machine->order->overwhelmed;
    g_clear_pointer(&machine->order, sim_order_free);
    for (int at = 0; at < machine->program.length; at++)
        g_free(machine->shapes[at]);
    g_free(machine->shapes);
    g_free(machine->counts);
    g_ptr_array_unref(machine->visited);
    g_string_chunk_free(machine->phrases);
    g_rand_free(machine->random);
    g_free(machine->arguments.bytes);
}

SimResult *sim_launch(const SimKernel *kernel, SimMemory *memory, const SimLaunch *launch,
                      GError **error) {
    if (kernel->refusal) {
        sim_refuse(error, kernel->refusal_code, "%s", kernel->refusal);
        return NULL;
    }
    uint8_t workspace[WORKSPACE_BYTES] = {0};
    Machine machine = {.launch = *launch, .memory = memory};
    machine.launch.grid = filled(launch->grid);
    machine.launch.block = filled(launch->block);
    machine.launch.budget = launch->budget ?: SIM_DEFAULT_BUDGET;
    if (launch->trace && launch->trace->script.given)
        machine.launch.policy = SIM_INDEPENDENT;
    if (!check_shape(kernel, &machine.launch, error))
        return NULL;
    machine.block_count = (uint32_t)volume(machine.launch.grid);
    machine.block_threads = (uint32_t)volume(machine.launch.block);
    machine.block_warps = (int)(machine.block_threads + SIM_LANES - 1) / SIM_LANES;
    machine.block_shift = block_shift(&machine.launch);
    if (sim_program_link(&machine.program, kernel, memory, launch->dynamic_shared, error) &&
        check_resources(&machine, error)) {
        start(&machine, workspace);
        sim_run_grid(&machine);
        finish(&machine);
    }
    sim_program_clear(&machine.program);
    return machine.result;
}

void sim_result_free(SimResult *result) {
    if (!result)
        return;
    for (int f = 0; f < result->finding_count; f++)
        sim_finding_clear(&result->findings[f]);
    for (int f = 0; f < result->footprints.count; f++) {
        g_free(result->footprints.items[f].read.items);
        g_free(result->footprints.items[f].written.items);
    }
    g_free(result->footprints.items);
    g_free(result->lines.items);
    g_string_chunk_free(result->texts);
    json_decref(result->trace);
    g_free(result);
}
