// Before main, a program's code registers the PTX of each of its files, and then the kernels and
// variables in it, each under the address that host code knows it by.
#include "kernels/runtime/runtime.h"

#include <string.h>

enum { MODULE_LIMIT = 256, SYMBOL_LIMIT = 1 << 16, NAME_LIMIT = 1 << 16, NAME_PIECE = 4096 };

typedef struct {
    const SimModule *parsed;
    const char *ptx;
} Module;

typedef struct {
    const SimVariable *variable;
    Allocation *allocation; // NULL until it is used
} Variable;

void modules_start(Runtime *runtime) {
    runtime->modules = g_array_new(false, false, sizeof(Module));
    runtime->kernels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    runtime->variables = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

int64_t serve_add_module(Runtime *runtime, const uint64_t *words) {
    GError *error = NULL;
    runtime->ptx_bytes += MIN(words[1], SIM_PTX_LIMIT + 1);
    if (runtime->ptx_bytes > SIM_PTX_LIMIT || runtime->modules->len == MODULE_LIMIT) {
        fail(&error, _("The program has more kernels than fplab can load."));
        return give_up(runtime, error);
    }
    g_autofree char *text = g_malloc0(words[1] + 1);
    if (!process_load(&runtime->process, words[0], text, words[1]))
        return 0;
    g_autofree char *ptx = g_utf8_make_valid(text, -1);
    Module module = {device_load(runtime->device, ptx, &error),
                     g_string_chunk_insert(runtime->texts, ptx)};
    if (!module.parsed)
        return give_up(runtime, error);
    g_array_append_val(runtime->modules, module);
    return runtime->modules->len;
}

// The words of a registration begin with the module, the host's address, a word that is not used
// and the name. No piece that is read crosses into another page, which might not exist.
static const Module *read_registration(Runtime *runtime, const uint64_t *words, GString *name) {
    char piece[NAME_PIECE];
    for (size_t size = 0; name->len < NAME_LIMIT && strlen(name->str) == name->len;) {
        size = NAME_PIECE - (words[3] + name->len) % NAME_PIECE;
        if (!process_load(&runtime->process, words[3] + name->len, piece, size))
            return NULL;
        g_string_append_len(name, piece, (gssize)size);
    }
    bool room =
        g_hash_table_size(runtime->kernels) + g_hash_table_size(runtime->variables) < SYMBOL_LIMIT;
    return room && words[0] - 1 < runtime->modules->len
               ? &g_array_index(runtime->modules, Module, words[0] - 1)
               : NULL;
}

int64_t serve_add_kernel(Runtime *runtime, const uint64_t *words) {
    g_autoptr(GString) name = g_string_new(NULL);
    const Module *module = read_registration(runtime, words, name);
    const SimKernel *found = module ? sim_module_find(module->parsed, name->str) : NULL;
    if (!found)
        return cudaSuccess;
    Kernel kernel = {found, module->ptx, sim_module_target(module->parsed).architecture,
                     SIM_PLAIN_SHARED_LIMIT - MIN(found->static_shared, SIM_PLAIN_SHARED_LIMIT)};
    g_hash_table_insert(runtime->kernels, GSIZE_TO_POINTER(words[1]),
                        g_memdup2(&kernel, sizeof kernel));
    return cudaSuccess;
}

Kernel *kernel_at(Runtime *runtime, uint64_t address) {
    return g_hash_table_lookup(runtime->kernels, GSIZE_TO_POINTER(address));
}

static Allocation *make_variable(Runtime *runtime, const SimVariable *variable,
                                 SharedMemory shared) {
    GError *error = NULL;
    Allocation made = {.on_device = device_variable(runtime->device, variable, shared.bytes,
                                                    shared.address, &error),
                       .size = variable->size,
                       .name = variable->short_name,
                       .memory = shared.bytes ? HOSTED_MANAGED : HOSTED_DEVICE,
                       .origin = FROM_MODULE,
                       .shared = shared,
                       .bytes = shared.bytes,
                       .in_kernels = true};
    made.address = shared.address ?: made.on_device;
    Allocation *known = g_hash_table_lookup(runtime->on_device, GSIZE_TO_POINTER(made.on_device));
    if (!error && shared.bytes && runtime->device->gpu)
        device_read(runtime->device, made.on_device, shared.bytes, made.size, &error);
    if (!error && !known)
        return allocation_add(runtime, &made);
    shared_memory_clear(&shared);
    if (error)
        give_up(runtime, error);
    return error || known->origin != FROM_MODULE ? NULL : known;
}

// nvcc's host code reaches a managed variable through a pointer, which the runtime sets. In clang's
// it is an ordinary variable, on pages of its own.
int64_t serve_add_variable(Runtime *runtime, const uint64_t *words) {
    g_autoptr(GString) name = g_string_new(NULL);
    const Module *module = read_registration(runtime, words, name);
    Variable variable = {module ? sim_module_find_variable(module->parsed, name->str) : NULL, NULL};
    if (!variable.variable)
        return cudaSuccess;
    uint64_t address = words[1];
    if (variable.variable->managed) {
        bool through_pointer = runtime->call == CALL___cudaRegisterManagedVar;
        SharedMemory shared = {0};
        if (!shared_memory_new(&shared, MAX(variable.variable->size, 1)) ||
            !shared_memory_give(&shared, &runtime->process,
                                through_pointer ? ORDER_MAP : ORDER_MAP_OVER,
                                through_pointer ? 0 : address)) {
            GError *error = NULL;
            shared_memory_clear(&shared);
            fail(&error, _("There is no room for the managed variable `%s`."),
                 variable.variable->short_name);
            return give_up(runtime, error);
        }
        if (through_pointer)
            GIVE(runtime, address, uint64_t, shared.address);
        address = shared.address;
        variable.allocation = make_variable(runtime, variable.variable, shared);
    }
    g_hash_table_insert(runtime->variables, GSIZE_TO_POINTER(address),
                        g_memdup2(&variable, sizeof variable));
    return cudaSuccess;
}

Allocation *variable_at(Runtime *runtime, uint64_t address) {
    Variable *variable = g_hash_table_lookup(runtime->variables, GSIZE_TO_POINTER(address));
    if (variable && !variable->allocation)
        variable->allocation = make_variable(runtime, variable->variable, (SharedMemory){0});
    return variable ? variable->allocation : NULL;
}
