#include "kernels/compile/compile.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/base/system.h"
#include "kernels/compile/cache.h"
#include "kernels/compile/includes.h"
#include "kernels/compile/lacks.h"
#include "kernels/compile/report.h"

#include <string.h>

static void add_option(GStrvBuilder *options, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void add_option(GStrvBuilder *options, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *option = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(options, option);
}

// These are the options that gcc and clang spell alike. The host's arithmetic is never fused, so
// that a program prints the same on every processor.
static void choose_options(Build *build) {
    g_autoptr(GStrvBuilder) options = g_strv_builder_new(), folders = g_strv_builder_new();
    g_strv_builder_add(folders, *build->home ? build->home : "/");
    if (build->source->folders)
        g_strv_builder_addv(folders, (const char **)build->source->folders);
    g_auto(GStrv) quoted = g_strv_builder_end(folders);
    build_toolchain(build)->add_options(build, options);
    for (char **folder = quoted; *folder; folder++)
        g_strv_builder_add_many(options, "-iquote", *folder, NULL);
    for (const char *const *folder = compiler_folders(); *folder; folder++)
        g_strv_builder_add_many(options, "-I", *folder, NULL);
    for (unsigned i = 0; i < build->flags.macros->len; i++)
        g_strv_builder_add(options, build->flags.macros->pdata[i]);
    for (const char *const *macro = compiler_macros(); *macro; macro++)
        add_option(options, "-D%s", *macro);
    g_autofree char *typed = path_folder_prefix(build->name);
    add_option(options, "-fmacro-prefix-map=%s/=%s", build->home, typed);
    add_option(options, "-O%d", build->flags.host_optimisation);
    g_strv_builder_add_many(options, "-MD", "-g1", "-fPIC", "-ffp-contract=off",
                            "-fno-optimize-sibling-calls", NULL);
    build->options = g_strv_builder_end(options);
    g_strv_builder_addv(folders, (const char **)quoted);
    g_strv_builder_addv(folders, (const char **)compiler_folders());
    build->folders = g_strv_builder_end(folders);
}

static bool plan(Build *build, GError **error) {
    const CompileSource *source = build->source;
    build->name = source->name ? g_strdup(source->name) : g_path_get_basename(source->path);
    build->home = g_strndup(source->path, strrchr(source->path, '/') - source->path);
    if (!flags_read(&build->flags, build->name, source->text, error) ||
        !compiler_find(&build->compiler, error))
        return false;
    if (source->fast_math)
        flags_use_fast_math(&build->flags);
    build->flags.fmad &= !source->no_fmad;
    build->flags.ftz |= source->ftz;
    choose_options(build);
    return true;
}

static char *cache_key(const Build *build) {
    static const char *const settings[] = {"CPATH", "CPLUS_INCLUDE_PATH", "NVCC_CCBIN",
                                           "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};
    const CompileSource *source = build->source;
    // Another build of fplab may give the compiler other arguments.
    g_autofree char *fplab = system_executable();
    g_autofree char *options = g_strjoinv("\n", build->options);
    g_autoptr(GString) all = g_string_new(NULL);
    g_string_printf(all, "%lld %d %d%d%d%d%d %s %lld\n%s\n%s\n",
                    (long long)system_file_stamp(fplab), build->goal, source->no_fmad, source->ftz,
                    source->fast_math, source->contained, source->readable != NULL,
                    build->compiler.path, (long long)system_file_stamp(build->compiler.path),
                    options, source->path);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        g_string_append_printf(all, "%s\n", g_getenv(settings[i]) ? g_getenv(settings[i]) : "");
    g_string_append(all, source->text);
    g_autofree char *digest =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, (gssize)all->len);
    return g_strconcat(source->handed_in ? CACHE_BRIEFLY : "", digest, NULL);
}

// The #line gives errors, PTX and line tables the file's true path.
static bool copy_source(const Build *build, GError **error) {
    g_autofree char *path = g_strescape(build->source->path, NULL);
    g_autofree char *text = g_strdup_printf("#line 1 \"%s\"\n%s\n", path, build->source->text);
    return build_write(build, BUILD_COPY, text, -1, error);
}

// The files that the compiler read, as it named them. NULL unless every run of the preprocessor
// left a rule that can be read.
static GStrv included_files(const Build *build) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_autoptr(GDir) entries = g_dir_open(build->scratch, 0, NULL);
    int rules = 0;
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *rule =
            g_str_has_suffix(entry, ".d") ? build_read(build, entry, NULL) : NULL;
        g_auto(GStrv) names = rule ? includes_from_rule(rule) : NULL;
        if (rule && !(names && *names))
            return NULL;
        rules += rule != NULL;
        for (char **name = names; name && *name; name++)
            if (g_hash_table_add(seen, g_strdup(*name)))
                g_strv_builder_add(files, *name);
    }
    return rules >= includes_search_count(build->log) ? g_strv_builder_end(files) : NULL;
}

