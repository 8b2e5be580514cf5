#include "tui/course/lesson.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "lua/array_file.h"
#include "lua/judge/shelf.h"
#include "lua/layout.h"
#include "lua/translations.h"
#include "tui/keys.h"

#include <string.h>

enum { PRINTED_LIMIT = 200 };

static const Codec deal_codec = RECORD(Deal, NULL, FIELD(Deal, seed), FIELD(Deal, level));

// Where a process that is loading gets its files.
typedef struct {
    const Lesson *lesson;
    GHashTable *texts; // those that are there already are not read again
} Reading;

void lesson_init(Lesson *lesson, const char *path) {
    char *whole = g_canonicalize_filename(path, NULL), *course = layout_course_of(whole);
    *lesson = (Lesson){.path = whole,
                       .folder = g_path_get_dirname(whole),
                       .course = course,
                       .file = g_filename_display_name(layout_within(course, whole)),
                       .printed = g_ptr_array_new_with_free_func(g_free)};
}

void lesson_clear(Lesson *lesson) {
    host_stop(&lesson->host);
    g_clear_pointer(&lesson->texts, g_hash_table_unref);
    g_clear_pointer(&lesson->watch, g_hash_table_unref);
    g_ptr_array_unref(lesson->printed);
    json_decref(lesson->described);
    decoded_free(lesson->outline);
    g_free(lesson->path);
    g_free(lesson->folder);
    g_free(lesson->course);
    g_free(lesson->file);
}

// A page is made many times over, so what is printed again only moves to the end.
static void keep_printed(Lesson *lesson, int step, const GString *text) {
    GPtrArray *kept = lesson->printed;
    for (guint i = kept->len; i-- > 0;) {
        const Printed *old = kept->pdata[i];
        if (old->step == step && g_str_equal(old->text, text->str))
            g_ptr_array_remove_index(kept, i);
    }
    if (kept->len == PRINTED_LIMIT)
        g_ptr_array_remove_index(kept, 0);
    Printed *printed = g_malloc(sizeof *printed + text->len + 1);
    printed->step = step;
    memcpy(printed->text, text->str, text->len + 1);
    g_ptr_array_add(kept, printed);
}

const char *lesson_printed(const Lesson *lesson, int step) {
    for (guint i = lesson->printed->len; i-- > 0;) {
        const Printed *printed = lesson->printed->pdata[i];
        if (printed->step == step + 1 || printed->step == 0)
            return printed->text;
    }
    return NULL;
}

static json_t *call(Lesson *lesson, Host *host, int step, const json_t *request, GError **error) {
    g_autoptr(GString) printed = g_string_new(NULL);
    json_t *reply = host_call(host, request, printed, error);
    if (printed->len > 0)
        keep_printed(lesson, step, printed);
    return reply;
}

static json_t *read_file(Reading *reading, const char *path, const char *file, GError **error) {
    char *text = g_hash_table_lookup(reading->texts, file);
    if (!text && (text = layout_read(path, file, error)))
        g_hash_table_insert(reading->texts, g_strdup(file), text);
    return text ? json_pack("{ss ss}", "file", file, "source", text) : NULL;
}

static json_t *read_module(void *context, const char *name, GError **error) {
    Reading *reading = context;
    const char *course = reading->lesson->course;
    g_autofree char *file = layout_module_file(course, name, error);
    if (!file)
        return NULL;
    g_autofree char *path = g_build_filename(course, file, NULL);
    if (g_hash_table_contains(reading->texts, file))
        return read_file(reading, path, file, error);
    watch_add(reading->lesson->watch, path);
    g_autofree char *allowed = layout_module_path(course, name, file, error);
    return allowed ? read_file(reading, allowed, file, error) : NULL;
}

// The answer is kept among the texts, so that a process that starts again gets the same numbers.
static json_t *read_array(void *context, const json_t *request, GError **error) {
    Reading *reading = context;
    g_autofree char *key = json_dumps(request, JSON_SORT_KEYS), *path = NULL;
    const char *kept = g_hash_table_lookup(reading->texts, key);
    if (kept)
        return json_loads(kept, 0, NULL);
    json_t *answer = array_file_answer(reading->lesson->folder, request, &path, error);
    if (path)
        watch_add(reading->lesson->watch, path);
    if (answer)
        g_hash_table_insert(reading->texts, g_steal_pointer(&key),
                            json_dumps(answer, JSON_COMPACT));
    return answer;
}

