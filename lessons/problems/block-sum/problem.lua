local lab = require "fplab"
local tr, cases, fill = lab.translate, lab.cases, lab.fill

local THREADS = 256

---@param v fplab.CaseValues
---@return integer
local function blocks(v)
  return (v.n + THREADS - 1) // THREADS
end

return lab.problem {
  title = tr "A sum for each block",
  statement = tr [[
    Block `b` has the 256 values from `x[256 * b]` on, or fewer if `x` ends
    first. Put their sum into `sums[b]`. So 300 ones give 256 and 44.

    `n` is from 1 to 5,000. The judge launches just enough blocks of 256
    threads. `sums` starts with no values. Add in float or better. Use
    a tree with no atomics, and keep its working threads together.]],
  signature = "__global__ void block_sums(const float *x, float *sums, int n)",
  shapes = { x = "n", sums = blocks },
  launch = function(v)
    return { grid = blocks(v), block = THREADS }
  end,

  reference = function(v)
    return {
      sums = function(b)
        return v.x:sum(b * THREADS, math.min(THREADS, v.n - b * THREADS))
      end,
    }
  end,
  tolerance = lab.tolerance.roundings(THREADS),
  accuracy = lab.tolerance.sum(THREADS),

  cases = {
    { n = 5, x = { 1.5, -2, 4, 0.25, 8 } },
    cases.lengths("n", 1200, { x = fill.exact(), tolerance = 0 }),
    cases.values({ "x" }, { n = 700 }),
    { n = 5000 },
    { tr "one whole block", n = THREADS, measured = true },
  },
  goals = {
    lab.goals.parallel(),
    lab.goals.count("atomics", {
      label = tr "Atomic operations",
      most = 0,
      hint = tr "Atomics on one place take turns. Add in a tree.",
    }),
    -- A count, and not a share, so that a kernel loses nothing by having few other instructions.
    lab.goals.divergence {
      label = tr "Idle lanes, added up over all instructions",
      percent = false,
      most = 4000,
      measure = function(run)
        return 32 * run.counts.instructions - run.counts.thread_instructions
      end,
    },
    lab.goals.bank_conflicts(),
  },
}
