-- Pictures of work as it goes on in time.
local drawing = require "lib.drawing"
local lab = require "fplab"
local models = require "parallel-machines.models"

local tr = lab.translate
local timelines = {}

local ACROSS, TICKS_A_FRAME = 32, 4

---@param c fplab.Pen
---@param x integer
---@param count integer how many items to draw, row after row
---@param style string
---@param glyph string
local function draw_items(c, x, count, style, glyph)
  if count >= ACROSS then
    c:fill(x, 2, ACROSS, count // ACROSS, style, glyph)
  end
  if count % ACROSS > 0 then
    c:fill(x, 2 + count // ACROSS, count % ACROSS, 1, style, glyph)
  end
end

---@param c fplab.Pen
---@param x integer
---@param title string
---@param chip parallel_machines.Chip
---@param items integer
---@param now integer in ticks
---@param style string
local function draw_pile(c, x, title, chip, items, now, style)
  local done = math.min(items, now // chip.ticks * chip.workers)
  c:box(x, 1, ACROSS + 4, 10, "dim", title)
  draw_items(c, x + 2, items, "dim", "·")
  draw_items(c, x + 2, done, style, "■")
  if done == items then
    c:text(x + 2, 10, " " .. tr("finished at tick {finish}", chip) .. " ", style .. " bold")
  elseif now > 0 then
    c:text(x + 2, 10, " " .. tr("tick {now}", { now = now }) .. " ", "dim")
  end
end

---Two chips at their piles, which they work through once the answer is showing.
---@param v fplab.Values
---@return fplab.View
function timelines.piles(v)
  return lab.view.canvas {
    width = 74,
    height = 10,
    frames = v.revealed and math.ceil(math.max(v.cpu.finish, v.gpu.finish) / TICKS_A_FRAME) + 1
      or 1,
    caption = tr "· an item that waits   ■ a finished item",
    draw = function(c, frame)
      local now = TICKS_A_FRAME * (frame - 1)
      draw_pile(c, 1, tr("CPU: {workers} quick workers", v.cpu), v.cpu, v.items, now, "series1")
      draw_pile(c, 39, tr("GPU: {workers} slow workers", v.gpu), v.gpu, v.items, now, "series2")
    end,
  }
end

---@param v fplab.Values
---@return fplab.View
function timelines.workers(v)
  local jobs, finish = models.schedule(v.work, v.workers)
  local labels = lab.list(models.MOST_WORKERS, function(n)
    return tr("worker {n}", { n = n })
  end)
  local left = drawing.margin(labels)
  return lab.view.canvas {
    width = 76,
    height = #labels + 1,
    caption = tr(
      "Time runs to the right, and · is an idle tick. The work takes {finish} ticks.",
      {
        finish = finish,
      }
    ),
    draw = function(c)
      for worker, label in ipairs(labels) do
        c:text(1, worker, label, worker <= v.workers and "bold" or "rule")
        c:fill(left, worker, worker <= v.workers and finish or 0, 1, "rule", "·")
      end
      for index, job in ipairs(jobs) do
        local style = "series" .. (v.work == "tasks" and index or (index - 1) % 2 + 1)
        drawing.span(c, left + job.start, job.worker, job.length, job.name, style)
      end
      c:arrow(left, c.height, left + finish - 1, c.height, "dim")
    end,
  }
end

local SIDE_STYLES = { ["if"] = "series2", ["else"] = "series3" }

---Which lanes run each line of an `if`.
---@param v fplab.Values
---@return fplab.View
function timelines.branches(v)
  local left = 31
  return lab.view.canvas {
    width = 76,
    height = #v.lines + 1,
    caption = tr("■ a lane that works   · an idle lane   The warp takes {turns} turns.", v),
    draw = function(c)
      c:text(left - 4, 1, tr "turn", "dim", "right")
      c:text(left, 1, tr "lane 0", "dim")
      c:text(left + models.WARP - 1, 1, models.WARP - 1, "dim", "right")
      for index, line in ipairs(v.lines) do
        local y = index + 1
        c:text(1, y, line.code, line.side and line.count == 0 and "dim" or "code")
        if line.count > 0 then
          c:text(left - 4, y, line.turn, "plain", "right")
          c:fill(left, y, models.WARP, 1, "rule", "·")
          c:fill(left + line.first, y, line.count, 1, SIDE_STYLES[line.side] or "series1", "■")
        end
      end
    end,
  }
end

local TICKS_SHOWN = 60
timelines.MOST_WARPS = 8

---Warps that take turns on one SM.
---@param v fplab.Values
---@return fplab.View
function timelines.warps(v)
  local period = math.max(v.work + v.wait, v.work * v.warps)
  local labels = lab.list(timelines.MOST_WARPS, function(n)
    return tr("warp {n}", { n = n })
  end)
  local whole = tr "the SM"
  local left = drawing.margin { whole, table.unpack(labels) }
  return lab.view.canvas {
    width = 76,
    height = #labels + 1,
    caption = tr(
      "█ computes   ─ waits for memory   The SM is busy {busy:percent} of the time.",
      {
        busy = v.work * v.warps / period,
      }
    ),
    draw = function(c)
      c:text(1, 1, whole, "bold")
      c:fill(left, 1, TICKS_SHOWN, 1, "rule", "·")
      for warp, label in ipairs(labels) do
        c:text(1, 1 + warp, label, warp <= v.warps and "plain" or "rule")
      end
      for warp = 1, v.warps do
        for start = v.work * (warp - 1), TICKS_SHOWN - v.work, period do
          local wait = math.min(v.wait, TICKS_SHOWN - start - v.work)
          c:fill(left + start, 1, v.work, 1, "good")
          c:fill(left + start, 1 + warp, v.work, 1, "series1")
          c:fill(left + start + v.work, 1 + warp, wait, 1, "rule", "─")
        end
      end
    end,
  }
end

---The time of a job on the CPU, and on the GPU with its two copies.
---@param v fplab.Values
---@return fplab.View
function timelines.trip(v)
  local time = v.time
  local scale = 56 / math.max(time.cpu, time.gpu)
  local copy, computing = math.floor(time.copy * scale + 0.5), math.ceil(time.computing * scale)
  local cpu, gpu = tr "CPU", tr "GPU"
  local left = drawing.margin { cpu, gpu }
  return lab.view.canvas {
    width = 74,
    height = 3,
    title = tr "Time for the whole job, in this model (shorter is better)",
    caption = tr "█ computing   ░ copying over the link",
    draw = function(c)
      c:text(1, 1, cpu)
      c:fill(left, 1, time.cpu * scale, 1, "series1")
      c:text(c.width, 1, lab.show(time.cpu, "duration"), "bold", "right")
      c:text(1, 3, gpu)
      c:fill(left, 3, 2 * copy + computing, 1, "accent", "░")
      c:fill(left + copy, 3, computing, 1, "series2")
      c:text(c.width, 3, lab.show(time.gpu, "duration"), "bold", "right")
    end,
  }
end

return timelines
