// `fplab doctor`: what was found on this machine, and how to get what is missing.
#include "kernels/base/glyph.h"
#include "kernels/base/paths.h"
#include "kernels/compile/compiler.h"
#include "kernels/float/quantity.h"
#include "kernels/worker/device_job.h"
#include "kernels/worker/worker.h"
#include "tui/commands/compile_options.h"
#include "tui/commands/shared_options.h"
#include "tui/commands/softmax_report.h"
#include "tui/print/facts.h"
#include "tui/print/print.h"
#include "tui/term/terminal.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

typedef enum { FOUND, MISSING, BROKEN } Health;

typedef struct {
    Health status;
    const char *text;
} Diagnosis;

static const Codec health_codec = ENUMERATION(Health, "found", "missing", "broken");
static const Codec diagnosis_codec =
    RECORD(Diagnosis, NULL, FIELD_OF(Diagnosis, status, &health_codec), FIELD(Diagnosis, text));

typedef struct {
    Worker *worker;
    json_t *json; // gathers the remarks; NULL to print each at once
    bool broken;
} Report;

// `topic` is marked with N_(), since in English it is also the remark's key in JSON.
static void note(Report *report, const char *topic, Health health, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

static void note(Report *report, const char *topic, Health health, const char *format, ...) {
    static const Style styles[] = {STYLE_GOOD, STYLE_WARN, STYLE_BAD};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report->broken |= health == BROKEN;
    if (report->json)
        json_object_set_new(report->json, topic,
                            encode(&diagnosis_codec, &(Diagnosis){health, text}));
    else
        print_fact(_(topic), styles[health], "%s", text);
}

static void examine_gpu(Report *report) {
    const char *card = N_("GPU"), *driver = N_("driver");
    g_autoptr(json_t) job = json_pack("{ss ss}", "job", "device", "device", "gpu");
    g_autoptr(GError) error = NULL;
    g_autodecoded DeviceFacts *facts = worker_ask(report->worker, job, &device_facts_codec, &error);
    if (!facts) {
        note(report, card, MISSING, "%s", error->message);
        note(report, driver, MISSING,
             _("Every lesson works without one. To run kernels live you need an NVIDIA GPU from "
               "Turing (2018) on, and driver 525 or newer, from your system's packages or "
               "https://www.nvidia.com/drivers"));
        return;
    }
    const GpuFacts *gpu = facts->gpu;
    g_autofree char *memory = bytes_text((double)gpu->memory_bytes);
    note(report, card, FOUND, _("%s: compute capability %s, %d SMs, %s"), gpu->name,
         gpu->capability, gpu->sms, memory);
    note(report, driver, FOUND, _("It supports CUDA %s."), gpu->driver);
}

static void examine_kernels(Report *report) {
    const char *topic = N_("kernels"), *setting = g_getenv("FPLAB_DEVICE");
    g_autoptr(json_t) job = json_pack("{ss ss si}", "job", "softmax", "kernel", "tree", "n", 100);
    json_object_set_new(job, "varied", json_false());
    g_autoptr(GError) error = NULL;
    g_autodecoded SoftmaxResult *result =
        worker_ask(report->worker, job, &softmax_result_codec, &error);
    if (!result || !result->judged.passed) {
        note(report, topic, BROKEN, _("A test softmax failed: %s"),
             error ? error->message : result->judged.reason);
        return;
    }
    const RunPlace *place = &result->judged.run.place;
    g_autofree char *passed = g_strdup_printf(
        setting && *setting
            ? _("A test softmax ran on the %s, and was right. FPLAB_DEVICE chose that.")
            : _("A test softmax ran on the %s, and was right."),
        place->label);
    g_autofree char *sentences = g_strjoin(sentence_gap(passed), passed, place->notice, NULL);
    note(report, topic, FOUND, "%s", sentences);
}

// Named by its path, a kernel of the course is compiled as the user's own would be.
static void examine_compiler(Report *report) {
    const char *topic = N_("compiler");
    g_autoptr(GError) error = NULL;
    g_auto(Compiler) compiler = {0};
    g_autofree char *version =
        compiler_find(&compiler, &error) ? compiler_version(&compiler) : NULL;
    g_autofree char *path = paths_data("kernels/cuda/softmax/tree.cu");
    g_autoptr(json_t) job =
        json_pack("{ss so sb}", "job", "source", "kernel", data_from_text(path), "ptx", true);
    g_autoptr(json_t) compiled = version ? worker_run(report->worker, job, NULL, &error) : NULL;
    if (error)
        note(report, topic, MISSING, "%s", error->message);
    else if (!compiled)
        note(report, topic, MISSING, _("%s does not run. Install it again."), compiler.path);
    else
        note(report, topic, FOUND, _("%s %s, at %s, compiled a test kernel."),
             compiler_names[compiler.kind], version, compiler.path);
}

static void examine_nvcc(Report *report) {
    g_auto(Compiler) nvcc = {COMPILER_NVCC, compiler_locate(COMPILER_NVCC)};
    g_autofree char *version = nvcc.path ? compiler_version(&nvcc) : NULL;
    if (version)
        note(report, "nvcc", FOUND, _("%s, at %s"), version, nvcc.path);
    else
        note(report, "nvcc", MISSING,
             _("It was not found, and only Thrust, CUB and tensor cores need it. Install NVIDIA's "
               "CUDA Toolkit, or without root run `conda install -c conda-forge cuda-nvcc`."));
}

static void examine_terminal(Report *report) {
    const char *terminal = N_("terminal"), *locale = N_("locale");
    g_autoptr(GError) error = NULL;
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    bool roomy = size.ws_col >= 80 && size.ws_row >= 24;
    if (!terminal_usable(&error))
        note(report, terminal, MISSING, "%s", error->message);
    else
        note(report, terminal, roomy ? FOUND : MISSING,
             roomy ? "%s, %d × %d" : _("%s, %d × %d. Make it at least 80 × 24."), g_getenv("TERM"),
             size.ws_col, size.ws_row);
    if (glyph_unicode())
        note(report, locale, FOUND, "UTF-8");
    else
        note(report, locale, MISSING,
             _("It is not UTF-8, so pictures are in ASCII. Try LC_ALL=C.UTF-8."));
}

static void examine_files(Report *report) {
    const char *topic = N_("lessons");
    g_autofree char *lessons = paths_data("lessons");
    if (g_file_test(lessons, G_FILE_TEST_IS_DIR))
        note(report, topic, FOUND, "%s", lessons);
    else
        note(report, topic, BROKEN, _("They are not near the program. Install fplab again."));
}

typedef struct {
    bool json;
} Request;

static const OptionGroup options = OPTIONS(Request, OPTIONS_COMPILE, OPTION_JSON(Request));

static Status run_doctor(const void *settings, const Arguments *arguments) {
    if (arguments->count)
        return command_refuse(_("doctor takes no arguments"));
    g_autoptr(json_t) json = ((const Request *)settings)->json ? json_object() : NULL;
    g_autoptr(Worker) worker = worker_new();
    Report report = {.worker = worker, .json = json};
    examine_gpu(&report);
    examine_kernels(&report);
    examine_compiler(&report);
    examine_nvcc(&report);
    examine_terminal(&report);
    examine_files(&report);
    if (json)
        command_print_json(json);
    return report.broken ? STATUS_FAILED : STATUS_FINE;
}

static const Command doctor_command = {
    .name = "doctor",
    .usage = N_("[options]"),
    .summary = N_("Say what was found here, and how to get what is missing"),
    .help = N_("It looks for a GPU, its driver, a CUDA compiler and a terminal, and runs one small "
               "kernel. The course needs no GPU and no compiler, so the status is 1 only if that "
               "kernel fails or the lessons are missing."),
    .options = &options,
    .order = 130,
    .run = run_doctor,
};
COMMAND_REGISTER(doctor_command)
