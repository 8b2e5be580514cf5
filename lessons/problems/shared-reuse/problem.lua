local lab = require "fplab"
local tr, cases = lab.translate, lab.cases

local THREADS = 128

return lab.problem {
  title = tr "Use shared memory twice",
  statement = tr [[
    One block of 128 threads puts the softmax of the `n` floats in `x` into `y`.
    It has one float of dynamic shared memory for each thread. Remove the race,
    and keep the threads working together.]],
  signature = "__global__ void softmax(const float *x, float *y, int n)",
  starter = "reuse.cu",
  solution = "reuse_safe.cu",
  shapes = { x = "n", y = "n" },
  launch = { block = THREADS, shared = 4 * THREADS },

  reference = function(v)
    return { y = lab.expect.softmax(v.x) }
  end,

  cases = { cases.softmax { n = 300 }, cases.lengths("n", 5000), cases.late_peak { n = 13001 } },
  goals = { lab.goals.parallel { required = true } },
}
