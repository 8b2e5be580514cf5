// The student's editable copy of an exercise's kernel, kept with their progress. Its edits are
// never overwritten.
#pragma once

#include "tui/visit/study.h"

// Free these with g_free.
char *own_copy_folder(const char *identity);
char *own_copy_path(const CourseEntry *entry, const char *step);
// Where the last version that passed is kept, for the copy at `path`.
char *own_copy_passed_path(const char *path);

// Writes the starter to the copy, unless there is one. Gives its path, to be freed with g_free.
char *own_copy_create(const Study *study, int lesson, const Visit *visit, GError **error);
// Makes the file the step's answer, and judges it if it has changed; true when it had.
bool own_copy_judge(Visit *visit, const char *path);
// Keeps the copy that has just passed, so that later edits cannot lose what it earned.
void own_copy_keep_passed(const Visit *visit);
// Sets the copy aside, and goes on from the starter. Gives what to tell the student, whether it
// worked or not. Free that with g_free.
char *own_copy_start_again(const Study *study, int lesson, Visit *visit);
// Whether the student has a copy that began from another starter than the exercise has now.
bool own_copy_is_outdated(const Study *study, int lesson, const Visit *visit);
// Records that the copy belongs to the exercise as it is now.
void own_copy_note_starter(const Study *study, int lesson, const Visit *visit);
