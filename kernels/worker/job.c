#include "kernels/worker/job.h"

#include "kernels/base/language.h"
#include "kernels/float/quantity.h"
#include "kernels/gpu/driver.h"
#include "kernels/worker/job_clock.h"
#include "kernels/worker/messages.h"

#include <unistd.h>

// The jobs of one page follow each other more closely than this.
enum { IDLE_MS = 5 };

static GSList *kinds;

void job_register(const JobKind *kind) {
    kinds = g_slist_prepend(kinds, (JobKind *)kind);
}

static JobDescription *decode_as(const JobKind *kind, const json_t *json, GError **error) {
    const Field fields[] = {FIELD(JobDescription, job),
                            FIELD(JobDescription, timeout),
                            FIELD(JobDescription, run),
                            FIELD_INLINE(JobDescription, request, kind->codec),
                            {0}};
    Codec codec = {sizeof(JobDescription) + kind->codec->size, .fields = fields};
    JobDescription *description = decode(&codec, json, error);
    if (description) {
        description->kind = kind;
        description->timeout = description->timeout > 0 ? description->timeout : 0;
    }
    return description;
}

JobDescription *job_decode(const json_t *json, GError **error) {
    const char *name = json_string_value(json_object_get(json, "job")) ?: "";
    for (GSList *link = kinds; link; link = link->next) {
        const JobKind *kind = link->data;
        if (g_str_equal(kind->name, name))
            return decode_as(kind, json, error);
    }
    fail(error, _("There is no job called `%.40s`."), name);
    return NULL;
}

json_t *job_run(Job *job, const json_t *json, GError **error) {
    g_autodecoded JobDescription *description = job_decode(json, error);
    if (!description)
        return NULL;
    job->description = json;
    job->share = 1;
    job_clock_start(job, description->timeout);
    json_t *result = description->kind->run(job, description->request, error);
    job_clock_stop(job);
    return result;
}

static json_t *answer(Job *job, const json_t *message) {
    g_autoptr(GError) error = NULL;
    g_autodecoded WorkerOrder *order = decode(&worker_order_codec, message, &error);
    job->folder = order ? order->folder : NULL;
    g_autoptr(json_t) result = order ? job_run(job, order->job, &error) : NULL;
    WorkerReply reply = {.result = result,
                         .error = result ? NULL : error->message,
                         .stopped = g_error_matches(error, DRIVER_ERROR, DRIVER_WATCHDOG),
                         .spoiled = driver_spoiled()};
    return encode(&worker_reply_codec, &reply);
}

void job_abandon(Job *job, const char *message) {
    if (job->parent)
        channel_send(job->parent, encode(&worker_reply_codec, &(WorkerReply){.error = message}));
    _exit(1);
}

void job_serve(Channel *parent, GBytes *attachment) {
    void (*when_idle)(void) = NULL;
    for (;;) {
        g_autoptr(json_t) message = NULL;
        ChannelStatus status = channel_receive(parent, when_idle ? IDLE_MS : -1, &message);
        if (status == CHANNEL_WAITING && when_idle) {
            when_idle();
            when_idle = NULL;
            continue;
        }
        if (status != CHANNEL_MESSAGE)
            return;
        Job job = {.parent = parent, .attachment = attachment, .when_idle = when_idle};
        g_autoptr(json_t) reply = answer(&job, message);
        if (!channel_send(parent, reply))
            return;
        when_idle = job.when_idle;
    }
}

bool job_check_range(const char *field, int64_t value, int64_t low, int64_t high, GError **error) {
    if (value >= low && value <= high)
        return true;
    g_autofree char *least = count_text(low), *most = count_text(high);
    return fail(error, _("`%s` must be a whole number from %s to %s."), field, least, most);
}
