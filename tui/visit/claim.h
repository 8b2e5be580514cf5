// Gives a course the work that was stored for it under an earlier identity: its folder's path,
// before it declared a name, or in version 1 its folder's name alone.
// docs/contributor/development.md has the rule for two folders of one name.
#pragma once

#include "tui/visit/study.h"

// Changes the progress in memory only, so that merely listing a course takes nothing from another.
// What must then happen to the student's kernel files waits for claim_files.
Claim *claim_new(const Study *study);
void claim_files(const Claim *claim);
void claim_free(Claim *claim);
