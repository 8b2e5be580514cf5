-- Which parameter of a softmax is which, from its compiled types and its declaration.
local shape = require "fplab.shape"
local signature = require "fplab.problem.signature"

local roles = {}

---What is known of one parameter.
---@class fplab.Clue
---@field name string in lower case; empty if it is not known
---@field kind "array"|"size"|"stream"|"other"
---@field type? fplab.ElementType an array's, where it is known
---@field spelling? string
---@field reads? boolean
---@field writes? boolean
---@field constant? boolean

---One way to read a list of parameters.
---@class fplab.Roles
---@field order ("x"|"y"|"rows"|"n"|"stream")[] with no "y" where it works in place
---@field input fplab.ElementType
---@field output fplab.ElementType
---@field keeps_input boolean
---@field takes_rows boolean

local OUTPUT_NAMES = { "^d?_?y_?d?$", "out", "dst", "dest", "result", "prob" }
local ROWS_NAMES = { "rows?$", "batch", "^row_?count", "height" }
local LENGTH_NAMES = { "col", "len", "width", "dim", "class", "vocab", "^row_?size" }

---@param name string
---@param patterns string[]
---@return boolean
local function is_like(name, patterns)
  for _, pattern in ipairs(patterns) do
    if name:find(pattern) then
      return true
    end
  end
  return false
end

---@param declared fplab.Parameter
---@return fplab.Clue
function roles.clue_from(declared)
  local whole = declared.type and not signature.is_real(declared.type)
  local kind = declared.spelling == "cudaStream_t" and "stream"
    or declared.pointer and (whole and "other" or "array")
    or whole and signature.bytes(declared.type) >= 4 and "size"
    or "other"
  return {
    name = declared.name:lower(),
    kind = kind,
    type = declared.type,
    spelling = declared.spelling,
    constant = declared.constant,
  }
end

---An extern "C" kernel has no types in its name, so its declaration fills in.
---@param compiled fplab.CompiledParameter
---@param declared? fplab.Parameter
---@return fplab.Clue
local function clue_from_compiled(compiled, declared)
  local clue = declared and roles.clue_from(declared) or { name = "" }
  local pointer = compiled.kind == "pointer"
    or not compiled.type and compiled.size == 8 and (not declared or declared.pointer)
  if compiled.element then
    clue.type, clue.constant = signature.element(compiled.element), compiled.constant
  end
  local real = clue.type and signature.is_real(clue.type) or not clue.type and not compiled.element
  clue.kind = pointer and real and "array"
    or not pointer and compiled.kind == "integer" and compiled.size >= 4 and "size"
    or "other"
  clue.reads, clue.writes = compiled.read, compiled.written
  return clue
end

---@param kernel fplab.CompiledKernel
---@param definitions fplab.Signature[]
---@return fplab.Clue[]
function roles.clues(kernel, definitions)
  local declared = {}
  for _, definition in ipairs(definitions) do
    local same = definition.kind == "kernel" and definition.name == kernel.plain_name:match "[^:]*$"
    declared = same and #definition.parameters == #kernel.parameters and definition.parameters
      or declared
  end
  local clues, arrays = {}, 0
  for index, compiled in ipairs(kernel.parameters) do
    local clue = clue_from_compiled(compiled, declared[index])
    -- With nothing else to go by, 64 bits after the two arrays are a size.
    clue.kind = arrays == 2
        and clue.kind == "array"
        and compiled.kind ~= "pointer"
        and not declared[index]
        and "size"
      or clue.kind
    clues[index], arrays = clue, arrays + (clue.kind == "array" and 1 or 0)
  end
  return clues
end

---@param a fplab.Clue
---@param b fplab.Clue
---@return boolean? first whether `a` is the input; nil if nothing tells
local function input_is_first(a, b)
  local signs = {
    { a.constant, b.constant },
    { b.writes, a.writes },
    { is_like(b.name, OUTPUT_NAMES), is_like(a.name, OUTPUT_NAMES) },
  }
  for _, sign in ipairs(signs) do
    if (sign[1] or false) ~= (sign[2] or false) then
      return not not sign[1]
    end
  end
end

---@param a fplab.Clue
---@param b fplab.Clue
---@return boolean? first whether `a` is the number of rows; nil if nothing tells
local function rows_are_first(a, b)
  local for_first = is_like(a.name, ROWS_NAMES) or is_like(b.name, LENGTH_NAMES)
  local for_second = is_like(b.name, ROWS_NAMES) or is_like(a.name, LENGTH_NAMES)
  if for_first ~= for_second then
    return for_first
  end
end

---@param places integer[] of one or two parameters
---@param first boolean? whether the first has the first role; nil for either way
---@param names { [integer]: string, alone: string } the two roles; one parameter alone has the role `names.alone`
---@return table<integer, string>[]
local function assignments(places, first, names)
  local a, b = places[1], places[2]
  if not b then
    return { { [a] = names.alone } }
  end
  local usual, turned = { [a] = names[1], [b] = names[2] }, { [a] = names[2], [b] = names[1] }
  return first == nil and { usual, turned } or { first and usual or turned }
end

---@param clues fplab.Clue[]
---@param arrays table<integer, string>
---@param sizes table<integer, string>
---@param usual fplab.ElementType
---@return fplab.Roles
local function combine(clues, arrays, sizes, usual)
  local made, by_role = { order = {} }, {}
  for index, clue in ipairs(clues) do
    made.order[index] = arrays[index] or sizes[index] or "stream"
    by_role[made.order[index]] = clue
  end
  made.input, made.output = by_role.x.type or usual, (by_role.y or by_role.x).type or usual
  made.keeps_input, made.takes_rows = by_role.x.constant or false, by_role.rows ~= nil
  return made
end

---The ways to read the parameters, the likeliest first. There is none unless they suit a softmax.
---@param clues fplab.Clue[]
---@param unknown? fplab.ElementType[] what an array of unknown type may be
---@return fplab.Roles[]
function roles.readings(clues, unknown)
  local places, typed = { array = {}, size = {}, stream = {}, other = {} }, true
  for index, clue in ipairs(clues) do
    table.insert(places[clue.kind], index)
    typed = typed and (clue.kind ~= "array" or clue.type ~= nil)
  end
  local arrays, sizes, all = places.array, places.size, {}
  if
    places.other[1]
    or not arrays[1]
    or arrays[3]
    or not sizes[1]
    or sizes[3]
    or not arrays[2] and clues[arrays[1]].constant
  then
    return all
  end
  local x_first = arrays[2] and input_is_first(clues[arrays[1]], clues[arrays[2]])
  local rows_first = sizes[2] and rows_are_first(clues[sizes[1]], clues[sizes[2]])
  for _, element in ipairs(typed and { "f32" } or unknown or { "f32", "f16", "bf16", "f64" }) do
    for _, of_arrays in ipairs(assignments(arrays, x_first, { "x", "y", alone = "x" })) do
      for _, of_sizes in ipairs(assignments(sizes, rows_first, { "rows", "n", alone = "n" })) do
        all[#all + 1] = combine(clues, of_arrays, of_sizes, element)
      end
    end
  end
  return all
end

---@param reading fplab.Roles
---@return boolean
function roles.in_place(reading)
  return not shape.has(reading.order, "y")
end

return roles
