// Each command is one file that registers itself here.
#pragma once

#include "kernels/base/data.h"
#include "tui/commands/command_line.h"

#define FPLAB_VERSION "0.1.0"

typedef enum { STATUS_FINE, STATUS_FAILED, STATUS_USAGE } Status;

// `usage`, `summary` and `help` are marked with N_().
typedef struct {
    const char *name;
    const char *usage;   // what follows the name: "NUMBER [options]"
    const char *summary; // one line, for `fplab --help`; without it the command is not listed
    const char *help;    // paragraphs with a blank line between them, wrapped when they are shown
    const char *const *examples; // whole command lines
    int order;                   // its place in `fplab --help`
    const OptionGroup *options;
    ArgumentTest *is_argument; // for a command whose arguments can start with a minus sign
    void (*list_arguments)(GStrvBuilder *names); // what shells offer, besides files
    bool starts_languages;                       // --lang may name one that has no catalogue yet
    // `settings` is the struct that `options` has filled in.
    Status (*run)(const void *settings, const Arguments *arguments);
} Command;

#define EXAMPLES(...) CHOICES(__VA_ARGS__)

void command_register(const Command *command);
#define COMMAND_REGISTER(command)                                                                  \
    __attribute__((constructor)) static void register_##command(void) {                            \
        command_register(&(command));                                                              \
    }

// The commands that help lists, in order.
const GSList *command_list(void);
// --lang, --help and --version, which go before or after any command.
extern const OptionGroup common_options;

// Finds the command among the words that follow the program's name, and splits the rest against its
// options. Where no command is named, *named is false and the command is `open`.
CommandLine *command_split(const char *const *words, const Command **command, bool *named);
Status command_main(const char *const *words);

// Prints as print_note does, and returns STATUS_USAGE.
Status command_refuse(const char *format, ...) G_GNUC_PRINTF(1, 2);
// One line of JSON on standard output. That has no inf or NaN, so in `value` each becomes a string
// if it is in a list, and otherwise null.
void command_print_json(json_t *value);
