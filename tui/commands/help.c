#include "tui/commands/help.h"

#include "tui/print/facts.h"
#include "tui/print/print.h"

#include <stdio.h>

// A longer label has its text on the next line.
enum { LONGEST_LABEL = 22, GAP = 2 };

static char *option_label(const Option *option, char **choices) {
    GString *label = g_string_new(NULL);
    g_autofree char *name = option_spelling(option), *list = g_strjoinv("|", choices);
    if (option->letter && option->name[1])
        g_string_append_printf(label, "-%c, ", option->letter);
    g_string_append(label, name);
    if (option_takes_value(option))
        g_string_append_printf(label, " %s", option->value ? option->value : list);
    return g_string_free(label, false);
}

static char *option_text(const Option *option, char **choices) {
    GString *text = g_string_new(_(option->help));
    g_autofree char *list = g_strjoinv(list_comma(), choices);
    if (option->value && *choices)
        g_string_append_printf(g_string_append_c(text, '\n'), _("Choices: %s"), list);
    if (option->preset)
        g_string_append_printf(g_string_append_c(text, '\n'), _("Default: %s"), option->preset);
    return g_string_free(text, false);
}

static void clear_option_help(void *item) {
    g_free(((OptionHelp *)item)->label);
    g_free(((OptionHelp *)item)->text);
}

GArray *help_for_options(const OptionGroup *group) {
    g_autoptr(GArray) options = g_array_new(false, false, sizeof(Option));
    if (group)
        options_flatten(group, options);
    GArray *help = g_array_new(false, false, sizeof(OptionHelp));
    g_array_set_clear_func(help, clear_option_help);
    for (guint i = 0; i < options->len; i++) {
        const Option *option = &g_array_index(options, Option, i);
        g_auto(GStrv) choices = option_choices(option);
        OptionHelp entry = {option_label(option, choices), option_text(option, choices)};
        g_array_append_val(help, entry);
    }
    return help;
}

static void print_options(const OptionGroup *group) {
    g_autoptr(GArray) help = help_for_options(group);
    const OptionHelp *entries = (const OptionHelp *)(void *)help->data;
    int columns = 0;
    for (guint i = 0; i < help->len; i++)
        columns = MAX(columns, MIN(text_width(entries[i].label), LONGEST_LABEL));
    if (help->len)
        putchar('\n');
    for (guint i = 0; i < help->len; i++)
        print_entry(entries[i].label, columns + GAP, entries[i].text);
}

static void print_overview(void) {
    enum { NAME_COLUMNS = 10 };
    print_text(STYLE_PLAIN, _("fplab: a course on floating point, and on how a GPU computes it"));
    putchar('\n');
    print_text(STYLE_PLAIN,
               _("`fplab` opens the course where you left it, and `fplab LESSON` opens "
                 "one lesson. `fplab COMMAND --help` says more about each command:"));
    putchar('\n');
    for (const GSList *link = command_list(); link; link = link->next) {
        const Command *command = link->data;
        print_entry(command->name, NAME_COLUMNS, _(command->summary));
    }
    print_options(&common_options);
}

void help_print(const Command *command) {
    if (!command || !command->summary) {
        print_overview();
        return;
    }
    print_line(STYLE_PLAIN, _("Usage: fplab %s %s"), command->name, _(command->usage));
    putchar('\n');
    print_text(STYLE_BOLD, _(command->summary));
    if (command->help) {
        putchar('\n');
        print_text(STYLE_PLAIN, _(command->help));
    }
    print_options(command->options);
    if (command->examples) {
        putchar('\n');
        print_line(STYLE_PLAIN, "%s", _("Examples:"));
    }
    for (const char *const *example = command->examples; example && *example; example++)
        print_line(STYLE_PLAIN, "  %s", *example);
}
