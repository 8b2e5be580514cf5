#include "kernels/float/parse.h"
#include "tests/support/fields.h"
#include "tests/support/picture.h"

// JSON written with single quotes, for legibility.
static char *quoted(const char *json) {
    return g_strdelimit(g_strdup(json), "'", '"');
}

static Widget *load(const char *json) {
    g_autofree char *text = quoted(json);
    return picture_load(text);
}

static char *last_stage(Widget *widget) {
    return picture_of_widget(widget, 76, 16, (WidgetMoment){.stage = 9, .frame = FRAME_SETTLED});
}

static const struct {
    const char *name, *json, *keys;
} pictures[] = {
    {"bits", "{'kind':'bits', 'value':'0.1', 'format':'fp16', 'input':'x'}", "right right"},
    {"bits-fp64", "{'kind':'bits', 'value':'-0.1', 'format':'fp64'}", ""},
    {"bits-hif8", "{'kind':'bits', 'value':'0.1', 'format':'hif8'}", ""},
    {"addition", "{'kind':'addition', 'operands':['10','0.3'], 'format':'fp16'}", ""},
    {"addition-align",
     "{'kind':'addition', 'operands':['10','0.3'], 'format':'fp16', 'to':'align'}", ""},
    {"addition-unguarded",
     "{'kind':'addition', 'operands':['1','-0.9995'], 'format':'fp16', 'guard':false}", ""},
    {"addition-overflow", "{'kind':'addition', 'operands':['3.5','0.25'], 'format':'toy'}", ""},
    {"multiplication", "{'kind':'multiplication', 'operands':['1.75','1.375'], 'format':'e4m3'}",
     ""},
    {"fma", "{'kind':'fma', 'operands':['0x1.001p0','0x1.001p0','-0x1.002p0']}", ""},
    {"conversion", "{'kind':'conversion', 'value':'0.1', 'format':'fp16'}", ""},
    {"neighbours", "{'kind':'neighbours', 'value':'2.25', 'format':'toy', 'modes':true}", ""},
    {"number-line", "{'kind':'number_line', 'format':'toy'}", ""},
    {"number-line-zoomed", "{'kind':'number_line', 'format':'e4m3', 'value':'300'}", "- - left"},
    {"formats", "{'kind':'formats', 'value':'0.1'}", ""},
    {"tree",
     "{'kind':'tree', 'expression':'(a+b)-a', 'variables':{'a':'10','b':'0.3'}, 'format':'fp16'}",
     ""},
    {"tree-opened", "{'kind':'tree', 'expression':'1/3+2', 'format':'fp16'}", "down enter"},
    {"block", "{'kind':'block', 'values':['0.1','-2','60','7','1.5','12.5']}", "down down"},
};

static void pictures_are_as_recorded(void **state) {
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(pictures); i++) {
        g_autofree char *name = g_strconcat("float-", pictures[i].name, NULL);
        g_autofree char *json = quoted(pictures[i].json);
        picture_check_widget(name, json, pictures[i].keys);
    }
}

static void every_format_and_special_value_fits(void **state) {
    (void)state;
    static const char *const values[] = {"0",      "-0",    "inf",     "nan",         "-1/3",
                                         "1e-310", "-3e-5", "1.7e308", "5e4294967296"};
    // Each @ stands for the value.
    static const char *const kinds[] = {"'bits', 'value':'@'",
                                        "'formats', 'value':'@'",
                                        "'conversion', 'value':'@'",
                                        "'neighbours', 'value':'@'",
                                        "'number_line', 'value':'@'",
                                        "'addition', 'operands':['@','3']",
                                        "'multiplication', 'operands':['@','3']",
                                        "'fma', 'operands':['@','3','0.7']",
                                        "'block', 'values':['@','1']"};
    int drawn = 0;
    for (int f = 0; f < format_count(); f++) {
        for (size_t v = 0; v < G_N_ELEMENTS(values); v++) {
            FloatResult unused;
            if (!float_parse(values[v], format_at(f), (Rounding){0}, &unused, NULL))
                continue;
            for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++, drawn++) {
                g_autoptr(GString) json = g_string_new(NULL);
                g_string_printf(json, "{'format':'%s', 'kind':%s}", format_at(f)->name, kinds[k]);
                g_string_replace(json, "@", values[v], 0);
                g_autoptr(Widget) widget = load(json->str);
                g_autofree char *text = last_stage(widget);
                assert_lacks(text, "\xef\xbf\xbd");
            }
        }
    }
    assert_true(drawn > 1000);
}

