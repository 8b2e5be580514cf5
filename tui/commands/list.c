#include "tui/commands/shared_options.h"
#include "tui/print/print.h"
#include "tui/search/passages.h"
#include "tui/visit/study.h"

#include <stdio.h>

enum { NAME_WIDTH = 20, TITLE_COLUMN = NAME_WIDTH + 8, TITLE_WIDTH = 32 };

static MarkLook look_of(const Study *study, int lesson, int step) {
    const LessonOutline *outline = course_outline(study->course, lesson);
    return MARK_LOOKS[study_mark(study, lesson, &outline->steps.items[step])];
}

static json_t *describe(const Study *study, int lesson) {
    const CourseEntry *entry = &study->course->entries[lesson];
    const LessonOutline *outline = course_outline(study->course, lesson);
    Standing standing = study_standing(study, lesson);
    json_t *marks = json_array();
    for (int step = 0; step < standing.steps; step++)
        json_array_append_new(marks, json_string(look_of(study, lesson, step).name));
    return json_pack("{ss ss si sb si si si si si so so* ss* ss*}", "name", entry->name, "title",
                     outline->title, "steps", standing.steps, "done", standing.done, "number",
                     entry->number, "seen", standing.seen, "questions", standing.questions,
                     "attempted", standing.attempted, "solved", standing.solved, "marks", marks,
                     "minutes", outline->minutes ? json_integer(outline->minutes) : NULL, "goal",
                     outline->goal, "error", outline->error);
}

// A lesson that has been begun has a second line, with a mark for each step.
static void print_marks(const Study *study, int lesson, Standing standing) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (int step = 0; step < standing.steps; step++)
        g_string_append(line, look_of(study, lesson, step).symbol);
    if (standing.questions > 0)
        g_string_append_printf(g_string_append(line, "  "), _("%d of %d right, %d tried"),
                               standing.solved, standing.questions, standing.attempted);
    print_line(STYLE_PLAIN, "%*s%s", TITLE_COLUMN, "", line->str);
}

// True when it has printed marks.
static bool print_lesson(const Study *study, int lesson) {
    const CourseEntry *entry = &study->course->entries[lesson];
    const LessonOutline *outline = course_outline(study->course, lesson);
    const char *title = outline->error ?: outline->title;
    Standing standing = study_standing(study, lesson);
    g_autofree char *minutes = g_strdup_printf(_("%3d min"), outline->minutes);
    g_autofree char *seen =
        g_strdup_printf(standing.done ? _("%d/%d done") : "%d/%d", standing.seen, standing.steps);
    if (entry->part)
        print_line(STYLE_BOLD, "%s", entry->part);
    print_line(STYLE_PLAIN, "  %2.0d  %s%*s  %s%*s %s  %s", entry->number, entry->name,
               MAX(NAME_WIDTH - text_width(entry->name), 0), "", title,
               MAX(TITLE_WIDTH - text_width(title), 0), "", minutes, seen);
    if (standing.seen > 0)
        print_marks(study, lesson, standing);
    return standing.seen > 0;
}

static void print_legend(void) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (int mark = 0; mark < MARK_COUNT; mark++)
        g_string_append_printf(line, "  %s %s", MARK_LOOKS[mark].symbol, _(MARK_LOOKS[mark].label));
    print_line(STYLE_PLAIN, "%s", "");
    print_line(STYLE_DIM, "%s", line->str);
}

typedef struct {
    bool json, outlines, passages;
} Request;

static const OptionGroup options =
    OPTIONS(Request, OPTION_JSON(Request),
            OPTION(Request, outlines, "outlines",
                   .help = N_("Print the index of the lessons that the build stores")),
            OPTION(Request, passages, "passages",
                   .help = N_("Print the text that the build stores for the search")));

static Status run(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    if (arguments->count > 1)
        return command_refuse(_("list one course at a time"));
    g_autoptr(GError) error = NULL;
    CourseDescriber stored = request->outlines   ? course_describe_outline
                             : request->passages ? passages_describe
                                                 : NULL;
    g_autoptr(Study) study = study_open(arguments->words[0], stored != NULL, &error);
    if (!study)
        return command_refuse("%s", error->message);
    if (stored) {
        g_autofree char *index = course_index(study->course, stored);
        fputs(index, stdout);
        return STATUS_FINE;
    }
    if (progress_notice(study->progress))
        print_note("%s", progress_notice(study->progress));
    g_autoptr(json_t) lessons = json_array();
    bool marked = false;
    for (int i = 0; i < study->course->count; i++) {
        if (request->json)
            json_array_append_new(lessons, describe(study, i));
        else
            marked |= print_lesson(study, i);
    }
    if (marked)
        print_legend();
    if (request->json)
        command_print_json(lessons);
    return STATUS_FINE;
}

static const Command list_command = {.name = "list",
                                     .usage = N_("[FOLDER] [options]"),
                                     .summary = N_("List the lessons, with your progress"),
                                     .options = &options,
                                     .order = 1,
                                     .run = run};
COMMAND_REGISTER(list_command)
