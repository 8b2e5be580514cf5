#include "tui/progress/store.h"

#include "kernels/base/language.h"
#include "kernels/base/paths.h"
#include "kernels/base/text_file.h"
#include "tui/progress/document.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_TRIES = 100, LOCK_PAUSE_US = 1000, BACKUP_EVERY_US = 10 * G_USEC_PER_SEC };

#define FILE_NAME "progress.json"

struct Store {
    char *folder, *path, *backup_path;
    json_t *document;
    unsigned revision;
    json_t *unsaved; // a list of [path, value]
    bool save_owed;  // the last save failed
    int seed;        // for a file that has none yet
    char *known;     // the file as we last read or wrote it
    bool migrated;   // `known` has version 1
    int64_t backup_due;
    bool backup_stale;
    char *damage;  // found and dealt with; told until the student moves on
    char *trouble; // why the last attempt to read or save failed
};

G_GNUC_PRINTF(2, 3) static bool note_trouble(Store *store, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_free(store->trouble);
    store->trouble = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return false;
}

static bool cannot_save(Store *store, int cause) {
    return note_trouble(store, _("Progress is not being saved in %s: %s."), store->folder,
                        error_reason(cause));
}

// Returns a descriptor to close, or -1. An instance that is stuck is never waited for long.
static int take_lock(Store *store) {
    g_autofree char *path = g_build_filename(store->folder, "progress.lock", NULL);
    int fd = g_mkdir_with_parents(store->folder, 0700) == 0
                 ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)
                 : -1;
    if (fd < 0) {
        cannot_save(store, errno);
        return -1;
    }
    for (int tries = 0; tries < LOCK_TRIES; tries++) {
        if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return fd;
        g_usleep(LOCK_PAUSE_US);
    }
    close(fd);
    note_trouble(store, _("Progress is not saved yet: another fplab has the file locked."));
    return -1;
}

