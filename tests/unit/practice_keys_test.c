// Works out each exercise of the course from what its page shows, as a student must, and hands the
// result in. Floats go through MPFR and the CPU, and kernels are compiled and launched.
#include "kernels/sim/sim.h"
#include "tests/support/compilers.h"
#include "tests/support/floats.h"
#include "tests/support/picture.h"
#include "tests/support/snippet.h"
#include "tui/visit/actions.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>

typedef void Solver(Visit *visit, const char *page);

static void solve_all(const char *topic, int seeds, Solver *solve) {
    g_autofree char *path = g_strdup_printf("lessons/practice/%s.lua", topic);
    g_autoptr(Visit) visit = visit_new(path, NULL, NULL);
    int levels = visit->lesson.outline->levels.count;
    assert_true(levels >= 4);
    for (int level = 1; level <= levels; level++) {
        for (int seed = 1; seed <= (floats_thorough() ? 400 : seeds); seed++) {
            visit_deal(visit, (Deal){seed, level});
            if (visit_error(visit))
                fail_msg("seed %d, level %d: %s", seed, level, visit_error(visit));
            g_autofree char *page = g_strdelimit(visit_all_text(visit), "\n", ' ');
            solve(visit, page);
        }
    }
}

// The first group of the pattern. It lasts as long as the program.
static const char *found(const char *page, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, page, 0, &match))
        fail_msg("no %s in: %s", pattern, page);
    g_autofree char *group = g_match_info_fetch(match, 1);
    return g_intern_string(group);
}

static double number_in(const char *page, const char *pattern) {
    g_autoptr(GString) digits = g_string_new(found(page, pattern));
    g_string_replace(digits, ",", "", 0);
    return g_ascii_strtod(digits->str, NULL);
}

static void hand_in(Visit *visit, const char *answer, bool right) {
    step_answer(visit, answer);
    if (visit_question(visit)->verdict == (right ? VERDICT_RIGHT : VERDICT_WRONG))
        return;
    Deal deal = visit->lesson.deal;
    fail_msg("%s, seed %d, level %d: %s should be %s", visit->lesson.file, (int)deal.seed,
             deal.level, answer, right ? "right" : "wrong");
}

static void hand_in_number(Visit *visit, double answer, bool right) {
    char text[400];
    hand_in(visit, g_ascii_formatd(text, sizeof text, "%.100g", answer), right);
}

static void hand_in_option(Visit *visit, int right) {
    int count = visit_question(visit)->options.count;
    for (int i = 1; i <= count; i++)
        hand_in_number(visit, (right + i) % count + 1, i == count);
}

typedef struct {
    const char *name;
    int exponent_bits, fraction_bits;
    double max;
} Format;

static const Format FORMATS[] = {{"toy", 2, 2, 3.5},         {"e4m3", 4, 3, 448},
                                 {"e5m2", 5, 2, 57344},      {"fp16", 5, 10, 65504},
                                 {"bf16", 8, 7, 0x1.fep127}, {"fp32", 8, 23, FLT_MAX}};

static const Format *format_in(const char *page) {
    const char *name = found(page, "\\b(toy|e\\dm\\d|[bf][fp]\\d\\d)\\b");
    for (const Format *format = FORMATS;; format++)
        if (g_str_equal(format->name, name))
            return format;
}

static int bias_of(const Format *format) {
    return (1 << (format->exponent_bits - 1)) - 1;
}

static int width_of(const Format *format) {
    return 1 + format->exponent_bits + format->fraction_bits;
}

// The CPU reads the fields as those of a float, and a power of two then makes up for the bias.
static double value_of_bits(const Format *format, uint32_t bits) {
    uint32_t size = bits & ((1U << (width_of(format) - 1)) - 1);
    uint32_t widened = size << (FLT_MANT_DIG - 1 - format->fraction_bits);
    float read;
    memcpy(&read, &widened, sizeof read);
    double value = ldexp(read, FLT_MAX_EXP - 1 - bias_of(format));
    if (value > format->max)
        value = size % (1U << format->fraction_bits) == 0 ? INFINITY : NAN;
    return bits == size ? value : -value;
}

