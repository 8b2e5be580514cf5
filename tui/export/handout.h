// Walks lessons stage by stage, and writes what they show.
#pragma once

#include "tui/export/writer.h"

typedef enum {
    SHEET_HANDOUT,   // the answers are folded away; a lesson that withholds them is a worksheet
    SHEET_WORKSHEET, // the questions, with room to write
    SHEET_KEY,       // everything, with nothing folded
} HandoutKind;

// The chosen lesson, or else the whole course, with the numbers that `seed` picks. False when a
// lesson is broken, which is told on standard error.
bool handout_write(const Writer *writer, Course *course, HandoutKind sheet, int64_t seed);
