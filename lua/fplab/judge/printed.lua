-- Compares what a solution printed with what it should have. Blank lines and the amount of space
-- between words do not count.
local tr = require("fplab.language").translate

local printed = {}

local NUMBER, SHOWN_LENGTH = "[-+]?%d+%.?%d*[eE]?[-+]?%d*", 60

---@param output string
---@return string[]
local function lines_of(output)
  local lines = {}
  for line in output:gmatch "[^\n]+" do
    lines[#lines + 1] = line:gsub("%s+", " "):match "^ ?(.*[^ ])"
  end
  return lines
end

---@param line? string
---@return string
local function quoted(line)
  local cut = line and utf8.len(line) and utf8.offset(line, SHOWN_LENGTH + 1)
  return line and ('"%s"'):format(cut and cut <= #line and line:sub(1, cut - 1) .. "…" or line)
    or tr "nothing"
end

---@param actual? string
---@param expected? string
---@param tolerance? number for each number in the line
---@return boolean
local function same(actual, expected, tolerance)
  if actual == expected or not (actual and expected and tolerance) then
    return actual == expected
  end
  local next_actual = actual:gmatch(NUMBER)
  for spelling in expected:gmatch(NUMBER) do
    local wanted, given = tonumber(spelling), next_actual()
    local value = given and tonumber(given)
    if
      given ~= spelling
      and not (wanted and value and math.abs(value - wanted) <= tolerance * math.abs(wanted))
    then
      return false
    end
  end
  return actual:gsub(NUMBER, "0") == expected:gsub(NUMBER, "0")
end

---@param lines string[]
---@param others string[]
---@return string? line the first that `others` has fewer times
local function first_unmatched(lines, others)
  local left = {}
  for _, line in ipairs(others) do
    left[line] = (left[line] or 0) + 1
  end
  for _, line in ipairs(lines) do
    left[line] = (left[line] or 0) - 1
    if left[line] < 0 then
      return line
    end
  end
end

---@param actual string[]
---@param expected string[]
---@return fplab.Difference?
local function difference_in_any_order(actual, expected)
  local missing, extra = first_unmatched(expected, actual), first_unmatched(actual, expected)
  local values = { missing = quoted(missing), extra = quoted(extra) }
  local reason = missing
      and extra
      and tr("It did not print {missing}. It printed {extra} instead.", values)
    or missing and tr("It did not print {missing}.", values)
    or extra and tr("It printed {extra} more often than is due.", values)
  return reason and { reason = reason } or nil
end

---@param output string
---@param wanted string
---@param any_order? boolean lines must then match exactly
---@param tolerance? number
---@return fplab.Difference?
function printed.difference(output, wanted, any_order, tolerance)
  local actual, expected = lines_of(output), lines_of(wanted)
  if any_order then
    return difference_in_any_order(actual, expected)
  end
  for number = 1, math.max(#actual, #expected) do
    if not same(actual[number], expected[number], tolerance) then
      local values =
        { number = number, actual = quoted(actual[number]), expected = quoted(expected[number]) }
      return {
        reason = tr(
          "For line {number:,} it printed {actual}, and should print {expected}.",
          values
        ),
      }
    end
  end
end

return printed
