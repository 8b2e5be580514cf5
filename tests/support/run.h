// Runs the program as a user would.
//     g_auto(Run) run = RUN("show", "0.1");
//     assert_contains(run.out, "0x3dcccccd");
#pragma once

#include "tests/support/fields.h"
#include "tests/support/scratch.h"

typedef struct {
    int status; // 128 + the signal's number, if one killed it
    char *out, *err;
} Run;

void run_clear(Run *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

// The absolute path of $FPLAB_PROGRAM, or else of the fplab built with this test.
const char *run_program(void);

#define RUN(...) run_fplab(NULL, (const char *[]){__VA_ARGS__, NULL})
#define RUN_WITH_INPUT(input, ...) run_fplab(input, (const char *[]){__VA_ARGS__, NULL})
Run run_fplab(const char *input, const char *const *arguments);
// A shell command line, in which "$FPLAB" is the program.
Run run_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);
// Any program, found on PATH. With no `input` it reads /dev/null.
Run run_command(const char *input, const char *const *argv);

// Standard output as JSON; the test fails if it is not.
json_t *run_json(const Run *run);
