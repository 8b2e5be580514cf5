// The search and the glossary: a line to type in, and a list whose entries lead to steps.
#include "kernels/base/language.h"
#include "tui/course/words.h"
#include "tui/draw/wrap.h"
#include "tui/player/player.h"
#include "tui/screens/chrome.h"

enum { LIST_TOP = 2, MARKER_WIDTH = 2, TEXT_INDENT = 4, LIST_WIDTH = 104, PAGE_HITS = 6 };

typedef struct {
    Screen screen;
    Player *player;
    bool glossary;
    char *page_text; // of the step that it was opened from
    bool reading;    // the search has yet to read some lessons
    Editor typed;
    Query *query;
    GArray *hits;
    GArray *rows; // the hit that each row of the list last showed
    int selected, top;
    Pane list;
} Finder;

static const Hit *hit_at(const Finder *finder, int index) {
    return &g_array_index(finder->hits, Hit, index);
}

static void find(Finder *finder) {
    Player *player = finder->player;
    query_free(finder->query);
    g_clear_pointer(&finder->hits, g_array_unref);
    finder->query = query_new(editor_text(&finder->typed));
    finder->hits = finder->glossary ? search_glossary(player->search, finder->query,
                                                      finder->page_text, player->lesson)
                                    : search_course(player->search, finder->query, player->lesson);
}

// Wraps `text`, with the words that matched underlined. A pane with no grid only measures.
static int draw_matched(const Finder *finder, Pane pane, int x, int y, Style style,
                        const char *text) {
    g_autofree Style *styles = wrap_styles(text, style);
    g_autofree char *folded = words_fold(text);
    int length = 0;
    for (const char *at = folded; (at = query_find(finder->query, folded, at, &length));)
        while (length-- > 0)
            styles[at++ - folded] = STYLE_WARN | STYLE_BOLD | STYLE_UNDERLINE;
    return wrap_draw(pane, x, y, text, styles);
}

// A name that is too long for its half of the row has the place below it. Returns the rows used.
static int draw_heading(const Finder *finder, Pane pane, int y, const Hit *hit, bool selected) {
    Course *course = finder->player->study->course;
    Style style = selected ? STYLE_ACCENT | STYLE_BOLD : STYLE_BOLD;
    g_autofree char *address = hit_address(hit, course);
    const char *name = hit->term ?: hit_title(hit, course);
    const char *within =
        hit->term ? hit_title(hit, course) : course_outline(course, hit->lesson)->title;
    int half = pane.width / 2;
    pane_put(pane, 0, y, style, selected ? "▸" : "");
    int rows = draw_matched(finder, pane, MARKER_WIDTH, y, style, name);
    int below = text_width(name) < half - MARKER_WIDTH ? 0 : rows;
    g_autofree char *place = g_strjoin("  ", address, within, NULL);
    if (!hit->term || !finder->reading)
        pane_put_fitted(pane, half, y + below, pane.width - half, STYLE_DIM, place);
    return below + 1;
}

// The heading that a hit begins, or NULL.
static const char *group_of(const Finder *finder, int index) {
    bool here = hit_at(finder, index)->here;
    if (!hit_at(finder, 0)->here || (index > 0 && here == hit_at(finder, index - 1)->here))
        return NULL;
    return here ? _("On this page") : _("In the rest of the course");
}

static int draw_hit(const Finder *finder, Pane pane, int index) {
    const Hit *hit = hit_at(finder, index);
    const char *group = group_of(finder, index);
    int y = group != NULL;
    pane_put(pane, 0, 0, STYLE_DIM | STYLE_ITALIC, group ?: "");
    y += draw_heading(finder, pane, y, hit, index == finder->selected);
    if (hit->term)
        return y + draw_matched(finder, pane, TEXT_INDENT, y, STYLE_PLAIN, hit->text);
    g_autofree char *excerpt = hit_excerpt(hit, finder->query, pane.width - TEXT_INDENT);
    if (hit->text)
        return y + draw_matched(finder, pane, TEXT_INDENT, y, STYLE_PLAIN, excerpt);
    pane_put_fitted(pane, TEXT_INDENT, y, pane.width - TEXT_INDENT, STYLE_DIM, excerpt);
    return y + (*excerpt != '\0');
}

