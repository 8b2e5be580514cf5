// Linking compiled files into an executable.
#include "kernels/base/keeper.h"
#include "kernels/base/system.h"
#include "kernels/compile/cache.h"
#include "kernels/compile/report.h"

#include <string.h>

static void add_file(GChecksum *key, const char *path) {
    int64_t stamp = system_file_stamp(path);
    g_checksum_update(key, (const guchar *)path, (gssize)strlen(path) + 1);
    g_checksum_update(key, (const guchar *)&stamp, sizeof stamp);
}

static char *program_key(const Build *build, const Program *program, const char *const *link_with) {
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    add_file(key, build->compiler.path);
    for (; *link_with; link_with++)
        add_file(key, *link_with);
    for (int i = 0; i < program->count; i++) {
        size_t size = 0;
        const guchar *bytes = g_bytes_get_data(program->files[i].object, &size);
        g_checksum_update(key, bytes, (gssize)size);
    }
    return g_strdup(g_checksum_get_string(key));
}

static bool link_objects(Build *build, const Program *program, const char *const *link_with,
                         GError **error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int i = 0; i < program->count; i++) {
        g_autofree char *name = g_strdup_printf("%d.o", i + 1);
        size_t size = 0;
        const char *bytes = g_bytes_get_data(program->files[i].object, &size);
        if (!build_write(build, name, bytes, (gssize)size, error))
            return false;
        g_strv_builder_add(words, name);
    }
    g_strv_builder_addv(words, (const char **)link_with);
    g_strv_builder_add(words, "-pthread");
    g_auto(GStrv) options = g_strv_builder_end(words);
    return build_write_options(build, (const char *const *)options, error) &&
           (build_toolchain(build)->link(build) || report_link_failure(build, error));
}

Program *compile_program(const CompileSource *sources, int count, const char *const *link_with,
                         GError **error) {
    g_autoptr(Program) program = g_new0(Program, 1);
    program->files = g_new0(Compiled, count);
    program->count = count;
    bool contained = false, trusted = true, brief = false;
    for (int i = 0; i < count; i++) {
        contained |= sources[i].contained;
        trusted &= sources[i].trusted;
        brief |= sources[i].handed_in;
        if (!compile_object(&sources[i], &program->files[i], error))
            return NULL;
    }
    g_auto(Build) build = {0};
    if (!compiler_find(&build.compiler, error))
        return NULL;
    g_autofree char *digest = program_key(&build, program, link_with);
    g_autofree char *key = g_strconcat(brief ? CACHE_BRIEFLY : "", digest, NULL);
    if ((program->path = cache_find_program(key)))
        return g_steal_pointer(&program);
    if (!build_make_scratch(&build, error) ||
        (contained && !trusted && !build_fence(&build, link_with, error)) ||
        !link_objects(&build, program, link_with, error))
        return NULL;
    g_autofree char *linked = g_build_filename(build.scratch, BUILD_PROGRAM, NULL);
    system_gather_line_tables(linked);
    program->path = cache_store_program(key, linked);
    if (!program->path) {
        program->scratch = g_steal_pointer(&build.scratch);
        program->path = g_steal_pointer(&linked);
    }
    return g_steal_pointer(&program);
}

void program_free(Program *program) {
    if (!program)
        return;
    if (program->scratch)
        keeper_folder_remove(program->scratch);
    for (int i = 0; i < program->count; i++)
        compiled_clear(&program->files[i]);
    g_free(program->files);
    g_free(program->path);
    g_free(program->scratch);
    g_free(program);
}
