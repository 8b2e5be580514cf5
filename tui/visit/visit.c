#include "tui/visit/visit.h"

#include "kernels/base/language.h"

// A quick kernel is waited for, so that the picture does not blink as an input changes.
enum { GRACE_MS = 40, JOB_LIMIT = 200, LAST_STAGE = 1 << 20 };

static const Page BLANK_PAGE;

static void load(Visit *visit) {
    g_autoptr(GError) error = NULL;
    g_free(visit->load_error);
    visit->load_error = lesson_load(&visit->lesson, &error) ? NULL : g_strdup(error->message);
}

Visit *visit_new(const char *path, Worker *worker, GHashTable *memories) {
    Visit *visit = g_new0(Visit, 1);
    lesson_init(&visit->lesson, path);
    visit->worker = worker;
    visit->audience.seed = SEED_OF_NO_STUDENT;
    visit->memories = memories ? g_hash_table_ref(memories) : memories_new();
    visit->page = &BLANK_PAGE;
    load(visit);
    if (!visit->lesson.outline)
        visit->lesson.outline = outline_broken(visit->lesson.file, NULL);
    return visit;
}

static void drop_job(Visit *visit) {
    if (visit->job)
        worker_cancel(visit->worker);
    g_clear_pointer(&visit->job, json_decref);
}

static void set_page(Visit *visit, const Page *page) {
    if (visit->page != &BLANK_PAGE)
        decoded_free(visit->page);
    visit->page = page;
}

static bool is_whole(const Visit *visit) {
    return visit->page != &BLANK_PAGE && !visit->job;
}

static void drop_page(Visit *visit) {
    set_page(visit, &BLANK_PAGE);
    g_clear_pointer(&visit->widget, widget_free);
    g_clear_pointer(&visit->asked, widget_free);
}

bool visit_drop_unreadable(Visit *visit) {
    if (!visit->refused || !visit->memory->readable)
        return false;
    memory_set_inputs(visit->memory, visit->memory->readable);
    decoded_free(g_steal_pointer(&visit->refused));
    return true;
}

static void leave_step(Visit *visit) {
    visit_drop_unreadable(visit);
    if (is_whole(visit))
        visit->memory->last_stage = visit_stage_count(visit) - 1;
}

void visit_leave(Visit *visit) {
    leave_step(visit);
    drop_job(visit);
    drop_page(visit);
}

void visit_free(Visit *visit) {
    if (!visit)
        return;
    visit_leave(visit);
    decoded_free(visit->refused);
    g_hash_table_unref(visit->memories);
    lesson_clear(&visit->lesson);
    g_free(visit->error);
    g_free(visit->load_error);
    g_free(visit);
}

static const Page *ask_for_page(Visit *visit, PageRequest request, GError **error) {
    const StepMemory *memory = visit->memory;
    const Marking *marking = visit->marking;
    OwnKernel own = {memory->own_file, memory->own_revision, .own_copy = true};
    if (marking && marking->kernel)
        own = (OwnKernel){"kernel.cu", .own_copy = true, .text = marking->kernel};
    request.cases = marking ? &marking->cases : NULL;
    request.step = visit->step + 1;
    request.stage = visit->stage + 1;
    request.seed = visit->audience.seed;
    request.inputs = memory->inputs;
    request.answer = memory->answer;
    request.own_copy = own.file ? &own : NULL;
    request.handed_in = memory->handed_in;
    request.revealed = memory->revealed;
    request.recalled = memory->recalled;
    request.gave_up = memory->gave_up;
    request.missed = memory->missed;
    request.trials = visit->trials;
    request.on_paper = visit->on_paper;
    request.moment = visit->moment;
    g_autoptr(json_t) sent = encode(&page_request_codec, &request);
    g_autoptr(json_t) reply = lesson_page(&visit->lesson, visit->step, sent, error);
    const Page *page = reply ? decode(&page_codec, reply, error) : NULL;
    if (reply && !page)
        g_prefix_error(error, "%s:%d: ", visit_step(visit)->file, visit_step(visit)->line);
    return page;
}

// A try is a verdict on an answer that was handed in, or any other way of coming right. An answer
// that is recalled is only a number, whose option may have been edited since it was chosen.
static void note_verdict(StepMemory *memory, const Page *page) {
    AnswerVerdict verdict = page->question ? page->question->verdict : VERDICT_NONE;
    bool found = verdict == VERDICT_RIGHT && !memory->revealed && !memory->gave_up;
    if (found || (memory->handed_in && verdict != VERDICT_NONE)) {
        memory->news.verdict = verdict;
        memory->news.way = page->question->way;
        bool chose = page->question->options.count > 0 && !memory->recalled;
        g_free(memory->news.option);
        memory->news.option = chose ? g_strdup(page->question->answered) : NULL;
        json_decref(memory->news.inputs);
        memory->news.inputs = json_incref((json_t *)page->question->inputs);
    }
    memory->handed_in &= verdict == VERDICT_NONE && page->job;
}

int visit_question_stage(const Visit *visit) {
    return MAX(visit_step(visit)->stages - 1, 0);
}

