#include "kernels/worker/kernel_file.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/base/text_file.h"
#include "kernels/compile/compiler.h"
#include "kernels/sim/sim.h"
#include "kernels/worker/course_kernels.h"

#include <string.h>

static const Codec file_codec =
    RECORD(KernelName, NULL, FIELD(KernelName, file, .required = true), FIELD(KernelName, own_copy),
           FIELD(KernelName, revision), FIELD(KernelName, text));

static bool read_name(Decoder *decoder, const json_t *json, void *value, GError **error) {
    KernelName *name = value;
    if (json_is_object(json))
        return decode_into(decoder, &file_codec, json, name, error);
    name->file = json_string_value(json);
    return name->file ||
           decoder_fail(decoder, error, _("must be a course kernel's name, or a .cu or .ptx file"));
}

static const Codec name_codec = {sizeof(KernelName), .read = read_name};

const Codec kernel_request_codec =
    RECORD(KernelRequest, &(const KernelRequest){.fmad = true},
           FIELD_OF(KernelRequest, kernel, &name_codec, .required = true),
           FIELD(KernelRequest, fmad), FIELD(KernelRequest, ftz), FIELD(KernelRequest, fast_math));

static void add_folder(GStrvBuilder *folders, const char *path) {
    g_autofree char *resolved = path ? path_resolve(path) : NULL;
    if (resolved)
        g_strv_builder_add(folders, resolved);
}

// NULL allows any path.
static const char *home_of(const Job *job, const KernelRequest *request) {
    return request->home ?: job->folder;
}

// A lesson with a folder of its own lies beside its course's problems.
static void add_problems_beside(GStrvBuilder *folders, const char *home) {
    g_autofree char *lesson = g_build_filename(home, "lesson.lua", NULL);
    g_autofree char *above = g_build_filename(home, "..", NULL), *course = path_resolve(above);
    g_autofree char *shelf = g_build_filename(above, "problems", NULL),
                    *problems = path_resolve(shelf);
    if (g_file_test(lesson, G_FILE_TEST_EXISTS) &&
        path_inside(problems, (const char *const[]){course, NULL}))
        g_strv_builder_add(folders, problems);
}

static GStrv allowed_folders(const Job *job, const KernelRequest *request) {
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    g_autofree char *copies = paths_copies();
    bool own_copy = request->kernel.own_copy;
    const char *home = home_of(job, request);
    add_folder(folders, home);
    add_folder(folders, request->headers);
    if (home)
        add_problems_beside(folders, home);
    add_folder(folders, own_copy && !request->kernel.text ? copies : NULL);
    // A copy has left its starter's folder, and still needs the headers there.
    course_kernel_folders(folders, own_copy);
    return g_strv_builder_end(folders);
}

static bool read_course_kernel(KernelFile *file, GError **error) {
    file->path = course_kernel_path(file->module);
    file->source = text_file_read_leniently(file->path, COMPILE_SOURCE_LIMIT, error);
    return file->source != NULL;
}

// NULL for a file that is absent and for one out of bounds alike, so a lesson learns neither.
static char *resolve_allowed(const Job *job, const KernelRequest *request, const char *name) {
    const char *home = home_of(job, request);
    g_autofree char *joined =
        g_build_filename(home && !g_path_is_absolute(name) ? home : "", name, NULL);
    g_autofree char *path = path_resolve(joined);
    g_auto(GStrv) folders = allowed_folders(job, request);
    bool allowed = !home || path_inside(path, (const char *const *)folders);
    return allowed ? g_steal_pointer(&path) : NULL;
}

static bool read_ptx_file(const Job *job, const KernelRequest *request, const char *path,
                          KernelFile *file, GError **error) {
    file->ptx = text_file_read_leniently(path, SIM_PTX_LIMIT, error);
    g_autofree char *beside =
        g_strdup_printf("%.*s.cu", (int)(strlen(path) - strlen(".ptx")), path);
    file->path = resolve_allowed(job, request, beside);
    file->source =
        file->path ? text_file_read_leniently(file->path, COMPILE_SOURCE_LIMIT, NULL) : NULL;
    return file->ptx != NULL;
}

