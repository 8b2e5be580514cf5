#include "tui/draw/wrap.h"

#include <string.h>
#include <unilbrk.h>

static int width_between(const char *text, size_t from, size_t to) {
    return text_part_width(text + from, to - from);
}

static size_t without_spaces(const char *text, size_t from, size_t to) {
    while (to > from && (text[to - 1] == ' ' || text[to - 1] == '\n'))
        to--;
    return to;
}

static int draw_line(Pane pane, int x, int y, const char *text, const Style *styles, size_t size) {
    for (size_t from = 0, to = 0; pane.grid && from < size; from = to) {
        while (to < size && styles[to] == styles[from])
            to++;
        g_autofree char *run = g_strndup(text + from, to - from);
        x = pane_put(pane, x, y, styles[from], run);
    }
    return x;
}

enum { SHORT_OPERAND = 8 }; // bytes
enum { EM_DASH = 0x2014, ZERO_WIDTH_SPACE = 0x200b };

static size_t operator_size(const char *text) {
    const char *const operators[] = {" × ", " − ", " + ", " ÷ "};
    for (size_t i = 0; *text == ' ' && i < G_N_ELEMENTS(operators); i++)
        if (text[1] == operators[i][1] && strncmp(text, operators[i], strlen(operators[i])) == 0)
            return strlen(operators[i]);
    return 0;
}

// True at either space of "a × b". A long operand may still start a line.
static bool within_formula(const char *text, size_t space) {
    for (size_t back = 0; back <= MIN(space, strlen(" −")); back++) {
        size_t size = operator_size(text + space - back);
        if (size > 0 && (back == 0 || back == size - 1))
            return strcspn(text + space - back + size, " \n") <= SHORT_OPERAND;
    }
    return false;
}

// Unicode would also break 1e-7, -fmad and a/b, so between Latin letters only a space will do.
static bool may_break(const char *text, const char *breaks, size_t at) {
    if (breaks[at] != UC_BREAK_POSSIBLE)
        return false;
    if (text[at - 1] == ' ')
        return !within_formula(text, at - 1);
    gunichar before = g_utf8_get_char(g_utf8_prev_char(text + at));
    gunichar after = g_utf8_get_char(text + at);
    return g_unichar_iswide(before) || g_unichar_iswide(after) || before == EM_DASH ||
           before == ZERO_WIDTH_SPACE;
}

static size_t word_end(const char *text, const char *breaks, size_t at) {
    while (text[at] && text[at] != '\n') {
        at = (size_t)(g_utf8_next_char(text + at) - text);
        if (text[at] && may_break(text, breaks, at))
            break;
    }
    return at;
}

// As much of a word as fits, and at least one character. A formula is cut at a space.
static size_t cut_word(const char *text, size_t from, size_t to, int room) {
    size_t end = (size_t)(g_utf8_next_char(text + from) - text), space = 0;
    for (int used = width_between(text, from, end); end < to;) {
        size_t next = (size_t)(g_utf8_next_char(text + end) - text);
        used += width_between(text, end, next);
        if (used > room && text[end] != ' ')
            return space ? space : end;
        space = text[end] == ' ' ? next : space;
        end = next;
    }
    return end;
}

// `word` remembers the end of a word being cut, so that a very long one is measured only once.
static size_t line_end(const char *text, const char *breaks, size_t from, int room, size_t *word) {
    size_t end = from;
    int used = 0;
    if (*word > from) {
        end = cut_word(text, from, *word, room);
        if (end < *word)
            return end;
        used = width_between(text, from, end);
    }
    while (text[end] && text[end] != '\n') {
        size_t next = word_end(text, breaks, end), bare = without_spaces(text, end, next);
        int width = width_between(text, end, bare);
        if (used + width > room) {
            if (end > from)
                return end;
            *word = next;
            return cut_word(text, from, next, room);
        }
        used += width + (int)(next - bare);
        end = next;
    }
    return end;
}

// Whether the run of letters and digits before a cut holds a digit, as in 1.5, 0xff and 1e-7.
static bool cuts_number(const char *text, size_t from, size_t cut) {
    while (cut > from && (g_ascii_isalpha(text[cut - 1]) || strchr(".,+-", text[cut - 1])))
        cut--;
    return cut > from && g_ascii_isdigit(text[cut - 1]);
}

static int indent_for(Align align, int spare) {
    return align == ALIGN_RIGHT ? spare : align == ALIGN_CENTRE ? spare / 2 : 0;
}

static int draw_lines(Pane pane, int x, int y, int width, Align align, bool carries,
                      const char *text, const Style *styles) {
    size_t size = strlen(text), word = 0;
    g_autofree char *breaks = g_malloc0(size + 1);
    u8_possible_linebreaks((const uint8_t *)text, size, "UTF-8", breaks);
    int rows = 0;
    for (size_t from = 0; from < size; rows++) {
        size_t end = line_end(text, breaks, from, width, &word);
        bool carried = carries && end < word && cuts_number(text, from, end);
        if (carried)
            end = cut_word(text, from, word, width - 1);
        size_t bare = without_spaces(text, from, end);
        int spare =
            align == ALIGN_LEFT ? 0 : MAX(width - width_between(text, from, bare) - carried, 0);
        int after = draw_line(pane, x + indent_for(align, spare), y + rows, text + from,
                              styles + from, bare - from);
        if (carried)
            pane_put(pane, after, y + rows, styles[from], "\\");
        from = end + (text[end] == '\n');
    }
    return rows;
}

int wrap_draw(Pane pane, int x, int y, const char *text, const Style *styles) {
    return draw_lines(pane, x, y, MAX(pane.width - x, 1), ALIGN_LEFT, false, text, styles);
}

int wrap_draw_cell(Pane pane, int x, int y, int width, Align align, const char *text,
                   const Style *styles) {
    // Text that fits keeps its spaces, with which an author may have lined it up.
    int spare = width - text_width(text);
    if (spare >= 0 && !strchr(text, '\n')) {
        draw_line(pane, x + indent_for(align, spare), y, text, styles, strlen(text));
        return *text != '\0';
    }
    return draw_lines(pane, x, y, MAX(width, 1), align, true, text, styles);
}

static int total_width(const int *widths, int count, int gap, int widest) {
    int total = gap * (count - 1);
    for (int i = 0; i < count; i++)
        total += MIN(widths[i], widest);
    return total;
}

int wrap_fit_columns(int *widths, int count, int room) {
    enum { NARROWEST = 4 };
    int gap = 3, widest = MAX(room, NARROWEST);
    while (gap > 1 && total_width(widths, count, gap, widest) > room)
        gap--;
    if (total_width(widths, count, gap, widest) > room)
        gap = 2;
    while (widest > NARROWEST && total_width(widths, count, gap, widest) > room)
        widest--;
    for (int i = 0; i < count; i++)
        widths[i] = MIN(widths[i], widest);
    return gap;
}

Style *wrap_styles(const char *text, Style style) {
    size_t size = strlen(text);
    Style *styles = g_new(Style, size + 1);
    for (size_t i = 0; i <= size; i++)
        styles[i] = style;
    return styles;
}
