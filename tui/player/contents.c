// The list of lessons, by part, with their minutes and the student's progress.
#include "kernels/base/language.h"
#include "lua/layout.h"
#include "tui/draw/prose.h"
#include "tui/player/player.h"
#include "tui/practice/wording.h"

enum { GOAL_ROWS = 4, LIST_WIDTH = 84, MARK_COLUMNS = 13, MINUTES_COLUMNS = 8, SCORE_COLUMNS = 11 };

// A part's heading takes the row above its first lesson, after a blank one where there is room.
static int row_of(const Player *player, int lesson) {
    const Course *course = player->study->course;
    int parts = 0, parts_above = 0;
    for (int i = 0; i < course->count; i++) {
        parts += course->entries[i].part != NULL;
        parts_above = i <= lesson ? parts : parts_above;
    }
    bool roomy = course->count + 2 * parts + GOAL_ROWS <= player->body.height;
    return lesson + parts_above + (roomy ? MAX(parts_above - 1, 0) : 0);
}

static void draw_standing(const Player *player, Pane pane, int lesson, Standing standing) {
    const LessonOutline *outline = course_outline(player->study->course, lesson);
    int shown = standing.steps < MARK_COLUMNS ? standing.steps : MARK_COLUMNS - 2;
    for (int i = 0; i < shown; i++) {
        MarkLook look = MARK_LOOKS[study_mark(player->study, lesson, &outline->steps.items[i])];
        pane_put(pane, i, 0, look.style, look.symbol);
    }
    pane_put(pane, shown, 0, STYLE_DIM, shown < standing.steps ? "…" : "");
    if (standing.seen > 0 && standing.questions > 0)
        pane_printf(pane, MARK_COLUMNS, 0, STYLE_DIM, _("%d/%d right"), standing.solved,
                    standing.questions);
}

static void draw_lesson(const Player *player, Pane row, int lesson) {
    const CourseEntry *entry = &player->study->course->entries[lesson];
    const LessonOutline *outline = course_outline(player->study->course, lesson);
    Standing standing = study_standing(player->study, lesson);
    bool selected = lesson == player->lesson;
    Style style = selected ? STYLE_ACCENT | STYLE_BOLD : STYLE_PLAIN;
    int right = MAX(row.width - MINUTES_COLUMNS - MARK_COLUMNS - SCORE_COLUMNS, MIN(row.width, 30));
    if (selected) {
        pane_put(row, 0, 0, style, "▸");
        pane_cursor(row, 0, 0);
    }
    if (entry->number)
        pane_printf(row, 2, 0, selected ? style : STYLE_DIM, "%2d", entry->number);
    pane_put_fitted(row, 6, 0, right - 7, style, outline->title);
    if (outline->error)
        pane_put(row, right, 0, STYLE_BAD, _("has an error"));
    else if (standing.done)
        pane_put(row, right, 0, STYLE_GOOD | STYLE_BOLD, _("done"));
    else if (outline->minutes > 0)
        pane_printf(row, right - (outline->minutes > 99), 0, STYLE_DIM, _("%2d min"),
                    MIN(outline->minutes, 999));
    if (!player_presenting(player))
        draw_standing(player, pane_part(row, right + MINUTES_COLUMNS, 0, row.width, 1), lesson,
                      standing);
}

static void draw_legend(Pane pane) {
    for (int mark = 0, x = 0; mark < MARK_COUNT; mark++) {
        x = pane_put(pane, x, 0, MARK_LOOKS[mark].style, MARK_LOOKS[mark].symbol);
        x = pane_put(pane, x + 1, 0, STYLE_DIM, _(MARK_LOOKS[mark].label)) + 2;
    }
}

static Pane list_pane(const Player *player) {
    int height = player->body.height;
    return pane_part(player->body, 0, 0, LIST_WIDTH,
                     height > 2 * GOAL_ROWS ? height - GOAL_ROWS : height);
}

