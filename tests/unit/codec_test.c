#include "kernels/base/codec.h"
#include "tests/support/scratch.h"

#include <math.h>

typedef enum { LEFT, RIGHT } Side;
typedef struct {
    const char *label;
    double value;
    Side side;
} Row;
typedef LIST(int) Counts;
typedef struct {
    const char *title;
    int width;
    bool log;
    Row *limit, own;
    LIST(Counts) table;
    LIST(Row) rows, named;
} Chart;

static const Codec side_codec = ENUMERATION(Side, "left", "right");
static const Codec row_codec =
    RECORD(Row, &(const Row){.value = 7}, FIELD(Row, value), FIELD_OF(Row, side, &side_codec));
static const Codec counts_codec = LIST_OF(&int_codec);
static const Codec chart_codec =
    RECORD(Chart, &(const Chart){.width = 40}, FIELD(Chart, title, .required = true),
           FIELD(Chart, width, .low = 1, .high = 500), FIELD(Chart, log),
           FIELD_POINTER(Chart, limit, &row_codec), FIELD_LIST(Chart, rows, &row_codec, .most = 2),
           FIELD_BY_NAME(Chart, named, &row_codec), FIELD_INLINE(Chart, own, &row_codec),
           FIELD_LIST(Chart, table, &counts_codec));

static Chart *chart_from(const char *text, GError **error) {
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    g_autoptr(json_t) json = json_loads(quoted, 0, NULL);
    assert_non_null(json);
    return decode(&chart_codec, json, error);
}

static void a_value_survives_the_round_trip(G_GNUC_UNUSED void **state) {
    g_autodecoded Chart *first = chart_from(
        "{'title': 't', 'rows': [[], {'value': {'$real': 'inf'}, 'side': 'Right'}],"
        " 'named': {'a': {'value': 2}}, 'limit': null, 'side': 'right', 'table': [[], [4, 5]]}",
        NULL);
    g_autoptr(json_t) json = encode(&chart_codec, first);
    g_autodecoded Chart *chart = decode(&chart_codec, json, NULL);
    assert_string_equal(chart->title, "t");
    assert_int_equal(chart->width, 40);
    assert_null(chart->limit);
    assert_true(chart->own.value == 7 && chart->own.side == RIGHT);
    assert_int_equal(chart->table.items[1].items[1], 5);
    assert_int_equal(chart->rows.count, 2);
    assert_true(chart->rows.items[0].value == 7 && isinf(chart->rows.items[1].value));
    assert_int_equal(chart->rows.items[1].side, RIGHT);
    assert_string_equal(chart->named.items[0].label, "a");
    assert_true(chart->named.items[0].value == 2);
}

static void a_sparse_record_leaves_out_what_is_blank(G_GNUC_UNUSED void **state) {
    const Codec sparse = SPARSE_RECORD(
        Chart, FIELD(Chart, title), FIELD(Chart, width, .required = true), FIELD(Chart, log),
        FIELD_POINTER(Chart, limit, &row_codec), FIELD_LIST(Chart, rows, &row_codec));
    g_autoptr(json_t) blank = encode(&sparse, &(Chart){0});
    g_autoptr(json_t) given = encode(&sparse, &(Chart){.title = "", .log = true});
    g_autofree char *little = json_dumps(blank, 0), *more = json_dumps(given, 0);
    assert_string_equal(little, "{\"width\": 0}");
    assert_string_equal(more, "{\"title\": \"\", \"width\": 0, \"log\": true}");
}

static void a_wrong_name_or_type_is_named(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {
        {"{}", "the field `title` is missing"},
        {"{'title': 't', 'widht': 3}", "there is no field `widht`; did you mean `width`?"},
        {"{'title': 't', 'limit': {'colour': 3}}",
         "limit: there is no field `colour`; the fields are value, side"},
        {"{'title': 't', 'side': 'rihgt'}", "side: there is no `rihgt`; did you mean `right`?"},
        {"{'title': 't', 'table': [[1], [2, true]]}", "table[2][2]: must be a whole number"},
        {"{'title': 3}", "title: must be text"},
        {"{'title': 't', 'width': 0}", "width: must be from 1 to 500"},
        {"{'title': 't', 'width': 1.5}", "width: must be a whole number"},
        {"{'title': 't', 'rows': [{}, {}, {}]}", "rows: the limit is 2 items"},
        {"{'title': 't', 'rows': [{}, {'side': 'up'}]}",
         "rows[2].side: must be one of these: left, right"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(chart_from(cases[i][0], &error));
        assert_string_equal(error->message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_value_survives_the_round_trip),
                                       cmocka_unit_test(a_sparse_record_leaves_out_what_is_blank),
                                       cmocka_unit_test(a_wrong_name_or_type_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
