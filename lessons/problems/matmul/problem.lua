local coverage = require "lib.coverage"
local lab = require "fplab"
local products = require "lib.products"
local sum_limits = require "lib.sum_limits"

local tr, cases, fill = lab.translate, lab.cases, lab.fill

---@param v fplab.CaseValues
---@return fun(i: integer): number, number
local function product(v)
  -- Tables are several times faster to read than arrays.
  local a, columns = table.move(v.a, 0, #v.a - 1, 0, {}), {}
  for column = 0, v.n - 1 do
    columns[column] = {}
    for row = 0, v.k - 1 do
      columns[column][row] = v.b[row * v.n + column]
    end
  end
  return function(i)
    return products.dot(a, i // v.n * v.k, columns[i % v.n], v.k)
  end
end

local EXACT = { a = fill.exact(), b = fill.exact(), tolerance = 0 }

return lab.problem {
  title = tr "Multiply two matrices",
  statement = tr [[
    Write `solve`, which makes each `c[r][j]` the dot product of row `r` of
    `a` with column `j` of `b`. So 1, 2, 3 and 0.5, 2, -1 give 1.5.

    `a` is `m` × `k`, `b` is `k` × `n`, and `c` is `m` × `n`. They are on the
    device, stored row after row, and `c` starts with no values. Each size
    is from 1 to 2,048, and each limit is tried alone. The goals use 64.
    Add in float or better.]],
  signature = "void solve(const float *a, const float *b, float *c, int m, int k, int n)",
  shapes = { a = { "m", "k" }, b = { "k", "n" }, c = { "m", "n" } },

  reference = function(v)
    return { c = product(v) }
  end,
  tolerance = sum_limits.tolerance("k", 1),
  accuracy = sum_limits.accuracy("k", 1),

  cases = {
    { m = 2, k = 3, n = 2, a = { 1, 2, 3, 4, 5, -6 }, b = { 0.5, 1, 2, 0.25, -1, 3 } },
    cases.shapes({ "m", "k", "n" }, 90, EXACT, 2048),
    { tr "fractions of both signs", m = 21, k = cases.odd(101, 199), n = 35 },
    cases.values({ "a", "b" }, { m = 7, k = 45, n = 18 }),
    { tr "matrices of whole tiles", m = 64, k = 64, n = 64, measured = true },
    { tr "larger matrices", m = 256, k = 256, n = 256, timed = true },
  },
  hint = coverage("c", "m", "n"),
  goals = {
    lab.goals.parallel(),
    lab.goals.reads {
      most = 8,
      hint = tr "Threads read the same values again and again. Let a block share tiles of them, at least 8 wide.",
    },
    lab.goals.bank_conflicts(),
  },
}
