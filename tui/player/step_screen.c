// Draws a step: its header, the page, and any error over it.
#include "kernels/base/language.h"
#include "tui/draw/prose.h"
#include "tui/player/player.h"
#include "tui/visit/actions.h"

enum { DOT_LIMIT = 12, PRINTED_ROWS = 5 };

static char *describe_place(const Player *player) {
    const Visit *visit = player->visit;
    int count = visit_step_count(visit);
    g_autofree char *worth = step_worth(visit);
    GString *status = g_string_new(worth);
    g_string_append(status, worth ? "  " : "");
    for (int i = 0; count <= DOT_LIMIT && i < count; i++) {
        Mark mark =
            study_mark(player->study, player->lesson, &visit->lesson.outline->steps.items[i]);
        mark = player_presenting(player) && i < visit->step ? MARK_READ : mark;
        g_string_append(status, i == visit->step ? "◉" : MARK_LOOKS[mark].symbol);
    }
    if (count > 0)
        g_string_append_printf(g_string_append(status, "  "), _("step %d of %d"), visit->step + 1,
                               count);
    return g_string_free(status, FALSE);
}

// The lesson's title and the step's, or where both do not fit, the step's.
static char *choose_title(const Visit *visit, int room) {
    const char *lesson = visit->lesson.outline->title, *step = visit_step(visit)->title;
    if (visit_step_count(visit) == 0)
        return g_strdup(lesson);
    if (text_width(lesson) + text_width(" · ") + text_width(step) > room)
        return g_strdup(step);
    return g_strconcat(lesson, " · ", step, NULL);
}

static void draw_frame(Player *player, Pane pane) {
    g_autofree char *status = describe_place(player);
    g_autofree char *title = choose_title(player->visit, pane.width - text_width(status) - 12);
    player_frame(player, pane, title, status);
}

static void draw_page(Player *player) {
    g_autoptr(Grid) tall = NULL;
    Pane page = scrolling_page(player, &tall);
    PageRows rows = page_draw(player->visit, &player->controls, page, player->body.height);
    if (player->drew_answer != player->visit->page->revealed) {
        player->drew_answer = !player->drew_answer;
        player->scrolled = false;
        player->follow_focus = true;
    }
    player->scroll = player->scrolled ? player->scroll : rows.first;
    Part focus = player->controls.focus;
    if (focus.kind != PART_NONE && player->follow_focus)
        scrolling_keep_in_view(player, page_row_of(&player->controls, focus) - page.y);
    player->follow_focus = false;
    scrolling_show(player, page, rows.all);
}

// On the rule under the body, so that the page does not move.
static void draw_stop(const Player *player) {
    const char *on = keys_key_name(ACTION_FORWARD);
    g_autofree char *advice =
        visit_withholds(player->visit)
            ? g_strdup_printf(_("Still open. Press %s again to skip it."), on)
        : player_presenting(player)
            ? g_strdup_printf(_("Press %s again to reveal the answer, or %s to skip it."), on,
                              keys_key_name(ACTION_NEXT_STEP))
            : g_strdup_printf(
                  _("Still open. Press %s again to skip it, or %s to reveal the answer."), on,
                  keys_key_name(ACTION_REVEAL));
    g_autofree char *spaced = g_strconcat(" ", advice, " ", NULL);
    Pane body = player->body;
    pane_put_fitted(player->screen_pane, body.x, body.y + body.height, body.width,
                    STYLE_WARN | STYLE_BOLD, spaced);
}

// Draws over the foot of `body`, and returns what is left above.
static Pane draw_banner(Pane body, Style style, const char *title, const char *message) {
    int rows = MIN(prose_draw_text((Pane){.width = body.width}, 0, message) + 1, body.height);
    Pane banner = pane_below(body, body.height - rows);
    g_autofree char *spaced = g_strconcat(" ", title, " ", NULL);
    pane_clear(banner);
    pane_repeat(banner, 0, 0, banner.width, style, "━");
    pane_put(banner, 2, 0, style | STYLE_BOLD, spaced);
    prose_draw_text(pane_below(banner, 1), style, message);
    body.height -= rows;
    return body;
}

static void draw_printed(Pane body, const char *printed) {
    g_auto(GStrv) lines = g_strsplit(printed, "\n", -1);
    int count = (int)g_strv_length(lines) - 1; // the text ends in a line break
    g_autofree char *last = g_strjoinv("\n", lines + MAX(count - PRINTED_ROWS, 0));
    draw_banner(body, STYLE_DIM,
                count > PRINTED_ROWS ? _("The last lines printed; `fplab check` shows all")
                                     : _("Printed by the lesson"),
                g_strchomp(last));
}

void step_screen_draw(Player *player, Pane pane) {
    const Visit *visit = player->visit;
    (player->round ? practising_frame : draw_frame)(player, pane);
    draw_page(player);
    if (player->stopped)
        draw_stop(player);
    step_hints_add(player); // a picture's keys may depend on the room that it was given
    Pane body = player->body;
    if (visit_error(visit))
        body = draw_banner(body, STYLE_BAD, _("Error in the lesson"), visit_error(visit));
    const char *printed = lesson_printed(&visit->lesson, visit->step);
    if (printed && body.height > 0)
        draw_printed(body, printed);
}
