local lab = require "fplab"
local sum_limits = require "lib.sum_limits"
local tr, cases, fill = lab.translate, lab.cases, lab.fill

return lab.problem {
  title = tr "Add up an array",
  statement = tr [[
    Write `solve`, which puts the sum of the `n` floats in `x` into `*total`.
    For example, the array 1.5, -2, 4, 0.25, 8 gives 11.75.

    Both pointers are to the device's memory. `n` is from 1 to 1,000,000.
    `*total` starts with no value. Leave `x` as it is. Add in any order,
    in float or better. Use at most one atomic for every 16 values.]],
  signature = "void solve(const float *x, float *total, int n)",
  shapes = { x = "n", total = 1 },

  reference = function(v)
    return {
      total = function()
        return v.x:sum()
      end,
    }
  end,
  tolerance = sum_limits.tolerance "n",
  accuracy = sum_limits.accuracy "n",

  cases = {
    { n = 5, x = { 1.5, -2, 4, 0.25, 8 } },
    cases.lengths("n", 1000000, { x = fill.exact(), tolerance = 0 }),
    { tr "fractions of both signs", n = cases.odd(3001, 3999) },
    cases.values({ "x" }, { n = cases.odd(1501, 2999) }),
    { tr "a million values", n = 1000000, timed = true },
  },
  goals = {
    lab.goals.parallel(),
    lab.goals.coalesced(),
    lab.goals.count("atomics", {
      label = tr "Atomic operations for every 16 values",
      measure = function(run, v)
        return 16 * run.counts.atomics / v.n
      end,
      most = 1,
      hint = tr "Atomics on one place take turns. Let each block add up its own values first.",
    }),
  },
  beside = { "copy" },
}
