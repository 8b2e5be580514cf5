// The simulator on small pieces of PTX: what it reads, refuses and counts.
#include "tests/support/snippet.h"

enum { WORDS = 2048 };

static uint32_t words[WORDS]; // the buffer, after the last launch

static SimResult *try_launch(const SimModule *module, SimLaunch launch, GError **error) {
    g_autoptr(SimMemory) memory = sim_memory_new();
    uint64_t y = snippet_buffer(memory, "y", sizeof words, true);
    SimResult *result = snippet_launch(module, memory, y, launch, error);
    memcpy(words, sim_memory_bytes(memory, y), sizeof words);
    return result;
}

static SimResult *run(const char *body, SimLaunch launch) {
    g_autoptr(SimModule) module = snippet_parse(".shared .align 16 .b8 s[8192];", body);
    g_autoptr(GError) error = NULL;
    SimResult *result = try_launch(module, launch, &error);
    if (!result)
        fail_msg("%s", error->message);
    return result;
}

static void text_that_is_not_ptx_is_refused_with_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "Line 1 of the PTX"},
        {"__global__ void k() {}", ".version"},
        {HEADER ".entry k() {\nret;\n", "a closing brace"},
        {HEADER "\n.entry k(.param .q x) {}", "Line 5 of the PTX"},
        {HEADER ".entry k() {} .entry k() {}", "a new function"},
        {".version 8.0\n.address_size 32\n", "64-bit"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        g_autoptr(GError) error = NULL;
        assert_null(sim_module_parse(cases[c][0], &error));
        assert_true(g_error_matches(error, SIM_ERROR, SIM_ERROR_SYNTAX));
        assert_contains(error->message, cases[c][1]);
    }
}

static void a_huge_module_is_refused(void **state) {
    (void)state;
    g_autoptr(GString) ptx = g_string_new(HEADER);
    for (int f = 0; f <= 2000; f++)
        g_string_append_printf(ptx, ".func f%d();", f);
    g_autoptr(GError) error = NULL;
    assert_null(sim_module_parse(ptx->str, &error));
    assert_contains(error->message, "more than 2000 functions");
}

static void too_many_locks_mean_no_verdict_on_races(void **state) {
    (void)state;
    g_autoptr(SimResult) result =
        run("mov.u32 %r0, s; setp.eq.u32 %p, %t, 0; again: @%p st.release.cta.shared.u8 [%r0], 1;"
            "ld.acquire.cta.shared.u8 %r1, [%r0]; add.u32 %r0, %r0, 1; { .reg .pred more;"
            "setp.lt.u32 more, %r0, s+2100; @more bra again; }",
            (SimLaunch){.block = {.x = 2}});
    assert_true(result->finished && !result->race_checked);
}

// Each word becomes a flag that names hundreds of others, and each race searches them all.
static void a_web_of_flags_is_given_up_before_it_takes_minutes(void **state) {
    (void)state;
    g_autoptr(SimResult) result = run(
        "mad.wide.u32 %a, %t, 4, %y; mov.u32 %r0, 0; again: ld.volatile.u32 %r1, [%a];"
        "membar.gl; add.u32 %r1, %r1, 1; st.volatile.u32 [%a], %r1; st.u32 [%y+8000], %t; bar.sync 0;"
        "add.u64 %a, %a, 128; add.u32 %r0, %r0, 1; setp.lt.u32 %p, %r0, 24; @%p bra again;",
        (SimLaunch){.grid = {.x = 4}});
    assert_true(result->finished && !result->race_checked && result->findings[0].kind == SIM_RACE);
}

static void volatile_data_that_a_block_reads_back_is_no_lock(void **state) {
    (void)state;
    g_autoptr(SimResult) result = run(
        "add.u32 %r0, %t, s; fill: membar.gl; st.volatile.shared.u8 [%r0], 1; add.u32 %r0, %r0, 32;"
        "setp.lt.u32 %p, %r0, s+4096; @%p bra fill; bar.sync 0; xor.b32 %r0, %t, 1; add.u32 %r0, %r0, s;"
        "sum: ld.volatile.shared.u8 %r1, [%r0]; add.u32 %r0, %r0, 32; setp.lt.u32 %p, %r0, s+4096;"
        "@%p bra sum; bar.sync 0; st.global.u32 [%y], %t;",
        (SimLaunch){0});
    assert_true(result->race_checked && result->findings[0].kind == SIM_RACE);
}

