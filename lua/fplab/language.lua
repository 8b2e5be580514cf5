-- Sentences in the reader's language. The library's come from the program's catalogue, and a
-- lesson's from its course's, so that a word in one cannot take its meaning from the other.
local native = require "fplab.native.text"

local translating = native.translating

-- The parts of the course that the lesson's files belong to, its own first.
local parts = {} ---@type string[]

---Give these the text itself, with no `\u{…}` escape, so that `fplab translate` can find it. Its
---indentation and line wrapping do not matter. A sentence with no translation stays as it is.
---@class fplab.Translator
---@field translate fun(sentence: string, values?: table): string in the reader's language; `values` fill its holes as plain text, and without them the step fills the holes
---@field translate_as fun(context: string, sentence: string, values?: table): string the same, for a word that has several senses; `context` tells the translator which is meant
---@field plural fun(count: number, one: string, many: string, values?: table): string the same, for the sentence that suits a count

---@class fplab.Language: fplab.Translator
local language

---@param searched? string[] parts of the course's catalogue, in place of the program's
---@return fplab.Translator
local function translator(searched)
  ---@param context string|false
  ---@param one string
  ---@param many string|false
  ---@param count integer
  ---@param values? table
  ---@return string
  local function sentence_for(context, one, many, count, values)
    if
      type(one) ~= "string"
      or (many ~= false and type(many) ~= "string")
      or (context ~= false and type(context) ~= "string")
    then
      error(language.translate "lab.translate and lab.plural take their sentences as text", 0)
    end
    local sentence = translating
        and native.translation(context or nil, one, many or nil, count, searched)
      or (count ~= 1 and many or one)
    -- That module is required this late because its own messages come from here.
    return values and require("fplab.text").plain(sentence, values) or sentence
  end

  return {
    translate = function(sentence, values)
      return sentence_for(false, sentence, false, 1, values)
    end,
    translate_as = function(context, sentence, values)
      return sentence_for(context, sentence, false, 1, values)
    end,
    plural = function(count, one, many, values)
      if type(count) ~= "number" then
        error(language.translate "lab.plural takes the count first, as a Lua number", 0)
      end
      return sentence_for(false, one, many, math.tointeger(count) or 2, values)
    end,
  }
end

language = translator() --[[@as fplab.Language]]
language.for_lessons = translator(parts)

---@param items string[]
---@return string list with the language's comma between the items
function language.join(items)
  -- Translators: this is how two items of a list are joined.
  return table.concat(items, language.translate("{item}, {next}", { item = "", next = "" }))
end

---Makes the translations of a course's file available, before it runs.
---@param file string
function language.add_file(file)
  local part = native.part_of(file)
  for _, known in ipairs(parts) do
    if known == part then
      return
    end
  end
  parts[#parts + 1] = part
end

---What `action` gives with nothing translated; nil where nothing is translated anyway.
---@generic T
---@param action fun(): T
---@return T?
function language.in_english(action)
  if not translating then
    return nil
  end
  translating = false
  local result = action()
  translating = true
  return result
end

return language
