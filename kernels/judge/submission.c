#include "kernels/judge/submission.h"

#include "kernels/base/language.h"

bool submission_read(Submission *submission, Job *job, const KernelRequest *request,
                     GError **error) {
    *submission = (Submission){job, .request = *request};
    return kernel_file_find(job, request, &submission->file, error);
}

static void unlink_host(Submission *submission) {
    g_clear_pointer(&submission->executable, executable_free);
    g_clear_pointer(&submission->program, program_free);
}

void submission_clear(Submission *submission) {
    unlink_host(submission);
    g_clear_pointer(&submission->module, sim_module_free);
    kernel_file_clear(&submission->file);
}

bool submission_compile(Submission *submission, GError **error) {
    if (!submission->module &&
        kernel_file_compile(submission->job, &submission->request, &submission->file, error))
        submission->module = sim_module_parse(submission->file.ptx, error);
    return submission->module != NULL;
}

bool submission_link(Submission *submission, const char *ending, GError **error) {
    const KernelFile *file = &submission->file;
    if (!file->source)
        return fail(error, _("%s holds only kernels, and this needs the CUDA source."), file->name);
    unlink_host(submission);
    job_progress(submission->job, -1, _("compiling"));
    g_auto(GStrv) folders = NULL;
    CompileSource source =
        kernel_file_source(submission->job, &submission->request, file, &folders);
    g_autofree char *text = g_strconcat(file->source, ending, NULL);
    source.text = text;
    submission->program = executable_build(&source, 1, true, error);
    if (submission->program)
        submission->executable = executable_open(submission->program->path, &source, 1, error);
    return submission->executable != NULL;
}
