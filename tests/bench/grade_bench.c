// Grades a class in which every kernel is right, since a right one runs on every case.
#include "tests/support/compilers.h"
#include "tests/support/jobs.h"
#include "tests/support/run.h"
#include "tui/grading/hand_in.h"

#include <stdio.h>
#include <sys/resource.h>

enum { STUDENTS = 60, KERNELS = 10, CORES = 2, TARGET_SECONDS = 300 };

// The last four have host code, which takes longer to build.
static const char *const PROBLEMS[KERNELS] = {"scale-add", "guard-twice", "tree-sum", "warp-scan",
                                              "two-reads", "short-dot",   "sum",      "transpose",
                                              "softmax",   "matmul"};

static const char *write_lesson(void) {
    g_autoptr(GString) lesson =
        g_string_new("local lab = require 'fplab' return lab.lesson { title = 'T',");
    for (int i = 0; i < KERNELS; i++)
        g_string_append_printf(
            lesson,
            "lab.step { title = '%s', text = '', ask = lab.ask.kernel { problem = '%s' } },",
            PROBLEMS[i], PROBLEMS[i]);
    return scratch_write("course/week.lua", g_string_append(lesson, "}")->str);
}

// Each student's text is their own, so that no cache can answer.
static void write_hand_in(int student, const char *const *solutions) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    HandedStep steps[KERNELS];
    for (int i = 0; i < KERNELS; i++) {
        g_ptr_array_add(texts,
                        g_strdup_printf("%s\n__device__ int student_%d;\n", solutions[i], student));
        steps[i] = (HandedStep){PROBLEMS[i], .kernel = texts->pdata[i]};
    }
    g_autofree char *name = g_strdup_printf("inbox/%d.json", student);
    HandedLesson lesson = {"week", .steps = {steps, KERNELS}};
    g_autofree char *text =
        hand_in_text((HandIn){.name = name, .seed = student, .lessons = {&lesson, 1}});
    scratch_write(name, text);
}

static double children_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec);
}

int main(void) {
    g_auto(Compiler) compiler = {0};
    if (!compiler_find(&compiler, NULL))
        return puts("skipped: there is no compiler") < 0;
    const char *lesson = write_lesson(), *solutions[KERNELS];
    for (int i = 0; i < KERNELS; i++) {
        g_autoptr(json_t) about = jobs_run(NULL, "{'job':'problem', 'problem':'%s'}", PROBLEMS[i]);
        solutions[i] = g_intern_string(jobs_text(about, "solution.source"));
    }
    for (int student = 0; student < STUDENTS; student++)
        write_hand_in(student, solutions);
    gint64 start = g_get_monotonic_time();
    g_auto(Run) run = RUN("grade", scratch_path("inbox"), "--course", lesson, "--json");
    double elapsed = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    g_autoptr(json_t) rows = run_json(&run);
    int right = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        right += (int)json_integer_value(json_object_get(json_array_get(rows, i), "right"));
    printf(
        "grading %d students with %d kernels each, %d right: %.0f s elapsed (target: %d s on %d cores), %.0f s of processor time\n",
        STUDENTS, KERNELS, right, elapsed, TARGET_SECONDS, CORES, children_seconds());
    return right != STUDENTS * KERNELS || elapsed > TARGET_SECONDS;
}
