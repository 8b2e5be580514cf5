// What running a whole program needs of the simulator: its own memory, files, and long launches.
#include "kernels/sim/memory.h"
#include "tests/support/snippet.h"

#define BASE UINT64_C(0x7f0000000000)
#define OWN_WORD "mad.wide.u32 %a, %t, 4, %y;"

static SimResult *run(SimMemory *memory, uint64_t y, const char *body, SimLaunch launch) {
    g_autoptr(SimModule) module = snippet_parse(".shared .u32 s[1024];", body);
    SimResult *result = snippet_launch(module, memory, y, launch, NULL);
    assert_non_null(result);
    return result;
}

static bool place(SimMemory *memory, uint64_t address, size_t size, void *bytes) {
    SimBuffer buffer = {"y", size, .address = address, .margin = 4096, .bytes = bytes};
    return sim_memory_place(memory, &buffer, NULL) == address;
}

static void a_buffer_lies_where_its_caller_says(void **state) {
    (void)state;
    uint32_t words[32];
    g_autoptr(SimMemory) memory = sim_memory_new();
    assert_true(place(memory, BASE + 1024, 256, NULL) && place(memory, BASE, sizeof words, words));
    assert_false(place(memory, BASE + 64, 256, NULL) || place(memory, BASE - 8, 9, NULL));
    assert_int_equal(sim_memory_buffer(memory, BASE + 500)->given.address, BASE);
    assert_int_equal(sim_memory_buffer(memory, BASE + 600)->given.address, BASE + 1024);
    assert_null(sim_memory_buffer(memory, BASE - 4097));

    g_autoptr(SimResult) over = run(memory, BASE, OWN_WORD "st.u32 [%a+4], %t;", (SimLaunch){0});
    assert_int_equal(words[31], 30);
    assert_true(over->finished && over->findings[0].kind == SIM_OUT_OF_BOUNDS);
    assert_true(over->findings[0].memory->buffer == BASE &&
                over->findings[0].memory->offset == 128);

    g_autoptr(SimResult) stray = run(memory, 0x550000001234, "st.u32 [%y], 0;", (SimLaunch){0});
    assert_true(!stray->finished && !stray->findings[0].memory->buffer);
    assert_int_equal(stray->findings[0].memory->address, 0x550000001234);
}

static void a_freed_buffer_is_named_until_its_place_is_taken(void **state) {
    (void)state;
    g_autoptr(SimMemory) memory = sim_memory_new();
    assert_true(place(memory, BASE, 128, NULL) && !sim_memory_remove(memory, BASE + 4));
    assert_true(sim_memory_remove(memory, BASE) && !sim_memory_remove(memory, BASE));
    assert_true(sim_memory_buffer(memory, BASE)->given.freed && !sim_memory_bytes(memory, BASE));
    g_autoptr(SimResult) late = run(memory, BASE, OWN_WORD "st.u32 [%a], 0;", (SimLaunch){0});
    assert_contains(late->findings[0].message, "has been freed");
    assert_true(place(memory, BASE, 128, NULL));
    g_autoptr(SimResult) again = run(memory, BASE, OWN_WORD "st.u32 [%a], 0;", (SimLaunch){0});
    assert_int_equal(again->finding_count, 0);
}

static void written_bytes_are_known_to_kernels_and_callers(void **state) {
    (void)state;
    g_autoptr(SimMemory) memory = sim_memory_new();
    uint64_t y = snippet_buffer(memory, "y", 1000, false);
    assert_int_equal(y % 256, 0);
    sim_memory_mark(memory, y, 124, true);
    g_autoptr(SimResult) result =
        run(memory, y, OWN_WORD "ld.u32 %r0, [%a]; st.u32 [%a+500], %r0;", (SimLaunch){0});
    assert_true(result->findings[0].kind == SIM_UNINITIALISED &&
                result->findings[0].memory->offset == 124);
    assert_int_equal(sim_memory_first(memory, y, 1000, false), 124);
    assert_int_equal(sim_memory_first(memory, y + 200, 800, true), 300);
    assert_int_equal(sim_memory_first(memory, y + 500, 128, false), 128);
    sim_memory_mark(memory, y, 1000, true);
    sim_memory_mark(memory, y + 999, 1, false);
    assert_int_equal(sim_memory_first(memory, y, 1000, false), 999);
}

