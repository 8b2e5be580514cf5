// Views within a view: `stack` puts them one under another and `beside` side by side. They go
// through their stages together, and a key goes to the first that wants it.
#include "tui/widgets/parts.h"

#include <math.h>

// Measuring draws each view more than once, so the cost multiplies with depth.
enum { VIEW_LIMIT = 16, DEPTH_LIMIT = 4, TOTAL_LIMIT = 64, TALLEST_MEASURE = 200 };

typedef struct {
    LIST(const json_t *) views;
    const int *gap;
    LIST(double) widths;
} GroupSpec;

static const Codec stack_codec =
    RECORD(GroupSpec, NULL, FIELD_LIST(GroupSpec, views, &json_codec, .most = VIEW_LIMIT),
           FIELD_POINTER(GroupSpec, gap, &int_codec));
static const Codec beside_codec =
    RECORD(GroupSpec, NULL, {"stack", .codec = &stack_codec, .holding = HELD_INLINE},
           FIELD_LIST(GroupSpec, widths, &real_codec));

typedef struct {
    Widget widget;
    Widget *views[VIEW_LIMIT];
    int count;
    int total, depth; // of the views inside it, at any level
    int active;       // the view that was last clicked; it is offered keys first
} Group;

static void group_clear(Widget *widget) {
    Group *group = (Group *)widget;
    for (int i = 0; i < VIEW_LIMIT; i++)
        g_clear_pointer(&group->views[i], widget_free);
}

static bool group_load(Widget *widget, GError **error) {
    Group *group = (Group *)widget;
    const GroupSpec *spec = widget->description;
    group->total = group->count = spec->views.count;
    group->depth = 1;
    for (int i = group->count; i < VIEW_LIMIT; i++)
        g_clear_pointer(&group->views[i], widget_free);
    for (int i = 0; i < group->count; i++) {
        if (!widget_load(&group->views[i], spec->views.items[i], error))
            return false;
        if (group->views[i]->type->load == group_load) {
            const Group *inner = (Group *)group->views[i];
            group->total += inner->total;
            group->depth = MAX(group->depth, inner->depth + (inner->count > 0));
        }
    }
    if (group->active >= group->count)
        group->active = 0;
    return (group->total <= TOTAL_LIMIT && group->depth <= DEPTH_LIMIT) ||
           fail(error, _("the limit is %d views in all, and %d levels"), TOTAL_LIMIT, DEPTH_LIMIT);
}

// The view whose keys are shown, or -1.
static int key_holder(const Group *group, bool focused) {
    for (int i = 0; i < group->count; i++) {
        int index = (group->active + i) % group->count;
        if (widget_hints(group->views[index], focused))
            return index;
    }
    return -1;
}

static WidgetMoment moment_for(const Group *group, int index, WidgetMoment moment) {
    moment.focused &= index == key_holder(group, true);
    return moment;
}

static int gap_of(const Group *group, int usual, int most) {
    const GroupSpec *spec = group->widget.description;
    return spec->gap ? CLAMP(*spec->gap, 0, most) : usual;
}

static int measure(const Group *group, int index, int width, int room, WidgetMoment moment) {
    g_autoptr(Grid) scratch = grid_new(MAX(width, 1), CLAMP(room, 1, TALLEST_MEASURE));
    return widget_draw(group->views[index], grid_pane(scratch), moment_for(group, index, moment));
}

// Each view gets the least it needs, and what is left goes in turn to those that can use it.
static int draw_stacked(Widget *widget, Pane pane, WidgetMoment moment) {
    const Group *group = (Group *)widget;
    int gap = gap_of(group, 1, 10);
    int given[VIEW_LIMIT], wanted[VIEW_LIMIT], spare = pane.height + gap;
    for (int i = 0; i < group->count; i++) {
        given[i] = measure(group, i, pane.width, 1, moment);
        spare -= given[i] > 0 ? given[i] + gap : 0;
    }
    for (int i = 0; i < group->count; i++)
        wanted[i] = spare > 0 ? measure(group, i, pane.width, given[i] + spare, moment) : 0;
    for (bool growing = true; growing;) {
        growing = false;
        for (int i = 0; i < group->count && spare > 0; i++) {
            if (given[i] < wanted[i]) {
                given[i]++;
                spare--;
                growing = true;
            }
        }
    }
    int y = 0;
    for (int i = 0; i < group->count; i++) {
        int top = y > 0 ? y + gap : 0;
        Pane part = pane_part(pane, 0, top, pane.width, given[i]);
        int rows = widget_draw(group->views[i], part, moment_for(group, i, moment));
        y = rows > 0 ? top + rows : y;
    }
    return y;
}

static double weight_of(const Group *group, int index) {
    const GroupSpec *spec = group->widget.description;
    return index < spec->widths.count ? fmin(fmax(spec->widths.items[index], 1e-3), 1e3) : 1;
}

static int draw_beside(Widget *widget, Pane pane, WidgetMoment moment) {
    const Group *group = (Group *)widget;
    int gap = gap_of(group, 3, 20);
    int room = MAX(pane.width - gap * (group->count - 1), 0), rows = 0;
    double total = 0, before = 0;
    for (int i = 0; i < group->count; i++)
        total += weight_of(group, i);
    for (int i = 0; i < group->count; i++) {
        int left = (int)(room * before / total + 0.5);
        before += weight_of(group, i);
        int right = (int)(room * before / total + 0.5);
        Pane part = pane_part(pane, left + gap * i, 0, right - left, pane.height);
        int used = widget_draw(group->views[i], part, moment_for(group, i, moment));
        rows = MAX(rows, used);
    }
    return rows;
}

static int group_stage_count(const Widget *widget) {
    const Group *group = (const Group *)widget;
    int most = 1;
    for (int i = 0; i < group->count; i++) {
        int stages = widget_stage_count(group->views[i]);
        most = MAX(most, stages);
    }
    return most;
}

static int group_frame_count(const Widget *widget, int stage) {
    const Group *group = (const Group *)widget;
    int most = 1;
    for (int i = 0; i < group->count; i++) {
        int frames = widget_frame_count(group->views[i], stage);
        most = MAX(most, frames);
    }
    return most;
}

static bool group_key(Widget *widget, Key key, json_t *changes) {
    Group *group = (Group *)widget;
    for (int i = 0; i < group->count; i++) {
        int index = (group->active + i) % group->count;
        if (key.code != KEYS_CLICK && widget_key(group->views[index], key, changes))
            return true;
        if (part_clicked(group->views[index], key)) {
            group->active = index;
            return widget_key(group->views[index], key, changes);
        }
    }
    return false;
}

static void group_hints(const Widget *widget, bool focused, GString *hints) {
    const Group *group = (const Group *)widget;
    int holder = key_holder(group, focused);
    if (holder >= 0)
        g_string_append(hints, widget_hints(group->views[holder], focused));
}

#define GROUP_TYPE(name, fields, drawing)                                                          \
    {                                                                                              \
        .kind = (name), .size = sizeof(Group), .codec = (fields), .load = group_load,              \
        .draw = (drawing), .clear = group_clear, .stage_count = group_stage_count,                 \
        .frame_count = group_frame_count, .key = group_key, .hints = group_hints,                  \
    }

static const WidgetType stack_type = GROUP_TYPE("stack", &stack_codec, draw_stacked);
static const WidgetType beside_type = GROUP_TYPE("beside", &beside_codec, draw_beside);
WIDGET_REGISTER(stack_type)
WIDGET_REGISTER(beside_type)
