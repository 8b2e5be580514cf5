// Our declarations against NVIDIA's own, and a driver in every kind of trouble.
#include "kernels/gpu/driver.h"
#include "tests/support/jobs.h"
#include "tests/support/run.h"

#if __has_include(<cuda.h>)
#include <cuda.h>
#elif __has_include("/usr/local/cuda/include/cuda.h")
#include "/usr/local/cuda/include/cuda.h"
#endif

#define ADD_ONE                                                                                    \
    "{'job':'launch', 'kernel':'vector_add', 'args':[{'buffer':true, 'values':[1]}, "              \
    "{'buffer':true, 'values':[1]}, {'buffer':true, 'name':'c', 'count':1}, 1]"

static void declarations_agree_with_cuda_h(void **state) {
    (void)state;
// The linter finds our own cuda.h, which has no driver API.
#if defined(CUDA_VERSION) && CUDA_VERSION >= 12000 && !defined(FPLAB_API)
#define SAME_VALUE(ours, theirs, value) assert_int_equal(ours, theirs);
    DRIVER_CONSTANTS(SAME_VALUE)
// Newer headers rename this one; we ask for the older symbol, which drivers still export.
#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
#define cuEventElapsedTime cuEventElapsedTime_v2
#define RENAMED(symbol) g_str_equal(symbol, "cuEventElapsedTime")
#else
#define RENAMED(symbol) false
#endif
#define SAME_FUNCTION(name, symbol, parameters)                                                    \
    assert_true(__builtin_types_compatible_p(__typeof__(symbol), DriverStatus parameters));        \
    assert_true(g_str_equal(#symbol, G_STRINGIFY(symbol)) || RENAMED(#symbol));
    DRIVER_FUNCTIONS(SAME_FUNCTION, CUlaunchConfig)
    assert_int_equal(sizeof(DriverLaunch), sizeof(CUlaunchConfig));
    assert_int_equal(offsetof(DriverLaunch, block), offsetof(CUlaunchConfig, blockDimX));
    assert_int_equal(offsetof(DriverLaunch, shared_bytes),
                     offsetof(CUlaunchConfig, sharedMemBytes));
    assert_int_equal(offsetof(DriverLaunch, stream), offsetof(CUlaunchConfig, hStream));
    assert_int_equal(offsetof(DriverLaunch, options), offsetof(CUlaunchConfig, attrs));
    assert_int_equal(offsetof(DriverLaunch, option_count), offsetof(CUlaunchConfig, numAttrs));
    assert_int_equal(sizeof(DriverLaunchOption), sizeof(CUlaunchAttribute));
    assert_int_equal(offsetof(DriverLaunchOption, value), offsetof(CUlaunchAttribute, value));
#else
    skip();
#endif
}

static int build_mock(void **state) {
    (void)state;
    const char *library = scratch_path("libcuda.so.1");
    g_auto(Run) run =
        run_shell("cc -shared -fPIC -o '%s' tests/unit/fixtures/mock_driver.c", library);
    g_setenv("FPLAB_LIBCUDA", library, TRUE);
    g_setenv("MOCK_LOADED", scratch_path("loaded.ptx"), TRUE);
    g_unsetenv("FPLAB_DEVICE");
    return run.status;
}

static void make_trouble(const char *trouble) {
    g_setenv("MOCK_TROUBLE", trouble, TRUE);
    jobs_restart();
}

static void trouble_gives_the_reason_and_the_simulator(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"old-driver", "too old: it supports CUDA 11.8"},
        {"old-card", "compute capability 6.0"},
        {"stub", "is a stub"},
        {"busy", "busy with another program"},
        {"full", "out of memory"},
        {"nearly-full", "out of memory"},
        {"mismatch", "a reboot usually mends it"},
        {"bad-ptx", "cannot load the kernel"},
        {"no-registers", "refused the launch"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        make_trouble(cases[i][0]);
        g_autoptr(json_t) result = jobs_run(NULL, ADD_ONE "}");
        assert_string_equal(jobs_text(result, "label"), "simulator");
        assert_contains(jobs_text(result, "notice"), cases[i][1]);
        assert_true(jobs_number(result, "buffers.c.values.0") == 2);
        assert_null(jobs_at(result, "time_us"));
        assert_contains(jobs_refusal(NULL, ADD_ONE ", 'device':'gpu'}"), cases[i][1]);
    }
}

static void having_no_gpu_needs_no_notice(void **state) {
    (void)state;
    make_trouble("no-device");
    g_autoptr(json_t) result = jobs_run(NULL, "{'job':'device'}");
    assert_string_equal(jobs_text(result, "device"), "sim");
    assert_null(jobs_at(result, "notice"));
}

static void the_environment_sets_what_auto_means(void **state) {
    (void)state;
    g_setenv("FPLAB_DEVICE", "SIM", TRUE);
    make_trouble("none");
    g_autoptr(json_t) automatic = jobs_run(NULL, "{'job':'device'}");
    g_autoptr(json_t) asked = jobs_run(NULL, "{'job':'device', 'device':'gpu'}");
    g_setenv("FPLAB_DEVICE", "tpu", TRUE);
    jobs_restart();
    assert_contains(jobs_refusal(NULL, "{'job':'device'}"), "FPLAB_DEVICE is `tpu`");
    g_unsetenv("FPLAB_DEVICE");
    assert_null(jobs_at(automatic, "gpu"));
    assert_string_equal(jobs_text(asked, "gpu.name"), "Mock GPU");
    assert_string_equal(jobs_text(asked, "gpu.driver"), "12.4");
}

static const char *empty_kernel(const char *target) {
    g_autofree char *ptx = g_strdup_printf(".version 9.0\r\n.target %s\r\n.address_size 64\r\n"
                                           ".visible .entry k()\r\n{\r\nret;\r\n}\r\n",
                                           target);
    return scratch_write("own.ptx", ptx);
}

#define OWN "{'job':'launch', 'kernel':'%s', 'schedule':'%s'}"

static void old_rules_and_old_drivers_get_a_lowered_header(void **state) {
    (void)state;
    static const char *const cases[][3] = {{"none", "independent", ".version 8.4\n.target sm_75"},
                                           {"12.8", "lockstep", ".version 8.7\n.target sm_60"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        make_trouble(cases[i][0]);
        g_autoptr(json_t) result = jobs_run(NULL, OWN, empty_kernel("sm_75"), cases[i][1]);
        assert_string_equal(jobs_text(result, "label"), "Mock GPU");
        g_autofree char *loaded = NULL;
        assert_true(g_file_get_contents(g_getenv("MOCK_LOADED"), &loaded, NULL, NULL));
        assert_contains(loaded, cases[i][2]);
    }
}

static void a_kernel_that_the_gpu_refuses_is_not_simulated(void **state) {
    (void)state;
    static const char *const cases[][3] = {{"bad-ptx", "independent", "cannot load the kernel"},
                                           {"bad-ptx", "lockstep", "cannot load the kernel"},
                                           {"no-registers", "independent", "refused the launch"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        make_trouble(cases[i][0]);
        assert_contains(jobs_refusal(NULL, OWN, empty_kernel("sm_75"), cases[i][1]), cases[i][2]);
    }
}

// The mock would load it, so the refusal is ours.
static void a_kernel_that_nvcc_would_refuse_runs_nowhere(void **state) {
    (void)state;
    make_trouble("none");
    const char *ptx = scratch_write(
        "large.ptx", ".version 8.0\n.target sm_75\n.address_size 64\n.visible .entry k() {\n"
                     ".shared .align 4 .b8 s[60000];\nst.shared.u32 [s], 1;\nret;\n}\n");
    static const char *const devices[] = {"auto", "sim"};
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
        assert_contains(
            jobs_refusal(NULL, "{'job':'launch', 'kernel':'%s', 'device':'%s'}", ptx, devices[i]),
            "nvcc would refuse");
}

static void a_kernel_beyond_this_gpu_is_simulated(void **state) {
    (void)state;
    make_trouble("no-pascal");
    static const char *const cases[][2] = {{"sm_90", "independent"}, {"sm_75", "lockstep"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) result = jobs_run(NULL, OWN, empty_kernel(cases[i][0]), cases[i][1]);
        assert_contains(jobs_text(result, "notice"), "The simulator was used instead.");
    }
}

static void the_simulator_screens_what_goes_to_a_gpu(void **state) {
    (void)state;
    make_trouble("none");
    const char *job = "{'job':'softmax', 'kernel':'tests/kernels/softmax_mistakes.ptx', 'n':100";
    g_autoptr(json_t) racy = jobs_run(NULL, "%s, 'entry':'no_barrier'}", job);
    assert_string_equal(jobs_text(racy, "device"), "gpu");
    assert_true(json_array_size(jobs_at(racy, "races")) > 0);
    assert_contains(jobs_text(racy, "reason"), "never written");

    g_autoptr(json_t) exotic = jobs_run(NULL, "%s, 'entry':'exotic'}", job);
    assert_string_equal(jobs_text(exotic, "device"), "gpu");
    assert_null(jobs_at(exotic, "races"));
    assert_contains(jobs_text(exotic, "unchecked"), "pmevent");

    g_autoptr(json_t) endless = jobs_run(NULL, "%s, 'entry':'endless', 'budget':9999}", job);
    assert_string_equal(jobs_text(endless, "device"), "sim");
    assert_contains(jobs_text(endless, "notice"), "not sent to the GPU");
    assert_false(data_flag(endless, "passed"));
}

// The new process sees the changed environment, which the old one could not.
static void assert_next_run_is_clean(void) {
    g_setenv("MOCK_TROUBLE", "none", TRUE);
    g_autoptr(json_t) next = jobs_run(NULL, ADD_ONE "}");
    assert_true(data_flag(next, "finished"));
}

static void faults_hangs_and_crashes_start_a_new_process(void **state) {
    (void)state;
    make_trouble("fault");
    g_autoptr(json_t) faulted = jobs_run(NULL, ADD_ONE "}");
    assert_string_equal(jobs_text(faulted, "findings.0.kind"), "fault");
    assert_false(data_flag(faulted, "finished"));
    assert_next_run_is_clean();
    make_trouble("watchdog");
    assert_contains(jobs_refusal(NULL, ADD_ONE "}"), "the display's watchdog");
    assert_next_run_is_clean();
    make_trouble("hang");
    assert_contains(jobs_refusal(NULL, ADD_ONE ", 'timeout':0.1}"), "stopped after 100 ms");
    assert_next_run_is_clean();
    make_trouble("crash");
    assert_contains(jobs_refusal(NULL, ADD_ONE "}"), "ended unexpectedly");
    assert_next_run_is_clean();
}

static void each_slice_has_the_whole_timeout(void **state) {
    (void)state;
    make_trouble("slow");
    g_autoptr(json_t) result = jobs_run(NULL, ADD_ONE ", 'slices':25, 'repeats':2, 'timeout':1}");
    assert_true(data_flag(result, "finished"));
}

// A kernel may count on its __device__ variables, which are no longer fresh the second time.
static void the_launch_that_is_timed_changes_no_result(void **state) {
    (void)state;
    make_trouble("works-once");
    const char *ptx = scratch_write("prints.ptx", ".version 8.0\n.target sm_75\n.address_size 64\n"
                                                  ".extern .func vprintf();\n.entry k() { ret; }");
    g_autoptr(json_t) result = jobs_run(NULL, OWN, ptx, "independent");
    assert_string_equal(jobs_text(result, "output"), "hello\n");
    assert_true(data_flag(result, "finished") && !json_array_size(jobs_at(result, "findings")));
    assert_next_run_is_clean();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declarations_agree_with_cuda_h),
        cmocka_unit_test(trouble_gives_the_reason_and_the_simulator),
        cmocka_unit_test(having_no_gpu_needs_no_notice),
        cmocka_unit_test(the_environment_sets_what_auto_means),
        cmocka_unit_test(old_rules_and_old_drivers_get_a_lowered_header),
        cmocka_unit_test(a_kernel_that_the_gpu_refuses_is_not_simulated),
        cmocka_unit_test(a_kernel_that_nvcc_would_refuse_runs_nowhere),
        cmocka_unit_test(a_kernel_beyond_this_gpu_is_simulated),
        cmocka_unit_test(the_simulator_screens_what_goes_to_a_gpu),
        cmocka_unit_test(faults_hangs_and_crashes_start_a_new_process),
        cmocka_unit_test(each_slice_has_the_whole_timeout),
        cmocka_unit_test(the_launch_that_is_timed_changes_no_result),
    };
    return cmocka_run_group_tests(tests, build_mock, NULL);
}