static void variables_are_found_by_name(void **state) {
    (void)state;
    g_autoptr(SimModule) module = snippet_parse(
        ".const .u32 _ZN2ns4stepE; .global .attribute(.managed) .u32 total[2] = {5}; .shared .u32 s;",
        "ld.const.u32 %r0, [_ZN2ns4stepE]; red.global.add.u32 [total], %r0;");
    const SimVariable *step = sim_module_find_variable(module, "_ZN2ns4stepE");
    const SimVariable *total = sim_module_variable(module, 1);
    assert_int_equal(sim_module_variable_count(module), 2);
    assert_string_equal(step->short_name, "step");
    assert_true(step->constant && !step->managed && total->managed && total->size == 8);

    uint32_t shared_with_host[2] = {9, 9};
    g_autoptr(SimMemory) memory = sim_memory_new();
    assert_true(sim_memory_place_variable(
        memory, total, &(SimBuffer){.address = BASE, .bytes = shared_with_host}, NULL));
    *(uint32_t *)sim_memory_bytes(memory, sim_memory_variable(memory, step, NULL)) = 3;
    assert_false(sim_memory_place_variable(memory, step, &(SimBuffer){0}, NULL));
    sim_result_free(snippet_launch(module, memory, 0, (SimLaunch){0}, NULL));
    assert_true(shared_with_host[0] == 5 + 32 * 3 && shared_with_host[1] == 0);
}

static void a_footprint_has_exactly_the_bytes_touched(void **state) {
    (void)state;
    g_autoptr(SimMemory) memory = sim_memory_new();
    uint64_t y = snippet_buffer(memory, "y", 4096, true);
    snippet_buffer(memory, "untouched", 16, true);
    g_autoptr(SimResult) result =
        run(memory, y, OWN_WORD "ld.u32 %r0, [%a+60]; ld.u32 %r0, [%a+188]; st.u16 [%a+1000], 1;",
            (SimLaunch){.footprints = true});
    const SimFootprint *footprint = result->footprints.items;
    assert_true(result->footprints.count == 1 && footprint->buffer == y);
    assert_true(footprint->read.count == 1 && footprint->written.count == 32);
    assert_memory_equal(footprint->read.items, (&(SimRange){60, 316}), sizeof(SimRange));
    assert_memory_equal(&footprint->written.items[31], (&(SimRange){1124, 1126}), sizeof(SimRange));
}

static bool is_own(const char *path, void *context) {
    return !g_str_has_prefix(path, context);
}

static void findings_and_counts_have_files_and_lines(void **state) {
    (void)state;
    g_autofree char *ptx = snippet_text(
        ".file 1 \"main.cu\"\n.file 2 \"src/mine.cuh\"\n.file 3 \"/cuda/library.h\"\n.shared .u32 s[1024];",
        ".loc 1 10 1\nmad.wide.u32 %a, %t, 8, %y; st.u32 [%a], %t;\n"
        ".loc 1 11 1\n.loc 2 4 1, inlined_at 1 11 1\n.loc 3 90 1, inlined_at 2 4 1\n"
        "ld.u32 %r0, [%y]; mad.lo.u32 %r0, %t, 16, s; st.shared.u32 [%r0], 0;\n"
        ".loc 1 12 1\nsetp.eq.u32 %p, %t, 0; @%p bra end; mov.u32 %r0, 0; end:");
    g_autoptr(SimModule) module = sim_module_parse_files(ptx, is_own, "/cuda/", NULL);
    g_autoptr(SimMemory) memory = sim_memory_new();
    uint64_t y = snippet_buffer(memory, "y", 256, true);
    g_autoptr(SimResult) result =
        snippet_launch(module, memory, y, (SimLaunch){.by_line = true}, NULL);
    g_autoptr(json_t) json = encode(&sim_finding_codec, &result->findings[0]);
    g_autodecoded SimFinding *race = decode(&sim_finding_codec, json, NULL);
    assert_contains(race->message, "at line 10 and thread 1 reads it at line 4 of mine.cuh,");
    assert_memory_equal(race->lines.items, ((int[]){10, 11}), sizeof(int[2]));
    assert_true(race->places.count == 2 && race->places.items[0].line == 4);
    assert_string_equal(race->places.items[0].file, "src/mine.cuh");

    const SimLineCounts *lines = result->lines.items;
    assert_int_equal(result->lines.count, 3);
    assert_true(lines[0].place.line == 10 && lines[0].counts.store_sectors == 8);
    assert_true(lines[1].place.line == 12 && lines[1].counts.divergent_branches == 1);
    assert_true(lines[2].place.line == 4 && lines[2].counts.bank_conflicts == 3);
    assert_string_equal(lines[2].place.file, "src/mine.cuh");
}

