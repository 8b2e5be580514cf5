// What a program can ask about the device and about its kernels.
#include "kernels/runtime/runtime.h"

#include <string.h>

enum {
    SMS = 16,
    SM_THREADS = 2048,
    SM_BLOCKS = 32,
    SM_SHARED = 228 << 10,
    RESERVED_SHARED = 1 << 10
};
// The simulator has no limit on registers. This many would let an SM be full.
enum { REGISTERS = 32, ATTRIBUTE_LIMIT = 160 };

// The simulator has an H100's limits, and fewer SMs. What is not here is 0.
static const int simulated[ATTRIBUTE_LIMIT] = {
    [cudaDevAttrComputeCapabilityMajor] = 9,
    [cudaDevAttrMultiProcessorCount] = SMS,
    [cudaDevAttrWarpSize] = SIM_LANES,
    [cudaDevAttrMaxThreadsPerBlock] = SIM_BLOCK_THREAD_LIMIT,
    [cudaDevAttrMaxBlockDimX] = SIM_BLOCK_THREAD_LIMIT,
    [cudaDevAttrMaxBlockDimY] = SIM_BLOCK_THREAD_LIMIT,
    [cudaDevAttrMaxBlockDimZ] = SIM_BLOCK_Z_LIMIT,
    [cudaDevAttrMaxGridDimX] = INT32_MAX,
    [cudaDevAttrMaxGridDimY] = SIM_GRID_YZ_LIMIT,
    [cudaDevAttrMaxGridDimZ] = SIM_GRID_YZ_LIMIT,
    [cudaDevAttrMaxThreadsPerMultiProcessor] = SM_THREADS,
    [cudaDevAttrMaxBlocksPerMultiprocessor] = SM_BLOCKS,
    [cudaDevAttrMaxRegistersPerBlock] = SM_THREADS * REGISTERS,
    [cudaDevAttrMaxRegistersPerMultiprocessor] = SM_THREADS * REGISTERS,
    [cudaDevAttrMaxSharedMemoryPerBlock] = SIM_PLAIN_SHARED_LIMIT,
    [cudaDevAttrMaxSharedMemoryPerBlockOptin] = SIM_SHARED_LIMIT,
    [cudaDevAttrMaxSharedMemoryPerMultiprocessor] = SM_SHARED,
    [cudaDevAttrReservedSharedMemoryPerBlock] = RESERVED_SHARED,
    [cudaDevAttrTotalConstantMemory] = SIM_CONSTANT_LIMIT,
    [cudaDevAttrL2CacheSize] = 1 << 20,
    [cudaDevAttrClockRate] = 1000000,
    [cudaDevAttrMemoryClockRate] = 1000000,
    [cudaDevAttrGlobalMemoryBusWidth] = 256,
    [cudaDevAttrSingleToDoublePrecisionPerfRatio] = 2,
    [cudaDevAttrMaxPitch] = INT32_MAX,
    [cudaDevAttrTextureAlignment] = 512,
    [cudaDevAttrAsyncEngineCount] = 2,
    [cudaDevAttrGpuOverlap] = true,
    [cudaDevAttrConcurrentKernels] = true,
    [cudaDevAttrCanMapHostMemory] = true,
    [cudaDevAttrUnifiedAddressing] = true,
    [cudaDevAttrManagedMemory] = true,
    [cudaDevAttrConcurrentManagedAccess] = true,
    [cudaDevAttrCooperativeLaunch] = true,
    [cudaDevAttrStreamPrioritiesSupported] = true,
    [cudaDevAttrMemoryPoolsSupported] = true,
};

// The driver numbers attributes as the runtime does. Whatever the GPU, it cannot reach the
// program's ordinary memory, because the driver is in another process.
int device_attribute(const Runtime *runtime, unsigned attribute) {
    int value = -1;
    if (!runtime->device->gpu || attribute == cudaDevAttrPageableMemoryAccess)
        return attribute && attribute < ATTRIBUTE_LIMIT ? simulated[attribute] : -1;
    return driver.device_attribute(&value, attribute, 0) == 0 ? value : -1;
}

static cudaError_t check_device(Runtime *runtime, uint64_t word) {
    return (int)word == 0 ? cudaSuccess
                          : refuse(runtime, cudaErrorInvalidDevice, _("There is only device 0."));
}

// For the calls that change only how fast a GPU is.
int64_t serve_hint(G_GNUC_UNUSED Runtime *runtime, G_GNUC_UNUSED const uint64_t *words) {
    return cudaSuccess;
}

