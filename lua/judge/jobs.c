// The jobs that work on problems. Each starts a Lua state inside the worker, so that a case's
// arrays never leave this process, and lua/fplab/judge/serve.lua answers.
#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/worker/buffer.h"
#include "kernels/worker/kernel_file.h"
#include "kernels/worker/messages.h"
#include "kernels/worker/run_options.h"
#include "lua/convert.h"
#include "lua/judge/natives.h"
#include "lua/judge/shelf.h"
#include "lua/layout.h"
#include "lua/sandbox.h"
#include "lua/translations.h"
#include "lua/watchdog.h"

typedef struct {
    const char *problem; // NULL, in the job "problem", lists them
    const char *course;  // a lesson cannot choose it
} ProblemName;

static const Codec name_codec =
    RECORD(ProblemName, NULL, FIELD(ProblemName, problem), FIELD(ProblemName, course));

typedef struct {
    ProblemName name;
    LIST(const char *) only; // some of "starter", "solution", "right" and "wrong"
    RunOptions options;
} CheckRequest;

static const Codec check_codec =
    RECORD(CheckRequest, NULL, FIELD_INLINE(CheckRequest, name, &name_codec),
           FIELD_LIST(CheckRequest, only, &text_codec),
           FIELD_INLINE(CheckRequest, options, &run_options_codec));

typedef struct {
    ProblemName name;
    KernelRequest file;
    RunOptions options;
    bool lanes; // trace the way to what went wrong
} JudgeRequest;

static const Codec judge_codec =
    RECORD(JudgeRequest, NULL, FIELD_INLINE(JudgeRequest, name, &name_codec),
           FIELD_INLINE(JudgeRequest, file, &kernel_request_codec),
           FIELD_INLINE(JudgeRequest, options, &run_options_codec), FIELD(JudgeRequest, lanes));

// A softmax whose launch, types and sizes are not fixed by a problem. lua/fplab/softmax makes one.
typedef struct {
    ProblemName none;
    KernelRequest file;
    const char *entry;
    RunOptions options;
    ShapeRequest shape;
    int64_t rows, n, keep;
    const BufferRequest *input; // a plain list of numbers may stand for it
    bool attached_input, varied, compare, lanes;
} SoftmaxRequest;

static const Codec values_codec = LIST_OF(&scalar_codec);

static bool read_input(Decoder *decoder, const json_t *json, void *value, GError **error) {
    BufferRequest *input = value;
    if (!json_is_array(json))
        return decode_into(decoder, &buffer_request_codec, json, input, error);
    return json_array_size(json) ? decode_into(decoder, &values_codec, json, &input->values, error)
                                 : decoder_fail(decoder, error, _("has no values"));
}

static const Codec input_codec = {sizeof(BufferRequest), .defaults = &buffer_defaults,
                                  .read = read_input};
static const Codec softmax_codec = RECORD(
    SoftmaxRequest, NULL, FIELD_INLINE(SoftmaxRequest, file, &kernel_request_codec),
    FIELD(SoftmaxRequest, entry), FIELD_INLINE(SoftmaxRequest, options, &run_options_codec),
    FIELD_INLINE(SoftmaxRequest, shape, &shape_request_codec), FIELD(SoftmaxRequest, rows),
    FIELD(SoftmaxRequest, n), FIELD(SoftmaxRequest, keep),
    FIELD_POINTER(SoftmaxRequest, input, &input_codec), FIELD(SoftmaxRequest, attached_input),
    FIELD(SoftmaxRequest, varied), FIELD(SoftmaxRequest, compare), FIELD(SoftmaxRequest, lanes));

G_STATIC_ASSERT((int)WATCHDOG_TOO_SLOW == WORKER_EXIT_LUA_TOO_SLOW &&
                (int)WATCHDOG_TOO_BIG == WORKER_EXIT_LUA_TOO_BIG);

static void give_up(const char *file, int line, int status, void *job) {
    g_autofree char *cause = watchdog_cause(status);
    job_abandon(job, file ? g_strdup_printf("%s:%d: %s", file, line, cause) : cause);
}

typedef struct {
    const json_t *reply;
    const char *error, *file;
    int line;
} Answer;

static const Codec answer_codec = RECORD(Answer, NULL, FIELD(Answer, reply), FIELD(Answer, error),
                                         FIELD(Answer, file), FIELD(Answer, line));

// Loading our library is a third of a small job, so the worker makes the next job's state while it
// waits. No problem's code has run in that state.
static struct {
    lua_State *lua;
    const Catalogue *catalogue;
    Session session;
} next;

static void make_next_state(void) {
    next.lua = sandbox_new(NULL, next.catalogue);
    natives_offer(next.lua, &next.session);
}

static void load_next_state(void) {
    next.session = (Session){0};
    make_next_state();
    g_autoptr(json_t) request = json_pack("{ss}", "job", "load");
    json_decref(sandbox_call(next.lua, "fplab.judge.serve", request));
}

static lua_State *take_state(const Catalogue *catalogue) {
    if (catalogue != next.catalogue)
        g_clear_pointer(&next.lua, lua_close);
    next.catalogue = catalogue;
    if (!next.lua)
        make_next_state();
    return g_steal_pointer(&next.lua);
}

static json_t *ask_lua(Session given, const Catalogue *catalogue, GError **error) {
    lua_State *lua = take_state(catalogue);
    next.session = given;
    Session *session = &next.session;
    session->job->when_idle = load_next_state;
    watchdog_start(lua, give_up, session->job);
    watchdog_resume();
    g_autoptr(json_t) json = sandbox_call(lua, "fplab.judge.serve", session->job->description);
    lua_close(lua); // a finaliser of the problem's own may run
    watchdog_stop();
    g_autoptr(json_t) trace = session->trace;
    json_t *reply = json_object_get(json, "reply");
    if (json_object_get(reply, "trace"))
        json_object_set(reply, "trace", trace);
    g_autodecoded Answer *answer = decode(&answer_codec, json, error);
    if (!answer || answer->reply)
        return answer ? json_incref((json_t *)answer->reply) : NULL;
    if (answer->file)
        fail(error, "%s:%d: %s", answer->file, answer->line, answer->error);
    else
        g_set_error_literal(error, session->stopped ? DRIVER_ERROR : FPLAB_ERROR,
                            session->stopped ? DRIVER_WATCHDOG : 0, answer->error);
    return NULL;
}

// Each request begins with a ProblemName.
static json_t *run_in_lua(Job *job, const void *request, GError **error) {
    const ProblemName *name = request;
    g_autofree char *asked =
        job->folder ? layout_course_around(job->folder) : g_strdup(name->course);
    g_autofree char *course = name->problem ? shelf_course_with(asked, name->problem, error)
                                            : g_strdup(asked) ?: paths_data("lessons");
    const Catalogue *catalogue;
    if (!course || !translations_read(course, &catalogue, error))
        return NULL;
    return ask_lua((Session){job, course, .problem = name->problem}, catalogue, error);
}

static const JobKind judge_job = {"judge", &judge_codec, run_in_lua};
JOB_REGISTER(judge_job)
static const JobKind problem_job = {"problem", &name_codec, run_in_lua};
JOB_REGISTER(problem_job)
static const JobKind check_job = {"check-problem", &check_codec, run_in_lua};
JOB_REGISTER(check_job)
static const JobKind softmax_job = {"softmax", &softmax_codec, run_in_lua};
JOB_REGISTER(softmax_job)
