#include "kernels/base/system.h"
#include "tui/commands/compile_options.h"
#include "tui/commands/shared_options.h"
#include "tui/export/handout.h"

#include <locale.h>

typedef struct {
    enum { TO_TEXT, TO_HTML } to;
    bool worksheet, key;
    Count seed;
} Request;

static const OptionGroup options = OPTIONS(
    Request,
    OPTION(Request, to, "to", .choices = CHOICES("text", "html"), .preset = "text",
           .help = N_("Plain text, or one page with the answers folded away")),
    OPTION(Request, worksheet, "worksheet", .help = N_("Only the questions, with room to write")),
    OPTION(Request, key, "key", .help = N_("With every answer in plain view, for printing")),
    OPTION_AUDIENCE_SEED(Request), OPTIONS_COMPILE);

static Status run(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    if (arguments->count > 1)
        return command_refuse(_("export one lesson or folder at a time"));
    if (request->worksheet && request->key)
        return command_refuse(_("give --worksheet or --key, not both"));
    HandoutKind sheet = request->worksheet ? SHEET_WORKSHEET
                        : request->key     ? SHEET_KEY
                                           : SHEET_HANDOUT;
    const Writer *writer = request->to == TO_HTML ? &WRITER_HTML : &WRITER_TEXT;
    if (writer == &WRITER_HTML) // the page is UTF-8, whatever the terminal is
        setlocale(LC_CTYPE, system_utf8_locale);
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_open(arguments->words[0], &error);
    if (!course)
        return command_refuse("%s", error->message);
    return handout_write(writer, course, sheet, request->seed.value) ? STATUS_FINE : STATUS_FAILED;
}

static const Command export_command = {
    .name = "export",
    .usage = N_("[LESSON] [options]"),
    .summary = N_("Write a handout on standard output"),
    .help = N_("With no LESSON it writes the whole course. Speaker's notes are left out."),
    .examples =
        EXAMPLES("fplab export rounding --worksheet", "fplab export rounding --key --to html"),
    .options = &options,
    .list_arguments = list_lessons,
    .order = 83,
    .run = run};
COMMAND_REGISTER(export_command)
