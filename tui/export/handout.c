#include "tui/export/handout.h"

#include "kernels/base/language.h"
#include "tui/course/endnotes.h"
#include "tui/print/print.h"
#include "tui/visit/actions.h"

enum { LINES_TO_CHOOSE = 1, LINES_TO_WORK = 3, LINES_FOR_CODE = 12 };

typedef struct {
    const Writer *writer;
    HandoutKind sheet;
    Visit *visit;
    int questions;   // how many have been written, of every lesson
    bool has_points; // each question says what it is worth
    char *text;      // what was written last, which a later stage does not repeat
    json_t *view;    // likewise
    bool for_author; // the course was opened by its path
    bool broken;
} Export;

// False when the page could not be made.
static bool settle(Export *export) {
    visit_settle(export->visit);
    g_autofree char *trouble = visit_trouble(export->visit);
    if (trouble)
        print_note("%s", trouble);
    export->broken |= trouble != NULL;
    return !trouble;
}

// A picture's stages that follow the question work its answer out.
static bool has_more_stages(const Export *export) {
    const Visit *visit = export->visit;
    if (export->sheet == SHEET_WORKSHEET && visit_step(visit)->asks)
        return visit->stage < visit_question_stage(visit);
    return visit->stage + 1 < visit_stage_count(visit);
}

static void write_stages(Export *export) {
    Visit *visit = export->visit;
    for (bool more = true; more && settle(export);) {
        if (*visit_text(visit) && g_strcmp0(export->text, visit_text(visit)) != 0)
            export->writer->prose(visit_text(visit));
        if (visit->stage == 0 && !visit->memory->revealed)
            writer_inputs(export->writer, visit);
        const json_t *view = visit->page->view;
        if (!json_equal(view, export->view) ||
            visit_picture_stage(visit) < widget_stage_count(visit_picture(visit)))
            writer_picture(export->writer, visit);
        g_free(export->text);
        json_decref(export->view);
        export->text = g_strdup(visit_text(visit));
        export->view = json_incref((json_t *)view);
        more = has_more_stages(export) && visit_advance(visit);
    }
}

// True when there were any, which leaves the inputs changed.
static bool write_moments(Export *export, bool of_answer) {
    Visit *visit = export->visit;
    bool any = false;
    for (int i = 0; i < visit_step(visit)->moments.count; i++) {
        if (visit_step(visit)->moments.items[i].of_answer != of_answer)
            continue;
        any = true;
        step_show_moment(visit, i);
        if (!settle(export))
            break;
        export->writer->prose(visit->page->caption ?: "");
        writer_picture(export->writer, visit);
    }
    return any;
}

static void write_hints(const Export *export) {
    g_autoptr(GPtrArray) hints = g_ptr_array_new();
    for (int number = 1; number <= step_hint_count(export->visit); number++)
        if (*step_hint(export->visit, number)) // it may be all for the screen
            g_ptr_array_add(hints, (char *)step_hint(export->visit, number));
    if (hints->len == 0)
        return;
    export->writer->fold(PLURAL("Hint", "Hints", hints->len));
    for (guint i = 0; i < hints->len; i++)
        export->writer->prose(hints->pdata[i]);
    export->writer->unfold();
}

// On a worksheet, a choice is answered by its number.
static void write_solution(const Export *export) {
    const Question *question = visit_question(export->visit);
    if (!question)
        return;
    g_autofree char *numbered =
        g_strdup_printf("(%d) %s", question->right_option, question->solution);
    export->writer->prose(
        export->sheet == SHEET_KEY && question->right_option ? numbered : question->solution);
}

static void write_answer(Export *export) {
    const Writer *writer = export->writer;
    Visit *visit = export->visit;
    if (!visit_advance_or_reveal(visit))
        return;
    visit_settle(visit);
    bool folded = export->sheet == SHEET_HANDOUT;
    (folded ? writer->fold : writer->aside)(_("Answer"));
    write_solution(export);
    write_stages(export);
    write_moments(export, true);
    (folded ? writer->unfold : writer->end_part)();
}

static void write_room(const Export *export) {
    const Question *question = visit_question(export->visit);
    if (question)
        export->writer->room(question->options.count > 0 ? LINES_TO_CHOOSE
                             : question->starter         ? LINES_FOR_CODE
                                                         : LINES_TO_WORK);
}

// A worksheet and its key number the questions alike.
static char *title_of_step(Export *export) {
    const StepOutline *step = visit_step(export->visit);
    bool numbered = step->asks && export->sheet != SHEET_HANDOUT;
    export->questions += step->asks;
    g_autofree char *worth =
        numbered && export->has_points ? points_text(step->hundredths) : step_worth(export->visit);
    g_autofree char *title = numbered ? g_strdup_printf("%d. %s", export->questions, step->title)
                                      : g_strdup(step->title);
    return g_strjoin(" · ", title, worth, NULL);
}

