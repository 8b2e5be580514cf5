-- What makes a lesson an assignment: points, each student's own numbers, and answers that are withheld.
local guard = require "fplab.guard"
local random = require "fplab.random"
local schema = require "fplab.schema"
local tr = require("fplab.language").translate

local assignment = {}

local MOST_POINTS = 1000
local FNV_OFFSET, FNV_PRIME = 0xcbf29ce484222325, 0x100000001b3

---Points travel as whole hundredths, so that their sums are exact.
---@param question? fplab.Question
---@return integer
function assignment.hundredths(question)
  return question and math.floor((question.points or 1) * 100 + 0.5) or 0
end

---@param question fplab.Question
function assignment.check_points(question)
  local points = question.points or 1
  if
    not (points >= 0 and points <= MOST_POINTS and assignment.hundredths(question) / 100 == points)
  then
    schema.fail(
      tr "`points` must be from 0 to {most}, with at most two decimals",
      { most = MOST_POINTS }
    )
  end
end

---Tells the steps, once they have names, what their lesson means for them.
---@param lesson fplab.Lesson
---@return boolean is_one
function assignment.prepare(lesson)
  local is_one, first_user = lesson.reveals == false, {}
  for _, step in ipairs(lesson) do
    if step.seeded then
      first_user[step.seeded] = first_user[step.seeded] or step.name
      step.stream = first_user[step.seeded]
    end
    is_one = is_one or (step.seeded or step.ask and step.ask.points) ~= nil
  end
  for _, step in ipairs(lesson) do
    step.assigned = is_one
  end
  return is_one
end

---Each step has a stream of its own, so that editing one leaves the numbers of the others as they are.
---@param seed integer
---@param stream string
---@return integer
local function mixed(seed, stream)
  local hash, bytes = FNV_OFFSET, ("%d %s"):format(seed, stream)
  for index = 1, #bytes do
    hash = (hash ~ bytes:byte(index)) * FNV_PRIME
  end
  return hash
end

---@type table<fplab.Step, {seed: integer, numbers: table<string, any>}>
local drawn = setmetatable({}, { __mode = "k" })

---What the step's `seeded` gives for one student.
---@param step fplab.Step
---@param seed integer
---@return table<string, any>
function assignment.numbers(step, seed)
  if not step.seeded then
    return {}
  elseif drawn[step] and drawn[step].seed == seed then
    return drawn[step].numbers
  end
  local state = mixed(seed, step.stream or assert(step.name))
  math.randomseed(state)
  local numbers = guard.call(nil, step.seeded, random(state))
  if schema.type_of(numbers) ~= "table" then
    error(tr "a step's `seeded` must return a table, as in { n = random:integer(1, 9) }", 0)
  end
  for name in pairs(step.inputs or {}) do
    if numbers[name] ~= nil then
      error(tr("`{name}` is both an input and a seeded number; rename one", { name = name }), 0)
    end
  end
  drawn[step] = { seed = seed, numbers = numbers }
  return numbers
end

return assignment