static void any_size_of_pane_is_safe(void **state) {
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(pictures); i++) {
        g_autoptr(Widget) widget = load(pictures[i].json);
        g_autoptr(json_t) changes = json_object();
        for (int width = 0; width < 260; width += 1 + width / 4) {
            g_autoptr(Grid) grid = grid_new(width, width % 23);
            WidgetMoment moment = {.stage = width % 5, .frame = width % 3, .large = width % 2};
            assert_true(widget_draw(widget, grid_pane(grid), moment) > 0);
            widget_key(widget, (Key){.code = KEYS_CLICK, .x = width / 2, .y = 1}, changes);
            widget_key(widget, (Key){.code = '-'}, changes);
        }
    }
}

static void a_flipped_bit_reads_back_as_just_that_change(void **state) {
    (void)state;
    static const char *const starts[] = {"1", "0.1", "0", "1e400"};
    for (int f = 0; f < format_count(); f++) {
        const FloatFormat *format = format_at(f);
        for (size_t s = 0; s < G_N_ELEMENTS(starts); s++) {
            Rounding rounding = {.mode = ROUND_RUP, .ftz = s == 2};
            FloatResult start, flipped;
            assert_true(float_parse(starts[s], format, rounding, &start, NULL));
            g_autofree char *json = g_strdup_printf(
                "{'kind':'bits', 'input':'x', 'rounding':'rup', 'ftz':%s, 'format':'%s', 'value':'%s'}",
                rounding.ftz ? "true" : "false", format->name, starts[s]);
            g_autoptr(Widget) widget = load(json);
            for (int bit = format->width - 1; bit >= format->padding; bit--) {
                g_autoptr(json_t) changes = json_object();
                assert_true(widget_key(widget, (Key){.code = KEYS_ENTER}, changes));
                assert_true(widget_key(widget, (Key){.code = KEYS_RIGHT}, changes));
                assert_true(
                    float_parse(data_string(changes, "x", ""), format, rounding, &flipped, NULL));
                assert_int_equal(flipped.value.bits, start.value.bits ^ UINT64_C(1) << bit);
            }
        }
    }
}

static void clicks_and_arrows_change_the_input(void **state) {
    (void)state;
    static const struct {
        const char *kind, *keys, *text;
    } cases[] = {
        {"bits", "click:3,1", "-1"},
        {"bits", "up", "1.25"},
        {"bits", "1", "-1"},
        {"bits", "0 space 1", "inf"},
        {"bits", "0 0 backspace backspace 1", "-1"},
        {"number_line", "down", "0.75"},
        {"number_line", "click:70,1", "2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *json = g_strdup_printf(
            "{'kind':'%s', 'input':'x', 'format':'toy', 'value':'1'}", cases[i].kind);
        g_autoptr(Widget) widget = load(json);
        g_autoptr(json_t) changes = picture_widget_keys(widget, cases[i].keys);
        assert_string_equal(data_string(changes, "x", ""), cases[i].text);
    }
}

// In bf16 the shortest form of 0x3dcd is 0.1, but it is 0.10009765625.
static void a_stored_value_does_not_pass_for_a_round_one(void **state) {
    (void)state;
    g_autoptr(Widget) widget =
        load("{'kind':'block', 'values':[{'format':'bf16','bits':'0x3dcd'}]}");
    g_autofree char *text = last_stage(widget);
    assert_contains(text, "0.10009765…");
    assert_lacks(text, "0.1 ");
}

static void hidden_bits_give_nothing_away(void **state) {
    (void)state;
    g_autoptr(Widget) widget = load("{'kind':'bits', 'value':'4.5', 'hide':true, 'input':'x'}");
    g_autofree char *text = last_stage(widget);
    g_autoptr(json_t) changes = picture_widget_keys(widget, "enter");
    assert_lacks(text, "4.5");
    assert_string_equal(data_string(changes, "x", ""), "0xc0900000");
}

static void bits_are_large_only_where_there_is_room(void **state) {
    (void)state;
    g_autoptr(Widget) widget = load("{'kind':'bits', 'value':'4.5'}");
    g_autofree char *roomy = picture_of_widget(widget, 140, 30, (WidgetMoment){.large = true});
    g_autofree char *cramped = picture_of_widget(widget, 76, 10, (WidgetMoment){.large = true});
    assert_contains(roomy, "█▀█");
    assert_lacks(cramped, "█");
}

