-- Copies and reshapes the tables that authors write.
local schema = require "fplab.schema"
local tr = require("fplab.language").translate

local shape = {}

---A new table with the fields of all those given; a later one's win.
---@param ... table
---@return table
function shape.merged(...)
  local all = {}
  for _, part in ipairs { ... } do
    for name, value in pairs(part) do
      all[name] = value
    end
  end
  return all
end

---@param list any[]
---@param wanted any
---@return boolean
function shape.has(list, wanted)
  for _, item in ipairs(list) do
    if item == wanted then
      return true
    end
  end
  return false
end

---A checked copy, so that the author's own table is left as it was.
---@param what string
---@param given any
---@param fields table
---@return table
function shape.copy(what, given, fields)
  return shape.merged(schema.check(what, given, fields))
end

---Lets the main field be given alone or as the first item: `f "x"`, `f { "x" }`, `f { name = "x" }`.
---@param given any
---@param name string
---@return table
function shape.named(given, name)
  if schema.type_of(given) ~= "table" then
    return { [name] = given }
  end
  local named = {}
  for key, value in pairs(given) do
    named[key == 1 and name or key] = value
  end
  return named
end

---Converts each item of a list, which may be absent. A hole would hide what follows it.
---@param what string
---@param list any
---@param convert fun(item: any): any
---@return any[]?
function shape.map(what, list, convert)
  if list == nil then
    return nil
  elseif schema.type_of(list) ~= "table" then
    error(tr("{what} must be a list, not {type}", { what = what, type = schema.type_of(list) }), 0)
  end
  local converted = {}
  for index, item in ipairs(list) do
    converted[index] = convert(item)
  end
  for place in pairs(list) do
    if converted[place] == nil then
      error(
        tr(
          "{what} must be a list with no gaps, but has `{place}`",
          { what = what, place = tostring(place) }
        ),
        0
      )
    end
  end
  return converted
end

return shape
