-- Tries one submission on case after case, and keeps what the verdict needs.
local guard = require "fplab.guard"
local inputs = require "fplab.judge.inputs"
local native = require "fplab.native.judge"
local results = require "fplab.judge.results"
local shape = require "fplab.shape"
local tr = require("fplab.language").translate

---What came of one case.
---@class fplab.CaseOutcome: fplab.Results, fplab.CaseInputs
---@field case fplab.Case
---@field run fplab.Attempt
---@field seed integer
---@field leads table<fplab.Finding, { launch: integer, trace: table }>
---@field number? integer its place among the cases heard

---@class fplab.Hearing
---@field problem fplab.Problem
---@field submission fplab.Submission
---@field file fplab.SubmittedFile
---@field caller fplab.Caller
---@field options { device?: string, schedule?: string, seed?: integer, budget?: integer }
---@field budget_for fun(made: fplab.CaseInputs): integer
---@field heard integer how many cases
---@field findings fplab.Finding[]
---@field notes string[]
---@field failed? fplab.CaseOutcome the case that was wrong, or did not finish
---@field faulty? fplab.CaseOutcome the case that gave the first of the findings
---@field lead? { launch: integer, trace: table } to that finding
---@field rough? fplab.CaseOutcome the first that was not accurate
---@field worst? fplab.ComparedElement
---@field known_good? boolean it is one of the course's kernels, whose tests check it for races
---@field wasteful? fplab.CaseOutcome it read its input so often that larger cases were not run
---@field affords? fun(case: fplab.Case): boolean false leaves a case out
---@field undecided? string why there can be no pass
---@field unchecked? string why races were not looked for
local Hearing = {}
Hearing.__index = Hearing

Hearing.TIMED_REPEATS = 8

local BASE_BUDGET, BUDGET_AN_ELEMENT = 10000000, 200

---@param made fplab.CaseInputs
---@return integer
local function usual_budget(made)
  return BASE_BUDGET + BUDGET_AN_ELEMENT * made.count
end

---@param given table the fields of a hearing that come before `heard`; `budget_for` may be left out
---@return fplab.Hearing
function Hearing.new(given)
  local start = { budget_for = usual_budget, heard = 0, findings = {}, notes = {} }
  return setmetatable(shape.merged(start, given), Hearing)
end

---@param run fplab.Attempt
---@param is_kept fun(kind: string): boolean
local function keep_findings(run, is_kept)
  for index = #run.findings, 1, -1 do
    if not is_kept(run.findings[index].kind) then
      table.remove(run.findings, index)
    end
  end
end

