// How `fast` picks a team for a row. The limits come from the device. The sizes that are written
// here were the winners of sweeps on an H200.
#include "kernels/ladder/plan_parts.h"

enum {
    WARP = 32,
    SMALL_BLOCK = 128,
    LARGE_BLOCK = 1024, // a multiprocessor has the registers for this many of the grid's threads
    LANES_ROW_LIMIT = 128,
    BLOCK_ROW_LIMIT = 16384,
    CLUSTER_BLOCK_LIMIT = 512,
    TEAM_LIMIT = 160, // the mailboxes that one warp can watch
    MAILBOX_BYTES = 128,
    GRID_Y_LIMIT = 65535,
};

// The warps that hold a row's quads, at `quads` a thread.
static int warps_for(const PlanRequest *request, int quads) {
    return plan_cover(MAX(request->n / 4, 1), quads * WARP);
}

// Whether the whole input is at most `values` for each multiprocessor.
static bool is_within(const PlanRequest *request, int values) {
    return request->rows * request->n <= values * request->device->multiprocessors;
}

// So little work that the time is mostly waiting, and more threads with less each are quicker.
static bool is_light(const PlanRequest *request) {
    return is_within(request, 8192);
}

// How many values ahead the cache is told to fetch. That pays only on an input larger than it.
static int ahead(const PlanRequest *request) {
    int cached = request->device->cache_bytes / (int)sizeof(float);
    return request->rows * request->n > cached ? cached / 12 : 0;
}

// Chooses a module, in its build for Ampere's warp reductions where the device has them.
#define BEST_BUILD(request, name)                                                                  \
    ((request).device->capability >= 80 ? name ".arch-compute_80" : (name))

static int log2_of_lanes(int n, int values_a_lane) {
    return (int)g_bit_storage(2 * plan_cover(n, values_a_lane) - 1) - 1;
}

static void by_lanes(PlanRequest request) {
    request.module = "softmax/fast_lanes";
    int shift = log2_of_lanes(request.n, 4), each = is_within(&request, 12288) ? 1 : 2;
    bool middling = request.n % 4 == 0 && each == 1 && !is_within(&request, 2048);
    int threads = middling ? 2 * SMALL_BLOCK : SMALL_BLOCK; // fewer blocks start sooner
    const char *entry = request.n % 4 ? "by_lanes_odd" : each == 1 ? "by_lanes_1" : "by_lanes_2";
    int blocks = plan_cover(request.rows, each * threads >> shift);
    PlanLaunch *launch = plan_launch(&request, entry, blocks, threads, "xyrn");
    plan_pass(launch, shift);
    if (each == 2)
        plan_pass(launch, ahead(&request));
}

static void by_tile(PlanRequest request) {
    request.module = "softmax/fast_tile";
    int each = request.n < 8 ? 8 : 16, lanes = 1 << log2_of_lanes(request.n, each);
    int threads = MAX(SMALL_BLOCK, WARP * lanes), at_once = threads / lanes;
    int tile_rows = threads * each / request.n / at_once * at_once;
    PlanLaunch *launch =
        plan_launch(&request, "by_tile", plan_cover(request.rows, tile_rows), threads, "xyrn");
    launch->shared = (unsigned)(tile_rows * request.n) * sizeof(float);
    plan_pass(launch, tile_rows);
    plan_pass(launch, ahead(&request));
}

static void by_warp(PlanRequest request) {
    request.module = BEST_BUILD(request, "softmax/fast");
    const char *entry = warps_for(&request, 1) == 1   ? "by_warp_1"
                        : warps_for(&request, 2) == 1 ? "by_warp_2"
                                                      : "by_warp_4";
    plan_launch(&request, entry, plan_cover(request.rows, SMALL_BLOCK / WARP), SMALL_BLOCK, "xyrn");
}

