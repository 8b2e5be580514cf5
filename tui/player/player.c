#include "tui/player/player.h"

#include "kernels/base/language.h"
#include "tui/draw/theme.h"
#include "tui/player/notes.h"
#include "tui/player/reader.h"
#include "tui/practice/wording.h"
#include "tui/print/print.h"
#include "tui/screens/chrome.h"
#include "tui/visit/actions.h"
#include "tui/visit/own_copy.h"

enum { WATCH_MS = 250, PROGRESS_MS = 100 };

bool player_presenting(const Player *player) {
    return !player->study->progress;
}

bool player_reveals_on_going_on(const Player *player) {
    return player_presenting(player) && !visit_withholds(player->visit);
}

void player_notice(Player *player, const char *text) {
    g_free(player->notice);
    player->controls.notice = player->notice = g_strdup(text);
}

// After anything that may have changed the page: records progress and tells the speaker.
static void player_settled(Player *player) {
    if (player->where == AT_STEP)
        focus_settle(player);
    if (player_presenting(player) && player->where == AT_STEP)
        notes_publish(player->visit);
    else if (player_presenting(player))
        notes_publish_pause(player->where == AT_ENDING
                                ? _("The lecture is at the end of the lesson.")
                                : _("The lecture is at the contents."));
    if (player->where != AT_STEP)
        return;
    const char *notice = player->round ? round_record(player->round, player->visit)
                                       : study_record(player->study, player->lesson, player->visit);
    if (notice)
        player_notice(player, notice);
    player->unsaved = !player_presenting(player);
}

// True when that changes what the student must be told.
static bool save(Player *player) {
    g_autofree char *before = g_strdup(progress_notice(player->study->progress));
    const char *notice = study_save(player->study);
    player->unsaved = false;
    if (g_strcmp0(notice, before) == 0)
        return false;
    player_notice(player, notice);
    return true;
}

void player_start_motion(Player *player) {
    player->controls.moving = true;
    player->controls.frame = 0;
    player->next_frame = 0;
}

// A stage may set the inputs, so a field must not go on showing what was typed in it.
void player_turn_page(Player *player) {
    if (player->controls.focus.kind != PART_PICTURE)
        player->controls.focus = (Part){0};
    player->controls.hint = player->scroll = player->scroll_limit = 0;
    player->scrolled = player->box_left = player->typing = player->stopped = false;
    player->drew_answer = player->visit->page->revealed;
    player->reveal_due = 0;
    player_start_motion(player);
}

void player_arrive(Player *player) {
    player->where = AT_STEP;
    player->controls.focus = (Part){0};
    player->from_ending = false;
    player_turn_page(player);
}

void player_open(Player *player, int lesson, int step) {
    practising_leave(player);
    player->lesson = lesson;
    player->visit = study_visit(player->study, lesson, step);
    player_arrive(player);
}

void player_go(Player *player, int step) {
    if (player->round) {
        if (step > player->visit->step)
            practising_next(player);
    } else if (step >= visit_step_count(player->visit)) {
        visit_leave(player->visit);
        player->where = AT_ENDING;
        player->scroll = 0;
        player->missed = -1;
    } else if (step >= 0) {
        visit_go(player->visit, step);
        player_arrive(player);
    }
}

void player_jump(Player *player, int lesson, int step, int stage) {
    if (!player->visit || player->round || lesson != player->lesson)
        player_open(player, lesson, step);
    if (step < visit_step_count(player->visit)) {
        visit_go_to_stage(player->visit, step, stage);
        player_arrive(player);
    } else {
        player_go(player, step);
    }
}

void player_go_back(Player *player, int step) {
    if (player->round)
        return;
    if (step > 0) {
        visit_go_to_end(player->visit, step - 1);
        player_arrive(player);
        player->controls.moving = false;
    } else if (player->lesson > 0) {
        player_open(player, player->lesson - 1, 0);
        player_go(player, G_MAXINT);
    }
}

void player_show_contents(Player *player) {
    practising_leave(player);
    player->where = AT_CONTENTS;
}

Pane player_frame(Player *player, Pane pane, const char *title, const char *status) {
    player->screen_pane = pane;
    return player->body = chrome_draw(pane, title, status);
}

// A step sees a key before those that work anywhere, so take_key deals with it.
static const struct {
    void (*draw)(Player *player, Pane pane);
    void (*key)(Player *player, Key key);
} places[] = {[AT_CONTENTS] = {contents_draw, contents_key},
              [AT_STEP] = {step_screen_draw, NULL},
              [AT_ENDING] = {ending_draw, ending_key},
              [AT_OFFERS] = {offers_draw, offers_key},
              [AT_SUMMARY] = {summary_draw, summary_key}};

static void draw(Screen *screen, Pane pane) {
    Player *player = (Player *)screen;
    places[player->where].draw(player, pane);
    if (player->where != AT_STEP) {
        keys_hint(player->screen.hints, ACTION_HELP, NULL);
        keys_hint(player->screen.hints, ACTION_QUIT, NULL);
    }
}

static void open_help(Player *player) {
    g_autofree char *keys = keys_help_page();
    g_autoptr(GString) help = g_string_new(keys);
    g_string_append_printf(help, "\n%s\n\n",
                           _("The top line has a mark for each step, and `◉` is where you are."));
    for (int mark = 0; mark < MARK_COUNT; mark++)
        g_string_append_printf(help, "- `%s` %s\n", MARK_LOOKS[mark].symbol,
                               _(MARK_LOOKS[mark].label));
    reader_open(&player->screen, _("Help"), help->str);
}

