#include "kernels/judge/attempt.h"

#include "kernels/base/language.h"
#include "kernels/judge/attempt_report.h"
#include "kernels/worker/course_kernels.h"
#include "kernels/worker/transfer_timing.h"

#include <math.h>
#include <string.h>

enum { GIVEN_LIMIT = 2, REPEAT_LIMIT = 100, HOST_ARGUMENT_LIMIT = 16 };
enum { TIMED_ENOUGH_US = 100000, HOST_SECONDS = 3 };

static const Codec launch_codec = RECORD(
    GivenLaunch, NULL, FIELD(GivenLaunch, module), FIELD(GivenLaunch, entry, .required = true),
    FIELD_INLINE(GivenLaunch, shape, &shape_request_codec), FIELD(GivenLaunch, cluster),
    FIELD_LIST(GivenLaunch, args, &argument_request_codec));
static const Codec substitution_codec =
    RECORD(Substitution, NULL, FIELD_LIST(Substitution, allocations, &int_codec),
           FIELD(Substitution, start), FIELD(Substitution, first), FIELD(Substitution, last));

const Codec attempt_request_codec =
    RECORD(AttemptRequest, &(const AttemptRequest){.repeats = 1},
           FIELD_INLINE(AttemptRequest, options, &run_options_codec),
           FIELD_LIST(AttemptRequest, launches, &launch_codec, .most = GIVEN_LIMIT),
           FIELD(AttemptRequest, call),
           FIELD_LIST(AttemptRequest, args, &argument_request_codec, .most = HOST_ARGUMENT_LIMIT),
           FIELD_LIST(AttemptRequest, argv, &text_codec),
           FIELD_POINTER(AttemptRequest, substitution, &substitution_codec),
           FIELD(AttemptRequest, input), FIELD(AttemptRequest, only_list_launches),
           FIELD(AttemptRequest, count_reads), FIELD(AttemptRequest, time_transfers),
           FIELD(AttemptRequest, repeats, .low = 1, .high = REPEAT_LIMIT),
           FIELD(AttemptRequest, traced_launch));

typedef struct {
    Submission *submission;
    const AttemptRequest *request;
    const AttemptArray *arrays;
    int count;

    Device *device;
    const SimTraceRequest *trace;
    Hosted *hosted;
    int found_before;   // the launch that is running
    const char *ptx;    // of the kernel being launched
    BoundBuffers bound; // only names and addresses
    DeviceLaunch launches[GIVEN_LIMIT];
    KernelArguments arguments[GIVEN_LIMIT];
    TransferTimes transfers;
    AttemptLog *log;
    GError **error; // for the watcher, which cannot return one
} Attempt;

static bool write_arrays(Attempt *attempt, bool rehearsing) {
    for (int i = 0; i < attempt->count; i++) {
        const AttemptArray *array = &attempt->arrays[i];
        const Buffer *start = rehearsing && array->before ? array->before : array->buffer;
        if (!device_write(attempt->device, attempt->bound.items[i].address, start->bytes,
                          buffer_size(start), !start->output, attempt->error))
            return false;
    }
    return true;
}

static bool check_unchanged(Attempt *attempt, const AttemptArray *array, uint64_t address) {
    size_t size = buffer_size(array->buffer), at = 0;
    const char *was = array->buffer->bytes;
    g_autofree char *now = g_memdup2(was, size);
    if (!device_read(attempt->device, address, now, size, attempt->error))
        return false;
    if (memcmp(now, was, size) == 0)
        return true;
    while (now[at] == was[at])
        at++;
    attempt->log->report.changed = array->name;
    attempt->log->report.changed_at = (int64_t)(at / array->buffer->type->size);
    return true;
}

static bool read_arrays(Attempt *attempt) {
    for (int i = 0; i < attempt->count; i++) {
        const AttemptArray *array = &attempt->arrays[i];
        uint64_t address = attempt->bound.items[i].address;
        if (array->read_only ? !check_unchanged(attempt, array, address)
                             : !device_read(attempt->device, address, array->buffer->bytes,
                                            buffer_size(array->buffer), attempt->error))
            return false;
    }
    return true;
}

static bool add_arrays(Attempt *attempt) {
    for (int i = 0; i < attempt->count; i++) {
        const AttemptArray *array = &attempt->arrays[i];
        uint64_t address = device_add(attempt->device, array->name, NULL,
                                      buffer_size(array->buffer), false, attempt->error);
        if (!address)
            return false;
        attempt->bound.items[attempt->bound.count++] =
            (BoundBuffer){array->name, .address = address};
    }
    return true;
}

static bool substitute_arrays(Attempt *attempt) {
    const Substitution *substitution = attempt->request->substitution;
    const GArray *addresses = attempt->log->addresses;
    for (int i = 0; i < attempt->count; i++) {
        unsigned number =
            i < substitution->allocations.count ? substitution->allocations.items[i] : 0;
        if (number < 1 || number > addresses->len)
            return fail(attempt->error, _("The program did not run the same way twice."));
        attempt->bound.items[i].address = g_array_index(addresses, uint64_t, number - 1);
    }
    return write_arrays(attempt, false);
}

