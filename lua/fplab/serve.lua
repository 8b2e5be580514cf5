-- Answers the program's requests: load a lesson, a topic or a course, and make a page.
local assignment = require "fplab.assignment"
local environment = require "fplab.environment"
local guard = require "fplab.guard"
local inputs = require "fplab.inputs"
local keys = require "fplab.keys"
local language = require "fplab.language"
local native = require "fplab.native"
local page = require "fplab.page"
local paper = require "fplab.paper"
local schema = require "fplab.schema"
local topic = require "fplab.topic"

local tr = language.translate

local OUTLINE_LIMIT = 200000

---The lesson's steps, or the one exercise that the topic has made.
---@type fplab.Step[]
local steps = {}
---@type fplab.Topic?
local practised

---@param step fplab.Step
---@return table
local function outline_step(step)
  local outline = {
    name = step.name,
    title = step.title,
    file = step.file,
    line = step.line,
    play = step.play,
    stages = step.stages,
    asks = step.ask ~= nil,
    hundredths = assignment.hundredths(step.ask),
    seeded = step.seeded ~= nil,
    reveals = (step.ask or step.reveal or step.explain) ~= nil,
    on_worksheet = step.on_worksheet,
    draws = (step.view or step.reveal) ~= nil,
    inputs = {},
    keys = {},
    moments = paper.outline(step.moments or {}),
  }
  for index, name in ipairs(inputs.names(step)) do
    local input = step.inputs[name]
    outline.inputs[index] = {
      name = name,
      label = input.options.label or name:gsub("_", " "),
      kind = input.kind,
      preset = input.default,
      choices = input.choices,
      format = input.options.format,
      min = input.min and tostring(input.min),
      max = input.max and tostring(input.max),
    }
  end
  for index, key in ipairs(step.keys or {}) do
    outline.keys[index] = { key = key[1], label = key[2] }
  end
  return outline
end

---@param title string
---@return string
local function name_from(title)
  local name = title:lower():gsub("[%s%p]+", "-"):match "^%-?(.-)%-?$"
  return name ~= "" and name or title
end

---Names the steps that have no name. Progress is stored under names, so they come from the English
---titles, and in another language that takes a second run of the lesson.
---@param lesson fplab.Lesson
---@param main {file: string, source: string}
local function name_steps(lesson, main)
  local english, taken = nil, {}
  for index, step in ipairs(lesson) do
    if not step.name then
      english = english
        or language.in_english(function()
          environment.allow_printing(0)
          return environment.run(main)
        end)
        or lesson
      step.name = name_from((english[index] or step).title)
    end
    if taken[step.name] then
      local cure = tr('two steps are called "{name}"; give one a name of its own', step)
      guard.call(step, error, cure, 0)
    end
    taken[step.name] = true
  end
end

---@param lesson fplab.Lesson
---@return table
local function outline_lesson(lesson)
  local outline = { title = lesson.title, goal = lesson.goal, minutes = lesson.minutes, steps = {} }
  outline.terms, outline.recap, outline.sources = lesson.terms, lesson.recap, lesson.sources
  for index, step in ipairs(lesson) do
    outline.steps[index] = outline_step(step)
  end
  return outline
end

---@param made fplab.Topic
---@param deal? {seed: integer, level: integer} the exercise to make
---@return table
local function outline_topic(made, deal)
  steps = { deal and topic.exercise(made, deal.seed, deal.level) }
  local outline = outline_lesson { title = made.title, goal = made.goal, steps[1] }
  outline.levels = topic.lessons(made)
  return outline
end

---@param course fplab.Course
---@return table
local function outline_course(course)
  local outline = { title = course.title, name = course.name, parts = {} }
  for index, part in ipairs(course) do
    outline.parts[index] = {
      title = part.title,
      numbered = part.numbered ~= false,
      lessons = table.move(part, 1, #part, 1, {}),
    }
  end
  return outline
end

---@param main {file: string, source: string, deal: table?}
---@return table outline
local function load_file(main)
  local kind = main.file == "course.lua" and "course"
    or main.file:find "^practice/" and not main.file:find "/lesson%.lua$" and "topic"
    or "lesson"
  local made = environment.run(main)
  if schema.type_of(made) ~= kind then
    error(tr("the file must end by returning lab.{kind} { … }", { kind = kind }), 0)
  elseif kind == "course" then
    return outline_course(made)
  elseif kind == "topic" then
    practised = made
    return outline_topic(made, main.deal)
  end
  name_steps(made, main)
  steps = made
  local outline = outline_lesson(made)
  outline.assignment, outline.withholds = assignment.prepare(made), made.reveals == false
  return outline
end

---@param request table
---@return table
local function answer(request)
  environment.allow_printing()
  if request.source then
    keys.taken = request.taken_keys
    local outline = load_file(request)
    local rule = tr "a file may have at most {most} bytes of titles, terms, sources and inputs"
    schema.limit(#native.fingerprint(outline), OUTLINE_LIMIT, rule)
    return outline
  elseif request.deal then
    return outline_topic(assert(practised), request.deal)
  end
  return page.make(steps[request.step], request)
end

---@param request table
---@return {reply: table}|fplab.Fault
return function(request)
  local fine, reply = pcall(answer, request)
  return fine and { reply = reply } or guard.fault(reply)
end
