// fplab show: how a number is stored.
#include "kernels/float/expression.h"
#include "kernels/float/json.h"
#include "tui/commands/items.h"
#include "tui/commands/number_options.h"
#include "tui/print/print.h"

#include <stdio.h>

typedef struct {
    NumberOptions numbers;
    bool steps, all, json;
} Show;

static const OptionGroup options = OPTIONS(
    Show, OPTION_GROUP(Show, numbers, &number_options),
    OPTION(Show, steps, "steps", .letter = 's', .help = N_("Also show the conversion to binary")),
    OPTION(Show, all, "all", .letter = 'a', .help = N_("Also show the number in every format")),
    OPTION_JSON(Show));

static void print_picture(const char *kind, Number number) {
    print_view(json_pack("{ss so ss*}", "kind", kind, "value", number_to_json(number), "formats",
                         g_str_equal(kind, "formats") ? "all" : NULL));
}

static void print_pictures(const Show *show, Number number, FloatResult result) {
    print_picture("bits", number);
    items_print_summary(result);
    const char *more[] = {show->steps ? "conversion" : NULL,
                          result.flags & FLAG_INEXACT ? "neighbours" : NULL,
                          show->all ? "formats" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(more); i++) {
        if (more[i]) {
            putchar('\n');
            print_picture(more[i], number);
        }
    }
}

// Keeps the cause in `error`, unless the text was meant for another command.
static bool refuse_number(const char *text, GError **error) {
    g_autoptr(Expression) expression =
        expression_evaluate(text, &(Scope){.format = FORMAT_FP64}, NULL);
    if (!expression || expression->count == 1 ||
        expression_root(expression)->trace.operation == OP_NEGATE)
        return false;
    g_autoptr(GError) cause = g_steal_pointer(error);
    return text_fail(error, cause->code, _("this is an expression; `fplab calc` works those out"));
}

static bool answer(const char *text, const void *context, GError **error) {
    const Show *show = context;
    Rounding rounding = show->numbers.rounding;
    Conversion conversion;
    g_auto(Exact) typed;
    exact_init(&typed);
    if (!float_parse_traced(text, show->numbers.format, rounding, &conversion, &typed, error))
        return refuse_number(text, error);
    FloatResult result = conversion.round.result;
    if (!show->json) {
        print_pictures(show, (Number){result.value, rounding, text}, result);
        return true;
    }
    g_autoptr(json_t) json = float_result_to_json(result, rounding, &typed);
    json_object_set_new(json, "bit_pattern", json_boolean(conversion.pattern));
    command_print_json(json);
    return true;
}

static Status run(const void *settings, const Arguments *arguments) {
    const Show *show = settings;
    if (arguments->count == 0)
        return command_refuse(_("show needs a number, as in `fplab show 0.1`"));
    if (arguments->count > 1)
        return command_refuse(_("show takes one number, but was given \"%s\" and \"%s\"; `show -` "
                                "reads many, and `fplab calc` works out an expression"),
                              arguments->words[0], arguments->words[1]);
    return items_answer(arguments->words[0], show->json, answer, show);
}

static const Command show_command = {
    .name = "show",
    .usage = N_("NUMBER [options]"),
    .summary = N_("Show how a number is stored"),
    .help = N_("NUMBER is decimal, a fraction (1/3), a power of 2 or 10 (2^-24), a hex float "
               "(0x1p-3), inf or nan. A bare 0x3c00 or 0b0101 is a bit pattern. With -, each line "
               "of input is a number."),
    .examples = EXAMPLES("fplab show 0.1 -f fp16", "fplab show -4.5 --json"),
    .options = &options,
    .is_argument = number_is_argument,
    .order = 30,
    .run = run,
};
COMMAND_REGISTER(show_command)
