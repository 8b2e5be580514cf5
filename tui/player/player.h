// The screen that plays a course: its contents, a lesson's steps, a lesson's last page, and
// practice.
#pragma once

#include "tui/page/page.h"
#include "tui/practice/practice.h"
#include "tui/screens/screen.h"
#include "tui/search/search.h"

// Takes over `study`. It opens at the lesson that was asked for or last left, else the contents.
Screen *course_screen_new(Study *study);
// The same, opened at `round`, or if that is NULL at the review or the topics. It takes over all
// three of the round, the practice and its study. `lesson` is the one that is practised, or -1.
Screen *practice_screen_new(Practice *practice, Round *round, int lesson);
// As screens_run. A round that the student quits is summed up once the terminal is restored.
bool player_run(Screen *screen, GError **error);

// The rest is shared by this folder's files.

typedef enum { AT_CONTENTS, AT_STEP, AT_ENDING, AT_OFFERS, AT_SUMMARY } Where;

typedef struct {
    Screen screen;
    Study *study;
    Where where;
    int lesson;         // the one that is open, or selected in the contents
    Visit *visit;       // of that lesson, or NULL
    Search *search;     // NULL until it is needed
    Practice *practice; // the same
    Round *round;       // of practice, which `visit` then belongs to; or NULL
    int from_lesson;    // the round leads back to the end of this lesson, or at -1 to the topics
    const Topic *offer; // the one that is selected among the topics, or NULL for the first row
    PageControls controls;
    char *picking;          // the name of the input that a picker is open for
    char *notice;           // what `controls` points to
    Pane screen_pane, body; // as last drawn
    int scroll, scroll_limit;
    bool scrolled;     // the student has chosen what is in view; otherwise the page does
    bool follow_focus; // scroll to the focused part when next drawn
    bool drew_answer;  // the page had its answer when last drawn
    bool nudged;       // the arrows have changed the focused input, so Enter means that it is done
    bool box_left;     // the student has left the answer box, so that letters are commands
    bool typing;       // they have typed in that box since they came to this stage
    bool stopped;      // the last key was to go on, and stopped at an open question
    gint64 reveal_due; // when a presenter's press will have proved not to be a held key, or 0
    bool from_ending;  // the step was opened from the lesson's ending, and leads back there
    int missed;        // the step that is selected there, or -1
    bool unsaved;      // progress has been recorded, and is to be saved once the screen is drawn
    int contents_top;
    char **last_words; // where to leave the summary of a round that was quit, or NULL
    gint64 next_frame; // when the animation moves on, in microseconds
} Player;

bool player_presenting(const Player *player);
// Whether going on past an open question shows its answer, and does not skip it.
bool player_reveals_on_going_on(const Player *player);
// `step` is as for study_visit.
void player_open(Player *player, int lesson, int step);
// Opens a step as visit_go does. Past the last step is the lesson's ending, and in a round any
// later step is the next question.
void player_go(Player *player, int step);
// To a stage of any step of the course.
void player_jump(Player *player, int lesson, int step, int stage);
// After the visit has been taken to another step.
void player_arrive(Player *player);
// After it has come to another stage.
void player_turn_page(Player *player);
// Into the step before `step` at its very end, as a slide would be; from the first, into the
// ending of the lesson before.
void player_go_back(Player *player, int step);
void player_show_contents(Player *player);
// Plays the picture's animation from its first frame.
void player_start_motion(Player *player);
void player_notice(Player *player, const char *text);
// Draws the header, and gives the body.
Pane player_frame(Player *player, Pane pane, const char *title, const char *status);

// For a page that may be taller than the body. It is drawn on a tall grid at the screen's own
// coordinates, and the part in view is copied.
Pane scrolling_page(const Player *player, Grid **tall);
void scrolling_show(Player *player, Pane page, int rows);
void scrolling_keep_in_view(Player *player, int row);
// Each is true when it has used the key, or has moved.
bool scrolling_key(Player *player, Key key);
bool scrolling_page_down(Player *player);

void contents_draw(Player *player, Pane pane);
void contents_key(Player *player, Key key);

void step_screen_draw(Player *player, Pane pane);
// Adds the keys that work now to the bottom line.
void step_hints_add(Player *player);
// False for a key that the step has no use for.
bool step_screen_key(Player *player, Key key);
void step_screen_answer(Player *player, const char *text);
void step_screen_reveal(Player *player);

// The parts of a step that take keys: inputs, the picture and the answer box.
void focus_on(Player *player, Part part);
// Gives the answer box the focus when nothing else has it, unless the student has left the box.
void focus_settle(Player *player);
// False for a key that the focused part leaves to the page.
bool focus_key(Player *player, Key key);
bool focus_picture_key(Player *player, Key key);
// Whether the answer box has the focus, and would keep this key from being a command.
bool focus_box_takes(const Player *player, Key key);
void focus_leave(Player *player);

void ending_draw(Player *player, Pane pane);
void ending_key(Player *player, Key key);

Practice *player_practice(Player *player);
// Takes over `round`. With NULL it shows the topics.
void practising_start(Player *player, Round *round, int from_lesson);
void practising_next(Player *player);
// Ends the round early, with a summary if there is anything to sum up.
void practising_finish(Player *player);
// Frees the visit, and the round if there is one.
void practising_leave(Player *player);
// The header of a question, with the score.
void practising_frame(Player *player, Pane pane);
void summary_draw(Player *player, Pane pane);
void summary_key(Player *player, Key key);

void offers_show(Player *player);
void offers_draw(Player *player, Pane pane);
void offers_key(Player *player, Key key);

// Opens the list of an input's choices.
void choosers_open_input(Player *player, int index);
// `f` and `r`: change the step's own input, or where it has none, go on in the workbench.
void choosers_open_setting(Player *player, InputKind kind);
void choosers_open_workbench(Player *player);

// Opens the search, or the glossary.
void finder_open(Player *player, bool glossary);
