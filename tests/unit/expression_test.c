// Expressions as C, NumPy and PyTorch work them out, and stochastic rounding.
//
// tests/fixtures/expressions holds the output of `tests/tools/record_expressions.py NAME 16 400`,
// from gcc 12.2, NumPy 2.4.6 and PyTorch 2.16 on x86-64.
#include "kernels/float/expression.h"
#include "kernels/float/measure.h"
#include "kernels/float/print.h"
#include "kernels/float/quantity.h"
#include "kernels/float/sum.h"
#include "tests/support/floats.h"
#include "tests/support/run.h"

#include <math.h>

static Expression *evaluate(const char *text, GError **error) {
    return expression_evaluate(text, &(Scope){.format = FORMAT_FP32}, error);
}

static bool has_value(const ExpressionNode *node, const char *text, int slack) {
    if (!node->type.format) {
        g_autofree char *digits = exact_text_full(&node->value);
        return g_str_equal(digits, text);
    }
    Float ours = node->result.value, theirs = floats_read(ours.format->name, text);
    return floats_agree(ours, theirs) ||
           (slack && float_is_finite(ours) && float_is_finite(theirs) &&
            llabs(float_rank(ours) - float_rank(theirs)) <= slack);
}

static void check_value(const char *text, const char *type, const char *value, int slack) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Expression) expression = evaluate(text, &error);
    const ExpressionNode *root = expression ? expression_root(expression) : NULL;
    const char *our_type = root ? type_name(expression->dialect, root->type) : "error";
    g_autofree char *ours = root ? exact_text(&root->value) : g_strdup(error->message);
    if (!g_str_equal(our_type, type) ||
        (root ? !has_value(root, value, slack) : !strstr(error->message, value)))
        fail_msg("%s gives %s %s, not %s %s", text, our_type, ours, type, value);
}

static void check_rows(const char *table, guint count) {
    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
    assert_int_equal(g_strv_length(lines), count + 1);
    for (guint i = 0; i < count; i++) {
        g_auto(GStrv) cells = g_strsplit(lines[i], "\t", -1);
        check_value(cells[0], cells[1], cells[2], (int)g_ascii_strtoll(cells[3], NULL, 10));
    }
}

static void seeded_expressions_agree_with_their_languages(G_GNUC_UNUSED void **state) {
    static const char *const languages[] = {"c", "numpy", "pytorch"};
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
        g_autofree char *path = g_strdup_printf("tests/fixtures/expressions/%s.tsv", languages[i]);
        g_autofree char *table = NULL;
        assert_true(g_file_get_contents(path, &table, NULL, NULL));
        check_rows(table, 400);
    }
    if (floats_thorough()) {
        g_auto(Run) gcc = run_shell("python3 tests/tools/record_expressions.py c 1 5000");
        check_rows(gcc.out, 5000);
    }
}

