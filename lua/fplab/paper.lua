-- What a step says and shows in a handout, where no key can be pressed.
local schema = require "fplab.schema"
local tr = require("fplab.language").translate

---A picture that a student at a screen would reach with keys. Each goes on from the one before.
---They come before the question, so a worksheet has them too.
---@class fplab.Moment
---@field [1] fplab.Text its caption
---@field inputs? table<string, any>|fun(v: fplab.Values): table<string, any> to change
---@field keys? string then to press, with spaces between, as in "down down"
---@field answer? boolean it follows the explanation, and is not on a worksheet

local paper = {}

local MOMENT_LIMIT = 20

---Whether the page that is being made is for paper.
paper.wanted = false

---@param before string
---@param after string
---@param stop string
---@return string gap what stands between the neighbours of a part that is left out
local function close_up(before, after, stop)
  local spaced = before:find "\n%s*\n" or after == "" and stop == ""
  return (spaced and before or after) .. stop
end

---A text with only those of its `<screen>` and `<paper>` parts that belong on this page.
---@param sentence string
---@return string
function paper.choose(sentence)
  if not (sentence:find("<screen>", 1, true) or sentence:find("<paper>", 1, true)) then
    return sentence
  end
  local kept, dropped = "screen", "paper"
  if paper.wanted then
    kept, dropped = dropped, kept
  end
  local part = ("(%%s*)<%s>.-</%s>(%%s*)([,.;:?!]?)"):format(dropped, dropped)
  return sentence:gsub(("</?%s>"):format(kept), ""):gsub(part, close_up):match "^%s*(.-)%s*$"
end

---@param moments fplab.Moment[]
function paper.check(moments)
  schema.check("`moments`", moments, { "table?" })
  schema.limit(#moments, MOMENT_LIMIT, tr "a step may have at most {most} moments")
  for _, moment in ipairs(moments) do
    local fields =
      { "string|function", inputs = "table|function?", keys = "string?", answer = "boolean?" }
    schema.check("`moments`", moment, fields)
  end
end

---As `Moment` in tui/course/lesson_outline.h.
---@param moments fplab.Moment[]
---@return table[]
function paper.outline(moments)
  local all = {}
  for index, moment in ipairs(moments) do
    all[index] = { of_answer = moment.answer, keys = {} }
    for key in (moment.keys or ""):gmatch "%S+" do
      table.insert(all[index].keys, key)
    end
  end
  return all
end

return paper
