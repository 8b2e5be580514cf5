#include "kernels/judge/attempt_report.h"

#include <string.h>

static const Codec argument_codec = RECORD(SeenArgument, NULL, FIELD(SeenArgument, allocation),
                                           FIELD(SeenArgument, inside), FIELD(SeenArgument, bits));
static const Codec launch_codec =
    RECORD(SeenLaunch, NULL, FIELD(SeenLaunch, kernel), FIELD(SeenLaunch, entry),
           FIELD_LIST(SeenLaunch, grid, &int_codec), FIELD_LIST(SeenLaunch, block, &int_codec),
           FIELD(SeenLaunch, shared), FIELD(SeenLaunch, copied_before),
           FIELD_LIST(SeenLaunch, args, &argument_codec));
static const Codec allocation_codec =
    RECORD(SeenAllocation, NULL, FIELD(SeenAllocation, name), FIELD(SeenAllocation, bytes));
static const Codec calls_codec =
    RECORD(HostCalls, NULL, FIELD(HostCalls, launches), FIELD(HostCalls, allocations),
           FIELD(HostCalls, copies_to_device), FIELD(HostCalls, copies_to_host),
           FIELD(HostCalls, memsets), FIELD(HostCalls, leaks));
static const Codec named_calls_codec =
    RECORD(NamedCalls, NULL, FIELD(NamedCalls, name), FIELD(NamedCalls, count));
static const Codec lead_codec = RECORD(Lead, NULL, FIELD(Lead, finding), FIELD(Lead, launch),
                                       FIELD_OF(Lead, trace, &sim_trace_request_codec));
static const Codec work_codec =
    RECORD(AttemptWork, NULL, FIELD(AttemptWork, loaded), FIELD(AttemptWork, stored),
           FIELD(AttemptWork, busiest_bytes), FIELD(AttemptWork, busiest_instructions));

const Codec attempt_report_codec =
    RECORD(AttemptReport, NULL, FIELD_INLINE(AttemptReport, run, &run_report_codec),
           FIELD(AttemptReport, gave_up), FIELD_LIST(AttemptReport, launches, &launch_codec),
           FIELD_LIST(AttemptReport, allocations, &allocation_codec),
           FIELD_OF(AttemptReport, calls, &calls_codec), FIELD_OF(AttemptReport, work, &work_codec),
           FIELD_LIST(AttemptReport, bytes_read, &int64_codec),
           FIELD_LIST(AttemptReport, named_calls, &named_calls_codec),
           FIELD_POINTER(AttemptReport, end_to_end_us, &real_codec),
           FIELD_POINTER(AttemptReport, queue_us, &real_codec),
           FIELD_POINTER(AttemptReport, start_us, &real_codec),
           FIELD_POINTER(AttemptReport, status, &int_codec), FIELD(AttemptReport, refusal),
           FIELD(AttemptReport, changed), FIELD(AttemptReport, changed_at),
           FIELD(AttemptReport, ptx), FIELD_LIST(AttemptReport, leads, &lead_codec));

static void *own(AttemptLog *log, void *memory) {
    g_ptr_array_add(log->owned, memory);
    return memory;
}

void attempt_log_init(AttemptLog *log) {
    *log = (AttemptLog){.addresses = g_array_new(false, false, sizeof(uint64_t)),
                        .owned = g_ptr_array_new_with_free_func(g_free)};
    log->report.launches.items = own(log, g_new(SeenLaunch, ATTEMPT_LIST_LIMIT));
    log->report.allocations.items = own(log, g_new(SeenAllocation, ATTEMPT_LIST_LIMIT));
    log->report.leads.items = own(log, g_new(Lead, ATTEMPT_LIST_LIMIT));
    log->report.bytes_read.items = own(log, g_new0(int64_t, ATTEMPT_LIST_LIMIT));
    log->report.named_calls.items = own(log, g_new(NamedCalls, ATTEMPT_LIST_LIMIT));
}

void attempt_log_clear(AttemptLog *log) {
    g_array_unref(log->addresses);
    g_ptr_array_unref(log->owned);
}

