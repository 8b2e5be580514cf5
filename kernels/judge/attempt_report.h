// What came of one attempt, and the log that gathers it as the attempt runs.
#pragma once

#include "kernels/runtime/hosted.h"

// Launches, allocations and names of calls after so many are only counted.
enum { ATTEMPT_LIST_LIMIT = 64 };

typedef struct {
    int allocation; // the program's own that it points to the start of, from 1; or 0
    int inside;     // the one that it points into, after the start; or 0
    int64_t bits;
} SeenArgument;

typedef struct {
    const char *kernel, *entry; // as it is written, and as the PTX spells it
    LIST(int) grid, block;
    int shared;
    LIST(SeenArgument) args;
    int64_t copied_before; // bytes in the largest copy to the host since the launch before
} SeenLaunch;

typedef struct {
    const char *name;
    int64_t bytes;
} SeenAllocation;

typedef struct {
    const char *name; // such as "cudaFree"
    int64_t count;
} NamedCalls;

// What the host code asked of CUDA.
typedef struct {
    int64_t launches, allocations, copies_to_device, copies_to_host, memsets, leaks;
} HostCalls;

// Launches run one after another, so each `busiest` adds up the busiest thread of each.
typedef struct {
    int64_t loaded, stored; // bytes of global memory, by all threads
    int64_t busiest_bytes, busiest_instructions;
} AttemptWork;

// What to trace to see one of the findings come about.
typedef struct {
    int finding, launch; // both count from 1
    SimTraceRequest trace;
} Lead;

typedef struct {
    RunReport run;
    bool gave_up; // the race check did
    LIST(SeenLaunch) launches;
    LIST(SeenAllocation) allocations;
    HostCalls calls;
    LIST(NamedCalls) named_calls;
    AttemptWork work;
    LIST(int64_t) bytes_read;                          // of each array, where that was asked for
    const double *end_to_end_us, *queue_us, *start_us; // the last is for starting the driver
    const int *status;                                 // of a program that has ended
    const char *refusal; // why the device refused one of the host code's launches
    const char *changed; // a read-only array that was, or NULL
    int64_t changed_at;
    const char *ptx; // with a trace
    LIST(Lead) leads;
} AttemptReport;
extern const Codec attempt_report_codec;

typedef struct {
    AttemptReport report;
    double microseconds;
    int launches_begun; // over all repeats
    int64_t copied;
    GArray *addresses; // of the allocations
    GPtrArray *owned;
} AttemptLog;

void attempt_log_init(AttemptLog *log);
void attempt_log_clear(AttemptLog *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AttemptLog, attempt_log_clear)

// Forgets the figures of the repeat before.
void attempt_log_restart(AttemptLog *log);
// `result` is NULL unless the simulator ran it.
void attempt_log_launch(AttemptLog *log, const DeviceLaunch *launch, const SimResult *result);
// Gives a lead to each finding from `first` on, which the latest launch made.
void attempt_log_leads(AttemptLog *log, const Findings *findings, int first);
void attempt_log_allocation(AttemptLog *log, const DeviceBuffer *buffer);
void attempt_log_copy(AttemptLog *log, const HostedCopy *copy);
void attempt_log_call(AttemptLog *log, const char *name);
