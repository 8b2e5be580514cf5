// The warp simulator: runs the PTX that a GPU runs, and reports what a GPU would let pass.
// docs/contributor/simulator.md says what it supports and how it decides.
#pragma once

#include "kernels/base/codec.h"

#define SIM_ERROR (g_quark_from_static_string("fplab-sim"))
typedef enum {
    SIM_ERROR_SYNTAX,      // the text is not PTX
    SIM_ERROR_UNSUPPORTED, // a GPU could run this, and the simulator cannot
    SIM_ERROR_LAUNCH,      // a launch that a GPU would refuse too
    SIM_ERROR_INVALID,     // nvcc would refuse to build this, so no GPU can run it either
} SimErrorCode;

enum {
    SIM_LANES = 32,
    SIM_BLOCK_THREAD_LIMIT = 1024,
    SIM_BLOCK_Z_LIMIT = 64,
    SIM_GRID_YZ_LIMIT = 65535,
    SIM_PARAMETER_LIMIT = 32764,       // bytes, in all of a kernel's
    SIM_CONSTANT_LIMIT = 64 << 10,     // bytes, in all of a module's __constant__ variables
    SIM_PLAIN_SHARED_LIMIT = 48 << 10, // bytes a block, unless the program asks for more
    SIM_SHARED_LIMIT = 227 << 10,      // bytes a block, static and dynamic together
    SIM_RESIDENT_THREADS = 1 << 16,    // the most that a cooperative launch may have
    SIM_FINDING_LIMIT = 32,
    SIM_TRACE_MOVE_LIMIT = 4000,
};
#define SIM_PTX_LIMIT ((size_t)16 << 20)
#define SIM_MEMORY_LIMIT ((size_t)1 << 30) // bytes in all buffers together, by default
#define SIM_DEFAULT_BUDGET UINT64_C(200000000)
#define SIM_NO_BUDGET UINT64_MAX

// Modules

typedef struct SimModule SimModule;

typedef struct {
    int architecture; // sm_90a is 90; 0 if there is no .target
    char suffix;      // the a of sm_90a, or 0
} SimTarget;

typedef enum { SIM_INTEGER, SIM_REAL, SIM_POINTER, SIM_STRUCT } SimParameterKind;

// An extern "C" kernel has no types in its name. Then `type` and `element` are NULL, and a
// parameter is known to be a pointer only if the kernel uses it as one.
typedef struct {
    SimParameterKind kind;
    int size;            // bytes
    const char *type;    // as the demangler spells it: "float const*", "unsigned long"
    const char *element; // what a pointer points to, without const or volatile: "float", "__half"
    bool constant;       // it points to const
    bool read, written;  // the kernel's own body is seen to load, or to store, through it
} SimParameter;

typedef unsigned SimAxes;
enum { SIM_X = 1, SIM_Y = 2, SIM_Z = 4 };

typedef struct {
    const char *name;         // as in the PTX, so mangled unless extern "C"
    const char *written_name; // "ns::softmax<256, float>"
    const char *plain_name;   // "ns::softmax"
    const char *file;         // of its source, as the PTX names it; or NULL
    int parameter_count;
    const SimParameter *parameters;
    struct {
        SimAxes thread_index, block_size, block_index, grid_size;
    } reads;                  // of threadIdx, blockDim, blockIdx and gridDim
    size_t static_shared;     // bytes
    bool uses_dynamic_shared; // it has an extern __shared__ array
    uint64_t thread_limit;    // a block's, from __launch_bounds__; or 0
    bool syncs_grid;          // it has a barrier across the grid, which needs a cooperative launch
    // NULL, or a sentence that says why it cannot be launched here, with the source line.
    const char *refusal;
    SimErrorCode refusal_code; // SIM_ERROR_UNSUPPORTED or SIM_ERROR_INVALID
} SimKernel;

// A __device__, __constant__ or __managed__ variable.
typedef struct {
    const char *name;       // as in the PTX
    const char *short_name; // as in the source, with no namespace
    size_t size;
    bool constant, managed;
} SimVariable;

