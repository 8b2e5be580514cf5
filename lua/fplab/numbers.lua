-- Floats in any format, and exact numbers to measure them against.
local native = require "fplab.native.numbers"
local host = require "fplab.native"
local schema = require "fplab.schema"
local tr = require("fplab.language").translate

---@class fplab.Numbers
local numbers = {}

---Rounds once. Text is rounded from its digits, and text such as "0x3c00" is a bit pattern. A Lua
---number must be whole.
---@param value fplab.Numeric
---@param format string? a float's own, or else "fp32"
---@param rounding fplab.Rounding?
---@return fplab.Float
function numbers.float(value, format, rounding)
  return native.float(value, format, rounding)
end

---A Lua number, such as a kernel's result, as the fp64 that it is. For a result that was a `float`,
---`lab.double(x):to "fp32"` is exact.
---@param value number
---@return fplab.Float
function numbers.double(value)
  return native.double(value)
end

---The exact value of a number. It shows as "unknown" if it outgrows the limit in docs/limits.md,
---and so does all that is computed from it.
---@param value fplab.Numeric
---@return fplab.Exact
function numbers.exact(value)
  return native.exact(value)
end

---The facts of one format, or with no name a list for all the named ones.
---@param name string
---@return fplab.FormatFacts
---@overload fun(): fplab.FormatFacts[]
function numbers.formats(name)
  return name == nil and native.all_formats() or native.format_facts(name)
end

---a × b + c, rounded once.
---@param a fplab.Numeric
---@param b fplab.Numeric
---@param c fplab.Numeric
---@return fplab.Float
function numbers.fma(a, b, c)
  return native.fma(a, b, c)
end

---@param value any
---@return boolean
local function is_float(value)
  return schema.type_of(value) == "float"
end

