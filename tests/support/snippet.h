// Small kernels for the simulator, written in PTX.
#pragma once

#include "kernels/sim/sim.h"
#include "tests/support/scratch.h"

#define HEADER ".version 8.0\n.target sm_75\n.address_size 64\n"

// The kernel is k(y). Its body finds that address in %y and the thread's index in %t, and may use
// %a, %p and %r0 to %r3. Free with g_free.
char *snippet_text(const char *before, const char *body);
SimModule *snippet_parse(const char *before, const char *body);
// Adds a buffer at an address that the simulator chooses, and returns that; 0 if it does not fit.
uint64_t snippet_buffer(SimMemory *memory, const char *name, size_t size, bool initialised);
// A block has 32 threads unless the launch says otherwise.
SimResult *snippet_launch(const SimModule *module, SimMemory *memory, uint64_t y, SimLaunch launch,
                          GError **error);
