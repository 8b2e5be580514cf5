local lab = require "fplab"
local pictures = require "sharing.pictures"
local runs = require "sharing.runs"
local sources = require "lib.sources"

local tr = lab.translate

return lab.lesson {
  title = tr "Sharing the work",
  goal = tr "Let threads share their inputs through a halo, and add up values in a block, a warp and a grid.",
  minutes = 70,

  lab.step {
    name = "neighbours",
    title = tr "Neighbours",
    values = function()
      local radius = 2
      return { radius = radius, reads = runs.reads(radius)[6], others = 2 * radius }
    end,
    text = tr [[
      In a **stencil**, each output comes from the inputs around it. Blurring a picture is one
      example. Here `y[i]` is the largest of `x[i - 1]`, `x[i]` and `x[i + 1]`, so `y[4]` is the
      largest of 1, 5 and 9. The stencil reaches 1 place to each side, which is its radius. Suppose
      that each thread reads what it needs from global memory.]],
    view = pictures.windows,
    ask = lab.ask.number {
      prompt = tr "With a radius of {radius}, how many threads read `x[5]`?",
      answer = "reads",
      mistakes = {
        others = tr "Those are the neighbours. Thread 5 reads it too.",
        ["3"] = tr "That is so with a radius of 1.",
      },
      hints = { tr "Which outputs lie at most {radius} places from element 5?" },
    },
    explain = tr [[
      Away from the ends, each value is read {reads} times, and a wider stencil reads it more
      often still. A GPU's caches may serve some of those reads. To avoid the repeats, a block can fetch
      each value once, into a tile in shared memory.]],
  },

  lab.step {
    name = "a-halo",
    title = tr "A halo",
    values = function()
      local threads, radius = 256, 2
      return {
        threads = threads,
        radius = radius,
        size = threads + 2 * radius,
        one_side = threads + radius,
      }
    end,
    text = tr [[
      The threads at the ends of a block need values that belong to the next blocks. So the tile
      takes in a border on each side, called the **halo**. Here the radius is 1, and each block
      has 3 threads, so a tile holds 5 values. Outside the array, it holds −inf, which never wins
      a maximum.]],
    view = pictures.halos,
    ask = lab.ask.number {
      prompt = tr "With {threads} threads and a radius of {radius}, how many values does a tile hold?",
      answer = "size",
      mistakes = {
        one_side = tr "There is a halo on each side.",
        threads = tr "Those are the block's own values. It needs the halo too.",
      },
      hints = { tr "Add the block's own values and both borders." },
    },
    explain = tr [[
      The tile holds {size} values, and serves {threads} outputs. Only the values near a border are
      fetched twice, once by each block. So there is little more than one read for each value.]],
  },

  lab.step {
    name = "fill-the-tile",
    title = tr "Fill the tile",
    text = {
      tr [[
        The tile has more places than the block has threads, so the threads fill it in a loop.
        Place `k` holds element `first - 1 + k`, since the tile starts one element before the
        block. The mark `__device__` makes this a function that a kernel can call.]],
      tr [[
        After the barrier, the thread's own value is `tile[t + 1]`, with a neighbour on each side.
        In the last block, some threads have no output.]],
    },
    view = pictures.filling,
    ask = lab.ask.choice {
      prompt = tr "May those spare threads return before `fetch`?",
      {
        tr "Yes, because they write no output",
        why = tr "Which thread fills the place to the right of the last output?",
      },
      { tr "No, because they fill places that others read", right = true },
    },
    explain = tr [[
      Spare threads still fill their places in the tile, and their neighbours read those. So when
      threads share their work, put the bounds check around each access to global memory, and let
      every thread go through the rest.]],
  },

  lab.step {
    name = "stencil",
    title = tr "Problem: stencil",
    text = tr "Start from the kernel in the step before, and give it a wider halo.",
    ask = lab.ask.kernel {
      problem = "stencil",
      hints = {
        tr "The tile needs 128 + 2 × 3 places. Fill it, wait at a barrier, and then add.",
        tr "Place `k` holds element `blockIdx.x * 128 - 3 + k`, or 0 if that is outside `x`. Keep that index in an `int`, since it may be negative.",
        tr "Thread `t` adds up the seven values from `tile[t]` on. It writes the sum only if its element exists.",
      },
    },
    explain = tr "Give each of the seven values a weight, and this becomes a convolution.",
  },

  lab.step {
    name = "keep-the-workers-together",
    title = tr "Keep the workers together",
    values = function()
      local threads = 256
      return {
        threads = threads,
        apart = runs.busy_warps(runs.workers("apart", threads)[3]),
        together = runs.busy_warps(runs.workers("together", threads)[3]),
      }
    end,
    text = {
      tr [[
        In each round of a tree, half of the working threads drop out. It matters which half. In
        this tree, each thread takes the value of a near neighbour, so the workers grow further
        apart. A warp takes its turn even if just one lane works, and the other lanes are idle.
        That is divergence.]],
      tr [[
        This tree keeps its workers at the start of the block, so whole warps have nothing to do.
        Now take a block of {threads} threads. In the third round, 32 threads work. In the first
        tree, they are spread over {apart} warps.]],
    },
    view = pictures.trees,
    ask = lab.ask.number {
      prompt = tr "In this tree, how many warps have work in that round?",
      answer = "together",
      mistakes = { apart = tr "That is the first tree. Here the workers are threads 0 to 31." },
      hints = { tr "A warp is 32 neighbouring threads." },
    },
    explain = tr [[
      The 32 workers fill just one warp, and the other warps skip the step. Both trees do the same
      number of operations, but this one needs far fewer turns of a warp. Its lanes also use
      neighbouring elements, so it has no bank conflicts.]],
    reveal = pictures.busy_warps,
  },

  lab.step {
    name = "a-result-for-each-block",
    title = tr "A result for each block",
    text = {
      tr [[
        Here is that tree as a function, which finds a maximum. Every thread of the block must
        call it, and they all get the result. The block's size must be a power of two. Between two calls,
        you need one more barrier, since the second call overwrites `part[0]`.]],
      tr [[
        This kernel gives each block its own part of `x`, and one thread stores the block's
        result. The last block has spare threads. They must call the function too, so they bring
        the value `spare`.]],
    },
    view = pictures.block_code,
    ask = lab.ask.choice {
      prompt = tr "What should `spare` be?",
      { "`0`", why = tr "What happens if all the values are negative?" },
      { "`-INFINITY`", right = true },
      { tr "Any value", why = tr "The tree cannot tell a spare value from a real one." },
    },
    explain = tr [[
      A spare thread must bring a value that cannot change the result, which is called the
      **identity**. It is −inf for a maximum, 0 for a sum, and 1 for a product.]],
    reveal = pictures.spares,
  },

  lab.step {
    name = "block-sum",
    title = tr "Problem: block sum",
    text = tr "The shape of your tree decides the last two goals.",
    ask = lab.ask.kernel {
      problem = "block-sum",
      hints = {
        tr "Each thread puts one value into a shared array. A spare thread puts in 0.",
        tr "Start with `d` = 128. In each round, the threads below `d` add `part[t + d]` to `part[t]`.",
        tr "Put a barrier before the first round and after each round, outside the `if`. Then thread 0 stores `part[0]`.",
      },
    },
    explain = tr "A tree adds up 256 values in eight rounds, and in the same order in every run.",
  },

  lab.step {
    name = "a-warp-for-each-row",
    title = tr "A warp for each row",
    values = function()
      local threads, block, thread = 128, 2, 70
      local rows = runs.rows(block + 1, threads)
      return {
        threads = threads,
        block = block,
        thread = thread,
        rows = rows,
        row = rows[block * threads + thread + 1],
        in_block = rows[thread + 1],
        index = block * threads + thread,
      }
    end,
    text = {
      tr [[
        For many short rows, one warp is enough for each. Its lanes stride along the row, and then
        join their results by shuffles, with no barrier. Here an early `return` is safe, because
        all the lanes of a warp have the same row and leave together.]],
      tr [[
        A block of {threads} threads has four warps, so it takes four rows. For example, thread 40
        of block 1 is thread 168 of the grid. In C, 168 / 32 is 5, so it works on row 5.]],
    },
    view = pictures.warps,
    ask = lab.ask.number {
      prompt = tr "Which row does thread {thread} of block {block} work on?",
      answer = "row",
      mistakes = {
        in_block = tr "That is its warp within the block. The blocks before it have taken rows too.",
        index = tr "That is its number in the grid. Each 32 threads share a row.",
      },
      hints = { tr "First find its number in the grid." },
    },
    explain = tr [[
      It is thread {index} of the grid, and {index} / 32 is {row}. If a row has fewer than 32
      values, some lanes read nothing. They must still come to the shuffles, with the identity as
      their value.]],
  },

  lab.step {
    name = "warp-sum",
    title = tr "Problem: warp sum",
    text = tr "The lanes can pass their sums to each other with `__shfl_down_sync`.",
    ask = lab.ask.kernel {
      problem = "warp-sum",
      hints = {
        tr "Find the thread's row and lane. A warp with no row may return.",
        tr "Lane 0 adds up the values 0, 32, 64 and so on of its row. Lane 1 starts at value 1.",
        tr "For `d` = 16, 8, 4, 2 and 1, do `sum += __shfl_down_sync(0xffffffff, sum, d)`. Only lane 0 then has the total.",
      },
    },
    explain = tr "Five shuffles are enough for a warp, and the sums never leave its registers.",
  },

  lab.step {
    name = "the-whole-grid",
    title = tr "The whole grid",
    values = function()
      local n = 10000
      return { n = n, atomics = runs.atomics("brightest", n) }
    end,
    text = {
      tr [[
        This kernel finds the brightest pixel of a grey picture, in three levels. Each thread goes
        through its own share. Each block joins its threads' results in a tree. Then one thread of
        each block uses an atomic, since no barrier reaches across blocks. `atomicMax` works on
        integers, and `atomicAdd` on floats too.]],
      tr [[
        The result must have a value before the first atomic. No block can set it, because another
        block may already have finished. So `solve` sets it before the launch. `cudaMemset` sets
        each byte, and bytes of 0 make both the `int` 0 and the `float` 0.]],
    },
    view = pictures.many_blocks,
    ask = lab.ask.number {
      prompt = tr "How many atomic operations does this launch do, for {n:,} pixels?",
      answer = "atomics",
      mistakes = {
        n = tr "Each thread goes through its pixels with no atomic.",
        ["2048"] = tr "That is the number of threads, but only thread 0 of a block uses the atomic.",
      },
      hints = { tr "Look at the launch. One thread of each block uses the atomic." },
    },
    explain = tr [[
      There are {atomics} atomic operations, one for each block. Atomics on the same place have to
      take turns, so do as much as you can in each thread and in each block first.]],
    reveal = pictures.atomics,
  },

  lab.step {
    name = "sum",
    title = tr "Problem: sum",
    text = tr "Use all three levels. Your tree can become a `__device__` function.",
    ask = lab.ask.kernel {
      problem = "sum",
      hints = {
        tr "In `solve`, clear the total with `cudaMemset`, and launch blocks of 256 threads.",
        tr "Each thread adds up its share in a grid-stride loop, so any number of blocks will do.",
        tr "Add the threads' sums in a tree. Then thread 0 calls `atomicAdd(total, part[0])`.",
      },
    },
    explain = tr "If blocks finish with atomics, the last bits of the total may differ between runs.",
  },

  recap = {
    tr "A stencil's tile needs a halo on each side, and spare threads help to fill it.",
    tr "Keep the working threads of a tree next to each other, so that few warps diverge.",
    tr "A thread with no element brings the identity: 0 for a sum, and −inf for a maximum.",
    tr "Reduce in each thread first, then in each warp or block, and use atomics last.",
  },
  terms = {
    [tr "stencil"] = tr "A computation in which each output comes from the inputs around its own place. A stencil that adds them with weights is a convolution.",
    [tr "halo"] = tr "The border of a tile, which holds the values that a block needs from its neighbours. Its places are also called ghost cells.",
    [tr "identity"] = tr "The value that leaves the result of an operation unchanged, such as 0 for a sum. It is also called the neutral element.",
  },
  sources = { sources.CUDA_MODEL },
}
