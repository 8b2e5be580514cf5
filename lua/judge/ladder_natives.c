#include "lua/judge/ladder_natives.h"

#include "kernels/ladder/softmax_reference.h"
#include "kernels/worker/ladder_run.h"
#include "kernels/worker/run_options.h"
#include "kernels/worker/transfer_timing.h"
#include "lua/convert.h"
#include "lua/judge/array_type.h"
#include "lua/judge/natives.h"
#include "lua/watchdog.h"

typedef struct {
    const char *kernel;
    int rows, n;
} WantedPlan;

// As a GivenLaunch.
static json_t *launch_json(const PlanLaunch *launch) {
    static const char *const arrays[] = {"x", "y", "scratch"};
    json_t *args = json_array();
    for (int i = 0; i < launch->argument_count; i++) {
        PlanArgument argument = launch->arguments[i];
        json_array_append_new(args, argument.kind == PLAN_INT ? json_integer(argument.value)
                                                              : json_string(arrays[argument.kind]));
    }
    return json_pack("{ss ss s[iii] si si si sb so}", "module", launch->module, "entry",
                     launch->entry, "grid", launch->grid[0], MAX(launch->grid[1], 1),
                     MAX(launch->grid[2], 1), "block", launch->block, "shared", launch->shared,
                     "cluster", launch->cluster, "cooperative", launch->cooperative, "args", args);
}

static void *plan_on(Device *device, void *data, GError **error) {
    const WantedPlan *request = data;
    PlanDevice limits = softmax_plan_device(device);
    SoftmaxPlan plan;
    if (!softmax_plan(request->kernel, request->rows, request->n, &limits, &plan, error))
        return NULL;
    json_t *launches = json_array();
    for (int i = 0; i < plan.launch_count; i++)
        json_array_append_new(launches, launch_json(&plan.launches[i]));
    return json_pack("{so sI}", "launches", launches, "scratch_bytes",
                     (json_int_t)plan.scratch_bytes);
}

int ladder_native_plan(lua_State *lua) {
    WantedPlan request = {luaL_checkstring(lua, 2), (int)luaL_checkinteger(lua, 3),
                          (int)luaL_checkinteger(lua, 4)};
    return natives_on_device(lua, plan_on, &request);
}

int ladder_native_name(lua_State *lua) {
    const SoftmaxKernel *kernel = softmax_kernels;
    while (kernel->name && g_strcmp0(kernel->module, lua_tostring(lua, 1)) != 0)
        kernel++;
    lua_pushstring(lua, kernel->name);
    return 1;
}

int ladder_native_accuracy(lua_State *lua) {
    lua_pushnumber(lua, softmax_accuracy((size_t)luaL_checkinteger(lua, 1)));
    return 1;
}

int ladder_native_cpu_loop(lua_State *lua) {
    const Buffer *x = array_check(lua, 1), *y = array_check(lua, 2);
    size_t n = (size_t)luaL_checkinteger(lua, 3);
    watchdog_stop();
    double start = host_microseconds();
    softmax_cpu_loop(x->bytes, y->bytes, x->count / n, n);
    lua_pushnumber(lua, host_microseconds() - start);
    watchdog_resume();
    return 1;
}
