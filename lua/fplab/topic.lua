-- A topic of practice, which makes an ordinary step from a seed and a level.
local guard = require "fplab.guard"
local kinds = require "fplab.kinds"
local native = require "fplab.native"
local random = require "fplab.random"
local schema = require "fplab.schema"
local shape = require "fplab.shape"
local tr = require("fplab.language").translate

---Any other fields are the author's own, for `make` to read.
---@class fplab.Level
---@field lesson? string the lesson that teaches it; that of the level before, unless given
---@field [string] any

---@class fplab.Topic
---@field title string
---@field goal? string shown with the title in the list of topics
---@field levels fplab.Level[] at most 20, the easiest first
---Makes a step that asks for a number, bits or a choice. It must depend on its arguments alone,
---because a missed exercise is stored as its seed and its level.
---@field make fun(random: fplab.Random, level: fplab.Level): fplab.Step

---@class fplab.TopicMakers
local make = {}
local topic = { make = make }

local LEVEL_LIMIT = 20

---@param given fplab.Topic
---@return fplab.Topic
function make.topic(given)
  local fields = { title = "string", goal = "string?", levels = "table", make = "function" }
  schema.check("lab.topic", given, fields)
  schema.check("`levels`", given.levels, { "table" })
  schema.limit(#given.levels, LEVEL_LIMIT, tr "a topic may have at most {most} levels")
  for _, level in ipairs(given.levels) do
    schema.check("`levels`", { lesson = level.lesson }, { lesson = "string?" })
  end
  return setmetatable(given, { __name = "fplab.topic" })
end

---The name of the lesson that teaches each level, or "" for none.
---@param made fplab.Topic
---@return string[]
function topic.lessons(made)
  local names = {}
  for index, level in ipairs(made.levels) do
    names[index] = level.lesson or names[index - 1] or ""
  end
  return names
end

---@param made fplab.Topic
---@param seed integer
---@param level integer one that the topic no longer has stands for its last
---@return fplab.Step
function topic.exercise(made, seed, level)
  level = math.min(level, #made.levels)
  local mixed = seed * LEVEL_LIMIT + level
  math.randomseed(mixed)
  local step = guard.call(nil, made.make, random(mixed), shape.merged(made.levels[level]))
  if schema.type_of(step) ~= "step" or not step.ask or kinds[step.ask.kind].live then
    local file, line = native.place(made.make)
    local cure = tr "`make` must return a lab.step that asks for a number, bits or a choice"
    guard.call({ file = file, line = line }, error, cure, 0)
  end
  -- What a step has worked out is kept by its name.
  return shape.merged(step, { name = ("%d at %d"):format(seed, level) })
end

return topic
