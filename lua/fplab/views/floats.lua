-- Pictures of floats. Wherever a float is wanted, a number in quotes will do.
local shape = require "fplab.shape"
local tr = require("fplab.language").translate
local view = require "fplab.views.view"

---@class fplab.FloatViews
local views = {}

---@alias fplab.Operand fplab.Float|string

---A picture takes the format and the rounding from its floats. `rounding`, `saturate` and `ftz`
---override a float's own. The heights given below are at 76 columns.
---@class fplab.FloatOptions: fplab.Captioned
---@field format? string for numbers given in quotes; fp32 if absent
---@field rounding? string overrides the floats' own mode
---@field seed? integer of a stochastic rounding
---@field saturate? boolean
---@field ftz? boolean

---@class fplab.TraceOptions: fplab.FloatOptions
---@field names? string[] of the operands, up to 5 characters each
---@field from? string the first stage to show
---@field to? string the last stage to show
---@field stage? string show this stage alone, without the line of stage names
---@field explain? boolean false leaves out the caption

---@param kind string
---@param given any a table, or the one float by itself
---@return fplab.View
local function of_one_value(kind, given)
  local made = view.new(kind, type(given) == "table" and given or { given })
  local items = view.take_items(made)
  if #items + (made.value and 1 or 0) > 1 then
    error(tr("lab.view.{kind} takes one float", { kind = kind }), 0)
  end
  made.value = made.value or items[1]
  return made
end

---A picture of one number's rounding, or of an operation's.
---@param kind string
---@param given any
---@return fplab.View
local function of_a_rounding(kind, given)
  local made = view.new(kind, type(given) == "table" and given or { given })
  local items = view.take_items(made)
  if made.operation or #items > 1 then
    made.operands = items
  else
    made.value = made.value or items[1]
  end
  return made
end

---@param kind string
---@param operands fplab.Operand[]
---@param options table?
---@return fplab.View
local function working(kind, operands, options)
  local made = view.new(kind, options or {})
  made.operands = operands
  return made
end

---@class fplab.BitsOptions: fplab.FloatOptions
---@field [1]? fplab.Operand
---@field value? fplab.Operand the same as the list item
---@field input? string the input that changes when a bit is flipped or typed, or with ↑ and ↓
---@field hide? boolean show the bits alone, in 3 rows
---@field brief? boolean show the bits and the value alone, in 4 rows
---@field large? boolean draw the bits large if there is room, as when hidden or presenting
---@field error? boolean false leaves out the error

---The bit editor: a float's fields, exact value and error, in 9 rows.
---@param given fplab.BitsOptions|fplab.Operand
---@return fplab.View
function views.bits(given)
  return of_one_value("bits", given)
end

---@class fplab.FormatsOptions: fplab.FloatOptions
---@field [1] fplab.Operand
---@field formats? string[]|"all" at most 32 names

---One number in many formats, with a row for each. A typed number is rounded afresh for each
---format, and a computed one is converted.
---@param given fplab.FormatsOptions|fplab.Operand
---@return fplab.View
function views.formats(given)
  return of_one_value("formats", given)
end

---@class fplab.ConversionOptions: fplab.TraceOptions
---@field [1] fplab.Operand

---From decimal to binary, in 9 rows. The stages are scale, double, repeat and round.
---@param given fplab.ConversionOptions|fplab.Operand
---@return fplab.View
function views.conversion(given)
  return of_one_value("conversion", given)
end

---@class fplab.NeighboursOptions: fplab.FloatOptions
---@field [integer] fplab.Operand one number, or the operands
---@field operation? "+"|"-"|"*"|"/"|"sqrt"|"fma"|"pow"|"exp"|"log"|string
---@field modes? boolean list the rounding modes under the float that each chooses
---@field explain? boolean false leaves out the caption

---An exact result between the floats on either side of it, in 7 to 11 rows.
---@param given fplab.NeighboursOptions|fplab.Operand
---@return fplab.View
function views.neighbours(given)
  return of_a_rounding("neighbours", given)
end

---@class fplab.NumberLineOptions: fplab.FloatOptions
---@field [integer] fplab.Operand none, one number, or the operands
---@field operation? "+"|"-"|"*"|"/"|"sqrt"|"fma"|"pow"|"exp"|"log"|string
---@field from? fplab.Operand|number the left end
---@field to? fplab.Operand|number the right end
---@field input? string the input that changes when ↑, ↓ or a click chooses a float

---A format's floats on a line that + and - zoom, in 3 to 5 rows. It spans a few floats on each side
---of its number, or with no number runs from zero to the largest float.
---@param given fplab.NumberLineOptions|fplab.Operand
---@return fplab.View
function views.number_line(given)
  return of_a_rounding("number_line", given)
end

---@class fplab.AdditionOptions: fplab.TraceOptions
---@field subtract? boolean work out a − b
---@field guard? boolean false leaves out the guard, round and sticky bits, and says what they would give

---Addition, in 9 to 13 rows. The stages are unpack, align, add, normalise and round.
---@param a fplab.Operand
---@param b fplab.Operand
---@param options? fplab.AdditionOptions
---@return fplab.View
function views.addition(a, b, options)
  return working("addition", { a, b }, options)
end

---Multiplication. The stages are unpack, multiply, normalise and round.
---@param a fplab.Operand
---@param b fplab.Operand
---@param options? fplab.TraceOptions
---@return fplab.View
function views.multiplication(a, b, options)
  return working("multiplication", { a, b }, options)
end

---a × b + c, rounded twice and rounded once. The stages are multiply, separate and fused.
---@param a fplab.Operand
---@param b fplab.Operand
---@param c fplab.Operand
---@param options? fplab.TraceOptions
---@return fplab.View
function views.fma(a, b, c, options)
  return working("fma", { a, b, c }, options)
end

---@class fplab.TreeOptions: fplab.FloatOptions
---@field [1] string the expression
---@field variables? table<string, fplab.Operand>
---@field leaves? boolean false shows only the operations

---An expression's tree, with a row for each node. It gives the error of the node's own rounding,
---and the error so far, which includes earlier roundings. ↑ and ↓ select a node, and Enter opens
---its working. The expression is read as lab.calc reads it.
---@param given fplab.TreeOptions|string
---@return fplab.View
function views.tree(given)
  return view.new("tree", shape.named(given, "expression"))
end

---@class fplab.BlockOptions: fplab.FloatOptions
---@field values fplab.Operand[] up to 64
---@field scheme? "mxfp8"|"mxfp8-e5m2"|"mxfp6"|"mxfp6-e3m2"|"mxfp4"|"nvfp4"

---Values that share a scale, before and after; 32 of them take 10 rows. The scheme is "mxfp4"
---unless given.
---@param given fplab.BlockOptions
---@return fplab.View
function views.block(given)
  return view.new("block", given)
end

return views
