-- The lesson's launches. They use the simulator, which also counts what they do.
local lab = require "fplab"

local runs = {}

runs.LANES = 32
runs.HEIGHTS = { 3, 1, 4, 1, 5, 9, 2, 6, 5 }
runs.FROSTS = { -3, -1, -4, -6, -5, -9, -2, -6, -7, -8 }
runs.STENCIL_BLOCK, runs.TREE_BLOCK = 3, 4

---@param kernel string
---@param grid integer
---@param block integer
---@param args (fplab.Argument|number)[]
---@return fplab.Launched
local function simulate(kernel, grid, block, args)
  return lab.launch { kernel = kernel, grid = grid, block = block, args = args, device = "sim" }
end

---@param radius integer
---@return integer[] reads of each element, in a stencil with no tile
function runs.reads(radius)
  local n = #runs.HEIGHTS
  local reads = lab.buffer { name = "reads", type = "i32", count = n }
  return simulate("halos.cu:count_reads", 1, n, { reads, n, radius }).buffers.reads.values
end

---@param entry "peaks"|"show_tiles"
---@param each integer results of each block
---@return number[]
function runs.on_heights(entry, each)
  local n = #runs.HEIGHTS
  local blocks = n // runs.STENCIL_BLOCK
  local args = { lab.buffer(runs.HEIGHTS), lab.output { name = "y", count = blocks * each }, n }
  return simulate("halos.cu:" .. entry, blocks, runs.STENCIL_BLOCK, args).buffers.y.values
end

---@param way "apart"|"together"
---@param threads integer a power of two
---@return integer[][] rounds with a 1 for each thread that works in it
function runs.workers(way, threads)
  local rounds = math.floor(math.log(threads, 2))
  local args = lab.map({ "apart", "together" }, function(name)
    return lab.output { name = name, type = "i32", count = rounds * threads }
  end)
  local marks = simulate("maxima.cu:workers", 1, threads, args).buffers[way].values
  return lab.list(rounds, function(round)
    return table.move(marks, (round - 1) * threads + 1, round * threads, 1, {})
  end)
end

---@param marks integer[] one round of `runs.workers`
---@return integer
function runs.busy_warps(marks)
  local busy = 0
  for first = 1, #marks, runs.LANES do
    busy = busy + math.max(table.unpack(marks, first, first + runs.LANES - 1))
  end
  return busy
end

---@param spare number what the spare threads bring to the tree
---@return number[] maxima of each block
function runs.block_maxima(spare)
  local n = #runs.FROSTS
  local blocks = (n + runs.TREE_BLOCK - 1) // runs.TREE_BLOCK
  local args = { lab.buffer(runs.FROSTS), lab.output { name = "tops", count = blocks }, n, spare }
  return simulate("maxima.cu:each_block", blocks, runs.TREE_BLOCK, args).buffers.tops.values
end

---@param blocks integer
---@param threads integer
---@return integer[] rows of each thread, when a warp takes a row
function runs.rows(blocks, threads)
  local row = lab.output { name = "row", type = "i32", count = blocks * threads }
  return simulate("maxima.cu:show_rows", blocks, threads, { row }).buffers.row.values
end

---@param entry "brightest"|"one_atomic_each"
---@param n integer
---@return integer atomics with the launch that `solve` makes
function runs.atomics(entry, n)
  local x = lab.buffer { type = "u8", count = n, low = 0, high = 255 }
  local top = lab.buffer { 0, type = "i32", name = "top" }
  return simulate("maxima.cu:" .. entry, 8, 256, { x, top, n }).counts.atomics
end

return runs
