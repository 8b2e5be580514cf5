#include "tests/support/snippet.h"

char *snippet_text(const char *before, const char *body) {
    return g_strdup_printf(
        HEADER "%s\n.entry k(.param .u64 y) {\n.reg .b64 %%y, %%a; .reg .b32 %%t, %%r<4>;"
               ".reg .pred %%p; ld.param.u64 %%y, [y]; mov.u32 %%t, %%tid.x;\n%s\n}",
        before, body);
}

SimModule *snippet_parse(const char *before, const char *body) {
    g_autofree char *ptx = snippet_text(before, body);
    g_autoptr(GError) error = NULL;
    SimModule *module = sim_module_parse(ptx, &error);
    if (!module)
        fail_msg("%s", error->message);
    return module;
}

uint64_t snippet_buffer(SimMemory *memory, const char *name, size_t size, bool initialised) {
    return sim_memory_place(memory, &(SimBuffer){name, size, .initialised = initialised}, NULL);
}

SimResult *snippet_launch(const SimModule *module, SimMemory *memory, uint64_t y, SimLaunch launch,
                          GError **error) {
    launch.arguments = (void *[]){&y};
    launch.block.x = launch.block.x ?: SIM_LANES;
    return sim_launch(sim_module_find(module, "k"), memory, &launch, error);
}
