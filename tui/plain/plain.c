#include "tui/plain/plain.h"

#include "kernels/base/language.h"
#include "kernels/float/lines.h"
#include "kernels/float/narrow.h"
#include "tui/course/endnotes.h"
#include "tui/export/writer.h"
#include "tui/plain/say.h"
#include "tui/plain/sitting.h"
#include "tui/term/editor.h"
#include "tui/visit/actions.h"
#include "tui/visit/own_copy.h"

#include <stdio.h>
#include <string.h>

typedef enum { SHOW_NOTHING, SHOW_PAGE, SHOW_STEP, END_LESSON, END_ALL } Next;

typedef struct {
    Study *study;
    int lesson;
    Visit *visit;
    Search *search;     // NULL until it is needed
    Practice *practice; // the same
    Round *round;       // of practice, which `visit` then belongs to; or NULL
    bool stopped;       // the last line was to go on, and stopped at an open question
    bool from_ending;   // the step was opened from the lesson's end, and leads back there
} Sitting;

static void open_lesson(Sitting *sitting, int lesson, int step) {
    visit_free(sitting->visit);
    sitting->lesson = lesson;
    sitting->visit = study_visit(sitting->study, lesson, step);
    WRITER_SPOKEN.heading(1, "", sitting->visit->lesson.outline->title);
}

static Next next_question(Sitting *sitting) {
    if (!round_next(sitting->round, &sitting->visit))
        return END_LESSON;
    sitting->lesson = MAX(round_turn(sitting->round)->exercise.lesson, 0);
    return SHOW_STEP;
}

static Next jump(Sitting *sitting, int step) {
    if (sitting->round)
        return step > sitting->visit->step ? next_question(sitting) : SHOW_STEP;
    sitting->from_ending = false;
    if (step >= visit_step_count(sitting->visit))
        return END_LESSON;
    visit_go(sitting->visit, step);
    return SHOW_STEP;
}

static Next go_on(Sitting *sitting, bool stopped) {
    Visit *visit = sitting->visit;
    if (visit_advance(visit))
        return SHOW_PAGE;
    if (step_holds_back(visit) && !stopped) {
        step_hand_in_inputs(visit);
        if (visit_withholds(visit))
            say("%s", _("The question is still open. Another empty line skips it."));
        else
            say(_("The question is still open. Another empty line skips it, and `%s` shows the answer."),
                keys_word(ACTION_REVEAL));
        sitting->stopped = true;
        return SHOW_NOTHING;
    }
    if (sitting->round || sitting->from_ending || visit->step + 1 >= visit_step_count(visit))
        return jump(sitting, G_MAXINT);
    visit_go_to_stage(visit, visit->step + 1, 0);
    return SHOW_STEP;
}

static Next go_back(Sitting *sitting) {
    if (visit_retreat(sitting->visit))
        return SHOW_PAGE;
    if (sitting->visit->step > 0 && !sitting->round)
        visit_go_to_end(sitting->visit, sitting->visit->step - 1);
    sitting->from_ending = false;
    return SHOW_STEP;
}

static Next go_to(Sitting *sitting, const char *address) {
    Hit place = {.lesson = sitting->lesson};
    if (sitting->round) {
        say("%s", _("You can open a step once this round is over."));
        return SHOW_NOTHING;
    }
    if (!hit_read_address(address, sitting->study->course, &place)) {
        say("%s", _("There is no such step."));
        return SHOW_NOTHING;
    }
    if (place.lesson != sitting->lesson)
        open_lesson(sitting, place.lesson, place.step);
    return jump(sitting, place.step);
}

static void find(Sitting *sitting, const char *words) {
    sitting->search = sitting->search ?: search_new(sitting->study);
    search_read_all(sitting->search);
    g_autoptr(Query) query = query_new(words);
    g_autoptr(GArray) hits = search_course(sitting->search, query, sitting->lesson);
    say_hits(sitting->study->course, hits, query);
}

static Practice *practice_of(Sitting *sitting) {
    return sitting->practice =
               sitting->practice ?: practice_new(sitting->study, (PracticeChoices){0});
}

// `name` is a lesson's or a topic's, or empty for the lesson that is open.
static Next practise(Sitting *sitting, const char *name) {
    if (sitting->round)
        return SHOW_STEP;
    g_autoptr(GError) error = NULL;
    int lesson;
    Round *round = practice_called(
        practice_of(sitting), *name ? name : sitting->study->course->entries[sitting->lesson].name,
        &lesson, &error);
    if (round)
        return plain_take_round(round) ? SHOW_STEP : END_ALL;
    say_literal(error->message);
    return SHOW_NOTHING;
}

static Next judged(Visit *visit) {
    visit_settle(visit);
    // A kernel that fails has the judge's report as its picture, and the reply points to that.
    const Widget *picture = visit_picture(visit);
    if (step_awaits(visit, ACTION_EDIT) && picture && g_str_equal(picture->type->kind, "result"))
        writer_picture(&WRITER_SPOKEN, visit);
    return say_reply(visit) ? SHOW_NOTHING : SHOW_PAGE;
}

