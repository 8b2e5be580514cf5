// Searches a course: its glossary, its titles, all of its text, and the words in its pictures.
#pragma once

#include "tui/search/hit.h"
#include "tui/visit/study.h"

typedef struct Search Search;

// It must be made again once a lesson has been saved.
Search *search_new(const Study *study);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

// Titles and terms are known from the start. This reads the text of more lessons, for as long as a
// key can wait, and is false once there are no more.
bool search_read_on(Search *search);
void search_read_all(Search *search);

// At most one hit for each term and each step. Within a kind, the open `lesson` comes first.
GArray *search_course(Search *search, const Query *query, int lesson);
// The glossary alone. With an empty query that is all of it, in the order of endnotes_terms.
GArray *search_glossary(Search *search, const Query *query, const char *page_text, int lesson);