int64_t serve_set_preference(Runtime *runtime, const uint64_t *words) {
    *(runtime->call == CALL_cudaSetDeviceFlags ? &runtime->device_flags : &runtime->cache_choice) =
        words[0];
    return cudaSuccess;
}

int64_t serve_get_preference(Runtime *runtime, const uint64_t *words) {
    return GIVE(runtime, words[0], unsigned,
                runtime->call == CALL_cudaGetDeviceFlags ? runtime->device_flags | cudaDeviceMapHost
                                                         : runtime->cache_choice);
}

int64_t serve_bus(Runtime *runtime, const uint64_t *words) {
    const char *whole =
        phrase(runtime, "%04X:%02X:%02X.0", device_attribute(runtime, cudaDevAttrPciDomainId),
               device_attribute(runtime, cudaDevAttrPciBusId),
               device_attribute(runtime, cudaDevAttrPciDeviceId));
    int room = (int)words[1];
    if (room <= 0)
        return refuse(runtime, cudaErrorInvalidValue, _("There is no room for the answer."));
    const char *text = phrase(runtime, "%.*s", room - 1, whole);
    return check_device(runtime, words[2]) ?: give(runtime, words[0], text, strlen(text) + 1);
}

int64_t serve_device_count(Runtime *runtime, const uint64_t *words) {
    return GIVE(runtime, words[0], int, 1);
}

int64_t serve_get_device(Runtime *runtime, const uint64_t *words) {
    return GIVE(runtime, words[0], int, 0);
}

int64_t serve_set_device(Runtime *runtime, const uint64_t *words) {
    return check_device(runtime, words[0]);
}

int64_t serve_peer_access(Runtime *runtime, const uint64_t *words) {
    return check_device(runtime, words[1]) ?: check_device(runtime, words[2]) ?: GIVE(runtime, words[0], int, false);
}

int64_t serve_version(Runtime *runtime, const uint64_t *words) {
    const Gpu *gpu = runtime->device->gpu;
    return GIVE(runtime, words[0], int,
                gpu && runtime->call == CALL_cudaDriverGetVersion ? gpu->driver_version
                                                                  : CUDART_VERSION);
}

int64_t serve_bank_size(Runtime *runtime, const uint64_t *words) {
    return GIVE(runtime, words[0], int, cudaSharedMemBankSizeFourByte);
}

int64_t serve_priorities(Runtime *runtime, const uint64_t *words) {
    return (words[0] ? GIVE(runtime, words[0], int, 0) : cudaSuccess)
               ?: words[1] ? GIVE(runtime, words[1], int, GREATEST_PRIORITY)
                           : cudaSuccess;
}

int64_t serve_attribute(Runtime *runtime, const uint64_t *words) {
    int value = device_attribute(runtime, words[1]);
    if (value < 0)
        return refuse(runtime, cudaErrorInvalidValue, _("There is no such attribute."));
    return check_device(runtime, words[2]) ?: GIVE(runtime, words[0], int, value);
}

// This is the part of cudaGetDeviceProperties that attributes cannot give.
int64_t serve_device_facts(Runtime *runtime, const uint64_t *words) {
    const Gpu *gpu = runtime->device->gpu;
    const char *name = gpu ? gpu->name : "fplab simulator";
    size_t free_bytes = 0, total = 0;
    device_memory(runtime->device, &free_bytes, &total);
    runtime->call_name = "cudaGetDeviceProperties";
    return check_device(runtime, words[0]) ?: give(runtime, words[1], name, strlen(name) + 1) ?: GIVE(runtime, words[2], size_t, total);
}

int64_t serve_get_limit(Runtime *runtime, const uint64_t *words) {
    static const size_t defaults[] = {[cudaLimitStackSize] = 1 << 10,
                                      [cudaLimitPrintfFifoSize] = 1 << 20,
                                      [cudaLimitMallocHeapSize] = 8 << 20};
    unsigned limit = words[1];
    if (limit >= G_N_ELEMENTS(defaults))
        return refuse(runtime, cudaErrorUnsupportedLimit, _("fplab does not have that limit."));
    return GIVE(runtime, words[0], size_t, runtime->limits[limit] ?: defaults[limit]);
}

