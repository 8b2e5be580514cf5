local lab = require "fplab"
local tr, cases = lab.translate, lab.cases

return lab.problem {
  title = tr "Repair a softmax on one thread",
  statement = tr [[
    One thread puts the softmax of the `n` floats in `x` into `y`. A score may be
    any finite float, or -inf, which gives 0.]],
  signature = "__global__ void softmax(const float *x, float *y, int n)",
  starter = "shift_from_zero.cu",
  solution = "shift_from_infinity.cu",
  shapes = { x = "n", y = "n" },
  launch = {},

  reference = function(v)
    return { y = lab.expect.softmax(v.x) }
  end,

  cases = {
    { n = 3, x = { 1, 2.5, -1 } },
    cases.softmax { n = 8 },
    cases.lengths("n", 1200, { x = lab.fill.uniform(-2, 2) }),
    cases.late_peak { n = 5000 },
  },
}
