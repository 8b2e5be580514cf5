#include "tui/practice/wording.h"

#include "kernels/base/language.h"
#include "tui/draw/prose.h"

char *wording_title(const Round *round) {
    const Turn *turn = round_turn(round);
    const Exercise *exercise = &turn->exercise;
    if (turn->ladder)
        return g_strdup_printf(_("%s (level %d of %d)"), turn->title, exercise->deal.level,
                               topic_level_count(exercise->topic));
    int number = exercise->topic ? 0 : round->study->course->entries[exercise->lesson].number;
    return number ? g_strdup_printf(_("Review of lesson %d: %s"), number, turn->title)
                  : g_strdup_printf(_("Review: %s"), turn->title);
}

char *wording_due(int count) {
    return g_strdup_printf(
        PLURAL("%d question is due for review", "%d questions are due for review", count), count);
}

char *wording_standing(const Topic *topic, const Study *study) {
    const TopicRecord *record = topic_record(topic, study);
    if (record->tries == 0)
        return g_strdup("");
    return g_strdup_printf(_("level %d of %d, %d/%d right"), topic_level(topic, study),
                           topic_level_count(topic), record->right, record->tries);
}

char *wording_teacher(const Topic *topic, Course *course) {
    if (topic->lesson < 0)
        return g_strdup("");
    g_autofree char *lesson = topic_lesson_name(course, topic->lesson);
    return g_strdup_printf(_("It is taught in %s."), lesson);
}

char *wording_topics_of(const Practice *practice, int lesson) {
    g_autoptr(GPtrArray) topics = practice_topics_of(practice, lesson);
    GString *titles = g_string_new(NULL);
    for (guint i = 0; i < topics->len; i++) {
        g_autofree char *title = prose_literal(((const Topic *)topics->pdata[i])->outline->title);
        g_string_append_printf(list_next(titles), "**%s**", title);
    }
    return g_string_free(titles, false);
}

static void add_score(GString *text, const Round *round) {
    int skipped = round_count(round, MARK_SKIPPED);
    g_string_append_printf(text, _("Right answers: **%d of %d**."), round_count(round, MARK_RIGHT),
                           round_tried(round));
    if (skipped > 0)
        g_string_append_printf(
            g_string_append_c(text, '\n'),
            PLURAL("You skipped %d question.", "You skipped %d questions.", skipped), skipped);
}

static void add_ladder(GString *text, const Round *round, const Ladder *ladder) {
    Course *course = round->study->course;
    int levels = topic_level_count(ladder->topic);
    bool held_back = ladder->level == ladder->top && ladder->top < levels;
    int lesson = topic_lesson_of(ladder->topic, course, ladder->level + held_back);
    g_autofree char *title = prose_literal(ladder->topic->outline->title);
    g_string_append_printf(g_string_append(text, "\n\n"), _("**%s**: you are at level %d of %d."),
                           title, ladder->level, levels);
    if (lesson < 0)
        return;
    g_autofree char *name = topic_lesson_name(course, lesson), *shown = prose_literal(name);
    g_string_append_printf(
        g_string_append_c(text, '\n'),
        held_back ? _("The next level comes with %s.") : _("It is taught in %s."), shown);
}

static int count_slip(const Round *round, const char *slip, int turns) {
    int count = 0;
    for (int i = 0; i < turns; i++)
        count += g_strcmp0(round->turns[i].slip, slip) == 0;
    return count;
}

static void add_slips(GString *text, const Round *round) {
    if (count_slip(round, NULL, round->count) < round->count)
        g_string_append_printf(text, "\n\n%s\n", _("Slips to watch for:"));
    for (int i = 0; i < round->count; i++) {
        const char *slip = round->turns[i].slip;
        int times = count_slip(round, slip, round->count);
        if (!slip || count_slip(round, slip, i) > 0)
            continue;
        g_string_append(text, "\n- ");
        if (times == 1)
            g_string_append(text, slip);
        else
            g_string_append_printf(text, PLURAL("%s (%d time)", "%s (%d times)", times), slip,
                                   times);
    }
}

static void add_misses(GString *text, const Round *round) {
    int missed = round_tried(round) - round_count(round, MARK_RIGHT);
    if (missed > 0 && round->study->progress)
        g_string_append_printf(g_string_append(text, "\n\n"),
                               PLURAL("%d missed question comes back tomorrow.",
                                      "%d missed questions come back tomorrow.", missed),
                               missed);
}

static char *describe_return(const Turn *turn) {
    if (turn->mark == MARK_SKIPPED)
        return g_strdup(_("still due"));
    if (turn->mark != MARK_RIGHT)
        return g_strdup(_("comes back tomorrow"));
    return turn->days == 0 ? g_strdup(_("learnt, and will not come back"))
                           : g_strdup_printf(PLURAL("comes back in %d day", "comes back in %d days",
                                                    turn->days),
                                             turn->days);
}

static void add_reviewed(GString *text, const Round *round) {
    g_string_append_c(text, '\n');
    for (const Turn *turn = round->turns; turn < round->turns + round->count; turn++) {
        if (turn->mark == MARK_UNSEEN)
            continue;
        g_autofree char *title = prose_literal(turn->title), *when = describe_return(turn);
        g_string_append_printf(text, "\n- %s %s: *%s*", MARK_LOOKS[turn->mark].symbol, title, when);
    }
}

char *wording_summary(const Round *round) {
    GString *text = g_string_new(NULL);
    add_score(text, round);
    for (guint i = 0; i < round->ladders->len; i++)
        add_ladder(text, round, &g_array_index(round->ladders, Ladder, i));
    (round_is_review(round) ? add_reviewed : add_misses)(text, round);
    add_slips(text, round);
    return g_string_free(text, false);
}
