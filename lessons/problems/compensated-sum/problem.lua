local lab = require "fplab"
local tr, cases, fill = lab.translate, lab.cases, lab.fill

-- Kahan's loop costs about 2, adding 32 like sums in any order up to 17, and the reference 1.
local ROUNDINGS = 20

---@param failure fplab.Failure
---@return string?
local function if_only_rough(failure)
  local found = failure.comparisons.totals
  return found
      and found.wrong == 0
      and tr "The total is near, but rounding errors have piled up. Keep what each addition in the long loop loses, in a double, and add it back."
    or nil
end

return lab.problem {
  title = tr "A compensated sum",
  statement = tr [[
    Write `add_rows`, which makes each `totals[r]` the sum of row `r`
    of `x`. For the row 1.5, -2, 4, that is 3.5.

    Row `r` starts at `x[r * n]`, and has `n` doubles, from 1 to
    100,000. The launch has one block of 32 threads for each row.
    `totals` starts with no values.

    However long the row is, the error may be at most 20 * 2^-53
    times the sum of all |x[i]| in it. That is 20 roundings.]],
  signature = "__global__ void add_rows(const double *x, double *totals, int n)",
  given = "int rows",
  shapes = { x = { "rows", "n" }, totals = "rows" },
  launch = function(v)
    return { grid = v.rows, block = 32 }
  end,

  reference = function(v)
    return {
      totals = function(row)
        return v.x:sum(row * v.n, v.n)
      end,
    }
  end,
  tolerance = function(v)
    return lab.tolerance.roundings(v.n + ROUNDINGS, "fp64")
  end,
  accuracy = lab.tolerance.roundings(ROUNDINGS, "fp64"),
  hint = if_only_rough,

  defaults = { rows = 3 },
  cases = {
    { rows = 1, n = 3, x = { 1.5, -2, 4 } },
    cases.lengths("n", 5000),
    cases.values({ "x" }, { n = cases.odd(301, 499) }),
    { tr "many short rows", rows = 70, n = 5 },
    { tr "0.1 again and again", rows = 1, n = 100000, x = 0.1 },
    {
      tr "tiny values after large ones",
      rows = 1,
      n = cases.odd(20001, 20999),
      x = fill.edited(fill.uniform(2 ^ -54, 2 ^ -53), function(x)
        for i = 0, 127 do
          x[i] = 1 + i / 128
        end
      end),
    },
    { tr "rows of a round length", n = 4096, measured = true },
  },
  goals = { lab.goals.parallel(), lab.goals.coalesced() },
}
