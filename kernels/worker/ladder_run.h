// A plan of the softmax ladder, set up on a device for one input, so that it can be timed.
#pragma once

#include "kernels/device/device.h"
#include "kernels/judge/compare.h"
#include "kernels/ladder/softmax_plan.h"

enum { SOFTMAX_GPU_VALUES = 1 << 28, SOFTMAX_SIM_VALUES = 1 << 24 };

typedef struct {
    Device *device;
    size_t bytes; // of the input, and of the output
    uint64_t x, y, scratch;
    int launch_count;
    DeviceLaunch launches[PLAN_LAUNCH_LIMIT];
    uint64_t values[PLAN_LAUNCH_LIMIT][PLAN_ARGUMENT_LIMIT];
    void *pointers[PLAN_LAUNCH_LIMIT][PLAN_ARGUMENT_LIMIT];
} LadderRun;

// What a plan may use of this machine.
PlanDevice softmax_plan_device(const Device *device);

// Copies `x` to the device, poisons `y` on both sides, launches, and reads `y` back. `run` starts
// zeroed; afterwards its launches can be repeated.
bool ladder_run(Device *device, const SoftmaxPlan *plan, const float *x, float *y, size_t count,
                LadderRun *run, GError **error);
// Holds the output against the judge's reference.
OutputComparison ladder_compare(const float *x, const float *y, int rows, int n);
