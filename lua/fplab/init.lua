-- What a lesson gets from `require "fplab"`. docs/author teaches it by example. The complete
-- reference is the comments that begin with three dashes, in these files:
--
--   lesson.lua         courses, lessons and steps
--   inputs.lua         lab.number, lab.integer and the other inputs
--   keys.lua           lab.key
--   text.lua           holes and their styles
--   ask.lua            questions
--   paper.lua          moments, for handouts
--   topic.lua          topics of practice
--   numbers.lua        lab.float, lab.calc, lab.sum and the other calls that make numbers
--   meta/numbers.lua   the methods of floats and exact numbers
--   views/             pictures
--   gpu.lua            lab.launch, lab.softmax, lab.judge and their results
--   bench.lua          lab.bench
--   problem/           problems, with their cases, fills and goals
--   language.lua       lab.translate and lab.plural
--   random.lua         lab.random
--   everyday.lua       lab.list, lab.map and other small helpers
--
-- In a field's line, `?` after the name means that it may be left out, and [1] is the first item.
local ask = require "fplab.ask"
local inputs = require "fplab.inputs"
local job = require "fplab.job"
local keys = require "fplab.keys"
local language = require "fplab.language"
local lesson = require "fplab.lesson"
local schema = require "fplab.schema"
local shape = require "fplab.shape"
local text = require "fplab.text"

local tr = language.translate

---Joins modules into one table, in which a misspelt name is an error.
---@param name string
---@param modules table[]
---@return any
local function gather(name, modules)
  local all = shape.merged(table.unpack(modules))
  return setmetatable(all, {
    __index = function(_, key)
      local advice = schema.suggest(key, all)
      error(
        tr(
          "{what} has no field `{name}`; {advice}",
          { what = name, name = tostring(key), advice = advice }
        ),
        0
      )
    end,
  })
end

---@class fplab.Views: fplab.FloatViews, fplab.ChartViews, fplab.CanvasViews, fplab.KernelViews

---@class fplab.CaseGenerators: fplab.CaseMakers, fplab.SoftmaxCaseMakers

---@class fplab: fplab.Shapes, fplab.TopicMakers, fplab.InputMakers, fplab.KeyMakers, fplab.Numbers, fplab.Kernels, fplab.Benches, fplab.Everyday, fplab.Problems, fplab.Translator
---@field cases fplab.CaseGenerators
---@field fill fplab.Fills
---@field goals fplab.GoalMakers
---@field ask fplab.Askers
---@field view fplab.Views
---@field show fun(value: any, style?: string): string a value as a hole would show it
---@field width fun(text: string): integer the columns that it takes on the screen
---@field random fun(seed: integer): fplab.Random
---@field meanwhile fun(view: fplab.View) sets the picture to show while the next kernel runs

---@type fplab
local lab = gather("lab", {
  lesson,
  inputs.make,
  keys.make,
  language.for_lessons,
  require("fplab.topic").make,
  require "fplab.everyday",
  require "fplab.numbers",
  require "fplab.gpu",
  require "fplab.bench",
  require "fplab.problem.definition",
  {
    cases = gather(
      "lab.cases",
      { require "fplab.problem.cases", require "fplab.problem.softmax_cases" }
    ),
    fill = gather("lab.fill", { require("fplab.problem.fills").make }),
    goals = gather("lab.goals", { require "fplab.problem.goals" }),
    ask = gather("lab.ask", { ask }),
    view = gather("lab.view", {
      require "fplab.views.floats",
      require "fplab.views.charts",
      require "fplab.views.canvas",
      require "fplab.views.kernels",
    }),
    show = text.show,
    width = require("fplab.native.text").width,
    random = require "fplab.random",
    meanwhile = job.meanwhile,
  },
})

return lab
