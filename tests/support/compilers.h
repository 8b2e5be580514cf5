// For tests that compile CUDA.
#pragma once

#include "kernels/compile/compiler.h"
#include "tests/support/scratch.h"

// Goes before a shell command. Judging every solution again would make a test of the course slow.
#define NO_COMPILER "FPLAB_NVCC=/nowhere FPLAB_CLANG=/nowhere "

// Makes that compiler the one that this process and its children use, or skips the test.
void compilers_use(CompilerKind kind);
// The same with the quicker of those that are installed.
void compilers_use_any(void);

// Compiles the text as the scratch file `name`. The test fails if it does not compile.
char *compilers_ptx(const char *name, const char *text);
