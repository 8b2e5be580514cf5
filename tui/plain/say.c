#include "tui/plain/say.h"

#include "kernels/base/language.h"
#include "tui/course/endnotes.h"
#include "tui/export/writer.h"
#include "tui/practice/wording.h"
#include "tui/visit/actions.h"
#include "tui/visit/review.h"

enum { MOST_HITS = 12, EXCERPT_WIDTH = 120 };

static const Writer *const out = &WRITER_SPOKEN;

void say(const char *markdown_format, ...) {
    va_list arguments;
    va_start(arguments, markdown_format);
    g_autofree char *markdown = g_strdup_vprintf(markdown_format, arguments);
    va_end(arguments);
    out->prose(markdown);
}

void say_literal(const char *text) {
    writer_literal(out, text);
}

void say_opening(void) {
    out->prose(_("An empty line goes on; `help` lists what else you can type."));
}

void say_help(void) {
    g_autoptr(GArray) lines = keys_help(true);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        KeyHelp line = g_array_index(lines, KeyHelp, i);
        g_string_append_printf(list, "- %s: %s\n", line.keys, line.help);
    }
    out->prose(list->str);
}

// `names` may be a pair, as in "↑ ↓".
static void append_key(GString *keys, const char *names, const char *action) {
    g_auto(GStrv) each = g_strsplit(names, " ", 2);
    g_string_append(keys, keys->len ? "; " : "");
    if (each[0] && each[1])
        g_string_append_printf(keys, _("\"press %s\" or \"press %s\": %s"), each[0], each[1],
                               action);
    else
        g_string_append_printf(keys, _("\"press %s\": %s"), names, action);
}

static void say_keys(const Visit *visit) {
    g_autoptr(GString) keys = g_string_new(NULL);
    const StepOutline *step = visit_step(visit);
    for (int i = 0; i < step->keys.count; i++) {
        g_autofree char *name = key_spell(step->keys.items[i].key);
        if (step_offers_key(visit, i))
            append_key(keys, name, step->keys.items[i].label);
    }
    const char *hints = widget_hints(visit_picture(visit), false);
    g_auto(GStrv) words = g_strsplit(hints ? hints : "", "\t", -1);
    for (char **word = words; word[0] && word[1]; word += 2)
        if (!g_str_equal(word[0], "tab")) // there is no focus to give here
            append_key(keys, word[0], word[1]);
    if (keys->len > 0)
        writer_literal(out, keys->str);
}

// True when the page could not be made.
static bool say_trouble(const Visit *visit) {
    g_autofree char *trouble = visit_trouble(visit);
    if (trouble)
        writer_literal(out, trouble);
    return trouble != NULL;
}

bool say_reply(const Visit *visit) {
    const Question *question = visit_question(visit);
    if (!question || !question->why || visit->page->revealed)
        return false;
    say(question_could_not_read(question) ? _("Not counted: %s") : _("Not yet. %s"), question->why);
    if (question->start_again)
        say(_("Type `%s` to start again."), keys_word(ACTION_RESET));
    return true;
}

static void say_question_again(const Visit *visit) {
    if (*visit->page->asked->text)
        out->prose(visit->page->asked->text);
    if (visit->asked)
        writer_widget(out, visit->asked, widget_stage_count(visit->asked) - 1);
    writer_question(out, visit);
}

static void say_answer(const Visit *visit) {
    const Question *question = visit_question(visit);
    if (question->given)
        out->prose(question->given);
    if (visit_slip(visit))
        out->prose(visit_slip(visit));
    say(step_solved(visit) ? _("Right. %s") : _("Answer: %s"), question->solution);
}

void say_page(const Visit *visit, bool whole) {
    if (say_trouble(visit))
        return;
    bool revealed = visit->page->revealed;
    if (whole && visit->page->asked)
        say_question_again(visit);
    if (revealed && visit_question(visit) && visit->stage == 0)
        say_answer(visit);
    if (*visit_text(visit))
        out->prose(visit_text(visit));
    writer_inputs(out, visit);
    writer_picture(out, visit);
    say_keys(visit);
    if (!revealed)
        writer_question(out, visit);
    if (!step_takes_answers(visit) || visit->memory->own_file)
        say_reply(visit);
}

void say_step_title(const Visit *visit) {
    g_autofree char *title = g_strdup_printf(_("Step %d of %d: %s"), visit->step + 1,
                                             visit_step_count(visit), visit_step(visit)->title);
    g_autofree char *worth = step_worth(visit);
    g_autofree char *heading = g_strjoin(" · ", title, worth, NULL);
    out->heading(2, "", heading);
}

void say_turn_title(const Round *round) {
    if (round_tried(round) > 0)
        say(_("Right so far: %d of %d."), round_count(round, MARK_RIGHT), round_tried(round));
    g_autofree char *name = wording_title(round);
    g_autofree char *title =
        g_strdup_printf(_("Question %d of %d: %s"), round->at + 1, round->count, name);
    out->heading(2, "", title);
}

bool say_ending(const Practice *practice, int lesson, const LessonOutline *outline) {
    const Study *study = practice->study;
    g_autofree char *outcome = review_outcome(study, lesson),
                    *recap = review_recap(study, lesson, outline),
                    *sources = endnotes_sources(outline);
    say("%s %s\n\n%s\n\n%s", _("End of the lesson."), outcome, recap, sources);
    g_autofree char *topics = wording_topics_of(practice, lesson);
    const char *name = study->course->entries[lesson].name;
    if (*topics && study->course->edited)
        say(_("Type `%s %s` in any lesson to practise: %s"), keys_word(ACTION_PRACTICE), name,
            topics);
    else if (*topics)
        say(_("Run `fplab practice %s` to practise: %s"), name, topics);
    bool any = false;
    for (int i = 0; i < outline->steps.count; i++) {
        const char *how = review_missed(study, lesson, &outline->steps.items[i]);
        if (!how)
            continue;
        g_autofree char *line =
            g_strdup_printf(_("Step %d, %s: %s."), i + 1, outline->steps.items[i].title, how);
        say_literal(line);
        any = true;
    }
    if (any)
        say("%s", _("Type a step's number to try it again, or an empty line to go on."));
    return any;
}

void say_hits(Course *course, const GArray *hits, const Query *query) {
    for (guint i = 0; i < MIN(hits->len, MOST_HITS); i++) {
        const Hit *hit = &g_array_index(hits, Hit, i);
        g_autofree char *address = hit_address(hit, course);
        g_autofree char *text =
            hit->term ? g_strdup(hit->text) : hit_excerpt(hit, query, EXCERPT_WIDTH);
        g_autofree char *line = g_strdup_printf(
            "%s %s%s%s", address, hit->term ?: hit_title(hit, course), *text ? ": " : "", text);
        say_literal(line);
    }
    int left = (int)hits->len - MOST_HITS;
    if (left > 0)
        say(PLURAL("There is %d more.", "There are %d more.", left), left);
    if (hits->len == 0)
        say("%s", _("Nothing was found."));
    else
        say(_("To open one, type `%s` and its number."), keys_word(ACTION_GO));
}
