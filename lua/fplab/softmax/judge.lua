-- Judges any softmax: one of the course's, or a file that may or may not say how it is launched.
local Hearing = require "fplab.judge.hearing"
local guard = require "fplab.guard"
local guesses = require "fplab.softmax.guess"
local input = require "fplab.softmax.input"
local ladder = require "fplab.judge.ladder"
local launches = require "fplab.softmax.launches"
local native = require "fplab.native.judge"
local own = require "fplab.softmax.own_launches"
local signature = require "fplab.problem.signature"
local tr = require("fplab.language").translate
local trials = require "fplab.softmax.trials"
local verdicts = require "fplab.judge.verdict"

local softmax = {}

---@param request table
---@return boolean
local function names_launch(request)
  return (request.grid or request.block or request.shared or request.cooperative) and true or false
end

---@param launch table as the kernel's plan has it
---@param request table
---@param name string
local function reshape(launch, request, name)
  if #launch.args ~= 3 or launch.entry ~= "softmax" then
    error(tr("{name} picks its own grid, block and shared memory.", { name = name }), 0)
  end
  launch.grid, launch.block = request.grid or launch.grid, request.block or launch.block
  local threads =
    launches.threads(type(launch.block) == "table" and launch.block or { launch.block })
  launch.shared = request.shared or launch.shared > 0 and 4 * threads or 0
  launch.cooperative = request.cooperative
end

---@param defendant fplab.Defendant
---@param name string
---@return fplab.Way
local function built_in_way(defendant, name)
  local request = defendant.request
  if
    request.entry
    or defendant.file.entry
    or request.fmad == false
    or request.ftz
    or request.fast_math
  then
    error(tr("{name} is built in, so it takes no entry and no compiler flags.", defendant.file), 0)
  end
  return {
    built_in = name,
    roles = {
      order = { "x", "y", "n" },
      input = "f32",
      output = "f32",
      keeps_input = true,
      takes_rows = true,
    },
    caller = function(v, device)
      local call, scratch =
        ladder.call(name, { device = device, schedule = request.schedule }, v.rows, v.n)
      if names_launch(request) then
        reshape(call.launches[1], request, name)
      end
      return call, scratch
    end,
  }
end

---@param defendant fplab.Defendant
---@param makers (fun(): fplab.Way?)[]
---@return fplab.Way? way the first that is right on a short run, or else the first that can be made
---@return fplab.CaseOutcome?
local function likeliest(defendant, makers)
  local fallback
  for _, make in ipairs(makers) do
    local way = make()
    local probed = way and trials.probe(defendant, way)
    if way and (not makers[2] or Hearing.is_clean(probed)) then
      return way, probed
    end
    fallback = fallback or way and make
  end
  return fallback and fallback()
end

---@param defendant fplab.Defendant
---@param probed? fplab.CaseOutcome
---@return boolean whether those launches include the kernel that was named, if one was
local function launches_entry(defendant, probed)
  local entry = defendant.request.entry or defendant.file.entry
  local kernel = entry and defendant.submission:kernels() and defendant.submission:pick(entry)
  for _, launch in ipairs(probed and probed.run.launches or {}) do
    if kernel and launch.entry == kernel.entry then
      return true
    end
  end
  return not kernel
end

---@param defendant fplab.Defendant
---@return boolean
local function has_main(defendant)
  for _, definition in ipairs(defendant.definitions) do
    if definition.kind == "main" then
      return true
    end
  end
  return false
end

---@param defendant fplab.Defendant
---@param way fplab.Way
---@return boolean whether it can take the sizes that were asked for
local function takes_asked_size(defendant, way)
  local request, asked = defendant.request, defendant.asked
  local named = request.n or request.rows or asked.given
  return not named
    or (way.only_rows or asked.rows) == asked.rows and (way.only_n or asked.n) == asked.n
end

---A file's own launches come first. If they cannot take the size that was asked for and are right,
---the kernel is then judged alone at that size.
---@param defendant fplab.Defendant
---@param way fplab.Way
---@return table verdict
local function judge_own(defendant, way)
  if takes_asked_size(defendant, way) then
    return trials.judge(defendant, way)
  elseif not way.only_n then
    error(tr "The function that launches the kernels takes one row, so there can be no more.", 0)
  end
  local verdict = trials.judge(defendant, way)
  local fine, alone = pcall(function()
    return verdict.passed and guesses.judge(defendant)
  end)
  if fine and alone then
    table.insert(alone.notes, tr("As main launches it, with {input}, it passes.", verdict))
    return alone
  end
  table.insert(
    verdict.notes,
    tr "The size that you asked for was not used. To choose the size, launch the kernels from a function called solve."
  )
  return verdict
end

---A fault is one whatever the arrays mean, but wrong values may come from our own reading of them.
---@param verdict table
---@param way fplab.Way
---@return table verdict
local function unless_guessed(verdict, way)
  if not way.guessed or verdict.verdict ~= "failed" or verdict.findings[1] then
    return verdict
  end
  return verdicts.undecided(
    verdict,
    tr "fplab could not tell from main's launches what its arrays hold, so the case below is a guess. Launch the kernels from a function called solve, which takes only the arrays and their sizes."
  )
end

---@param defendant fplab.Defendant
---@return table verdict
local function judge_file(defendant)
  local stated = false
  for _, definition in ipairs(defendant.definitions) do
    stated = stated
      or definition.kind ~= "kernel"
        and (definition.name == "solve" or own.launches_in(definition.body))
  end
  if
    not stated
    or names_launch(defendant.request)
    or not defendant.file.name:lower():find "%.cu$"
  then
    return guesses.judge(defendant)
  end
  local way, probed = likeliest(defendant, own.through_function(defendant))
  local passed_over = way and not launches_entry(defendant, probed)
  way = not passed_over and way
    or has_main(defendant) and likeliest(defendant, own.through_main(defendant))
    or nil
  if way then
    return unless_guessed(judge_own(defendant, way), way)
  end
  local verdict = guesses.judge(defendant)
  if passed_over or defendant.request.entry and has_main(defendant) then
    return verdict
  end
  local reason =
    tr "The file has launches of its own, which fplab could not follow, so the launch below is a guess. Give the launch with --grid and --block, or make it from a function called solve."
  return verdicts.undecided(verdict, reason)
end

---@param submission fplab.Submission
---@param file fplab.SubmittedFile
---@param request table the job's
---@return table verdict
function softmax.judge(submission, file, request)
  local built_in = native.ladder_name(file.module)
  local place = guard.insist(native.place {
    device = request.device,
    seed = request.seed,
    budget = request.budget,
    trace = request.trace,
  })
  local defendant = {
    submission = submission,
    file = file,
    request = request,
    place = place,
    asked = input.asked(request, place.device, built_in),
    definitions = built_in and {} or signature.definitions(file.source),
  }
  return built_in and trials.judge(defendant, built_in_way(defendant, built_in))
    or judge_file(defendant)
end

return softmax
