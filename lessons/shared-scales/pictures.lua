local binary = require "lib.binary"
local lab = require "fplab"
local weights = require "shared-scales.weights"

local tr = lab.translate
local pictures = {}

local EIGHTHS = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" }
local BAR_ROWS, FULL_BAR, PITCH = 4, 0.128, 2

---A bar that stands on row `y`. One too tall for the picture ends in an arrow.
---@param c fplab.Pen
---@param x integer
---@param y integer
---@param value fplab.Float
---@param style string
local function draw_bar(c, x, y, value, style)
  local eighths = math.ceil(value:tonumber() / FULL_BAR * BAR_ROWS * 8)
  for row = 0, math.min((eighths - 1) // 8, BAR_ROWS - 1) do
    c:text(x, y - row, EIGHTHS[math.min(eighths - 8 * row, 8)], style)
  end
  if eighths > BAR_ROWS * 8 then
    c:text(x, y - BAR_ROWS + 1, "▲", style)
  elseif eighths == 0 then
    c:text(x, y, "✗", "bad")
  end
end

---The weights as bars and, under them, what is stored.
---@param given { outlier: string?, stored: Stored?, size: integer? } `size` weights share a scale
---@return fplab.View
function pictures.bars(given)
  local list, stored, size = weights.list(given.outlier), given.stored, given.size
  local bottom = stored and 2 * BAR_ROWS + 1 or BAR_ROWS
  local left = math.max(lab.width(tr "weights"), lab.width(tr "stored")) + 3
  local pitch = left + PITCH * #list <= 76 and PITCH or 1
  return lab.view.canvas {
    width = left + pitch * #list,
    height = bottom + (size and 1 or 0),
    caption = stored
        and tr "A bar's height is its value. ✗ became zero. ▲ is too tall to draw."
      or given.outlier and tr "A bar's height is its value. ▲ is too tall to draw."
      or tr "A bar's height is its value.",
    draw = function(c)
      c:text(1, BAR_ROWS, tr "weights", "bold")
      c:text(1, bottom, stored and tr "stored" or "", "bold")
      for place, weight in ipairs(list) do
        local x = left + pitch * (place - 1)
        draw_bar(c, x, BAR_ROWS, weight, weight:tonumber() > FULL_BAR and "warn" or "dim")
        if stored then
          draw_bar(
            c,
            x,
            bottom,
            stored[place].value,
            stored[place].clamped and "warn" or "fraction"
          )
        end
      end
      for first = 1, size and #list or 0, size or 1 do
        local x, width = left + pitch * (first - 1), pitch * (size - 1) + 1
        c:text(x, c.height, "└" .. ("─"):rep(width - 2) .. "┘", "exponent")
        c:text(x + width // 2, c.height, " " .. tr "one scale" .. " ", "exponent", "centre")
      end
    end,
  }
end

local LOWEST, HIGHEST = lab.formats("hif8").min:exponent() or 0, lab.formats("hif8").max_exponent
local E5M2_LOWEST = lab.formats("e5m2").min:exponent() or 0
local HEIGHTS = { [0] = "▁", "▂", "▄", "▆" }

---Two columns for each power of two, but one for the lowest, which only HiFloat8 reaches.
---@param exponent integer
---@return integer
local function column(exponent)
  return 6 + exponent - LOWEST + math.max(exponent - E5M2_LOWEST, 0)
end

---The fraction bits of three formats, at each power of two.
---@param mark? integer the exponent to point at
---@return fplab.View
function pictures.precision_map(mark)
  return lab.view.canvas {
    width = 76,
    height = 6,
    draw = function(c)
      local x = c:text(1, 1, tr "Fraction bits, by size of number:", "bold")
      for bits = 0, #HEIGHTS do
        x = c:text(c:text(x + 3, 1, HEIGHTS[bits], "fraction") + 1, 1, bits)
      end
      for row, name in ipairs { "e4m3", "e5m2", "hif8" } do
        c:text(1, row + 1, name, "bold")
        for exponent = LOWEST, HIGHEST do
          local power, left = (lab.exact(2) ^ exponent):to(name), column(exponent)
          if not power:flags().inexact then
            local style = exponent == mark and "warn" or "fraction"
            c:fill(
              left,
              row + 1,
              column(exponent + 1) - left,
              1,
              style,
              HEIGHTS[exponent - power:ulp():exponent()]
            )
          end
        end
      end
      for exponent = -HIGHEST, HIGHEST, 5 do
        c:text(column(exponent) - 1, 5, binary.power(exponent), "dim")
      end
      if mark and mark >= LOWEST and mark <= HIGHEST then
        c:text(column(mark), 6, "▲x", "warn bold")
      end
    end,
  }
end

local SCHEMES, WATCHED = { "mxfp4", "nvfp4", "mxfp8" }, 3

---How well each scheme stores the weights that share a block with the outlier.
---@return fplab.View
function pictures.errors_by_scheme()
  local given = weights.list(weights.OUTLIER)
  local rows = lab.map(SCHEMES, function(scheme)
    local block, total = lab.block(given, scheme), lab.exact(0)
    for place, weight in ipairs(given) do
      if place ~= weights.OUTLIER_PLACE then
        total = total + block[place].value:relative_error(weight)
      end
    end
    local mean = total / (#given - 1)
    local figures = { mean:show "percent", (weights.damage(block)), weights.cost(block) }
    return { label = scheme:upper(), value = mean, figures = figures }
  end)
  return lab.view.bars {
    measure = tr "mean relative error",
    columns = { tr "error", tr "lost", tr "bits" },
    rows = rows,
    max = 1,
  }
end

---A small matrix, with the two blocks that one of its weights can belong to.
---@return fplab.View
function pictures.row_and_column()
  local side, row, place, second = 5, 2, 4, 30
  return lab.view.canvas {
    width = 2 * second,
    height = side + 1,
    caption = tr "■ is one weight, and ● marks the others in its block.",
    draw = function(c)
      c:text(1, 1, tr "blocks along the rows", "bold")
      c:text(second, 1, tr "blocks down the columns", "bold")
      for y = 1, side do
        for x = 1, side do
          local mark = y == row and x == place and "■" or "●"
          c:text(2 * x - 1, y + 1, y == row and mark or "·", y == row and "fraction" or "dim")
          c:text(
            second + 2 * x - 2,
            y + 1,
            x == place and mark or "·",
            x == place and "fraction" or "dim"
          )
        end
      end
    end,
  }
end

---One weight as each scheme stores it, in a block without the outlier and in a block with it.
---@return fplab.View
function pictures.two_neighbourhoods()
  local rows = lab.map(SCHEMES, function(scheme)
    local calm = lab.block(weights.list(), scheme)[WATCHED].value
    local wild = lab.block(weights.list(weights.OUTLIER), scheme)[WATCHED].value
    return {
      scheme:upper(),
      calm:show "7",
      { wild:show "7", style = wild:same(calm) and "plain" or "bad" },
    }
  end)
  return lab.view.table {
    title = tr(
      "The weight {weight} as it is stored, to seven digits",
      { weight = weights.list()[WATCHED] }
    ),
    columns = { "", tr "in a row of small weights", tr "in a column with the outlier" },
    rows = rows,
  }
end

return pictures
