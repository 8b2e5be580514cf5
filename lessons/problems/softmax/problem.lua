local lab = require "fplab"

local tr, cases, fill = lab.translate, lab.cases, lab.fill

return lab.problem {
  title = tr "Softmax of a million values",
  statement = tr [[
    Write `solve`, which puts the softmax of the `n` floats in `x` into `y`.
    For x = 2, 1, 0, y is about 0.665, 0.245, 0.090. A score is any finite
    float, or -inf, which gives 0. If all are -inf, every result is NaN.

    The pointers are to the device's memory. `n` is from 1 to 1,000,000, and
    `y` starts with no values. Work in float or better, and share each pass
    over `x` among many blocks. On a GPU, a million values are timed.]],
  signature = "void solve(const float *x, float *y, int n)",
  shapes = { x = "n", y = "n" },

  reference = function(v)
    return { y = lab.expect.softmax(v.x) }
  end,

  cases = {
    { n = 3, x = { 2, 1, 0 } },
    cases.lengths("n", 5000, { x = fill.uniform(-2, 2) }),
    cases.softmax { n = cases.odd(1101, 1299) },
    cases.late_peak { n = cases.odd(4099, 4999) },
    {
      tr "a long array",
      n = 1000000,
      x = fill.edited(fill.uniform(-2, 2), function(x)
        -- A maximum of only the first 256 blocks of 256 must overflow.
        for i = 0, 256 * 256 - 1 do
          x[i] = x[i] - 200
        end
        x[#x - 1] = 12
      end),
    },
    { tr "a million values", n = 1000000, timed = true },
  },
  goals = {
    -- One pass by a single block of 1,024 threads measures 0.00049.
    lab.goals.parallel {
      most = 0.00045,
      hint = tr "Some thread does too much. Use many blocks for each pass over x, and let a whole block join their results.",
    },
    lab.goals.coalesced(),
  },
  hint = cases.softmax_hint,
  beside = { "fast", "copy" },
}
