#include "tui/commands/translate.h"
#include "kernels/float/quantity.h"
#include "lua/layout.h"
#include "tui/commands/shared_options.h"
#include "tui/print/print.h"

typedef struct {
    GStrv parts;
    bool check, program;
} Request;

static const OptionGroup options =
    OPTIONS(Request,
            OPTION(Request, parts, "part", .value = "NAME",
                   .help = N_("Only this part, such as a lesson or `lib`; it may be repeated")),
            OPTION(Request, check, "check",
                   .help = N_("Write nothing, and fail on a missing, stale or faulty translation")),
            OPTION(Request, program, "program",
                   .help = N_("The program's own messages, in place of a course's")));

static Sources *sources_of(const Course *course) {
    if (course->chosen < 0)
        return sources_of_course(course->folder, NULL);
    const char *path = course->entries[course->chosen].path;
    g_autofree char *folder = layout_course_of(path);
    return sources_of_course(folder, layout_within(folder, path));
}

static bool is_wanted(const Template *part, char *const *wanted) {
    return !wanted || g_strv_contains((const char *const *)wanted, part->name);
}

static bool check_parts(const Edition *edition, char *const *wanted) {
    bool fine = true;
    for (guint i = 0; i < edition_parts(edition)->len; i++) {
        const Template *part = edition_parts(edition)->pdata[i];
        g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
        TranslationTally tally = edition_review(edition, part, problems);
        g_autofree char *path = edition_path(edition, part);
        if (!is_wanted(part, wanted) || problems->len == 0)
            continue;
        print_line(STYLE_BAD, _("FAIL  %s: %d missing, %d stale, %d faulty"), path, tally.missing,
                   tally.stale, tally.faulty);
        for (guint k = 0; k < problems->len; k++)
            print_line(STYLE_PLAIN, "%s", (char *)problems->pdata[k]);
        fine = false;
    }
    return fine;
}

Status translate_check(const Course *course) {
    g_autoptr(Sources) sources = sources_of(course);
    g_autoptr(GError) error = NULL;
    g_autoptr(Edition) edition = edition_open(sources, language_code(), &error);
    if (!edition)
        return command_refuse("%s", error->message);
    return check_parts(edition, NULL) ? STATUS_FINE : STATUS_FAILED;
}

static void add_row(GPtrArray *cells, const char *name, TranslationTally tally) {
    const int counts[] = {tally.sentences, tally.words, tally.missing, tally.stale, tally.faulty};
    g_ptr_array_add(cells, g_strdup(name));
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        g_ptr_array_add(cells, count_text(counts[i]));
}

static void print_tallies(const Edition *edition, char *const *wanted) {
    const Heading columns[] = {{.title.text = C_("of a catalogue", "part")},
                               {.title.text = _("sentences"), .align = ALIGN_RIGHT},
                               {.title.text = C_("of a sentence", "words"), .align = ALIGN_RIGHT},
                               {.title.text = _("missing"), .align = ALIGN_RIGHT},
                               {.title.text = _("stale"), .align = ALIGN_RIGHT},
                               {.title.text = _("faulty"), .align = ALIGN_RIGHT}};
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    TranslationTally all = {0};
    for (guint i = 0; i < edition_parts(edition)->len; i++) {
        const Template *part = edition_parts(edition)->pdata[i];
        if (!is_wanted(part, wanted))
            continue;
        g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
        TranslationTally tally = edition_review(edition, part, problems);
        add_row(cells, part->name, tally);
        all = (TranslationTally){all.sentences + tally.sentences, all.words + tally.words,
                                 all.missing + tally.missing, all.stale + tally.stale,
                                 all.faulty + tally.faulty};
    }
    if (cells->len > G_N_ELEMENTS(columns))
        add_row(cells, _("in all"), all);
    print_table(columns, G_N_ELEMENTS(columns), cells);
}

static bool has_parts(const Edition *edition, char *const *wanted, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < edition_parts(edition)->len; i++)
        g_strv_builder_add(builder, ((Template *)edition_parts(edition)->pdata[i])->name);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    if (!names[0])
        return fail(error,
                    _("no sentence is marked for translation; mark each as `tr \"…\"`, after "
                      "`local tr = lab.translate`"));
    g_autofree char *list = g_strjoinv(list_comma(), names);
    for (; wanted && *wanted; wanted++)
        if (!g_strv_contains((const char *const *)names, *wanted))
            return fail(error, _("there is no part `%.40s`; the choices are %s"), *wanted, list);
    return true;
}

static bool update_parts(Edition *edition, char *const *wanted, GError **error) {
    for (guint i = 0; i < edition_parts(edition)->len; i++) {
        const Template *part = edition_parts(edition)->pdata[i];
        if (is_wanted(part, wanted) && !edition_update(edition, part, error))
            return false;
    }
    return true;
}

static Status run(const void *settings, const Arguments *arguments) {
    const Request *request = settings;
    if (!arguments->names_language || arguments->count != !request->program)
        return command_refuse(
            _("name a course and a language, as in `fplab translate ./mine --lang zh`"));
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = request->program ? NULL : course_open(arguments->words[0], &error);
    g_autoptr(Sources) sources = request->program ? sources_of_program(&error)
                                 : course         ? sources_of(course)
                                                  : NULL;
    g_autoptr(Edition) edition = sources ? edition_open(sources, language_code(), &error) : NULL;
    if (!edition || !has_parts(edition, request->parts, &error) ||
        (!request->check && !update_parts(edition, request->parts, &error)))
        return command_refuse("%s", error->message);
    print_tallies(edition, request->parts);
    if (request->check)
        return check_parts(edition, request->parts) ? STATUS_FINE : STATUS_FAILED;
    print_line(STYLE_PLAIN, _("The files are in %s/%s."), sources->locale, language_code());
    return STATUS_FINE;
}

static const Command translate_command = {
    .name = "translate",
    .usage = N_("PATH --lang CODE [options]"),
    .summary = N_("Gather a course's sentences for translation"),
    .help =
        N_("It writes a .po file for each lesson, in the course's folder locale/CODE. Run it again "
           "after editing: translations are kept, and those of edited sentences are marked as "
           "stale. It needs the package gettext."),
    .examples =
        EXAMPLES("fplab translate ./mine --lang zh", "fplab translate ./mine --lang zh --check"),
    .options = &options,
    .starts_languages = true,
    .order = 82,
    .run = run};
COMMAND_REGISTER(translate_command)
