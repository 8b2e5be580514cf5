#include "tui/grading/marker.h"

#include "kernels/base/language.h"
#include "kernels/compile/compiler.h"
#include "kernels/worker/messages.h"
#include "lua/comments.h"
#include "tui/draw/prose.h"
#include "tui/term/editor.h"
#include "tui/visit/visit.h"

enum { ANSWER_SHOWN = 80, REASON_SHOWN = 300, POLL_MS = 200 };
// The time for one student's kernels. An honest one takes a second or two.
enum { SECONDS_TO_SPARE = 90, SECONDS_FOR_A_KERNEL = 10 };

typedef struct {
    const Exam *exam;
    Worker *worker;
    Audience student;
    Marking marking;
    Visit *visit; // of the question's lesson
    const ExamQuestion *question;
    bool other_edition; // the student's copy of its lesson is not ours
    gint64 time_left;   // for the student's kernels, in microseconds
    bool has_nvcc_too;  // kernels are compiled with clang, and nvcc can give a second opinion
    bool did_not_run;   // a kernel for this question
} Marker;

// What the question is like before anything is answered.
typedef struct {
    json_t *inputs;
    const char *starter; // NULL unless it asks for a kernel
    bool is_goal, has_options;
} Blank;

static const char *kept(const char *text, int most) {
    g_autofree char *tidy = text ? hand_in_tidy(text, most) : NULL;
    return tidy && *tidy ? g_intern_string(tidy) : NULL;
}