// Reads are not recorded where the code shows that nothing writes. It must not be fooled.
static void a_store_is_found_however_its_address_was_made(void **state) {
    (void)state;
#define READ_Y "ld.global.u32 %r0, [%y];"
#define READ_S "st.shared.u32 [s], 0; bar.sync 0; ld.shared.u32 %r0, [s];"
#define LAST_WRITES "setp.eq.u32 %p, %t, 31; @%p "
    static const char *const bodies[] = {
        READ_Y "{ .local .u64 kept; st.local.u64 [kept], %y; ld.local.u64 %a, [kept]; }" LAST_WRITES
               "st.u32 [%a], 1;",
        READ_Y "mov.b64 {%r1, %r2}, %y; mov.b64 %a, {%r1, %r2};" LAST_WRITES "st.u32 [%a], 1;",
        READ_Y "{ .param .u64 to; st.param.u64 [to], %y;" LAST_WRITES "call put, (to); }",
        "ld.global.u32 %r0, [v];" LAST_WRITES "st.global.u32 [v], 1;",
        READ_S "cvta.shared.u64 %a, s;" LAST_WRITES "st.u32 [%a], 1;",
        READ_S "cvta.shared.u64 %a, s; { .param .u64 to; st.param.u64 [to], %a;" LAST_WRITES
               "call put, (to); }",
        READ_S "bar.sync 1, 32; ld.shared.u32 %r0, [s];" LAST_WRITES "st.shared.u32 [s], 1;",
        "st.shared.u32 [s], 0;" LAST_WRITES
        "bra other; barrier.sync 0; ld.shared.u32 %r0, [s]; ret;"
        "other: barrier.sync 0; st.shared.u32 [s], 1;",
    };
    for (size_t b = 0; b < G_N_ELEMENTS(bodies); b++) {
        g_autoptr(SimModule) module = snippet_parse(
            ".shared .u32 s; .global .u32 v; .func put(.param .u64 to) { .reg .b64 a; ld.param.u64 a, [to]; st.u32 [a], 1; }",
            bodies[b]);
        g_autoptr(SimResult) result = try_launch(module, (SimLaunch){0}, NULL);
        if (!result->race_checked || result->finding_count != 1 ||
            result->findings[0].kind != SIM_RACE)
            fail_msg("%s", bodies[b]);
    }
}

static void what_nvcc_would_refuse_refuses_every_kernel(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {".shared .u8 s[49152];", "st.shared.u8 [s], 0;", NULL},
        {".shared .u8 c; .shared .u32 s[12288];", "st.shared.u8 [s], 0; st.shared.u8 [c], 0;",
         "take 49,156 bytes"},
        {".const .u8 c[65537];", "", "__constant__ variables take 65,537 bytes"},
        {".entry big(.param .b8 p[40000]) {}", "", "the parameters of big"},
        {"", ".loc 1 9 1\nredux.sync.add.s32 %t, %t, -1;", "at line 9, needs compute_80"},
        {"", "add.bf16x2 %t, %t, %t;", "needs compute_90"},
        {"", "cp.async.wait_all;", "needs compute_80"},
        {"", "shfl.down.b32 %t, %t, 1, 31;", "since Volta"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        g_autofree char *before = g_strconcat(".entry fine() {}", cases[c][0], NULL);
        g_autoptr(SimModule) module = snippet_parse(before, cases[c][1]);
        const SimKernel *fine = sim_module_find(module, "fine");
        assert_int_equal(fine->refusal != NULL, cases[c][2] != NULL);
        if (!cases[c][2])
            continue;
        assert_contains(fine->refusal, cases[c][2]);
        g_autoptr(GError) error = NULL;
        assert_null(try_launch(module, (SimLaunch){0}, &error));
        assert_true(g_error_matches(error, SIM_ERROR, SIM_ERROR_INVALID));
    }
}

