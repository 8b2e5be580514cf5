// A way to put a lesson on standard output from top to bottom, with no screen.
#pragma once

#include "tui/course/course.h"
#include "tui/visit/visit.h"

typedef struct {
    void (*begin)(const char *title);
    // For the lessons from `first` to `last`.
    void (*contents)(Course *course, int first, int last);
    void (*heading)(int level, const char *anchor, const char *text);
    void (*prose)(const char *markdown);
    void (*picture)(const Grid *grid, int rows);
    // Around what a reader should not see before trying.
    void (*fold)(const char *label);
    void (*unfold)(void);
    // Each of these two starts a part. An aside is set apart as a fold is, but is in plain view.
    void (*aside)(const char *label);
    void (*keep_together)(void); // on one sheet of paper
    void (*end_part)(void);
    void (*room)(int lines); // to write in
    void (*end)(void);
} Writer;

extern const Writer WRITER_TEXT, WRITER_HTML;
// Text with paragraphs left unwrapped, as screen readers want them. It has only `heading`, `prose`
// and `picture`.
extern const Writer WRITER_SPOKEN;

// Parts of the page that `visit` is on. Each writes nothing when the page has none.
void writer_inputs(const Writer *writer, const Visit *visit);
void writer_picture(const Writer *writer, const Visit *visit);
void writer_question(const Writer *writer, const Visit *visit);
void writer_widget(const Writer *writer, Widget *widget, int stage);
// Text that is not Markdown.
void writer_literal(const Writer *writer, const char *text);
