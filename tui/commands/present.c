#include "tui/commands/compile_options.h"
#include "tui/commands/shared_options.h"
#include "tui/player/notes.h"
#include "tui/player/player.h"
#include "tui/term/terminal.h"

// Starting the GPU takes a moment that is better spent before the audience is watching.
static void warm_up(Worker *worker) {
    g_autoptr(json_t) job = json_pack("{ss}", "job", "device");
    json_decref(worker_run(worker, job, NULL, NULL));
}

static Screen *open_lecture(const char *lesson, Audience audience, GError **error) {
    g_autoptr(Study) study = study_open(lesson, true, error);
    if (!study || !terminal_usable(error))
        return NULL;
    study->lecture = audience;
    warm_up(study->worker);
    return course_screen_new(g_steal_pointer(&study));
}

typedef struct {
    bool notes, key;
    Count seed;
} Request;

static const OptionGroup options =
    OPTIONS(Request,
            OPTION(Request, notes, "notes",
                   .help = N_("In a second terminal, follow the lecture and show its notes")),
            OPTION(Request, key, "key",
                   .help = N_("Show the answers even of an assignment that withholds them")),
            OPTION_AUDIENCE_SEED(Request), OPTION_THEME, OPTIONS_COMPILE);

static Status run(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    if (arguments->count > 1)
        return command_refuse(_("present one lesson or folder at a time"));
    g_autoptr(GError) error = NULL;
    Screen *screen = request->notes
                         ? notes_screen_new()
                         : open_lecture(arguments->words[0],
                                        (Audience){request->seed.value, request->key}, &error);
    return screen && screens_run(screen, &error) ? STATUS_FINE
                                                 : command_refuse("%s", error->message);
}

static const Command present_command = {
    .name = "present",
    .usage = N_("[LESSON] [options]"),
    .summary = N_("Give a lesson as a lecture"),
    .help = N_("PageDown and PageUp go stage by stage. At a question, PageDown stops once, and "
               "then reveals the answer. ? lists the other keys. No progress is read or written."),
    .options = &options,
    .list_arguments = list_lessons,
    .order = 82,
    .run = run};
COMMAND_REGISTER(present_command)
