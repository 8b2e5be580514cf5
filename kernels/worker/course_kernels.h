// The kernels that come with fplab, whose PTX is committed so that they need no compiler. A module
// is one's path without ".cu": "softmax/tree" under kernels/cuda, or "lessons/fma/kahan" beside a
// lesson. Free every text with g_free.
#pragma once

#include <glib.h>
#include <stdbool.h>

// "vector-add", "vector_add" and "experiments/vector_add.cu" all name one module. NULL for none.
char *course_kernel_named(const char *name);
// The module at a resolved path beside a lesson, if its PTX was made from this very `source`.
char *course_kernel_at(const char *path, const char *source);
// The resolved path of a module's source.
char *course_kernel_path(const char *module);
// `module` may end in a variant's suffix, as in "experiments/fma.fmad-false".
char *course_kernel_ptx(const char *module, GError **error);
// Adds the resolved folders that hold them all, and with `headers` each one that has a header.
void course_kernel_folders(GStrvBuilder *folders, bool headers);
