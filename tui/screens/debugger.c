#include "tui/screens/debugger.h"

#include "tui/keys.h"
#include "tui/screens/chrome.h"
#include "tui/widgets/lanes/lanes.h"
#include "tui/widgets/parts.h"

typedef struct {
    Screen screen;
    Widget *lanes;
    char *title, *status, *fault;
} Debugger;

static void draw(Screen *screen, Pane pane) {
    Debugger *debugger = (Debugger *)screen;
    Pane body = chrome_draw(pane, debugger->title, debugger->status);
    int rows = debugger->fault ? part_paragraph(body, 0, 0, STYLE_BAD, debugger->fault) : 0;
    widget_draw(debugger->lanes, pane_below(body, rows),
                (WidgetMoment){.frame = FRAME_SETTLED, .focused = true});
    // Which keys work depends on what has just been drawn.
    g_string_append(screen->hints, widget_hints(debugger->lanes, true));
    keys_hint(screen->hints, ACTION_QUIT, _("close"));
}

static void press(Screen *screen, Key key) {
    Debugger *debugger = (Debugger *)screen;
    if (keys_mean(key, ACTION_LEAVE) || keys_mean(key, ACTION_QUIT))
        screen_close(screen);
    else
        widget_key(debugger->lanes, key, NULL);
}

static void release(Screen *screen) {
    Debugger *debugger = (Debugger *)screen;
    widget_free(debugger->lanes);
    g_free(debugger->title);
    g_free(debugger->status);
    g_free(debugger->fault);
    g_free(debugger);
}

Screen *debugger_new(const Debugged *debugged, GError **error) {
    static const ScreenType type = {.draw = draw, .key = press, .free = release};
    g_autoptr(json_t) description = json_pack(
        "{ss sO ss ss* sb ss ss*}", "kind", "lanes", "trace", debugged->trace, "source",
        debugged->source, "ptx", debugged->ptx, "lockstep", debugged->lockstep, "ending",
        debugged->finished ? "finished" : "stopped", "at", debugged->fault ? "fault" : NULL);
    Widget *widget = NULL;
    if (!widget_load(&widget, description, error))
        return NULL;
    const Lanes *lanes = (const Lanes *)widget;
    bool fault_shown = lanes->replay.moves[lanes->move].findings.count > 0;
    Debugger *debugger = g_new(Debugger, 1);
    *debugger = (Debugger){.screen.type = &type,
                           .lanes = widget,
                           .title = g_strdup(debugged->title),
                           .status = g_strdup_printf(_("block %lld, warp %lld"),
                                                     (long long)lanes->spec->trace.block,
                                                     (long long)lanes->spec->trace.warp),
                           .fault = fault_shown ? NULL : g_strdup(debugged->fault)};
    return &debugger->screen;
}