static void the_spread_shows_who_did_the_work(void **state) {
    (void)state;
    g_autoptr(SimMemory) memory = sim_memory_new();
    uint64_t y = snippet_buffer(memory, "y", 4096, true);
    g_autoptr(SimResult) result =
        run(memory, y,
            "ld.u32 %r0, [%y]; or.b32 %t, %t, %ctaid.x; setp.ne.u32 %p, %t, 0; @%p ret;"
            "again: add.u32 %t, %t, 1;" OWN_WORD
            "st.u32 [%a], 1; setp.lt.u32 %p, %t, 100; @%p bra again;",
            (SimLaunch){.grid = {.x = 3}, .block = {.x = 40}});
    assert_memory_equal(&result->spread.loaded, (&(SimShare){480, 4}), sizeof(SimShare));
    assert_memory_equal(&result->spread.stored, (&(SimShare){400, 400}), sizeof(SimShare));
    assert_int_equal(result->spread.instructions.total, result->counts.thread_instructions);
    assert_int_equal(result->spread.instructions.most, 6 + 5 * 100 + 1);
}

static void a_trace_can_start_at_a_late_finding(void **state) {
    (void)state;
    const char *body = ".loc 1 5 1\nmov.u32 %r0, 0; again:\n.loc 1 6 1\nadd.u32 %r0, %r0, 1;\n"
                       ".loc 1 7 1\nsetp.lt.u32 %p, %r0, 2000; @%p bra again;\n"
                       ".loc 1 8 1\nmad.lo.u32 %t, %ctaid.x, 64, %t;" OWN_WORD "st.u32 [%a], 1;";
    g_autoptr(SimMemory) memory = sim_memory_new();
    uint64_t y = snippet_buffer(memory, "y", 4 * 100, true);
    SimLaunch launch = {.grid = {.x = 2}, .block = {.x = 64}};
    g_autoptr(SimResult) first = run(memory, y, body, launch);
    SimTraceRequest request = sim_trace_to(&first->findings[0]);
    assert_true(request.block == 1 && request.warp == 1);
    launch.trace = &request;
    g_autoptr(SimResult) second = run(memory, y, body, launch);
    g_autofree char *trace = json_dumps(second->trace, 0);
    assert_contains(trace, first->findings[0].message);
}

static void the_forms_of_newer_compilers_are_read(void **state) {
    (void)state;
    g_autoptr(SimModule) module = snippet_parse(
        ".global .f32 v[2] = {0, 1.5}; .entry unused(.param .u64 .ptr .align 1 p) {}"
        ".global .u8 packed[9] = {7, 0xFF(generic(v)+4), 0xFF00(generic(v)+4), 0, 0, 0, 0, 0, 0};",
        "ld.global.b8 %r0, [packed+1]; cvt.u64.u8 %a, %r0; add.u64 %a, %a, v;"
        "ld.global.b32 %r1, [%a]; mov.b32 %r2, %r1; setp.gt.f32 %p, %r2, 0f00000000;");
    assert_int_equal(sim_module_find(module, "unused")->parameters[0].kind, SIM_POINTER);
    g_autoptr(SimMemory) memory = sim_memory_new();
    g_autoptr(SimResult) result =
        snippet_launch(module, memory, 0, (SimLaunch){.trace = &(SimTraceRequest){0}}, NULL);
    g_autofree char *trace = json_dumps(result->trace, 0);
    assert_contains(trace, "[1.5, 1.5, ");
}