// A reason is one line, so a compiler's quoted source and the ^ below it are left out. So is the
// advice on a missing header, with which a grader could let a kernel include the solution.
static const char *kept_reason(const char *text) {
    g_autoptr(GRegex) clutter = g_regex_new(
        "\\n.*\\n[ |~]*\\^.*(\\n +\\S.*)?|\\n\\d+ errors? (generated|detected).*|\\n.*-I(?![A-Za-z]).*",
        0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(text ?: "", -1);
    g_autofree char *brief = g_regex_replace_literal(clutter, valid, -1, 0, "", 0, NULL);
    return kept(brief, REASON_SHOWN);
}

static Visit *open_lesson(Marker *marker) {
    const ExamLesson *lesson = &marker->exam->lessons.items[marker->question->lesson];
    Visit *visit = visit_new(lesson->entry->path, marker->worker, NULL);
    visit->audience = marker->student;
    visit->marking = &marker->marking;
    return visit;
}

// The page may still be waiting for a kernel afterwards.
static void put(const Marker *marker, Visit *visit, const HandedTry *given) {
    StepMemory *memory = memories_get(visit->memories, marker->question->outline->name);
    visit_leave(visit);
    memory_clear(memory);
    if (given) {
        memory_set_inputs(memory, given->inputs);
        memory_set_answer(memory, given->answer);
        memory->handed_in = true;
    }
    visit_go_to_stage(visit, marker->question->step, G_MAXINT);
}

static MarkedTry read_verdict(Visit *visit) {
    visit_settle(visit);
    g_autofree char *trouble = visit_trouble(visit);
    const Question *question = visit_question(visit);
    const char *failure = trouble ?: visit->page->failure;
    if (trouble || !question)
        return (MarkedTry){visit_unreadable(visit) ? VERDICT_WRONG : VERDICT_NONE,
                           .reason = kept_reason(failure)};
    g_autofree char *answered = prose_plain(question->answered ?: ""),
                    *why = prose_plain(question->why ?: "");
    return (MarkedTry){question->verdict, kept(answered, ANSWER_SHOWN),
                       .reason = kept_reason(failure ?: why)};
}

// Only what the player could have sent: the step's own inputs, and text unless it is a state.
static json_t *allowed_inputs(const StepOutline *step, const json_t *claimed) {
    json_t *inputs = json_object();
    for (int i = 0; i < step->inputs.count; i++) {
        const StepInput *input = &step->inputs.items[i];
        json_t *value = json_object_get(claimed, input->name);
        if (input->kind == INPUT_STATE ? value && !json_is_null(value) : json_is_string(value))
            json_object_set(inputs, input->name, value);
    }
    return inputs;
}

// As "x = 2, n = 3", or NULL if none is changed.
static const char *changed_inputs(json_t *inputs, const Blank *blank) {
    g_autoptr(GString) list = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach (inputs, name, value) {
        g_autofree char *written = json_dumps(value, JSON_ENCODE_ANY);
        if (!json_equal(value, json_object_get(blank->inputs, name)))
            g_string_append_printf(list_next(list), "%s = %s", name,
                                   json_string_value(value) ?: written);
    }
    return kept(list->str, ANSWER_SHOWN);
}

// A number may be typed with a word or a unit that only its own language reads.
static MarkedTry mark_in_own_language(Marker *marker, const HandedTry *given) {
    const char *ours = language_code(), *theirs = given->language ?: "en";
    if (g_str_equal(ours, theirs) || !language_set(theirs, NULL))
        return (MarkedTry){0};
    g_autoptr(Visit) visit = open_lesson(marker);
    put(marker, visit, given);
    MarkedTry marked = read_verdict(visit);
    language_set(ours, NULL);
    return marked;
}

// The number that an option with these words has in our lesson, in this language; or 0.
static int find_option(Marker *marker, const HandedTry *given, const char *language) {
    const char *ours = language_code();
    bool foreign = !g_str_equal(ours, language);
    if (foreign && !language_set(language, NULL))
        return 0;
    g_autoptr(Visit) translated = foreign ? open_lesson(marker) : NULL;
    Visit *visit = translated ?: marker->visit;
    put(marker, visit, &(HandedTry){.inputs = given->inputs});
    visit_settle(visit);
    const Question *question = visit_question(visit);
    g_autofree char *chosen = hand_in_tidy(given->option, G_MAXINT);
    int found = 0;
    for (int number = 1; question && number <= question->options.count; number++) {
        g_autofree char *words = hand_in_tidy(question->options.items[number - 1], G_MAXINT);
        if (g_str_equal(words, chosen) && (!found || number == g_ascii_digit_value(*given->answer)))
            found = number;
    }
    if (foreign)
        language_set(ours, NULL);
    return found;
}

// Our options may be in another order, or in other words. Gives the reason if it cannot tell which
// one was chosen. The student saw English where their copy had no translation.
static const char *renumber(Marker *marker, const Blank *blank, HandedTry *given) {
    if (!given->option)
        return blank->has_options && marker->other_edition
                   ? _("The file has only the option's number, which may mean another option in your copy. Grade it with the lesson that the student had.")
                   : NULL;
    int number = given->language ? find_option(marker, given, given->language) : 0;
    number = number ?: find_option(marker, given, "en");
    g_autofree char *text =
        number ? g_strdup_printf("%d", number)
               : g_strdup_printf(
                     _("This copy of the lesson does not have the option that was chosen: \"%s\"."),
                     kept(given->option, ANSWER_SHOWN) ?: "");
    if (!number)
        return g_intern_string(text);
    given->answer = g_intern_string(text);
    return NULL;
}

static MarkedTry mark_try(Marker *marker, const Blank *blank, const HandedTry *claimed) {
    if (claimed->answer && g_utf8_strlen(claimed->answer, -1) > EDITOR_LIMIT)
        return (MarkedTry){VERDICT_WRONG, .reason = _("The answer is longer than can be typed.")};
    g_autoptr(json_t) inputs = allowed_inputs(marker->question->outline, claimed->inputs);
    const char *changed = changed_inputs(inputs, blank);
    bool fixed = !blank->is_goal && (blank->starter || marker->visit->lesson.outline->assignment);
    HandedTry given = *claimed;
    given.inputs = fixed ? NULL : inputs;
    const char *doubt = given.answer ? renumber(marker, blank, &given) : NULL;
    if (doubt)
        return (MarkedTry){VERDICT_NONE, kept(given.option ?: given.answer, ANSWER_SHOWN),
                           .reason = doubt};
    put(marker, marker->visit, &given);
    MarkedTry marked = read_verdict(marker->visit);
    const Question *question = visit_question(marker->visit);
    if (question && question->could_not_run) // a candidate is the course's own kernel
        marked.verdict = VERDICT_NONE;
    else if (question && !visit_error(marker->visit) && marked.verdict == VERDICT_NONE) {
        MarkedTry again = mark_in_own_language(marker, &given);
        marked = again.verdict != VERDICT_NONE ? again : marked;
        marked.verdict = MAX(marked.verdict, VERDICT_WRONG);
    }
    if (blank->is_goal)
        marked.answer = changed;
    else if (!fixed || marked.verdict != VERDICT_RIGHT)
        marked.inputs = changed;
    marked.answer = marked.answer ?: kept(claimed->answer, ANSWER_SHOWN);
    return marked;
}

static bool could_not_run(const Visit *visit) {
    return visit->page->failure || (visit_question(visit) && visit_question(visit)->could_not_run);
}

// The limits that make a kernel wrong count its work. Time on the clock may be the fault of a busy
// machine, so it gives no verdict, and runs out here before the worker's does.
static MarkedTry judge(Marker *marker, const char *kernel) {
    Visit *visit = marker->visit;
    gint64 start = g_get_monotonic_time();
    gint64 deadline =
        start + MIN(marker->time_left, (gint64)(WORKER_PATIENCE - 2) * G_USEC_PER_SEC);
    marker->marking.kernel = kernel;
    put(marker, visit, &(HandedTry){0});
    while (visit->job && g_get_monotonic_time() < deadline)
        visit_poll(visit, POLL_MS);
    marker->time_left -= g_get_monotonic_time() - start;
    MarkedTry marked = {VERDICT_NONE, .reason = _("Judging it took too long, and was stopped.")};
    if (visit->job)
        visit_leave(visit);
    else
        marked = read_verdict(visit);
    marker->marking.kernel = NULL;
    return marked;
}

// A kernel that cannot be compiled or run is at fault only if the starter can be.
static MarkedTry mark_kernel(Marker *marker, const Blank *blank, const char *kernel) {
    marker->time_left = MAX(marker->time_left, 0) + (gint64)SECONDS_FOR_A_KERNEL * G_USEC_PER_SEC;
    MarkedTry marked = judge(marker, kernel);
    if (!could_not_run(marker->visit))
        return marked;
    marker->did_not_run = true;
    MarkedTry control = judge(marker, blank->starter);
    return could_not_run(marker->visit) ? (MarkedTry){VERDICT_NONE, .reason = control.reason}
                                        : marked;
}

// Today's file comes first, and then the one that once passed.
static void mark_kernels(Marker *marker, const Blank *blank, const HandedStep *step,
                         Marked *marked) {
    const char *const kernels[] = {step->kernel, step->earlier_kernel};
    for (size_t i = 0; i < G_N_ELEMENTS(kernels) && marked->last.verdict != VERDICT_RIGHT; i++) {
        if (!kernels[i] || comments_alone_differ(kernels[i], blank->starter))
            continue;
        MarkedTry judged = mark_kernel(marker, blank, kernels[i]);
        if (judged.verdict == VERDICT_RIGHT && i > 0)
            judged.reason = _(
                "The file does not pass as it is now. The last version that passed is what counts.");
        if (!marked->wrote_kernel || judged.verdict == VERDICT_RIGHT) {
            marked->first = marked->last = judged;
            marked->by_earlier_kernel = i > 0;
        }
        marked->wrote_kernel = true;
    }
    if (step->kernel && !marked->wrote_kernel)
        marked->last.reason = _("The kernel's file is still the starter. Were the edits saved?");
}

static Outcome outcome_of(const Marked *marked, const HandedStep *step, bool tried, bool picked) {
    if (marked->last.verdict == VERDICT_RIGHT)
        return step->reveals > 0                        ? OUTCOME_AFTER_REVEAL
               : picked                                 ? OUTCOME_PICKED
               : marked->first.verdict == VERDICT_RIGHT ? OUTCOME_RIGHT
                                                        : OUTCOME_RIGHT_LATER;
    return step->reveals > 0                       ? OUTCOME_REVEALED
           : !tried                                ? OUTCOME_UNANSWERED
           : marked->last.verdict == VERDICT_WRONG ? OUTCOME_WRONG
                                                   : OUTCOME_UNDECIDED;
}

// A goal or a kernel is found by trial, so only a typed or chosen answer has a first try.
static Marked mark_posed(Marker *marker, const Blank *blank, const HandedStep *step) {
    Marked marked = {.tries = step->tries, .hints = step->hints};
    if (blank->starter)
        mark_kernels(marker, blank, step, &marked);
    bool answered =
        step->last && (blank->is_goal ? step->last->inputs != NULL : step->last->answer != NULL);
    bool picked = false;
    if (answered && marked.last.verdict != VERDICT_RIGHT) {
        MarkedTry last = mark_try(marker, blank, step->last);
        picked = blank->starter && last.verdict == VERDICT_RIGHT;
        if (picked || !marked.wrote_kernel) {
            bool missed = !blank->is_goal && step->first && step->first->answer;
            marked.first = missed ? mark_try(marker, blank, step->first) : last;
            marked.last = last;
        }
    }
    marked.outcome = outcome_of(&marked, step, answered || marked.wrote_kernel, picked);
    return marked;
}

static Marked mark_step(Marker *marker, const HandedStep *step) {
    put(marker, marker->visit, NULL);
    MarkedTry unanswered = read_verdict(marker->visit);
    const Question *question = visit_question(marker->visit);
    if (!question)
        return (Marked){OUTCOME_UNDECIDED, .last.reason = unanswered.reason};
    g_autoptr(json_t) inputs = json_incref((json_t *)question->inputs);
    Blank blank = {inputs, g_intern_string(question->starter), question->keys.count == 0,
                   question->options.count > 0};
    return mark_posed(marker, &blank, step);
}

// The student may have worked with nvcc, which takes more of CUDA and gives other counts.
static Marked mark_question(Marker *marker, const HandedStep *step) {
    marker->did_not_run = false;
    Marked marked = mark_step(marker, step);
    bool doubted = marked.wrote_kernel && marked.outcome != OUTCOME_RIGHT &&
                   (marker->did_not_run || step->once_passed);
    if (!doubted || !marker->has_nvcc_too)
        return marked;
    g_setenv("FPLAB_COMPILER", "nvcc", true);
    g_autoptr(Worker) worker = worker_new();
    Marker second = *marker;
    second.worker = worker;
    second.visit = open_lesson(&second);
    Marked again = mark_step(&second, step);
    visit_free(second.visit);
    marker->time_left = second.time_left;
    g_setenv("FPLAB_COMPILER", "clang", true);
    return marker->did_not_run || again.outcome < marked.outcome ? again : marked;
}

static bool compiler_is(CompilerKind kind) {
    g_auto(Compiler) compiler = {0};
    return compiler_find(&compiler, NULL) && compiler.kind == kind;
}

// clang takes half the time. True when it has taken nvcc's place, which a user's own choice
// prevents.
static bool prefer_clang(void) {
    g_autofree char *clang = compiler_locate(COMPILER_CLANG);
    if (!clang || !compiler_is(COMPILER_NVCC))
        return false;
    g_setenv("FPLAB_COMPILER", "clang", false);
    return compiler_is(COMPILER_CLANG);
}

json_t *marker_mark(const Student *student, const Exam *exam, int64_t cases) {
    g_autoptr(Worker) worker = worker_new();
    Marker marker = {exam,
                     worker,
                     {student->file.hand_in->seed, false},
                     {cases, NULL},
                     .time_left = (gint64)SECONDS_TO_SPARE * G_USEC_PER_SEC,
                     .has_nvcc_too = prefer_clang()};
    g_autofree Marked *all = g_new(Marked, exam->questions.count);
    for (int i = 0; i < exam->questions.count; i++) {
        const HandedStep *step = student_step(student, exam, i);
        if (marker.visit && marker.question->lesson != exam->questions.items[i].lesson)
            g_clear_pointer(&marker.visit, visit_free);
        marker.question = &exam->questions.items[i];
        marker.other_edition =
            student_has_other_edition(student, &exam->lessons.items[marker.question->lesson]);
        if (step && !marker.visit)
            marker.visit = open_lesson(&marker);
        all[i] = step ? mark_question(&marker, step) : (Marked){.outcome = OUTCOME_UNANSWERED};
    }
    visit_free(marker.visit);
    return encode(&marks_codec, &(Marks){all, exam->questions.count});
}
