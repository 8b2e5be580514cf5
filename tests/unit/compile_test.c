// Compiling CUDA with each compiler that is installed. nvcc is slow, so most of its turns wait for
// FPLAB_THOROUGH.
#include "kernels/base/paths.h"
#include "kernels/compile/compile.h"
#include "kernels/compile/flags.h"
#include "kernels/compile/includes.h"
#include "kernels/compile/lacks.h"
#include "tests/support/compilers.h"
#include "tests/support/run.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define KERNEL(body) "__global__ void k(float *y) { " body "; }\n"
// Were this name to reach a shell, the compilation would fail.
#define FOLDER "leçon \"$(exit 1)' `x/"

static CompilerKind nvcc = COMPILER_NVCC, clang = COMPILER_CLANG;

static bool use(void **state) {
    compilers_use(*(CompilerKind *)*state);
    return *state == &nvcc;
}

static const char *refusal(const char *text, bool contained) {
    CompileSource source = {scratch_write(FOLDER "bad.cu", text), text, .contained = contained};
    g_autoptr(GError) error = NULL;
    assert_null(compile_ptx(&source, &error));
    return g_intern_string(error->message);
}

static void the_built_with_line_is_read_as_people_write_it(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"// Built with: -arch=sm_80", "80"},
        {"int a; //built with:  -arch=compute_90a (for wgmma)", "90a"},
        {"// Built with: `nvcc -O3 -lineinfo -arch sm_86 mine.cu -o mine`.", "86"},
        {"// Built with: -gencode arch=compute_89,code=sm_89", "89"},
        {"// Built with: --gpu-architecture=SM_120.", "120"},
        {"// Built with: care - and a -little help", "75"},
        {"// Also built with: -arch=compute_90", "75"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Flags) flags = {0};
        assert_true(flags_read(&flags, "k.cu", cases[i][0], NULL));
        assert_string_equal(flags.architecture->name, cases[i][1]);
    }
    g_auto(Flags) flags = {0};
    assert_true(flags_read(&flags, "k.cu",
                           "// Built with: -use_fast_math --ftz=false -D A=f(1) -UB\n"
                           "// Built with: -fmad False -std=c++20 -O2\n",
                           NULL));
    assert_true(flags.fast_math && !flags.precise_division && !flags.ftz && !flags.fmad);
    assert_true(flags.standard == 20 && flags.host_optimisation == 2);
    assert_string_equal(flags.macros->pdata[0], "-DA=f(1)");
    assert_string_equal(flags.macros->pdata[1], "-UB");
}

static void other_flags_are_refused_by_name(G_GNUC_UNUSED void **state) {
    static const char *const flags[] = {"-Xcompiler", "-I/etc",       "-arch=sm_60", "-arch native",
                                        "-lcublas",   "-rdc=true",    "-fmad=maybe", "-D1x",
                                        "--run",      "-ccbin=./evil"};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_autofree char *text = g_strdup_printf("// Built with: -arch=sm_80 %s\n", flags[i]);
        g_autofree char *named = g_strdup_printf("bad.cu asks for `%s`", flags[i]);
        assert_contains(refusal(text, true), named);
    }
}

static void make_rules_are_read_or_refused(G_GNUC_UNUSED void **state) {
    g_auto(GStrv) files = includes_from_rule("k.o: k.cu a\\ b.h \\\n c$$.h\n");
    assert_true(
        g_strv_equal((const char *const *)files, (const char *[]){"k.cu", "a b.h", "c$.h", NULL}));
    assert_null(includes_from_rule("k.o: a\\\\ b.h\n"));
    assert_false(path_inside("/a/bc", (const char *[]){"/a/b", NULL}));
}

