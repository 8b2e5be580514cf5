// The numbers that lessons compute with, beyond the manual's examples.
#include "tests/support/run.h"

static const char LESSON[] =
    "local lab = require 'fplab' "
    "local function refuses(message, f, ...) "
    "  local ok, why = pcall(f, ...) "
    "  assert(not ok and tostring(why):find(message, 1, true), message .. ': ' .. tostring(why)) "
    "end "
    "%s\nreturn lab.lesson { title = 'T', lab.step { title = 'S', text = 'Reached.' } }";

static void check_lua(const char *code) {
    g_autofree char *source = g_strdup_printf(LESSON, code);
    g_auto(Run) run = RUN("export", scratch_write("numbers.lua", source), "--to", "text");
    assert_string_equal(run.err, "");
    assert_contains(run.out, "Reached.");
}

static void floats_carry_their_format_and_rounding(void **state) {
    (void)state;
    check_lua("local x = lab.float('1', 'fp16', { mode = 'up', saturate = true })\n"
              "assert((x + '1e-4'):same(x:next()) and (3 - x):format() == 'fp16')\n"
              "assert((x * 60000 * 2):equals(65504) and (x / 0):flags()['divide-by-zero'])\n"
              "assert(x:to('bf16'):rounding().mode == 'rup')\n"
              "assert(lab.float('1.0625'):to('hif8'):equals '1.125')\n"
              "assert(lab.float('0.1'):typed():equals '1/10' and lab.float '0.1' > '0.1')\n"
              "assert(lab.float('-4.5'):fields().exponent == 129 and (-x):bits() == 0xbc00)\n"
              "local nan = lab.float 'nan'\n"
              "assert(nan:same(nan) and not nan:equals(nan) and not (nan <= 1) and not (nan > 1))\n"
              "assert(lab.double(0.1):same(lab.float('0.1', 'fp64')) and 'x=' .. x == 'x=1')\n"
              "assert(lab.fma(lab.float '0.1', 10, -1):show 'power' == '2⁻²⁶')\n"
              "assert(lab.float(1):exp():show() == '2.7182817')\n"
              "assert(lab.calc('sqrt(x)', setmetatable({ x = x }, { __index = error })):same(x))\n"
              "for _, format in ipairs(lab.formats()) do local y = format.min\n"
              "  for _ = 1, 300 do assert(y:exponent() == y:exact():exponent()) y = y:next() end\n"
              "  assert(format.max:exponent() == format.max:exact():exponent()) end\n"
              "assert(#lab.formats() == 17 and lab.formats('half').max:equals(65504))");
}

static void exact_numbers_stay_exact_or_say_that_they_cannot(void **state) {
    (void)state;
    check_lua("local third = lab.exact(1) / 3\n"
              "assert((third * 3):equals(1) and (lab.float '0.5' - third):equals '1/6')\n"
              "assert((-third):floor() == -1 and third:exponent() == -2)\n"
              "assert((lab.exact(2):sqrt() ^ 2):equals(2))\n"
              "assert(lab.exact(1):exp():show(20) == '2.7182818284590452354')\n"
              "local huge = lab.exact(3) ^ math.maxinteger\n"
              "assert(tostring(huge - huge) == 'unknown' and not huge:is_finite())\n"
              "refuses('too long to hold', huge.to, huge, 'fp32')");
}

static void expressions_keep_a_lessons_format(void **state) {
    (void)state;
    check_lua("assert(lab.calc('0.41f * 100.0'):show() == '40.99999964237213')\n"
              "assert(lab.calc('sqrtf(4) + 1.0f', {}, 'toy'):format() == 'toy')\n"
              "refuses('no other types', lab.calc, '(double)x', { x = lab.float(1) })\n"
              "assert(lab.value_of('2^70-1'):equals '1180591620717411303423')\n"
              "assert(lab.value_of('0.1f'):equals '0.1' and lab.value_of('1/2*3.0f'):is_zero())\n"
              "refuses('bit pattern', lab.value_of, '0x10 + 1')");
}

static void a_stochastic_loop_draws_afresh(void **state) {
    (void)state;
    check_lua("local sr = { mode = 'sr', seed = 5 }\n"
              "local step = lab.float('0.001', 'bf16', sr)\n"
              "for _, update in ipairs {\n"
              "  function(w) return w + step end, function(w) return step + w end,\n"
              "  function(w) return w + w / w * step end,\n"
              "  function(w) return lab.calc('w + 0.001', { w = w }) end,\n"
              "  function(w) return lab.sum { w, step } end } do\n"
              "  local w = lab.float(1, 'bf16', sr)\n"
              "  for _ = 1, 1000 do w = update(w) end\n"
              "  assert(w > '1.6' and w < '2.4', w:show())\n"
              "end");
}

