#include "lua/judge/natives.h"

#include "kernels/base/language.h"
#include "kernels/compile/compiler.h"
#include "kernels/judge/attempt.h"
#include "kernels/worker/entry.h"
#include "lua/convert.h"
#include "lua/judge/array_type.h"
#include "lua/judge/ladder_natives.h"
#include "lua/judge/shelf.h"
#include "lua/layout.h"
#include "lua/numbers/boxes.h"
#include "lua/watchdog.h"

#define SUBMISSION_TYPE "fplab.submission"

static Session *session_of(lua_State *lua) {
    return lua_touserdata(lua, lua_upvalueindex(1));
}

// A call that can fail gives nil, the message, and what kind of failure it was.
static int push_failure(lua_State *lua, GError *owned) {
    lua_pushnil(lua);
    lua_pushstring(lua, owned->message);
    bool unsupported = g_error_matches(owned, SIM_ERROR, SIM_ERROR_UNSUPPORTED);
    bool launch = g_error_matches(owned, SIM_ERROR, SIM_ERROR_LAUNCH);
    lua_pushstring(lua, unsupported ? "unsupported" : launch ? "launch" : NULL);
    session_of(lua)->stopped = g_error_matches(owned, DRIVER_ERROR, DRIVER_WATCHDOG);
    g_error_free(owned);
    return 3;
}

static int push_outcome(lua_State *lua, json_t *owned, GError *failure) {
    watchdog_resume();
    return owned ? convert_push_new(lua, owned) : push_failure(lua, failure);
}

static json_t *module_json(const char *course, const char *name, GError **error) {
    g_autofree char *file = layout_module_file(course, name, error);
    g_autofree char *path = file ? layout_module_path(course, name, file, error) : NULL;
    g_autofree char *text = path ? layout_read(path, file, error) : NULL;
    return text ? json_pack("{ss ss}", "file", file, "source", text) : NULL;
}

static int read_module(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    g_autoptr(GError) error = NULL;
    json_t *module = module_json(session_of(lua)->course, name, &error);
    return convert_push_new(lua,
                            module ?: json_pack("{so}", "error", data_from_text(error->message)));
}

static int push_texts(lua_State *lua, GStrv owned) {
    json_t *list = json_array();
    for (char **text = owned; *text; text++)
        json_array_append_new(list, data_from_text(*text));
    g_strfreev(owned);
    return convert_push_new(lua, list);
}

static int problem_names(lua_State *lua) {
    return push_texts(lua, shelf_names(session_of(lua)->course));
}

static int problem_kernels(lua_State *lua) {
    const Session *session = session_of(lua);
    return push_texts(lua,
                      shelf_kernels(session->course, session->problem, luaL_checkstring(lua, 1)));
}

static const char *problem_folder(const Session *session, const char *inner) {
    g_autofree char *path =
        session->problem ? shelf_path(session->course, session->problem, inner) : NULL;
    return path && layout_holds(session->course, path) ? g_intern_string(path) : NULL;
}

static Submission *check_submission(lua_State *lua) {
    return luaL_checkudata(lua, 1, SUBMISSION_TYPE);
}

// A student's file may include what is in the problem's include/, and so never its solution.
static int open_submission(lua_State *lua) {
    const Session *session = session_of(lua);
    bool of_problem = lua_toboolean(lua, 2);
    KernelRequest *request = convert_decode(lua, 1, &kernel_request_codec);
    request->home = of_problem ? problem_folder(session, NULL) : NULL;
    request->headers = problem_folder(session, "include");
    request->answer = session->problem && request->kernel.own_copy;
    Submission *submission = lua_newuserdatauv(lua, sizeof *submission, 1);
    GError *error = NULL;
    bool found = submission_read(submission, session->job, request, &error);
    luaL_setmetatable(lua, SUBMISSION_TYPE);
    lua_pushvalue(lua, -2); // the request, which must last as long
    lua_setiuservalue(lua, -2, 1);
    if (!found)
        return push_failure(lua, error);
    const KernelFile *file = &submission->file;
    convert_push_new(lua,
                     json_pack("{so so* so* so* ss*}", "name", data_from_text(file->name), "source",
                               data_from_text(file->source), "path", data_from_text(file->path),
                               "entry", data_from_text(file->entry), "module", file->module));
    return 2;
}

static int close_submission(lua_State *lua) {
    submission_clear(check_submission(lua));
    return 0;
}

static json_t *parameter_json(const SimParameter *parameter) {
    static const char *const kinds[] = {"integer", "real", "pointer", "struct"};
    return json_pack("{ss si ss* ss* sb sb sb}", "kind", kinds[parameter->kind], "size",
                     parameter->size, "type", parameter->type, "element", parameter->element,
                     "constant", parameter->constant, "read", parameter->read, "written",
                     parameter->written);
}

static json_t *kernel_json(const SimKernel *kernel) {
    json_t *parameters = json_array();
    for (int i = 0; i < kernel->parameter_count; i++)
        json_array_append_new(parameters, parameter_json(&kernel->parameters[i]));
    return json_pack(
        "{so so so so s{si si si si} sb sb sI}", "entry", data_from_text(kernel->name), "name",
        data_from_text(kernel->written_name), "plain_name", data_from_text(kernel->plain_name),
        "parameters", parameters, "reads", "thread_index", kernel->reads.thread_index, "block_size",
        kernel->reads.block_size, "block_index", kernel->reads.block_index, "grid_size",
        kernel->reads.grid_size, "dynamic_shared", kernel->uses_dynamic_shared, "syncs_grid",
        kernel->syncs_grid, "thread_limit", (json_int_t)kernel->thread_limit);
}

