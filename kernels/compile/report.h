// The message for a build that failed: the compiler's own words, and what to do where fplab knows.
#pragma once

#include "kernels/compile/build.h"

// Each sets *error and returns false.
bool report_compile_failure(const Build *build, GError **error);
// For when the compiler may have read files that are out of bounds. Nothing from them is shown.
bool report_without_quoting(const Build *build, GError **error);
// For a source that tried to read what its `readable` leaves out.
bool report_unreadable(const Build *build, GError **error);
bool report_link_failure(const Build *build, GError **error);
