-- Judges a submission on a problem. The simulator hears every case. Where there is a GPU, a solution
-- that passed then runs on it too.
local Hearing = require "fplab.judge.hearing"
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

-- About five seconds of simulation, so that grading a class has a bound.
local TOTAL_BUDGET = 120000000
-- Reading the input this often over is why a solution is slow, and not a loop that never ends.
local REPEATED_READS = 64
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
local function set_aside_as_slow(hearing, outcome)
  hearing.failed, hearing.heard = nil, hearing.heard - 1
  if hearing.findings[#hearing.findings].kind == "budget" then
    table.remove(hearing.findings)
  end
  hearing.faulty = hearing.findings[1] and hearing.faulty
  hearing.undecided =
    tr("It does too much work to be judged with {case}.", { case = outcome.title })
end

---@param hearing fplab.Hearing
---@return fplab.CaseOutcome usual
---@return fplab.CaseOutcome[] measured
local function hear_on_simulator(hearing)
  local measured, left = {}, TOTAL_BUDGET
  ---@type fplab.CaseOutcome, fplab.CaseOutcome
  local largest, small
  local repeat_case, usual_budget = repeater(hearing), hearing.budget_for
  local function is_wasteful()
    return largest and largest.run.work.loaded > REPEATED_READS * math.max(largest.input_bytes, 1)
  end
  function hearing.budget_for(made)
    local foreseen = is_wasteful()
        and largest.run.counts.instructions * made.count // largest.count
      or 0
    local budget = math.min(usual_budget(made), left)
    return foreseen > budget and 1 or math.max(budget, 1)
  end
  hearing:hear_all(hearing.problem.cases, nil, function(outcome)
    local last = outcome.run.findings[#outcome.run.findings]
    left = left - outcome.run.counts.instructions
    if last and last.kind == "budget" and largest and (is_wasteful() or left <= 0) then
      set_aside_as_slow(hearing, outcome)
      return true
    end
    measured[#measured + 1] = outcome.case.measured and outcome or nil
    largest = (not largest or outcome.count > largest.count) and outcome or largest
    small = outcome.count < SMALL_CASE and outcome == largest and outcome or small
    repeat_case(outcome)
  end)
  hearing.budget_for = usual_budget
  if
    small
    and hearing.problem.declared.kind ~= "main"
    and not (hearing.failed or hearing.undecided)
  then
    hearing:hear(shape.merged(small.case, cases.second_call()), small.seed)
  end
  return measured[#measured] or largest, measured[1] and measured or { largest }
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
