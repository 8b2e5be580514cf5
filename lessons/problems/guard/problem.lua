local lab = require "fplab"
local tr, cases = lab.translate, lab.cases

local THREADS = 128

return lab.problem {
  title = tr "Differences, with a bounds check",
  statement = tr [[
    Make each `y[i]` equal to `x[i + 1] - x[i]`, rounded to a float.
    For example, the array 1, 4, 6, 5.5 gives 3, 2, -0.5.

    `x` has `n` values, from 2 to 5,000. `y` has room for only `n - 1`,
    and starts with no values. The judge launches at least `n` threads,
    in blocks of 128.]],
  signature = "__global__ void differences(const float *x, float *y, int n)",
  shapes = {
    x = "n",
    y = function(v)
      return v.n - 1
    end,
  },
  launch = function(v)
    return { grid = (v.n + THREADS - 1) // THREADS, block = THREADS }
  end,

  reference = function(v)
    return {
      y = function(i)
        return v.x[i + 1] - v.x[i]
      end,
    }
  end,
  tolerance = 0,

  cases = {
    { n = 4, x = { 1, 4, 6, 5.5 } },
    lab.map({ 2, 33, THREADS, THREADS + 1, THREADS + 2, cases.odd(1025, 1999) }, function(n)
      return { n = n }
    end),
    cases.values({ "x" }, { n = 300 }),
    { n = 5000, measured = true },
  },
  goals = { lab.goals.parallel() },
}
