// Replays the simulator's test kernels against what a GPU and compute-sanitizer made of them.
#include "kernels/sim/sim.h"
#include "tests/sim/stress.h"
#include "tests/support/compilers.h"
#include "tests/support/corpus.h"
#include "tests/support/snippet.h"

enum { SEEDS = 2 };

static char *read_file(const char *path) {
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        fail_msg("cannot read %s", path);
    return text;
}

// The source lines that are marked with the kernel's name.
static json_t *marked_lines(const json_t *test) {
    g_autofree char *path = g_strdup_printf("tests/sim/kernels/%s.cu", jobs_text(test, "file"));
    g_autofree char *source = read_file(path);
    g_autofree char *mark = g_strconcat("// ! ", jobs_text(test, "entry"), NULL);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    json_t *marked = json_array();
    for (int line = 0; lines[line]; line++)
        if (g_str_has_suffix(lines[line], mark))
            json_array_append_new(marked, json_integer(line + 1));
    return marked;
}

static void check_findings(const json_t *test, const json_t *result, const char *kind) {
    g_autoptr(json_t) lines = marked_lines(test);
    bool found = false;
    size_t index;
    const json_t *finding;
    json_array_foreach (jobs_at(result, "findings"), index, finding) {
        const char *message = jobs_text(finding, "message");
        if (!kind || !g_str_equal(jobs_text(finding, "kind"), kind))
            fail_msg("%s: %s", jobs_text(test, "entry"), message);
        found |= (!json_array_size(lines) || json_equal(lines, jobs_at(finding, "lines"))) &&
                 strstr(message, data_string(test, "says", ""));
    }
    if (kind && !found)
        fail_msg("%s: no %s as described", jobs_text(test, "entry"), kind);
}

static void check_case(const json_t *test, const json_t *recorded, const char *schedule, int seed) {
    const char *kind = data_string(test, "finds", NULL);
    if (g_str_equal(schedule, "lockstep"))
        kind = data_string(test, "lockstep_finds", kind);
    g_autoptr(json_t) result = corpus_run(test, "sim", schedule, seed);
    check_findings(test, result, kind);
    if (kind)
        return;
    assert_true(data_flag(result, "finished"));
    assert_string_equal(jobs_text(result, "output"), data_string(test, "prints", ""));
    g_autoptr(json_t) outputs = corpus_outputs(test, result);
    corpus_compare(test, outputs, json_object_get(recorded, jobs_text(test, "entry")));
}

static void check_cases(const char *schedule, int seeds) {
    g_autoptr(json_t) cases = corpus_cases();
    g_autoptr(json_t) recording = corpus_load(CORPUS_RECORDING);
    size_t index;
    const json_t *test;
    json_array_foreach (cases, index, test) {
        for (int seed = 1; seed <= seeds; seed++)
            check_case(test, jobs_at(recording, "outputs"), schedule, seed);
    }
}

static void under_voltas_rules(void **state) {
    (void)state;
    check_cases("independent", g_getenv("FPLAB_THOROUGH") ? 200 : SEEDS);
}

static void under_pascals_rules(void **state) {
    (void)state;
    check_cases("lockstep", g_getenv("FPLAB_THOROUGH") ? 50 : 1);
}

// A copy of a file of kernels, with its lines in their places, and without the one kernel that has
// a tile wider than a warp. Only nvcc has those.
static const char *copy_for_clang(const char *file) {
    g_autofree char *name = g_strconcat(file, ".cu", NULL);
    g_autofree char *path = g_build_filename("tests/sim/kernels", name, NULL);
    g_autofree char *source = read_file(path);
    g_autoptr(GRegex) wide = g_regex_new("\n(\n(//.*\n)*.* wide_tile(?s:.*?)\n}\n)\n", 0, 0, NULL);
    g_autofree char *rest = g_regex_replace(wide, source, -1, 0, "\n#if 0\\1#endif\n", 0, NULL);
    return scratch_write(name, rest);
}

