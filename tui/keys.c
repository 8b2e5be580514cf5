#include "tui/keys.h"

#include "kernels/base/language.h"

#include <string.h>

enum { CODES = 3, FAR = 1 << 20 };

// Whether a lesson may declare the key. To fix a character that is free would break lessons.
typedef enum { FREE, FIXED, FIXED_WHEN_ASKED } Claim;

typedef struct {
    const char *name;
    uint32_t codes[CODES]; // the bottom line shows the first; there are none for plain mode alone
    Claim claim;
    const char *label; // on the bottom line
    const char *word;  // in plain mode
    const char *help;  // NULL shares the next row's line, as "↑ ↓" do
    const char *heading;
    const char *range, *characters; // for a key that is any of several, as "1-9" is
    const char *said;               // how plain mode's help shows what is no single word
    bool spelt_out;                 // its word's first letter will not do
    bool unlisted;                  // in the help
} Binding;

// clang-format off
static const Binding bindings[ACTION_COUNT] = {
    [ACTION_FORWARD] = {"forward", {KEYS_RIGHT, ' ', KEYS_PAGE_DOWN}, FIXED, N_("next"), "next",
        .help = N_("Go on, through every page"), .heading = N_("Moving"),
        // Translators: the words that plain mode takes (next, go, press, find) stay English.
        .said = N_("next, or an empty line")},
    [ACTION_BACKWARD] = {"backward", {KEYS_LEFT, KEYS_BACKSPACE, KEYS_PAGE_UP}, FIXED, N_("back"),
        "back", .help = N_("Go back")},
    [ACTION_PREVIOUS_STEP] = {"previous-step", {'<'}, FREE, N_("step"), "previous", .spelt_out = true},
    [ACTION_NEXT_STEP] = {"next-step", {'>'}, FREE, .word = "skip",
        .help = N_("Jump over a whole step")},
    [ACTION_GO] = {"go", .word = "go", .spelt_out = true, .said = N_("go 3, or go 6.3"),
        .help = N_("Open step 3 of this lesson, or of lesson 6")},
    [ACTION_SCROLL_UP] = {"scroll-up", {'[', KEYS_UP, KEYS_WHEEL_UP}, FREE,
        .label = N_("more above")},
    [ACTION_SCROLL_DOWN] = {"scroll-down", {']', KEYS_DOWN, KEYS_WHEEL_DOWN}, FREE,
        .label = N_("more below"), .help = N_("Scroll a long page")},
    [ACTION_REPEAT] = {"repeat", .word = "again", .help = N_("Repeat the page")},
    [ACTION_PRACTICE] = {"practice", {'p'}, FREE, N_("practice"), "practice", .spelt_out = true,
        .help = N_("Practise, between lessons")},
    [ACTION_LANGUAGE] = {"language", {'l'}, FREE, .word = "language", .spelt_out = true,
        .help = N_("Switch language (on contents)")},

    [ACTION_NEXT_FIELD] = {"next-field", {KEYS_TAB}, FIXED, N_("edit"),
        .help = N_("Go to an input or a picture"), .heading = N_("Changing things")},
    [ACTION_PREVIOUS_FIELD] = {"previous-field", {KEYS_BACK_TAB}, FIXED, .unlisted = true},
    [ACTION_UP] = {"up", {KEYS_UP}, FREE, .label = N_("choose")},
    [ACTION_DOWN] = {"down", {KEYS_DOWN}, FREE, .help = N_("Step through its values")},
    [ACTION_SET_INPUT] = {"set-input", .said = N_("NAME = VALUE"), .help = N_("Change an input")},
    [ACTION_PRESS] = {"press", .word = "press", .said = N_("press KEY"),
        .help = N_("Press one of the step's own keys")},
    [ACTION_RESET] = {"reset", {'R'}, FIXED, N_("reset"), "reset",
        .help = N_("Reset inputs, or ask again")},
    [ACTION_FORMAT] = {"format", {'f'}, FIXED, N_("format"), .help = N_("Choose a format")},
    [ACTION_ROUNDING] = {"rounding", {'r'}, FIXED, .help = N_("Choose a rounding mode")},
    [ACTION_WORKBENCH] = {"workbench", {'w'}, FIXED, N_("workbench"),
        .help = N_("Open the workbench")},
    [ACTION_LEAVE] = {"leave", {KEYS_ESCAPE}, FIXED, NC_("out of a box or a screen", "back"),
        .help = N_("Leave a box, or stop a kernel")},

    [ACTION_ANSWER] = {"answer", {KEYS_ENTER}, FIXED_WHEN_ASKED, N_("answer"),
        .help = N_("Hand in a typed number"), .heading = N_("Questions"),
        .characters = "0123456789.", .said = N_("a number")},
    [ACTION_CHOOSE] = {"choose", {'1'}, FIXED_WHEN_ASKED, N_("choose"),
        .help = N_("Choose an option"), .range = "1-9", .characters = "123456789",
        .said = N_("an option's number")},
    [ACTION_CHECK] = {"check", {'c'}, FIXED_WHEN_ASKED, N_("check"),
        .help = N_("Hand in the bits you set")},
    [ACTION_HINT] = {"hint", {'h'}, FIXED, N_("hint"), "hint", .help = N_("Get a hint")},
    // A lesson may take the first key, but it cannot take the second.
    [ACTION_REVEAL] = {"reveal", {'!', KEYS_CONTROL('r')}, FREE, N_("reveal"), "reveal",
        .help = N_("Reveal the answer")},
    [ACTION_EDIT] = {"edit", {'e'}, FIXED, N_("edit kernel"), "edit",
        .help = N_("Edit your own kernel")},
    [ACTION_START_AGAIN] = {"start-again", {'E'}, FREE, N_("start again"), "restart",
        .help = N_("Start that kernel again")},
    // The page names these where they apply.
    [ACTION_OPTIONS] = {"options", {'o'}, FREE, N_("options"), "options", .unlisted = true},
    [ACTION_LANES] = {"lanes", {'l'}, FREE, N_("lanes"), .unlisted = true},
    [ACTION_RUN_AGAIN] = {"run-again", {KEYS_ENTER}, FREE, N_("run again"), .unlisted = true},

    [ACTION_CONTENTS] = {"contents", {'m'}, FIXED, N_("contents"),
        .help = N_("Show the contents"), .heading = N_("Anywhere")},
    [ACTION_FIND] = {"find", {'/'}, FIXED, N_("find"), "find", .said = N_("find WORDS"),
        .help = N_("Search the course")},
    [ACTION_GLOSSARY] = {"glossary", {'g'}, FIXED, N_("glossary"), "glossary",
        .help = N_("Show the glossary")},
    [ACTION_THEME] = {"theme", {'t'}, FIXED, .help = N_("Change the colours")},
    [ACTION_HELP] = {"help", {'?'}, FIXED, N_("help"), "help", .help = N_("Show this help")},
    [ACTION_QUIT] = {"quit", {'q'}, FIXED, N_("quit"), "quit",
        .help = N_("Quit; your work is kept")},

    [ACTION_ACCEPT] = {"accept", {KEYS_ENTER}, FREE, N_("choose"), .unlisted = true},
};
// clang-format on

