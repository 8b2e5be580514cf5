-- A calculator that keeps four decimal digits, adding 99.99 and 0.161.
local binary = require "lib.binary"
local lab = require "fplab"

local tr = lab.translate
local decimal = {}

local TEN, DIGITS, FRAMES_A_PLACE = lab.exact(10), 4, 2
local A, B = lab.exact "99.99", lab.exact "0.161"
local EXACT, LAST_PLACE = A + B, lab.exact "0.1"
local RESULT = LAST_PLACE * (EXACT / LAST_PLACE + "0.5"):floor()

---@return table<string, fplab.Exact|integer>
function decimal.values()
  local cut = LAST_PLACE * (EXACT / LAST_PLACE):floor()
  return { a = A, b = B, exact = EXACT, cut = cut, result = RESULT, digits = DIGITS }
end

---@param places integer
---@return string
local function slid_right(places)
  return tr("slid right by {places}", { places = places })
end

---@param stage integer from 0, for the numbers as they are given, to 4, for the rounded result
---@return fplab.View
function decimal.working(stage)
  local labels = { "a", "b", tr "sum", tr "normalised", tr "result" }
  local point = math.max(table.unpack(lab.map(labels, lab.width))) + 8
  local function draw_row(c, row, value, exponent, note)
    local y, places = row > 2 and row + 1 or row, DIGITS - 1
    local whole, part = lab.show(value / TEN ^ exponent):match "^(%d+)%.?(%d*)$"
    c:text(1, y, labels[row])
    c:text(
      point,
      y,
      whole .. "." .. (part .. ("0"):rep(places)):sub(1, places),
      "fraction",
      "right"
    )
    c:text(point + 2, y, "│", "rule")
    c:text(point + 4, y, part:sub(places + 1), "extra")
    c:text(point + 8, y, "× 10" .. binary.power(exponent):sub(2), "exponent")
    c:text(point + 17, y, note or "", "dim")
  end
  return lab.view.canvas {
    width = 76,
    height = stage < 2 and 2 or stage + 2,
    frames = stage == 1 and 3 * FRAMES_A_PLACE or 1,
    caption = tr "The calculator keeps the digits to the left of the │.",
    draw = function(c, frame)
      local slid = stage == 1 and (frame - 1) // FRAMES_A_PLACE or math.min(stage, 2)
      draw_row(c, 1, A, 1, lab.show(A))
      draw_row(c, 2, B, slid - 1, slid > 0 and slid_right(slid) or lab.show(B))
      if stage >= 2 then
        c:text(point - 6, 3, "────────┼────", "rule")
        draw_row(c, 3, EXACT, 1)
      end
      if stage >= 3 then
        draw_row(c, 4, EXACT, 2, slid_right(1))
      end
      if stage >= 4 then
        draw_row(c, 5, RESULT, 2, lab.show(RESULT))
      end
    end,
  }
end

return decimal
