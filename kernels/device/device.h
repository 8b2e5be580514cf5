// One interface over the GPU and the simulator: memory, kernels, launches, and what they found.
//
//     g_autoptr(Device) device = device_open(&(DeviceSettings){.choice = DEVICE_AUTO}, error);
//     const SimKernel *kernel = sim_module_find(device_load(device, ptx, error), "scale");
//     uint64_t x = device_add(device, "x", values, size, true, error);
//     device_launch(device, &(DeviceLaunch){kernel, {.block = {32}}, (void *[]){&x}}, 1, error);
//     device_read(device, x, values, size, error);
//
// What holds on both devices:
//
// - A call has done its work when it returns. There are no streams.
// - A kernel that goes wrong is a finding, and the call succeeds. A false or NULL result means that
//   the call was refused or could not be made, so it says nothing about the kernel's results.
// - Once a launch has not run to its end, the device is `stopped` for good. Later launches do
//   nothing. After a GPU's fault the memory is gone, so reads and writes do nothing either.
// - A device starts with no buffers, and with its __device__ variables at their first values.
//   Both last from launch to launch, until device_free.
// - An address is never 0, is a multiple of 256, and cannot be used as a host pointer.
// - A kernel that nvcc would refuse to build is refused, with SIM_ERROR_INVALID.
//
// A driver does not survive a fork, and a spinning kernel ends only with its process. So open a
// device in a child process (child.h), and replace that process when driver_spoiled() says so.
#pragma once

#include "kernels/device/report.h"
#include "kernels/gpu/gpu.h"

// Each function may be NULL.
typedef struct {
    // Told when kernels start and stop running. Loading and copying do not count.
    void (*running)(bool running, void *context);
    // On the simulator, now and then: the share of this launch's blocks that have finished.
    void (*progress)(double fraction, uint64_t instructions, void *context);
    void *context;
} DeviceWatcher;

typedef struct {
    // DEVICE_AUTO is what FPLAB_DEVICE says, or else the GPU if it can be used.
    DeviceChoice choice;
    SimPolicy schedule;
    // The kernels are the course's, which are known to be right. See device_run.
    bool known_good;
    bool skip_kernels; // launches succeed and do nothing, for a caller that only lists them
    DeviceWatcher watcher;

    // These are the simulator's, and change as it runs. They may be set again between launches.
    uint64_t seed;                // it goes up by one with each launch
    uint64_t budget;              // instructions left for all launches; 0: SIM_DEFAULT_BUDGET
    const SimTraceRequest *trace; // the next launch takes it
    bool skip_race_check, by_line, footprints; // as in SimLaunch
    const volatile bool *cancel;
    size_t memory_limit; // it counts only when the device is opened; 0: SIM_MEMORY_LIMIT
} DeviceSettings;

// The program that uses the device, where kernels/runtime hosts one. Each function may be NULL.
typedef struct {
    void (*print)(const char *text, size_t length, void *context); // gets all of kernels' printf
    // May change a kernel's finding, and says whether to keep it. What it adds is copied at once.
    bool (*explain)(Finding *finding, void *context);
    SimOwnFile *owns;
    void *context;
} DeviceTenant;

typedef struct {
    const char *name; // findings call it this
    uint64_t address;
    size_t size;
    bool variable; // it belongs to a module
} DeviceBuffer;

typedef struct {
    DeviceSettings settings;
    const Gpu *gpu; // NULL on the simulator
    bool stopped;
    DriverStatus fault;  // CUDA's code for what stopped a GPU, or 0
    double microseconds; // of the last device_launch, by CUDA events; 0 on the simulator
    SimCounts counts;    // the simulator's, over all launches
    SimResult *result;   // the simulator's, of the last launch; or NULL
    GString *output;     // the start of what kernels have printed
    Findings findings;   // in the order found; a kind is given once for the same lines
    const char *input;   // the caller may name the input here, and new findings then carry the name
    DeviceTenant tenant;
    struct DeviceState *state;
} Device;

// Under DEVICE_AUTO a GPU that cannot be used gives way to the simulator, and the report's notice
// says why. Asking for a trace chooses the simulator.
Device *device_open(const DeviceSettings *settings, GError **error);
void device_free(Device *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Device, device_free)