static int list_kernels(lua_State *lua) {
    Submission *submission = check_submission(lua);
    GError *error = NULL;
    watchdog_stop();
    json_t *kernels = submission_compile(submission, &error) ? json_array() : NULL;
    for (int i = 0; kernels && i < sim_module_kernel_count(submission->module); i++)
        json_array_append_new(kernels, kernel_json(sim_module_kernel(submission->module, i)));
    return push_outcome(lua, kernels, error);
}

// The stack is that of pick_kernel.
static int fitness_in_table(const SimKernel *kernel, const void *context) {
    lua_State *lua = (lua_State *)context;
    lua_getfield(lua, 3, kernel->name);
    int fitness = (int)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return fitness;
}

static int pick_kernel(lua_State *lua) {
    const SimModule *module = check_submission(lua)->module;
    EntryFitness *fitness = lua_istable(lua, 3) ? fitness_in_table : NULL;
    GError *error = NULL;
    const SimKernel *kernel = entry_pick(module, lua_tostring(lua, 2), fitness, lua, &error);
    return push_outcome(lua, kernel ? kernel_json(kernel) : NULL, error);
}

static int link_host(lua_State *lua) {
    Submission *submission = check_submission(lua);
    const char *ending = luaL_checkstring(lua, 2);
    GError *error = NULL;
    watchdog_stop();
    bool linked = submission_link(submission, ending, &error);
    return push_outcome(lua, linked ? json_true() : NULL, error);
}

static AttemptArray read_array(lua_State *lua, int list, int number) {
    int top = lua_gettop(lua);
    lua_geti(lua, list, number);
    static const char *const fields[] = {"name", "array", "before", "read_only"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        lua_getfield(lua, top + 1, fields[i]);
    AttemptArray array = {lua_tostring(lua, -4), array_check(lua, -3),
                          lua_isnil(lua, -2) ? NULL : array_check(lua, -2), lua_toboolean(lua, -1)};
    lua_settop(lua, top);
    return array;
}

static int attempt(lua_State *lua) {
    Submission *submission = check_submission(lua);
    AttemptArray arrays[NAMED_BUFFER_LIMIT];
    int count = (int)MIN(luaL_len(lua, 3), NAMED_BUFFER_LIMIT);
    for (int i = 0; i < count; i++)
        arrays[i] = read_array(lua, 3, i + 1);
    const AttemptRequest *request = convert_decode(lua, 2, &attempt_request_codec);
    GError *error = NULL;
    watchdog_stop();
    json_t *report = attempt_run(submission, request, arrays, count, &error);
    json_t *trace = json_object_get(report, "trace");
    if (trace) {
        json_decref(session_of(lua)->trace);
        session_of(lua)->trace = json_incref(trace);
        json_object_set_new(report, "trace", json_true());
    }
    return push_outcome(lua, report, error);
}

static void *describe_place(Device *device, G_GNUC_UNUSED void *data,
                            G_GNUC_UNUSED GError **error) {
    RunReport report = device_report(device);
    return encode(&run_place_codec, &report.place);
}

int natives_on_device(lua_State *lua, DeviceWork work, void *data) {
    const RunOptions *options = convert_decode(lua, 1, &run_options_codec);
    GError *error = NULL;
    watchdog_stop();
    json_t *found = job_on_device(session_of(lua)->job, options, false, work, data, &error);
    return push_outcome(lua, found, error);
}

static int place(lua_State *lua) {
    return natives_on_device(lua, describe_place, NULL);
}

static int attached(lua_State *lua) {
    GBytes *attachment = session_of(lua)->job->attachment;
    size_t size = 0;
    const void *bytes = attachment ? g_bytes_get_data(attachment, &size) : NULL;
    if (size >= sizeof(float))
        *array_push(lua) =
            (Buffer){ELEMENT_F32, size / sizeof(float), .bytes = g_memdup2(bytes, size)};
    watchdog_resume();
    return size >= sizeof(float);
}

static int has_compiler(lua_State *lua) {
    g_auto(Compiler) compiler = {0};
    lua_pushboolean(lua, compiler_find(&compiler, NULL));
    return 1;
}

static int progress(lua_State *lua) {
    Job *job = session_of(lua)->job;
    job->done = luaL_checknumber(lua, 1);
    job->share = luaL_checknumber(lua, 2);
    job_progress(job, job->done, lua_tostring(lua, 3));
    return 0;
}

static void add_functions(lua_State *lua, const luaL_Reg *functions, Session *session) {
    lua_pushlightuserdata(lua, session);
    luaL_setfuncs(lua, functions, 1);
}

void natives_offer(lua_State *lua, Session *session) {
    static const luaL_Reg methods[] = {{"__gc", close_submission}, {"kernels", list_kernels},
                                       {"pick", pick_kernel},      {"link", link_host},
                                       {"attempt", attempt},       {NULL, NULL}};
    static const luaL_Reg functions[] = {{"problem_names", problem_names},
                                         {"problem_kernels", problem_kernels},
                                         {"open", open_submission},
                                         {"place", place},
                                         {"attached", attached},
                                         {"plan", ladder_native_plan},
                                         {"ladder_name", ladder_native_name},
                                         {"softmax_accuracy", ladder_native_accuracy},
                                         {"cpu_loop", ladder_native_cpu_loop},
                                         {"has_compiler", has_compiler},
                                         {"progress", progress},
                                         {NULL, NULL}};
    luaL_newmetatable(lua, SUBMISSION_TYPE);
    add_functions(lua, methods, session);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);

    lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_getfield(lua, -1, "fplab.native");
    add_functions(lua, (const luaL_Reg[]){{"read_module", read_module}, {NULL, NULL}}, session);
    lua_newtable(lua);
    add_functions(lua, functions, session);
    array_type_define(lua);
    lua_setfield(lua, -3, "fplab.native.judge");
    lua_pop(lua, 2);
}
