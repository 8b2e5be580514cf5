local lab = require "fplab"
local tr, cases = lab.translate, lab.cases

local BINS, COUNT_BYTES = 256, 4

return lab.problem {
  title = tr "Count the bytes",
  statement = tr [[
    Write `solve`, which makes each of the 256 `counts[b]` the number of
    bytes in `x` that equal `b`. The bytes 2, 0, 2 give 1, 0, 2, 0, 0, ...

    Both arrays are on the device. `n` is from 1 to 1,000,000. `counts`
    starts with no values. With 200,000 bytes, update global memory at
    most once for every two of them.]],
  signature = "void solve(const unsigned char *x, int *counts, int n)",
  shapes = { x = "n", counts = BINS },

  reference = function(v)
    local x, counts = v.x, lab.list(BINS, function()
      return 0
    end)
    for i = 0, v.n - 1 do
      local bin = x[i] + 1
      counts[bin] = counts[bin] + 1
    end
    return { counts = counts }
  end,

  defaults = { x = lab.fill.uniform(0, BINS - 1) },
  cases = {
    { n = 6, x = { 2, 0, 2, 255, 2, 128 } },
    cases.lengths("n", 5000),
    { tr "bytes that are all the same", n = 70000, x = 255 },
    { tr "a long array", n = 200000, measured = true },
    { tr "a million bytes", n = 1000000 },
    { tr "a million bytes", n = 1000000, timed = true },
  },
  goals = {
    lab.goals.parallel(),
    lab.goals.custom {
      name = "private",
      label = tr "Updates of global memory for each byte",
      most = 0.5,
      measure = function(run, v)
        return run.work.stored / COUNT_BYTES / v.n
      end,
      hint = tr "Count in shared memory, and add each block's counts to the global ones once. A block must count far more than 256 bytes, so launch few blocks.",
    },
  },
}
