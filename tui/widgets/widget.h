// A widget draws one picture from a JSON description, {"kind": "bits", ...}. Lessons, the
// workbench and the commands all build such descriptions, and so share every picture.
// Any description may have a "title", a "caption", and the "place" in a lesson that made it, which
// starts its error messages. Its other fields are the widget's own.
#pragma once

#include "kernels/base/codec.h"
#include "kernels/base/language.h"
#include "tui/draw/grid.h"
#include "tui/keys.h"
#include "tui/term/key.h"

typedef struct Widget Widget;

typedef struct {
    int stage;    // from 0; widget_draw holds it below the widget's stage count
    int frame;    // of the stage's animation, from 0; FRAME_SETTLED once it is over
    bool focused; // arrow keys go to the picture, so it shows its cursor
    bool large;   // a projector: draw big where there is room
    bool printed; // a handout or a command's output: no keys, and no scrolling to fall back on
} WidgetMoment;
enum { FRAME_SETTLED = 1 << 20, FRAME_MS = 70 };

typedef struct {
    const char *kind;
    size_t size;        // of the struct that begins with a Widget; it starts zeroed
    const Codec *codec; // the record of its own fields
    // Takes in widget->description, if there is more to do than decode it. It is called again on
    // the same widget whenever an input changes, and keeps what the user did (a cursor, a zoom).
    bool (*load)(Widget *widget, GError **error);
    // Draws from the top left and returns the rows needed. pane.height is the room there is: a
    // picture that can stretch or shrink fits itself to it, up to a height that still looks good.
    int (*draw)(Widget *widget, Pane pane, WidgetMoment moment);
    // The rest are optional.
    void (*clear)(Widget *widget);
    int (*stage_count)(const Widget *widget);
    int (*frame_count)(const Widget *widget, int stage);
    // True when the key was used. A click is in screen cells: compare it with widget->pane.
    // To change a lesson's input, set its name to the new text in `changes`.
    bool (*key)(Widget *widget, Key key, json_t *changes);
    // Lists the keys that work now, with hints_add.
    void (*hints)(const Widget *widget, bool focused, GString *hints);
} WidgetType;

struct Widget {
    const WidgetType *type;
    const void *description;   // as the type's codec decoded it
    struct Description *whole; // that, and the fields that every view has
    json_t *json;              // what it came from, to tell when nothing has changed
    int first_stage;           // at which this description was first drawn, or -1
    Pane pane; // where it was last drawn, below its title; only its position and size stay valid
};

void widget_register(const WidgetType *type);
#define WIDGET_REGISTER(type)                                                                      \
    __attribute__((constructor)) static void register_##type(void) {                               \
        widget_register(&(type));                                                                  \
    }

// The description of a widget of that kind, from the struct that its codec reads. `title` may be
// NULL.
json_t *widget_describe(const char *kind, const char *title, const void *own);
// Loads `spec` into *widget, reusing it when the kind is the same. On failure *widget is NULL.
bool widget_load(Widget **widget, const json_t *spec, GError **error);
void widget_free(Widget *widget);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Widget, widget_free)

int widget_draw(Widget *widget, Pane pane, WidgetMoment moment);
int widget_stage_count(const Widget *widget);
// A lesson may have more stages than its picture. Past its own, a picture moves only in the stage
// that brought it.
int widget_frame_count(const Widget *widget, int stage);
bool widget_key(Widget *widget, Key key, json_t *changes);
// As hints_add makes them; NULL when it takes no keys.
const char *widget_hints(const Widget *widget, bool focused);
