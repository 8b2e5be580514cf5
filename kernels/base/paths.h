// Paths. Free every text with g_free.
#pragma once

#include <stdbool.h>

// The course's own files are found from the program's place, so that a tree can be moved.
// `relative` is a path as in the source tree: "lessons", "assets/ptx", "kernels/cuda".
char *paths_data(const char *relative);
// A file that the build writes: beside the program in a source tree, else with the other data.
char *paths_built(const char *name);
// Where a student's work is kept, and the folder in it that has their copies of kernels.
char *paths_state(void);
char *paths_copies(void);

// An absolute path with every link resolved; NULL if there is no such file.
char *path_resolve(const char *path);
// Whether a resolved path lies inside one of the NULL-ended, resolved folders.
bool path_inside(const char *path, const char *const *folders);
// Up to and including the last slash; empty if there is none.
char *path_folder_prefix(const char *path);
// For sorting an array of paths by their bytes, since a folder's own order varies.
int path_order(const void *left, const void *right);
// As a user would type it in a command, with quotes only where they are needed.
char *path_for_shell(const char *path);
