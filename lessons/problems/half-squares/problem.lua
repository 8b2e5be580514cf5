local lab = require "fplab"
local products = require "lib.products"
local sum_limits = require "lib.sum_limits"

local tr, cases, fill = lab.translate, lab.cases, lab.fill

---@param failure fplab.Failure
---@return string?
local function if_infinite(failure)
  local first = failure.comparisons.totals and failure.comparisons.totals.first_wrong[1]
  return first
      and first.actual == math.huge
      and first.expected > 65504
      and tr "A half overflows above 65,504. Turn each value into a float before you multiply or add."
    or nil
end

return lab.problem {
  title = tr "Halves in, and a float out",
  statement = tr [[
    Write `add_squares`, which makes each `totals[r]` the sum of the
    squares of row `r` of `x`. For the row 1.5, -2, 4, that is 22.25.

    Row `r` starts at `x[r * n]`, and has `n` finite halves, from 1
    to 20,000. The launch has one block of 32 threads for each row.
    `totals` starts with no values. You may add in any order, but
    the total must be as accurate as if it were all done in float.]],
  signature = "__global__ void add_squares(const half *x, float *totals, int n)",
  given = "int rows",
  shapes = { x = { "rows", "n" }, totals = "rows" },
  launch = function(v)
    return { grid = v.rows, block = 32 }
  end,

  reference = function(v)
    return {
      totals = function(row)
        local values = table.move(v.x, row * v.n, (row + 1) * v.n - 1, 0, {})
        return products.dot(values, 0, values, v.n)
      end,
    }
  end,
  tolerance = sum_limits.tolerance("n", 1),
  accuracy = sum_limits.accuracy("n", 1),
  hint = if_infinite,

  defaults = { rows = 3 },
  cases = {
    { rows = 1, n = 3, x = { 1.5, -2, 4 } },
    { tr "a square above the largest half", rows = 1, n = 2, x = { 300, -0.5 } },
    { tr "the smallest half", rows = 1, n = 2, x = 2 ^ -24 },
    { tr "the largest halves", n = 40, x = { 65504, -65504 } },
    cases.lengths("n", 20000, { x = fill.exact(), tolerance = 0 }),
    { tr "fractions of both signs", n = cases.odd(301, 499) },
    { tr "widely spread values", n = cases.odd(301, 499), x = fill.spread(-24, 15) },
    { tr "many short rows", rows = 70, n = 5 },
    { tr "rows of a round length", n = 4096, measured = true },
  },
  goals = { lab.goals.parallel(), lab.goals.coalesced() },
}
