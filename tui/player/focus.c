// Which part of a step has the focus, and what keys do there.
#include "tui/player/player.h"
#include "tui/visit/actions.h"

#include <string.h>

void focus_on(Player *player, Part part) {
    Visit *visit = player->visit;
    player->controls.focus = part;
    player->follow_focus = true;
    player->nudged = player->box_left = false;
    if (part.kind == PART_INPUT) {
        step_begin_typing(visit);
        editor_set(&player->controls.editor, step_input_text(visit, step_input(visit, part.index)));
    } else if (part.kind == PART_ANSWER) {
        editor_set(&player->controls.editor, memory_typed(visit->memory));
    }
}

void focus_leave(Player *player) {
    player->controls.focus = (Part){0};
    player->box_left = true;
}

void focus_settle(Player *player) {
    PartKind focus = player->controls.focus.kind;
    bool has_box = step_awaits(player->visit, ACTION_ANSWER);
    if (focus == PART_ANSWER && !has_box) {
        player->controls.focus = (Part){0};
    } else if (focus == PART_NONE && has_box && !player->box_left) {
        focus_on(player, (Part){PART_ANSWER, 0});
        player->follow_focus = false; // the text above it is to be read first
    }
}

static void move_focus(Player *player, int by) {
    const Visit *visit = player->visit;
    g_autoptr(GArray) ring = g_array_new(FALSE, FALSE, sizeof(Part));
    Part rest = {step_awaits(visit, ACTION_ANSWER) ? PART_ANSWER : PART_NONE, 0};
    g_array_append_val(ring, rest);
    for (int i = 0; step_input(visit, i); i++)
        g_array_append_vals(ring, &(Part){PART_INPUT, i}, 1);
    if (widget_hints(visit_picture(visit), true))
        g_array_append_vals(ring, &(Part){PART_PICTURE, 0}, 1);
    int count = (int)ring->len, at = 0;
    for (int i = 0; i < count; i++)
        at = page_focused(&player->controls, g_array_index(ring, Part, i)) ? i : at;
    focus_on(player, g_array_index(ring, Part, (at + by + count) % count));
}

static bool key_in_input(Player *player, Key key) {
    Visit *visit = player->visit;
    Part part = player->controls.focus;
    const StepInput *input = step_input(visit, part.index);
    bool typed = input_is_typed(input);
    bool up = keys_mean(key, ACTION_UP), down = keys_mean(key, ACTION_DOWN);
    bool left = key.code == KEYS_LEFT, right = key.code == KEYS_RIGHT;
    bool next = right || key.code == ' ';
    if (up || down || (!typed && (left || next))) {
        step_nudge_input(visit, input, (typed ? up : down || next) ? 1 : -1);
        focus_on(player, part);
        player->nudged = true;
    } else if (!typed && !player->nudged && keys_mean(key, ACTION_ACCEPT)) {
        choosers_open_input(player, part.index);
    } else if (keys_mean(key, ACTION_ACCEPT)) {
        focus_on(player, (Part){0});
        step_hand_in_inputs(visit);
        player->scrolled = false;
    } else if (typed && editor_key(&player->controls.editor, key)) {
        const char *text = editor_text(&player->controls.editor);
        if (!g_str_equal(text, step_input_text(visit, input)))
            step_type_input(visit, input->name, text);
    } else {
        return false;
    }
    return true;
}

// Until an answer is begun, the box leaves the keys that move, and the signs that no number starts
// with. Backspace never leaves it once the student has typed, however long it is held.
bool focus_box_takes(const Player *player, Key key) {
    if (player->controls.focus.kind != PART_ANSWER || key.code == KEYS_CONTROL('r'))
        return false;
    const Editor *editor = &player->controls.editor;
    bool filled = *editor_text(editor), begun = filled && !editor->selected;
    uint32_t code = key_narrowed(key).code;
    switch (code) {
    case KEYS_BACKSPACE:
        return player->typing;
    case KEYS_LEFT:
        return player->typing && filled;
    case KEYS_RIGHT:
    case ' ':
        return begun;
    case KEYS_ENTER:
    case KEYS_HOME:
    case KEYS_END:
    case KEYS_DELETE:
        return filled;
    default:
        if (code >= KEYS_NAMED)
            return code == KEYS_PASTE;
        return begun || code >= 128 || !g_ascii_ispunct(code) || strchr("+-.(", (int)code);
    }
}

static void key_in_box(Player *player, Key key) {
    StepMemory *memory = player->visit->memory;
    Editor *editor = &player->controls.editor;
    player->typing = player->follow_focus = true;
    if (keys_mean(key, ACTION_ACCEPT)) {
        step_screen_answer(player, editor_text(editor));
        editor_set(editor, memory_typed(memory));
        return;
    }
    editor_key(editor, key);
    if (!g_str_equal(editor_text(editor), memory_typed(memory)))
        memory_set_draft(memory, editor_text(editor));
}

bool focus_picture_key(Player *player, Key key) {
    bool used = step_picture_key(player->visit, key);
    if (used && key.code == KEYS_CLICK)
        focus_on(player, (Part){PART_PICTURE, 0});
    return used;
}

bool focus_key(Player *player, Key key) {
    PartKind focus = player->controls.focus.kind;
    int by = keys_mean(key, ACTION_NEXT_FIELD) - keys_mean(key, ACTION_PREVIOUS_FIELD);
    if (by)
        move_focus(player, by);
    else if (focus != PART_NONE && keys_mean(key, ACTION_LEAVE))
        focus_leave(player);
    else if (focus_box_takes(player, key))
        key_in_box(player, key);
    else if (focus == PART_INPUT)
        return key_in_input(player, key);
    else
        return focus == PART_PICTURE && focus_picture_key(player, key);
    return true;
}
