-- Holds what a case gave against the problem's reference, and puts any difference into words.
local everyday = require "fplab.everyday"
local guard = require "fplab.guard"
local inputs = require "fplab.judge.inputs"
local language = require "fplab.language"
local native = require "fplab.native.judge"
local printed = require "fplab.judge.printed"
local schema = require "fplab.schema"
local shape = require "fplab.shape"
local signature = require "fplab.problem.signature"

local tr, translate_as, plural = language.translate, language.translate_as, language.plural

local results = {}

-- A status above this says only which signal ended the program.
local SIGNALLED = 128

---One line of "expected against actual".
---@class fplab.Example
---@field place string
---@field expected string
---@field actual string

---@class fplab.Difference
---@field reason string
---@field examples? fplab.Example[]
---@field hint? string

---@class fplab.Results
---@field wrong? fplab.Difference
---@field inaccurate? fplab.Difference
---@field comparisons table<string, fplab.Comparison>
---@field worst? fplab.ComparedElement

---@param array fplab.CaseArray
---@param index integer
---@return string place such as "c[2][5]"
local function place_of(array, index)
  local place = ""
  for axis = #array.sizes, 1, -1 do
    place, index = ("[%d]"):format(index % array.sizes[axis]) .. place, index // array.sizes[axis]
  end
  return array.name .. place
end

---@param array fplab.CaseArray
---@param element fplab.ComparedElement
---@return fplab.Example
local function example(array, element)
  return {
    place = place_of(array, element.index),
    expected = inputs.show(element.expected, array.type),
    actual = element.unwritten and tr "never written" or inputs.show(element.actual, array.type),
  }
end

---@param array fplab.CaseArray
---@param found fplab.Comparison
---@return string
local function reason_for(array, found)
  local first = found.first_wrong[1]
  local values = shape.merged(example(array, first), found, { name = array.name })
  if found.compared == 1 then
    -- Without a context, these would share the translation of the plural sentences below.
    return first.unwritten and translate_as("the only value", "{place} was never written.", values)
      or translate_as("the only value", "{place} is {actual}, and should be {expected}.", values)
  elseif
    found.unwritten == found.wrong
    and found.wrong > 1
    and signature.bytes(array.type) == 1
  then
    -- A byte's poison is also a value that may be due, and then it does not count as wrong.
    return tr(
      "At least {wrong:,} of the {compared:,} values in {name} were never written. The first is {place}.",
      values
    )
  elseif found.unwritten == found.wrong then
    return plural(
      found.wrong,
      "{place} was never written.",
      "{wrong:,} of the {compared:,} values in {name} were never written. The first is {place}.",
      values
    )
  elseif found.zeros == found.compared then
    return tr("Every value in {name} is zero. {place} should be {expected}.", values)
  elseif first.unwritten then
    return tr(
      "{wrong:,} of the {compared:,} values in {name} are wrong. {place} was never written.",
      values
    )
  end
  return plural(
    found.wrong,
    "{place} is {actual}, and should be {expected}.",
    "{wrong:,} of the {compared:,} values in {name} are wrong. {place} is {actual}, and should be {expected}.",
    values
  )
end

---@param array fplab.CaseArray
---@param found fplab.Comparison
---@return fplab.Difference
local function wrong_values(array, found)
  local all_whole = found.whole == found.wrong and found.zeros < found.wrong
  return {
    reason = reason_for(array, found),
    examples = everyday.map(found.first_wrong, function(element)
      return example(array, element)
    end),
    hint = all_whole
        and found.wrong > 2
        and tr "Each wrong value is a whole number, where a fraction is due. An int drops the fraction."
      or nil,
  }
end

---@param array fplab.CaseArray
---@param element fplab.ComparedElement
---@return fplab.Difference
local function inaccurate_value(array, element)
  local values = shape.merged(element, example(array, element))
  local digits = element.error < 1.1 * element.accuracy and 4 or 2 -- so that the two differ
  values.error, values.accuracy =
    results.error_text(element.error, digits), results.error_text(element.accuracy, digits)
  return {
    reason = tr(
      "{place} is {actual}, and should be {expected}. Its relative error is {error}, and {accuracy} is allowed.",
      values
    ),
  }
end

local ROUNDOFF, SCALING_ROUNDINGS = { f32 = 2 ^ -24, f64 = 2 ^ -53 }, 512

---Each output of a softmax may have the error of scaling a large input. That error is in the sum too,
---so the row must still add up to 1. A narrower type's own rounding would hide the difference.
---@param array fplab.CaseArray
---@param n? integer the length of a row, if it is a softmax
---@return fplab.Difference?
local function uneven_row(array, n)
  local unit = ROUNDOFF[array.type]
  if not (n and unit) then
    return nil
  end
  local allowed = (2 * native.softmax_accuracy(n) / ROUNDOFF.f32 + SCALING_ROUNDINGS) * unit
  for first = 0, #array.array - n, n do
    local error = math.abs(array.array:sum(first, n) - 1)
    if error > allowed then
      return {
        reason = tr(
          "The row from {place} on must add up to 1. It is off by {error}, and {allowed} is allowed.",
          {
            place = place_of(array, first),
            error = results.error_text(error),
            allowed = results.error_text(allowed),
          }
        ),
        hint = tr "Divide each term by the sum. If you add the sum's logarithm to a large maximum instead, its digits are lost.",
      }
    end
  end