static void draw_list(Player *player) {
    const Course *course = player->study->course;
    Pane list = list_pane(player);
    int selected = row_of(player, player->lesson), last = row_of(player, course->count - 1);
    int top = CLAMP(player->contents_top, selected + 2 - list.height, selected - 1);
    player->contents_top = top = CLAMP(top, 0, MAX(last + 1 - list.height, 0));
    for (int i = 0; i < course->count; i++) {
        int y = row_of(player, i) - top;
        if (course->entries[i].part && y >= 1 && y <= list.height)
            pane_put_fitted(list, 0, y - 1, list.width, STYLE_BOLD, course->entries[i].part);
        if (y >= 0 && y < list.height)
            draw_lesson(player, pane_part(list, 0, y, list.width, 1), i);
    }
    Pane foot = pane_below(player->body, MIN(list.height, last + 1));
    if (last - top >= list.height)
        pane_put(foot, 6, 0, STYLE_DIM, _("↓ more"));
    const LessonOutline *outline = course_outline(player->study->course, player->lesson);
    const char *problem = player->notice ? player->notice : outline->error;
    if (problem)
        prose_draw_text(pane_below(foot, player->notice ? 0 : 1), STYLE_WARN, problem);
    else
        prose_draw(pane_below(foot, 1), STYLE_ITALIC, outline->goal ?: "");
    if (!problem && study_standing(player->study, player->lesson).seen > 0)
        draw_legend(pane_below(foot, GOAL_ROWS - 1));
}

// On the rule under the body, so that the list does not move.
static void draw_due(const Player *player, int count) {
    g_autofree char *due = wording_due(count), *spaced = g_strconcat(" ", due, " ", NULL);
    Pane body = player->body;
    pane_put_fitted(player->screen_pane, body.x, body.y + body.height, body.width,
                    STYLE_WARN | STYLE_BOLD, spaced);
}

// Reading the topics would delay the first screen, so it waits until the student has practised.
static int count_due(Player *player) {
    const StudentRecord *student = study_student(player->study);
    for (int i = 0; i < student->courses.count; i++)
        if (student->courses.items[i].practice.count > 0)
            return missed_due_count(player->study, player_practice(player)->topics);
    g_autoptr(GArray) no_topics = g_array_new(false, false, sizeof(Topic));
    return missed_due_count(player->study, no_topics);
}

void contents_draw(Player *player, Pane pane) {
    const Course *course = player->study->course;
    int done = 0;
    for (int i = 0; i < course->count; i++)
        done += study_is_done(player->study, i);
    g_autofree char *status = g_strdup_printf(_("%d of %d done"), done, course->count);
    GString *hints = player->screen.hints;
    keys_hint_pair(hints, ACTION_UP, C_("in a list", "move"));
    keys_hint(hints, ACTION_ACCEPT, _("open"));
    const char *language = study_next_language(player->study);
    if (language)
        keys_hint(hints, ACTION_LANGUAGE, language);
    int due = count_due(player);
    if (due > 0 || layout_has_topics(course->folder) || player_practice(player)->topics->len > 0)
        keys_hint(hints, ACTION_PRACTICE, due > 0 ? _("review") : NULL);
    keys_hint(hints, ACTION_FIND, NULL);
    keys_hint(hints, ACTION_GLOSSARY, NULL);
    keys_hint(hints, ACTION_WORKBENCH, NULL);
    player_frame(player, pane, course->title, player_presenting(player) ? "" : status);
    draw_list(player);
    if (due > 0)
        draw_due(player, due);
}

// A finished lesson starts again; any other goes on where it was left.
static void open_lesson(Player *player, int lesson) {
    bool done = study_is_done(player->study, lesson);
    if (done)
        study_start_again(player->study, lesson);
    player_open(player, lesson, done ? 0 : -1);
}

static void switch_language(Player *player) {
    g_clear_pointer(&player->practice, practice_free);
    g_clear_pointer(&player->search, search_free);
    player->offer = NULL;
    g_autoptr(GError) error = NULL;
    if (!study_switch_language(player->study, &error))
        player_notice(player, error->message);
    player->lesson = MIN(player->lesson, player->study->course->count - 1);
}

void contents_key(Player *player, Key key) {
    int count = player->study->course->count;
    Pane list = list_pane(player);
    // Page Down turns the list's page, unless it comes from a clicker, which has no other key.
    int rows = keys_rows_moved(key, list.height / 2);
    bool forward = keys_mean(key, ACTION_FORWARD) && (rows == 0 || player_presenting(player));
    if (forward || keys_mean(key, ACTION_ACCEPT)) {
        open_lesson(player, player->lesson);
    } else if (keys_mean(key, ACTION_PRACTICE)) {
        practising_start(player, practice_review(player_practice(player)), -1);
    } else if (keys_mean(key, ACTION_LANGUAGE)) {
        switch_language(player);
    } else if (key.code == KEYS_CLICK) {
        for (int i = 0; i < count && key.y >= list.y && key.y < list.y + list.height; i++)
            if (row_of(player, i) - player->contents_top == key.y - list.y)
                open_lesson(player, i);
    } else {
        player->lesson = CLAMP(player->lesson + rows, 0, count - 1);
    }
}
