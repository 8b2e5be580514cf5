// A round of practice in the player: its questions are shown as steps, and it ends in a summary.
#include "kernels/base/language.h"
#include "tui/player/player.h"
#include "tui/player/reader.h"
#include "tui/practice/wording.h"

Practice *player_practice(Player *player) {
    return player->practice = player->practice ?: practice_new(player->study, (PracticeChoices){0});
}

void practising_leave(Player *player) {
    g_clear_pointer(&player->visit, visit_free);
    g_clear_pointer(&player->round, round_free);
}

void practising_start(Player *player, Round *round, int from_lesson) {
    practising_leave(player);
    player->round = round;
    player->from_lesson = from_lesson;
    if (round)
        practising_next(player);
    else
        offers_show(player);
}

static void go_back_to_start(Player *player) {
    if (player->from_lesson >= 0)
        player_jump(player, player->from_lesson, G_MAXINT, 0);
    else
        offers_show(player);
}

static void sum_up(Player *player) {
    g_clear_pointer(&player->visit, visit_free);
    player->where = AT_SUMMARY;
    player->scroll = 0;
    if (round_tried(player->round) == 0)
        go_back_to_start(player);
}

void practising_finish(Player *player) {
    round_stop(player->round);
    sum_up(player);
}

void practising_next(Player *player) {
    if (!round_next(player->round, &player->visit)) {
        sum_up(player);
        return;
    }
    int lesson = round_turn(player->round)->exercise.lesson;
    player->lesson = lesson >= 0 ? lesson : player->lesson;
    player_arrive(player);
}

static void append_marks(GString *text, const Round *round, int current) {
    for (int i = 0; i < round->count; i++) {
        Mark mark = round->turns[i].mark;
        g_string_append(text, i == current && mark == MARK_SKIPPED ? "◉" : MARK_LOOKS[mark].symbol);
    }
}

void practising_frame(Player *player, Pane pane) {
    const Round *round = player->round;
    g_autofree char *title = wording_title(round);
    g_autoptr(GString) status = g_string_new(NULL);
    append_marks(status, round, round->at);
    g_string_append_printf(g_string_append(status, "  "), _("%d/%d right"),
                           round_count(round, MARK_RIGHT), round_tried(round));
    player_frame(player, pane, title, status->str);
}

void summary_draw(Player *player, Pane pane) {
    g_autoptr(GString) marks = g_string_new(NULL);
    append_marks(marks, player->round, -1);
    Pane body = player_frame(player, pane,
                             round_is_review(player->round) ? _("End of the review")
                                                            : _("End of the round"),
                             marks->str);
    g_autofree char *summary = wording_summary(player->round);
    reader_draw(body, summary, &player->scroll);
    keys_hint(player->screen.hints, ACTION_FORWARD,
              player->from_lesson >= 0 ? _("back to the lesson") : _("topics"));
    if (!round_is_review(player->round))
        keys_hint(player->screen.hints, ACTION_PRACTICE, _("another round"));
    keys_hint(player->screen.hints, ACTION_CONTENTS, NULL);
}

static void start_another_round(Player *player) {
    const Topic *topic = g_array_index(player->round->ladders, Ladder, 0).topic;
    int lesson = player->from_lesson;
    practising_start(player,
                     lesson >= 0 ? practice_lesson(player->practice, lesson)
                                 : practice_topic(player->practice, topic),
                     lesson);
}

void summary_key(Player *player, Key key) {
    if (keys_mean(key, ACTION_PRACTICE) && !round_is_review(player->round))
        start_another_round(player);
    else if (keys_mean(key, ACTION_FORWARD) || keys_mean(key, ACTION_ACCEPT) ||
             keys_mean(key, ACTION_LEAVE))
        go_back_to_start(player);
    else
        reader_scroll(key, player->body.height, &player->scroll);
}
