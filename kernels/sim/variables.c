// A module's __device__, __constant__ and __managed__ variables. Each is a buffer.
#include "kernels/base/language.h"
#include "kernels/sim/memory.h"

#include <string.h>

typedef struct {
    bool made;
    uint64_t addresses[]; // by index; 0 for a shared variable, or one that is not made yet
} Variables;

static Variables *variables_of(SimMemory *memory, const SimModule *module) {
    Variables *variables = g_hash_table_lookup(memory->modules, module->digest);
    if (!variables) {
        variables =
            g_rc_box_alloc0(sizeof *variables + (module->variables->len + 1) * sizeof(uint64_t));
        g_hash_table_insert(memory->modules, g_strdup(module->digest), variables);
    }
    return variables;
}

static bool make(SimMemory *memory, const PtxVariable *variable, SimBuffer given, GError **error) {
    given.name = variable->public.short_name;
    given.size = variable->public.size;
    given.initialised = true;
    const MemoryBuffer *buffer =
        sim_memory_make(memory, &given, variable->public.constant ? IN_CONSTANT : IN_GLOBAL, error);
    if (!buffer)
        return false;
    variables_of(memory, variable->module)->addresses[variable->index] = buffer->given.address;
    if (given.bytes)
        memset(given.bytes, 0, given.size);
    if (variable->initial->len)
        memcpy(buffer->region.bytes, variable->initial->data, variable->initial->len);
    return true;
}

static void relocate(SimMemory *memory, const PtxVariable *variable, const uint64_t *addresses) {
    uint8_t *bytes = sim_memory_bytes(memory, addresses[variable->index]);
    for (guint r = 0; bytes && r < variable->relocations->len; r++) {
        PtxRelocation relocation = g_array_index(variable->relocations, PtxRelocation, r);
        uint64_t address = addresses[relocation.variable] + relocation.addend;
        memcpy(bytes + relocation.offset, &address,
               MIN(sizeof address, variable->public.size - relocation.offset));
    }
}

const uint64_t *sim_memory_variables(SimMemory *memory, const SimModule *module, GError **error) {
    Variables *variables = variables_of(memory, module);
    const GPtrArray *all = module->public_variables;
    for (guint v = 0; !variables->made && v < all->len; v++) {
        const PtxVariable *variable = all->pdata[v];
        if (!variables->addresses[variable->index] &&
            !make(memory, variable, (SimBuffer){0}, error))
            return NULL;
    }
    for (guint v = 0; !variables->made && v < all->len; v++)
        relocate(memory, all->pdata[v], variables->addresses);
    variables->made = true;
    return variables->addresses;
}

uint64_t sim_memory_variable(SimMemory *memory, const SimVariable *wanted, GError **error) {
    const PtxVariable *variable = (const PtxVariable *)wanted;
    const uint64_t *addresses = sim_memory_variables(memory, variable->module, error);
    return addresses ? addresses[variable->index] : 0;
}

bool sim_memory_place_variable(SimMemory *memory, const SimVariable *wanted, const SimBuffer *place,
                               GError **error) {
    const PtxVariable *variable = (const PtxVariable *)wanted;
    if (variables_of(memory, variable->module)->addresses[variable->index])
        return sim_refuse(error, SIM_ERROR_LAUNCH, _("The variable `%s` already has an address."),
                          wanted->short_name);
    return make(memory, variable, *place, error);
}
