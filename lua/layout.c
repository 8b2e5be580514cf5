#include "lua/layout.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/base/text_file.h"

#include <string.h>

static const char *const shared_folders[] = {"lib", "problems", NULL};

static bool has_file(const char *folder, const char *file) {
    g_autofree char *path = g_build_filename(folder, file, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool layout_is_lua(const char *file) {
    const char *extension = strrchr(file, '.');
    return extension && g_ascii_strcasecmp(extension, ".lua") == 0;
}

static bool file_matches(const char *path, const char *pattern) {
    g_autofree char *text = layout_read(path, "", NULL);
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

// A course needs no course.lua, and one of its lessons may happen to be called lesson.lua.
static bool has_other_lessons(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *file; listing && (file = g_dir_read_name(listing));) {
        if (!layout_is_lua(file) || file[0] == '.' || g_str_equal(file, "lesson.lua"))
            continue;
        g_autofree char *path = g_build_filename(folder, file, NULL);
        if (file_matches(path, "\\.lesson\\s*[({]"))
            return true;
    }
    return false;
}

bool layout_is_lesson_folder(const char *folder) {
    g_autofree char *name = g_path_get_basename(folder), *parent = g_path_get_dirname(folder);
    return !g_strv_contains(shared_folders, name) && !g_str_equal(name, "locale") &&
           has_file(folder, "lesson.lua") && !has_file(folder, "course.lua") &&
           (has_file(parent, "course.lua") || !has_other_lessons(folder));
}

// A folder of lessons may happen to be called practice too.
bool layout_is_topic(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(folder);
    return g_str_equal(name, "practice") && layout_is_lua(path) &&
           file_matches(path, "\\.topic\\s*[({]");
}

static GPtrArray *find_topics(const char *course, guint most) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = g_build_filename(course, "practice", NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *file; listing && paths->len < most && (file = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, file, NULL);
        if (file[0] != '.' && layout_is_topic(path))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(paths, path_order);
    return paths;
}

GPtrArray *layout_topics(const char *course) {
    return find_topics(course, G_MAXUINT);
}

bool layout_has_topics(const char *course) {
    g_autoptr(GPtrArray) first = find_topics(course, 1);
    return first->len > 0;
}

char *layout_course_of(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path), *file = g_path_get_basename(path);
    bool has_own_folder = g_str_equal(file, "lesson.lua") && layout_is_lesson_folder(folder);
    return has_own_folder || layout_is_topic(path) ? g_path_get_dirname(folder)
                                                   : g_steal_pointer(&folder);
}

char *layout_course_around(const char *folder) {
    return layout_is_lesson_folder(folder) ? g_path_get_dirname(folder) : g_strdup(folder);
}

const char *layout_within(const char *course, const char *path) {
    const char *rest = path + strlen(course);
    return rest + (*rest == '/');
}

char *layout_lesson_file(const char *course, const char *name) {
    g_autofree char *folder = g_build_filename(course, name, NULL);
    g_autofree char *file = g_strconcat(name, ".lua", NULL);
    if (has_file(course, file))
        return g_steal_pointer(&file);
    return layout_is_lesson_folder(folder) ? g_build_filename(name, "lesson.lua", NULL) : NULL;
}

// A lone lesson's course may be a home folder, so only the parts of a course can be required.
bool layout_holds_modules(const char *course, const char *name) {
    g_autofree char *folder = g_build_filename(course, name, NULL);
    return g_strv_contains(shared_folders, name) || g_str_equal(name, "practice") ||
           layout_is_lesson_folder(folder);
}

char *layout_module_file(const char *course, const char *name, GError **error) {
    g_auto(GStrv) parts = g_strsplit(name, ".", -1);
    if (g_strv_length(parts) < 2 || g_strv_contains((const char *const *)parts, "") ||
        strpbrk(name, "/\\") || !layout_holds_modules(course, parts[0])) {
        fail(error,
             _("cannot require \"%.100s\": a lesson can require only \"fplab\", \"lib.NAME\" for "
               "lib/NAME.lua in its course, and \"LESSON.NAME\" for NAME.lua beside "
               "LESSON/lesson.lua"),
             name);
        return NULL;
    }
    g_autofree char *stem = g_strjoinv("/", parts);
    return g_strconcat(stem, ".lua", NULL);
}

char *layout_module_path(const char *course, const char *name, const char *file, GError **error) {
    g_autofree char *path = g_build_filename(course, file, NULL);
    if (layout_holds(course, path))
        return g_steal_pointer(&path);
    fail(error, _("cannot require \"%.100s\": there is no file %.200s inside the course's folder"),
         name, file);
    return NULL;
}

bool layout_holds(const char *course, const char *path) {
    g_autofree char *folder = path_resolve(course), *resolved = path_resolve(path);
    return path_inside(resolved, (const char *const[]){folder, NULL});
}

char *layout_read(const char *path, const char *file, GError **error) {
    char *text = text_file_read(path, LAYOUT_SOURCE_LIMIT, error);
    const char *slash = strrchr(file, '/');
    if (!text && slash) // the message begins with the file's own name
        g_prefix_error(error, "%.*s/", (int)(slash - file), file);
    return text;
}