static void write_step(Export *export, const char *name, int step) {
    Visit *visit = export->visit;
    bool worksheet = export->sheet == SHEET_WORKSHEET;
    visit_go(visit, step);
    g_autofree char *anchor = g_strdup_printf("%s-%d", name, step + 1),
                    *title = title_of_step(export);
    if (worksheet)
        export->writer->keep_together();
    export->writer->heading(2, anchor, title);
    write_stages(export);
    if (write_moments(export, false)) {
        memory_clear(visit->memory);
        visit_go(visit, step);
        do
            visit_settle(visit);
        while (has_more_stages(export) && visit_advance(visit));
    }
    writer_question(export->writer, visit);
    if (export->sheet == SHEET_HANDOUT)
        write_hints(export);
    if (worksheet) {
        write_room(export);
        export->writer->end_part();
    } else {
        write_answer(export);
    }
    g_clear_pointer(&export->text, g_free);
    g_clear_pointer(&export->view, json_decref);
}

static bool asks_any(const LessonOutline *outline, int from, int before) {
    for (int step = from; step < before; step++)
        if (outline->steps.items[step].asks)
            return true;
    return false;
}

// A step that follows a question and asks nothing often discusses the answer. The author of a
// lesson that withholds answers has seen to it that none does.
static void write_steps(Export *export, const char *name) {
    const LessonOutline *outline = export->visit->lesson.outline;
    for (int i = 0; i < outline->steps.count; i++) {
        const StepOutline *step = &outline->steps.items[i];
        if (export->sheet != SHEET_WORKSHEET || step->asks || step->on_worksheet ||
            outline->withholds || !asks_any(outline, 0, i))
            write_step(export, name, i);
        else if (export->for_author && asks_any(outline, i, outline->steps.count))
            print_note(
                _("%s: the step \"%s\" is left out; if a later question needs it, give it `on_worksheet = true`"),
                name, step->title);
    }
}

static void write_endnotes(const Writer *writer, const LessonOutline *outline) {
    g_autofree char *recap = endnotes_recap(outline), *sources = endnotes_sources(outline);
    if (*recap)
        writer->prose(recap);
    if (*sources)
        writer->prose(sources);
}

static bool write_lesson(Export *export, const CourseEntry *entry, bool alone) {
    const LessonOutline *outline = export->visit->lesson.outline;
    if (export->visit->load_error) {
        print_note("%s", export->visit->load_error);
        return false;
    }
    if (outline->withholds && export->sheet == SHEET_HANDOUT) {
        print_note(_("%s withholds its answers, so it is written as a worksheet; --key shows them"),
                   entry->name);
        export->sheet = SHEET_WORKSHEET;
    }
    if (!alone)
        export->writer->heading(1, entry->name, outline->title);
    if (outline->goal && (export->sheet != SHEET_WORKSHEET || outline->assignment))
        export->writer->prose(outline->goal);
    write_steps(export, entry->name);
    if (export->sheet != SHEET_WORKSHEET)
        write_endnotes(export->writer, outline);
    return !export->broken;
}

// What holds of the lessons that are written, taken together.
typedef struct {
    bool seeded, assignment;
    int64_t hundredths;
} Summary;

static Summary summarise(Course *course, int first, int last) {
    Summary summary = {0};
    for (int lesson = first; lesson <= last; lesson++) {
        const LessonOutline *outline = course_outline(course, lesson);
        summary.assignment |= outline->assignment;
        for (int i = 0; i < outline->steps.count; i++) {
            summary.seeded |= outline->steps.items[i].seeded;
            summary.hundredths += outline->steps.items[i].hundredths;
        }
    }
    return summary;
}

static void write_front(const Writer *writer, Course *course, int first, int last,
                        HandoutKind sheet, int64_t seed) {
    writer->begin(first == last ? course_outline(course, first)->title : course->title);
    if (sheet == SHEET_HANDOUT)
        writer->contents(course, first, last);
    else if (sheet == SHEET_KEY)
        writer->prose(_("**Answer key**"));
    else
        writer_literal(writer, _("Name: ________________________________   Date: ______________"));
    g_autofree char *version = g_strdup_printf(_("Version %lld"), (long long)seed);
    Summary summary = summarise(course, first, last);
    if (summary.seeded)
        writer_literal(writer, version);
    g_autofree char *points = points_text(summary.hundredths),
                    *total = g_strdup_printf(_("Total: %s"), points);
    if (summary.assignment && sheet != SHEET_HANDOUT)
        writer_literal(writer, total);
}

bool handout_write(const Writer *writer, Course *course, HandoutKind sheet, int64_t seed) {
    g_autoptr(Worker) worker = worker_new();
    int first = MAX(course->chosen, 0), last = course->chosen < 0 ? course->count - 1 : first;
    bool whole = true;
    write_front(writer, course, first, last, sheet, seed);
    Export export = {writer, .has_points = summarise(course, first, last).assignment,
                     .for_author = course->edited};
    for (int i = first; i <= last; i++) {
        g_autoptr(Visit) visit = visit_new(course->entries[i].path, worker, NULL);
        visit->audience = (Audience){seed, sheet == SHEET_KEY};
        visit->on_paper = true;
        export.sheet = sheet;
        export.visit = visit;
        whole &= write_lesson(&export, &course->entries[i], first == last);
    }
    bool has_glossary = course->chosen < 0 && sheet == SHEET_HANDOUT;
    g_autofree char *glossary = has_glossary ? endnotes_glossary(course, NULL, 0) : NULL;
    if (glossary && *glossary) {
        writer->heading(1, "glossary", _("Glossary"));
        writer->prose(glossary);
    }
    writer->end();
    return whole;
}
