// A screen fills the terminal. The event loop keeps a stack of them and serves the top one.
#pragma once

#include "tui/draw/grid.h"
#include "tui/term/key.h"

typedef struct Screen Screen;
typedef struct ScreenStack ScreenStack;

// What a screen waits for besides keys; -1 for none. With neither, the program sleeps.
typedef struct {
    int fd, timeout_ms;
} ScreenWait;

typedef struct {
    void (*draw)(Screen *screen, Pane pane);
    void (*key)(Screen *screen, Key key);
    void (*free)(Screen *screen);
    // The rest are optional.
    ScreenWait (*wait)(Screen *screen);
    // Called when the wait is over; true when the screen must be drawn again.
    bool (*wake)(Screen *screen);
    // Called when the screen above has closed.
    void (*resume)(Screen *screen);
    bool overlay; // drawn over the screen below
} ScreenType;

// The first member of every screen's own struct.
struct Screen {
    const ScreenType *type;
    ScreenStack *stack;
    // The bottom line, which `draw` adds to. The stack draws it, and turns a click on it into a
    // key.
    GString *hints;
};

ScreenStack *screens_new(Screen *first);
void screens_free(ScreenStack *stack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScreenStack, screens_free)

void screen_open(Screen *from, Screen *above);
// Both take effect after the running callback returns.
void screen_close(Screen *screen);
void screen_quit(Screen *screen);

// Driving a stack needs no terminal, so tests and benchmarks use the very same path.
bool screens_running(const ScreenStack *stack);
void screens_key(ScreenStack *stack, Key key);
void screens_draw(ScreenStack *stack, Grid *grid);
ScreenWait screens_wait(ScreenStack *stack);
bool screens_wake(ScreenStack *stack);

// Takes over `first` and runs it on the terminal until it closes.
bool screens_run(Screen *first, GError **error);
