// Runs jobs in a real worker. They are written as JSON with ' for ", and printf's conversions.
#pragma once

#include "kernels/worker/worker.h"
#include "tests/support/fields.h"
#include "tests/support/scratch.h"

json_t *jobs_parse(const char *format, ...) G_GNUC_PRINTF(1, 2);
// The result; the test fails if the job does. `folder` is the lesson's, or NULL.
json_t *jobs_run(const char *folder, const char *format, ...) G_GNUC_PRINTF(2, 3);
// The message, valid until the next call; the test fails unless the job does.
const char *jobs_refusal(const char *folder, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Ends the worker, so that the next job sees the environment as it is now.
void jobs_restart(void);

// Follows a path such as "buffers.y.values.0"; NULL if it leads nowhere.
json_t *jobs_at(const json_t *result, const char *path);
double jobs_number(const json_t *result, const char *path);
const char *jobs_text(const json_t *result, const char *path);
