// The Lua side of the views, as an author meets it.
#include "tests/support/run.h"

static Run export_view(const char *view) {
    g_autofree char *lesson = g_strdup_printf(
        "local lab = require 'fplab'\n"
        "return lab.lesson { title = 'T', lab.step { title = 'S', text = 'x', view = function()\n"
        "  return %s\n"
        "end } }\n",
        view);
    return RUN("export", scratch_write("views.lua", lesson), "--to", "text");
}

static void check_shows(const char *view, const char *expected) {
    g_auto(Run) run = export_view(view);
    assert_int_equal(run.status, 0);
    assert_contains(run.out, expected);
}

static void cells_keep_every_digit(G_GNUC_UNUSED void **state) {
    check_shows("lab.view.table { rows = { { 0.1 + 0.2, 1 << 62, lab.float('0.1', 'e4m3'),"
                " { lab.exact '0.25', style = 'good' } } } }",
                "0.30000000000000004   4611686018427387904   0.1015625   0.25");
}

static void charts_take_floats(G_GNUC_UNUSED void **state) {
    check_shows("lab.view.plot { series = { { y = { lab.float '1', lab.float '2.5' } } },"
                " marker = { x = 2 } }",
                "y = 2.5");
    check_shows("lab.view.bars { rows = { { label = 'a', value = lab.float '1.5' } } }", "█   1.5");
}

static void a_stack_skips_what_is_absent(G_GNUC_UNUSED void **state) {
    check_shows("lab.view.stack { 'one', false, nil, lab.view.text '*two*', gap = 0 }",
                "one\ntwo\n");
}

static void a_canvas_ends_on_its_last_frame(G_GNUC_UNUSED void **state) {
    check_shows("lab.view.canvas { width = 9, height = 1, frames = 3, draw = function(c, frame)"
                " c:arrow(c:text(1, 1, frame), 1, c.width / 2, 1) end }",
                "3───▶");
}

static void a_canvas_prints_as_prose_does_and_counts_columns(G_GNUC_UNUSED void **state) {
    check_shows("lab.view.canvas { width = 40, height = 1, draw = function(c)"
                " c:text(c:text(c:text(1, 1, '十分', false), 1, 0.1 + 0.2) + 1, 1, 4 / 2) end }",
                "十分0.30000000000000004 2\n");
}

static void single_characters_stay_where_they_were_put(G_GNUC_UNUSED void **state) {
    check_shows(
        "lab.view.canvas { width = 9, height = 2, draw = function(c)"
        " c:text(1, 1, 'a') c:text(2, 1, 'b') c:text(9, 2, '') c:text(3, 1, 'c')"
        " c:text(4, 2, 'd') c:text(6, 2, 'e') c:fill(7, 2, 2, 1, nil, '#') c:text(7, 2, 'f')"
        " c:text(2, 1, 'X') c:text(3, 1, 'Y', nil, 'right') c:text(4, 1, 'Z') end }",
        "aXYZ\n   d ef#\n");
}

static void slips_are_named_with_their_line(G_GNUC_UNUSED void **state) {
    static const char *const slips[][2] = {
        {"lab.view.table { row = {} }", "did you mean `rows`?"},
        {"lab.view.table { rows = { { 1, nil, 3 } } }", "rows[1]: must be a list with no gaps"},
        {"lab.view.plot { series = { { y = { '1' } } } }", "series[1].y[1]: must be a number"},
        {"lab.view.plot { series = { { x = { 1 }, y = { 1, 2 } } } }", "has 1 x and 2 y"},
        {"lab.view.stack { lab.view.table { rows = { { { 1, style = 'bold godo' } } } } }",
         "views.lua:3: lab.view.table: rows[1][1].style: there is no `godo`; did you mean `good`?"},
        {"lab.view.canvas { width = 1, height = 1, draw = function(c) c:text(1, 1, 'a', 'red') end }",
         "style: must be one of these: plain, dim,"},
        {"lab.view.addition('1', '2', { substract = true })", "did you mean `subtract`?"},
        {"lab.view.bits { 0.1 }", "a number in quotes"},
        {"lab.view.text { 'a', title = print }", "`title` is a function"},
        {"lab.view.histogram {}", "either `values` or `counts`"},
        {"lab.view.canvas { width = 1, height = 1, draw = function(c) c:txt() end }",
         "did you mean `text`?"},
        {"lab.view.canvas { width = 1, height = 1, draw = function(c) c.text(1, 1, 'a') end }",
         "with a colon"},
        {"lab.view.lanes { { device = 'sim' } }", "launched with `trace = {}`"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        g_auto(Run) run = export_view(slips[i][0]);
        assert_int_not_equal(run.status, 0);
        assert_contains(run.err, "views.lua:");
        assert_contains(run.err, slips[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_keep_every_digit),
        cmocka_unit_test(charts_take_floats),
        cmocka_unit_test(a_stack_skips_what_is_absent),
        cmocka_unit_test(a_canvas_ends_on_its_last_frame),
        cmocka_unit_test(a_canvas_prints_as_prose_does_and_counts_columns),
        cmocka_unit_test(single_characters_stay_where_they_were_put),
        cmocka_unit_test(slips_are_named_with_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
