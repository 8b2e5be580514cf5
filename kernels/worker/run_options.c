#include "kernels/worker/run_options.h"

#include "kernels/base/language.h"
#include "kernels/float/quantity.h"

#define BUDGET_LIMIT INT64_C(20000000000)

const Codec run_options_codec = RECORD(
    RunOptions, &(const RunOptions){.seed = 1}, FIELD_OF(RunOptions, device, &device_choice_codec),
    FIELD_OF(RunOptions, schedule, &schedule_codec), FIELD(RunOptions, seed),
    FIELD_POINTER(RunOptions, budget, &int64_codec),
    FIELD_POINTER(RunOptions, trace, &sim_trace_request_codec));

static void note_running(bool running, void *job) {
    job_kernel_running(job, running);
}

static void note_progress(double fraction, uint64_t instructions, void *context) {
    Job *job = context;
    g_autofree char *millions = count_text((int64_t)(instructions / 1000000));
    g_autofree char *note = g_strdup_printf(_("simulating: %s million instructions"), millions);
    job_progress(job, job->done + job->share * fraction, note);
}

json_t *job_on_device(Job *job, const RunOptions *options, bool known_good, DeviceWork work,
                      void *data, GError **error) {
    if (!job_check_range("seed", options->seed, 0, UINT32_MAX, error) ||
        (options->budget && !job_check_range("budget", *options->budget, 1, BUDGET_LIMIT, error)))
        return NULL;
    DeviceSettings settings = {.choice = options->device,
                               .schedule = options->schedule,
                               .known_good = known_good,
                               .watcher = {note_running, note_progress, job},
                               .seed = options->seed,
                               .budget = options->budget ? *options->budget : 0,
                               .trace = options->trace};
    return device_run(&settings, work, data, error);
}

static bool read_extent(Decoder *decoder, const json_t *json, void *value, GError **error) {
    Extent *extent = value;
    size_t count = json_is_number(json) ? 1 : json_array_size(json);
    if (count < 1 || count > G_N_ELEMENTS(extent->sizes))
        return decoder_fail(decoder, error, _("must be a number, or a list of up to three"));
    for (extent->count = 0; extent->count < (int)count; extent->count++)
        if (!decode_into(decoder, &int64_codec, json_array_get(json, extent->count) ?: json,
                         &extent->sizes[extent->count], error))
            return false;
    return true;
}

static const Codec extent_codec = {sizeof(Extent), .read = read_extent};

const Codec shape_request_codec =
    RECORD(ShapeRequest, NULL, FIELD_OF(ShapeRequest, grid, &extent_codec),
           FIELD_OF(ShapeRequest, block, &extent_codec),
           FIELD_POINTER(ShapeRequest, shared, &int64_codec), FIELD(ShapeRequest, cooperative));

static bool apply_extent(const char *field, const Extent *extent, const int64_t limits[3],
                         unsigned sizes[3], GError **error) {
    for (int axis = 0; axis < 3; axis++) {
        int64_t size = axis < extent->count ? extent->sizes[axis] : MAX(sizes[axis], 1);
        if (!job_check_range(field, size, 1, limits[axis], error))
            return false;
        sizes[axis] = (unsigned)size;
    }
    return true;
}

bool shape_request_apply(const ShapeRequest *request, GpuShape *shape, GError **error) {
    static const int64_t grid_limits[] = {INT32_MAX, SIM_GRID_YZ_LIMIT, SIM_GRID_YZ_LIMIT};
    static const int64_t block_limits[] = {SIM_BLOCK_THREAD_LIMIT, SIM_BLOCK_THREAD_LIMIT,
                                           SIM_BLOCK_Z_LIMIT};
    int64_t shared = request->shared ? *request->shared : shape->shared_bytes;
    if (!apply_extent("grid", &request->grid, grid_limits, shape->grid, error) ||
        !apply_extent("block", &request->block, block_limits, shape->block, error) ||
        !job_check_range("shared", shared, 0, SIM_SHARED_LIMIT, error))
        return false;
    if (shape->block[0] * shape->block[1] * shape->block[2] > SIM_BLOCK_THREAD_LIMIT)
        return fail(error, _("A block has at most %d threads."), SIM_BLOCK_THREAD_LIMIT);
    shape->shared_bytes = (unsigned)shared;
    shape->cooperative |= request->cooperative;
    return true;
}
