-- Answers the worker's jobs on problems. lua/judge/jobs.c has their fields.
local environment = require "fplab.environment"
local everyday = require "fplab.everyday"
local guard = require "fplab.guard"
local host = require "fplab.native"
local inputs = require "fplab.judge.inputs"
local native = require "fplab.native.judge"
local native_text = require "fplab.native.text"
local schema = require "fplab.schema"
local text = require "fplab.text"
local tr = require("fplab.language").translate
local trial = require "fplab.judge.trial"
local variants = require "fplab.judge.variants"
local verdicts = require "fplab.judge.verdict"

-- What the problem's own `print` said, for its author.
local said = {}

rawset(host, "print", function(line)
  said[#said + 1] = line
end)

---@param name string
---@return fplab.Problem
local function load_problem(name)
  local module = host.read_module(("problems.%s.problem"):format(name))
  local problem = environment.run(guard.insist(module.source and module, module.error))
  if schema.type_of(problem) ~= "problem" then
    error(tr("{file} must end by returning lab.problem { … }", module), 0)
  end
  return problem
end

---@param problem fplab.Problem
---@param statement string
---@return string comment
local function heading_of(problem, statement)
  local lines = { problem.title, "", statement }
  for index, goal in ipairs(problem.goals or {}) do
    lines[#lines + 1] = index == 1 and "\n" .. tr "Your solution is also measured on these:" or nil
    lines[#lines + 1] = "- " .. verdicts.goal_text(goal)
  end
  local body = table.concat(lines, "\n"):gsub("%*/", "* /"):gsub("/%*", "/ *"):gsub("\n", "\n * ")
  return ("/* %s\n */\n"):format(body:gsub(" \n", "\n"))
end

---Only a kernel can have PTX that comes with the course.
---@param problem fplab.Problem
---@param file any
---@return fplab.ProblemFile
local function file_of(problem, file)
  local runs = file.module ~= nil and problem.launch ~= nil or native.has_compiler()
  return { path = file.path, source = file.source, runs = runs }
end

---A mistake in a case is left for the judging to report.
---@param problem fplab.Problem
---@param name string
---@return string?
local function warning_of(problem, name)
  local fine, varies = pcall(inputs.vary, problem)
  return fine
      and not varies
      and tr(
        "Warning: no case of the problem {name} has random sizes or values, so a solution can pass by writing the expected results. Add one, such as lab.cases.lengths.",
        { name = name }
      )
    or nil
end

---@param name string
---@return table
local function describe(name)
  local problem = load_problem(name)
  local _, starter = guard.insist(native.open({ kernel = problem.starter or "starter.cu" }, true))
  local shipped, solution = native.open({ kernel = problem.solution or "solution.cu" }, true)
  local code = native_text.with_comments_translated(starter.source)
  local statement = text.dedent(problem.statement)
  return {
    name = name,
    title = problem.title,
    statement = statement,
    signature = problem.signature,
    warning = warning_of(problem, name),
    first_text = heading_of(problem, statement) .. "\n" .. code,
    starter = file_of(problem, starter),
    solution = shipped and file_of(problem, solution) or nil,
    goals = everyday.map(problem.goals or {}, function(goal)
      return { name = goal.name, text = verdicts.goal_text(goal) }
    end),
  }
end

---@param name string
---@return table
local function entry_for(name)
  local fine, problem = pcall(load_problem, name)
  return {
    name = name,
    title = fine and problem.title or nil,
    error = not fine and guard.fault(problem).error or nil,
  }
end

local jobs = {}

---Only loads the modules that the other jobs would load as they go.
---@return table
function jobs.load()
  return { loaded = require("fplab").problem ~= nil and require "fplab.softmax.judge" ~= nil }
end

---@param request table
---@return table
function jobs.problem(request)
  return request.problem and describe(request.problem)
    or { problems = everyday.map(native.problem_names(), entry_for) }
end

---@param request table
---@return fplab.Submission
---@return any file
local function open(request)
  local wanted = {
    kernel = request.kernel,
    fmad = request.fmad,
    ftz = request.ftz,
    fast_math = request.fast_math,
  }
  return guard.insist(native.open(wanted))
end

---@param request table
---@return table
function jobs.softmax(request)
  local submission, file = open(request)
  return require("fplab.softmax.judge").judge(submission, file, request)
end

---@param request table
---@return table
function jobs.judge(request)
  local problem = load_problem(request.problem or "")
  local submission, file = open(request)
  local verdict = trial.judge(problem, submission, file, request)
  table.move(said, 1, #said, #verdict.notes + 1, verdict.notes)
  return verdict
end

---@param request table
---@return table
jobs["check-problem"] = function(request)
  local problem = load_problem(request.problem)
  said[#said + 1] = warning_of(problem, request.problem)
  return { files = variants.check(problem, request), printed = said }
end

---@param request table
---@return {reply: table}|fplab.Fault
return function(request)
  environment.allow_printing()
  local fine, reply = pcall(jobs[request.job], request)
  if fine then
    return { reply = reply }
  end
  local fault = guard.fault(reply)
  fault.error = table.concat({ fault.error, table.unpack(said) }, "\n")
  return fault
end
