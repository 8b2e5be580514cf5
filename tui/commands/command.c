#include "tui/commands/command.h"

#include "kernels/base/spelling.h"
#include "tui/commands/help.h"
#include "tui/commands/language_option.h"
#include "tui/course/course.h"
#include "tui/print/print.h"

#include <stdio.h>
#include <string.h>

static GSList *listed, *unlisted;

const OptionGroup common_options = {
    .options = (const Option[]){
        {.name = "lang",
         .list_choices = language_option_list,
         .help = N_("The language, in place of the locale's"),
         .yields = true},
        {.name = "help", .letter = 'h', .help = N_("Say what a command does"), .yields = true},
        {.name = "version", .help = N_("Print the version"), .yields = true},
        {0}}};

static int by_order(const void *left, const void *right) {
    return ((const Command *)left)->order - ((const Command *)right)->order;
}

void command_register(const Command *command) {
    GSList **list = command->summary ? &listed : &unlisted;
    *list = g_slist_insert_sorted(*list, (Command *)command, by_order);
}

const GSList *command_list(void) {
    return listed;
}

static int by_name(const void *command, const void *name) {
    return g_ascii_strcasecmp(((const Command *)command)->name, name);
}

static const Command *find_command(const char *name) {
    GSList *link = g_slist_find_custom(listed, name, by_name);
    link = link ? link : g_slist_find_custom(unlisted, name, by_name);
    return link ? link->data : NULL;
}

static const Piece *after_options(const CommandLine *line) {
    for (guint i = 0; i < line->pieces->len; i++) {
        const Piece *piece = &g_array_index(line->pieces, Piece, i);
        if (piece->kind != PIECE_OPTION)
            return piece;
    }
    return NULL;
}

CommandLine *command_split(const char *const *words, const Command **command, bool *named) {
    g_autoptr(CommandLine) start = command_line_new(NULL, &common_options, NULL, words);
    const Piece *first = after_options(start);
    *command = first && first->kind == PIECE_ARGUMENT ? find_command(first->text) : NULL;
    *named = *command != NULL;
    *command = *named ? *command : find_command("open");
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    for (int i = 0; words[i]; i++)
        if (!*named || i != first->word)
            g_ptr_array_add(rest, (char *)words[i]);
    g_ptr_array_add(rest, NULL);
    return command_line_new((*command)->options, &common_options, (*command)->is_argument,
                            (const char *const *)rest->pdata);
}

// `fplab --json list` would otherwise be told that `open` has no such option.
static const Command *find_late_command(const CommandLine *line) {
    for (guint i = 0; i < line->pieces->len; i++) {
        const Piece *piece = &g_array_index(line->pieces, Piece, i);
        if (piece->kind == PIECE_ARGUMENT && find_command(piece->text))
            return find_command(piece->text);
    }
    return NULL;
}

// The command that the first argument nearly spells, unless that is a lesson or a path.
static const char *find_misspelt_command(const Piece *first) {
    if (!first || first->kind != PIECE_ARGUMENT || strchr(first->text, '/') ||
        g_file_test(first->text, G_FILE_TEST_EXISTS))
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const GSList *link = listed; link; link = link->next)
        g_ptr_array_add(names, (char *)((const Command *)link->data)->name);
    g_ptr_array_add(names, NULL);
    const char *nearest = spelling_nearest(first->text, (const char *const *)names->pdata);
    g_autoptr(Course) course = nearest ? course_open(first->text, NULL) : NULL;
    return course ? NULL : nearest;
}

Status command_main(const char *const *words) {
    const Command *command;
    bool named;
    g_autoptr(CommandLine) line = command_split(words, &command, &named);
    g_autoptr(GError) error = NULL;
    if (!language_option_apply(line, command->starts_languages, &error))
        return command_refuse("%s", error->message);
    const char *meant = named ? NULL : find_misspelt_command(after_options(line));
    if (meant)
        return command_refuse(
            _("there is no lesson or command called \"%s\"; did you mean `fplab %s`?"),
            after_options(line)->text, meant);
    if (command_line_find(line, "help")) {
        help_print(named ? command : NULL);
        return STATUS_FINE;
    }
    if (command_line_find(line, "version")) {
        puts("fplab " FPLAB_VERSION);
        return STATUS_FINE;
    }
    const Command *late = !named && words[0] && words[0][0] == '-' ? find_late_command(line) : NULL;
    if (late)
        return command_refuse(_("the command comes first, as in `fplab %s %s ...`"), late->name,
                              words[0]);
    if (!command_line_read(line, &error))
        return command_refuse("%s", error->message);
    line->arguments.names_language = command_line_find(line, "lang") != NULL;
    return command->run(line->settings, &line->arguments);
}

Status command_refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_note("%s", message);
    return STATUS_USAGE;
}

static bool is_non_finite(const json_t *json) {
    return json_is_object(json) && data_is_real(json);
}

static void make_plain(json_t *json) {
    size_t index = 0;
    const char *key = NULL;
    json_t *value = NULL;
    json_array_foreach (json, index, value) {
        if (is_non_finite(value))
            json_array_set(json, index, json_object_get(value, "$real"));
        else
            make_plain(value);
    }
    json_object_foreach (json, key, value) {
        if (is_non_finite(value))
            json_object_set_new(json, key, json_null());
        else
            make_plain(value);
    }
}

void command_print_json(json_t *value) {
    make_plain(value);
    json_dumpf(value, stdout, JSON_ENSURE_ASCII);
    putchar('\n');
}
