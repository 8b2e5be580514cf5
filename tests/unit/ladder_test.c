// Every portable softmax kernel on the simulator, which also looks for races and stray accesses.
#include "kernels/ladder/sweep.h"
#include "tests/support/ladder.h"
#include "tests/support/scratch.h"

#include <math.h>

static void every_kernel_is_right_at_awkward_sizes(void **state) {
    (void)state;
    static const int shapes[][2] = {{1, 1}, {3, 33}, {2, 515}, {1, 4099}};
    for (const SoftmaxKernel *kernel = softmax_kernels; kernel->name; kernel++)
        for (size_t i = 0; !kernel->racy && i < G_N_ELEMENTS(shapes); i++)
            ladder_check("sim", kernel->name, shapes[i][0], shapes[i][1], false);
}

static void every_rung_but_the_first_survives_hard_rows(void **state) {
    (void)state;
    for (const SoftmaxKernel *kernel = softmax_kernels + 1; kernel->rung; kernel++)
        ladder_check_hard_rows("sim", kernel->name, 0);
}

// Each multiprocessor's limits are those in NVIDIA's table of compute capabilities.
static const PlanDevice turing = {75, 40, 1024, 64 << 10, 4 << 20, .cooperative = true};
static const PlanDevice ada = {89, 128, 1536, 100 << 10, 72 << 20, .cooperative = true};
static const PlanDevice hopper = {90, 132, 2048, 228 << 10, 60 << 20, true, .cluster_blocks = 16};

static SoftmaxPlan plan_for(const PlanDevice *device, int rows, int n) {
    SoftmaxPlan plan;
    assert_true(softmax_plan("fast", rows, n, device, &plan, NULL));
    return plan;
}

static const char *method_for(const PlanDevice *device, int rows, int n) {
    SoftmaxPlan plan = plan_for(device, rows, n);
    return softmax_plan_method(&plan);
}

// One multiprocessor and a small cache are filled by inputs that the simulator runs quickly.
static PlanDevice shrunk(PlanDevice device, int multiprocessors) {
    device.multiprocessors = multiprocessors;
    device.cache_bytes = 16 << 10;
    return device;
}

static void each_method_is_right_on_turing_and_ada(void **state) {
    (void)state;
    static const struct {
        const char *method;
        int multiprocessors, rows, n;
    } cases[] = {
        {"by_lanes_1", 1, 37, 20},  {"by_lanes_2", 1, 1101, 12}, {"by_lanes_odd", 1, 99, 37},
        {"by_tile", 1, 8201, 1},    {"by_tile", 1, 2801, 3},     {"by_tile", 1, 1401, 6},
        {"by_tile", 1, 601, 15},    {"by_tile", 1, 501, 17},     {"by_tile", 1, 141, 62},
        {"by_tile", 1, 131, 127},   {"by_warp_1", 1, 11, 131},   {"by_warp_2", 1, 11, 259},
        {"by_warp_4", 1, 11, 515},  {"by_block_2", 1, 9, 517},   {"by_block_8", 1, 3, 6151},
        {"by_grid_2", 3, 1, 16387}, {"by_grid_4", 3, 2, 16387},  {"by_grid_5", 1, 1, 16389},
        {"by_grid_8", 2, 3, 16385}, {"by_chip", 1, 3, 16389},    {"read_again", 1, 2, 58003},
        {"by_lanes_1", 1, 701, 12},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int rows = cases[i].rows, n = cases[i].n;
        PlanDevice small_turing = shrunk(turing, cases[i].multiprocessors);
        PlanDevice small_ada = shrunk(ada, cases[i].multiprocessors);
        assert_string_equal(method_for(&small_turing, rows, n), cases[i].method);
        assert_string_equal(method_for(&small_ada, rows, n), cases[i].method);
        bool again = g_str_equal(cases[i].method, "by_grid_2");
        assert_true(ladder_check_fast("sim", &small_turing, rows, n, again) < 2e-6);
        assert_true(ladder_check_fast("sim", &small_ada, rows, n, false) < 2e-6);
        ladder_check_mixed_rows("sim", i % 2 ? &small_ada : &small_turing, rows, n);
    }
}

static void a_team_may_have_more_blocks_than_a_warp_has_lanes(void **state) {
    (void)state;
    assert_true(plan_for(&turing, 1, 16385).launches[0].grid[0] > 32);
    assert_true(ladder_check_fast("sim", &turing, 1, 16385, true) < 2e-6);
}

// A thread meets a new maximum in tile after tile, and each rescaling would round the same way.
static void errors_do_not_add_up_along_a_slope(void **state) {
    (void)state;
    PlanDevice small = shrunk(turing, 1);
    assert_true(ladder_check_slope("sim", &small, 256 * 8192, 256 * 2.9e-8) < 2e-6);
}

