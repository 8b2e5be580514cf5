// The real program on a pseudo-terminal: first screen, key to frame, memory, and CPU while idle.
// Targets are for elapsed time. The CPU time beside it still means something on a busy machine.
#include "tests/support/process.h"
#include "tests/support/run.h"
#include "tui/course/course.h"
#include "tui/course/lesson.h"

#include <poll.h>
#ifdef __APPLE__
#include <util.h>
#else
#include <pty.h>
#endif
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { STARTS = 21, FRAME_GAP_MS = 2, QUIET_MS = 10, NO_FRAME_MS = 100, IDLE_SECONDS = 2 };

typedef struct {
    double elapsed, cpu; // in milliseconds
} Cost;

typedef struct {
    pid_t pid;
    int fd;
    Cost first_screen;
} Program;

static double now_ms(void) {
    return (double)g_get_monotonic_time() / 1000;
}

// With the processes that run its lessons and its kernels.
static double cpu_ms(Program program) {
    g_autoptr(GArray) family = process_children(program.pid);
    g_array_append_val(family, program.pid);
    double total = 0;
    for (guint i = 0; i < family->len; i++) {
        clockid_t clock;
        struct timespec used;
        pid_t pid = g_array_index(family, pid_t, i);
        if (clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0)
            total += (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
    }
    return total;
}

static bool read_output(Program program, int timeout_ms, GString *output) {
    char bytes[65536];
    struct pollfd watched = {program.fd, POLLIN, 0};
    ssize_t size = poll(&watched, 1, timeout_ms) > 0 ? read(program.fd, bytes, sizeof bytes) : 0;
    if (size > 0 && output)
        g_string_append_len(output, bytes, size);
    return size > 0;
}

static Program start(const char *lesson) {
    Program program = {0};
    double began = now_ms();
    program.pid = forkpty(&program.fd, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 80});
    if (program.pid == 0) {
        execl(run_program(), "fplab", lesson, NULL);
        _exit(1);
    }
    // The bottom line is drawn last.
    for (g_autoptr(GString) output = g_string_new(NULL); !strstr(output->str, "quit");)
        if (!read_output(program, 10000, output))
            g_error("no first screen: %s", output->str);
    double elapsed = now_ms() - began;
    program.first_screen = (Cost){elapsed, cpu_ms(program)};
    return program;
}

static void stop(Program program) {
    close(program.fd);
    waitpid(program.pid, NULL, 0);
}

// From the key to the last byte of its frame. Elapsed time is negative if nothing changed.
static Cost press(Program program, const char *key) {
    while (read_output(program, QUIET_MS, NULL))
        continue;
    double cpu = cpu_ms(program), began = now_ms(), took = -1;
    if (write(program.fd, key, strlen(key)) < 0)
        g_error("the program has gone");
    while (read_output(program, took < 0 ? NO_FRAME_MS : FRAME_GAP_MS, NULL))
        took = now_ms() - began;
    return (Cost){took, cpu_ms(program) - cpu};
}

static int by_elapsed(const void *left, const void *right) {
    double gap = ((const Cost *)left)->elapsed - ((const Cost *)right)->elapsed;
    return (gap > 0) - (gap < 0);
}

static int by_cpu(const void *left, const void *right) {
    double gap = ((const Cost *)left)->cpu - ((const Cost *)right)->cpu;
    return (gap > 0) - (gap < 0);
}

static Cost percentile(GArray *costs, int percent) {
    guint index = (costs->len - 1) * percent / 100;
    g_array_sort(costs, by_elapsed);
    double elapsed = g_array_index(costs, Cost, index).elapsed;
    g_array_sort(costs, by_cpu);
    return (Cost){elapsed, g_array_index(costs, Cost, index).cpu};
}

static bool report(const char *what, double figure, const char *unit, double target) {
    printf("%-42s %6.2f %-15s target %g%s\n", what, figure, unit, target,
           figure <= target ? "" : "  MISSED");
    return figure <= target;
}

static bool report_cost(const char *what, Cost cost, double target) {
    g_autofree char *unit = g_strdup_printf("ms (CPU %.2f)", cost.cpu);
    return report(what, cost.elapsed, unit, target);
}

static bool time_first_screen(const char *what, const char *lesson) {
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(Cost));
    for (int i = 0; i < STARTS; i++) {
        scratch_new_home();
        Program program = start(lesson);
        g_array_append_val(times, program.first_screen);
        stop(program);
    }
    return report_cost(what, percentile(times, 50), 30);
}

