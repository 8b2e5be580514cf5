-- Shares the simulator's instructions among a problem's cases, and tells a slow solution from one
-- that never ends.

---@class fplab.Spending
---@field left integer
---@field sweep_credit integer
---@field first fplab.CaseOutcome what it costs is taken as fixed, as a fixed grid's cost is
---@field largest fplab.CaseOutcome of those that finished, or else the first
---@field oversized boolean some launch was huge, and far larger than its input
local Spending = {}
Spending.__index = Spending

-- About five seconds of simulation, so that grading a class has a bound.
local TOTAL_BUDGET = 120000000
-- For each case of a sweep. A solution that costs more is tried on only some of them.
local SWEEP_BUDGET = 600000
-- Reading the input this often over is why a solution is slow, and not a loop that never ends.
local REPEATED_READS = 64
local HUGE_LAUNCH, THREADS_AN_ELEMENT = 1 << 18, 64

---@return fplab.Spending
function Spending.new()
  return setmetatable({ left = TOTAL_BUDGET, sweep_credit = 0, oversized = false }, Spending)
end

---@param outcome fplab.CaseOutcome
---@return boolean
local function is_oversized(outcome)
  for _, launch in ipairs(outcome.run.launches) do
    local threads = 1.0
    for axis = 1, 3 do
      threads = threads * launch.grid[axis] * launch.block[axis]
    end
    if threads >= HUGE_LAUNCH and threads > THREADS_AN_ELEMENT * outcome.count then
      return true
    end
  end
  return false
end

---@param outcome fplab.CaseOutcome
function Spending:note(outcome)
  local spent = outcome.run.counts.instructions
  self.left = self.left - spent
  self.sweep_credit = self.sweep_credit - (outcome.case.sweep and spent or 0)
  self.oversized = self.oversized or is_oversized(outcome)
  self.first = self.first or outcome
  if not self.largest or outcome.count > self.largest.count and not self.ran_out(outcome) then
    self.largest = outcome
  end
end

---@param outcome fplab.CaseOutcome
---@return boolean
function Spending.ran_out(outcome)
  local last = outcome.run.findings[#outcome.run.findings]
  return last ~= nil and last.kind == "budget"
end

---@return boolean
function Spending:is_wasteful()
  return self.largest ~= nil
    and self.largest.run.work.loaded - self.first.run.work.loaded
      > REPEATED_READS * math.max(self.largest.input_bytes, 1)
end

---@param outcome fplab.CaseOutcome
---@return boolean
function Spending:is_only_slow(outcome)
  return self.ran_out(outcome) and (self:is_wasteful() or self.oversized or self.left <= 0)
end

---A case that is sure to run out is stopped at once.
---@param made fplab.CaseInputs
---@param usual integer
---@return integer
function Spending:budget(made, usual)
  local budget = math.max(math.min(usual, self.left), 1)
  if not self:is_wasteful() then
    return budget
  end
  local fixed = self.first.run.counts.instructions
  local growing = self.largest.run.counts.instructions - fixed
  return fixed + growing * made.count // self.largest.count > budget and 1 or budget
end

---@param case fplab.Case
---@return boolean
function Spending:affords(case)
  self.sweep_credit = self.sweep_credit + (case.sweep and SWEEP_BUDGET or 0)
  return not case.sweep or self.sweep_credit > 0
end

return Spending