static void begin_launch(Attempt *attempt) {
    attempt->found_before = attempt->device->findings.count;
    if (++attempt->log->launches_begun == attempt->request->traced_launch)
        attempt->device->settings.trace = attempt->trace;
}

static void count_reads(Attempt *attempt, const SimResult *result) {
    int64_t *bytes = attempt->log->report.bytes_read.items;
    for (int i = 0; i < result->footprints.count; i++)
        for (int array = 0; array < attempt->bound.count; array++)
            if (attempt->bound.items[array].address == result->footprints.items[i].buffer)
                bytes[array] += result->footprints.items[i].bytes_read;
}

static void end_launch(Attempt *attempt, const DeviceLaunch *launch, const SimResult *result) {
    attempt_log_launch(attempt->log, launch, result);
    if (result) {
        count_reads(attempt, result);
        attempt_log_leads(attempt->log, &attempt->device->findings, attempt->found_before);
    }
    attempt->log->microseconds += attempt->device->microseconds;
    if (attempt->log->launches_begun == attempt->request->traced_launch)
        attempt->log->report.ptx = attempt->ptx;
}

static bool prepare_given(Attempt *attempt, int index) {
    const GivenLaunch *given = &attempt->request->launches.items[index];
    Device *device = attempt->device;
    GError **error = attempt->error;
    char *course = given->module ? course_kernel_ptx(given->module, error) : NULL;
    g_ptr_array_add(attempt->log->owned, course);
    attempt->ptx = given->module ? course : attempt->submission->file.ptx;
    const SimModule *module = attempt->ptx ? device_load(device, attempt->ptx, error) : NULL;
    if (!module)
        return false;
    KernelArguments *arguments = &attempt->arguments[index];
    DeviceLaunch *launch = &attempt->launches[index];
    *launch = (DeviceLaunch){
        sim_module_find(module, given->entry), {.cluster = given->cluster}, arguments->pointers};
    return shape_request_apply(&given->shape, &launch->shape, error) &&
           arguments_bind(device, &given->args, launch->kernel, &attempt->bound, arguments, error);
}

static bool launch_given(Attempt *attempt) {
    Device *device = attempt->device;
    for (int i = 0; i < attempt->request->launches.count && !device->stopped; i++) {
        begin_launch(attempt);
        if (!prepare_given(attempt, i) ||
            !device_launch(device, &attempt->launches[i], 1, attempt->error))
            return false;
        end_launch(attempt, &attempt->launches[i], device->result);
    }
    return true;
}

static Transfer transfer_of(const Attempt *attempt, int index) {
    const Buffer *buffer = attempt->arrays[index].buffer;
    return (Transfer){attempt->bound.items[index].address, buffer->bytes, buffer_size(buffer)};
}

static bool time_transfers(Attempt *attempt) {
    Device *device = attempt->device;
    int launches = attempt->request->launches.count, last = attempt->count - 1;
    if (!attempt->request->time_transfers || !device->gpu || device->stopped || !launches)
        return true;
    AttemptReport *report = &attempt->log->report;
    report->end_to_end_us = &attempt->transfers.end_to_end_us;
    report->queue_us = &attempt->transfers.queue_us;
    report->start_us = &device->gpu->start_microseconds;
    return transfer_time(device, transfer_of(attempt, MAX(last - 1, 0)), attempt->launches,
                         launches, transfer_of(attempt, last), &attempt->transfers, attempt->error);
}

static void note_calling(const char *name, void *context) {
    attempt_log_call(((Attempt *)context)->log, name);
}

static void note_launching(const HostedLaunch *launch, void *context) {
    Attempt *attempt = context;
    const Substitution *substitution = attempt->request->substitution;
    begin_launch(attempt);
    attempt->device->settings.skip_kernels = attempt->request->only_list_launches ||
                                             (substitution && launch->number < substitution->start);
    if (substitution && launch->number == substitution->first && !substitute_arrays(attempt))
        hosted_stop(attempt->hosted);
}

static void note_launched(const HostedLaunch *launch, void *context) {
    Attempt *attempt = context;
    const Substitution *substitution = attempt->request->substitution;
    end_launch(attempt, &launch->launch, launch->result);
    if (launch->refusal && !attempt->log->report.refusal) {
        char *refusal = g_strdup(launch->refusal);
        g_ptr_array_add(attempt->log->owned, refusal);
        attempt->log->report.refusal = refusal;
    }
    if (substitution && launch->number == substitution->last && !*attempt->error) {
        read_arrays(attempt);
        hosted_stop(attempt->hosted);
    }
}

static void note_allocated(const HostedAllocation *allocation, void *context) {
    attempt_log_allocation(((Attempt *)context)->log, &allocation->buffer);
}

static void note_copied(const HostedCopy *copy, void *context) {
    attempt_log_copy(((Attempt *)context)->log, copy);
}

