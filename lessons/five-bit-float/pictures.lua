local binary = require "lib.binary"
local cells = require "lib.cells"
local lab = require "fplab"

local tr = lab.translate
local pictures = {}

local TOY = lab.formats "toy"
local FRACTIONS, EXPONENTS = 1 << TOY.fraction_bits, 1 << TOY.exponent_bits

local CLASSES = { subnormal = tr "subnormal", normal = tr "normal", nan = tr "inf or NaN" }

---What the fields would mean if every exponent had a hidden 1.
---@param exponent integer as it is stored
---@param fraction integer
---@return fplab.Exact
function pictures.by_usual_rule(exponent, fraction)
  return lab.exact(FRACTIONS + fraction) / FRACTIONS * lab.exact(2) ^ (exponent - TOY.bias)
end

---Every pattern whose sign is 0, with the size of `marked` in brackets.
---@param marked fplab.Float
---@return fplab.View
function pictures.every_pattern(marked)
  local fields = marked:fields()
  local titles = lab.list(FRACTIONS, function(column)
    return tr("fraction {bits}", { bits = binary.digits(column - 1, TOY.fraction_bits) })
  end)
  local rows = lab.list(EXPONENTS, function(place)
    local exponent = place - 1
    local row = { { binary.digits(exponent, TOY.exponent_bits), style = "exponent" } }
    for fraction = 0, FRACTIONS - 1 do
      local value = lab.show(binary.float("toy", exponent, fraction))
      local here = exponent == fields.exponent and fraction == fields.fraction
      row[#row + 1] = here and { "[" .. value .. "]", style = "accent bold" } or { value .. " " }
    end
    row[#row + 1] = { CLASSES[binary.float("toy", exponent, 1):class()], style = "dim" }
    return row
  end)
  titles[#titles + 1] = ""
  return lab.view.table { columns = cells.figure_columns(tr "exponent field", titles), rows = rows }
end

---The two lowest exponents, as they would be with no rule for subnormals.
---@return fplab.View
function pictures.hole_at_zero()
  local function column(value)
    return 2 + (value * 32):floor()
  end
  return lab.view.canvas {
    width = 70,
    height = 3,
    title = tr "If every float had a hidden 1",
    draw = function(c)
      c:line(2, 2, 68, 2, "rule")
      c:text(2, 2, "✗", "bad bold")
      c:text(2, 3, "0", "bad")
      c:text(9, 1, tr "a hole", "bad", "centre")
      for exponent = 0, 1 do
        local label = tr("field {bits}", { bits = binary.digits(exponent, TOY.exponent_bits) })
        c:text(column(pictures.by_usual_rule(exponent, 0)), 1, label, "exponent")
        for fraction = 0, FRACTIONS - 1 do
          local value = pictures.by_usual_rule(exponent, fraction)
          c:text(column(value), 2, "●", "fraction")
          if exponent == 1 or fraction % 2 == 0 then
            c:text(column(value), 3, lab.show(value), "dim", "centre")
          end
        end
      end
    end,
  }
end

---@param expressions string[]
---@return fplab.View
function pictures.worked_out(expressions)
  local rows = lab.map(expressions, function(expression)
    local result = lab.calc(expression, {}, "toy")
    return { { expression, style = "code" }, { result, style = "bold" }, result:show "binary" }
  end)
  local columns = cells.figure_columns(tr "in toy", { tr "result", tr "bits" })
  return lab.view.table { columns = columns, rows = rows }
end

---The values of a format from 0 to 4.
---@param format string
---@param name string
---@return fplab.View
function pictures.spread(format, name)
  local title =
    tr("{name}: the largest value is {max}", { name = name, max = lab.formats(format).max })
  return lab.view.number_line { format = format, from = 0, to = 4, title = title }
end

---@return fplab.View
function pictures.landmarks()
  local function row(label, fact, macro)
    local fp16, fp32 = lab.formats "fp16", lab.formats "fp32"
    return { label, fp16[fact]:show "5", fp32[fact]:show "5", { macro, style = "code" } }
  end
  return lab.view.table {
    columns = { tr "to five digits", "fp16", "fp32", tr "fp32 in <float.h>" },
    rows = {
      row(tr "smallest subnormal", "min", "FLT_TRUE_MIN"),
      row(tr "smallest normal", "min_normal", "FLT_MIN"),
      row(tr "largest", "max", "FLT_MAX"),
    },
  }
end

return pictures
