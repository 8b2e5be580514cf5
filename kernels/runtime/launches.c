// Launching a kernel: what CUDA refuses, its arguments, what it prints and how it ends.
#include "kernels/float/quantity.h"
#include "kernels/runtime/runtime.h"

#include <string.h>

enum { PRINTED_HELD = 1 << 20 };

// As on a GPU, a kernel's printf reaches the program's output when the program next waits.
void deliver_printed(Runtime *runtime) {
    GString *printed = runtime->printed;
    for (size_t done = 0, size; done < printed->len && runtime->process.pid; done += size) {
        size = MIN(printed->len - done, PROTOCOL_WINDOW);
        memcpy(runtime->process.window, printed->str + done, size);
        process_order(&runtime->process, (Order){.kind = ORDER_PRINT, .size = size}, NULL);
    }
    g_string_truncate(printed, 0);
}

void keep_printed(const char *text, size_t length, void *context) {
    Runtime *runtime = context;
    if (!runtime->launch)
        return;
    if (!runtime->printed->len)
        runtime->printed_at = runtime->launch->place;
    g_string_append_len(runtime->printed, text, (gssize)length);
    if (runtime->printed->len >= PRINTED_HELD)
        deliver_printed(runtime);
}

// Refusals

static const char *number(Runtime *runtime, double value) {
    g_autofree char *text = count_text((int64_t)MIN(value, (double)COUNT_CEILING));
    return phrase(runtime, "%s", text);
}

static double volume(const unsigned size[3]) {
    return (double)size[0] * size[1] * size[2];
}

static const char *why_shape_fails(Runtime *runtime, const GpuShape *shape) {
    if (volume(shape->grid) == 0)
        return _("Its grid has no blocks. Did a division round down to 0?");
    if (volume(shape->block) == 0)
        return _("Its blocks have no threads.");
    if (volume(shape->block) > SIM_BLOCK_THREAD_LIMIT)
        return phrase(
            runtime,
            _("Its blocks have %s threads, and the most is %s. In <<<blocks, threads>>>, the threads come second."),
            number(runtime, volume(shape->block)), number(runtime, SIM_BLOCK_THREAD_LIMIT));
    for (int axis = 0; axis < 3; axis++) {
        unsigned threads = device_attribute(runtime, cudaDevAttrMaxBlockDimX + axis);
        unsigned blocks = device_attribute(runtime, cudaDevAttrMaxGridDimX + axis);
        if (shape->block[axis] > threads)
            return phrase(runtime, _("Its blocks have %s threads along %c, and the most is %s."),
                          number(runtime, shape->block[axis]), "xyz"[axis],
                          number(runtime, threads));
        if (shape->grid[axis] > blocks)
            return phrase(runtime, _("Its grid has %s blocks along %c, and the most is %s."),
                          number(runtime, shape->grid[axis]), "xyz"[axis], number(runtime, blocks));
    }
    return NULL;
}

static cudaError_t check_launch(Runtime *runtime, const Kernel *kernel, const GpuShape *shape,
                                size_t shared, const char **why) {
    if ((*why = why_shape_fails(runtime, shape)))
        return cudaErrorInvalidValue;
    int threads = (int)volume(shape->block);
    uint64_t bound = kernel->kernel->thread_limit;
    if (bound && (uint64_t)threads > bound) {
        *why = phrase(runtime, _("Its blocks have %s threads, and its __launch_bounds__ allow %s."),
                      number(runtime, threads), number(runtime, (double)bound));
        return cudaErrorInvalidValue;
    }
    if (shared > kernel->dynamic_shared_limit) {
        *why = phrase(
            runtime,
            _("It asks for %s of dynamic shared memory, and may have %s. cudaFuncSetAttribute can allow more."),
            size_phrase(runtime, shared), size_phrase(runtime, kernel->dynamic_shared_limit));
        return cudaErrorInvalidValue;
    }
    double room = shape->cooperative
                      ? (double)resident_blocks(runtime, kernel->kernel, threads, shared) *
                            device_attribute(runtime, cudaDevAttrMultiProcessorCount)
                      : 0;
    if (shape->cooperative && volume(shape->grid) > room) {
        *why = phrase(
            runtime,
            _("A cooperative launch needs all its %s blocks on the device together, and only %s fit."),
            number(runtime, volume(shape->grid)), number(runtime, room));
        return cudaErrorCooperativeLaunchTooLarge;
    }
    return cudaSuccess;
}

