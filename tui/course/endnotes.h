// What stands at the back of a course, as Markdown. Free the results with g_free.
#pragma once

#include "tui/course/course.h"

// Each is empty when the lesson has none.
char *endnotes_recap(const LessonOutline *outline);
char *endnotes_sources(const LessonOutline *outline);

typedef struct {
    Term term;
    int lesson; // the first that defines it
    bool here;  // it occurs in `page_text`
} GlossaryEntry;

// Only one with code in it is, since a name such as __global__ would otherwise lose its
// underscores.
bool term_is_markdown(const char *term);
// In the order of the alphabet, with the terms that occur in `page_text` first. That may be NULL.
// `page_lesson` is the lesson that the page belongs to.
GArray *endnotes_terms(Course *course, const char *page_text, int page_lesson);
char *endnotes_glossary(Course *course, const char *page_text, int page_lesson);
