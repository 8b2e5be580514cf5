local lab = require "fplab"
local tr, cases, fill = lab.translate, lab.cases, lab.fill

local THREADS, RADIUS = 128, 3

return lab.problem {
  title = tr "A sum of neighbours",
  statement = tr [[
    Make each `y[i]` the sum of the seven values `x[i - 3]` to `x[i + 3]`.
    Places outside `x` count as 0. So five ones give 4, 5, 5, 5, 4.

    `n` is from 1 to 5,000. The judge launches at least `n` threads, in
    blocks of 128. `y` starts with no values. Add in any order, in float
    or better. Read each value from global memory about once.]],
  signature = "__global__ void stencil(const float *x, float *y, int n)",
  shapes = { x = "n", y = "n" },
  launch = function(v)
    return { grid = (v.n + THREADS - 1) // THREADS, block = THREADS }
  end,

  reference = function(v)
    return {
      y = function(i)
        local first, last = math.max(i - RADIUS, 0), math.min(i + RADIUS, v.n - 1)
        return v.x:sum(first, last - first + 1)
      end,
    }
  end,
  tolerance = lab.tolerance.roundings(2 * RADIUS + 1),

  cases = {
    { n = 5, x = 1 },
    { n = 8, x = { 1, 2, 4, 8, 16, 32, 64, 0.5 } },
    cases.lengths("n", 1200, { x = fill.exact(), tolerance = 0 }),
    { tr "a last block that is shorter than the halo", n = THREADS + 2 },
    { tr "a last block that is nearly full", n = 2 * THREADS - 2 },
    cases.values({ "x" }, { n = 300 }),
    { n = 5000, measured = true },
  },
  goals = {
    lab.goals.parallel(),
    lab.goals.reads {
      most = 1.25,
      hint = tr "Neighbouring threads read the same values. Let the block share a tile with a halo.",
    },
  },
}
