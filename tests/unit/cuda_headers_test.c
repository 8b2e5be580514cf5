// The CUDA headers that clang uses, against what nvcc makes of the same source.
#include "kernels/compile/compile.h"
#include "kernels/sim/sim.h"
#include "tests/support/compilers.h"
#include "tests/support/run.h"
#include "tests/support/snippet.h"

#define HEADERS "kernels/runtime/include/"

static char *read_file(const char *path) {
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        fail_msg("cannot read %s", path);
    return text;
}

static uint32_t *outputs(const SimKernel *kernel, SimLaunch launch, size_t count) {
    g_autoptr(SimMemory) memory = sim_memory_new();
    uint64_t address = snippet_buffer(memory, "out", count * sizeof(uint32_t), true);
    launch.arguments = (void *[]){&address};
    g_autoptr(GError) error = NULL;
    g_autoptr(SimResult) result = sim_launch(kernel, memory, &launch, &error);
    if (!result || result->finding_count)
        fail_msg("%s: %s", kernel->name, error ? error->message : result->findings[0].message);
    return g_memdup2(sim_memory_bytes(memory, address), count * sizeof(uint32_t));
}

// As a float, or as a half alone in its word.
static bool is_nan(uint32_t bits) {
    return (bits & 0x7fffffff) > 0x7f800000 || (bits <= 0xffff && (bits & 0x7fff) > 0x7c00);
}

static void compare_with_nvcc(const char *stem, SimLaunch launch, int width, bool any_nan) {
    g_autofree char *source_path = g_strconcat(stem, ".cu", NULL);
    g_autofree char *ptx_path = g_strconcat(stem, ".ptx", NULL);
    g_autofree char *source = read_file(source_path), *their_ptx = read_file(ptx_path);
    g_autofree char *our_ptx = compilers_ptx("compared.cu", source);
    g_autoptr(SimModule) theirs = sim_module_parse(their_ptx, NULL);
    g_autoptr(SimModule) ours = sim_module_parse(our_ptx, NULL);
    size_t count = (size_t)launch.grid.x * launch.block.x * width;
    for (int k = 0; k < sim_module_kernel_count(theirs); k++) {
        const SimKernel *kernel = sim_module_kernel(theirs, k);
        g_autofree uint32_t *wanted = outputs(kernel, launch, count);
        g_autofree uint32_t *got = outputs(sim_module_find(ours, kernel->name), launch, count);
        for (size_t i = 0; i < count; i++)
            if (got[i] != wanted[i] && !(any_nan && is_nan(got[i]) && is_nan(wanted[i])))
                fail_msg("%s: word %zu is %#x, and %#x with nvcc", kernel->name, i, got[i],
                         wanted[i]);
    }
}

static void device_functions_give_nvccs_bits(G_GNUC_UNUSED void **state) {
    compilers_use(COMPILER_CLANG);
    compare_with_nvcc("tests/kernels/header_cases", (SimLaunch){.grid.x = 2, .block.x = 128}, 64,
                      false);
    compare_with_nvcc("tests/sim/kernels/operations", (SimLaunch){.grid.x = 3, .block.x = 256}, 80,
                      true);
}

static int occurrences(const char *text, const char *pattern) {
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, 0, 0);
    return (int)g_strv_length(parts) - 1;
}

static void a_vector_moves_in_one_access_on_its_own_line(G_GNUC_UNUSED void **state) {
    compilers_use(COMPILER_CLANG);
    g_autofree char *ptx = compilers_ptx("vectors.cu", "#include <cmath>\n"
                                                       "__global__ void k(float4 *y, float4 *x) {\n"
                                                       "    y[0] = x[0];\n"
                                                       "    float4 v = x[1];\n"
                                                       "    v.x = std::exp(v.x);\n"
                                                       "    y[1] = v;\n"
                                                       "}\n");
    assert_int_equal(occurrences(ptx, "(?:ld|st)\\.(?:global|local)"), 4);
    assert_int_equal(occurrences(ptx, "(?:ld|st)\\.global\\.v4"), 4);
    assert_int_equal(occurrences(ptx, "\\.loc\\s+1 6 (?:(?!\\.loc)[^}])*st\\.global"), 1);
    // Only the user's file has lines, so the work of std::exp is counted on the line that calls it.
    assert_int_equal(occurrences(ptx, "\\.file"), 1);
}

// Only clang 21 and newer would fail this.
static void part_of_a_float_is_never_stored_directly(G_GNUC_UNUSED void **state) {
    compilers_use(COMPILER_CLANG);
    g_autofree char *ptx = compilers_ptx(
        "bytes.cu", "__global__ void k(char *y, float a) { a *= a; memcpy(y, &a, sizeof a); }");
    assert_int_equal(occurrences(ptx, "st\\.global\\.[ub]8"), 4);
    assert_int_equal(occurrences(ptx, "st\\.global\\.b8.*, %r"), 0);
}

