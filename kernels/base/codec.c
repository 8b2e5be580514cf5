#include "kernels/base/codec.h"

#include "kernels/base/language.h"
#include "kernels/base/spelling.h"

#include <string.h>

typedef LIST(char) AnyList;

// The way down to the value being read, as a chain on the stack.
typedef struct Place {
    const struct Place *outer;
    const char *name; // NULL for an item of a list
    size_t index;
} Place;

struct Decoder {
    json_t *json;
    GPtrArray *owned;
    const Place *place;
    _Alignas(max_align_t) char value[];
};

static void append_place(GString *text, const Place *place) {
    if (place->outer)
        append_place(text, place->outer);
    if (place->name)
        g_string_append_printf(text, "%s%s", text->len ? "." : "", place->name);
    else
        g_string_append_printf(text, "[%zu]", place->index + 1);
}

bool decoder_fail(const Decoder *decoder, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!decoder->place)
        return fail(error, "%s", cause);
    g_autoptr(GString) place = g_string_new(NULL);
    append_place(place, decoder->place);
    return fail(error, "%s: %s", place->str, cause);
}

bool decoder_fail_name(const Decoder *decoder, GError **error, const char *given,
                       const char *const *names) {
    const char *nearest = given ? spelling_nearest(given, names) : NULL;
    if (nearest)
        return decoder_fail(decoder, error, _("there is no `%s`; did you mean `%s`?"), given,
                            nearest);
    g_autofree char *choices = g_strjoinv(list_comma(), (char **)names);
    return decoder_fail(decoder, error, _("must be one of these: %s"), choices);
}

void *decoder_own(Decoder *decoder, void *memory) {
    g_ptr_array_add(decoder->owned, memory);
    return memory;
}

// Lua has one empty table, which may arrive as either.
static bool is_empty_table(const json_t *json) {
    return json_is_array(json) ? !json_array_size(json)
                               : json_is_object(json) && !json_object_size(json);
}

static void set_default(const Codec *codec, void *value) {
    if (codec->defaults)
        memcpy(value, codec->defaults, codec->size);
}

static void *new_values(Decoder *decoder, const Codec *codec, size_t count) {
    char *values = decoder_own(decoder, g_malloc0_n(count, codec->size));
    for (size_t i = 0; i < count; i++)
        set_default(codec, values + i * codec->size);
    return values;
}

static bool read_bounded(Decoder *decoder, const Field *field, const json_t *json, void *value,
                         GError **error) {
    if (!decode_into(decoder, field->codec, json, value, error))
        return false;
    double number = json_number_value(json);
    if ((field->low || field->high) &&
        (number < (double)field->low || number > (double)field->high))
        return decoder_fail(decoder, error, _("must be from %lld to %lld"), (long long)field->low,
                            (long long)field->high);
    return true;
}

static bool read_list(Decoder *decoder, const Field *field, const json_t *json, AnyList *list,
                      GError **error) {
    bool named = field->holding == HELD_BY_NAME;
    if (!is_empty_table(json) && !(named ? json_is_object(json) : json_is_array(json)))
        return decoder_fail(decoder, error,
                            named                  ? _("must be a table of named fields")
                            : json_is_object(json) ? _("must be a list with no gaps and no names")
                                                   : _("must be a list"));
    size_t count = named ? json_object_size(json) : json_array_size(json);
    if (field->most && count > (size_t)field->most)
        return decoder_fail(decoder, error, _("the limit is %d items"), field->most);
    *list = (AnyList){new_values(decoder, field->codec, count), (int)count};
    Place place = {.outer = decoder->place};
    decoder->place = &place;
    void *entry = named ? json_object_iter((json_t *)json) : NULL;
    bool fine = true;
    for (; fine && place.index < count; place.index++) {
        char *item = list->items + place.index * field->codec->size;
        place.name = named ? json_object_iter_key(entry) : NULL;
        const json_t *given =
            named ? json_object_iter_value(entry) : json_array_get(json, place.index);
        fine = read_bounded(decoder, field, given, item, error);
        if (named) {
            *(const char **)item = place.name;
            entry = json_object_iter_next((json_t *)json, entry);
        }
    }
    decoder->place = place.outer;
    return fine;
}

static bool read_field(Decoder *decoder, const Field *field, const json_t *json, void *member,
                       GError **error) {
    Place place = {.outer = decoder->place, .name = field->name};
    decoder->place = &place;
    if (field->holding == HELD_BY_POINTER)
        member = *(void **)member = new_values(decoder, field->codec, 1);
    else if (field->holding == HELD_DIRECTLY)
        set_default(field->codec, member);
    bool fine = field->holding >= HELD_IN_LIST ? read_list(decoder, field, json, member, error)
                                               : read_bounded(decoder, field, json, member, error);
    decoder->place = place.outer;
    return fine;
}

static bool has_field(const Codec *codec, const char *name) {
    for (const Field *field = codec->fields; field->name; field++)
        if (field->holding == HELD_INLINE ? has_field(field->codec, name)
                                          : g_str_equal(field->name, name))
            return true;
    return false;
}

static void list_fields(const Codec *codec, GPtrArray *names) {
    for (const Field *field = codec->fields; field->name; field++) {
        if (field->holding == HELD_INLINE)
            list_fields(field->codec, names);
        else
            g_ptr_array_add(names, (char *)field->name);
    }
}

