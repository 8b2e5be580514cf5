// The few parts of NVIDIA's driver interface that we use, declared here so that building needs no
// CUDA. Every one exists in CUDA 12.0. tests/unit/driver_test.c checks them against cuda.h.
#pragma once

#include "kernels/base/error.h"

typedef unsigned DriverStatus; // 0 is success
typedef unsigned long long DriverAddress;
typedef struct CUctx_st *DriverContext;
typedef struct CUmod_st *DriverModule;
typedef struct CUfunc_st *DriverFunction;
typedef struct CUstream_st *DriverStream;
typedef struct CUevent_st *DriverEvent;
typedef struct CUgraph_st *DriverGraph;
typedef struct CUgraphExec_st *DriverGraphRun;

// X(our name, the name in cuda.h, value)
#define DRIVER_CONSTANTS(X)                                                                        \
    X(DRIVER_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY, 2)                                           \
    X(DRIVER_BUSY, CUDA_ERROR_DEVICE_UNAVAILABLE, 46)                                              \
    X(DRIVER_NO_DEVICE, CUDA_ERROR_NO_DEVICE, 100)                                                 \
    X(DRIVER_NO_COMPILER, CUDA_ERROR_JIT_COMPILER_NOT_FOUND, 221)                                  \
    X(DRIVER_PTX_TOO_NEW, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                                 \
    X(DRIVER_ILLEGAL_ADDRESS, CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                     \
    X(DRIVER_WATCHDOG, CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                             \
    X(DRIVER_ASSERTION, CUDA_ERROR_ASSERT, 710)                                                    \
    X(DRIVER_FIRST_EXCEPTION, CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                                \
    X(DRIVER_LAST_EXCEPTION, CUDA_ERROR_LAUNCH_FAILED, 719)                                        \
    X(DRIVER_MISMATCH, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, 803)                                     \
    X(DEVICE_BLOCK_THREADS, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                          \
    X(DEVICE_CLOCK_KHZ, CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13)                                        \
    X(DEVICE_SMS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                    \
    X(DEVICE_MEMORY_KHZ, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36)                                \
    X(DEVICE_BUS_BITS, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37)                            \
    X(DEVICE_L2_BYTES, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                                      \
    X(DEVICE_SM_THREADS, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)                   \
    X(DEVICE_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                              \
    X(DEVICE_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                              \
    X(DEVICE_SM_SHARED, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 81)              \
    X(DEVICE_SM_REGISTERS, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 82)               \
    X(DEVICE_COOPERATIVE, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 95)                              \
    X(DEVICE_BLOCK_SHARED, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)              \
    X(DEVICE_CLUSTERS, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, 120)                                    \
    X(FUNCTION_BLOCK_THREADS, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                          \
    X(FUNCTION_LOCAL_BYTES, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                                 \
    X(FUNCTION_REGISTERS, CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                                           \
    X(FUNCTION_DYNAMIC_SHARED, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                 \
    X(FUNCTION_LARGE_CLUSTERS, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 14)            \
    X(LAUNCH_COOPERATIVE, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, 2)                                      \
    X(LAUNCH_CLUSTER, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, 4)                                    \
    X(LOAD_ERROR_LOG, CU_JIT_ERROR_LOG_BUFFER, 5)                                                  \
    X(LOAD_ERROR_LOG_SIZE, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                                  \
    X(CAPTURE_THIS_THREAD, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, 1)

#define DRIVER_CONSTANT(ours, theirs, value) ours = (value),
enum { DRIVER_CONSTANTS(DRIVER_CONSTANT) };

typedef struct {
    unsigned id;
    union {
        unsigned numbers[16];
        void *alignment;
    } value;
} DriverLaunchOption;

typedef struct {
    unsigned grid[3], block[3], shared_bytes;
    DriverStream stream;
    DriverLaunchOption *options;
    unsigned option_count;
} DriverLaunch;

// X(our name, the library's symbol, parameters); CONFIG is the type of a launch's description.
// clang-format off
#define DRIVER_FUNCTIONS(X, CONFIG)                                                                \
    X(version, cuDriverGetVersion, (int *))                                                        \
    X(init, cuInit, (unsigned))                                                                    \
    X(error_name, cuGetErrorName, (DriverStatus, const char **))                                   \
    X(error_text, cuGetErrorString, (DriverStatus, const char **))                                 \
    X(device_get, cuDeviceGet, (int *, int))                                                       \
    X(device_name, cuDeviceGetName, (char *, int, int))                                            \
    X(device_attribute, cuDeviceGetAttribute, (int *, unsigned, int))                              \
    X(context_retain, cuDevicePrimaryCtxRetain, (DriverContext *, int))                            \
    X(context_use, cuCtxSetCurrent, (DriverContext))                                               \
    X(stream_create, cuStreamCreate, (DriverStream *, unsigned))                                   \
    X(stream_wait, cuStreamSynchronize, (DriverStream))                                            \
    X(memory_info, cuMemGetInfo_v2, (size_t *, size_t *))                                          \
    X(set_limit, cuCtxSetLimit, (unsigned, size_t))                                                \
    X(allocate, cuMemAlloc_v2, (DriverAddress *, size_t))                                          \
    X(release, cuMemFree_v2, (DriverAddress))                                                      \
    X(copy_in, cuMemcpyHtoD_v2, (DriverAddress, const void *, size_t))                             \
    X(copy_out, cuMemcpyDtoH_v2, (void *, DriverAddress, size_t))                                  \
    X(copy_async, cuMemcpyDtoDAsync_v2, (DriverAddress, DriverAddress, size_t, DriverStream))      \
    X(fill_async, cuMemsetD8Async, (DriverAddress, unsigned char, size_t, DriverStream))           \
    X(module_load, cuModuleLoadDataEx, (DriverModule *, const void *, unsigned, unsigned *, void **)) \
    X(module_unload, cuModuleUnload, (DriverModule))                                               \
    X(module_function, cuModuleGetFunction, (DriverFunction *, DriverModule, const char *))        \
    X(module_variable, cuModuleGetGlobal_v2, (DriverAddress *, size_t *, DriverModule, const char *)) \
    X(resident_blocks, cuOccupancyMaxActiveBlocksPerMultiprocessor, (int *, DriverFunction, int, size_t)) \
    X(function_get, cuFuncGetAttribute, (int *, unsigned, DriverFunction))                         \
    X(function_set, cuFuncSetAttribute, (DriverFunction, unsigned, int))                           \
    X(largest_cluster, cuOccupancyMaxPotentialClusterSize, (int *, DriverFunction, const CONFIG *)) \
    X(launch, cuLaunchKernelEx, (const CONFIG *, DriverFunction, void **, void **))                \
    X(event_create, cuEventCreate, (DriverEvent *, unsigned))                                      \
    X(event_record, cuEventRecord, (DriverEvent, DriverStream))                                    \
    X(event_elapsed, cuEventElapsedTime, (float *, DriverEvent, DriverEvent))                      \
    X(capture_begin, cuStreamBeginCapture_v2, (DriverStream, unsigned))                            \
    X(capture_end, cuStreamEndCapture, (DriverStream, DriverGraph *))                              \
    X(graph_prepare, cuGraphInstantiateWithFlags, (DriverGraphRun *, DriverGraph, unsigned long long)) \
    X(graph_launch, cuGraphLaunch, (DriverGraphRun, DriverStream))                                 \
    X(graph_run_destroy, cuGraphExecDestroy, (DriverGraphRun))                                     \
    X(graph_destroy, cuGraphDestroy, (DriverGraph))
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration
#define DRIVER_POINTER(name, symbol, parameters) DriverStatus(*name) parameters;
typedef struct {
    DRIVER_FUNCTIONS(DRIVER_POINTER, DriverLaunch)
} Driver;

// Filled by driver_load.
extern Driver driver;

// The domain of the driver's own failures; the code is the DriverStatus.
#define DRIVER_ERROR (g_quark_from_static_string("fplab-driver"))

// Opens libcuda.so.1 and refuses one older than CUDA 12.0. Call it only in a child process: a
// driver does not survive a fork.
bool driver_load(GError **error);
// True on success. Otherwise *error has the sentence `problem`, and then the driver's own words.
// A status whose cause is known, such as a kernel's fault, gets its own sentence.
bool driver_check(DriverStatus status, const char *problem, GError **error);
// Whether the error is the kernel's own doing, such as an illegal address.
bool driver_is_fault(const GError *error);
// Whether some error has left the driver unable to do any more in this process.
bool driver_spoiled(void);
