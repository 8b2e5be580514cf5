#include "tui/screens/fault_lanes.h"

#include "kernels/base/language.h"
#include "kernels/judge/verdict.h"
#include "tui/draw/prose.h"
#include "tui/keys.h"
#include "tui/screens/chrome.h"
#include "tui/screens/debugger.h"

typedef struct {
    Screen screen;
    Worker *worker;
    char *failure; // NULL while the worker is tracing
} FaultLanes;

static void draw(Screen *screen, Pane pane) {
    const FaultLanes *lanes = (FaultLanes *)screen;
    keys_hint(screen->hints, ACTION_LEAVE, NULL);
    prose_draw_text(chrome_draw(pane, _("Lanes"), NULL), STYLE_PLAIN,
                    lanes->failure ?: _("Running the case again, to record a warp…"));
}

static void take_key(Screen *screen, Key key) {
    if (keys_mean(key, ACTION_LEAVE) || keys_mean(key, ACTION_QUIT))
        screen_close(screen);
}

static ScreenWait wait_for_worker(Screen *screen) {
    return (ScreenWait){worker_fd(((FaultLanes *)screen)->worker), -1};
}

static Screen *debugger_for(const json_t *result, GError **error) {
    // A softmax has more fields than a verdict.
    Codec lenient = judged_run_codec;
    lenient.open = true;
    g_autodecoded JudgedRun *judged = decode(&lenient, result, error);
    if (!judged)
        return NULL;
    const RunReport *run = &judged->run;
    if (!run->trace) {
        fail(error, "%s", judged->reason ?: _("The kernel passes, so there is no fault to show."));
        return NULL;
    }
    Debugged debugged = {run->kernel,
                         run->trace,
                         run->source,
                         judged->ptx,
                         .lockstep = run->place.schedule == SIM_LOCKSTEP,
                         .finished = run->finished,
                         .fault = run->findings.count ? run->findings.items[0].found.message
                                                      : judged->reason};
    return debugger_new(&debugged, error);
}

static bool wake(Screen *screen) {
    FaultLanes *lanes = (FaultLanes *)screen;
    g_autoptr(json_t) result = NULL;
    g_autoptr(GError) error = NULL;
    if (worker_fd(lanes->worker) < 0 ||
        worker_poll(lanes->worker, 0, &result, &error) == WORKER_BUSY)
        return false;
    Screen *debugger = result ? debugger_for(result, &error) : NULL;
    if (debugger)
        screen_open(screen, debugger);
    else
        lanes->failure = g_strdup(error->message);
    return true;
}

static void free_lanes(Screen *screen) {
    FaultLanes *lanes = (FaultLanes *)screen;
    worker_cancel(lanes->worker);
    g_free(lanes->failure);
    g_free(lanes);
}

Screen *fault_lanes_new(Worker *worker, const json_t *job, const char *folder) {
    static const ScreenType type = {
        draw, take_key, free_lanes, wait_for_worker, wake, .resume = screen_close};
    FaultLanes *lanes = g_new(FaultLanes, 1);
    *lanes = (FaultLanes){.screen.type = &type, .worker = worker};
    g_autoptr(json_t) tracing = json_deep_copy(job);
    json_object_set_new(tracing, "lanes", json_true());
    g_autoptr(GError) error = NULL;
    if (!worker_submit(worker, tracing, folder, &error))
        lanes->failure = g_strdup(error->message);
    return &lanes->screen;
}
