-- The keys that a step adds to the player's own.
local guard = require "fplab.guard"
local questions = require "fplab.questions"
local schema = require "fplab.schema"
local shape = require "fplab.shape"
local tr = require("fplab.language").translate

---A step cannot use a character that the player takes, nor the keys that answer its question:
---digits, or `c` for bits. Beside a number question, a key that could be typed in the answer needs
---Esc first.
---@class fplab.Key
---@field [1] string the key: a character, "up", "down" or "enter"
---@field [2] string what the bottom line says it does
---@field [3]? fun(v: fplab.Values): table<string, any>? returns the inputs to change
---@field input? string in place of a function: the whole number that the key steps
---@field by? integer what it adds; 1 unless `times` is given
---@field times? number what it multiplies by, before it rounds to a whole number
---@field min? integer|fun(v: fplab.Values): integer a lab.integer's own, unless given
---@field max? integer|fun(v: fplab.Values): integer
---@field wrap? boolean go round from one bound to the other, and do not stop there
---@field answer? boolean it is offered only once the answer is showing

---@class fplab.KeyMakers
local make = {}
local keys = { make = make }

---The characters that the program's own keys take: `always`, and by name those of each key that
---answers a question. The program sends them from its table of keys.
---@type table<string, string>
keys.taken = {}

local NAMED_KEYS = { up = true, down = true, enter = true }

local Key = { __name = "fplab.key" }

local STEPPING = {
  "string",
  input = "string",
  by = "integer?",
  times = "number?",
  min = "integer|function?",
  max = "integer|function?",
  wrap = "boolean?",
  answer = "boolean?",
}
local ACTING = { "string|function", answer = "boolean?" }

---@param given fplab.Key
---@return fplab.Key
function make.key(given)
  local steps = type(given) == "table" and given[3] == nil and given.input ~= nil
  local key = schema.check("lab.key", given, steps and STEPPING or ACTING)
  local acts = steps or type(key[3]) == "function"
  if type(key[1]) ~= "string" or type(key[2]) ~= "string" or not acts then
    error(
      tr 'lab.key takes a key, a label, and a function or an input: { "n", "next", input = "n" }',
      0
    )
  elseif
    not NAMED_KEYS[key[1]] and (not key[1]:find "^%g$" or keys.taken.always:find(key[1], 1, true))
  then
    local rule =
      tr 'lab.key cannot use "{key}": a key is "up", "down", "enter", or one character that is not among {taken}'
    schema.fail(rule, { key = key[1], taken = keys.taken.always })
  end
  return setmetatable(key, Key)
end

---@param key fplab.Key
---@param input fplab.Input
---@return fun(v: fplab.Values): table<string, integer>
local function stepper(key, input)
  return function(v)
    local least, most =
      guard.resolve(key.min, v) or input.min, guard.resolve(key.max, v) or input.max
    local value = key.times and math.floor(v[key.input] * key.times + 0.5) or v[key.input]
    value = value + (key.by or key.times and 0 or 1)
    if key.wrap then
      value = least + (value - least) % (most - least + 1)
    end
    return { [key.input] = math.max(least or value, math.min(value, most or value)) }
  end
end

---A key that steps an input, as a key with a function. The same key may serve other steps too.
---@param key fplab.Key
---@param inputs table<string, fplab.Input>
---@return fplab.Key
local function with_function(key, inputs)
  local input = inputs[key.input]
  if not input then
    schema.fail_unknown(tr "there is no input `{name}`; {advice}", key.input, inputs)
  elseif input.kind ~= "integer" and math.type(input.default) ~= "integer" then
    schema.fail(
      tr "a key can step `{name}` only if it is a lab.integer, or a lab.state of a whole number",
      { name = key.input }
    )
  elseif key.wrap and not ((key.min or input.min) and (key.max or input.max)) then
    error(tr "a key with `wrap` needs `min` and `max`", 0)
  end
  return shape.merged(key, { [3] = stepper(key, input) })
end

---A step's keys, checked, and each with its function.
---@param step fplab.Step
---@return fplab.Key[]
function keys.of(step)
  local answering, used, all = "", {}, {}
  for _, name in ipairs(questions.keys(step)) do
    answering = answering .. (keys.taken[name] or "")
  end
  for index, key in ipairs(schema.check("`keys`", step.keys or {}, { "key?" })) do
    if used[key[1]] then
      error(tr('the step has two keys "{key}"', { key = key[1] }), 0)
    elseif answering:find(key[1], 1, true) then
      error(tr('the key "{key}" is needed to answer the question', { key = key[1] }), 0)
    end
    used[key[1]] = true
    all[index] = key.input and with_function(key, step.inputs or {}) or key
  end
  return all
end

---The numbers of the keys that are offered only with the answer, if there are any.
---@param step fplab.Step
---@return integer[]?
function keys.of_answer(step)
  local numbers = {}
  for index, key in ipairs(step.keys or {}) do
    numbers[#numbers + 1] = key.answer and index or nil
  end
  return numbers[1] and numbers
end

return keys