static bool has_extension(const char *name, const char *extension) {
    const char *dot = strrchr(name, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

static bool names_file(const char *name) {
    return has_extension(name, ".cu") || has_extension(name, ".ptx");
}

// A link must not lead out of the folder.
static void add_within(GStrvBuilder *paths, const char *folder, const char *name) {
    g_autofree char *joined = g_build_filename(folder, name, NULL), *path = path_resolve(joined);
    if (path_inside(path, (const char *const[]){folder, NULL}))
        g_strv_builder_add(paths, path);
}

static void add_headers_in(GStrvBuilder *paths, const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (has_extension(name, ".cuh") || has_extension(name, ".h") ||
            has_extension(name, ".hpp") || g_str_equal(name, "include"))
            add_within(paths, folder, name);
}

// A course's folders also hold solutions, and a grader's hold other students' work, so only their
// headers count. `path` is the answer's own, or NULL if it came as text.
static GStrv readable_by_answer(const Job *job, const KernelRequest *request, const char *path) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    if (path) {
        g_autofree char *beside = g_path_get_dirname(path);
        add_headers_in(paths, beside);
        g_strv_builder_add(paths, path);
    }
    g_auto(GStrv) folders = allowed_folders(job, request);
    for (char **folder = folders; *folder; folder++)
        add_headers_in(paths, *folder);
    add_folder(paths, request->headers);
    g_strv_builder_addv(paths, (const char **)compiler_folders());
    return g_strv_builder_end(paths);
}

// The kernel's own folder does not exist, and so holds nothing.
static void take_handed_in(const Job *job, const KernelRequest *request, KernelFile *file) {
    file->readable = readable_by_answer(job, request, NULL);
    file->name = g_path_get_basename(request->kernel.file);
    file->path = g_build_filename("/nonexistent", file->name, NULL);
    file->source = g_strdup(request->kernel.text);
}

bool kernel_file_find(const Job *job, const KernelRequest *request, KernelFile *file,
                      GError **error) {
    if (request->kernel.text) {
        take_handed_in(job, request, file);
        return strlen(file->source) <= COMPILE_SOURCE_LIMIT ||
               fail(error, _("%s: this file is larger than the limit of %zu MiB"), file->name,
                    (size_t)COMPILE_SOURCE_LIMIT >> 20);
    }
    g_autofree char *name = g_strdup(request->kernel.file);
    const char *home = home_of(job, request);
    char *colon = names_file(name) ? NULL : strchr(name, ':');
    file->entry = g_strdup(colon ? colon + 1 : NULL);
    if (colon)
        *colon = '\0';
    file->name = g_path_get_basename(name);
    g_autofree char *path = names_file(name) ? resolve_allowed(job, request, name) : NULL;
    if (path && has_extension(name, ".ptx"))
        return read_ptx_file(job, request, path, file, error);
    if (path) {
        file->source = text_file_read_leniently(path, COMPILE_SOURCE_LIMIT, error);
        file->module = file->source && home ? course_kernel_at(path, file->source) : NULL;
        if (request->answer)
            file->readable = readable_by_answer(job, request, path);
        file->path = g_steal_pointer(&path);
        return file->source != NULL;
    }
    // On a command line, a missing tree.cu must not quietly become the course's own.
    file->module = home || !names_file(name) ? course_kernel_named(name) : NULL;
    if (file->module)
        return read_course_kernel(file, error);
    if (!names_file(name))
        return fail(error, _("The course has no kernel called `%s`. A file's name ends in .cu."),
                    name);
    return fail(error,
                home ? _("There is no file %s inside the lesson's folder.")
                     : _("There is no file %s."),
                name);
}

// Whether it is the built-in course's, or the student's own copy of an exercise.
static bool is_trusted(const KernelFile *file) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *copies = paths_copies();
    add_folder(builder, copies);
    course_kernel_folders(builder, false);
    g_auto(GStrv) folders = g_strv_builder_end(builder);
    return path_inside(file->path, (const char *const *)folders);
}

CompileSource kernel_file_source(const Job *job, const KernelRequest *request,
                                 const KernelFile *file, GStrv *folders) {
    *folders = allowed_folders(job, request);
    return (CompileSource){.path = file->path,
                           .text = file->source,
                           .no_fmad = !request->fmad,
                           .ftz = request->ftz,
                           .fast_math = request->fast_math,
                           .folders = (const char *const *)*folders,
                           .contained = home_of(job, request) || file->readable,
                           .readable = (const char *const *)file->readable,
                           .trusted = !request->kernel.text &&
                                      (!home_of(job, request) || is_trusted(file)),
                           .handed_in = request->kernel.text != NULL};
}

bool kernel_file_compile(Job *job, const KernelRequest *request, KernelFile *file, GError **error) {
    file->flagged = !request->fmad || request->ftz || request->fast_math;
    if (file->ptx)
        return !file->flagged ||
               fail(error, _("%s is compiled already, so it takes no flags."), file->name);
    // This is how `make ptx` names the committed variants.
    g_autofree char *variant = g_strconcat(file->module, request->fmad ? "" : ".fmad-false",
                                           request->ftz ? ".ftz-true" : "",
                                           request->fast_math ? ".use_fast_math" : "", NULL);
    if (file->module && (file->ptx = course_kernel_ptx(variant, NULL)))
        return true;
    job_progress(job, -1, _("compiling"));
    g_auto(GStrv) folders = NULL;
    CompileSource source = kernel_file_source(job, request, file, &folders);
    file->ptx = compile_ptx(&source, error);
    return file->ptx != NULL;
}

void kernel_file_clear(KernelFile *file) {
    g_free(file->name);
    g_free(file->entry);
    g_free(file->source);
    g_free(file->path);
    g_free(file->module);
    g_free(file->ptx);
    g_strfreev(file->readable);
}
