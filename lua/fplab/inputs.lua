-- The things a student can change. The program keeps each one's text; the lesson sees its value.
local guard = require "fplab.guard"
local language = require "fplab.language"
local native = require "fplab.native"
local native_text = require "fplab.native.text"
local numbers = require "fplab.numbers"
local schema = require "fplab.schema"

local tr = language.translate

---An input takes the value that it starts with, or a table of that value and options. While an
---input cannot be read, the last good page stays, with the reason under it.
---@class fplab.InputOptions
---@field [1] any the value it starts with
---@field label? string shown in place of the input's name

---@class fplab.NumberOptions: fplab.InputOptions
---@field format? string a format, or the name of an input that holds one
---@field rounding? string a rounding mode, or the name of an input that holds one

---@class fplab.FormatOptions: fplab.InputOptions
---@field among? string[] the only formats offered

---@class fplab.IntegerOptions: fplab.InputOptions
---@field min? integer
---@field max? integer
---@field step? integer what ↑ and ↓ add
---@field times? integer what ↑ and ↓ multiply by, in place of adding

---@class fplab.ChoiceOptions
---@field [integer] string|{[1]: string, [2]: string} a name, or a name and the label to show for it
---@field default? string the first, unless given
---@field label? string

---@class fplab.Input
---@field kind string
---@field default any
---@field order integer
---@field options table
---@field choices? string[] as they are shown
---@field labels? table<any, string> how each value among the choices is shown
---@field min? integer
---@field max? integer
---@field read fun(typed: any, v: table): any raises an error for text that it cannot read
---@field nudge? fun(value: any, by: integer): any

---@class fplab.InputMakers
local make = {}
local inputs = { make = make }

local Input = { __name = "fplab.input" }
local declared = 0

---@param kind string
---@param given any
---@param fields table
---@return table
local function options_of(kind, given, fields)
  fields.label = "string?"
  return schema.check("lab." .. kind, type(given) == "table" and given or { given }, fields)
end

---@param input table
---@return fplab.Input
local function declare(input)
  declared = declared + 1
  input.order = declared
  if input.default == nil then
    input.default = input.options[1]
  end
  return setmetatable(input, Input)
end

---@param value any
---@return any
local function unchanged(value)
  return value
end

---@param choices string[] as they are shown
---@param names? string[] what each stands for, which may be typed too
---@return fun(typed: string): string
local function reader_of(choices, names)
  names = names or choices
  return function(typed)
    for _, folded in ipairs { unchanged, string.lower } do
      for _, spellings in ipairs { choices, names } do
        for index, spelling in ipairs(spellings) do
          if folded(spelling) == folded(typed) then
            return names[index]
          end
        end
      end
    end
    error(tr("the choices are {choices}", { choices = language.join(choices) }), 0)
  end
end

---A float. It is given as text, because Lua's own `0.1` is already rounded. It is fp32, rounded to
---nearest, unless its options or the step's `format` and `rounding` inputs say otherwise.
---@param given string|fplab.NumberOptions
---@return fplab.Input
function make.number(given)
  local options = options_of("number", given, { "any", format = "string?", rounding = "string?" })
  if type(options[1]) ~= "string" then
    error(tr 'lab.number takes text, as in lab.number "0.1": a Lua number is already rounded', 0)
  end
  return declare {
    kind = "number",
    options = options,
    read = function(typed, v)
      local format = rawget(v, options.format or "format") or options.format
      local rounding = rawget(v, options.rounding or "rounding") or options.rounding
      return numbers.float(typed, format, rounding)
    end,
    nudge = function(value, by)
      return by > 0 and value:next() or value:previous()
    end,
  }
end

---A format's name. An input called `format` applies to all of the step's numbers, and the key `f`
---changes it.
---@param given string|fplab.FormatOptions
---@return fplab.Input
function make.format(given)
  local options = options_of("format", given, { "string", among = "table?" })
  local offered = options.among and reader_of(options.among) or unchanged
  return declare {
    kind = "format",
    options = options,
    choices = options.among,
    read = function(typed)
      return offered(numbers.formats(typed).name)
    end,
  }
end

