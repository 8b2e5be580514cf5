// Numbers in brackets: JSON, Python's lists, C's initialisers, and printed arrays and tensors.
#include "kernels/arrays/text.h"
#include "kernels/float/literal.h"

#include <string.h>

enum { SEEN = 400 }; // bytes at each end of the text that say what kind of list it is
enum { TITLE_LINES = 20 };

// A list may start as in `x = np.array([1.5`, or `logits: tensor(`. A heading may have brackets
// too, as in "[mm]", and (5) is an accountant's -5.
#define NAME "(?:[\\w .]+(?:\\[\\w*\\])* *[=:] *)?"
#define CALL "[\\w.]*(?:[Aa]rray|[Tt]ensor)\\( *"
#define ITEM "(?:$|[]}]|\"?(?:[-+.0-9]|\xe2\x88\x92|(?i:nan|inf|null)|np\\.|" CALL "))"
#define OPENING "^" NAME "(?:" CALL "|(?=\\([-+.0-9][^)]*, |[[{][\\s[{(]*" ITEM "|{\\s*\"))"

typedef struct {
    TextReader *reader;
    int depth, number_depth; // the second is -1 until a number has come
    // Of the open list at each depth, and of every closed one. At 0 are the text's own lists.
    int64_t lengths[ARRAY_RANK_LIMIT + 1], sizes[ARRAY_RANK_LIMIT + 1];
    bool spaced, comma_separated, after_comma, after_number;
} List;

// Where the first bracket is in `line`, or -1.
static int find_opening(const char *line) {
    int spaces = literal_space_length(line), end = -1;
    g_autofree char *start = g_strndup(line + spaces, SEEN);
    if (!strpbrk(start, "[{("))
        return -1;
    g_autoptr(GRegex) regex = g_regex_new(OPENING, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool found =
        g_regex_match(regex, start, 0, &match) && g_match_info_fetch_pos(match, 0, NULL, &end);
    return found ? spaces + end : -1;
}

// "Range: [0, 1]" is only a heading if a plain number follows it.
bool text_is_list(TextLines lines) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (int i = 0; i < TITLE_LINES && text_next_line(&lines, line); i++) {
        if (find_opening(line->str) >= 0)
            return !strpbrk(line->str, "])}") || !text_next_line(&lines, line) ||
                   !text_is_number(line->str);
        if (text_starts_like_number(line->str))
            return false;
    }
    return false;
}

static const FloatFormat *stated_format(TextLines lines) {
    size_t size = MIN((size_t)(lines.end - lines.next), SEEN);
    g_autofree char *head = g_strndup(lines.next, size), *tail = g_strndup(lines.end - size, size);
    g_autoptr(GRegex) regex =
        g_regex_new("dtype=['\"]?([\\w.]+)|(np\\.float\\d+)\\(", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, tail, 0, &match)) // PyTorch does not name its default.
        return g_regex_match_simple("(?<![\\w.])tensor\\([^.]*\\.", head, G_REGEX_RAW, 0)
                   ? FORMAT_FP32
                   : NULL;
    g_autofree char *name = g_match_info_fetch(match, g_match_info_get_match_count(match) - 1);
    return g_str_equal(name, "float") ? FORMAT_FP64 : format_find(name, NULL);
}

static bool refuse_uneven(GError **error) {
    return fail(error, _("the lists in an array must all have the same length and depth"));
}

static bool open_list(List *list, GError **error) {
    if (list->depth == ARRAY_RANK_LIMIT - 1)
        return reader_refuse_rank(error);
    list->lengths[list->depth++]++;
    list->lengths[list->depth] = 0;
    return list->number_depth < 0 || list->depth <= list->number_depth || refuse_uneven(error);
}