static void windows_text_is_read(void **state) {
    (void)state;
    g_autoptr(SimModule) module = sim_module_parse(
        "\xef\xbb\xbf.version 8.0\r\n.target sm_75\r\n/* a\r\n*/ .entry k()\r\n{\r\nret;\r\n}",
        NULL);
    assert_null(sim_module_find(module, "k")->refusal);
}

static void what_is_lacking_refuses_only_the_kernels_that_use_it(void **state) {
    (void)state;
    g_autoptr(SimModule) module = snippet_parse(
        ".entry fine(.param .align 8 .b8 p[24], .param .u16 n) { .shared .f32 s[10];"
        "st.shared.f32 [s], 1.0; }"
        ".func helper() { .reg .b32 r;\n.loc 1 12 3\ntex.1d.v4.f32.s32 {r,r,r,r}, [t, {r}]; }",
        ".loc 1 30 1\ncall helper;");
    const SimKernel *fine = sim_module_kernel(module, 0);
    assert_int_equal(sim_module_kernel_count(module), 2);
    assert_null(fine->refusal);
    assert_true(fine->parameters[0].size == 24 && fine->parameters[0].kind == SIM_STRUCT);
    assert_true(fine->parameters[1].size == 2 && fine->parameters[1].kind == SIM_INTEGER);
    assert_int_equal(fine->static_shared, 40);
    g_autoptr(GError) error = NULL;
    assert_null(try_launch(module, (SimLaunch){0}, &error));
    assert_true(g_error_matches(error, SIM_ERROR, SIM_ERROR_UNSUPPORTED));
    assert_contains(error->message, "`tex.1d.v4.f32.s32`");
}

static void kernels_have_the_names_and_types_that_were_written(void **state) {
    (void)state;
    static const char *const names[][3] = {
        {"_ZN2ns7softmaxILi256EfEEvPKT0_PS1_m6float4PFviiE", "ns::softmax<256, float>",
         "ns::softmax"},
        {"_ZN12_GLOBAL__N_14anonEPVi", "anon", "anon"},
        {"_Z4eachIZ4mainEUliE_EvT_i", "each<main::{lambda(int)#1}>", "each"},
        {"_ZL2stv", "st", "st"},
        {"f", "f", "f"},
        {"_Z9broken", "_Z9broken", "_Z9broken"},
    };
    for (size_t n = 0; n < G_N_ELEMENTS(names); n++) {
        g_autofree char *ptx =
            g_strdup_printf(HEADER ".entry %s(.param .u64 a, .param .u64 b, .param .u64 c,"
                                   ".param .b8 d[16], .param .u64 e) {}",
                            names[n][0]);
        g_autoptr(SimModule) module = sim_module_parse(ptx, NULL);
        const SimKernel *kernel = sim_module_kernel(module, 0);
        assert_string_equal(kernel->written_name, names[n][1]);
        assert_string_equal(kernel->plain_name, names[n][2]);
        if (n > 0)
            continue;
        const SimParameter *p = kernel->parameters;
        assert_true(p[0].kind == SIM_POINTER && p[0].constant && !p[1].constant);
        assert_string_equal(p[0].element, "float");
        assert_true(p[2].kind == SIM_INTEGER && p[3].kind == SIM_STRUCT);
        assert_string_equal(p[2].type, "unsigned long");
        assert_string_equal(p[4].type, "void (*)(int, int)");
    }
}

