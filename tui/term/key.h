// One piece of input, free of the terminal library.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A code below KEYS_NAMED is the Unicode character typed; Ctrl-A is KEYS_CONTROL('a').
#define KEYS_CONTROL(letter) ((letter)&0x1f)
enum {
    KEYS_NAMED = 0x110000,
    KEYS_LEFT,
    KEYS_RIGHT,
    KEYS_UP,
    KEYS_DOWN,
    KEYS_HOME,
    KEYS_END,
    KEYS_PAGE_UP,
    KEYS_PAGE_DOWN,
    KEYS_ENTER,
    KEYS_ESCAPE,
    KEYS_TAB,
    KEYS_BACK_TAB,
    KEYS_BACKSPACE,
    KEYS_DELETE,
    KEYS_CLICK,
    KEYS_WHEEL_UP,
    KEYS_WHEEL_DOWN,
    KEYS_PASTE,
};

// A held key repeats within this time, and no one presses twice so fast on purpose.
enum { KEYS_REPEAT_MS = 120 };

typedef struct {
    uint32_t code;
    bool repeated;    // it came so soon after the same key that the key is probably held down
    bool from_hint;   // it stands for a click on the bottom line
    int x, y;         // of a click, in the screen's cells
    const char *text; // of a paste; valid during the call
} Key;

// Names are a single character, or "left", "page-down", "enter", "space" and so on.
bool key_parse(const char *name, Key *key);
// With the ASCII character in place of a full-width one.
Key key_narrowed(Key key);
// Free with g_free.
char *key_spell(Key key);
