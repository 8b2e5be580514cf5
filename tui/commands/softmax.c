// `fplab softmax`: reads the options into a job, and has softmax_report.c say how it went.
#include "kernels/float/quantity.h"
#include "kernels/ladder/softmax_plan.h"
#include "kernels/worker/worker.h"
#include "tui/commands/array_options.h"
#include "tui/commands/compile_options.h"
#include "tui/commands/softmax_report.h"
#include "tui/commands/verdict.h"
#include "tui/print/print.h"

#include <string.h>

enum { INPUT_LIMIT = 10000000, INPUT_KEPT = 4096 };

typedef struct {
    int64_t sizes[3];
    int count; // 0 if it was not given
} Shape;

typedef struct {
    const char *kernel, *entry, *input, *device, *schedule;
    Count n, rows, seed, shared, timeout;
    Shape grid, block;
    ArrayRequest file;
    bool lanes, json;
} Request;

// A count, or up to three as in 32x8. 2,128 could be either, so it is neither.
static bool read_shape(const Option *option, const char *text, void *member, GError **error) {
    Shape *shape = member;
    g_auto(GStrv) parts = g_strsplit_set(text, "xX", G_N_ELEMENTS(shape->sizes));
    bool read = *parts && !strchr(text, ',');
    for (shape->count = 0; read && parts[shape->count]; shape->count++)
        read = count_parse(parts[shape->count], &shape->sizes[shape->count]);
    return read || fail(error, _("--%s takes a whole number or a shape such as 32x8, not `%.40s`"),
                        option->name, text);
}

static void list_kernels(GStrvBuilder *names) {
    for (const SoftmaxKernel *kernel = softmax_kernels; kernel->name; kernel++)
        g_strv_builder_add(names, kernel->name);
}

static const OptionGroup options =
    OPTIONS(Request,
            OPTION(Request, kernel, "kernel", .value = "NAME", .list_choices = list_kernels,
                   .preset = "fast", .help = N_("A kernel of the course, or your own FILE.cu")),
            OPTION(Request, n, "n", .letter = 'n', .value = "N",
                   .help = N_("The length of a row (1,000,000; on the simulator 10,000)")),
            OPTION(Request, rows, "rows", .value = "R", .help = N_("The number of rows (1)")),
            OPTION(Request, seed, "seed", .value = "S",
                   .help = N_("Picks the input and the simulator's order (1)")),
            OPTION(Request, input, "input", .value = "FILE",
                   .help = N_("Your own numbers: text, .npy, .npz or .safetensors")),
            OPTION_GROUP(Request, file, &array_options),
            OPTION(Request, timeout, "timeout", .value = "T",
                   .help = N_("Stop the kernel once it has run for T seconds in all")),
            OPTION_DEVICE(Request),
            OPTION(Request, schedule, "schedule", .choices = CHOICES("independent", "lockstep"),
                   .help = N_("Volta's rules (the default) or Pascal's")),
            OPTION(Request, entry, "entry", .value = "NAME",
                   .help = N_("Which kernel, if your file has several")),
            OPTION_WITH(Request, grid, read_shape, "grid", .value = "G",
                        .help = N_("Your kernel's blocks (one a row)")),
            OPTION_WITH(Request, block, read_shape, "block", .value = "B",
                        .help = N_("Its threads a block (256), or a shape such as 32x8")),
            OPTION(Request, shared, "shared", .value = "BYTES",
                   .help = N_("Its dynamic shared memory (4 a thread)")),
            OPTION_LANES(Request), OPTIONS_COMPILE, OPTION_JSON(Request));

