-- Pictures of an array in memory, and of the threads that touch it.
local drawing = require "lib.drawing"
local lab = require "fplab"
local runs = require "grids.runs"

local tr = lab.translate
local arrays = {}

arrays.SECTOR_ELEMENTS = 8

---Blocks laid along an array: the first alone, and the rest once the answer is showing.
---@param v fplab.Values
---@return fplab.View
function arrays.covering(v)
  local width, frames_each = 18, 4
  local last = 1 + v.n * width // v.threads
  return lab.view.canvas {
    width = 76,
    height = 7,
    frames = v.revealed and frames_each * v.blocks or 1,
    draw = function(c, frame)
      c:box(1, 1, last, 3, "series1", tr("an array of {n:,} elements", v))
      c:fill(2, 2, last - 2, 1, "series1", "░")
      for block = 0, (frame - 1) // frames_each do
        local x, first = 1 + block * width, block * v.threads
        local range = { block = block, first = first, last = first + v.threads - 1 }
        c:box(x, 4, width + 1, 3, "series2", tr("block {block}", range))
        c:text(x + width // 2, 5, tr("i = {first} to {last}", range), "plain", "centre")
        if range.last >= v.n then
          c:text(x + width, 7, tr("{spare} spare threads ↑", v), "warn bold", "right")
        end
      end
    end,
  }
end

---Threads that write past the end of an array, and what was found.
---@param v fplab.Values
---@return fplab.View
function arrays.overrun(v)
  local edge = 2 * v.n + 2
  return lab.view.stack {
    lab.view.canvas {
      width = 76,
      height = 3,
      frames = v.n + v.spare,
      caption = tr "■ a write inside the array   ✗ a write past its end",
      draw = function(c, frame)
        c:box(1, 1, edge, 3, "dim", "y")
        c:box(edge, 1, 77 - edge, 3, "dim", tr "other memory")
        c:text(3, 2, ("■"):rep(math.min(frame, v.n), " "), "good")
        c:text(edge + 1, 2, ("✗ "):rep(frame - v.n), "bad bold")
      end,
    },
    lab.view.result { runs.unchecked(v.n, v.threads), brief = true },
  }
end

---The sectors that are moved when four threads read elements that lie `apart`.
---@param apart integer
---@return fplab.View
function arrays.sectors(apart)
  local size, count = arrays.SECTOR_ELEMENTS, 4
  local width = 2 * size + 2
  return lab.view.canvas {
    width = 76,
    height = 4,
    caption = tr "■ an element that a thread reads   · one that no thread reads",
    draw = function(c)
      local last = (count - 1) * apart // size
      for sector = 0, count - 1 do
        local x, moved = 1 + sector * width, sector <= last
        c:box(x, 1, width + 1, 3, moved and "accent" or "dim", tr("sector {n}", { n = sector }))
        c:text(x + width // 2, 4, moved and tr "moved" or "", "accent bold", "centre")
        for place = 0, size - 1 do
          local i = sector * size + place
          local read = i % apart == 0 and i // apart < count
          c:text(x + 2 + 2 * place, 2, read and "■" or "·", read and "series1" or "dim")
        end
      end
    end,
  }
end

---An array with each element's thread, and marks under those written in one turn of the loop.
---@param c fplab.Pen
---@param top integer
---@param title string
---@param run fplab.Launched
---@param turn integer
local function draw_owners(c, top, title, run, turn)
  local owners, taken = run.buffers.owner.values, {}
  c:box(1, top, 3 * #owners + 2, 3, "dim", title)
  for index, owner in ipairs(owners) do
    taken[owner] = (taken[owner] or 0) + 1
    local style, now = "series" .. owner % 4 + 1, taken[owner] == turn
    if now then
      drawing.span(c, 3 * index - 1, top + 1, 3, lab.show(owner), style)
      c:text(3 * index, top + 2, "▲", style)
    else
      c:text(3 * index, top + 1, owner, style)
    end
  end
end

---@param v fplab.Values
---@return fplab.View
function arrays.partitions(v)
  local launch = { block = v.threads }
  local in_blocks, cyclic =
    runs.share_out("in_blocks", v.n, launch), runs.share_out("cyclic", v.n, launch)
  return lab.view.canvas {
    width = 76,
    height = 6,
    caption = tr("Each digit is the element's thread. ▲ marks turn {turn}.   {place}", {
      turn = v.turn,
      place = lab.ran_on(cyclic),
    }),
    draw = function(c)
      draw_owners(c, 1, tr "block partitioning", in_blocks, v.turn)
      draw_owners(c, 4, tr "cyclic partitioning", cyclic, v.turn)
    end,
  }
end

---The sectors that each partitioning asks for on a larger array.
---@return fplab.View
function arrays.sector_counts()
  local large = { n = 4096, threads = 256 }
  local function bar(way, label, style)
    local run = runs.share_out(way, large.n, { block = large.threads, device = "sim" })
    return { label = label, value = run.counts.store_sectors, style = style }
  end
  return lab.view.bars {
    measure = tr "sectors asked for (fewer is better)",
    rows = { bar("in_blocks", tr "block", "bad"), bar("cyclic", tr "cyclic", "good") },
    caption = tr(
      "The simulator counted these while {threads} threads wrote {n:,} elements.",
      large
    ),
  }
end

return arrays
