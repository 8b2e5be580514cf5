// One table describes a command's options. It fills in the command's own struct, and it is all that
// `--help`, the manual page and the shells' completions know about them.
//
//     typedef struct {
//         NumberOptions numbers;
//         Count rows;
//         GStrv folders;
//         bool json;
//     } Request;
//     static const OptionGroup options = OPTIONS(
//         Request, OPTION_GROUP(Request, numbers, &number_options),
//         OPTION(Request, rows, "rows", .value = "R", .preset = "1", .help = N_("How many rows")),
//         OPTION(Request, folders, "I", .letter = 'I', .value = "DIR", .help = N_("...")),
//         OPTION_JSON(Request));
//
// The member's type says how the option is read:
//
//     bool           a switch, which takes no value
//     const char *   any text; NULL if it is not given
//     Count          a whole number that is not negative, in any spelling of count_parse
//     an enum        one of `choices`, which are in the enum's order
//     GStrv          each value of an option that may be repeated; NULL if there is none
#pragma once

#include "kernels/base/error.h"
#include "kernels/base/language.h"

#include <stddef.h>

typedef struct Option Option;
typedef struct OptionGroup OptionGroup;

typedef struct {
    int64_t value;
    bool given; // on the command line, or as a preset
} Count;

// `text` is NULL for a switch. It lasts as long as the program.
typedef bool OptionReader(const Option *option, const char *text, void *member, GError **error);

struct Option {
    const char *name;   // "format" for --format; help leaves out a name that is just the letter
    char letter;        // 'f' for -f, or 0
    const char *value;  // what help calls the value; without it, help lists `choices` as a|b
    const char *help;   // marked with N_()
    const char *preset; // is read before the command line, and shown as the default
    // The values that help lists and shells offer, as a fixed list or from a function.
    const char *const *choices;
    void (*list_choices)(GStrvBuilder *names);
    // An abbreviation that fits another option too means that one. Set this on a new option, so
    // that the abbreviations in people's scripts keep their meaning.
    bool yields;
    OptionReader *read;
    size_t offset;
    const OptionGroup *group; // if set, this entry only stands for that group's options
};

struct OptionGroup {
    size_t size;           // of the struct that it fills in
    const Option *options; // ends in an entry with neither a name nor a group
};

OptionReader option_read_switch, option_read_text, option_read_count, option_read_choice,
    option_read_repeated;

#define OPTIONS(Type, ...)                                                                         \
    { sizeof(Type), (const Option[]){__VA_ARGS__, {0}}, }
// With a reader of its own, for a member of any type.
#define OPTION_WITH(Type, member, reader, long_name, ...)                                          \
    { .offset = offsetof(Type, member), .read = reader, .name = long_name, __VA_ARGS__ }
#define OPTION(Type, member, ...)                                                                  \
    OPTION_WITH(Type, member,                                                                      \
                _Generic(((Type *)0)->member, bool: option_read_switch,                            \
                         const char *: option_read_text, Count: option_read_count,                 \
                         unsigned: option_read_choice, GStrv: option_read_repeated),               \
                __VA_ARGS__)
#define OPTION_GROUP(Type, member, shared)                                                         \
    { .offset = offsetof(Type, member), .group = shared }
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

// Appends the group's options to a GArray of Option, with each inner group's in its place.
void options_flatten(const OptionGroup *group, GArray *options);

bool option_takes_value(const Option *option);
// The name to use in a message: "--format" or "-n". Free it with g_free.
char *option_spelling(const Option *option);
// The list may be empty. Free it with g_strfreev.
GStrv option_choices(const Option *option);