static bool read_action(Decoder *decoder, const json_t *json, void *value, GError **error) {
    const char *names[ACTION_COUNT] = {0};
    for (Action action = 1; action < ACTION_COUNT; action++) {
        names[action - 1] = bindings[action].name;
        *(Action *)value = action;
        if (g_strcmp0(bindings[action].name, json_string_value(json)) == 0)
            return true;
    }
    return decoder_fail_name(decoder, error, json_string_value(json), names);
}

const Codec action_codec = {sizeof(Action), .read = read_action};

bool keys_mean(Key key, Action action) {
    const Binding *binding = &bindings[action];
    key = key_narrowed(key);
    for (int i = 0; i < CODES && binding->codes[i]; i++)
        if (binding->codes[i] == key.code)
            return true;
    return binding->characters && key.code < 128 && strchr(binding->characters, (int)key.code);
}

Action keys_fixed_action(Key key) {
    for (Action action = 1; action < ACTION_COUNT; action++)
        if (bindings[action].claim == FIXED && keys_mean(key, action))
            return action;
    return ACTION_NONE;
}

int keys_rows_moved(Key key, int page_rows) {
    switch (key.code) {
    case KEYS_UP:
    case KEYS_WHEEL_UP:
    case 'k':
        return -1;
    case KEYS_DOWN:
    case KEYS_WHEEL_DOWN:
    case 'j':
        return 1;
    case KEYS_PAGE_UP:
        return -MAX(page_rows, 1);
    case KEYS_PAGE_DOWN:
        return MAX(page_rows, 1);
    case KEYS_HOME:
        return -FAR;
    case KEYS_END:
        return FAR;
    default:
        return 0;
    }
}

Action keys_word_action(const char *word) {
    for (Action action = 1; action < ACTION_COUNT; action++) {
        const char *known = bindings[action].word;
        bool initial = known && strlen(word) == 1 && g_ascii_tolower(*word) == *known &&
                       !bindings[action].spelt_out;
        if (initial || (known && g_ascii_strcasecmp(word, known) == 0))
            return action;
    }
    return *word ? ACTION_NONE : ACTION_FORWARD;
}

static void append_key(GString *text, uint32_t code) {
    static const char *const arrows[] = {"←", "→", "↑", "↓"};
    g_autofree char *name = key_spell((Key){.code = code});
    g_string_append(text, code >= KEYS_LEFT && code <= KEYS_DOWN ? arrows[code - KEYS_LEFT] : name);
}

