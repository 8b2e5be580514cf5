-- Judges a kernel whose launch nobody stated. Short runs show which launch it was written for. Where
-- the verdict would still rest on a guess, there is none.
local Hearing = require "fplab.judge.hearing"
local everyday = require "fplab.everyday"
local guard = require "fplab.guard"
local launches = require "fplab.softmax.launches"
local roles = require "fplab.softmax.roles"
local shape = require "fplab.shape"
local tr = require("fplab.language").translate
local trials = require "fplab.softmax.trials"
local verdicts = require "fplab.judge.verdict"
local ways = require "fplab.softmax.way"

local guesses = {}

local MORE_BLOCKS = 3

---@param outcome? fplab.CaseOutcome
---@param kind string
---@return boolean
local function found(outcome, kind)
  for _, finding in ipairs(outcome and outcome.run.findings or {}) do
    if finding.kind == kind then
      return true
    end
  end
  return false
end

---@param outcome fplab.CaseOutcome
---@return boolean whether its threads were enough to write all that needed a value
local function covers(outcome)
  local comparison = ways.comparison(outcome)
  return not found(outcome, "uninitialised") and not (comparison and comparison.unwritten > 0)
end

---How near a short run came to being right.
---@param outcome? fplab.CaseOutcome
---@return integer
local function score(outcome)
  if not outcome then
    return 0
  end
  local right = outcome.run.finished and not outcome.wrong
  return (found(outcome, "out-of-bounds") and 0 or 4)
    + (covers(outcome) and 4 or 0)
    + (right and 2 or 0)
    + (found(outcome, "race") and 0 or 1)
end

---@param kernel fplab.CompiledKernel
---@param block integer[]
---@param usual integer[]
---@return boolean
local function is_unsure(kernel, block, usual)
  local told = block == usual or block[2] or launches.threads(block) == kernel.thread_limit
  return not told
    and kernel.reads.block_size ~= 0
    and not kernel.name:find("[<, ]" .. block[1] .. "%f[%D]")
end

---@param defendant fplab.Defendant
---@param kernel fplab.CompiledKernel
---@param readings fplab.Roles[]
---@return fplab.Guess[] the likeliest first, each with the usual shared memory
local function candidates(defendant, kernel, readings)
  local request, all = defendant.request, {}
  local blocks = launches.blocks(kernel, request.block)
  for _, block in ipairs(blocks) do
    for _, reading in ipairs(readings) do
      for _, grid in ipairs(launches.grids(kernel, reading, request.grid)) do
        local shared = launches.shared_sizes(kernel, request.shared)[1]
        all[#all + 1] = {
          kernel = kernel,
          roles = reading,
          block = block,
          grid = grid,
          shared = shared,
          unsure = is_unsure(kernel, block, blocks[1]),
        }
      end
    end
  end
  return all
end

---@param defendant fplab.Defendant
---@param guess fplab.Guess
---@return fplab.Way
local function way_of(defendant, guess)
  return launches.way(guess, defendant.request)
end

---Gives the kernel more shared memory for as long as it overruns an array.
---@param defendant fplab.Defendant
---@param guess fplab.Guess
---@return fplab.Guess
---@return fplab.CaseOutcome?
local function probe(defendant, guess)
  local outcome = trials.probe(defendant, way_of(defendant, guess))
  for index, shared in ipairs(launches.shared_sizes(guess.kernel, defendant.request.shared)) do
    if index > 1 and found(outcome, "out-of-bounds") then
      local roomier = shape.merged(guess, { shared = shared })
      local better = trials.probe(defendant, way_of(defendant, roomier))
      if better and not found(better, "out-of-bounds") then
        return roomier, better
      end
    end
  end
  return guess, outcome
end

---A kernel with barriers was written for several warps, so a smaller block would only hide its race.
---@param outcome fplab.CaseOutcome
---@return boolean
local function races_between_warps(outcome)
  return found(outcome, "race")
    and outcome.run.counts.barriers > 0
    and not found(outcome, "out-of-bounds")
end

---@param defendant fplab.Defendant
---@param all fplab.Guess[]
---@return fplab.Guess best of those that are not unsure
---@return fplab.Guess? unsure one that was right, where `best` was not
---@return boolean? hopeless others were tried, and none was right
local function choose(defendant, all)
  local best, outcome = probe(defendant, all[1])
  if not outcome or Hearing.is_clean(outcome) or found(outcome, "budget") then
    return best
  end
  local best_score, unsure, skips_unsure = score(outcome), nil, races_between_warps(outcome)
  for index = 2, #all do
    if not (all[index].unsure and (skips_unsure or unsure)) then
      local guess, other = probe(defendant, all[index])
      if guess.unsure then
        unsure = Hearing.is_clean(other) and guess or nil
      elseif Hearing.is_clean(other) then
        return guess
      elseif score(other) > best_score then
        best, best_score = guess, score(other)
      end
    end
  end
  return best, unsure, #all > 1 and not unsure and not skips_unsure
end