static void a_compiler_is_found_or_the_message_says_how_to_get_one(G_GNUC_UNUSED void **state) {
    const char *bin = scratch_path("bin");
    g_autofree char *run =
        g_strdup_printf("export PATH='%s' FPLAB_NVCC=none FPLAB_CLANG= FPLAB_COMPILER=", bin);
    const char *mine = scratch_write("mine.cu", "");
    g_chmod(scratch_write("bin/clang-13", "#!/bin/sh\necho thirteen; exit 1\n"), 0700);
    assert_int_equal(symlink("clang-13", scratch_path("bin/clang")), 0);
    g_auto(Run) neither = run_shell("%s; \"$FPLAB\" softmax --kernel '%s'", run, mine);
    assert_contains(neither.err, "sudo apt install clang");
    assert_int_equal(neither.status, 2);

    g_chmod(scratch_write("bin/clang-15", "#!/bin/sh\necho fifteen; exit 1\n"), 0700);
    g_auto(Run) versioned = run_shell("%s; \"$FPLAB\" softmax --kernel '%s'", run, mine);
    assert_contains(versioned.err, "fifteen");
    g_auto(Run) chosen =
        run_shell("%sclang; \"$FPLAB\" softmax --kernel '%s' --compiler NVCC", run, mine);
    assert_contains(chosen.err, "CUDA Toolkit");
    g_auto(Run) unknown = run_shell("%sgcc; \"$FPLAB\" softmax --kernel '%s'", run, mine);
    assert_contains(unknown.err, "FPLAB_COMPILER must be nvcc or clang");
}

static void folders_and_macros_come_from_the_command_line(void **state) {
    use(state);
    scratch_write(FOLDER "include/sizes.h", "#if SIZE != 2 + 3\n#error\n#endif\n");
    const char *mine = scratch_write(
        "options.cu", "#include <sizes.h>\n"
                      "__global__ void k(const float *x, float *y, int n) { printf(WORDS); }\n");
    g_auto(Run) run = RUN("softmax", "--kernel", mine, "-I", scratch_path(FOLDER "include"), "-n1",
                          "--block=1", "-DSIZE=5", "-D", "WORDS=\"it's $HOME, a \\\\\"");
    assert_contains(run.out, "it's $HOME, a \\");
    g_auto(Run) no_folder = RUN("softmax", "-I", "nowhere"), no_name = RUN("softmax", "-D", "=1");
    assert_contains(no_folder.err, "no folder `nowhere`");
    assert_contains(no_name.err, "NAME=VALUE");
}

static void arithmetic_flags_change_the_instructions(void **state) {
    use(state);
    const char *text = KERNEL("y[0] = y[1] * y[2] + y[3]; y[4] = sqrtf(y[5]); y[6] /= y[7]");
    g_autofree char *plain = compilers_ptx("plain.cu", text);
    assert_true(strstr(plain, "fma.rn.f32") && strstr(plain, "div.rn.f32"));
    assert_true(strstr(plain, "sqrt.rn.f32") && strstr(plain, ".target sm_75"));

    g_autofree char *asked =
        g_strconcat("// Built with: -arch=sm_90a -prec-div=false\n", text, NULL);
    CompileSource source = {scratch_path("plain.cu"), asked, .no_fmad = true, .ftz = true};
    g_autofree char *apart = compile_ptx(&source, NULL);
    assert_true(strstr(apart, "mul.rn.ftz.f32") && strstr(apart, "div.full.ftz.f32"));
    assert_true(strstr(apart, "sqrt.rn.ftz.f32") && strstr(apart, ".target sm_90a"));

    source = (CompileSource){source.path, KERNEL("*y = logf(sqrtf(*y)) / y[1]"), .fast_math = true};
    g_autofree char *fast = compile_ptx(&source, NULL);
    assert_true(strstr(fast, "lg2.approx.ftz") && strstr(fast, "sqrt.approx.ftz"));
    assert_contains(fast, "div.approx.ftz");
}

// Whether the PTX stores `value`, and how often the compiler has run.
static int compile_counting(const char *value) {
    const char *folders[] = {scratch_path("cached/second"), NULL};
    CompileSource source = {scratch_path("cached/k.cu"),
                            "#include \"v.h\"\n" KERNEL("*(int *)y = V"), .folders = folders};
    g_autofree char *ptx = compile_ptx(&source, NULL), *runs = NULL;
    assert_contains(ptx, value);
    assert_true(g_file_get_contents(scratch_path("runs"), &runs, NULL, NULL));
    return (int)strlen(runs);
}