static void compiled_by_clang(void **state) {
    (void)state;
    compilers_use(COMPILER_CLANG);
    const char *const quick[] = {"races", "faults", "blocks", "groups", NULL};
    const char *const differ[] = {
        // clang has no wide tiles and no __grid_constant__, and orders variables differently.
        "wide_tile", "address_spaces", "variable_alignments",
        // These keep the bits of NaNs, which compilers choose. cuda_headers_test.c has them.
        "single_operations", "half_operations", NULL};
    g_autoptr(json_t) cases = corpus_cases();
    g_autoptr(json_t) recording = corpus_load(CORPUS_RECORDING);
    size_t index;
    json_t *test;
    json_array_foreach (cases, index, test) {
        const char *file = jobs_text(test, "file"), *entry = jobs_text(test, "entry");
        if (g_str_equal(file, "cub") || g_strv_contains(differ, entry) ||
            !(g_getenv("FPLAB_THOROUGH") || g_strv_contains(quick, file)))
            continue;
        json_object_set_new(test, "kernel", json_string(copy_for_clang(file)));
        check_case(test, jobs_at(recording, "outputs"), "independent", 1);
    }
}

// A case says why in `racecheck_differs` if the two verdicts are not the same, and gives
// `racecheck_name` if racecheck names a library's header in place of the kernel.
static void race_verdicts_are_compute_sanitizers(void **state) {
    (void)state;
    g_autoptr(json_t) cases = corpus_cases();
    g_autofree char *text = read_file("tests/sim/racecheck.txt");
    g_auto(GStrv) reported = g_strsplit(text, "\n", -1);
    int unclaimed = 0;
    for (char **line = reported; *line; line++)
        unclaimed += **line && **line != '#';
    size_t index;
    const json_t *test;
    json_array_foreach (cases, index, test) {
        const char *entry = jobs_text(test, "entry");
        bool ours = g_str_equal(data_string(test, "finds", ""), "race");
        bool theirs = g_strv_contains((const char *const *)reported,
                                      data_string(test, "racecheck_name", entry));
        unclaimed -= theirs;
        if ((ours != theirs) != (jobs_at(test, "racecheck_differs") != NULL))
            fail_msg("%s: racecheck says %d and the simulator %d", entry, theirs, ours);
    }
    assert_int_equal(unclaimed, 0);
}

#define CLEAN(...) {#__VA_ARGS__, {__VA_ARGS__}, false},
#define RACY(...) {#__VA_ARGS__, {__VA_ARGS__}, true},
static const struct {
    const char *name;
    Pattern pattern;
    bool races;
} trials[] = {TRIALS(CLEAN, RACY)};

static SimResult *run_trial(const SimModule *module, Pattern pattern, int seed) {
    enum { BLOCKS = 3, BLOCK = 96 };
    g_autoptr(SimMemory) memory = sim_memory_new();
    uint64_t data = snippet_buffer(memory, "data", sizeof(int[BLOCKS * BLOCK * SPACING]), true);
    uint64_t flags = snippet_buffer(memory, "flags", sizeof(int[FLAG_WORDS]), true);
    uint64_t stale = snippet_buffer(memory, "stale", sizeof stale, true);
    bool overlaps = pattern.writer == OVERLAPPING;
    SimLaunch launch = {.grid = {.x = BLOCKS},
                        .block = {.x = BLOCK},
                        .seed = seed,
                        .arguments =
                            (void *[]){&data, &flags, &stale, &(int){overlaps ? 1 : 2}, &pattern}};
    return sim_launch(sim_module_find(module, overlaps ? "overlap" : "pass_data"), memory, &launch,
                      NULL);
}

