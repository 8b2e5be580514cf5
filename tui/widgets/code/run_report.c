#include "tui/widgets/code/run_report.h"

#include "kernels/base/language.h"
#include "kernels/float/quantity.h"
#include "lua/comments.h"
#include "tui/widgets/parts.h"

enum { INDENT = 2, GAP = 2, FINDINGS_SHOWN = 6 };
enum { PRINTED_LINES = 12, BRIEF_PRINTED_LINES = 4, PRINTED_COLUMNS = 300 };

// Each leaves out more than the one before.
typedef enum { SHOW_ALL, SHOW_NO_COST, SHOW_NO_TABLE, SHOW_BRIEF, SHOW_LEAST } Fullness;

typedef struct {
    Fullness fullness;
    int findings; // how many are shown
} Detail;

// A label in the margin, and text beside it.
typedef struct {
    char *label;
    Style style;
    char *text;
} ReportLine;

static void line_clear(void *line) {
    g_free(((ReportLine *)line)->label);
    g_free(((ReportLine *)line)->text);
}

static void add(GArray *lines, const char *label, Style style, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

static void add(GArray *lines, const char *label, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ReportLine line = {g_strdup(label), style, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(lines, line);
}

static void add_given(GArray *lines, const char *label, Style style, const char *text) {
    if (text && *text)
        add(lines, label, style, "%s", text);
}

static void add_call(GArray *lines, const JudgedRun *judged) {
    for (int i = 0; i < judged->given.count; i++)
        add(lines, "", STYLE_PLAIN, "%s", judged->given.items[i]);
    add_given(lines, _("launch"), STYLE_PLAIN, judged->launch);
}

static void add_printed(GArray *lines, const char *output, int most) {
    g_autofree char *trimmed = g_strchomp(g_strdup(output ?: ""));
    g_auto(GStrv) printed = g_strsplit(trimmed, "\n", -1);
    int count = (int)g_strv_length(printed), more = count - most;
    for (int i = 0; i < MIN(count, most); i++) {
        g_autofree char *start =
            g_utf8_substring(printed[i], 0, MIN(g_utf8_strlen(printed[i], -1), PRINTED_COLUMNS));
        add(lines, i ? "" : _("printed"), STYLE_PLAIN, "%s", start);
    }
    g_autofree char *left_out = count_text(more);
    if (more > 0)
        add(lines, "", STYLE_DIM,
            PLURAL("%s more line is not shown.", "%s more lines are not shown.", more), left_out);
}

static void list_count(GString *list, int64_t count, const char *format) {
    g_autofree char *digits = count_text(count);
    if (count > 0)
        g_string_append_printf(list_next(list), format, digits);
}

static void add_counts(GArray *lines, const SimCounts *counts) {
    g_autoptr(GString) list = g_string_new(NULL);
    list_count(list, counts->instructions,
               PLURAL("%s warp instruction", "%s warp instructions", counts->instructions));
    list_count(list, counts->load_sectors,
               PLURAL("%s sector read", "%s sectors read", counts->load_sectors));
    list_count(list, counts->store_sectors,
               PLURAL("%s sector written", "%s sectors written", counts->store_sectors));
    list_count(list, counts->bank_conflicts,
               PLURAL("%s bank conflict", "%s bank conflicts", counts->bank_conflicts));
    list_count(list, counts->barriers, PLURAL("%s barrier", "%s barriers", counts->barriers));
    list_count(list, counts->divergent_branches,
               PLURAL("%s divergent branch", "%s divergent branches", counts->divergent_branches));
    add_given(lines, _("counts"), STYLE_PLAIN, list->str);
}

// A time is shown only for a GPU, and counts only for the simulator.
static void add_cost(GArray *lines, const JudgedRun *judged) {
    const RunReport *run = &judged->run;
    if (run->place.device == DEVICE_SIM && run->counts)
        add_counts(lines, run->counts);
    if (run->place.device != DEVICE_GPU || !run->time_us)
        return;
    g_autofree char *time = duration_text(*run->time_us);
    add(lines, _("time"), STYLE_PLAIN, _("%s, by CUDA events"), time);
    for (int i = 0; i < judged->rivals.count; i++) {
        const Rival *rival = &judged->rivals.items[i];
        g_autofree char *theirs = duration_text(rival->time_us);
        g_autofree char *ratio = real_text_digits(*run->time_us / rival->time_us, 3);
        add(lines, "", STYLE_PLAIN, _("%s takes %s, so yours takes %s times as long"), rival->name,
            theirs, ratio);
    }
}

static void add_race_check(GArray *lines, const RunReport *run) {
    if (!run->races.checked && run->place.device == DEVICE_GPU)
        add(lines, _("races"), STYLE_PLAIN, _("not race-checked: only the simulator finds races"));
    else if (!run->races.checked)
        add(lines, _("races"), STYLE_WARN, _("not race-checked: the race check gave up on it"));
    else if (races_count(&run->races) == 0 && run->finished)
        add(lines, _("races"), STYLE_GOOD, _("none found"));
}

static void add_remarks(GArray *lines, const Finding *finding, int number) {
    for (int i = 0; i < finding->remarks.count; i++)
        if (finding->remarks.items[i].place.line == number)
            add(lines, "", STYLE_PLAIN, _("Line %d: %s"), number, finding->remarks.items[i].text);
}

// `label` and `source` may be NULL, and so may `input`, the case that the report has named.
static void add_finding(GArray *lines, const char *label, const Finding *finding,
                        const char *source, const char *input) {
    const char *kind = finding->found.kind == SIM_RACE ? _("race") : _("fault");
    add(lines, label ?: kind, STYLE_BAD, "%s", finding->found.message);
    if (finding->input && *finding->input && g_strcmp0(finding->input, input) != 0)
        add(lines, "", STYLE_DIM, _("It was found with %s."), finding->input);
    g_autofree char *shown = comments_translate(source ?: "");
    g_auto(GStrv) code = g_strsplit(shown, "\n", -1);
    for (int i = 0; i < finding->found.lines.count; i++) {
        int number = finding->found.lines.items[i];
        add_remarks(lines, finding, number);
        if (number >= 1 && number <= (int)g_strv_length(code))
            add(lines, "", STYLE_CODE, "%4d │ %s", number, g_strstrip(code[number - 1]));
    }
}

static void add_findings(GArray *lines, const char *label, const JudgedRun *judged, Detail detail) {
    const RunReport *run = &judged->run;
    for (int i = 0; i < detail.findings; i++)
        add_finding(lines, i == 0 ? label : NULL, &run->findings.items[i],
                    detail.fullness >= SHOW_BRIEF ? NULL : run->source, judged->input);
    int more = run->findings.count - detail.findings;
    if (more > 0)
        add(lines, "", STYLE_DIM,
            PLURAL("%d more finding is not shown.", "%d more findings are not shown.", more), more);
}

static void add_columns(GArray *lines, Style style, const WrongValue *row, const int widths[2]) {
    add(lines, "", style, "%s%*s%s%*s%s", row->place, widths[0] - text_width(row->place) + GAP, "",
        row->expected, widths[1] - text_width(row->expected) + GAP, "", row->actual);
}

static void add_examples(GArray *lines, const JudgedRun *judged) {
    WrongValue heading = {"", _("expected"), _("actual")};
    int widths[2] = {0, text_width(heading.expected)};
    for (int i = 0; i < judged->examples.count; i++) {
        widths[0] = MAX(widths[0], text_width(judged->examples.items[i].place));
        widths[1] = MAX(widths[1], text_width(judged->examples.items[i].expected));
    }
    add_columns(lines, STYLE_DIM, &heading, widths);
    for (int i = 0; i < judged->examples.count; i++)
        add_columns(lines, STYLE_PLAIN, &judged->examples.items[i], widths);
}

static const char *symbol_of(const bool *met) {
    return !met ? "○" : *met ? "✓" : "✗";
}

static Style style_of(const bool *met) {
    return !met ? STYLE_DIM : *met ? STYLE_GOOD : STYLE_BAD;
}

static void add_goals(GArray *lines, const char *label, const VerdictMark *mark,
                      const JudgedRun *judged) {
    for (int i = 0; i < judged->goals.count; i++) {
        const Goal *goal = &judged->goals.items[i];
        const char *text = goal->text ?: goal->label;
        if (judged->goals.count == 1)
            add(lines, label, style_of(mark->met), "%s", text);
        else
            add(lines, i ? "" : label, style_of(mark->met), "%s %s", symbol_of(goal->met), text);
        if (goal->hint && g_strcmp0(goal->hint, judged->hint) != 0)
            add(lines, "", STYLE_WARN, "%s", goal->hint);
    }
}

static void add_mark(GArray *lines, const VerdictMark *mark, const JudgedRun *judged,
                     Detail detail) {
    static const char *const names[] = {NC_("what the judge marks, after ✓ or ✗", "right"),
                                        N_("free of faults"), N_("accurate"), N_("efficient")};
    g_autofree char *label = g_strdup_printf("%s %s", symbol_of(mark->met), _(names[mark->name]));
    if (mark->name == MARK_FAULT_FREE && judged->run.findings.count)
        add_findings(lines, label, judged, detail);
    else if (mark->text)
        add(lines, label, style_of(mark->met), "%s", mark->text);
    else if (mark->name == MARK_EFFICIENT && mark->met)
        add_goals(lines, label, mark, judged);
    else if (detail.fullness == SHOW_ALL)
        add(lines, label, STYLE_DIM, "%s", _("This is judged once the values are right."));
    if (mark->name != MARK_RIGHT || detail.fullness >= SHOW_NO_TABLE)
        return;
    if (judged->examples.count > 1)
        add_examples(lines, judged);
    if (judged->right_before > 0)
        add(lines, "", STYLE_DIM,
            PLURAL("It was right on the case before this one.",
                   "It was right on the %d cases before this one.", judged->right_before),
            judged->right_before);
}

static GArray *list_lines(const JudgedRun *judged, bool paused, Detail detail) {
    const RunReport *run = &judged->run;
    GArray *lines = g_array_new(false, false, sizeof(ReportLine));
    g_array_set_clear_func(lines, line_clear);
    add_given(lines, _("note"), STYLE_WARN, run->place.notice);
    if (judged->verdict == RULING_UNDECIDED)
        add_given(lines, _("why"), STYLE_WARN, judged->reason);
    if (detail.fullness < SHOW_BRIEF || judged->verdict == RULING_FAILED)
        add_given(lines, _("case"), STYLE_PLAIN, judged->input);
    if (detail.fullness < SHOW_NO_TABLE)
        add_call(lines, judged);
    add_printed(lines, run->output,
                detail.fullness >= SHOW_BRIEF ? BRIEF_PRINTED_LINES : PRINTED_LINES);
    for (int i = 0; !paused && i < judged->marks.count; i++) {
        const VerdictMark *mark = &judged->marks.items[i];
        if (detail.fullness < SHOW_LEAST || (mark->met && !*mark->met))
            add_mark(lines, mark, judged, detail);
    }
    if (detail.fullness == SHOW_ALL)
        add_cost(lines, judged);
    if (!judged->verdict && !paused && !(detail.fullness >= SHOW_BRIEF && run->findings.count))
        add_race_check(lines, run);
    if (!judged->verdict || paused)
        add_findings(lines, NULL, judged, detail);
    for (int i = 0; i < judged->notes.count; i++)
        add(lines, _("note"), STYLE_WARN, "%s", judged->notes.items[i]);
    add_given(lines, _("hint"), STYLE_WARN, judged->hint);
    return lines;
}

// Good or bad news has a coloured label, and text that stays easy to read.
static int draw_lines(const GArray *lines, Pane pane, int y) {
    int left = 0;
    for (unsigned i = 0; i < lines->len; i++)
        left = MAX(left, INDENT + text_width(g_array_index(lines, ReportLine, i).label) + GAP);
    for (unsigned i = 0; i < lines->len; i++) {
        const ReportLine *line = &g_array_index(lines, ReportLine, i);
        pane_put(pane, INDENT, y, line->style == STYLE_PLAIN ? STYLE_DIM : line->style,
                 line->label);
        Style style =
            line->style == STYLE_BAD || line->style == STYLE_GOOD ? STYLE_PLAIN : line->style;
        y += MAX(part_paragraph(pane, left, y, style, line->text), 1);
    }
    return y;
}

static bool misses_goal(const JudgedRun *judged) {
    for (int i = 0; i < judged->goals.count; i++)
        if (judged->goals.items[i].met && !*judged->goals.items[i].met)
            return true;
    return false;
}

// The verdict has a hole for the kernel's name.
static const char *verdict_of(const JudgedRun *judged, bool paused, Style *style) {
    const RunReport *run = &judged->run;
    bool clean = run->finished && run->findings.count == 0;
    bool good = judged->verdict ? judged->verdict == RULING_PASSED : clean;
    *style = paused || judged->verdict == RULING_UNDECIDED ? STYLE_WARN
             : good                                        ? STYLE_GOOD
                                                           : STYLE_BAD;
    if (paused)
        return _("○ %s is paused.");
    switch (judged->verdict) {
    case RULING_NONE:
        return clean           ? _("✓ %s finished.")
               : run->finished ? _("✗ %s finished, with faults.")
                               : _("✗ %s was stopped.");
    case RULING_PASSED:
        return misses_goal(judged) ? _("✓ %s passes, but misses a goal.") : _("✓ %s passes.");
    case RULING_UNDECIDED:
        return _("○ %s has no verdict.");
    default:
        return judged->correct && !clean ? _("✗ %s fails: it is right this time, but unsafe.")
                                         : _("✗ %s fails.");
    }
}

static char *place_of(const RunPlace *place) {
    bool lockstep = place->schedule == SIM_LOCKSTEP;
    if (place->device != DEVICE_GPU)
        return g_strdup(lockstep ? _("It ran on the simulator, under Pascal's rules.")
                                 : _("It ran on the simulator."));
    return g_strdup_printf(lockstep ? _("It ran on the %s, under Pascal's rules.")
                                    : _("It ran on the %s."),
                           place->label ?: "GPU");
}

static int draw_heading(const JudgedRun *judged, bool paused, Pane pane) {
    Style style = STYLE_PLAIN;
    g_autofree char *verdict =
        g_strdup_printf(verdict_of(judged, paused, &style), judged->run.kernel ?: _("The kernel"));
    g_autofree char *place = place_of(&judged->run.place);
    int rows = part_paragraph(pane, 0, 0, style | STYLE_BOLD, verdict);
    int x = text_width(verdict) + text_width(sentence_gap(verdict));
    if (x + text_width(place) <= pane.width)
        return part_paragraph(pane, x, 0, STYLE_PLAIN, place);
    return rows + part_paragraph(pane, INDENT, rows, STYLE_PLAIN, place);
}

int run_report_draw(const JudgedRun *judged, ReportLayout layout, Pane pane) {
    int top = draw_heading(judged, layout.paused, pane);
    Detail detail = {layout.brief ? SHOW_BRIEF : SHOW_ALL,
                     MIN(judged->run.findings.count, layout.brief ? 1 : FINDINGS_SHOWN)};
    for (;;) {
        g_autoptr(GArray) lines = list_lines(judged, layout.paused, detail);
        bool fits = draw_lines(lines, (Pane){.width = pane.width}, top) <= layout.room;
        if (!fits && detail.findings > 1)
            detail.findings--;
        else if (!fits && layout.fit && detail.fullness < SHOW_LEAST)
            detail.fullness++;
        else
            return draw_lines(lines, pane, top);
    }
}
