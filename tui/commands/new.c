#include "kernels/base/paths.h"
#include "kernels/worker/worker.h"
#include "tui/commands/verdict.h"
#include "tui/print/print.h"

#include <errno.h>
#include <stdio.h>

// Fails with EEXIST rather than touch a file that is there.
static bool create_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wx");
    if (!file)
        return false;
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

static void point_editors_at_library(const char *folder) {
    g_autofree char *path = g_build_filename(folder, ".luarc.json", NULL);
    g_autofree char *library = paths_data("lua");
    g_autoptr(json_t) settings = json_pack("{ss s[o]}", "runtime.version", "Lua 5.4",
                                           "workspace.library", data_from_text(library));
    g_autofree char *text = json_dumps(settings, JSON_INDENT(2));
    if (create_file(path, text))
        print_line(STYLE_PLAIN, _("Wrote %s, so that editors complete `lab.`."), path);
}

static Status write_new(const char *path, const char *text) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) == 0 && create_file(path, text))
        return STATUS_FINE;
    return errno == EEXIST ? command_refuse(_("%s exists already, and is left as it is"), path)
                           : command_refuse(_("cannot write %s: %s"), path, error_reason(errno));
}

static gboolean unmark(const GMatchInfo *match, GString *text, G_GNUC_UNUSED void *unused) {
    g_autofree char *english = g_match_info_fetch(match, 1);
    if (!english || !*english)
        return false;
    g_autoptr(json_t) sentence =
        json_string(catalogue_find(language_catalogue(), (Wording){.one = english}) ?: english);
    // A sentence is quoted in Lua as it is in JSON.
    g_autofree char *quoted = json_dumps(sentence, JSON_ENCODE_ANY);
    g_string_append(text, quoted);
    return false;
}

// An author starts in their own language, with no marks to understand.
static char *in_readers_language(const char *template) {
    g_autoptr(GRegex) mark = g_regex_new("local tr = .*\\n|\\btr \"(.*?)\"", 0, 0, NULL);
    return g_regex_replace_eval(mark, template, -1, 0, 0, unmark, NULL, NULL);
}

static Status new_lesson(const char *path) {
    g_autofree char *file = g_path_get_basename(path), *folder = g_path_get_dirname(path);
    if (g_str_equal(file, "course.lua"))
        return command_refuse(_("course.lua lists a folder's lessons; give this one another name"));
    g_autofree char *starter = paths_data("assets/templates/lesson.lua"), *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(starter, &text, NULL, &error))
        return command_refuse("%s", error->message);
    g_autofree char *lesson = in_readers_language(text);
    if (write_new(path, lesson) != STATUS_FINE)
        return STATUS_USAGE;
    g_autofree char *quoted = g_shell_quote(path);
    print_line(STYLE_PLAIN, _("Wrote %s. Open it with `fplab %s`; each save reloads it."), path,
               quoted);
    point_editors_at_library(folder);
    return STATUS_FINE;
}

typedef struct {
    const char *problem, *course;
} Request;

static const OptionGroup options =
    OPTIONS(Request,
            OPTION(Request, problem, "problem", .value = "NAME", .list_choices = list_problems,
                   .help = N_("Write the starter of this kernel problem")),
            OPTION_COURSE(Request));

typedef struct {
    const char *first_text;
} Described;

static const Codec described_codec =
    OPEN_RECORD(Described, FIELD(Described, first_text, .required = true));

static Status new_solution(const char *path, const Request *request) {
    g_autoptr(Worker) worker = worker_new();
    g_autoptr(json_t) job = problem_job_new("problem", request->problem, request->course);
    g_autoptr(GError) error = NULL;
    g_autodecoded Described *problem = worker_ask(worker, job, &described_codec, &error);
    if (!problem)
        return command_refuse("%s", error->message);
    if (write_new(path, problem->first_text) != STATUS_FINE)
        return STATUS_USAGE;
    g_autofree char *name = path_for_shell(request->problem), *file = path_for_shell(path);
    g_autofree char *course = request->course ? path_for_shell(request->course) : NULL;
    g_autofree char *command = g_strdup_printf("fplab judge %s %s --watch%s%s", name, file,
                                               course ? " --course " : "", course ?: "");
    print_line(STYLE_PLAIN, _("Wrote %s. To judge each save, run `%s`."), path, command);
    return STATUS_FINE;
}

static Status run(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    const char *path = arguments->count == 1 ? arguments->words[0] : "";
    if (request->problem || g_str_has_suffix(path, ".cu"))
        return request->problem && g_str_has_suffix(path, ".cu")
                   ? new_solution(path, request)
                   : command_refuse(
                         _("name a file that ends in .cu and a problem, as in `fplab new "
                           "mine.cu --problem sum`"));
    return g_str_has_suffix(path, ".lua")
               ? new_lesson(path)
               : command_refuse(_("name one file that ends in .lua, as in `fplab new mine.lua`"));
}

static const Command new_command = {
    .name = "new",
    .usage = N_("PATH.lua | FILE.cu --problem NAME"),
    .summary = N_("Write a lesson, or a problem's solution, to start from"),
    .help = N_(
        "It never overwrites a file. For a lesson, where the folder has no .luarc.json, it adds one, so "
        "that editors with the Lua language server complete the interface."),
    .examples = EXAMPLES("fplab new mine.lua", "fplab new mine.cu --problem sum"),
    .options = &options,
    .order = 80,
    .run = run};
COMMAND_REGISTER(new_command)
