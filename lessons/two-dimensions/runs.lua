-- The lesson's launches. They use the simulator, which counts sectors and bank conflicts.
local lab = require "fplab"

local runs = {}

runs.LANES = 32

---@param n integer
---@param size integer
---@return integer
function runs.blocks_for(n, size)
  return (n + size - 1) // size
end

---Fills `a` with a multiplication table.
---@param rows integer
---@param columns integer
---@param block integer[]
---@return fplab.Launched
function runs.products(rows, columns, block)
  return lab.launch {
    kernel = "matrices.cu:products",
    grid = { runs.blocks_for(columns, block[1]), runs.blocks_for(rows, block[2]) },
    block = block,
    device = "sim",
    args = { lab.output { name = "a", type = "i32", count = rows * columns }, rows, columns },
  }
end

---One warp sets its elements of a square matrix `a` to 1.
---@param entry "x_for_columns"|"x_for_rows"
---@return fplab.Launched
function runs.one_warp(entry)
  local n = runs.LANES
  return lab.launch {
    kernel = "matrices.cu:" .. entry,
    block = n,
    device = "sim",
    args = { lab.buffer { name = "a", type = "i32", count = n * n }, n },
  }
end

---@param pixels integer[] one row, with three bytes for each pixel
---@return fplab.Launched
function runs.red(pixels)
  local columns = #pixels // 3
  return lab.launch {
    kernel = "red.cu",
    block = { 32, 8 },
    device = "sim",
    args = {
      lab.buffer { name = "rgb", type = "u8", values = pixels },
      lab.output { name = "red", type = "u8", count = columns },
      1,
      columns,
    },
  }
end

---Turns the numbers 1 to n², in tiles of `size` by `size`.
---@param entry "reading_rows"|"writing_rows"|"by_tiles"
---@param n integer
---@param size integer
---@return fplab.Launched
function runs.turn(entry, n, size)
  return lab.launch {
    kernel = "quarter_turn.cu:" .. entry,
    grid = { n // size, n // size },
    block = { size, size },
    device = "sim",
    args = {
      lab.buffer { name = "in", type = "i32", count = n * n, start = 1, step = 1 },
      lab.output { name = "out", type = "i32", count = n * n },
      n,
    },
  }
end

---@param stride integer lane i uses element i × stride of a shared array
---@return integer passes that each access needs
function runs.passes(stride)
  local run = lab.launch {
    kernel = "matrices.cu:strided",
    block = runs.LANES,
    device = "sim",
    args = { lab.output { name = "out", count = runs.LANES }, stride },
  }
  local counts = assert(run.counts)
  return 1 + counts.bank_conflicts // counts.shared_accesses
end

return runs