static void pasted_code_has_its_own_languages_value(G_GNUC_UNUSED void **state) {
    static const char *const cases[][3] = {
        {"0.41f * 100.0", "double", "40.999999642372131"},
        {"1e30 - 1e30f", "double", "-1.5047466199992064e+22"},
        {"(int)(1.06f * 100)", "int", "105"},
        {"5.1f == 5.1", "int", "0"},
        {"(float)0.1 + 0.2", "double", "0.30000000149011613"},
        {"logf(1 + expf(100.f))", "float", "inf"},
        {"1/2*3.0f; // half of three", "float", "0"},
        {"010 + 0x10 + 0u", "unsigned", "24"},
        {"(1 << 24) + 1.0f", "float", "16777216"},
        {"sqrt(2.0f)", "double", "1.4142135623730951"},
        {"std::sqrt(2.0f)", "float", "1.4142135"},
        {"static_cast<float>(1) / 3 + FLT_EPSILON", "float", "0.33333346"},
        {"float(1)/3 + 0.f", "float", "0.33333334"},
        {"abs(-2.5f)", "float", "2.5"},
        {"__float2half(0.1) * (half)3", "half", "0.2998"},
        {"(e4m3)300", "e4m3", "288"},
        {"np.float32(5.1) == 5.1", "bool", "1"},
        {"np.log(1 + np.exp(np.float32(100)))", "float32", "inf"},
        {"np.float16(300) / np.sqrt(np.float16(300)**2 + 1e-6)", "float16", "0"},
        {"np.array([0.1], dtype='float16') * 3", "float16", "0.2998"},
        {"1 + np.finfo(np.float32).eps / 2", "float32", "1"},
        {"np.maximum(np.nan, 1)", "float64", "nan"},
        {"torch.tensor(1.0).bfloat16() + 0.001", "bfloat16", "1"},
        // PyTorch rounds to fp32 on the way, which makes a tie of this.
        {"torch.tensor(1 + 2**-11 + 2**-30, dtype=torch.half).item()", "float", "1"},
        {"int(0.29 * 100)", "int", "28"},
        {"(2**53 + 1) / 3 - float('0')", "float", "3002399751580331"},
        {"2**53 + 1 == float(2**53 + 1)", "bool", "0"},
        {"-7 // 2 + -7 % 2", "int", "-3"},
        // With no type named, everything is in the one format.
        {"1/2*3.0", "fp32", "1.5"},
        {"2^24 + 1.0f", "fp32", "16777216"},
        {"1.0f + 2**-24 + sqrtf(10⁻²⁰)", "fp32", "1"},
        {"0.1 + 0.2 == 0.3", "bool", "1"},
        {"(nan != nan) * 3", "fp32", "3"},
        {"-2^2 + 2^3^2 + (-3)² + 4**0.5", "fp32", "519"},
        {"min(nan, 1) + pow(nan, 0) + floor(-0.5) + ceil(0.5)", "fp32", "2"},
        {"rsqrt(-0)", "fp32", "-inf"},
        {"exp(-1e30)", "fp32", "0"},
        {"ｍａｘ（１，２）＊0。5－１", "fp32", "0"},
        {"2……3 + （1＋2）……2", "fp32", "17"},
        {"1、4", "fp32", "0.25"},
        {"max（（1、4），0）", "fp32", "0.25"},
        {"sqrt(4)、8", "fp32", "0.25"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_value(cases[i][0], cases[i][1], cases[i][2], 0);
}

static void what_has_no_value_is_named(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"1/0 + 1.0f", "by zero is undefined in C"},
        {"INT_MAX + 1", "signed overflow is undefined"},
        {"INT_MIN % -1", "signed overflow is undefined"},
        {"(int)3e10", "undefined in C"},
        {"(unsigned)-1.0", "undefined in C"},
        {"(int)NAN", "undefined in C"},
        {"1 << 32", "undefined in C"},
        {"(float)(2^24)", "exclusive or"},
        {"1.0L / 3", "long double"},
        {"09 + 1u", "octal"},
        {"math.exp(1000)", "OverflowError"},
        {"np.float32(1 / 0)", "ZeroDivisionError"},
        {"np.int8(300)", "out of the range of int8"},
        {"9**9**9 // 1", "at most 70000 bits"},
        {"np.float32(1) + 1.0f", "this is C, but"},
        {"torch.tensor(1., device='cuda')", "only the number and its dtype"},
        {"jnp.exp(1)", "'jnp' is neither"},
        {"max（1、2）", "could separate a list"},
        {"1、2、3", "could separate a list"},
        {"0.333……", "not '…'"},
        {"1 < 2 < 3", "one comparison"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_value(cases[i][0], "error", cases[i][1], 0);
    g_autoptr(GError) error = NULL;
    assert_null(evaluate("（１＋＊", &error));
    assert_int_equal(text_error_column(error, "（１＋＊"), 3);
    g_clear_error(&error);
    assert_null(evaluate("2……3、4＋＊", &error));
    assert_int_equal(text_error_column(error, "2……3、4＋＊"), 7);
}

static void the_exact_value_has_no_rounding(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"2^7-1", "127"},
        {"3^40", "12157665459056928801"},
        {"(int)(1.06f * 100)", "106"},
        {"sqrt(2) * sqrt(2) == 2", "1"},
        {"log(10)", "2.3025850929940456840…"},
        {"sin(1e22)", "-0.85220084976718880177…"},
        {"log1p(expm1(0.5))", "≈0.5"},
        {"1.0000001^10000000", "2.7182816925449662711…"},
        {"log(0) + max(1/3, 0.3)", "-inf"},
        {"log(sqrt(2) * sqrt(2) - 2)", "unknown"},
        {"expm1(1e30)", "unknown"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Expression) expression = evaluate(cases[i][0], NULL);
        assert_text(exact_text(&expression_root(expression)->exact), cases[i][1]);
    }
}

