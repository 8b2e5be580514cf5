#include "lua/layout.h"
#include "tui/commands/shared_options.h"
#include "tui/plain/plain.h"
#include "tui/player/player.h"
#include "tui/term/terminal.h"

#include <string.h>

typedef struct {
    Count seed, level;
    const char *course;
    bool plain;
} Request;

static const OptionGroup options = OPTIONS(
    Request,
    OPTION(Request, seed, "seed", .value = "S",
           .help = N_("Make the same exercises every time, starting from level 1")),
    OPTION(Request, level, "level", .value = "N", .help = N_("Start at this level")),
    OPTION(Request, course, "course", .value = "FOLDER",
           .help = N_("Practise another course than the built-in one")),
    OPTION(Request, plain, "plain", .help = N_("Go line by line, for screen readers and pipes")),
    OPTION_THEME);

static void list_topics(GStrvBuilder *names) {
    g_autoptr(Course) course = course_open(NULL, NULL);
    g_autoptr(GArray) topics = course ? topics_open(course) : NULL;
    if (topics)
        topics_add_names(topics, names);
}

// Takes over `study`. `name` may be NULL.
static void practise(Study *study, const Request *request, const char *name, GError **error) {
    PracticeChoices choices = {request->seed.given, request->seed.value,
                               (int)MIN(request->level.value, G_MAXINT)};
    Practice *practice = practice_new(study, choices);
    int lesson = -1;
    Round *round = name ? practice_called(practice, name, &lesson, error) : NULL;
    if (!*error && !request->plain && terminal_usable(error)) {
        player_run(practice_screen_new(practice, round, lesson), error);
        return;
    }
    if (*error)
        round_free(round);
    else
        plain_practise(practice, round);
    practice_free(practice);
    study_free(study);
}

static Status run(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    const char *name = arguments->words[0];
    if (arguments->count > 1)
        return command_refuse(_("practise one topic at a time, not also \"%s\""),
                              arguments->words[1]);
    if (request->level.given && request->level.value == 0)
        return command_refuse(_("levels count from 1"));
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = NULL, *topic = NULL;
    bool by_path = name && (strchr(name, '/') || layout_is_lua(name));
    if (by_path)
        topics_split_path(name, &folder, &topic);
    else if (request->course)
        folder = g_canonicalize_filename(request->course, NULL);
    Study *study = study_open(folder, false, &error);
    if (study && by_path)
        name = study->course->chosen >= 0 ? study->course->entries[0].name : topic;
    if (study)
        practise(study, request, name, &error);
    return error ? command_refuse("%s", error->message) : STATUS_FINE;
}

static const Command practice_command = {
    .name = "practice",
    .usage = N_("[TOPIC] [options]"),
    .summary = N_("Do fresh exercises, and review the questions that you missed"),
    .help =
        N_("With no TOPIC, it asks the questions that are due for review, and then lists the "
           "topics. TOPIC is a name from that list, a lesson's name or number, or the path of a "
           "topic's file.\n\n"
           "Each exercise gives you one try, and then shows the working. Exercises get harder as "
           "you get them right. One that you miss comes back the next day."),
    .examples = EXAMPLES("fplab practice", "fplab practice decode", "fplab practice 6",
                         "fplab practice round --seed 7 --plain"),
    .options = &options,
    .list_arguments = list_topics,
    .order = 2,
    .run = run};
COMMAND_REGISTER(practice_command)
