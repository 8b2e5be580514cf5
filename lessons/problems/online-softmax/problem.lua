local lab = require "fplab"
local softmax_rows = require "lib.softmax_rows"

local tr = lab.translate

return softmax_rows.problem(
  tr "Online softmax",
  tr [[
    Write `softmax`, which puts the softmax of each row of `x` into
    `y`. For the row 2, 1, 0, y is about 0.665, 0.245, 0.090. You may
    read global memory only twice for each score, and that includes
    any reads of `y`.

    Row `r` starts at `x[r * n]`, and `n` is from 1 to 20,000. The
    launch has one block of 256 threads for each row. `y` starts
    with no values. A score is any finite float, or -inf, which
    gives 0. A row of only -inf gives NaN. Each result may have the
    rounding errors of `expf` and of a float sum.]],
  {
    lab.goals.reads {
      most = 2.1,
      required = true,
      hint = tr "Find the maximum and the sum in one loop, and write the results in a second.",
    },
    lab.goals.parallel(),
    lab.goals.coalesced(),
  }
)
