-- Judges a submission on a problem. The simulator hears every case. Where there is a GPU, a solution
-- that passed then runs on it too.
local Hearing = require "fplab.judge.hearing"
local Spending = require "fplab.judge.spending"
local callers = require "fplab.judge.caller"
local cases = require "fplab.problem.cases"
local everyday = require "fplab.everyday"
local guard = require "fplab.guard"
local ladder = require "fplab.judge.ladder"
local native = require "fplab.native.judge"
local shape = require "fplab.shape"
local tr = require("fplab.language").translate
local verdicts = require "fplab.judge.verdict"

local trial = {}

local SMALL_CASE = 30000
local OTHER_SCHEDULES = { { seed = 101 }, { seed = 202 }, { seed = 303, schedule = "lockstep" } }

---@param outcome fplab.CaseOutcome
---@return string
local function digest_of(outcome)
  return table.concat(everyday.map(outcome.arrays, function(array)
    return outcome.comparisons[array.name] and array.array:digest() or ""
  end))
end

---@param hearing fplab.Hearing
---@param outcome fplab.CaseOutcome
local function check_repeatable(hearing, outcome)
  for _, other in ipairs(outcome.run.device == "sim" and OTHER_SCHEDULES or { { device = "gpu" } }) do
    local again = guard.insist(hearing:run(outcome.case, outcome.seed, other))
    if again.run.finished and digest_of(again) ~= digest_of(outcome) then
      outcome.inaccurate =
        { reason = tr "The result has other bits when the threads run in another order." }
      hearing.rough = outcome
      return
    end
  end
end

---@param hearing fplab.Hearing
---@return fun(outcome: fplab.CaseOutcome)
local function repeater(hearing)
  return function(outcome)
    local due = outcome.count < SMALL_CASE or outcome.run.device ~= "sim"
    if
      hearing.problem.repeatable
      and due
      and not (outcome.case.sweep or hearing.failed or hearing.rough)
    then
      check_repeatable(hearing, outcome)
    end
  end
end

---A budget that ran out says nothing against a solution that was right, and is only slow.
---@param hearing fplab.Hearing
---@param outcome fplab.CaseOutcome
---@param oversized boolean
local function set_aside_as_slow(hearing, outcome, oversized)
  hearing.failed, hearing.heard = nil, hearing.heard - 1
  if hearing.findings[#hearing.findings].kind == "budget" then
    table.remove(hearing.findings)
  end
  hearing.faulty = hearing.findings[1] and hearing.faulty
  hearing.undecided = oversized
      and tr "It launches too many threads for the simulator. Launch fewer blocks when the input is small."
    or tr("It does too much work to be judged with {case}.", { case = outcome.title })
end

---@param hearing fplab.Hearing
---@return fplab.CaseOutcome usual
---@return fplab.CaseOutcome[] measured
local function hear_on_simulator(hearing)
  local measured, spending, slow = {}, Spending.new(), false
  ---@type fplab.CaseOutcome
  local small
  local repeat_case, usual_budget = repeater(hearing), hearing.budget_for
  function hearing.budget_for(made)
    return spending:budget(made, usual_budget(made))
  end
  function hearing.affords(case)
    return spending:affords(case)
  end
  hearing:hear_all(hearing.problem.cases, nil, function(outcome)
    spending:note(outcome)
    slow = spending:is_only_slow(outcome)
    if slow then
      hearing.wasteful = spending:is_wasteful() and spending.largest or nil
      set_aside_as_slow(hearing, outcome, spending.oversized and not hearing.wasteful)
      return true
    end
    measured[#measured + 1] = outcome.case.measured and outcome or nil
    small = outcome.count < SMALL_CASE and outcome == spending.largest and outcome or small
    repeat_case(outcome)
  end)
  hearing.budget_for, hearing.affords = usual_budget, nil
  if
    small
    and hearing.problem.declared.kind ~= "main"
    and not (hearing.failed or hearing.undecided)
  then
    hearing:hear(shape.merged(small.case, cases.second_call()), small.seed)
  end
  return measured[#measured] or spending.largest,
    (measured[1] or slow) and measured or { spending.largest }
end

---@param hearing fplab.Hearing
---@param device? string
---@return fplab.CaseOutcome? usual the timed case, or else the largest
local function hear_on_gpu(hearing, device)
  local usual, heard, repeat_case = nil, hearing.heard, repeater(hearing)
  hearing:hear_all(hearing.problem.cases, { device = device or "auto" }, function(outcome)
    usual = (not usual or outcome.count > usual.count or outcome.case.timed) and outcome or usual
    heard = heard + (outcome.case.timed and 1 or 0)
    repeat_case(outcome)
    return outcome.run.device ~= "gpu"
  end)
  hearing.heard = heard
  return usual
end

---@param hearing fplab.Hearing
---@param timed fplab.CaseOutcome
---@return { name: string, time_us: number }[]
local function time_rivals(hearing, timed)
  return everyday.map(hearing.problem.beside or {}, function(name)
    local x = timed.arrays[1].array
    return { name = name, time_us = ladder.time(name, hearing.submission, x, Hearing.TIMED_REPEATS) }
  end)
end

---@param problem fplab.Problem
---@param submission fplab.Submission
---@param file fplab.SubmittedFile
---@param request table the job's
---@return table verdict
function trial.judge(problem, submission, file, request)
  local hearing = Hearing.new {
    problem = problem,
    submission = submission,
    file = file,
    caller = callers.of_problem(problem, submission),
    options = request,
  }
  local place = guard.insist(native.place { device = request.device, seed = request.seed })
  local usual, measured = hear_on_simulator(hearing)
  local verdict = verdicts.of(hearing, usual, measured)
  verdict.notice = place.notice
  if verdict.passed and place.device == "gpu" then
    usual = hear_on_gpu(hearing, request.device) or usual
    verdict = verdicts.of(hearing, usual, measured)
    local timed = verdict.passed and usual.case.timed and usual.run.device == "gpu"
    verdict.rivals = timed and time_rivals(hearing, usual) or nil
    verdict.time_us = timed and verdict.time_us or nil
  end
  return shape.merged(verdict, request.lanes and hearing:trace() or {})
end

return trial
