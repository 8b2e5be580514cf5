// Reading a Mach-O file, with the tools that come with clang. Its line tables are in a second file.
#include "kernels/runtime/debug_info.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/base/system.h"
#include "kernels/compile/compiler.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct DebugInfo {
    char *symbols; // as llvm-nm lists them
    GPid symbolizer;
    FILE *answers;      // its socket, which takes the questions too
    GHashTable *places; // from an address to its SimPlace
};

static char *beside_clang(const char *tool) {
    g_autofree char *clang = compiler_locate(COMPILER_CLANG);
    g_autofree char *real = clang ? path_resolve(clang) : NULL;
    g_autofree char *folder = g_path_get_dirname(real ?: "/");
    return g_build_filename(folder, tool, NULL);
}

void system_gather_line_tables(const char *program) {
    g_autofree char *tool = beside_clang("dsymutil");
    g_autofree char *tables = g_strconcat(program, SYSTEM_LINE_TABLES_SUFFIX, NULL);
    g_spawn_sync(NULL, (char *[]){tool, "--flat", (char *)program, "-o", tables, NULL}, NULL,
                 G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL,
                 NULL, NULL);
}

static bool list_symbols(DebugInfo *info, const char *path, GError **error) {
    g_autofree char *tool = beside_clang("llvm-nm");
    int status = 0;
    return g_spawn_sync(NULL, (char *[]){tool, "-m", "--defined-only", (char *)path, NULL}, NULL,
                        G_SPAWN_DEFAULT, NULL, NULL, &info->symbols, NULL, &status, error) &&
           g_spawn_check_wait_status(status, error);
}

static bool start_symbolizer(DebugInfo *info, const char *path, GError **error) {
    g_autofree char *tool = beside_clang("llvm-symbolizer");
    g_autofree char *tables = g_strconcat("--obj=", path, SYSTEM_LINE_TABLES_SUFFIX, NULL);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return fail(error, "%s", error_reason(errno));
    info->answers = fdopen(ends[0], "r");
    bool started = g_spawn_async_with_fds(
        NULL, (char *[]){tool, "--functions=none", "--inlines", tables, NULL}, NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &info->symbolizer,
        ends[1], ends[1], -1, error);
    close(ends[1]);
    return started;
}

DebugInfo *debug_info_open(const char *path, GError **error) {
    DebugInfo *info = g_new0(DebugInfo, 1);
    info->places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GError) cause = NULL;
    if (list_symbols(info, path, &cause) && start_symbolizer(info, path, &cause))
        return info;
    fail(error, _("The compiled program cannot be read: %s."), cause->message);
    debug_info_free(info);
    return NULL;
}

void debug_info_free(DebugInfo *info) {
    if (info->symbolizer) {
        shutdown(fileno(info->answers), SHUT_RDWR);
        waitpid(info->symbolizer, NULL, 0);
    }
    g_clear_pointer(&info->answers, fclose);
    g_hash_table_unref(info->places);
    g_free(info->symbols);
    g_free(info);
}

// The library's own main, which stands in where the program has none, is weak.
uint64_t debug_info_function(const DebugInfo *info, const char *name) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern =
        g_strdup_printf("^(\\w+) \\(__TEXT,__text\\) %s.* _%s$",
                        g_str_equal(name, "main") ? "(?!weak)" : "", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, info->symbols, 0, &match))
        return 0;
    g_autofree char *address = g_match_info_fetch(match, 1);
    return g_ascii_strtoull(address, NULL, 16);
}

// Mach-O does not record how large a variable is.
const char *debug_info_variable_at(G_GNUC_UNUSED const DebugInfo *info,
                                   G_GNUC_UNUSED uint64_t address, G_GNUC_UNUSED SimRange *range) {
    return NULL;
}

// The answer is FILE:LINE:COLUMN for each inlined function, innermost first, then an empty line.
static SimPlace look_up(DebugInfo *info, uint64_t address, SimOwnFile *owns, void *context) {
    g_autofree char *question = g_strdup_printf("0x%llx\n", (unsigned long long)address);
    send(fileno(info->answers), question, strlen(question), MSG_NOSIGNAL);
    SimPlace place = {"", 0};
    for (char answer[PATH_MAX + 32];
         fgets(answer, sizeof answer, info->answers) && *answer != '\n';) {
        g_auto(GStrv) parts = g_regex_split_simple(":(\\d+):\\d+$", answer, G_REGEX_RAW, 0);
        int line = parts[1] ? (int)g_ascii_strtoll(parts[1], NULL, 10) : 0;
        if (!place.line && line > 0 && owns(parts[0], context))
            place = (SimPlace){g_intern_string(parts[0]), line};
    }
    return place;
}

SimPlace debug_info_place(DebugInfo *info, uint64_t address, SimOwnFile *owns, void *context) {
    SimPlace *place = g_hash_table_lookup(info->places, GSIZE_TO_POINTER(address));
    if (!place) {
        place = g_new(SimPlace, 1);
        *place = look_up(info, address, owns, context);
        g_hash_table_insert(info->places, GSIZE_TO_POINTER(address), place);
    }
    return *place;
}
