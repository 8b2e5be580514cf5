// Moving within a step: through its stages, to its answer, and back.
#include "tui/visit/visit.h"

// A blank page has no inputs.
static bool can_reveal(const Visit *visit) {
    return visit_step(visit)->reveals && !visit->memory->revealed && !visit_is_early(visit) &&
           visit->page->inputs;
}

static void reveal(Visit *visit) {
    const Question *question = visit_question(visit);
    bool wrong = question && question->verdict == VERDICT_WRONG;
    visit_drop_unreadable(visit);
    memory_give_up(visit->memory, wrong ? visit->memory->answer : NULL);
    visit->memory->news.gave_up = true;
    visit_refresh(visit, (PageRequest){.event = EVENT_REVEAL});
}

// The page on screen may have been made for the readable start of what was typed.
static void restore_inputs(Visit *visit) {
    if (visit_drop_unreadable(visit))
        visit_refresh(visit, (PageRequest){0});
}

// An explanation with no question before it is simply the next stage.
bool visit_advance(Visit *visit) {
    restore_inputs(visit);
    if (visit->stage + 1 < visit_stage_count(visit)) {
        visit->stage++;
        visit_refresh(visit, (PageRequest){0});
    } else if (can_reveal(visit) && !visit_step(visit)->asks && !visit->memory->gave_up) {
        reveal(visit);
    } else {
        return false;
    }
    return true;
}

bool visit_retreat(Visit *visit) {
    restore_inputs(visit);
    visit->stage = MIN(visit->stage, visit_stage_count(visit) - 1);
    if (visit->stage > 0) {
        visit->stage--;
        visit_refresh(visit, (PageRequest){0});
    } else if (visit->memory->revealed && visit_question_stage(visit) > 0) {
        visit_go_to_stage(visit, visit->step, visit_question_stage(visit) - 1);
    } else {
        return false;
    }
    return true;
}

bool visit_is_open(const Visit *visit) {
    return visit_step(visit)->asks && can_reveal(visit);
}

bool visit_withholds(const Visit *visit) {
    return visit->lesson.outline->withholds && !visit->audience.has_key;
}

bool visit_reveal(Visit *visit) {
    bool allowed = visit_is_open(visit) && !visit_withholds(visit);
    if (allowed)
        reveal(visit);
    return allowed;
}

// A solution that does not work leaves `gave_up` set, and is not tried again.
bool visit_advance_or_reveal(Visit *visit) {
    return visit_advance(visit) || (!visit->memory->gave_up && visit_reveal(visit));
}

void visit_take_back(Visit *visit) {
    StepMemory *memory = visit->memory;
    g_autoptr(json_t) unsolved = g_steal_pointer(&memory->unsolved);
    memory->revealed = memory->gave_up = false;
    memory_set_answer(memory, NULL);
    visit->stage = visit_question_stage(visit);
    visit_refresh(visit, (PageRequest){.event = EVENT_TAKE_BACK, .unsolved = unsolved});
    if (visit->stage + 1 < visit_stage_count(visit) && !memory->revealed) {
        visit->stage = visit_stage_count(visit) - 1;
        visit_refresh(visit, (PageRequest){0});
    }
}
