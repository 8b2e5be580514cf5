-- A problem, as its author writes it. docs/author/problems.md has an example.
local schema = require "fplab.schema"
local shape = require "fplab.shape"
local signature = require "fplab.problem.signature"
local tr = require("fplab.language").translate

---A case's numbers and input arrays, by the names of the parameters.
---@alias fplab.CaseValues table<string, any>

---@alias fplab.Amount number|fun(v: fplab.CaseValues): number

---Cases run in order until one is wrong. An array may be given a fill, a number, a list, which
---repeats if it is short, or a function of `(i, random, v)`. Otherwise it holds fractions from −4
---to 4, or integers from 0 to 100. A float parameter that has no value gets a random one.
---Each case may use 10 million instructions, plus 200 for each element, and all cases together may
---use 120 million.
---@class fplab.Case
---@field [1]? string what is special about it, such as "values of both signs"
---Shown if this is the first case to fail, and no fault was found. It must be true of any solution
---that was right until here.
---@field hint? string|fun(failure: fplab.Failure): string?
---@field tolerance? fplab.Amount in place of the problem's
---@field accuracy? fplab.Amount
---@field measured? boolean the goals are measured on it; by default on the largest case
---@field timed? boolean it runs only on a GPU, and is timed
---The solution is called with these arrays first. The judge adds one such case by itself.
---@field before? table<string, any>
---@field unless? table<string, any> a failure does not count if the case fails with these values too
---@field allows? string a kind of finding that is no fault here, such as "failed-launch"
---@field sweep? boolean one of many alike, which are run only on the simulator
---@field [string] any a parameter's number, or its array's fill

---@class fplab.GivenLaunch
---@field grid? integer|integer[]
---@field block? integer|integer[]
---@field shared? integer
---@field cooperative? boolean

---@class fplab.Failure
---@field v fplab.CaseValues
---@field actual table<string, fplab.Array> the outputs
---@field run fplab.Attempt
---@field case fplab.Case
---@field source? string of the file that is judged
---@field comparisons table<string, fplab.Comparison>

---@class fplab.Problem
---@field title string
---@field statement string Markdown
---The C declaration of what the student writes: a `__global__` kernel, `void solve(...)` or
---`int main()`. A `const` pointer is an input, which must not be changed. Any other pointer is an
---output, which starts as poison unless `in_place` lists it.
---Arrays may hold floats, doubles, halves, bf16 or integers, and an array of `float2` counts as
---floats. An fp8 or fp4 array is bytes: use `lab.float(value, "e4m3"):bits()`.
---@field signature string
---More parameters that the cases set, and that the solution is not passed, as in "int rows". All of
---the parameters of a problem for `main` are given here.
---@field given? string
---Each array's size: a number, a parameter's name, a list such as { "rows", "n" }, or a function of
---`v`.
---@field shapes? table<string, integer|string|(integer|string)[]|function>
---@field in_place? string[] the arrays that are both input and output
---@field launch? fplab.GivenLaunch|fun(v: fplab.CaseValues): fplab.GivenLaunch for a kernel
---@field argv? fun(v: fplab.CaseValues): any[] for `main`
---@field stdin? fun(v: fplab.CaseValues): string for `main`
---@field defaults? table<string, any> for what a case leaves out
---@field cases (fplab.Case|fplab.Case[])[]
---Gives a table with an item for each output, which is one of these:
---* A function of the index, from 0, that returns the value, or `false` to accept any. A second
---  result is the scale, which by default is the value's size. Where terms can cancel, return the
---  sum of their sizes.
---* A number, which is expected everywhere, or a list of the values in order.
---* What lab.expect.softmax gives.
---* `false`, for an array that is only room to work in.
---
---The item `printed` is the text expected from printf, in which blank lines and spacing do not
---count. The item `status` is the exit status expected from `main`, in place of 0.
---@field reference fun(v: fplab.CaseValues): table<string, any>
---The error that is still right, as a share of each value's scale. 0 asks for the nearest float.
---Numbers in printed lines get it too, unless `any_order` is set.
---@field tolerance? fplab.Amount
---@field accuracy? fplab.Amount the smaller error that is also accurate; `tolerance`, unless given
---@field any_order? boolean printed lines may come in any order
---@field repeatable? boolean the result must have the same bits under every schedule
---@field goals? fplab.Goal[]
---Returns a sentence only when the failure shows that it is true.
---@field hint? fun(failure: fplab.Failure): string?
---@field beside? string[] "copy", or softmax kernels of the course, to time on the first array of a timed case
---@field starter? string by default "starter.cu"
---@field solution? string by default "solution.cu"
---@field declared? fplab.Signature `signature`, once it has been read

---@class fplab.Problems
local problems = {}

local CASE_LIMIT, ARRAY_LIMIT = 500, 16
local AMOUNT = "number|function?"

local CASE_FIELDS = {
  "string?",
  hint = "string|function?",
  tolerance = AMOUNT,
  accuracy = AMOUNT,
  measured = "boolean?",
  timed = "boolean?",
  before = "table?",
  unless = "table?",
  allows = "string?",
  sweep = "boolean?",
}

