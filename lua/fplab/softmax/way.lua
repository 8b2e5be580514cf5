-- One way of calling a file's softmax, and the hearing that judges it that way.
local Hearing = require "fplab.judge.hearing"
local problems = require "fplab.problem.definition"
local roles = require "fplab.softmax.roles"
local softmax_cases = require "fplab.problem.softmax_cases"

local ways = {}

---@class fplab.Way
---@field roles fplab.Roles
---@field caller fplab.Caller
---@field threads? integer in a block, where we chose or were told the launch
---@field only_rows? integer it can take no other number of rows
---@field only_n? integer nor another length
---@field few_blocks? boolean they must all run at once
---@field built_in? string
---@field guessed? boolean the program may mean something else by its arrays
---@field note? string what was assumed

---@class fplab.Defendant
---@field submission fplab.Submission
---@field file fplab.SubmittedFile
---@field request table the job's
---@field place fplab.Located where `auto` leads
---@field asked fplab.AskedInput
---@field definitions fplab.Signature[]

ways.SPELLINGS = { f32 = "float", f64 = "double", f16 = "half", bf16 = "__nv_bfloat16" }

local BASE_BUDGET, BUDGET_A_VALUE, BUDGET_A_ROW, QUADRATIC_LIMIT = 20000000, 100, 40000, 200000000

---With room for a first attempt in which every thread reads the whole row.
---@param made fplab.CaseInputs
---@return integer
local function budget_for(made)
  local rows, n = made.v.rows, made.v.n
  return BASE_BUDGET
    + rows * (BUDGET_A_ROW + BUDGET_A_VALUE * n)
    + math.min(2 * rows * n * n, QUADRATIC_LIMIT)
end

---@param v fplab.CaseValues
---@return integer[]
local function shape_of(v)
  return v.rows > 1 and { v.rows, v.n } or { v.n }
end

---An input that is not const may be used as room to work in.
---@param reading fplab.Roles
---@return fplab.Problem
local function problem_for(reading)
  local in_place, spell = roles.in_place(reading), ways.SPELLINGS
  local output = in_place and "" or ("%s *y, "):format(spell[reading.output])
  return problems.problem {
    title = "",
    statement = "",
    signature = ("void solve(%s %s *x, %sint rows, int n)"):format(
      reading.keeps_input and "const" or "",
      spell[reading.input],
      output
    ),
    shapes = in_place and { x = shape_of } or { x = shape_of, y = shape_of },
    in_place = { "x" },
    cases = { {} },
    hint = softmax_cases.softmax_hint,
    reference = function(v)
      local expected = {}
      if not reading.keeps_input then
        expected.x = false
      end
      expected[in_place and "x" or "y"] = problems.expect.softmax(v.x, v.n)
      return expected
    end,
  }
end

---@param defendant fplab.Defendant
---@param way fplab.Way
---@return fplab.Hearing
function ways.hearing(defendant, way)
  return Hearing.new {
    problem = problem_for(way.roles),
    submission = defendant.submission,
    file = defendant.file,
    caller = way.caller,
    options = defendant.request,
    budget_for = budget_for,
    notes = { way.note },
  }
end

---The comparison of the output, where the case finished.
---@param outcome fplab.CaseOutcome
---@return fplab.Comparison?
function ways.comparison(outcome)
  return outcome.comparisons.y or outcome.comparisons.x
end

---A shorter length, which the same block sizes divide.
---@param n integer
---@param most integer
---@return integer
function ways.shortened(n, most)
  local unit = math.min(n & -n, 1024)
  local units = math.max(most // unit, 1)
  return n <= most and n or unit * (unit < 1024 and (units - 1) | 1 or units)
end

return ways
