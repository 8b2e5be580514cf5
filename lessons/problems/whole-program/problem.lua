local lab = require "fplab"
local tr, cases = lab.translate, lab.cases

local LARGEST_BLOCK, FLOAT_BYTES = 1024, 4

---@param v fplab.CaseValues
---@param of fun(x: number): number
---@return string
local function lines(v, of)
  local list = lab.list(v.n, function(i)
    return ("%.9g\n"):format(of(v.x[i - 1]))
  end)
  return table.concat(list)
end

return lab.problem {
  title = tr "A whole program",
  statement = tr [[
    Read the integers `n` and `threads` with `scanf`, and then `n` floats.
    Square the floats in a kernel, with `threads` as the block size. Print
    only the squares, one on each line, with `%g` or more digits.
    The input `3 64 1.5 -2 4` gives the lines 2.25, 4 and 16.

    `n` is from 1 to 5,000. `threads` may be more than a GPU allows. If
    the launch fails, end with status 1. Free the device's memory.]],
  signature = "int main()",
  given = "int n, int threads, const float *x",
  shapes = { x = "n" },
  stdin = function(v)
    return ("%d %d\n"):format(v.n, v.threads) .. lines(v, function(x)
      return x
    end)
  end,

  reference = function(v)
    if v.threads > LARGEST_BLOCK then
      return { status = 1 }
    end
    return {
      printed = lines(v, function(x)
        return x * x
      end),
    }
  end,
  tolerance = 6e-6, -- %g prints six digits, and so may be off by 5e-6.

  cases = {
    { n = 3, threads = 64, x = { 1.5, -2, 4 } },
    { n = 1, threads = 1 },
    { n = 64, threads = 32, x = lab.fill.spread(-20, 20) },
    { n = cases.odd(1025, 1099), threads = LARGEST_BLOCK },
    { n = 5000, threads = cases.odd(33, 99), measured = true },
    {
      tr "blocks that are too large",
      n = 5,
      threads = 2 * LARGEST_BLOCK,
      allows = "failed-launch",
      hint = tr "No GPU can launch blocks of this size. cudaGetLastError() tells you that a launch failed.",
    },
  },
  goals = {
    lab.goals.custom {
      name = "on-the-device",
      label = tr "Floats that kernels write, for each result",
      least = 1,
      required = true,
      measure = function(run, v)
        return run.work.stored / (FLOAT_BYTES * v.n)
      end,
      hint = tr "A kernel must work out the squares.",
    },
    lab.goals.parallel(),
    lab.goals.count("leaks", {
      label = tr "Arrays that are never freed",
      most = 0,
      hint = tr "Give each array on the device back with cudaFree.",
    }),
  },
}
