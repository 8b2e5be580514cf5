-- Turns the tables that authors give to views into the plain data that widgets read. The widgets
-- check the fields, so whatever is not understood here is passed on as it is.
local native = require "fplab.native"
local schema = require "fplab.schema"
local tr = require("fplab.language").translate

local view = {}

---@class fplab.View
---@field kind string
---@field place? string the file and line that made it

---Every view fits itself to the room that it has, and reads the same with no colour and in ASCII.
---Rows, lines and places count from 1.
---A `style` is one role and any attributes, as in "good bold". The roles are plain, dim, rule,
---accent, good, bad, warn, code, keyword, sign, exponent, fraction, extra, and series1 to series4.
---The attributes are bold, italic, underline and reverse.
---@class fplab.Captioned
---@field title? string shown above
---@field caption? string shown below

local View = { __name = "fplab.view" }

---A copy of a plain table, with each value converted by the function of its name, or by `[1]` if
---it is a list item. Anything else comes back as it is.
---@param given any
---@param converters table<string|integer, fun(value: any): any>
---@return any
function view.convert(given, converters)
  if schema.type_of(given) ~= "table" then
    return given
  end
  local copy = {}
  for name, value in pairs(given) do
    local convert = converters[math.type(name) and 1 or name]
    if convert then
      value = convert(value)
    end
    copy[name] = value
  end
  return copy
end

---@param convert fun(item: any): any
---@return fun(list: any): any converter for a whole list
function view.each(convert)
  return function(list)
    return view.convert(list, { convert })
  end
end

---The lesson's file and line that is running, or those where `defined` begins.
---@param defined? function
---@return string?
function view.place(defined)
  local file, line = native.place(defined)
  return file and file .. ":" .. line
end

---A description for the widget called `kind`.
---@param kind string
---@param given any
---@param converters? table<string|integer, fun(value: any): any>
---@return fplab.View|table
function view.new(kind, given, converters)
  if schema.type_of(given) ~= "table" then
    local values = { kind = kind, type = schema.type_of(given) }
    error(tr("lab.view.{kind} takes a table, not {type}", values), 0)
  end
  local made = view.convert(given, converters or {})
  for name, value in pairs(made) do
    if type(value) == "function" then
      error(tr("`{name}` is a function, which a view cannot show; call it", { name = name }), 0)
    end
  end
  made.kind, made.place = kind, view.place()
  return setmetatable(made, View)
end

---Takes the list items out of a view, in order. A nil among them does not end the list.
---@param made table
---@return any[]
function view.take_items(made)
  local places, items = {}, {}
  for place in pairs(made) do
    places[#places + 1] = math.type(place) and place or nil
  end
  table.sort(places)
  for index, place in ipairs(places) do
    items[index], made[place] = made[place], nil
  end
  return items
end

return view