// Unless the rows were asked for, the array's last axis is a row.
static Status set_input(Worker *worker, json_t *job, const Request *request) {
    ArrayRequest file = request->file;
    file.format = FORMAT_FP32;
    file.most = INPUT_LIMIT;
    g_autoptr(GError) error = NULL;
    g_autoptr(Array) array = array_load_aloud(request->input, &file, &error);
    if (!array)
        return command_refuse("%s", error->message);
    const uint64_t *bits = array_convert(array, FORMAT_FP32, (Rounding){0});
    uint32_t *words = g_new(uint32_t, array->count);
    for (int64_t i = 0; i < array->count; i++)
        words[i] = (uint32_t)bits[i];
    g_autoptr(GBytes) floats = g_bytes_new_take(words, array->count * sizeof *words);
    worker_attach(worker, floats);
    json_object_update_new(job, json_pack("{sb si}", "attached_input", true, "keep", INPUT_KEPT));
    int64_t length = array->shape.rank > 1 ? array->shape.sizes[array->shape.rank - 1] : 1;
    if (length > 1 && !request->n.given && !request->rows.given)
        json_object_set_new(job, "n", json_integer(length));
    return STATUS_FINE;
}

static json_t *shape_json(const Shape *shape) {
    if (shape->count <= 1)
        return count_json((Count){shape->sizes[0], shape->count});
    json_t *sizes = json_array();
    for (int i = 0; i < shape->count; i++)
        json_array_append_new(sizes, json_integer(shape->sizes[i]));
    return sizes;
}

static json_t *new_job(const Request *request) {
    return json_pack("{ss so so* so* so* so* so* so* so* so* so* so*}", "job", "softmax", "kernel",
                     data_from_text(request->kernel), "entry", data_from_text(request->entry),
                     "device", data_from_text(request->device), "schedule",
                     data_from_text(request->schedule), "n", count_json(request->n), "rows",
                     count_json(request->rows), "seed", count_json(request->seed), "shared",
                     count_json(request->shared), "timeout", count_json(request->timeout), "grid",
                     shape_json(&request->grid), "block", shape_json(&request->block));
}

static Status refuse_kernel(const char *name) {
    g_auto(GStrv) names = option_choices(&(Option){.list_choices = list_kernels});
    g_autofree char *list = g_strjoinv(list_comma(), names);
    return command_refuse(_("there is no kernel `%.60s`; the choices are %s, or a .cu file"), name,
                          list);
}

static Status run_softmax(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    if (arguments->count)
        return command_refuse(_("what is `%.60s`? A kernel goes after --kernel, and a file of "
                                "numbers after --input"),
                              arguments->words[0]);
    g_autofree char *dashed = g_strdelimit(g_strdup(request->kernel), "_", '-');
    if (!strpbrk(request->kernel, "./:") && !softmax_kernel_find(dashed))
        return refuse_kernel(request->kernel);
    g_autoptr(json_t) job = new_job(request);
    g_autoptr(Worker) worker = worker_new();
    if (request->input && set_input(worker, job, request) != STATUS_FINE)
        return STATUS_USAGE;
    if (request->lanes)
        return verdict_show_lanes(worker, job);

    g_autoptr(GError) error = NULL;
    g_autodecoded SoftmaxResult *result = worker_ask(worker, job, &softmax_result_codec, &error);
    if (!result)
        return verdict_refuse(error);
    if (request->json)
        softmax_report_json(result);
    else
        softmax_report_text(result, request->input != NULL);
    return verdict_status(&result->judged);
}

static const Command softmax_command = {
    .name = "softmax",
    .usage = N_("[--kernel NAME|FILE.cu] [options]"),
    .summary = N_("Run a softmax kernel and judge it"),
    .help = N_(
        "Your own kernel takes (const float *x, float *y, int n) or (x, y, int rows, int n), in "
        "float, half, bf16 or double, and needs clang or nvcc. If the file launches it, those launches are "
        "the ones judged. The status is 1 if a value is wrong, or a race or another fault is found. It is 2 if "
        "the verdict would rest on a guess."),
    .examples = EXAMPLES("fplab softmax --kernel tree -n 1e6",
                         "fplab softmax --kernel warp-buggy --schedule lockstep",
                         "fplab softmax --kernel mine.cu --rows 8 -n 1000"),
    .options = &options,
    .order = 60,
    .run = run_softmax,
};
COMMAND_REGISTER(softmax_command)
