// The "bench-report" and "bench" jobs: the rungs of the ladder on one shape.
#include "kernels/base/language.h"
#include "kernels/ladder/softmax_plan.h"
#include "kernels/worker/bench_measure.h"
#include "kernels/worker/bench_report.h"

// The simulator is given less, but still enough for `fast` to share a row among blocks.
enum { SIMULATED_LENGTH = 20000, SIMULATED_ROWS = 2 };

// "copy", "cpu" or a rung of the ladder, as we spell it; NULL if `text` is none of them.
static const char *kernel_name(const char *text, GError **error) {
    g_autofree char *wanted = g_strdelimit(g_ascii_strdown(text, -1), "_", '-');
    if (g_str_equal(wanted, "copy") || g_str_equal(wanted, "cpu"))
        return g_str_equal(wanted, "copy") ? "copy" : "cpu";
    const SoftmaxKernel *found = softmax_kernel_find(wanted);
    if (found && found->rung)
        return found->name;
    g_autoptr(GString) choices = g_string_new("copy, cpu");
    for (const SoftmaxKernel *kernel = softmax_kernels; kernel->rung; kernel++)
        g_string_append_printf(choices, ", %s", kernel->name);
    g_autofree char *shown = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), 40));
    fail(error, _("The benchmark has no kernel `%s`. The choices are %s."), shown, choices->str);
    return NULL;
}

typedef struct {
    BenchRequest bench;
    LIST(const char *) kernels;
} ReportRequest;

static const Codec report_request_codec =
    RECORD(ReportRequest, NULL, FIELD_INLINE(ReportRequest, bench, &bench_request_codec),
           FIELD_LIST(ReportRequest, kernels, &text_codec));

static void add_pending(BenchReport *report, const char *kernel) {
    if (!bench_result_for(report, kernel))
        report->results.items[report->results.count++] = (BenchResult){kernel, .pending = true};
}

// The copy comes first, because the others are measured against it.
static bool add_results(BenchReport *report, const ReportRequest *request, GError **error) {
    add_pending(report, "copy");
    for (int i = 0; i < request->kernels.count; i++) {
        const char *name = kernel_name(request->kernels.items[i], error);
        if (!name)
            return false;
        add_pending(report, name);
    }
    if (request->kernels.count == 0) {
        for (const SoftmaxKernel *kernel = softmax_kernels; kernel->rung; kernel++)
            add_pending(report, kernel->name);
        add_pending(report, "cpu");
    }
    return true;
}

static void *start_report(Device *device, void *data, GError **error) {
    const ReportRequest *request = data;
    BenchResult results[BENCH_RESULT_LIMIT];
    BenchReport report = {device_report(device).place, (int)request->bench.rows,
                          (int)request->bench.n, .results = {results, 0}};
    if (!add_results(&report, request, error))
        return NULL;
    if (device->gpu) {
        report.sms = &device->gpu->sms;
        return encode(&bench_report_codec, &report);
    }
    g_autofree char *shape = g_strdup_printf("%dx%d", report.rows, report.n);
    g_autodecoded BenchReport *recorded = bench_recording(shape, &bench_report_codec, NULL);
    report.recorded = recorded;
    report.rows = MIN(report.rows, SIMULATED_ROWS);
    report.n = MIN(report.n, SIMULATED_LENGTH);
    return encode(&bench_report_codec, &report);
}

static json_t *run_report(Job *job, const void *fields, GError **error) {
    const ReportRequest *request = fields;
    if (!bench_check_shape(&request->bench, error))
        return NULL;
    return job_on_device(job, &request->bench.options, true, start_report, (void *)request, error);
}

static const JobKind bench_report_job = {"bench-report", &report_request_codec, run_report};
JOB_REGISTER(bench_report_job)

typedef struct {
    BenchRequest bench;
    const char *kernel;
    Job *job;
} MeasureRequest;

static const Codec measure_request_codec =
    RECORD(MeasureRequest, NULL, FIELD_INLINE(MeasureRequest, bench, &bench_request_codec),
           FIELD(MeasureRequest, kernel, .required = true));

static json_t *encode_result(const char *kernel, const Bench *bench, const Measure *measure) {
    const Device *device = bench->device;
    double gb_per_s = 2.0 * (double)bench->bytes / measure->time_us / 1000;
    BenchResult result = {
        .kernel = kernel,
        .correct = &measure->correct,
        .drifts = measure->drifts,
        .max_rel_error = g_str_equal(kernel, "copy") ? NULL : &measure->max_rel_error,
        .time_us = measure->time_us > 0 ? &measure->time_us : NULL,
        .gb_per_s = measure->time_us > 0 ? &gb_per_s : NULL,
        .end_to_end_us = measure->end_to_end_us > 0 ? &measure->end_to_end_us : NULL,
        .counts = device->counts.instructions ? &device->counts : NULL,
        .findings = device->findings.count ? &device->findings : NULL,
    };
    return encode(&bench_result_codec, &result);
}

static void *measure_kernel(Device *device, void *data, GError **error) {
    const MeasureRequest *request = data;
    const char *kernel = request->kernel;
    g_auto(Bench) bench = {0};
    if (!bench_open(&bench, request->job, device, &request->bench, error))
        return NULL;
    Measure measure = {0};
    g_autoptr(GError) reason = NULL;
    bool measured = true;
    if (g_str_equal(kernel, "cpu"))
        measure = bench_cpu(&bench);
    else if (g_str_equal(kernel, "copy"))
        measured = bench_copy(&bench, &measure, error);
    else if (bench_suits(&bench, kernel, &reason))
        measured = bench_rung(&bench, kernel, true, &measure, error);
    else
        return encode(&bench_result_codec, &(BenchResult){kernel, .skipped = reason->message});
    return measured ? encode_result(kernel, &bench, &measure) : NULL;
}

static json_t *run_kernel(Job *job, const void *fields, GError **error) {
    MeasureRequest request = *(const MeasureRequest *)fields;
    request.job = job;
    request.kernel = kernel_name(request.kernel, error);
    if (!request.kernel || !bench_check_shape(&request.bench, error))
        return NULL;
    return job_on_device(job, &request.bench.options, true, measure_kernel, &request, error);
}

static const JobKind bench_job = {"bench", &measure_request_codec, run_kernel};
JOB_REGISTER(bench_job)
