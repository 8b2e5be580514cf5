// Turns JSON into a struct, and back, from one table of its fields. JSON is only for crossing a
// process or a file: decode it once, on arrival. A wrong name or type is an error that names it.
//
//     typedef struct {
//         const char *title;
//         int width;
//         LIST(Row) rows;
//     } Chart;
//     static const Codec chart_codec = RECORD(
//         Chart, &(const Chart){.width = 40},
//         FIELD(Chart, title, .required = true),
//         FIELD(Chart, width, .low = 1, .high = 500),
//         FIELD_LIST(Chart, rows, &row_codec, .most = 100));
//
//     g_autodecoded Chart *chart = decode(&chart_codec, json, error);
#pragma once

#include "kernels/base/data.h"
#include "kernels/base/error.h"

#include <stddef.h>

typedef struct Codec Codec;
typedef struct Decoder Decoder;

#define LIST(Item)                                                                                 \
    struct {                                                                                       \
        Item *items;                                                                               \
        int count;                                                                                 \
    }

typedef enum {
    HELD_DIRECTLY,
    HELD_INLINE,     // a record whose fields are written among those of the record around it
    HELD_BY_POINTER, // NULL when absent
    HELD_IN_LIST,
    HELD_BY_NAME, // a LIST made from an object; each item begins with its key, a `const char *`
} Holding;

typedef struct {
    const char *name;
    size_t offset;
    const Codec *codec;
    Holding holding;
    bool required;     // otherwise a field that is absent or null keeps its default
    int64_t low, high; // bounds on an integer, unless both are 0
    int most;          // items in a list, unless 0
} Field;

// A codec has `fields`, `names`, `item` or `read`.
struct Codec {
    size_t size;
    const Field *fields; // ends in one with no name
    bool open;   // other fields are ignored, as in a file that a later release may have written
    bool sparse; // fields that are zero or empty are not written; it has no `defaults`
    const void *defaults;     // a whole value; NULL for zeros
    const char *const *names; // an enum's, in order and NULL-ended
    const Field *item;        // of a LIST that is not itself a field, as in a list of lists
    // For a value with several spellings. It may call decode_into and decoder_own.
    bool (*read)(Decoder *decoder, const json_t *json, void *value, GError **error);
    json_t *(*write)(const void *value);
};

// For bool, int, int64_t, double (inf and NaN too), `const char *`, and a `const json_t *` that is
// only passed on.
extern const Codec flag_codec, int_codec, int64_codec, real_codec, text_codec, json_codec;

#define CODEC_OF(member)                                                                           \
    _Generic((member), bool: &flag_codec, int: &int_codec, int64_t: &int64_codec,                  \
             double: &real_codec, const char *: &text_codec, const json_t *: &json_codec)

#define FIELD_OF(Type, member, member_codec, ...)                                                  \
    { .name = #member, .offset = offsetof(Type, member), .codec = member_codec, __VA_ARGS__ }
#define FIELD(Type, member, ...) FIELD_OF(Type, member, CODEC_OF(((Type *)0)->member), __VA_ARGS__)
#define FIELD_INLINE(Type, member, codec) FIELD_OF(Type, member, codec, .holding = HELD_INLINE)
#define FIELD_POINTER(Type, member, codec, ...)                                                    \
    FIELD_OF(Type, member, codec, .holding = HELD_BY_POINTER, __VA_ARGS__)
#define FIELD_LIST(Type, member, codec, ...)                                                       \
    FIELD_OF(Type, member, codec, .holding = HELD_IN_LIST, __VA_ARGS__)
#define FIELD_BY_NAME(Type, member, codec, ...)                                                    \
    FIELD_OF(Type, member, codec, .holding = HELD_BY_NAME, __VA_ARGS__)

#define FIELDS(...) ((const Field[]){__VA_ARGS__, {0}})
#define RECORD(Type, default_value, ...)                                                           \
    { .size = sizeof(Type), .defaults = default_value, .fields = FIELDS(__VA_ARGS__) }
#define OPEN_RECORD(Type, ...)                                                                     \
    { .size = sizeof(Type), .open = true, .fields = FIELDS(__VA_ARGS__) }
#define SPARSE_RECORD(Type, ...)                                                                   \
    { .size = sizeof(Type), .sparse = true, .fields = FIELDS(__VA_ARGS__) }
#define ENUMERATION(Type, ...)                                                                     \
    {                                                                                              \
        .size = sizeof(Type), .names = (const char *const[]) {                                     \
            __VA_ARGS__, NULL                                                                      \
        }                                                                                          \
    }
#define LIST_OF(item_codec, ...)                                                                   \
    {                                                                                              \
        .size = sizeof(LIST(char)), .item = &(const Field) {                                       \
            .codec = item_codec, .holding = HELD_IN_LIST, __VA_ARGS__                              \
        }                                                                                          \
    }

// The value holds a reference to `json`, and owns all that it points to. NULL on failure.
void *decode(const Codec *codec, const json_t *json, GError **error);
// Accepts NULL.
void decoded_free(const void *value);
void decoded_cleanup(const void *pointer_to_value);
#define g_autodecoded __attribute__((cleanup(decoded_cleanup)))

// Text, pointers and JSON that are NULL are left out.
json_t *encode(const Codec *codec, const void *value);

// For a codec's `read`.
bool decode_into(Decoder *decoder, const Codec *codec, const json_t *json, void *value,
                 GError **error);
// Frees `memory`, with g_free, when the whole value is freed. Returns it.
void *decoder_own(Decoder *decoder, void *memory);
// Fails because `given` is none of `names`, which end in NULL, and suggests the nearest.
bool decoder_fail_name(const Decoder *decoder, GError **error, const char *given,
                       const char *const *names);
// Fails with a message that names the field being read: "rows[2].style: ...".
bool decoder_fail(const Decoder *decoder, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