static bool refuse_field(const Decoder *decoder, const Codec *codec, const char *name,
                         GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    list_fields(codec, names);
    g_ptr_array_add(names, NULL);
    const char *nearest = spelling_nearest(name, (const char *const *)names->pdata);
    if (nearest)
        return decoder_fail(decoder, error, _("there is no field `%s`; did you mean `%s`?"), name,
                            nearest);
    g_autofree char *known = g_strjoinv(list_comma(), (char **)names->pdata);
    return decoder_fail(decoder, error, _("there is no field `%s`; the fields are %s"), name,
                        known);
}

static bool read_fields(Decoder *decoder, const Codec *codec, const json_t *json, char *value,
                        GError **error) {
    bool fine = true;
    for (const Field *field = codec->fields; fine && field->name; field++) {
        const json_t *given = json_object_get(json, field->name);
        if (field->holding == HELD_INLINE) {
            set_default(field->codec, value + field->offset);
            fine = read_fields(decoder, field->codec, json, value + field->offset, error);
        } else if (given && !json_is_null(given)) {
            fine = read_field(decoder, field, given, value + field->offset, error);
        } else if (field->required) {
            fine = decoder_fail(decoder, error, _("the field `%s` is missing"), field->name);
        }
    }
    return fine;
}

static bool read_record(Decoder *decoder, const Codec *codec, const json_t *json, char *value,
                        GError **error) {
    if (!json_is_object(json) && !is_empty_table(json))
        return decoder_fail(decoder, error, _("must be a table of named fields"));
    const char *name;
    const json_t *given;
    json_object_foreach ((json_t *)json, name, given)
        if (!codec->open && !has_field(codec, name))
            return refuse_field(decoder, codec, name, error);
    return read_fields(decoder, codec, json, value, error);
}

static bool read_name(Decoder *decoder, const Codec *codec, const json_t *json, int *value,
                      GError **error) {
    for (*value = 0; json_is_string(json) && codec->names[*value]; ++*value)
        if (g_ascii_strcasecmp(codec->names[*value], json_string_value(json)) == 0)
            return true;
    return decoder_fail_name(decoder, error, json_string_value(json), codec->names);
}

bool decode_into(Decoder *decoder, const Codec *codec, const json_t *json, void *value,
                 GError **error) {
    if (codec->read)
        return codec->read(decoder, json, value, error);
    if (codec->item)
        return read_list(decoder, codec->item, json, value, error);
    return codec->names ? read_name(decoder, codec, json, value, error)
                        : read_record(decoder, codec, json, value, error);
}

void *decode(const Codec *codec, const json_t *json, GError **error) {
    Decoder *decoder = g_malloc0(sizeof *decoder + codec->size);
    decoder->json = json_incref((json_t *)json);
    decoder->owned = g_ptr_array_new_with_free_func(g_free);
    set_default(codec, decoder->value);
    if (decode_into(decoder, codec, json, decoder->value, error))
        return decoder->value;
    decoded_free(decoder->value);
    return NULL;
}

void decoded_free(const void *value) {
    if (!value)
        return;
    Decoder *decoder = (Decoder *)((char *)value - offsetof(Decoder, value));
    json_decref(decoder->json);
    g_ptr_array_unref(decoder->owned);
    g_free(decoder);
}

void decoded_cleanup(const void *pointer_to_value) {
    decoded_free(*(void *const *)pointer_to_value);
}

static json_t *write_field(const Field *field, const void *member) {
    if (field->holding <= HELD_INLINE)
        return encode(field->codec, member);
    if (field->holding == HELD_BY_POINTER)
        return *(void *const *)member ? encode(field->codec, *(void *const *)member) : NULL;
    const AnyList *list = member;
    json_t *json = field->holding == HELD_BY_NAME ? json_object() : json_array();
    for (int i = 0; i < list->count; i++) {
        const char *item = list->items + i * field->codec->size;
        if (field->holding == HELD_BY_NAME)
            json_object_set_new(json, *(const char *const *)item, encode(field->codec, item));
        else
            json_array_append_new(json, encode(field->codec, item) ?: json_null());
    }
    return json;
}

static bool is_blank(const Field *field, const char *member) {
    if (field->holding >= HELD_IN_LIST)
        return ((const AnyList *)member)->count == 0;
    size_t size = field->holding == HELD_BY_POINTER ? sizeof(void *) : field->codec->size;
    while (size > 0 && !member[size - 1])
        size--;
    return size == 0;
}

json_t *encode(const Codec *codec, const void *value) {
    if (codec->write)
        return codec->write(value);
    if (codec->names)
        return json_string(codec->names[*(const int *)value]);
    if (codec->item)
        return write_field(codec->item, value);
    json_t *json = json_object();
    for (const Field *field = codec->fields; field->name; field++) {
        const char *member = (const char *)value + field->offset;
        if (codec->sparse && !field->required && is_blank(field, member))
            continue;
        json_t *written = write_field(field, member);
        if (field->holding == HELD_INLINE)
            json_object_update_new(json, written);
        else
            json_object_set_new(json, field->name, written);
    }
    return json;
}