static double rounded(const Format *format, double x, mpfr_rnd_t mode) {
    int top;
    frexp(format->max, &top);
    mpfr_exp_t low = mpfr_get_emin(), high = mpfr_get_emax();
    mpfr_set_emin(2 - bias_of(format) - format->fraction_bits);
    mpfr_set_emax(top);
    mpfr_t result;
    mpfr_init2(result, format->fraction_bits + 1);
    mpfr_subnormalize(result, mpfr_set_d(result, x, mode), mode);
    x = mpfr_get_d(result, mode);
    mpfr_clear(result);
    mpfr_set_emin(low);
    mpfr_set_emax(high);
    return x;
}

// MPFR has no mode that sends ties away from zero, so the number is moved just off the tie.
static double rounded_as_asked(const char *page, double x) {
    const char *mode = found(page, "mode (nearest \\w+|toward zero|up|down)");
    if (g_str_equal(mode, "nearest away"))
        x = nextafter(x, 2 * x);
    return rounded(format_in(page), x,
                   *mode == 'n'   ? MPFR_RNDN
                   : *mode == 't' ? MPFR_RNDZ
                   : *mode == 'u' ? MPFR_RNDU
                                  : MPFR_RNDD);
}

// The exact value, the float on its other side and a near miss must all fail.
static void hand_in_rounded(Visit *visit, const char *page, double exact, const char *typed) {
    double answer = rounded_as_asked(page, exact);
    if (typed)
        hand_in(visit, typed, false);
    else
        hand_in_number(visit, exact, false);
    hand_in_number(visit, rounded(format_in(page), exact, answer < exact ? MPFR_RNDU : MPFR_RNDD),
                   false);
    if (isnormal(answer))
        hand_in_number(visit, answer * (1 + 0x1p-20), false);
    hand_in_number(visit, answer, true);
}

static void check_stated_fields(const char *page) {
    const Format *format = format_in(page);
    assert_int_equal(number_in(page, "(\\d+) exponent bits"), format->exponent_bits);
    assert_int_equal(number_in(page, "(\\d+) fraction bits"), format->fraction_bits);
    assert_int_equal(number_in(page, "bias is (\\d+)"), bias_of(format));
}

static void decode_bits(Visit *visit, const char *page) {
    g_autofree char *drawn =
        picture_of_widget(visit_picture(visit), 76, 12, (WidgetMoment){.printed = true});
    uint32_t bits = 0;
    for (const char *digit = drawn; (digit = strpbrk(digit, "01")); digit++)
        bits = bits << 1 | (*digit == '1');
    check_stated_fields(page);
    double value = value_of_bits(format_in(page), bits),
           beside = value_of_bits(format_in(page), bits ^ 1);
    if (isfinite(value) && format_in(page)->fraction_bits < 8)
        hand_in_number(visit, beside, false);
    if (isnan(value))
        hand_in(visit, "nan", true);
    else
        hand_in_number(visit, value, true);
}

static void encode_number(Visit *visit, const char *page) {
    const Format *format = format_in(page);
    double x = number_in(page, "bits of (\\S+) in");
    check_stated_fields(page);
    float scaled = (float)ldexp(fabs(x), bias_of(format) - FLT_MAX_EXP + 1);
    uint32_t bits;
    memcpy(&bits, &scaled, sizeof bits);
    bits = bits >> (FLT_MANT_DIG - 1 - format->fraction_bits) | (uint32_t)(x < 0)
                                                                    << (width_of(format) - 1);
    assert_true(value_of_bits(format, bits) == x);
    for (int flipped = 1; flipped >= 0; flipped--) {
        g_autofree char *typed = g_strdup_printf("0x%x", bits ^ flipped);
        hand_in(visit, typed, !flipped);
    }
}

static void round_number(Visit *visit, const char *page) {
    const char *typed = found(page, "What does (\\S+) become");
    hand_in_rounded(visit, page, g_ascii_strtod(typed, NULL), typed);
}