// False when the step has no input of that name.
static bool set_input(Visit *visit, const char *line, const char *equals) {
    g_autofree char *name = g_strstrip(g_strndup(line, equals - line));
    g_autofree char *value = g_strstrip(g_strdup(equals + 1));
    const StepInput *input;
    for (int i = 0; (input = step_input(visit, i)); i++) {
        if (g_ascii_strcasecmp(input->name, name) == 0) {
            step_set_input(visit, input->name, value);
            visit_settle(visit);
            step_hand_in_inputs(visit);
            return true;
        }
    }
    say("%s", _("This step has no input of that name."));
    writer_inputs(&WRITER_SPOKEN, visit);
    return false;
}

static Next edit_kernel(const Sitting *sitting) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path =
        own_copy_create(sitting->study, sitting->lesson, sitting->visit, &error);
    if (!path) {
        say_literal(error->message);
        return SHOW_NOTHING;
    }
    g_autofree char *where = g_strdup_printf(_("Edit %s, then type \"edit\" again."), path);
    say_literal(where);
    own_copy_judge(sitting->visit, path);
    return judged(sitting->visit);
}

static Next start_kernel_again(const Sitting *sitting) {
    g_autofree char *notice = own_copy_start_again(sitting->study, sitting->lesson, sitting->visit);
    say_literal(notice);
    return SHOW_PAGE;
}

static void say_hint(Visit *visit) {
    const char *hint = step_hint(visit, step_next_hint(visit));
    if (hint)
        say(_("Hint: %s"), hint);
    else
        say("%s", _("This step has no hint."));
}

static void say_glossary(const Sitting *sitting) {
    g_autofree char *page = visit_all_text(sitting->visit);
    g_autofree char *glossary = endnotes_glossary(sitting->study->course, page, sitting->lesson);
    say("%s", glossary);
}

static Next switch_language(Sitting *sitting) {
    if (sitting->round) {
        say("%s", _("Finish this round of practice first."));
        return SHOW_NOTHING;
    }
    int step = sitting->visit->step;
    g_clear_pointer(&sitting->visit, visit_free);
    g_clear_pointer(&sitting->practice, practice_free);
    g_clear_pointer(&sitting->search, search_free);
    g_autoptr(GError) error = NULL;
    if (!study_switch_language(sitting->study, &error))
        say_literal(error->message);
    open_lesson(sitting, MIN(sitting->lesson, sitting->study->course->count - 1), step);
    return SHOW_STEP;
}

// A line that is no single word of the table of keys.
static Next obey_phrase(Sitting *sitting, const char *line) {
    Visit *visit = sitting->visit;
    const char *space = strchr(line, ' '), *equals = strchr(line, '=');
    g_autofree char *first_word = space ? g_strndup(line, space - line) : NULL;
    Action action = space ? keys_word_action(first_word) : ACTION_NONE;
    const char *rest = space ? space + strspn(space, " ") : "";
    Key key;
    if (action == ACTION_PRESS && key_parse(rest, &key) &&
        (step_lesson_key(visit, key) || step_picture_key(visit, key)))
        return SHOW_PAGE;
    if (action == ACTION_GO)
        return go_to(sitting, rest);
    if (action == ACTION_PRACTICE && !equals)
        return practise(sitting, rest);
    if (equals && (action != ACTION_FIND || *rest == '='))
        return set_input(visit, line, equals) ? SHOW_PAGE : SHOW_NOTHING;
    if (action == ACTION_FIND) {
        find(sitting, rest);
    } else if (step_takes_answers(visit)) {
        step_answer(visit, line);
        return judged(visit);
    } else {
        say_help();
    }
    return SHOW_NOTHING;
}

static Next obey(Sitting *sitting, const char *line) {
    Visit *visit = sitting->visit;
    Action action = keys_word_action(line);
    bool applies = question_takes(visit_question(visit), action), stopped = sitting->stopped;
    sitting->stopped = false;
    switch (action) {
    case ACTION_FORWARD:
        return go_on(sitting, stopped);
    case ACTION_BACKWARD:
        return go_back(sitting);
    case ACTION_NEXT_STEP:
    case ACTION_PREVIOUS_STEP:
        return jump(sitting, visit->step + (action == ACTION_NEXT_STEP ? 1 : -1));
    case ACTION_REVEAL:
        if (step_give_up(visit))
            return SHOW_PAGE;
        say("%s", step_why_no_answer(visit) ?: _("This page has no open question."));
        return SHOW_NOTHING;
    case ACTION_REPEAT:
        return SHOW_STEP;
    case ACTION_QUIT:
        return END_ALL;
    case ACTION_RESET:
        step_reset(visit);
        return SHOW_PAGE;
    case ACTION_EDIT:
        return applies ? edit_kernel(sitting) : obey_phrase(sitting, line);
    case ACTION_OPTIONS:
        visit->memory->asked_for_options |= applies;
        return applies ? SHOW_PAGE : obey_phrase(sitting, line);
    case ACTION_START_AGAIN:
        return applies ? start_kernel_again(sitting) : obey_phrase(sitting, line);
    case ACTION_HINT:
        say_hint(visit);
        return SHOW_NOTHING;
    case ACTION_GLOSSARY:
        say_glossary(sitting);
        return SHOW_NOTHING;
    case ACTION_PRACTICE:
        return practise(sitting, "");
    case ACTION_LANGUAGE:
        return switch_language(sitting);
    case ACTION_HELP:
    case ACTION_FIND:
    case ACTION_GO:
        say_help();
        return SHOW_NOTHING;
    default:
        return obey_phrase(sitting, line);
    }
}

