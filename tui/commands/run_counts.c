// --counts: each kernel's source, with what its lines cost over all its launches.
#include "kernels/float/quantity.h"
#include "tui/commands/run.h"
#include "tui/print/print.h"
#include "tui/widgets/parts.h"

#include <string.h>
#include <unistd.h>

// More lines than this with nothing to count, between two that have something, are left out.
enum { LONGEST_GAP = 4 };
enum {
    GAP = 2,
    NUMBER_WIDTH = 3,
    DEEPEST_INDENT = 16,
    MOST_ROWS = 4,
    NARROWEST = 72,
    UNCUT_WIDTH = 200
};

typedef struct {
    const SimKernel *kernel;
    int64_t launches;
    SimCounts total;
    GArray *lines; // of SimLineCounts
} KernelCounts;

struct RunCounts {
    GArray *kernels; // of KernelCounts, in the order of their first launches
};

static void kernel_clear(void *kernel) {
    g_array_unref(((KernelCounts *)kernel)->lines);
}

RunCounts *run_counts_new(void) {
    RunCounts *counts = g_new(RunCounts, 1);
    counts->kernels = g_array_new(false, false, sizeof(KernelCounts));
    g_array_set_clear_func(counts->kernels, kernel_clear);
    return counts;
}

void run_counts_free(RunCounts *counts) {
    if (counts)
        g_array_unref(counts->kernels);
    g_free(counts);
}

void run_counts_add(RunCounts *counts, const HostedLaunch *launch) {
    unsigned at = 0;
    while (at < counts->kernels->len &&
           g_array_index(counts->kernels, KernelCounts, at).kernel != launch->launch.kernel)
        at++;
    if (at == counts->kernels->len)
        g_array_append_vals(
            counts->kernels,
            &(KernelCounts){launch->launch.kernel,
                            .lines = g_array_new(false, false, sizeof(SimLineCounts))},
            1);
    KernelCounts *kernel = &g_array_index(counts->kernels, KernelCounts, at);
    kernel->launches++;
    sim_counts_add(&kernel->total, &launch->result->counts);
    for (int i = 0; i < launch->result->lines.count; i++) {
        SimLineCounts line = launch->result->lines.items[i];
        line.place.file = g_intern_string(line.place.file);
        if (g_array_binary_search(kernel->lines, &line, sim_place_order, &at)) {
            sim_counts_add(&g_array_index(kernel->lines, SimLineCounts, at).counts, &line.counts);
        } else {
            g_array_append_val(kernel->lines, line);
            g_array_sort(kernel->lines, sim_place_order);
        }
    }
}

// Each column is one count divided by another.
typedef struct {
    const char *heading, *meaning;
    size_t part, whole; // offsets in SimCounts
    bool is_share;
    double costly; // above this, the figure is marked
} Column;

#define RATIO(part, whole) offsetof(SimCounts, part), offsetof(SimCounts, whole)
static const Column columns[] = {
    {N_("work"), N_("work: the line's share of the kernel's instructions."),
     RATIO(instructions, instructions), true, 1},
    {N_("load"),
     N_("load: 32-byte sectors of global memory for each request. A warp that reads 32 neighbouring floats needs 4, and one that reads scattered floats needs up to 32."),
     RATIO(load_sectors, global_loads), false, 17},
    {N_("store"),
     N_("store: 32-byte sectors of global memory for each request. A warp that writes 32 neighbouring floats needs 4, and one that writes scattered floats needs up to 32."),
     RATIO(store_sectors, global_stores), false, 17},
    {N_("conflict"),
     N_("conflict: extra passes that each use of shared memory needs, because lanes want the same bank. 0 is best."),
     RATIO(bank_conflicts, shared_accesses), false, 0.9},
    {N_("diverge"),
     N_("diverge: the share of branches at which a warp's lanes went different ways."),
     RATIO(divergent_branches, branches), true, 0.49},
};
enum { COLUMNS = G_N_ELEMENTS(columns), WORK = 0 };

static int64_t count_at(const SimCounts *counts, size_t offset) {
    return G_STRUCT_MEMBER(int64_t, counts, offset);
}

// NULL where the line does nothing of the kind.
static char *figure(int column, const SimCounts *line, const SimCounts *total, bool *costly) {
    const Column *kind = &columns[column];
    int64_t part = count_at(line, kind->part),
            whole = count_at(column == WORK ? total : line, kind->whole);
    if (!whole || (kind->is_share && !part))
        return NULL;
    double ratio = (double)part / (double)whole;
    *costly = ratio > kind->costly;
    return kind->is_share ? percent_text(ratio) : real_text_digits(ratio, 2);
}

typedef struct {
    Executable *executable;
    const KernelCounts *kernel;
    int widths[COLUMNS]; // 0 for a column with nothing in it
    int margin;          // the indentation that all the lines have
} Table;

