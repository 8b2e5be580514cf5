local by_hand = require "lib.by_hand"
local lab = require "fplab"

local tr = lab.translate
local pictures = {}

---@return fplab.View
function pictures.rounding_rule()
  return lab.view.table {
    columns = { "G R S", tr "what is left over", tr "nearest even" },
    rows = {
      { "0 0 0", tr "nothing", tr "keeps the digits" },
      { "0 0 1, 0 1 0, 0 1 1", tr "less than half a ULP", tr "keeps the digits" },
      { "1 0 0", tr "exactly half a ULP", tr "adds 1 if the last digit is 1" },
      { "1 0 1, 1 1 0, 1 1 1", tr "more than half a ULP", tr "adds 1 to the last digit" },
    },
  }
end

---@return fplab.View
function pictures.other_modes()
  return lab.view.table {
    columns = { tr "mode", tr "adds 1 to the last digit" },
    rows = {
      { tr "nearest away", tr "if G is 1" },
      { tr "toward zero", tr "never" },
      { tr "up", tr "if G, R or S is 1, and the sum is positive" },
      { tr "down", tr "if G, R or S is 1, and the sum is negative" },
    },
  }
end

---A subtraction with one borrow.
---@return fplab.View
function pictures.borrowing()
  local a, b = lab.float("13", "e4m3"), lab.float("-3", "e4m3")
  return lab.view.stack {
    lab.view.addition(a, b, { stage = "add", explain = false }),
    by_hand.working(tr "1.101 − 0.011, column by column from the right", {
      { "1/8", "1 − 1 = 0" },
      { "1/4", tr "0 − 1 has to borrow, and 10₂ − 1 = 1." },
      { "1/2", tr "Its 1 was borrowed, which leaves 0 − 0 = 0." },
      { "1", "1 − 0 = 1" },
    }),
  }
end

---How the error of a + b is recovered.
---@param a fplab.Float
---@param b fplab.Float
---@return fplab.View
function pictures.recovered(a, b)
  local sum = a + b
  local lost = b - (sum - a)
  return lab.view.table {
    columns = { "", { tr "value", align = "right" }, "" },
    rows = {
      { { "sum", style = "code" }, sum, tr("rounded from {truth}", { truth = a:exact() + b }) },
      { { "sum - a", style = "code" }, sum - a, tr "what was really added" },
      { { "lost", style = "code" }, lost, tr "b, minus what was really added" },
      { tr "sum + lost, on paper", { sum:exact() + lost, style = "good bold" }, tr "the true sum" },
    },
  }
end

return pictures
