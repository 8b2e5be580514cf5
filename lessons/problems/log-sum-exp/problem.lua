local lab = require "fplab"

local tr, cases, fill = lab.translate, lab.cases, lab.fill

---@param v fplab.CaseValues
---@return fun(row: integer): number, number?
local function log_sum_exp(v)
  return function(row)
    local first, last, top, sum = row * v.n, (row + 1) * v.n - 1, -math.huge, 0
    for i = first, last do
      top = math.max(top, v.x[i])
    end
    if top == -math.huge then
      return top
    end
    for i = first, last do
      sum = sum + math.exp(v.x[i] - top)
    end
    return top + math.log(sum), math.max(1, math.abs(top))
  end
end

---@param hint string
---@return fun(failure: fplab.Failure): string?
local function if_not_finite(hint)
  return function(failure)
    local found = failure.comparisons.out
    return found and found.unwritten == 0 and found.not_finite > 0 and hint or nil
  end
end

local LOW_START = if_not_finite(
  tr "Higher scores were right. Start the maximum from -INFINITY or -FLT_MAX, so that it is right when every score is far below zero."
)
local MASKED = if_not_finite(
  tr "Finite scores were right. While the maximum is -inf, x - max is NaN. Test for that, or start the maximum from -FLT_MAX."
)

return lab.problem {
  title = tr "Log-sum-exp",
  statement = tr [[
    Write `log_sum_exp`, which makes each `out[r]` the logarithm of
    the sum of `exp(x[i])` over row `r`. For the row 2, 1, 0, that is
    log(11.11), or about 2.408.

    Row `r` starts at `x[r * n]`, and `n` is from 1 to 20,000. The
    launch has one block of 256 threads for each row. `out` starts
    with no values. A score is any finite float, or -inf. A row of
    only -inf gives -inf. A result may have the rounding errors of
    `expf`, `logf` and a float sum.]],
  signature = "__global__ void log_sum_exp(const float *x, float *out, int n)",
  given = "int rows",
  shapes = { x = { "rows", "n" }, out = "rows" },
  launch = function(v)
    return { grid = v.rows, block = 256 }
  end,

  reference = function(v)
    return { out = log_sum_exp(v) }
  end,
  -- A relative error in the sum is an absolute one in its logarithm. `__logf` may cost about 30 more.
  tolerance = function(v)
    return lab.tolerance.roundings(64 + 4 * math.sqrt(v.n))
  end,

  defaults = { rows = 2, n = cases.odd(531, 599) },
  cases = {
    { rows = 1, n = 3, x = { 2, 1, 0 } },
    cases.lengths("n", 5000, { x = fill.uniform(-1, 1) }),
    {
      tr "scores near 100, where exp overflows",
      x = fill.uniform(95, 105),
      hint = if_not_finite(
        tr "Smaller scores were right. Subtract the row's maximum before exp, and add it back after the logarithm."
      ),
    },
    { tr "scores near -110, where exp underflows", x = fill.uniform(-115, -105), hint = LOW_START },
    { tr "scores of -3e38", x = -3e38, hint = LOW_START, unless = { x = 3e38 } },
    cases.peaks("x", 1000, { rows = 1 }, "n"),
    cases.late_peak { rows = 1, n = 20000 },
    -- A power of two stays exact in a kernel that scales it for exp2f.
    { tr "values beyond the range of an int", n = 5, x = -2 ^ 40 },
    cases.rows_apart { n = 40 },
    {
      tr "rows whose first half is masked with -inf",
      x = function(i, random, v)
        return i % v.n < v.n // 2 and -math.huge or random:number()
      end,
      hint = MASKED,
    },
    { tr "a row that is all -inf", rows = 1, n = 3, x = -math.huge, hint = MASKED },
    { tr "many short rows", rows = 260, n = 3 },
    {
      tr "more values than shared memory holds",
      n = 16384,
      x = fill.uniform(-1, 1),
      measured = true,
    },
  },
  goals = { lab.goals.parallel(), lab.goals.coalesced() },
}
