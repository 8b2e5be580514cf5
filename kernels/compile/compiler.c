#include "kernels/compile/compiler.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/base/system.h"
#include "kernels/compile/flags.h"

#include <string.h>

enum { OLDEST_CLANG = 14, NEWEST_CLANG = 40 };

const char *const compiler_names[] = {"nvcc", "clang", NULL};

static const char *chosen;
static GPtrArray *folders, *macros;

void compiler_clear(Compiler *compiler) {
    g_clear_pointer(&compiler->path, g_free);
}

// Relative entries of PATH would mean something else in the scratch folder.
static char *find_program(const char *name) {
    g_autofree char *found = g_find_program_in_path(name);
    return found ? g_canonicalize_filename(found, NULL) : NULL;
}

static char *first_group(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return text && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

// Packages link `clang` to a path that holds its version, which is quicker to read than to ask for.
static bool is_too_old(const char *clang) {
    g_autofree char *target = path_resolve(clang);
    g_autofree char *version = first_group("(?:clang|llvm)-(\\d+)", target);
    return version && g_ascii_strtoll(version, NULL, 10) < OLDEST_CLANG;
}

static char *locate_clang(void) {
    g_autofree char *usual = system_find_clang();
    char *clang = usual ? find_program(usual) : NULL;
    if (clang && is_too_old(clang))
        g_clear_pointer(&clang, g_free);
    for (int version = NEWEST_CLANG; !clang && version >= OLDEST_CLANG; version--) {
        g_autofree char *name = g_strdup_printf("clang-%d", version);
        clang = find_program(name);
    }
    return clang;
}

char *compiler_locate(CompilerKind kind) {
    const char *named = g_getenv(kind == COMPILER_NVCC ? "FPLAB_NVCC" : "FPLAB_CLANG");
    if (named && *named)
        return find_program(named);
    if (kind == COMPILER_CLANG)
        return locate_clang();
    char *nvcc = find_program("nvcc");
    return nvcc ? nvcc : find_program("/usr/local/cuda/bin/nvcc");
}

// COMPILER_KINDS if `name` is not a compiler's.
static CompilerKind kind_named(const char *name) {
    CompilerKind kind = 0;
    while (kind < COMPILER_KINDS && g_ascii_strcasecmp(name, compiler_names[kind]) != 0)
        kind++;
    return kind;
}

static bool fail_not_found(CompilerKind kind, GError **error) {
    switch (kind) {
    case COMPILER_NVCC:
        return fail(error, _("nvcc was not found. Install NVIDIA's CUDA Toolkit "
                             "(https://developer.nvidia.com/cuda-downloads), or without root run "
                             "`conda install -c conda-forge cuda-nvcc`."));
    case COMPILER_CLANG:
        return fail(error,
                    _("clang 14 or newer was not found. Run `%s`, or without root "
                      "`conda install -c conda-forge clangxx`."),
                    system_clang_installer);
    default:
        return fail(
            error,
            _("Compiling your own CUDA needs clang 14 or newer, or nvcc, and neither was found. "
              "It needs no GPU. Run `%s`, or without root "
              "`conda install -c conda-forge clangxx`."),
            system_clang_installer);
    }
}

bool compiler_find(Compiler *compiler, GError **error) {
    const char *name = chosen ? chosen : g_getenv("FPLAB_COMPILER");
    CompilerKind wanted = kind_named(name ? name : "");
    if (name && *name && wanted == COMPILER_KINDS)
        return fail(error, _("FPLAB_COMPILER must be nvcc or clang, not `%.40s`."), name);
    for (CompilerKind kind = 0; kind < COMPILER_KINDS; kind++) {
        char *path = wanted == kind || wanted == COMPILER_KINDS ? compiler_locate(kind) : NULL;
        if (path) {
            *compiler = (Compiler){kind, path};
            return true;
        }
    }
    return fail_not_found(wanted, error);
}

char *compiler_version(const Compiler *compiler) {
    g_autofree char *output = NULL;
    g_spawn_sync(NULL, (char *[]){compiler->path, "--version", NULL}, NULL,
                 G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output, NULL, NULL, NULL);
    return first_group("(?:release|clang version) (\\d+(?:\\.\\d+)*)", output);
}

bool compiler_choose(const char *name, GError **error) {
    if (name && kind_named(name) == COMPILER_KINDS)
        return fail(error, _("the compiler must be nvcc or clang, not `%.40s`"), name);
    chosen = name ? compiler_names[kind_named(name)] : NULL;
    return true;
}

static void append(GPtrArray **list, char *item) {
    if (!*list) {
        *list = g_ptr_array_new();
        g_ptr_array_add(*list, NULL);
    }
    g_ptr_array_insert(*list, (int)(*list)->len - 1, item);
}

bool compiler_add_folder(const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, _("-I takes a folder of headers, and there is no folder `%.200s`"),
                    path);
    append(&folders, path_resolve(path));
    return true;
}

bool compiler_add_macro(const char *definition, GError **error) {
    if (!flags_is_macro(definition))
        return fail(error, _("-D takes NAME or NAME=VALUE, not `%.60s`"), definition);
    append(&macros, g_strdup(definition));
    return true;
}

static const char *const *items(const GPtrArray *list) {
    static const char *const none[] = {NULL};
    return list ? (const char *const *)list->pdata : none;
}

const char *const *compiler_folders(void) {
    return items(folders);
}

const char *const *compiler_macros(void) {
    return items(macros);
}