---Runs a case, and records nothing.
---@param case fplab.Case
---@param number integer with the judge's seed, it chooses the inputs
---@param more? table fields for the attempt's request, such as `device`
---@return fplab.CaseOutcome? outcome nil where it could not be run
---@return string? message
---@return string? kind
function Hearing:run(case, number, more)
  local seed = self.options.seed or 1
  local made = inputs.make(self.problem, case, seed * 1000003 + number)
  local request = shape.merged({
    device = "sim",
    schedule = self.options.schedule,
    seed = (seed + number) & 0xffffffff,
    budget = self.options.budget or self.budget_for(made),
    count_reads = case.measured,
    repeats = case.before and 2 or 1,
  }, more or {})
  if case.timed and request.device ~= "sim" then
    request.repeats = self.TIMED_REPEATS
  end
  local call, more_arrays = self.caller(made.v, request.device)
  local arrays =
    table.move(made.arrays, 1, #made.arrays, #(more_arrays or {}) + 1, more_arrays or {})
  local run, message, kind = self.submission:attempt(shape.merged(request, call), arrays)
  if not run then
    return nil, message, kind
  end
  local leads = {}
  for _, lead in ipairs(run.leads) do
    leads[run.findings[lead.finding]] = lead
  end
  keep_findings(run, function(kind_found)
    return kind_found ~= case.allows
  end)
  run.called, run.first_judged =
    call.call ~= nil, call.substitution and call.substitution.first or 1
  for _, calls in ipairs(run.named_calls) do
    run.calls[calls.name] = calls.count
  end
  local found = run.finished and results.of(self.problem, case, made, run) or { comparisons = {} }
  return shape.merged(made, found, { case = case, run = run, seed = number, leads = leads })
end

---@param outcome? fplab.CaseOutcome
---@return boolean
function Hearing.is_clean(outcome)
  return outcome ~= nil
    and outcome.run.finished
    and not outcome.wrong
    and not outcome.inaccurate
    and not outcome.run.findings[1]
end

---@param finding fplab.Finding
---@return string
local function identity(finding)
  return finding.kind .. " " .. table.concat(finding.lines, " ")
end

---@param finding fplab.Finding
---@return boolean? within whether it is a race between lanes of one warp; nil if it is no race
local function races_within_warp(finding)
  local a, b = finding.threads[1], finding.threads[2]
  if finding.kind == "race" and b then
    return a.block == b.block and a.thread // 32 == b.thread // 32
  end
end

---Adds what was found against a case, but not its values. A race between warps goes before one within
---a warp, since its barrier may cure both.
---@param outcome fplab.CaseOutcome
function Hearing:note_findings(outcome)
  local known = {}
  for _, finding in ipairs(self.findings) do
    known[identity(finding)] = true
  end
  for _, finding in ipairs(outcome.run.findings) do
    if not known[identity(finding)] then
      local first = self.findings[1]
      local leads = not first or races_within_warp(first) and races_within_warp(finding) == false
      if leads then
        self.faulty, self.lead = outcome, outcome.leads[finding]
      end
      local noted = shape.merged(finding, { input = outcome.title })
      table.insert(self.findings, leads and 1 or #self.findings + 1, noted)
    end
  end
end

---@param outcome fplab.CaseOutcome
function Hearing:record(outcome)
  self.heard = self.heard + 1
  outcome.number = self.heard
  self:note_findings(outcome)
  self.failed = self.failed or (outcome.wrong or not outcome.run.finished) and outcome or nil
  self.rough = self.rough or outcome.inaccurate and outcome
  self.worst = results.worse(self.worst, outcome.worst)
end

---Where the race check gave up, a smaller input may show the race. If not, there is still no pass.
---@param outcome fplab.CaseOutcome
function Hearing:follow_up(outcome)
  if not outcome.run.gave_up or self.failed or self.faulty or self.unchecked then
    return
  end
  local sizes = {}
  ---@type fplab.CaseOutcome?
  local smaller = outcome
  for name, value in pairs(outcome.v) do
    sizes[name] = math.type(value) == "integer" and value or nil
  end
  while smaller and smaller.run.gave_up and not smaller.run.races do
    local shrunk = false
    for name, size in pairs(sizes) do
      sizes[name], shrunk = size > 64 and size // 2 or size, shrunk or size > 64
    end
    smaller = shrunk and self:run(sizes, outcome.seed) or nil
  end
  if smaller and (smaller.run.races or {})[1] then
    keep_findings(smaller.run, function(kind)
      return kind == "race"
    end)
    self:note_findings(smaller)
    return
  end
  local values = { case = outcome.title, smaller = smaller and smaller.title }
  self.unchecked = smaller
      and tr("The race check gave up on {case}. It found no race with {smaller}.", values)
    or tr("The race check gave up on {case}, and on smaller inputs.", values)
  self.undecided = self.undecided or not self.known_good and self.unchecked or nil
end

---Runs a case and records it. It fails where the case cannot be run.
---@param case fplab.Case
---@param number integer
---@param more? table
---@return fplab.CaseOutcome
function Hearing:hear(case, number, more)
  local outcome = guard.insist(self:run(case, number, more))
  local excused = case.unless
    and (outcome.wrong or outcome.inaccurate)
    and not outcome.run.findings[1]
    and not self.is_clean(self:run(shape.merged(case, case.unless), number, more))
  if not excused then
    self:record(outcome)
  end
  self:follow_up(outcome)
  return outcome
end

---@param cases fplab.Case[]
---@param more? table
---@param each? fun(outcome: fplab.CaseOutcome): boolean? true stops the hearing
function Hearing:hear_all(cases, more, each)
  for number, case in ipairs(cases) do
    if self.failed then
      return
    end
    native.progress(
      (number - 1) / #cases,
      1 / #cases,
      tr("judging case {number} of {count}", { number = number, count = #cases })
    )
    local on_gpu = more and more.device and more.device ~= "sim"
    local suits = not (on_gpu and case.sweep or not on_gpu and case.timed)
    if suits and (not self.affords or self.affords(case)) then
      local outcome = self:hear(case, number, more)
      if each and each(outcome) then
        return
      end
    end
  end
end

---Runs again the case that went wrong, and records one warp on its way there.
---@return { trace: table?, ptx: string? }?
function Hearing:trace()
  local outcome = self.faulty or self.failed or self.rough
  if not outcome or outcome.run.device ~= "sim" or not outcome.run.launches[1] then
    return nil
  end
  local run = outcome.run
  local traced = self:run(outcome.case, outcome.seed, {
    trace = self.lead and self.lead.trace or { block = 0 },
    traced_launch = self.lead and self.lead.launch or run.calls.launches,
  })
  return traced and { trace = traced.run.trace, ptx = traced.run.ptx }
end

return Hearing