static void find_ulp(Visit *visit, const char *page) {
    const Format *format = format_in(page);
    double x = number_in(page, "one ULP at (\\S+)\\?");
    double gap = rounded(format, nextafter(x, INFINITY), MPFR_RNDU) - rounded(format, x, MPFR_RNDD);
    hand_in_number(visit, gap / 2, false);
    hand_in_number(visit, gap, true);
}

static void add_floats(Visit *visit, const char *page) {
    double a = number_in(page, "what is (\\S+) \\+"), b = number_in(page, " \\+ \\(?([-.\\d]+)");
    assert_true(rounded(format_in(page), a, MPFR_RNDN) == a);
    assert_true(rounded(format_in(page), b, MPFR_RNDN) == b);
    hand_in_rounded(visit, page, a + b, NULL);
}

static void find_absorbed(Visit *visit, const char *page) {
    const Format *format = format_in(page);
    double a = number_in(page, "a = (\\S+) in"), largest = 0;
    int right = -1;
    assert_true(rounded(format, a, MPFR_RNDN) == a);
    for (int i = 0; i < visit_question(visit)->options.count; i++) {
        double b = g_ascii_strtod(visit_question(visit)->options.items[i], NULL);
        if (b > largest && rounded(format, a + rounded(format, b, MPFR_RNDN), MPFR_RNDN) == a) {
            largest = b;
            right = i;
        }
    }
    assert_true(right >= 0);
    hand_in_option(visit, right);
}

// Rounding is at its worst half way from a power of two to the next float.
static bool keeps_all(const Format *format, double low, double high, double tolerance) {
    bool kept = true;
    for (int power = ilogb(low); power <= ilogb(high) + 1; power++) {
        double x = CLAMP(ldexp(1 + ldexp(1, -format->fraction_bits - 1), power), low, high);
        double stored = rounded(format, x, MPFR_RNDN);
        kept &= stored <= format->max && fabs(stored - x) <= tolerance * x;
    }
    return kept;
}

static void choose_format(Visit *visit, const char *page) {
    double low = number_in(page, "from (\\S+) to"), high = number_in(page, " to ([\\d,.e]*\\d)");
    double tolerance = number_in(page, "within (\\S+)%") / 100;
    int right = -1, least = G_MAXINT, as_small = 0;
    for (int i = 0; i < visit_question(visit)->options.count; i++) {
        const Format *format = format_in(visit_question(visit)->options.items[i]);
        if (!keeps_all(format, low, high, tolerance) || width_of(format) > least)
            continue;
        as_small = width_of(format) == least ? as_small + 1 : 1;
        least = width_of(format);
        right = i;
    }
    assert_int_equal(as_small, 1);
    hand_in_option(visit, right);
}

static void the_float_topics_agree_with_mpfr_and_the_cpu(G_GNUC_UNUSED void **state) {
    solve_all("decode", 10, decode_bits);
    solve_all("encode", 6, encode_number);
    solve_all("round", 10, round_number);
    solve_all("ulp", 6, find_ulp);
    solve_all("add", 6, add_floats);
    solve_all("absorb", 6, find_absorbed);
    solve_all("format", 6, choose_format);
}

// The kernels of all exercises are gathered into one file, so that the compiler runs only once.
static GHashTable *names; // by source
static GString *gathered;
static SimModule *module;

static const char *source_of(const Visit *visit) {
    return json_string_value(json_object_get(visit->page->view, "source"));
}

static void gather(Visit *visit, G_GNUC_UNUSED const char *page) {
    if (g_hash_table_contains(names, source_of(visit)))
        return;
    char *name = g_strdup_printf("k%u", g_hash_table_size(names));
    g_hash_table_insert(names, g_strdup(source_of(visit)), name);
    g_string_append_printf(gathered, "extern \"C\" __global__ void %s%s\n", name,
                           strchr(source_of(visit), '('));
    // Here a thread leaves its own numbers where the exercise has it write 1.
    g_string_replace(gathered, "y[i] = 1;", "y[i] = blockIdx.x * 1024 + threadIdx.x + 1;", 0);
}

