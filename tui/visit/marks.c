#include "tui/visit/marks.h"

#include "tui/progress/schedule.h"
#include "tui/visit/actions.h"

const MarkLook MARK_LOOKS[MARK_COUNT] = {
    [MARK_RIGHT] = {"✓", STYLE_GOOD, N_("right"), "right"},
    [MARK_RIGHT_LATER] = {"~", STYLE_GOOD, N_("right on retry"), "right-later"},
    [MARK_WRONG] = {"✗", STYLE_BAD, N_("wrong"), "wrong"},
    [MARK_REVEALED] = {"!", STYLE_WARN, N_("revealed"), "revealed"},
    [MARK_SKIPPED] = {"?", STYLE_WARN, N_("skipped"), "skipped"},
    [MARK_READ] = {"●", STYLE_ACCENT, NC_("a step that was seen", "read"), "read"},
    [MARK_UNSEEN] = {"○", STYLE_DIM, N_("unseen"), "unseen"},
};

// A goal or a kernel is found by trial, so a failure that has no `answer` is no miss.
Mark mark_of(const StepOutline *step, const StepRecord *record) {
    if (!step->asks)
        return record->seen ? MARK_READ : MARK_UNSEEN;
    bool missed = record->first && !record->first->right && record->first->answer;
    if (record->solved)
        return missed || record->reveals > 0 ? MARK_RIGHT_LATER : MARK_RIGHT;
    return record->revealed    ? MARK_REVEALED
           : record->tries > 0 ? MARK_WRONG
           : record->seen      ? MARK_SKIPPED
                               : MARK_UNSEEN;
}

static bool same_attempt(const Attempt *old, const Attempt *now) {
    return old && g_strcmp0(old->answer, now->answer) == 0 && old->right == now->right &&
           old->way == now->way &&
           (old->inputs == now->inputs || json_equal(old->inputs, now->inputs));
}

// The same answer twice running is one try, but each save of a kernel is another.
static void add_try(StepRecord *record, const Attempt *attempt) {
    bool repeated = same_attempt(record->last, attempt);
    if (!record->solved && (!repeated || attempt->way == WAY_OWN) && record->tries++ == 0)
        record->first = attempt;
    if ((!repeated || attempt->option) && (attempt->right || !record->solved))
        record->last = attempt;
    if (attempt->right) {
        record->solved = true;
        record->solved_by = MAX(record->solved_by, attempt->way);
    }
}

bool marks_missed(const Visit *visit) {
    const StepMemory *memory = visit->memory;
    return visit_step(visit)->asks &&
           (memory->news.gave_up || (memory->news.verdict == VERDICT_WRONG && memory->answer));
}

void marks_record(Progress *progress, RecordKey key, Visit *visit, int64_t now) {
    StepMemory *memory = visit->memory;
    bool tried = memory->news.verdict != VERDICT_NONE;
    if (tried || memory->news.gave_up)
        progress_refresh(progress);
    StepRecord record = *record_step(progress_student(progress), key);
    record.seen = true;
    record.revealed |= memory->news.gave_up && visit_step(visit)->asks;
    bool counting = !record.solved && visit_step(visit)->asks;
    if (counting)
        record.hints = MAX(record.hints, MIN(memory->hints, step_hint_count(visit)));
    Attempt attempt = {.answer = memory->answer,
                       .option = memory->news.option,
                       .inputs = memory->news.inputs,
                       .language = g_str_equal(language_code(), "en") ? NULL : language_code(),
                       .right = memory->news.verdict == VERDICT_RIGHT,
                       .way = memory->news.way,
                       .hints = record.hints,
                       .reveals = record.reveals,
                       .time = now};
    if (tried)
        add_try(&record, &attempt);
    record.reveals += counting && memory->news.gave_up;
    Review tomorrow;
    if (marks_missed(visit)) {
        tomorrow = schedule_after_miss(now);
        record.review = &tomorrow;
    }
    progress_set_step(progress, key, &record);
    memory_clear_news(memory);
}

void marks_recall(const StepRecord *record, const char *copy, bool answers, StepMemory *memory) {
    const Attempt *last = record->last;
    bool chosen = record->solved && record->solved_by != WAY_OWN && last && last->way != WAY_OWN;
    if (copy && !(chosen && answers)) {
        memory_set_own_file(memory, copy);
    } else if (answers && last && last->right && last->way != WAY_OWN) {
        memory_set_answer(memory, last->answer);
        memory_set_inputs(memory, last->inputs);
    } else if (answers && record->revealed && !record->solved) {
        memory_set_inputs(memory, last ? last->inputs : NULL);
        memory_give_up(memory, last ? last->answer : NULL);
    } else {
        return;
    }
    memory->recalled = true;
}
