// The maths library of clang's headers, run on the simulator and compared with MPFR.
#include "kernels/sim/sim.h"
#include "tests/support/compilers.h"
#include "tests/support/snippet.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>

enum { PRECISION = 160, BLOCK = 64 };

typedef int Unary(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int Binary(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

#define REFERENCE(name) static int name(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t mode)

// The sine of pi x, plus some right angles. Its zeros are exact.
static int half_turns(mpfr_ptr out, mpfr_srcptr x, int quarters) {
    double part = fmod(mpfr_get_d(x, MPFR_RNDN), 2);
    if (fabs(fmod(part, 1)) == quarters * 0.5)
        return mpfr_set_d(out, quarters ? 0 : 0 * part, MPFR_RNDN);
    mpfr_const_pi(out, MPFR_RNDN);
    mpfr_mul_d(out, out, part, MPFR_RNDN);
    return (quarters ? mpfr_cos : mpfr_sin)(out, out, MPFR_RNDN);
}
REFERENCE(true_sinpi) {
    return (void)mode, half_turns(out, x, 0);
}
REFERENCE(true_cospi) {
    return (void)mode, half_turns(out, x, 1);
}
REFERENCE(true_rsqrt) {
    mpfr_sqrt(out, x, mode);
    return mpfr_ui_div(out, 1, out, mode);
}
REFERENCE(true_rcbrt) {
    mpfr_cbrt(out, x, mode);
    return mpfr_ui_div(out, 1, out, mode);
}
REFERENCE(true_lgamma) {
    int sign;
    return mpfr_lgamma(out, &sign, x, mode);
}
REFERENCE(true_erfcx) {
    MPFR_DECL_INIT(factor, PRECISION);
    double size = mpfr_get_d(x, mode);
    if (size > 1e4) { // erfc is below MPFR's range, and three terms of the series are enough
        mpfr_const_pi(factor, mode);
        mpfr_rec_sqrt(out, factor, mode);
        mpfr_div(out, out, x, mode);
        mpfr_mul_d(factor, out, (0.75 / (size * size) - 0.5) / (size * size), mode);
        return mpfr_add(out, out, factor, mode);
    }
    mpfr_sqr(factor, x, mode);
    mpfr_exp(factor, factor, mode);
    mpfr_erfc(out, x, mode);
    return mpfr_mul(out, out, factor, mode);
}
REFERENCE(true_normcdf) {
    mpfr_sqrt_ui(out, 2, mode);
    mpfr_div(out, x, out, mode);
    mpfr_neg(out, out, mode);
    mpfr_erfc(out, out, mode);
    return mpfr_div_ui(out, out, 2, mode);
}

// Halves an interval with the C library's function, and refines that with Newton's method.
static int invert(mpfr_ptr out, double y, bool complement) {
    long double low = -30, high = 30;
    double least = complement ? 0 : -1, most = least + 2;
    if (y == least || y == most)
        return mpfr_set_d(out, (y == most) != complement ? INFINITY : -INFINITY, MPFR_RNDN);
    if (!(y > least && y < most))
        return mpfr_set_d(out, NAN, MPFR_RNDN);
    if (y == complement)
        return mpfr_set_d(out, y - complement, MPFR_RNDN);
    for (int step = 0; step < 40; step++) {
        long double middle = (low + high) / 2;
        *((complement ? erfcl(middle) > y : erfl(middle) < y) ? &low : &high) = middle;
    }
    MPFR_DECL_INIT(miss, PRECISION);
    mpfr_set_ld(out, fabs(y) < 1e-9 && !complement ? 0 : low, MPFR_RNDN);
    for (int step = 0; step < 3; step++) {
        long double x = mpfr_get_ld(out, MPFR_RNDN);
        (complement ? mpfr_erfc : mpfr_erf)(miss, out, MPFR_RNDN);
        mpfr_sub_d(miss, miss, y, MPFR_RNDN);
        for (int half = 0; half < 2; half++)
            mpfr_mul_d(miss, miss, (double)expl(x * x / 2), MPFR_RNDN);
        mpfr_div_d(miss, miss, complement ? -M_2_SQRTPI : M_2_SQRTPI, MPFR_RNDN);
        mpfr_sub(out, out, miss, MPFR_RNDN);
    }
    return 0;
}
REFERENCE(true_erfinv) {
    return invert(out, mpfr_get_d(x, mode), false);
}
REFERENCE(true_erfcinv) {
    return invert(out, mpfr_get_d(x, mode), true);
}
REFERENCE(true_normcdfinv) {
    MPFR_DECL_INIT(root, PRECISION);
    mpfr_sqrt_ui(root, 2, mode);
    invert(out, 2 * mpfr_get_d(x, mode), true);
    mpfr_mul(out, out, root, mode);
    return mpfr_d_sub(out, 0, out, mode) + (mpfr_zero_p(out) ? mpfr_abs(out, out, mode) : 0);
}
REFERENCE(true_logb) {
    return mpfr_set_d(out, logb(mpfr_get_d(x, mode)), mode);
}
REFERENCE(true_fraction) {
    double whole;
    return mpfr_set_d(out, modf(mpfr_get_d(x, mode), &whole), mode);
}
static int true_rhypot(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
    mpfr_hypot(out, x, y, mode);
    return mpfr_ui_div(out, 1, out, mode);
}
static int true_ldexp(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
    return mpfr_mul_2si(out, x, (long)fmin(fmax(mpfr_get_d(y, mode), -9999), 9999), mode);
}

typedef struct {
    const char *call;      // $ stands for the f of a float function
    int bounds[2];         // for double and for float, in ULP, from the CUDA programming guide
    double reach;          // half of the random inputs are within this of zero
    Unary *unary;          // NULL for a function of x and y
    Binary *binary;        //
    bool float_of_its_own; // its float form does not go by way of double
} Function;

static const Function functions[] = {
    {"exp$(x)", {1, 2}, 110, mpfr_exp, .float_of_its_own = true},
    {"exp2$(x)", {1, 2}, 160, mpfr_exp2, .float_of_its_own = true},
    {"log$(x)", {1, 1}, 4, mpfr_log, .float_of_its_own = true},
    {"log2$(x)", {1, 1}, 4, mpfr_log2, .float_of_its_own = true},
    {"log10$(x)", {1, 2}, 4, mpfr_log10, .float_of_its_own = true},
    {"sin$(x)", {2, 2}, 40000, mpfr_sin, .float_of_its_own = true},
    {"cos$(x)", {2, 2}, 10, mpfr_cos, .float_of_its_own = true},
    {"tan$(x)", {2, 4}, 10, mpfr_tan, .float_of_its_own = true},
    {"tanh$(x)", {1, 2}, 2, mpfr_tanh, .float_of_its_own = true},
    {"sqrt$(x)", {0, 0}, 4, mpfr_sqrt, .float_of_its_own = true},
    {"rsqrt$(x)", {1, 2}, 4, true_rsqrt, .float_of_its_own = true},
    {"round$(x)", {0, 0}, 9, mpfr_rint_round, .float_of_its_own = true},
    {"exp10$(x)", {1, 2}, 330, mpfr_exp10, NULL, false},
    {"expm1$(x)", {1, 1}, 2, mpfr_expm1, NULL, false},
    {"log1p$(x)", {1, 1}, 2, mpfr_log1p, NULL, false},
    {"cbrt$(x)", {1, 1}, 9, mpfr_cbrt, NULL, false},
    {"rcbrt$(x)", {1, 1}, 9, true_rcbrt, NULL, false},
    {"sinpi$(x)", {2, 1}, 3, true_sinpi, NULL, false},
    {"cospi$(x)", {2, 1}, 3, true_cospi, NULL, false},
    {"asin$(x)", {2, 2}, 1, mpfr_asin, NULL, false},
    {"acos$(x)", {2, 2}, 1, mpfr_acos, NULL, false},
    {"atan$(x)", {2, 2}, 4, mpfr_atan, NULL, false},
    {"sinh$(x)", {2, 3}, 30, mpfr_sinh, NULL, false},
    {"cosh$(x)", {1, 2}, 30, mpfr_cosh, NULL, false},
    {"asinh$(x)", {3, 3}, 4, mpfr_asinh, NULL, false},
    {"acosh$(x)", {3, 4}, 4, mpfr_acosh, NULL, false},
    {"atanh$(x)", {2, 3}, 1, mpfr_atanh, NULL, false},
    {"erf$(x)", {2, 2}, 3, mpfr_erf, NULL, false},
    {"erfc$(x)", {5, 4}, 28, mpfr_erfc, NULL, false},
    {"erfcx$(x)", {4, 4}, 8, true_erfcx, NULL, false},
    {"normcdf$(x)", {5, 5}, 40, true_normcdf, NULL, false},
    {"erfinv$(x)", {5, 2}, 1, true_erfinv, NULL, false},
    {"erfcinv$(x)", {6, 4}, 2, true_erfcinv, NULL, false},
    {"normcdfinv$(x)", {8, 5}, 1, true_normcdfinv, NULL, false},
    {"tgamma$(x)", {10, 5}, 180, mpfr_gamma, NULL, false},
    {"lgamma$(x)", {4, 6}, 4, true_lgamma, NULL, false},
    {"logb$(x)", {0, 0}, 9, true_logb, NULL, false},
    {"modf$(x, &y)", {0, 0}, 9, true_fraction, NULL, false},
    {"pow$(x, y)", {2, 4}, 150, NULL, mpfr_pow, false},
    {"atan2$(x, y)", {2, 3}, 4, NULL, mpfr_atan2, false},
    {"hypot$(x, y)", {2, 3}, 4, NULL, mpfr_hypot, false},
    {"rhypot$(x, y)", {1, 2}, 4, NULL, true_rhypot, false},
    {"fmod$(x, y)", {0, 0}, 99, NULL, mpfr_fmod, false},
    {"remainder$(x, y)", {0, 0}, 99, NULL, mpfr_remainder, false},
    {"ldexp$(x, fmin(fmax(y, -9999), 9999))", {0, 0}, 1100, NULL, true_ldexp, false},
};

// Each is tried with both signs, and a function of two gets every pair of the first few.
enum { PAIRED = 11 };
static const double awkward[] = {
    0, 1, 2, 3, 0.5, 10, INFINITY, NAN, DBL_MAX, DBL_MIN, 0x1p-1074, 27, 1000, 1.5, 2.5, FLT_MAX,
    FLT_MIN, 0x1p-149, M_PI, M_PI_2, 88.72, 103.9, 709.7, 710.4, 745.1, 171.6, 0x1.fffffep-2, 1e22,
    0x1.8p52, 22, 0x1p-30, 1 + 1e-9, 2.0001, 1.07, 1 - 0x1p-53, 0x1.fffffffffffffp-2,
    // No double is nearer to a multiple of pi / 2.
    0x1.6ac5b262ca1ffp849};

static double awkward_value(int index) {
    return awkward[index / 2] * (index % 2 ? -1 : 1);
}

static double random_value(GRand *random, double reach, bool single) {
    if (g_rand_boolean(random))
        return g_rand_double_range(random, -reach, reach);
    int range = g_rand_boolean(random) ? 12 : single ? 149 : 1074;
    return ldexp(g_rand_double_range(random, -1, 1), g_rand_int_range(random, -range, range));
}

static void make_inputs(const Function *function, bool single, int count, double *x, double *y) {
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(function->call));
    int side = 2 * PAIRED, fixed = function->unary ? 2 * G_N_ELEMENTS(awkward) : side * side;
    for (int i = 0; i < count; i++) {
        x[i] = i < fixed ? awkward_value(function->unary ? i : i % side)
                         : random_value(random, function->reach, single);
        y[i] = i < fixed ? awkward_value(i / side) : random_value(random, function->reach, single);
        x[i] = single ? (float)x[i] : x[i];
        y[i] = single ? (float)y[i] : y[i];
    }
}

// How many steps apart two values of one sign are.
static int64_t steps_between(double a, double b, bool single) {
    int64_t wide[2];
    int32_t narrow[2];
    memcpy(wide, (double[]){fabs(a), fabs(b)}, sizeof wide);
    memcpy(narrow, (float[]){fabsf((float)a), fabsf((float)b)}, sizeof narrow);
    return single ? abs(narrow[0] - narrow[1]) : llabs(wide[0] - wide[1]);
}

// A result that the format can hold must be exact, as CUDA's special cases all are.
static int64_t check_value(const Function *function, bool single, double x, double y, double got) {
    MPFR_DECL_INIT(a, PRECISION);
    MPFR_DECL_INIT(b, PRECISION);
    MPFR_DECL_INIT(truth, PRECISION);
    mpfr_set_d(a, x, MPFR_RNDN);
    mpfr_set_d(b, y, MPFR_RNDN);
    if (function->unary)
        function->unary(truth, a, MPFR_RNDN);
    else
        function->binary(truth, a, b, MPFR_RNDN);
    double wanted = single ? mpfr_get_flt(truth, MPFR_RNDN) : mpfr_get_d(truth, MPFR_RNDN);
    // CUDA gives no bound among lgamma's zeros.
    bool unbounded =
        function->unary == true_lgamma && x > -23.0001 && x < -2.2637 && !isinf(wanted);
    if ((isnan(wanted) && isnan(got)) || (unbounded && fabs(got - wanted) < 1e-5))
        return 0;
    int bound = mpfr_cmp_d(truth, wanted) == 0 ? 0 : function->bounds[single];
    int64_t steps = steps_between(got, wanted, single);
    if (isnan(got) || isnan(wanted) || signbit(got) != signbit(wanted) || steps > bound)
        fail_msg("%s in %s, with x = %a and y = %a, is %a and not %a", function->call,
                 single ? "float" : "double", x, y, got, wanted);
    return steps;
}

static bool is_tried(const Function *function, bool single) {
    return !single || function->float_of_its_own || g_getenv("FPLAB_THOROUGH");
}

static SimModule *compile_functions(void) {
    g_autoptr(GString) source = g_string_new(NULL);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(functions); i++) {
        g_autoptr(GString) call = g_string_new(functions[i / 2].call);
        g_string_replace(call, "$", i % 2 ? "f" : "", 0);
        if (is_tried(&functions[i / 2], i % 2))
            g_string_append_printf(source,
                                   "extern \"C\" __global__ void k%zu(double *xs, double *ys) {\n"
                                   "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                   "    %s x = xs[i], y = ys[i];\n"
                                   "    xs[i] = %s;\n}\n",
                                   i, i % 2 ? "float" : "double", call->str);
    }
    g_autofree char *ptx = compilers_ptx("maths.cu", source->str);
    return sim_module_parse(ptx, NULL);
}