// A launch with <<< >>> returns nothing, so it is a finding unless the program asks for its error.
static void keep_refusal(Runtime *runtime, const HostedLaunch *launch, bool chevrons) {
    const char *message =
        phrase(runtime, _("The launch of %s fails, so the kernel does not run. %s"),
               launch->launch.kernel->written_name, launch->refusal);
    Thread *thread = runtime->thread;
    if (!chevrons) {
        note(runtime, "failed-call", message, &launch->place, 1);
    } else if (!thread->unchecked) {
        thread->unchecked = g_string_chunk_insert_const(runtime->texts, message);
        thread->unchecked_at = launch->place;
    }
}

void blame_unchecked_launch(Runtime *runtime, Thread *thread) {
    if (thread->unchecked)
        blame_at(runtime, thread->unchecked_at, SIM_FAILED_LAUNCH,
                 phrase(runtime,
                        _("%s The program never notices: call cudaGetLastError() after a launch."),
                        thread->unchecked),
                 NULL);
    thread->unchecked = NULL;
}

// Running

// A pointer to host memory that the device has only a copy of is pointed at the copy.
static void translate_pointers(Runtime *runtime, uint8_t *bytes, size_t size) {
    for (size_t at = 0, offset; runtime->host_visible && at + sizeof(uint64_t) <= size;
         at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, bytes + at, sizeof word);
        Allocation *allocation = allocation_at(runtime, word, &offset);
        if (!allocation || allocation->freed || allocation->memory == HOSTED_DEVICE)
            continue;
        allocation->in_kernels = true;
        memcpy(bytes + at, &(uint64_t){allocation->on_device + offset}, sizeof word);
    }
}

static GPtrArray *fetch_arguments(Runtime *runtime, const SimKernel *kernel, uint64_t pointers) {
    int count = kernel->parameter_count;
    size_t total = 0;
    for (int i = 0; i < count; i++)
        total += MAX(kernel->parameters[i].size, 1);
    if (total > SIM_PARAMETER_LIMIT)
        return NULL;
    uint8_t *window = runtime->process.window;
    for (int i = 0; i < count; i++)
        ((int *)window)[i] = kernel->parameters[i].size;
    if (count &&
        !process_order(&runtime->process,
                       (Order){.kind = ORDER_ARGUMENTS, .address = pointers, .rows = count}, NULL))
        return NULL;
    GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
    window += count * sizeof(int);
    for (int i = 0; i < count; window += kernel->parameters[i++].size) {
        g_ptr_array_add(arguments, g_memdup2(window, kernel->parameters[i].size));
        translate_pointers(runtime, arguments->pdata[i], kernel->parameters[i].size);
    }
    return arguments;
}

// What a GPU gives for the fault that stopped the kernel; 0 if it would never have finished.
static cudaError_t fault_of(const Device *device) {
    const SimResult *result = device->result;
    if (!result)
        return (cudaError_t)device->fault;
    switch (result->cancelled || !result->finding_count
                ? SIM_BUDGET
                : result->findings[result->finding_count - 1].kind) {
    case SIM_OUT_OF_BOUNDS:
        return cudaErrorIllegalAddress;
    case SIM_MISALIGNED:
        return cudaErrorMisalignedAddress;
    case SIM_TRAP:
        return result->asserted ? cudaErrorAssert : cudaErrorLaunchFailure;
    default:
        return cudaSuccess;
    }
}

