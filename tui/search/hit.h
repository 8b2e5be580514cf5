// Something that a search has found, and how it is shown.
#pragma once

#include "tui/course/course.h"
#include "tui/search/query.h"

// Better hits come first.
typedef enum {
    HIT_NUMBER, // the query is its address
    HIT_TERM,
    HIT_TITLE,
    HIT_MEANING, // of a term
    HIT_TEXT,
    HIT_PICTURE,
    HIT_HIDDEN, // in the answer to a question that is still open, so it has no text
} HitKind;

// Its texts last as long as the search and the course's outlines do.
typedef struct {
    HitKind kind;
    Match match;
    int lesson, step, stage; // one past the last step is the lesson's ending
    const char *term;        // for an entry of the glossary
    const char *text;        // plain; a term's meaning, or else the passage that matched; or NULL
    bool exact;              // a term that the query names in full
    bool here;               // a term that is on the page
} Hit;

// Free these with g_free.
// About `width` columns of a hit's text, from a little before the first word that matched.
char *hit_excerpt(const Hit *hit, const Query *query, int width);
// As "3.2", for the second step of lesson 3; a lesson with no number goes by its name.
char *hit_address(const Hit *hit, Course *course);
// The title of its step.
const char *hit_title(const Hit *hit, Course *course);
// Sets the lesson and step of such an address. A bare number is a step of `hit->lesson`. False,
// with nothing set, when there is no such step.
bool hit_read_address(const char *address, Course *course, Hit *hit);