typedef struct {
    size_t printed;
    bool cancel;
} Watcher;

static void count_text(const char *text, size_t length, void *watcher) {
    assert_memory_equal(text, "  ", 2);
    ((Watcher *)watcher)->printed += length;
}

static void cancel(double fraction, uint64_t instructions, void *watcher) {
    (void)fraction;
    ((Watcher *)watcher)->cancel = instructions > 0;
}

static void a_launch_with_no_budget_streams_and_can_be_cancelled(void **state) {
    (void)state;
    g_autoptr(SimModule) module = snippet_parse(
        ".extern .func vprintf(.param .u64 a, .param .u64 b); .global .u8 f[8] = {37, 57, 57, 57, 100};",
        "{ .param .u64 a; .param .u64 b; st.param.u64 [a], f; st.param.u64 [b], 0; call vprintf, (a, b); }"
        "again: add.u32 %t, %t, 1; bra again;");
    g_autoptr(SimMemory) memory = sim_memory_new();
    Watcher watcher = {0};
    SimLaunch launch = {.block = {.x = 96},
                        .budget = SIM_NO_BUDGET,
                        .print = count_text,
                        .progress = cancel,
                        .context = &watcher,
                        .cancel = &watcher.cancel};
    g_autoptr(SimResult) result = snippet_launch(module, memory, 0, launch, NULL);
    assert_true(result->cancelled && !result->finished && !result->finding_count);
    assert_int_equal(watcher.printed, 96 * 999);
}

static void keep_text(const char *text, size_t length, void *kept) {
    g_string_append_len(kept, text, (gssize)length);
}

static void printf_narrows_a_short_and_a_char(void **state) {
    (void)state;
    g_autoptr(SimModule) module = snippet_parse(
        ".extern .func vprintf(.param .u64 a, .param .u64 b); .global .s32 v[2] = {-17408, -1};",
        "{ .param .u64 a; .param .u64 b; st.param.u64 [a], %y; st.param.u64 [b], v; call vprintf, (a, b); }");
    g_autoptr(SimMemory) memory = sim_memory_new();
    char format[] = "%04hx %hhu";
    assert_true(place(memory, BASE, sizeof format, format));
    g_autoptr(GString) text = g_string_new(NULL);
    SimLaunch launch = {.block = {.x = 1}, .print = keep_text, .context = text};
    sim_result_free(snippet_launch(module, memory, BASE, launch, NULL));
    assert_string_equal(text->str, "bc00 255");
}

static void races_are_found_in_large_memory(void **state) {
    (void)state;
    g_autoptr(SimMemory) memory = sim_memory_new();
    size_t size = 260 << 20;
    sim_memory_set_limit(memory, size - 1);
    assert_false(snippet_buffer(memory, "y", size, true));
    sim_memory_set_limit(memory, 4 * SIM_MEMORY_LIMIT);
    uint64_t y = snippet_buffer(memory, "y", size, true);
    g_autoptr(SimResult) result = run(memory, y, "st.u32 [%y+0x10000000], %t;", (SimLaunch){0});
    assert_true(result->race_checked && result->findings[0].memory->offset == 0x10000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_buffer_lies_where_its_caller_says),
        cmocka_unit_test(a_freed_buffer_is_named_until_its_place_is_taken),
        cmocka_unit_test(written_bytes_are_known_to_kernels_and_callers),
        cmocka_unit_test(variables_are_found_by_name),
        cmocka_unit_test(a_footprint_has_exactly_the_bytes_touched),
        cmocka_unit_test(findings_and_counts_have_files_and_lines),
        cmocka_unit_test(the_spread_shows_who_did_the_work),
        cmocka_unit_test(a_trace_can_start_at_a_late_finding),
        cmocka_unit_test(the_forms_of_newer_compilers_are_read),
        cmocka_unit_test(a_launch_with_no_budget_streams_and_can_be_cancelled),
        cmocka_unit_test(printf_narrows_a_short_and_a_char),
        cmocka_unit_test(races_are_found_in_large_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