static void an_input_methods_characters_are_read(G_GNUC_UNUSED void **state) {
    static const char *const halves[] = {"０．５",       "0。5", "＋１／２", "５ｅ－１",
                                         "２＾（－１）", "0，5", "2……-1"};
    for (size_t i = 0; i < G_N_ELEMENTS(halves); i++)
        assert_int_equal(floats_read("fp16", halves[i]).bits, 0x3800);
    int64_t count;
    assert_true(count_parse("１６，３８４", &count) && count == 16384);
    assert_false(count_parse("１。０００", &count));
}

// Each result is a neighbour of the exact one, and the upper one as often as its nearness says.
static void stochastic_rounding_has_no_bias(G_GNUC_UNUSED void **state) {
    enum { DRAWS = 1000, CASES = 120 };
    static const Operation operations[] = {OP_ADD,    OP_SUBTRACT, OP_MULTIPLY,
                                           OP_DIVIDE, OP_SQRT,     OP_FMA};
    static const char *const formats[] = {"bf16", "fp64", "e4m3", "fp32", "hif8"};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int i = 0; i < CASES; i++) {
        const FloatFormat *format = floats_format(formats[i % G_N_ELEMENTS(formats)]);
        Operation operation = operations[i % G_N_ELEMENTS(operations)];
        Float x[3];
        for (int k = 0; k < 3; k++) {
            double value =
                ldexp(g_rand_double_range(random, 1, 2), g_rand_int_range(random, -5, 2));
            x[k] = float_convert(float_from_double(value), format, (Rounding){0}).value;
        }
        FloatTrace trace;
        float_operate(operation, x, (Rounding){0}, &trace);
        g_auto(Exact) exact;
        exact_init(&exact);
        measure_unrounded(&exact, &trace);
        Neighbours around = measure_neighbours(&exact, format);
        int ups = 0;
        for (int seed = 0; seed < DRAWS; seed++) {
            Rounding rounding = {ROUND_STOCHASTIC, .seed = (uint64_t)seed};
            int64_t rank = float_rank(float_operate(operation, x, rounding, &trace).value);
            assert_true(rank == float_rank(around.below) || rank == float_rank(around.above));
            ups += rank != float_rank(around.below);
        }
        double share = around.position, spread = sqrt(DRAWS * share * (1 - share));
        assert_true(fabs(ups - DRAWS * share) <= 4 * spread + 1);
    }
}

static double weight_after_training(SumMethod method, uint64_t seed) {
    Terms terms = {FORMAT_BF16, true, floats_read("bf16", "1").bits,
                   floats_read("bf16", "0.001").bits, .count = 1000};
    FloatResult result;
    assert_true(
        sum_terms(&terms, method, (Rounding){ROUND_STOCHASTIC, .seed = seed}, &result, NULL));
    return float_to_double(result.value);
}

static void a_stochastic_sum_is_right_on_average(G_GNUC_UNUSED void **state) {
    enum { SEEDS = 40 };
    for (SumMethod method = 0; method < SUM_METHOD_COUNT; method++) {
        double total = 0;
        for (int seed = 0; seed < SEEDS; seed++)
            total += weight_after_training(method, (uint64_t)seed);
        assert_float_equal(total / SEEDS, 2, 0.05);
    }
    assert_true(weight_after_training(SUM_NAIVE, 1) == weight_after_training(SUM_NAIVE, 1));
    assert_true(weight_after_training(SUM_NAIVE, 1) != weight_after_training(SUM_NAIVE, 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeded_expressions_agree_with_their_languages),
        cmocka_unit_test(pasted_code_has_its_own_languages_value),
        cmocka_unit_test(what_has_no_value_is_named),
        cmocka_unit_test(the_exact_value_has_no_rounding),
        cmocka_unit_test(an_input_methods_characters_are_read),
        cmocka_unit_test(stochastic_rounding_has_no_bias),
        cmocka_unit_test(a_stochastic_sum_is_right_on_average),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
