-- What a lesson and its modules can see: a few of Lua's globals, `require` and `print`.
local guard = require "fplab.guard"
local job = require "fplab.job"
local lab = require "fplab"
local language = require "fplab.language"
local native = require "fplab.native"
local schema = require "fplab.schema"
local text = require "fplab.text"

local tr = language.translate

local environment = {}

local OFFERED = [[
  assert error ipairs next pairs rawequal rawget rawlen select setmetatable tonumber tostring type
  math string table utf8
]]
local WITHHELD = [[
  io os package debug coroutine load loadfile dofile collectgarbage getmetatable rawset xpcall
]]

local MODULE_LIMIT, PRINT_LIMIT, LINE_LIMIT, DEPTH_SHOWN = 200, 50, 500, 3

local prints_left = 0

---Allows `print` so many more lines, or its full allowance.
---@param lines? integer
function environment.allow_printing(lines)
  prints_left = lines or PRINT_LIMIT
end

---@param value any
---@param depth integer
---@return string
local function describe(value, depth)
  if type(value) == "number" then
    return text.show(value)
  elseif type(value) ~= "table" then
    return (type(value) == "string" and depth > 0 and '"%s"' or "%s"):format(value)
  elseif depth == DEPTH_SHOWN then
    return "{ … }"
  end
  local parts, length = {}, 0
  for key, item in next, value do
    local name = key == #parts + 1 and "" or ("%s = "):format(key)
    parts[#parts + 1] = name .. describe(item, depth + 1)
    length = length + #parts[#parts] + #", "
    if length > LINE_LIMIT then
      break
    end
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

---@param ... any
local function print(...)
  prints_left = prints_left - 1
  if prints_left < 0 then
    return
  end
  local words = table.pack(...)
  for index = 1, words.n do
    words[index] = describe(words[index], 0)
  end
  local file, line = native.place()
  local said = table.concat(words, "  ")
  said = #said > LINE_LIMIT and said:sub(1, LINE_LIMIT) .. "…" or said
  native.print(file and ("%s:%d: %s"):format(file, line, said) or said)
  if prints_left == 0 then
    native.print(tr("(Only the first {most} lines are shown.)", { most = PRINT_LIMIT }))
  end
end

---@param fine boolean
---@param ... any
---@return boolean fine
---@return any ...
local function pass_on_waiting(fine, ...)
  local raised = ...
  if not fine and job.interrupted(raised) and not raised.failure then
    error(raised)
  end
  return fine, table.unpack(fine and { ... } or { tostring(raised) }, 1, select("#", ...))
end

---Globals among which reading a name that was never set is an error.
---@return table
local function new_globals()
  local globals = { print = print }
  function globals.pcall(...)
    return pass_on_waiting(pcall(...))
  end
  for name in OFFERED:gmatch "%a+" do
    globals[name] = _G[name]
  end
  return setmetatable(globals, {
    __index = function(_, name)
      if (" " .. WITHHELD):find("%s" .. name .. "%s") then
        error(tr("`{name}` is not available to lessons", { name = name }), 0)
      end
      error(tr("`{name}` is not defined", { name = name }), 0)
    end,
  })
end

---Runs a lesson or a course.lua, with the modules that it requires.
---@param main {file: string, source: string}
---@return any made what it returns
function environment.run(main)
  local globals, modules, count = new_globals(), { fplab = lab }, 0
  local loading = {} -- the files that are running, the outermost first

  ---@param chunk {file: string, source: string}
  ---@return any
  local function run(chunk)
    for index, file in ipairs(loading) do
      if file == chunk.file then
        local circle = table.concat(loading, " → ", index) .. " → " .. file
        error(tr("these files require each other in a circle: {circle}", { circle = circle }), 0)
      end
    end
    guard.sources[chunk.file] = chunk.source
    language.add_file(chunk.file)
    loading[#loading + 1] = chunk.file
    local fine, made = pcall(function()
      return guard.call(nil, guard.call(nil, native.compile, chunk.source, chunk.file, globals))
    end)
    loading[#loading] = nil
    if not fine then
      error(made, 0)
    end
    return made
  end

  ---@param name any
  ---@return any
  function globals.require(name)
    name = tostring(name)
    if modules[name] ~= nil then
      return modules[name]
    elseif #loading == 0 then
      -- So that loading a lesson shows every file that it depends on.
      error(tr('require "{name}" at the top of the file, not inside a step', { name = name }), 0)
    end
    count = count + 1
    schema.limit(count, MODULE_LIMIT, tr "a lesson may require at most {most} modules")
    local module = native.read_module(name)
    if module.error then
      error(module.error, 0)
    end
    local made = run(module)
    modules[name] = made == nil or made
    return modules[name]
  end

  math.randomseed(1)
  return run(main)
end

return environment
