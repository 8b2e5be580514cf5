// The types of a buffer's elements and of a kernel's scalars.
#pragma once

#include "kernels/base/codec.h"

typedef enum { ELEMENT_REAL, ELEMENT_SIGNED, ELEMENT_UNSIGNED } ElementKind;

typedef struct {
    const char *name; // "f32"
    ElementKind kind;
    size_t size;
    uint64_t poison; // what an output holds before the kernel writes it
    // These are a real type's.
    double roundoff, least_normal;
    bool flushes; // a GPU may give zero for what is less than normal
} ElementType;

// NULL if there is no such type.
const ElementType *element_type_find(ElementKind kind, size_t size);
#define ELEMENT_F32 element_type_find(ELEMENT_REAL, 4)
// Reads a `const ElementType *` by its name.
extern const Codec element_type_codec;

// A number from a lesson, which may be one of its floats. A double cannot hold every integer.
typedef struct {
    double real;
    bool whole;
    int64_t integer; // if `whole`
} Scalar;
extern const Codec scalar_codec;

// Rounds to a real type, and refuses a value that an integer type cannot hold.
bool element_store(const ElementType *type, Scalar value, void *to, GError **error);
Scalar element_load(const ElementType *type, const void *from);
