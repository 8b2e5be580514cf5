#include "tests/support/ladder.h"

#include "kernels/worker/ladder_run.h"
#include "tests/support/scratch.h"

#include <math.h>

typedef struct {
    const char *kernel;
    int rows, n;
    bool again;
    float *x, *y;
    double error;
    const PlanDevice *limits;
} Case;

static void judge(const Device *device, Case *c, const float *x, const float *y) {
    OutputComparison check = ladder_compare(x, y, c->rows, c->n);
    if (device->findings.count)
        fail_msg("%s, %d x %d: %s", c->kernel, c->rows, c->n,
                 device->findings.items[0].found.message);
    if (check.missed_rows)
        fail_msg("%s, %d x %d: y[%zu] is %.9g, not %.9g", c->kernel, c->rows, c->n,
                 check.tightest.index, check.tightest.actual, check.tightest.expected.value);
    c->error = fmax(c->error, check.worst.error);
}

static bool relaunch(const LadderRun *run, const float *x, float *y, GError **error) {
    return device_write(run->device, run->x, x, run->bytes, true, error) &&
           device_launch(run->device, run->launches, run->launch_count, error) &&
           device_read(run->device, run->y, y, run->bytes, error);
}

// The values in between would show anything stale in the scratch memory.
static bool check_again(const LadderRun *run, Case *c, GError **error) {
    g_autofree float *other = g_malloc(run->bytes), *y = g_malloc(run->bytes);
    for (size_t i = 0; i < run->bytes / sizeof *y; i++)
        other[i] = -c->x[i] / 2;
    if (!relaunch(run, other, y, error))
        return false;
    judge(run->device, c, other, y);
    if (!relaunch(run, c->x, y, error))
        return false;
    assert_int_equal(memcmp((void *)y, (void *)c->y, run->bytes), 0);
    return true;
}

static void *run_case(Device *device, void *data, GError **error) {
    Case *c = data;
    LadderRun run = {0};
    PlanDevice limits = c->limits ? *c->limits : softmax_plan_device(device);
    SoftmaxPlan plan;
    if (!softmax_plan(c->kernel, c->rows, c->n, &limits, &plan, error) ||
        !ladder_run(device, &plan, c->x, c->y, (size_t)c->rows * c->n, &run, error))
        return NULL;
    judge(device, c, c->x, c->y);
    return !c->again || check_again(&run, c, error) ? c : NULL;
}

static void run_on(const char *device, Case *c) {
    DeviceSettings settings = {g_str_equal(device, "gpu") ? DEVICE_GPU : DEVICE_SIM, .seed = 1};
    g_autoptr(GError) error = NULL;
    if (!device_run(&settings, run_case, c, &error))
        fail_msg("%s, %d x %d: %s", c->kernel, c->rows, c->n, error->message);
}

static double check_random_rows(const char *device, Case c) {
    size_t count = (size_t)c.rows * c.n;
    g_autofree float *x = g_new(float, count), *y = g_new(float, count);
    c.x = x;
    c.y = y;
    g_autoptr(GRand) random = g_rand_new_with_seed(c.n);
    for (size_t i = 0; i < count; i++)
        x[i] = (float)(g_rand_int(random) * 0x1p-32 * 10);
    run_on(device, &c);
    return c.error;
}

double ladder_check(const char *device, const char *kernel, int rows, int n, bool again) {
    return check_random_rows(device, (Case){kernel, rows, n, .again = again});
}

double ladder_check_fast(const char *device, const PlanDevice *limits, int rows, int n,
                         bool again) {
    return check_random_rows(device, (Case){"fast", rows, n, again, .limits = limits});
}

double ladder_check_slope(const char *device, const PlanDevice *limits, int n, double height) {
    g_autofree float *x = g_new(float, n), *y = g_new(float, n);
    for (int i = 0; i < n; i++)
        x[i] = i < n / 8 ? 0 : (float)(height * (n - i) / n);
    Case c = {"fast", 1, n, .x = x, .y = y, .limits = limits};
    run_on(device, &c);
    return c.error;
}

typedef struct {
    int masked, count; // so many -inf, then `count` values
    float values[5], expected[5];
} HardRow;

static const HardRow hard_rows[] = {
    {2048, 2, {0, 1}, {0.26894142F, 0.73105858F}},
    {0, 5, {0}, {0.2F, 0.2F, 0.2F, 0.2F, 0.2F}},
    {0, 3, {-300, -301, -302}, {0.66524096F, 0.24472847F, 0.09003057F}},
    {0, 2, {1e11F, 1e11F}, {0.5F, 0.5F}},
    {0, 2, {-0x1.fffffep127F, -0x1.fffffep127F}, {0.5F, 0.5F}},
    {0, 2, {-0x1.fffffep127F, 0x1.fffffep127F}, {0, 1}},
    {3, 1, {-INFINITY}, {NAN}},
    {0, 3, {1, NAN, 2}, {NAN, NAN, NAN}},
    {0, 3, {1, INFINITY, 2}, {NAN, NAN, NAN}},
};

static void check_hard_row(const char *device, const char *kernel, const HardRow *row, int n) {
    g_autofree float *x = g_new(float, n), *y = g_new(float, n);
    int start = n - row->count;
    for (int i = 0; i < n; i++)
        x[i] = i < start ? -INFINITY : row->values[i - start];
    run_on(device, &(Case){kernel, 1, n, .x = x, .y = y});
    for (int i = 0; i < n; i++) {
        float expected = i < start ? 0 * row->expected[0] : row->expected[i - start];
        if (isnan(expected) ? !isnan(y[i]) : !(fabsf(y[i] - expected) <= 4e-7F * expected))
            fail_msg("%s: value %d of %d is %.9g, not %.9g", kernel, i, n, y[i], expected);
    }
}

void ladder_check_hard_rows(const char *device, const char *kernel, int n) {
    for (size_t i = 0; i < G_N_ELEMENTS(hard_rows); i++) {
        const HardRow *row = &hard_rows[i];
        check_hard_row(device, kernel, row, n ? n : row->masked + row->count);
    }
}

void ladder_check_mixed_rows(const char *device, const PlanDevice *limits, int rows, int n) {
    size_t count = (size_t)rows * n;
    g_autofree float *x = g_new(float, count), *y = g_new(float, count);
    g_autoptr(GRand) random = g_rand_new_with_seed(n);
    for (int row = 0; row < rows; row++) {
        const HardRow *hard = &hard_rows[(row + n) % G_N_ELEMENTS(hard_rows)];
        int taken = MIN(hard->count, n), start = g_rand_int_range(random, 0, n - taken + 1);
        for (int i = 0; i < n; i++)
            x[(size_t)row * n + i] =
                i >= start && i < start + taken ? hard->values[i - start] : -INFINITY;
    }
    run_on(device, &(Case){"fast", rows, n, .x = x, .y = y, .limits = limits});
}
