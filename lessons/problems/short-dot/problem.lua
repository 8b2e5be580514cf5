local lab = require "fplab"
local sum_limits = require "lib.sum_limits"
local tr, cases, fill = lab.translate, lab.cases, lab.fill

return lab.problem {
  title = tr "Find the bug in a dot product",
  statement = tr [[
    Put the dot product of the `n` floats in `a` and in `b` into `*result`. The
    kernel is launched as one block of up to 32 threads, which share the work.]],
  signature = "__global__ void dot(const float *a, const float *b, float *result, int n)",
  starter = "dot_short.cu",
  solution = "dot.cu",
  shapes = { a = "n", b = "n", result = 1 },
  launch = function(v)
    return { block = v.n % 3 == 0 and 8 or 32 }
  end,

  reference = function(v)
    local sum, sizes = 0, 0
    for i = 0, v.n - 1 do
      local term = v.a[i] * v.b[i]
      sum, sizes = sum + term, sizes + math.abs(term)
    end
    return {
      result = function()
        return sum, sizes
      end,
    }
  end,
  tolerance = sum_limits.tolerance("n", 1),
  accuracy = sum_limits.accuracy("n", 1),

  cases = {
    { n = 2, a = { 3, 2 }, b = { 5, 4 } },
    cases.lengths("n", 14000, { a = fill.exact(), b = fill.exact(), tolerance = 0 }),
    { tr "fractions of both signs", n = 1000, measured = true },
    cases.values({ "a", "b" }, { n = 99 }),
  },
  goals = { lab.goals.parallel { required = true } },
}
