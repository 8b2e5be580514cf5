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
local language = require "fplab.language"
local schema = require "fplab.schema"
local shape = require "fplab.shape"

local tr = language.translate

---@param name string
---@param key any
---@param all table
local function refuse(name, key, all)
  local values = { what = name, name = tostring(key), advice = schema.suggest(key, all) }
  error(tr("{what} has no field `{name}`; {advice}", values), 0)
end

---Joins modules into one table, in which a misspelt name is an error.
---@param name string
---@param modules table[]
---@return any
local function gather(name, modules)
  return setmetatable(shape.merged(table.unpack(modules)), {
    __index = function(all, key)
      refuse(name, key, all)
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
local lab = shape.merged(language.for_lessons, require "fplab.everyday", require "fplab.numbers", {
  show = require("fplab.text").show,
  width = require("fplab.native.text").width,
  random = require "fplab.random",
})

---@return table
local function for_lessons()
  return shape.merged(
    require "fplab.lesson",
    require("fplab.inputs").make,
    require("fplab.keys").make,
    require("fplab.topic").make,
    require "fplab.gpu",
    require "fplab.bench",
    {
      ask = gather("lab.ask", { require "fplab.ask" }),
      view = gather("lab.view", {
        require "fplab.views.floats",
        require "fplab.views.charts",
        require "fplab.views.canvas",
        require "fplab.views.kernels",
      }),
      meanwhile = require("fplab.job").meanwhile,
    }
  )
end

---@return table
local function for_problems()
  return shape.merged(require "fplab.problem.definition", {
    cases = gather(
      "lab.cases",
      { require "fplab.problem.cases", require "fplab.problem.softmax_cases" }
    ),
    fill = gather("lab.fill", { require("fplab.problem.fills").make }),
    goals = gather("lab.goals", { require "fplab.problem.goals" }),
  })
end

-- A lesson seldom needs the half for problems, nor a problem the half for lessons. So each half
-- loads when a name is missed, and these names say which to try first.
local OF_PROBLEMS = { "problem", "cases", "fill", "goals", "tolerance", "expect" }
local loaded = {}

---@param half fun(): table
local function load_half(half)
  if loaded[half] then
    return
  end
  for name, value in pairs(half()) do
    if rawget(lab, name) == nil then
      lab[name] = value
    end
  end
  loaded[half] = true
end

return setmetatable(lab, {
  __index = function(_, key)
    local first = shape.has(OF_PROBLEMS, key) and for_problems or for_lessons
    for _, half in ipairs { first, for_lessons, for_problems } do
      load_half(half)
      if rawget(lab, key) ~= nil then
        return lab[key]
      end
    end
    refuse("lab", key, lab)
  end,
  __pairs = function()
    load_half(for_lessons)
    load_half(for_problems)
    return next, lab
  end,
})