static void time_key(Program program, const char *key, const char *where, GArray *times) {
    Cost took = press(program, key);
    if (took.elapsed < 0 || g_str_equal(key, "\033")) // which waits in case a sequence follows
        return;
    g_array_append_val(times, took);
    g_autofree char *name = g_strescape(key, NULL);
    if (took.cpu > 5)
        printf("  %s, key %s: %.1f ms (CPU %.1f)\n", where, name, took.elapsed, took.cpu);
}

// On each step: move to the first input or picture, change it, and leave it. Then go through the
// stages, try an answer, reveal the right one, and go to the next step.
static void time_lesson(const char *name, const LessonOutline *outline, GArray *times) {
    Program program = start(name);
    for (int i = 0; i < outline->steps.count; i++) {
        const StepOutline *step = &outline->steps.items[i];
        g_autofree char *where = g_strdup_printf("%s, step %d", name, i + 1);
        static const char *const changing[] = {"\t", "\033OA", "\033"};
        static const char *const answering[] = {"1", "\r", "\033", "!"};
        for (size_t key = 0; key < G_N_ELEMENTS(changing); key++)
            time_key(program, changing[key], where, times);
        for (int stage = 1; stage < step->stages; stage++)
            time_key(program, "\033OC", where, times);
        for (size_t key = 0; step->asks && key < G_N_ELEMENTS(answering); key++)
            time_key(program, answering[key], where, times);
        time_key(program, ">", where, times);
    }
    stop(program);
}

static bool report_keys(const char *what, GArray *times) {
    printf("%u keys %s; the slowest took %.1f ms\n", times->len, what,
           percentile(times, 100).elapsed);
    bool met = report_cost("key to finished frame, median", percentile(times, 50), 5);
    return report_cost("key to finished frame, 95th percentile", percentile(times, 95), 5) && met;
}

// One student takes them all, so the progress that is saved grows as it really does.
static bool time_keys(void) {
    g_autoptr(Course) course = course_open(NULL, NULL);
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(Cost));
    scratch_new_home();
    for (int i = 0; i < course->count; i++)
        time_lesson(course->entries[i].name, course_outline(course, i), times);
    return report_keys("through the course", times);
}

static bool time_search(void) {
    static const char *const queries[] = {"subnormal", "NaN", "bf16", "mantissa", "shared memory"};
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(Cost));
    scratch_new_home();
    Program program = start(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        time_key(program, "/", "search", times);
        for (const char *at = queries[i]; *at; at++)
            time_key(program, (char[]){*at, 0}, "search", times);
        time_key(program, "\033", "search", times);
    }
    stop(program);
    return report_keys("in the search", times);
}

// In each topic: reveal every answer, and go on to the next exercise.
static bool time_practice(void) {
    enum { TOPICS = 11, QUESTIONS = 9 };
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(Cost));
    for (int topic = 0; topic < TOPICS; topic++) {
        scratch_new_home();
        Program program = start("practice");
        for (int i = 0; i < topic; i++)
            press(program, "j");
        press(program, "\r");
        for (int i = 0; i < 2 * QUESTIONS; i++)
            time_key(program, i % 2 ? ">" : "!", "practice", times);
        stop(program);
    }
    return report_keys("in practice", times);
}

// A figure from /proc/PID/status, added up over the program and its children.
static double status_total(pid_t pid, const char *field) {
    g_autoptr(GArray) family = process_children(pid);
    g_array_append_val(family, pid);
    double total = 0;
    for (guint i = 0; i < family->len; i++) {
        g_autofree char *status = process_read(g_array_index(family, pid_t, i), "status");
        const char *line = strstr(status, field);
        total += line ? g_ascii_strtod(line + strlen(field), NULL) : 0;
    }
    return total;
}

static double switches(pid_t pid) {
    return status_total(pid, "\nvoluntary_ctxt_switches:") +
           status_total(pid, "\nnonvoluntary_ctxt_switches:");
}

static bool measure_rest(void) {
    scratch_new_home();
    Program program = start("ml-formats");
    for (int i = 0; i < 8; i++)
        press(program, ">");
    while (read_output(program, 500, NULL))
        continue;
    double before = switches(program.pid);
    sleep(IDLE_SECONDS);
    bool met = report("times that it ran in 2 idle seconds", switches(program.pid) - before, "", 0);
    double megabytes = status_total(program.pid, "VmRSS:") * 1024 / 1e6;
    stop(program);
    return report("resident after a lesson, all processes", megabytes, "MB", 20) && met;
}

int main(void) {
    g_setenv("TERM", "xterm-256color", true);
    g_setenv("FPLAB_DEVICE", "sim", true);
    bool met = time_first_screen("first screen: the contents, median", NULL);
    met &= time_first_screen("first screen: a lesson, median", "ml-formats");
    met &= time_keys();
    met &= time_search();
    met &= time_practice();
    met &= measure_rest();
    return !met;
}
