#include "kernels/worker/bench_measure.h"

#include "kernels/base/language.h"
#include "kernels/float/quantity.h"
#include "kernels/ladder/softmax_reference.h"
#include "kernels/worker/bench_timing.h"
#include "kernels/worker/buffer.h"
#include "kernels/worker/transfer_timing.h"

#include <math.h>
#include <string.h>

enum {
    USUAL_LENGTH = 1000000,
    ONE_THREAD_LENGTH_LIMIT = 1 << 22,
    DRAWN_LIMIT = 1000003, // a longer input repeats; it is prime, so that rows still differ
};

const Codec bench_request_codec =
    RECORD(BenchRequest, (&(const BenchRequest){.rows = 1, .n = USUAL_LENGTH}),
           FIELD_INLINE(BenchRequest, options, &run_options_codec), FIELD(BenchRequest, rows),
           FIELD(BenchRequest, n));

bool bench_check_shape(const BenchRequest *request, GError **error) {
    if (!job_check_range("rows", request->rows, 1, SOFTMAX_GPU_VALUES, error) ||
        !job_check_range("n", request->n, 1, SOFTMAX_GPU_VALUES, error))
        return false;
    g_autofree char *most = count_text(SOFTMAX_GPU_VALUES);
    return request->rows * request->n <= SOFTMAX_GPU_VALUES ||
           fail(error, _("The benchmark takes at most %s values in all rows."), most);
}

bool bench_open(Bench *bench, Job *job, Device *device, const BenchRequest *request,
                GError **error) {
    *bench = (Bench){job, device, .rows = (int)request->rows, .n = (int)request->n};
    size_t count = (size_t)bench->rows * bench->n;
    g_autofree char *most = count_text(SOFTMAX_SIM_VALUES);
    if (!device->gpu && count > SOFTMAX_SIM_VALUES)
        return fail(error, _("The simulator takes at most %s values."), most);
    BufferRequest tenths = buffer_defaults;
    tenths.fill = FILL_TENTHS;
    bench->bytes = count * sizeof(float);
    g_auto(Buffer) drawn = {0};
    if (!buffer_make(&tenths, MIN(count, DRAWN_LIMIT), bench->bytes, &drawn, error))
        return false;
    bench->x = g_malloc(bench->bytes);
    for (size_t at = 0; at < count; at += drawn.count)
        memcpy(bench->x + at, drawn.bytes, MIN(drawn.count, count - at) * sizeof(float));
    bench->y = g_memdup2(bench->x, bench->bytes);
    return true;
}

void bench_clear(Bench *bench) {
    g_free(bench->x);
    g_free(bench->y);
}

static void shape_copy(GpuShape *shape, size_t values, unsigned threads) {
    shape->block[0] = threads;
    shape->grid[0] = (values - 1) / (4 * (size_t)threads) + 1;
}

// The fastest of several ways, so that the yardstick flatters nothing.
static bool time_copy(LadderRun *run, double *least, GError **error) {
    g_auto(BenchBuffers) buffers = {0};
    if (!bench_buffers_make(run, &buffers, error) ||
        !bench_time_driver_copy(&buffers, least, error))
        return false;
    for (unsigned threads = 128; threads <= 1024; threads *= 2) {
        double taken = 0;
        shape_copy(&run->launches[0].shape, run->bytes / sizeof(float), threads);
        if (!bench_time_launches(&buffers, &taken, error))
            return false;
        *least = fmin(*least, taken);
    }
    return true;
}

bool bench_copy(Bench *bench, Measure *measure, GError **error) {
    int values = bench->rows * bench->n;
    GpuShape shape;
    shape_copy(&shape, values, 256);
    PlanLaunch launch = {
        "softmax/copy",      "copy",
        {shape.grid[0]},     shape.block[0],
        .argument_count = 3, .arguments = {{PLAN_INPUT, 0}, {PLAN_OUTPUT, 0}, {PLAN_INT, values}}};
    SoftmaxPlan plan = {.launch_count = 1, .launches = {launch}};
    LadderRun run = {0};
    if (!ladder_run(bench->device, &plan, bench->x, bench->y, values, &run, error))
        return false;
    *measure = (Measure){.correct = memcmp((void *)bench->x, (void *)bench->y, run.bytes) == 0 &&
                                    bench->device->findings.count == 0};
    return !bench->device->gpu || !measure->correct || time_copy(&run, &measure->time_us, error);
}

static bool plan_rung(const Bench *bench, const char *rung, SoftmaxPlan *plan, GError **error) {
    PlanDevice limits = softmax_plan_device(bench->device);
    return softmax_plan(rung, bench->rows, bench->n, &limits, plan, error);
}

bool bench_suits(const Bench *bench, const char *rung, GError **reason) {
    SoftmaxPlan plan;
    if (!plan_rung(bench, rung, &plan, reason))
        return false;
    return plan.launches[0].block > 1 || bench->n <= ONE_THREAD_LENGTH_LIMIT ||
           fail(reason, _("One thread is too slow for a row this long."));
}

// One long chain of fp32 additions can drift past the judge's tolerance. That is what a `serial`
// loop is there to show, so it is still timed.
static Measure check_output(const Bench *bench, bool serial) {
    job_progress(bench->job, -1, _("checking against fp64"));
    OutputComparison check = ladder_compare(bench->x, bench->y, bench->rows, bench->n);
    return (Measure){.correct = check.missed_rows == 0 && bench->device->findings.count == 0,
                     .drifts = serial && check.missed_rows > 0 && isfinite(check.worst.error),
                     .max_rel_error = check.worst.error};
}

bool bench_rung(Bench *bench, const char *rung, bool with_transfers, Measure *measure,
                GError **error) {
    LadderRun run = {0};
    SoftmaxPlan plan;
    if (!plan_rung(bench, rung, &plan, error) ||
        !ladder_run(bench->device, &plan, bench->x, bench->y, bench->bytes / sizeof(float), &run,
                    error))
        return false;
    *measure = check_output(bench, run.launches[0].shape.block[0] == 1);
    if (!bench->device->gpu || !(measure->correct || measure->drifts))
        return true;
    job_progress(bench->job, -1, _("timing"));
    TransferTimes times = {0};
    Transfer in = {run.x, bench->x, run.bytes}, out = {run.y, bench->y, run.bytes};
    if (with_transfers &&
        !transfer_time(bench->device, in, run.launches, run.launch_count, out, &times, error))
        return false;
    measure->end_to_end_us = times.end_to_end_us;
    g_auto(BenchBuffers) buffers = {0};
    return bench_buffers_make(&run, &buffers, error) &&
           bench_time_launches(&buffers, &measure->time_us, error);
}

Measure bench_cpu(Bench *bench) {
    double start = host_microseconds();
    softmax_cpu_loop(bench->x, bench->y, bench->rows, bench->n);
    double taken = host_microseconds() - start;
    Measure measure = check_output(bench, true);
    measure.time_us = taken;
    return measure;
}
