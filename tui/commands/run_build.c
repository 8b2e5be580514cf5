// Reads the files of `fplab run`, and compiles them in a child, which Ctrl-C leaves nothing of.
#include "kernels/base/paths.h"
#include "kernels/base/text_file.h"
#include "tui/commands/run.h"

#define SOURCES "cu|c|cpp|cc|cxx"
#define HEADERS "h|hpp|cuh"
enum { QUIET_MS = 700 };

// A path need not be UTF-8, as JSON must be, so it is escaped.
typedef struct {
    const char *path, *error;
} Built;
static const Codec built_codec = RECORD(Built, NULL, FIELD(Built, path), FIELD(Built, error));

static const GArray *to_compile; // the child has it from the fork

static void compile_and_wait(Channel *parent) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = executable_build((const CompileSource *)to_compile->data,
                                                  (int)to_compile->len, false, &error);
    g_autofree char *path = program ? g_strescape(program->path, NULL) : NULL;
    g_autofree char *message = program ? NULL : g_utf8_make_valid(error->message, -1);
    g_autoptr(json_t) reply = encode(&built_codec, &(Built){path, message}), never = NULL;
    channel_send(parent, reply);
    channel_receive(parent, -1, &never);
}

static void source_clear(void *pointer) {
    CompileSource *source = pointer;
    g_free((char *)source->path);
    g_free((char *)source->text);
}

static bool has_ending(const char *name, const char *endings) {
    g_autofree char *pattern = g_strdup_printf("(?i)\\.(%s)$", endings);
    return g_regex_match_simple(pattern, name, G_REGEX_RAW, 0);
}

bool run_is_source(const char *name) {
    return has_ending(name, HEADERS "|" SOURCES);
}

// Headers are passed over, so that `fplab run src/*` works.
static bool read_source(GArray *sources, const char *name, GError **error) {
    if (has_ending(name, HEADERS))
        return true;
    if (!has_ending(name, SOURCES))
        return fail(
            error,
            sources->len
                ? _("`%.60s` is not a .cu, .cpp or .c file. The program's own arguments go after --.")
                : _("`%.60s` is not a .cu, .cpp or .c file."),
            name);
    CompileSource source = {.name = name,
                            .text = text_file_read_leniently(name, COMPILE_SOURCE_LIMIT, error)};
    source.path = source.text ? path_resolve(name) : NULL;
    g_array_append_val(sources, source);
    return source.text != NULL;
}

bool run_build(RunBuild *build, const char *const *files, int count, GError **error) {
    build->sources = g_array_new(false, false, sizeof(CompileSource));
    g_array_set_clear_func(build->sources, source_clear);
    for (int i = 0; i < count; i++)
        if (!read_source(build->sources, files[i], error))
            return false;
    if (!build->sources->len)
        return fail(error, _("Name a .cu file to run, as in `fplab run hello.cu`."));
    to_compile = build->sources;
    build->compiler.kept = true;
    if (!child_start(&build->compiler, compile_and_wait, error))
        return false;
    g_autoptr(json_t) reply = NULL;
    if (channel_receive(build->compiler.channel, QUIET_MS, &reply) == CHANNEL_WAITING) {
        run_print_status(_("Compiling…"));
        channel_receive(build->compiler.channel, -1, &reply);
        run_print_status(NULL);
    }
    g_autodecoded Built *built = reply ? decode(&built_codec, reply, NULL) : NULL;
    if (!built || built->error)
        return fail(error, "%s",
                    built ? built->error : _("The process that compiles ended unexpectedly."));
    g_autofree char *path = g_strcompress(built->path);
    build->executable = executable_open(path, (const CompileSource *)build->sources->data,
                                        (int)build->sources->len, error);
    return build->executable != NULL;
}

void run_build_clear(RunBuild *build) {
    g_clear_pointer(&build->executable, executable_free);
    child_stop(&build->compiler);
    g_clear_pointer(&build->sources, g_array_unref);
}