static void short_rows(PlanRequest request) {
    bool odd = request.n % 4 != 0;
    bool few = request.rows <= WARP * request.device->multiprocessors;
    bool wide = request.n > (request.rows <= SMALL_BLOCK / WARP ? 8 : 16);
    if ((wide && few) || (request.n > 64 && odd && is_within(&request, 16384)))
        by_warp(request);
    else if (!odd || is_light(&request))
        by_lanes(request);
    else
        by_tile(request);
}

// Fails unless two blocks share a multiprocessor, so that one can load while the other computes.
static bool by_block(PlanRequest request, int quads) {
    int threads = WARP * warps_for(&request, quads);
    if (threads > MIN(request.device->multiprocessor_threads / 2, LARGE_BLOCK))
        return false;
    request.module = BEST_BUILD(request, "softmax/fast");
    const char *entry = quads == 2 ? "by_block_2" : "by_block_8";
    plan_pass(plan_launch(&request, entry, request.rows, threads, "xyn"), ahead(&request));
    return true;
}

// A cluster has many small blocks, so that each multiprocessor works on several rows.
static bool by_cluster(PlanRequest request) {
    int quads = request.n <= 32768 && is_within(&request, 16384) ? 2 : 8;
    int warps = warps_for(&request, quads);
    int team = MIN(plan_cover(warps, SMALL_BLOCK / WARP), request.device->cluster_blocks);
    if (team == 0 || WARP * plan_cover(warps, team) > CLUSTER_BLOCK_LIMIT)
        return false;
    request.module = "softmax/fast_cluster";
    bool all_at_once = is_within(&request, 32768);
    const char *entry = quads == 2 ? "by_cluster_2" : all_at_once ? "by_cluster_8" : "by_clusters";
    PlanLaunch *launch = plan_launch(&request, entry, team, WARP * plan_cover(warps, team), "xyrn");
    int layers = plan_cover(request.rows, GRID_Y_LIMIT);
    launch->grid[1] = plan_cover(request.rows, layers);
    launch->grid[2] = layers;
    launch->cluster = team;
    if (!all_at_once)
        plan_pass(launch, ahead(&request));
    return true;
}

static void make_teams(const PlanRequest *request, PlanLaunch *launch, int teams) {
    launch->grid[1] = teams;
    launch->cooperative = true;
    request->plan->scratch_bytes = (size_t)request->rows * launch->grid[0] * MAILBOX_BYTES;
}

// Blocks for each row, if `sharing` of them fit on a multiprocessor; or else 0.
static int grid_team(const PlanRequest *request, int warps, int sharing) {
    // A small team meets sooner, so a large one is only for a row that needs it.
    int most = sharing == 1 && warps <= 64 * WARP ? 64 : TEAM_LIMIT;
    int team = MIN(sharing * request->device->multiprocessors / request->rows, most);
    return team > 0 && sharing * WARP * plan_cover(warps, team) <= LARGE_BLOCK ? team : 0;
}

// Fails unless the registers hold all the rows at once. With more to read, two blocks share a
// multiprocessor, so that one can load while the other waits.
static bool by_grid(PlanRequest request) {
    static const struct {
        const char *entry;
        int quads, sharing[3]; // the best first
    } kernels[] = {{"by_grid_2", 2, {1, 2, 4}},
                   {"by_grid_4", 4, {2, 4, 1}},
                   {"by_grid_5", 5, {2, 4, 1}},
                   {"by_grid_8", 8, {4, 2, 1}}};
    request.module = BEST_BUILD(request, "softmax/fast_grid");
    for (size_t i = 0; request.device->cooperative && i < G_N_ELEMENTS(kernels); i++) {
        int warps = warps_for(&request, kernels[i].quads), team = 0;
        for (int j = 0; j < 3 && team == 0; j++)
            team = grid_team(&request, warps, kernels[i].sharing[j]);
        if (team == 0)
            continue;
        int threads = WARP * plan_cover(warps, team);
        PlanLaunch *launch = plan_launch(&request, kernels[i].entry, team, threads, "xysn");
        plan_pass(launch, is_within(&request, 24000)); // past that, the wait is too short for it
        make_teams(&request, launch, request.rows);
        return true;
    }
    return false;
}

