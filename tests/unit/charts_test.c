#include "kernels/float/parse.h"
#include "tests/support/fields.h"
#include "tests/support/view.h"
#include "tui/widgets/chart/axis.h"

#include <float.h>
#include <math.h>

static const char TABLE[] =
    "{'kind':'table','title':'0.1 in three formats','mark':2,'caption':'Rounded to nearest.',"
    "'columns':['format',{'title':'stored','align':'point'},{'title':'bits','align':'right'}],"
    "'rows':[['fp64','0.1000000000000000055511151231257827021181583404541015625',64],"
    "['fp16',{'text':'0.0999755859375','style':'bad'},16],['十倍',-10.5,8]]}";

static void tables_align_and_mark(G_GNUC_UNUSED void **state) {
    view_check("charts/table", TABLE, 76, 12, "");
    view_check("charts/table-narrow", TABLE, 40, 12, "");
}

static void a_table_loses_no_digit_at_any_width(G_GNUC_UNUSED void **state) {
    g_autoptr(Widget) table =
        view_load("{'kind':'table','rows':[['x','3.14159265358979323846264338']]}");
    for (int width = 7; width < 40; width++) {
        g_autofree char *picture = picture_of_widget(table, width, 20, VIEW_SETTLED);
        g_auto(GStrv) pieces = g_strsplit_set(picture, "x \\\n", -1);
        g_autofree char *digits = g_strjoinv("", pieces);
        assert_string_equal(digits, "3.14159265358979323846264338");
    }
}

static void prose_in_a_table_wraps_as_prose(G_GNUC_UNUSED void **state) {
    g_autoptr(Widget) table =
        view_load("{'kind':'table','rows':[['x','浮点数的，舍入误差 unmistakably']]}");
    g_autofree char *picture = picture_of_widget(table, 12, 20, VIEW_SETTLED);
    assert_string_equal(picture, "x  浮点数\n   的，舍入\n   误差\n   unmistaka\n   bly\n");
}

static void a_long_table_scrolls_from_its_mark(G_GNUC_UNUSED void **state) {
    const char *table = "{'kind':'table','scroll':true,'mark':12,'columns':['n'],'rows':"
                        "[[1],[2],[3],[4],[5],[6],[7],[8],[9],[10],[11],[12],[13],[14],[15],[16]]}";
    view_check("charts/table-marked", table, 20, 7, "");
    view_check("charts/table-scrolled", table, 20, 7, "home down");
}

static void bars_show_limits_notes_and_pending_rows(G_GNUC_UNUSED void **state) {
    const char *bars =
        "{'kind':'bars','measure':'speed','columns':['time','GB/s'],'limit':{'value':2350,'label':'plain copy'},"
        "'rows':[{'label':'tree','value':20,'figures':['391 us','20'],'note':'one block'},"
        "{'label':'blocks','value':900,'figures':['8.9 us','900']},"
        "{'label':'vector','value':1500,'figures':['5.3 us','1500']},"
        "{'label':'fast','pending':true,'figures':[]}]}";
    view_check("charts/bars", bars, 76, 12, "");
    view_check("charts/bars-narrow", bars, 28, 14, "");
    view_check(
        "charts/bars-log",
        "{'kind':'bars','measure':'error','log':true,'max':1000,'limit':{'value':10,'label':'ten'},'rows':["
        "{'label':'a','value':1,'figures':[1]},{'label':'b','value':100,'figures':[100]},"
        "{'label':'c','value':1e6,'figures':[1e6]},{'label':'d','value':0,'figures':[0]}]}",
        76, 12, "");
}

static const char PLOT[] =
    "{'kind':'plot','x':{'log':true,'label':'n'},'y':{'log':true,'label':'error'},"
    "'marker':{'x':1000,'input':'n'},'series':["
    "{'label':'naive','x':[1,10,100,1000,1e4,1e5,1e6],'y':[0,2e-8,3e-7,2e-6,4e-5,3e-4,9e-3]},"
    "{'label':'Kahan','x':[1,10,100,1000,1e4,1e5,1e6],'y':[0,2e-8,1e-8,3e-8,2e-8,4e-8,2e-8]}]}";

static void plots_have_ticks_a_legend_and_a_marker(G_GNUC_UNUSED void **state) {
    view_check("charts/plot-log", PLOT, 76, 12, "");
    view_check("charts/plot-large", PLOT, 110, 24, "+");
    view_check("charts/plot-steps",
               "{'kind':'plot','x':{'label':'the number that was typed'},'series':[{'draw':'steps',"
               "'x':[-1,-0.5,0.25,1,2.5],'y':[1000.25,1000.5,1000.75,1001.25,{'$real':'inf'}]}]}",
               76, 12, "");
}

static void moving_the_marker_sets_its_input(G_GNUC_UNUSED void **state) {
    g_autoptr(Widget) plot = view_load(PLOT);
    g_autoptr(json_t) right = picture_widget_keys(plot, "right right");
    assert_string_equal(data_string(right, "n", ""), "100000");
    g_autoptr(json_t) clicked = picture_widget_keys(plot, "click:7,5");
    assert_string_equal(data_string(clicked, "n", ""), "1");
}

static double value_of(const char *label) {
    FloatResult read;
    assert_true(float_parse(label, FORMAT_FP64, (Rounding){0}, &read, NULL));
    return float_to_double(read.value);
}

