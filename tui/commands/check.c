#include "lua/layout.h"
#include "tui/check/audit.h"
#include "tui/commands/compile_options.h"
#include "tui/commands/shared_options.h"
#include "tui/commands/translate.h"
#include "tui/print/print.h"

enum { SEED_LIMIT = 100000, LEVEL_SEEDS = 20, STEP_SEEDS = 100 };

typedef struct {
    bool vary, gpu, pages;
    Count seeds;
} Request;

static void show_printed(const Lesson *lesson) {
    for (guint i = 0; i < lesson->printed->len; i++) {
        const Printed *printed = lesson->printed->pdata[i];
        g_auto(GStrv) lines = g_strsplit(printed->text, "\n", -1);
        for (char **line = lines; line[1]; line++)
            print_line(STYLE_DIM, "      %s", *line);
    }
}

static void show_page(const Grid *page, int rows) {
    print_grid(page, rows);
    print_line(STYLE_RULE, "%s", "────────────────────────────────────────");
}

// `tried` says how many steps or exercises there were.
static bool show_outcome(const char *name, const Visit *visit, const GPtrArray *problems,
                         const char *tried, int pages) {
    if (problems->len > 0)
        print_line(STYLE_BAD, _("FAIL  %s"), name);
    else
        print_line(STYLE_PLAIN,
                   PLURAL("ok    %s: %s, %d page drawn", "ok    %s: %s, %d pages drawn", pages),
                   name, tried, pages);
    show_printed(&visit->lesson);
    for (guint i = 0; i < problems->len; i++)
        print_line(STYLE_PLAIN, "%s", (char *)problems->pdata[i]);
    return problems->len == 0;
}

static bool check_lesson(const CourseEntry *entry, Worker *worker, AuditPlan plan) {
    g_autoptr(Visit) visit = visit_new(entry->path, worker, NULL);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    int pages = audit_lesson(visit, plan, problems), steps = visit_step_count(visit);
    g_autofree char *tried = g_strdup_printf(PLURAL("%d step", "%d steps", steps), steps);
    return show_outcome(entry->name, visit, problems, tried, pages);
}

static bool check_topic(const char *path, Worker *worker, AuditPlan plan) {
    g_autoptr(Visit) visit = visit_new(path, worker, NULL);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    int exercises = visit->lesson.outline->levels.count * plan.seeds;
    int pages = audit_topic(visit, plan, problems);
    g_autofree char *tried =
        g_strdup_printf(PLURAL("%d exercise", "%d exercises", exercises), exercises);
    return show_outcome(visit->lesson.file, visit, problems, tried, pages);
}

static Status check_target(const char *target, Worker *worker, AuditPlan plan, bool translated) {
    g_autofree char *path = target ? g_canonicalize_filename(target, NULL) : NULL;
    if (path && layout_is_topic(path))
        return check_topic(path, worker, plan) ? STATUS_FINE : STATUS_FAILED;
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_open(target, &error);
    if (!course) {
        command_refuse("%s", error->message);
        return g_str_has_prefix(error->message, "course.lua") ? STATUS_FAILED : STATUS_USAGE;
    }
    bool fine = true;
    for (int i = 0; i < course->count; i++)
        if (course->chosen < 0 || course->chosen == i)
            fine &= check_lesson(&course->entries[i], worker, plan);
    g_autoptr(GPtrArray) topics = layout_topics(course->folder);
    for (guint i = 0; course->chosen < 0 && i < topics->len; i++)
        fine &= check_topic(topics->pdata[i], worker, plan);
    Status translation = translated ? translate_check(course) : STATUS_FINE;
    return MAX(translation, fine ? STATUS_FINE : STATUS_FAILED);
}

static const OptionGroup options = OPTIONS(
    Request,
    OPTION(Request, vary, "vary",
           .help = N_("Also give each input other values, inf and NaN among them")),
    OPTION(Request, seeds, "seeds", .value = "N", .yields = true,
           .help = N_(
               "How many seeds to try on a seeded step (100), and at each level of a topic (20)")),
    OPTION(Request, pages, "pages", .yields = true, .help = N_("Print each page that is drawn")),
    OPTION(Request, gpu, "gpu", .help = N_("Run the kernels on the GPU")), OPTIONS_COMPILE);

static Status run(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    if (request->seeds.given && (request->seeds.value < 1 || request->seeds.value > SEED_LIMIT))
        return command_refuse(_("--seeds must be from 1 to %d"), SEED_LIMIT);
    g_setenv("FPLAB_DEVICE", request->gpu ? "gpu" : "sim", TRUE);
    g_autoptr(Worker) worker = worker_new();
    AuditPlan plan = {request->vary, (int)request->seeds.value ?: LEVEL_SEEDS,
                      (int)request->seeds.value ?: STEP_SEEDS, request->pages ? show_page : NULL};
    // A course need not have the language of its author's desktop.
    bool translated = arguments->names_language && !g_str_equal(language_code(), "en");
    Status worst = STATUS_FINE;
    for (int i = 0; i < MAX(arguments->count, 1); i++) {
        Status status = check_target(arguments->words[i], worker, plan, translated);
        worst = MAX(worst, status);
    }
    return worst;
}

static const Command check_command = {
    .name = "check",
    .usage = N_("[PATH ...] [options]"),
    .summary = N_("Check lessons and topics of practice, with no terminal"),
    .help =
        N_("It draws every step and stage at 80x24, proves that each solution passes and each "
           "starter fails, and runs kernels in the simulator. With no PATH it checks the whole "
           "course. With --lang, it also fails on a translation that is missing, stale or faulty."),
    .options = &options,
    .order = 81,
    .run = run};
COMMAND_REGISTER(check_command)
