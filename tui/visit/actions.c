#include "tui/visit/actions.h"

#include "kernels/base/language.h"
#include "kernels/float/format.h"

const StepInput *step_input(const Visit *visit, int index) {
    const StepOutline *step = visit_step(visit);
    for (int i = 0; i < step->inputs.count; i++)
        if (step->inputs.items[i].kind != INPUT_STATE && index-- == 0)
            return &step->inputs.items[i];
    return NULL;
}

int step_input_of_kind(const Visit *visit, InputKind kind) {
    for (int i = 0; step_input(visit, i); i++)
        if (step_input(visit, i)->kind == kind)
            return i;
    return -1;
}

static const json_t *value_of(const Visit *visit, const StepInput *input) {
    const json_t *value = json_object_get(visit->memory->inputs, input->name);
    return value ? value : input->preset;
}

const char *step_input_text(const Visit *visit, const StepInput *input) {
    const char *text = json_string_value(value_of(visit, input));
    return text ? text : "";
}

const char *step_input_shown(const Visit *visit, const StepInput *input) {
    const char *text = step_input_text(visit, input);
    RoundMode mode;
    return input->kind == INPUT_ROUNDING && rounding_find(text, &mode, NULL) ? rounding_label(mode)
                                                                             : text;
}

const char *step_input_choice(const StepInput *input, int index) {
    if (input->choices.count > 0)
        return index < input->choices.count ? input->choices.items[index] : NULL;
    if (input->kind == INPUT_FORMAT && index < format_count())
        return format_at(index)->name;
    return input->kind == INPUT_ROUNDING && index < ROUND_MODE_COUNT ? rounding_name(index) : NULL;
}

bool step_inputs_changed(const Visit *visit) {
    const StepOutline *step = visit_step(visit);
    for (int i = 0; i < step->inputs.count; i++)
        if (!json_equal(value_of(visit, &step->inputs.items[i]), step->inputs.items[i].preset))
            return true;
    return false;
}

static void changed(Visit *visit) {
    visit_refresh(visit, (PageRequest){.event = EVENT_CHANGE});
}

void step_set_input(Visit *visit, const char *name, const char *text) {
    json_object_set_new(visit->memory->inputs, name, data_from_text(text));
    changed(visit);
}

void step_begin_typing(Visit *visit) {
    if (!visit_unreadable(visit))
        memory_keep_inputs(visit->memory, &visit->memory->untyped);
}

void step_type_input(Visit *visit, const char *name, const char *text) {
    StepMemory *memory = visit->memory;
    step_set_input(visit, name, text);
    if (visit_unreadable(visit) && memory->untyped) {
        json_decref(memory->readable);
        memory->readable = json_copy(memory->untyped);
    }
}

void step_nudge_input(Visit *visit, const StepInput *input, int by) {
    int count = 0, at = 0;
    for (; step_input_choice(input, count); count++)
        if (g_str_equal(step_input_choice(input, count), step_input_text(visit, input)))
            at = count;
    if (count > 0)
        step_set_input(visit, input->name, step_input_choice(input, (at + by + count) % count));
    else
        visit_refresh(visit, (PageRequest){.event = EVENT_NUDGE, .nudged = input->name, .by = by});
}

static void forget_answer(StepMemory *memory) {
    if (!memory->own_file || memory->revealed)
        memory_clear(memory);
}

void step_reset(Visit *visit) {
    StepMemory *memory = visit->memory;
    if (!step_inputs_changed(visit)) {
        visit->stage = memory->revealed ? visit_question_stage(visit) : visit->stage;
        forget_answer(memory);
    }
    memory_set_inputs(memory, NULL);
    g_clear_pointer(&visit->widget, widget_free);
    changed(visit);
    memory->gave_up &= memory->revealed;
}

void step_start_again(Visit *visit) {
    forget_answer(visit->memory);
    visit_go_to_stage(visit, visit->step, 0);
}

bool step_offers_key(const Visit *visit, int index) {
    for (int i = 0; i < visit->page->idle_keys.count; i++)
        if (visit->page->idle_keys.items[i] == index + 1)
            return false;
    return true;
}