---A kernel that reads gridDim claims to work with any grid.
---@param defendant fplab.Defendant
---@param guess fplab.Guess
---@param fewer boolean it gets one block across, in place of some more than it needs
---@return table? verdict on that grid, if it fails
local function failure_with_other_grid(defendant, guess, fewer)
  local function other(rows, n, block)
    local grid = guess.grid(rows, n, block)
    grid = type(grid) == "table" and grid or { grid }
    return { fewer and 1 or grid[1] + MORE_BLOCKS, grid[2] }
  end
  local way = way_of(defendant, shape.merged(guess, { grid = other }))
  local outcome = trials.probe(defendant, way)
  -- Rows that are left out show only that its blocks were never meant to take several.
  if not outcome or Hearing.is_clean(outcome) or fewer and not covers(outcome) then
    return nil
  end
  local hearing = ways.hearing(defendant, way)
  hearing:record(outcome)
  return verdicts.of(hearing, outcome)
end

---@param defendant fplab.Defendant
---@param guess fplab.Guess
---@return string? hint where the block that was asked for is the cause
local function hint_on_block(defendant, guess)
  local threads, power = launches.threads(guess.block), 1
  while power < threads do
    power = 2 * power
  end
  local other = power > threads
    and trials.probe(defendant, way_of(defendant, shape.merged(guess, { block = { power } })))
  return Hearing.is_clean(other or nil)
      and not Hearing.is_clean(trials.probe(defendant, way_of(defendant, guess)))
      and tr(
        "It is right with {power} threads a block, so it seems to assume that a block's size is a power of two.",
        { power = power }
      )
    or nil
end

---@param defendant fplab.Defendant
---@param guess fplab.Guess
---@return table verdict
local function judge_guess(defendant, guess)
  local verdict = trials.judge(defendant, way_of(defendant, guess))
  verdict.launch = verdict.launch
    and ("%s(%s)"):format(verdict.launch, table.concat(guess.roles.order, ", "))
  if verdict.verdict == "failed" and not (verdict.races or {})[1] then
    verdict.hint = hint_on_block(defendant, guess) or verdict.hint
  end
  -- A barrier across the grid reads gridDim by itself, so it says nothing about a block for each row.
  local by_rows = guess.kernel.syncs_grid and defendant.asked.rows > 1
  if
    not verdict.passed
    or defendant.request.grid
    or guess.kernel.reads.grid_size == 0
    or by_rows
  then
    return verdict
  end
  local with_more = failure_with_other_grid(defendant, guess, false)
  local other = with_more
    or not roles.in_place(guess.roles) and failure_with_other_grid(defendant, guess, true)
  if not other then
    return verdict
  end
  local reason = with_more
      and tr(
        "It reads gridDim, and the file does not say how it is launched. It passes as {right}, but fails with more blocks. Give its grid with --grid, or launch it from a function called solve.",
        { right = verdict.launch }
      )
    or tr "It reads gridDim, and the file does not say how it is launched. It passes with a block for each row, but fails when a block takes several. Give its grid with --grid, or launch it from a function called solve."
  return verdicts.undecided(shape.merged(verdict, other), reason)
end

---@param defendant fplab.Defendant
---@return fplab.CompiledKernel
---@return fplab.Roles[] none if it does not suit a softmax
function guesses.kernel(defendant)
  local submission, entry = defendant.submission, defendant.request.entry or defendant.file.entry
  local fitness = launches.fitness(defendant, guard.insist(submission:kernels()))
  local kernel = guard.insist(submission:pick(entry, fitness))
  return kernel, roles.readings(roles.clues(kernel, defendant.definitions))
end

---@param defendant fplab.Defendant
---@return table verdict
function guesses.judge(defendant)
  local kernel, readings = guesses.kernel(defendant)
  if not readings[1] then
    error(
      tr(
        "{name} must take (const float *x, float *y, int n) or (const float *x, float *y, int rows, int n), with arrays of float, half, bf16 or double. If it needs more parameters or more launches, launch it from a function called solve that takes these.",
        kernel
      ),
      0
    )
  end
  local all = candidates(defendant, kernel, readings)
  local best, unsure, hopeless = choose(defendant, all)
  local other = unsure and judge_guess(defendant, unsure)
  local verdict = other and not other.passed and other or judge_guess(defendant, best)
  if unsure and other and other.passed then
    local values = { usual = launches.threads(best.block), block = everyday.join(unsure.block) }
    return verdicts.undecided(
      verdict,
      tr(
        "The file does not say how it is launched. It passes with {block} threads a block, but fails with {usual}. If it was written for {block}, add --block {block}.",
        values
      )
    )
  elseif hopeless and not verdict.passed then
    table.insert(
      verdict.notes,
      tr "The file does not say how it is launched. No usual launch was right, and this one came nearest."
    )
  elseif (unsure or best) ~= all[1] then
    table.insert(
      verdict.notes,
      tr "The file does not say how it is launched. Short runs showed that it was written for the launch above."
    )
  end
  return verdict
end

return guesses
