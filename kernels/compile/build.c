#include "kernels/compile/build.h"

#include "kernels/base/keeper.h"
#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MEMORY_LIMIT ((rlim_t)4 << 30)
// Several students' kernels are compiled at once, on a machine that has other work.
#define HANDED_IN_MEMORY ((rlim_t)2 << 30)
#define HANDED_IN_SECONDS 15
#define OUTPUT_LIMIT ((rlim_t)64 << 20)

const Toolchain *build_toolchain(const Build *build) {
    return build->compiler.kind == COMPILER_NVCC ? &nvcc_toolchain : &clang_toolchain;
}

void build_clear(Build *build) {
    if (build->scratch)
        keeper_folder_remove(build->scratch);
    if (build->fenced)
        close(build->fence);
    compiler_clear(&build->compiler);
    flags_clear(&build->flags);
    g_free(build->scratch);
    g_free(build->log);
    g_free(build->name);
    g_free(build->home);
    g_strfreev(build->folders);
    g_strfreev(build->options);
}

bool build_make_scratch(Build *build, GError **error) {
    g_autofree char *made = keeper_folder_new(error);
    build->scratch = made ? path_resolve(made) : NULL;
    return made != NULL;
}

// A compiler may be installed in the user's home folder, so only these parts of its prefix count.
static void add_installation(GStrvBuilder *paths, const char *program) {
    static const char *const parts[] = {"bin",
                                        "include",
                                        "lib",
                                        "lib64",
                                        "libexec",
                                        "nvvm",
                                        "targets",
                                        "x86_64-conda-linux-gnu",
                                        "aarch64-conda-linux-gnu"};
    g_autofree char *real = program ? path_resolve(program) : NULL;
    if (!real)
        return;
    g_autofree char *folder = g_path_get_dirname(real), *prefix = g_path_get_dirname(folder);
    g_strv_builder_add(paths, real);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *part = g_build_filename(prefix, parts[i], NULL);
        g_strv_builder_add(paths, part);
    }
}

bool build_fence(Build *build, const char *const *paths, GError **error) {
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_autofree char *headers = clang_headers(), *host_compiler = g_find_program_in_path("g++");
    g_strv_builder_addv(all, (const char **)paths);
    g_strv_builder_add_many(all, headers, "/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache",
                            "/etc/clang", "/nix/store", "/dev/urandom", NULL);
    add_installation(all, build->compiler.path);
    add_installation(all, host_compiler);
    g_auto(GStrv) readable = g_strv_builder_end(all);
    build->fence = system_fence_new((const char *const *)readable, build->scratch);
    build->fenced = build->fence >= 0;
    return build->fenced ||
           fail(
               error,
               _("Someone else's host code must be compiled confined, and this system cannot do that. It needs Linux 5.13 or newer, with Landlock turned on."));
}

bool build_write(const Build *build, const char *name, const char *bytes, gssize size,
                 GError **error) {
    g_autofree char *path = g_build_filename(build->scratch, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    return g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

bool build_write_options(const Build *build, const char *const *options, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *options; options++) {
        for (const char *at = *options; *at; at++)
            g_string_append_printf(text, g_ascii_isalnum(*at) ? "%c" : "\\%c", *at);
        g_string_append_c(text, '\n');
    }
    return build_write(build, BUILD_OPTIONS, text->str, -1, error);
}

char *build_read(const Build *build, const char *name, size_t *size) {
    g_autofree char *path = g_build_filename(build->scratch, name, NULL);
    char *bytes = NULL;
    g_file_get_contents(path, &bytes, size, NULL);
    return bytes;
}

// Bounds what an endless #include, such as /dev/zero, or a runaway template can take.
static void limit_compiler(void *data) {
    const Build *build = data;
    if (build->fenced && !system_fence_enter(build->fence))
        _exit(1);
    setrlimit(RLIMIT_AS, &(struct rlimit){MEMORY_LIMIT, MEMORY_LIMIT});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){OUTPUT_LIMIT, OUTPUT_LIMIT});
    if (build->source && build->source->handed_in) {
        setrlimit(RLIMIT_AS, &(struct rlimit){HANDED_IN_MEMORY, HANDED_IN_MEMORY});
        setrlimit(RLIMIT_CPU, &(struct rlimit){HANDED_IN_SECONDS, HANDED_IN_SECONDS});
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

BuildStep build_start(const Build *build, const char *arguments, const char *log) {
    g_auto(GStrv) words = g_strsplit(arguments, " ", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, build->compiler.path);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
    environment = g_environ_setenv(environment, "TMPDIR", ".", true);
    // Where `clang` is really ccache, it would not notice that the PTX on its input has changed.
    environment = g_environ_setenv(environment, "CCACHE_DISABLE", "1", true);

    g_autofree char *path = g_build_filename(build->scratch, log, NULL);
    int output = g_open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    BuildStep step = {.input = -1, .log = log};
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_pipes_and_fds(
            build->scratch, (const char *const *)command, (const char *const *)environment,
            G_SPAWN_DO_NOT_REAP_CHILD, limit_compiler, (void *)build, -1, output, output, NULL,
            NULL, 0, &step.pid, &step.input, NULL, NULL, &error))
        build_write(build, log, error->message, -1, NULL);
    close(output);
    return step;
}

// A compiler that has failed, or has no use for the input, does not read it.
static void send_input(int input, const char *bytes, size_t size) {
    struct sigaction before;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    for (size_t sent = 0; sent < size;) {
        ssize_t count = write(input, bytes + sent, size - sent);
        if (count < 0 && errno != EINTR)
            break;
        sent += MAX(count, 0);
    }
    sigaction(SIGPIPE, &before, NULL);
}

static bool wait_for(BuildStep step) {
    int status = -1;
    close(step.input);
    while (step.pid && waitpid(step.pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

bool build_finish(Build *build, BuildStep step, const char *input, size_t size) {
    send_input(step.input, input, size);
    bool succeeded = wait_for(step);
    g_autofree char *log = build_read(build, step.log, NULL);
    g_free(build->log);
    build->log = g_strdup(log ? log : "");
    return succeeded;
}

void build_abandon(BuildStep step) {
    if (step.pid)
        kill(step.pid, SIGKILL);
    wait_for(step);
}

bool build_run(Build *build, const char *arguments) {
    return build_finish(build, build_start(build, arguments, "log"), NULL, 0);
}
