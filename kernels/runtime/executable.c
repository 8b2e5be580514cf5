// Building a program, and knowing its source files. debug_info.h reads the executable itself.
#include "kernels/runtime/executable.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/base/text_file.h"
#include "kernels/compile/compiler.h"
#include "kernels/runtime/debug_info.h"

#include <string.h>

typedef struct {
    char *name, *text;
    GStrv lines;
} SourceFile;

struct Executable {
    char *path;
    DebugInfo *info;
    GHashTable *files;      // from a path to its SourceFile
    GStrv folders, foreign; // of the user's files, and of others that may lie inside those
    char *home, *typed;     // the first source's folder, and how the user wrote that
    bool contained;
};

Program *executable_build(const CompileSource *sources, int count, bool confined, GError **error) {
    g_autofree char *library = paths_built("runtime.o"), *heap = paths_built("runtime-heap.o");
    g_autofree char *properties = paths_data("kernels/runtime/library/properties.c");
    g_autofree char *text = text_file_read(properties, COMPILE_SOURCE_LIMIT, error);
    if (!text)
        return NULL;
    g_autofree CompileSource *all = g_new(CompileSource, count + 1);
    memcpy(all, sources, count * sizeof *all);
    all[count] = (CompileSource){.path = properties, .text = text};
    // A confined program can open nothing, not even a shared library.
    const char *link_with[] = {confined ? "-static" : heap, library, NULL};
    return compile_program(all, count + 1, link_with, error);
}

static void source_file_free(void *pointer) {
    SourceFile *file = pointer;
    g_free(file->name);
    g_free(file->text);
    g_strfreev(file->lines);
    g_free(file);
}

static SourceFile *add_file(Executable *executable, const char *path, const char *name,
                            const char *text) {
    SourceFile *file = g_new(SourceFile, 1);
    *file =
        (SourceFile){g_utf8_make_valid(name, -1), g_strdup(text), g_strsplit(text ?: "", "\n", -1)};
    g_hash_table_insert(executable->files, g_strdup(path), file);
    return file;
}

// A toolkit in the user's home folder is not theirs, nor are our headers in fplab's own tree.
static GStrv foreign_folders(void) {
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    g_autofree char *ours = paths_data("kernels/runtime"), *nvcc = compiler_locate(COMPILER_NVCC);
    g_strv_builder_add_many(folders, ours, "/usr/include", "/usr/lib", NULL);
    for (const char *const *part = (const char *[]){"include", "targets", NULL}; nvcc && *part;
         part++) {
        g_autofree char *real = path_resolve(nvcc), *programs = g_path_get_dirname(real ?: nvcc);
        g_autofree char *relative = g_build_filename("..", *part, NULL);
        g_autofree char *folder = g_canonicalize_filename(relative, programs);
        g_strv_builder_add(folders, folder);
    }
    return g_strv_builder_end(folders);
}

Executable *executable_open(const char *path, const CompileSource *sources, int count,
                            GError **error) {
    DebugInfo *info = debug_info_open(path, error);
    if (!info)
        return NULL;
    Executable *executable = g_new(Executable, 1);
    *executable =
        (Executable){g_strdup(path),
                     info,
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, source_file_free),
                     .foreign = foreign_folders(),
                     .home = path_folder_prefix(sources->path),
                     .typed = path_folder_prefix(sources->name ?: "")};
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    g_strv_builder_addv(folders, (const char **)compiler_folders());
    for (const CompileSource *source = sources; source < sources + count; source++) {
        g_autofree char *folder = g_path_get_dirname(source->path);
        g_strv_builder_add(folders, folder);
        if (source->folders)
            g_strv_builder_addv(folders, (const char **)(source->readable ?: source->folders));
        add_file(executable, source->path, source->name ?: strrchr(source->path, '/') + 1,
                 source->text);
        executable->contained |= source->contained;
    }
    executable->folders = g_strv_builder_end(folders);
    return executable;
}

void executable_free(Executable *executable) {
    if (!executable)
        return;
    debug_info_free(executable->info);
    g_hash_table_unref(executable->files);
    g_strfreev(executable->folders);
    g_strfreev(executable->foreign);
    g_free(executable->path);
    g_free(executable->home);
    g_free(executable->typed);
    g_free(executable);
}

const char *executable_path(const Executable *executable) {
    return executable->path;
}

uint64_t executable_function(const Executable *executable, const char *name) {
    return debug_info_function(executable->info, name);
}

const char *executable_variable_at(const Executable *executable, uint64_t address,
                                   SimRange *range) {
    return debug_info_variable_at(executable->info, address, range);
}

static bool owns(const char *file, void *executable) {
    return executable_owns(executable, file);
}

SimPlace executable_place(Executable *executable, uint64_t address) {
    return debug_info_place(executable->info, address, owns, executable);
}

// A header that is reached as "../common.h" is named from the folder of the file that includes it.
bool executable_owns(const Executable *executable, const char *file) {
    const SourceFile *known = g_hash_table_lookup(executable->files, file);
    if (known && known->text)
        return true;
    g_autofree char *plain = g_canonicalize_filename(file, "/");
    return path_inside(file, (const char *const *)executable->folders) &&
           !path_inside(plain, (const char *const *)executable->foreign);
}

// A #line can name any file, so one that is out of bounds for a contained source is never read.
static const SourceFile *find_file(Executable *executable, const char *path) {
    const SourceFile *file = g_hash_table_lookup(executable->files, path);
    if (file)
        return file;
    g_autofree char *real = path_resolve(path);
    bool readable = real && executable_owns(executable, executable->contained ? real : path);
    g_autofree char *text =
        readable ? text_file_read_leniently(real, COMPILE_SOURCE_LIMIT, NULL) : NULL;
    g_autofree char *name =
        g_str_has_prefix(path, executable->home)
            ? g_strconcat(executable->typed, path + strlen(executable->home), NULL)
            : g_strdup(path);
    return add_file(executable, path, name, text);
}

const char *executable_file_name(Executable *executable, const char *file) {
    return find_file(executable, file)->name;
}

const char *executable_file_text(Executable *executable, const char *file) {
    return find_file(executable, file)->text;
}

const char *executable_line_text(Executable *executable, SimPlace place) {
    GStrv lines = place.line > 0 ? find_file(executable, place.file)->lines : NULL;
    return lines && place.line <= (int)g_strv_length(lines) ? lines[place.line - 1] : NULL;
}
