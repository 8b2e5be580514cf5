// `fplab _complete -- WORD ...`: the shells' completions run this, with the words that follow
// `fplab`, up to the one under the cursor. Each line of output is a candidate, with any description
// after a tab. The status is 1 if the names of files are candidates too.
#include "tui/commands/command.h"

#include <stdio.h>
#include <string.h>

static void offer(const char *candidate, const char *description) {
    printf("%s\t%s\n", candidate, description ? _(description) : "");
}

static void offer_each(char **candidates) {
    for (; *candidates; candidates++)
        offer(*candidates, NULL);
}

static void offer_options(const GArray *options) {
    for (guint i = 0; i < options->len; i++) {
        const Option *option = &g_array_index(options, Option, i);
        g_autofree char *name = option_spelling(option);
        offer(name, option->help);
    }
}

static void offer_arguments(const Command *command, bool commands_too) {
    for (const GSList *link = command_list(); link && commands_too; link = link->next)
        offer(((const Command *)link->data)->name, ((const Command *)link->data)->summary);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (command->list_arguments)
        command->list_arguments(builder);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    offer_each(names);
}

// The option whose value is being typed: after "--format " or "--format=".
static const Option *find_open_option(const CommandLine *before, const CommandLine *whole,
                                      const char *current) {
    bool joined = g_str_has_prefix(current, "--") && strchr(current, '=');
    const GArray *pieces = (joined ? whole : before)->pieces;
    const Piece *last = pieces->len ? &g_array_index(pieces, Piece, pieces->len - 1) : NULL;
    bool open = last && last->option && option_takes_value(last->option) && (joined || !last->text);
    return open ? last->option : NULL;
}

static Status run(G_GNUC_UNUSED const void *settings, const Arguments *arguments) {
    if (arguments->count == 0)
        return STATUS_USAGE;
    const char *current = arguments->words[arguments->count - 1];
    g_autofree const char **earlier =
        g_memdup2(arguments->words, arguments->count * sizeof(char *));
    earlier[arguments->count - 1] = NULL;
    const Command *command;
    bool named;
    g_autoptr(CommandLine) whole = command_split(arguments->words, &command, &named);
    g_autoptr(CommandLine) before = command_split(earlier, &command, &named);
    const Option *option = find_open_option(before, whole, current);
    if (g_strv_contains(earlier, "--"))
        return STATUS_FAILED;
    if (option) {
        g_auto(GStrv) choices = option_choices(option);
        offer_each(choices);
        // A value that has a name of its own, as FILE does, may be more than the choices.
        return *choices && !option->value ? STATUS_FINE : STATUS_FAILED;
    }
    if (*current == '-') {
        offer_options(before->options);
        return STATUS_FINE;
    }
    offer_arguments(command, !named);
    return STATUS_FAILED;
}

static const Command complete_command = {.name = "_complete", .run = run};
COMMAND_REGISTER(complete_command)
