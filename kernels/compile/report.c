#include "kernels/compile/report.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/compile/includes.h"
#include "kernels/compile/lacks.h"
#include "kernels/compile/twins.h"

#include <string.h>

enum { LINES_SHOWN = 60, COLUMNS_SHOWN = 300 };

// clang's notes on our headers would bury the user's own lines under our macros. Only a note that
// says why a function does not fit is kept, without the source that it quotes.
static void drop_our_notes(GString *log, const char *headers) {
    g_autofree char *ours = g_regex_escape_string(headers, -1);
    g_autofree char *pattern = g_strdup_printf(
        "^(?:(%1$s\\S+ note: .*(?:not viable|ignored).*\n)|(?:%1$s|<scratch)\\S*.* note: .*\n)"
        "(?:(?!.*:\\d+:\\d+: |\\d+ errors? gen|fatal error).*\n)*",
        ours);
    g_autoptr(GRegex) note = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *rest = note ? g_regex_replace(note, log->str, -1, 0, "\\1", 0, NULL) : NULL;
    if (rest)
        g_string_assign(log, rest);
}

// Files get the names that the user knows them by.
static void shorten_paths(const Build *build, GString *log) {
    g_autofree char *headers = clang_headers(), *prefix = g_strconcat(headers, "/", NULL);
    drop_our_notes(log, prefix);
    g_string_replace(log, prefix, "", 0);
    g_string_replace(log, BUILD_COPY, build->name, 0);
    g_autofree char *home = g_strconcat(build->home, "/", NULL);
    g_autofree char *typed = path_folder_prefix(build->name);
    if (*build->home)
        g_string_replace(log, home, typed, 0);
}

static bool fail_quoting(const Build *build, const char *heading, const char *log, GError **error) {
    g_autofree char *valid = g_utf8_make_valid(log, -1);
    g_autoptr(GString) text = g_string_new(g_strchomp(valid));
    if (build->source)
        shorten_paths(build, text);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", LINES_SHOWN + 1);
    g_autoptr(GString) message = g_string_new(heading);
    for (int i = 0; lines[i] && i < LINES_SHOWN; i++) {
        long length = MIN(g_utf8_strlen(lines[i], -1), COLUMNS_SHOWN);
        g_autofree char *start = g_utf8_substring(lines[i], 0, length);
        g_string_append_printf(message, "\n%s", start);
    }
    twins_explain(message, text->str);
    const char *advice = lacks_advice(build->compiler.kind, log);
    if (advice)
        g_string_append_printf(message, "\n%s", advice);
    return fail(error, "%s", message->str);
}

static bool fail_compiling(const Build *build, const char *log, GError **error) {
    if (!*log)
        return fail(error,
                    _("%s does not compile: %s stopped, or could not read an included file."),
                    build->name, compiler_names[build->compiler.kind]);
    g_autofree char *heading = g_strdup_printf(_("%s does not compile:"), build->name);
    return fail_quoting(build, heading, log, error);
}

bool report_compile_failure(const Build *build, GError **error) {
    g_autofree char *log = includes_without_searches(build->log);
    return fail_compiling(build, log, error);
}

bool report_unreadable(const Build *build, GError **error) {
    return fail(
        error,
        _("%s does not compile: a file that is judged may read only the headers beside it, those of its problem, and those in a folder that is given with -I."),
        build->name);
}

// A missing header stops the compiler before it lists what it read. Its line is safe to show if it
// names a header that the source itself does, or the first one of the C++ library.
bool report_without_quoting(const Build *build, GError **error) {
    g_autoptr(GMatchInfo) match = lacks_missing_header(build->log);
    if (!match && build->source->readable && strstr(build->log, "Permission denied"))
        return report_unreadable(build, error);
    if (!match)
        return fail_compiling(build, "", error);
    g_autofree char *line = g_match_info_fetch(match, 0), *header = g_match_info_fetch(match, 1);
    bool known = strstr(build->source->text, header) || g_str_equal(header, "cstdlib");
    bool in_source = g_str_has_prefix(line, build->source->path);
    return fail_compiling(build,
                          !known      ? ""
                          : in_source ? line
                                      : strstr(line, "fatal error: "),
                          error);
}

bool report_link_failure(const Build *build, GError **error) {
    return fail_quoting(build, _("The program does not link:"), build->log, error);
}