// NULL at the end of the input.
static char *read_line(void) {
    static char room[EDITOR_LIMIT + 1];
    static Lines lines = {.text = room, .limit = EDITOR_LIMIT};
    lines.stream = stdin;
    for (;;) {
        fputs("> ", stdout);
        fflush(stdout);
        bool more = lines_next(&lines);
        putchar('\n');
        if (!more || !lines.faulty)
            return more ? g_strstrip(g_utf8_make_valid(room, -1)) : NULL;
        g_autoptr(GError) fault = NULL;
        lines_fail(&lines, &fault);
        puts(fault->message);
    }
}

// Commands are read as ASCII, but an input's choices may have full-width characters of their own.
char *plain_read_command(void) {
    char *line = read_line();
    return line && !strchr(line, '=') ? narrow_text(line) : line;
}

// Gives END_LESSON to go on to the next one.
static Next end_lesson(Sitting *sitting) {
    Visit *visit = sitting->visit;
    if (!say_ending(practice_of(sitting), sitting->lesson, visit->lesson.outline))
        return END_LESSON;
    for (;;) {
        g_autofree char *line = plain_read_command();
        Action action = line ? keys_word_action(line) : ACTION_QUIT;
        Hit place = {.lesson = sitting->lesson};
        if (action == ACTION_QUIT)
            return END_ALL;
        if (action == ACTION_FORWARD || action == ACTION_NEXT_STEP)
            return END_LESSON;
        if (action == ACTION_BACKWARD || action == ACTION_PREVIOUS_STEP)
            return jump(sitting, visit_step_count(visit) - 1);
        if (g_str_has_prefix(line, keys_word(ACTION_PRACTICE))) {
            if (practise(sitting, g_strstrip(line + strlen(keys_word(ACTION_PRACTICE)))) == END_ALL)
                return END_ALL;
            say_ending(sitting->practice, sitting->lesson, visit->lesson.outline);
            continue;
        }
        if (hit_read_address(line, sitting->study->course, &place) &&
            place.lesson == sitting->lesson && place.step < visit_step_count(visit)) {
            visit_go(visit, place.step);
            step_start_again(visit);
            sitting->from_ending = true;
            return SHOW_STEP;
        }
        say("%s", _("There is no such step."));
    }
}

// False when the student has left.
static bool take_lesson(Sitting *sitting) {
    g_autofree char *last_notice = NULL;
    Next next = SHOW_STEP;
    while (next != END_LESSON && next != END_ALL) {
        Visit *visit = sitting->visit;
        visit_settle(visit);
        if (next == SHOW_STEP && sitting->round)
            say_turn_title(sitting->round);
        else if (next == SHOW_STEP && visit_step_count(visit) > 0)
            say_step_title(visit);
        if (next != SHOW_NOTHING)
            say_page(visit, next == SHOW_STEP);
        const char *notice = sitting->round ? round_record(sitting->round, visit)
                                            : study_record(sitting->study, sitting->lesson, visit);
        notice = study_save(sitting->study) ?: notice;
        if (notice && g_strcmp0(notice, last_notice) != 0)
            say_literal(notice);
        g_free(last_notice);
        last_notice = g_strdup(notice);
        g_autofree char *line = plain_read_command();
        next = line ? obey(sitting, line) : END_ALL;
        next = next == END_LESSON && !sitting->round ? end_lesson(sitting) : next;
    }
    return next == END_LESSON;
}

static void sitting_clear(Sitting *sitting) {
    practice_free(sitting->practice);
    search_free(sitting->search);
    visit_free(sitting->visit);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sitting, sitting_clear)

bool plain_ask(Round *round) {
    g_auto(Sitting) sitting = {.study = round->study, .round = round};
    next_question(&sitting);
    return take_lesson(&sitting);
}

void plain_run(Study *study) {
    say_opening();
    g_auto(Sitting) sitting = {.study = study};
    open_lesson(&sitting, MAX(study_first_lesson(study), 0), -1);
    while (take_lesson(&sitting) && study->course->chosen < 0 &&
           sitting.lesson + 1 < study->course->count)
        open_lesson(&sitting, sitting.lesson + 1, 0);
}
