#include "tui/visit/own_copy.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/base/text_file.h"
#include "lua/comments.h"
#include "tui/course/watch.h"
#include "tui/visit/actions.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

enum { DIGEST_LENGTH = 16, LABEL_LENGTH = 20, COPY_LIMIT = 1 << 20 };

static char *digest_of(const char *text) {
    char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    digest[DIGEST_LENGTH] = '\0';
    return digest;
}

// An outside course's folder has a label that a person can find, and a digest that is its alone.
char *own_copy_folder(const char *identity) {
    g_autofree char *last_part = g_filename_display_basename(identity);
    g_autofree char *label =
        g_utf8_substring(last_part, 0, MIN(g_utf8_strlen(last_part, -1), LABEL_LENGTH));
    g_autofree char *digest = digest_of(identity);
    g_autofree char *name = g_strdup_printf("%s-%.8s", label, digest);
    g_autofree char *folder = g_uri_escape_string(name, NULL, TRUE), *copies = paths_copies();
    return g_build_filename(copies, g_str_equal(identity, COURSE_BUILT_IN) ? NULL : folder, NULL);
}

char *own_copy_path(const CourseEntry *entry, const char *step) {
    g_autofree char *name = g_strdup_printf("%s.%s.cu", entry->name, step);
    g_autofree char *folder = own_copy_folder(entry->identity);
    g_autofree char *file = g_uri_escape_string(name, NULL, TRUE);
    return g_build_filename(folder, file, NULL);
}

char *own_copy_passed_path(const char *path) {
    return g_strdup_printf("%.*s.passed", (int)(strlen(path) - strlen(".cu")), path);
}

static char *path_for(const Study *study, int lesson, const Visit *visit) {
    return own_copy_path(&study->course->entries[lesson], visit_step(visit)->name);
}

static const char *starter_of(const Visit *visit) {
    return visit_question(visit) ? visit_question(visit)->starter : NULL;
}

static const char *first_text_of(const Visit *visit) {
    return visit_question(visit) ? visit_question(visit)->first_text : NULL;
}

static bool is_edited(const Visit *visit, const char *path) {
    g_autofree char *text = text_file_read_leniently(path, COPY_LIMIT, NULL);
    return !text ||
           (g_strcmp0(text, first_text_of(visit)) != 0 && g_strcmp0(text, starter_of(visit)) != 0);
}

// A copy that was made in another language has other comments.
static bool has_new_code(const Visit *visit, const char *path) {
    g_autofree char *text = text_file_read_leniently(path, COPY_LIMIT, NULL);
    return !text || !starter_of(visit) || !comments_alone_differ(text, starter_of(visit));
}

void own_copy_note_starter(const Study *study, int lesson, const Visit *visit) {
    if (!study->progress || !starter_of(visit))
        return;
    RecordKey key = study_key(study, lesson, visit_step(visit)->name);
    StepRecord record = *record_step(study_student(study), key);
    g_autofree char *digest = digest_of(starter_of(visit));
    record.starter = digest;
    progress_set_step(study->progress, key, &record);
}

bool own_copy_is_outdated(const Study *study, int lesson, const Visit *visit) {
    const char *began = study_step_record(study, lesson, visit_step(visit)->name)->starter;
    if (!began || !starter_of(visit))
        return false;
    g_autofree char *digest = digest_of(starter_of(visit)), *path = path_for(study, lesson, visit);
    return !g_str_equal(began, digest) && g_file_test(path, G_FILE_TEST_EXISTS);
}

char *own_copy_create(const Study *study, int lesson, const Visit *visit, GError **error) {
    g_autofree char *path = path_for(study, lesson, visit), *folder = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    g_autoptr(GError) cause = NULL;
    if (!first_text_of(visit)) {
        fail(error, _("The kernel is still loading; try again in a moment."));
    } else if (g_mkdir_with_parents(folder, 0700) != 0) {
        fail(error, _("The folder %s cannot be made: %s."), folder, error_reason(errno));
    } else if (!g_file_set_contents(path, first_text_of(visit), -1, &cause)) {
        fail(error, _("The file %s cannot be written: %s."), path, error_file_reason(cause));
    } else {
        own_copy_note_starter(study, lesson, visit);
        return g_steal_pointer(&path);
    }
    return NULL;
}

// Merely opening the starter is no try.
bool own_copy_judge(Visit *visit, const char *path) {
    g_autofree char *revision = watch_file(path);
    if (g_strcmp0(revision, visit->memory->own_revision) == 0)
        return false;
    step_answer_with_file(visit, path, has_new_code(visit, path));
    return true;
}

// A file that was saved again while it was being judged is not the one that passed.
void own_copy_keep_passed(const Visit *visit) {
    const char *path = visit->memory->own_file;
    g_autofree char *text = text_file_read_leniently(path, COPY_LIMIT, NULL);
    g_autofree char *revision = watch_file(path), *kept = own_copy_passed_path(path);
    if (text && g_strcmp0(revision, visit->memory->own_revision) == 0)
        g_file_set_contents_full(kept, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

static char *unused_name(const char *path) {
    for (int number = 1;; number++) {
        g_autofree char *old =
            g_strdup_printf("%.*s.old-%d.cu", (int)(strlen(path) - strlen(".cu")), path, number);
        if (!g_file_test(old, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&old);
    }
}

char *own_copy_start_again(const Study *study, int lesson, Visit *visit) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = path_for(study, lesson, visit), *old = unused_name(path);
    bool edited = g_file_test(path, G_FILE_TEST_EXISTS) && is_edited(visit, path);
    if (edited && g_rename(path, old) != 0)
        return g_strdup_printf(_("The file %s cannot be renamed: %s."), path, error_reason(errno));
    g_autofree char *fresh = own_copy_create(study, lesson, visit, &error);
    if (!fresh)
        return g_strdup(error->message);
    own_copy_note_starter(study, lesson, visit);
    own_copy_judge(visit, fresh);
    return edited
               ? g_strdup_printf(_("You have a fresh starter. Your old kernel is kept as %s"), old)
               : g_strdup(_("Your copy is the starter, with no edits."));
}
