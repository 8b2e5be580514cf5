local lab = require "fplab"
local sum_limits = require "lib.sum_limits"
local tr, cases, fill = lab.translate, lab.cases, lab.fill

local WARPS, LANES = 4, 32

return lab.problem {
  title = tr "A warp for each row",
  statement = tr [[
    Put the sum of row `r` of `x` into `sums[r]`, which starts with no value.
    The rows [1, 2, 3] and [4, 5, 0.5] give 6 and 9.5.

    `x` has `rows` × `n` floats, stored row after row. Each size is from 1
    to 1,100, and each limit is tried alone. The judge launches at least one warp for each row, in blocks
    of 128 threads. Add in float or better, with no shared memory or atomics.]],
  signature = "__global__ void row_sums(const float *x, float *sums, int rows, int n)",
  shapes = { x = { "rows", "n" }, sums = "rows" },
  launch = function(v)
    return { grid = (v.rows + WARPS - 1) // WARPS, block = WARPS * LANES }
  end,

  reference = function(v)
    return {
      sums = function(row)
        return v.x:sum(row * v.n, v.n)
      end,
    }
  end,
  tolerance = sum_limits.tolerance "n",
  accuracy = sum_limits.accuracy "n",

  cases = {
    { rows = 2, n = 3, x = { 1, 2, 3, 4, 5, 0.5 } },
    cases.shapes({ "rows", "n" }, 150, { x = fill.exact(), tolerance = 0 }, 1100),
    cases.values({ "x" }, { rows = 6, n = 100 }),
    { tr "a few long rows", rows = WARPS, n = 1024, measured = true },
  },
  goals = {
    lab.goals.parallel(),
    lab.goals.coalesced(),
    lab.goals.custom {
      name = "registers",
      label = tr "Shared accesses and atomic operations",
      most = 0,
      measure = function(run)
        return run.counts.shared_accesses + run.counts.atomics
      end,
      hint = tr "The lanes of a warp can pass their sums to each other with shuffles.",
    },
  },
}
