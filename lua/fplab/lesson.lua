-- The shapes of a course, a lesson and a step.
local keys = require "fplab.keys"
local native = require "fplab.native"
local paper = require "fplab.paper"
local schema = require "fplab.schema"
local tr = require("fplab.language").translate

---@class fplab.Shapes
local lesson = {}

---A step's inputs, and what its `values` function adds.
---@class fplab.Values
---@field stage integer counts from 1
---@field revealed boolean whether the answer is showing
---@field [string] any

---@alias fplab.Picture fplab.View|fun(v: fplab.Values): fplab.View?

---A step knows its own place, which lab.step sets.
---@class fplab.Step: fplab.Origin
---@field title string
---@field name? string what progress is stored under; by default made from the English title
---@field inputs? table<string, fplab.Input>
---@field seeded? fun(random: fplab.Random): table<string, any> draws each student's own numbers
---@field values? fun(v: fplab.Values): table<string, any>
---@field text fplab.Text|fplab.Text[] a list gives one text for each stage
---@field stages? integer before the answer; at least as many as there are texts
---@field last_text? fplab.Text the one that the question comes with, which lab.step sets
---@field view? fplab.Picture
---@field keys? fplab.Key[]
---@field ask? fplab.Question
---@field explain? fplab.Text|fplab.Text[] follows the answer
---@field reveal? fplab.Picture the picture that goes with it
---@field moments? fplab.Moment[] pictures for a handout
---@field play? string the expression that the workbench opens with
---@field notes? fplab.Text for the speaker
---@field stream? string names the numbers that `seeded` draws; its lesson sets it
---@field assigned? boolean its lesson is an assignment, and sets this

---@class fplab.Lesson
---@field title string
---@field goal? string
---@field minutes? integer
---@field terms? table<string, string> definitions for the glossary
---@field recap? string[] a few sentences that sum the lesson up
---@field sources? string[]
---@field reveals? boolean false keeps each answer from the student until they find it
---@field [integer] fplab.Step

---@class fplab.Part
---@field title string
---@field numbered? boolean false leaves its lessons without numbers
---@field [integer] string lessons by name: the course's own, or else built-in ones

---@class fplab.Course
---@field title string
---@field name? string what progress is stored under, wherever the folder is moved
---@field [integer] fplab.Part

local STEP_LIMIT, STAGE_LIMIT, INPUT_LIMIT, NAME_LIMIT = 100, 100, 30, 60

---@generic T
---@param kind string
---@param given T
---@param fields table
---@return T
local function make(kind, given, fields)
  return setmetatable(schema.check("lab." .. kind, given, fields), { __name = "fplab." .. kind })
end

---@param given table<string, fplab.Input>
local function check_inputs(given)
  for name, input in pairs(given) do
    if type(name) ~= "string" or schema.type_of(input) ~= "input" then
      local cure =
        tr 'the input `{name}` must be named, and made by a call such as lab.number "0.1"'
      schema.fail(cure, { name = tostring(name) })
    elseif name == "stage" or name == "revealed" then
      schema.fail(
        tr "the input `{name}` must be renamed: the step sets v.{name} itself",
        { name = name }
      )
    end
  end
  schema.limit(#schema.sorted_names(given), INPUT_LIMIT, tr "a step may have at most {most} inputs")
end

---@param step fplab.Step
local function count_stages(step)
  local stages = step.stages or 1
  for _, field in ipairs { "text", "explain" } do
    if type(step[field]) == "table" then
      schema.check(("`%s`"):format(field), step[field], { "string|function" })
      stages = math.max(stages, #step[field])
    end
  end
  schema.limit(stages, STAGE_LIMIT, tr "a step may have at most {most} stages")
  ---@type any
  local texts = type(step.text) == "table" and step.text or { step.text }
  step.stages, step.last_text = math.max(step.stages or 1, #texts), texts[#texts]
end

---@param given fplab.Step
---@return fplab.Step
function lesson.step(given)
  local step = make("step", given, {
    title = "string",
    name = "string?",
    inputs = "table?",
    seeded = "function?",
    values = "function?",
    text = "string|table|function",
    stages = "integer?",
    view = "view|function?",
    keys = "table?",
    ask = "question?",
    explain = "string|table|function?",
    reveal = "view|function?",
    moments = "table?",
    play = "string?",
    notes = "string|function?",
  })
  check_inputs(step.inputs or {})
  paper.check(step.moments or {})
  count_stages(step)
  step.keys = keys.of(step)
  step.file, step.line = native.place()
  return step
end

---@param given fplab.Lesson
---@return fplab.Lesson
function lesson.lesson(given)
  local made = make("lesson", given, {
    "step",
    title = "string",
    goal = "string?",
    minutes = "integer?",
    terms = "table?",
    recap = "table?",
    sources = "table?",
    reveals = "boolean?",
  })
  schema.check("`recap`", made.recap or {}, { "string?" })
  schema.check("`sources`", made.sources or {}, { "string?" })
  for term, meaning in pairs(made.terms or {}) do
    if type(term) ~= "string" or type(meaning) ~= "string" then
      error(tr '`terms` must be names with their definitions, as in { ULP = "…" }', 0)
    end
  end
  schema.limit(#made, STEP_LIMIT, tr "a lesson may have at most {most} steps")
  return made
end

---@param given fplab.Part
---@return fplab.Part
function lesson.part(given)
  local part = make("part", given, { "string", title = "string", numbered = "boolean?" })
  for _, name in ipairs(part) do
    if name:find "/" or name:find "^%.*$" or name == "course" then
      error(
        tr(
          '"{name}" is not the name of a lesson in this folder, or of a built-in one',
          { name = name }
        ),
        0
      )
    end
  end
  return part
end

---@param given fplab.Course
---@return fplab.Course
function lesson.course(given)
  local course = make("course", given, { "part", title = "string", name = "string?" })
  local name = course.name
  if name and (name == "" or #name > NAME_LIMIT or name:find "[/%c]") then
    schema.fail(
      tr 'a course\'s `name` must have 1 to {most} bytes, and no "/"',
      { most = NAME_LIMIT }
    )
  end
  return course
end

return lesson