---A rounding mode. An input called `rounding` applies to all of the step's numbers, and the key `r`
---changes it.
---@param given "rne"|"rna"|"rtz"|"rup"|"rdn"|fplab.InputOptions
---@return fplab.Input
function make.rounding(given)
  return declare {
    kind = "rounding",
    options = options_of("rounding", given, { "string" }),
    read = reader_of { "rne", "rna", "rtz", "rup", "rdn" },
  }
end

---@param typed string as in 1000000, 1,000,000, 1e6 or 2^20
---@return integer?
local function read_whole_number(typed)
  local count = native_text.read_count(typed)
  if count and math.abs(count) == 1 << 62 then -- the reader stops there, and Lua's integers go on
    return numbers.exact((typed:gsub("[, ]", ""))):floor()
  end
  return count
end

---A whole number, from `min` (0 unless given) to `max` (1,000,000). Students may type 1e6,
---1,000,000, 2^20 or 2**20.
---@param given integer|fplab.IntegerOptions
---@return fplab.Input
function make.integer(given)
  local options = options_of("integer", given, {
    "integer",
    min = "integer?",
    max = "integer?",
    step = "integer?",
    times = "integer?",
  })
  local start = math.floor(options[1])
  local least = math.floor(options.min or math.min(start, 0))
  local most = math.floor(options.max or math.max(start, 1000000))
  local times = options.times and math.tointeger(options.times)
  return declare {
    kind = "integer",
    options = options,
    default = tostring(start),
    min = least,
    max = most,
    read = function(typed)
      local value = read_whole_number(typed)
      local bounds = { least = least, most = most }
      if not value and typed:find "%d[.,]%d" then
        error(tr("type a whole number from {least} to {most}, with no point or comma", bounds), 0)
      elseif not value or value < least or value > most then
        error(tr("type a whole number from {least} to {most}", bounds), 0)
      end
      return value
    end,
    nudge = function(value, by)
      if not times or value == 0 then
        value = value + by * math.tointeger(options.step or 1)
      elseif by < 0 then
        value = value // times
      else
        value = value > most // times and most or value * times
      end
      return math.max(least, math.min(most, value))
    end,
  }
end

---One of a few texts.
---@param given fplab.ChoiceOptions
---@return fplab.Input
function make.choice(given)
  local options = options_of("choice", given, { "string|table", default = "string?" })
  local names, choices, labels = {}, {}, {}
  for index, choice in ipairs(options) do
    local pair =
      schema.check("lab.choice", type(choice) == "table" and choice or { choice }, { "string" })
    names[index], choices[index] = pair[1], pair[2] or pair[1]
    labels[names[index]] = choices[index]
  end
  return declare {
    kind = "choice",
    options = options,
    default = labels[options.default or names[1]] or options.default,
    choices = choices,
    labels = labels,
    read = reader_of(choices, names),
  }
end

---True or false, shown as on or off.
---@param given boolean|fplab.InputOptions
---@return fplab.Input
function make.toggle(given)
  local options = options_of("toggle", given, { "boolean" })
  local labels = { [false] = tr "off", [true] = tr "on" }
  local choices = { labels[false], labels[true] }
  return declare {
    kind = "toggle",
    options = options,
    default = labels[options[1]],
    choices = choices,
    labels = labels,
    read = function(typed)
      return reader_of(choices, { "off", "on" })(typed) == "on"
    end,
  }
end

---@class fplab.TextOptions: fplab.InputOptions
---@field check? fun(typed: string, v: table) raises an error to refuse the text

---A line of text.
---@param given string|fplab.TextOptions
---@return fplab.Input
function make.text(given)
  local options = options_of("text", given, { "string", check = "function?" })
  return declare {
    kind = "text",
    options = options,
    read = function(typed, v)
      if options.check then
        options.check(typed, v)
      end
      return typed
    end,
  }
end