static void only_what_held_on_a_gpu_is_let_through(void **state) {
    (void)state;
    g_autofree char *ptx = read_file("tests/sim/stress.ptx");
    g_autofree char *text = read_file("tests/sim/stress.txt");
    g_auto(GStrv) recorded = g_strsplit(text, "\n", -1);
    g_autoptr(SimModule) module = sim_module_parse(ptx, NULL);
    for (size_t t = 0; t < G_N_ELEMENTS(trials); t++) {
        for (int seed = 0; seed < SEEDS; seed++) {
            g_autoptr(SimResult) result = run_trial(module, trials[t].pattern, seed);
            assert_true(result->finished && result->race_checked);
            if (trials[t].races != (result->finding_count && result->findings[0].kind == SIM_RACE))
                fail_msg("%s: %s", trials[t].name, result->findings[0].message ?: "no race");
        }
        g_autofree char *held = g_strconcat("0 ", trials[t].name, NULL);
        assert_true(trials[t].races || g_strv_contains((const char *const *)recorded, held));
    }
}

static void a_read_that_the_compiler_made_up_is_no_race(void **state) {
    (void)state;
    g_autofree char *ptx = read_file("tests/sim/kernels/guards.ptx");
    g_autoptr(SimModule) module = sim_module_parse(ptx, NULL);
    assert_int_equal(sim_module_kernel_count(module), 10);
    for (int k = 0; k < sim_module_kernel_count(module); k++) {
        const SimKernel *kernel = sim_module_kernel(module, k);
        g_autoptr(SimMemory) memory = sim_memory_new();
        uint64_t x = snippet_buffer(memory, "x", 256, true);
        uint64_t y = snippet_buffer(memory, "y", 256, true);
        SimLaunch launch = {.block = {.x = 64}, .arguments = (void *[]){&x, &y, &(int){10}}};
        g_autoptr(SimResult) result = sim_launch(kernel, memory, &launch, NULL);
        bool races = result->finding_count && result->findings[0].kind == SIM_RACE;
        if (g_str_has_prefix(kernel->name, "racy_") ? !races : result->finding_count)
            fail_msg("%s: %s", kernel->name, result->findings[0].message ?: "no race");
    }
}

static char *messages_of(const SimKernel *kernel) {
    g_autoptr(SimMemory) memory = sim_memory_new();
    uint64_t y = snippet_buffer(memory, "y", sizeof(float[128]), true);
    SimLaunch launch = {.block = {.x = 16, .y = 4}, .arguments = (void *[]){&y, &(int){4}}};
    g_autoptr(SimResult) result = sim_launch(kernel, memory, &launch, NULL);
    GString *messages = g_string_new(NULL);
    for (int f = 0; f < result->finding_count; f++)
        g_string_append_printf(messages, "%s\n", result->findings[f].message);
    return g_string_free(messages, false);
}

static void advice_is_true_of_its_kernel(void **state) {
    (void)state;
    compilers_use_any();
    g_autofree char *source = read_file("tests/sim/advice.cu");
    g_autofree char *ptx = compilers_ptx("advice.cu", source);
    g_autoptr(SimModule) module = sim_module_parse(ptx, NULL);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    int claims = 0;
    for (char **line = lines; *line; line++) {
        if (!g_regex_match_simple("^// \\w+ (says|never) ", *line, 0, 0))
            continue;
        g_auto(GStrv) words = g_strsplit(*line, " ", 4);
        g_autofree char *messages = messages_of(sim_module_find(module, words[1]));
        if ((strstr(messages, words[3]) != NULL) != g_str_equal(words[2], "says"))
            fail_msg("%s\n%s", *line, messages);
        claims++;
    }
    assert_true(claims >= sim_module_kernel_count(module));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_voltas_rules),
        cmocka_unit_test(under_pascals_rules),
        cmocka_unit_test(compiled_by_clang),
        cmocka_unit_test(race_verdicts_are_compute_sanitizers),
        cmocka_unit_test(only_what_held_on_a_gpu_is_let_through),
        cmocka_unit_test(a_read_that_the_compiler_made_up_is_no_race),
        cmocka_unit_test(advice_is_true_of_its_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