static void a_c_kernel_is_described_by_what_it_does(void **state) {
    (void)state;
    g_autoptr(SimModule) module = sim_module_parse(
        ".version 8.7\n.target sm_90a, debug\n.func f() { .reg .b32 r; mov.u32 r, %nctaid.y; }"
        ".entry k(.param .u64 y, .param .u64 x, .param .u64 n, .param .f32 scale) {"
        ".reg .b64 %a<3>; .reg .b32 r; ld.param.u64 %a0, [y]; ld.param.u64 %a1, [x];"
        "ld.param.u64 %a2, [n]; cvta.to.global.u64 %a1, %a1; add.s64 %a1, %a1, %a2;"
        "ld.global.u8 r, [%a1]; mad.wide.u32 %a0, %ctaid.x, %ctaid.z, %a0; st.u8 [%a0], r; call f;}",
        NULL);
    SimTarget target = sim_module_target(module);
    assert_true(target.architecture == 90 && target.suffix == 'a');
    const SimKernel *kernel = sim_module_kernel(module, 0);
    const SimParameter *p = kernel->parameters;
    assert_true(p[0].kind == SIM_POINTER && p[0].written && !p[0].read && !p[0].type);
    assert_true(p[1].kind == SIM_POINTER && p[1].read && !p[1].written);
    assert_true(p[2].kind == SIM_INTEGER && p[3].kind == SIM_REAL);
    assert_true(kernel->reads.grid_size == SIM_Y && kernel->reads.block_index == (SIM_X | SIM_Z));
    assert_true(!kernel->reads.block_size && !kernel->reads.thread_index);
}

static void refusals_name_the_thing_and_the_users_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"mov.u32 %t, %clusterid.x;", "`%clusterid.x`, used at PTX line 7"},
        {".loc 1 9 1\nadd.xyz.s32 %t, %t, 1;", "`add.xyz.s32`, used at line 9"},
        {".loc 1 9 1\nshfl.down.b32 %t, %t, 1, 31;", "`shfl.down.b32`"},
        {".loc 1 9 1\nbra nowhere;", "`nowhere`, used at line 9"},
        {".loc 1 9 1\ncall outside;", "the function `outside`, called at line 9"},
        {".loc 1 9 1\n.loc 2 50 1, function_name a, inlined_at 1 9 1\n.loc 1 4 1\n"
         ".loc 3 70 1, function_name b, inlined_at 2 50 1\nwgmma.fence;",
         "at line 9"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        g_autoptr(SimModule) module = snippet_parse(".extern .func outside();", cases[c][0]);
        assert_contains(sim_module_find(module, "k")->refusal, cases[c][1]);
    }
}

static void launches_past_a_limit_are_refused(void **state) {
    (void)state;
    static const struct {
        SimLaunch launch;
        SimErrorCode code;
        const char *says;
    } cases[] = {
        {{.block = {33, 32, 1}}, SIM_ERROR_LAUNCH, "1056 threads"},
        {{.grid = {1, 65536, 1}}, SIM_ERROR_LAUNCH, "65535"},
        {{.dynamic_shared = SIZE_MAX}, SIM_ERROR_LAUNCH, "227 KiB"},
        {{.grid = {UINT32_MAX, 65535, 65535}}, SIM_ERROR_UNSUPPORTED, "at most 134217727 blocks"},
        {{.grid = {.x = 2049}, .cooperative = true}, SIM_ERROR_UNSUPPORTED, "only 2048"},
    };
    g_autoptr(SimModule) module = snippet_parse("", "ret;");
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        g_autoptr(GError) error = NULL;
        assert_null(try_launch(module, cases[c].launch, &error));
        assert_true(g_error_matches(error, SIM_ERROR, cases[c].code));
        assert_contains(error->message, cases[c].says);
    }
    g_autoptr(SimMemory) memory = sim_memory_new();
    assert_int_equal(snippet_buffer(memory, "big", SIM_MEMORY_LIMIT + 1, true), 0);
}

