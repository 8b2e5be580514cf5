// The list of topics to practise, under the review when any question is due.
#include "kernels/base/language.h"
#include "tui/draw/prose.h"
#include "tui/player/player.h"
#include "tui/practice/wording.h"

enum {
    FOOT_ROWS = 4,
    LIST_WIDTH = 84,
    TITLE_COLUMN = 2,
    NAME_COLUMNS = 9,
    LESSON_COLUMNS = 11,
    STANDING_COLUMNS = 26
};

// A row of the list: a heading, the review, or a topic.
typedef struct {
    const char *heading;
    int due;
    const Topic *topic;
} Offer;

static GArray *list_offers(Player *player) {
    Practice *practice = player_practice(player);
    GArray *offers = g_array_new(false, false, sizeof(Offer));
    Offer review = {.due = missed_due_count(player->study, practice->topics)};
    if (review.due > 0)
        g_array_append_val(offers, review);
    g_autoptr(GPtrArray) topics = practice_offers(practice);
    bool after_begun = false;
    for (guint i = 0; i < topics->len; i++) {
        Offer offer = {.topic = topics->pdata[i]};
        bool begun = topic_lesson_begun(player->study, offer.topic->lesson);
        Offer heading = {begun ? _("From the lessons that you have taken") : _("Other topics"), 0,
                         NULL};
        if (begun != after_begun)
            g_array_append_val(offers, heading);
        g_array_append_val(offers, offer);
        after_begun = begun;
    }
    return offers;
}

// The row of the selected topic, or else the first that can be chosen.
static int selected_row(const Player *player, const GArray *offers) {
    for (guint i = 0; player->offer && i < offers->len; i++)
        if (g_array_index(offers, Offer, i).topic == player->offer)
            return (int)i;
    return offers->len > 0 && g_array_index(offers, Offer, 0).heading;
}

void offers_show(Player *player) {
    practising_leave(player);
    player->where = AT_OFFERS;
    player->scroll = 0;
    if (missed_due_count(player->study, player_practice(player)->topics) > 0)
        player->offer = NULL;
}

static void draw_topic(const Player *player, Pane row, const Topic *topic, Style style) {
    int right =
        MAX(row.width - NAME_COLUMNS - LESSON_COLUMNS - STANDING_COLUMNS, MIN(row.width, 30));
    int number = topic->lesson >= 0 ? player->study->course->entries[topic->lesson].number : 0;
    pane_put_fitted(row, TITLE_COLUMN, 0, right - TITLE_COLUMN - 1, style, topic->outline->title);
    pane_put_fitted(row, right, 0, NAME_COLUMNS - 1, STYLE_DIM, topic->entry.name);
    right += NAME_COLUMNS;
    if (topic->outline->error)
        pane_put(row, right, 0, STYLE_BAD, _("has an error"));
    else if (number)
        pane_printf(row, right, 0, STYLE_DIM, _("lesson %d"), number);
    g_autofree char *standing = wording_standing(topic, player->study);
    if (!topic->outline->error)
        pane_put_fitted(row, right + LESSON_COLUMNS, 0, STANDING_COLUMNS, STYLE_DIM, standing);
}

static void draw_offer(const Player *player, Pane row, Offer offer, bool selected) {
    Style style = selected ? STYLE_ACCENT | STYLE_BOLD : STYLE_PLAIN;
    g_autofree char *due = wording_due(offer.due);
    if (selected) {
        pane_put(row, 0, 0, style, "▸");
        pane_cursor(row, 0, 0);
    }
    if (offer.heading)
        pane_put_fitted(row, 0, 0, row.width, STYLE_BOLD, offer.heading);
    else if (offer.topic)
        draw_topic(player, row, offer.topic, style);
    else
        pane_put_fitted(row, TITLE_COLUMN, 0, row.width - TITLE_COLUMN, style, due);
}

static void draw_foot(const Player *player, Pane foot, const Topic *topic) {
    const char *problem = player->notice ?: topic ? topic->outline->error : NULL;
    if (problem) {
        prose_draw_text(foot, STYLE_WARN, problem);
    } else if (topic) {
        g_autofree char *teacher = wording_teacher(topic, player->study->course);
        int rows = prose_draw(foot, STYLE_ITALIC, topic->outline->goal ?: "");
        prose_draw_text(pane_below(foot, rows), STYLE_DIM, teacher);
    } else {
        prose_draw(foot, STYLE_ITALIC,
                   _("Try again the questions that you missed on earlier days."));
    }
}

static Pane list_pane(const Player *player) {
    int height = player->body.height;
    return pane_part(player->body, 0, 0, LIST_WIDTH,
                     height > 2 * FOOT_ROWS ? height - FOOT_ROWS : height);
}

void offers_draw(Player *player, Pane pane) {
    g_autoptr(GArray) offers = list_offers(player);
    int count = (int)offers->len, selected = selected_row(player, offers);
    player_frame(player, pane, _("Practice"), "");
    Pane list = list_pane(player);
    if (count == 0) {
        prose_draw(list, STYLE_PLAIN,
                   _("This course has no topics to practise, and no question is due for review."));
        keys_hint(player->screen.hints, ACTION_CONTENTS, NULL);
        return;
    }
    int top = CLAMP(player->scroll, selected + 2 - list.height, selected - 1);
    player->scroll = top = CLAMP(top, 0, MAX(count - list.height, 0));
    for (int i = top; i < MIN(count, top + list.height); i++)
        draw_offer(player, pane_part(list, 0, i - top, list.width, 1),
                   g_array_index(offers, Offer, i), i == selected);
    Pane foot = pane_below(player->body, MIN(list.height, count));
    if (count - top > list.height)
        pane_put(foot, TITLE_COLUMN, 0, STYLE_DIM, _("↓ more"));
    draw_foot(player, pane_below(foot, 1), g_array_index(offers, Offer, selected).topic);
    keys_hint_pair(player->screen.hints, ACTION_UP, NULL);
    keys_hint(player->screen.hints, ACTION_ACCEPT, _("start"));
    keys_hint(player->screen.hints, ACTION_CONTENTS, NULL);
}

static void take_offer(Player *player, Offer offer) {
    if (offer.heading)
        return;
    player->offer = offer.topic;
    practising_start(player,
                     offer.topic ? practice_topic(player->practice, offer.topic)
                                 : practice_review(player->practice),
                     -1);
}

static void move(Player *player, const GArray *offers, int from, int by) {
    int row = CLAMP(from + by, 0, (int)offers->len - 1);
    if (g_array_index(offers, Offer, row).heading)
        row += by < 0 && row > 0 ? -1 : 1;
    player->offer = g_array_index(offers, Offer, row).topic;
}

void offers_key(Player *player, Key key) {
    g_autoptr(GArray) offers = list_offers(player);
    Pane list = list_pane(player);
    int count = (int)offers->len, selected = selected_row(player, offers);
    int rows = keys_rows_moved(key, list.height / 2), clicked = key.y - list.y;
    if (keys_mean(key, ACTION_LEAVE) || (keys_mean(key, ACTION_BACKWARD) && rows == 0))
        player_show_contents(player);
    else if (count == 0)
        return;
    else if (rows != 0)
        move(player, offers, selected, rows);
    else if (keys_mean(key, ACTION_ACCEPT) || (keys_mean(key, ACTION_FORWARD) && !key.repeated))
        take_offer(player, g_array_index(offers, Offer, selected));
    else if (key.code == KEYS_CLICK && clicked >= 0 &&
             clicked < MIN(list.height, count - player->scroll))
        take_offer(player, g_array_index(offers, Offer, clicked + player->scroll));
}
