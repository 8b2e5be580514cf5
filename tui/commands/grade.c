#include "kernels/base/system.h"
#include "tui/commands/compile_options.h"
#include "tui/commands/shared_options.h"
#include "tui/grading/gradebook.h"
#include "tui/grading/notes.h"
#include "tui/grading/pool.h"
#include "tui/grading/roll.h"
#include "tui/print/print.h"

#include <locale.h>
#include <stdio.h>
#include <unistd.h>

// Where progress goes to a file or a pipe, each report is a new line.
enum { SECONDS_BETWEEN_LINES = 5 };

typedef struct {
    const char *course;
    GStrv lessons;
    Count seed;
    bool first_try, csv, json;
} Request;

static const OptionGroup options =
    OPTIONS(Request,
            OPTION(Request, course, "course", .value = "PATH",
                   .help = N_("Your own copy of the course, or of one lesson")),
            OPTION(Request, lessons, "lesson", .value = "NAME",
                   .help = N_("Grade only this lesson; it may be repeated")),
            OPTION(Request, seed, "seed", .value = "S",
                   .help = N_("Picks the cases that kernels are judged on (a random one)")),
            OPTION(Request, first_try, "first-try",
                   .help = N_("Give points only for a right first answer")),
            OPTION(Request, csv, "csv", .help = N_("Print CSV, for a spreadsheet or a gradebook")),
            OPTION_JSON(Request), OPTIONS_COMPILE);

static void show_progress(int done, int all) {
    static gint64 shown_at;
    g_autofree char *line = g_strdup_printf(_("Marked %d of %d"), done, all);
    gint64 now = g_get_monotonic_time() / G_USEC_PER_SEC;
    if (isatty(STDERR_FILENO)) {
        fprintf(stderr, done < all ? "\r%s" : "\r%s\n", line);
    } else if (done == all || (done > 0 && now - shown_at >= SECONDS_BETWEEN_LINES)) {
        print_note("%s", line);
        shown_at = now;
    }
}

static Status status_of(const GPtrArray *students) {
    for (guint row = 0; row < students->len; row++) {
        const Marks *marks = ((const Student *)students->pdata[row])->marks;
        for (int i = 0; marks && i < marks->count; i++)
            if (marks->items[i].outcome == OUTCOME_UNDECIDED)
                return STATUS_FAILED;
        if (!marks)
            return STATUS_FAILED;
    }
    return STATUS_FINE;
}

static void print_book(const Gradebook *book, const Request *request) {
    g_autoptr(json_t) json = request->json ? gradebook_json(book) : NULL;
    if (json)
        command_print_json(json);
    else if (request->csv)
        gradebook_print_csv(book);
    else
        gradebook_print(book);
}

static Status run(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    if (arguments->count == 0)
        return command_refuse(
            _("name the hand-ins or their folder, as in `fplab grade inbox --course homework`"));
    if (request->csv && request->json)
        return command_refuse(_("give --csv or --json, not both"));
    if (request->csv || request->json) // they are UTF-8, whatever the terminal is
        setlocale(LC_CTYPE, system_utf8_locale);
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_open(request->course, &error);
    g_autoptr(Exam) exam = course ? exam_new(course, request->lessons, &error) : NULL;
    g_autoptr(GPtrArray) students = exam ? roll_gather(arguments->words, exam, &error) : NULL;
    if (!students)
        return command_refuse("%s", error->message);
    int64_t cases = request->seed.given ? request->seed.value
                                        : g_random_int_range(RECORD_LEAST_SEED, G_MAXINT32);
    if (!request->seed.given)
        print_note(_("To judge kernels on the same cases again, give --seed %lld."),
                   (long long)cases);
    pool_mark(students, exam, cases, show_progress);
    notes_on_class(students, exam, request->first_try);
    print_book(&(Gradebook){exam, students, request->first_try, cases}, request);
    Status status = status_of(students);
    if (status != STATUS_FINE && (request->csv || request->json))
        print_note(_("Some work could not be graded. The notes say why."));
    return status;
}

static const Command grade_command = {
    .name = "grade",
    .usage = N_("FILE_OR_FOLDER ... [options]"),
    .summary = N_("Mark hand-ins, and report by student and by question"),
    .help =
        N_("It marks each answer again with your copy of the course, and judges each kernel again, "
           "confined, in the simulator. With no --course it uses the built-in one. The status is 1 "
           "if a file or an answer could not be graded."),
    .examples = EXAMPLES("fplab grade inbox --course homework",
                         "fplab grade inbox --lesson rounding --csv"),
    .options = &options,
    .order = 85,
    .run = run};
COMMAND_REGISTER(grade_command)