static char *resolve_in(const Build *build, const char *name) {
    g_autofree char *path =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(build->scratch, name, NULL);
    return path_resolve(path);
}

static const char *const *readable_by(const Build *build) {
    return build->source->readable ?: (const char *const *)build->folders;
}

static bool check_containment(const Build *build, GStrv files, GError **error) {
    g_auto(GStrv) system = includes_system_folders(build->log);
    const char *scratch[] = {build->scratch, NULL};
    for (char **name = files; *name; name++) {
        g_autofree char *path = resolve_in(build, *name);
        if (!path_inside(path, (const char *const *)system) && !path_inside(path, scratch) &&
            !path_inside(path, readable_by(build)) &&
            !g_strv_contains(readable_by(build), path ?: ""))
            return build->source->readable
                       ? report_unreadable(build, error)
                       : fail(
                             error,
                             _("a lesson's kernel may not include %s, which is outside its folder"),
                             *name);
    }
    return true;
}

// Some systems have NVIDIA's headers among their own, where clang finds them. They do not mix with
// ours, so they are refused as if they were missing.
static bool check_headers_are_ours(const Build *build, GStrv files, GError **error) {
    g_auto(GStrv) system = includes_system_folders(build->log);
    g_autofree char *headers = clang_headers(), *ours = path_resolve(headers);
    for (char **folder = system; *folder; folder++) {
        if (!g_strcmp0(*folder, ours) || g_strv_contains(compiler_folders(), *folder))
            continue;
        for (char **name = files; *name; name++) {
            bool inside = path_inside(*name, (const char *[]){*folder, NULL});
            const char *header = inside ? *name + strlen(*folder) + 1 : NULL;
            const char *advice = header ? lacks_header_advice(header) : NULL;
            if (advice)
                return fail(error, _("%s includes %s, which clang cannot use. %s"), build->name,
                            header, advice);
        }
    }
    return true;
}

// A header that appears later, in a folder that is searched earlier, would take this one's place.
static void note_rivals(const Build *build, const char *name, GArray *ingredients) {
    for (char **folder = build->folders; *folder; folder++)
        for (char **earlier = build->folders;
             earlier < folder && path_inside(name, (const char *[]){*folder, NULL}); earlier++) {
            g_autofree char *rival = g_build_filename(*earlier, name + strlen(*folder), NULL);
            cache_note(ingredients, rival, false);
        }
}

