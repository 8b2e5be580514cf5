// What each key does on a step.
#include "tui/player/player.h"
#include "tui/screens/fault_lanes.h"
#include "tui/term/file_editor.h"
#include "tui/visit/actions.h"
#include "tui/visit/own_copy.h"

// The page then chooses what is in view: the answer, or the reply at its foot.
static void show_outcome(Player *player) {
    player->controls.hint = 0;
    player->scrolled = false;
    if (player->visit->memory->revealed) {
        player->controls.focus = (Part){0};
        player_start_motion(player);
    }
}

void step_screen_answer(Player *player, const char *text) {
    step_answer(player->visit, text);
    show_outcome(player);
}

void step_screen_reveal(Player *player) {
    if (step_give_up(player->visit))
        show_outcome(player);
    else
        player_notice(player, step_why_no_answer(player->visit));
}

static bool choose_option(Player *player, int index) {
    if (!step_awaits(player->visit, ACTION_CHOOSE) ||
        index >= visit_question(player->visit)->options.count)
        return false;
    g_autofree char *number = g_strdup_printf("%d", index + 1);
    step_screen_answer(player, number);
    return true;
}

static void click(Player *player, Key key) {
    int row = key.y - player->body.y;
    if (scrolling_key(player, key) || row < 0 || row >= player->body.height)
        return;
    key.y += player->scroll;
    Part part = page_part_at(&player->controls, key.x, key.y);
    if (part.kind == PART_OPTION) {
        choose_option(player, part.index);
    } else if (part.kind == PART_PICTURE) {
        focus_on(player, (Part){0});
        focus_picture_key(player, key);
    } else if (part.kind == PART_INPUT && !step_input(player->visit, part.index)) {
        return; // the place belongs to a page that is no longer showing
    } else {
        focus_on(player, part);
        if (part.kind == PART_INPUT && !input_is_typed(step_input(player->visit, part.index)))
            choosers_open_input(player, part.index);
    }
}

// An open question stops the key once. A student's next press skips the question. A presenter may
// have only a clicker, so theirs reveals the answer, once it is clear that the key is not held.
static void go_on(Player *player, Key key, bool stopped) {
    Visit *visit = player->visit;
    if (scrolling_page_down(player))
        return;
    if (visit_advance(visit)) {
        player_turn_page(player);
    } else if (!step_holds_back(visit) || (stopped && !player_reveals_on_going_on(player))) {
        if (player->round)
            practising_next(player);
        else
            player_jump(player, player->lesson, player->from_ending ? G_MAXINT : visit->step + 1,
                        0);
    } else {
        step_hand_in_inputs(visit);
        focus_on(player, (Part){0});
        player->stopped = true;
        if (stopped && !key.repeated)
            player->reveal_due = g_get_monotonic_time() + KEYS_REPEAT_MS * 1000L;
    }
}

// A presenter goes back as through slides, so the answer is hidden again.
static void go_back(Player *player) {
    Visit *visit = player->visit;
    if (player_presenting(player) && visit->memory->revealed && visit->stage == 0) {
        visit_take_back(visit);
    } else if (!visit_retreat(visit)) {
        player_go_back(player, visit->step);
        return;
    }
    player_turn_page(player);
    player->controls.moving = false;
}

static void show_hint(Player *player) {
    player->controls.hint = step_next_hint(player->visit);
    player->scrolled &= !player->controls.hint;
    player->box_left = false;
}

// False, with the reason on the page, where the student's own kernel cannot be judged.
static bool begin_kernel_work(Player *player) {
    player->controls.hint = 0;
    player_notice(player, visit_question(player->visit)->cannot_edit);
    return !player->notice;
}

static void edit_kernel(Player *player) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = own_copy_create(player->study, player->lesson, player->visit, &error);
    if (path) {
        file_editor_run(path, &error);
        own_copy_judge(player->visit,
                       path); // with no editor here, saves from elsewhere still count
    }
    if (error)
        player_notice(player, error->message);
}

