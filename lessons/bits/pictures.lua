local binary = require "lib.binary"
local cells = require "lib.cells"
local lab = require "fplab"

local tr = lab.translate
local pictures = {}

local FP16 = lab.formats "fp16"
local TWO, TEN = lab.exact(2), lab.exact(10)
local DIGITS, FRAMES_A_MOVE = FP16.fraction_bits + 1, 2

---@param place integer
---@return string
local function worth(place)
  if place < -9 or place > 13 then
    return binary.power(place)
  end
  return place >= 0 and lab.show(TWO ^ place) or "1/" .. lab.show(TWO ^ -place)
end

---The binary digits of an fp16, under what each place is worth.
---@param x fplab.Float a normal number
---@param floated? boolean whether the point moves until a single 1 is before it
---@return fplab.View
function pictures.place_values(x, floated)
  local top = x:exponent() or 0
  local digits = (x:exact():abs() * TWO ^ (DIGITS - 1 - top)):floor() or 0
  local moves = floated and top >= 0 and top < DIGITS and top or 0
  local left = math.max(lab.width(tr "worth"), lab.width(tr "digit")) + 3
  local pitch = math.min(6, (74 - left) // DIGITS + 1)
  return lab.view.canvas {
    width = 76,
    height = floated and 3 or 2,
    frames = FRAMES_A_MOVE * moves + 1,
    draw = function(c, frame)
      local moved = (frame - 1) // FRAMES_A_MOVE
      local shift = floated and (moved == moves and top or moved) or 0
      c:text(1, 1, tr "worth", "dim")
      c:text(1, 2, tr "digit", "dim")
      c:text(left, 2, x:is_negative() and "−" or "+", "sign bold")
      for index = 1, DIGITS do
        local place, digit = top - shift - index + 1, digits >> (DIGITS - index) & 1
        local column = left + 3 + (index - 1) * pitch
        c:text(column, 1, worth(place), "dim", "centre")
        c:text(column, 2, digit, digit == 1 and "fraction bold" or "dim")
        if place == 0 and index < DIGITS then
          c:text(column + pitch // 2, 2, "●", "accent bold")
        end
      end
      if floated then
        c:text(left, 3, tr("all times {power}", { power = binary.power(shift) }), "exponent bold")
      end
    end,
  }
end

---A number, and two multiples of it, in decimal scientific notation.
---@param x fplab.Exact
---@return fplab.View
local function in_decimal(x)
  local rows = lab.map({ x, x * 1000, x / -100 }, function(number)
    local significand, exponent = number:abs(), 0
    while significand >= TEN do
      significand, exponent = significand / 10, exponent + 1
    end
    while significand < lab.exact(1) do
      significand, exponent = significand * 10, exponent - 1
    end
    return {
      number:show "exact",
      { number:is_negative() and "−" or "+", style = "sign bold" },
      { significand:show "exact", style = "fraction bold" },
      { "× 10" .. binary.power(exponent):sub(2), style = "exponent bold" },
    }
  end)
  return lab.view.table {
    columns = { tr "number", tr "sign", tr "significand", tr "power" },
    rows = rows,
  }
end

---@param x fplab.Float an fp16
---@return string? reason why its digits cannot be drawn
local function obstacle(x)
  local typed = x:typed()
  if typed:is_zero() or not typed:is_finite() then
    return tr "That x has no leading digit to put the point after. Try another."
  elseif not x:is_finite() then
    return tr "That x is too large for this picture. Try one of a size below 65,000."
  elseif x:class() ~= "normal" then
    return tr "That x is too close to zero for this picture. Try one of a size above 0.0001."
  end
end

---Scientific notation in decimal (stage 1), and then in binary.
---@param x fplab.Float an fp16
---@param stage integer
---@return fplab.View
function pictures.notation(x, stage)
  local reason = obstacle(x)
  if reason then
    return lab.view.text(reason)
  end
  local v = { x = x, digits = DIGITS, sign = x:is_negative() and "-" or "" }
  v.plain, v.power = binary.with_point(x), binary.power(x:exponent() or 0)
  v.floated = binary.with_point(x:exact() / TWO ^ (x:exponent() or 0))
  return lab.view.stack {
    stage == 1 and in_decimal(x:exact()) or pictures.place_values(x, stage == 3),
    stage == 2 and tr("{x:exact} = {sign}{plain}", v),
    stage == 3 and tr("{x:exact} = {sign}{floated} × {power}", v),
    not x:equals(x:typed())
      and tr(
        "Your x needs more than {digits} binary digits, so this is the nearest number that fits.",
        v
      ),
    gap = 1,
  }
end

---Rising numbers, and the integers that their bits spell with a bias or without one.
---@param biased boolean
---@return fplab.View
function pictures.ordered_by_bits(biased)
  local previous = -1
  local rows = lab.map({ "0.25", "0.5", "0.75", "1", "1.5", "4.5" }, function(text)
    local x = lab.float(text, "fp16")
    local field = (x:exponent() + (biased and FP16.bias or 0)) % (1 << FP16.exponent_bits)
    local integer = field << FP16.fraction_bits | x:fields().fraction
    local remark = integer < previous and { tr "out of order", style = "bad" } or ""
    previous = integer
    return {
      x,
      x:exponent(),
      { binary.digits(field, FP16.exponent_bits), style = "exponent" },
      { binary.digits(x:fields().fraction, FP16.fraction_bits), style = "fraction" },
      integer,
      remark,
    }
  end)
  local titles = { tr "exponent", tr "stored as", tr "fraction", tr "as an integer", "" }
  return lab.view.table { columns = cells.figure_columns(tr "value", titles), rows = rows }
end

---@param names string[] formats
---@param with_range? boolean also the exponents that normal numbers have
---@return fplab.View
function pictures.field_sizes(names, with_range)
  local rows = lab.map(names, function(name)
    local format = lab.formats(name)
    return {
      name,
      format.bits,
      { format.exponent_bits, style = "exponent" },
      { format.fraction_bits, style = "fraction" },
      format.bias,
      with_range and tr("{min_exponent} to {max_exponent}", format) or nil,
    }
  end)
  local titles = { tr "bits", tr "exponent bits", tr "fraction bits", tr "bias" }
  titles[#titles + 1] = with_range and tr "exponents" or nil
  return lab.view.table { columns = cells.figure_columns(tr "format", titles), rows = rows }
end

return pictures
