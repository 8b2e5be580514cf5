-- Reads the number in a typed answer, which may be an expression, a word, or have a unit.
local guard = require "fplab.guard"
local language = require "fplab.language"
local marking = require "fplab.marking"
local native = require "fplab.native.numbers"
local numbers = require "fplab.numbers"
local text = require "fplab.text"
local values = require "fplab.values"

local tr, translate_as = language.translate, language.translate_as

---@class fplab.Typed
---@field text string without its unit
---@field value fplab.Exact
---@field digits integer how many significant digits were typed; 0 unless it is a decimal
---@field stray_unit? boolean the question does not ask for its unit, so it may mean another number

local reading = {}

---English is understood in every language, and a translation adds its own words.
---@return table<string, string>
local function number_words()
  return {
    -- Translators: this and the next entries list the words that a student may type for a number.
    ["0"] = translate_as("a typed answer", "zero, none, nothing"),
    ["1"] = translate_as("a typed answer", "one"),
    ["2"] = translate_as("a typed answer", "two"),
    ["3"] = translate_as("a typed answer", "three"),
    ["4"] = translate_as("a typed answer", "four"),
    ["5"] = translate_as("a typed answer", "five"),
    ["6"] = translate_as("a typed answer", "six"),
    ["7"] = translate_as("a typed answer", "seven"),
    ["8"] = translate_as("a typed answer", "eight"),
    ["9"] = translate_as("a typed answer", "nine"),
    ["10"] = translate_as("a typed answer", "ten"),
    ["1/2"] = translate_as("a typed answer", "half, a half, one half"),
    ["1/4"] = translate_as("a typed answer", "quarter, a quarter, one quarter"),
    ["1/8"] = translate_as("a typed answer", "an eighth, one eighth"),
    inf = translate_as("a typed answer", "infinity, infinite"),
    nan = translate_as("a typed answer", "not a number"),
  }
end

---@param word string
---@return string? number as text
local function number_called(word)
  for _, words in ipairs { number_words(), language.in_english(number_words) } do
    for number, names in pairs(words) do
      for name in native.narrow(names):gmatch "[^,%s][^,]*" do
        if name == word:lower() then
          return number
        end
      end
    end
  end
end

---@param answer string
---@return string number with digits in place of words, as "-1" for "minus one"
local function in_digits(answer)
  local size = answer:lower():match "^minus%s+(.*)"
    or answer:lower():match "^negative%s+(.*)"
    or answer:match "^负%s*(.*)"
  local number = number_called(size or answer) or size or answer
  return size and "-" .. number or number
end

---@param step fplab.Step
---@param v fplab.Values
---@return string
local function question_of(step, v)
  return text.render(step.ask.prompt, v) or text.render(step.last_text, v) or ""
end

---A unit that stands only after numbers, as in "Each takes 2 ms. How many seconds?", is not the one
---that is asked for. Neither is "million" in "a million values".
---@param unit string
---@param question string
---@return boolean
local function asks_for(unit, question)
  -- Chinese counts things with the word 个, and its words for large numbers are never units.
  unit = unit:gsub("^个", "")
  if unit == "" or ("十百千万亿"):find(unit:match(utf8.charpattern) or unit, 1, true) then
    return unit == ""
  end
  local name = unit == "%" and "percent" or unit:lower():gsub("(..)s$", "%1")
  question = question:lower():gsub("%%", " percent")
  for at, after in question:gmatch("()" .. name:gsub("%%", "%%%%") .. "s?()") do
    local before = question:sub(1, at - 1)
    local within_word = name:find "^%a" and (before:find "%a$" or question:find("^%a", after))
    if
      not (within_word or before:find "%d%s*$" or before:find "%f[%a]an? $" or before:find "one $")
    then
      return true
    end
  end
  return false
end

---@param answer string
---@return string? number
---@return string? unit
local function split_unit(answer)
  local number, unit = answer:match "^(.*%d%)?)%s*([%a%%\128-\255]+)$"
  if not number then
    number, unit = answer:match "^(.-)%s+an?%s+(%a+)$" -- as in "half a ULP"
  end
  if not number then
    number, unit = answer:match "^(.*%S)%s+([%a\128-\255]+)$"
  end
  if unit and (unit:find "^%a$" or number_called(unit)) then
    return nil
  end
  return number, unit
end