---@param problem fplab.Problem
---@param parameter fplab.Parameter
local function check_parameter(problem, parameter)
  if not parameter.type then
    schema.fail(tr "`signature`: fplab does not know the type of `{name}`", parameter)
  elseif
    CASE_FIELDS[parameter.name]
    or parameter.name == "printed"
    or parameter.name == "status"
  then
    schema.fail(tr "`signature`: the name `{name}` has another meaning in a problem", parameter)
  elseif parameter.pointer and not (problem.shapes or {})[parameter.name] then
    schema.fail(tr "`shapes` must give the length of {name}", parameter)
  end
end

---@param problem fplab.Problem
---@return fplab.Signature
local function read_signature(problem)
  local declared = signature.read(problem.signature)
  declared.passed = declared.kind == "main" and {} or declared.parameters
  declared.parameters = signature.parameters(problem.given or "")
  table.move(declared.passed, 1, #declared.passed, #declared.parameters + 1, declared.parameters)
  if (declared.kind == "kernel") ~= (problem.launch ~= nil) then
    schema.fail(tr "`launch` goes with a signature that has __global__, and with no other", {})
  end
  schema.limit(#declared.parameters, ARRAY_LIMIT, tr "a problem has at most {most} parameters")
  local arrays = {}
  for _, parameter in ipairs(declared.parameters) do
    check_parameter(problem, parameter)
    arrays[parameter.name] = parameter.pointer and "any?" or nil
  end
  schema.check("`shapes`", problem.shapes or {}, arrays)
  for _, name in ipairs(problem.in_place or {}) do
    schema.check("`in_place`", { [name] = true }, arrays)
  end
  return declared
end

---A generator gives a list of cases, which stands for its items.
---@param given table
---@param into fplab.Case[]
---@return fplab.Case[] into
local function flatten(given, into)
  for _, item in ipairs(given) do
    if type(item) == "table" and type(item[1]) == "table" then
      flatten(item, into)
    else
      into[#into + 1] = item
    end
  end
  return into
end

---@param problem fplab.Problem
local function check_cases(problem)
  local fields = shape.merged(CASE_FIELDS)
  for _, parameter in ipairs(problem.declared.parameters) do
    fields[parameter.name] = parameter.pointer and "fill|table|function|number?" or AMOUNT
  end
  schema.check("`defaults`", problem.defaults or {}, fields)
  local untimed = 0
  for _, case in ipairs(problem.cases) do
    schema.check("`cases`", case, fields)
    untimed = untimed + (case.timed and 0 or 1)
  end
  if untimed == 0 then
    schema.fail(tr "`cases` needs at least one case that is not timed", {})
  end
  schema.limit(#problem.cases, CASE_LIMIT, tr "a problem may have at most {most} cases")
end

---@param given fplab.Problem
---@return fplab.Problem
function problems.problem(given)
  local problem = shape.copy("lab.problem", given, {
    title = "string",
    statement = "string",
    signature = "string",
    given = "string?",
    shapes = "table?",
    in_place = "table?",
    launch = "table|function?",
    argv = "function?",
    stdin = "function?",
    defaults = "table?",
    cases = "table",
    reference = "function",
    tolerance = AMOUNT,
    accuracy = AMOUNT,
    any_order = "boolean?",
    repeatable = "boolean?",
    goals = "table?",
    hint = "function?",
    beside = "table?",
    starter = "string?",
    solution = "string?",
  })
  schema.check("`goals`", problem.goals or {}, { "goal?" })
  problem.declared = read_signature(problem)
  problem.cases = flatten(problem.cases, {})
  check_cases(problem)
  return setmetatable(problem, { __name = "fplab.problem" })
end

---Errors that float arithmetic may have, as a share of a value's scale.
---@class fplab.Tolerances
problems.tolerance = {}

local ROUNDOFF = { fp64 = 2 ^ -53, fp32 = 2 ^ -24, fp16 = 2 ^ -11, bf16 = 2 ^ -8 }

---The most that `count` roundings can cause. A sum of n terms, in any order, has n - 1.
---@param count number
---@param format? "fp64"|"fp32"|"fp16"|"bf16" fp32 unless given
---@return number
function problems.tolerance.roundings(count, format)
  local unit = ROUNDOFF[format or "fp32"]
  if not unit then
    schema.fail_unknown(tr "there is no format `{name}` here; {advice}", format, ROUNDOFF)
  end
  return count * unit
end

---What a sum of `terms` random terms keeps within, in any order, since its errors mostly cancel.
---@param terms number
---@param format? "fp64"|"fp32"|"fp16"|"bf16"
---@return number
function problems.tolerance.sum(terms, format)
  return problems.tolerance.roundings(math.min(terms, 8 + 4 * math.sqrt(terms)), format)
end

---References that are worked out in C.
---@class fplab.Expectations
problems.expect = {}

---The softmax of each row of `x`, with its own tolerance.
---@param x fplab.Array
---@param n? integer the length of a row; by default all of `x`
---@return any
function problems.expect.softmax(x, n)
  return require("fplab.native.judge").expect_softmax(x, n)
end

return problems
