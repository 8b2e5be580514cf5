local lab = require "fplab"
local products = require "lib.products"
local sum_limits = require "lib.sum_limits"

local tr, cases, fill = lab.translate, lab.cases, lab.fill

return lab.problem {
  title = tr "A matrix times a vector",
  statement = tr [[
    Write `solve`, which makes each `y[r]` the dot product of row `r`
    of `a` with `x`. For the rows 1, 2, 3 and 4, 5, 6, and
    x = 1, 0.5, -1, that gives y = -1, 0.5.

    `a` has `rows` × `columns` floats, stored row after row.
    Each size is from 1 to 4,096, and each limit is tried alone. The pointers are to the device's
    memory, and you make the launches. `y` starts with no values.
    You may add in any order, in float or better.]],
  signature = "void solve(const float *a, const float *x, float *y, int rows, int columns)",
  shapes = { a = { "rows", "columns" }, x = "columns", y = "rows" },

  reference = function(v)
    return {
      y = function(row)
        return products.dot(v.a, row * v.columns, v.x, v.columns)
      end,
    }
  end,
  tolerance = sum_limits.tolerance("columns", 1),
  accuracy = sum_limits.accuracy("columns", 1),

  cases = {
    { rows = 2, columns = 3, a = { 1, 2, 3, 4, 5, 6 }, x = { 1, 0.5, -1 } },
    cases.shapes(
      { "rows", "columns" },
      150,
      { a = fill.exact(), x = fill.exact(), tolerance = 0 },
      4096
    ),
    { tr "fractions of both signs", rows = 21, columns = cases.odd(101, 199) },
    cases.values({ "a", "x" }, { rows = 7, columns = 45 }),
    { tr "rows of a round length", rows = 64, columns = 512, measured = true },
    { tr "a million values", rows = 1024, columns = 1024, timed = true },
  },
  goals = { lab.goals.parallel(), lab.goals.coalesced() },
  beside = { "copy" },
}
