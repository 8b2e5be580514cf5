local cells = require "lib.cells"
local lab = require "fplab"
local loop = require "long-sum.loop"
local sharing = require "long-sum.sharing"

local tr = lab.translate
local pictures = {}

---@param v fplab.Values
---@return fplab.View
function pictures.both_orders(v)
  local function row(label, sum)
    return { label, sum, (sum:exact() - v.truth):show "3" }
  end
  return lab.view.table {
    columns = { tr "order", tr "sum", { tr "error", align = "point" } },
    rows = { row(tr "on paper", v.truth), row(tr "a first", v.naive), row(tr "a last", v.better) },
    mark = 3,
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.drift(v)
  local counts, errors = {}, {}
  for step = 2, 36 do
    local count = math.floor(10 ^ (step / 2) + 0.5)
    local error = loop.after(v.b, count).error
    if not error:is_zero() then
      counts[#counts + 1], errors[#errors + 1] = count, error
    end
  end
  local state = v.stalled and tr "the sum has stopped" or tr "the sum is still growing"
  return lab.view.plot {
    series = { { x = counts, y = errors } },
    x = { label = "n", log = true },
    y = { label = tr "relative error", log = true },
    marker = { x = v.n, input = "n", label = state },
  }
end

---@return fplab.View
function pictures.binades()
  local rows = lab.map({ -4, -3, -2, -1, 0 }, function(exponent)
    local binade = loop.in_binade(exponent)
    local gain = (binade.gain > 0 and "+" or "") .. binade.gain:show "percent2"
    return { tr("{low} to {high}", binade), lab.show(binade.ulps, "%.2f"), binade.added, gain }
  end)
  return lab.view.table {
    columns = {
      tr "binade",
      { tr "b in ULPs", align = "point" },
      { tr "ULPs really added", align = "right" },
      { tr "error each time", align = "point" },
    },
    rows = rows,
    mark = #rows,
  }
end

---@param total fplab.Float
---@param b fplab.Float
---@param stage string
---@return fplab.View
function pictures.adding_b(total, b, stage)
  local names = { tr "total", "b" }
  return lab.view.addition(total, b, { stage = stage, explain = false, names = names })
end

---@param v fplab.Values
---@return fplab.View
function pictures.error_by_threads(v)
  local counts = lab.list(15, function(index)
    return math.floor(10 ^ (index - 1))
  end)
  return lab.view.plot {
    series = { { x = counts, y = lab.map(counts, sharing.error) } },
    x = { label = tr "threads", log = true },
    y = { label = tr "error", log = true },
    marker = { x = v.threads, input = "threads", label = tr "your number of threads" },
  }
end

---@return fplab.View
function pictures.kernel()
  return lab.view.code {
    lab.source "long_sum",
    from = "void slice",
    to = "sums[i] = sum",
    marks = { { find = "sum += term", note = tr "the same addition as before" } },
  }
end

---@param results long_sum.Result[]
---@return fplab.View
local function predictions(results)
  local rows = {}
  for _, result in ipairs(results) do
    local count, threads = lab.show(result.count, ","), lab.show(result.threads, ",")
    local predicted = "  " .. lab.show(result.predicted)
    rows[#rows + 1] = { count, threads, { tr "predicted", style = "dim" }, predicted }
    if result.run then
      local total = lab.double(result.run.buffers.total.values[1])
      local verdict = cells.verdict(total:same(result.predicted), total)
      rows[#rows + 1] = { "", "", result.run.label, verdict }
    end
  end
  return lab.view.table {
    columns = {
      { tr "additions", align = "right" },
      { tr "threads", align = "right" },
      tr "from",
      tr "sum",
    },
    rows = rows,
    caption = tr "✓ means that every bit is as predicted.",
  }
end

---Runs a short sum, and on a GPU the whole one if it is asked for.
---@param v fplab.Values
---@return fplab.View
function pictures.real_runs(v)
  local splits = sharing.SPLITS
  local short = sharing.result(v.gpu and splits.gpu or splits.sim, true)
  lab.meanwhile(predictions { short, sharing.result(splits.all, false) })
  return predictions { short, sharing.result(splits.all, v.gpu and v.all) }
end

---@param v fplab.Values
---@return fplab.View
function pictures.clocks(v)
  local function row(label, clock)
    local error = clock:exact() - v.truth
    return { label, clock:show "7", cells.verdict(error:abs() < 1, error, "%.0f") }
  end
  return lab.view.table {
    columns = { tr "method", { tr "after a day", align = "point" }, tr "error in seconds" },
    rows = {
      row(tr "count the ticks, and multiply", v.multiplied),
      row(tr "add ticks that are ten times shorter", v.finer),
      row(tr "add the ticks, as before", v.summed),
    },
    mark = 1,
  }
end

return pictures