static void the_smaller_number_slides_one_place_a_frame(void **state) {
    (void)state;
    g_autoptr(Widget) widget = load("{'kind':'addition', 'operands':['8','1'], 'format':'e4m3'}");
    static const char *const frames[] = {"1.000 │ 0 0 0 × 2⁰", "0.100 │ 0 0 0 × 2¹",
                                         "0.010 │ 0 0 0 × 2²", "0.001 │ 0 0 0 × 2³"};
    assert_int_equal(widget_frame_count(widget, 1), G_N_ELEMENTS(frames));
    for (int i = 0; i < (int)G_N_ELEMENTS(frames); i++) {
        g_autofree char *text =
            picture_of_widget(widget, 76, 12, (WidgetMoment){.stage = 1, .frame = i});
        assert_contains(text, frames[i]);
    }
}

static void a_picture_moves_in_the_stage_that_brings_it(void **state) {
    (void)state;
    g_autoptr(Widget) widget = load("{'kind':'stack', 'views':[{'kind':'canvas', 'width':9, "
                                    "'height':1, 'frames':[[{'op':'text', 'text':'start'}], "
                                    "[{'op':'text', 'text':'end'}]]}]}");
    g_autofree char *brought = picture_of_widget(widget, 76, 12, (WidgetMoment){.stage = 2});
    assert_contains(brought, "start");
    assert_int_equal(widget_frame_count(widget, 2), 2);
    g_autofree char *later = picture_of_widget(widget, 76, 12, (WidgetMoment){.stage = 3});
    assert_contains(later, "end");
    assert_int_equal(widget_frame_count(widget, 3), 1);
}

static void an_adder_with_no_guard_says_whether_it_lost_a_one(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"-0.9995", "A 1 slid past"},
                                           {"-0.999", "nothing was lost"},
                                           {"1.001", "A 1 slid past"},
                                           {"1.002", "nothing was lost"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *json = g_strdup_printf(
            "{'kind':'addition', 'operands':['1','%s'], 'format':'fp16', 'guard':false}",
            cases[i][0]);
        g_autoptr(Widget) widget = load(json);
        g_autofree char *text = last_stage(widget);
        assert_contains(text, cases[i][1]);
    }
}

static void bad_descriptions_are_refused_with_a_reason(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'kind':'bits'}", "needs a float"},
        {"{'kind':'bits', 'value':'1,000'}", "ambiguous"},
        {"{'kind':'addition', 'operands':['1']}", "takes 2 numbers"},
        {"{'kind':'addition', 'operands':['1','2'], 'gaurd':false}", "did you mean `guard`?"},
        {"{'kind':'addition', 'operands':['1','2'], 'stage':'x'}", "the choices are unpack"},
        {"{'kind':'addition', 'operands':['1','2'], 'from':'round', 'to':'add'}", "comes after"},
        {"{'kind':'fma', 'operands':['1','2',{'format':'fp16','text':'1'}]}", "fp32 and fp16"},
        {"{'kind':'number_line', 'from':2, 'to':1}", "less than"},
        {"{'kind':'number_line', 'to':'inf'}", "finite"},
        {"{'kind':'formats', 'value':'1', 'formats':7}", "list of 1 to"},
        {"{'kind':'tree', 'expression':'1+x'}", "'x' has no value"},
        {"{'kind':'block', 'values':[]}", "1 to 64"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = quoted(cases[i][0]);
        g_autoptr(json_t) spec = json_loads(text, 0, NULL);
        g_autoptr(GError) error = NULL;
        Widget *widget = NULL;
        assert_false(widget_load(&widget, spec, &error));
        assert_contains(error->message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_are_as_recorded),
        cmocka_unit_test(every_format_and_special_value_fits),
        cmocka_unit_test(any_size_of_pane_is_safe),
        cmocka_unit_test(a_flipped_bit_reads_back_as_just_that_change),
        cmocka_unit_test(clicks_and_arrows_change_the_input),
        cmocka_unit_test(a_stored_value_does_not_pass_for_a_round_one),
        cmocka_unit_test(hidden_bits_give_nothing_away),
        cmocka_unit_test(bits_are_large_only_where_there_is_room),
        cmocka_unit_test(the_smaller_number_slides_one_place_a_frame),
        cmocka_unit_test(a_picture_moves_in_the_stage_that_brings_it),
        cmocka_unit_test(an_adder_with_no_guard_says_whether_it_lost_a_one),
        cmocka_unit_test(bad_descriptions_are_refused_with_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
