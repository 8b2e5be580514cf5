#include "kernels/compile/includes.h"

#include "kernels/base/paths.h"

#include <string.h>

#define SEARCH_START "#include <...> search starts here:\n"

GStrv includes_from_rule(const char *rule) {
    const char *at = strchr(rule, ':');
    if (!at)
        return NULL;
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_autoptr(GString) name = g_string_new(NULL);
    do {
        at++;
        bool escape = at[0] == '\\' && (at[1] == ' ' || at[1] == '#');
        if (escape || (at[0] == '$' && at[1] == '$')) {
            g_string_append_c(name, *++at);
        } else if (*at == '\\') {
            if (name->len || at[1] != '\n')
                return NULL;
        } else if (*at && *at != ' ' && *at != '\n') {
            g_string_append_c(name, *at);
        } else if (name->len) {
            g_strv_builder_add(files, name->str);
            g_string_truncate(name, 0);
        }
    } while (*at);
    return g_strv_builder_end(files);
}

// Only the first list counts: it is printed before the source is read, so no source can forge it.
GStrv includes_system_folders(const char *log) {
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    const char *list = strstr(log, SEARCH_START);
    g_auto(GStrv) lines = g_strsplit(list ? strchr(list, '\n') + 1 : "", "\n", -1);
    for (char **line = lines; *line && **line == ' '; line++) {
        g_autofree char *folder = path_resolve(*line + 1);
        if (folder)
            g_strv_builder_add(folders, folder);
    }
    return g_strv_builder_end(folders);
}

int includes_search_count(const char *log) {
    int count = 0;
    for (; (log = strstr(log, SEARCH_START)); log++)
        count++;
    return count;
}

char *includes_without_searches(const char *log) {
    g_autoptr(GRegex) search =
        g_regex_new("^((clang -cc1 version|ignoring \\w+ directory|  as it is a non-system) .*\n)*"
                    "#include \"\\.\\.\\.\" search (.*\n)*?End of search list\\.\n",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    char *rest = g_regex_replace_literal(search, log, -1, 0, "", 0, NULL);
    return rest ? rest : g_strdup(log);
}
