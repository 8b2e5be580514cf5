-- Goals on the simulator's counts. Each takes `most` or `least`, and any other field of a goal.
local schema = require "fplab.schema"
local shape = require "fplab.shape"
local tr = require("fplab.language").translate

---@class fplab.MeasuredRun: fplab.Attempt
---@field input_bytes integer of all the case's inputs
---@field output_bytes integer
---@field reads_of table<string, number> how often each array was read over, in a case that is `measured`

---@class fplab.GoalFields
---@field name? string what a question's `goals` and a `// Fails:` comment call it
---@field label? string what the report calls it
---@field measure? fun(run: fplab.MeasuredRun, v: fplab.CaseValues): number
---@field most? fplab.Amount the greatest measure that meets it
---@field least? fplab.Amount in place of `most`
---@field percent? boolean it is a share of one
---@field required? boolean it is part of the task, so a solution that misses it does not pass
---@field hint? string|fun(run: fplab.MeasuredRun): string

---@class fplab.Goal: fplab.GoalFields

---@class fplab.GoalMakers
local goals = {}

---A goal with a measure of your own.
---@param given fplab.GoalFields
---@return fplab.Goal
function goals.custom(given)
  local goal = shape.copy("lab.goals", given, {
    name = "string",
    label = "string",
    measure = "function",
    most = "number|function?",
    least = "number|function?",
    percent = "boolean?",
    required = "boolean?",
    hint = "string|function?",
  })
  if (goal.most == nil) == (goal.least == nil) then
    schema.fail(tr "the goal {name} needs either `most` or `least`", goal)
  end
  return setmetatable(goal, { __name = "fplab.goal" })
end

---@param usual fplab.GoalFields
---@param given? fplab.GoalFields
---@return fplab.Goal
local function with(usual, given)
  usual.most = not (given or {}).least and usual.most or nil
  return goals.custom(shape.merged(usual, given or {}))
end

---@param part number
---@param whole number
---@return number
local function ratio(part, whole)
  return whole > 0 and part / whole or 0
end

---@param run fplab.MeasuredRun
---@return integer
local function array_bytes(run)
  return run.input_bytes + run.output_bytes
end

---The busiest thread's share of the data or of the instructions, by default at most 0.125. It
---catches one thread that does it all, and threads that each do everything.
---@param given? fplab.GoalFields
---@return fplab.Goal
function goals.parallel(given)
  return with({
    name = "parallel",
    label = tr "The busiest thread's share of the work",
    percent = true,
    most = 0.125,
    measure = function(run)
      local of_memory = ratio(run.work.busiest_bytes, array_bytes(run))
      local of_steps = ratio(run.work.busiest_instructions, run.counts.thread_instructions)
      return math.min(math.max(of_memory, of_steps), 1)
    end,
    hint = function(run)
      return run.work.loaded + run.work.stored
            > 8 * math.max(run.work.busiest_bytes, array_bytes(run))
          and tr "Many threads each go through much of the data. Give each thread its own part."
        or tr "A few threads do most of the work, while the rest wait. Share it out."
    end,
  }, given)
end

---Sectors for each 128 bytes that are read or written, by default at most 6. Where a warp's lanes
---take neighbouring floats, it is 4.
---@param given? fplab.GoalFields
---@return fplab.Goal
function goals.coalesced(given)
  return with({
    name = "coalesced",
    label = tr "Sectors for each 128 bytes used",
    most = 6,
    measure = function(run)
      return 128
        * ratio(
          run.counts.load_sectors + run.counts.store_sectors,
          run.work.loaded + run.work.stored
        )
    end,
    hint = function(run)
      return 32 * run.counts.load_sectors - run.work.loaded
            > 32 * run.counts.store_sectors - run.work.stored
          and tr "The reads are scattered. Let neighbouring threads read neighbouring elements."
        or tr "The writes are scattered. Let neighbouring threads write neighbouring elements."
    end,
  }, given)
end

---Extra passes for each shared access, by default at most 0.25.
---@param given? fplab.GoalFields
---@return fplab.Goal
function goals.bank_conflicts(given)
  return with({
    name = "bank-conflicts",
    label = tr "Bank conflicts for each shared access",
    most = 0.25,
    measure = function(run)
      return ratio(run.counts.bank_conflicts, run.counts.shared_accesses)
    end,
    hint = tr "Lanes of one warp use different words in the same bank of shared memory.",
  }, given)
end

---@class fplab.ReadsFields: fplab.GoalFields
---@field of? string the one array whose reads count; a case must then be `measured`

---Bytes of global memory that are read, for each byte of input.
---@param given fplab.ReadsFields
---@return fplab.Goal
function goals.reads(given)
  local fields, of = shape.merged(given), given.of
  fields.of = nil
  return with({
    name = "reads",
    label = of and tr("Reads of each value in {of}", given)
      or tr "Global reads for each input value",
    measure = function(run)
      if of and not run.reads_of[of] then
        error(
          tr "a goal on one array's reads needs that array's name, and a case that is `measured`",
          0
        )
      end
      return of and run.reads_of[of] or ratio(run.work.loaded, run.input_bytes)
    end,
  }, fields)
end

---Bytes of global memory that are written, for each byte of output.
---@param given fplab.GoalFields
---@return fplab.Goal
function goals.writes(given)
  return with({
    name = "writes",
    label = tr "Global writes for each output value",
    measure = function(run)
      return ratio(run.work.stored, run.output_bytes)
    end,
  }, given)
end

---The share of lanes that are idle.
---@param given fplab.GoalFields
---@return fplab.Goal
function goals.divergence(given)
  return with({
    name = "divergence",
    label = tr "Idle lanes in a warp's instructions",
    percent = true,
    measure = function(run)
      return 1 - ratio(run.counts.thread_instructions, 32 * run.counts.instructions)
    end,
    hint = tr "Warps run with many lanes switched off. Keep the working threads next to each other.",
  }, given)
end

---The instructions of the busiest thread.
---@param given fplab.GoalFields
---@return fplab.Goal
function goals.steps(given)
  return with({
    name = "steps",
    label = tr "Instructions of the busiest thread",
    measure = function(run)
      return run.work.busiest_instructions
    end,
  }, given)
end

---A goal on one of the simulator's counts, or on how often the host code does something:
---"launches", "allocations", "copies_to_device", "copies_to_host", "memsets", "leaks", or the calls
---of a function such as "cudaFree".
---@param name string such as "atomics", "shuffles", "copies_to_host" or "cudaFree"
---@param given fplab.GoalFields with a `label`
---@return fplab.Goal
function goals.count(name, given)
  return with({
    name = name,
    measure = function(run)
      local count = run.counts[name] or run.calls[name] or name:find "^cuda" and 0
      if not count then
        local known = shape.merged(run.counts, run.calls)
        schema.fail_unknown(tr "there is no count `{name}`; {advice}", name, known)
      end
      return count
    end,
  }, given)
end

return goals
