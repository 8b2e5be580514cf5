-- A step's `v` and its pictures. Each is worked out once, and kept until an input changes.
local assignment = require "fplab.assignment"
local guard = require "fplab.guard"
local inputs = require "fplab.inputs"
local native = require "fplab.native"
local place_of = require("fplab.views.view").place
local schema = require "fplab.schema"
local tr = require("fplab.language").translate

local values = {}

local KEPT = 8

---What a step's `values` returned, and its pictures: each by the moment that it holds for.
---@class fplab.Worked
---@field added table<string, any>
---@field views table<fplab.Picture, table<string, fplab.View|false>>

-- The moment of what read neither `v.stage` nor `v.revealed`.
local ALWAYS = ""

---@type table<string, fplab.Worked>
local kept, count = {}, 0

function values.forget()
  kept, count = {}, 0
end

---The step's inputs and seeded numbers, as a table in which a misspelt name is an error, where Lua
---would give nil.
---@param step fplab.Step
---@param request fplab.Request
---@param stage integer
---@return fplab.Values? v without what `values` adds
---@return table? unreadable
function values.read(step, request, stage)
  local known, unreadable = inputs.read(step, request.inputs)
  if not known then
    return nil, unreadable
  end
  for name, value in pairs(assignment.numbers(step, request.seed)) do
    known[name] = value
  end
  local moment = { stage = stage, revealed = request.revealed }
  local about = {
    given = { request.inputs, request.seed },
    now = ("%d %s"):format(stage, request.revealed),
  }
  function about.__index(_, name)
    if moment[name] == nil then
      schema.fail_unknown(tr "there is no value `{name}`; {advice}", name, known)
    end
    about.holds = about.now
    return moment[name]
  end
  return setmetatable(known, about)
end

---Adds to `v` what the step's `values` returns.
---@param step fplab.Step
---@param v fplab.Values
function values.add(step, v)
  local about = getmetatable(v)
  local key = native.fingerprint { step.name, about.given, rawget(v, "kernel") }
  local worked = kept[key .. ALWAYS] or kept[key .. about.now]
  if not worked then
    about.holds = ALWAYS
    math.randomseed(1) -- so that a page is the same every time, and finds its kernels' results
    worked = { added = guard.resolve(step.values, v) or {}, views = {} }
    if type(worked.added) ~= "table" then
      error(tr "a step's `values` must be a function that returns a table", 0)
    elseif count == KEPT then
      values.forget()
    end
    kept[key .. about.holds], count = worked, count + 1
  end
  math.randomseed(1) -- what follows must not depend on whether `values` had to run
  about.views = worked.views
  for name, value in pairs(worked.added) do
    v[name] = value
  end
end

---@param picture? fplab.Picture
---@param v fplab.Values with what `values.add` adds
---@return fplab.View?
function values.view(picture, v)
  if not picture then
    return nil
  end
  local about = getmetatable(v)
  local drawn = about.views[picture] or {}
  if drawn[ALWAYS] == nil and drawn[about.now] == nil then
    about.holds = ALWAYS
    math.randomseed(1)
    local view = guard.resolve(picture, v)
    if view and schema.type_of(view) ~= "view" then
      error(tr "a step's `view` must be made by one of lab.view's functions", 0)
    elseif view and not view.place and type(picture) == "function" then
      view.place = place_of(picture) -- a view made in a tail call cannot tell its own line
    end
    drawn[about.holds], about.views[picture] = view or false, drawn
  end
  math.randomseed(1)
  return drawn[ALWAYS] or drawn[about.now] or nil
end

return values
