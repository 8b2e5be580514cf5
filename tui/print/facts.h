// A report made of labelled lines.
#pragma once

#include "tui/draw/grid.h"

// Prints a dim label, and beside it plain text wrapped to the terminal.
void print_fact(const char *label, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
// An item of a list, with a short mark in the style before it.
void print_item(Style style, const char *mark, const char *text);
// An entry in a list such as help: the text starts `columns` after the label, or else below it.
void print_entry(const char *label, int columns, const char *text);
