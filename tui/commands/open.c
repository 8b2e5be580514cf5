#include "tui/commands/compile_options.h"
#include "tui/commands/shared_options.h"
#include "tui/plain/plain.h"
#include "tui/player/player.h"
#include "tui/term/terminal.h"

typedef struct {
    bool plain;
} Request;

static const OptionGroup options = OPTIONS(
    Request,
    OPTION(Request, plain, "plain", .help = N_("Go line by line, for screen readers and pipes")),
    OPTION_THEME, OPTIONS_COMPILE);

static Status run(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    g_autoptr(GError) error = NULL;
    g_autoptr(Study) study = study_open(arguments->words[0], false, &error);
    if (study && arguments->count > 1)
        return command_refuse(_("open one lesson at a time, not also \"%s\""), arguments->words[1]);
    if (study && request->plain)
        plain_run(study);
    else if (study && terminal_usable(&error))
        player_run(course_screen_new(g_steal_pointer(&study)), &error);
    return error ? command_refuse("%s", error->message) : STATUS_FINE;
}

static const Command open_command = {
    .name = "open",
    .usage = N_("[LESSON] [options]"),
    .summary = N_("Open the course or a lesson; the word `open` may be left out"),
    .help = N_("LESSON is a name or number from `fplab list`, a .lua file, or a course folder. A "
               "lesson opened by its path is reloaded whenever it is saved."),
    .options = &options,
    .list_arguments = list_lessons,
    .order = 0,
    .run = run};
COMMAND_REGISTER(open_command)
