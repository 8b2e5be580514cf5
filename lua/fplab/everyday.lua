-- Small things that most lessons need.
local language = require "fplab.language"
local text = require "fplab.text"

local tr = language.translate

---@class fplab.Everyday
local everyday = {}

---A list of `make(1)` to `make(count)`.
---@generic T
---@param count integer
---@param make fun(index: integer): T
---@return T[]
function everyday.list(count, make)
  local list = {}
  for index = 1, count do
    list[index] = make(index)
  end
  return list
end

---A list of what `convert` makes of each item.
---@generic T, U
---@param list T[]
---@param convert fun(item: T): U
---@return U[]
function everyday.map(list, convert)
  return everyday.list(#list, function(index)
    return convert(list[index])
  end)
end

---Values as `lab.show` gives them, with the language's comma between them.
---@param list any[]
---@param style? string
---@return string
function everyday.join(list, style)
  local shown = everyday.map(list, function(value)
    return text.show(value, style)
  end)
  return language.join(shown)
end

---A caption that says where a kernel ran: "On the simulator", or "On the" and the GPU's name.
---@param run fplab.Located
---@return string
function everyday.ran_on(run)
  return run.device == "sim" and tr "On the simulator" or tr("On the {gpu}", { gpu = run.label })
end

---The number of the first line of a kernel's source that holds `part`.
---@param kernel fplab.Kernel
---@param part string
---@return integer
function everyday.line_of(kernel, part)
  local source = require("fplab.gpu").source(kernel).source
  local at = source:find(part, 1, true)
  if not at then
    error(tr('no line of the kernel holds "{part}"', { part = part }), 0)
  end
  return select(2, source:sub(1, at):gsub("\n", "")) + 1
end

return everyday
