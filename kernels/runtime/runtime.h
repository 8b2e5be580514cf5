// What the files that serve a program's CUDA calls share.
//
// All work is done at once, in the order that the program asks for it. ordering.c works out what a
// GPU would have been free to reorder, and reports a program whose results depend on that.
#pragma once

#include "kernels/base/language.h"
#include "kernels/runtime/include/cuda_runtime_api.h"
#include "kernels/runtime/process.h"

typedef struct Runtime Runtime;

// For each stream, how much of its work is known to be over. A GArray of int64_t, by `slot`.
typedef GArray Clock;

typedef struct {
    int slot;
    bool blocking; // it waits for the default stream, which waits for it
    bool destroyed;
    int priority;
    Clock *clock;
} Stream;
enum { GREATEST_PRIORITY = -5 };

// A copy or a memset that wrote the start of an allocation, and not the rest.
typedef struct {
    size_t size; // 0 for none
    const char *call;
    SimPlace place;
} ShortWrite;

typedef struct {
    uint64_t address;   // as the program knows it
    uint64_t on_device; // the same, except for host memory that the device has only a copy of
    size_t size;
    const char *name;
    HostedMemory memory;
    enum {
        FROM_CALL,
        FROM_REGISTERING, // the program's own memory, which cudaHostRegister has pinned
        FROM_MODULE,      // a variable
        FROM_CALLER,      // of hosted_call
    } origin;
    SimPlace made, freed_at;
    ShortWrite short_write; // the last copy or memset into it, if that was one
    bool freed;
    bool unnamed; // the source shows no name for it, so fplab has made one up
    SharedMemory shared;
    uint8_t *bytes;  // within `shared`, for memory that the host can use; otherwise NULL
    bool in_kernels; // kernels may use it, so a device that has only a copy must keep that fresh
    GArray *uses;    // ordering.c's
    uint8_t *access; // ordering.c's: the protection of each page of `shared`
} Allocation;

typedef struct {
    const SimKernel *kernel;
    const char *ptx;
    int architecture;
    size_t dynamic_shared_limit;
} Kernel;

typedef struct {
    cudaError_t last_error;
    // A refused launch whose error the program has not asked for yet.
    const char *unchecked;
    SimPlace unchecked_at;
    Stream *stream; // cudaStreamPerThread, once used
} Thread;

// More threads than this share their errors.
enum { THREAD_LIMIT = 256 };

struct Runtime {
    Hosted *hosted;
    Executable *executable;
    Device *device;
    HostedSettings settings;
    Process process;
    GError *failure; // why there is no verdict
    bool ending;     // the program is not to go on after this call
    bool stopped;    // by the caller
    bool signalled;  // it has said what it is dying of
    bool overran;    // that is an overrun of its heap, which need not be told again

    // The call that is being served.
    Call call;
    const char *call_name;
    SimPlace place, last_call; // the latter is the last CUDA call that had a line
    Thread *thread;
    GStringChunk *phrases; // they last until the next call
    GStringChunk *texts;   // these last as long as the runtime

    Thread threads[THREAD_LIMIT];
    cudaError_t fault; // what a kernel has died of
    bool fault_seen;   // the program has waited for that kernel, so every call now fails
    int findings_told;
    GHashTable *noted;

    GTree *allocations;          // by `address`, with freed ones
    GHashTable *on_device;       // the live ones, by `on_device`
    GHashTable *in_use;          // those that have `uses`
    int unnamed;                 // how many have had no name in the source
    const char *allocating_line; // the last that did
    unsigned allocations_on_line;
    int host_visible; // how many live ones the host can use

    GArray *modules;
    size_t ptx_bytes;
    GHashTable *kernels, *variables; // by their addresses in the program
    const HostedLaunch *launch;      // the one that is running
    int64_t launches;
    GString *printed; // by kernels, and not yet delivered
    SimPlace printed_at;

    GPtrArray *slots;             // of Stream; the first is the default stream
    GHashTable *streams, *events; // by handle
    uint64_t handles;
    Clock *known;                  // to the host
    int stale_faults;              // in a row
    double host_time, device_time; // microseconds, as events count them
    unsigned device_flags, cache_choice;
    size_t limits[cudaLimitMallocHeapSize + 1];
};

// A server's `words` are the call's arguments. The high half of an int's word is undefined.
typedef int64_t Server(Runtime *runtime, const uint64_t *words);
#define DECLARE_SERVER(name, server) Server server;
// NOLINTNEXTLINE(readability-redundant-declaration): several calls share a server
ALL_CALLS(DECLARE_SERVER)

// Tells the watcher, whose time does not count against the program.
#define TELL(runtime, event, ...)                                                                  \
    do {                                                                                           \
        const HostedWatcher *watcher = &(runtime)->settings.watcher;                               \
        process_pause_clock(&(runtime)->process);                                                  \
        if (watcher->event)                                                                        \
            watcher->event(__VA_ARGS__, watcher->context);                                         \
        process_resume_clock(&(runtime)->process);                                                 \
    } while (false)

// hosted.c

