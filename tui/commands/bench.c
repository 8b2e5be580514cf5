// `fplab bench`: times the softmax ladder, or `fast` on many shapes. The picture fills in as it
// goes.
#include "kernels/float/quantity.h"
#include "kernels/ladder/softmax_plan.h"
#include "kernels/worker/bench_report.h"
#include "kernels/worker/worker.h"
#include "tui/commands/shared_options.h"
#include "tui/print/print.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

typedef struct {
    GStrv kernels;
    Count n, rows, seed;
    const char *device;
    bool sweep, json;
} Request;

static void list_kernels(GStrvBuilder *names) {
    for (const SoftmaxKernel *kernel = softmax_kernels; kernel->name; kernel++)
        if (kernel->rung)
            g_strv_builder_add(names, kernel->name);
    g_strv_builder_add(names, "cpu");
}

static const OptionGroup options = OPTIONS(
    Request,
    OPTION(Request, kernels, "kernel", .value = "NAME", .list_choices = list_kernels,
           .help = N_("Time only this kernel, or several with commas between them")),
    OPTION(Request, n, "n", .letter = 'n', .value = "N",
           .help = N_("The length of a row (1,000,000)")),
    OPTION(Request, rows, "rows", .value = "R", .help = N_("The number of rows (1)")),
    OPTION(Request, sweep, "sweep", .help = N_("Time only `fast`, on many shapes")),
    OPTION(Request, seed, "seed", .value = "S", .help = N_("Picks the sweep's random shapes (1)")),
    OPTION_DEVICE(Request), OPTION_JSON(Request));

static void add_kernels(json_t *kernels, const char *list) {
    g_auto(GStrv) names = g_strsplit(*list ? list : " ", ",", -1);
    for (char **name = names; *name; name++)
        json_array_append_new(kernels, data_from_text(g_strstrip(*name)));
}

static json_t *first_job(const Request *request) {
    json_t *device = request->device ? data_from_text(request->device) : NULL;
    if (request->sweep)
        return json_pack("{ss so* so*}", "job", "bench-sweep", "device", device, "seed",
                         count_json(request->seed));
    json_t *kernels = json_array();
    for (char **list = request->kernels; list && *list; list++)
        add_kernels(kernels, *list);
    return json_pack("{ss so* so* so* so}", "job", "bench-report", "device", device, "n",
                     count_json(request->n), "rows", count_json(request->rows), "kernels", kernels);
}

// The rows over which the cursor can be moved back: none unless the output is a capable terminal.
static int rows_to_redraw(void) {
    struct winsize size;
    const char *term = g_getenv("TERM");
    bool capable =
        term && !g_str_equal(term, "dumb") && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
    return capable ? size.ws_row - 1 : 0;
}

typedef struct {
    const Request *request;
    Worker *worker;
    GPtrArray *answers; // the worker's, decoded; the report points into them
    int shown;          // rows of the last picture
} Session;

static void *ask(Session *session, json_t *new_job, const Codec *codec, GError **error) {
    g_autoptr(json_t) job = new_job;
    void *answer = worker_ask(session->worker, job, codec, error);
    g_ptr_array_add(session->answers, answer);
    return answer;
}

static void erase(Session *session) {
    if (session->shown > 0)
        printf("\r\033[%dA\033[J", session->shown);
    session->shown = 0;
}

// Draws over the last picture. An unfinished one is drawn only if it can be replaced.
static void show(Session *session, json_t *new_report, bool finished) {
    g_autoptr(json_t) report = new_report;
    if (session->request->json) {
        if (finished)
            command_print_json(report);
        return;
    }
    g_autoptr(json_t) spec = session->request->sweep
                                 ? json_pack("{ss sO}", "kind", "sweep", "sweep", report)
                                 : json_pack("{ss sO}", "kind", "bench", "report", report);
    g_autoptr(Widget) widget = NULL;
    if (!widget_load(&widget, spec, NULL))
        return;
    int rows = 0;
    g_autoptr(Grid) grid = print_draw_view(widget, 0, print_width(), &rows);
    if (!finished && rows > rows_to_redraw())
        return;
    erase(session);
    print_grid(grid, rows);
    fflush(stdout);
    session->shown = rows;
}

static void show_notice(const Session *session, const RunPlace *place) {
    if (!session->request->json && place->notice)
        print_text(STYLE_WARN, place->notice);
}

