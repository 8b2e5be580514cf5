// `fplab run`, on the programs in tests/programs. A sanitizer cannot see inside a compiler, so
// under one only a few programs are compiled.
#include "tests/support/compilers.h"
#include "tests/support/process.h"
#include "tests/support/programs.h"
#include "tests/support/tmux.h"

#include "kernels/sim/sim.h"

#include <glob.h>
#include <signal.h>

#define RARER "tests/programs/rarer_mistakes.cu"
#define RACE "tests/programs/wrong/race.cu"
#define TRANSPOSE "tests/programs/right/transpose.cu"

typedef struct {
    const char *kind, *message;
    LIST(int) lines;
} Entry;
typedef LIST(Entry) Entries;

typedef struct {
    const char *kernel, *refused;
    LIST(int) grid, block;
    int line;
    SimCounts counts;
} Launch;

typedef struct {
    Entries findings, notes;
    LIST(Launch) launches;
    int status;
    const char *error;
} Report;

static const Codec entry_codec = OPEN_RECORD(Entry, FIELD(Entry, kind), FIELD(Entry, message),
                                             FIELD_LIST(Entry, lines, &int_codec));
static const Codec launch_codec =
    OPEN_RECORD(Launch, FIELD(Launch, kernel), FIELD(Launch, refused),
                FIELD_LIST(Launch, grid, &int_codec), FIELD_LIST(Launch, block, &int_codec),
                FIELD(Launch, line), FIELD_OF(Launch, counts, &sim_counts_codec));
static const Codec report_codec =
    OPEN_RECORD(Report, FIELD_LIST(Report, findings, &entry_codec, .required = true),
                FIELD_LIST(Report, notes, &entry_codec),
                FIELD_LIST(Report, launches, &launch_codec, .required = true),
                FIELD(Report, status), FIELD(Report, error));

static bool thorough(void) {
    return g_getenv("FPLAB_THOROUGH");
}

static bool only_a_few(void) {
    return strstr(run_program(), "/sanitize/") && !thorough();
}

static Report *read_report(void) {
    g_autoptr(json_t) json = json_load_file(scratch_path("report.json"), 0, NULL);
    Report *report = json ? decode(&report_codec, json, NULL) : NULL;
    assert_non_null(report);
    return report;
}

static GStrv lines_of(const char *path) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return g_strsplit(text, "\n", -1);
}

// The number of the first line that has the mark, as text.
static const char *line_with(const char *path, const char *mark) {
    g_auto(GStrv) lines = lines_of(path);
    int at = 0;
    while (!strstr(lines[at], mark))
        at++;
    g_autofree char *number = g_strdup_printf("%d", at + 1);
    return g_intern_string(number);
}

static bool blames(Entries entries, const char *kind, int line) {
    bool found = false;
    for (int e = 0; e < entries.count; e++)
        for (int i = 0; i < entries.items[e].lines.count; i++)
            found |= entries.items[e].lines.items[i] == line &&
                     (!kind || g_str_equal(entries.items[e].kind, kind));
    return found;
}

// A line that ends in "// error: KIND", "// and here" or "// note: KIND" must be blamed so. Returns
// whether it is an error.
static bool check_mark(const char *text, int line, const Report *report, const Run *run) {
    const char *error = strstr(text, "// error: "), *note = strstr(text, "// note: ");
    if ((error && !blames(report->findings, strrchr(error, ' ') + 1, line)) ||
        (note && !blames(report->notes, strrchr(note, ' ') + 1, line)) ||
        (strstr(text, "// and here") && !blames(report->findings, NULL, line)))
        fail_msg("This is not blamed:\n%s\n%s", text, run->err);
    g_autofree char *shown = g_strdup_printf(" %d │ %s", line, text + strspn(text, " "));
    if (error)
        assert_contains(run->err, shown);
    return error;
}

static void check_mistake(const char *path, int only_line) {
    g_autofree char *argument = g_strdup_printf("%d", only_line);
    g_auto(Run) run = RUN("run", path, "--report", scratch_path("report.json"), "--", argument);
    g_autodecoded Report *report = read_report();
    g_auto(GStrv) lines = lines_of(path);
    int errors = 0;
    for (int at = 0; lines[at]; at++)
        if (!only_line || at + 1 == only_line)
            errors += check_mark(lines[at], at + 1, report, &run);
    if (report->findings.count != errors || run.status != errors)
        fail_msg("%s %d ends with status %d:\n%s", path, only_line, run.status, run.err);
}

static void check_mistakes(const char *pattern) {
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (char **file = found.gl_pathv; *file; file++)
        check_mistake(*file, 0);
    globfree(&found);
}

static void check_rarer_mistakes(void) {
    g_auto(GStrv) lines = lines_of(RARER);
    for (int at = 0; lines[at]; at++)
        if (g_regex_match_simple("WHEN .* // (error|note|nothing)", lines[at], 0, 0))
            check_mistake(RARER, at + 1);
}