// Line 0 is the heading. `counts` is NULL for a line that has none. Returns the column after them.
static int draw_figures(const Table *table, Pane pane, int line, const SimCounts *counts) {
    int x = 0;
    for (int column = 0; column < COLUMNS; column++) {
        if (!table->widths[column])
            continue;
        bool costly = false;
        g_autofree char *text = !line    ? g_strdup(_(columns[column].heading))
                                : counts ? figure(column, counts, &table->kernel->total, &costly)
                                         : NULL;
        Style style = costly                    ? STYLE_WARN | STYLE_BOLD
                      : !line || column == WORK ? STYLE_DIM
                                                : STYLE_PLAIN;
        if (text)
            pane_printf(pane, x + table->widths[column] - text_width(text), 0, style,
                        costly ? "%s!" : "%s", text);
        x += table->widths[column] + GAP;
    }
    return x;
}

// A long line is wrapped, since its end may hold the very index that is costly.
static void print_row(const Table *table, SimPlace place, const SimCounts *counts) {
    g_autoptr(Grid) grid =
        grid_new(isatty(STDOUT_FILENO) ? MAX(print_width(), NARROWEST) : UNCUT_WIDTH, MOST_ROWS);
    Pane pane = grid_pane(grid);
    int x = draw_figures(table, pane, place.line, counts) + NUMBER_WIDTH, rows = 1;
    if (place.line) {
        g_autofree char *line = run_source_line(table->executable, place);
        int indent = (int)strspn(line, " "),
            shift = CLAMP(indent - table->margin, 0, DEEPEST_INDENT);
        rows =
            CLAMP(part_paragraph(pane, x + 3 + shift, 0, STYLE_CODE, line + indent), 1, MOST_ROWS);
        pane_printf(pane, x - NUMBER_WIDTH, 0, STYLE_DIM, "%*d", NUMBER_WIDTH, place.line);
        for (int y = 0; y < rows; y++)
            pane_put(pane, x + 1, y, STYLE_DIM, "│");
    } else {
        pane_put_fitted(pane, x + 3, 0, pane.width - x - 3, STYLE_DIM,
                        executable_file_name(table->executable, place.file));
    }
    print_grid(grid, rows);
}

static bool is_shown(const Table *table, const SimLineCounts *line) {
    return line->place.line && executable_owns(table->executable, line->place.file);
}

static void measure(Table *table, const SimLineCounts *line) {
    g_autofree char *text = run_source_line(table->executable, line->place);
    table->margin = MIN(table->margin, (int)strspn(text, " "));
    for (int column = 0; column < COLUMNS; column++) {
        g_autofree char *shown =
            figure(column, &line->counts, &table->kernel->total, &(bool){false});
        if (shown)
            table->widths[column] =
                MAX(table->widths[column],
                    MAX(text_width(shown), text_width(_(columns[column].heading))));
    }
}

static void print_kernel(const KernelCounts *kernel, Executable *executable, bool used[COLUMNS]) {
    g_autofree char *launches = count_text(kernel->launches),
                    *instructions = count_text(kernel->total.instructions);
    print_line(STYLE_PLAIN, "%s", "");
    print_line(STYLE_BOLD,
               PLURAL("%s: %s launch, %s instructions of a warp",
                      "%s: %s launches, %s instructions of a warp", kernel->launches),
               kernel->kernel->written_name, launches, instructions);
    Table table = {executable, kernel, .margin = INT_MAX};
    const SimLineCounts *lines = (const SimLineCounts *)kernel->lines->data;
    for (unsigned i = 0; i < kernel->lines->len; i++)
        if (is_shown(&table, &lines[i]))
            measure(&table, &lines[i]);
    SimPlace last = {NULL, 0};
    for (unsigned i = 0; i < kernel->lines->len; i++) {
        const SimLineCounts *line = &lines[i];
        if (!is_shown(&table, line))
            continue;
        if (last.file != line->place.file)
            print_row(&table, (SimPlace){line->place.file, 0}, NULL);
        else if (line->place.line - last.line - 1 <= LONGEST_GAP)
            while (++last.line < line->place.line)
                print_row(&table, last, NULL);
        print_row(&table, last = line->place, &line->counts);
    }
    for (int column = 0; column < COLUMNS; column++)
        used[column] |= table.widths[column] > 0;
}

void run_counts_print(const RunCounts *counts, Executable *executable) {
    run_print_start();
    bool used[COLUMNS] = {false};
    for (unsigned i = 0; i < counts->kernels->len; i++)
        print_kernel(&g_array_index(counts->kernels, KernelCounts, i), executable, used);
    if (!used[WORK])
        return;
    print_line(STYLE_PLAIN, "%s", "");
    print_text(STYLE_DIM, _("These are the simulator's counts. A ! marks a costly line."));
    for (int column = 0; column < COLUMNS; column++)
        if (used[column])
            print_text(STYLE_DIM, _(columns[column].meaning));
}
