#include "tui/check/audit.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "lua/layout.h"
#include "tui/draw/output.h"
#include "tui/page/page.h"
#include "tui/screens/chrome.h"
#include "tui/visit/actions.h"

#include <string.h>

enum { COLUMNS = 80, ROWS = 24, TALL = 1000, FRAME_LIMIT = 200 };

typedef struct {
    Visit *visit;
    AuditPlan plan;
    GPtrArray *problems;
    GHashTable *reported; // so that one fault is not listed for every stage, nor a page twice
    int pages;
    bool pictured; // some page of this step has had a picture
    bool varying;  // inputs are off their defaults, where a page may scroll or a launch be refused
} Audit;

// `place` is "file:line: ", or empty where `what` begins with its own.
static void add_problem(Audit *audit, const char *place, const char *what, const char *when) {
    const Visit *visit = audit->visit;
    Deal deal = visit->lesson.deal;
    if (!g_hash_table_add(audit->reported, g_strdup_printf("%d %s", visit->step, what)))
        return;
    if (deal.level > 0)
        g_ptr_array_add(audit->problems,
                        g_strdup_printf(_("%s%s (--seed %lld --level %d, %s)"), place, what,
                                        (long long)deal.seed, deal.level, when));
    else if (visit_step(visit)->seeded)
        g_ptr_array_add(audit->problems,
                        g_strdup_printf(_("%s%s (step %d, \"%s\", --seed %lld, %s)"), place, what,
                                        visit->step + 1, visit_step(visit)->title,
                                        (long long)visit->audience.seed, when));
    else
        g_ptr_array_add(audit->problems,
                        g_strdup_printf(_("%s%s (step %d, \"%s\", %s)"), place, what,
                                        visit->step + 1, visit_step(visit)->title, when));
}

G_GNUC_PRINTF(3, 4) static void report(Audit *audit, const char *when, const char *format, ...) {
    const StepOutline *step = visit_step(audit->visit);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = g_strdup_printf("%s:%d: ", step->file, step->line);
    add_problem(audit, place, what, when);
}

static void show(Audit *audit, const Grid *grid, int rows) {
    if (audit->plan.show && g_hash_table_add(audit->reported, grid_text(grid, rows)))
        audit->plan.show(grid, rows);
}

static void report_overprinting(Audit *audit, const Grid *grid, const char *when) {
    int row = grid_overprinted_row(grid);
    if (row < 0)
        return;
    g_autofree char *text = g_strchomp(grid_text(grid, row + 1));
    char *line = strrchr(text, '\n') ?: text;
    report(audit, when, _("wide text runs into its neighbour, in the line \"%s\""),
           g_strchug(line));
}

static void draw(Audit *audit, PageControls controls, const char *when) {
    Pane body = chrome_body((Pane){.width = COLUMNS, .height = ROWS});
    g_autoptr(Grid) grid = grid_new(body.width, TALL);
    PageRows size = page_draw(audit->visit, &controls, grid_pane(grid), body.height);
    int rows = size.needed;
    audit->pages++;
    show(audit, grid, size.all);
    if (!audit->varying)
        report_overprinting(audit, grid, when);
    if (rows > body.height && !audit->varying)
        report(audit, when, _("the page overflows: it needs %d rows, and %dx%d has %d"), rows,
               COLUMNS, ROWS, body.height);
    if (grid_clipped(grid) > 0 && !audit->varying)
        report(audit, when, _("the page overflows: characters are cut off at %dx%d"), COLUMNS,
               ROWS);
}

// False when the page is broken.
static bool look(Audit *audit, const char *when) {
    Visit *visit = audit->visit;
    visit_settle(visit);
    const char *failure = visit->page->failure;
    if (visit_error(visit)) {
        add_problem(audit, "", visit_error(visit), when);
        return false;
    }
    g_autofree char *trouble = visit_trouble(visit);
    if (trouble && !audit->varying)
        report(audit, when, "%s", trouble);
    if (failure && !audit->varying)
        report(audit, when, _("a kernel did not run: %s"), failure);
    audit->pictured |= failure || trouble || visit_picture(visit);
    draw(audit, (PageControls){0}, when);
    int frames = widget_frame_count(visit_picture(visit), visit_picture_stage(visit));
    for (int frame = 0; frame < MIN(frames - 1, FRAME_LIMIT); frame++)
        draw(audit, (PageControls){.moving = true, .frame = frame}, when);
    return !trouble;
}