---State lives in the program as JSON, from which a float or a list with gaps would not come back.
---@param value any
local function check_plain(value)
  local kind = schema.type_of(value)
  if kind == "table" then
    local length = 0
    while value[length + 1] ~= nil do
      length = length + 1
    end
    for key, item in pairs(value) do
      local listed = math.type(key) == "integer" and key >= 1 and key <= length
      if not listed and (length > 0 or type(key) ~= "string") then
        error(
          tr "a table in a lab.state must be a list with no gaps, or have only names as keys",
          0
        )
      end
      check_plain(item)
    end
  elseif type(value) == "userdata" or type(value) == "table" then
    error(
      tr("a lab.state holds plain data, not a value of type {type}; keep its text", { type = kind }),
      0
    )
  end
end

---@param value any
---@return any value
local function checked_state(value)
  native.fingerprint(value) -- refuses functions, and tables that hold themselves
  check_plain(value)
  return value
end

---A value that is not shown, for keys and pictures to change: a number, text, boolean or table.
---@param start any
---@return fplab.Input
function make.state(start)
  if start == nil then
    error(tr "lab.state needs the value that it starts with", 0)
  end
  return declare {
    kind = "state",
    options = {},
    default = checked_state(start),
    read = function(kept)
      -- Pictures set text, even where the state is a number.
      return type(start) == "number" and tonumber(kept) or kept
    end,
  }
end

---The names of a step's inputs, in the order in which the author wrote them.
---@param step fplab.Step
---@return string[]
function inputs.names(step)
  local names = schema.sorted_names(step.inputs or {})
  table.sort(names, function(a, b)
    return step.inputs[a].order < step.inputs[b].order
  end)
  return names
end

---Whether any input is not as it began.
---@param step fplab.Step
---@param kept table<string, any>
---@return boolean
function inputs.changed(step, kept)
  for name, input in pairs(step.inputs or {}) do
    if native.fingerprint { kept[name] } ~= native.fingerprint { input.default } then
      return true
    end
  end
  return false
end

---@param value fplab.Float
---@return string text that reads back as this very float, in any rounding mode
local function float_text(value)
  local exact = value:show "exact"
  return (value:class() == "nan" or #exact > 26) and value:show "hex" or exact
end

---Stores new values, as a key or a solution gives them, in the texts that the program keeps.
---@param step fplab.Step
---@param kept table<string, any>
---@param changes? table<string, any>
function inputs.change(step, kept, changes)
  if changes and schema.type_of(changes) ~= "table" then
    error(tr "a key or a solution must give a table of the inputs to change, as in { n = 2 }", 0)
  end
  for name, value in pairs(changes or {}) do
    local input = (step.inputs or {})[name]
    if not input then
      schema.fail_unknown(tr "there is no input `{name}`; {advice}", name, step.inputs or {})
    elseif input.kind == "state" then
      kept[name] = checked_state(value)
    elseif input.labels and input.labels[value] then
      kept[name] = input.labels[value]
    elseif type(value) == "boolean" then
      kept[name] = value and "on" or "off"
    elseif schema.type_of(value) == "float" then
      kept[name] = float_text(value)
    else
      kept[name] = tostring(math.type(value) and math.tointeger(value) or value)
    end
  end
end

---The inputs with a name in place of each label, so that they can be read in any language.
---@param step fplab.Step
---@param kept table<string, any>
---@return table<string, any>
function inputs.untranslated(step, kept)
  local named = {}
  for name, input in pairs(step.inputs or {}) do
    named[name] = kept[name]
    for value, label in pairs(input.labels or {}) do
      if label == kept[name] then
        named[name] = value == true and "on" or value or "off"
      end
    end
  end
  return named
end

---Numbers need the format, and a text's check may need the numbers.
local READ_AFTER = { number = 2, text = 3 }

---@param step fplab.Step
---@param kept table<string, any>
---@return table? values
---@return {name: string, message: string}? unreadable
function inputs.read(step, kept)
  local values = {}
  for pass = 1, 3 do
    for _, name in ipairs(inputs.names(step)) do
      local input = step.inputs[name]
      if (READ_AFTER[input.kind] or 1) == pass then
        if kept[name] == nil then
          kept[name] = input.default
        end
        local fine, value = pcall(input.read, kept[name], values)
        if not fine then
          return nil, { name = name, message = guard.cause(value) }
        end
        values[name] = value
        kept[name] = input.labels and input.labels[value] or kept[name]
      end
    end
  end
  return values
end

return inputs
