// `fplab _store FOLDER`: the build runs this to fill the folder of kernels/base/stored.h.
#include "kernels/base/paths.h"
#include "kernels/base/stored.h"
#include "lua/chunks.h"
#include "tui/commands/command.h"

static Status run(G_GNUC_UNUSED const void *settings, const Arguments *arguments) {
    const char *folder = arguments->count ? arguments->words[0] : STORED_FOLDER;
    g_autofree char *program = paths_data("assets/locale"), *course = paths_data("lessons/locale");
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(folder, 0777);
    bool stored = catalogue_store(program, folder, &error) &&
                  catalogue_store(course, folder, &error) && chunks_store(folder, &error);
    return stored ? STATUS_FINE : command_refuse("%s", error->message);
}

static const Command store_command = {.name = "_store", .run = run};
COMMAND_REGISTER(store_command)