// A label that is not the value at its cell would be a wrong number on screen.
static void every_tick_is_labelled_with_its_own_value(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 1500; trial++) {
        double low =
            ldexp(g_rand_double_range(random, -1, 1), g_rand_int_range(random, -1020, 990));
        double high = low + ldexp(fabs(low), g_rand_int_range(random, -30, 30));
        Axis axis = axis_new(&(AxisSpec){0});
        axis.base = low > 0 && trial % 2 ? 10 : 0;
        axis_include(&axis, low);
        axis_include(&axis, high);
        int room = g_rand_int_range(random, 4, 100), ticks = 0;
        axis_fit(&axis, room, room > 50);
        assert_in_range(axis.cells, 2, room);
        assert_true(axis_place(&axis, low) > -0.01 && axis_place(&axis, high) < axis.cells - 0.99);
        for (int cell = 0; cell < axis.cells; cell++) {
            g_autofree char *label = axis_tick(&axis, cell);
            if (label) {
                assert_true(fabs(axis_place(&axis, value_of(label)) - cell) < 1e-3);
                ticks++;
            }
        }
        assert_true(ticks >= 2 || room < 8);
    }
}

static void an_axis_holds_the_ends_of_the_doubles(G_GNUC_UNUSED void **state) {
    static const double ranges[][2] = {{-DBL_MAX, DBL_MAX},
                                       {DBL_MAX, DBL_MAX},
                                       {0, DBL_TRUE_MIN},
                                       {DBL_TRUE_MIN, DBL_TRUE_MIN},
                                       {1, 1 + DBL_EPSILON}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        Axis axis = axis_new(&(AxisSpec){0});
        axis_include(&axis, ranges[i][0]);
        axis_include(&axis, ranges[i][1]);
        axis_fit(&axis, 70, true);
        assert_in_range(axis.cells, 35, 70);
        assert_true(axis_place(&axis, ranges[i][0]) > -0.5 &&
                    axis_place(&axis, ranges[i][1]) < axis.cells - 0.5);
        assert_true(axis_label_width(&axis) > 0);
    }
}

static void histograms_bin_values_or_take_counts(G_GNUC_UNUSED void **state) {
    view_check("charts/histogram-widest",
               "{'kind':'histogram','bins':3,'values':[-1.7e308,0,1,1.7e308]}", 40, 6, "");
    view_check("charts/histogram",
               "{'kind':'histogram','bins':6,'label':'sum','values':[1000.1,1000.3,1000.32,1000.35,"
               "1000.4,1000.41,1000.42,1000.43,1000.5,1000.7,{'$real':'nan'}]}",
               76, 10, "");
    view_check("charts/histogram-counts",
               "{'kind':'histogram','counts':[1,40,100,35,0],'labels':[-2,-1,0,1,2],'mark':3}", 76,
               8, "");
}

static void groups_share_the_room_and_the_keys(G_GNUC_UNUSED void **state) {
    g_autofree char *stack = g_strdup_printf(
        "{'kind':'stack','views':[{'kind':'beside','widths':[2,1],'views':["
        "{'kind':'text','text':'Error **grows** with n, unless each sum is corrected as it goes.'},"
        "{'kind':'table','rows':[['a',1],['b',2]]}]},%s]}",
        PLOT);
    view_check("charts/stack", stack, 76, 14, "-");
}

static void a_canvas_joins_lines_and_plays_frames(G_GNUC_UNUSED void **state) {
    const char *canvas =
        "{'kind':'canvas','width':40,'height':7,'frames':[[{'op':'text','text':'first'}],["
        "{'op':'box','x':1,'y':1,'width':12,'height':5,'text':'host'},"
        "{'op':'line','x':1,'y':3,'to_x':12,'to_y':3},"
        "{'op':'arrow','x':12,'y':2,'to_x':20,'to_y':5},"
        "{'op':'fill','x':17,'y':6,'width':7,'height':2,'text':'░'},"
        "{'op':'text','x':20,'y':6,'text':'GPU','align':'centre'},"
        "{'op':'line','x':26,'y':7,'to_x':40,'to_y':1}]]}";
    view_check("charts/canvas", canvas, 76, 12, "");
    g_autoptr(Widget) widget = view_load(canvas);
    assert_int_equal(widget_frame_count(widget, 0), 2);
    g_autofree char *first = picture_of_widget(widget, 76, 12, (WidgetMoment){0});
    assert_string_equal(g_strchomp(first), "first");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_align_and_mark),
        cmocka_unit_test(a_table_loses_no_digit_at_any_width),
        cmocka_unit_test(prose_in_a_table_wraps_as_prose),
        cmocka_unit_test(a_long_table_scrolls_from_its_mark),
        cmocka_unit_test(bars_show_limits_notes_and_pending_rows),
        cmocka_unit_test(plots_have_ticks_a_legend_and_a_marker),
        cmocka_unit_test(moving_the_marker_sets_its_input),
        cmocka_unit_test(every_tick_is_labelled_with_its_own_value),
        cmocka_unit_test(an_axis_holds_the_ends_of_the_doubles),
        cmocka_unit_test(histograms_bin_values_or_take_counts),
        cmocka_unit_test(groups_share_the_room_and_the_keys),
        cmocka_unit_test(a_canvas_joins_lines_and_plays_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
