// A kernel and the functions that it can call, laid end to end for one launch.
#pragma once

#include "kernels/sim/memory.h"

typedef struct {
    int start; // its first instruction; NO_PLACE if the kernel cannot reach it
    uint32_t first_row;
} Placement;

// A register that the instruction at `site` may read before anything has set it.
typedef struct {
    uint32_t row;
    int site;
} UnsetRegister;

typedef struct {
    const PtxFunction *entry;
    Instruction *code;
    int length;
    PtxSlot *slots; // with every variable turned into its address
    uint32_t row_count;
    GArray *special_rows;
    GArray *unset;         // of UnsetRegister, in the kernel itself
    Placement *placements; // by function index
    Region *shared;        // for each block to copy, without their bytes
    int shared_count;
    Bases stores;       // of all its stores
    size_t stack_bytes; // of local memory for each thread
} LinkedKernel;

bool sim_program_link(LinkedKernel *program, const SimKernel *kernel, SimMemory *memory,
                      size_t dynamic_shared, GError **error);
void sim_program_clear(LinkedKernel *program);
// For each instruction, whether it can come after `start` in the same call of their function. No
// path goes through one that is marked in `stops`, which may be NULL. Free with g_free.
bool *sim_reachable(const LinkedKernel *program, int start, const bool *stops);
