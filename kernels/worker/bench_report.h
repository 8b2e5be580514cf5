// The reports of `fplab bench` (docs/contributor/performance.md). One job starts a report, with all
// of it pending, so that a picture can fill in while other jobs each measure one part:
//
//     "bench-report" gives a BenchReport, and "bench" one BenchResult.
//     "bench-sweep" gives a Sweep, and "bench-point" one SweepPoint.
#pragma once

#include "kernels/device/report.h"

enum { BENCH_RESULT_LIMIT = 32, SWEEP_POINT_LIMIT = 1000 };

// What was not measured is NULL.
typedef struct {
    const char *kernel; // "copy", "cpu" or a rung of the ladder
    bool pending;
    const char *skipped; // why it cannot take this shape
    const bool *correct;
    bool drifts; // a serial sum that is not correct only because it is long
    const double *max_rel_error, *time_us, *gb_per_s, *end_to_end_us;
    const SimCounts *counts;
    const Findings *findings;
} BenchResult;
extern const Codec bench_result_codec;

typedef struct BenchReport {
    RunPlace place;
    int rows, n;
    const int *sms;
    LIST(BenchResult) results;
    const struct BenchReport *recorded; // with the simulator: a GPU's, for the shape asked for
} BenchReport;
extern const Codec bench_report_codec;

// NULL if there is none. `report` may be NULL too.
const BenchResult *bench_result_for(const BenchReport *report, const char *kernel);

typedef struct {
    const char *name;
    double time_us;
} Peer;

typedef struct {
    int rows, n;
    bool pending;
    const char *method; // the kernel that `fast` chose
    bool correct;
    double max_rel_error;
    double copy_us, time_us; // 0 unless it is correct
    LIST(Peer) peers;        // other libraries' times, which tests/bench/softmax_peers.py adds
} SweepPoint;
extern const Codec sweep_point_codec;

typedef struct {
    RunPlace place;       // of the measurements
    bool recorded;        // they were not made on this machine
    const char *software; // the versions of the peers; or NULL
    LIST(SweepPoint) points;
} Sweep;
extern const Codec sweep_codec;

// The least of the peers' times, or NAN.
double sweep_best_peer(const SweepPoint *point);

// Reads assets/bench/NAME.json, which `fplab bench --json` once wrote. Free it with decoded_free.
void *bench_recording(const char *name, const Codec *codec, GError **error);
