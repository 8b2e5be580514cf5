// What every .cu file can use with no #include. fplab gives this file to clang first, as nvcc does
// with its own. These headers are written from CUDA's public API reference; docs/student/cuda.md
// says what they have.
//
// A program's macros reach these files, so no name in them is all capitals unless CUDA defines it
// or it begins with FPLAB_.
#pragma once

#include "cuda_runtime_api.h"

#ifdef __CUDACC__
// This one must precede the C and C++ libraries.
#include "fplab/libc.h"

#include "fplab/thread_indices.h"
#include "fplab/barriers.h"
#include "fplab/floats.h"
#include "fplab/integers.h"
#include "fplab/memory.h"
#include "fplab/atomics.h"
#include "fplab/warp.h"
#include "fplab/math.h"
#endif

#ifdef __cplusplus
#include "fplab/api_overloads.h"
#endif