---@param answer string
---@param wanted any the right answer; where that is a count, a comma can only group digits
---@return fplab.Typed?
---@return string? problem
local function read_number(answer, wanted)
  answer = in_digits(answer):gsub("^(%-?)(%d+) +(%d+/%d+)$", "%1(%2 + %3)") -- as in "2 5/8"
  if answer:find "^[+-]?[1-9]%d?%d?,%d%d%d$" and marking.is_count(wanted) then
    answer = answer:gsub(",", "")
  end
  local fine, value, rounded = pcall(native.value_of, answer)
  if not fine and answer:find "^[%a%s%p\128-\255]*$" then
    return nil, tr "That is not a number. Type one such as `0.25`, `1/4` or `2^-2`."
  elseif not fine then
    return nil, text.escape(guard.cause(value))
  elseif rounded then
    return nil, tr "That leaves the rounding to fplab. Work it out, and type the result."
  end
  local plain = pcall(numbers.exact, answer) and not answer:find "[xX/^*\128-\255]"
  local decimal = plain and answer:match "^[+-]?([%d.,]+)" or ""
  return { text = answer, value = value, digits = #decimal:gsub("%D", ""):gsub("^0+", "") }
end

---@param answer string
---@param wanted any the right answer
---@param step fplab.Step
---@param v fplab.Values
---@return fplab.Typed?
---@return string? problem as Markdown
function reading.read(answer, wanted, step, v)
  answer = native.narrow(answer):gsub("−", "-"):gsub("\u{3000}", " "):match "^%s*(.-)%s*$"
  local typed, problem = read_number(answer, wanted)
  local number, unit = split_unit(answer)
  if typed or not (number and unit) then
    return typed, problem
  end
  typed = read_number(number, wanted)
  if not typed then
    return nil, problem
  end
  typed.stray_unit = not asks_for(unit, question_of(step, v))
  if typed.stray_unit and not unit:lower():find "^ulps?$" then
    return nil, tr "Type just the number, with no unit."
  end
  return typed
end

local SIGNS = { ["×"] = "*", ["·"] = "*", ["÷"] = "/", ["−"] = "-" }
local RAISED = { ["⁻"] = "-" }
for index, code in ipairs { utf8.codepoint("⁰¹²³⁴⁵⁶⁷⁸⁹", 1, -1) } do
  RAISED[utf8.char(code)] = tostring(index - 1)
end

---Arithmetic in one spelling, so that "2¹⁰ × (3.0f)" becomes "2^10*3".
---@param written string
---@return string
local function bare(written)
  local in_power = false
  written = written:gsub(utf8.charpattern, function(character)
    local raised, began = RAISED[character], not in_power
    in_power = raised ~= nil
    return raised and (began and "^" or "") .. raised or SIGNS[character]
  end)
  written = written:gsub("[\\`()]", ""):gsub("(%d) ?%*%* ?([%d-])", "%1^%2")
  written = written:gsub("(%d),(%d%d%d)", "%1%2"):gsub("(%d)[fF]%f[%W]", "%1")
  return (written:gsub("(%d)%.0+%f[%D]", "%1"):gsub(" *([-+*/^<]) *", "%1"))
end

---The same for a sum or a product in any order.
---@param arithmetic string
---@return string
local function unordered(arithmetic)
  local parts = {}
  for part in arithmetic:gmatch(arithmetic:find "+" and "[^+]+" or "[^*]+") do
    parts[#parts + 1] = part
  end
  table.sort(parts)
  return table.concat(parts, arithmetic:find "+" and "+" or "*")
end

---@param view any
---@param texts string[]
local function add_strings(view, texts)
  for _, value in pairs(type(view) == "table" and view or {}) do
    texts[#texts + 1] = type(value) == "string" and value or nil
    add_strings(value, texts)
  end
end

---Whether an answer is arithmetic that the question itself has. A lone power or fraction counts as
---a number, unless it is the very thing that is asked about.
---@param typed fplab.Typed
---@param step fplab.Step
---@param v fplab.Values
---@return boolean
function reading.restates(typed, step, v)
  local answer = bare(typed.text)
  if not answer:find "%d[-+*/^<]" then
    return false
  end
  local texts = { question_of(step, v) }
  if not pcall(numbers.exact, typed.text) then
    texts[2] = text.render(step.last_text, v)
    add_strings(values.view(step.view, v), texts)
  end
  for written in bare(table.concat(texts, "\n")):gmatch "%-?%d[-+*/^<%d.e]*" do
    if unordered(written:match ".*%d") == unordered(answer) then
      return true
    end
  end
  return false
end

return reading
