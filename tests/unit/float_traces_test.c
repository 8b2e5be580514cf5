// Reads the digits back out of each drawn trace, and checks that they add up to the result.
#include "kernels/float/json.h"
#include "tests/support/picture.h"

enum { MOST_ROWS = 16 };

typedef struct {
    char label[16];
    mpq_t value;
    int last;  // the place of the last digit drawn
    bool more; // an ellipsis follows it
} DrawnRow;

typedef struct {
    char *text;
    int count;
    DrawnRow rows[MOST_ROWS];
} Drawing;

static void drawing_clear(Drawing *drawing) {
    g_free(drawing->text);
    for (int i = 0; i < drawing->count; i++)
        mpq_clear(drawing->rows[i].value);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drawing, drawing_clear)

#define CHECK(drawing, condition)                                                                  \
    ((condition) ? (void)0 : scratch_fail("not so: %s\n%s", #condition, (drawing)->text))

static void scale(mpq_t value, int exponent) {
    if (exponent < 0)
        mpq_div_2exp(value, value, (mp_bitcnt_t)-exponent);
    else
        mpq_mul_2exp(value, value, (mp_bitcnt_t)exponent);
}

static int read_raised(const char *text) {
    g_autofree char *digits = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    bool negative = g_str_has_prefix(digits, "−");
    int size = (int)g_ascii_strtoll(digits + (negative ? strlen("−") : 0), NULL, 10);
    return negative ? -size : size;
}

static void read_row(DrawnRow *row, GMatchInfo *match) {
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    g_autofree char *after =
        g_strconcat(parts[4], parts[5], g_strv_length(parts) > 7 ? parts[7] : "", NULL);
    g_autoptr(GString) digits = g_string_new(parts[3]);
    row->last = read_raised(parts[6]);
    for (const char *at = after; *at; at++) {
        if (*at == '0' || *at == '1') {
            g_string_append_c(digits, *at);
            row->last--;
        }
    }
    g_strlcpy(row->label, g_str_equal(parts[1], "norm.") ? "normalised" : parts[1],
              sizeof row->label);
    row->more = g_str_has_suffix(g_strchomp(after), "…");
    mpq_init(row->value);
    assert_int_equal(mpq_set_str(row->value, digits->str, 2), 0);
    scale(row->value, row->last);
    if (!g_str_equal(parts[2], "+"))
        mpq_neg(row->value, row->value);
}

static Drawing read_drawing(Widget *widget, int stage, int frame) {
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new("^(\\S+) +([+−])([01]+)\\.?([01]*) *│([01 ·…]*)× 2([⁻⁰¹²³⁴-⁹]+).*"
                              "(?:\\n +…([01]+…?))?",
                              G_REGEX_MULTILINE, 0, NULL);
    WidgetMoment moment = {.stage = stage, .frame = frame};
    Drawing drawing = {.text = picture_of_widget(widget, 76, 15, moment)};
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, drawing.text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        read_row(&drawing.rows[drawing.count++], match);
    return drawing;
}

static const DrawnRow *find_row(const Drawing *drawing, const char *label, int skip) {
    for (int i = 0; i < drawing->count; i++)
        if (g_str_equal(drawing->rows[i].label, label) && skip-- == 0)
            return &drawing->rows[i];
    scratch_fail("no row %s in\n%s", label, drawing->text);
}

// Whether the row is `truth`: exactly, or to within its last digit if it admits to being cut.
static bool shows(const DrawnRow *row, const mpq_t truth, bool sticky_bit) {
    mpq_t gap;
    mpq_init(gap);
    mpq_sub(gap, truth, row->value);
    scale(gap, -row->last);
    bool short_of = mpq_sgn(gap) == mpq_sgn(truth);
    mpq_abs(gap, gap);
    bool close = mpq_cmp_ui(gap, 1, 1) < 0, equal = mpq_sgn(gap) == 0;
    mpq_set(gap, row->value);
    scale(gap, -row->last);
    bool ends_in_one = mpz_odd_p(mpq_numref(gap));
    mpq_clear(gap);
    return row->more ? close && short_of : equal || (sticky_bit && ends_in_one && close);
}

static bool shows_float(const DrawnRow *row, Float value) {
    mpq_t truth;
    mpq_init(truth);
    mpq_set_d(truth, float_to_double(value));
    bool right = shows(row, truth, false);
    mpq_clear(truth);
    return right;
}

static void check_result(const Drawing *drawing, const char *label, int skip, Float result) {
    if (float_is_finite(result))
        CHECK(drawing, shows_float(find_row(drawing, label, skip), result));
}

static Float round_row(const DrawnRow *row, const FloatFormat *format, Rounding rounding) {
    g_auto(Exact) exact;
    exact_init(&exact);
    mpq_set(exact.value, row->value);
    exact.negative = mpq_sgn(row->value) < 0;
    return exact_round(&exact, format, rounding, NULL).value;
}

typedef struct {
    Float operands[3];
    Rounding rounding;
    const FloatFormat *format;
    mpq_t a, b, c, total;
} Case;

static Widget *load(const char *kind, Operation operation, const Case *test) {
    json_t *operands = json_array();
    for (int i = 0; i < operation_arity(operation); i++)
        json_array_append_new(operands,
                              number_to_json((Number){test->operands[i], test->rounding, NULL}));
    g_autoptr(json_t) spec = json_pack("{ss so so*}", "kind", kind, "operands", operands,
                                       "subtract", operation == OP_SUBTRACT ? json_true() : NULL);
    Widget *widget = NULL;
    assert_true(widget_load(&widget, spec, NULL));
    return widget;
}

static void check_sum(Case *test, Operation operation) {
    g_autoptr(Widget) widget = load("addition", operation, test);
    if (operation == OP_SUBTRACT)
        mpq_neg(test->b, test->b);
    int frames = widget_frame_count(widget, 1);
    g_auto(Drawing) sliding = read_drawing(widget, 1, frames / 2);
    CHECK(&sliding,
          shows(&sliding.rows[0], test->a, true) && shows(&sliding.rows[1], test->b, true));

    g_auto(Drawing) drawn = read_drawing(widget, 4, FRAME_SETTLED);
    CHECK(&drawn, shows(&drawn.rows[0], test->a, true) && shows(&drawn.rows[1], test->b, true));
    mpq_add(test->total, drawn.rows[0].value, drawn.rows[1].value);
    CHECK(&drawn, shows(find_row(&drawn, "sum", 0), test->total, false));
    CHECK(&drawn, shows(find_row(&drawn, "normalised", 0), test->total, true));
    check_result(&drawn, "result", 0,
                 round_row(find_row(&drawn, "normalised", 0), test->format, test->rounding));
    DrawnRow truth;
    mpq_init(truth.value);
    mpq_add(truth.value, test->a, test->b);
    check_result(&drawn, "result", 0, round_row(&truth, test->format, test->rounding));
    mpq_clear(truth.value);
}

static void check_addition(Case *test) {
    check_sum(test, OP_ADD);
}

static void check_subtraction(Case *test) {
    check_sum(test, OP_SUBTRACT);
}

static void check_multiplication(Case *test) {
    g_autoptr(Widget) widget = load("multiplication", OP_MULTIPLY, test);
    g_auto(Drawing) drawn = read_drawing(widget, 3, FRAME_SETTLED);
    CHECK(&drawn, shows(&drawn.rows[0], test->a, false) && shows(&drawn.rows[1], test->b, false));
    mpq_mul(test->total, drawn.rows[0].value, drawn.rows[1].value);
    CHECK(&drawn, shows(find_row(&drawn, "exact", 0), test->total, false));
    CHECK(&drawn, shows(find_row(&drawn, "normalised", 0), test->total, false));
    for (int i = 2; g_str_equal(drawn.rows[i].label, "part"); i++)
        mpq_sub(test->total, test->total, drawn.rows[i].value);
    CHECK(&drawn, !g_str_equal(drawn.rows[2].label, "part") || mpq_sgn(test->total) == 0);
    check_result(&drawn, "result", 0,
                 float_multiply(test->operands[0], test->operands[1], test->rounding).value);
}

static void check_fma(Case *test) {
    const Float *operands = test->operands;
    g_autoptr(Widget) widget = load("fma", OP_FMA, test);
    g_auto(Drawing) drawn = read_drawing(widget, 2, FRAME_SETTLED);
    mpq_mul(test->total, test->a, test->b);
    CHECK(&drawn,
          shows(&drawn.rows[0], test->total, false) && shows(&drawn.rows[1], test->c, false));
    mpq_add(test->total, test->total, test->c);
    CHECK(&drawn, shows(find_row(&drawn, "sum", 0), test->total, false));
    Float product = float_multiply(operands[0], operands[1], test->rounding).value;
    Float separate = float_add(product, operands[2], test->rounding).value;
    check_result(&drawn, "a×b", 1, product);
    check_result(&drawn, "result", 0, separate);
    check_result(&drawn, "result", float_is_finite(separate),
                 float_fma(operands[0], operands[1], operands[2], test->rounding).value);
}

static void check_conversion(Case *test) {
    mpq_set_ui(test->total, 7, 10);
    mpq_mul(test->total, test->total, test->a);
    if (mpq_sgn(test->total) == 0)
        return;
    g_autofree char *text = g_malloc(1000);
    gmp_snprintf(text, 1000, "%Qd", test->total);
    g_autoptr(json_t) spec =
        json_pack("{ss ss ss ss}", "kind", "conversion", "value", text, "format",
                  test->format->name, "rounding", rounding_name(test->rounding.mode));
    g_autoptr(Widget) widget = NULL;
    assert_true(widget_load(&widget, spec, NULL));
    g_auto(Drawing) drawn = read_drawing(widget, 3, FRAME_SETTLED);
    CHECK(&drawn, shows(find_row(&drawn, "exact", 0), test->total, false));
    DrawnRow truth;
    mpq_init(truth.value);
    mpq_set(truth.value, test->total);
    check_result(&drawn, "stored", 0, round_row(&truth, test->format, test->rounding));
    mpq_clear(truth.value);
}

// Half of the operands are near the first, where carries and cancellation happen.
static Float random_float(GRand *random, const FloatFormat *format, const Float *near) {
    for (;;) {
        uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
        int changed = g_rand_int_range(random, 1, MIN(format->fraction_bits + 5, format->width));
        uint64_t low = (UINT64_C(1) << (changed + format->padding)) - 1;
        if (near && g_rand_boolean(random))
            bits = (near->bits & ~low) | (bits & low);
        else if (g_rand_int_range(random, 0, 8) == 0)
            bits &= low;
        Float x = float_from_bits(format, bits);
        if (float_is_finite(x))
            return x;
    }
}

static void try_cases(void **state) {
    void (*check)(Case *) = *(void (**)(Case *)) * state;
    g_autoptr(GRand) random = g_rand_new_with_seed(754);
    int rounds = g_getenv("FPLAB_THOROUGH") ? 5000 : 30;
    Case test;
    mpq_inits(test.a, test.b, test.c, test.total, NULL);
    for (int i = 0; i < rounds * format_count(); i++) {
        test.format = format_at(i % format_count());
        test.rounding =
            (Rounding){.mode = (RoundMode)g_rand_int_range(random, 0, ROUND_MODE_COUNT)};
        mpq_ptr values[] = {test.a, test.b, test.c};
        for (int k = 0; k < 3; k++) {
            test.operands[k] = random_float(random, test.format, k ? test.operands : NULL);
            mpq_set_d(values[k], float_to_double(test.operands[k]));
        }
        check(&test);
    }
    mpq_clears(test.a, test.b, test.c, test.total, NULL);
}

#define TRACES(check)                                                                              \
    {                                                                                              \
#check, try_cases, NULL, NULL, &(void (*)(Case *)) {                                       \
            check                                                                                  \
        }                                                                                          \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACES(check_addition), TRACES(check_subtraction), TRACES(check_multiplication),
        TRACES(check_fma),      TRACES(check_conversion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