// Starts a process in `host`, and gives the outline.
static json_t *load_into(Lesson *lesson, Host *host, GHashTable *texts, GError **error) {
    Reading reading = {lesson, texts};
    *host = (Host){.file = lesson->file,
                   .read_module = read_module,
                   .read_array = read_array,
                   .context = &reading};
    g_autoptr(json_t) request = read_file(&reading, lesson->path, lesson->file, error);
    if (!request || !translations_read(lesson->course, &host->catalogue, error))
        return NULL;
    json_object_set_new(request, "taken_keys", keys_taken());
    if (lesson->deal.level > 0)
        json_object_set_new(request, "deal", encode(&deal_codec, &lesson->deal));
    json_t *outline = call(lesson, host, 0, request, error);
    if (!outline)
        host_stop(host);
    host->read_module = NULL;
    host->read_array = NULL;
    host->context = NULL;
    return outline;
}

// Takes over both.
static void set_outline(Lesson *lesson, const LessonOutline *outline, json_t *described) {
    json_decref(lesson->described);
    decoded_free(lesson->outline);
    lesson->described = described;
    lesson->outline = outline;
}

static void watch_translations(Lesson *lesson) {
    g_autofree char *folder = g_build_filename(lesson->course, "locale", language_code(), NULL);
    g_autofree char *whole = g_strconcat(folder, ".po", NULL);
    watch_add(lesson->watch, folder);
    watch_add(lesson->watch, whole);
}

// The worker reads a problem, so loading does not show that the lesson depends on one.
static void watch_problems(Lesson *lesson) {
    g_autofree char *built_in = paths_data("lessons");
    if (layout_holds(built_in, lesson->path))
        return;
    g_auto(GStrv) names = shelf_names(lesson->course);
    for (char **name = names; *name; name++) {
        g_autofree char *folder = shelf_path(lesson->course, *name, NULL);
        g_autofree char *file = shelf_path(lesson->course, *name, "problem.lua");
        watch_add(lesson->watch, folder);
        watch_add(lesson->watch, file);
    }
}

bool lesson_load(Lesson *lesson, GError **error) {
    g_ptr_array_set_size(lesson->printed, 0);
    g_clear_pointer(&lesson->watch, g_hash_table_unref);
    lesson->watch = watch_new();
    watch_add(lesson->watch, lesson->path);
    watch_add(lesson->watch, lesson->folder);
    watch_translations(lesson);
    watch_problems(lesson);
    Host fresh;
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(json_t) described = load_into(lesson, &fresh, texts, error);
    if (!described)
        return false;
    const LessonOutline *outline = NULL;
    if (!g_str_equal(lesson->file, "course.lua") &&
        !(outline = decode(&lesson_outline_codec, described, error))) {
        g_prefix_error(error, "%s: ", lesson->file);
        host_stop(&fresh);
        return false;
    }
    host_stop(&lesson->host);
    g_clear_pointer(&lesson->texts, g_hash_table_unref);
    set_outline(lesson, outline, g_steal_pointer(&described));
    lesson->host = fresh;
    lesson->texts = g_steal_pointer(&texts);
    return true;
}

static bool deal_in_running_host(Lesson *lesson, GError **error) {
    g_ptr_array_set_size(lesson->printed, 0);
    g_autoptr(json_t) request = json_pack("{so}", "deal", encode(&deal_codec, &lesson->deal));
    g_autoptr(json_t) described = call(lesson, &lesson->host, 0, request, error);
    const LessonOutline *outline =
        described ? decode(&lesson_outline_codec, described, error) : NULL;
    if (outline)
        set_outline(lesson, outline, g_steal_pointer(&described));
    return outline != NULL;
}

bool lesson_deal(Lesson *lesson, Deal deal, GError **error) {
    lesson->deal = deal;
    if (host_running(&lesson->host) ? deal_in_running_host(lesson, error)
                                    : lesson_load(lesson, error))
        return true;
    set_outline(lesson, outline_broken(lesson->file, NULL), NULL);
    return false;
}

bool lesson_saved(const Lesson *lesson) {
    return watch_changed(lesson->watch);
}

json_t *lesson_page(Lesson *lesson, int step, const json_t *request, GError **error) {
    if (!host_running(&lesson->host)) {
        g_autoptr(json_t) outline = load_into(lesson, &lesson->host, lesson->texts, error);
        if (!outline)
            return NULL;
    }
    return call(lesson, &lesson->host, step + 1, request, error);
}
