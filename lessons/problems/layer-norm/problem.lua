local lab = require "fplab"
local tr, cases, fill = lab.translate, lab.cases, lab.fill

local EPSILON = 1e-5

---@class layer_norm.Row
---@field mean number
---@field divisor number
---@field offset number the values' mean size, in divisors: the mean's rounding errors grow by this

---@param v fplab.CaseValues
---@param first integer
---@return layer_norm.Row
local function measure_row(v, first)
  local sum, sizes = v.x:sum(first, v.n)
  local mean, squares = sum / v.n, 0
  for i = first, first + v.n - 1 do
    squares = squares + (v.x[i] - mean) ^ 2
  end
  local divisor = math.sqrt(squares / v.n + EPSILON)
  return { mean = mean, divisor = divisor, offset = sizes / v.n / divisor }
end

---@param v fplab.CaseValues
---@return fun(i: integer): number, number
local function normalised(v)
  local rows = lab.list(v.rows, function(row)
    return measure_row(v, (row - 1) * v.n)
  end)
  return function(i)
    local row = rows[i // v.n + 1]
    local y = (v.x[i] - row.mean) / row.divisor
    return y, (1 + math.abs(y)) * (1 + row.offset)
  end
end

local FAR_HINT =
  tr "Values near zero were right. Near 10,000, a square is rounded to a multiple of 8, so subtract the mean before you square."

return lab.problem {
  title = tr "Layer norm",
  statement = tr [[
    Make each `y[i]` into `(x[i] - mean) / sqrtf(variance + 1e-5f)`, with the
    mean and the variance of its row. Both divide by `n`. So the
    row 1, 5 has the mean 3 and the variance 4, and gives about -1, 1.

    Row `r` starts at `x[r * n]`, and `n` is from 1 to 20,000. Each row has a
    block of 256 threads. `y` starts with no values. Some means are 10,000,
    and the results must still be as accurate as two passes in float.]],
  signature = "__global__ void layer_norm(const float *x, float *y, int n)",
  given = "int rows",
  shapes = { x = { "rows", "n" }, y = { "rows", "n" } },
  launch = function(v)
    return { grid = v.rows, block = 256 }
  end,

  reference = function(v)
    return { y = normalised(v) }
  end,
  tolerance = function(v)
    return lab.tolerance.roundings(16 + 2 * math.sqrt(v.n))
  end,

  defaults = { rows = 2 },
  cases = {
    { rows = 1, n = 2, x = { 1, 5 } },
    { tr "equal values, whose variance is 0", rows = 1, n = 4, x = 3.5 },
    cases.lengths("n", 20000),
    { tr "a variance near 1e-5", n = cases.odd(301, 499), x = fill.normal(0, 0.003) },
    { tr "widely spread values", n = cases.odd(301, 499), x = fill.spread(-20, 20) },
    { tr "many short rows", rows = 300, n = 5 },
    { tr "a mean of 10,000", n = cases.odd(601, 999), x = fill.normal(10000, 1), hint = FAR_HINT },
    { tr "a mean of -10,000", n = 100, x = fill.normal(-10000, 1), hint = FAR_HINT },
    { tr "rows of a round length", n = 4096, measured = true },
  },
  goals = { lab.goals.parallel(), lab.goals.coalesced() },
}
