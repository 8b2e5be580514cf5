-- Turns a hearing into a verdict with four marks. kernels/judge/verdict.h explains the fields.
local everyday = require "fplab.everyday"
local guard = require "fplab.guard"
local inputs = require "fplab.judge.inputs"
local language = require "fplab.language"
local results = require "fplab.judge.results"
local shape = require "fplab.shape"
local signature = require "fplab.problem.signature"
local text = require "fplab.text"

local tr, plural = language.translate, language.plural

local verdicts = {}

local LAUNCHES_SHOWN, VALUES_SHOWN = 3, 8

---@param sizes integer[]
---@param least? integer axes to show
---@return string text
---@return integer axes
local function extent_text(sizes, least)
  local axes = math.max(sizes[3] ~= 1 and 3 or sizes[2] ~= 1 and 2 or 1, least or 1)
  return (axes == 1 and "%s" or "dim3(%s)"):format(table.concat(sizes, ", ", 1, axes)), axes
end

---A launch as CUDA would write it.
---@param launch fplab.SeenLaunch
---@return string
function verdicts.launch_text(launch)
  local shared = launch.shared > 0 and ", " .. launch.shared or ""
  local block, axes = extent_text(launch.block)
  return ("%s<<<%s, %s%s>>>"):format(launch.kernel, extent_text(launch.grid, axes), block, shared)
end

