#include "kernels/worker/worker.h"

#include "kernels/base/language.h"
#include "kernels/float/quantity.h"
#include "kernels/worker/job.h"
#include "kernels/worker/messages.h"

#include <signal.h>
#include <sys/wait.h>

struct Worker {
    Child child;
    bool busy;
    WorkerReply *latest; // the last with progress, or NULL
    double timeout;
    GBytes *attachment;
};

Worker *worker_new(void) {
    Worker *worker = g_new0(Worker, 1);
    worker->child.kept = true;
    return worker;
}

static void become_idle(Worker *worker) {
    worker->busy = false;
    g_clear_pointer(&worker->latest, decoded_free);
}

void worker_free(Worker *worker) {
    if (!worker)
        return;
    worker_cancel(worker);
    child_stop(&worker->child);
    g_clear_pointer(&worker->attachment, g_bytes_unref);
    g_free(worker);
}

void worker_attach(Worker *worker, GBytes *bytes) {
    worker_cancel(worker);
    child_stop(&worker->child);
    g_clear_pointer(&worker->attachment, g_bytes_unref);
    worker->attachment = g_bytes_ref(bytes);
}

static GBytes *inherited_attachment; // how it reaches the forked process

static void serve(Channel *parent) {
    job_serve(parent, inherited_attachment);
}

void worker_cancel(Worker *worker) {
    if (worker->busy)
        child_stop(&worker->child);
    become_idle(worker);
}

bool worker_submit(Worker *worker, const json_t *job, const char *folder, GError **error) {
    worker_cancel(worker);
    // JSON would hold another name, and so allow another folder.
    if (folder && !g_utf8_validate(folder, -1, NULL))
        return fail(error, _("Kernels cannot run from a folder whose name is not UTF-8."));
    g_autodecoded JobDescription *description = job_decode(job, error);
    if (!description)
        return false;
    g_autoptr(json_t) order = encode(&worker_order_codec, &(WorkerOrder){job, folder});
    // A warm process may have died while idle; then one new one is tried.
    if (!worker->child.channel || !channel_send(worker->child.channel, order)) {
        child_stop(&worker->child);
        inherited_attachment = worker->attachment;
        if (!child_start(&worker->child, serve, error))
            return false;
        g_autofree char *limit = bytes_text(CHANNEL_MESSAGE_LIMIT);
        if (!channel_send(worker->child.channel, order))
            return fail(error, _("The kernel's input is larger than the limit of %s."), limit);
    }
    worker->timeout = description->timeout;
    worker->busy = true;
    return true;
}

static WorkerStatus report_death(Worker *worker, GError **error) {
    int status = child_stop(&worker->child), code = WEXITSTATUS(status);
    become_idle(worker);
    bool timed_out = code == WORKER_EXIT_IN_KERNEL && worker->timeout;
    g_autofree char *time =
        duration_text(1e6 * (timed_out ? worker->timeout : MAX(worker->timeout, WORKER_PATIENCE)));
    if (code == WORKER_EXIT_IN_KERNEL)
        g_set_error(error, WORKER_STOPPED, 0,
                    _("The kernel was stopped after %s. It may be in a loop that never ends."),
                    time);
    else if (code == WORKER_EXIT_SILENT)
        g_set_error(error, WORKER_STOPPED, 0,
                    _("Compiling or checking the kernel was stopped after %s."), time);
    else if (code == WORKER_EXIT_LUA_TOO_SLOW || code == WORKER_EXIT_LUA_TOO_BIG)
        fail(error, _("The problem's Lua was stopped for using more than its time or memory."));
    else if (code > 128 && code - 128 < NSIG)
        fail(error, _("The process that runs kernels ended unexpectedly (%s)."),
             error_signal_name(code - 128));
    else
        fail(error, _("The process that runs kernels ended unexpectedly."));
    return WORKER_FAILED;
}

static WorkerStatus take_answer(Worker *worker, const WorkerReply *reply, json_t **result,
                                GError **error) {
    if (reply->error || reply->spoiled)
        child_stop(&worker->child);
    become_idle(worker);
    if (reply->error) {
        g_set_error_literal(error, reply->stopped ? WORKER_STOPPED : FPLAB_ERROR, 0, reply->error);
        return WORKER_FAILED;
    }
    *result = json_incref((json_t *)reply->result);
    return WORKER_DONE;
}

WorkerStatus worker_poll(Worker *worker, int timeout_ms, json_t **result, GError **error) {
    if (!worker->busy) {
        fail(error, _("No kernel is running."));
        return WORKER_FAILED;
    }
    for (int wait_ms = timeout_ms;; wait_ms = 0) {
        g_autoptr(json_t) message = NULL;
        ChannelStatus status = channel_receive(worker->child.channel, wait_ms, &message);
        if (status == CHANNEL_WAITING)
            return WORKER_BUSY;
        g_autodecoded WorkerReply *reply =
            status == CHANNEL_MESSAGE ? decode(&worker_reply_codec, message, NULL) : NULL;
        if (reply && (reply->result || reply->error))
            return take_answer(worker, reply, result, error);
        if (!reply || !reply->progress)
            return report_death(worker, error);
        decoded_free(worker->latest);
        worker->latest = g_steal_pointer(&reply);
    }
}

JobProgress worker_progress(const Worker *worker) {
    return worker->latest ? *worker->latest->progress : (JobProgress){.fraction = -1};
}

int worker_fd(const Worker *worker) {
    return worker->busy ? channel_fd(worker->child.channel) : -1;
}

json_t *worker_run(Worker *worker, const json_t *job, const char *folder, GError **error) {
    json_t *result = NULL;
    if (worker_submit(worker, job, folder, error))
        while (worker_poll(worker, -1, &result, error) == WORKER_BUSY)
            continue;
    return result;
}

void *worker_ask(Worker *worker, const json_t *job, const Codec *result, GError **error) {
    g_autoptr(json_t) json = worker_run(worker, job, NULL, error);
    return json ? decode(result, json, error) : NULL;
}
