// All the text that a lesson shows with its inputs as they begin, for the search.
#pragma once

#include "tui/visit/visit.h"

typedef struct {
    int step, stage;      // from 0
    bool answer;          // it shows only once the step's question has been answered
    bool picture;         // these are the words of a picture
    const char *text;     // plain, on one line
    const char *stressed; // its words in bold, or NULL
} Passage;

typedef LIST(Passage) Passages;
extern const Codec passages_codec;

// Makes every page of a lesson, and gives its Passages, encoded. No kernel is run, so whatever
// depends on one is missing.
json_t *passages_gather(const char *path, Audience audience);
// For the build: the same with the kernels' results, or NULL for a course.lua.
json_t *passages_describe(const Lesson *lesson);
