// What the build stores about the built-in course, so that the contents and the search need not run
// two dozen lessons. Each entry is kept with the digests of the files that made it, so one whose
// lesson, module or translation has been edited is simply not found.
#pragma once

#include "tui/course/lesson.h"

typedef struct Outlines Outlines;

// Those that the build stored in the file of this name for the current language, or none.
Outlines *outlines_open(const char *name);
void outlines_free(Outlines *outlines);

// The entry of a built-in lesson, as a new reference, or NULL.
json_t *outlines_find(Outlines *outlines, const Lesson *lesson);

// Forgets them all, and gives the object that outlines_add fills.
const json_t *outlines_start_again(Outlines *outlines);
// Takes over `entry`, which describes a lesson that was loaded in the current language.
void outlines_add(Outlines *outlines, const Lesson *lesson, json_t *entry);
// Adds them to the members of the JSON object that the build stores, as the current language's.
void outlines_append(const Outlines *outlines, GString *members);