// Something unsupported refuses the kernels that use it, and something invalid refuses them all.
// Neither fails the module. Code from another file than its kernel's is blamed on the calling line.
SimModule *sim_module_parse(const char *ptx, GError **error);
// The same, but code from a file that `is_own` accepts is blamed on its line in that file.
typedef bool SimOwnFile(const char *path, void *context);
SimModule *sim_module_parse_files(const char *ptx, SimOwnFile *is_own, void *context,
                                  GError **error);
void sim_module_free(SimModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimModule, sim_module_free)

SimTarget sim_module_target(const SimModule *module);
int sim_module_kernel_count(const SimModule *module);
const SimKernel *sim_module_kernel(const SimModule *module, int index);
// By exact name; NULL when there is none.
const SimKernel *sim_module_find(const SimModule *module, const char *name);
int sim_module_variable_count(const SimModule *module);
const SimVariable *sim_module_variable(const SimModule *module, int index);
const SimVariable *sim_module_find_variable(const SimModule *module, const char *name);

// Global memory. It outlives launches, and holds the __device__ variables of modules run on it.

typedef struct SimMemory SimMemory;

SimMemory *sim_memory_new(void);
// A copy with the same addresses, which keeps every buffer in storage of its own.
SimMemory *sim_memory_copy(const SimMemory *memory);
void sim_memory_free(SimMemory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimMemory, sim_memory_free)

void sim_memory_set_limit(SimMemory *memory, size_t bytes);
// How much kernels may take with malloc. It starts as CUDA's default.
void sim_memory_set_heap(SimMemory *memory, size_t bytes);

typedef struct {
    const char *name; // what findings call it
    size_t size;
    bool initialised; // otherwise, using a byte that nothing has written is a finding
    // Any address that a pointer of this processor can hold, or 0 to let the simulator choose one
    // that is aligned and far from all others. Buffers may not overlap, except with freed ones.
    uint64_t address;
    // With an address: up to this far outside, an access is an overrun of this buffer. Leave wide
    // gaps between buffers, since an overrun that lands in the next one looks right.
    size_t margin;
    void *bytes; // the caller's storage, which must last as long as the buffer; NULL for new zeros
    bool freed;  // set by sim_memory_remove
} SimBuffer;

// Adds a buffer and returns its address, or 0.
uint64_t sim_memory_place(SimMemory *memory, const SimBuffer *given, GError **error);
// Frees the buffer that starts there, so that using it is a finding. False if there is none.
bool sim_memory_remove(SimMemory *memory, uint64_t address);
// A live buffer's bytes from that address on, to fill before a launch and to read after; or NULL.
void *sim_memory_bytes(SimMemory *memory, uint64_t address);
// Says whether the bytes of a range, within one buffer, have values.
void sim_memory_mark(SimMemory *memory, uint64_t address, size_t size, bool written);
// How far into the range the first byte is that has a value, or that has none; `size` if none is.
size_t sim_memory_first(const SimMemory *memory, uint64_t address, size_t size, bool written);

// The variable's address, or 0. A module's variables are made when first needed, all together.
uint64_t sim_memory_variable(SimMemory *memory, const SimVariable *wanted, GError **error);
// Before that, this gives one the `address`, `margin` and `bytes` of `place`, and its first value.
bool sim_memory_place_variable(SimMemory *memory, const SimVariable *wanted, const SimBuffer *place,
                               GError **error);

// Launches

typedef enum {
    SIM_INDEPENDENT, // Volta's rules: lanes of a warp may drift apart
    SIM_LOCKSTEP,    // Pascal's: they rejoin at the immediate post-dominator
} SimPolicy;

typedef struct {
    uint32_t x, y, z; // 0 counts as 1
} SimDim;

typedef struct {
    bool given; // even with no choices
    int count;
    const uint32_t *choices;
} SimScript;

