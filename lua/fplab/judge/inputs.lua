-- Makes one case's numbers and arrays from the seed.
local everyday = require "fplab.everyday"
local fills = require "fplab.problem.fills"
local guard = require "fplab.guard"
local native = require "fplab.native.judge"
local new_random = require "fplab.random"
local numbers = require "fplab.numbers"
local schema = require "fplab.schema"
local shape = require "fplab.shape"
local signature = require "fplab.problem.signature"
local text = require "fplab.text"
local tr = require("fplab.language").translate

local inputs = {}

---@class fplab.CaseArray: fplab.AttemptArray
---@field type fplab.ElementType
---@field sizes integer[]
---@field input? fplab.Array what it holds at the start, unless that is poison

---@class fplab.CaseInputs
---@field v fplab.CaseValues
---@field arrays fplab.CaseArray[]
---@field title string the case's label and its numbers
---@field count integer elements, in all arrays
---@field input_bytes integer
---@field output_bytes integer

local USUAL_FILL = { real = fills.make.uniform(-4, 4), whole = fills.make.uniform(0, 100) }

---@param parameter fplab.Parameter
---@param given any
---@param random fplab.Random
---@param v fplab.CaseValues
---@return number
local function number_for(parameter, given, random, v)
  local value = type(given) == "function" and guard.call(nil, given, random, v) or given
  if signature.is_real(parameter.type) then
    local stored =
      native.array { type = parameter.type, values = { value or (0.5 + 3 * random:number()) } }
    return stored[0]
  end
  return math.tointeger(value)
    or error(tr("each case needs a whole number for `{name}`", parameter), 0)
end

---@param given any an item of the problem's `shapes`
---@param v fplab.CaseValues
---@return integer[] sizes
---@return integer count
local function sizes_of(given, v)
  given = guard.resolve(given, v)
  local sizes, count = {}, 1
  for index, size in ipairs(type(given) == "table" and given or { given }) do
    sizes[index] = math.tointeger(type(size) == "string" and v[size] or size)
    if not sizes[index] or sizes[index] < 1 then
      error(
        tr("`shapes` has {size}, which is not a size of 1 or more", { size = tostring(size) }),
        0
      )
    end
    count = count * sizes[index]
  end
  return sizes, count
end

---@param parameter fplab.Parameter
---@param given any
---@param count integer
---@param random fplab.Random
---@param v fplab.CaseValues
---@return fplab.Array
local function filled(parameter, given, count, random, v)
  if schema.type_of(given) == "array" then
    return given
  end
  local fill =
    fills.of(given or USUAL_FILL[signature.is_real(parameter.type) and "real" or "whole"])
  local fields = { type = parameter.type, count = count, seed = random:integer(1, 1 << 31) }
  local array = native.array(shape.merged(fill.request, fields))
  for _, edit in ipairs(fill.edits) do
    guard.call(nil, edit, array, random, v)
  end
  return array
end

---@param made fplab.CaseInputs
---@param problem fplab.Problem
---@param case fplab.Case
---@param parameter fplab.Parameter
---@param random fplab.Random
local function add_array(made, problem, case, parameter, random)
  local name, v = parameter.name, made.v
  local sizes, count = sizes_of(problem.shapes[name], v)
  local bytes = count * signature.bytes(parameter.type)
  local is_input = parameter.constant or shape.has(problem.in_place or {}, name)
  local input = is_input and filled(parameter, case[name], count, random, v) or nil
  v[name] = input
  made.arrays[#made.arrays + 1] = {
    name = name,
    type = parameter.type,
    sizes = sizes,
    input = input,
    read_only = parameter.constant,
    array = input and (parameter.constant and input or input:copy())
      or native.array { type = parameter.type, count = count, fill = "poison" },
    before = input
      and case.before
      and filled(parameter, case.before[name] or case[name], count, random, v),
  }
  made.count = made.count + count
  made.input_bytes = made.input_bytes + (input and bytes or 0)
  made.output_bytes = made.output_bytes + (parameter.constant and 0 or bytes)
end

---A number as its own type prints it.
---@param value number
---@param element fplab.ElementType
---@return string
function inputs.show(value, element)
  if element == "u64" and math.type(value) == "integer" and value < 0 then
    local tens = (value >> 1) // 5 -- Lua has no unsigned division
    return text.show(("%d%d"):format(tens, value - 10 * tens), ",")
  end
  local format = signature.is_real(element) and element:gsub("^f", "fp")
  return format and tostring(numbers.float(numbers.double(value), format))
    or text.show(math.tointeger(value) or value, ",")
end

---@param problem fplab.Problem
---@param case fplab.Case
---@param seed integer
---@return fplab.CaseInputs
function inputs.make(problem, case, seed)
  case = shape.merged(problem.defaults or {}, case)
  local random, shown = new_random(seed), {}
  random:number() -- the first number is nearly the same for neighbouring seeds
  local made = { v = {}, arrays = {}, count = 0, input_bytes = 0, output_bytes = 0 }
  for _, parameter in ipairs(problem.declared.parameters) do
    if not parameter.pointer then
      local value = number_for(parameter, case[parameter.name], random, made.v)
      made.v[parameter.name] = value
      shown[#shown + 1] = ("%s = %s"):format(parameter.name, inputs.show(value, parameter.type))
    end
  end
  for _, parameter in ipairs(problem.declared.parameters) do
    if parameter.pointer then
      add_array(made, problem, case, parameter, random)
    end
  end
  local values = { label = case[1], numbers = everyday.join(shown) }
  made.title = case[1] and shown[1] and tr("{label} ({numbers})", values)
    or case[1]
    or values.numbers
  return made
end

---@param made fplab.CaseInputs
---@return string
local function digest_of(made)
  return made.title
    .. table.concat(everyday.map(made.arrays, function(array)
      return array.input and array.input:digest() or ""
    end))
end

---@param problem fplab.Problem
---@return boolean whether the seed changes some case that the simulator runs
function inputs.vary(problem)
  for _, case in ipairs(problem.cases) do
    for seed = 2, case.timed and 0 or 4 do
      if
        digest_of(inputs.make(problem, case, seed)) ~= digest_of(inputs.make(problem, case, 1))
      then
        return true
      end
    end
  end
  return false
end

return inputs
