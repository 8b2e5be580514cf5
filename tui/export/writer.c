#include "tui/export/writer.h"

#include "kernels/base/language.h"
#include "tui/draw/output.h"
#include "tui/draw/prose.h"
#include "tui/print/print.h"
#include "tui/visit/actions.h"

#include <string.h>

enum { PICTURE_WIDTH = 78 };

void writer_literal(const Writer *writer, const char *text) {
    g_autofree char *markdown = prose_literal(text);
    writer->prose(markdown);
}

// With no list to open, the choices have to be said, and the input is set by its name.
static char *describe_input(const Writer *writer, const Visit *visit, const StepInput *input) {
    const char *shown = step_input_shown(visit, input);
    if (writer != &WRITER_SPOKEN || input->choices.count == 0)
        return g_strdup_printf("%s = %s", writer == &WRITER_SPOKEN ? input->name : input->label,
                               shown);
    g_autoptr(GString) choices = g_string_new(NULL);
    for (int i = 0; i < input->choices.count; i++)
        g_string_append(list_next(choices), input->choices.items[i]);
    return g_strdup_printf(_("%s = %s (one of: %s)"), input->name, shown, choices->str);
}

void writer_inputs(const Writer *writer, const Visit *visit) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (int i = 0; step_input(visit, i); i++) {
        g_autofree char *input = describe_input(writer, visit, step_input(visit, i));
        g_string_append_printf(list, "%s%s", i ? "; " : "", input);
    }
    g_autofree char *line = g_strdup_printf(_("Inputs: %s"), list->str);
    if (list->len > 0)
        writer_literal(writer, line);
}

void writer_widget(const Writer *writer, Widget *widget, int stage) {
    int rows = 0;
    g_autoptr(Grid) grid = print_draw_view(widget, stage, PICTURE_WIDTH, &rows);
    g_autofree char *text = grid_text(grid, rows);
    // A picture keeps blank rows so as to stay still on a screen; a page has no use for them.
    for (size_t end = strlen(text); rows > 1 && text[end - 2] == '\n'; end--)
        rows--;
    writer->picture(grid, rows);
}

void writer_picture(const Writer *writer, const Visit *visit) {
    if (visit_picture(visit))
        writer_widget(writer, visit_picture(visit), visit_picture_stage(visit));
    if (visit->page->failure)
        writer_literal(writer, visit->page->failure);
}

void writer_question(const Writer *writer, const Visit *visit) {
    const Question *question = visit_question(visit);
    if (!question)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    if (question->prompt && *question->prompt) {
        g_string_printf(text, _("**Question:** %s"), question->prompt);
        g_string_append(text, "\n\n");
    }
    bool hidden = writer == &WRITER_SPOKEN && step_hides_options(visit);
    for (int i = 0; !hidden && i < question->options.count; i++)
        g_string_append_printf(text, "%d. %s\n", i + 1, question->options.items[i]);
    if (question->spoken && writer == &WRITER_SPOKEN && (hidden || question->options.count == 0))
        g_string_append(text, question->spoken);
    if (text->len > 0 || question->on_paper)
        writer->prose(text->len > 0 ? text->str : question->on_paper);
}
