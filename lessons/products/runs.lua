-- The lesson's launches. All are on the simulator, which alone gives counts.
local lab = require "fplab"

local runs = {}

runs.PIXELS, runs.ROWS, runs.COLUMNS = 4096, 32, 64
runs.SECTOR = 8 -- floats

---@param count integer
---@param seed integer
---@return fplab.Argument
local function floats(count, seed)
  return lab.buffer { count = count, fill = "uniform", seed = seed }
end

---@param name string
---@param count integer
---@return fplab.Argument
local function marks(name, count)
  return lab.buffer { name = name, type = "i32", count = count }
end

---The sectors that one of the kernels in difference.cu reads and writes.
---@param entry "subtract"|"add_up"|"fused"
---@return integer
function runs.difference_sectors(entry)
  local n = runs.PIXELS
  local args = { floats(n, 1), floats(n, 2), floats(n, 3), n }
  if entry == "add_up" then
    table.remove(args, 1)
  end
  local run = lab.launch {
    kernel = "difference.cu",
    entry = entry,
    grid = n // 256,
    block = 256,
    device = "sim",
    args = args,
  }
  local counts = assert(run.counts)
  return counts.load_sectors + counts.store_sectors
end

---The turn in which the first warp reads each element, or 0 where it never does.
---@param sharers integer threads for each row
---@return integer[]
function runs.turns_of_first_warp(sharers)
  return lab.launch({
    kernel = "read_probes.cu:walk_rows",
    block = 32,
    device = "sim",
    args = { marks("turns", runs.ROWS * runs.COLUMNS), runs.COLUMNS, sharers },
  }).buffers.turns.values
end

---How many sectors of the matrix the first warp needs in its first turn.
---@param sharers integer
---@return integer
function runs.sectors_in_a_turn(sharers)
  local count, last = 0, nil
  for place, turn in ipairs(runs.turns_of_first_warp(sharers)) do
    local sector = (place - 1) // runs.SECTOR
    if turn == 1 and sector ~= last then
      count, last = count + 1, sector
    end
  end
  return count
end

---The sectors that one of the kernels in mismatch.cu reads.
---@param entry "by_thread"|"by_warp"
---@return integer
function runs.mismatch_sectors(entry)
  local rows, columns = runs.ROWS, runs.COLUMNS
  return lab.launch({
    kernel = "mismatch.cu",
    entry = entry,
    grid = entry == "by_warp" and rows or 1,
    block = 32,
    device = "sim",
    args = { floats(rows * columns, 1), floats(columns, 2), floats(rows, 3), columns },
  }).counts.load_sectors
end

---@class products.Walk
---@field size integer of the square matrices
---@field tile integer 1 is a product with no tiles
---@field only? integer[] the row and column of the one tile of c to make, counted in tiles
---@field turn? integer the one turn to make, from 1

---Counts the reads of each element of `a` and `b` in a matrix product, and marks what it makes of `c`.
---@param walk products.Walk
---@return fplab.Launched
function runs.product(walk)
  local count, tiles, only = walk.size * walk.size, walk.size // walk.tile, walk.only or { 0, 0 }
  local first, last = (walk.turn or 1) - 1, (walk.turn or tiles) - 1
  local a, b, c = marks("a", count), marks("b", count), marks("c", count)
  return lab.launch {
    kernel = "read_probes.cu:walk_tiles",
    grid = walk.only and 1 or { tiles, tiles },
    block = { walk.tile, walk.tile },
    device = "sim",
    args = { a, b, c, walk.size, only[1], only[2], first, last },
  }
end

---How often a whole product reads each element.
---@param size integer
---@param tile integer
---@return integer
function runs.reads_of_each(size, tile)
  return runs.product({ size = size, tile = tile }).buffers.a.max
end

---@return fplab.Launched
function runs.without_second_barrier()
  local n = 128
  return lab.launch {
    kernel = "nearest_racy.cu",
    grid = 2,
    block = 64,
    device = "sim",
    args = { floats(n, 1), floats(n, 2), lab.output { name = "best", count = n }, n },
  }
end

return runs
