// Where things are in a course's folder. Free every `char *` with g_free.
//
//     course.lua        the order of the lessons, and the course's name; optional
//     NAME.lua          a lesson
//     NAME/lesson.lua   a lesson with modules and kernels beside it
//     lib/              modules that lessons share
//     problems/NAME/    a problem, with its kernels
//     practice/NAME.lua a topic of practice, or a module that topics share
//     locale/CODE/      translations
#pragma once

#include "kernels/base/error.h"

enum { LAYOUT_SOURCE_LIMIT = 1 << 20 };

bool layout_is_lua(const char *file);
bool layout_is_lesson_folder(const char *folder);
bool layout_is_topic(const char *path);
// The paths of a course's topics, in the order of their names.
GPtrArray *layout_topics(const char *course);
bool layout_has_topics(const char *course);
// The folder of the course that a lesson's file, a topic or a course.lua belongs to.
char *layout_course_of(const char *path);
// The same for the folder that a lesson's file is in.
char *layout_course_around(const char *folder);
// The part of `path` that follows `course`.
const char *layout_within(const char *course, const char *path);
// The file of the lesson called `name`, relative to `course`. NULL when there is none.
char *layout_lesson_file(const char *course, const char *name);
// Whether the folder `name` is a lesson's, or one of those that lessons share.
bool layout_holds_modules(const char *course, const char *name);
// The file that `require name` means, relative to `course`: "lib.shared" is "lib/shared.lua".
char *layout_module_file(const char *course, const char *name, GError **error);
// Where that file is, unless it is missing or a link leads out of the course.
char *layout_module_path(const char *course, const char *name, const char *file, GError **error);
// Whether a file is still inside `course` when symbolic links are followed.
bool layout_holds(const char *course, const char *path);

// A Lua file's text. `file` names it in messages.
char *layout_read(const char *path, const char *file, GError **error);