static void arrays_come_only_from_the_lessons_folder(void **state) {
    (void)state;
    g_auto(Run) made = run_shell("cp tests/fixtures/arrays/files/model.safetensors '%s' && "
                                 "ln -s \"$PWD/tests/fixtures/arrays/files/json.txt\" '%s' && "
                                 "mkfifo '%s' && seq 100001 >'%s'",
                                 scratch_path("model.safetensors"), scratch_path("outside.txt"),
                                 scratch_path("pipe"), scratch_path("long.txt"));
    assert_int_equal(made.status, 0);
    scratch_write("table.csv", "0.1,-inf\n0.2,nan\n");
    scratch_write(".hidden", "1\n");
    check_lua(
        "local read = lab.read_array\n"
        "local x = read('model.safetensors', { tensor = 'x' })\n"
        "assert(#x == 6 and x[6]:equals(-6) and x[1]:format() == 'bf16' and x.shape[2] == 3)\n"
        "assert(lab.sum(x):equals(5))\n"
        "local tenths = read('table.csv', { column = 1, format = 'fp16' })\n"
        "assert(tenths[2]:same(lab.float('0.2', 'fp16')))\n"
        "assert(lab.join(read('table.csv', { column = 2 })) == '-inf, nan')\n"
        "refuses('4 tensors', read, 'model.safetensors')\n"
        "refuses('100,000', read, 'long.txt')\n"
        "refuses('`tensor`', read, 'table.csv', { tenser = 'x' })\n"
        "for _, file in ipairs { 'outside.txt', '.hidden', 'pipe', '-', 'none', '../x' } do\n"
        "  refuses(\"in the lesson's folder\", read, file)\n"
        "end");
    const char *late = scratch_write(
        "late.lua", "local lab = require 'fplab' return lab.lesson { title = 'T', lab.step { "
                    "title = 'S', text = function() return #lab.read_array 'table.csv' end } }");
    g_auto(Run) run = RUN("check", late);
    assert_contains(run.out, "not inside a step");
}

static void slips_are_named(void **state) {
    (void)state;
    check_lua("local x = lab.float '1'\n"
              "refuses('already rounded 0.1', lab.float, 0.1)\n"
              "refuses('already rounded', function() return x * 0.5 end)\n"
              "refuses('cannot mix fp32 and fp16', function() return x + x:to 'fp16' end)\n"
              "refuses('character 4', lab.float, '1.5x')\n"
              "refuses('zero byte', lab.float, '1\\0002')\n"
              "refuses('no format', lab.float, 1, 'fp7')\n"
              "refuses('no field `flush`', lab.float, 1, 'fp32', { flush = true })\n"
              "refuses('e2m1 has no NaN', function() return lab.float(0, 'e2m1') / 0 end)\n"
              "refuses('with a colon', x.ulp)\n"
              "refuses('no style', x.show, x, 'long')\n"
              "refuses('has no value', lab.calc, 'x + y', { x = x })\n"
              "refuses('both `term` and `count`', lab.sum, { term = x })\n"
              "refuses('did you mean `count`', lab.sum, { term = x, cuont = 1 })\n"
              "refuses('0 to 1e18', lab.sum, { term = x, count = -1 })\n"
              "refuses('not table', lab.sum, { x, {} })\n"
              "refuses('one length', lab.tensor_dot, { 1 }, {}, 0, 'V100')");
}

static void any_argument_gives_a_result_or_an_error(void **state) {
    (void)state;
    check_lua(
        "local x, e = lab.float('inf', 'e5m2'), lab.exact '5e4294967296'\n"
        "local odd = { x, e, lab.float(1, 'e8m0'), {}, { x, e }, 'mxfp4', '', 0/0,\n"
        "  math.mininteger, false }\n"
        "local calls = { lab.float, lab.exact, lab.double, lab.formats, lab.fma, lab.calc,\n"
        "  lab.exact_calc, lab.value_of, lab.sum, lab.exact_sum, lab.block, lab.tensor_dot, e.floor,\n"
        "  e.abs, e.exp, function(a, b) return a ^ b, a / b, -a, a < b end }\n"
        "for name in ([[to show sqrt exp abs equals exponent tonumber ulp next typed same\n"
        "  error_ulp relative_error add_unguarded fields]]):gmatch '%S+' do\n"
        "  calls[#calls + 1] = assert(x[name])\n"
        "end\n"
        "for _, call in ipairs(calls) do\n"
        "  pcall(call)\n"
        "  for _, a in ipairs(odd) do for _, b in ipairs(odd) do\n"
        "    pcall(call, a) pcall(call, a, b) pcall(call, a, b, a, b)\n"
        "  end end\n"
        "end");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_carry_their_format_and_rounding),
        cmocka_unit_test(exact_numbers_stay_exact_or_say_that_they_cannot),
        cmocka_unit_test(expressions_keep_a_lessons_format),
        cmocka_unit_test(a_stochastic_loop_draws_afresh),
        cmocka_unit_test(arrays_come_only_from_the_lessons_folder),
        cmocka_unit_test(slips_are_named),
        cmocka_unit_test(any_argument_gives_a_result_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
