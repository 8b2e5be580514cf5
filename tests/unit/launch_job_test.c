#include "kernels/worker/buffer.h"
#include "tests/support/device_contract.h"
#include "tests/support/jobs.h"

#include <math.h>
#include <sys/wait.h>

#define CASES "{'job':'launch', 'device':'sim', 'kernel':'launch_cases.ptx', "
#define FOLDER "tests/kernels"
#define Y "{'buffer':true, 'name':'y', 'type':'f64', 'count':6, 'fill':'poison'}"

static void numbers_take_their_parameters_types(void **state) {
    (void)state;
    g_autoptr(json_t) result =
        jobs_run(FOLDER, CASES "'entry':'scalars', 'args':[" Y ", 2, {'format':'fp16', "
                               "'bits':'0x2e66'}, -3.0, 5000000000, {'type':'f16', 'value':0.1}]}");
    static const double expected[] = {2, 0.0999755859375, -3, 5e9, 0.0999755859375};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_true(data_to_real(json_array_get(jobs_at(result, "buffers.y.values"), i)) ==
                    expected[i]);
    assert_true(jobs_number(result, "buffers.y.unwritten") == 1);
    assert_true(jobs_number(result, "buffers.y.max") == 5e9);
    assert_string_equal(jobs_text(result, "label"), "simulator");
}

static void mistakes_name_their_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'args':[]", "several kernels"},
        {"'entry':'scalar'", "The file has these: "},
        {"'entry':'scalars', 'args':[1]", "takes 6 arguments, and `args` has 1"},
        {"'entry':'note_slice', 'args':[" Y ", 1.5]",
         "Argument 2 of note_slice: The type u32 cannot hold 1.5."},
        {"'entry':'note_slice', 'args':[" Y ", 5000000000]", "cannot hold 5,000,000,000"},
        {"'entry':'note_slice', 'args':[" Y ", {'type':'f32', 'value':1}]", "takes an integer"},
        {"'entry':'note_slice', 'args':[" Y ", 'y']", "a number there, not a buffer"},
        {"'entry':'place', 'args':['x']", "No earlier buffer"},
        {"'entry':'place', 'args':[{'buffer':true, 'count':1e12}]", "`count` must be"},
        {"'entry':'place', 'args':[{'buffer':true, 'count':1, 'fill':'x'}]",
         "args[1].fill: must be one of"},
        {"'entry':'place', 'block':[64, 32]", "at most 1024 threads"},
        {"'entry':'place', 'grid':0", "`grid` must be"},
        {"'entry':'place', 'repeats':1e9", "`repeats` must be"},
        {"'entry':'place', 'fmad':false", "compiled already"},
        {"'entry':'place', 'fmad':0", "fmad: must be true or false"},
        {"'entry':'place', 'repeat':2", "did you mean `repeats`?"},
        {"'entry':'place', 'after':[{'blok':2}]", "after[1]: there is no field `blok`"},
        {"'entry':'place', 'args':[{'buffer':true, 'low':'1'}]", "args[1].low: must be a number"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(jobs_refusal(FOLDER, CASES "%s}", cases[i][0]), cases[i][1]);
    assert_contains(jobs_refusal(FOLDER, "{'job':'mine'}"), "no job called `mine`");
}

static void slices_share_buffers_and_later_launches_run_once(void **state) {
    (void)state;
    g_autoptr(json_t) result = jobs_run(
        FOLDER, CASES "'entry':'note_slice', 'slices':3, 'repeats':2, 'args':[{'buffer':true, "
                      "'name':'seen', 'type':'i32', 'count':4}, {'slice':true}], "
                      "'after':[{'args':['seen', 3]}]}");
    g_autoptr(json_t) expected = jobs_parse("[1, 2, 3, 4]");
    assert_true(json_equal(jobs_at(result, "buffers.seen.values"), expected));
    assert_true(jobs_number(result, "distinct") == 1);
    assert_true(jobs_number(result, "outcomes.0.count") == 2);
}

static void grids_have_three_dimensions(void **state) {
    (void)state;
    g_autoptr(json_t) result =
        jobs_run(FOLDER, CASES "'entry':'place', 'grid':[1, 2], 'block':[1, 1, 2], "
                               "'args':[{'buffer':true, 'name':'y', 'type':'i32', 'count':4}]}");
    g_autoptr(json_t) expected = jobs_parse("[0, 1, 10, 11]");
    assert_true(json_equal(jobs_at(result, "buffers.y.values"), expected));
}

static BufferRequest *buffer_request(const char *fields) {
    g_autoptr(json_t) json = jobs_parse("{%s}", fields);
    return decode(&buffer_request_codec, json, NULL);
}

