#include "tui/course/course.h"

#include "kernels/base/codec.h"
#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "lua/layout.h"
#include "lua/translations.h"

#include <string.h>

enum { LESSON_LIMIT = 500 };

typedef struct {
    const char *title;
    bool numbered;
    LIST(const char *) lessons;
} ListedPart;

// What a course.lua says.
typedef struct {
    const char *title, *name;
    LIST(ListedPart) parts;
} Listing;

static const Codec part_codec =
    RECORD(ListedPart, NULL, FIELD(ListedPart, title, .required = true),
           FIELD(ListedPart, numbered), FIELD_LIST(ListedPart, lessons, &text_codec));
static const Codec listing_codec =
    RECORD(Listing, NULL, FIELD(Listing, title, .required = true), FIELD(Listing, name),
           FIELD_LIST(Listing, parts, &part_codec));

static bool is_built_in(const char *folder) {
    g_autofree char *lessons = paths_data("lessons");
    if (g_str_equal(folder, lessons)) // following the links for every lesson would be slow
        return true;
    g_autofree char *ours = path_resolve(lessons), *theirs = path_resolve(folder);
    return ours && g_strcmp0(ours, theirs) == 0;
}

// Sets `*watch`, unless `watch` is NULL.
static json_t *read_outline(Course *course, const char *path, Watch **watch, GError **error) {
    g_auto(Lesson) lesson;
    lesson_init(&lesson, path);
    json_t *stored =
        !watch && is_built_in(lesson.course) ? outlines_find(course->outlines, &lesson) : NULL;
    if (stored)
        return stored;
    lesson_load(&lesson, error);
    if (watch)
        *watch = g_steal_pointer(&lesson.watch);
    return g_steal_pointer(&lesson.described);
}

static Listing *read_listing(Course *course, const char *list, GError **error) {
    g_autoptr(json_t) outline = read_outline(course, list, NULL, error);
    return outline ? decode(&listing_codec, outline, error) : NULL;
}

static void identify(Course *course, const char *folder, const Listing *listing) {
    course->folder = path_resolve(folder);
    const char *declared = listing ? listing->name : NULL;
    course->identity = g_strdup(is_built_in(folder) ? COURSE_BUILT_IN
                                : declared          ? declared
                                                    : course->folder);
}

// `file` is NAME.lua or NAME/lesson.lua, within `folder`.
static CourseEntry *add_entry(Course *course, const char *folder, const char *file,
                              GError **error) {
    const char *slash = strchr(file, '/');
    g_autofree char *name = g_strndup(file, (slash ? slash : strrchr(file, '.')) - file);
    g_autofree char *own_folder = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_filename_display_basename(folder);
    if (course->count == LESSON_LIMIT) {
        fail(error, _("a course has at most %d lessons"), LESSON_LIMIT);
        return NULL;
    }
    if (!slash && course->chosen < 0 && layout_is_lesson_folder(own_folder)) {
        fail(error, _("%s and %s/lesson.lua are two lessons of one name; remove or rename one"),
             file, name);
        return NULL;
    }
    course->entries = g_renew(CourseEntry, course->entries, course->count + 1);
    CourseEntry *entry = &course->entries[course->count++];
    bool built_in = is_built_in(folder);
    *entry = (CourseEntry){.name = g_filename_display_name(name),
                           .path = g_build_filename(folder, file, NULL),
                           .identity = built_in ? COURSE_BUILT_IN : course->identity};
    entry->key = built_in ? g_strdup(entry->name) : g_strconcat(parent, "/", entry->name, NULL);
    entry->file_key = slash && !built_in ? g_strconcat(entry->name, "/lesson", NULL) : NULL;
    return entry;
}

// A name that no lesson has is listed all the same, and shows its error when it is opened.
static CourseEntry *add_listed(Course *course, const char *folder, const char *name,
                               GError **error) {
    g_autofree char *built_in = paths_data("lessons");
    const char *const folders[] = {folder, built_in};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *file = layout_lesson_file(folders[i], name);
        if (file)
            return add_entry(course, folders[i], file, error);
    }
    g_autofree char *missing = g_strconcat(name, ".lua", NULL);
    return add_entry(course, folder, missing, error);
}

