-- Tables and bars of what the lesson's launches gave.
local cells = require "lib.cells"
local error_bars = require "lib.error_bars"
local lab = require "fplab"
local runs = require "accurate-kernels.runs"

local tr = lab.translate
local pictures = {}

local DIFFERS = tr "≠ marks a total that differs from the first. It ran on the simulator."

---@param totals fplab.Float[]
---@param index integer
---@return string|fplab.StyledCell
local function compared(totals, index)
  local text = totals[index]:show "exact"
  return totals[index]:same(totals[1]) and text or { text .. " ≠", style = "warn" }
end

---Four runs of one sum, with the blocks in another order each time.
---@param with_two_launches boolean
---@return fplab.View
function pictures.orders(with_two_launches)
  local blocks, atomic, fixed = 8, {}, {}
  local rows = lab.list(4, function(seed)
    local total, order = runs.journey_with_atomics(blocks, seed)
    atomic[seed], fixed[seed] = total, runs.journey_in_two_launches(blocks, seed)
    return {
      seed,
      lab.join(order),
      compared(atomic, seed),
      with_two_launches and compared(fixed, seed) or nil,
    }
  end)
  return lab.view.table {
    columns = {
      tr "run",
      tr "order of the blocks",
      "atomicAdd",
      with_two_launches and tr "two launches" or nil,
    },
    rows = rows,
    caption = DIFFERS,
  }
end

---@return fplab.View
function pictures.block_counts()
  local totals = {}
  local rows = lab.list(4, function(index)
    local blocks = 4 * index
    totals[index] = runs.journey_in_two_launches(blocks, 1)
    return { blocks, compared(totals, index) }
  end)
  return lab.view.table {
    columns = { tr "blocks", tr "two launches" },
    rows = rows,
    caption = DIFFERS,
  }
end

---@return fplab.View
function pictures.clocks()
  local results =
    { { tr "plain", runs.clock "plain" }, { tr "compensated", runs.clock "compensated" } }
  return error_bars(results, runs.TICK:exact() * runs.TICKS, 8)
end

local WIDTHS, HEIGHTS = { 1.5, 33, 300, 2 ^ -13 }, { 2, 65, 400, 2 ^ -13 }

---@return fplab.View
function pictures.areas()
  local rows = {}
  for index, area in ipairs(runs.areas(WIDTHS, HEIGHTS)) do
    local width, height = lab.double(WIDTHS[index]), lab.double(HEIGHTS[index])
    local truth, style = width * height, width < 1 and "power" or nil
    local function verdict(product)
      return cells.verdict(product:equals(truth), product, style)
    end
    rows[index] = { width:show(style), height:show(style), verdict(area.late), verdict(area.early) }
  end
  return lab.view.table {
    columns = { "w[i]", "h[i]", "late[i]", "early[i]" },
    rows = rows,
    caption = tr "✓ marks an exact product. It ran on the simulator.",
  }
end

---@param variances { shortcut: fplab.Float, two_pass: fplab.Float, truth: fplab.Float }
---@return fplab.View
function pictures.variances(variances)
  local function bar(label, variance)
    local error = variance:relative_error(variances.truth):abs()
    return {
      label = label,
      value = error,
      figures = { variance:show "5", error:show "percent2" },
      style = "bad",
    }
  end
  return lab.view.bars {
    measure = tr "error (shorter is better)",
    columns = { tr "variance", tr "error" },
    rows = { bar(tr "shortcut", variances.shortcut), bar(tr "two passes", variances.two_pass) },
    max = 1,
    caption = tr("The true variance is about {truth:5}. It ran on the simulator.", variances),
  }
end

---What six lanes store. The last pair's byte is the question.
---@param v fplab.Values
---@return fplab.View
function pictures.packing(v)
  local rows = lab.list(#v.x, function(place)
    local value, byte = lab.double(v.x[place]), v.bytes[(place + 1) // 2]
    local first, hidden = place % 2 == 1, place == #v.x - 1 and not v.revealed
    local scaled = value:exact() / lab.exact(2) ^ v.e
    return {
      place - 1,
      value,
      scaled,
      first and byte % 16 or byte // 16,
      hidden and "?" or first and byte or "",
    }
  end)
  return lab.view.table {
    columns = cells.figure_columns(tr "lane", { "x", tr "÷ scale", tr "code", tr "byte" }),
    rows = rows,
    caption = tr "On the simulator",
  }
end

---The sizes that FP4 holds, with their codes, and where each tie between two of them goes.
---@return fplab.View
function pictures.codes()
  local sizes, codes, ties = { tr "size" }, { tr "code" }, { tr "tie above it" }
  local size = lab.float(0, "e2m1")
  for code = 0, 7 do
    sizes[#sizes + 1], codes[#codes + 1] = size:show(), lab.show(size:bits())
    if code < 7 then
      ties[#ties + 1] = lab.show((size:exact() + size:next():exact()) / 2)
      size = size:next()
    end
  end
  return lab.view.table { columns = codes, rows = { sizes, ties } }
end

return pictures
