#include "tui/widgets/float/stages.h"

#include "tui/widgets/parts.h"

const Codec stages_spec_codec =
    RECORD(StagesSpec, &(const StagesSpec){.explain = true}, FIELD(StagesSpec, from),
           FIELD(StagesSpec, to), FIELD(StagesSpec, stage), FIELD(StagesSpec, explain));

static bool find_stage(const char *name, const char *const *names, int *stage, GError **error) {
    if (!name)
        return true;
    for (*stage = 0; names[*stage]; ++*stage)
        if (g_str_equal(names[*stage], name))
            return true;
    g_autofree char *choices = g_strjoinv(list_comma(), (char **)names);
    return fail(error, _("there is no stage \"%s\"; the choices are %s"), name, choices);
}

bool stages_load(Stages *stages, const StagesSpec *spec, const char *const *names, GError **error) {
    stages_clear(stages);
    stages->names = names;
    stages->first = 0;
    stages->last = (int)g_strv_length((char **)names) - 1;
    stages->named = !spec->stage;
    stages->captioned = spec->explain;
    if (!find_stage(spec->stage ?: spec->from, names, &stages->first, error) ||
        !find_stage(spec->stage ?: spec->to, names, &stages->last, error))
        return false;
    return stages->first <= stages->last || fail(error, _("`from` comes after `to`"));
}

void stages_clear(Stages *stages) {
    for (int i = 0; i < STAGE_LIMIT; i++)
        if (stages->captions[i])
            g_string_free(g_steal_pointer(&stages->captions[i]), true);
}

int stages_count(const Stages *stages) {
    return stages->last - stages->first + 1;
}

void stages_say(Stages *stages, int stage, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *more = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!stages->captions[stage])
        stages->captions[stage] = g_string_new(NULL);
    sentence_add(stages->captions[stage], "%s", more);
}

// Makes a name stand out with no colour too. Chinese has no capitals.
static char *shout(const char *name) {
    g_autofree char *capitals = g_utf8_strup(name, -1);
    return g_str_equal(capitals, name) ? g_strdup_printf("[%s]", name) : g_steal_pointer(&capitals);
}

static void draw_names(const Stages *stages, Pane pane, int stage) {
    int x = 0;
    for (int i = 0; stages->names[i]; i++) {
        g_autofree char *loud = shout(_(stages->names[i]));
        if (i)
            x = pane_put(pane, x, 0, STYLE_RULE, " › ");
        if (i == stage)
            x = pane_put(pane, x, 0, STYLE_ACCENT | STYLE_BOLD, loud);
        else
            x = pane_put(pane, x, 0, i < stage ? STYLE_PLAIN : STYLE_DIM, _(stages->names[i]));
    }
}

static int draw_caption(const Stages *stages, Pane pane, int stage) {
    const GString *caption = stages->captions[stage];
    return stages->captioned && caption ? part_paragraph(pane, 0, 0, STYLE_PLAIN, caption->str) : 0;
}

int stages_draw(const Stages *stages, Pane pane, int stage, int filled, int body, int *top) {
    int caption = 0;
    for (int i = stages->first; i <= stages->last; i++) {
        int rows = draw_caption(stages, (Pane){.width = pane.width}, i);
        caption = MAX(caption, rows);
    }
    int spare = pane.height - stages->named - body - caption;
    int gap = caption && spare > 0;
    *top = stages->named ? 1 + (spare > gap) : 0;
    if (stages->named)
        draw_names(stages, pane, stage);
    draw_caption(stages, pane_below(pane, *top + filled + (gap || filled < body)), stage);
    return *top + body + gap + caption;
}
