#include "tui/player/notes.h"

#include "kernels/base/language.h"
#include "tui/course/watch.h"
#include "tui/draw/prose.h"
#include "tui/player/reader.h"
#include "tui/screens/chrome.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

enum { FOLLOW_MS = 150 };

// What the lecture writes for the second terminal.
typedef struct {
    const char *title, *status, *text;
    int speaker; // the lecture's process
} Card;

static const Codec card_codec =
    RECORD(Card, NULL, FIELD(Card, title, .required = true), FIELD(Card, status),
           FIELD(Card, text, .required = true),
           FIELD(Card, speaker, .required = true, .low = 1, .high = G_MAXINT));

typedef struct {
    Screen screen;
    char *revision;
    const Card *card;
    int scroll, page_rows;
} Follower;

static char *card_path(void) {
    return g_build_filename(g_get_user_runtime_dir(), "fplab", "speaker.json", NULL);
}

static char *compose(const Visit *visit) {
    GString *text = g_string_new(NULL);
    g_autofree char *title = prose_literal(visit_step(visit)->title);
    g_string_append_printf(text, "# %s\n\n%s\n\n", title,
                           visit_withholds(visit) ? _("*The notes and answers of this assignment need* `--key`.") : visit->page->notes ?: _("*No notes for this step.*"));
    if (visit_question(visit) && *visit_question(visit)->solution && !visit_withholds(visit))
        g_string_append_printf(text, _("**Answer:** %s"), visit_question(visit)->solution);
    g_string_append(text, "\n\n");
    bool last = visit->step + 1 >= visit_step_count(visit);
    g_autofree char *next =
        prose_literal(last ? _("the end of the lesson")
                           : visit->lesson.outline->steps.items[visit->step + 1].title);
    g_string_append_printf(text, _("**Next step:** %s"), next);
    g_string_append(text, "\n\n");
    g_string_append_printf(text, _("**On screen:** %s"), visit_text(visit));
    return g_string_free(text, FALSE);
}

// A lecture must go on whatever becomes of the notes, and a cut file is read again when whole.
static void publish(const char *title, const char *status, const char *text) {
    g_autofree char *path = card_path(), *folder = g_path_get_dirname(path);
    g_autoptr(json_t) card = encode(&card_codec, &(Card){title, status, text, getpid()});
    g_mkdir_with_parents(folder, 0700);
    json_dump_file(card, path, 0);
}

void notes_publish_pause(const char *text) {
    publish(_("Speaker's notes"), "", text);
}

void notes_publish(const Visit *visit) {
    g_autofree char *text = compose(visit);
    g_autofree char *status = g_strdup_printf(
        visit->memory->revealed ? _("step %d of %d, answer %d of %d")
                                : _("step %d of %d, stage %d of %d"),
        visit->step + 1, visit_step_count(visit), visit->stage + 1, visit_stage_count(visit));
    publish(visit->lesson.outline->title, status, text);
}

void notes_withdraw(void) {
    g_autofree char *path = card_path();
    g_unlink(path);
}

// A lecture that was killed leaves its file behind.
static bool is_abandoned(const Card *card) {
    return card && kill(card->speaker, 0) != 0;
}

static bool read_card(Follower *follower) {
    g_autofree char *path = card_path(), *revision = watch_file(path);
    if (g_strcmp0(revision, follower->revision) == 0)
        return false;
    g_autoptr(json_t) json = json_load_file(path, 0, NULL);
    const Card *card = decode(&card_codec, json, NULL);
    if (!card && g_file_test(path, G_FILE_TEST_EXISTS))
        return false;
    if (!card || !follower->card || !g_str_equal(card->text, follower->card->text))
        follower->scroll = 0;
    g_free(follower->revision);
    decoded_free(follower->card);
    follower->revision = g_steal_pointer(&revision);
    follower->card = card;
    return true;
}

static bool follow(Screen *screen) {
    Follower *follower = (Follower *)screen;
    bool changed = read_card(follower), abandoned = is_abandoned(follower->card);
    if (abandoned)
        decoded_free(g_steal_pointer(&follower->card));
    return changed || abandoned;
}

static void draw(Screen *screen, Pane pane) {
    Follower *follower = (Follower *)screen;
    Card waiting = {_("Speaker's notes"),
                    .text = _("Waiting for `fplab present` in another terminal.")};
    const Card *card = follower->card ?: &waiting;
    Pane body = chrome_draw(pane, card->title, card->status);
    follower->page_rows = body.height;
    reader_draw(body, card->text, &follower->scroll);
    keys_hint_pair(screen->hints, ACTION_UP, _("scroll"));
    keys_hint(screen->hints, ACTION_QUIT, NULL);
}

static void take_key(Screen *screen, Key key) {
    Follower *follower = (Follower *)screen;
    if (keys_mean(key, ACTION_QUIT))
        screen_quit(screen);
    reader_scroll(key, follower->page_rows, &follower->scroll);
}

static ScreenWait wait_for(G_GNUC_UNUSED Screen *screen) {
    return (ScreenWait){-1, FOLLOW_MS};
}

static void free_follower(Screen *screen) {
    Follower *follower = (Follower *)screen;
    g_free(follower->revision);
    decoded_free(follower->card);
    g_free(follower);
}

Screen *notes_screen_new(void) {
    static const ScreenType type = {
        .draw = draw, .key = take_key, .free = free_follower, .wait = wait_for, .wake = follow};
    Follower *follower = g_new0(Follower, 1);
    follower->screen.type = &type;
    follow(&follower->screen);
    return &follower->screen;
}