static void a_file_is_compiled_once_for_each_content(void **state) {
    const char *variable = use(state) ? "FPLAB_NVCC" : "FPLAB_CLANG";
    g_autofree char *real = compiler_locate(*(CompilerKind *)*state);
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\n[ $1 = -cc1 ] || echo >>'%s'\nexec '%s' \"$@\"\n",
                        scratch_write("runs", ""), real);
    g_chmod(scratch_write("counting", script), 0700);
    g_setenv(variable, scratch_path("counting"), true);
    g_remove(scratch_path("cached/v.h"));
    scratch_write("cached/second/v.h", "#define V 1111\n");
    assert_int_equal(compile_counting("1111"), 1);
    scratch_write("cached/second/v.h", "#define V 1111\n");
    assert_int_equal(compile_counting("1111"), 1);
    scratch_write("cached/second/v.h", "#define V 2222\n");
    assert_int_equal(compile_counting("2222"), 2);
    scratch_write("cached/v.h", "#define V 3333\n");
    assert_int_equal(compile_counting("3333"), 3);
    g_setenv(variable, real, true);
}

static void errors_are_laid_out_by_the_compiler(void **state) {
    bool by_nvcc = use(state);
    const char *message = refusal("\n" KERNEL("*y = nothing") "int i = min(1.f, 1L);", true);
    assert_contains(message, by_nvcc ? "does not compile:\nbad.cu(2): error: identifier"
                                     : "does not compile:\nbad.cu:2:36: error: use of undeclared");
    assert_contains(message, "*y = nothing; }\n");
    assert_contains(message, "     ^");
    assert_lacks(message, "fplab");
    assert_lacks(message, "FPLAB");
}

static void a_lesson_is_shown_nothing_from_outside(void **state) {
    use(state);
    const char *secret = scratch_write("secret.h", "#define WORD \"hunter2\"\n#hunter2\n");
    static const char *const attempts[] = {
        "#include \"%s\"\n",
        "#include \"%s\"\n#include WORD\n",
        "#line 1 \"%s\"\n#error\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++) {
        g_autofree char *text = g_strdup_printf(attempts[i], secret);
        assert_lacks(refusal(text, true), "hunter2");
    }
}

static void what_is_lacking_is_named(void **state) {
    use(state);
    static const char *const cases[][3] = {
        {"#include <torch/extension.h>", "torch/extension.h", "PyTorch's headers"},
        {"#include <mma.h>", "mma.h", "Tensor cores"},
        {"cudaTextureObject_t t;", "cudaTextureObject_t", "does not have textures"},
        {"#include \"helper_cuda.h\"", "helper_cuda.h", "NVIDIA's samples"},
        {"#include <cublas_v2.h>", "cublas_v2.h", "such as cuBLAS"},
        {"#include <curand_kernel.h>", "curand_kernel.h", "cuRAND"},
        {"#include <thrust/device_vector.h>", "thrust/device_vector.h", "need nvcc"},
        {KERNEL("*y = __shfl_down(*y, 1)"), "__shfl_down", "end in _sync"},
    };
    for (size_t i = 0; i < (g_getenv("FPLAB_THOROUGH") ? G_N_ELEMENTS(cases) : 3); i++) {
        const char *message = refusal(cases[i][0], i == 0);
        assert_contains(message, cases[i][1]);
        assert_contains(message, cases[i][2]);
    }
}

static Program *build_program(const char *main_text, GError **error) {
    g_autofree char *runtime = NULL, *root = g_get_current_dir();
    g_file_get_contents("tests/fixtures/recording_runtime.c", &runtime, NULL, NULL);
    CompileSource sources[] = {
        {scratch_write(FOLDER "main.cu", main_text), main_text, .name = "typed/main.cu"},
        {.path = scratch_path("runtime.c"), runtime, .folders = (const char *[]){root, NULL}},
    };
    return compile_program(sources, 2, (const char *[]){"-lm", NULL}, error);
}

