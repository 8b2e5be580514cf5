#include "kernels/judge/verdict.h"

static const Codec ruling_codec = ENUMERATION(Ruling, "none", "passed", "failed", "undecided");
static const Codec mark_name_codec =
    ENUMERATION(MarkName, "right", "fault-free", "accurate", "efficient");
static const Codec mark_codec =
    RECORD(VerdictMark, NULL, FIELD_OF(VerdictMark, name, &mark_name_codec),
           FIELD_POINTER(VerdictMark, met, &flag_codec), FIELD(VerdictMark, text));
static const Codec goal_codec =
    RECORD(Goal, NULL, FIELD(Goal, name, .required = true), FIELD(Goal, label, .required = true),
           FIELD(Goal, required), FIELD_POINTER(Goal, met, &flag_codec),
           FIELD_POINTER(Goal, measured, &real_codec), FIELD_POINTER(Goal, limit, &real_codec),
           FIELD(Goal, text), FIELD(Goal, hint));
static const Codec wrong_value_codec = RECORD(
    WrongValue, NULL, FIELD(WrongValue, place, .required = true),
    FIELD(WrongValue, expected, .required = true), FIELD(WrongValue, actual, .required = true));
static const Codec rival_codec =
    RECORD(Rival, NULL, FIELD(Rival, name, .required = true), FIELD(Rival, time_us));

const Codec judged_run_codec =
    RECORD(JudgedRun, NULL, FIELD_INLINE(JudgedRun, run, &run_report_codec),
           FIELD_OF(JudgedRun, verdict, &ruling_codec), FIELD(JudgedRun, passed),
           FIELD_LIST(JudgedRun, marks, &mark_codec), FIELD_LIST(JudgedRun, goals, &goal_codec),
           FIELD_LIST(JudgedRun, notes, &text_codec), FIELD(JudgedRun, input),
           FIELD_LIST(JudgedRun, given, &text_codec), FIELD(JudgedRun, right_before),
           FIELD_LIST(JudgedRun, examples, &wrong_value_codec),
           FIELD_LIST(JudgedRun, rivals, &rival_codec), FIELD(JudgedRun, traceable),
           FIELD(JudgedRun, ptx), FIELD(JudgedRun, reason), FIELD(JudgedRun, hint),
           FIELD(JudgedRun, launch), FIELD(JudgedRun, correct));