static void sectors_and_bank_conflicts_follow_the_stride(void **state) {
    (void)state;
    static const struct {
        const char *type, *value;
        int stride, sectors, conflicts;
    } cases[] = {
        {"u32", "%r1", 0, 1, 0},    {"u32", "%r1", 4, 4, 0},
        {"u32", "%r1", 8, 8, 1},    {"u32", "%r1", 128, 32, 31},
        {"u32", "%r1", 132, 32, 0}, {"u8", "%r1", 1, 1, 0},
        {"u64", "%a", 8, 8, 0},     {"v4.u32", "{%r0,%r1,%r2,%r3}", 16, 16, 0},
        {"u64", "%a", 16, 16, 2},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        g_autofree char *body =
            g_strdup_printf("mad.wide.u32 %%y, %%t, %d, %%y; mad.lo.u32 %%t, %%t, %d, s;"
                            "ld.global.%s %s, [%%y]; ld.shared.%s %s, [%%t];",
                            cases[c].stride, cases[c].stride, cases[c].type, cases[c].value,
                            cases[c].type, cases[c].value);
        g_autoptr(SimResult) result = run(body, (SimLaunch){0});
        assert_int_equal(result->counts.global_loads, 1);
        assert_int_equal(result->counts.load_sectors, cases[c].sectors);
        assert_int_equal(result->counts.shared_accesses, 1);
        assert_int_equal(result->counts.bank_conflicts, cases[c].conflicts);
    }
}

#define BRANCH_THEN_MASK                                                                           \
    "setp.lt.u32 %p, %t, 8; @%p bra after; add.u32 %r1, %t, 1;"                                    \
    "after: activemask.b32 %r0; mad.wide.u32 %a, %t, 4, %y; st.global.u32 [%a], %r0;"              \
    "bar.sync 0; ret;"

static void lockstep_rejoins_at_the_post_dominator(void **state) {
    (void)state;
    g_autoptr(SimResult) result = run(BRANCH_THEN_MASK, (SimLaunch){.policy = SIM_LOCKSTEP});
    assert_true(words[0] == UINT32_MAX && words[31] == UINT32_MAX);
    assert_int_equal(result->counts.instructions, 10);
    assert_int_equal(result->counts.thread_instructions, 10 * 32 - 8);
    assert_int_equal(result->counts.divergent_branches, 1);
    assert_int_equal(result->counts.barriers, 1);
}

static void lockstep_lanes_cannot_meet_from_two_branches_of_one_line(void **state) {
    (void)state;
    const char *body = ".loc 1 9 1\nsetp.lt.u32 %p, %t, 8; @%p bra other; bar.warp.sync -1; ret;"
                       "other: bar.warp.sync -1;";
    g_autoptr(SimResult) pascal = run(body, (SimLaunch){.policy = SIM_LOCKSTEP});
    g_autoptr(SimResult) volta = run(body, (SimLaunch){0});
    assert_true(pascal->findings[0].kind == SIM_WRONG_MASK && volta->finding_count == 0);
}

static void independent_lanes_run_ahead_where_it_shows(void **state) {
    (void)state;
    g_autoptr(SimResult) result = run(BRANCH_THEN_MASK, (SimLaunch){0});
    assert_true(words[0] == 0xff && words[31] == 0xffffff00);
    assert_int_equal(result->finding_count, 0);
}

static void a_seed_replays_and_another_differs(void **state) {
    (void)state;
    const char *queue = "atom.global.add.u32 %r0, [%y], 1; mad.wide.u32 %a, %r0, 4, %y;"
                        "mad.lo.u32 %t, %ctaid.x, 128, %t; st.global.u32 [%a+4], %t;";
    uint32_t orders[3][WORDS];
    for (int n = 0; n < 3; n++) {
        sim_result_free(
            run(queue, (SimLaunch){.grid = {.x = 8}, .block = {.x = 128}, .seed = n / 2}));
        memcpy(orders[n], words, sizeof words);
    }
    assert_memory_equal(orders[0], orders[1], sizeof words);
    assert_memory_not_equal(orders[0], orders[2], sizeof words);
}

