-- Judges one way of calling a softmax: on the input asked for, and then on the judge's own cases.
local cases = require "fplab.problem.cases"
local figures = require "fplab.softmax.figures"
local fill = require("fplab.problem.fills").make
local guard = require "fplab.guard"
local hints = require "fplab.softmax.hints"
local input = require "fplab.softmax.input"
local shape = require "fplab.shape"
local softmax_cases = require "fplab.problem.softmax_cases"
local tr = require("fplab.language").translate
local verdicts = require "fplab.judge.verdict"
local ways = require "fplab.softmax.way"

local trials = {}

local FEW_ROWS, PROBE_LENGTH, TRIAL_LENGTH, TRIAL_VALUES = 3, 1100, 2200, 1 << 16
-- Instructions for a first short run, for each of the many cases, and for all that move a peak.
local PROBE_BUDGET, CASE_COST, SWEEP_COST = 1000000, 250000, 12000000

---A grid that the user chose belongs to their number of rows.
---@param defendant fplab.Defendant
---@param way fplab.Way
---@return integer rows
---@return boolean fixed
local function trial_rows(defendant, way)
  local fixed = way.only_rows or defendant.request.grid and defendant.asked.rows
  return fixed or way.roles.takes_rows and FEW_ROWS or math.min(defendant.asked.rows, FEW_ROWS),
    fixed ~= nil
end