---@param expression string
---@param variables table<string, any>?
---@param format string?
---@param rounding fplab.Rounding?
---@return fplab.Exact
---@return fplab.Float
local function evaluate(expression, variables, format, rounding)
  local names, values, first = {}, {}, nil
  -- Only the variables in use count, so that a step can pass all of its values.
  for name in tostring(expression):gmatch "%f[%w_][%a_][%w_]*" do
    local value = variables and rawget(variables, name)
    if value ~= nil then
      names[#names + 1], values[#values + 1] = name, value
      first = first or (is_float(value) and value or nil)
    end
  end
  if first then
    format = format or first:format()
    rounding = rounding or first:to(format):rounding()
  end
  return native.calc(expression, names, values, format, rounding)
end

---Evaluates as `fplab calc` does, rounding after each operation. With a format, or a float among
---the variables, every number stays in that format: the `f` of 1.5f is ignored, and a cast is an
---error. Otherwise the expression may name types, as in "0.41f * 100.0". A whole number or a
---comparison comes back as an fp64.
---@param expression string
---@param variables table<string, any>?
---@param format string? that of the first float used, or else "fp32"
---@param rounding fplab.Rounding?
---@return fplab.Float
function numbers.calc(expression, variables, format, rounding)
  return (select(2, evaluate(expression, variables, format, rounding)))
end

---The expression's value with no rounding at all, from the numbers as they were typed.
---@param expression string
---@param variables table<string, any>?
---@return fplab.Exact
function numbers.exact_calc(expression, variables)
  return (evaluate(expression, variables))
end

---The value of a typed answer. A number, or an expression such as 2^7 - 1, is read with no rounding.
---An expression that names a type has the value that its language gives.
---@param text string
---@return fplab.Exact
function numbers.value_of(text)
  return (native.value_of(text))
end

local NUMERIC = "float|exact|string|number?"

---@param what string
---@param terms fplab.Terms
---@param method string?
---@return any
local function add_up(what, terms, method)
  -- C checks the list's items, far more quickly.
  local named = terms
  if type(terms) == "table" then
    named = {}
    local items = 0
    for name, value in pairs(terms) do
      if name == items + 1 then
        items = name
      elseif math.type(name) ~= "integer" then
        named[name] = value or nil
      end
    end
  end
  schema.check(what, named, { start = NUMERIC, term = NUMERIC, count = "integer?" })
  if (terms.term == nil) ~= (terms.count == nil) or (terms.term and #terms > 0) then
    error(tr("{what} takes a list of numbers, or else both `term` and `count`", { what = what }), 0)
  end
  local like = is_float(terms.start) and terms.start or terms.term
  for index = 1, #terms do
    if is_float(like) then
      break
    end
    like = terms[index]
  end
  local list = terms.term == nil and terms or nil
  return native.sum(like, list, terms.start, terms.term, terms.count, method)
end

---Adds in the format of the first float among the terms. The method is "naive" unless given. Equal
---terms take no time, at any count up to 1e18.
---@param terms fplab.Terms
---@param method "naive"|"ascending"|"pairwise"|"kahan"|"wide"|"exact"|string|nil
---@return fplab.Float
function numbers.sum(terms, method)
  return add_up("lab.sum", terms, method or "naive")
end

---The sum of the stored values, with no rounding.
---@param terms fplab.Terms
---@return fplab.Exact
function numbers.exact_sum(terms)
  return add_up("lab.exact_sum", terms)
end

---@class fplab.ArrayChoice
---@field tensor string? which array of an .npz or a .safetensors file
---@field column string|integer|nil of a table: a name, a number from 1, or "all"
---@field raw string? the format of bare binary values
---@field decimal_comma boolean?
---@field format string? what to round to; otherwise the file's own, or else "fp32"

---A list of floats, row after row.
---@class fplab.NumberFile: { [integer]: fplab.Float }
---@field shape integer[]

---Reads any file of numbers that `fplab sum` reads, from the lesson's own folder or one below it.
---Call it at the top of the lesson's file, and not inside a step.
---@param file string
---@param choice fplab.ArrayChoice?
---@return fplab.NumberFile
function numbers.read_array(file, choice)
  choice = choice or {}
  schema.check("lab.read_array", choice, {
    tensor = "string?",
    column = "string|integer?",
    raw = "string?",
    decimal_comma = "boolean?",
    format = "string?",
  })
  local request = { file = tostring(file) }
  for name, value in pairs(choice) do
    request[name] = name == "column" and tostring(value) or value
  end
  local array = host.read_array(request)
  if array.error then
    error(array.error, 0)
  end
  for _, note in ipairs(array.notes) do
    host.print(("%s: %s"):format(file, note))
  end
  local values = {}
  for index, bits in ipairs(array.bits) do
    -- Converting it forgets the text, which pictures would show as what was typed.
    values[index] = native.float(bits, array.format):to(array.format)
  end
  -- The shape is no field of its own, so that the list can be passed on as any other.
  return setmetatable(values, { __index = { shape = array.shape } })
end

---Stores values in a block format. Text and integers are first rounded to fp32.
---An MX scale is the power of two that puts the block's largest value in the element's top binade.
---An nvfp4 scale is an e4m3 of largest ÷ 6 ÷ g, where g is the tensor's largest ÷ (448 × 6).
---Elements saturate, and a block that holds inf or NaN gets a NaN scale.
---@param values fplab.Numeric[]
---@param scheme "mxfp8"|"mxfp8-e5m2"|"mxfp6"|"mxfp6-e3m2"|"mxfp4"|"nvfp4"|string
---@return fplab.Block
function numbers.block(values, scheme)
  return native.block(values, scheme)
end

---a·b + c, bit for bit as a tensor core gives it. Each exact product, and the accumulator, is cut
---toward zero at a fixed number of places below the largest exponent of its group.
---@param a fplab.Numeric[] fp16
---@param b fplab.Numeric[] fp16
---@param c fplab.Numeric fp32
---@param model "V100"|"A100"|"H100"|"H200"|string
---@return fplab.Float
function numbers.tensor_dot(a, b, c, model)
  return native.tensor_dot(a, b, c, model)
end

return numbers