static bool read_listed(Course *course, const char *folder, const char *list, GError **error) {
    g_autodecoded Listing *listing = read_listing(course, list, error);
    if (!listing)
        return false;
    identify(course, folder, listing);
    course->title = g_strdup(listing->title);
    int number = 0;
    for (int part_index = 0; part_index < listing->parts.count; part_index++) {
        const ListedPart *part = &listing->parts.items[part_index];
        for (int i = 0; i < part->lessons.count; i++) {
            CourseEntry *entry = add_listed(course, folder, part->lessons.items[i], error);
            if (!entry)
                return false;
            entry->part = i == 0 ? g_strdup(part->title) : NULL;
            entry->number = part->numbered ? ++number : 0;
        }
    }
    return course->count > 0 || fail(error, "course.lua: %s", _("the course lists no lessons"));
}

// Digits compare as a number, so that week2 comes before week10.
static int by_name(const void *left, const void *right) {
    char *a = *(char *const *)left, *b = *(char *const *)right;
    int by_bytes = strcmp(a, b);
    while (*a && *b) {
        bool numbers = g_ascii_isdigit(*a) && g_ascii_isdigit(*b);
        guint64 x = numbers ? g_ascii_strtoull(a, &a, 10) : (guchar)*a++;
        guint64 y = numbers ? g_ascii_strtoull(b, &b, 10) : (guchar)*b++;
        if (x != y)
            return x < y ? -1 : 1;
    }
    return *a || *b ? (guchar)*a - (guchar)*b : by_bytes;
}

static bool read_folder(Course *course, const char *folder, GError **error) {
    g_autofree char *list = g_build_filename(folder, "course.lua", NULL);
    if (g_file_test(list, G_FILE_TEST_EXISTS))
        return read_listed(course, folder, list, error);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &cause);
    if (!listing)
        return fail(error, _("cannot open %s: %s"), folder, error_file_reason(cause));
    identify(course, folder, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] != '.' && layout_is_lua(name))
            g_ptr_array_add(files, g_strdup(name));
        else if (name[0] != '.' && layout_is_lesson_folder(path))
            g_ptr_array_add(files, g_build_filename(name, "lesson.lua", NULL));
    }
    g_ptr_array_sort(files, by_name);
    for (guint i = 0; i < files->len; i++) {
        CourseEntry *entry = add_entry(course, folder, files->pdata[i], error);
        if (!entry)
            return false;
        entry->number = (int)i + 1;
    }
    course->title = g_filename_display_basename(folder);
    return course->count > 0 || fail(error, _("there are no .lua lessons in %s"), folder);
}

// A course.lua that is broken does not keep one of its lessons from opening.
static bool read_lone_lesson(Course *course, const char *path, GError **error) {
    g_autofree char *folder = layout_course_of(path);
    g_autofree char *list = g_build_filename(folder, "course.lua", NULL);
    g_autodecoded Listing *listing = read_listing(course, list, NULL);
    identify(course, folder, listing);
    course->chosen = 0;
    course->title = g_strdup(add_entry(course, folder, layout_within(folder, path), error)->name);
    return true;
}

static bool read_path(Course *course, const char *target, GError **error) {
    g_autofree char *path = g_canonicalize_filename(target, NULL);
    g_autofree char *folder = g_path_get_dirname(path), *file = g_path_get_basename(path);
    g_autofree char *inner = g_build_filename(path, "lesson.lua", NULL);
    course->edited = true;
    if (layout_is_lesson_folder(path))
        return read_lone_lesson(course, inner, error);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_folder(course, path, error);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, _("there is no file %s"), target);
    if (layout_is_topic(path))
        return fail(error, _("%s is a topic: open it with `fplab practice`"), target);
    if (!layout_is_lua(file))
        return fail(error, _("%s is not a lesson: its name must end in .lua"), target);
    return g_str_equal(file, "course.lua") ? read_folder(course, folder, error)
                                           : read_lone_lesson(course, path, error);
}

