-- Checks a problem against its own kernels: the starter fails, the solution and all in right/ pass,
-- and each in wrong/ fails as its comment says.
local guard = require "fplab.guard"
local native = require "fplab.native.judge"
local shape = require "fplab.shape"
local tr = require("fplab.language").translate
local trial = require "fplab.judge.trial"

local variants = {}

---@param verdict table
---@return string[] names of what it missed: marks, goals and kinds of finding
local function misses_of(verdict)
  local names = {}
  for _, list in ipairs { verdict.marks, verdict.goals } do
    for _, item in ipairs(list) do
      names[#names + 1] = item.met == false and item.name or nil
    end
  end
  for _, finding in ipairs(verdict.findings) do
    names[#names + 1] = finding.kind
  end
  return names
end

---@param verdict table
---@return string
local function summary_of(verdict)
  local said = { verdict.reason }
  for _, goal in ipairs(verdict.goals) do
    said[#said + 1] = goal.met == false and goal.text ~= verdict.reason and goal.text or nil
  end
  return table.concat(said, " ")
end

---@param source string
---@param verdict table
---@return string? complaint
local function check_wrong(source, verdict)
  local stated = source:match "// Fails: *([^\n]*[^%s])"
  local misses = misses_of(verdict)
  local values =
    { stated = stated, misses = table.concat(misses, ", "), said = summary_of(verdict) }
  if not stated then
    return tr "It needs a comment such as `// Fails: race`."
  elseif not misses[1] then
    return tr "It passes, and should fail."
  end
  local words = stated:match '^"(.*)"$'
  local said = ("%s %s"):format(values.said, verdict.hint or "")
  if words and said:find(words, 1, true) or shape.has(misses, stated) then
    return nil
  end
  return tr("It should fail by {stated}, and fails by {misses}. {said}", values)
end

---@param role string
---@param source string
---@param verdict table
---@return string? complaint
local function complaint_about(role, source, verdict)
  local faultless = verdict.passed and not misses_of(verdict)[1]
  if role == "wrong" then
    return check_wrong(source, verdict)
  elseif role == "starter" then
    return faultless and tr "The starter passes, so there is nothing to do." or nil
  elseif role == "solution" and not faultless or not verdict.passed then
    return summary_of(verdict)
  end
end

---@param problem fplab.Problem
---@return { file: string, role: string }[]
local function files_of(problem)
  local files = { { file = problem.starter or "starter.cu", role = "starter" } }
  local solution = problem.solution or "solution.cu"
  files[2] = native.open({ kernel = solution }, true) and { file = solution, role = "solution" }
    or nil
  for _, role in ipairs { "right", "wrong" } do
    for _, file in ipairs(native.problem_kernels(role)) do
      files[#files + 1] = { file = file, role = role }
    end
  end
  return files
end

---@param problem fplab.Problem
---@param request table the job's
---@return { file: string, complaint: string? }[]
function variants.check(problem, request)
  local checked = {}
  for _, variant in ipairs(files_of(problem)) do
    if not request.only or shape.has(request.only, variant.role) then
      local fine, said = pcall(function()
        local submission, file = guard.insist(native.open({ kernel = variant.file }, true))
        return complaint_about(
          variant.role,
          file.source,
          trial.judge(problem, submission, file, request)
        )
      end)
      local fault = not fine and guard.fault(said)
      local place = fault and fault.file and ("%s:%d: "):format(fault.file, fault.line) or ""
      checked[#checked + 1] =
        { file = variant.file, complaint = fault and place .. fault.error or said }
    end
  end
  return checked
end

return variants
