#include "tui/grading/hand_in.h"

#include "kernels/base/language.h"
#include "kernels/base/text_file.h"

#include <string.h>

#define FORMAT "fplab hand-in"

// The limit on values keeps a class of files small in memory, whatever they are filled with.
enum { VERSION = 1, VALUE_LIMIT = 100000, COUNT_LIMIT = G_MAXINT - 1 };

static bool is_unprintable(gunichar character) {
    GUnicodeType type = g_unichar_type(character);
    bool joins = character == 0x200c || character == 0x200d; // some scripts spell names with these
    return g_unichar_isspace(character) || type == G_UNICODE_CONTROL ||
           (type == G_UNICODE_FORMAT && !joins);
}

char *hand_in_tidy(const char *text, int most) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *tidy = g_string_new(NULL);
    bool gap = false;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (is_unprintable(character)) {
            gap = tidy->len > 0;
            continue;
        }
        if ((most -= 1 + gap) < 0) {
            g_string_append(tidy, "…");
            break;
        }
        g_string_append_unichar(g_string_append(tidy, gap ? " " : ""), character);
        gap = false;
    }
    return g_string_free(tidy, false);
}

static bool read_name(Decoder *decoder, const json_t *json, void *value, GError **error) {
    const char **name = value;
    if (!decode_into(decoder, &text_codec, json, name, error))
        return false;
    *name = decoder_own(decoder, hand_in_tidy(*name, HAND_IN_NAME_LIMIT));
    return true;
}

static json_t *write_text(const void *value) {
    return encode(&text_codec, value);
}

// A language can also be chosen by the path of its catalogue, which a student must not do.
static bool read_language(Decoder *decoder, const json_t *json, void *value, GError **error) {
    return decode_into(decoder, &text_codec, json, value, error) &&
           (g_regex_match_simple("^[\\w@-]{1,20}\\z", *(const char **)value, G_REGEX_RAW, 0) ||
            decoder_fail(decoder, error, _("must be the code of a language")));
}

static const Codec name_codec = {sizeof(char *), .read = read_name, .write = write_text};
static const Codec language_codec = {sizeof(char *), .read = read_language, .write = write_text};
static const Codec try_codec = OPEN_RECORD(
    HandedTry, FIELD(HandedTry, answer), FIELD(HandedTry, option), FIELD(HandedTry, inputs),
    FIELD_OF(HandedTry, language, &language_codec), FIELD(HandedTry, time));
static const Codec step_codec = OPEN_RECORD(
    HandedStep, FIELD(HandedStep, tries, .high = COUNT_LIMIT),
    FIELD(HandedStep, hints, .high = COUNT_LIMIT), FIELD(HandedStep, reveals, .high = COUNT_LIMIT),
    FIELD_POINTER(HandedStep, first, &try_codec), FIELD_POINTER(HandedStep, last, &try_codec),
    FIELD(HandedStep, kernel), FIELD(HandedStep, earlier_kernel), FIELD(HandedStep, once_passed));
static const Codec lesson_codec = OPEN_RECORD(HandedLesson, FIELD(HandedLesson, edition),
                                              FIELD_BY_NAME(HandedLesson, steps, &step_codec));
static const Codec hand_in_codec = OPEN_RECORD(
    HandIn, FIELD(HandIn, format, .required = true), FIELD(HandIn, version, .required = true),
    FIELD_OF(HandIn, name, &name_codec, .required = true), FIELD_OF(HandIn, id, &name_codec),
    FIELD(HandIn, course), FIELD_OF(HandIn, title, &name_codec),
    FIELD(HandIn, seed, .required = true), FIELD(HandIn, made),
    FIELD_BY_NAME(HandIn, lessons, &lesson_codec));

char *hand_in_text(HandIn hand_in) {
    hand_in.format = FORMAT;
    hand_in.version = VERSION;
    g_autoptr(json_t) json = encode(&hand_in_codec, &hand_in);
    g_autofree char *text = json_dumps(json, JSON_INDENT(1));
    return g_strconcat(text, "\n", NULL);
}

static size_t count_values(json_t *json) {
    size_t count = 1, index;
    const char *key;
    json_t *inner;
    json_array_foreach (json, index, inner)
        count += count_values(inner);
    json_object_foreach (json, key, inner)
        count += count_values(inner);
    return count;
}

static HandIn *parse(const char *text, GError **error) {
    json_error_t fault;
    g_autoptr(json_t) json = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    if (!json) {
        fail(error,
             json_error_code(&fault) == json_error_duplicate_key
                 ? _("line %d repeats an earlier entry")
             : json_error_code(&fault) == json_error_premature_end_of_input
                 ? _("it is cut off at line %d")
                 : _("line %d cannot be read"),
             fault.line);
        return NULL;
    }
    if (count_values(json) > VALUE_LIMIT) {
        fail(error, _("it holds more than %d values"), VALUE_LIMIT);
        return NULL;
    }
    g_autodecoded HandIn *hand_in = decode(&hand_in_codec, json, error);
    bool sound = hand_in && (*hand_in->name || fail(error, _("its name is empty")));
    return sound ? g_steal_pointer(&hand_in) : NULL;
}

HandIn *hand_in_parse(const char *text, GError **error) {
    if (!strstr(text, "\"" FORMAT "\"")) {
        g_set_error_literal(error, FPLAB_ERROR, HAND_IN_NOT_ONE,
                            *text ? _("The file was not made by `fplab hand-in`.")
                                  : _("The file is empty."));
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    g_autodecoded HandIn *hand_in = parse(text, &cause);
    if (!hand_in)
        fail(error, _("The file is damaged: %s."), cause->message);
    else if (hand_in->version > VERSION)
        fail(error, _("The file is from a newer fplab."));
    else
        return g_steal_pointer(&hand_in);
    return NULL;
}

static bool is_archive(const char *path) {
    return g_regex_match_simple("\\.(zip|7z|rar|tar|t?gz|bz2|xz|zst)$", path,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

// A byte that is not UTF-8 may be in a comment, and must not cost the whole file.
HandIn *hand_in_read(const char *path, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = text_file_read_leniently(path, HAND_IN_SIZE_LIMIT, &cause);
    if (text)
        return hand_in_parse(text, error);
    if (is_archive(path))
        fail(error, _("The file is an archive. Unpack it, and grade what it holds in its place."));
    else if (g_error_matches(cause, FPLAB_ERROR, TEXT_FILE_NOT_TEXT))
        fail(error, _("The file was not made by `fplab hand-in`."));
    else
        fail(error, _("The file cannot be read: %s."), cause->message);
    return NULL;
}

const HandedLesson *hand_in_lesson(const HandIn *hand_in, const char *name) {
    for (int i = 0; i < hand_in->lessons.count; i++)
        if (g_str_equal(hand_in->lessons.items[i].name, name))
            return &hand_in->lessons.items[i];
    return NULL;
}

const HandedStep *hand_in_step(const HandedLesson *lesson, const char *name) {
    for (int i = 0; lesson && i < lesson->steps.count; i++)
        if (g_str_equal(lesson->steps.items[i].name, name))
            return &lesson->steps.items[i];
    return NULL;
}
