// The progress file on disk: locking, backups, and what to do when it is damaged or cannot be
// written. progress.h is the typed way to use it.
#pragma once

#include "kernels/base/data.h"

typedef struct Store Store;

// Writes nothing, unless the file is damaged and has to be set aside.
Store *store_open(void);
// Tries once more to finish a save that failed.
void store_free(Store *store);

// The file as it is, with nothing repaired; NULL unless it is sound. A file that lacks the word
// `field` gives NULL too, which saves the time to parse it.
json_t *store_peek(const char *field);

// What is on disk, with the unsaved changes made. Every other call may change it.
const json_t *store_document(const Store *store);
// Counts the changes to that document.
unsigned store_revision(const Store *store);

// As document_set, and remembered until it is saved.
void store_set(Store *store, const json_t *path, const json_t *value);
// Takes in what other instances have saved.
void store_refresh(Store *store);
void store_save(Store *store);

const char *store_notice(const Store *store);
void store_dismiss_damage(Store *store);
