// Compiles a user's CUDA with the compiler that compiler.h finds, and remembers the result.
// docs/student/cuda.md describes it for users.
//
// Call these in a child of kernels/base/child.h. Only there is the compiler stopped, and its
// scratch folder removed, when fplab is interrupted.
#pragma once

#include "kernels/base/error.h"

enum { COMPILE_SOURCE_LIMIT = 1 << 20 };

typedef struct {
    const char *path; // of the file: absolute, with links resolved
    const char *text; // its contents, in UTF-8
    const char *name; // as the user typed it, for messages and __FILE__; NULL for the last part
    // Each adds to what the file's own `// Built with:` line asks for.
    bool no_fmad, ftz, fast_math;
    // Folders, with links resolved, that #include "..." searches after the file's own. The list is
    // NULL-ended, or NULL.
    const char *const *folders;
    // Refuses an #include outside those folders, the file's own, the compiler's and those of -I.
    // Host code is then compiled and linked with no access to any other file, or not at all.
    bool contained;
    // For a contained source that answers a problem. Of all that is in its folders, it can read
    // only these files and folders.
    const char *const *readable;
    // It is the user's own, so a system that cannot confine the compiler still compiles it.
    bool trusted;
    // It gets less time, and stays out of the user's cache.
    bool handed_in;
} CompileSource;

// The PTX, or NULL with the compiler's errors. Host code is only checked. Free with g_free.
char *compile_ptx(const CompileSource *source, GError **error);

typedef struct {
    char *ptx; // NULL for a file of plain C or C++
    // The host code, position-independent, with line tables that name files by their whole paths.
    // It holds the PTX too: embedded.h says where.
    GBytes *object;
} Compiled;

// A path that ends in .c is C, one that ends in .cpp, .cc or .cxx is C++, and any other is CUDA.
bool compile_object(const CompileSource *source, Compiled *compiled, GError **error);
void compiled_clear(Compiled *compiled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiled, compiled_clear)

typedef struct {
    char *path;      // of the executable, which lasts at least until program_free
    Compiled *files; // one for each source
    int count;
    char *scratch; // holds the executable where the cache cannot
} Program;

// Compiles the sources and links them with the C and C++ libraries, and with no CUDA library.
// `link_with` is the rest of the linking command, NULL-ended, such as the whole path of a library
// that defines the CUDA runtime. It is trusted, so it must not come from a lesson.
Program *compile_program(const CompileSource *sources, int count, const char *const *link_with,
                         GError **error);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)
