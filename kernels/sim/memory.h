// Regions: the pieces of memory that an address can fall in.
#pragma once

#include "kernels/sim/bits.h"
#include "kernels/sim/ptx/module.h"

typedef struct Shadow Shadow;       // the race check's
typedef struct Footprint Footprint; // the bytes that a launch has touched

typedef enum { IN_GLOBAL, IN_CONSTANT, IN_SHARED, IN_LOCAL } RegionKind;

typedef struct {
    uint64_t address;
    size_t size;   // 0 once freed
    size_t stride; // between lanes' copies of local memory; otherwise 0
    uint8_t *bytes;
    Bits *written; // NULL when every byte has a value
    const char *name;
    RegionKind kind;
    bool dynamic; // shared memory whose size the launch gives
    // These last for one launch.
    bool visited;  // it is in the machine's list
    bool writable; // the kernel has a store that might reach it
    Shadow *shadow;
    Footprint *footprint;
} Region;

typedef struct {
    Region region;
    SimBuffer given;
    bool on_heap; // from a kernel's malloc
} MemoryBuffer;

struct SimMemory {
    GPtrArray *numbered; // of MemoryBuffer: those whose addresses the simulator chose
    GPtrArray *placed;   // of MemoryBuffer: the others, in order of address
    GHashTable *modules; // digest → its variables' addresses
    size_t total, limit, heap, heap_limit;
};

// The buffer, freed or not, that holds the address, or else the nearest whose margin does; or NULL.
MemoryBuffer *sim_memory_buffer(const SimMemory *memory, uint64_t address);
MemoryBuffer *sim_memory_make(SimMemory *memory, const SimBuffer *given, RegionKind kind,
                              GError **error);
// A kernel's malloc, which gives 0 when the heap is full, and its free.
uint64_t sim_memory_allocate(SimMemory *memory, uint64_t size);
bool sim_memory_release(SimMemory *memory, uint64_t address);
// variables.c: the addresses of a module's variables, by index. They are made on first use.
const uint64_t *sim_memory_variables(SimMemory *memory, const SimModule *module, GError **error);
