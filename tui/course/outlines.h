// What the build stores about the built-in course, so that the contents and the search need not run
// every lesson. Each entry is kept with the digests of the files that made it, so one whose
// lesson, module or translation has been edited is simply not found.
#pragma once

#include "tui/course/lesson.h"

typedef struct Outlines Outlines;

// Those that the build stored in the file of this name, or none.
Outlines *outlines_open(const char *name);
// The same from that file's text, which it takes over.
Outlines *outlines_new(GBytes *text);
void outlines_free(Outlines *outlines);

// The entry of a built-in lesson in the current language, as a new reference, or NULL.
json_t *outlines_find(Outlines *outlines, const Lesson *lesson);
// Adds an entry to the members of the JSON object that the build stores, and takes it over. It
// describes a lesson that was loaded in the current language.
void outlines_write(Outlines *outlines, const Lesson *lesson, json_t *entry, GString *members);