static void races_are_between_bytes_not_words(void **state) {
    (void)state;
    const char *apart = "st.shared.u32 [s+64], 0; add.u32 %r0, %t, s; st.shared.u8 [%r0], %t;";
    g_autofree char *across = g_strconcat(apart, "ld.shared.u16 %r1, [s+6];", NULL);
    g_autoptr(SimResult) clean = run(apart, (SimLaunch){0});
    g_autoptr(SimResult) racy = run(across, (SimLaunch){0});
    g_autoptr(SimResult) unchecked = run(across, (SimLaunch){.skip_race_check = true});
    assert_true(clean->race_checked && clean->finding_count == 0);
    assert_true(racy->finding_count == 1 && racy->findings[0].kind == SIM_RACE);
    assert_true(!unchecked->race_checked && unchecked->finding_count == 0);
}

static void a_barrier_that_nobody_completes_is_a_deadlock(void **state) {
    (void)state;
    g_autoptr(SimResult) result = run("bar.sync 1, 64;", (SimLaunch){0});
    assert_true(!result->finished && result->findings[0].kind == SIM_DEADLOCK);
}

static void count_report(double fraction, uint64_t instructions, void *reports) {
    *(int *)reports += fraction == 0 && instructions > 0;
}

static void a_long_run_reports_progress(void **state) {
    (void)state;
    int reports = 0;
    g_autoptr(SimResult) result = run(
        "again: add.u32 %t, %t, 1; add.u32 %t, %t, 1; add.u32 %t, %t, 1; bra again;",
        (SimLaunch){
            .block = {.x = 1}, .budget = 2200000, .progress = count_report, .context = &reports});
    assert_true(reports == 1 && result->findings[0].kind == SIM_BUDGET);
}

static void device_variables_outlive_a_launch(void **state) {
    (void)state;
    g_autoptr(SimMemory) memory = sim_memory_new();
    uint64_t y = snippet_buffer(memory, "y", 4, false);
    for (uint32_t launch = 0; launch < 2; launch++) {
        g_autoptr(SimModule) module = snippet_parse(
            ".global .u32 n = 7;", "atom.global.add.u32 %r0, [n], 1; st.global.u32 [%y], %r0;");
        g_autoptr(SimResult) result = sim_launch(sim_module_kernel(module, 0), memory,
                                                 &(SimLaunch){.arguments = (void *[]){&y}}, NULL);
        assert_int_equal(result->finding_count, 0);
        assert_int_equal(*(uint32_t *)sim_memory_bytes(memory, y), 7 + launch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_that_is_not_ptx_is_refused_with_its_line),
        cmocka_unit_test(a_huge_module_is_refused),
        cmocka_unit_test(too_many_locks_mean_no_verdict_on_races),
        cmocka_unit_test(a_web_of_flags_is_given_up_before_it_takes_minutes),
        cmocka_unit_test(volatile_data_that_a_block_reads_back_is_no_lock),
        cmocka_unit_test(a_store_is_found_however_its_address_was_made),
        cmocka_unit_test(what_nvcc_would_refuse_refuses_every_kernel),
        cmocka_unit_test(windows_text_is_read),
        cmocka_unit_test(what_is_lacking_refuses_only_the_kernels_that_use_it),
        cmocka_unit_test(kernels_have_the_names_and_types_that_were_written),
        cmocka_unit_test(a_c_kernel_is_described_by_what_it_does),
        cmocka_unit_test(refusals_name_the_thing_and_the_users_line),
        cmocka_unit_test(launches_past_a_limit_are_refused),
        cmocka_unit_test(sectors_and_bank_conflicts_follow_the_stride),
        cmocka_unit_test(lockstep_rejoins_at_the_post_dominator),
        cmocka_unit_test(lockstep_lanes_cannot_meet_from_two_branches_of_one_line),
        cmocka_unit_test(independent_lanes_run_ahead_where_it_shows),
        cmocka_unit_test(a_seed_replays_and_another_differs),
        cmocka_unit_test(races_are_between_bytes_not_words),
        cmocka_unit_test(a_barrier_that_nobody_completes_is_a_deadlock),
        cmocka_unit_test(a_long_run_reports_progress),
        cmocka_unit_test(device_variables_outlive_a_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