const char *keys_key_name(Action action) {
    g_autoptr(GString) name = g_string_new(NULL);
    append_key(name, bindings[action].codes[0]);
    return g_intern_string(name->str);
}

const char *keys_word(Action action) {
    return bindings[action].word;
}

void hints_add(GString *hints, const char *keys, const char *label) {
    g_string_append_c(g_string_append(hints, keys), '\t');
    g_string_append_c(g_string_append(hints, label), '\t');
}

void keys_hint_key(GString *hints, Key key, const char *label) {
    append_key(hints, key.code);
    hints_add(hints, "", label);
}

void keys_hint(GString *hints, Action action, const char *label) {
    const Binding *binding = &bindings[action];
    keys_hint_key(hints, (Key){.code = binding->codes[0]}, label ? label : _(binding->label));
}

void keys_hint_pair(GString *hints, Action action, const char *label) {
    append_key(hints, bindings[action].codes[0]);
    g_string_append_c(hints, ' ');
    keys_hint(hints, action + 1, label ? label : _(bindings[action].label));
}

void keys_hint_choice(GString *hints, int option_count) {
    g_string_append_printf(hints, "1-%d\t%s\t", option_count, _(bindings[ACTION_CHOOSE].label));
}

static void append_keys(GString *keys, const Binding *binding) {
    g_string_append(keys, keys->len > 0 && binding->codes[0] ? " " : "");
    if (binding->range)
        g_string_append(keys, binding->range);
    else if (binding->codes[0])
        append_key(keys, binding->codes[0]);
}

static void append_words(GString *words, const Binding *binding) {
    if (binding->said || binding->word)
        g_string_append(list_next(words), binding->said ? _(binding->said) : binding->word);
}

GArray *keys_help(bool plain) {
    GArray *lines = g_array_new(false, false, sizeof(KeyHelp));
    g_autoptr(GString) keys = g_string_new(NULL);
    KeyHelp line = {0};
    for (const Binding *binding = bindings + 1; binding < bindings + ACTION_COUNT; binding++) {
        line.heading = binding->heading ? _(binding->heading) : line.heading;
        if (!binding->unlisted)
            (plain ? append_words : append_keys)(keys, binding);
        if (!binding->help || keys->len == 0)
            continue;
        line.keys = g_intern_string(keys->str);
        line.help = _(binding->help);
        g_array_append_val(lines, line);
        line.heading = NULL;
        g_string_truncate(keys, 0);
    }
    return lines;
}

static void append_cells(GString *table, const KeyHelp *line) {
    if (line)
        g_string_append_printf(table, "| `%s` | %s ", line->keys, line->help);
    else
        g_string_append(table, "| | ");
}

// Two groups stand side by side, so that all of it fits one screen.
char *keys_help_page(void) {
    enum { GROUPS = 4 };
    g_autoptr(GArray) lines = keys_help(false);
    const KeyHelp *line = &g_array_index(lines, KeyHelp, 0), *starts[GROUPS + 1] = {0};
    for (guint i = 0, group = 0; i < lines->len; i++)
        if (line[i].heading)
            starts[group++] = line + i;
    starts[GROUPS] = line + lines->len;
    GString *page = g_string_new("| | | | |\n|---|---|---|---|\n");
    for (int left = 0, right = GROUPS - 1; left < right; left++, right--) {
        g_string_append_printf(page, "%s| | **%s** | | **%s** |\n", left > 0 ? "| | | | |\n" : "",
                               starts[left]->heading, starts[right]->heading);
        const KeyHelp *sides[] = {starts[left], starts[right]};
        const KeyHelp *ends[] = {starts[left + 1], starts[right + 1]};
        for (; sides[0] < ends[0] || sides[1] < ends[1]; g_string_append(page, "|\n"))
            for (int i = 0; i < 2; i++)
                append_cells(page, sides[i] < ends[i] ? sides[i]++ : NULL);
    }
    g_string_append_printf(
        page, "\n%s\n",
        _("Space and Page Down also go on, and clicks work too. In the answer box, letters are "
          "typed: press `esc` first to use a letter as a key. You can type a number as `0.1`, "
          "`1e-3`, `1/3`, `2^-9`, `0x1p-3` or `inf`."));
    return g_string_free(page, false);
}

json_t *keys_taken(void) {
    json_t *taken = json_object();
    g_autoptr(GString) always = g_string_new(NULL);
    for (const Binding *binding = bindings + 1; binding < bindings + ACTION_COUNT; binding++) {
        char first[2] = {(char)(binding->codes[0] < 128 ? binding->codes[0] : 0)};
        const char *characters = binding->characters ? binding->characters : first;
        if (binding->claim == FIXED)
            g_string_append(always, g_strstrip(first));
        else if (binding->claim == FIXED_WHEN_ASKED)
            json_object_set_new(taken, binding->name, json_string(characters));
    }
    json_object_set_new(taken, "always", json_string(always->str));
    return taken;
}
