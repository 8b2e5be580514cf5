-- Checks the tables that authors write, so that a slip is an error that names the cure.
local language = require "fplab.language"
local native = require "fplab.native.text"

local tr = language.translate

local schema = {}

local Slip = {
  ---@param self {message: string}
  __tostring = function(self)
    return self.message
  end,
}

---Raises an error that quotes a field of the table being checked, so that its line can be found.
---@param sentence string translated, with holes
---@param values table
function schema.fail(sentence, values)
  error(setmetatable({ message = require("fplab.text").plain(sentence, values) }, Slip))
end

---Whether an error came from `schema.fail`.
---@param raised any
---@return boolean
function schema.names_a_field(raised)
  return getmetatable(raised) == Slip
end

---@param map table
---@return string[]
function schema.sorted_names(map)
  local names = {}
  for name in pairs(map) do
    if type(name) == "string" then
      names[#names + 1] = name
    end
  end
  table.sort(names)
  return names
end

---The end of an error message: the nearest known name, or else all of them.
---@param name any
---@param known table a table whose keys are the right names
---@return string
function schema.suggest(name, known)
  local names = schema.sorted_names(known)
  local best = native.nearest(tostring(name), names)
  if best then
    return tr("did you mean `{name}`?", { name = best })
  end
  return #names == 0 and tr "there are none"
    or tr("the choices are {choices}", { choices = language.join(names) })
end

---Fails because `name` is not among the keys of `known`.
---@param sentence string translated, with the holes {name} and {advice}
---@param name any
---@param known table
function schema.fail_unknown(sentence, name, known)
  error(
    require("fplab.text").plain(
      sentence,
      { name = tostring(name), advice = schema.suggest(name, known) }
    ),
    0
  )
end

local short_names = {} ---@type table<string, string>

---Lua's type, or a finer one: "integer", or a metatable's name such as "float" or "view".
---@param value any
---@return string
function schema.type_of(value)
  local metatable = getmetatable(value)
  local name = metatable and (type(metatable) == "table" and metatable.__name or metatable)
  if name and type(name) == "string" then
    short_names[name] = short_names[name] or name:gsub("^fplab%.", "")
    return short_names[name]
  end
  return math.type(value) == "integer" and "integer" or type(value)
end

---@param value any
---@param wanted string alternatives joined by "|"
---@return boolean
local function matches(value, wanted)
  local actual = schema.type_of(value)
  if wanted == actual or wanted == actual .. "?" then
    return true
  end
  for name in wanted:gmatch "[%w_]+" do
    local whole = name == "integer" and actual == "number" and math.tointeger(value)
    if name == "any" or name == actual or whole or (name == "number" and actual == "integer") then
      return true
    end
  end
  return false
end

---@param wanted string alternatives joined by "|"
---@return string
local function either(wanted)
  local first, rest = wanted:match "^([%w_]+)|?(.-)%??$"
  return rest == "" and first or tr("{one} or {other}", { one = first, other = either(rest) })
end

---Fails unless `given` has just the fields listed, as in `{ title = "string", rows = "table?" }`.
---`fields[1]` is the type of the list items, where there may be any.
---@generic T
---@param what string how the author wrote the call, such as "lab.step"
---@param given T
---@param fields table<string|integer, string?>
---@return T given
function schema.check(what, given, fields)
  if type(given) ~= "table" then
    error(tr("{what} takes a table, not {type}", { what = what, type = schema.type_of(given) }), 0)
  end
  for name, value in pairs(given) do
    local wanted = fields[math.type(name) == "integer" and 1 or name]
    if not wanted then
      local values = { what = what, name = tostring(name), advice = schema.suggest(name, fields) }
      schema.fail(tr "{what} has no field `{name}`; {advice}", values)
    elseif not matches(value, wanted) then
      schema.fail(
        math.type(name) and tr "{what}: item {name} must be {wanted}, not {type}"
          or tr "{what}: `{name}` must be {wanted}, not {type}",
        { what = what, name = name, wanted = either(wanted), type = schema.type_of(value) }
      )
    end
  end
  for name, wanted in pairs(fields) do
    if given[name] == nil and not wanted:find("?", 1, true) then
      local values = { what = what, name = name }
      error(
        name == 1 and tr("{what} needs at least one item", values)
          or tr("{what} needs `{name}`", values),
        0
      )
    end
  end
  return given
end

---@param count integer
---@param most integer
---@param sentence string translated, with the hole {most}
function schema.limit(count, most, sentence)
  if count > most then
    error(require("fplab.text").plain(sentence, { most = most }), 0)
  end
end

return schema
