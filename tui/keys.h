// The one table of keys. The bottom line, the help screen, plain mode's words, the manual, and the
// keys that a lesson may not take all come from it. Pictures and the workbench add their own.
#pragma once

#include "kernels/base/codec.h"
#include "tui/term/key.h"

typedef enum {
    ACTION_NONE,
    // Moving.
    ACTION_FORWARD,
    ACTION_BACKWARD,
    ACTION_PREVIOUS_STEP,
    ACTION_NEXT_STEP,
    ACTION_GO,
    ACTION_SCROLL_UP,
    ACTION_SCROLL_DOWN,
    ACTION_REPEAT,
    ACTION_PRACTICE,
    ACTION_LANGUAGE,
    // Changing things.
    ACTION_NEXT_FIELD,
    ACTION_PREVIOUS_FIELD,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_SET_INPUT,
    ACTION_PRESS,
    ACTION_RESET,
    ACTION_FORMAT,
    ACTION_ROUNDING,
    ACTION_WORKBENCH,
    ACTION_LEAVE,
    // Questions.
    ACTION_ANSWER,
    ACTION_CHOOSE,
    ACTION_CHECK,
    ACTION_HINT,
    ACTION_REVEAL,
    ACTION_EDIT,
    ACTION_START_AGAIN,
    ACTION_OPTIONS,
    ACTION_LANES,
    ACTION_RUN_AGAIN,
    // Anywhere.
    ACTION_CONTENTS,
    ACTION_FIND,
    ACTION_GLOSSARY,
    ACTION_THEME,
    ACTION_HELP,
    ACTION_QUIT,
    // In a list.
    ACTION_ACCEPT,
    ACTION_COUNT,
} Action;

// An action by its name, as in "start-again".
extern const Codec action_codec;

// A full-width character, as a Chinese input method types it, means what its ASCII one does.
bool keys_mean(Key key, Action action);
// The action of a key that no lesson can take, or ACTION_NONE.
Action keys_fixed_action(Key key);
// How far a key moves in a list or a text that shows `page_rows` rows; 0 for any other key.
int keys_rows_moved(Key key, int page_rows);
// The action of a word typed in plain mode, or of its first letter, or ACTION_NONE.
Action keys_word_action(const char *word);

// How a message names an action: by its key, or by its word in plain mode.
const char *keys_key_name(Action action);
const char *keys_word(Action action);

// These add to a bottom line, in which a tab follows each key and each label.
void hints_add(GString *hints, const char *keys, const char *label);
// A NULL `label` is the action's usual one.
void keys_hint(GString *hints, Action action, const char *label);
// For `action` and the one after it, as in "↑ ↓ choose".
void keys_hint_pair(GString *hints, Action action, const char *label);
void keys_hint_choice(GString *hints, int option_count);
void keys_hint_key(GString *hints, Key key, const char *label);

typedef struct {
    const char *heading; // of the group that this line begins, or NULL
    const char *keys;
    const char *help;
} KeyHelp;

// The lines of help, for the screen's keys or else for plain mode's words.
GArray *keys_help(bool plain);
// The help screen, as Markdown. Free it with g_free.
char *keys_help_page(void);

// The characters that lessons may not take: "always", and by name those that answer a question.
json_t *keys_taken(void);
