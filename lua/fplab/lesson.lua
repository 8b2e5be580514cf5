-- The shapes of a course, a lesson and a step.
local keys = require "fplab.keys"
local native = require "fplab.native"
local paper = require "fplab.paper"
local schema = require "fplab.schema"
local tr = require("fplab.language").translate

---@class fplab.Shapes
local lesson = {}

---A step's inputs, and what its `seeded` and `values` functions add. Reading any other name is an
---error, so use `false` for "nothing".
---@class fplab.Values
---@field stage integer counts from 1
---@field revealed boolean whether the answer is showing
---@field [string] any

---@alias fplab.Picture fplab.View|fun(v: fplab.Values): fplab.View?

---One page of a lesson. Its functions may run any number of times, so they must depend on `v`
---alone. `math.random` starts from the same seed in `values`, in the picture and in the text.
---At 80×24 a page has 76 columns and 20 rows, and a taller one scrolls. Once a question is
---answered, only its solution, `explain` and the picture must fit.
---@class fplab.Step: fplab.Origin
---@field title string
---What progress is stored under. By default it is made from the untranslated title, so give it
---before you retitle a step that students have taken.
---@field name? string
---@field inputs? table<string, fplab.Input> shown in the order written
---Draws each student's own values, which are in `v` but cannot be changed. `random` is made from
---the student's seed and the step's name, and steps that share one function get the same numbers.
---It must depend on `random` alone, so do not use `pairs`, whose order varies.
---@field seeded? fun(random: fplab.Random): table<string, any>
---@field values? fun(v: fplab.Values): table<string, any> more named values; it runs again when an input changes
---@field text fplab.Text|fplab.Text[] a list gives one text for each stage
---The number of stages before the answer, where neither a list of texts nor the picture sets it.
---@field stages? integer
---@field last_text? fplab.Text the one that the question comes with, which lab.step sets
---@field view? fplab.Picture
---@field keys? fplab.Key[]
---@field ask? fplab.Question it appears with the last text
---Follows the answer, while the question stays above it. It has stages of its own, and needs no
---question.
---@field explain? fplab.Text|fplab.Text[]
---@field reveal? fplab.Picture the picture that goes with it
---@field moments? fplab.Moment[] pictures for a handout
---A worksheet leaves out a step that follows a question and asks nothing, since it may discuss the
---answer. True keeps it, for a step that teaches what a later question needs.
---@field on_worksheet? boolean
---@field play? string the expression that `w` opens in the workbench, over the step's number inputs
---@field notes? fplab.Text for the speaker; students and handouts never show it
---@field stream? string names the numbers that `seeded` draws; its lesson sets it
---@field assigned? boolean its lesson is an assignment, and sets this

---A lesson that uses `reveals = false`, `points` or `seeded` is an assignment. An answer there
---counts only for the inputs that the step starts with, unless the question is a goal, and its
---questions do not come back for review.
---@class fplab.Lesson
---@field title string
---@field goal? string one sentence, for the contents
---@field minutes? integer for the contents
---Definitions for the glossary. An entry leads to the first step that has the term in bold, or else
---to the first that uses it.
---@field terms? table<string, string>
---@field recap? string[] three to five sentences that sum the lesson up, shown after the last step
---@field sources? string[] lines of Markdown, shown after the last step
---With false, students see an answer, its explanation and a kernel's solution only by finding the
---answer. The recap appears when they have found them all, and the search finds none of these.
---@field reveals? boolean
---@field [integer] fplab.Step

---@class fplab.Part
---@field title string
---@field numbered? boolean false leaves its lessons without numbers
---@field [integer] string lessons by name: the course's own, or else built-in ones

---@class fplab.Course
---@field title string
---What progress is stored under, wherever the folder is moved. A course with no name is known by
---its whole path.
---@field name? string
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
    on_worksheet = "boolean?",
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
