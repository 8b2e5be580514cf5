#include "tui/grading/roll.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "tui/print/print.h"

#include <string.h>

enum { ERROR_SHOWN = 300 };

typedef struct {
    const Exam *exam;
    GPtrArray *students;
    GPtrArray *strangers;   // Students for the files in folders that do not look like hand-ins
    GHashTable *extensions; // those of the files that do
    GHashTable *seen;       // whole paths, since a file may be named twice
} Roll;

static const char *extension_of(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : "";
}

// Any lesson will do, since a student may be behind with those that are being graded.
static bool answers_any(const HandIn *hand_in, Course *course) {
    for (int i = 0; i < course->count; i++) {
        const HandedLesson *lesson = hand_in_lesson(hand_in, course->entries[i].name);
        for (int k = 0; lesson && k < lesson->steps.count; k++)
            if (outline_find_step(course_outline(course, i), lesson->steps.items[k].name) >= 0)
                return true;
    }
    return false;
}

// A course with no name can be known only by its questions.
static bool is_for_course(const HandIn *hand_in, const Exam *exam) {
    if (hand_in->course && exam->course)
        return g_str_equal(hand_in->course, exam->course);
    return g_strcmp0(hand_in->course ?: exam->course, COURSE_BUILT_IN) != 0 &&
           (hand_in->lessons.count == 0 || answers_any(hand_in, exam->whole));
}

static char *why_not_for_course(const HandIn *hand_in, const Exam *exam) {
    if (g_strcmp0(hand_in->course, COURSE_BUILT_IN) == 0)
        return g_strdup(_(
            "The file is for the built-in course. The student must name this course after `fplab hand-in`."));
    return g_strdup_printf(g_strcmp0(exam->course, COURSE_BUILT_IN) == 0
                               ? _("The file is for the course \"%s\". Give its folder with --course.")
                               : _("The file is for another course, \"%s\"."),
                           hand_in->course ?: hand_in->title ?: "");
}

static void add_file(Roll *roll, const char *path, bool named) {
    if (!g_hash_table_add(roll->seen, g_canonicalize_filename(path, NULL)))
        return;
    g_autoptr(GError) error = NULL;
    HandIn *hand_in = hand_in_read(path, &error);
    Student *student = student_new(path, hand_in);
    g_autofree char *why = !hand_in ? g_strdup(error->message)
                           : is_for_course(hand_in, roll->exam)
                               ? NULL
                               : why_not_for_course(hand_in, roll->exam);
    student->error = why ? hand_in_tidy(why, ERROR_SHOWN) : NULL;
    bool stranger = g_error_matches(error, FPLAB_ERROR, HAND_IN_NOT_ONE);
    g_ptr_array_add(stranger && !named ? roll->strangers : roll->students, student);
    if (!stranger)
        g_hash_table_add(roll->extensions, g_strdup(extension_of(path)));
}

// A link to a folder is not followed, since it could lead anywhere, or in a circle.
static void add_folder(Roll *roll, const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!listing)
        add_file(roll, folder, true);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (name[0] != '.')
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, path_order);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            add_file(roll, path, false);
        else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            add_folder(roll, path);
    }
}

// An empty alice.json among other .json files is a student's, and needs its row.
static void sort_out_strangers(Roll *roll) {
    for (guint i = 0; i < roll->strangers->len; i++) {
        Student *stranger = roll->strangers->pdata[i];
        if (g_hash_table_contains(roll->extensions, extension_of(student_name(stranger)))) {
            g_ptr_array_add(roll->students, stranger);
        } else {
            print_note(_("%s is passed over. %s"), student_name(stranger), stranger->error);
            student_free(stranger);
        }
    }
}

static int compare_texts(const char *one, const char *other) {
    g_autofree char *left = g_utf8_casefold(one, -1), *right = g_utf8_casefold(other, -1);
    return strcmp(left, right);
}

// Files that cannot be read come last.
static int by_name(const void *left, const void *right) {
    const Student *one = *(Student *const *)left, *other = *(Student *const *)right;
    return !one->file.hand_in - !other->file.hand_in
               ?: compare_texts(student_name(one), student_name(other));
}

static int latest_first(const void *left, const void *right) {
    const HandIn *one = (*(Student *const *)left)->file.hand_in,
                 *other = (*(Student *const *)right)->file.hand_in;
    return !one || !other ? !one - !other : (one->made < other->made) - (one->made > other->made);
}

// A name or an ID alone is not enough: two students may share one, and a file may claim anyone's.
static bool is_same_student(const Student *one, const Student *other) {
    if (one->error || other->error || one->file.hand_in->seed != other->file.hand_in->seed)
        return false;
    return student_id(one) && student_id(other)
               ? compare_texts(student_id(one), student_id(other)) == 0
               : compare_texts(student_name(one), student_name(other)) == 0;
}

static void merge_hand_ins(GPtrArray *students) {
    g_ptr_array_sort(students, latest_first);
    for (guint kept = 0; kept < students->len; kept++) {
        Student *student = students->pdata[kept], *earliest = student;
        for (guint i = kept + 1; i < students->len; i++)
            if (is_same_student(student, students->pdata[i]))
                earliest = earliest->earlier = g_ptr_array_steal_index(students, i--);
    }
}

GPtrArray *roll_gather(const char *const *paths, const Exam *exam, GError **error) {
    for (const char *const *path = paths; *path; path++) {
        if (!g_file_test(*path, G_FILE_TEST_EXISTS)) {
            fail(error, _("there is no file %s"), *path);
            return NULL;
        }
    }
    g_autoptr(GPtrArray) students = g_ptr_array_new_with_free_func((GDestroyNotify)student_free);
    g_autoptr(GPtrArray) strangers = g_ptr_array_new();
    g_autoptr(GHashTable) extensions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Roll roll = {exam, students, strangers, extensions, seen};
    for (; *paths; paths++) {
        if (g_file_test(*paths, G_FILE_TEST_IS_DIR))
            add_folder(&roll, *paths);
        else
            add_file(&roll, *paths, true);
    }
    sort_out_strangers(&roll);
    merge_hand_ins(students);
    g_ptr_array_sort(students, by_name);
    if (students->len == 0)
        fail(error, _("no hand-in was found"));
    return students->len > 0 ? g_steal_pointer(&students) : NULL;
}