// Opens a device, and returns what `work` returns; NULL is a failure. Under DEVICE_AUTO, work that
// is more than this GPU can do is started again on the simulator: it ran out of memory, or is too
// old for the PTX, or cannot run it under Pascal's rules. Any other refusal by the GPU is the
// kernel's own failure, unless the kernel is `known_good`.
typedef void *(*DeviceWork)(Device *device, void *data, GError **error);
void *device_run(const DeviceSettings *settings, DeviceWork work, void *data, GError **error);

// Memory. A range that is not all inside one buffer is refused.

// Adds a buffer and returns its address, or 0. `bytes` may be NULL, to copy nothing. Unless the
// bytes are `defined`, they are poison: the simulator reports a kernel that uses them.
uint64_t device_add(Device *device, const char *name, const void *bytes, size_t size, bool defined,
                    GError **error);
// For the simulator only: it keeps the buffer in `storage`, which must outlast it.
uint64_t device_add_in(Device *device, const char *name, void *storage, size_t size,
                       GError **error);
// False unless a buffer starts at `address`. A GPU may give the same address again.
bool device_remove(Device *device, uint64_t address);
// The buffer that holds `address` or ends at it, or NULL. It is valid until the buffers change.
const DeviceBuffer *device_buffer_at(const Device *device, uint64_t address);
bool device_write(Device *device, uint64_t address, const void *bytes, size_t size, bool defined,
                  GError **error);
bool device_read(Device *device, uint64_t address, void *bytes, size_t size, GError **error);
bool device_fill(Device *device, uint64_t address, uint8_t byte, size_t size, GError **error);
// Poison stays poison.
bool device_copy(Device *device, uint64_t to, uint64_t from, size_t size, GError **error);
// How far into a range its first byte is that is `defined`, or is not; `size` if there is none. On
// a GPU every byte is defined.
size_t device_first(const Device *device, uint64_t address, size_t size, bool defined);
void device_memory(const Device *device, size_t *free_bytes, size_t *total_bytes);
// As cudaDeviceSetLimit. The simulator has only the limit on the heap, and accepts the others.
typedef enum { DEVICE_STACK, DEVICE_PRINTF_BUFFER, DEVICE_HEAP } DeviceLimit;
bool device_set_limit(Device *device, DeviceLimit limit, size_t bytes);

// Kernels

// The module describes its kernels, whichever device runs them. It lasts as long as the device,
// and the same text gives the same module.
const SimModule *device_load(Device *device, const char *ptx, GError **error);
// The address of a variable of a loaded module, which is from then on a buffer; or 0. Before the
// module's first use, the simulator can be given the `storage` to keep it in and its `address`.
// Otherwise both are 0.
uint64_t device_variable(Device *device, const SimVariable *variable, void *storage,
                         uint64_t address, GError **error);
// A kernel as the GPU's driver has it, to ask about its registers and occupancy; or NULL.
DriverFunction device_function(Device *device, const SimKernel *kernel, GError **error);

typedef struct {
    const SimKernel *kernel; // of a module that this device loaded
    GpuShape shape;
    void **arguments; // a pointer to each parameter's bytes
} DeviceLaunch;

// Runs the launches in order. A GPU finds only faults, and writes just past the end of a buffer.
bool device_launch(Device *device, const DeviceLaunch *launches, int count, GError **error);
// Puts launches on the GPU's stream and does not wait, for gpu_time and gpu_time_graph. Their
// kernels must have been through device_launch.
bool device_queue(Device *device, const DeviceLaunch *launches, int count, GError **error);

// The simulator's state just before a launch, from which that launch can be run again, the same in
// every step, to record a warp. It costs a copy of all memory, and must not outlast the device.
typedef struct DeviceReplay DeviceReplay;
DeviceReplay *device_replay_new(const Device *device, const DeviceLaunch *launch);
SimResult *device_replay(const DeviceReplay *replay, const SimTraceRequest *trace, GError **error);
void device_replay_free(DeviceReplay *replay);

// Results

// Adds a copy, unless the same kind is known at the same lines.
void device_add_finding(Device *device, const Finding *finding);
// Where kernels run, and all that they have done so far. It points into the device, so it is valid
// until the next call. The caller fills in `kernel`, `source` and `time_us`.
RunReport device_report(const Device *device);
