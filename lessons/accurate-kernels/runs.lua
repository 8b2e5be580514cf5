-- The lesson's launches. All are on the simulator, where a seed fixes the order of the blocks.
local lab = require "fplab"

local runs = {}

local LEGS = 1000

---@param run fplab.Launched
---@param name string
---@param index? integer from 1
---@return fplab.Float
local function result(run, name, index)
  return lab.double(run.buffers[name].values[index or 1]):to "fp32"
end

---@return fplab.Argument
local function stops()
  return lab.buffer { count = LEGS + 1, low = 0, high = 100, seed = 2 }
end

---@param blocks integer
---@param seed integer
---@return fplab.Float total
---@return integer[] order in which the blocks added their parts
function runs.journey_with_atomics(blocks, seed)
  local run = lab.launch {
    kernel = "journey.cu:with_atomics",
    grid = blocks,
    block = 32,
    seed = seed,
    device = "sim",
    args = {
      stops(),
      lab.buffer { 0, name = "total" },
      lab.buffer { 0, type = "i32" },
      lab.output { name = "order", type = "i32", count = blocks },
      LEGS,
    },
  }
  return result(run, "total"), run.buffers.order.values
end

---@param blocks integer at most 32
---@param seed integer
---@return fplab.Float
function runs.journey_in_two_launches(blocks, seed)
  local total = lab.output { name = "total", count = 1 }
  local run = lab.launch {
    kernel = "journey.cu:measure",
    grid = blocks,
    block = 32,
    seed = seed,
    device = "sim",
    args = { stops(), lab.output { name = "parts", count = blocks }, LEGS },
    after = { { entry = "finish", block = 32, args = { "parts", total, blocks } } },
  }
  return result(run, "total")
end

runs.TICK, runs.TICKS = lab.float "0.1", 10000

---@param entry "plain"|"compensated"
---@return fplab.Float
function runs.clock(entry)
  local args = { runs.TICK, runs.TICKS, lab.output { name = "time", count = 1 } }
  return result(
    lab.launch { kernel = "clock.cu", entry = entry, device = "sim", args = args },
    "time"
  )
end

---@param widths number[]
---@param heights number[]
---@return { late: fplab.Float, early: fplab.Float }[] areas by when the halves became floats
function runs.areas(widths, heights)
  local count = #widths
  local run = lab.launch {
    kernel = "areas.cu",
    block = count,
    device = "sim",
    args = {
      lab.buffer { type = "f16", values = widths },
      lab.buffer { type = "f16", values = heights },
      lab.output { name = "late", count = count },
      lab.output { name = "early", count = count },
    },
  }
  return lab.list(count, function(index)
    return { late = result(run, "late", index), early = result(run, "early", index) }
  end)
end

---The variance of 256 values that lie around `mean`.
---@param mean integer
---@return { shortcut: fplab.Float, two_pass: fplab.Float, truth: fplab.Float }
function runs.variances(mean)
  local n = 256
  local run = lab.launch {
    kernel = "variance.cu",
    block = n,
    device = "sim",
    args = {
      lab.buffer { name = "x", count = n, mean = mean, deviation = 1 },
      lab.output { name = "out", count = 2 },
    },
  }
  local x, squares = run.buffers.x, 0
  for _, value in ipairs(x.values) do
    squares = squares + (value - x.sum / n) ^ 2
  end
  return {
    shortcut = result(run, "out", 1),
    two_pass = result(run, "out", 2),
    truth = lab.double(squares / n),
  }
end

---@param values number[] the first of a warp's 32; the rest are 0
---@return integer exponent of the scale
---@return integer[] bytes
function runs.four_bits(values)
  local buffers = lab.launch({
    kernel = "four_bits.cu:shrink",
    block = 32,
    device = "sim",
    args = {
      lab.buffer { values = values, count = 32 },
      lab.output { name = "exponent", type = "i32", count = 1 },
      lab.output { name = "bytes", type = "u8", count = 16 },
    },
  }).buffers
  return buffers.exponent.values[1], buffers.bytes.values
end

---@param x fplab.Float
---@return integer by_ilogbf
---@return integer by_logarithm
function runs.exponents(x)
  local args = { x, lab.output { name = "out", type = "i32", count = 2 } }
  local out =
    lab.launch({ kernel = "four_bits.cu:exponents", device = "sim", args = args }).buffers.out
  return out.values[1], out.values[2]
end

return runs
