// The worker's side. A job is a JSON object: "job" names its kind, and the kind's codec reads the
// other fields. Each kind is one file that registers itself here.
#pragma once

#include "kernels/base/child.h"
#include "kernels/base/codec.h"

typedef struct {
    const char *folder; // files must lie inside it; NULL allows any path
    Channel *parent;    // NULL when a test runs the job in its own process, with no time limit
    GBytes *attachment; // what worker_attach gave, or NULL
    const json_t *description; // the job as it arrived, for a kind that passes it on
    double done, share; // for progress: the part of the job behind this launch, and its own part

    void (*when_idle)(void); // a job may set it, to get ready for another while the worker waits
    // These are job_clock.c's.
    double timeout, kernel_seconds;
    bool kernel_running;
    gint64 reported_at, resumed_at;
} Job;

typedef struct {
    const char *name;
    // It checks names and types only, since a lesson's author is told of those at the line of the
    // call. A size may come from a student's input, so `run` is what refuses one.
    const Codec *codec;
    // Returns the result, or NULL and a message. After a failure the process is replaced.
    json_t *(*run)(Job *job, const void *request, GError **error);
} JobKind;

void job_register(const JobKind *kind);
#define JOB_REGISTER(kind)                                                                         \
    __attribute__((constructor)) static void register_##kind(void) {                               \
        job_register(&(kind));                                                                     \
    }

// The fields that every job may have, and then those of its kind.
typedef struct {
    const JobKind *kind;
    const char *job;
    double timeout;    // seconds that its kernels may run; 0 if there is no limit
    const json_t *run; // means nothing, except that a job with another value is another job
    _Alignas(max_align_t) char request[];
} JobDescription;

// Free it with decoded_free.
JobDescription *job_decode(const json_t *json, GError **error);
json_t *job_run(Job *job, const json_t *json, GError **error);
// Answers jobs until the parent goes.
void job_serve(Channel *parent, GBytes *attachment);

// Refuses a field's value that is outside [low, high].
bool job_check_range(const char *field, int64_t value, int64_t low, int64_t high, GError **error);

// Tells the screen how far the job is. The fraction may be negative, for unknown, and the note may
// be NULL. A job that stays silent for a minute is stopped, so a long one reports as it goes.
void job_progress(Job *job, double fraction, const char *note);
// Ends the job and its process, from wherever it is stuck.
G_NORETURN void job_abandon(Job *job, const char *message);
// Only the time for which kernels run counts against the job's timeout.
void job_kernel_running(Job *job, bool running);
// Gives the kernels their whole timeout again.
void job_renew_timeout(Job *job);
