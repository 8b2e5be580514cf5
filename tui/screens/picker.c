#include "tui/screens/picker.h"

#include "kernels/base/language.h"
#include "tui/keys.h"
#include "tui/screens/chrome.h"

enum { LABEL_COLUMN = 5 }; // after the cursor and the key

typedef struct {
    Screen screen, *from;
    GStringChunk *texts;
    const char *title;
    PickerItem *items;
    int count, current, cursor, scroll;
    void (*chosen)(Screen *from, const char *label);
    Pane list; // as last drawn
} Picker;

static void draw_item(const Picker *picker, int index, int label_width) {
    const PickerItem *item = &picker->items[index];
    Pane row = pane_part(picker->list, 0, index - picker->scroll, picker->list.width, 1);
    bool under_cursor = index == picker->cursor;
    char key[2] = {item->key, 0};
    if (under_cursor) {
        pane_put_fitted(row, 0, 0, row.width, STYLE_ACCENT | STYLE_BOLD, "▸");
        pane_cursor(row, 0, 0);
    }
    pane_put_fitted(row, 2, 0, row.width - 2, STYLE_ACCENT | STYLE_BOLD, key);
    Style style = under_cursor ? STYLE_BOLD | STYLE_REVERSE : STYLE_PLAIN;
    int x = pane_put_fitted(row, LABEL_COLUMN, 0, row.width - LABEL_COLUMN, style, item->label);
    if (index == picker->current)
        pane_put_fitted(row, x + 1, 0, row.width - x - 1, STYLE_GOOD, "✓");
    x = LABEL_COLUMN + label_width + 3;
    pane_put_fitted(row, x, 0, row.width - x, under_cursor ? STYLE_PLAIN : STYLE_DIM, item->detail);
}

static void draw(Screen *screen, Pane pane) {
    Picker *picker = (Picker *)screen;
    int label_width = 0, detail_width = 0;
    for (int i = 0; i < picker->count; i++) {
        label_width = MAX(label_width, text_width(picker->items[i].label));
        detail_width = MAX(detail_width, text_width(picker->items[i].detail));
    }
    keys_hint_pair(screen->hints, ACTION_UP, C_("in a list", "move"));
    keys_hint(screen->hints, ACTION_ACCEPT, NULL);
    keys_hint(screen->hints, ACTION_LEAVE, _("close"));
    Pane list = picker->list =
        chrome_draw_box(chrome_body(pane), LABEL_COLUMN + label_width + 3 + detail_width,
                        picker->count, picker->title);
    int scroll = CLAMP(picker->scroll, picker->cursor - list.height + 1, picker->cursor);
    picker->scroll = MAX(MIN(scroll, picker->count - list.height), 0);
    for (int i = picker->scroll; i < MIN(picker->count, picker->scroll + list.height); i++)
        draw_item(picker, i, label_width);
    int edge = list.x - pane.x + list.width + 1, top = list.y - pane.y;
    if (picker->scroll > 0 && edge < pane.width)
        pane_put(pane, edge, top, STYLE_ACCENT, "↑");
    if (picker->scroll + list.height < picker->count && edge < pane.width)
        pane_put(pane, edge, top + list.height - 1, STYLE_ACCENT, "↓");
}

static void choose(Picker *picker, int index) {
    screen_close(&picker->screen);
    if (index >= 0 && index < picker->count)
        picker->chosen(picker->from, picker->items[index].label);
}

static int clicked_item(const Picker *picker, Key click) {
    int x = click.x - picker->list.x, y = click.y - picker->list.y;
    bool inside = x >= 0 && x < picker->list.width && y >= 0 && y < picker->list.height;
    return inside ? picker->scroll + y : -1;
}

static int cursor_after(const Picker *picker, Key key) {
    int tabbed = keys_mean(key, ACTION_NEXT_FIELD) - keys_mean(key, ACTION_PREVIOUS_FIELD);
    return picker->cursor + tabbed + keys_rows_moved(key, picker->list.height);
}

static void press(Screen *screen, Key key) {
    Picker *picker = (Picker *)screen;
    for (int i = 0; i < picker->count; i++) {
        if (picker->items[i].key && key_narrowed(key).code == (uint32_t)picker->items[i].key) {
            choose(picker, i);
            return;
        }
    }
    if (keys_mean(key, ACTION_ACCEPT) || key.code == ' ')
        choose(picker, picker->cursor);
    else if (key.code == KEYS_CLICK)
        choose(picker, clicked_item(picker, key));
    else if (keys_mean(key, ACTION_LEAVE) || keys_mean(key, ACTION_QUIT))
        screen_close(screen);
    else
        picker->cursor = MAX(MIN(cursor_after(picker, key), picker->count - 1), 0);
}

static void release(Screen *screen) {
    Picker *picker = (Picker *)screen;
    g_string_chunk_free(picker->texts);
    g_free(picker->items);
    g_free(picker);
}

void picker_open(Screen *from, const char *title, const PickerItem *items, int count, int current,
                 void (*chosen)(Screen *from, const char *label)) {
    static const ScreenType type = {.draw = draw, .key = press, .free = release, .overlay = true};
    Picker *picker = g_new(Picker, 1);
    *picker = (Picker){.screen.type = &type,
                       .from = from,
                       .chosen = chosen,
                       .texts = g_string_chunk_new(1024),
                       .items = g_new(PickerItem, count),
                       .count = count,
                       .current = current,
                       .cursor = current >= 0 && current < count ? current : 0};
    picker->title = g_string_chunk_insert(picker->texts, title ? title : "");
    for (int i = 0; i < count; i++)
        picker->items[i] = (PickerItem){
            items[i].key, g_string_chunk_insert(picker->texts, items[i].label),
            g_string_chunk_insert(picker->texts, items[i].detail ? items[i].detail : "")};
    screen_open(from, &picker->screen);
}
