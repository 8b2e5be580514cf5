-- Pictures of what the threads of a block share.
local function_code = require "lib.function_code"
local lab = require "fplab"
local runs = require "sharing.runs"
local strips = require "lib.strips"

local tr = lab.translate
local pictures = {}

local LANES, STENCIL_BLOCK, TREE_BLOCK = runs.LANES, runs.STENCIL_BLOCK, runs.TREE_BLOCK

---@param v fplab.Values
---@return fplab.View
function pictures.windows(v)
  local n = #runs.HEIGHTS
  local function near(reach)
    return function(i)
      return math.abs(i - 4) <= reach and "accent bold reverse" or "plain"
    end
  end
  return strips.view {
    strips.indices("i", n),
    strips.of("x", runs.HEIGHTS, not v.revealed and near(1) or nil),
    v.revealed and strips.of(tr "reads", runs.reads(v.radius), "warn")
      or strips.of("y", runs.on_heights("peaks", STENCIL_BLOCK), near(0)),
    caption = tr "On the simulator",
  }
end

---@return fplab.View
function pictures.halos()
  local n, size = #runs.HEIGHTS, STENCIL_BLOCK + 2
  local tiles = runs.on_heights("show_tiles", size)
  -- Column 0 is the place before the array.
  local rows = lab.list(n // STENCIL_BLOCK, function(number)
    local block = number - 1
    return {
      label = tr("tile {block}", { block = block }),
      count = n + 2,
      cell = function(column)
        local k = column - block * STENCIL_BLOCK
        local value = k >= 0 and k < size and lab.show(tiles[block * size + k + 1]) or ""
        if k == 0 or k == size - 1 then
          return "*" .. value, "warn"
        end
        return value, "good"
      end,
    }
  end)
  return strips.view {
    cell_width = 6,
    caption = tr "* marks the halo.   On the simulator",
    strips.of("x", { "", table.unpack(runs.HEIGHTS) }),
    table.unpack(rows),
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.filling(v)
  return v.stage == 1 and function_code("halos.cu", "void fetch", { { find = "for (int k" } })
    or function_code("halos.cu", "void peaks")
end

---@param v fplab.Values
---@return fplab.View
function pictures.trees(v)
  local threads = 2 * LANES
  ---@type strips.Picture
  local picture = {
    cell_width = 1,
    group = LANES,
    title = v.stage == 1 and "if (t % (2 * d) == 0)" or "if (t < d)",
    caption = tr "■ is a thread that works. The line separates two warps.   On the simulator",
  }
  for round, marks in ipairs(runs.workers(v.stage == 1 and "apart" or "together", threads)) do
    picture[round] = {
      label = "d = " .. (v.stage == 1 and 1 << round - 1 or threads >> round),
      count = threads,
      cell = function(t)
        return marks[t + 1] == 1 and "■" or "·", marks[t + 1] == 1 and "accent" or "dim"
      end,
    }
  end
  return strips.view(picture)
end

---@param v fplab.Values
---@return fplab.View
function pictures.busy_warps(v)
  local function row(way, label)
    local total = 0
    for _, marks in ipairs(runs.workers(way, v.threads)) do
      total = total + runs.busy_warps(marks)
    end
    return { label = label, value = total }
  end
  return lab.view.bars {
    measure = tr "warps with work, in all rounds (fewer is better)",
    rows = { row("apart", "t % (2 * d) == 0"), row("together", "t < d") },
    caption = tr("One block of {threads} threads, on the simulator", v),
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.block_code(v)
  return v.stage == 1 and function_code("maxima.cu", "float block_max")
    or function_code("maxima.cu", "void each_block", { { find = "block_max(i" } })
end

---@return fplab.View
function pictures.spares()
  local right = runs.block_maxima(-math.huge)
  local function tops(label, maxima)
    return {
      label = label,
      count = #maxima * TREE_BLOCK,
      cell = function(i)
        local block = i // TREE_BLOCK + 1
        local good = maxima[block] == right[block]
        return i % TREE_BLOCK == 0 and (good and "✓" or "✗") .. lab.show(maxima[block]) or "",
          good and "good" or "bad bold"
      end,
    }
  end
  return strips.view {
    strips.of("x", runs.FROSTS),
    tops(tr "tops, with 0", runs.block_maxima(0)),
    tops(tr "tops, with -inf", right),
    group = TREE_BLOCK,
    caption = tr "The lines separate the blocks.   On the simulator",
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.warps(v)
  if v.stage == 1 and not v.revealed then
    return function_code("maxima.cu", "void each_row")
  end
  local warps = v.threads // LANES
  return lab.view.table {
    columns = lab.list(warps + 1, function(n)
      local first = (n - 2) * LANES
      return n == 1 and "threadIdx.x"
        or tr("{first} to {last}", { first = first, last = first + LANES - 1 })
    end),
    rows = lab.list(v.block + 1, function(number)
      local block = number - 1
      local known = block < v.block or v.revealed
      return lab.list(warps + 1, function(n)
        local row = v.rows[block * v.threads + (n - 2) * LANES + 1]
        return n == 1 and tr("block {block}", { block = block })
          or known and tr("row {row}", { row = row })
          or "?"
      end)
    end),
    caption = tr "On the simulator",
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.many_blocks(v)
  return v.stage == 1 and function_code("maxima.cu", "void brightest", { { find = "(int)ours" } })
    or function_code("maxima.cu", "void solve", { { find = "cudaMemset" } })
end

---@param v fplab.Values
---@return fplab.View
function pictures.atomics(v)
  return lab.view.bars {
    measure = tr "atomic operations (fewer is better)",
    rows = {
      { label = tr "one for each pixel", value = runs.atomics("one_atomic_each", v.n) },
      { label = tr "one for each block", value = v.atomics },
    },
    caption = tr "On the simulator",
  }
end

return pictures
