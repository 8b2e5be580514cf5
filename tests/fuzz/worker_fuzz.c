// The worker's messages. Input that starts with '<' is what a worker might send back; any other is
// a job from a lesson, run in this process.
#include "kernels/worker/job.h"
#include "kernels/worker/worker.h"
#include "tests/support/fields.h"
#include "tui/commands/softmax_report.h"

#include <stdio.h>
#include <unistd.h>

enum { SMALL = 40, BUDGET = 5000 };

static const uint8_t *reply;
static size_t reply_size;

static json_t *babble(Job *job, const void *request, GError **error) {
    (void)request, (void)error;
    _exit(write(channel_fd(job->parent), reply, reply_size) < 0);
}

static const JobKind babble_job = {"babble", &run_place_codec, babble};
JOB_REGISTER(babble_job)

static void receive(const uint8_t *data, size_t size) {
    reply = data;
    reply_size = size;
    g_autoptr(Worker) worker = worker_new();
    g_autoptr(json_t) job = json_pack("{ss ss}", "job", "babble", "device", "sim");
    g_autodecoded SoftmaxResult *result = worker_ask(worker, job, &softmax_result_codec, NULL);
    if (result) {
        softmax_report_text(result, true);
        softmax_report_json(result);
    }
}

// Sizes that are allowed but slow are made small. Those past every limit stay, to be refused.
static void shrink(json_t *value) {
    static const char *const sizes[] = {"count", "n", "rows", "repeats", "slices", NULL};
    const char *key = NULL;
    json_t *inner = NULL;
    for (size_t i = 0; i < json_array_size(value); i++)
        shrink(json_array_get(value, i));
    json_object_foreach (value, key, inner) {
        double size = json_number_value(inner);
        if (g_strv_contains(sizes, key) && size > SMALL && size <= 0x1p30)
            json_object_set_new(value, key, json_integer(SMALL));
        else
            shrink(inner);
    }
}

static void run(const uint8_t *data, size_t size) {
    g_autoptr(json_t) spec = json_loadb((const char *)data, size, 0, NULL);
    if (!json_is_object(spec) || g_str_equal(data_string(spec, "job", ""), "babble") ||
        g_str_equal(data_string(spec, "job", ""), "bench") ||
        g_str_equal(data_string(spec, "job", ""), "bench-point"))
        return;
    shrink(spec);
    if (!g_str_equal(data_string(spec, "job", ""), "source"))
        json_object_set_new(spec, "budget", json_integer(BUDGET));
    Job job = {.folder = "tests/kernels"};
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) result = job_run(&job, spec, &error);
    if (!result == !error)
        abort();
}

static void collect_parents(json_t *value, GPtrArray *parents) {
    const char *key = NULL;
    json_t *inner = NULL;
    if (json_array_size(value) || json_object_size(value))
        g_ptr_array_add(parents, value);
    for (size_t i = 0; i < json_array_size(value); i++)
        collect_parents(json_array_get(value, i), parents);
    json_object_foreach (value, key, inner) {
        collect_parents(inner, parents);
    }
}

static void replace_something(json_t *root, GRand *random) {
    static const char *const awkward[] = {"0",
                                          "-1",
                                          "1",
                                          "2",
                                          "33",
                                          "1024",
                                          "0.5",
                                          "1e300",
                                          "-1e300",
                                          "true",
                                          "null",
                                          "\"\"",
                                          "[]",
                                          "[0]",
                                          "{}",
                                          "[1,2,3,4]",
                                          "\"y\"",
                                          "2147483648",
                                          "9223372036854775807",
                                          "-9223372036854775808",
                                          "{\"$real\":\"nan\"}",
                                          "{\"$real\":\"inf\"}"};
    g_autoptr(GPtrArray) parents = g_ptr_array_new();
    collect_parents(root, parents);
    json_t *parent = parents->pdata[g_rand_int_range(random, 0, (int)parents->len)];
    json_t *value = json_loads(awkward[g_rand_int_range(random, 0, G_N_ELEMENTS(awkward))],
                               JSON_DECODE_ANY, NULL);
    int place =
        g_rand_int_range(random, 0, (int)(json_array_size(parent) + json_object_size(parent)));
    if (json_is_array(parent)) {
        json_array_set_new(parent, place, value);
        return;
    }
    void *field = json_object_iter(parent);
    while (place-- > 0)
        field = json_object_iter_next(parent, field);
    json_object_iter_set_new(parent, field, value);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

// Most changes to bytes leave no JSON, so half of the changes are to values.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    size_t mark = size > 0 && data[0] == '<';
    g_autoptr(json_t) root = json_loadb((char *)data + mark, size - mark, 0, NULL);
    if (seed % 2 || json_object_size(root) == 0)
        return LLVMFuzzerMutate(data, size, room);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    replace_something(root, random);
    size = mark + json_dumpb(root, (char *)data + mark, room - mark, JSON_COMPACT);
    if (size >= room)
        return room;
    data[size] = '\n';
    return size + 1;
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc, (void)argv;
    g_setenv("FPLAB_COMPILER", "none", TRUE);
    g_setenv("FPLAB_LIBCUDA", "/nowhere", TRUE);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    return freopen("/dev/null", "w", stdout) == NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0 && data[0] == '<')
        receive(data + 1, size - 1);
    else
        run(data, size);
    return 0;
}
