// Any text is refused or parsed, and any kernel in it runs or is stopped, with a sound result.
#include "kernels/sim/sim.h"
#include "tests/support/fields.h"

enum { KERNELS_RUN = 3, BUFFER_BYTES = 1024 };

static void run(const SimKernel *kernel, size_t variety) {
    g_autoptr(SimMemory) memory = sim_memory_new();
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    for (int p = 0; p < kernel->parameter_count; p++) {
        int size = kernel->parameters[p].size;
        SimBuffer buffer = {"p", BUFFER_BYTES, .initialised = p % 2};
        uint64_t value = size == 8 ? sim_memory_place(memory, &buffer, NULL) : 20;
        g_ptr_array_add(arguments, memcpy(g_malloc0(size + sizeof value), &value, sizeof value));
    }
    SimTraceRequest trace = {
        .move_limit = 20,
        .start_line = variety & 16 ? 6 : 0,
        .script = {variety & 4, 4, (uint32_t[]){0xffff, 5, UINT32_MAX, 0xff00ff00}},
        .finish = variety & 8};
    SimLaunch launch = {.grid = {.x = 2},
                        .block = {.x = 20, .y = 2},
                        .dynamic_shared = 128,
                        .arguments = arguments->pdata,
                        .cooperative = variety & 32,
                        .policy = variety & 1 ? SIM_LOCKSTEP : SIM_INDEPENDENT,
                        .budget = 2000,
                        .trace = variety & 2 ? &trace : NULL};
    g_autoptr(GError) error = NULL;
    g_autoptr(SimResult) result = sim_launch(kernel, memory, &launch, &error);
    g_assert(!result != !error);
    if (!result)
        return;
    for (int i = 0; i < result->finding_count; i++) {
        g_autoptr(json_t) report = encode(&sim_finding_codec, &result->findings[i]);
        g_assert(report);
    }
    g_assert(result->finished || result->finding_count || data_flag(result->trace, "paused"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(SimModule) module = sim_module_parse(text ? text : "", &error);
    g_assert(!module != !error);
    for (int k = 0; module && k < MIN(sim_module_kernel_count(module), KERNELS_RUN); k++)
        run(sim_module_kernel(module, k), size);
    return 0;
}