static Status run_ladder(Session *session) {
    g_autoptr(GError) error = NULL;
    BenchReport *report = ask(session, first_job(session->request), &bench_report_codec, &error);
    if (!report)
        return command_refuse("%s", error->message);
    show_notice(session, &report->place);
    Status status = STATUS_FINE;
    for (int i = 0; i < report->results.count; i++) {
        show(session, encode(&bench_report_codec, report), false);
        const char *kernel = report->results.items[i].kernel;
        json_t *job = json_pack("{ss ss si si so}", "job", "bench", "kernel", kernel, "rows",
                                report->rows, "n", report->n, "device",
                                encode(&device_choice_codec, &report->place.device));
        const BenchResult *result = ask(session, job, &bench_result_codec, &error);
        if (!result) {
            print_note("%s: %s", kernel, error->message);
            return STATUS_FAILED;
        }
        if (result->correct && !*result->correct && !result->drifts)
            status = STATUS_FAILED;
        report->results.items[i] = *result;
    }
    show(session, encode(&bench_report_codec, report), true);
    return status;
}

static char *time_cell(double microseconds) {
    return microseconds > 0 ? duration_text(microseconds) : NULL;
}

static void print_points(const Sweep *sweep) {
    const Heading columns[] = {
        {.title.text = _("rows"), .align = ALIGN_RIGHT},
        {.title.text = _("length"), .align = ALIGN_RIGHT},
        {.title.text = _("method")},
        {.title.text = _("copy"), .align = ALIGN_RIGHT},
        {.title.text = "fast", .align = ALIGN_RIGHT},
        {.title.text = _("copies"), .align = ALIGN_POINT},
        {.title.text = sweep->software ? _("best library") : "", .align = ALIGN_RIGHT}};
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < sweep->points.count; i++) {
        const SweepPoint *point = &sweep->points.items[i];
        g_ptr_array_add(cells, count_text(point->rows));
        g_ptr_array_add(cells, count_text(point->n));
        g_ptr_array_add(cells, g_strdup(point->method));
        g_ptr_array_add(cells, time_cell(point->copy_us));
        g_ptr_array_add(cells, time_cell(point->time_us));
        g_ptr_array_add(cells, point->correct ? real_text_digits(point->time_us / point->copy_us, 4)
                                              : g_strdup(_("wrong")));
        g_ptr_array_add(cells, time_cell(sweep_best_peer(point)));
    }
    print_table(columns, G_N_ELEMENTS(columns), cells);
    putchar('\n');
}

static Status run_sweep(Session *session) {
    g_autoptr(GError) error = NULL;
    Sweep *sweep = ask(session, first_job(session->request), &sweep_codec, &error);
    if (!sweep)
        return command_refuse("%s", error->message);
    show_notice(session, &sweep->place);
    Status status = STATUS_FINE;
    for (int i = 0; !sweep->recorded && i < sweep->points.count; i++) {
        show(session, encode(&sweep_codec, sweep), false);
        SweepPoint *point = &sweep->points.items[i];
        json_t *job = json_pack("{ss si si ss}", "job", "bench-point", "rows", point->rows, "n",
                                point->n, "device", "gpu");
        const SweepPoint *measured = ask(session, job, &sweep_point_codec, &error);
        if (!measured) {
            print_note("%d × %d: %s", point->rows, point->n, error->message);
            return STATUS_FAILED;
        }
        if (!measured->correct)
            status = STATUS_FAILED;
        *point = *measured;
    }
    erase(session);
    if (!session->request->json)
        print_points(sweep);
    show(session, encode(&sweep_codec, sweep), true);
    return status;
}

static Status run_bench(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    if (arguments->count)
        return command_refuse(_("what is `%.60s`? A kernel goes after --kernel"),
                              arguments->words[0]);
    if (request->sweep && (request->kernels || request->n.given || request->rows.given))
        return command_refuse(_("--sweep chooses its own kernel and shapes"));
    if (request->seed.given && !request->sweep)
        return command_refuse(_("--seed is only for --sweep"));
    g_autoptr(Worker) worker = worker_new();
    g_autoptr(GPtrArray) answers = g_ptr_array_new_with_free_func((GDestroyNotify)decoded_free);
    Session session = {request, worker, .answers = answers};
    return request->sweep ? run_sweep(&session) : run_ladder(&session);
}

static const Command bench_command = {
    .name = "bench",
    .usage = N_("[--kernel NAME] [options]"),
    .summary = N_("Time the softmax kernels against a plain copy"),
    .help = N_("Each kernel is checked against fp64 before it is timed; the status is 1 if one is "
               "wrong. With no GPU you get the simulator's counts on a smaller input, and times "
               "recorded on a real card."),
    .examples = EXAMPLES("fplab bench", "fplab bench --kernel tree,fast --rows 1024 -n 50257",
                         "fplab bench --sweep"),
    .options = &options,
    .order = 61,
    .run = run_bench,
};
COMMAND_REGISTER(bench_command)