static void note_noted(const HostedNote *note, void *context) {
    ((Attempt *)context)->log->report.calls.leaks += g_str_equal(note->kind, "leak");
}

static bool start_host(Attempt *attempt) {
    const AttemptRequest *request = attempt->request;
    g_autofree const char **argv = g_new0(const char *, request->argv.count + 2);
    argv[0] = "program";
    for (int i = 0; i < request->argv.count; i++)
        argv[i + 1] = request->argv.items[i];
    HostedSettings settings = {.arguments = argv,
                               .input = request->input,
                               .confined = true,
                               .seconds = HOST_SECONDS,
                               .watcher = {.calling = note_calling,
                                           .launching = note_launching,
                                           .launched = note_launched,
                                           .allocated = note_allocated,
                                           .copied = note_copied,
                                           .noted = note_noted,
                                           .context = attempt}};
    attempt->ptx = attempt->submission->program->files[0].ptx;
    attempt->hosted =
        hosted_start(attempt->submission->executable, attempt->device, &settings, attempt->error);
    return attempt->hosted != NULL;
}

static HostedValue host_value(const Attempt *attempt, const ArgumentRequest *argument) {
    if (argument->earlier)
        return (HostedValue){HOSTED_INTEGER,
                             {bound_buffers_find(&attempt->bound, argument->earlier)->address}};
    if (!argument->type || argument->type->kind != ELEMENT_REAL)
        return (HostedValue){HOSTED_INTEGER, {(uint64_t)argument->value.integer}};
    return (HostedValue){argument->type->size == 8 ? HOSTED_DOUBLE : HOSTED_FLOAT,
                         .real = argument->value.real};
}

static bool run_once(Attempt *attempt) {
    const AttemptRequest *request = attempt->request;
    if (!attempt->hosted)
        return launch_given(attempt);
    HostedValue values[HOST_ARGUMENT_LIMIT];
    for (int i = 0; i < request->args.count; i++)
        values[i] = host_value(attempt, &request->args.items[i]);
    return hosted_call(attempt->hosted, request->call, values, request->args.count, attempt->error);
}

static bool has_ended(const Attempt *attempt) {
    return attempt->device->stopped || (attempt->hosted && attempt->hosted->ended);
}

static bool run_repeats(Attempt *attempt, double *least) {
    Device *device = attempt->device;
    int repeats = attempt->request->repeats;
    uint64_t budget = device->settings.budget;
    double spent = 0;
    for (int repeat = 1; repeat <= repeats && !has_ended(attempt); repeat++) {
        device->counts = (SimCounts){0};
        device->settings.budget = budget;
        g_string_truncate(attempt->hosted ? attempt->hosted->output : device->output, 0);
        attempt_log_restart(attempt->log);
        if (!write_arrays(attempt, repeat == 1) || !run_once(attempt))
            return false;
        *least = fmin(*least, attempt->log->microseconds);
        spent += attempt->log->microseconds;
        if (repeat > 1 && spent > TIMED_ENOUGH_US)
            break;
    }
    return read_arrays(attempt) && time_transfers(attempt);
}

static bool run_main(Attempt *attempt) {
    g_autoptr(GError) failure = NULL;
    if (!hosted_main(attempt->hosted, &failure) && !*attempt->error)
        g_propagate_error(attempt->error, g_steal_pointer(&failure));
    return !*attempt->error;
}

static json_t *describe(Attempt *attempt, const double *microseconds) {
    const Hosted *hosted = attempt->hosted;
    AttemptReport *report = &attempt->log->report;
    report->run = device_report(attempt->device);
    report->run.time_us = attempt->device->gpu && isfinite(*microseconds) ? microseconds : NULL;
    if (hosted) {
        report->run.output = hosted->output->str;
        report->status = hosted->ended ? &hosted->status : NULL;
    }
    return encode(&attempt_report_codec, report);
}

static void *run_on(Device *device, void *data, GError **error) {
    g_auto(AttemptLog) log;
    attempt_log_init(&log);
    Attempt attempt = *(const Attempt *)data;
    const AttemptRequest *request = attempt.request;
    attempt.device = device;
    attempt.log = &log;
    attempt.error = error;
    attempt.trace = request->traced_launch ? g_steal_pointer(&device->settings.trace) : NULL;
    device->settings.footprints = request->count_reads;
    log.report.bytes_read.count = request->count_reads ? attempt.count : 0;
    double least = INFINITY;
    bool given = request->launches.count > 0;
    bool ran = (given || start_host(&attempt)) &&
               (given || request->call ? add_arrays(&attempt) && run_repeats(&attempt, &least)
                                       : run_main(&attempt));
    json_t *report = ran ? describe(&attempt, &least) : NULL;
    g_clear_pointer(&attempt.hosted, hosted_free);
    return report;
}

json_t *attempt_run(Submission *submission, const AttemptRequest *request,
                    const AttemptArray *arrays, int count, GError **error) {
    Attempt attempt = {submission, request, arrays, .count = count};
    return job_on_device(submission->job, &request->options, submission->file.module != NULL,
                         run_on, &attempt, error);
}