---@param defendant fplab.Defendant
---@param way fplab.Way
---@param most integer
---@return fplab.Case sizes
local function sizes_for(defendant, way, most)
  local rows = trial_rows(defendant, way)
  return {
    rows = rows,
    n = way.only_n
      or ways.shortened(defendant.asked.n, math.min(most, math.max(TRIAL_VALUES // rows, 64))),
  }
end

---One short run on the simulator, with ordinary values.
---@param defendant fplab.Defendant
---@param way fplab.Way
---@return fplab.CaseOutcome?
---@return string? message
---@return string? kind
function trials.probe(defendant, way)
  local case = shape.merged(
    { tr "values from -8 to 8", x = fill.uniform(-8, 8) },
    sizes_for(defendant, way, PROBE_LENGTH)
  )
  local budget = defendant.request.budget
    or not way.only_n and case.rows <= FEW_ROWS and PROBE_BUDGET + 3 * case.rows * case.n * case.n
    or nil
  return ways.hearing(defendant, way):run(case, 1, { budget = budget })
end

---@param list fplab.Case[]
---@param way fplab.Way
---@param cost number the instructions of one case
---@return fplab.Case[] flat
local function with_affordable_sweep(list, way, cost)
  local flat = {}
  for _, item in ipairs(list) do
    local sweep = type(item[1]) == "table" and item
    local stride = sweep and math.ceil(#sweep * cost / SWEEP_COST) or 1
    for index = sweep and #sweep or 1, 1, -math.max(stride, 1) do
      local case = sweep and sweep[index] or item
      flat[#flat + 1] = not (way.built_in and (case.sweep or case.unless)) and case or nil
    end
  end
  return flat
end

---@param defendant fplab.Defendant
---@param way fplab.Way
---@param probed? fplab.CaseOutcome
---@param cost number instructions for each value
---@return fplab.Case[] ordinary
---@return fplab.Case? late_peak
local function other_sizes(defendant, way, probed, cost)
  local rows, fixed = trial_rows(defendant, way)
  local list, asked = {}, defendant.asked
  if asked.left_open and not way.only_n then
    local launch = probed and probed.run.launches[1]
    local spread = launch and launch.grid[1] > rows and not way.threads
    local most = (way.built_in or defendant.request.grid or cost > 300) and 1000
      or spread and cost < 30 and 270001
      or 13001
    for _, case in ipairs(cases.lengths("n", most, { x = fill.uniform(-2, 2) })) do
      list[#list + 1] = shape.merged(
        case,
        { rows = not fixed and (type(case.n) == "function" or case.n > 1024) and 1 or rows }
      )
    end
  end
  local longest = list[#list] or { rows = fixed and rows or 1, n = asked.n }
  local late = not (way.built_in or way.only_n)
    and (list[1] or cost * longest.rows * asked.n < SWEEP_COST)
    and softmax_cases.late_peak { rows = longest.rows, n = longest.n }
  if not (fixed or way.built_in or way.few_blocks) and (way.roles.takes_rows or asked.rows > 1) then
    local many = (way.threads or 256) + 3
    local n = asked.left_open and 7 or ways.shortened(asked.n, 40)
    list[#list + 1] = n * cost * many < SWEEP_COST
        and { tr "more rows than a block has threads", rows = many, n = n }
      or nil
  end
  return list, late or nil
end

---@param defendant fplab.Defendant
---@param way fplab.Way
---@param probed? fplab.CaseOutcome
---@return fplab.Case[]
local function cases_for(defendant, way, probed)
  local cost = probed and probed.run.counts.instructions / (probed.v.rows * probed.v.n) or 0
  local rows = trial_rows(defendant, way)
  local most =
    math.max(math.min(TRIAL_LENGTH, math.floor(CASE_COST / math.max(cost * rows, 1))), 300)
  local sizes = sizes_for(defendant, way, most)
  local list = softmax_cases.softmax(sizes, { type = way.roles.input })
  list = with_affordable_sweep(list, way, cost * sizes.rows * sizes.n)
  local others, late_peak = other_sizes(defendant, way, probed, cost)
  table.move(list, 2, #list, #others + 2)
  table.move(others, 1, #others, 2, list)
  -- These hints are true only of a kernel that has passed the cases where exp overflows.
  list[#list + 1] = late_peak
  if sizes.rows > 1 then
    list[#list + 1] = softmax_cases.rows_apart(sizes, { type = way.roles.input })
  end
  if not way.only_n then
    list[#list + 1] =
      shape.merged(cases.second_call(), sizes, { before = { x = fill.uniform(200, 210) } })
  end
  return list
end

---@param defendant fplab.Defendant
---@param way fplab.Way
---@return fplab.Case
local function asked_case(defendant, way)
  local asked = defendant.asked
  if way.only_n and (way.only_n ~= asked.n or way.only_rows ~= asked.rows) then
    asked = { rows = way.only_rows, n = way.only_n, given = false, left_open = false }
    input.check_size(asked.rows, asked.n, "sim")
  end
  local request = asked == defendant.asked and defendant.request
    or { seed = defendant.request.seed }
  return {
    rows = asked.rows,
    n = asked.n,
    x = input.values(request, asked, way.roles.input),
    timed = true,
  }
end

---Before a GPU runs a kernel, the simulator looks for what a GPU would let pass.
---@param hearing fplab.Hearing
---@param probed? fplab.CaseOutcome
---@param message? string
---@param kind? string
local function screen(hearing, probed, message, kind)
  if probed then
    hearing:note_findings(probed)
  elseif kind == "unsupported" then
    hearing.unchecked = message
  end
end

---@param hearing fplab.Hearing
---@param list fplab.Case[]
---@param device? string the GPU, as it was asked for
---@return table[] tried
local function hear_cases(hearing, list, device)
  local tried = {}
  local function note(outcome)
    local comparison = ways.comparison(outcome)
    tried[#tried + 1] = {
      input = outcome.title,
      correct = outcome.run.finished and outcome ~= hearing.failed and outcome ~= hearing.rough,
      max_rel_error = comparison and comparison.worst.error or math.huge,
    }
  end
  if not (device and hearing.unchecked) then
    hearing:hear_all(list, nil, note)
  end
  if device then
    local heard = hearing.heard
    hearing:hear_all(list, { device = device }, not tried[1] and note or nil)
    hearing.heard = math.max(heard, #tried + 1)
  end
  return tried
end

---@param defendant fplab.Defendant
---@param way fplab.Way
---@return table verdict
function trials.judge(defendant, way)
  local request, hearing = defendant.request, ways.hearing(defendant, way)
  local gpu = defendant.place.device == "gpu" and (request.device or "auto") or nil
  local varied = request.varied
  if varied == nil then
    varied = not (way.built_in and defendant.asked.given)
  end
  local probed, message, kind
  if gpu or not way.built_in then
    probed, message, kind = trials.probe(defendant, way)
  end
  local last = probed and not probed.run.finished and probed.run.findings[#probed.run.findings]
  local held_back = last and (gpu or last.kind == "budget" and not request.trace)
  if gpu then
    screen(hearing, probed, message, kind)
  end
  local first = held_back and probed
    or guard.insist(hearing:run(asked_case(defendant, way), 0, {
      device = gpu,
      trace = request.trace,
      traced_launch = request.trace and 1,
      time_transfers = request.compare,
    }))
  hearing:record(first)
  hearing.known_good = way.built_in ~= nil
  hearing:follow_up(first)
  gpu = first.run.device == "gpu" and gpu or nil
  local tried = varied
      and not hearing.failed
      and hear_cases(hearing, cases_for(defendant, way, probed), gpu)
    or {}

  local verdict = verdicts.of(hearing, first)
  verdict.hint = verdict.hint or hints.after(hearing, way)
  verdict.notice = held_back
      and defendant.place.device == "gpu"
      and tr "It did not finish on the simulator, so it was not sent to the GPU."
    or first.run.notice
    or defendant.place.notice
  verdict.launch = not way.built_in and verdict.launch or nil
  verdict.trials, verdict.unchecked = tried, hearing.unchecked
  verdict.race_check = gpu and probed and { rows = probed.v.rows, n = probed.v.n } or nil
  figures.add(verdict, hearing, first, request)
  return shape.merged(verdict, request.lanes and hearing:trace() or {})
end

return trials