bool visit_is_early(const Visit *visit) {
    return !visit->memory->revealed && visit->stage < visit_question_stage(visit);
}

// A picture that cannot be drawn is left out, since the lesson did not ask for it here.
static void load_asked(Visit *visit, const Page *page) {
    const Asked *asked = page->asked;
    if (asked && asked->view && !json_equal(asked->view, page->view))
        widget_load(&visit->asked, asked->view, NULL);
    else
        g_clear_pointer(&visit->asked, widget_free);
}

// Takes over `page`.
static bool take_page(Visit *visit, const Page *page, GError **error) {
    StepMemory *memory = visit->memory;
    memory_set_inputs(memory, page->inputs);
    if (g_strcmp0(memory->answer, page->answer) != 0)
        memory_set_answer(memory, page->answer);
    if (page->unreadable) {
        visit->refused = page;
        return true;
    }
    memory_keep_inputs(memory, &memory->readable);
    if (page->inputs_replaced) // its cursor belongs to the old inputs
        g_clear_pointer(&visit->widget, widget_free);
    bool drawable = !page->view || widget_load(&visit->widget, page->view, error);
    if (drawable) {
        note_verdict(memory, page);
        load_asked(visit, page);
    }
    if (memory->revealed != page->revealed)
        visit->stage = page->revealed ? 0 : visit_question_stage(visit);
    memory->revealed = page->revealed;
    if (drawable)
        set_page(visit, page);
    else
        decoded_free(page);
    return drawable;
}

static bool start_job(Visit *visit, const json_t *job, GError **error) {
    if (json_equal(job, visit->job))
        return true;
    drop_job(visit);
    if (!job || !visit->worker)
        return true;
    if (++visit->job_count > JOB_LIMIT)
        return fail(error, _("%s: a page may run at most %d kernels"), visit->lesson.file,
                    JOB_LIMIT);
    if (!worker_submit(visit->worker, job, visit->lesson.folder, error))
        return false;
    visit->job = json_incref((json_t *)job);
    return true;
}

static void try_page(Visit *visit, PageRequest request) {
    g_autoptr(GError) error = NULL;
    g_clear_pointer(&visit->error, g_free);
    decoded_free(g_steal_pointer(&visit->refused));
    const Page *page = ask_for_page(visit, request, &error);
    if (page && take_page(visit, page, &error) && start_job(visit, page->job, &error))
        return;
    drop_job(visit);
    visit->error = g_strdup(error->message);
}

// An answer from an earlier sitting may be for an earlier version of the lesson, and then the
// question is asked afresh. The student's own kernel stays, right or wrong.
static void make_page(Visit *visit, PageRequest request) {
    StepMemory *memory = visit->memory;
    if (memory->gave_up && visit_step(visit)->asks && visit_withholds(visit))
        memory_clear(memory); // it was shown by a version of the lesson that allowed that
    bool recalling = memory->recalled && !visit_is_early(visit);
    if (recalling && memory->gave_up && !request.outcome)
        request.event = EVENT_REVEAL;
    try_page(visit, request);
    if (!recalling || memory->own_file || visit->job)
        return;
    memory->recalled = false;
    if (memory->revealed && !visit->error)
        return;
    memory_clear(memory);
    drop_page(visit);
    visit->stage = visit_question_stage(visit);
    try_page(visit, (PageRequest){0});
}

void visit_refresh(Visit *visit, PageRequest request) {
    if (visit_step_count(visit) == 0)
        return;
    bool was_whole = is_whole(visit);
    visit->job_count = 0;
    visit->memory->recalled &= request.event == EVENT_NONE;
    make_page(visit, request);
    if (was_whole)
        visit_poll(visit, GRACE_MS);
}

static void refresh(Visit *visit) {
    visit_refresh(visit, (PageRequest){0});
}

static void recall_step(Visit *visit, int step) {
    visit->step = CLAMP(step, 0, MAX(visit_step_count(visit) - 1, 0));
    visit->memory = memories_get(visit->memories, visit_step(visit)->name);
}

// On the way to an earlier stage, the answer is put aside until the question comes again.
static void set_stage(Visit *visit, int stage) {
    StepMemory *memory = visit->memory;
    if (memory->revealed && stage < visit_question_stage(visit)) {
        memory->revealed = false;
        memory->recalled = true;
    }
    visit->stage = memory->revealed ? 0 : MIN(stage, visit_question_stage(visit));
    refresh(visit);
}

static void change_step(Visit *visit, int step) {
    leave_step(visit); // the next page may want the very kernel that is running
    drop_page(visit);
    recall_step(visit, step);
}

void visit_go_to_stage(Visit *visit, int step, int stage) {
    change_step(visit, step);
    set_stage(visit, stage);
}

void visit_go(Visit *visit, int step) {
    change_step(visit, step);
    set_stage(visit, visit->memory->revealed || visit->memory->recalled ? LAST_STAGE : 0);
}

