local lab = require "fplab"
local sum_limits = require "lib.sum_limits"
local tr, cases, fill = lab.translate, lab.cases, lab.fill

-- Whatever is added before these two have cancelled is absorbed, even in a double. So the total
-- shows which blocks came after them.
local HUGE_PAIR = fill.edited(fill.uniform(-4, 4), function(x, random)
  local place = random:integer(0, #x // 4)
  x[place], x[place + #x // 2 + random:integer(1024, 4096)] = 2 ^ 80, -2 ^ 80
end)

---@param label string
---@param n integer|function
---@return fplab.Case
local function exact(label, n)
  return { label, n = n, x = fill.exact(), tolerance = 0 }
end

return lab.problem {
  title = tr "A sum with the same bits every time",
  statement = tr [[
    Write `solve`, which puts the sum of the `n` floats in `x` into
    `*total`. For x = 1.5, -2, 4, that is 3.5. The judge runs your threads
    in several orders, and the total must have the same bits each time.

    The pointers are to the device's memory. `n` is from 1 to 1,000,000, and
    `*total` starts with no value. Add in float or better, in many blocks.]],
  signature = "void solve(const float *x, float *total, int n)",
  shapes = { x = "n", total = 1 },
  repeatable = true,

  reference = function(v)
    return {
      total = function()
        return v.x:sum()
      end,
    }
  end,
  tolerance = sum_limits.tolerance "n",
  accuracy = sum_limits.accuracy "n",
  hint = function(failure)
    local right = failure.comparisons.total and failure.comparisons.total.wrong == 0
    return right
        and failure.run.counts
        and failure.run.counts.atomics > 0
        and tr "Atomics happen in whatever order the threads arrive, so a float total must not come from them. Give each partial sum a place of its own."
      or nil
  end,

  cases = {
    { n = 3, x = { 1.5, -2, 4 } },
    exact(tr "an awkward length", 1),
    exact(tr "more values than a block has threads", cases.odd(1025, 1151)),
    { tr "fractions of both signs", n = cases.odd(301, 399) },
    { tr "two huge values that cancel", n = cases.odd(17001, 19999), x = HUGE_PAIR },
    { tr "two huge values that cancel", n = cases.odd(28001, 29899), x = HUGE_PAIR },
    exact(tr "a long array", 1000000),
    { tr "a million values", n = 1000000, timed = true },
  },
  goals = {
    lab.goals.parallel {
      most = 0.0009,
      hint = tr "Some thread does too much. Use many blocks, and let a whole block add their partial sums.",
    },
    lab.goals.coalesced(),
  },
  beside = { "copy" },
}