void attempt_log_restart(AttemptLog *log) {
    AttemptReport *report = &log->report;
    report->launches.count = report->allocations.count = report->named_calls.count = 0;
    report->calls = (HostCalls){0};
    report->work = (AttemptWork){0};
    memset(report->bytes_read.items, 0, ATTEMPT_LIST_LIMIT * sizeof(int64_t));
    log->microseconds = 0;
    g_array_set_size(log->addresses, 0);
}

void attempt_log_allocation(AttemptLog *log, const DeviceBuffer *buffer) {
    AttemptReport *report = &log->report;
    report->calls.allocations++;
    if (report->allocations.count == ATTEMPT_LIST_LIMIT)
        return;
    g_array_append_val(log->addresses, buffer->address);
    report->allocations.items[report->allocations.count++] =
        (SeenAllocation){own(log, g_strdup(buffer->name)), (int64_t)buffer->size};
}

void attempt_log_copy(AttemptLog *log, const HostedCopy *copy) {
    HostCalls *calls = &log->report.calls;
    calls->memsets += copy->memset;
    calls->copies_to_device += !copy->memset && copy->to && !copy->from;
    if (copy->from && !copy->to) {
        calls->copies_to_host++;
        log->copied = MAX(log->copied, (int64_t)copy->size);
    }
}

void attempt_log_call(AttemptLog *log, const char *name) {
    NamedCalls *calls = log->report.named_calls.items;
    int *count = &log->report.named_calls.count, at = 0;
    while (at < *count && !g_str_equal(calls[at].name, name))
        at++;
    if (at == ATTEMPT_LIST_LIMIT)
        return;
    if (at == *count)
        calls[(*count)++] = (NamedCalls){own(log, g_strdup(name)), 0};
    calls[at].count++;
}

static SeenArgument see_argument(const AttemptLog *log, const void *bytes, int size) {
    SeenArgument seen = {0};
    memcpy(&seen.bits, bytes, MIN((size_t)size, sizeof seen.bits));
    for (unsigned i = 0; i < log->addresses->len; i++) {
        uint64_t offset = (uint64_t)seen.bits - g_array_index(log->addresses, uint64_t, i);
        if (offset == 0)
            seen.allocation = (int)i + 1;
        else if (offset < (uint64_t)log->report.allocations.items[i].bytes)
            seen.inside = (int)i + 1;
    }
    return seen;
}

static SeenLaunch see_launch(AttemptLog *log, const DeviceLaunch *launch) {
    const SimKernel *kernel = launch->kernel;
    int *sizes = own(log, g_new(int, 6));
    for (int axis = 0; axis < 3; axis++) {
        sizes[axis] = (int)launch->shape.grid[axis];
        sizes[3 + axis] = (int)launch->shape.block[axis];
    }
    SeenLaunch seen = {kernel->written_name,
                       kernel->name,
                       {sizes, 3},
                       {sizes + 3, 3},
                       .shared = (int)launch->shape.shared_bytes};
    seen.copied_before = log->copied;
    log->copied = 0;
    seen.args.count = launch->arguments ? kernel->parameter_count : 0;
    seen.args.items = own(log, g_new(SeenArgument, seen.args.count));
    for (int i = 0; i < seen.args.count; i++)
        seen.args.items[i] = see_argument(log, launch->arguments[i], kernel->parameters[i].size);
    return seen;
}

void attempt_log_launch(AttemptLog *log, const DeviceLaunch *launch, const SimResult *result) {
    AttemptReport *report = &log->report;
    report->calls.launches++;
    if (report->launches.count < ATTEMPT_LIST_LIMIT)
        report->launches.items[report->launches.count++] = see_launch(log, launch);
    if (!result)
        return;
    const SimSpread *spread = &result->spread;
    report->work.loaded += spread->loaded.total;
    report->work.stored += spread->stored.total;
    report->work.busiest_bytes += spread->loaded.most + spread->stored.most;
    report->work.busiest_instructions += spread->instructions.most;
    report->gave_up |= !result->race_checked;
}

void attempt_log_leads(AttemptLog *log, const Findings *findings, int first) {
    AttemptReport *report = &log->report;
    for (int i = first; i < findings->count && report->leads.count < ATTEMPT_LIST_LIMIT; i++)
        if (findings->items[i].found.threads.count)
            report->leads.items[report->leads.count++] =
                (Lead){i + 1, log->launches_begun, sim_trace_to(&findings->items[i].found)};
}
