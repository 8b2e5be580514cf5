#include "lua/judge/shelf.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/base/spelling.h"

#include <string.h>

#define MAIN_FILE "problem.lua"

char *shelf_path(const char *course, const char *name, const char *file) {
    g_autofree char *built_in = course ? NULL : paths_data("lessons");
    return g_build_filename(course ?: built_in, "problems", name, file, NULL);
}

static bool has_problem(const char *course, const char *name) {
    g_autofree char *path = shelf_path(course, name, MAIN_FILE);
    return *name && !strpbrk(name, "./\\") && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static GStrv sorted(GStrvBuilder *builder) {
    GStrv names = g_strv_builder_end(builder);
    qsort(names, g_strv_length(names), sizeof *names, path_order);
    return names;
}

GStrv shelf_names(const char *course) {
    g_autofree char *folder = shelf_path(course, NULL, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (has_problem(course, name))
            g_strv_builder_add(names, name);
    return sorted(names);
}

GStrv shelf_kernels(const char *course, const char *name, const char *folder) {
    g_autofree char *path = shelf_path(course, name, folder);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    for (const char *file; listing && (file = g_dir_read_name(listing));) {
        g_autofree char *inner = g_build_filename(folder, file, NULL);
        if (g_str_has_suffix(file, ".cu"))
            g_strv_builder_add(files, inner);
    }
    return sorted(files);
}

static char *nearest_name(const char *course, const char *name) {
    g_auto(GStrv) names = shelf_names(course);
    return g_strdup(spelling_nearest(name, (const char *const *)names));
}

char *shelf_course_with(const char *course, const char *name, GError **error) {
    if (course && has_problem(course, name))
        return g_canonicalize_filename(course, NULL);
    if (has_problem(NULL, name))
        return paths_data("lessons");
    g_autofree char *nearest = nearest_name(course, name) ?: nearest_name(NULL, name);
    if (nearest)
        fail(error, _("There is no problem called `%.60s`. Did you mean `%s`?"), name, nearest);
    else
        fail(error, _("There is no problem called `%.60s`. `fplab judge --list` lists them."),
             name);
    return NULL;
}

bool shelf_split(const char *path, char **course, char **name) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *folder =
        g_str_has_suffix(whole, "/" MAIN_FILE) ? g_path_get_dirname(whole) : g_strdup(whole);
    g_autofree char *shelf = g_path_get_dirname(folder);
    g_autofree char *found_course = g_path_get_dirname(shelf), *found = g_path_get_basename(folder);
    if (!g_str_has_suffix(shelf, "/problems") || !has_problem(found_course, found))
        return false;
    *course = g_steal_pointer(&found_course);
    *name = g_steal_pointer(&found);
    return true;
}
