-- The cases that every softmax is judged on, each aimed at a common mistake.
local cases = require "fplab.problem.cases"
local fill = require("fplab.problem.fills").make
local shape = require "fplab.shape"
local tr = require("fplab.language").translate

---@class fplab.SoftmaxCaseMakers
local softmax = {}

---@param masked fun(place: integer, n: integer): boolean
---@return fplab.ArrayFill
local function with_mask(masked)
  return fill.edited(fill.uniform(-8, 8), function(x, _, v)
    for i = 0, #x - 1 do
      x[i] = masked(i % v.n, v.n) and -math.huge or x[i]
    end
  end)
end

---An exp that overflows or underflows leaves NaN, inf or only zeros. Other wrong values have another cause.
---@param hint string
---@return fun(failure: fplab.Failure): string?
local function if_out_of_range(hint)
  return function(failure)
    local _, found = next(failure.comparisons)
    return found
        and found.unwritten == 0
        and found.wrong > 0
        and found.not_finite + found.zeros == found.wrong
        and hint
      or nil
  end
end

---@param failure fplab.Failure
---@param threads integer
---@return boolean whether a row of small values, too short for its threads, gave only NaN
local function is_nan_with_idle_threads(failure, threads)
  local found, x = failure.comparisons.y, failure.v.x
  if
    not found
    or found.not_finite < found.compared
    or found.unwritten > 0
    or failure.v.n >= threads
  then
    return false
  end
  for i = 0, failure.v.n - 1 do
    if not (math.abs(x[i]) < 10 and failure.actual.y[i] ~= failure.actual.y[i]) then
      return false
    end
  end
  return true
end

---A problem's `hint`, for an input `x` and an output `y`. It names a row whose blocks each made their
---own softmax, and a NaN that threads with no value would explain.
---@param failure fplab.Failure
---@return string?
function softmax.softmax_hint(failure)
  local launch = failure.run.launches[#failure.run.launches]
  local blocks, y = launch and launch.grid[1] or 0, failure.actual.y
  if y and blocks > 1 and math.abs(y:sum(0, failure.v.n) - blocks) < 0.01 then
    return tr(
      "The outputs add up to {blocks}, which is the number of blocks. Each block divides by the sum of its own part, and needs the whole row's.",
      { blocks = blocks }
    )
  elseif launch and is_nan_with_idle_threads(failure, launch.block[1]) then
    return tr "Some threads have no value here. If their maximum is -INFINITY, joining two of them works out -inf - (-inf), which is NaN. Start it from -FLT_MAX."
  end
end

---@return fun(failure: fplab.Failure): string?
local function missing_the_peak()
  return if_out_of_range(
    tr "Rows with no such value were right. The maximum misses some of the row."
  )
end

---@param value number
---@return fplab.ArrayFill
local function with_last(value)
  return fill.edited(fill.uniform(-2, 2), function(x, _, v)
    for i = v.n - 1, #x - 1, v.n do
      x[i] = value
    end
  end)
end

---A row whose last value is far the largest. Give it the greatest length, to catch a maximum that looks
---only so far.
---@param shared fplab.Case it gives the sizes
---@return fplab.Case
function softmax.late_peak(shared)
  local case = {
    tr "a long row whose last value is far the largest",
    x = with_last(800),
    hint = missing_the_peak(),
  }
  return shape.merged(case, shared)
end

---What changes with the type of the input: where exp overflows, and a value near the type's end.
local RANGES = {
  f32 = { high = 100, low = -110, far = -1200000, beyond_int = 2 ^ 32, last = -3e38 },
  bf16 = { high = 100, low = -110, far = -1200000, beyond_int = 2 ^ 32, last = -3e38 },
  f16 = { high = 100, low = -110, far = -60000 },
  f64 = { high = 720, low = -760, far = -1200000, beyond_int = 2 ^ 32, last = -1e300 },
}

---Rows whose values lie far apart, to catch a maximum that is not the row's own.
---@param shared fplab.Case it gives the sizes, with several rows
---@param options? { type?: fplab.ElementType }
---@return fplab.Case
function softmax.rows_apart(shared, options)
  local gap = 2 * RANGES[(options or {}).type or "f32"].high
  local case = {
    tr "rows whose values lie far apart",
    x = fill.edited(fill.uniform(-2, 2), function(x, _, v)
      for i = 0, #x - 1 do
        x[i] = x[i] + gap * (i // v.n % 3 - 1)
      end
    end),
    hint = if_out_of_range(
      tr "Rows with similar values were right. Each row needs its own maximum."
    ),
  }
  return shape.merged(case, shared)
end

---The input must be called `x`, and the length of a row `n`.
---@param shared fplab.Case it gives the sizes
---@param options? { type?: fplab.ElementType, masks?: boolean } `masks = false` leaves out -inf
---@return fplab.Case[]
function softmax.softmax(shared, options)
  local range, list = RANGES[(options or {}).type or "f32"], {}
  local function add(label, x, hint, more)
    list[#list + 1] = shape.merged({ label, x = x, hint = hint }, more or {}, shared)
  end
  add(tr "values from -8 to 8", fill.uniform(-8, 8))
  add(
    tr("values near {high}, where exp overflows", range),
    fill.uniform(range.high - 5, range.high + 5),
    if_out_of_range(
      tr "Smaller values were right. Subtract the row's maximum from each value before exp."
    )
  )
  local low_start = if_out_of_range(
    tr "Higher values were right. The maximum must be right when every value is far below zero. Start it from the lowest finite value, such as -FLT_MAX."
  )
  add(
    tr("values near {low}, where exp underflows", range),
    fill.uniform(range.low - 5, range.low + 5),
    low_start
  )
  add(
    tr "widely spread values",
    fill.uniform(-70, 0),
    tr "Closer values were right. An output far below the largest must have its digits too."
  )
  add(tr("values near {far:,}", range), fill.uniform(range.far - 8, range.far), low_start)
  if range.last then
    -- A kernel that scales its input cannot take such a size of either sign, and that is no mistake.
    add(tr("values of {last}", range), range.last, low_start, { unless = { x = -range.last } })
  end
  local peaked =
    { tr "one value far above the rest", x = fill.uniform(-8, 8), hint = missing_the_peak() }
  list[#list + 1] = cases.peaks("x", 2 * range.high, shape.merged(peaked, shared), "n")
  -- Its hint is true only of a maximum that misses no place.
  if range.beyond_int then
    local huge = with_last(range.beyond_int)
    add(
      tr "one value that no int can hold",
      huge,
      if_out_of_range(tr "Smaller values were right. The maximum must be kept as a float.")
    )
  end
  if (options or {}).masks == false then
    return list
  end
  local masked = if_out_of_range(
    tr "It was right on ordinary input, with no -inf. While a running maximum is still -inf, x - max is NaN. Start it from -FLT_MAX, or pass over values of -inf."
  )
  add(
    tr "a row whose first half is masked with -inf",
    with_mask(function(place, n)
      return place < n // 2
    end),
    masked
  )
  add(
    tr "a row masked with -inf after its first value",
    with_mask(function(place)
      return place > 0
    end),
    masked
  )
  add(
    tr "a row that is all -inf",
    -math.huge,
    tr "It was right on ordinary input. A row of only -inf has no softmax, and must come out as NaN, as in PyTorch."
  )
  return list
end

return softmax
