-- The softmax kernels from slowest to fastest: their times, and the telling part of each source.
local lab = require "fplab"

local tr = lab.translate
local ladder = {}

ladder.N = 1000000
ladder.ALL =
  { "one-thread", "tree", "shuffle", "online", "blocks", "vector", "on-chip", "fast", "cpu" }

---The GPU that the times come from: this machine's, or the recording's.
---@return fplab.BenchReport
function ladder.card()
  local report = lab.bench({ kernels = { "copy" }, n = ladder.N, times_only = true }).report
  return report.recorded or report
end

---@class memory_limit.Comparison
---@field view fplab.View the bars of the two rungs and of a copy
---@field gain number how many times as fast the new rung is as the old
---@field copies number the new rung's time, in copies

---@param old string
---@param new string
---@param options? { n: integer?, counts: boolean? } `counts` adds how often the input is read
---@return memory_limit.Comparison
function ladder.compare(old, new, options)
  options = options or {}
  local bench = lab.bench {
    kernels = { old, new },
    mark = new,
    n = options.n or ladder.N,
    times_only = not options.counts,
  }
  local timed = bench.timed
  return {
    view = bench.view,
    gain = timed[old].time_us / timed[new].time_us,
    copies = timed[new].time_us / timed.copy.time_us,
  }
end

---@param find string
---@param note? string
---@return fplab.Mark
local function mark(find, note)
  return { find = find, note = note }
end

-- `measure` and `scale` are the two kernels of the rung `blocks`.
local EXCERPTS = {
  ["one-thread"] = {
    from = "float top",
    to = "/ sum;",
    marks = {
      mark("fmaxf", tr "first read"),
      mark("sum += ", tr "second read"),
      mark("/ sum;", tr "third read"),
    },
  },
  tree = {
    from = "float sum = 0",
    to = "sum = part[0]",
    marks = { mark("sum += ", tr "each thread's share"), mark("part[t] += ", tr "the tree") },
  },
  shuffle = {
    from = "float top",
    to = "/ sum;",
    marks = {
      mark("block_max(", tr "a tree of shuffles"),
      mark("block_sum(", tr "another such tree"),
    },
  },
  online = { from = "Partial p", to = "p.share", marks = { "p.add", "block_merge" } },
  measure = { kernel = "blocks", from = "int first", to = "] = p;", marks = { "p.add", "] = p;" } },
  scale = {
    kernel = "blocks",
    from = "p = merge(",
    to = "p.share",
    marks = { "p = merge(", mark("p.share", tr "reads x again") },
  },
  vector = {
    from = "int first",
    to = "add4(",
    marks = { mark("add4(", tr "four floats at a time") },
  },
  ["on-chip"] = {
    from = "load4(",
    to = "store4(",
    marks = { mark("load4(", tr "the only read"), mark(".sync()", tr "all blocks wait") },
  },
  fast = {
    kernel = "softmax/fast_grid",
    from = "Held<",
    to = "held.store",
    marks = { mark("Held<", tr "reads"), mark("team.merge", tr "waits and merges"), "held.store" },
  },
}

---@param name string one of EXCERPTS
---@return fplab.View
function ladder.source(name)
  local excerpt = EXCERPTS[name]
  return lab.view.code {
    lab.source { excerpt.kernel or name, text_only = true },
    from = excerpt.from,
    to = excerpt.to,
    marks = excerpt.marks,
    around = true,
  }
end

return ladder