// The rest is for fast_long.cu, whose threads hold 8 quads, and keep tiles of 2 in shared memory.
enum { HELD_QUADS = 8, TILE_QUADS = 2, QUAD_BYTES = 16 };

static int tiles_that_fit(const PlanDevice *device, int threads) {
    enum { SET_ASIDE = 2048 }; // for the driver, and the kernel's own variables
    int bytes = device->multiprocessor_shared_bytes / (LARGE_BLOCK / threads) - SET_ASIDE;
    return bytes / (threads * TILE_QUADS * QUAD_BYTES);
}

static int quads_on_chip(int threads, int tiles) {
    return threads * (HELD_QUADS + tiles * TILE_QUADS);
}

static void by_chip(PlanRequest request, int threads, int team, int teams) {
    enum { SCALING = 256 };
    request.module = BEST_BUILD(request, "softmax/fast_long");
    int quads = request.n / 4, kept = 0;
    while (kept < tiles_that_fit(request.device, threads) &&
           quads_on_chip(team * threads, kept) < quads)
        kept++;
    PlanLaunch *launch = plan_launch(&request, "by_chip", team, threads, "xysrn");
    launch->shared = kept * threads * TILE_QUADS * QUAD_BYTES;
    plan_pass(launch, kept);
    make_teams(&request, launch, teams);

    int done = quads_on_chip(team * threads, kept);
    if (done >= quads)
        return;
    launch =
        plan_launch(&request, "read_again", plan_cover(quads - done, SCALING), SCALING, "xysn");
    launch->grid[1] = request.rows;
    plan_pass(launch, done);
}

// Several teams of small blocks are best, since one can load while another waits. They leave some
// of the shared memory to the L1 cache. A row that is too long for that gets the whole chip.
static bool long_rows(PlanRequest request) {
    enum { MODEST_TILES = 4 };
    const PlanDevice *device = request.device;
    if (!device->cooperative)
        return false;
    for (int threads = 256; threads <= LARGE_BLOCK; threads *= 2) {
        int tiles = MIN(tiles_that_fit(device, threads), MODEST_TILES);
        int needed = plan_cover(request.n / 4, quads_on_chip(threads, tiles));
        int blocks = device->multiprocessors * (LARGE_BLOCK / threads);
        int teams = MIN(blocks / needed, request.rows);
        if (teams > 0 && needed <= TEAM_LIMIT && (teams > 1 || threads == LARGE_BLOCK)) {
            by_chip(request, threads, MIN(blocks / teams, TEAM_LIMIT), teams);
            return true;
        }
    }
    by_chip(request, LARGE_BLOCK, MIN(device->multiprocessors, TEAM_LIMIT), 1);
    return true;
}

static bool one_block_is_best(const PlanRequest *request) {
    return request->n <= 4096 || request->rows > request->device->multiprocessors * 3 / 4;
}

// A cluster meets sooner than a grid, but it cannot spread a few long rows over the whole chip.
static bool cluster_is_best(const PlanRequest *request) {
    return request->n <= 32768 || !is_within(request, request->n <= 65536 ? 16384 : 26500);
}

bool plan_fast(PlanRequest request) {
    int n = request.n;
    if (n <= LANES_ROW_LIMIT) {
        short_rows(request);
        return true;
    }
    if (warps_for(&request, 4) == 1) {
        by_warp(request);
        return true;
    }
    return (one_block_is_best(&request) && by_block(request, 2)) ||
           (cluster_is_best(&request) && by_cluster(request)) ||
           (n <= BLOCK_ROW_LIMIT && by_block(request, 8)) || by_grid(request) ||
           by_cluster(request) || long_rows(request);
}
