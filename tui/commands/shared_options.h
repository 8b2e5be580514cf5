// Options that several commands have. Those of the commands on numbers are in number_options.h.
#pragma once

#include "tui/commands/command.h"

// For a struct with `bool json`.
#define OPTION_JSON(Type) OPTION(Type, json, "json", .help = N_("Print JSON, for scripts"))
// For a struct with `const char *device`. The worker reads the name.
#define OPTION_DEVICE(Type)                                                                        \
    OPTION(Type, device, "device", .choices = CHOICES("auto", "gpu", "sim"),                       \
           .help = N_("Where kernels run; auto is the GPU when there is one"))
// For a struct with `Count seed`, in a file that includes tui/visit/visit.h.
#define OPTION_AUDIENCE_SEED(Type)                                                                 \
    OPTION(Type, seed, "seed", .value = "S", .preset = G_STRINGIFY(SEED_OF_NO_STUDENT),            \
           .help = N_("Picks the numbers of seeded steps"))
// It selects the theme at once, so it needs no member.
#define OPTION_THEME                                                                               \
    {                                                                                              \
        .name = "theme", .list_choices = list_themes, .read = option_read_theme,                   \
        .help = N_("The colours")                                                                  \
    }

// For a job's field: NULL unless the count was given.
json_t *count_json(Count count);

OptionReader option_read_theme;
void list_themes(GStrvBuilder *names);
// The built-in course's lessons, for a command's `list_arguments`.
void list_lessons(GStrvBuilder *names);