int course_find_lesson(const Course *course, const char *target) {
    guint64 number = 0;
    g_ascii_string_to_unsigned(target, 10, 1, LESSON_LIMIT, &number, NULL);
    for (int i = 0; i < course->count; i++)
        if (number ? course->entries[i].number == (int)number
                   : g_ascii_strcasecmp(course->entries[i].name, target) == 0)
            return i;
    return -1;
}

static Course *new_course(void) {
    Course *course = g_new0(Course, 1);
    course->outlines = outlines_open("outlines.json");
    course->chosen = -1;
    return course;
}

Course *course_open(const char *target, GError **error) {
    g_autoptr(Course) course = new_course();
    if (!target || !(strchr(target, '/') || layout_is_lua(target))) {
        g_autofree char *folder = paths_data("lessons");
        if (!read_folder(course, folder, error))
            return NULL;
        if (!target || (course->chosen = course_find_lesson(course, target)) >= 0)
            return g_steal_pointer(&course);
        if (!g_file_test(target, G_FILE_TEST_IS_DIR)) {
            fail(
                error,
                _("there is no lesson or command called \"%s\"; see `fplab list` and `fplab --help`"),
                target);
            return NULL;
        }
        course_free(course);
        course = new_course();
    }
    return read_path(course, target, error) ? g_steal_pointer(&course) : NULL;
}

void course_entry_clear(CourseEntry *entry) {
    g_free(entry->name);
    g_free(entry->path);
    g_free(entry->key);
    g_free(entry->file_key);
    g_free(entry->part);
    g_clear_pointer(&entry->watch, g_hash_table_unref);
    decoded_free(entry->outline);
}

void course_free(Course *course) {
    for (int i = 0; i < course->count; i++)
        course_entry_clear(&course->entries[i]);
    outlines_free(course->outlines);
    g_free(course->entries);
    g_free(course->title);
    g_free(course->folder);
    g_free(course->identity);
    g_free(course);
}

const LessonOutline *course_outline(Course *course, int index) {
    return course_entry_outline(course, &course->entries[index]);
}

const LessonOutline *course_entry_outline(Course *course, CourseEntry *entry) {
    if (entry->outline)
        return entry->outline;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) described =
        read_outline(course, entry->path, course->edited ? &entry->watch : NULL, &error);
    entry->outline = described ? decode(&lesson_outline_codec, described, &error) : NULL;
    if (!entry->outline)
        entry->outline = outline_broken(entry->name, error->message);
    return entry->outline;
}

bool course_forget_saved(Course *course) {
    bool any = false;
    for (CourseEntry *entry = course->entries; entry < course->entries + course->count; entry++) {
        if (!watch_changed(entry->watch))
            continue;
        g_clear_pointer(&entry->watch, g_hash_table_unref);
        decoded_free(g_steal_pointer(&entry->outline));
        any = true;
    }
    return any;
}

json_t *course_describe_outline(const Lesson *lesson) {
    return lesson->outline ? outline_for_index(lesson->outline) : json_incref(lesson->described);
}

static void index_lessons(Course *course, CourseDescriber describe, GString *members) {
    g_autoptr(GPtrArray) paths = layout_topics(course->folder);
    g_ptr_array_add(paths, g_build_filename(course->folder, "course.lua", NULL));
    for (int i = 0; i < course->count; i++)
        g_ptr_array_add(paths, g_strdup(course->entries[i].path));
    for (guint i = 0; i < paths->len; i++) {
        g_auto(Lesson) lesson;
        lesson_init(&lesson, paths->pdata[i]);
        json_t *entry = lesson_load(&lesson, NULL) ? describe(&lesson) : NULL;
        if (entry)
            outlines_write(course->outlines, &lesson, entry, members);
    }
}

char *course_index(Course *course, CourseDescriber describe) {
    const char *language = language_code();
    g_autoptr(GString) members = g_string_new(NULL);
    g_autoptr(GPtrArray) codes = translations_languages(course->folder);
    for (guint i = 0; i < codes->len && language_set(codes->pdata[i], NULL); i++)
        index_lessons(course, describe, members);
    language_set(language, NULL);
    return g_strdup_printf("{%s\n}\n", members->str);
}
