#include "tui/course/lesson_outline.h"

#include "kernels/base/language.h"
#include "kernels/float/quantity.h"

static bool read_key(Decoder *decoder, const json_t *json, void *value, GError **error) {
    const char *name = NULL;
    return decode_into(decoder, &text_codec, json, &name, error) &&
           (key_parse(name, value) || decoder_fail(decoder, error, _("must be the name of a key")));
}

static bool read_term(Decoder *decoder, const json_t *json, void *value, GError **error) {
    return decode_into(decoder, &text_codec, json, &((Term *)value)->meaning, error);
}

static json_t *write_term(const void *value) {
    return encode(&text_codec, &((const Term *)value)->meaning);
}

static const Codec key_codec = {sizeof(Key), .read = read_key};
static const Codec term_codec = {sizeof(Term), .read = read_term, .write = write_term};
static const Codec kind_codec = ENUMERATION(InputKind, "number", "integer", "text", "format",
                                            "rounding", "choice", "toggle", "state");
static const Codec input_codec =
    RECORD(StepInput, NULL, FIELD(StepInput, name, .required = true),
           FIELD(StepInput, label, .required = true), FIELD_OF(StepInput, kind, &kind_codec),
           FIELD(StepInput, preset, .required = true), FIELD_LIST(StepInput, choices, &text_codec),
           FIELD(StepInput, format), FIELD(StepInput, min), FIELD(StepInput, max));
static const Codec step_key_codec = RECORD(StepKey, NULL, FIELD_OF(StepKey, key, &key_codec),
                                           FIELD(StepKey, label, .required = true));
static const Codec moment_codec = RECORD(Moment, NULL, FIELD(Moment, of_answer),
                                         FIELD_LIST(Moment, keys, &key_codec, .most = 200));
static const Codec step_codec = SPARSE_RECORD(
    StepOutline, FIELD(StepOutline, name, .required = true),
    FIELD(StepOutline, title, .required = true), FIELD(StepOutline, file), FIELD(StepOutline, line),
    FIELD(StepOutline, play), FIELD(StepOutline, stages), FIELD(StepOutline, asks),
    FIELD(StepOutline, hundredths), FIELD(StepOutline, seeded), FIELD(StepOutline, reveals),
    FIELD(StepOutline, draws), FIELD(StepOutline, on_worksheet),
    FIELD_LIST(StepOutline, inputs, &input_codec), FIELD_LIST(StepOutline, keys, &step_key_codec),
    FIELD_LIST(StepOutline, moments, &moment_codec));

const Codec lesson_outline_codec = SPARSE_RECORD(
    LessonOutline, FIELD(LessonOutline, title, .required = true), FIELD(LessonOutline, goal),
    FIELD(LessonOutline, minutes), FIELD(LessonOutline, error), FIELD(LessonOutline, assignment),
    FIELD(LessonOutline, withholds), FIELD_BY_NAME(LessonOutline, terms, &term_codec),
    FIELD_LIST(LessonOutline, recap, &text_codec), FIELD_LIST(LessonOutline, sources, &text_codec),
    FIELD_LIST(LessonOutline, steps, &step_codec), FIELD_LIST(LessonOutline, levels, &text_codec));

const LessonOutline *outline_broken(const char *title, const char *error) {
    g_autoptr(json_t) json =
        encode(&lesson_outline_codec, &(LessonOutline){.title = title, .error = error});
    return decode(&lesson_outline_codec, json, NULL);
}

json_t *outline_for_index(const LessonOutline *outline) {
    LessonOutline brief = *outline;
    g_autofree StepOutline *steps = g_memdup2(brief.steps.items, brief.steps.count * sizeof *steps);
    for (int i = 0; i < brief.steps.count; i++) {
        steps[i].file = steps[i].play = NULL;
        steps[i].line = steps[i].inputs.count = steps[i].keys.count = steps[i].moments.count = 0;
    }
    brief.steps.items = steps;
    return encode(&lesson_outline_codec, &brief);
}

int outline_find_step(const LessonOutline *outline, const char *name) {
    for (int i = 0; i < outline->steps.count; i++)
        if (g_strcmp0(outline->steps.items[i].name, name) == 0)
            return i;
    return -1;
}

char *points_number(int64_t hundredths) {
    return real_text((double)hundredths / 100);
}

char *points_text(int64_t hundredths) {
    g_autofree char *number = points_number(hundredths);
    return g_strdup_printf(PLURAL("%s point", "%s points", hundredths % 100 ? 2 : hundredths / 100),
                           number);
}

bool input_is_typed(const StepInput *input) {
    return input->kind == INPUT_NUMBER || input->kind == INPUT_INTEGER || input->kind == INPUT_TEXT;
}