// By rename, so that a kill or a full disk leaves the old file whole. GLib's own replacement
// would wait for the disk, which takes longer than a key press may.
static bool replace_file(Store *store, const char *path, const char *text) {
    g_autofree char *draft = g_build_filename(store->folder, "progress.new", NULL);
    FILE *file = fopen(draft, "we");
    bool written = file && fputs(text, file) >= 0;
    if (file && fclose(file) == 0 && written && rename(draft, path) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    return cannot_save(store, cause);
}

static void adopt(Store *store, json_t *document, char *text) {
    json_decref(store->document);
    store->document = document;
    store->revision++;
    g_autoptr(json_t) seed = json_pack("{si}", "seed", store->seed);
    json_object_update_missing(document, seed);
    for (size_t i = 0; i < json_array_size(store->unsaved); i++) {
        const json_t *change = json_array_get(store->unsaved, i);
        document_set(document, json_array_get(change, 0), json_array_get(change, 1));
    }
    g_free(store->known);
    store->known = text;
}

// Takes in a file if it has changed. False when it must be left alone; *damaged says why.
static bool read_file(Store *store, const char *path, bool *damaged) {
    struct stat status;
    *damaged = false;
    if (stat(path, &status) != 0) {
        g_clear_pointer(&store->known, g_free);
        return errno == ENOENT || cannot_save(store, errno);
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *text = text_file_read(path, RECORD_SIZE_LIMIT, &error);
    if (!text && error->code != TEXT_FILE_NOT_TEXT)
        return note_trouble(store, _("Progress is not being saved: %s."), error->message);
    if (text && g_strcmp0(text, store->known) == 0)
        return true;
    json_t *document = NULL;
    DocumentVerdict verdict =
        text ? document_parse(text, strlen(text), &document) : DOCUMENT_DAMAGED;
    *damaged = verdict == DOCUMENT_DAMAGED;
    if (!document)
        return note_trouble(
            store,
            *damaged
                ? _("Progress is not being saved: %s is damaged, and is left as it is.")
                : _("Progress is not being saved: %s is from a newer fplab, and is left as it is."),
            path);
    store->migrated = verdict == DOCUMENT_MIGRATED;
    adopt(store, document, g_steal_pointer(&text));
    return true;
}

static char *unused_name(const Store *store) {
    for (int number = 1;; number++) {
        g_autofree char *path = g_strdup_printf("%s.damaged-%d", store->path, number);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
}

// Puts the backup in the file's place, and returns the file's new name or NULL. Links and renames
// need no free space, and leave no moment at which the file is missing.
static char *set_aside(Store *store) {
    g_autofree char *aside = unused_name(store);
    if (link(store->path, aside) != 0 && rename(store->path, aside) != 0)
        return NULL;
    store->backup_stale = rename(store->backup_path, store->path) == 0;
    if (!store->backup_stale)
        unlink(store->path);
    return g_steal_pointer(&aside);
}

// The lock is held.
static bool read_and_repair(Store *store) {
    bool damaged, fine = read_file(store, store->path, &damaged);
    g_autofree char *aside = damaged ? set_aside(store) : NULL;
    if (aside) {
        fine = read_file(store, store->path, &damaged);
        if (damaged) { // so was the backup
            g_free(set_aside(store));
            fine = read_file(store, store->path, &damaged);
        }
        g_free(store->damage);
        store->damage = g_strdup_printf(
            store->backup_stale
                ? _("The progress file was damaged, so its backup is in use. It is kept as %s.")
                : _("The progress file was damaged, and has no good backup. It is kept as %s."),
            aside);
    }
    if (fine)
        g_clear_pointer(&store->trouble, g_free);
    return fine;
}

static void write_changes(Store *store) {
    g_autofree char *text = document_text(store->document);
    g_autofree char *original = g_strconcat(store->path, ".version-1", NULL);
    if (store->migrated && store->known && !replace_file(store, original, store->known))
        return;
    store->migrated = false;
    if (g_strcmp0(text, store->known) != 0) {
        if (!replace_file(store, store->path, text))
            return;
        g_free(store->known);
        store->known = g_steal_pointer(&text);
        store->backup_stale = true;
    }
    json_array_clear(store->unsaved);
    store->save_owed = false;
    if (store->backup_stale && g_get_monotonic_time() >= store->backup_due) {
        store->backup_stale = !replace_file(store, store->backup_path, store->known);
        store->backup_due = g_get_monotonic_time() + BACKUP_EVERY_US;
        g_clear_pointer(&store->trouble, g_free); // the file that matters was saved
    }
}

// Reads again under the lock, so that what another instance has saved is kept.
static void save(Store *store) {
    int lock = take_lock(store);
    if (lock < 0)
        return;
    if (read_and_repair(store))
        write_changes(store);
    close(lock);
}

json_t *store_peek(const char *field) {
    g_autofree char *folder = paths_state(), *path = g_build_filename(folder, FILE_NAME, NULL);
    g_autofree char *text = text_file_read(path, RECORD_SIZE_LIMIT, NULL);
    json_t *document = NULL;
    if (text && strstr(text, field))
        document_parse(text, strlen(text), &document);
    return document;
}

Store *store_open(void) {
    // A limit on file size should fail a write, as a full disk does, and not end the program.
    (void)signal(SIGXFSZ, SIG_IGN);
    Store *store = g_new0(Store, 1);
    store->folder = paths_state();
    store->path = g_build_filename(store->folder, FILE_NAME, NULL);
    store->backup_path = g_strconcat(store->path, ".backup", NULL);
    store->unsaved = json_array();
    store->seed = g_random_int_range(RECORD_LEAST_SEED, G_MAXINT32);
    adopt(store, document_new(), NULL);
    bool damaged;
    if (read_file(store, store->path, &damaged) || !damaged)
        return store;
    save(store);
    if (!store->known) {
        // It could not be repaired, as in a read-only home, but the backup may still be read.
        read_file(store, store->backup_path, &damaged);
        read_file(store, store->path, &damaged);
    }
    return store;
}

void store_free(Store *store) {
    if (!store)
        return;
    store->backup_due = 0;
    if (store->save_owed || store->backup_stale)
        save(store);
    json_decref(store->document);
    json_decref(store->unsaved);
    char *texts[] = {store->folder, store->path,   store->backup_path,
                     store->known,  store->damage, store->trouble};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_free(store);
}

const json_t *store_document(const Store *store) {
    return store->document;
}

unsigned store_revision(const Store *store) {
    return store->revision;
}

void store_set(Store *store, const json_t *path, const json_t *value) {
    json_t *copy = json_deep_copy(value);
    json_array_append_new(store->unsaved, json_pack("[Oo]", path, copy));
    document_set(store->document, path, copy);
    store->revision++;
}

void store_refresh(Store *store) {
    bool damaged; // the next save deals with that
    read_file(store, store->path, &damaged);
}

void store_save(Store *store) {
    store->save_owed = json_array_size(store->unsaved) > 0;
    if (store->save_owed)
        save(store);
}

const char *store_notice(const Store *store) {
    return store->trouble ? store->trouble : store->damage;
}

void store_dismiss_damage(Store *store) {
    g_clear_pointer(&store->damage, g_free);
}