static bool close_list(List *list, GError **error) {
    if (list->depth == 0)
        return fail(error, _("this bracket closes no list"));
    int64_t length = list->lengths[list->depth], *size = &list->sizes[list->depth--];
    if (length == 0 || (*size && *size != length))
        return list->reader->bits->len ? refuse_uneven(error) : fail(error, _("a list is empty"));
    *size = length;
    return true;
}

static bool take_number(List *list, const char *text, GError **error) {
    if (!text_take_number(list->reader, text, error))
        return false;
    if (list->number_depth >= 0 && list->number_depth != list->depth)
        return refuse_uneven(error);
    list->number_depth = list->depth;
    list->lengths[list->depth]++;
    return true;
}

// [1,5 2,25] could have decimal commas, so one line must keep to commas or to spaces.
static bool note_separator(List *list, GError **error) {
    list->comma_separated |= list->after_number && list->after_comma;
    list->spaced |= list->after_number && !list->after_comma;
    return !list->spaced || !list->comma_separated ||
           fail(error, _("both commas and spaces separate these numbers; in a list, write decimal "
                         "points"));
}

// The end of an argument such as device='cuda:0' or shape=(2, 3).
static char *skip_argument(char *at) {
    for (int depth = 0; *at && (depth > 0 || !strchr(",)", *at)); at++)
        depth += (*at == '(') - (*at == ')');
    return at;
}

// A word is a number, the name of an argument, or a call such as `array(` or `np.float32(`.
static bool take_word(List *list, char **at, GError **error) {
    char *word = *at;
    char *end = word + strcspn(word, "[]{}(),=\" \t"), stop = *end;
    *at = end + (stop == '(');
    if (stop == '=') {
        *at = skip_argument(end);
        list->after_comma = false;
    }
    if (stop == '=' || (stop == '(' && g_ascii_isalpha(*word)))
        return true;
    *end = '\0';
    bool taken = text_check_unabridged(word, error) && note_separator(list, error) &&
                 take_number(list, word, error);
    *end = stop;
    *at = end;
    list->after_number = true;
    list->after_comma = false;
    return taken;
}

// Round brackets make a list only where they are not those of a call.
static bool take_line(List *list, char *at, bool tuples, GError **error) {
    list->after_number = false;
    while (*(at += literal_space_length(at))) {
        bool opens = strchr(tuples ? "(" : "[{", *at), closes = strchr(tuples ? ")" : "]}", *at);
        const char *quote = *at == '"' ? strchr(at + 1, '"') : NULL;
        if (quote && quote[1] == ':')
            return fail(error, _("this is an object with names; give only its list of numbers"));
        if (*at == ',' && list->after_comma)
            return fail(error, _("a number is missing between two commas"));
        if (!strchr("[]{}(),\"", *at)) {
            if (!take_word(list, &at, error))
                return false;
            continue;
        }
        if ((opens && !open_list(list, error)) || (closes && !close_list(list, error)))
            return false;
        list->after_number &= !opens && !closes;
        list->after_comma = *at == ',' || (list->after_comma && *at == '"');
        at++;
    }
    list->after_comma = false;
    return true;
}

bool text_read_list(TextReader *reader, GError **error) {
    text_set_format(reader, stated_format(reader->lines));
    List list = {.reader = reader, .number_depth = -1};
    g_autoptr(GString) line = g_string_new(NULL);
    int start = -1;
    while (start < 0 && text_next_line(&reader->lines, line))
        start = find_opening(line->str);
    bool tuples = line->str[start] == '(';
    do {
        if (!take_line(&list, line->str + start, tuples, error))
            return false;
        start = 0;
    } while (text_next_line(&reader->lines, line));
    if (list.depth > 0)
        return fail(error, _("the text ends before its list does"));
    ArrayShape *shape = &reader->array->shape;
    list.sizes[0] = list.lengths[0];
    for (int depth = list.sizes[0] == 1; depth <= list.number_depth; depth++)
        shape->sizes[shape->rank++] = list.sizes[depth];
    return array_shape_count(shape) == reader->bits->len || refuse_uneven(error);
}