static void generators_are_seeded_and_in_range(void **state) {
    (void)state;
    g_autodecoded BufferRequest *dice =
        buffer_request("'type':'u8', 'fill':'uniform', 'low':1, 'high':6");
    g_autodecoded BufferRequest *bell =
        buffer_request("'type':'bf16', 'fill':'normal', 'mean':3, 'seed':7");
    g_auto(Buffer) rolls = {0}, first = {0}, again = {0};
    assert_true(buffer_make(dice, 1000, 1000, &rolls, NULL));
    assert_true(buffer_make(bell, 10000, 20000, &first, NULL));
    assert_true(buffer_make(bell, 10000, 20000, &again, NULL));
    assert_memory_equal(first.bytes, again.bytes, buffer_size(&first));
    g_autoptr(json_t) rolled = buffer_summary(&rolls, 0);
    g_autoptr(json_t) drawn = buffer_summary(&first, 0);
    assert_true(jobs_number(rolled, "min") == 1 && jobs_number(rolled, "max") == 6);
    assert_true(fabs(jobs_number(drawn, "sum") / 10000 - 3) < 0.05);
}

static void a_trace_comes_with_what_it_refers_to(void **state) {
    (void)state;
    g_autoptr(json_t) result =
        jobs_run(FOLDER, "{'job':'softmax', 'kernel':'warp-buggy', 'n':32, 'trace':{'script':[]}}");
    assert_true(json_is_true(jobs_at(result, "trace.paused")));
    assert_contains(jobs_text(result, "source"), "atomicAdd");
    assert_contains(jobs_text(result, "ptx"), ".entry");
}

static void cancelling_reaps_the_worker(void **state) {
    (void)state;
    jobs_restart();
    g_autoptr(Worker) worker = worker_new();
    g_autoptr(json_t) endless =
        jobs_parse("{'job':'launch', 'device':'sim', 'kernel':'softmax_mistakes.ptx:endless', "
                   "'args':[{'buffer':true, 'count':1}, {'buffer':true, 'count':1}, 1]}");
    json_t *unexpected = NULL;
    assert_true(worker_submit(worker, endless, FOLDER, NULL));
    while (!worker_progress(worker).note)
        assert_int_equal(worker_poll(worker, 1000, &unexpected, NULL), WORKER_BUSY);
    worker_cancel(worker);
    assert_int_equal(worker_fd(worker), -1);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    g_autoptr(json_t) next = jobs_parse("{'job':'source', 'kernel':'Warp-Fixed'}");
    g_autoptr(json_t) result = worker_run(worker, next, FOLDER, NULL);
    assert_contains(jobs_text(result, "source"), "__syncwarp");
}

// The simulator reports progress all the while, and its budget would last for minutes.
static void progress_does_not_put_off_the_timeout(void **state) {
    (void)state;
    const char *message = jobs_refusal(
        FOLDER, "{'job':'launch', 'device':'sim', 'kernel':'softmax_mistakes.ptx:endless', "
                "'timeout':0.3, 'budget':2e9, "
                "'args':[{'buffer':true, 'count':1}, {'buffer':true, 'count':1}, 1]}");
    assert_contains(message, "The kernel was stopped after 300 ms.");
}

static void the_timeout_counts_only_the_kernel(void **state) {
    (void)state;
    g_autoptr(json_t) result = jobs_run(NULL, "{'job':'source', 'kernel':'tree', 'timeout':1e-6}");
    assert_contains(jobs_text(result, "ptx"), ".entry");
}

static void the_simulator_keeps_the_contract_of_a_device(void **state) {
    (void)state;
    device_contract_check(DEVICE_SIM);
}

// The pauses let the worker make the next state while it is idle. Either way the titles must be so.
static void each_job_on_a_problem_has_a_fresh_state(G_GNUC_UNUSED void **state) {
    scratch_write("own/problems/counting/problem.lua",
                  "local lab = require 'fplab' string.runs = (string.runs or 0) + 1 "
                  "local problem = require 'lib.problem' problem.title = 'run ' .. string.runs "
                  "return lab.problem(problem)");
    scratch_write("own/lib/problem.lua",
                  "return { statement = 'S', signature = '__global__ void k(float *y, int n)', "
                  "shapes = { y = 'n' }, launch = function() return { grid = 1, block = 1 } end, "
                  "reference = function() return { y = { 0 } } end, cases = { { n = 1 } } }");
    g_autoptr(Worker) worker = worker_new();
    g_autoptr(json_t) job = jobs_parse("{'job':'problem'}");
    for (int run = 0; run < 3; run++) {
        g_autoptr(json_t) result = worker_run(worker, job, scratch_path("own"), NULL);
        g_autofree char *listed = json_dumps(result, 0);
        assert_contains(listed, "\"run 1\"");
        g_usleep(30000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_take_their_parameters_types),
        cmocka_unit_test(mistakes_name_their_cause),
        cmocka_unit_test(slices_share_buffers_and_later_launches_run_once),
        cmocka_unit_test(grids_have_three_dimensions),
        cmocka_unit_test(generators_are_seeded_and_in_range),
        cmocka_unit_test(a_trace_comes_with_what_it_refers_to),
        cmocka_unit_test(cancelling_reaps_the_worker),
        cmocka_unit_test(progress_does_not_put_off_the_timeout),
        cmocka_unit_test(the_timeout_counts_only_the_kernel),
        cmocka_unit_test(each_job_on_a_problem_has_a_fresh_state),
        cmocka_unit_test(the_simulator_keeps_the_contract_of_a_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
