-- The lesson's launches. They use the simulator, which also counts atomics and finds races.
local lab = require "fplab"

local runs = {}

runs.SIDES, runs.THROWS, runs.DICE_BLOCKS = 6, 6000, 4
runs.SCORES = { 3, 1, 7, 2, 4, 1, 5, 2, 9, 6, 3, 8 }

---@param name string
---@param count integer
---@return fplab.Argument
local function output(name, count)
  return lab.output { name = name, type = "i32", count = count }
end

---Counts throws that lie between `lowest` and the highest side.
---@param entry "in_global"|"in_shared"
---@param lowest integer
---@return fplab.Launched
function runs.dice(entry, lowest)
  return lab.launch {
    kernel = "dice.cu:" .. entry,
    grid = runs.DICE_BLOCKS,
    block = 256,
    device = "sim",
    args = {
      lab.buffer { type = "i32", count = runs.THROWS, low = lowest, high = runs.SIDES - 1 },
      lab.buffer { name = "counts", type = "i32", count = runs.SIDES },
      runs.THROWS,
    },
  }
end

---@param width integer the rounds stop before `d` comes to this
---@return integer[] values of one block's running maximum
function runs.rounds(width)
  local n = #runs.SCORES
  local x = lab.buffer { type = "i32", values = runs.SCORES }
  return lab.launch({
    kernel = "records.cu:parts",
    block = n,
    device = "sim",
    args = { x, output("y", n), output("tops", 1), width },
  }).buffers.y.values
end

---@return fplab.Launched
function runs.one_barrier()
  local n = 64
  local x = lab.buffer { type = "i32", count = n, low = 0, high = 99 }
  return lab.launch {
    kernel = "records.cu:one_barrier",
    block = n,
    device = "sim",
    args = { x, output("y", n) },
  }
end

---A running maximum over several blocks, in three launches.
---@param threads integer
---@return table<string, integer[]> arrays `y`, `tops`, `scanned` and `result`
function runs.three_launches(threads)
  local n = #runs.SCORES
  local blocks = n // threads
  local run = lab.launch {
    kernel = "records.cu:parts",
    grid = blocks,
    block = threads,
    device = "sim",
    args = {
      lab.buffer { type = "i32", values = runs.SCORES },
      output("y", n),
      output("tops", blocks),
      threads,
    },
    after = {
      {
        entry = "parts",
        block = blocks,
        args = { "tops", output("scanned", blocks), output("top", 1), blocks },
      },
      {
        entry = "finish",
        grid = blocks,
        block = threads,
        args = { "y", "scanned", output("result", n) },
      },
    },
  }
  local arrays = {}
  for name, buffer in pairs(run.buffers) do
    arrays[name] = buffer.values
  end
  return arrays
end

return runs