static void take_effects(Runtime *runtime, Stream *stream, const SimKernel *kernel) {
    Device *device = runtime->device;
    for (int i = 0; device->result && i < device->result->footprints.count; i++) {
        const SimFootprint *footprint = &device->result->footprints.items[i];
        Allocation *allocation =
            g_hash_table_lookup(runtime->on_device, GSIZE_TO_POINTER(footprint->buffer))
                ?: allocation_at(runtime, footprint->buffer, &(size_t){0});
        if (allocation && allocation->on_device == footprint->buffer && !allocation->freed)
            ordering_use(runtime, stream, allocation, footprint, kernel);
    }
    if (!device->stopped)
        return;
    runtime->fault = fault_of(device);
    if (!runtime->fault) {
        deliver_printed(runtime);
        runtime->ending = true;
    }
}

// A GPU's driver knows limits that depend on the kernel's registers.
static cudaError_t take_refusal(Runtime *runtime, HostedLaunch *launch, GError *error) {
    int code = error->domain == DRIVER_ERROR ? error->code : 0;
    if (code != cudaErrorInvalidValue && code != cudaErrorLaunchOutOfResources &&
        code != cudaErrorCooperativeLaunchTooLarge)
        return give_up(runtime, error);
    launch->refusal = phrase(runtime, "%s", error->message);
    g_error_free(error);
    return (cudaError_t)code;
}

static cudaError_t run(Runtime *runtime, HostedLaunch *launch, Stream *stream) {
    Device *device = runtime->device;
    allocations_mirror(runtime, true);
    TELL(runtime, launching, launch);
    if (runtime->ending)
        return cudaSuccess;
    device->settings.footprints |= ordering_matters(runtime);
    stream_advance(runtime, stream);
    GError *error = NULL;
    runtime->launch = launch;
    gint64 began = g_get_monotonic_time();
    process_pause_clock(&runtime->process);
    device_launch(device, &launch->launch, 1, &error);
    gint64 spent = g_get_monotonic_time() - began;
    process_resume_clock(&runtime->process);
    runtime->launch = NULL;
    if (error)
        return take_refusal(runtime, launch, error);
    stream_spend(runtime, device->gpu ? device->microseconds : (double)spent);
    allocations_mirror(runtime, false);
    launch->result = device->result;
    take_effects(runtime, stream, launch->launch.kernel);
    return cudaSuccess;
}

int64_t serve_launch(Runtime *runtime, const uint64_t *words) {
    const Kernel *kernel = kernel_at(runtime, words[LAUNCH_KERNEL]);
    if (!kernel)
        return refuse_kernel(runtime);
    if (runtime->fault)
        return cudaSuccess;
    const uint64_t *grid = &words[LAUNCH_GRID], *block = &words[LAUNCH_BLOCK];
    GpuShape shape = {{grid[0], grid[1], grid[2]},
                      {block[0], block[1], block[2]},
                      words[LAUNCH_SHARED],
                      words[LAUNCH_CLUSTER_SIZE],
                      words[LAUNCH_MANNER] & MANNER_COOPERATIVE};
    HostedLaunch launch = {
        {kernel->kernel, shape, NULL}, kernel->ptx, runtime->place, .number = ++runtime->launches};
    Stream *stream = stream_find(runtime, words[LAUNCH_STREAM]);
    cudaError_t status =
        check_launch(runtime, kernel, &shape, words[LAUNCH_SHARED], &launch.refusal);
    if (!stream) {
        status = cudaErrorInvalidResourceHandle;
        launch.refusal = _("Its stream does not exist.");
    }
    g_autoptr(GPtrArray) arguments =
        status ? NULL : fetch_arguments(runtime, kernel->kernel, words[LAUNCH_ARGUMENTS]);
    if (arguments) {
        launch.launch.arguments = arguments->pdata;
        status = run(runtime, &launch, stream);
    } else if (!status) {
        status = cudaErrorInvalidValue;
        launch.refusal =
            _("Its arguments cannot be read. They must be an array with a pointer to each.");
    }
    if (launch.refusal)
        keep_refusal(runtime, &launch, words[LAUNCH_MANNER] & MANNER_CHEVRONS);
    tell_findings(runtime);
    if (!runtime->failure && !runtime->stopped)
        TELL(runtime, launched, &launch);
    return status;
}