// Records one warp. A move is a group of lanes running one source line.
typedef struct {
    int block, warp;     // the block's linear index, and the warp's within it
    int move_limit;      // 0: 600. The launch goes on unrecorded after that many.
    int start_line;      // if not 0, recording starts when the warp reaches this source line
    int64_t start_step;  // and not before it has run this many instructions
    bool by_instruction; // a move is one PTX instruction
    // With a script, the caller schedules this warp under Volta's rules. All lanes first gather
    // at start_line. Each choice is a lane mask: those of its lanes that can move make one move,
    // group by group. After the last choice the launch pauses, or with `finish` runs to its end.
    SimScript script;
    bool finish;
} SimTraceRequest;

typedef struct {
    SimDim grid, block;
    size_t dynamic_shared;
    void *const *arguments; // as cuLaunchKernel takes them: a pointer to each parameter's bytes
    bool cooperative;
    SimPolicy policy;
    uint64_t seed;
    uint64_t budget; // warp instructions; 0 for SIM_DEFAULT_BUDGET, or SIM_NO_BUDGET
    bool skip_race_check;
    bool by_line, footprints;     // fill in the result's `lines`, and its `footprints`
    const SimTraceRequest *trace; // or NULL
    // Called every few million instructions with the share of blocks that have finished.
    void (*progress)(double fraction, uint64_t instructions, void *context);
    // If given, it gets the text of each printf as it runs.
    void (*print)(const char *text, size_t length, void *context);
    void *context;
    // If given, the launch stops soon after this becomes true, in a callback or a signal handler.
    const volatile bool *cancel;
} SimLaunch;

typedef enum {
    SIM_RACE,
    SIM_OUT_OF_BOUNDS, // near a buffer: the access is dropped and the launch goes on
    SIM_MISALIGNED,
    SIM_UNINITIALISED,
    SIM_WRONG_MASK,
    SIM_DIVERGENT_BARRIER,
    SIM_DEADLOCK,
    SIM_BUDGET,
    SIM_TRAP, // a failed assert, __trap(), or a stack that overflowed
    // The simulator never gives the rest.
    SIM_FAULT, // a real GPU stopped the kernel with an error
    // These are mistakes of host code, which kernels/runtime finds. See docs/student/cuda.md.
    SIM_BAD_COPY,
    SIM_HOST_POINTER,
    SIM_DEVICE_POINTER,
    SIM_USE_AFTER_FREE,
    SIM_BAD_FREE,
    SIM_FAILED_LAUNCH,
    SIM_NOT_WAITED_FOR,
    SIM_STREAM_RACE,
    SIM_HOST_OVERRUN,
    SIM_CRASH,
    SIM_HOST_LIMIT,
} SimFindingKind;

typedef struct {
    int block, thread; // linear indices
} SimThread;

typedef struct {
    const char *file; // as the PTX names it
    int line;
} SimPlace;
// For sorting: by file, and then by line.
int sim_place_order(const void *left, const void *right);

typedef struct {
    int64_t address;
    int64_t buffer, offset; // the buffer that it is in or near, and how far in; 0 if there is none
} SimSpot;

// One finding stands for every repeat of its kind at the same source lines.
typedef struct {
    SimFindingKind kind;
    const char *message;
    LIST(int) lines;         // in the kernel's file, ascending and distinct; none without .loc
    LIST(SimThread) threads; // one or two
    int64_t occurrences;
    LIST(SimPlace) places; // the lines that the message names, in any of the user's files
    SimSpot *memory;       // NULL unless it concerns a buffer, or an address that is in nothing
    int64_t step;          // the instructions that the last thread's warp had run by then
} SimFinding;

// What to record, in a repeat of the same launch on the same memory, to see the finding come about.
SimTraceRequest sim_trace_to(const SimFinding *finding);

