#include "tui/commands/options.h"

#include "kernels/float/quantity.h"

void options_flatten(const OptionGroup *group, GArray *options) {
    for (const Option *option = group->options; option->name || option->group; option++) {
        guint first = options->len;
        if (!option->group) {
            g_array_append_vals(options, option, 1);
            continue;
        }
        options_flatten(option->group, options);
        for (guint i = first; i < options->len; i++)
            g_array_index(options, Option, i).offset += option->offset;
    }
}

bool option_takes_value(const Option *option) {
    return option->value || option->choices || option->list_choices;
}

char *option_spelling(const Option *option) {
    return g_strconcat(option->name[1] ? "--" : "-", option->name, NULL);
}

GStrv option_choices(const Option *option) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    if (option->choices)
        g_strv_builder_addv(names, (const char **)option->choices);
    if (option->list_choices)
        option->list_choices(names);
    return g_strv_builder_end(names);
}

bool option_read_switch(G_GNUC_UNUSED const Option *option, G_GNUC_UNUSED const char *text,
                        void *member, G_GNUC_UNUSED GError **error) {
    return *(bool *)member = true;
}

bool option_read_text(G_GNUC_UNUSED const Option *option, const char *text, void *member,
                      G_GNUC_UNUSED GError **error) {
    *(const char **)member = text;
    return true;
}

bool option_read_count(const Option *option, const char *text, void *member, GError **error) {
    Count *count = member;
    g_autofree char *name = option_spelling(option);
    count->given = count_parse(text, &count->value) && count->value >= 0;
    return count->given ||
           fail(error, _("%s takes a whole number, such as 1000 or 2^20, not `%.40s`"), name, text);
}

bool option_read_choice(const Option *option, const char *text, void *member, GError **error) {
    g_auto(GStrv) choices = option_choices(option);
    for (unsigned i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(text, choices[i]) == 0) {
            *(unsigned *)member = i;
            return true;
        }
    }
    g_autofree char *name = option_spelling(option), *list = g_strjoinv(list_comma(), choices);
    return fail(error, _("%s cannot be `%.40s`; the choices are %s"), name, text, list);
}

bool option_read_repeated(G_GNUC_UNUSED const Option *option, const char *text, void *member,
                          G_GNUC_UNUSED GError **error) {
    GStrv *values = member;
    guint count = *values ? g_strv_length(*values) : 0;
    *values = g_renew(char *, *values, count + 2);
    (*values)[count] = g_strdup(text);
    (*values)[count + 1] = NULL;
    return true;
}