enum { ELEMENTS = 1 << 14 };

typedef struct {
    int y[ELEMENTS];
    int64_t load_sectors;
    bool races;
} Launched;

static const Launched *launch(const Visit *visit, const char *page) {
    static Launched launched;
    const SimKernel *kernel = sim_module_find(module, g_hash_table_lookup(names, source_of(visit)));
    g_autoptr(SimMemory) memory = sim_memory_new();
    uint64_t x = snippet_buffer(memory, "x", sizeof launched.y, true);
    uint64_t y = snippet_buffer(memory, "y", sizeof launched.y, true);
    void *arguments[] = {kernel->parameter_count == 1 ? &y : &x, &y};
    SimLaunch shape = {.grid = {.x = (uint32_t)number_in(page, "<<<(\\d+)")},
                       .block = {.x = (uint32_t)number_in(page, "(\\d+)>>>")},
                       .arguments = arguments};
    g_autoptr(SimResult) result = sim_launch(kernel, memory, &shape, NULL);
    assert_true(result && result->finished);
    memcpy(launched.y, sim_memory_bytes(memory, y), sizeof launched.y);
    launched.load_sectors = result->counts.load_sectors;
    launched.races = false;
    for (int i = 0; i < result->finding_count; i++)
        launched.races |= result->findings[i].kind == SIM_RACE;
    if (result->finding_count > 0 && !launched.races)
        fail_msg("%s\n%s", source_of(visit), result->findings[0].message);
    return &launched;
}

static void hand_in_count(Visit *visit, int64_t count) {
    hand_in_number(visit, (double)count + 1, false);
    hand_in_number(visit, (double)count, true);
}

static void find_thread(Visit *visit, const char *page) {
    const Launched *launched = launch(visit, page);
    assert_false(launched->races);
    if (strstr(page, "What is i?")) {
        int wanted =
            (int)(number_in(page, "block (\\d+)") * 1024 + number_in(page, "Thread (\\d+)") + 1);
        int i = 0;
        while (i < ELEMENTS && launched->y[i] != wanted)
            i++;
        hand_in_count(visit, i);
        return;
    }
    int owner = launched->y[(int)number_in(page, "y\\[(\\d+)\\]")] - 1;
    assert_true(owner >= 0);
    hand_in_count(visit, strstr(page, "blockIdx.x") ? owner / 1024 : owner % 1024);
}

static void follow_shuffle(Visit *visit, const char *page) {
    hand_in_count(visit, launch(visit, page)->y[(int)number_in(page, "lane (\\d+)")]);
}

static void count_sectors(Visit *visit, const char *page) {
    hand_in_count(visit, launch(visit, page)->load_sectors);
}

static int racy_kernels, safe_kernels;

static void look_for_race(Visit *visit, const char *page) {
    bool races = launch(visit, page)->races;
    ++*(races ? &racy_kernels : &safe_kernels);
    assert_string_equal(visit_question(visit)->options.items[0], "Yes");
    hand_in_option(visit, races ? 0 : 1);
}

static void the_gpu_topics_agree_with_launches(G_GNUC_UNUSED void **state) {
    static const struct {
        const char *name;
        int seeds;
        Solver *solve;
    } topics[] = {{"thread", 3, find_thread},
                  {"shuffle", 5, follow_shuffle},
                  {"sectors", 4, count_sectors},
                  {"race", 16, look_for_race}};
    compilers_use_any();
    names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    gathered = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        solve_all(topics[i].name, topics[i].seeds, gather);
    g_autofree char *ptx = compilers_ptx("exercises.cu", gathered->str);
    module = sim_module_parse(ptx, NULL);
    assert_non_null(module);
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        solve_all(topics[i].name, topics[i].seeds, topics[i].solve);
    assert_true(2 * racy_kernels > safe_kernels && 2 * safe_kernels > racy_kernels);
    sim_module_free(module);
    g_string_free(gathered, true);
    g_hash_table_unref(names);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_float_topics_agree_with_mpfr_and_the_cpu),
        cmocka_unit_test(the_gpu_topics_agree_with_launches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