end

---@param share number
---@param digits? integer
---@return string
function results.error_text(share, digits)
  return require("fplab.native.text").scientific(share, digits or 2)
end

---@param given any a number, a list, a function of the index, or lab.expect's
---@return any
local function as_expectation(given)
  if type(given) ~= "number" and type(given) ~= "table" then
    return given
  end
  return function(index)
    return type(given) == "number" and given or given[index + 1]
  end
end

---@param problem fplab.Problem
---@param case fplab.Case
---@param v fplab.CaseValues
---@return number? tolerance
---@return number? accuracy
local function limits_of(problem, case, v)
  local tolerance = guard.resolve(case.tolerance or problem.tolerance, v)
  local accuracy = guard.resolve(case.accuracy or problem.accuracy, v)
  return tolerance, tolerance and math.min(accuracy or tolerance, tolerance)
end

---@param a? fplab.ComparedElement
---@param b? fplab.ComparedElement
---@return fplab.ComparedElement? worse nil where neither has an error
function results.worse(a, b)
  return b and b.error > (a and a.error or 0) and b or a
end

---@param found fplab.Results
---@param array fplab.CaseArray
---@param expected any
---@param tolerance? number
---@param accuracy? number
local function compare_array(found, array, expected, tolerance, accuracy)
  if not tolerance and type(expected) ~= "userdata" and signature.is_real(array.type) then
    error(tr("the problem needs a `tolerance` for {name}; 0 asks for the nearest float", array), 0)
  end
  local row_length = array.sizes[#array.sizes]
  local comparison = guard.call(
    nil,
    native.compare,
    array.array,
    as_expectation(expected),
    row_length,
    tolerance,
    accuracy
  )
  found.comparisons[array.name] = comparison
  if comparison.wrong > 0 then
    found.wrong = found.wrong or wrong_values(array, comparison)
  elseif comparison.inaccurate > 0 then
    found.inaccurate = found.inaccurate or inaccurate_value(array, comparison.tightest)
  else
    found.inaccurate = found.inaccurate or uneven_row(array, comparison.softmax_length)
  end
  found.worst = results.worse(found.worst, comparison.worst)
end

---@param problem fplab.Problem
---@param made fplab.CaseInputs
---@return table<string, any>
local function reference_for(problem, made)
  local fields = { printed = "string?", status = "integer?" }
  for _, array in ipairs(made.arrays) do
    fields[array.name] = not array.read_only and "number|table|function|expectation|boolean" or nil
  end
  local expected =
    schema.check(tr "the reference's result", guard.resolve(problem.reference, made.v), fields)
  if next(expected) == nil then
    error(tr "the reference must give an array, `printed` or `status`", 0)
  end
  return expected
end

---@param problem fplab.Problem
---@param run fplab.Attempt
---@param made fplab.CaseInputs
---@param status? integer
---@return fplab.Difference?
local function wrong_conduct(problem, run, made, status)
  for _, array in ipairs(made.arrays) do
    if array.name == run.changed then
      local place = place_of(array, run.changed_at)
      return {
        reason = tr("It changed {place}. An input must be left as it is.", { place = place }),
      }
    end
  end
  local values = { status = run.status, wanted = status or 0 }
  if (run.status or 0) > SIGNALLED and run.findings[1] then
    return { reason = tr "The host code did not reach its end." }
  elseif problem.declared.kind == "main" and run.status ~= values.wanted then
    return { reason = tr("The program's exit status is {status}, and should be {wanted}.", values) }
  elseif run.called and run.status then
    return {
      reason = tr("The program ended with status {status} before the function returned.", values),
    }
  end
end

---The reference is worked out only now, so that nothing expected existed while the case ran.
---@param problem fplab.Problem
---@param case fplab.Case
---@param made fplab.CaseInputs
---@param run fplab.Attempt
---@return fplab.Results
function results.of(problem, case, made, run)
  local expected = reference_for(problem, made)
  local tolerance, accuracy = limits_of(problem, case, made.v)
  local found = { comparisons = {}, wrong = wrong_conduct(problem, run, made, expected.status) }
  for _, array in ipairs(made.arrays) do
    if expected[array.name] then
      compare_array(found, array, expected[array.name], tolerance, accuracy)
    end
  end
  if expected.printed then
    found.wrong = printed.difference(
      run.output or "",
      expected.printed,
      problem.any_order,
      tolerance
    ) or found.wrong
  end
  return found
end

return results
