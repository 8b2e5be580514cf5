// Naming a place in an array. PTX does not say what an array holds, so that is worked out from how
// the kernel indexes it. Where the answer is not certain, places are counted in bytes.
#pragma once

#include "kernels/sim/run/machine.h"

typedef struct {
    const Region *region;
    int size;           // 0 if it is not certain
    bool may_have_rows; // it is indexed as a[y][x] is, but a[y * 16 + x] can be the same code
} Element;

Element sim_element(const Machine *machine, const Region *region, const Instruction *access);
// "s[16]", "element 16 of s" or "byte 64 of s".
const char *sim_element_name(Machine *machine, Element element, int64_t offset);
