local lab = require "fplab"
local sum_limits = require "lib.sum_limits"
local tr, cases, fill = lab.translate, lab.cases, lab.fill

local LONGEST = 65536
local EXACT = { x = fill.exact(), tolerance = 0 }

return lab.problem {
  title = tr "Running totals",
  statement = tr [[
    Write `solve`, which makes each `y[i]` the sum of `x[0]` to `x[i]`.
    For example, the array 3, 1, 4, -0.5 gives 3, 4, 8, 7.5.

    Both arrays are on the device. `n` is from 1 to 65,536, which is
    256 × 256. `y` starts with no values. Add in any order, in float or
    better. Leave `x` as it is.]],
  signature = "void solve(const float *x, float *y, int n)",
  shapes = { x = "n", y = "n" },

  reference = function(v)
    local x, totals, scales, total, scale = v.x, {}, {}, 0, 0
    for i = 0, v.n - 1 do
      total, scale = total + x[i], scale + math.abs(x[i])
      totals[i], scales[i] = total, scale
    end
    return {
      y = function(i)
        return totals[i], scales[i]
      end,
    }
  end,
  tolerance = sum_limits.tolerance "n",
  accuracy = sum_limits.accuracy "n",

  -- No case has widely spread values. Those would fail a total that is found by subtraction.
  cases = {
    { n = 4, x = { 3, 1, 4, -0.5 } },
    cases.lengths("n", 5000, EXACT),
    { tr "fractions of both signs", n = cases.odd(301, 599) },
    { tr "small fractions", n = cases.odd(1501, 2999), x = fill.uniform(0, 0.001) },
    { tr "negative values", n = cases.odd(1501, 2999), x = fill.uniform(-900, -100) },
    { tr "the greatest length", n = LONGEST, x = EXACT.x, tolerance = 0, measured = true },
    { tr "the greatest length", n = LONGEST, timed = true },
  },
  goals = { lab.goals.parallel(), lab.goals.coalesced() },
  beside = { "copy" },
}