typedef struct {
    int64_t instructions;                    // one for each group of lanes that runs one together
    int64_t thread_instructions;             // one for each lane
    int64_t global_loads, global_stores;     // requests, one a group; an atomic is a store
    int64_t load_sectors, store_sectors;     // 32-byte pieces of global memory that they touch
    int64_t shared_accesses, bank_conflicts; // requests, and the extra passes that they need
    int64_t atomics;                         // one a lane
    int64_t shuffles;                        // one a group; votes too
    int64_t barriers;                        // one each time a block passes one
    int64_t branches, divergent_branches;
} SimCounts;

void sim_counts_add(SimCounts *total, const SimCounts *more);

typedef struct {
    SimPlace place;
    SimCounts counts;
} SimLineCounts;

typedef struct {
    int64_t total; // of all threads
    int64_t most;  // of any one
} SimShare;

// How the work was spread. If one thread did it all, `most` is near `total`. If all threads did
// everything, `total` is many times what the task needs.
typedef struct {
    SimShare instructions;
    SimShare loaded, stored; // bytes of global memory; an atomic is a store
} SimSpread;

typedef struct {
    size_t start, end; // offsets; `end` is one past the last byte
} SimRange;

// Exactly the bytes that a launch touched in one buffer, in order. An atomic is a write.
typedef struct {
    uint64_t buffer;
    LIST(SimRange) read, written;
    int64_t bytes_read; // by all threads, counting each time
    bool only_atomics;  // it has writes, and all of them are atomic
} SimFootprint;

typedef struct {
    bool finished; // every thread ran to its end; otherwise a finding or the caller stopped it
    bool cancelled;
    SimPlace cancelled_at; // where one of its threads was then
    bool asserted;         // the trap that stopped it was a failed assert
    bool race_checked;     // false if skipped, or if there was too much to follow
    int finding_count;
    SimFinding findings[SIM_FINDING_LIMIT];
    SimCounts counts;
    SimSpread spread;
    LIST(SimLineCounts) lines; // by file and line, for those that ran
    LIST(SimFootprint) footprints;
    GStringChunk *texts; // holds the names of files
    json_t *trace;       // NULL unless asked for
} SimResult;

// NULL when the launch is refused. A kernel that goes wrong gives a result with findings.
SimResult *sim_launch(const SimKernel *kernel, SimMemory *memory, const SimLaunch *launch,
                      GError **error);
void sim_result_free(SimResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimResult, sim_result_free)

// JSON forms

// The enum's name in lower case, with hyphens: "race", "out-of-bounds" and so on.
const char *sim_finding_kind_name(SimFindingKind kind);
// Keyed by the structs' field names, except that a request's `move_limit` is "moves".
extern const Codec sim_finding_codec, sim_place_codec, sim_counts_codec, sim_trace_request_codec;

// A trace. Masks are integers whose bit n is lane n; lines count from 1, and 0 is unknown.
//   {block, warp, lanes: mask,
//    arrays: [{name, bytes}],      the kernel's shared arrays
//    start: [group],               where the lanes stand before the first move
//    moves: [move],
//    truncated: bool,              the warp made more moves than were recorded
//    paused: bool,                 the script ran out, and `open` has the choices
//    open: [mask]}                 the groups that can move now; any part of one may be chosen
// move:
//   {lanes: mask, line, ptx_line, ptx_last,   the first and last PTX lines that it ran
//    choice: n,                    which of the script's choices made it, from 0; else absent
//    groups: [group],              where every lane stands afterwards
//    values: [32 numbers],         the latest that each lane loaded, stored, received or computed
//                                  as a float; false before its first
//    reads: [access], writes: [access],       shared memory, in order; an atomic is in both
//    findings: [{kind, message, lines, ...}]} those first seen in this move
// group:
//   {lanes: mask, line, ptx_line,  what they run next, or wait at
//    state: "ready" | "rejoin" (for the other side of a branch) | "warp" (__syncwarp, a shuffle
//           or a vote) | "barrier" (__syncthreads) | "done",
//    waits_for: mask}              the lanes of this warp that they wait for
// access:
//   {lane, array (an index into arrays, from 0), index (in elements), value,
//    unset: true (only on a read of what nothing has written)}
