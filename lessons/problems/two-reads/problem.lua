local lab = require "fplab"
local tr, cases = lab.translate, lab.cases

return lab.problem {
  title = tr "A softmax that reads its input twice",
  statement = tr [[
    Each block is one warp, and puts the softmax of one row of `x` into `y`. A row
    has `n` floats. A score may be any finite float, or -inf, which gives 0. Read
    `x` no more than twice.]],
  signature = "__global__ void softmax(const float *x, float *y, int n)",
  given = "int rows",
  starter = "two_reads.cu",
  solution = "two_reads_online.cu",
  shapes = { x = { "rows", "n" }, y = { "rows", "n" } },
  launch = function(v)
    return { grid = v.rows, block = 32 }
  end,

  reference = function(v)
    return { y = lab.expect.softmax(v.x, v.n) }
  end,

  defaults = { rows = 3 },
  cases = {
    cases.softmax { n = cases.odd(131, 199) },
    cases.lengths("n", 14000),
    cases.late_peak { n = 13001 },
    cases.rows_apart { n = 40 },
    { tr "many short rows", rows = 70, n = 5 },
    { n = 1024, measured = true },
  },
  goals = {
    lab.goals.reads { of = "x", most = 2, required = true },
    lab.goals.parallel { most = 0.06, required = true },
  },
}