static void mistakes_are_not_optimised_away(G_GNUC_UNUSED void **state) {
    compilers_use(COMPILER_CLANG);
    static const SimFindingKind kinds[] = {SIM_DEADLOCK, SIM_DIVERGENT_BARRIER};
    g_autofree char *ptx = compilers_ptx(
        "mistakes.cu", "__global__ void endless(int *y) { while (threadIdx.x < 9) *y = 2; }\n"
                       "__global__ void each_side(int *y) {\n"
                       "    if (threadIdx.x < 9) { __syncthreads(); y[threadIdx.x] = 1; }\n"
                       "    else { __syncthreads(); y[threadIdx.x] *= 2; }\n"
                       "}\n");
    g_autoptr(SimModule) module = sim_module_parse(ptx, NULL);
    for (int k = 0; k < (int)G_N_ELEMENTS(kinds); k++) {
        g_autoptr(SimMemory) memory = sim_memory_new();
        uint64_t y = snippet_buffer(memory, "y", 32 * sizeof(int), true);
        SimLaunch launch = {.block.x = 32, .arguments = (void *[]){&y}};
        g_autoptr(SimResult) result =
            sim_launch(sim_module_kernel(module, k), memory, &launch, NULL);
        assert_int_equal(result->finding_count, 1);
        assert_int_equal(result->findings[0].kind, kinds[k]);
    }
}

// Adds `statement` for each name that the pattern finds in the header, with the name as its \1.
static void for_each_name(GString *text, const char *header, const char *pattern,
                          const char *statement) {
    g_autofree char *path = g_strconcat(HEADERS, header, NULL), *declarations = read_file(path);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    assert_true(g_regex_match(regex, declarations, 0, &match));
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *line = g_match_info_expand_references(match, statement, NULL);
        g_string_append_printf(text, "%s\n", line);
    }
}

// A program built with our headers prints each constant, size and offset as an assertion.
static char *assertions_about_ours(void) {
    g_autoptr(GString) text = g_string_new(
        "#include <cuda_runtime.h>\n#include <stdio.h>\n"
        "#define SHOW(...) printf(\"static_assert((long)(%s) == %ld);\\n\", #__VA_ARGS__, "
        "(long)(__VA_ARGS__));\nint main() {\n");
    const char *const headers[] = {"fplab/errors.h", "fplab/api_types.h", "fplab/properties.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        for_each_name(text, headers[i], "^    (cuda\\w+)(,| =)", "SHOW(\\1)");
        for_each_name(text, headers[i], "^} (cuda\\w+);", "SHOW(sizeof(\\1))");
    }
    for_each_name(text, "fplab/api_types.h", "^#define (cuda\\w+) \\(?[-\\d]", "SHOW((\\1))");
    // Every field from the start of the struct up to those that CUDA 13 dropped.
    for_each_name(text, "fplab/properties.h",
                  "(?:struct cudaDeviceProp|\\G(?!\\A))(?:[^/]*?) (?!unnamed)(\\w+)[[,;]",
                  "SHOW(offsetof(cudaDeviceProp, \\1))");
    for_each_name(text, "fplab/vectors.h", "^FPLAB_VECTORS\\((\\w+)",
                  "SHOW(alignof(\\g<1>2)) SHOW(alignof(\\g<1>3)) SHOW(alignof(\\g<1>4))");
    g_string_append(text, "SHOW(offsetof(cudaFuncAttributes, preferredShmemCarveout)) }\n");
    g_autoptr(GError) error = NULL;
    CompileSource source = {.path = scratch_path("ours.cpp"), .text = text->str};
    g_autoptr(Program) program = compile_program(&source, 1, (const char *[]){NULL}, &error);
    if (!program)
        fail_msg("%s", error->message);
    g_auto(Run) run = run_command(NULL, (const char *[]){program->path, NULL});
    assert_contains(run.out, "reservedSharedMemPerBlock");
    return g_steal_pointer(&run.out);
}

static void constants_layouts_and_calls_are_cuda_13s(G_GNUC_UNUSED void **state) {
    compilers_use(COMPILER_CLANG);
    g_autofree char *assertions = assertions_about_ours();
    g_autoptr(GString) text = g_string_new("#include <cuda_runtime_api.h>\n"
                                           "#if CUDART_VERSION / 1000 == 13\n"
                                           "#define FPLAB_OR(value)\n"
                                           "#define FPLAB_STREAM cudaStream_t\n");
    g_string_append(text, assertions);
    // A C function cannot be declared again with other types.
    for_each_name(text, "cuda_runtime_api.h", "^FPLAB_API ([^;]+;)", "extern \"C\" \\1");
    g_string_append(text, "#endif\n");
    compilers_use(COMPILER_NVCC);
    g_auto(Compiled) compiled = {0};
    g_autoptr(GError) error = NULL;
    CompileSource source = {.path = scratch_path("theirs.cpp"), .text = text->str};
    if (!compile_object(&source, &compiled, &error))
        fail_msg("%s", error->message);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(device_functions_give_nvccs_bits),
        cmocka_unit_test(a_vector_moves_in_one_access_on_its_own_line),
        cmocka_unit_test(part_of_a_float_is_never_stored_directly),
        cmocka_unit_test(mistakes_are_not_optimised_away),
        cmocka_unit_test(constants_layouts_and_calls_are_cuda_13s),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
