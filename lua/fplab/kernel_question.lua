-- The question in which the student writes a kernel. It is judged on a problem, or by the lesson's own
-- function.
local charts = require "fplab.views.charts"
local gpu = require "fplab.gpu"
local guard = require "fplab.guard"
local kernels = require "fplab.views.kernels"
local native = require "fplab.native"
local native_text = require "fplab.native.text"
local options = require "fplab.options"
local schema = require "fplab.schema"
local shape = require "fplab.shape"
local text = require "fplab.text"
local tr = require("fplab.language").translate

-- The answer that stands for the question's own solution, once the student has given up.
local SOLUTION = "solution"

---@param question fplab.Question
---@param request fplab.Request
---@return fplab.Candidate?
local function candidate_of(question, request)
  return options.chosen(question.candidates or {}, request.answer)
end

---@param request fplab.Request
---@return boolean
local function shows_solution(request)
  return request.gave_up == true and request.answer == SOLUTION
end

---Gives the step the kernel that is being tried, as `v.kernel`.
---@param question fplab.Question
---@param request fplab.Request
---@param v fplab.Values
local function prepare(question, request, v)
  local chosen, part =
    candidate_of(question, request), shows_solution(request) and "solution" or "starter"
  v.kernel = chosen
      and (question.problem and { problem = question.problem, part = chosen.kernel } or chosen.kernel)
    or part == "starter" and request.own_copy
    or question.problem and { problem = question.problem, part = part }
    or part == "solution" and question.solution
    or question.file
end

---@param question fplab.Question
---@param part "starter"|"solution"
---@return { source: string, runs: boolean }? file absent for a solution that was not shipped
local function file_of(question, part)
  if question.problem then
    return gpu.about(question.problem)[part]
  end
  local name, source = part == "starter" and question.file or question.solution, nil
  local _, missing = guard.attempt(function()
    source = name and gpu.source(name).source
  end)
  if name and not source and (part == "starter" or not missing) then
    gpu.source(name) -- it waits, or fails, again
  end
  return source and { source = source, runs = true } or nil
end

---@param question fplab.Question
---@param name string
---@return boolean
local function needs_goal(question, name)
  return not question.goals or shape.has(question.goals, name)
end

---@param question fplab.Question
---@param judged fplab.Ruling
---@return string? text of the first goal that the question needs and the kernel misses
local function missed_goal(question, judged)
  for _, goal in ipairs(judged.goals) do
    if goal.met == false and needs_goal(question, goal.name) then
      return goal.text
    end
  end
end

---@param question fplab.Question
local function check_goals(question)
  local known = {}
  for _, goal in ipairs(gpu.about(question.problem).goals) do
    known[goal.name] = true
  end
  for _, name in ipairs(question.goals or {}) do
    if not known[name] then
      schema.fail_unknown(tr "the problem has no goal `{name}`; {advice}", name, known)
    end
  end
end

---@param question fplab.Question
---@param request fplab.Request
---@param v fplab.Values
---@param posed fplab.Posed
---@return boolean? passed nil where there is no verdict
---@return string? why
local function judge(question, request, v, posed)
  if not question.problem then
    local passed, why = guard.call(nil, question.judge, v.kernel, v)
    return passed or false, tostring(why or tr "The kernel does not pass.")
  end
  local judged = gpu.judge { problem = question.problem, kernel = v.kernel, seed = request.cases }
  posed.lanes = posed.way and judged.traceable and judged.job or nil
  if judged.verdict == "undecided" then
    return nil, judged.reason
  elseif not judged.passed then
    local reported = posed.way and not request.cases
    return false, reported and tr "It fails, as the report above shows." or judged.reason
  end
  local missed = missed_goal(question, judged)
  return not missed, missed and tr("It is right, but misses a goal. {goal}.", { goal = missed })
end

---@param question fplab.Question
---@param request fplab.Request
---@param v fplab.Values
---@return fplab.Posed
local function pose_unanswered(question, request, v)
  local posed = question.candidates and options.pose(question.candidates, request, v) or {}
  local can_edit = gpu.device().compiler ~= nil
  posed.verdict, posed.why = nil, not shows_solution(request) and posed.why or nil
  posed.starter = file_of(question, "starter").source
  posed.first_text = native_text.with_comments_translated(posed.starter)
  posed.cannot_edit = not can_edit
      and tr "Editing needs clang or nvcc. `fplab doctor` says how to get one."
    or nil
  posed.keys = { "edit", "start-again", question.candidates and "choose" }
  if question.problem then
    check_goals(question)
    local warning = request.trials and not request.answer and gpu.about(question.problem).warning
    if warning then
      native.print(warning)
    end
    posed.first_text = gpu.about(question.problem).first_text
    posed.keys[4] = question.candidates and can_edit and "options" or nil
    posed.spoken = can_edit
        and (question.candidates and tr 'Type "edit" to edit the kernel, or "options" to choose among options.' or tr 'Type "edit" to write it.')
      or nil
  end
  if not question.candidates then
    posed.label, posed.on_paper =
      posed.cannot_edit
        or request.own_copy and tr "Press `e` to edit it."
        or tr "Press `e` to write it.",
      tr "Write the code."
  end
  posed.solution = posed.solution
    or file_of(question, "solution") and tr "This is one solution."
    or tr "The course does not include a solution."
  return posed