// The system's headers, and ours, are too many to read again at each start, so they go by stamp.
static void remember(const Build *build, const char *key, GStrv files, const Compiled *compiled) {
    g_auto(GStrv) system = includes_system_folders(build->log);
    g_autofree char *copy = g_build_filename(build->scratch, BUILD_COPY, NULL);
    int64_t began = system_file_stamp(copy);
    g_autoptr(GArray) ingredients = cache_ingredients_new();
    for (char **name = files; *name; name++) {
        if (!g_path_is_absolute(*name) || g_str_has_prefix(*name, build->scratch))
            continue;
        g_autofree char *path = path_resolve(*name);
        bool own = !path_inside(path, (const char *const *)system) ||
                   path_inside(path, compiler_folders());
        cache_note(ingredients, *name, own);
        note_rivals(build, *name, ingredients);
        // A header that was saved during the compilation must not be taken as compiled.
        if (system_file_stamp(*name) > began)
            return;
    }
    cache_store(key, ingredients, compiled);
}

static bool run_compiler(Build *build, Compiled *compiled) {
    if (!build_toolchain(build)->compile(build, &compiled->ptx))
        return false;
    size_t size = 0;
    char *object = build_read(build, BUILD_OBJECT, &size);
    compiled->object = object ? g_bytes_new_take(object, size) : NULL;
    return build->goal == BUILD_PTX ? compiled->ptx != NULL : object != NULL;
}

// Host code can have the assembler read any file, with .incbin. A kernel alone needs no fence, but
// one keeps an #include from waiting on a pipe or a terminal.
static bool fence(Build *build, GError **error) {
    const CompileSource *source = build->source;
    if (source->contained && !source->trusted && build->goal != BUILD_PTX)
        return build_fence(build, readable_by(build), error);
    if (source->readable)
        build_fence(build, source->readable, NULL);
    return true;
}

static bool compile(const CompileSource *source, BuildGoal goal, Compiled *result, GError **error) {
    g_auto(Build) build = {.source = source, .goal = goal};
    if (!plan(&build, error))
        return false;
    g_autofree char *key = cache_key(&build);
    if (cache_find(key, result))
        return true;
    if (!build_make_scratch(&build, error) || !copy_source(&build, error) ||
        !build_write_options(&build, (const char *const *)build.options, error))
        return false;
    if (!fence(&build, error))
        return false;
    g_auto(Compiled) compiled = {0};
    bool succeeded = run_compiler(&build, &compiled);
    g_auto(GStrv) files = included_files(&build);
    if (source->contained && !files)
        return report_without_quoting(&build, error);
    if (source->contained && !check_containment(&build, files, error))
        return false;
    if (files && build.compiler.kind == COMPILER_CLANG &&
        !check_headers_are_ours(&build, files, error))
        return false;
    if (!succeeded)
        return report_compile_failure(&build, error);
    if (files)
        remember(&build, key, files, &compiled);
    *result = compiled;
    compiled = (Compiled){0};
    return true;
}

char *compile_ptx(const CompileSource *source, GError **error) {
    g_auto(Compiled) compiled = {0};
    if (!compile(source, BUILD_PTX, &compiled, error))
        return NULL;
    GString *ptx = g_string_new(compiled.ptx);
    // A lesson may print its PTX in a handout, which must not tell where the author keeps files.
    if (source->contained) {
        g_autofree char *home = path_folder_prefix(source->path),
                        *escaped = g_strescape(home, NULL);
        g_autofree char *quoted = g_strconcat("\"", escaped, NULL);
        g_string_replace(ptx, quoted, "\"", 0);
    }
    return g_string_free(ptx, false);
}

bool compile_object(const CompileSource *source, Compiled *compiled, GError **error) {
    BuildGoal goal = g_str_has_suffix(source->path, ".c") ? BUILD_C_OBJECT
                     : g_regex_match_simple("(?i)\\.(cpp|cc|cxx)$", source->path, G_REGEX_RAW, 0)
                         ? BUILD_CPP_OBJECT
                         : BUILD_CUDA_OBJECT;
    return compile(source, goal, compiled, error);
}

void compiled_clear(Compiled *compiled) {
    g_clear_pointer(&compiled->ptx, g_free);
    g_clear_pointer(&compiled->object, g_bytes_unref);
}