void visit_deal(Visit *visit, Deal deal) {
    g_autoptr(GError) error = NULL;
    visit_leave(visit);
    g_hash_table_remove_all(visit->memories);
    g_free(visit->load_error);
    visit->load_error = lesson_deal(&visit->lesson, deal, &error) ? NULL : g_strdup(error->message);
    visit_go(visit, 0);
}

void visit_go_to_end(Visit *visit, int step) {
    visit_go_to_stage(visit, step, LAST_STAGE);
    int last = MAX(visit_stage_count(visit) - 1, visit->job ? visit->memory->last_stage : 0);
    if (last > visit->stage) {
        visit->stage = last;
        refresh(visit);
    }
}

// An input that nobody has touched follows its default, which the author may just have edited.
static void forget_defaults(Visit *visit) {
    for (int index = 0; index < visit_step_count(visit); index++) {
        const StepOutline *step = &visit->lesson.outline->steps.items[index];
        StepMemory *memory = g_hash_table_lookup(visit->memories, step->name);
        for (int i = 0; memory && i < step->inputs.count; i++) {
            const StepInput *input = &step->inputs.items[i];
            if (json_equal(json_object_get(memory->inputs, input->name), input->preset))
                json_object_del(memory->inputs, input->name);
        }
    }
}

void visit_reload(Visit *visit) {
    g_autofree char *name = g_strdup(visit_step(visit)->name);
    g_autodecoded LessonOutline *old = decode(&lesson_outline_codec, visit->lesson.described, NULL);
    forget_defaults(visit);
    load(visit);
    drop_job(visit);
    int step = outline_find_step(visit->lesson.outline, name);
    if (step < 0) {
        step = visit->step = CLAMP(visit->step, 0, MAX(visit_step_count(visit) - 1, 0));
        const char *now = visit_step(visit)->name;
        if (old && outline_find_step(old, now) >= 0) {
            visit_go(visit, step);
            return;
        }
        memories_rename(visit->memories, name, now); // a new name in its place: it was retitled
    }
    recall_step(visit, step);
    refresh(visit);
}

int visit_step_count(const Visit *visit) {
    return visit->lesson.outline->steps.count;
}

const StepOutline *visit_step(const Visit *visit) {
    static const StepOutline blank = {.name = "", .title = ""};
    return visit->step < visit_step_count(visit) ? &visit->lesson.outline->steps.items[visit->step]
                                                 : &blank;
}

const char *visit_error(const Visit *visit) {
    return visit->load_error ? visit->load_error : visit->error;
}

const UnreadableInput *visit_unreadable(const Visit *visit) {
    return visit->refused ? visit->refused->unreadable : NULL;
}

char *visit_trouble(const Visit *visit) {
    const UnreadableInput *input = visit_unreadable(visit);
    if (visit_error(visit) || !input)
        return g_strdup(visit_error(visit));
    return g_strdup_printf(_("the input %s cannot be read: %s"), input->name, input->message);
}

const char *visit_text(const Visit *visit) {
    int count = visit->page->texts.count;
    return count > 0 ? visit->page->texts.items[MIN(visit->stage, count - 1)] : "";
}

char *visit_all_text(const Visit *visit) {
    const Asked *asked = visit->page->asked;
    const Question *question = visit_question(visit);
    return g_strjoin("\n\n", asked ? asked->text : "", visit_text(visit),
                     question ? question->prompt : NULL, NULL);
}

Widget *visit_picture(const Visit *visit) {
    return visit->page->view ? visit->widget : NULL;
}

int visit_picture_stage(const Visit *visit) {
    return visit->page->settled ? LAST_STAGE : visit->stage;
}

const Question *visit_question(const Visit *visit) {
    return visit->page->question;
}

const char *visit_slip(const Visit *visit) {
    bool missed = visit->one_try && visit->page->revealed && visit->memory->missed;
    return missed && visit_question(visit) ? visit_question(visit)->why : NULL;
}

int visit_stage_count(const Visit *visit) {
    int drawn = visit->page->settled ? 1 : widget_stage_count(visit_picture(visit));
    return MAX(visit->page->stages, drawn);
}

static void deliver(Visit *visit, JobOutcome outcome) {
    g_clear_pointer(&visit->job, json_decref);
    make_page(visit, (PageRequest){.outcome = &outcome});
}

bool visit_poll(Visit *visit, int timeout_ms) {
    gint64 deadline = g_get_monotonic_time() / 1000 + timeout_ms;
    bool changed = false;
    for (int left = timeout_ms; visit->job && left >= 0;
         left = (int)(deadline - g_get_monotonic_time() / 1000)) {
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) result = NULL;
        WorkerStatus status = worker_poll(visit->worker, left, &result, &error);
        if (status == WORKER_BUSY)
            break;
        deliver(visit, (JobOutcome){result, error ? error->message : NULL});
        changed = true;
    }
    return changed;
}

void visit_settle(Visit *visit) {
    while (visit->job)
        visit_poll(visit, 200);
}

void visit_cancel(Visit *visit) {
    if (!visit->job)
        return;
    worker_cancel(visit->worker);
    visit->memory->handed_in = false; // it is no wrong answer
    deliver(visit, (JobOutcome){.failure = _("Cancelled.")});
}
