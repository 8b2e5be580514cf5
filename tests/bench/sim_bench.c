// The simulator's speed and size, with the race check on, against plain C in processor time.
#include "kernels/sim/sim.h"
#include "tests/support/snippet.h"

#include <math.h>
#include <sys/resource.h>
#include <time.h>

enum { SOFTMAX_N = 1000000, SIDE = 512, LARGE_N = 1 << 24, RUNS = 5, MEGABYTE_TARGET = 350 };

// A kernel takes its inputs, its output, and n.
typedef struct {
    const char *title, *file, *entry;
    void (*plain)(const float *x, float *y);
    int inputs, count, n;
    SimLaunch launch;
    double tolerance, target; // no target if 0
} Trial;

static double seconds_since(clock_t start) {
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static void plain_softmax(const float *x, float *y) {
    float top = -INFINITY, sum = 0;
    for (int i = 0; i < SOFTMAX_N; i++)
        top = x[i] > top ? x[i] : top;
    for (int i = 0; i < SOFTMAX_N; i++)
        sum += y[i] = expf(x[i] - top);
    for (int i = 0; i < SOFTMAX_N; i++)
        y[i] /= sum;
}

// In the order of loops that suits the processor's caches, which is several times the faster.
static void plain_product(const float *x, float *y) {
    for (int row = 0; row < SIDE; row++)
        for (int k = 0; k < SIDE; k++)
            for (int column = 0; column < SIDE; column++)
                y[row * SIDE + column] += x[row * SIDE + k] * x[k * SIDE + column];
}

static void plain_sum(const float *x, float *y) {
    for (int i = 0; i < LARGE_N; i++)
        y[i] += x[i];
}

// Everything that a run needs is timed: parsing, making the buffers, and the launch.
static double time_simulator(const Trial *trial, const char *ptx, const float *x,
                             const float *expected, int64_t *instructions) {
    clock_t start = clock();
    g_autoptr(SimModule) module = sim_module_parse(ptx, NULL);
    g_autoptr(SimMemory) memory = sim_memory_new();
    size_t bytes = trial->count * sizeof *x;
    uint64_t buffers[3];
    void *arguments[4];
    for (int b = 0; b <= trial->inputs; b++) {
        buffers[b] =
            snippet_buffer(memory, "buffer", bytes, b < trial->inputs || trial->plain == plain_sum);
        arguments[b] = &buffers[b];
        if (b < trial->inputs)
            memcpy(sim_memory_bytes(memory, buffers[b]), x, bytes);
    }
    arguments[trial->inputs + 1] = (void *)&trial->n;
    SimLaunch launch = trial->launch;
    launch.arguments = arguments;
    g_autoptr(SimResult) result =
        sim_launch(sim_module_find(module, trial->entry), memory, &launch, NULL);
    double seconds = seconds_since(start);
    if (!result || !result->finished || !result->race_checked || result->finding_count)
        g_error("%s did not run cleanly", trial->entry);
    const float *y = sim_memory_bytes(memory, buffers[trial->inputs]);
    for (int i = 0; i < trial->count; i++)
        if (!(fabsf(y[i] - expected[i]) <= trial->tolerance * expected[i]))
            g_error("%s: value %d is wrong", trial->entry, i);
    *instructions = result->counts.instructions;
    return seconds;
}

static bool meets_target(const Trial *trial) {
    g_autofree char *ptx = NULL;
    if (!g_file_get_contents(trial->file, &ptx, NULL, NULL))
        g_error("run this from the root of the tree");
    g_autofree float *x = g_new(float, trial->count), *y = g_new(float, trial->count);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < trial->count; i++)
        x[i] = (float)g_rand_int_range(random, 0, 100) / 10;
    double plain = INFINITY, simulated = INFINITY;
    int64_t instructions = 0;
    for (int run = 0; run < RUNS; run++) {
        memset(y, 0, trial->count * sizeof *y);
        clock_t start = clock();
        trial->plain(x, y);
        plain = fmin(plain, seconds_since(start));
        simulated = fmin(simulated, time_simulator(trial, ptx, x, y, &instructions));
    }
    printf("%s: %.0f ms, %.0f million warp instructions a second\n", trial->title, 1e3 * simulated,
           (double)instructions / simulated / 1e6);
    printf("  %.1f times plain C, which takes %.2f ms", simulated / plain, 1e3 * plain);
    printf(trial->target ? " (target: %.0f)\n" : "\n", trial->target);
    return !trial->target || simulated / plain <= trial->target;
}

int main(void) {
    // The plain softmax's sum is as rough as its tolerance.
    static const Trial trials[] = {
        {"tree at N = 1,000,000",
         "assets/ptx/softmax/tree.ptx",
         "softmax",
         plain_softmax,
         1,
         SOFTMAX_N,
         SOFTMAX_N,
         {.block = {.x = 1024}, .dynamic_shared = sizeof(float[1024])},
         1e-2,
         15},
        {"a tiled 512 x 512 x 512 product",
         "tests/sim/kernels/speed.ptx",
         "tiled_product",
         plain_product,
         2,
         SIDE * SIDE,
         SIDE,
         {.grid = {SIDE / 16, SIDE / 16, 1}, .block = {16, 16, 1}},
         1e-5,
         25},
        {"y += x in 16,777,216 threads",
         "tests/sim/kernels/speed.ptx",
         "add_in_place",
         plain_sum,
         1,
         LARGE_N,
         LARGE_N,
         {.grid = {.x = LARGE_N / 256}, .block = {.x = 256}},
         0,
         0},
    };
    bool met = true;
    for (size_t t = 0; t < G_N_ELEMENTS(trials); t++)
        met &= meets_target(&trials[t]);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double megabytes = (double)usage.ru_maxrss / 1024;
    printf("peak resident memory: %.0f MB, of which 256 are arrays (target: %d)\n", megabytes,
           MEGABYTE_TARGET);
    return !met || megabytes > MEGABYTE_TARGET;
}
