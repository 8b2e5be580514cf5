local lab = require "fplab"
local softmax_rows = require "lib.softmax_rows"

local tr = lab.translate

return softmax_rows.problem(
  tr "Softmax, with a block for each row",
  tr [[
    Write `softmax`. In each row, it makes each `y[i]` into
    `exp(x[i] - m) / s`. Here `m` is the row's maximum, and `s` is the
    sum of `exp(x[j] - m)` over the row. For the row 2, 1, 0, y is
    about 0.665, 0.245, 0.090.

    Row `r` starts at `x[r * n]`, and `n` is from 1 to 20,000. The
    launch has one block of 256 threads for each row. `y` starts
    with no values. A score is any finite float, or -inf, which
    gives 0. A row of only -inf gives NaN. Each result may have the
    rounding errors of `expf` and of a float sum.]],
  { lab.goals.parallel(), lab.goals.coalesced() }
)