static bool key_for_any_place(Player *player, Key key) {
    switch (keys_fixed_action(key)) {
    case ACTION_QUIT:
        screen_quit(&player->screen);
        return true;
    case ACTION_HELP:
        open_help(player);
        return true;
    case ACTION_GLOSSARY:
    case ACTION_FIND:
        finder_open(player, keys_mean(key, ACTION_GLOSSARY));
        return true;
    case ACTION_WORKBENCH:
        choosers_open_workbench(player);
        return true;
    case ACTION_THEME:
        theme_next();
        return true;
    case ACTION_CONTENTS:
        if (player->round && player->where == AT_STEP)
            practising_finish(player);
        else
            player_show_contents(player);
        return true;
    default:
        return false;
    }
}

static void take_key(Screen *screen, Key key) {
    Player *player = (Player *)screen;
    if (key.from_hint && focus_box_takes(player, key) && !keys_mean(key, ACTION_ACCEPT))
        focus_leave(player);
    player_notice(player, NULL);
    if (player->unsaved) // this key came before the last one's screen could rest
        save(player);
    bool used = player->where == AT_STEP && step_screen_key(player, key);
    if (!used && !key_for_any_place(player, key) && places[player->where].key)
        places[player->where].key(player, key);
    player_settled(player);
}

static bool animating(const Player *player) {
    const Visit *visit = player->visit;
    return player->controls.moving &&
           player->controls.frame + 1 <
               widget_frame_count(visit_picture(visit), visit_picture_stage(visit));
}

static int milliseconds_until(gint64 time) {
    return (int)MAX((time - g_get_monotonic_time() + 999) / 1000, 0);
}

static ScreenWait wait_for(Screen *screen) {
    Player *player = (Player *)screen;
    if (player->unsaved)
        return (ScreenWait){-1, 0};
    if (player->where != AT_STEP)
        return (ScreenWait){-1, player->study->course->edited ? WATCH_MS : -1};
    bool watching = player->study->course->edited || player->visit->memory->own_file;
    ScreenWait wait = {-1, watching ? WATCH_MS : -1};
    if (player->visit->job)
        wait = (ScreenWait){worker_fd(player->study->worker), PROGRESS_MS};
    if (animating(player)) {
        player->next_frame = player->next_frame ?: g_get_monotonic_time() + FRAME_MS * 1000L;
        wait.timeout_ms = milliseconds_until(player->next_frame);
    }
    if (player->reveal_due)
        wait.timeout_ms = milliseconds_until(player->reveal_due);
    return wait;
}

static bool forget_saved(Player *player) {
    bool any = course_forget_saved(player->study->course);
    if (any)
        g_clear_pointer(&player->search, search_free);
    return any;
}

static bool reload_if_saved(Player *player) {
    if (!player->study->course->edited || !lesson_saved(&player->visit->lesson))
        return false;
    player->controls.focus = (Part){0};
    visit_reload(player->visit);
    forget_saved(player);
    player_start_motion(player);
    return true;
}

static bool judge_if_saved(Player *player) {
    const char *path = player->visit->memory->own_file;
    return path && own_copy_judge(player->visit, path);
}

static bool reveal_if_due(Player *player) {
    if (!player->reveal_due || g_get_monotonic_time() < player->reveal_due)
        return false;
    player->reveal_due = 0;
    player->stopped = false;
    step_screen_reveal(player);
    return true;
}

static bool wake(Screen *screen) {
    Player *player = (Player *)screen;
    if (player->unsaved)
        return save(player);
    if (player->where != AT_STEP)
        return forget_saved(player);
    bool moved = animating(player) && g_get_monotonic_time() >= player->next_frame;
    if (moved) {
        player->controls.frame++;
        player->next_frame = 0;
    }
    bool changed = reveal_if_due(player) || reload_if_saved(player) || judge_if_saved(player) ||
                   visit_poll(player->visit, 0);
    if (changed)
        player_settled(player);
    return moved || changed || player->visit->job;
}

static void resume(Screen *screen) {
    player_settled((Player *)screen);
}

static void free_player(Screen *screen) {
    Player *player = (Player *)screen;
    if (player_presenting(player))
        notes_withdraw();
    if (player->unsaved)
        save(player);
    if (player->last_words && player->round && player->where == AT_STEP &&
        round_tried(player->round) > 0) {
        round_stop(player->round);
        *player->last_words = wording_summary(player->round);
    }
    practising_leave(player);
    practice_free(player->practice);
    search_free(player->search);
    study_free(player->study);
    editor_clear(&player->controls.editor);
    g_array_unref(player->controls.places);
    g_free(player->picking);
    g_free(player->notice);
    g_free(player);
}

static Player *player_new(Study *study) {
    static const ScreenType type = {.draw = draw,
                                    .key = take_key,
                                    .free = free_player,
                                    .wait = wait_for,
                                    .wake = wake,
                                    .resume = resume};
    Player *player = g_new0(Player, 1);
    player->screen.type = &type;
    player->study = study;
    player->controls.places = page_places_new();
    player->controls.large = player_presenting(player);
    if (study->progress)
        player_notice(player, progress_notice(study->progress));
    return player;
}

Screen *practice_screen_new(Practice *practice, Round *round, int lesson) {
    Player *player = player_new(practice->study);
    player->practice = practice;
    practising_start(player, round ?: practice_review(practice), lesson);
    player_settled(player);
    return &player->screen;
}

Screen *course_screen_new(Study *study) {
    Player *player = player_new(study);
    if (study_first_lesson(study) >= 0)
        player_open(player, study_first_lesson(study), -1);
    player_settled(player);
    return &player->screen;
}

bool player_run(Screen *screen, GError **error) {
    g_autofree char *summary = NULL;
    ((Player *)screen)->last_words = &summary;
    bool ran = screens_run(screen, error);
    if (summary)
        print_prose(STYLE_PLAIN, summary);
    return ran;
}
