local lab = require "fplab"
local pictures = require "products.pictures"
local runs = require "products.runs"

local tr = lab.translate

local SIZE = 6 -- of the matrices that are drawn

return lab.lesson {
  title = tr "Products",
  goal = tr "Write a dot product and two matrix products, and read each value as few times as you can.",
  minutes = 70,

  lab.step {
    name = "two-jobs-in-one-kernel",
    title = tr "Two jobs in one kernel",
    values = function()
      return { moved = runs.difference_sectors "fused" * runs.SECTOR // runs.PIXELS }
    end,
    text = {
      tr [[
        How different are two pictures? One answer is the sum of all `|a[i] - b[i]|`. We could
        write those differences into an array, `gaps`, and add it up with a second kernel. For each
        pixel, that moves four floats: two reads, a write, and one more read.]],
      tr [[
        This kernel does both jobs, so each difference stays in a register. That is called
        **kernel fusion**. Here `block_sum` adds one value from each thread, like the block sum
        that you have written.]],
    },
    view = function(v)
      local source = lab.source "difference.cu"
      if v.stage == 1 then
        local marks = {
          { find = "gaps[i] =", note = tr "writes it" },
          { find = "? gaps[i]", note = tr "reads it back" },
        }
        return lab.view.code { source, from = "void subtract", to = "atomicAdd", marks = marks }
      end
      return lab.view.code { source, from = "void fused", marks = { "float gap =" } }
    end,
    ask = lab.ask.number {
      prompt = tr "Apart from the total, how many floats does it move for each pixel?",
      answer = "moved",
      mistakes = {
        ["3"] = tr "`gap` is a register, so it is neither written to memory nor read back.",
      },
      hints = { tr "Count the uses of arrays that have `[i]`." },
    },
    explain = tr [[
      The fused kernel moves only {moved} floats for each pixel, `a[i]` and `b[i]`. Such a simple
      kernel spends its time waiting for memory, so half the bytes take about half the time. It
      also needs no array for the differences.]],
    reveal = pictures.fusion,
  },

  lab.step {
    name = "dot",
    title = tr "Problem: a dot product",
    text = tr "A dot product is a sum of products, with one for each pair of elements.",
    ask = lab.ask.kernel {
      problem = "dot",
      hints = {
        tr "This is your sum of an array again. Only the term is different.",
        tr "Multiply where you read. No product needs to be stored in global memory.",
        tr "Clear `*result` in `solve`. Add `a[i] * b[i]` in a grid-stride loop, add the threads' sums, and finish with `atomicAdd`.",
      },
    },
    explain = tr "Every matrix product is made of dot products. What changes from here on is how the threads share them out.",
  },

  lab.step {
    name = "who-takes-a-row",
    title = tr "Who takes a row?",
    inputs = { turn = lab.state(1) },
    values = function()
      return { columns = runs.COLUMNS, sectors = runs.sectors_in_a_turn(1) }
    end,
    text = tr [[
      Suppose that we want one result from each row of a matrix. In the warp sum, each row had a
      whole warp. It would be simpler to give each thread a row, and let it walk along in a loop.

      But the lanes of a warp make each turn of that loop together. A row has {columns} floats, so
      their reads lie far apart. The four lanes that are drawn need four sectors.]],
    view = function(v)
      return pictures.warp_reads(1, v.turn)
    end,
    keys = {
      lab.key { "down", tr "next turn", input = "turn", max = runs.COLUMNS },
      lab.key { "up", tr "turn before", input = "turn", by = -1, min = 1 },
    },
    ask = lab.ask.number {
      prompt = tr "How many sectors does the whole warp need in one turn?",
      answer = "sectors",
      mistakes = {
        ["4"] = tr "Only four of the warp's lanes are drawn. Each of the others has a row too.",
      },
      hints = { tr "A warp has 32 lanes. Do any two of them share a sector?" },
    },
    explain = tr [[
      The warp needs {sectors} sectors, and uses only one float of each. When the whole warp has
      one row, as below, its lanes read 32 neighbours. Those lie in four sectors, so the reads are
      coalesced.]],
    reveal = function(v)
      return pictures.warp_reads(32, math.min(v.turn, runs.COLUMNS // 32))
    end,
  },

  lab.step {
    name = "one-vector-for-all",
    title = tr "One vector for all the rows",
    values = function()
      local floats = runs.mismatch_sectors "by_warp" * runs.SECTOR
      local of_matrix = runs.ROWS * runs.COLUMNS
      return {
        rows = runs.ROWS,
        columns = runs.COLUMNS,
        reads = (floats - of_matrix) // runs.COLUMNS,
      }
    end,
    text = tr [[
      A **vector** is a list of numbers. This kernel compares each row with the vector `x`, and
      finds the largest difference. For the row 5, 1 and x = 3, 4, that is 3. The same `i` picks a
      column of the row, and an element of `x`.]],
    view = function()
      return lab.view.code {
        lab.source "mismatch.cu",
        from = "int id",
        to = "worst[row] = top",
        marks = { "top, fabsf" },
      }
    end,
    ask = lab.ask.number {
      prompt = tr "With {rows} rows of {columns} floats, how many times is `x[0]` read?",
      answer = "reads",
      mistakes = {
        columns = tr "That is the length of `x`. Only one lane of each warp reads its first element.",
        ["1"] = tr "Each warp reads it once, and there is a warp for each row.",
      },
      hints = { tr "Which threads ever have `i` equal to 0?" },
    },
    explain = tr [[
      `x[0]` is read {reads} times, once for each row. That costs little, because `x` is small
      enough to stay in a cache. What counts is the large matrix, and a warp for each row reads it
      with no waste.]],
    reveal = pictures.row_sectors,
  },

  lab.step {
    name = "matvec",
    title = tr "Problem: a matrix times a vector",
    text = tr "Here too, each row of a matrix meets the same vector.",
    ask = lab.ask.kernel {
      problem = "matvec",
      hints = {
        tr "A thread for each row gives right values, but its reads are scattered.",
        tr "Give each row a warp. Lane `lane` takes the columns `lane`, `lane + 32` and so on.",
        tr "Each lane adds up its `a[row * columns + i] * x[i]`. Shuffles add the 32 sums, and lane 0 writes `y[row]`. Launch at least `32 * rows` threads, and let spare warps return.",
      },
    },
    explain = tr "Each element of the matrix is used only once, so reading it well is all that can be done. In a product of two matrices, each is used many times.",
  },

  lab.step {
    name = "again-and-again",
    title = tr "The same values, again and again",
    values = function()
      return { size = SIZE, reads = runs.reads_of_each(SIZE, 1) }
    end,
    text = tr [[
      In the matrix product `c` = `a` × `b`, each element of `c` is the dot product of a row of `a`
      and a column of `b`. The simple kernel gives each element a thread. The thread for `c[1][4]`
      reads row 1 and column 4, as drawn here.]],
    view = function()
      return pictures.product { size = SIZE, tile = 1, only = { 1, 4 } }
    end,
    ask = lab.ask.number {
      prompt = tr "When all the threads run, how many times is `a[1][0]` read?",
      answer = "reads",
      mistakes = { ["1"] = tr "This thread reads it once, but other threads need row 1 too." },
      hints = { tr "Which elements of `c` need row 1 of `a`?" },
    },
    explain = tr [[
      `a[1][0]` is read {reads} times, once for each element in row 1 of `c`. Every other input is
      read as often, which makes two reads for each multiplication. The amount of arithmetic for each byte moved is called
      **arithmetic intensity**, and here it is far too low to keep a GPU busy.]],
    reveal = function()
      return pictures.product { size = SIZE, tile = 1 }
    end,
  },

  lab.step {
    name = "share-a-tile",
    title = tr "Share a tile",
    on_worksheet = true,
    text = {
      tr [[
        The cure is to read a value once, and share it. Take an easier task first. There are `n`
        houses and `n` shops along a road, and each thread finds the shop that is nearest to its
        house. Every thread needs every shop.]],
      tr [[
        A block has `TILE` threads, and takes the shops one tile at a time. Each thread copies just
        one shop into shared memory. After the barrier, each thread uses them all. So one global
        read serves `TILE` threads. This is tiling again.]],
      tr [[
        The last tile may reach past the end of `shops`. Its spare places are padded with a value that changes
        no result: the identity, which for a minimum is `INFINITY`. A thread with no house must not
        return early, because it still has a shop to copy.]],
    },
    view = function(v)
      local marks = {
        { "least = fminf" },
        { { find = "tile[t] =" }, { find = "least = fminf" } },
        { "float house", "tile[t] =", "if (i < n)" },
      }
      return lab.view.code {
        lab.source "nearest.cu",
        from = "__shared__",
        to = "best[i]",
        marks = marks[v.stage],
      }
    end,
  },

  lab.step {
    name = "the-second-barrier",
    title = tr "The second barrier",
    text = tr [[
      The loop has two barriers. The first keeps a thread from reading a place in the tile before
      another thread has filled it.]],
    view = function()
      return lab.view.code {
        lab.source "nearest.cu",
        from = "at += TILE",
        to = "all have finished",
        marks = { "all have finished" },
      }
    end,
    ask = lab.ask.choice {
      prompt = tr "What can happen without the second barrier?",
      {
        tr "Nothing, because the next turn has a barrier too",
        why = tr "That barrier comes after the write to `tile[t]`, which is too late.",
      },
      { tr "A quick thread overwrites a shop that a slow one still needs", right = true },
      {
        tr "The block waits for ever",
        why = tr "Every thread still comes to the first barrier in each turn.",
      },
    },
    explain = tr [[
      A quick thread can start the next turn, and overwrite its place in the tile while others are
      still reading it. A loop that fills the same tile again needs both barriers. This is the
      simulator's report on the kernel without the second.]],
    reveal = function()
      return lab.view.result { runs.without_second_barrier(), brief = true }
    end,
  },

  lab.step {
    name = "tiles-of-a-product",
    title = tr "Tiles of a product",
    text = {
      tr [[
        In a tiled product, a block makes one square tile of `c`, with a thread for each element.
        Here the block is 3 × 3. In the first turn, each thread copies one element of `a` and one
        of `b` into two shared tiles. Then it adds three products to its own sum: its row of the
        first tile times its column of the second.]],
      tr [[
        In the next turn, the block moves right in `a` and down in `b`. Each thread adds three more
        products, and after the last turn it writes its sum.]],
    },
    view = function(v)
      return pictures.product { size = SIZE, tile = 3, only = { 0, 1 }, turn = v.stage }
    end,
    ask = lab.ask.choice {
      prompt = tr "If a tile reaches past the edge of its matrix, what pads it?",
      { tr "Infinities", why = tr "That suits a minimum. In a sum, it would give inf or NaN." },
      { tr "Ones", why = tr "Two such places would add 1 × 1 to the sum." },
      { tr "Zeros", right = true },
    },
    explain = tr [[
      The padding is zeros, because adding 0 × 0 changes no sum. Check both the row and the column of
      each element that you copy. Below are the reads of all four blocks together: each element is
      read twice, and not six times.]],
    reveal = function()
      return pictures.product { size = SIZE, tile = 3 }
    end,
  },

  lab.step {
    name = "wider-tiles",
    title = tr "Wider tiles",
    values = function()
      local size, tile = 64, 16
      return { size = size, tile = tile, reads = runs.reads_of_each(size, tile) }
    end,
    text = tr [[
      An element of `a` is read once by each block that needs its row. Wider tiles mean fewer such
      blocks. For example, with matrices of 16 × 16 and tiles 2 wide, there are 16 ÷ 2 = 8.]],
    view = function()
      return pictures.reads_by_width(16)
    end,
    ask = lab.ask.number {
      prompt = tr "With matrices of {size} × {size} and tiles {tile} wide, how often is each element read?",
      answer = "reads",
      hints = { tr "How many tiles lie side by side in `c`?" },
    },
    explain = tr [[
      Each element is read {size} ÷ {tile} = {reads} times. A tile twice as wide halves the reads.
      But a block has at most 1,024 threads, so with a thread for each element, the widest square
      tile is 32 × 32.]],
  },

  lab.step {
    name = "matmul",
    title = tr "Problem: a tiled product",
    text = tr "Make it right first, with a thread for each element. Then add the tiles.",
    ask = lab.ask.kernel {
      problem = "matmul",
      hints = {
        tr "With no tiles, a thread adds up `a[row * k + i] * b[i * n + column]` for each `i` below `k`. Let `threadIdx.x` pick the column.",
        tr "Use blocks of 16 × 16 threads, and two shared tiles of that size. Let `at` go from 0 to `k` in steps of 16.",
        tr "In each turn, thread (x, y) copies `a[row][at + x]` and `b[at + y][column]` to place `[y][x]` of the tiles, or 0 if they lie outside.",
        tr "After a barrier, add `a_tile[y][i] * b_tile[i][x]` for each `i` below 16, and wait again. At the end, write the sum if `row < m` and `column < n`.",
      },
    },
    explain = tr "Libraries such as cuBLAS take the same idea further: each thread makes many results, from a small tile that it keeps in registers.",
  },

  recap = {
    tr "A fused kernel keeps its intermediate values in registers, so it moves fewer bytes.",
    tr "To reduce the rows of a matrix, give each row a warp, so that its reads are coalesced.",
    tr "In tiling, a block copies a tile into shared memory once, and all its threads use it.",
    tr "A tile needs a barrier after it is filled, another before it is filled again, and padding at the edges.",
    tr "In a matrix product, tiles that are twice as wide halve the reads from global memory.",
  },
  terms = {
    [tr "kernel fusion"] = tr "Doing several jobs in one kernel, so that the values between them need not pass through global memory.",
    [tr "vector"] = tr "A list of numbers. A matrix times a vector is the list of each row's dot product with it. Libraries call that GEMV, and a product of two matrices GEMM.",
    [tr "arithmetic intensity"] = tr "The number of arithmetic operations that a kernel does for each byte that it moves to or from global memory.",
  },
  sources = {
    tr "Numba, *CUDA examples*, on matrix multiplication with shared memory. https://github.com/numba/numba/blob/0.55.1/docs/source/cuda/examples.rst",
  },
}
