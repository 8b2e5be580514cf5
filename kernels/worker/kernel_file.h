// Finds the kernel that a job names: one of the course's, or a .cu or .ptx file.
#pragma once

#include "kernels/compile/compile.h"
#include "kernels/worker/job.h"

// In JSON, either the text of `file` alone or this record.
typedef struct {
    const char *file;       // "NAME", "FILE.cu" or "FILE.ptx", each with an optional ":entry"
    bool own_copy;          // it may be the student's copy of an exercise
    const json_t *revision; // changes when the file does, so that the job is a new one
    const char *text;       // of a kernel that a student handed in; `file` then only names it
} KernelName;

typedef struct {
    KernelName kernel;
    bool fmad, ftz, fast_math;
    // No JSON sets these.
    const char *home;    // a folder that the file must lie inside, in place of the job's; or NULL
    const char *headers; // a folder that #include may read from too; or NULL
    bool answer;         // it answers a problem, so it may include only headers
} KernelRequest;
extern const Codec kernel_request_codec;

typedef struct {
    char *name;     // for people: the course's name for it, or the file's
    char *entry;    // what follows the colon, or NULL
    char *source;   // CUDA text with plain line ends; NULL for PTX that came alone
    char *path;     // of the source
    char *module;   // as in course_kernels.h, where its PTX is committed; else NULL
    char *ptx;      // NULL until kernel_file_compile
    GStrv readable; // all that a student's answer may include; else NULL
    bool flagged;   // it was compiled with other than the default flags
} KernelFile;

bool kernel_file_find(const Job *job, const KernelRequest *request, KernelFile *file,
                      GError **error);
// Sets `ptx`. Only this may need a compiler.
bool kernel_file_compile(Job *job, const KernelRequest *request, KernelFile *file, GError **error);
// What to give the compiler. It points into `file` and `*folders`, which the caller frees.
CompileSource kernel_file_source(const Job *job, const KernelRequest *request,
                                 const KernelFile *file, GStrv *folders);
void kernel_file_clear(KernelFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KernelFile, kernel_file_clear)