static void right_programs_print_what_a_gpu_printed(G_GNUC_UNUSED void **state) {
    compilers_use(COMPILER_CLANG);
    programs_check_right(only_a_few() ? "right/[oz]*.cu" : "right/*.cu", "sim");
    if (!only_a_few())
        programs_check_several_files("sim");
}

static void errors_have_the_codes_that_a_gpu_gave(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    programs_check_error_codes("sim");
}

static void each_mistake_is_blamed_on_its_line(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    check_mistakes(only_a_few() ? "tests/programs/wrong/[tu]*.cu" : "tests/programs/wrong/*.cu");
    check_rarer_mistakes();
}

static void nvcc_gives_the_same(G_GNUC_UNUSED void **state) {
    if (only_a_few())
        skip();
    compilers_use(COMPILER_NVCC);
    programs_check_right(thorough() ? "right/*.cu" : "right/symbols.cu", "sim");
    check_mistakes(thorough() ? "tests/programs/wrong/*.cu" : "tests/programs/wrong/too_few*.cu");
    if (!thorough())
        return;
    programs_check_right("nvcc/*.cu", "sim");
    programs_check_several_files("sim");
    programs_check_error_codes("sim");
    check_rarer_mistakes();
}

// The command

static void input_arguments_and_status_are_the_programs(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    g_auto(Run) run = RUN_WITH_INPUT("a, b, and z", "run", "tests/programs/right/histogram.cu",
                                     "--", "13", "42", "--help");
    assert_string_equal(run.out, "a: 4\nn: 2\n");
    assert_string_equal(run.err, "");
    assert_int_equal(run.status, 42);
}

static void counts_show_why_a_transpose_is_slow(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    g_auto(Run) run = RUN("run", TRANSPOSE, "--counts", "--report", scratch_path("report.json"));
    assert_lacks(run.out, "│");
    const char *rows[] = {" 4 +\\d+ │ +float value = in", " 32! +\\d+ │ +out\\[x \\* N",
                          "(?s)tiled<0>.* 4 +31! +\\d+ │ +out.*tiled<1>.* 4 +0 +\\d+ │ +out"};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (!g_regex_match_simple(rows[i], run.err, 0, 0))
            fail_msg("%s is not in\n%s", rows[i], run.err);
    assert_contains(run.err, "store: 32-byte sectors of global memory");
    g_autodecoded Report *report = read_report();
    const Launch *launch = &report->launches.items[1];
    assert_int_equal(report->launches.count, 3);
    assert_string_equal(launch->kernel, "tiled<0>");
    assert_true(launch->grid.items[1] == 2 && launch->block.items[1] == 32 &&
                launch->block.items[2] == 1);
    assert_int_equal(launch->counts.bank_conflicts, 4 * 32 * 31);
}

static void what_cannot_run_is_refused_by_name(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    const char *kept = scratch_write("kept.cu", "// mine");
    const struct {
        const char *words[4], *message;
    } cases[] = {
        {{NULL}, "Name a .cu file"},
        {{"absent.cu"}, "absent.cu: No such file"},
        {{RACE, "100"}, "arguments go after --"},
        {{RACE, "--report", kept}, "would write over"},
        {{RACE, "--counts", "--device=gpu"}, "Only the simulator"},
        {{RACE, "--debug"}, "needs a terminal"},
        {{scratch_write("bare.c", "int x;")}, "needs a function called main"},
        {{scratch_write("graph.c",
                        "int cudaGraphLaunch(void);\nint main() { return cudaGraphLaunch(); }")},
         "does not have CUDA graphs"},
        {{scratch_write("typo.c", "int main() { return x; }"), "--report",
          scratch_path("report.json")},
         "typo.c:1:"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Run) run = RUN("run", cases[i].words[0], cases[i].words[1], cases[i].words[2]);
        assert_contains(run.err, cases[i].message);
        assert_int_equal(run.status, 2);
    }
    g_autodecoded Report *report = read_report();
    assert_contains(report->error, "does not compile");
    g_auto(GStrv) lines = lines_of(kept);
    assert_string_equal(*lines, "// mine");
}

static void a_kernel_or_a_recursion_that_cannot_end_is_explained(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    g_auto(Run) kernel = RUN("run", RARER, "--", line_with(RARER, "// deadlock"));
    assert_contains(kernel.err, "never leaves the loop");
    g_auto(Run) host = run_shell("ulimit -s 8192; \"$FPLAB\" run " RARER " -- %s",
                                 line_with(RARER, "// recurses"));
    assert_contains(host.err, "overflowing the stack");
    assert_contains(host.err, "deeper(");
    assert_true(kernel.status == 1 && host.status == 1);
}

