// Which files a lesson's job can reach, and compiling them.
#include "kernels/base/paths.h"
#include "kernels/worker/entry.h"
#include "tests/support/compilers.h"
#include "tests/support/jobs.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define WRITES(value) "__global__ void k(float *y) { *y = " value "; }\n"
#define LAUNCH                                                                                     \
    "{'job':'launch', 'device':'sim', 'kernel':'%s', 'args':[{'buffer':true, 'name':'y', "         \
    "'count':1}]}"

static const char *folder;

static int make_folders(void **state) {
    (void)state;
    folder = scratch_path("leçon $(false)");
    g_mkdir(folder, 0700);
    const char *secret = scratch_write("secret.cu", "hunter2\n");
    return symlink(secret, scratch_path("leçon $(false)/link.cu"));
}

static void write_file(const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void a_lesson_names_only_its_own_files(void **state) {
    (void)state;
    const char *const names[] = {"../secret.cu", scratch_path("secret.cu"), "link.cu"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_contains(jobs_refusal(folder,
                                     "{'job':'source', 'kernel':{'file':'%s', "
                                     "'own_copy':true}}",
                                     names[i]),
                        "inside the lesson's folder");
    assert_contains(
        jobs_refusal(folder, "{'job':'source', 'kernel':'../../tests/kernels/launch_cases'}"),
        "has no kernel");
    g_autoptr(json_t) typed = jobs_run(NULL, "{'job':'source', 'kernel':'%s'}", names[1]);
    assert_string_equal(jobs_text(typed, "source"), "hunter2\n");
}

static void a_students_copy_is_allowed_when_it_is_called_one(void **state) {
    (void)state;
    g_autofree char *copies = paths_copies();
    g_autofree char *path = g_build_filename(copies, "mine.cu", NULL);
    g_mkdir_with_parents(copies, 0700);
    assert_true(g_file_set_contents(path,
                                    "\xff\xfe"
                                    "a\0\r\0\n\0",
                                    8, NULL));
    g_autoptr(json_t) result = jobs_run(
        folder, "{'job':'source', 'kernel':{'file':'%s', 'own_copy':true, 'revision':3}}", path);
    assert_string_equal(jobs_text(result, "source"), "a\n");
    assert_contains(jobs_refusal(folder, "{'job':'source', 'kernel':'%s'}", path), "no file");
}

static void cancelling_a_compilation_leaves_no_folder(void **state) {
    (void)state;
    const char *note = scratch_path("compiling-in");
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\npwd >here && mv here '%s'\nexec sleep 60\n", note);
    const char *slow = scratch_write("slow-nvcc", script);
    g_chmod(slow, 0700);
    write_file("plain.cu", WRITES("1"));
    g_setenv("FPLAB_NVCC", slow, TRUE);
    compilers_use(COMPILER_NVCC);
    g_autoptr(Worker) worker = worker_new();
    g_autoptr(json_t) job = jobs_parse(LAUNCH, "plain.cu");
    assert_true(worker_submit(worker, job, folder, NULL));
    g_unsetenv("FPLAB_NVCC");
    g_autofree char *place = NULL;
    g_autoptr(json_t) result = NULL;
    while (!g_file_get_contents(note, &place, NULL, NULL))
        assert_int_equal(worker_poll(worker, 5, &result, NULL), WORKER_BUSY);
    assert_true(g_file_test(g_strchomp(place), G_FILE_TEST_IS_DIR));
    worker_cancel(worker);
    assert_false(g_file_test(place, G_FILE_TEST_EXISTS));
}

static void a_lessons_file_is_compiled_within_its_folder(void **state) {
    (void)state;
    compilers_use_any();
    jobs_restart();
    const char *name = "é `false` $(false).cu";
    write_file("my value.h", "#define VALUE (__CUDA_ARCH__ == 800 ? 3 : 0)\n");
    write_file(name, "\xef\xbb\xbf// Built with: -arch=compute_80\r\n"
                     "#include <stdio.h>\r\n#include \"my value.h\"\r\nnamespace n {\r\n" WRITES(
                         "VALUE") "}\r\nint main() { n::k<<<1, 1>>>(0); }\r\n");
    g_autoptr(json_t) result = jobs_run(folder, LAUNCH, name);
    assert_true(jobs_number(result, "buffers.y.values.0") == 3);
    g_autoptr(json_t) shown = jobs_run(folder, "{'job':'source', 'kernel':'%s', 'ptx':true}", name);
    assert_lacks(jobs_text(shown, "ptx"), scratch_path(""));
    write_file("bad.cu", "#include \"link.cu\"\n");
    assert_contains(jobs_refusal(folder, LAUNCH, "bad.cu"), "outside its folder");
}

static void kernels_are_picked_by_their_written_names(void **state) {
    (void)state;
    static const char *const symbols[] = {"_ZN2ns1kILj256EEEvv", "_ZN2ns1kILj32EEEvv",
                                          "_ZN12_GLOBAL__N_15otherEv"};
    g_autoptr(GString) ptx = g_string_new(".version 8.0\n.target sm_75\n.address_size 64\n");
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
        g_string_append_printf(ptx, ".entry %s() { ret; }\n", symbols[i]);
    g_autoptr(SimModule) module = sim_module_parse(ptx->str, NULL);
    assert_string_equal(entry_pick(module, "k<256>", NULL, NULL, NULL)->name, symbols[0]);
    assert_string_equal(entry_pick(module, "ns::k< 32u >", NULL, NULL, NULL)->name, symbols[1]);
    assert_string_equal(entry_pick(module, "other", NULL, NULL, NULL)->name, symbols[2]);
    assert_null(entry_pick(module, "ther", NULL, NULL, NULL));
    g_autoptr(GError) error = NULL;
    assert_null(entry_pick(module, "k", NULL, NULL, &error));
    assert_contains(error->message, "ns::k<256u>, ns::k<32u>.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lesson_names_only_its_own_files),
        cmocka_unit_test(a_students_copy_is_allowed_when_it_is_called_one),
        cmocka_unit_test(cancelling_a_compilation_leaves_no_folder),
        cmocka_unit_test(a_lessons_file_is_compiled_within_its_folder),
        cmocka_unit_test(kernels_are_picked_by_their_written_names),
    };
    return cmocka_run_group_tests(tests, make_folders, NULL);
}
