local lab = require "fplab"
local tr, cases = lab.translate, lab.cases

return lab.problem {
  title = tr "Any length with any launch",
  statement = tr [[
    Add each `x[i]` to `y[i]`, exactly once. For example, adding
    [1, 2, 3] to [10, 20, 30] gives [11, 22, 33]. Each sum is rounded to a float.

    `n` is from 1 to 70,000. The judge chooses the launch, which may
    have far fewer threads than elements, or more. Let neighbouring
    threads take neighbouring elements.]],
  signature = "__global__ void add_to(const float *x, float *y, int n)",
  given = "int blocks, int threads",
  shapes = { x = "n", y = "n" },
  in_place = { "y" },
  launch = function(v)
    return { grid = v.blocks, block = v.threads }
  end,

  reference = function(v)
    return {
      y = function(i)
        return v.y[i] + v.x[i]
      end,
    }
  end,
  tolerance = 0,
  hint = function(failure)
    local v, first = failure.v, failure.comparisons.y.first_wrong[1]
    return first
        and first.index == v.blocks * v.threads
        and first.actual == v.y[first.index]
        and tr "The first element that was left out is the first that has no thread of its own."
      or nil
  end,

  cases = {
    { blocks = 1, threads = 4, n = 3, x = { 1, 2, 3 }, y = { 10, 20, 30 } },
    { blocks = 1, threads = 2, n = 5, x = { 1, 2, 3, 4, 5 }, y = 0.5 },
    { blocks = 2, threads = 2, n = 7, x = { 1, 2, 3, 4, 5, 6, 7 }, y = 0.5 },
    { blocks = 1, threads = 1, n = 40 },
    { blocks = 2, threads = 1024, n = cases.odd(4099, 4999) },
    cases.lengths("n", 1200, { blocks = 3, threads = cases.odd(33, 99) }),
    cases.values({ "x", "y" }, { blocks = 2, threads = 32, n = 300 }),
    { tr "a long array", blocks = 4, threads = 128, n = 70000, measured = true },
  },
  goals = { lab.goals.parallel(), lab.goals.coalesced() },
}
