local lab = require "fplab"
local products = require "lib.products"

local tr, cases, fill = lab.translate, lab.cases, lab.fill

local WIDTH = 32

---@param v fplab.CaseValues
---@return number[] weights from 1, which add up to 1
---@return number largest sum of the sizes of a score's terms
local function weights_of(v)
  local query, weights = table.move(v.query, 0, WIDTH - 1, 0, {}), {}
  local top, largest, sum = -math.huge, 0, 0
  for key = 1, v.n do
    local dot, sizes = products.dot(v.keys, (key - 1) * WIDTH, query, WIDTH)
    weights[key] = dot / math.sqrt(WIDTH)
    top, largest = math.max(top, weights[key]), math.max(largest, sizes / math.sqrt(WIDTH))
  end
  for key, score in ipairs(weights) do
    weights[key] = math.exp(score - top)
    sum = sum + weights[key]
  end
  return lab.map(weights, function(weight)
    return weight / sum
  end), largest
end

---A score's rounding error becomes a relative error in its weight, so large scores widen the scale.
---@param v fplab.CaseValues
---@return fun(column: integer): number, number
local function attended(v)
  local weights, largest = weights_of(v)
  return function(column)
    local sum, sizes = 0, 0
    for key, weight in ipairs(weights) do
      local term = weight * v.values[(key - 1) * WIDTH + column]
      sum, sizes = sum + term, sizes + (term < 0 and -term or term)
    end
    return sum, sizes * (1 + largest / 4)
  end
end

---@param label string
---@param low number the keys' values are from this to `high`; with a query of ones, they set the scores
---@param high number
---@param hint string
---@return fplab.Case
local function out_of_range(label, low, high, hint)
  return {
    label,
    n = 45,
    query = 1,
    keys = fill.uniform(low, high),
    hint = function(failure)
      local found = failure.comparisons.out
      return found and found.unwritten == 0 and found.not_finite > 0 and hint or nil
    end,
  }
end

---@param label string
---@param level fun(key: integer, n: integer): number what is added to each value of a key
---@return fplab.Case
local function shaped(label, level)
  return {
    label,
    n = cases.odd(71, 99),
    query = 1,
    keys = function(i, random, v)
      return level(i // WIDTH, v.n) + random:number()
    end,
  }
end

return lab.problem {
  title = tr "One row of attention",
  statement = tr [[
    Score `i` is the dot product of `query` with row `i` of `keys`, divided by
    the square root of 32. The weights are the softmax of the scores. Make
    `out[j]` the sum of each weight `i` times `values[32 * i + j]`. So two
    equal scores give the mean of two rows of `values`.

    The launch is one block of 32 threads. `keys` and `values` have `n` rows
    of 32 floats, and `n` is from 1 to 5,000. Scores are from -2,000 to
    2,000. `out` starts with no values. Work in float or better.]],
  signature = "__global__ void attend(const float *query, const float *keys, const float *values, float *out, int n)",
  shapes = { query = WIDTH, keys = { "n", WIDTH }, values = { "n", WIDTH }, out = WIDTH },
  launch = { block = WIDTH },

  reference = function(v)
    return { out = attended(v) }
  end,
  tolerance = function(v)
    return lab.tolerance.roundings(64 + 4 * math.sqrt(v.n))
  end,

  defaults = { query = fill.uniform(-1, 1), keys = fill.uniform(-2, 2) },
  cases = {
    { tr "two equal scores", n = 2, keys = 0.5, values = fill.exact() },
    cases.lengths("n", 5000),
    out_of_range(
      tr "scores near 110, where exp overflows",
      18,
      21,
      tr "Smaller scores were right. Subtract the maximum from each score before exp."
    ),
    out_of_range(
      tr "scores near -1,950",
      -346,
      -343,
      tr "Higher scores were right. Start the maximum from -INFINITY or -FLT_MAX."
    ),
    shaped(tr "scores that keep rising", function(key)
      return key / 3
    end),
    shaped(tr "scores that keep falling", function(key)
      return -key / 3
    end),
    shaped(tr "one score far above the rest", function(key, n)
      return key == n - 2 and 30 or 0
    end),
    { tr "a round length", n = 256, measured = true },
  },
  hint = function(failure)
    local found = failure.comparisons.out
    return found
        and found.wrong > WIDTH // 2
        and found.unwritten + found.not_finite == 0
        and found.first_wrong[1].index > 0
        and tr "out[0] is right, and most of the rest are not. Every lane needs the whole score, and __shfl_down_sync gives it only to lane 0."
      or nil
  end,
  goals = {
    lab.goals.parallel(),
    lab.goals.reads {
      of = "keys",
      most = 1,
      hint = tr "Use each score as soon as you have it, and correct the sums when the maximum rises.",
    },
  },
}
