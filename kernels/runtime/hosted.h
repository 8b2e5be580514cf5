// Runs a user's program as a process of its own, and carries out its CUDA calls on a Device. The
// memory, the checks and the findings stay in this process, so the program cannot corrupt them.
//
//     g_autoptr(Program) built = executable_build(&source, 1, true, error);
//     g_autoptr(Executable) executable = executable_open(built->path, &source, 1, error);
//     g_autoptr(Hosted) hosted =
//         hosted_start(executable, device, &(HostedSettings){.confined = true}, error);
//     uint64_t x = device_add(device, "x", values, size, true, error);
//     hosted_call(hosted, "solve", (HostedValue[]){{HOSTED_INTEGER, {x}}}, 1, error);
//
// As with a Device, a program that goes wrong is a finding, in device->findings, and the call
// succeeds. A false or NULL result means that there is no verdict: the program could not be
// started or confined, or it needs something that fplab lacks.
//
// A program keeps one device, because its static variables may point into it, and a device serves
// one program. For a fresh device, start the program again.
#pragma once

#include "kernels/device/device.h"
#include "kernels/runtime/executable.h"

// A place's `file` is a whole path, and lasts as long as the executable. All else that a watcher is
// shown lasts only until it returns.

typedef struct {
    DeviceLaunch launch;
    const char *ptx; // of its kernel's module
    SimPlace place;
    int64_t number; // it is the program's nth launch, from 1
    // Why CUDA refuses it, or NULL. The shape is then as the program gave it, zeros included, and
    // `arguments` is NULL.
    const char *refusal;
    const SimResult *result; // once it has run on the simulator; otherwise NULL
} HostedLaunch;

typedef enum { HOSTED_DEVICE, HOSTED_MANAGED, HOSTED_PINNED } HostedMemory;

typedef struct {
    DeviceBuffer buffer; // named after the pointer in the source, where the line shows one
    HostedMemory memory;
    SimPlace place;
} HostedAllocation;

typedef struct {
    // Each is an address on the device, or 0 for the host's ordinary memory. A memset has no
    // `from`.
    uint64_t to, from;
    size_t size;
    bool memset;
    SimPlace place;
} HostedCopy;

// Something worth knowing that is not a fault, such as a leak.
typedef struct {
    const char *kind; // such as "leak", "never-written" or "failed-call"
    const char *message;
    LIST(SimPlace) places;
} HostedNote;

// Each function may be NULL.
typedef struct {
    void (*calling)(const char *name, void *context); // before any call acts, such as "cudaFree"
    // Told before a launch runs, so that it can still change the device's settings or add a trace.
    void (*launching)(const HostedLaunch *launch, void *context);
    // Told after every launch, a refused one too, and once its findings have been added.
    void (*launched)(const HostedLaunch *launch, void *context);
    void (*allocated)(const HostedAllocation *allocation, void *context);
    void (*copied)(const HostedCopy *copy, void *context);
    void (*found)(const Finding *finding, void *context);
    void (*noted)(const HostedNote *note, void *context);
    void *context;
} HostedWatcher;

enum { HOSTED_OUTPUT_LIMIT = 1 << 20 };
#define HOSTED_MEMORY_LIMIT ((size_t)1 << 30)

typedef struct {
    const char *const *arguments; // argv, with the program's name first; or NULL
    // The program reads `input`, which may be NULL, and hosted->output gets what it prints. More
    // than HOSTED_OUTPUT_LIMIT is a finding. Otherwise it has this process's standard streams.
    bool captured;
    const char *input;
    // From before its first instruction, it can open no file or socket, start no process or thread
    // and signal nobody. It is captured, has no environment, and has HOSTED_MEMORY_LIMIT.
    bool confined;
    // For each function below, not counting running kernels, which the device's budget and watcher
    // bound. More is a finding. 0 is 10 s when confined, and otherwise no limit.
    double seconds;
    HostedWatcher watcher;
} HostedSettings;

typedef struct {
    GPid pid;        // 0 once it has ended
    bool ended;      // the process is gone: main returned, it called exit, or a finding stopped it
    int status;      // its exit status then, or 128 + the signal that ended it
    GString *output; // its standard output and error, with its kernels' printf, where captured
    struct Runtime *runtime;
} Hosted;

// Starts the process and runs its constructors. The executable and the device must outlast it.
Hosted *hosted_start(Executable *executable, Device *device, const HostedSettings *settings,
                     GError **error);
// Kills the process, and takes what it allocated off the device.
void hosted_free(Hosted *hosted);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hosted, hosted_free)

// For a watcher: ends the program as soon as the watcher returns, with no finding.
void hosted_stop(Hosted *hosted);

// Runs main, and returns when the process has ended.
bool hosted_main(Hosted *hosted, GError **error);

typedef struct {
    enum { HOSTED_INTEGER, HOSTED_FLOAT, HOSTED_DOUBLE } type; // a pointer is an integer
    union {
        uint64_t integer;
        double real;
    };
} HostedValue;

// Calls a function, named as the linker knows it, with at most 8 integers and 8 reals, and then
// waits for the device. It did not return if hosted->ended is now true; then further calls do
// nothing. The program may use the device's other buffers, but may not free them.
bool hosted_call(Hosted *hosted, const char *function, const HostedValue *arguments, int count,
                 GError **error);