static void start_at(Visit *visit, int stage) {
    memory_clear(visit->memory);
    visit_go_to_stage(visit, visit->step, stage);
}

static bool walk(Audit *audit, const char *condition) {
    Visit *visit = audit->visit;
    do {
        g_autofree char *stage =
            g_strdup_printf(visit->memory->revealed ? _("stage %d of the answer") : _("stage %d"),
                            visit->stage + 1);
        g_autofree char *when = g_strconcat(condition, stage, NULL);
        if (!look(audit, when))
            return false;
    } while (visit_advance_or_reveal(visit));
    return true;
}

static const char *reply_to_answer(const Visit *visit) {
    return visit_question(visit) && visit_question(visit)->why ? visit_question(visit)->why : "";
}

static void try_answer(Audit *audit, AnswerTrial trial) {
    Visit *visit = audit->visit;
    g_autofree char *when = g_strdup_printf(_("answering %s"), trial.answer);
    start_at(visit, G_MAXINT);
    step_answer(visit, trial.answer);
    if (!look(audit, when) || step_solved(visit) == trial.right)
        return;
    if (trial.right)
        report(audit, when, _("the right answer %s is judged wrong: %s"), trial.answer,
               reply_to_answer(visit));
    else
        report(audit, when, _("the wrong answer %s is judged right"), trial.answer);
}

// The walk has just given up on the question.
static void try_question(Audit *audit) {
    Visit *visit = audit->visit;
    if (!visit->memory->revealed)
        report(audit, _("solving it"), _("the question's own solution does not pass. %s"),
               reply_to_answer(visit));
    start_at(visit, G_MAXINT);
    visit_settle(visit);
    if (visit->memory->revealed)
        report(audit, _("at the start"),
               _("the question is solved before the student does anything"));
    for (int hint = 1; hint <= step_hint_count(visit); hint++)
        draw(audit, (PageControls){.hint = hint}, _("with a hint"));
    // Each answer replaces the page that lists them.
    g_autoptr(GArray) trials = g_array_new(false, false, sizeof(AnswerTrial));
    const Question *question = visit_question(visit);
    for (int i = 0; question && i < question->trials.count; i++) {
        AnswerTrial trial = question->trials.items[i];
        trial.answer = g_intern_string(trial.answer);
        g_array_append_val(trials, trial);
    }
    for (guint i = 0; i < trials->len; i++)
        try_answer(audit, g_array_index(trials, AnswerTrial, i));
}

static void try_keys(Audit *audit) {
    const StepOutline *step = visit_step(audit->visit);
    for (int i = 0; i < step->keys.count; i++) {
        g_autofree char *name = key_spell(step->keys.items[i].key);
        g_autofree char *when = g_strdup_printf(_("after the key %s"), name);
        start_at(audit->visit, 0);
        visit_settle(audit->visit);
        step_lesson_key(audit->visit, step->keys.items[i].key);
        look(audit, when);
    }
}

// A handout need not fit a screen.
static void try_moments(Audit *audit, bool of_answer) {
    Visit *visit = audit->visit;
    bool begun = false;
    for (int i = 0; i < visit_step(visit)->moments.count; i++) {
        if (visit_step(visit)->moments.items[i].of_answer != of_answer)
            continue;
        if (!begun) {
            start_at(visit, 0);
            do
                visit_settle(visit);
            while (of_answer ? visit_advance_or_reveal(visit)
                             : visit->stage + 1 < visit_stage_count(visit) && visit_advance(visit));
        }
        begun = true;
        g_autofree char *when = g_strdup_printf(_("moment %d"), i + 1);
        bool taken = step_show_moment(visit, i);
        g_autofree char *trouble = visit_trouble(visit);
        if (visit_error(visit))
            add_problem(audit, "", trouble, when);
        else if (trouble || visit->page->failure)
            report(audit, when, "%s", trouble ?: visit->page->failure);
        else if (!taken)
            report(audit, when,
                   _("the moment has a key that neither the step nor its picture takes"));
        else if (visit->memory->revealed && !of_answer)
            report(audit, when, _("the moment solves the question; give it `answer = true`"));
    }
}

// NULL past the last.
static const char *other_value(const StepInput *input, int index) {
    static const char *const numbers[] = {"0",      "-0",   "1",   "-2.5", "1e-42",
                                          "1e-320", "3e38", "inf", "nan",  NULL};
    static const char *const texts[] = {"", "1", "(", NULL};
    const char *const bounds[] = {input->min, input->max, NULL};
    switch (input->kind) {
    case INPUT_NUMBER:
        return numbers[index];
    case INPUT_TEXT:
        return texts[index];
    case INPUT_INTEGER:
        return bounds[index];
    default:
        return step_input_choice(input, index);
    }
}

