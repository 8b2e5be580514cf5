// The bottom line of a step: the keys that work now.
#include "kernels/base/language.h"
#include "tui/player/player.h"
#include "tui/visit/actions.h"

#include <string.h>

static void add_picture_hints(Player *player, bool focused) {
    g_string_append(player->screen.hints,
                    widget_hints(visit_picture(player->visit), focused) ?: "");
}

static void add_answer_hints(const Player *player) {
    const Visit *visit = player->visit;
    const Question *question = visit_question(visit);
    GString *hints = player->screen.hints;
    if (question_takes(question, ACTION_EDIT) && !question->cannot_edit)
        keys_hint(hints, ACTION_EDIT, NULL);
    if (question && question->lanes && !visit->job)
        keys_hint(hints, ACTION_LANES, NULL);
    if (step_awaits(visit, ACTION_OPTIONS) && step_hides_options(visit))
        keys_hint(hints, ACTION_OPTIONS, NULL);
    else if (step_awaits(visit, ACTION_CHOOSE))
        keys_hint_choice(hints, question->options.count);
    if (step_awaits(visit, ACTION_CHECK))
        keys_hint(hints, ACTION_CHECK, NULL);
    if (step_awaits(visit, ACTION_ANSWER) && player->controls.focus.kind != PART_ANSWER)
        keys_hint(hints, ACTION_ANSWER, NULL);
    else if (step_awaits(visit, ACTION_ANSWER) && visit->memory->draft)
        keys_hint(hints, ACTION_ANSWER, _("check"));
}

static void add_lesson_hints(const Visit *visit, GString *hints) {
    const StepOutline *step = visit_step(visit);
    for (int i = 0; i < step->keys.count; i++) {
        const StepKey *key = &step->keys.items[i];
        bool taken = visit->page->failure && keys_mean(key->key, ACTION_RUN_AGAIN);
        if (!taken && step_offers_key(visit, i))
            keys_hint_key(hints, key->key, key->label);
    }
}

static const char *forward_label(const Player *player) {
    const Visit *visit = player->visit;
    if (player->scroll < player->scroll_limit)
        return _("more");
    if (!visit_is_open(visit) || visit->stage + 1 < visit_stage_count(visit))
        return NULL;
    return player_reveals_on_going_on(player) ? C_("show it", "answer") : _("skip");
}

// In order of need, since a narrow terminal drops the later ones.
static void add_page_hints(Player *player) {
    const Visit *visit = player->visit;
    GString *hints = player->screen.hints;
    bool open = visit_is_open(visit);
    if (visit->job)
        keys_hint(hints, ACTION_LEAVE, _("cancel"));
    else if (visit->page->failure)
        keys_hint(hints, ACTION_RUN_AGAIN, NULL);
    add_answer_hints(player);
    keys_hint(hints, ACTION_FORWARD, forward_label(player));
    if (!open && !player->round)
        keys_hint(hints, ACTION_BACKWARD, NULL);
    add_lesson_hints(visit, hints);
    if (open && step_hint_count(visit) > 0)
        keys_hint(hints, ACTION_HINT, NULL);
    if (open && !visit_withholds(visit))
        keys_hint(hints, ACTION_REVEAL, NULL);
    if (step_input(visit, 0))
        keys_hint(hints, ACTION_NEXT_FIELD, NULL);
    if (visit->memory->own_file && question_takes(visit_question(visit), ACTION_START_AGAIN))
        keys_hint(hints, ACTION_START_AGAIN, NULL);
    add_picture_hints(player, false);
    if (step_inputs_changed(visit))
        keys_hint(hints, ACTION_RESET, NULL);
    else if (visit->memory->revealed && visit_step(visit)->asks)
        keys_hint(hints, ACTION_RESET, _("ask again"));
    keys_hint(hints, ACTION_CONTENTS, player->round ? _("finish") : NULL);
    keys_hint(hints, ACTION_FIND, NULL);
    keys_hint(hints, ACTION_GLOSSARY, NULL);
    keys_hint(hints, ACTION_WORKBENCH, NULL);
    keys_hint(hints, ACTION_FORMAT, NULL);
    keys_hint(hints, ACTION_HELP, NULL);
    keys_hint(hints, ACTION_QUIT, NULL);
}

// A key that would be typed into the answer box is shown after the key that leaves the box. Only
// the first such pair is spelt out, since "esc h" alone reads as a choice, and room is short.
static void prefix_typed_keys(Player *player) {
    g_auto(GStrv) words = g_strsplit(player->screen.hints->str, "\t", -1);
    g_string_truncate(player->screen.hints, 0);
    const char *leave = keys_key_name(ACTION_LEAVE);
    int pairs = 0;
    for (char **word = words; word[0] && word[1]; word += 2) {
        g_autofree char *name = g_strndup(word[0], strcspn(word[0], " "));
        Key key;
        bool typed =
            key_parse(name, &key) && focus_box_takes(player, key) && !keys_mean(key, ACTION_ACCEPT);
        g_autofree char *keys =
            !typed    ? g_strdup(word[0])
            : pairs++ ? g_strdup_printf("%s %s", leave, word[0])
                      : g_strdup_printf(C_("two keys in turn", "%s then %s"), leave, word[0]);
        hints_add(player->screen.hints, keys, word[1]);
    }
}

void step_hints_add(Player *player) {
    GString *hints = player->screen.hints;
    Part focus = player->controls.focus;
    if (focus.kind == PART_NONE || focus.kind == PART_ANSWER) {
        add_page_hints(player);
        prefix_typed_keys(player);
        return;
    }
    if (focus.kind == PART_PICTURE) {
        if (step_awaits(player->visit, ACTION_CHECK))
            keys_hint(hints, ACTION_CHECK, NULL);
        add_picture_hints(player, true);
    } else {
        bool typed = input_is_typed(step_input(player->visit, focus.index));
        keys_hint_pair(hints, ACTION_UP, typed ? _("next value") : _("change"));
        keys_hint(hints, ACTION_ACCEPT,
                  typed || player->nudged ? C_("with editing", "done") : _("list"));
    }
    keys_hint(hints, ACTION_NEXT_FIELD, C_("input", "next"));
    keys_hint(hints, ACTION_LEAVE, C_("with editing", "done"));
}
