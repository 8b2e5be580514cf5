#include "tui/commands/judge_watch.h"

#include "kernels/base/language.h"
#include "tui/course/watch.h"
#include "tui/draw/prose.h"
#include "tui/keys.h"
#include "tui/player/reader.h"
#include "tui/screens/chrome.h"
#include "tui/screens/fault_lanes.h"
#include "tui/term/file_editor.h"
#include "tui/widgets/code/run_report.h"

typedef struct {
    Screen screen;
    Worker *worker;
    const json_t *job;
    const char *problem, *path;
    char *revision; // of the file, as it was last judged
    bool judging;
    JudgedRun *judged; // or else there is a failure, once the first has been judged
    char *failure;
    int scroll, page_rows;
} JudgeWatch;

static void set_outcome(JudgeWatch *watch, const json_t *result, GError **error) {
    decoded_free(watch->judged);
    watch->judged = result ? decode(&judged_run_codec, result, error) : NULL;
    g_free(watch->failure);
    watch->failure = *error ? g_strdup((*error)->message) : NULL;
    watch->judging = false;
    watch->scroll = 0;
}

static bool wake(Screen *screen) {
    JudgeWatch *watch = (JudgeWatch *)screen;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) result = NULL;
    g_autofree char *revision = watch_file(watch->path);
    if (g_strcmp0(revision, watch->revision) != 0) {
        g_free(watch->revision);
        watch->revision = g_steal_pointer(&revision);
        watch->judging = worker_submit(watch->worker, watch->job, NULL, &error);
        if (watch->judging)
            return true;
    } else if (!watch->judging || worker_poll(watch->worker, 0, &result, &error) == WORKER_BUSY) {
        return false;
    }
    set_outcome(watch, result, &error);
    return true;
}

static ScreenWait wait_for_news(Screen *screen) {
    return (ScreenWait){worker_fd(((JudgeWatch *)screen)->worker), JUDGE_WATCH_MS};
}

static int draw_outcome(const JudgeWatch *watch, Pane pane) {
    return watch->judged ? run_report_draw(watch->judged, (ReportLayout){.room = G_MAXINT}, pane)
                         : prose_draw_text(pane, STYLE_PLAIN, watch->failure ?: "");
}

static bool has_lanes(const JudgeWatch *watch) {
    return !watch->judging && watch->judged && watch->judged->traceable;
}

static void draw(Screen *screen, Pane pane) {
    JudgeWatch *watch = (JudgeWatch *)screen;
    bool waiting = watch->judging || !watch->revision;
    Pane body =
        chrome_draw(pane, watch->problem, waiting ? _("judging…") : _("each save is judged"));
    int rows = draw_outcome(watch, (Pane){.width = body.width});
    g_autoptr(Grid) whole = grid_new(body.width, rows);
    draw_outcome(watch, grid_pane(whole));
    watch->page_rows = body.height;
    GString *hints = screen->hints;
    if (has_lanes(watch))
        keys_hint(hints, ACTION_LANES, NULL);
    keys_hint(hints, ACTION_EDIT, NULL);
    if (reader_show(body, whole, rows, &watch->scroll))
        keys_hint_pair(hints, ACTION_UP, _("scroll"));
    keys_hint(hints, ACTION_QUIT, NULL);
}

static void take_key(Screen *screen, Key key) {
    JudgeWatch *watch = (JudgeWatch *)screen;
    g_autoptr(GError) error = NULL;
    if (keys_mean(key, ACTION_QUIT))
        screen_close(screen);
    else if (keys_mean(key, ACTION_LANES) && has_lanes(watch))
        screen_open(screen, fault_lanes_new(watch->worker, watch->job, NULL));
    else if (keys_mean(key, ACTION_EDIT) && !file_editor_run(watch->path, &error) &&
             !watch->judging)
        set_outcome(watch, NULL, &error);
    else
        reader_scroll(key, watch->page_rows, &watch->scroll);
}

static void free_watch(Screen *screen) {
    JudgeWatch *watch = (JudgeWatch *)screen;
    decoded_free(watch->judged);
    g_free(watch->failure);
    g_free(watch->revision);
    g_free(watch);
}

Screen *judge_watch_new(Worker *worker, const json_t *job, const char *problem, const char *path) {
    static const ScreenType type = {draw, take_key, free_watch, wait_for_news, .wake = wake};
    JudgeWatch *watch = g_new(JudgeWatch, 1);
    *watch = (JudgeWatch){
        .screen.type = &type, .worker = worker, .job = job, .problem = problem, .path = path};
    return &watch->screen;
}
