local lab = require "fplab"
local tr, cases = lab.translate, lab.cases

---@param v fplab.CaseValues
---@return integer
local function length(v)
  return v.blocks * v.threads
end

return lab.problem {
  title = tr "Scale an array",
  statement = tr [[
    Make each `y[i]` equal to `k * x[i]`, rounded to a float.
    With `k` = 2, the array 1.5, -2, 4, 0.25 gives 3, -4, 8, 0.5.

    The judge launches exactly one thread for each element, in up to
    300 blocks of up to 1,024 threads. `y` starts with no values.]],
  signature = "__global__ void scale(float k, const float *x, float *y)",
  given = "int blocks, int threads",
  shapes = { x = length, y = length },
  launch = function(v)
    return { grid = v.blocks, block = v.threads }
  end,

  reference = function(v)
    return {
      y = function(i)
        return v.k * v.x[i]
      end,
    }
  end,
  tolerance = 0,
  hint = function(failure)
    local v, y = failure.v, failure.comparisons.y
    return y.unwritten > 0
        and y.unwritten == (v.blocks - 1) * v.threads
        and y.first_wrong[1].index == v.threads
        and tr "Only the first block's elements were written. Does your index use blockIdx.x?"
      or nil
  end,

  cases = {
    { blocks = 1, threads = 4, k = 2, x = { 1.5, -2, 4, 0.25 } },
    { blocks = 2, threads = 3, k = -0.5, x = { 1, 2, 3, 4, 5, 6 } },
    { blocks = 1, threads = 1 },
    { blocks = 3, threads = 1024 },
    { blocks = 300, threads = cases.odd(33, 63) },
    cases.values({ "x" }, { blocks = 3, threads = 64 }),
    { blocks = 300, threads = 1024 },
    { blocks = 8, threads = 256, measured = true },
  },
  goals = { lab.goals.parallel() },
}