static void start_kernel_again(Player *player) {
    g_autofree char *notice = own_copy_start_again(player->study, player->lesson, player->visit);
    player_notice(player, notice);
}

// The keys that neither a lesson nor a picture can take.
static bool fixed_key(Player *player, Key key, Action action, bool stopped) {
    Visit *visit = player->visit;
    switch (action) {
    case ACTION_FORWARD:
        go_on(player, key, stopped);
        return true;
    case ACTION_BACKWARD:
        go_back(player);
        return true;
    case ACTION_LEAVE:
        visit_cancel(visit);
        return true;
    case ACTION_FORMAT:
    case ACTION_ROUNDING:
        choosers_open_setting(player, action == ACTION_FORMAT ? INPUT_FORMAT : INPUT_ROUNDING);
        return true;
    case ACTION_RESET:
        step_reset(visit);
        focus_on(player, (Part){0});
        player->scrolled = false;
        return true;
    case ACTION_HINT:
        show_hint(player);
        return true;
    case ACTION_EDIT:
        if (question_takes(visit_question(visit), action) && begin_kernel_work(player))
            edit_kernel(player);
        return true;
    default:
        return false;
    }
}

// A number or an expression can be begun from outside the box too.
static bool enters_box(const Player *player, Key key) {
    return step_awaits(player->visit, ACTION_ANSWER) &&
           player->controls.focus.kind != PART_ANSWER &&
           (keys_mean(key, ACTION_ANSWER) || key.code == KEYS_PASTE || key.code == U'−' ||
            key_narrowed(key).code == '-' || key_narrowed(key).code == '(');
}

static bool question_key(Player *player, Key key) {
    Visit *visit = player->visit;
    const json_t *lanes =
        visit_question(visit) && !visit->job ? visit_question(visit)->lanes : NULL;
    if (enters_box(player, key)) {
        focus_on(player, (Part){PART_ANSWER, 0});
        if (!keys_mean(key, ACTION_ACCEPT))
            focus_key(player, key);
    } else if (step_awaits(visit, ACTION_CHECK) && keys_mean(key, ACTION_CHECK)) {
        step_screen_answer(player, visit->memory->answer);
    } else if (step_hides_options(visit) && keys_mean(key, ACTION_OPTIONS)) {
        visit->memory->asked_for_options = true;
    } else if (lanes && keys_mean(key, ACTION_LANES)) {
        screen_open(&player->screen, fault_lanes_new(visit->worker, lanes, visit->lesson.folder));
    } else if (keys_mean(key, ACTION_REVEAL)) {
        step_screen_reveal(player);
    } else if (question_takes(visit_question(visit), ACTION_START_AGAIN) &&
               keys_mean(key, ACTION_START_AGAIN)) {
        if (begin_kernel_work(player))
            start_kernel_again(player);
    } else {
        return keys_mean(key, ACTION_CHOOSE) &&
               choose_option(player, (int)key_narrowed(key).code - '1');
    }
    return true;
}

static bool jump_key(Player *player, Key key) {
    int by = keys_mean(key, ACTION_NEXT_STEP) - keys_mean(key, ACTION_PREVIOUS_STEP);
    if (by)
        player_go(player, player->visit->step + by);
    return by;
}

bool step_screen_key(Player *player, Key key) {
    Visit *visit = player->visit;
    Action action = keys_fixed_action(key);
    bool stopped = player->stopped;
    player->controls.moving = player->stopped = false;
    player->reveal_due = 0;
    if (key.code == KEYS_CLICK) {
        click(player, key);
        return true;
    }
    if (focus_key(player, key) || fixed_key(player, key, action, stopped))
        return true;
    if (action != ACTION_NONE) // it works anywhere, and is not the step's
        return false;
    if (visit->page->failure && keys_mean(key, ACTION_RUN_AGAIN)) {
        step_retry(visit);
        return true;
    }
    if (step_lesson_key(visit, key)) {
        player_start_motion(player);
        return true;
    }
    return question_key(player, key) || focus_picture_key(player, key) || jump_key(player, key) ||
           scrolling_key(player, key);
}
