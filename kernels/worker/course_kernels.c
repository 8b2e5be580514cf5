#include "kernels/worker/course_kernels.h"

#include "kernels/base/paths.h"
#include "kernels/base/text_file.h"
#include "kernels/ladder/softmax_plan.h"
#include "kernels/sim/sim.h"

#include <string.h>

static const char *const roots[] = {"kernels/cuda", "lessons"};

static char *resolve(const char *relative) {
    g_autofree char *path = paths_data(relative);
    return path_resolve(path);
}

static void add_files(const char *folder, const char *suffix, GPtrArray *files) {
    g_autofree char *path = paths_data(folder);
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *inner = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(files, g_steal_pointer(&inner));
        else if (!strchr(name, '.'))
            add_files(inner, suffix, files);
    }
}

// Paths from the top of the tree, in alphabetical order.
static GPtrArray *list_files(const char *root, const char *suffix) {
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    add_files(root, suffix, files);
    g_ptr_array_sort(files, path_order);
    return files;
}

static char *module_of(const char *file) {
    const char *start = g_str_has_prefix(file, roots[0]) ? file + strlen(roots[0]) + 1 : file;
    return g_strndup(start, strlen(start) - strlen(".cu"));
}

static char *spelt_alike(const char *name) {
    return g_strdelimit(g_ascii_strdown(name, -1), "-", '_');
}

char *course_kernel_named(const char *name) {
    const SoftmaxKernel *softmax = softmax_kernel_find(name);
    if (softmax)
        return g_strdup(softmax->module);
    // Other people's lessons know an exercise by this name, wherever its files are kept.
    g_autofree char *wanted = spelt_alike(name);
    size_t skipped = g_str_has_prefix(wanted, "exercises/") ? strlen("exercises/") : 0;
    g_autofree char *ending =
        g_strconcat("/", wanted + skipped, g_str_has_suffix(wanted, ".cu") ? "" : ".cu", NULL);
    for (size_t root = 0; root < G_N_ELEMENTS(roots); root++) {
        g_autoptr(GPtrArray) files = list_files(roots[root], ".cu");
        for (unsigned i = 0; i < files->len; i++) {
            g_autofree char *file = spelt_alike(files->pdata[i]);
            g_autofree char *module = module_of(files->pdata[i]);
            g_autofree char *ptx =
                g_str_has_suffix(file, ending) ? course_kernel_ptx(module, NULL) : NULL;
            if (ptx)
                return g_steal_pointer(&module);
        }
    }
    return NULL;
}

char *course_kernel_at(const char *path, const char *source) {
    g_autofree char *lessons = resolve("lessons");
    if (!path_inside(path, (const char *const[]){lessons, NULL}))
        return NULL;
    g_autofree char *file = g_strconcat("lessons", path + strlen(lessons), NULL);
    g_autofree char *module = module_of(file), *ptx = course_kernel_ptx(module, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
    return ptx && strstr(ptx, digest) ? g_steal_pointer(&module) : NULL;
}

char *course_kernel_path(const char *module) {
    g_autofree char *file = g_strconcat(g_str_has_prefix(module, "lessons/") ? "." : roots[0], "/",
                                        module, ".cu", NULL);
    char *resolved = resolve(file);
    return resolved ? resolved : paths_data(file);
}

char *course_kernel_ptx(const char *module, GError **error) {
    g_autofree char *relative = g_strdup_printf("assets/ptx/%s.ptx", module);
    g_autofree char *path = paths_data(relative);
    return text_file_read_leniently(path, SIM_PTX_LIMIT, error);
}

static void add_folder(GStrvBuilder *folders, const char *relative) {
    g_autofree char *folder = resolve(relative);
    if (folder)
        g_strv_builder_add(folders, folder);
}

void course_kernel_folders(GStrvBuilder *folders, bool headers) {
    for (size_t root = 0; root < G_N_ELEMENTS(roots); root++) {
        add_folder(folders, roots[root]);
        g_autoptr(GPtrArray) files = headers ? list_files(roots[root], ".cuh") : NULL;
        for (unsigned i = 0; files && i < files->len; i++) {
            char *folder = files->pdata[i];
            *strrchr(folder, '/') = '\0';
            if (i == 0 || !g_str_equal(folder, files->pdata[i - 1]))
                add_folder(folders, folder);
        }
    }
}