static void check_launch(const PlanDevice *device, const PlanLaunch *launch) {
    assert_in_range(launch->block, 32, 1024);
    assert_int_equal(launch->block % 32, 0);
    assert_in_range(launch->grid[0], 1, INT32_MAX);
    assert_in_range(launch->grid[1], 1, 65535);
    assert_true((int)launch->cluster <= device->cluster_blocks);
    if (!launch->cooperative)
        return;
    // A thread may use 64 of the 65,536 registers, and the driver keeps 1 KiB for each block.
    int by_memory = device->multiprocessor_shared_bytes / (int)(launch->shared + 1024 + 512);
    int resident = MIN(1024 / (int)launch->block, by_memory) * device->multiprocessors;
    assert_true(device->cooperative);
    assert_in_range(launch->grid[0] * launch->grid[1], 1, resident);
    assert_in_range(launch->grid[0], 1, 160);
}

static void every_plan_fits_its_device(void **state) {
    (void)state;
    const PlanDevice blackwell = {120, 170, 1536, 100 << 10, 96 << 20, true, .cluster_blocks = 8};
    const PlanDevice no_waiting = {75, 14, 1024, 64 << 10, 1 << 20, .cooperative = false};
    const PlanDevice *devices[] = {&turing, &ada, &hopper, &blackwell, &no_waiting};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 50000; i++) {
        double bits = g_rand_double_range(random, 0, 30);
        int n = (int)exp2(bits), rows = (int)exp2(g_rand_double_range(random, 0, 30 - bits));
        const PlanDevice *device = devices[i % G_N_ELEMENTS(devices)];
        SoftmaxPlan plan = plan_for(device, rows, n);
        for (int j = 0; j < plan.launch_count; j++)
            check_launch(device, &plan.launches[j]);
    }
}

static void fast_uses_only_what_the_device_has(void **state) {
    (void)state;
    PlanDevice no_waiting = turing;
    no_waiting.cooperative = false;
    assert_string_equal(method_for(&hopper, 8192, 8192), "by_block_2");
    assert_string_equal(method_for(&turing, 8192, 8192), "by_block_8");
    assert_string_equal(method_for(&hopper, 256, 131072), "by_clusters");
    assert_string_equal(method_for(&ada, 256, 131072), "by_chip");
    assert_string_equal(plan_for(&no_waiting, 256, 131072).launches[0].module, "softmax/vector");
    assert_string_equal(method_for(&hopper, 1, 1000000), "by_grid_2");
    assert_string_equal(method_for(&turing, 1, 1000000), "by_grid_8");
    assert_string_equal(method_for(&hopper, 1, 10000000), "by_chip");
    assert_string_equal(method_for(&ada, 1, 10000000), "read_again");
}

static bool sweep_has(const GArray *shapes, int rows, int n) {
    for (unsigned i = 0; i < shapes->len; i++) {
        Shape shape = g_array_index(shapes, Shape, i);
        if (shape.rows == rows && shape.n == n)
            return true;
    }
    return false;
}

static void the_sweep_reaches_every_method_from_both_sides(void **state) {
    (void)state;
    g_autoptr(GArray) shapes = sweep_shapes(&hopper, 1), other = sweep_shapes(&hopper, 2);
    g_autoptr(GHashTable) methods = g_hash_table_new(g_str_hash, g_str_equal);
    int seeded = 0;
    for (unsigned i = 0; i < shapes->len; i++) {
        Shape shape = g_array_index(shapes, Shape, i);
        g_hash_table_add(methods, (void *)method_for(&hopper, shape.rows, shape.n));
        seeded += !sweep_has(other, shape.rows, shape.n);
    }
    assert_int_equal(g_hash_table_size(methods), 17); // only by_block_8 is not for this card
    assert_int_equal(seeded, 12);
    assert_true(sweep_has(shapes, 127, 262147) && sweep_has(shapes, 127, 262149));
}

static void a_shape_past_a_limit_is_refused(void **state) {
    (void)state;
    static const struct {
        const char *kernel;
        int rows, n;
        const char *message;
    } cases[] = {
        {"tree", 1, 0, "at least one row"},
        {"fast", 1 << 30, 1 << 30, "in all"},
        {"on-chip", 1, 131073, "room for 131,072 values"},
        {"on-chip", 65537, 1, "at most 65,536"},
        {"quick", 1, 1, "No built-in kernel"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        PlanDevice device = {.multiprocessors = 4, .cooperative = true};
        SoftmaxPlan plan;
        assert_false(
            softmax_plan(cases[i].kernel, cases[i].rows, cases[i].n, &device, &plan, &error));
        assert_contains(error->message, cases[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_is_right_at_awkward_sizes),
        cmocka_unit_test(every_rung_but_the_first_survives_hard_rows),
        cmocka_unit_test(each_method_is_right_on_turing_and_ada),
        cmocka_unit_test(a_team_may_have_more_blocks_than_a_warp_has_lanes),
        cmocka_unit_test(errors_do_not_add_up_along_a_slope),
        cmocka_unit_test(every_plan_fits_its_device),
        cmocka_unit_test(the_sweep_reaches_every_method_from_both_sides),
        cmocka_unit_test(fast_uses_only_what_the_device_has),
        cmocka_unit_test(a_shape_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