// The mock's kernels do nothing, but its buffers are as close together as a GPU's.
static void pinned_and_device_memory_stay_apart_on_a_gpu(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    g_auto(Run) run =
        run_shell("export FPLAB_LIBCUDA='%s' MOCK_LOADED=/dev/null MOCK_TROUBLE=none; "
                  "cc -shared -fPIC -o \"$FPLAB_LIBCUDA\" tests/unit/fixtures/mock_driver.c && "
                  "\"$FPLAB\" run tests/programs/right/ordering.cu --device gpu",
                  scratch_path("mock.so"));
    assert_string_equal(run.err, "");
    assert_contains(run.out, "with pageable memory: 1\ncallback: 1\n");
}

// On a terminal

static void check_interruption(const char *mark, const char *running, const char *explanation) {
    const char *folder = scratch_path(mark + 3);
    g_mkdir_with_parents(folder, 0700);
    g_autoptr(Tmux) tmux = tmux_start(
        100, 24, "trap : INT; TMPDIR='%s' \"$FPLAB\" run " RARER " -- %s; echo ended $?; read x",
        folder, line_with(RARER, mark));
    tmux_wait_for(tmux, running);
    g_autoptr(GArray) started =
        process_children((pid_t)g_ascii_strtoll(tmux_value(tmux, "#{pane_pid}"), NULL, 10));
    g_autoptr(GArray) children = process_children(g_array_index(started, pid_t, 0));
    tmux_keys(tmux, "C-c");
    tmux_wait_for(tmux, "ended 130");
    assert_contains(tmux_screen(tmux), explanation);
    assert_lacks(tmux_screen(tmux), "Simulating");
    assert_int_equal(children->len, 2);
    for (unsigned i = 0; i < children->len; i++)
        assert_int_equal(kill(g_array_index(children, pid_t, i), 0), -1);
    assert_int_equal(remove(folder), 0);
}

static void ctrl_c_says_where_it_was_and_leaves_nothing(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    check_interruption("// counts on", "Simulating count_on: 0%",
                       "started\n" RARER ":33: note: The kernel count_on was interrupted");
    check_interruption("// sleeps", "asleep", "The host code was interrupted here.");
}

static void the_lane_view_opens_at_the_finding_and_steps_both_ways(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    g_autoptr(Tmux) tmux =
        tmux_start(80, 24, "\"$FPLAB\" run " RACE " --debug </dev/null; echo ended $?");
    tmux_wait_for(tmux, "q close");
    assert_contains(tmux_screen(tmux), "! 11             s[t] += s[t + step];");
    assert_contains(tmux_screen(tmux), "nothing decides which comes first");
    tmux_keys(tmux, "Home");
    tmux_wait_for(tmux, "move 0/");
    tmux_keys(tmux, "Down Down Up");
    tmux_wait_for(tmux, "move 1/");
    tmux_keys(tmux, "q");
    tmux_wait_for(tmux, "ended 1");
    assert_contains(tmux_screen(tmux), "1 error was found.");
}

static void the_lane_view_opens_on_a_chosen_warp(G_GNUC_UNUSED void **state) {
    compilers_use_any();
    g_autoptr(Tmux) tmux =
        tmux_start(100, 30,
                   "\"$FPLAB\" run " TRANSPOSE " --launch 2 --block 1,1 --warp 5; echo ended $?; "
                   "\"$FPLAB\" run " TRANSPOSE " --launch naive --warp 32; echo then $?");
    tmux_wait_for(tmux, "tiled<0>, launch 2");
    tmux_keys(tmux, "End");
    tmux_wait_for(tmux, "The kernel has finished.");
    assert_contains(tmux_screen(tmux), "block 3, warp 5");
    // Lane 0 of that warp ends with row 32, column 37 of the input.
    assert_contains(tmux_screen(tmux), " 2085 ");
    tmux_keys(tmux, "Escape");
    tmux_wait_for(tmux, "then 2");
    assert_contains(tmux_screen(tmux), "ended 0");
    assert_contains(tmux_screen(tmux), "no warp 32");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_programs_print_what_a_gpu_printed),
        cmocka_unit_test(errors_have_the_codes_that_a_gpu_gave),
        cmocka_unit_test(each_mistake_is_blamed_on_its_line),
        cmocka_unit_test(nvcc_gives_the_same),
        cmocka_unit_test(input_arguments_and_status_are_the_programs),
        cmocka_unit_test(counts_show_why_a_transpose_is_slow),
        cmocka_unit_test(what_cannot_run_is_refused_by_name),
        cmocka_unit_test(a_kernel_or_a_recursion_that_cannot_end_is_explained),
        cmocka_unit_test(pinned_and_device_memory_stay_apart_on_a_gpu),
        cmocka_unit_test(ctrl_c_says_where_it_was_and_leaves_nothing),
        cmocka_unit_test(the_lane_view_opens_at_the_finding_and_steps_both_ways),
        cmocka_unit_test(the_lane_view_opens_on_a_chosen_warp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
