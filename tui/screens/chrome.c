#include "tui/screens/chrome.h"

#include <string.h>

enum { WIDEST_BODY = 140, MOST_HINTS = 32, WIDE_GAP = 4, NARROW_GAP = 2, ROOMY_HEIGHT = 30 };

typedef struct {
    const char *key, *action;
    int x, width;
} Hint;

typedef struct {
    char **words;
    Hint hints[MOST_HINTS];
    int count;
} HintLine;

static void hint_line_clear(HintLine *line) {
    g_strfreev(line->words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HintLine, hint_line_clear)

// The columns that the header, the rules and the hints share.
static Pane frame_of(Pane pane) {
    int width = pane.width < 20 ? pane.width : MIN(pane.width - 2, WIDEST_BODY + 2);
    return pane_part(pane, (pane.width - width) / 2, 0, width, pane.height);
}

// A small terminal gives up the rules, and then the header and the hints.
static int border_rows(Pane pane) {
    return pane.height >= 10 ? 2 : pane.height >= 3 ? 1 : 0;
}

Pane chrome_body(Pane pane) {
    Pane frame = frame_of(pane);
    int margin = pane.width >= 20, top = border_rows(pane) + (pane.height >= ROOMY_HEIGHT);
    return pane_part(frame, margin, top, frame.width - 2 * margin,
                     frame.height - top - border_rows(pane));
}

static int line_width(const HintLine *line, int gap) {
    int width = -gap;
    for (int i = 0; i < line->count; i++)
        width += line->hints[i].width + gap;
    return width;
}

static void drop_hint(HintLine *line, int index) {
    line->count--;
    memmove(&line->hints[index], &line->hints[index + 1], (line->count - index) * sizeof(Hint));
}

static HintLine lay_out_hints(const char *hints, int room) {
    HintLine line = {.words = g_strsplit(hints, "\t", -1)};
    for (char **word = line.words; word[0] && word[1]; word += 2) {
        if (line.count == MOST_HINTS)
            drop_hint(&line, MOST_HINTS - 2);
        int width = text_width(word[0]) + (*word[0] != '\0') + text_width(word[1]);
        line.hints[line.count++] = (Hint){word[0], word[1], 0, width};
    }
    while (line.count > 0 && line_width(&line, NARROW_GAP) > room)
        drop_hint(&line, MAX(line.count - 3, 0));
    int gap = WIDE_GAP;
    while (gap > NARROW_GAP && line_width(&line, gap) > room)
        gap--;
    for (int i = 1; i < line.count; i++)
        line.hints[i].x = line.hints[i - 1].x + line.hints[i - 1].width + gap;
    return line;
}

static Pane hint_row(Pane pane) {
    Pane body = chrome_body(pane);
    return pane_part(pane, body.x - pane.x, pane.height - 1, body.width, border_rows(pane) > 0);
}

void chrome_draw_hints(Pane pane, const char *hints) {
    Pane row = hint_row(pane);
    pane_clear(row);
    g_auto(HintLine) line = lay_out_hints(hints, row.height ? row.width : 0);
    for (const Hint *hint = line.hints; hint < line.hints + line.count; hint++) {
        int x = pane_put(row, hint->x, 0, STYLE_ACCENT | STYLE_BOLD, hint->key);
        pane_put(row, x + (*hint->key != '\0'), 0, STYLE_DIM, hint->action);
    }
}

// The marks of progress stand out from the words beside them.
static void draw_status(Pane frame, int x, const char *status) {
    g_autofree char *valid = g_utf8_make_valid(status, -1);
    const char *words = valid;
    while (*words && g_utf8_strchr("●◉○✓~✗!?", -1, g_utf8_get_char(words)))
        words = g_utf8_next_char(words);
    g_autofree char *dots = g_strndup(valid, words - valid);
    pane_put(frame, pane_put(frame, x, 0, STYLE_ACCENT, dots), 0, STYLE_DIM, words);
}

static void draw_header(Pane frame, const char *title, const char *status) {
    int status_width = text_width(status);
    int x = frame.width >= 40 ? pane_put(frame, 0, 0, STYLE_ACCENT | STYLE_BOLD, "fplab  ") : 0;
    int room = frame.width - x;
    if (status_width > 0 && status_width + 2 + MIN(text_width(title), 16) <= room) {
        draw_status(frame, frame.width - status_width, status);
        room -= status_width + 2;
    }
    pane_put_fitted(frame, x, 0, room, STYLE_BOLD, title);
}

Pane chrome_draw(Pane pane, const char *title, const char *status) {
    Pane frame = frame_of(pane);
    if (border_rows(pane) > 0)
        draw_header(frame, title, status);
    if (border_rows(pane) > 1) {
        pane_repeat(frame, 0, 1, frame.width, STYLE_RULE, "─");
        pane_repeat(frame, 0, frame.height - 2, frame.width, STYLE_RULE, "─");
    }
    return chrome_body(pane);
}

// The key named at `column` of a hint, or its last key for a click on the action.
static bool key_at(const char *keys, int column, Key *key) {
    g_autofree char *valid = g_utf8_make_valid(keys, -1);
    bool found = false;
    for (const char *at = valid; *at && column >= 0;) {
        size_t size = g_ascii_isalnum(*at) ? strcspn(at, " ") : (size_t)(g_utf8_next_char(at) - at);
        g_autofree char *name = g_strndup(at, size);
        if (*at != ' ')
            found = key_parse(name, key);
        column -= text_width(name);
        at += size;
    }
    return found;
}

void chrome_click(int width, int height, const char *hints, Key *key) {
    Pane row = hint_row((Pane){.width = width, .height = height});
    if (key->code != KEYS_CLICK || row.height == 0 || key->y != row.y)
        return;
    g_auto(HintLine) line = lay_out_hints(hints, row.width);
    for (const Hint *hint = line.hints; hint < line.hints + line.count; hint++) {
        int column = key->x - row.x - hint->x;
        Key named;
        if (column >= 0 && column < hint->width && key_at(hint->key, column, &named)) {
            *key = named;
            key->from_hint = true;
            return;
        }
    }
}

Pane chrome_draw_box(Pane pane, int width, int height, const char *title) {
    width = MIN(MAX(width, text_width(title) + 2) + 4, pane.width);
    height = MIN(height + 2, pane.height);
    int left = (pane.width - width) / 2, top = (pane.height - height) / 2;
    pane_clear(pane_part(pane, left - 1, top, width + 2, height));
    Pane box = pane_part(pane, left, top, width, height);
    if (width < 8 || height < 3)
        return box;
    for (int y = 0; y < height; y++) {
        bool first = y == 0, last = y == height - 1;
        pane_repeat(box, 1, y, width - 2, STYLE_ACCENT, first || last ? "─" : "");
        pane_put(box, 0, y, STYLE_ACCENT, first ? "╭" : last ? "╰" : "│");
        pane_put(box, width - 1, y, STYLE_ACCENT, first ? "╮" : last ? "╯" : "│");
    }
    if (title && *title) {
        int x = pane_put(box, 2, 0, STYLE_PLAIN, " ");
        pane_put(box, pane_put_fitted(box, x, 0, width - 6, STYLE_BOLD, title), 0, STYLE_PLAIN,
                 " ");
    }
    return pane_part(box, 2, 1, width - 4, height - 2);
}