---@param run fplab.Attempt
---@return string?
local function launches_text(run)
  local skipped = run.first_judged - 1
  local shown = everyday.list(math.min(#run.launches - skipped, LAUNCHES_SHOWN), function(index)
    return verdicts.launch_text(run.launches[skipped + index])
  end)
  shown[#shown + 1] = run.calls.launches - skipped > LAUNCHES_SHOWN and "…" or nil
  return shown[1] and table.concat(shown, "; ")
end

---The inputs, where they are few enough to work through by hand.
---@param outcome fplab.CaseOutcome
---@return string[]
local function small_inputs(outcome)
  local lines = {}
  for _, array in ipairs(outcome.arrays) do
    local input = array.input
    if input and #input > VALUES_SHOWN then
      return {}
    elseif input then
      local values = everyday.list(#input, function(index)
        return inputs.show(input[index - 1], array.type)
      end)
      lines[#lines + 1] = ("%s = %s"):format(array.name, everyday.join(values))
    end
  end
  return lines
end

---@param hearing fplab.Hearing
---@return table
local function right_mark(hearing)
  local failed, values = hearing.failed, { count = hearing.heard }
  if failed and failed.wrong then
    return { name = "right", met = false, text = failed.wrong.reason }
  elseif failed then
    return { name = "right", text = tr "There are no values, since it did not finish." }
  elseif hearing.heard == 0 then
    return { name = "right", text = tr "No case was run." }
  end
  local said = plural(
    values.count,
    "It is right on this case.",
    "It is right on all {count} cases tried.",
    values
  )
  return { name = "right", met = true, text = said }
end

---@param hearing fplab.Hearing
---@return table
local function fault_mark(hearing)
  if hearing.findings[1] then
    return { name = "fault-free", met = false }
  elseif hearing.unchecked then
    local said = hearing.unchecked ~= hearing.undecided and hearing.unchecked
    return { name = "fault-free", text = said or tr "A race could not be ruled out." }
  end
  return {
    name = "fault-free",
    met = true,
    text = tr "The simulator found no race and no other fault.",
  }
end

---@param hearing fplab.Hearing
---@return table
local function accurate_mark(hearing)
  local worst = hearing.worst
  if hearing.failed or hearing.heard == 0 then
    return { name = "accurate" }
  elseif hearing.rough then
    return { name = "accurate", met = false, text = hearing.rough.inaccurate.reason }
  end
  local said = worst
      and worst.error <= worst.accuracy
      and tr("Its worst relative error is {error}; {allowed} is allowed.", {
        error = results.error_text(worst.error),
        allowed = results.error_text(worst.accuracy),
      })
    or tr "Every result is as near as its type allows."
  return { name = "accurate", met = true, text = said }
end

---@param goal fplab.Goal
---@param value number
---@param digits integer
---@return string
local function amount_text(goal, value, digits)
  if goal.percent then
    return text.show(value, "percent" .. digits)
  end
  local whole = (value == math.floor(value) or value >= 10 ^ digits)
    and math.tointeger(math.floor(value + 0.5))
  return whole and text.show(whole, ",") or text.show(value, "%." .. digits .. "g")
end

---A goal before it has been measured, with its limit where that is one number.
---@param goal fplab.Goal
---@return string
function verdicts.goal_text(goal)
  local limit = goal.most or goal.least
  if type(limit) ~= "number" then
    return goal.label
  end
  local values = { label = goal.label, limit = amount_text(goal, limit, 3) }
  return goal.most and tr("{label}: at most {limit}", values)
    or tr("{label}: at least {limit}", values)
end

---@param outcome fplab.CaseOutcome
---@return table<string, number>
local function reads_of(outcome)
  local reads = {}
  for index, bytes in ipairs(outcome.run.bytes_read) do
    local array = outcome.arrays[index]
    reads[array.name] = bytes / (#array.array * signature.bytes(array.type))
  end
  return reads
end

---@param goal fplab.Goal
---@param outcomes fplab.CaseOutcome[] the worst of them counts
---@return table
local function measure_goal(goal, outcomes)
  local worst = { name = goal.name, label = goal.label, required = goal.required or false }
  for _, outcome in ipairs(outcomes) do
    local run = shape.merged(outcome.run, {
      input_bytes = outcome.input_bytes,
      output_bytes = outcome.output_bytes,
      reads_of = reads_of(outcome),
    })
    local measured = guard.call(nil, goal.measure, run, outcome.v)
    local limit = guard.resolve(goal.most or goal.least, outcome.v)
    local met = goal.most and measured <= limit or goal.least and measured >= limit or false
    if worst.met ~= false then
      local digits = not met and amount_text(goal, measured, 3) == amount_text(goal, limit, 3) and 6
        or 3
      local values = {
        label = goal.label,
        measured = amount_text(goal, measured, digits),
        limit = amount_text(goal, limit, digits),
      }
      worst.met, worst.measured, worst.limit = met, measured, limit
      worst.hint = not met and guard.resolve(goal.hint, run) or nil
      worst.text = goal.most and tr("{label}: {measured} (at most {limit})", values)
        or tr("{label}: {measured} (at least {limit})", values)
    end
  end
  return worst
end

---@param goals table[]
---@return table? mark
---@return table? missed the first goal that is required, and was missed
local function efficient_mark(goals)
  local met, missed = true, nil
  for _, goal in ipairs(goals) do
    met = met and goal.met
    missed = missed or goal.required and goal.met == false and goal or nil
  end
  return goals[1] and { name = "efficient", met = met }, missed
end

---A hint speaks of wrong values only where no finding could be their cause.
---@param hearing fplab.Hearing
---@param outcome fplab.CaseOutcome
---@return string?
local function hint_for(hearing, outcome)
  if hearing.findings[1] then
    return nil
  end
  local actual = {}
  for _, array in ipairs(outcome.arrays) do
    actual[array.name] = array.array
  end
  local failure = {
    v = outcome.v,
    actual = actual,
    run = outcome.run,
    case = outcome.case,
    source = hearing.file.source,
    comparisons = outcome.comparisons,
  }
  return not outcome.case.allows and outcome.run.refusal
    or guard.resolve(hearing.problem.hint, failure)
    or (outcome.wrong or outcome.inaccurate or {}).hint
    or outcome.number > 1 and guard.resolve(outcome.case.hint, failure)
    or nil
end

---What stopped a kernel explains its wrong values. Otherwise the values speak first.
---@param hearing fplab.Hearing
---@return string? reason
---@return fplab.CaseOutcome? outcome
local function reason_against(hearing)
  local failed = hearing.failed
  local outcome = failed or hearing.faulty or hearing.rough
  if not outcome then
    return nil
  end
  local findings = outcome.run.findings
  local reason = failed
      and (failed.wrong and failed.wrong.reason or findings[1] and findings[#findings].message or tr "It is paused.")
    or hearing.faulty and hearing.findings[1].message
    or outcome.inaccurate.reason
  if failed and failed.wrong and hearing.findings[1] then
    reason = tr("{sentence} {next}", { sentence = reason, next = hearing.findings[1].message })
  end
  return outcome.title ~= "" and tr(
    "With {case}: {reason}",
    { case = outcome.title, reason = reason }
  ) or reason,
    outcome
end

---@param hearing fplab.Hearing
---@return fplab.Finding[]?
local function races_of(hearing)
  local races = {}
  for _, finding in ipairs(hearing.findings) do
    races[#races + 1] = finding.kind == "race" and finding or nil
  end
  return (races[1] or not hearing.unchecked) and races or nil
end

---@param hearing fplab.Hearing
---@param usual fplab.CaseOutcome the case to describe if none went wrong
---@param measured? fplab.CaseOutcome[] those that the goals are measured on
---@return table
function verdicts.of(hearing, usual, measured)
  local reason, against = reason_against(hearing)
  local goals = everyday.map(hearing.problem.goals or {}, function(goal)
    local stand_in = goal.name == "parallel" and not (measured or {})[1] and hearing.wasteful
    return measure_goal(goal, not hearing.failed and (stand_in and { stand_in } or measured) or {})
  end)
  local efficient, missed = efficient_mark(goals)
  local shown, failed = against or usual, hearing.failed
  reason = reason or missed and missed.text
  return {
    verdict = reason and "failed" or hearing.undecided and "undecided" or "passed",
    passed = not reason and not hearing.undecided,
    reason = reason or hearing.undecided,
    correct = hearing.heard > 0 and not failed and not hearing.rough,
    marks = { right_mark(hearing), fault_mark(hearing), accurate_mark(hearing), efficient },
    goals = goals,
    hint = against and hint_for(hearing, against) or missed and not against and missed.hint or nil,
    notes = hearing.notes,
    input = shown.title ~= "" and shown.title or nil,
    right_before = against and against == failed and against.number - 1 or nil,
    given = against and small_inputs(against),
    examples = failed and failed.wrong and failed.wrong.examples,
    launch = launches_text(shown.run),
    traceable = against
      and (hearing.faulty or against).run.device == "sim"
      and against.run.launches[1] ~= nil,

    device = shown.run.device,
    label = shown.run.label,
    notice = shown.run.notice,
    schedule = shown.run.schedule,
    kernel = hearing.file.name,
    source = hearing.file.source,
    finished = not failed or failed.run.finished,
    findings = hearing.findings,
    races = races_of(hearing),
    time_us = shown.run.time_us,
    counts = shown.run.counts,
    output = shown.run.output,
  }
end

---Withdraws a verdict that would rest on a guess.
---@param verdict table it describes the launch that failed
---@param reason string
---@return table verdict
function verdicts.undecided(verdict, reason)
  verdict.hint = nil
  return shape.merged(verdict, { verdict = "undecided", passed = false, reason = reason })
end

return verdicts