bool step_lesson_key(Visit *visit, Key key) {
    const StepOutline *step = visit_step(visit);
    for (int i = 0; i < step->keys.count; i++) {
        if (step->keys.items[i].key.code == key.code) {
            visit_refresh(visit, (PageRequest){.event = EVENT_KEY, .key = i + 1});
            return true;
        }
    }
    return false;
}

bool step_picture_key(Visit *visit, Key key) {
    g_autoptr(json_t) changes = json_object();
    if (!widget_key(visit_picture(visit), key, changes))
        return false;
    if (json_object_size(changes) > 0) {
        json_object_update(visit->memory->inputs, changes);
        changed(visit);
    }
    return true;
}

bool step_show_moment(Visit *visit, int index) {
    const Moment *moment = &visit_step(visit)->moments.items[index];
    bool taken = true;
    visit->moment = index + 1;
    visit_refresh(visit, (PageRequest){.event = EVENT_MOMENT});
    visit_settle(visit);
    for (int i = 0; i < moment->keys.count && !visit_error(visit); i++) {
        Key key = moment->keys.items[i];
        taken &= step_lesson_key(visit, key) || step_picture_key(visit, key);
        visit_settle(visit);
    }
    visit->moment = 0;
    return taken;
}

void step_retry(Visit *visit) {
    visit_refresh(visit, (PageRequest){.event = EVENT_RETRY});
}

bool step_awaits(const Visit *visit, Action key) {
    return !visit->memory->revealed && question_takes(visit_question(visit), key);
}

bool step_takes_answers(const Visit *visit) {
    const Question *question = visit_question(visit);
    return question && question->keys.count > 0 && !visit->memory->revealed;
}

static void judge(Visit *visit, bool handed_in) {
    visit_drop_unreadable(visit);
    memory_set_draft(visit->memory, NULL);
    visit->memory->gave_up = visit->memory->recalled = false;
    visit->memory->handed_in = handed_in;
    visit_refresh(visit, (PageRequest){0});
}

void step_answer(Visit *visit, const char *answer) {
    memory_set_answer(visit->memory, answer);
    judge(visit, true);
    const Question *question = visit_question(visit);
    // A kernel is mended by trial, so it has as many tries as ever.
    if (visit->one_try && question && question->verdict == VERDICT_WRONG && !question->starter)
        visit_reveal(visit);
}

void step_hand_in_inputs(Visit *visit) {
    if (visit_is_open(visit) && visit_question(visit) && !step_takes_answers(visit) &&
        !visit_unreadable(visit) && step_inputs_changed(visit))
        judge(visit, true);
}

// An answer from before may still be on its way back, and a solution that failed blocks nothing.
bool step_holds_back(const Visit *visit) {
    const StepMemory *memory = visit->memory;
    return visit_is_open(visit) && !memory->gave_up && !(memory->recalled && visit->job);
}

const char *step_why_no_answer(const Visit *visit) {
    return visit_is_open(visit) && visit_withholds(visit)
               ? _("This assignment shows an answer only once you have found it.")
               : NULL;
}

bool step_give_up(Visit *visit) {
    step_hand_in_inputs(visit);
    return visit_reveal(visit);
}

char *step_worth(const Visit *visit) {
    const StepOutline *step = visit_step(visit);
    return visit->lesson.outline->assignment && step->asks ? points_text(step->hundredths) : NULL;
}

void step_answer_with_file(Visit *visit, const char *path, bool handed_in) {
    memory_set_own_file(visit->memory, path);
    judge(visit, handed_in);
}

bool step_hides_options(const Visit *visit) {
    return question_takes(visit_question(visit), ACTION_OPTIONS) && !visit->trials &&
           !visit->memory->asked_for_options && !visit->memory->answer;
}

bool step_solved(const Visit *visit) {
    const Question *question = visit_question(visit);
    return question && question->verdict == VERDICT_RIGHT && !visit->memory->gave_up;
}

int step_hint_count(const Visit *visit) {
    return visit_question(visit) ? visit_question(visit)->hints.count : 0;
}

const char *step_hint(const Visit *visit, int number) {
    return number > 0 && number <= step_hint_count(visit)
               ? visit_question(visit)->hints.items[number - 1]
               : NULL;
}

int step_next_hint(Visit *visit) {
    int count = step_hint_count(visit);
    return count > 0 ? visit->memory->hints++ % count + 1 : 0;
}
