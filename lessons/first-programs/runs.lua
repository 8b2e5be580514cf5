-- The lesson's launches. They use the simulator, which also gives the order of lines and the faults.
local lab = require "fplab"

local runs = {}

runs.CELSIUS = { -10, 0, 5, 10, 15, 20, 25, 30, 35, 40, 50, 100 }
runs.FORWARDS = { 10, 20, 30, 40, 50 }

---@param blocks integer
---@param threads integer
---@param seed? integer
---@return fplab.Launched
function runs.sevens(blocks, threads, seed)
  return lab.launch {
    kernel = "sevens.cu",
    grid = blocks,
    block = threads,
    seed = seed,
    device = "sim",
  }
end

---@param blocks integer
---@param threads integer
---@return fplab.Launched
function runs.fahrenheit(blocks, threads)
  return lab.launch {
    kernel = "elements.cu:to_fahrenheit",
    grid = blocks,
    block = threads,
    device = "sim",
    args = { lab.buffer(runs.CELSIUS), lab.output { name = "f", count = #runs.CELSIUS } },
  }
end

---@param entry "reverse"|"reverse_repaired"
---@return fplab.Launched
function runs.reverse(entry)
  local n = #runs.FORWARDS
  return lab.launch {
    kernel = "elements.cu:" .. entry,
    block = 8,
    device = "sim",
    args = {
      lab.buffer { name = "x", values = runs.FORWARDS },
      lab.output { name = "y", count = n },
      n,
    },
  }
end

---Each thread of a grid-stride loop writes its number into `owner`.
---@param n integer
---@param blocks integer
---@param threads integer
---@return fplab.Launched
function runs.owners(n, blocks, threads)
  return lab.launch {
    kernel = "indexing:cyclic",
    grid = blocks,
    block = threads,
    device = "sim",
    args = { lab.output { name = "owner", type = "i32", count = n }, n },
  }
end

return runs
