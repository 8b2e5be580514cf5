// The "source" job: a kernel's CUDA text and, where it can be had, its PTX.
#include "kernels/worker/kernel_file.h"

typedef struct {
    KernelRequest file;
    bool ptx, text_only;
} SourceRequest;

static const Codec request_codec =
    RECORD(SourceRequest, NULL, FIELD_INLINE(SourceRequest, file, &kernel_request_codec),
           FIELD(SourceRequest, ptx), FIELD(SourceRequest, text_only));

static json_t *run_source(Job *job, const void *fields, GError **error) {
    const SourceRequest *request = fields;
    g_auto(KernelFile) file = {0};
    if (!kernel_file_find(job, &request->file, &file, error))
        return NULL;
    // A file is compiled only on request: showing it needs no compiler, and it may be half written.
    bool compiled = !request->text_only && (file.module || request->ptx);
    if (compiled && !kernel_file_compile(job, &request->file, &file, error))
        return NULL;
    return json_pack("{so ss* ss*}", "name", data_from_text(file.name), "source", file.source,
                     "ptx", request->text_only ? NULL : file.ptx);
}

static const JobKind source_job = {"source", &request_codec, run_source};
JOB_REGISTER(source_job)
