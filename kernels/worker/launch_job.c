// The "launch" job: any kernel, on buffers that the job describes. lua/fplab/gpu.lua has the
// fields.
#include "kernels/base/language.h"
#include "kernels/worker/arguments.h"
#include "kernels/worker/entry.h"
#include "kernels/worker/kernel_file.h"
#include "kernels/worker/run_options.h"

#include <math.h>

enum { LAUNCH_LIMIT = 8, REPEAT_LIMIT = 1000, SLICE_LIMIT = 100000, WARM_UP_BELOW_US = 50000 };

typedef struct {
    const char *entry;
    ShapeRequest shape;
    ArgumentRequests args;
} OneLaunch;

static const Codec one_launch_codec = RECORD(OneLaunch, NULL, FIELD(OneLaunch, entry),
                                             FIELD_INLINE(OneLaunch, shape, &shape_request_codec),
                                             FIELD_LIST(OneLaunch, args, &argument_request_codec));

typedef struct {
    KernelRequest file;
    RunOptions options;
    OneLaunch first;
    LIST(OneLaunch) after;
    int64_t repeats, slices;
    const char *watch;
} LaunchRequest;

static const LaunchRequest defaults = {.repeats = 1, .slices = 1};
static const Codec request_codec =
    RECORD(LaunchRequest, &defaults, FIELD_INLINE(LaunchRequest, file, &kernel_request_codec),
           FIELD_INLINE(LaunchRequest, options, &run_options_codec),
           FIELD_INLINE(LaunchRequest, first, &one_launch_codec),
           FIELD_LIST(LaunchRequest, after, &one_launch_codec), FIELD(LaunchRequest, repeats),
           FIELD(LaunchRequest, slices), FIELD(LaunchRequest, watch));

// One of the different results that the repeats gave.
typedef struct {
    char *digest;
    json_t *first_value;
    int count;
} Outcome;

static void outcome_clear(void *pointer) {
    Outcome *outcome = pointer;
    g_free(outcome->digest);
    json_decref(outcome->first_value);
}

typedef struct {
    Job *job;
    const LaunchRequest *request;
    const KernelFile *file;

    Device *device;
    BoundBuffers *buffers;
    DeviceLaunch launches[LAUNCH_LIMIT];
    KernelArguments arguments[LAUNCH_LIMIT];
    int launch_count;
    const BoundBuffer *watched; // whose results are told apart; or NULL
    GArray *outcomes;
    double least_microseconds;
} Experiment;

static bool add_launch(Experiment *experiment, const SimModule *module, const OneLaunch *request,
                       const char *usual_entry, GError **error) {
    if (experiment->launch_count == LAUNCH_LIMIT)
        return fail(error, _("One call makes at most %d launches."), LAUNCH_LIMIT);
    const SimKernel *kernel = entry_pick(module, request->entry ?: usual_entry, NULL, NULL, error);
    if (!kernel)
        return false;
    KernelArguments *arguments = &experiment->arguments[experiment->launch_count];
    DeviceLaunch *launch = &experiment->launches[experiment->launch_count++];
    *launch = (DeviceLaunch){kernel, .arguments = arguments->pointers};
    return shape_request_apply(&request->shape, &launch->shape, error) &&
           arguments_bind(experiment->device, &request->args, kernel, experiment->buffers,
                          arguments, error);
}

static bool prepare(Experiment *experiment, GError **error) {
    const LaunchRequest *request = experiment->request;
    const char *entry = request->first.entry ?: experiment->file->entry;
    const SimModule *module = device_load(experiment->device, experiment->file->ptx, error);
    if (!module || !add_launch(experiment, module, &request->first, entry, error))
        return false;
    for (int i = 0; i < request->after.count; i++)
        if (!add_launch(experiment, module, &request->after.items[i], entry, error))
            return false;
    const BoundBuffers *buffers = experiment->buffers;
    for (int i = 0; i < buffers->count; i++)
        if (buffers->items[i].name)
            experiment->watched = &buffers->items[i];
    if (request->watch && !(experiment->watched = bound_buffers_find(buffers, request->watch)))
        return fail(error, _("`watch` names `%s`, but no buffer is called that."), request->watch);
    return true;
}

static bool read_back(Device *device, const BoundBuffer *bound, Buffer *now, GError **error) {
    *now = bound->start;
    now->bytes = g_memdup2(bound->start.bytes, buffer_size(now));
    return device_read(device, bound->address, now->bytes, buffer_size(now), error);
}

static bool restore_buffers(const Experiment *experiment, GError **error) {
    for (int i = 0; i < experiment->buffers->count; i++) {
        const BoundBuffer *bound = &experiment->buffers->items[i];
        if (!device_write(experiment->device, bound->address, bound->start.bytes,
                          buffer_size(&bound->start), !bound->start.output, error))
            return false;
    }
    return true;
}

// The first launch once for each slice, then the others once.
static bool run_slices(Experiment *experiment, int64_t repeat, GError **error) {
    Job *job = experiment->job;
    Device *device = experiment->device;
    int64_t slices = experiment->request->slices;
    double microseconds = 0;
    job->share = 1.0 / (double)(experiment->request->repeats * slices);
    for (int64_t slice = 0; slice < slices && !device->stopped; slice++) {
        job->done = (double)(repeat * slices + slice) * job->share;
        job_progress(job, job->done, NULL);
        job_renew_timeout(job);
        if (experiment->arguments[0].slice)
            *experiment->arguments[0].slice = (uint64_t)slice;
        int count = slice + 1 < slices ? 1 : experiment->launch_count;
        if (!device_launch(device, experiment->launches, count, error))
            return false;
        microseconds += device->microseconds;
    }
    experiment->least_microseconds = fmin(experiment->least_microseconds, microseconds);
    return true;
}

