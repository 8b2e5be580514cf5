-- The numbered options of a choice, and the candidates of a kernel question.
local guard = require "fplab.guard"
local narrow = require("fplab.native.numbers").narrow
local text = require "fplab.text"
local tr = require("fplab.language").translate

local options = {}

-- These end a sentence, and take no space after them.
local WIDE_STOPS = { ["。"] = true, ["？"] = true, ["！"] = true }

---@param option fplab.Option
---@param v fplab.Values
---@return string
local function option_with_reason(option, v)
  local why = text.render(option.why, v)
  local label = text.render(option[1], v) or ""
  local gap = label:find "[.?!]$" and " " or WIDE_STOPS[label:sub(-#"。")] and "" or " — "
  return why and label .. gap .. why or label
end

---@generic T
---@param list T[]
---@param answer? string
---@return T?
function options.chosen(list, answer)
  return list[tonumber(narrow(answer or ""))]
end

---@param question fplab.Question
---@param answer string
---@param v fplab.Values
---@return string?
function options.show(question, answer, v)
  local option = options.chosen(question.candidates or question, answer)
  return option and text.render(option[1], v)
end

---@param list fplab.Option[]
---@param request fplab.Request
---@param v fplab.Values
---@return fplab.Posed
function options.pose(list, request, v)
  local chosen = options.chosen(list, request.answer)
  local posed, trials, shown = { options = {} }, {}, nil
  for index, option in ipairs(list) do
    local right = not not guard.resolve(option.right, v)
    posed.options[index] = text.render(option[1], v) or ""
    trials[index] = { answer = tostring(index), right = right }
    if right and (not shown or option == chosen) then
      shown, posed.right_option = option, index
    end
  end
  posed.solution =
    option_with_reason(shown or error(tr "no option is right for these inputs", 0), v)
  posed.trials = request.trials and trials or nil
  posed.verdict = chosen
    and (chosen == shown and "right" or not chosen.fair_guess and "wrong" or nil)
  if chosen and chosen ~= shown then
    posed.why = text.render(chosen.why, v) or tr "Not that one."
  elseif request.answer and not chosen then
    posed.why = tr("Choose a number from 1 to {last}.", { last = #list })
  end
  return posed
end

return options