int64_t serve_set_limit(Runtime *runtime, const uint64_t *words) {
    unsigned limit = words[0];
    if (limit >= G_N_ELEMENTS(runtime->limits))
        return cudaSuccess;
    if (!device_set_limit(runtime->device, limit, words[1]))
        return refuse(runtime, cudaErrorInvalidValue, _("The device cannot have that limit."));
    runtime->limits[limit] = words[1];
    return cudaSuccess;
}

// Kernels

// NULL on the simulator.
static DriverFunction on_gpu(Runtime *runtime, const SimKernel *kernel) {
    GError *error = NULL;
    DriverFunction function =
        runtime->device->gpu ? device_function(runtime->device, kernel, &error) : NULL;
    if (error)
        give_up(runtime, error);
    return function;
}

int resident_blocks(Runtime *runtime, const SimKernel *kernel, int threads, size_t dynamic_shared) {
    DriverFunction function = on_gpu(runtime, kernel);
    int blocks = 0;
    if (function)
        return driver.resident_blocks(&blocks, function, threads, dynamic_shared) == 0 ? blocks : 0;
    if (threads <= 0 || threads > SIM_BLOCK_THREAD_LIMIT || dynamic_shared > SIM_SHARED_LIMIT)
        return 0;
    int by_warps = SM_THREADS / SIM_LANES / ((threads + SIM_LANES - 1) / SIM_LANES);
    int by_shared = (int)(SM_SHARED / (kernel->static_shared + dynamic_shared + RESERVED_SHARED));
    return MIN(SM_BLOCKS, MIN(by_warps, by_shared));
}

cudaError_t refuse_kernel(Runtime *runtime) {
    return refuse(runtime, cudaErrorInvalidResourceHandle, _("What it is given is not a kernel."));
}

int64_t serve_occupancy(Runtime *runtime, const uint64_t *words) {
    const Kernel *kernel = kernel_at(runtime, words[1]);
    if (!kernel)
        return refuse_kernel(runtime);
    return GIVE(runtime, words[0], int,
                resident_blocks(runtime, kernel->kernel, (int)words[2], words[3]));
}

int64_t serve_kernel_attributes(Runtime *runtime, const uint64_t *words) {
    const Kernel *kernel = kernel_at(runtime, words[1]);
    if (!kernel)
        return refuse_kernel(runtime);
    uint64_t bound = kernel->kernel->thread_limit ?: SIM_BLOCK_THREAD_LIMIT;
    cudaFuncAttributes about = {
        .sharedSizeBytes = kernel->kernel->static_shared,
        .maxThreadsPerBlock = (int)MIN(bound, SIM_BLOCK_THREAD_LIMIT),
        .numRegs = REGISTERS,
        .ptxVersion = kernel->architecture,
        .binaryVersion = device_attribute(runtime, cudaDevAttrComputeCapabilityMajor) * 10 +
                         device_attribute(runtime, cudaDevAttrComputeCapabilityMinor),
        .maxDynamicSharedSizeBytes = (int)kernel->dynamic_shared_limit,
        .preferredShmemCarveout = cudaSharedmemCarveoutDefault};
    DriverFunction function = on_gpu(runtime, kernel->kernel);
    int local = 0;
    if (function) {
        driver.function_get(&about.maxThreadsPerBlock, FUNCTION_BLOCK_THREADS, function);
        driver.function_get(&about.numRegs, FUNCTION_REGISTERS, function);
        driver.function_get(&local, FUNCTION_LOCAL_BYTES, function);
    }
    about.localSizeBytes = local;
    // The rest of the struct differs between versions of CUDA.
    return give(runtime, words[0], &about, offsetof(cudaFuncAttributes, unnamed));
}

int64_t serve_kernel_setting(Runtime *runtime, const uint64_t *words) {
    Kernel *kernel = kernel_at(runtime, words[0]);
    if (!kernel)
        return refuse_kernel(runtime);
    if ((int)words[1] != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return cudaSuccess;
    size_t wanted = (unsigned)words[2],
           most = device_attribute(runtime, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    if (wanted + kernel->kernel->static_shared > most)
        return refuse(runtime, cudaErrorInvalidValue,
                      phrase(runtime, _("A block can have at most %s of shared memory."),
                             size_phrase(runtime, most)));
    kernel->dynamic_shared_limit = wanted;
    DriverFunction function = on_gpu(runtime, kernel->kernel);
    if (function)
        driver.function_set(function, FUNCTION_DYNAMIC_SHARED, (int)wanted);
    return cudaSuccess;
}
