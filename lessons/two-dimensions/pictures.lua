-- Pictures of matrices, and of the memory that a warp touches in them.
local lab = require "fplab"
local runs = require "two-dimensions.runs"
local strips = require "lib.strips"

local tr = lab.translate
local pictures = {}

local LANES, BANKS, SECTOR = runs.LANES, 32, 8

---@return fplab.View
function pictures.rows_in_memory()
  local rows, columns = 3, 4
  local a = runs.products(rows, columns, { columns, rows }).buffers.a.values
  local function style(i)
    return i == 9 and "accent bold reverse" or "series" .. i // columns + 1
  end
  return lab.view.stack {
    strips.matrix(rows, columns, function(row, column)
      return a[row * columns + column + 1], style(row * columns + column)
    end, { title = tr "A multiplication table, as we write it" }),
    strips.view {
      strips.indices(tr "index", #a),
      strips.of("a", a, style),
      group = columns,
      title = tr "The same table in memory",
      caption = tr "The lines separate the rows.   On the simulator",
    },
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.covering(v)
  local rows, columns, wide, high = 5, 10, 4, 3
  local run = runs.products(rows, columns, { wide, high })
  if v.stage == 1 then
    return lab.view.code { run, from = "void products", to = "}", numbers = false }
  end
  local across, down = runs.blocks_for(columns, wide), runs.blocks_for(rows, high)
  return strips.matrix(down * high, across * wide, function(row, column)
    if row < rows and column < columns then
      return run.buffers.a.values[row * columns + column + 1]
    end
    return "·", "warn"
  end, {
    group = wide,
    row_group = high,
    title = ("products<<<dim3(%d, %d), dim3(%d, %d)>>>(a, %d, %d)"):format(
      across,
      down,
      wide,
      high,
      rows,
      columns
    ),
    caption = tr "The lines separate the blocks, and · is a spare thread.   On the simulator",
  })
end

---@param v fplab.Values
---@return fplab.View
function pictures.one_warp(v)
  local run = (v.stage == 1 and not v.revealed) and v.along or v.down
  return lab.view.stack {
    lab.view.code {
      run,
      from = run == v.along and "int column = t" or "int row = t",
      to = "] = 1",
      numbers = false,
    },
    strips.matrix(5, LANES, function(row, column)
      local written = run.buffers.a.values[row * LANES + column + 1] == 1
      return written and "■" or "·", written and "accent bold" or "dim"
    end, {
      cell_width = 2,
      group = SECTOR,
      title = tr "The first 5 of the 32 rows",
      caption = tr "■ is written by the warp. The lines separate the sectors.   On the simulator",
    }),
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.pixels(v)
  local run = runs.red { 255, 0, 0, 250, 200, 10, 30, 90, 220, 128, 128, 128 }
  if v.stage == 1 then
    return lab.view.code { run, from = "void solve", numbers = false }
  end
  local rgb, red = run.buffers.rgb.values, run.buffers.red.values
  local colours = { "R", "G", "B" }
  return strips.view {
    strips.indices("i", #rgb),
    strips.of(
      nil,
      lab.list(#rgb, function(n)
        return colours[(n - 1) % 3 + 1]
      end),
      "dim"
    ),
    strips.of("rgb[i]", rgb),
    {
      label = tr "result",
      count = #rgb,
      cell = function(i)
        return i % 3 == 0 and red[i // 3 + 1] or "", "good"
      end,
    },

    group = 3,
    caption = tr "Row 0 has these pixels. R, G and B are their colours.   On the simulator",
  }
end

---The matrix before and after a quarter turn.
---@param entry "reading_rows"|"by_tiles"
---@param size integer of a tile
---@param marked fun(row: integer, column: integer): boolean in the input
---@param caption string
---@return fplab.View
local function turned(entry, size, marked, caption)
  local n = 6
  local run = runs.turn(entry, n, size)
  local function side(name, title)
    return strips.matrix(n, n, function(row, column)
      local value = run.buffers[name].values[row * n + column + 1]
      if marked((value - 1) // n, (value - 1) % n) then
        return "*" .. value, "accent bold"
      end
      return value, "dim"
    end, { title = title, group = size, row_group = size })
  end
  return lab.view.beside {
    side("in", tr "The input"),
    side("out", tr "The output"),
    caption = caption,
  }
end

---@return fplab.View
function pictures.turned_row()
  return turned("reading_rows", 6, function(row)
    return row == 0
  end, tr "* marks what one warp moves, if a warp had 6 lanes.   On the simulator")
end

---@param v fplab.Values
---@return fplab.View
function pictures.tiles(v)
  local size = 3
  if v.stage == 1 then
    return turned("by_tiles", size, function(row, column)
      return row < size and column < size
    end, tr "* marks the tile of one block.   On the simulator")
  end
  return lab.view.code {
    lab.source "quarter_turn.cu",
    from = v.stage == 2 and "void by_tiles" or "tile[y][x]",
    numbers = false,
    marks = { { find = "tile[y][x]" }, { find = "tile[size" } },
  }
end

---@param with_tiles boolean
---@return fun(): fplab.View
function pictures.sectors(with_tiles)
  return function()
    local ways = {
      { "reading_rows", tr "x along the input's rows" },
      { "writing_rows", tr "x along the output's rows" },
      with_tiles and { "by_tiles", tr "through a tile" } or nil,
    }
    return lab.view.bars {
      measure = tr "sectors for each warp",
      columns = { tr "read", tr "written" },
      rows = lab.map(ways, function(way)
        local counts = assert(runs.turn(way[1], LANES, LANES).counts)
        local read = counts.load_sectors // counts.global_loads
        local written = counts.store_sectors // counts.global_stores
        return { label = way[2], value = read + written, figures = { read, written } }
      end),
      caption = tr "Fewer is better. The simulator counted these for 32 × 32 elements.",
    }
  end
end

---How many lanes come to each bank, when lane i uses element i × stride.
---@param stride integer
---@param title string
---@param hidden? boolean
---@return fplab.View
function pictures.banks(stride, title, hidden)
  local lanes = {}
  for lane = 0, LANES - 1 do
    local bank = lane * stride % BANKS
    lanes[bank] = (lanes[bank] or 0) + 1
  end
  return strips.view {
    strips.indices(tr "bank", BANKS, 4),
    {
      label = tr "lanes",
      count = BANKS,
      cell = function(bank)
        if hidden or not lanes[bank] then
          return hidden and "?" or "·", "dim"
        end
        return lanes[bank], lanes[bank] == 1 and "good" or "bad bold"
      end,
    },
    cell_width = 2,
    title = title,
    caption = hidden and tr "How many lanes come to each bank?" or tr(
      "· is an unused bank. Passes, on the simulator: {passes}",
      { passes = runs.passes(stride) }
    ),
  }
end

return pictures
