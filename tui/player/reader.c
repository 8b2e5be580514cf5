#include "tui/player/reader.h"

#include "kernels/base/language.h"
#include "tui/draw/prose.h"
#include "tui/keys.h"
#include "tui/screens/chrome.h"

enum { TEXT_WIDTH = 100, WHEEL_ROWS = 3, FAR = 1 << 20 };

typedef struct {
    Screen screen;
    char *title, *markdown;
    int scroll, page_rows;
} Reader;

bool reader_show(Pane pane, Grid *whole, int rows, int *scroll) {
    *scroll = CLAMP(*scroll, 0, MAX(rows - pane.height, 0));
    bool more = *scroll + pane.height < rows;
    pane_copy(pane, pane_part(grid_pane(whole), 0, *scroll, pane.width, pane.height - more));
    if (more)
        pane_put(pane, 0, pane.height - 1, STYLE_DIM, _("↓ more"));
    return rows > pane.height;
}

bool reader_draw(Pane pane, const char *markdown, int *scroll) {
    int width = MIN(pane.width, TEXT_WIDTH);
    int rows = prose_draw((Pane){.width = width}, STYLE_PLAIN, markdown);
    g_autoptr(Grid) whole = grid_new(width, rows);
    prose_draw(grid_pane(whole), STYLE_PLAIN, markdown);
    return reader_show(pane, whole, rows, scroll);
}

bool reader_scroll(Key key, int page_rows, int *scroll) {
    bool wheel = key.code == KEYS_WHEEL_UP || key.code == KEYS_WHEEL_DOWN;
    int rows = keys_mean(key, ACTION_FORWARD) ? MAX(page_rows - 1, 1)
                                              : keys_rows_moved(key, page_rows - 1);
    *scroll = CLAMP(*scroll + rows * (wheel ? WHEEL_ROWS : 1), 0, FAR);
    return rows != 0;
}

static void draw(Screen *screen, Pane pane) {
    Reader *reader = (Reader *)screen;
    Pane body = chrome_draw(pane, reader->title, "");
    reader->page_rows = body.height;
    if (reader_draw(body, reader->markdown, &reader->scroll))
        keys_hint_pair(screen->hints, ACTION_UP, _("scroll"));
    keys_hint(screen->hints, ACTION_LEAVE, NULL);
}

static void take_key(Screen *screen, Key key) {
    Reader *reader = (Reader *)screen;
    if (!reader_scroll(key, reader->page_rows, &reader->scroll) && key.code != KEYS_CLICK)
        screen_close(screen);
}

static void free_reader(Screen *screen) {
    Reader *reader = (Reader *)screen;
    g_free(reader->title);
    g_free(reader->markdown);
    g_free(reader);
}

void reader_open(Screen *from, const char *title, const char *markdown) {
    static const ScreenType type = {.draw = draw, .key = take_key, .free = free_reader};
    Reader *reader = g_new(Reader, 1);
    *reader =
        (Reader){.screen.type = &type, .title = g_strdup(title), .markdown = g_strdup(markdown)};
    screen_open(from, &reader->screen);
}