static void draw_list(Finder *finder) {
    Pane list = finder->list, ruler = {.width = list.width};
    int count = (int)finder->hits->len, first = finder->selected, y = 0;
    for (int room = list.height - draw_hit(finder, ruler, first); first > finder->top; first--)
        if ((room -= draw_hit(finder, ruler, first - 1)) < 0)
            break;
    finder->top = first;
    for (int i = first; i < count; i++) {
        int rows = draw_hit(finder, ruler, i);
        if (i > first && y + rows > list.height)
            break;
        for (y += draw_hit(finder, pane_below(list, y), i); (int)finder->rows->len < y;)
            g_array_append_val(finder->rows, i);
    }
}

static void draw(Screen *screen, Pane pane) {
    Finder *finder = (Finder *)screen;
    int count = (int)finder->hits->len;
    g_autofree char *status =
        g_strdup_printf(_("%d of %d"), MIN(finder->selected + 1, count), count);
    Pane body = chrome_draw(pane, finder->glossary ? _("Glossary") : _("Search"), status);
    keys_hint_pair(screen->hints, ACTION_UP, NULL);
    keys_hint(screen->hints, ACTION_ACCEPT,
              finder->glossary ? _("go to the step that teaches it") : _("go there"));
    keys_hint(screen->hints, ACTION_LEAVE, NULL);
    int x = pane_put(body, 0, 0, STYLE_ACCENT | STYLE_BOLD, "/ ");
    Pane line = pane_part(body, x, 0, body.width - x, 1);
    editor_draw(&finder->typed, line, STYLE_BOLD, true);
    if (!*editor_text(&finder->typed) && !finder->typed.refused)
        pane_put_fitted(line, 0, 0, line.width, STYLE_DIM,
                        finder->glossary ? _("type to find a term")
                                         : _("type some words, or a step's number"));
    finder->list = pane_part(body, 0, LIST_TOP, LIST_WIDTH, body.height);
    g_array_set_size(finder->rows, 0);
    if (count > 0)
        draw_list(finder);
    else
        pane_put(finder->list, 0, 0, STYLE_DIM,
                 finder->reading ? _("Searching…") : _("Nothing was found."));
}

static void select_hit(Finder *finder, int index) {
    finder->selected = CLAMP(index, 0, MAX((int)finder->hits->len - 1, 0));
}

// A key may come before every lesson has been read.
static void go_to_selected(Finder *finder) {
    if (finder->reading && (finder->hits->len == 0 || hit_at(finder, finder->selected)->term)) {
        search_read_all(finder->player->search);
        find(finder);
    }
    if (finder->hits->len == 0)
        return;
    const Hit *hit = hit_at(finder, finder->selected);
    player_jump(finder->player, hit->lesson, hit->step, hit->stage);
    screen_close(&finder->screen);
}

static void take_key(Screen *screen, Key key) {
    Finder *finder = (Finder *)screen;
    int row = key.y - finder->list.y;
    if (keys_mean(key, ACTION_LEAVE)) {
        screen_close(screen);
    } else if (keys_mean(key, ACTION_ACCEPT)) {
        go_to_selected(finder);
    } else if (key.code == KEYS_CLICK && row >= 0 && row < (int)finder->rows->len) {
        select_hit(finder, g_array_index(finder->rows, int, row));
        go_to_selected(finder);
    } else if (editor_key(&finder->typed, key)) {
        find(finder);
        finder->selected = finder->top = 0;
    } else {
        select_hit(finder, finder->selected + keys_rows_moved(key, PAGE_HITS));
    }
}

static ScreenWait wait_for(Screen *screen) {
    return (ScreenWait){-1, ((Finder *)screen)->reading ? 0 : -1};
}

static bool read_on(Screen *screen) {
    Finder *finder = (Finder *)screen;
    if (!finder->reading)
        return false;
    finder->reading = search_read_on(finder->player->search);
    find(finder);
    select_hit(finder, finder->selected);
    return true;
}

static void free_finder(Screen *screen) {
    Finder *finder = (Finder *)screen;
    editor_clear(&finder->typed);
    query_free(finder->query);
    g_array_unref(finder->hits);
    g_array_unref(finder->rows);
    g_free(finder->page_text);
    g_free(finder);
}

void finder_open(Player *player, bool glossary) {
    static const ScreenType type = {
        .draw = draw, .key = take_key, .free = free_finder, .wait = wait_for, .wake = read_on};
    player->search = player->search ?: search_new(player->study);
    Finder *finder = g_new(Finder, 1);
    *finder = (Finder){.screen.type = &type,
                       .player = player,
                       .glossary = glossary,
                       .page_text = player->where == AT_STEP ? visit_all_text(player->visit) : NULL,
                       .reading = true,
                       .rows = g_array_new(FALSE, FALSE, sizeof(int))};
    find(finder);
    screen_open(&player->screen, &finder->screen);
}
