-- Pictures of counting, and of running maxima.
local c_code = require "lib.c_code"
local function_code = require "lib.function_code"
local lab = require "fplab"
local runs = require "histograms-and-scans.runs"
local strips = require "lib.strips"

local tr = lab.translate
local pictures = {}

---@param v fplab.Values
---@return fplab.View
function pictures.bins(v)
  local fair = runs.dice("in_global", 0)
  local function row(label, run)
    return strips.of(label, run.buffers.counts.values)
  end
  local picture = {
    strips.indices(tr "bin", runs.SIDES),
    row(tr "a fair die", fair),
    v.revealed and row(tr "always the same", runs.dice("in_global", runs.SIDES - 1)) or nil,
    cell_width = 7,
    caption = tr "Each count is also the number of updates of that bin.   On the simulator",
  }
  return lab.view.stack {
    function_code("dice.cu", "void in_global"),
    strips.view(picture),
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.private(v)
  local marks = v.stage == 1
      and { { find = "ours[t] = 0", note = tr "clear" }, { find = "&ours[", note = tr "count" } }
    or { { find = "ours[t]);", note = tr "merge" } }
  return function_code("dice.cu", "void in_shared", marks)
end

---@param v fplab.Values
---@return fplab.View
function pictures.updates(v)
  return lab.view.bars {
    measure = tr "updates of global memory (fewer is better)",
    rows = {
      { label = tr "one histogram", value = runs.dice("in_global", 0).counts.atomics },
      { label = tr "private copies", value = v.merged },
    },
    caption = lab.ran_on(v.run),
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.rounds(v)
  ---@type strips.Picture
  local picture = {
    strips.indices("t", #runs.SCORES),
    strips.of("x", runs.SCORES),
    caption = tr "* marks a value that changed in this round.   On the simulator",
  }
  for round = 1, v.revealed and 4 or v.stage - 1 do
    local d = 1 << round - 1
    local before, after = runs.rounds(d), runs.rounds(2 * d)
    picture[#picture + 1] = {
      label = "d = " .. d,
      count = #after,
      cell = function(t)
        local changed = after[t + 1] ~= before[t + 1]
        return (changed and "*" or "") .. after[t + 1], changed and "accent bold" or "plain"
      end,
    }
  end
  if v.stage == 1 and not v.revealed then
    picture[3], picture.caption =
      strips.of("y", runs.rounds(#runs.SCORES), "good"), tr "On the simulator"
  end
  return strips.view(picture)
end

---@return fplab.View
function pictures.scan_code()
  return lab.view.code {
    lab.source "records.cu",
    from = "s[t] = mine",
    to = "}",
    numbers = false,
    marks = {
      { find = "int left", note = tr "all read" },
      { find = "s[t], left", note = tr "all write" },
    },
  }
end

---@return fplab.View
function pictures.race()
  local run = runs.one_barrier()
  return lab.view.stack {
    lab.view.code { run, from = "d < blockDim.x", to = "}" },
    lab.view.result { run, brief = true },
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.three_launches(v)
  local arrays = v.arrays
  local function at_the_ends(label, values)
    return {
      label = label,
      count = #runs.SCORES,
      cell = function(i)
        return i % v.threads == v.threads - 1 and values[i // v.threads + 1] or "", "accent bold"
      end,
    }
  end
  ---@type strips.Picture
  local picture = {
    strips.indices("i", #runs.SCORES),
    strips.of("x", runs.SCORES),
    strips.of(tr "1: each part", arrays.y),
    at_the_ends(tr "1: its last value", arrays.tops),
    group = v.threads,
    caption = tr "The lines separate the blocks.   On the simulator",
  }
  if v.stage > 1 or v.revealed then
    picture[5] = at_the_ends(tr "2: those, scanned", arrays.scanned)
  end
  picture[6] = v.revealed and strips.of(tr "3: the result", arrays.result, "good") or nil
  return strips.view(picture)
end

---@return fplab.View
function pictures.scratch()
  return c_code {
    "int *tops;",
    "cudaMalloc(&tops, blocks * sizeof(int));",
    "first<<<blocks, 256>>>(x, y, tops, n);",
    "second<<<1, 256>>>(tops, blocks);",
    "third<<<blocks, 256>>>(y, tops, n);",
    "cudaFree(tops);",
  }
end

return pictures
