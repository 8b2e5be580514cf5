// One language's .po files, held against the sentences that the sources have now.
#pragma once

#include "tui/translate/extract.h"

typedef struct Edition Edition;

// Extracts the sentences, and reads the files that there are. `sources` must outlast it.
Edition *edition_open(const Sources *sources, const char *code, GError **error);
void edition_free(Edition *edition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edition, edition_free)

// A list of Template.
const GPtrArray *edition_parts(const Edition *edition);
// Where a part's file is or would be. Free it with g_free.
char *edition_path(const Edition *edition, const Template *part);

// Writes a part's file, with its sentences as they are now. No translation is lost: that of an
// edited sentence is marked as stale, and that of one that has gone is kept at the file's end.
bool edition_update(Edition *edition, const Template *part, GError **error);

typedef struct {
    int sentences, words;
    int missing, stale, faulty;
} TranslationTally;

// Adds a line to `problems` for each sentence that is missing, stale or faulty, up to a few of
// each.
TranslationTally edition_review(const Edition *edition, const Template *part, GPtrArray *problems);
