// The page after a lesson's last step: how it went, its recap, the questions that were missed, what
// comes next, and its sources.
#include "kernels/base/language.h"
#include "tui/course/endnotes.h"
#include "tui/draw/prose.h"
#include "tui/player/player.h"
#include "tui/practice/wording.h"
#include "tui/visit/actions.h"
#include "tui/visit/review.h"

enum { TEXT_WIDTH = 100, TITLE_COLUMN = 8, TITLE_WIDTH = 40 };

static const LessonOutline *outline_of(const Player *player) {
    return player->visit->lesson.outline;
}

static bool has_next(const Player *player) {
    return player->lesson + 1 < player->study->course->count;
}

static const char *missed_how(const Player *player, int step) {
    return review_missed(player->study, player->lesson, &outline_of(player)->steps.items[step]);
}

// The nearest missed step after `from` (`by` is 1) or before it (-1), or else -1.
static int next_missed(const Player *player, int from, int by) {
    for (int step = from + by; step >= 0 && step < outline_of(player)->steps.count; step += by)
        if (missed_how(player, step))
            return step;
    return -1;
}

static void draw_missed(Player *player, Pane row, int step) {
    const StepOutline *outline = &outline_of(player)->steps.items[step];
    MarkLook look = MARK_LOOKS[study_mark(player->study, player->lesson, outline)];
    bool selected = step == player->missed;
    Style style = selected ? STYLE_ACCENT | STYLE_BOLD : STYLE_PLAIN;
    int width = MIN(TITLE_WIDTH, row.width / 2), after = TITLE_COLUMN + width + 2;
    if (selected) {
        pane_put(row, 0, 0, style, "▸");
        pane_cursor(row, 0, 0);
    }
    pane_put(row, 2, 0, look.style, look.symbol);
    pane_printf(row, 4, 0, selected ? style : STYLE_DIM, "%2d", step + 1);
    pane_put_fitted(row, TITLE_COLUMN, 0, width, style, outline->title);
    pane_put_fitted(row, after, 0, row.width - after, STYLE_DIM, missed_how(player, step));
    page_place(&player->controls, (Part){PART_OPTION, step}, row);
}

// Gives the row after it and a blank one.
static int draw_part(Pane page, int y, const char *markdown) {
    return *markdown ? y + prose_draw(pane_below(page, y), STYLE_PLAIN, markdown) + 1 : y;
}

static int draw_all_missed(Player *player, Pane page, int y) {
    int step = next_missed(player, -1, 1);
    if (step < 0)
        return y;
    pane_put_fitted(page, 0, y++, page.width, STYLE_BOLD, _("To try again"));
    for (; step >= 0; step = next_missed(player, step, 1))
        draw_missed(player, pane_part(page, 0, y++, page.width, 1), step);
    return y + 1;
}

// `topics` is empty for a lesson that has none.
static int draw_ending(Player *player, Pane page, const char *topics) {
    const LessonOutline *outline = outline_of(player);
    g_autofree char *recap = review_recap(player->study, player->lesson, outline),
                    *sources = endnotes_sources(outline);
    g_autofree char *outcome = review_outcome(player->study, player->lesson);
    g_array_set_size(player->controls.places, 0);
    int y = draw_part(page, 0, outcome);
    y = draw_part(page, y, *recap ? recap : outline->goal ?: "");
    y = draw_all_missed(player, page, y);
    g_autofree char *invitation =
        g_strdup_printf(_("Press `%s` to practise: %s"), keys_key_name(ACTION_PRACTICE), topics);
    y = draw_part(page, y, *topics ? invitation : "");
    if (has_next(player)) {
        g_autofree char *title =
            prose_literal(course_outline(player->study->course, player->lesson + 1)->title);
        g_autofree char *next = g_strdup_printf(_("Next: **%s**"), title);
        y = draw_part(page, y, next);
    }
    return draw_part(page, y, sources) - 1;
}

void ending_draw(Player *player, Pane pane) {
    player_frame(player, pane, outline_of(player)->title, _("end of the lesson"));
    g_autoptr(Grid) tall = NULL;
    Pane page = scrolling_page(player, &tall);
    g_autofree char *topics = wording_topics_of(player_practice(player), player->lesson);
    int rows = draw_ending(player, pane_part(page, 0, 0, TEXT_WIDTH, page.height), topics);
    if (player->follow_focus)
        scrolling_keep_in_view(
            player, page_row_of(&player->controls, (Part){PART_OPTION, player->missed}) - page.y);
    player->follow_focus = false;
    scrolling_show(player, page, rows);
    GString *hints = player->screen.hints;
    keys_hint(hints, ACTION_FORWARD,
              player->scroll < player->scroll_limit ? _("more")
              : has_next(player)                    ? _("next lesson")
                                                    : _("contents"));
    if (*topics)
        keys_hint(hints, ACTION_PRACTICE, NULL);
    if (player->missed >= 0)
        keys_hint(hints, ACTION_ACCEPT, _("try again"));
    if (next_missed(player, -1, 1) >= 0)
        keys_hint_pair(hints, ACTION_UP, NULL);
    keys_hint(hints, ACTION_BACKWARD, NULL);
    keys_hint(hints, ACTION_CONTENTS, NULL);
}

static void try_again(Player *player, int step) {
    visit_go(player->visit, step);
    step_start_again(player->visit);
    player_arrive(player);
    player->from_ending = true;
}

// Past either end of the list, the arrows scroll.
static bool select_key(Player *player, Key key) {
    int by = keys_mean(key, ACTION_DOWN) + keys_mean(key, ACTION_NEXT_FIELD) -
             keys_mean(key, ACTION_UP) - keys_mean(key, ACTION_PREVIOUS_FIELD);
    int step = by ? next_missed(player, player->missed, by) : -1;
    player->missed = step >= 0 ? step : player->missed;
    return player->follow_focus = step >= 0;
}

static void go_on(Player *player) {
    if (has_next(player))
        player_open(player, player->lesson + 1, 0);
    else
        player_show_contents(player);
}

void ending_key(Player *player, Key key) {
    if (select_key(player, key) || scrolling_key(player, key))
        return;
    int row = key.y - player->body.y;
    if (key.code == KEYS_CLICK && row >= 0 && row < player->body.height) {
        Part part = page_part_at(&player->controls, key.x, key.y + player->scroll);
        if (part.kind == PART_OPTION)
            try_again(player, part.index);
    } else if (keys_mean(key, ACTION_ACCEPT) && player->missed >= 0) {
        try_again(player, player->missed);
    } else if (keys_mean(key, ACTION_PRACTICE)) {
        Round *round = practice_lesson(player_practice(player), player->lesson);
        practising_start(player, round, round ? player->lesson : -1);
    } else if (keys_mean(key, ACTION_BACKWARD) || keys_mean(key, ACTION_PREVIOUS_STEP)) {
        player_go_back(player, MAX(visit_step_count(player->visit), 1));
    } else if (keys_mean(key, ACTION_ACCEPT) || keys_mean(key, ACTION_NEXT_STEP) ||
               (keys_mean(key, ACTION_FORWARD) && !scrolling_page_down(player))) {
        go_on(player);
    }
}
