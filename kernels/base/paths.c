#include "kernels/base/paths.h"

#include "kernels/base/system.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static bool holds_data(const char *folder) {
    g_autofree char *library = g_build_filename(folder, "lua", "fplab", NULL);
    return g_file_test(library, G_FILE_TEST_IS_DIR);
}

// The nearest folder above the program that is a source tree or has an installed share/fplab.
static char *find_root(void) {
    char *folder = system_executable();
    while (folder && !g_str_equal(folder, "/") && !holds_data(folder)) {
        g_autofree char *below = folder;
        g_autofree char *installed = g_build_filename(below, "share", "fplab", NULL);
        folder = holds_data(installed) ? g_steal_pointer(&installed) : g_path_get_dirname(below);
    }
    return folder ? folder : g_strdup("/");
}

char *paths_data(const char *relative) {
    static char *root;
    if (!root)
        root = find_root();
    return g_build_filename(root, relative, NULL);
}

// GLib would take a relative XDG_STATE_HOME, and work would then depend on the current folder.
char *paths_state(void) {
    const char *state = g_getenv("XDG_STATE_HOME"), *home = g_getenv("HOME");
    if (state && g_path_is_absolute(state))
        return g_build_filename(state, "fplab", NULL);
    return g_build_filename(home && *home ? home : g_get_home_dir(), ".local/state/fplab", NULL);
}

char *paths_copies(void) {
    g_autofree char *state = paths_state();
    return g_build_filename(state, "kernels", NULL);
}

char *paths_built(const char *name) {
    g_autofree char *makefile = paths_data("Makefile"), *program = system_executable();
    if (!program || !g_file_test(makefile, G_FILE_TEST_EXISTS))
        return paths_data(name);
    g_autofree char *folder = g_path_get_dirname(program);
    // Test programs lie in BUILD/tests/KIND.
    g_autofree char *above = g_path_get_dirname(folder), *build = g_path_get_dirname(above);
    bool is_test = g_str_has_suffix(above, "/tests") && !g_str_has_suffix(program, "/fplab");
    return g_build_filename(is_test ? build : folder, name, NULL);
}

char *path_resolve(const char *path) {
    return realpath(path, NULL); // GLib frees with the C library's free
}

bool path_inside(const char *path, const char *const *folders) {
    for (; path && *folders; folders++)
        if (g_str_has_prefix(path, *folders) &&
            (path[strlen(*folders)] == '/' || g_str_equal(*folders, "/")))
            return true;
    return false;
}

char *path_folder_prefix(const char *path) {
    const char *slash = strrchr(path, '/');
    return g_strndup(path, slash ? slash + 1 - path : 0);
}

int path_order(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

char *path_for_shell(const char *path) {
    return g_regex_match_simple("^[\\w./-]+$", path, G_REGEX_RAW, 0) ? g_strdup(path)
                                                                     : g_shell_quote(path);
}