end

---@type fplab.Poser
local function pose(question, request, v)
  local posed, chosen = pose_unanswered(question, request, v), candidate_of(question, request)
  posed.way = chosen and "candidate"
    or request.own_copy and not shows_solution(request) and "own"
    or nil
  -- `check` tries the starter and the solution too, where this machine can.
  local checked = request.trials
    and file_of(question, shows_solution(request) and "solution" or "starter")
  if not posed.way and not (checked and checked.runs) then
    posed.verdict = shows_solution(request) and "right" or nil
    return posed
  end
  local passed, why
  local _, failure = guard.attempt(function()
    passed, why = judge(question, request, v, posed)
  end)
  if failure then
    passed, why, posed.could_not_run = false, failure, true
  end
  posed.verdict = passed ~= nil and (passed and "right" or "wrong") or nil
  posed.solution = posed.way == "own" and tr "Your own kernel passes." or posed.solution
  local replies = why and not passed and (posed.way or shows_solution(request))
  posed.why = replies and (chosen and text.render(chosen.why, v) or text.escape_lines(why)) or nil
  return posed
end

---@param question fplab.Question
---@param request fplab.Request
local function solve(question, request)
  request.answer = SOLUTION
  for index, candidate in ipairs(question.candidates or {}) do
    -- A function needs the values, so posing finds that candidate later.
    request.answer = candidate.right == true and tostring(index) or request.answer
  end
end

---The judge's report, for the student's own kernel and for a candidate that fails.
---@param step fplab.Step
---@param request fplab.Request
---@param v fplab.Values
---@return fplab.View?
---@return string? failure why the kernel could not be judged
local function report_of(step, request, v)
  local question, judged = assert(step.ask), nil
  local tried = candidate_of(question, request) and not request.revealed
    or request.own_copy and not (request.revealed and step.reveal)
  if not (question.problem and tried) then
    return nil
  end
  local _, failure = guard.attempt(function()
    judged = gpu.judge { problem = question.problem, kernel = v.kernel }
  end)
  return judged and kernels.result { judged, fit = true }, failure
end

---The source, scrolled to the first line that clang or nvcc has an error for.
---@param kernel fplab.Kernel
---@param failure? string
---@return fplab.View
local function source_of(kernel, failure)
  local file = gpu.source(kernel)
  local name = file.name:gsub("%p", "%%%0")
  local line = failure and failure:match(name .. "[:(](%d+)[:%d)]*: [%a ]*error")
  local marks = line and { { line = tonumber(line), style = "bad" } }
  return kernels.code { source = file.source, marks = marks }
end

---The statement, the goals that the question needs, and the starter.
---@param question fplab.Question
---@return fplab.View
local function task_of(question)
  local about = gpu.about(question.problem)
  local goals = {}
  for _, goal in ipairs(about.goals) do
    goals[#goals + 1] = needs_goal(question, goal.name) and "- " .. text.escape(goal.text) or nil
  end
  return charts.stack {
    about.statement .. "\n" .. table.concat(goals, "\n"),
    kernels.code { source = about.starter.source },
    gap = 1,
  }
end

---@param step fplab.Step
---@param request fplab.Request
---@param v fplab.Values
---@param view? fplab.View
---@return fplab.View?
local function picture(step, request, v, view)
  local question = step.ask --[[@as fplab.Question]]
  if shows_solution(request) then
    local file = file_of(question, "solution") or assert(file_of(question, "starter"))
    return kernels.code { source = file.source }
  end
  local report, failure = report_of(step, request, v)
  local untried = question.problem
    and not (request.own_copy or request.answer or question.candidates)
  return report or view or untried and task_of(question) or source_of(v.kernel, failure)
end

---@type fplab.Kind
return {
  keys = { "choose", "edit", "start-again" },
  pose = pose,
  show = options.show,
  live = true,
  solve = solve,
  prepare = prepare,
  picture = picture,
  outlasts_failure = true,
}
