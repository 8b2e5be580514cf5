-- What the lesson's launches read, as maps and as bars.
local lab = require "fplab"
local runs = require "products.runs"

local tr = lab.translate
local pictures = {}

local ROWS_SHOWN = 4

---@return fplab.View
function pictures.fusion()
  local apart = runs.difference_sectors "subtract" + runs.difference_sectors "add_up"
  return lab.view.bars {
    measure = tr "sectors read and written (fewer is better)",
    rows = {
      { label = tr "two kernels", value = apart, style = "bad" },
      { label = tr "fused", value = runs.difference_sectors "fused", style = "good" },
    },
    caption = tr("The simulator counted these for {n:,} pixels.", { n = runs.PIXELS }),
  }
end

---The first rows of a matrix, with the elements that the first warp reads in one turn.
---@param sharers integer threads for each row
---@param turn integer
---@return fplab.View
function pictures.warp_reads(sharers, turn)
  local turns = runs.turns_of_first_warp(sharers)
  local title = tr("the first {shown} rows, in turn {turn}", { shown = ROWS_SHOWN, turn = turn })
  return lab.view.canvas {
    width = 76,
    height = ROWS_SHOWN + 2,
    caption = tr "■ read by the first warp   · not read   Each group of 8 is a sector.",
    draw = function(c)
      c:box(1, 1, 75, ROWS_SHOWN + 2, "dim", title)
      for i = 0, ROWS_SHOWN * runs.COLUMNS - 1 do
        local column, read = i % runs.COLUMNS, turns[i + 1] == turn
        local x, y = 3 + column + column // runs.SECTOR, 2 + i // runs.COLUMNS
        c:text(x, y, read and "■" or "·", read and "accent bold" or "dim")
      end
    end,
  }
end

---@return fplab.View
function pictures.row_sectors()
  local function bar(entry, label, style)
    return { label = label, value = runs.mismatch_sectors(entry), style = style }
  end
  return lab.view.bars {
    measure = tr "sectors asked for (fewer is better)",
    rows = {
      bar("by_thread", tr "a thread for each row", "bad"),
      bar("by_warp", tr "a warp for each row", "good"),
    },
    caption = tr("The simulator counted these for {ROWS} rows of {COLUMNS} floats.", runs),
  }
end

---The three matrices of a product, with the reads of each input and the outputs being made.
---@param walk products.Walk
---@return fplab.View
function pictures.product(walk)
  local buffers, size = runs.product(walk).buffers, walk.size
  local width = 3 * size + 2
  return lab.view.canvas {
    width = 76,
    height = size + 2,
    caption = tr "A digit counts the reads from global memory. ■ is a result being made.",
    draw = function(c)
      for index, name in ipairs { "a", "b", "c" } do
        local left = 1 + (index - 1) * (width + 5)
        c:box(left, 1, width, size + 2, "dim", name)
        c:text(left + width + 2, size // 2 + 1, ({ "×", "=", "" })[index])
        for i, count in ipairs(buffers[name].values) do
          local x, y = left + 2 + (i - 1) % size * 3, 2 + (i - 1) // size
          local mark = name == "c" and "■" or count
          c:text(x, y, count > 0 and mark or "·", count > 0 and "bold series" .. index or "dim")
        end
      end
    end,
  }
end

---@param size integer
---@return fplab.View
function pictures.reads_by_width(size)
  local rows = lab.map({ 1, 2, 4, 8, 16 }, function(tile)
    return {
      label = tile == 1 and tr "no tiles" or tr("tiles {tile} wide", { tile = tile }),
      value = runs.reads_of_each(size, tile),
    }
  end)
  return lab.view.bars {
    measure = tr "reads of each element (fewer is better)",
    rows = rows,
    caption = tr("Counted on the simulator, for matrices of {size} × {size}.", { size = size }),
  }
end

return pictures