// Stores a result through a pointer that the program gave.
cudaError_t give(Runtime *runtime, uint64_t pointer, const void *value, size_t size);
#define GIVE(runtime, pointer, Type, value) give(runtime, pointer, &(Type){value}, sizeof(Type))
// Ends the program with no verdict, for want of something that fplab lacks. It takes the error.
cudaError_t give_up(Runtime *runtime, GError *error);

// blame.c

const char *phrase(Runtime *runtime, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *size_phrase(Runtime *runtime, uint64_t bytes); // "1,024 bytes"
// The innermost of the user's lines among a request's frames.
SimPlace place_of(Runtime *runtime, const uint64_t *frames);
// Adds a finding at a place, or at the current call, with up to two remarks, either of which may be
// empty. The second returns cudaErrorInvalidValue, which is what CUDA gives for most mistakes.
void blame_at(Runtime *runtime, SimPlace place, SimFindingKind kind, const char *message,
              const Remark remarks[2]);
cudaError_t blame(Runtime *runtime, SimFindingKind kind, const char *message,
                  const Remark remarks[2]);
#define REMARKS(...) ((const Remark[2]){__VA_ARGS__})
// "x gets its 100 bytes here." The name is NULL for the host's ordinary memory. `wanted` is a size
// that it may have been meant to have.
Remark remark_made(Runtime *runtime, const char *name, size_t size, SimPlace place, size_t wanted);
Remark remark_freed(Runtime *runtime, const Allocation *allocation);
// Names the last copy or memset if it stopped short of `offset`; otherwise it is empty.
Remark remark_short_write(Runtime *runtime, const Allocation *allocation, size_t offset);
// Each kind of note is given once for a line.
void note(Runtime *runtime, const char *kind, const char *message, const SimPlace *places,
          int count);
// Notes why the current call fails, and returns `error`.
cudaError_t refuse(Runtime *runtime, cudaError_t error, const char *why);
void tell_findings(Runtime *runtime);
// The device's tenant: adds what the host's side knows to a kernel's finding.
bool explain_finding(Finding *finding, void *context);

// signals.c

bool mend_fault(uint64_t address, void *context);
Server serve_signal, serve_overrun;
// Adds a finding if the process has ended in a way that none explains yet.
void explain_ending(Runtime *runtime);

// allocations.c

// The one that holds an address, or that the address has overshot; or NULL. It may be freed.
Allocation *allocation_at(Runtime *runtime, uint64_t address, size_t *offset);
Allocation *allocation_add(Runtime *runtime, const Allocation *given);
void allocation_release(Runtime *runtime, Allocation *allocation);
void allocations_start(Runtime *runtime);
// Frees all that the program allocated with calls.
void allocations_reset(Runtime *runtime);
// The caller may change its own buffers between calls.
void allocations_forget_callers(Runtime *runtime);
void allocations_note_leaks(Runtime *runtime);
void allocations_clear(Runtime *runtime);
// Around a launch: brings the device's copies of host memory up to date, and then the host's.
void allocations_mirror(Runtime *runtime, bool to_device);

// modules.c

void modules_start(Runtime *runtime);
Kernel *kernel_at(Runtime *runtime, uint64_t address);
// NULL if no variable is there.
Allocation *variable_at(Runtime *runtime, uint64_t address);

// launches.c

void keep_printed(const char *text, size_t length, void *context);
void deliver_printed(Runtime *runtime);
void blame_unchecked_launch(Runtime *runtime, Thread *thread);

// properties.c

// One of cudaDeviceAttr; -1 if there is no such attribute.
int device_attribute(const Runtime *runtime, unsigned attribute);
cudaError_t refuse_kernel(Runtime *runtime);
// How many blocks fit on one SM together.
int resident_blocks(Runtime *runtime, const SimKernel *kernel, int threads, size_t dynamic_shared);

// streams.c

void streams_start(Runtime *runtime);
void streams_clear(Runtime *runtime);
// NULL, with a note, if the handle is not a stream's.
Stream *stream_find(Runtime *runtime, uint64_t handle);
// Starts the stream's next piece of work.
void stream_advance(Runtime *runtime, Stream *stream);
// Counts the time that the work has taken.
void stream_spend(Runtime *runtime, double microseconds);
// The host waits for a stream, or for all with NULL. It returns a kernel's fault.
cudaError_t stream_wait(Runtime *runtime, Stream *stream);
int64_t clock_read(const Clock *clock, int slot);

// ordering.c

// Whether anything can be out of order yet, so that uses are worth recording.
bool ordering_matters(const Runtime *runtime);
// Records what the stream's current work does to an allocation, and reports a race with another
// stream. It protects the pages that the host must not touch yet. `kernel` is NULL for a copy.
void ordering_use(Runtime *runtime, Stream *stream, Allocation *allocation,
                  const SimFootprint *footprint, const SimKernel *kernel);
// After a wait: forgets the uses that are over, and opens their pages.
void ordering_settle(Runtime *runtime);
// Deals with the host's touching such a page. False if the address is in none.
bool ordering_touch(Runtime *runtime, Allocation *allocation, uint64_t address);
void ordering_forget(Runtime *runtime, Allocation *allocation);