static void check_function(const SimKernel *kernel, const Function *function, bool single) {
    int count = g_getenv("FPLAB_THOROUGH") ? 320 * BLOCK : (function->unary ? 3 : 10) * BLOCK;
    size_t size = count * sizeof(double);
    g_autoptr(SimMemory) memory = sim_memory_new();
    uint64_t xs = snippet_buffer(memory, "xs", size, true);
    uint64_t ys = snippet_buffer(memory, "ys", size, true);
    double *results = sim_memory_bytes(memory, xs), *y = sim_memory_bytes(memory, ys);
    make_inputs(function, single, count, results, y);
    g_autofree double *x = g_memdup2(results, size);
    SimLaunch launch = {
        .grid.x = count / BLOCK, .block.x = BLOCK, .arguments = (void *[]){&xs, &ys}};
    g_autoptr(GError) error = NULL;
    g_autoptr(SimResult) result = sim_launch(kernel, memory, &launch, &error);
    if (!result || result->finding_count)
        fail_msg("%s: %s", function->call, error ? error->message : result->findings[0].message);
    int64_t worst = 0;
    for (int i = 0; i < count; i++)
        worst = MAX(worst, check_value(function, single, x[i], y[i], results[i]));
    print_message("%s, %s: at worst %lld ULP\n", function->call, single ? "float" : "double",
                  (long long)worst);
}

static void each_function_is_within_cudas_bound(void **state) {
    (void)state;
    compilers_use(COMPILER_CLANG);
    g_autoptr(SimModule) module = compile_functions();
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(functions); i++) {
        g_autofree char *name = g_strdup_printf("k%zu", i);
        if (is_tried(&functions[i / 2], i % 2))
            check_function(sim_module_find(module, name), &functions[i / 2], i % 2);
    }
    mpfr_free_cache();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_function_is_within_cudas_bound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