static void a_whole_program_registers_its_ptx_and_launches(void **state) {
    use(state);
    const char *text = "#include <stdio.h>\n"
                       "__managed__ int total;\n"
                       "template <class F> __global__ void each(int n, F f) { total = f(n); }\n"
                       "int main() {\n"
                       "    each<<<2, dim3(64)>>>(7, [] __device__(int n) { return n; });\n"
                       "    printf(\"%s %g\\n\", __FILE__, rsqrtf(4));\n"
                       "}\n";
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = build_program(text, &error);
    if (!program)
        fail_msg("%s", error->message);
    assert_contains(program->files[0].ptx, ".entry _Z4each");
    assert_null(program->files[1].ptx);
    g_auto(Run) run = run_command(NULL, (const char *[]){program->path, NULL});
    assert_contains(run.out, "variable total\n_Z4each");
    assert_contains(run.out, "<<<2, 64>>>(7)\nmanaged\ntyped/main.cu 0.5\n");
    g_auto(Run) lines = run_shell("objdump --dwarf=decodedline '%s'", program->path);
    assert_true(g_regex_match_simple("main\\.cu +6 ", lines.out, G_REGEX_RAW, 0));

    g_autoptr(Program) again = build_program(text, NULL);
    assert_string_equal(again->path, program->path);
}

static void a_full_width_character_is_named_with_its_twin(void **state) {
    use(state);
    const char *message = refusal(KERNEL("y[0] = y[1]；/* ， */ y[1] = 0"), false);
    assert_contains(message, "`；` (U+FF1B), which is not the ASCII `;`");
    assert_lacks(message, "U+FF0C");
    assert_contains(refusal(KERNEL("printf(“a”)"), false), "which is not the ASCII `\"`");
}

static void a_call_that_the_runtime_lacks_is_named(void **state) {
    use(state);
    g_autoptr(GError) error = NULL;
    assert_null(build_program("int main() { cudaDeviceReset(); }", &error));
    assert_contains(error->message, "cudaDeviceReset");
    assert_contains(error->message, "does not have that call");
}

static void the_words_of_apples_linker_are_understood(G_GNUC_UNUSED void **state) {
    const char *log = "Undefined symbols for architecture arm64:\n"
                      "  \"_cudaDeviceReset\", referenced from:\n      _main in 1.o\n";
    assert_contains(lacks_advice(COMPILER_CLANG, log) ?: "", "does not have that call");
}

#define WITH(compiler, test)                                                                       \
    { #test " with " #compiler, test, .initial_state = &compiler }

int main(void) {
    const struct CMUnitTest quick[] = {
        cmocka_unit_test(the_words_of_apples_linker_are_understood),
        cmocka_unit_test(the_built_with_line_is_read_as_people_write_it),
        cmocka_unit_test(other_flags_are_refused_by_name),
        cmocka_unit_test(make_rules_are_read_or_refused),
        cmocka_unit_test(a_compiler_is_found_or_the_message_says_how_to_get_one),
        WITH(clang, folders_and_macros_come_from_the_command_line),
        WITH(clang, arithmetic_flags_change_the_instructions),
        WITH(clang, a_file_is_compiled_once_for_each_content),
        WITH(clang, errors_are_laid_out_by_the_compiler),
        WITH(clang, a_lesson_is_shown_nothing_from_outside),
        WITH(clang, what_is_lacking_is_named),
        WITH(clang, a_whole_program_registers_its_ptx_and_launches),
        WITH(nvcc, a_lesson_is_shown_nothing_from_outside),
        WITH(nvcc, a_whole_program_registers_its_ptx_and_launches),
    };
    const struct CMUnitTest thorough[] = {
        WITH(clang, a_full_width_character_is_named_with_its_twin),
        WITH(clang, a_call_that_the_runtime_lacks_is_named),
        WITH(nvcc, errors_are_laid_out_by_the_compiler),
        WITH(nvcc, a_full_width_character_is_named_with_its_twin),
        WITH(nvcc, a_call_that_the_runtime_lacks_is_named),
        WITH(nvcc, folders_and_macros_come_from_the_command_line),
        WITH(nvcc, arithmetic_flags_change_the_instructions),
        WITH(nvcc, a_file_is_compiled_once_for_each_content),
    };
    int failed = cmocka_run_group_tests(quick, NULL, NULL);
    return failed + (g_getenv("FPLAB_THOROUGH") ? cmocka_run_group_tests(thorough, NULL, NULL) : 0);
}
