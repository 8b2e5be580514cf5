-- What the result of a softmax has beside its verdict. lua/fplab/gpu.lua lists the fields.
local everyday = require "fplab.everyday"
local language = require "fplab.language"
local native = require "fplab.native.judge"
local ways = require "fplab.softmax.way"

local figures = {}

local USUALLY_KEPT, KEPT_LIMIT, KEPT_OF_CPU = 64, 1 << 16, 8

---@param count integer
---@param value_at fun(index: integer): number
---@return number[]
local function first_values(count, value_at)
  return everyday.list(count, function(index)
    return value_at(index - 1)
  end)
end

---@param array fplab.Array
---@param count integer
---@return number[]
local function start_of(array, count)
  return first_values(count, function(index)
    return array[index]
  end)
end

---@param x fplab.Array
---@param n integer
---@return table
local function on_cpu(x, n)
  local y = x:copy()
  local microseconds = native.cpu_loop(x, y, n)
  local comparison = native.compare(y, native.expect_softmax(x, n), n)
  return {
    values = start_of(y, math.min(n, KEPT_OF_CPU)),
    max_rel_error = comparison.worst.error,
    max_abs_error = comparison.max_abs_error,
    sum = y:sum(0, n),
    correct = comparison.missed_rows == 0,
    time_us = microseconds,
  }
end

---@param verdict table
---@param first fplab.CaseOutcome
local function add_notes(verdict, first)
  if first.wrong and verdict.rows > 1 and verdict.wrong_rows > 0 then
    local right = verdict.marks[1]
    local rows = language.plural(
      verdict.wrong_rows,
      "{wrong_rows:,} of the {rows:,} rows is wrong.",
      "{wrong_rows:,} of the {rows:,} rows are wrong.",
      verdict
    )
    right.text = language.translate("{sentence} {next}", { sentence = rows, next = right.text })
  end
  if verdict.undefined_rows > 0 then
    verdict.notes[#verdict.notes + 1] = language.plural(
      verdict.undefined_rows,
      "{undefined_rows:,} row holds only -inf, or a NaN or +inf. There x - max is NaN, so there is no softmax, and the right output is all NaN, as in PyTorch.",
      "{undefined_rows:,} rows hold only -inf, or a NaN or +inf. There x - max is NaN, so there is no softmax, and the right output is all NaN, as in PyTorch.",
      verdict
    )
  end
end

---@param verdict table
---@param hearing fplab.Hearing
---@param first fplab.CaseOutcome the input that was asked for
---@param request table
function figures.add(verdict, hearing, first, request)
  local x, y, rows, n = first.v.x, first.arrays[#first.arrays].array, first.v.rows, first.v.n
  local expected = native.expect_softmax(x, n)
  local comparison = ways.comparison(first) or native.compare(y, expected, n)
  local failing = ways.comparison(hearing.failed or hearing.rough or first)
  local kept = math.max(math.min(math.tointeger(request.keep) or USUALLY_KEPT, n, KEPT_LIMIT), 0)
  verdict.rows, verdict.n, verdict.tolerance = rows, n, native.softmax_accuracy(n)
  verdict.inputs, verdict.values, verdict.expected =
    start_of(x, kept), start_of(y, kept), first_values(kept, expected)
  verdict.sum, verdict.largest = y:sum(0, n), comparison.largest_expected
  verdict.max_abs_error, verdict.max_rel_error =
    comparison.max_abs_error, (failing or comparison).worst.error
  verdict.wrong, verdict.wrong_rows =
    comparison.wrong + comparison.inaccurate, comparison.missed_rows
  verdict.undefined_rows = comparison.undefined // n
  for _, field in ipairs {
    "device",
    "label",
    "counts",
    "time_us",
    "trace",
    "ptx",
    "end_to_end_us",
    "queue_us",
    "start_us",
  } do
    verdict[field] = first.run[field]
  end
  verdict.cpu = request.compare and first.arrays[1].type == "f32" and on_cpu(x, n) or nil
  add_notes(verdict, first)
end

return figures