static void vary_inputs(Audit *audit) {
    Visit *visit = audit->visit;
    const StepInput *input;
    audit->varying = true;
    for (int i = 0; (input = step_input(visit, i)); i++) {
        const char *text;
        for (int index = 0; (text = other_value(input, index)); index++) {
            g_autofree char *condition =
                g_strdup_printf("%s = %s%s", input->name, text, list_comma());
            start_at(visit, 0);
            step_set_input(visit, input->name, text);
            walk(audit, condition);
        }
    }
    audit->varying = false;
}

// False when the step is broken.
static bool try_step(Audit *audit) {
    Visit *visit = audit->visit;
    audit->pictured = false;
    if (!walk(audit, ""))
        return false;
    if (visit_step(visit)->draws && !audit->pictured)
        report(audit, _("every stage"), _("the step gives no picture; is a `return` missing?"));
    if (visit_question(visit))
        try_question(audit);
    try_keys(audit);
    try_moments(audit, false);
    try_moments(audit, true);
    return true;
}

static void compare_options(Audit *audit) {
    start_at(audit->visit, G_MAXINT);
    const Question *question = visit_question(audit->visit);
    for (int i = 0; question && i < question->options.count; i++)
        for (int other = 0; other < i; other++)
            if (g_str_equal(question->options.items[i], question->options.items[other]))
                report(audit, _("at the start"), _("two options are both \"%s\""),
                       question->options.items[i]);
}

// One faulty seed is enough, since the next would mostly repeat the fault.
static void try_seeds(Audit *audit) {
    Visit *visit = audit->visit;
    guint known = audit->problems->len;
    for (int seed = 1; seed <= audit->plan.step_seeds && audit->problems->len == known; seed++) {
        visit->audience.seed = seed;
        start_at(visit, 0);
        if (try_step(audit))
            compare_options(audit);
    }
    visit->audience.seed = SEED_OF_NO_STUDENT;
}

int audit_lesson(Visit *visit, AuditPlan plan, GPtrArray *problems) {
    g_autoptr(GHashTable) reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Audit audit = {visit, plan, .problems = problems, .reported = reported};
    visit->trials = visit->audience.has_key = true;
    if (visit->load_error)
        g_ptr_array_add(problems, g_strdup(visit->load_error));
    for (int step = 0; step < visit_step_count(visit); step++) {
        visit_go(visit, step);
        guint known = problems->len;
        if (try_step(&audit) && plan.vary)
            vary_inputs(&audit);
        if (visit_step(visit)->seeded && problems->len == known)
            try_seeds(&audit);
    }
    return audit.pages;
}

static void find_lessons(const Lesson *topic, GPtrArray *problems) {
    g_autofree char *built_in = paths_data("lessons");
    const char *before = "";
    for (int i = 0; i < topic->outline->levels.count; i++) {
        const char *name = topic->outline->levels.items[i];
        g_autofree char *file =
            layout_lesson_file(topic->course, name) ?: layout_lesson_file(built_in, name);
        if (!file && !g_str_equal(name, before))
            g_ptr_array_add(
                problems,
                g_strdup_printf(_("%s: level %d names the lesson \"%s\", and there is none"),
                                topic->file, i + 1, name));
        before = name;
    }
}

// One faulty exercise of a level is enough, since the next seed would mostly repeat the fault.
static void try_level(Audit *audit, int level) {
    guint known = audit->problems->len;
    for (int seed = 1; seed <= audit->plan.seeds && audit->problems->len == known; seed++) {
        visit_deal(audit->visit, (Deal){seed, level});
        if (!try_step(audit))
            break;
        compare_options(audit);
    }
}

int audit_topic(Visit *visit, AuditPlan plan, GPtrArray *problems) {
    g_autoptr(GHashTable) reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Audit audit = {visit, plan, .problems = problems, .reported = reported};
    visit->trials = visit->one_try = true;
    if (visit->load_error)
        g_ptr_array_add(problems, g_strdup(visit->load_error));
    find_lessons(&visit->lesson, problems);
    int levels = visit->lesson.outline->levels.count;
    for (int level = 1; level <= levels && !visit->load_error; level++)
        try_level(&audit, level);
    return audit.pages;
}
