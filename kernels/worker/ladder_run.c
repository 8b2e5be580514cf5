#include "kernels/worker/ladder_run.h"

#include "kernels/ladder/softmax_reference.h"
#include "kernels/worker/course_kernels.h"

#include <string.h>

PlanDevice softmax_plan_device(const Device *device) {
    enum { CUDA_WITH_ASYNC_STORES = 12010 }; // fast_cluster.cu needs them
    const Gpu *gpu = device->gpu;
    if (!gpu)
        return plan_simulated_device;
    PlanDevice limits = {.capability = 60,
                         .multiprocessors = gpu->sms,
                         .multiprocessor_threads = gpu->sm_threads,
                         .multiprocessor_shared_bytes = gpu->sm_shared_bytes,
                         .cache_bytes = gpu->l2_bytes};
    if (device->settings.schedule == SIM_LOCKSTEP)
        return limits;
    limits.capability = 10 * gpu->major + gpu->minor;
    limits.cooperative = gpu->cooperative;
    if (gpu->driver_version >= CUDA_WITH_ASYNC_STORES)
        limits.cluster_blocks = gpu_largest_cluster();
    return limits;
}

static GpuShape planned_shape(const PlanLaunch *planned) {
    return (GpuShape){.grid = {planned->grid[0], planned->grid[1], planned->grid[2]},
                      .block = {planned->block, 1, 1},
                      .shared_bytes = planned->shared,
                      .cluster = planned->cluster,
                      .cooperative = planned->cooperative};
}

static bool add_launch(LadderRun *run, const PlanLaunch *planned, GError **error) {
    int index = run->launch_count++;
    g_autofree char *ptx = course_kernel_ptx(planned->module, error);
    const SimModule *module = ptx ? device_load(run->device, ptx, error) : NULL;
    if (!module)
        return false;
    const SimKernel *kernel = sim_module_find(module, planned->entry);
    for (int i = 0; i < planned->argument_count; i++) {
        const uint64_t by_kind[] = {[PLAN_INPUT] = run->x,
                                    [PLAN_OUTPUT] = run->y,
                                    [PLAN_SCRATCH] = run->scratch,
                                    [PLAN_INT] = (uint64_t)planned->arguments[i].value};
        run->values[index][i] = by_kind[planned->arguments[i].kind];
        run->pointers[index][i] = &run->values[index][i];
    }
    run->launches[index] = (DeviceLaunch){kernel, planned_shape(planned), run->pointers[index]};
    return true;
}

static bool add_buffers(LadderRun *run, const float *x, float *y, size_t scratch_bytes,
                        GError **error) {
    for (size_t i = 0; i < run->bytes / sizeof *y; i++)
        memcpy(&y[i], &ELEMENT_F32->poison, sizeof *y);
    if (!(run->x = device_add(run->device, "x", x, run->bytes, true, error)) ||
        !(run->y = device_add(run->device, "y", y, run->bytes, false, error)))
        return false;
    if (scratch_bytes == 0)
        return true;
    g_autofree void *zeros = g_malloc0(scratch_bytes);
    run->scratch = device_add(run->device, "scratch", zeros, scratch_bytes, true, error);
    return run->scratch != 0;
}

bool ladder_run(Device *device, const SoftmaxPlan *plan, const float *x, float *y, size_t count,
                LadderRun *run, GError **error) {
    run->device = device;
    run->bytes = count * sizeof *x;
    bool ready = add_buffers(run, x, y, plan->scratch_bytes, error);
    for (int i = 0; ready && i < plan->launch_count; i++)
        ready = add_launch(run, &plan->launches[i], error);
    return ready && device_launch(device, run->launches, run->launch_count, error) &&
           device_read(device, run->y, y, run->bytes, error);
}

OutputComparison ladder_compare(const float *x, const float *y, int rows, int n) {
    Buffer input = {ELEMENT_F32, (size_t)rows * n, .bytes = (float *)x};
    Buffer output = {ELEMENT_F32, input.count, true, (float *)y};
    SoftmaxReference reference = {&input, n, .output = ELEMENT_F32};
    return compare_array(&output, n, softmax_expected, &reference);
}
