local lab = require "fplab"
local products = require "lib.products"
local sum_limits = require "lib.sum_limits"

local tr, cases, fill = lab.translate, lab.cases, lab.fill

return lab.problem {
  title = tr "A dot product",
  statement = tr [[
    Write `solve`, which puts the sum of all `a[i] * b[i]` into
    `*result`. For a = 1, 2, 3 and b = 4, 0.5, -1, that is 2.

    The pointers are to the device's memory, and you make the
    launches. `n` is from 1 to 1,000,000. `*result` starts with no
    value. You may add in any order, in float or better. Do not
    store the products in an array.]],
  signature = "void solve(const float *a, const float *b, float *result, int n)",
  shapes = { a = "n", b = "n", result = 1 },

  reference = function(v)
    return {
      result = function()
        return products.dot(v.a, 0, v.b, v.n)
      end,
    }
  end,
  tolerance = sum_limits.tolerance("n", 1),
  accuracy = sum_limits.accuracy("n", 1),

  cases = {
    { n = 3, a = { 1, 2, 3 }, b = { 4, 0.5, -1 } },
    cases.lengths("n", 5000, { a = fill.exact(), b = fill.exact(), tolerance = 0 }),
    { tr "fractions of both signs", n = cases.odd(101, 199) },
    cases.values({ "a", "b" }, { n = cases.odd(301, 499) }),
    {
      tr "a long array",
      n = 1000000,
      a = fill.exact(),
      b = { 1, -1, -1 },
      tolerance = 0,
    },
    { tr "a million values", n = 1000000, timed = true },
  },
  goals = {
    lab.goals.parallel(),
    lab.goals.coalesced(),
    lab.goals.custom {
      name = "fused",
      label = tr "Global writes for each product",
      most = 0.25,
      measure = function(run)
        return 2 * run.work.stored / run.input_bytes
      end,
      hint = tr "An atomic counts as a write too. Add the products up within each warp or block, and write only those sums.",
    },
  },
}
