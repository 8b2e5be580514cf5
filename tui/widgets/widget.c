#include "tui/widgets/widget.h"

#include "tui/widgets/parts.h"

// Marks an error that already names its view, so that the views around that one add nothing.
#define NAMED_ERROR (g_quark_from_static_string("fplab-view"))

typedef struct {
    const char *kind, *place, *title, *caption;
} Head;

static const Codec head_codec = RECORD(Head, NULL, FIELD(Head, kind), FIELD(Head, place),
                                       FIELD(Head, title), FIELD(Head, caption));

typedef struct Description {
    Head head;
    _Alignas(max_align_t) char own[];
} Description;

static GHashTable *types;

void widget_register(const WidgetType *type) {
    if (!types)
        types = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(types, (char *)type->kind, (WidgetType *)type);
}

json_t *widget_describe(const char *kind, const char *title, const void *own) {
    const WidgetType *type = g_hash_table_lookup(types, kind);
    json_t *spec = encode(&head_codec, &(Head){kind, .title = title});
    json_object_update_new(spec, encode(type->codec, own));
    return spec;
}

static Description *decode_description(const WidgetType *type, const json_t *spec, GError **error) {
    Codec codec = RECORD(Description, NULL, FIELD_INLINE(Description, head, &head_codec),
                         FIELD_INLINE(Description, own, type->codec));
    codec.size += type->codec->size;
    return decode(&codec, spec, error);
}

static bool load_description(Widget *widget, const json_t *spec, GError **error) {
    // The widget may point into the old description until it has loaded the new one.
    g_autodecoded G_GNUC_UNUSED Description *previous = widget->whole;
    json_decref(widget->json);
    widget->json = json_incref((json_t *)spec);
    widget->first_stage = -1;
    if (!(widget->whole = decode_description(widget->type, spec, error)))
        return false;
    widget->description = widget->whole->own;
    return !widget->type->load || widget->type->load(widget, error);
}

// The kind chooses the codec, and the place is needed when decoding fails, so both are read early.
static const char *peek(const json_t *spec, const char *name) {
    return json_string_value(json_object_get(spec, name));
}

bool widget_load(Widget **widget, const json_t *spec, GError **error) {
    const char *kind = peek(spec, "kind") ?: "";
    const WidgetType *type = g_hash_table_lookup(types, kind);
    if (*widget && (*widget)->type != type)
        g_clear_pointer(widget, widget_free);
    if (!type)
        return fail(error, _("there is no view called \"%s\""), kind);
    if (!*widget) {
        *widget = g_malloc0(type->size);
        (*widget)->type = type;
    }
    if (json_equal((*widget)->json, spec) || load_description(*widget, spec, error))
        return true;
    if (error && (*error)->domain != NAMED_ERROR) {
        (*error)->domain = NAMED_ERROR;
        g_prefix_error(error, "lab.view.%s: ", kind);
        if (peek(spec, "place"))
            g_prefix_error(error, "%s: ", peek(spec, "place"));
    }
    g_clear_pointer(widget, widget_free);
    return false;
}

void widget_free(Widget *widget) {
    if (!widget)
        return;
    if (widget->type->clear)
        widget->type->clear(widget);
    decoded_free(widget->whole);
    json_decref(widget->json);
    g_free(widget);
}

static bool is_at_rest(const Widget *widget, int stage) {
    return stage >= widget_stage_count(widget) && widget->first_stage >= 0 &&
           stage != widget->first_stage;
}

int widget_draw(Widget *widget, Pane pane, WidgetMoment moment) {
    const Head *head = &widget->whole->head;
    int rows = part_paragraph(pane, 0, 0, STYLE_BOLD, head->title);
    int room = MAX(pane.height - rows - part_paragraph_rows(head->caption, pane.width), 0);
    if (widget->first_stage < 0)
        widget->first_stage = moment.stage;
    if (is_at_rest(widget, moment.stage))
        moment.frame = FRAME_SETTLED;
    moment.stage = MIN(moment.stage, widget_stage_count(widget) - 1);
    widget->pane = pane_part(pane, 0, rows, pane.width, room);
    rows += widget->type->draw(widget, widget->pane, moment);
    return rows + part_paragraph(pane, 0, rows, STYLE_DIM, head->caption);
}

int widget_stage_count(const Widget *widget) {
    return widget && widget->type->stage_count ? widget->type->stage_count(widget) : 1;
}

int widget_frame_count(const Widget *widget, int stage) {
    if (!widget || !widget->type->frame_count || is_at_rest(widget, stage))
        return 1;
    return widget->type->frame_count(widget, MIN(stage, widget_stage_count(widget) - 1));
}

bool widget_key(Widget *widget, Key key, json_t *changes) {
    return widget && widget->type->key && widget->type->key(widget, key_narrowed(key), changes);
}

const char *widget_hints(const Widget *widget, bool focused) {
    g_autoptr(GString) hints = g_string_new(NULL);
    if (widget && widget->type->hints)
        widget->type->hints(widget, focused, hints);
    return hints->len ? g_intern_string(hints->str) : NULL;
}
