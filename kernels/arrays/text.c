#include "kernels/arrays/text.h"

#include "kernels/base/bom.h"
#include "kernels/float/literal.h"
#include "kernels/float/narrow.h"
#include "kernels/float/parse.h"

#include <string.h>

enum { ALL_DIGITS = 99 };

// A spreadsheet's #N/A or #DIV/0! is not a comment.
static char *find_comment(char *text) {
    for (char *mark = text; (mark = strchr(mark, '#')); mark++)
        if ((mark == text || g_ascii_isspace(mark[-1])) &&
            (!mark[1] || g_ascii_isspace(mark[1]) || g_ascii_islower(mark[1])))
            return mark;
    return NULL;
}

bool text_next_line(TextLines *lines, GString *line) {
    while (lines->next < lines->end) {
        const char *start = lines->next, *stop = start;
        bool plain = true; // it has no wide character and no comment
        for (; stop < lines->end && *stop != '\n' && *stop != '\r'; stop++)
            plain &= *stop != '#' && (unsigned char)*stop < 0x80;
        bool both_ends = lines->end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n';
        lines->next = stop + (stop < lines->end) + both_ends;
        lines->number++;
        g_string_append_len(g_string_truncate(line, 0), start, stop - start);
        char *text = plain ? line->str : narrow_text(line->str);
        char *first = text + literal_space_length(text);
        char *end = plain ? text + line->len : find_comment(first) ?: first + strlen(first);
        while (end > first && strchr(",; \t\x1a", end[-1])) // Ctrl-Z ends some DOS files.
            end--;
        g_string_truncate(line, (size_t)(end - line->str));
        if (end > first && strcmp(first, "\"\"") != 0 && strncmp(first, "```", 3) != 0)
            return true;
    }
    return false;
}

void text_set_format(TextReader *reader, const FloatFormat *stated) {
    const ArrayRequest *request = reader->request;
    const FloatFormat *known = request->format ?: stated;
    const FloatFormat *format = known ?: request->usual_format ?: FORMAT_FP64;
    reader->array->printing.format_known = known;
    reader->array->element =
        (ArrayElement){format, sizeof(uint64_t), .big_endian = G_BYTE_ORDER == G_BIG_ENDIAN};
    reader->rounding = request->rounding ? *request->rounding : (Rounding){.mode = format->mode};
}

bool text_is_number(const char *text) {
    return float_parse(text, FORMAT_FP64, (Rounding){0}, &(FloatResult){0}, NULL);
}

bool text_starts_like_number(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, 100));
    const char *at = valid;
    while (*at && !g_unichar_isalnum(g_utf8_get_char(at)))
        at = g_utf8_next_char(at);
    if (g_unichar_isdigit(g_utf8_get_char(at)))
        return true;
    Literal word; // inf or nan, unless it begins a name such as "NaN count"
    if (!literal_scan(at, 0, 0, &word, NULL))
        return false;
    const char *next = at + word.end + strspn(at + word.end, " _");
    return !g_ascii_isalnum(*next) || (at[word.end] == ' ' && text_starts_like_number(next));
}

bool text_check_unabridged(const char *text, GError **error) {
    return (strncmp(text, "..", 2) != 0 && strncmp(text, "…", strlen("…")) != 0) ||
           fail(error, _("this print leaves values out, with \"...\"; save them all, as with "
                         "np.save(\"x.npy\", x)"));
}

// A fraction, a power or a number in hex says exactly what it means.
static void measure_printing(ArrayPrinting *printing, const Literal *literal, const char *text) {
    if (literal->kind == LITERAL_INF || literal->kind == LITERAL_NAN)
        return;
    bool decimal = literal->base == 10 && !literal->power && !text[literal->end];
    printing->digits = MAX(printing->digits, decimal ? literal->significant : ALL_DIGITS);
    printing->last_place = MIN(printing->last_place, decimal ? literal->exponent : INT_MIN);
    printing->whole &= decimal && literal->whole;
}

static bool note_pattern(TextReader *reader, GError **error) {
    if (!reader->array->printing.format_known && !reader->request->usual_format)
        return fail(error, _("this is a bit pattern; name its format with --format"));
    if (!reader->has_patterns)
        array_note(reader->array, _("line %ld and any like it are read as bit patterns"),
                   reader->lines.number);
    return reader->has_patterns = true;
}

bool text_take_number(TextReader *reader, const char *text, GError **error) {
    int64_t most = MIN(reader->request->most ?: ARRAY_TEXT_LIMIT, ARRAY_TEXT_LIMIT);
    if (reader->bits->len == most)
        return reader_refuse_count(most, error);
    Array *array = reader->array;
    FloatResult number;
    Literal literal;
    if (!text_check_unabridged(text, error))
        return false;
    if (!float_parse_spelt(text, array->element.format, reader->rounding, &number, &literal, error))
        return text_error_locate(error, text);
    if (literal.kind == LITERAL_PATTERN && !note_pattern(reader, error))
        return false;
    measure_printing(&array->printing, &literal, text);
    array->flags |= number.flags;
    reader->rounding = rounding_next(reader->rounding);
    g_array_append_val(reader->bits, number.value.bits);
    return true;
}

static GBytes *as_utf8(GBytes *file) {
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    if (size < 2 || !bom_is_utf16((char[]){bytes[0], bytes[1], '\0'}))
        return g_bytes_ref(file);
    char *narrow = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
    return narrow ? g_bytes_new_take(narrow, size) : NULL;
}

bool text_read(GBytes *file, const ArrayRequest *request, Array *array, GError **error) {
    g_autoptr(GBytes) utf8 = as_utf8(file);
    size_t size = 0;
    const char *text = (utf8 ? g_bytes_get_data(utf8, &size) : NULL) ?: "";
    if (!utf8 || memchr(text, '\0', size))
        return fail(error,
                    _("this is not text in UTF-8 or UTF-16, nor a .npy, .npz or .safetensors "
                      "file; for bare values, name their format, as in --raw fp32"));
    g_autoptr(GArray) bits = g_array_new(false, false, sizeof(uint64_t));
    TextReader reader = {request, array, {.next = text, .end = text + size}, .bits = bits};
    array->printing = (ArrayPrinting){.digits = 1, .last_place = INT_MAX, .whole = true};
    if (!(text_is_list(reader.lines) ? text_read_list : text_read_table)(&reader, error)) {
        g_prefix_error(error, _("line %ld: "), reader.lines.number);
        return false;
    }
    size_t count = 0;
    void *words = g_array_steal(bits, &count);
    array_store(array, g_bytes_new_take(words, count * sizeof(uint64_t)));
    return true;
}
