#include "tui/screens/chrome.h"
#include "tui/screens/screen.h"

struct ScreenStack {
    GPtrArray *screens; // from the bottom up
    GPtrArray *closing;
    GString *hints; // the bottom line and the terminal's size, as last drawn
    int width, height;
    bool quitting;
};

static Screen *screen_at(const ScreenStack *stack, guint index) {
    return g_ptr_array_index(stack->screens, index);
}

static Screen *top(const ScreenStack *stack) {
    return stack->screens->len ? screen_at(stack, stack->screens->len - 1) : NULL;
}

static void push(ScreenStack *stack, Screen *screen) {
    screen->stack = stack;
    screen->hints = stack->hints;
    g_ptr_array_add(stack->screens, screen);
}

ScreenStack *screens_new(Screen *first) {
    ScreenStack *stack = g_new(ScreenStack, 1);
    *stack = (ScreenStack){
        .screens = g_ptr_array_new(), .closing = g_ptr_array_new(), .hints = g_string_new(NULL)};
    push(stack, first);
    return stack;
}

void screens_free(ScreenStack *stack) {
    if (!stack)
        return;
    for (Screen *screen; (screen = top(stack));) {
        g_ptr_array_remove(stack->screens, screen);
        screen->type->free(screen);
    }
    g_ptr_array_unref(stack->screens);
    g_ptr_array_unref(stack->closing);
    g_string_free(stack->hints, true);
    g_free(stack);
}

void screen_open(Screen *from, Screen *above) {
    push(from->stack, above);
}

void screen_close(Screen *screen) {
    if (!g_ptr_array_find(screen->stack->closing, screen, NULL))
        g_ptr_array_add(screen->stack->closing, screen);
}

void screen_quit(Screen *screen) {
    screen->stack->quitting = true;
}

bool screens_running(const ScreenStack *stack) {
    return !stack->quitting && top(stack);
}

// Carries out the closing that a callback asked for; true when there was any.
static bool settle(ScreenStack *stack) {
    bool changed = stack->closing->len > 0, uncovered = false;
    while (stack->closing->len > 0) {
        Screen *closed = g_ptr_array_steal_index(stack->closing, 0);
        uncovered |= closed == top(stack);
        g_ptr_array_remove(stack->screens, closed);
        closed->type->free(closed);
        if (stack->closing->len == 0 && uncovered && screens_running(stack)) {
            uncovered = false;
            if (top(stack)->type->resume)
                top(stack)->type->resume(top(stack));
        }
    }
    return changed;
}

void screens_key(ScreenStack *stack, Key key) {
    if (!screens_running(stack))
        return;
    chrome_click(stack->width, stack->height, stack->hints->str, &key);
    top(stack)->type->key(top(stack), key);
    settle(stack);
}

void screens_draw(ScreenStack *stack, Grid *grid) {
    Pane pane = grid_pane(grid);
    pane_clear(pane);
    guint lowest = MAX(stack->screens->len, 1) - 1;
    while (lowest > 0 && screen_at(stack, lowest)->type->overlay)
        lowest--;
    for (guint i = lowest; i < stack->screens->len; i++) {
        g_string_truncate(stack->hints, 0);
        screen_at(stack, i)->type->draw(screen_at(stack, i), pane);
    }
    chrome_draw_hints(pane, stack->hints->str);
    stack->width = pane.width;
    stack->height = pane.height;
}

// A job goes on under an overlay that has nothing of its own to wait for.
static Screen *waiter(const ScreenStack *stack) {
    for (guint i = stack->screens->len; i-- > 0;) {
        Screen *screen = screen_at(stack, i);
        if (screen->type->wait)
            return screen;
        if (!screen->type->overlay)
            break;
    }
    return NULL;
}

ScreenWait screens_wait(ScreenStack *stack) {
    Screen *screen = waiter(stack);
    return screen ? screen->type->wait(screen) : (ScreenWait){-1, -1};
}

bool screens_wake(ScreenStack *stack) {
    Screen *screen = waiter(stack);
    bool stale = screen && screen->type->wake && screen->type->wake(screen);
    return settle(stack) || stale;
}
