// `fplab judge`: one solution on one problem, once or at every save.
#include "kernels/worker/worker.h"
#include "tui/commands/compile_options.h"
#include "tui/commands/judge_watch.h"
#include "tui/commands/shared_options.h"
#include "tui/commands/verdict.h"
#include "tui/course/watch.h"
#include "tui/print/print.h"
#include "tui/term/terminal.h"

#include <stdio.h>

typedef struct {
    const char *course, *device;
    Count seed;
    bool list, check, watch, lanes, json;
} Request;

static const OptionGroup options = OPTIONS(
    Request, OPTION(Request, list, "list", .help = N_("List the problems")),
    OPTION(Request, watch, "watch", .help = N_("Judge the file again each time it is saved")),
    OPTION(Request, seed, "seed", .value = "S",
           .help = N_("Picks the cases' sizes and values (1)")),
    OPTION_LANES(Request), OPTION_COURSE(Request),
    OPTION(Request, check, "check", .help = N_("Check a problem against its own kernels")),
    OPTION_DEVICE(Request), OPTIONS_COMPILE, OPTION_JSON(Request));

typedef struct {
    const char *name, *title;
    const char *error; // in place of the title
} Listed;

typedef struct {
    LIST(Listed) problems;
} Listing;

static const Codec listed_codec =
    RECORD(Listed, NULL, FIELD(Listed, name), FIELD(Listed, title), FIELD(Listed, error));
static const Codec listing_codec =
    RECORD(Listing, NULL, FIELD_LIST(Listing, problems, &listed_codec));

static Status list(Worker *worker, const Request *request) {
    g_autoptr(json_t) job = problem_job_new("problem", NULL, request->course);
    g_autoptr(GError) error = NULL;
    g_autodecoded Listing *listing = worker_ask(worker, job, &listing_codec, &error);
    if (!listing)
        return command_refuse("%s", error->message);
    if (listing->problems.count == 0)
        return command_refuse(_("the course has no problems/NAME/problem.lua"));
    if (request->json) {
        g_autoptr(json_t) json = encode(&(Codec)LIST_OF(&listed_codec), &listing->problems);
        command_print_json(json);
        return STATUS_FINE;
    }
    int width = 0;
    for (int i = 0; i < listing->problems.count; i++)
        width = MAX(width, text_width(listing->problems.items[i].name));
    for (int i = 0; i < listing->problems.count; i++) {
        const Listed *problem = &listing->problems.items[i];
        print_line(problem->error ? STYLE_BAD : STYLE_PLAIN, "%s%*s  %s", problem->name,
                   width - text_width(problem->name), "", problem->error ?: problem->title);
    }
    return STATUS_FINE;
}

typedef struct {
    const char *file, *complaint;
} Variant;

typedef struct {
    LIST(Variant) files;
    LIST(const char *) printed; // by the problem's own Lua
} Checked;

static const Codec variant_codec =
    RECORD(Variant, NULL, FIELD(Variant, file), FIELD(Variant, complaint));
static const Codec checked_codec = RECORD(Checked, NULL, FIELD_LIST(Checked, files, &variant_codec),
                                          FIELD_LIST(Checked, printed, &text_codec));

static Status check(Worker *worker, const char *problem, const Request *request) {
    g_autoptr(json_t) job = problem_job_new("check-problem", problem, request->course);
    json_object_set_new(job, "seed", count_json(request->seed));
    json_object_set_new(job, "device", data_from_text(request->device));
    g_autoptr(GError) error = NULL;
    g_autodecoded Checked *checked = worker_ask(worker, job, &checked_codec, &error);
    if (!checked)
        return command_refuse("%s", error->message);
    for (int i = 0; i < checked->printed.count; i++)
        print_text(STYLE_DIM, checked->printed.items[i]);
    Status status = STATUS_FINE;
    for (int i = 0; i < checked->files.count; i++) {
        const Variant *variant = &checked->files.items[i];
        print_line(variant->complaint ? STYLE_BAD : STYLE_PLAIN,
                   variant->complaint ? _("FAIL  %s/%s") : _("ok    %s/%s"), problem,
                   variant->file);
        if (variant->complaint) {
            print_text(STYLE_PLAIN, variant->complaint);
            status = STATUS_FAILED;
        }
    }
    return status;
}

static Status judge(Worker *worker, const json_t *job, bool as_json) {
    g_autoptr(GError) error = NULL;
    g_autodecoded JudgedRun *judged = worker_ask(worker, job, &judged_run_codec, &error);
    if (!judged)
        return verdict_refuse(error);
    if (as_json) {
        g_autoptr(json_t) json = encode(&judged_run_codec, judged);
        json_object_del(json, "source");
        json_object_set_new(json, "reason", data_from_text(judged->reason) ?: json_null());
        command_print_json(json);
    } else {
        verdict_print(judged);
    }
    return verdict_status(judged);
}

G_NORETURN static void judge_each_save(Worker *worker, const json_t *job, const char *path,
                                       bool as_json) {
    for (;;) {
        g_autoptr(GHashTable) watch = watch_new();
        watch_add(watch, path);
        judge(worker, job, as_json);
        if (!as_json) {
            print_line(STYLE_DIM, _("Save %s to judge it again. Ctrl-C stops."), path);
            putchar('\n');
        }
        fflush(stdout);
        while (!watch_changed(watch))
            g_usleep(JUDGE_WATCH_MS * 1000UL);
    }
}

static Status run(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    g_autoptr(Worker) worker = worker_new();
    if (request->list && arguments->count == 0)
        return list(worker, request);
    if (request->check && arguments->count > 0) {
        Status worst = STATUS_FINE;
        for (int i = 0; i < arguments->count; i++) {
            Status status = check(worker, arguments->words[i], request);
            worst = MAX(worst, status);
        }
        return worst;
    }
    if (arguments->count != 2 || request->list)
        return command_refuse(_("name a problem and a file, as in `fplab judge sum mine.cu`; "
                                "`fplab judge --list` lists the problems"));
    const char *path = arguments->words[1];
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (!g_str_has_suffix(lower, ".cu") && !g_str_has_suffix(lower, ".ptx"))
        return command_refuse(_("the file comes after the problem, and its name ends in .cu"));
    g_autoptr(json_t) job = problem_job_new("judge", arguments->words[0], request->course);
    json_object_update_new(job,
                           json_pack("{s{so sb} so* so*}", "kernel", "file", data_from_text(path),
                                     "own_copy", true, "seed", count_json(request->seed), "device",
                                     data_from_text(request->device)));
    if (request->lanes)
        return verdict_show_lanes(worker, job);
    if (request->watch && !request->json && terminal_usable(NULL))
        return verdict_run_screen(judge_watch_new(worker, job, arguments->words[0], path));
    if (request->watch)
        judge_each_save(worker, job, path, request->json);
    return judge(worker, job, request->json);
}

static const Command judge_command = {
    .name = "judge",
    .usage = N_("PROBLEM FILE.cu [options]"),
    .summary = N_("Judge your solution to a kernel problem"),
    .help = N_("It gives four marks: right, free of faults, accurate and efficient. A solution "
               "passes on the first three. The status is 0 if it passes, 1 if it fails, and 2 if "
               "there is no verdict. PROBLEM is a name, or the path of a problem's folder.\n\n"
               "`fplab new FILE.cu --problem NAME` writes the file to start from."),
    .examples = EXAMPLES("fplab judge --list", "fplab judge sum mine.cu --watch"),
    .options = &options,
    .list_arguments = list_problems,
    .order = 58,
    .run = run,
};
COMMAND_REGISTER(judge_command)
