#include "tui/visit/protocol.h"

static const Codec event_codec = ENUMERATION(PageEvent, "none", "change", "nudge", "key", "reveal",
                                             "take_back", "retry", "moment");
static const Codec own_kernel_codec =
    RECORD(OwnKernel, NULL, FIELD(OwnKernel, file), FIELD(OwnKernel, revision),
           FIELD(OwnKernel, own_copy), FIELD(OwnKernel, text));
static const Codec outcome_codec =
    RECORD(JobOutcome, NULL, FIELD(JobOutcome, result), FIELD(JobOutcome, failure));

const Codec page_request_codec =
    RECORD(PageRequest, NULL, FIELD(PageRequest, step), FIELD(PageRequest, stage),
           FIELD(PageRequest, seed), FIELD(PageRequest, inputs), FIELD(PageRequest, answer),
           FIELD_POINTER(PageRequest, own_copy, &own_kernel_codec), FIELD(PageRequest, handed_in),
           FIELD(PageRequest, revealed), FIELD(PageRequest, recalled), FIELD(PageRequest, gave_up),
           FIELD(PageRequest, missed), FIELD(PageRequest, trials), FIELD(PageRequest, on_paper),
           FIELD(PageRequest, moment), FIELD_POINTER(PageRequest, cases, &int64_codec),
           FIELD_OF(PageRequest, event, &event_codec), FIELD(PageRequest, nudged),
           FIELD(PageRequest, by), FIELD(PageRequest, key), FIELD(PageRequest, unsolved),
           FIELD_POINTER(PageRequest, outcome, &outcome_codec));

const Codec answer_verdict_codec = ENUMERATION(AnswerVerdict, "none", "wrong", "right");
static const Codec trial_codec = RECORD(
    AnswerTrial, NULL, FIELD(AnswerTrial, answer, .required = true), FIELD(AnswerTrial, right));
static const Codec question_codec = RECORD(
    Question, &(const Question){.solution = ""}, FIELD_LIST(Question, keys, &action_codec),
    FIELD(Question, prompt), FIELD(Question, label), FIELD(Question, on_paper),
    FIELD(Question, spoken), FIELD_LIST(Question, options, &text_codec),
    FIELD_LIST(Question, hints, &text_codec), FIELD_OF(Question, verdict, &answer_verdict_codec),
    FIELD(Question, right_option), FIELD_OF(Question, way, &way_codec), FIELD(Question, inputs),
    FIELD(Question, why), FIELD(Question, start_again), FIELD(Question, given),
    FIELD(Question, answered), FIELD(Question, could_not_run), FIELD(Question, solution),
    FIELD_LIST(Question, trials, &trial_codec), FIELD(Question, starter),
    FIELD(Question, first_text), FIELD(Question, lanes), FIELD(Question, cannot_edit));
static const Codec asked_codec =
    RECORD(Asked, NULL, FIELD(Asked, text, .required = true), FIELD(Asked, view));
static const Codec unreadable_codec =
    RECORD(UnreadableInput, NULL, FIELD(UnreadableInput, name, .required = true),
           FIELD(UnreadableInput, message, .required = true));

const Codec page_codec =
    RECORD(Page, NULL, FIELD(Page, inputs, .required = true), FIELD(Page, inputs_replaced),
           FIELD(Page, answer), FIELD_POINTER(Page, unreadable, &unreadable_codec),
           FIELD(Page, revealed), FIELD_LIST(Page, texts, &text_codec), FIELD(Page, stages),
           FIELD(Page, settled), FIELD(Page, view), FIELD_POINTER(Page, question, &question_codec),
           FIELD_POINTER(Page, asked, &asked_codec), FIELD_LIST(Page, idle_keys, &int_codec),
           FIELD(Page, notes), FIELD(Page, caption), FIELD(Page, job), FIELD(Page, failure));

bool question_could_not_read(const Question *question) {
    return question->verdict == VERDICT_NONE && question->keys.count > 0;
}

bool question_takes(const Question *question, Action key) {
    for (int i = 0; question && i < question->keys.count; i++)
        if (question->keys.items[i] == key)
            return true;
    return false;
}