static bool count_outcome(const Experiment *experiment, GError **error) {
    g_auto(Buffer) now = {0};
    if (!read_back(experiment->device, experiment->watched, &now, error))
        return false;
    g_autofree char *digest = buffer_digest(&now);
    for (unsigned i = 0; i < experiment->outcomes->len; i++) {
        Outcome *known = &g_array_index(experiment->outcomes, Outcome, i);
        if (g_str_equal(known->digest, digest)) {
            known->count++;
            return true;
        }
    }
    Outcome outcome = {g_steal_pointer(&digest), buffer_value(&now, 0), 1};
    g_array_append_val(experiment->outcomes, outcome);
    return true;
}

static bool run_repeats(Experiment *experiment, GError **error) {
    Device *device = experiment->device;
    for (int64_t repeat = 0; repeat < experiment->request->repeats && !device->stopped; repeat++) {
        // Counts and printed text are those of one run.
        device->counts = (SimCounts){0};
        g_string_truncate(device->output, 0);
        if ((repeat > 0 && !restore_buffers(experiment, error)) ||
            !run_slices(experiment, repeat, error) ||
            (experiment->watched && !count_outcome(experiment, error)))
            return false;
    }
    return true;
}

// A first launch is slow for reasons that are not the kernel's, so a short one is timed again.
// Only the time is taken: the kernel prints again, and its __device__ variables are not fresh.
static bool time_when_warm(Experiment *experiment, json_t *result, GError **error) {
    const Device *device = experiment->device;
    if (!device->gpu || device->stopped || experiment->request->repeats > 1 ||
        experiment->least_microseconds > WARM_UP_BELOW_US)
        return true;
    if (!restore_buffers(experiment, error) || !run_slices(experiment, 0, error))
        return false;
    if (!device->stopped)
        json_object_set_new(result, "time_us", json_real(experiment->least_microseconds));
    return true;
}

static json_t *summaries(const Experiment *experiment, GError **error) {
    g_autoptr(json_t) all = json_object();
    for (int i = 0; i < experiment->buffers->count; i++) {
        const BoundBuffer *bound = &experiment->buffers->items[i];
        if (!bound->name)
            continue;
        g_auto(Buffer) now = {0};
        if (!read_back(experiment->device, bound, &now, error))
            return NULL;
        json_object_set_new(all, bound->name, buffer_summary(&now, bound->keep));
    }
    return g_steal_pointer(&all);
}

static json_t *describe(const Experiment *experiment, json_t *buffers) {
    const Device *device = experiment->device;
    RunReport report = device_report(device);
    report.kernel = experiment->file->name;
    report.source = experiment->file->source;
    report.time_us = device->gpu && !device->stopped ? &experiment->least_microseconds : NULL;
    json_t *outcomes = json_array();
    for (unsigned i = 0; i < experiment->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(experiment->outcomes, Outcome, i);
        json_array_append_new(
            outcomes, json_pack("{sO si}", "value", outcome->first_value, "count", outcome->count));
    }
    const DeviceLaunch *first = &experiment->launches[0];
    const unsigned *grid = first->shape.grid, *block = first->shape.block;
    json_t *result = json_pack(
        "{so s[iii] s[iii] si si so sO ss*}", "entry", data_from_text(first->kernel->plain_name),
        "grid", grid[0], grid[1], grid[2], "block", block[0], block[1], block[2], "repeats",
        (int)experiment->request->repeats, "distinct", (int)experiment->outcomes->len, "outcomes",
        outcomes, "buffers", buffers, "ptx", report.trace ? experiment->file->ptx : NULL);
    json_object_update_new(result, encode(&run_report_codec, &report));
    return result;
}

static void *run_experiment(Device *device, void *data, GError **error) {
    g_auto(BoundBuffers) buffers = {0};
    g_autoptr(GArray) outcomes = g_array_new(false, false, sizeof(Outcome));
    g_array_set_clear_func(outcomes, outcome_clear);
    Experiment experiment = *(const Experiment *)data;
    experiment.device = device;
    experiment.buffers = &buffers;
    experiment.outcomes = outcomes;
    if (!prepare(&experiment, error) || !run_repeats(&experiment, error))
        return NULL;
    g_autoptr(json_t) contents = summaries(&experiment, error);
    g_autoptr(json_t) result = contents ? describe(&experiment, contents) : NULL;
    return result && time_when_warm(&experiment, result, error) ? g_steal_pointer(&result) : NULL;
}

static json_t *run_launch(Job *job, const void *fields, GError **error) {
    const LaunchRequest *request = fields;
    g_auto(KernelFile) file = {0};
    if (!job_check_range("repeats", request->repeats, 1, REPEAT_LIMIT, error) ||
        !job_check_range("slices", request->slices, 1, SLICE_LIMIT, error) ||
        !kernel_file_find(job, &request->file, &file, error) ||
        !kernel_file_compile(job, &request->file, &file, error))
        return NULL;
    Experiment experiment = {job, request, &file, .least_microseconds = INFINITY};
    return job_on_device(job, &request->options, file.module != NULL, run_experiment, &experiment,
                         error);
}

static const JobKind launch_job = {"launch", &request_codec, run_launch};
JOB_REGISTER(launch_job)
