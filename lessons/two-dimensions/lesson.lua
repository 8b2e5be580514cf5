local lab = require "fplab"
local pictures = require "two-dimensions.pictures"
local runs = require "two-dimensions.runs"
local sources = require "lib.sources"

local tr = lab.translate

return lab.lesson {
  title = tr "Two dimensions",
  goal = tr "Cover a matrix with threads, and move it through tiles without wasting sectors or banks.",
  minutes = 60,

  lab.step {
    name = "row-after-row",
    title = tr "Row after row",
    values = function()
      local rows, columns, row, column = 5, 8, 3, 2
      return {
        rows = rows,
        columns = columns,
        row = row,
        column = column,
        index = row * columns + column,
        by_rows = row * rows + column,
        by_columns = column * rows + row,
      }
    end,
    text = tr [[
      A kernel gets a matrix as one long array, with each row after the one before. This is called
      **row-major** order. Rows and columns count from 0. To reach row 2, column 1 below, skip 2
      rows of 4 elements, and then 1 more: its index is 2 × 4 + 1 = 9.]],
    view = pictures.rows_in_memory,
    ask = lab.ask.number {
      prompt = tr "In {rows} rows of {columns} columns, what is the index of row {row}, column {column}?",
      answer = "index",
      mistakes = {
        by_rows = tr "Multiply by the length of a row, which is the number of columns.",
        by_columns = tr "That is its index if the columns are stored one after another.",
      },
      hints = { tr "Skip {row} whole rows. How long is each of them?" },
    },
    explain = tr [[
      The index is {row} × {columns} + {column} = {index}. In general it is
      `row * columns + column`, and the number of rows plays no part in it.]],
  },

  lab.step {
    name = "blocks-in-two-directions",
    title = tr "Blocks in two directions",
    values = function()
      local rows, columns, wide, high = 100, 50, 32, 8
      return {
        rows = rows,
        columns = columns,
        across = runs.blocks_for(columns, wide),
        down = runs.blocks_for(rows, high),
        swapped = runs.blocks_for(rows, wide),
        too_few = columns // wide,
      }
    end,
    text = {
      tr [[
        A block or a grid can have a height as well as a width. Its size is a **dim3**, so
        `dim3(4, 3)` is 4 wide and 3 high. Each built-in variable then has a `.y` beside its `.x`.
        This kernel finds its column from x and its row from y, and needs a bounds check for
        each.]],
      tr [[
        To cover 5 rows of 10 columns with blocks of `dim3(4, 3)`, round up in each direction.
        That makes 3 blocks across and 2 down, so the grid is `dim3(3, 2)`. The width comes first.
        Now take {rows} rows of {columns} columns, and blocks of `dim3(32, 8)`.]],
    },
    view = pictures.covering,
    ask = lab.ask.number {
      prompt = tr "What is the first number in the grid's `dim3`?",
      answer = "across",
      mistakes = {
        swapped = tr "The first number is x, and x counts the columns.",
        down = tr "That many blocks go down, so it is the second number.",
        too_few = tr "One block is only 32 columns wide. Round up.",
      },
      hints = { tr "How many blocks of width 32 cover {columns} columns?" },
    },
    explain = tr [[
      The grid is `dim3({across}, {down})`. We say rows before columns, but a `dim3` has its width
      first, so they are easy to swap. A square matrix hides that mistake. A block may have at
      most 1,024 threads in all, such as 32 × 32.]],
  },

  lab.step {
    name = "add-row",
    title = tr "Problem: add a row",
    text = tr "Neural networks do this in most layers, and they call the row a bias.",
    ask = lab.ask.kernel {
      problem = "add-row",
      hints = {
        tr "Give each thread one element. Find its column from x, and its row from y.",
        tr "Check both: `row < rows && column < columns`.",
        tr "The element is `a[row * columns + column]`, and the column alone picks its bias.",
      },
    },
    explain = tr "Each direction has its own index and its own bounds check.",
  },

  lab.step {
    name = "why-x-counts-columns",
    title = tr "Why x counts the columns",
    values = function()
      local along, down = runs.one_warp "x_for_columns", runs.one_warp "x_for_rows"
      return {
        along = along,
        down = down,
        few = along.counts.store_sectors,
        many = down.counts.store_sectors,
      }
    end,
    text = {
      tr [[
        A block is cut into warps along x. So in a block that is 32 wide, the lanes of a warp have
        the same y, and x from 0 to 31. If x counts the columns, they write 32 neighbouring
        elements of 4 bytes. That access is coalesced: it needs just {few} sectors of 32 bytes.]],
      tr [[
        If x counts the rows, the lanes go down a column instead. The kernel is still right, but
        now a whole row lies between one lane's element and the next.]],
    },
    view = pictures.one_warp,
    ask = lab.ask.number {
      prompt = tr "How many sectors does the warp's write need now?",
      answer = "many",
      mistakes = {
        few = tr "That was the coalesced access. Now no two lanes are in the same sector.",
        ["5"] = tr "The picture shows only the first 5 lanes. A warp has 32.",
      },
      hints = { tr "Do any two lanes share a sector?" },
    },
    explain = tr [[
      Each lane needs a sector of its own, so the memory moves {many} sectors in place of {few}.
      Always let `threadIdx.x` walk along neighbouring addresses. The judge counts the sectors for
      each 128 bytes that you use, which is 4 if your accesses are coalesced.]],
  },

  lab.step {
    name = "your-own-launch",
    title = tr "Your own launch",
    values = function()
      local columns, row, column = 4, 2, 1
      local pixel = row * columns + column
      return {
        columns = columns,
        row = row,
        column = column,
        pixel = pixel,
        red = 3 * pixel,
        green = 3 * pixel + 1,
      }
    end,
    text = {
      tr [[
        In many problems, you choose the launch. You write a host function called `solve`, and the
        judge calls it with pointers to the device's memory. So there is nothing to copy, and
        `solve` must not read the arrays itself. This one covers a picture with blocks, and
        launches a kernel that copies its red bytes.]],
      tr [[
        A picture is a matrix of pixels. Each pixel has three bytes, from 0 to 255, for its red,
        green and blue. So pixel `p` starts at byte `3 * p`, and the blue of pixel 2 is
        `rgb[3 * 2 + 2]`. This picture has {columns} columns.]],
    },
    view = pictures.pixels,
    ask = lab.ask.number {
      prompt = tr "Which index has the green of the pixel in row {row}, column {column}?",
      answer = "green",
      mistakes = {
        pixel = tr "That is the pixel's number. Each pixel before it takes three bytes.",
        red = tr "That is where the pixel starts, with its red.",
      },
      hints = { tr "First find the pixel's number, as for any matrix." },
    },
    explain = tr [[
      The pixel's number is {row} × {columns} + {column} = {pixel}, so its green is at
      3 × {pixel} + 1 = {green}. C does arithmetic on bytes as `int`, so their sums may go above
      255.]],
  },

  lab.step {
    name = "grey",
    title = tr "Problem: grey",
    text = tr "This time you write both the kernel and its launch.",
    ask = lab.ask.kernel {
      problem = "grey",
      hints = {
        tr "`solve` can be almost the same as in the step before.",
        tr "In the kernel, find `row` and `column`, check both, and let `i = row * columns + column`.",
        tr "The colours are `rgb[3 * i]`, `rgb[3 * i + 1]` and `rgb[3 * i + 2]`. Divide only once.",
      },
    },
    explain = tr "Green has the largest weight, because the eye is most sensitive to it.",
  },

  lab.step {
    name = "a-quarter-turn",
    title = tr "A quarter turn",
    text = tr [[
      To turn a picture clockwise, each row must become a column. Here a warp reads along a row of
      the input, which is coalesced. But it writes down a column of the output, which is not.]],
    view = pictures.turned_row,
    ask = lab.ask.choice {
      prompt = tr "What happens if the warp walks along a row of the output instead?",
      {
        tr "Both accesses are coalesced",
        why = tr "Find the output's top row in the input. Where do its numbers lie?",
      },
      { tr "The write is coalesced, but the read is not", right = true },
      { tr "Neither is coalesced", why = tr "The elements of a row are neighbours in memory." },
    },
    explain = tr [[
      The waste only moves from the write to the read. As long as each thread writes the value
      that it read, one of the two goes down a column. The threads have to pass their values to
      each other.]],
    reveal = pictures.sectors(false),
  },

  lab.step {
    name = "tiles",
    title = tr "Tiles",
    text = {
      tr [[
        Cut the matrix into squares, called **tiles**, with one block for each. A block reads its
        tile row by row into shared memory. Then it writes the turned tile to its new place, again
        row by row. It goes down a column only in shared memory, which has no sectors.]],
      tr [[
        The tile starts at `top` and `left` in the input, and at `new_top` and `new_left` in the
        output. In both marked lines, `x` is added to the global index, so both accesses are
        coalesced. Here `n` is a multiple of `size`. Otherwise, each marked line would need a
        bounds check of its own.]],
      tr "With `size` = 32, the thread with `x` = 0 and `y` = 5 stores `tile[5][0]`, and reads `tile[31][5]`.",
    },
    view = pictures.tiles,
    ask = lab.ask.choice {
      prompt = tr "Why does the kernel need the barrier?",
      { tr "A thread reads what another thread stored", right = true },
      {
        tr "A block must wait for the other blocks",
        why = tr "A barrier joins only the threads of one block, and each block has its own tile.",
      },
      {
        tr "The writes must be coalesced",
        why = tr "Coalescing depends on the addresses, and not on when they are used.",
      },
    },
    explain = tr [[
      A thread writes a value that another thread fetched, so it must wait until the tile is full.
      In return, both the reads and the writes need the fewest sectors possible.]],
    reveal = pictures.sectors(true),
  },

  lab.step {
    name = "banks",
    title = tr "Banks",
    values = function()
      local stride = 8
      local passes = runs.passes(stride)
      return { stride = stride, passes = passes, used = runs.LANES // passes }
    end,
    text = {
      tr [[
        Shared memory has a cost of its own. It is made of 32 **banks**, and floats are dealt to
        them in turn, so `s[i]` is in bank `i % 32`. In one pass, each bank can serve one element.
        If the lanes take neighbouring elements, one pass serves the whole warp.]],
      tr [[
        Here lane 0 reads `s[0]` and lane 16 reads `s[32]`. Both are in bank 0, so one has to wait
        for a second pass. This is a **bank conflict**. Lanes that read the very same element do
        not conflict, because one pass serves them all.]],
      tr "Now the lanes read elements that lie {stride} apart.",
    },
    view = function(v)
      local stride = not v.revealed and v.stage < 3 and v.stage or v.stride
      local hidden = stride == v.stride and not v.revealed
      return pictures.banks(stride, ("s[%d * lane]"):format(stride), hidden)
    end,
    ask = lab.ask.number {
      prompt = tr "How many passes does this read need?",
      answer = "passes",
      mistakes = { used = tr "That many banks are used. How many lanes come to each of them?" },
      hints = { tr "Work out `{stride} * lane % 32` for the first few lanes." },
    },
    explain = tr [[
      Only {used} banks are used, and each must serve {passes} lanes, so the read needs {passes}
      passes. The values are still right. A bank conflict costs only time.]],
  },

  lab.step {
    name = "a-spare-column",
    title = tr "A spare column",
    inputs = { width = lab.integer { 32, min = 32, max = 40, label = tr "width" } },
    values = function(v)
      return { passes = runs.passes(v.width) }
    end,
    text = tr [[
      Our kernel reads its tile down a column. The tile is stored row after row too, so those
      elements lie one width apart. With a width of 32, they are all in the same bank. But we may
      declare the tile wider than we need, and never use the extra columns.]],
    view = function(v)
      return pictures.banks(v.width, tr("tile[lane][0], where the tile is tile[32][{width}]", v))
    end,
    ask = lab.ask.goal {
      prompt = tr "Find a width with which a column needs only one pass.",
      reached = function(v)
        return v.passes == 1
      end,
      solution = { width = 33 },
      why = tr "With that width, some rows still start in the same bank.",
      hints = { tr "Each row should start in a different bank." },
    },
    explain = tr [[
      With a width of {width}, every row starts in a different bank. Any odd width works, and 33
      wastes the least. This is called **padding**. To see the sectors and conflicts of each line
      in your own program, use `fplab run --counts`.]],
  },

  lab.step {
    name = "transpose",
    title = tr "Problem: transpose",
    text = tr "Make it right first, with no tile. Then work on the goals, one at a time.",
    ask = lab.ask.kernel {
      problem = "transpose",
      hints = {
        tr "Without a tile, each thread does `out[column * rows + row] = in[row * columns + column]`.",
        tr "A tile that starts at row `top` and column `left` goes to row `left` and column `top`.",
        tr "Store `tile[y][x]`, wait at a barrier, and write `tile[x][y]`. Make the tile 33 wide.",
        tr "The read needs `top + y < rows && left + x < columns`. The write needs `left + y < columns && top + x < rows`. A thread may pass one test and fail the other.",
      },
    },
    explain = tr "With tiles, a transpose can move as few sectors as a plain copy does.",
  },

  recap = {
    tr "In row-major order, an element's index is `row * columns + column`.",
    tr "A `dim3` gives the width first. Let x count the columns, so that a warp's accesses are coalesced.",
    tr "A tile in shared memory lets a block read in one order and write in another.",
    tr "Lanes that need different elements of one bank take turns. A spare column in the tile avoids that.",
  },
  terms = {
    [tr "row-major"] = tr "The order in which a matrix is stored one row after another. The other order is called column-major.",
    [tr "dim3"] = tr "CUDA's type for the size of a block or a grid. It has a width x, a height y and a depth z. Any that you leave out is 1.",
    [tr "tile"] = tr "A small part of an array that one block copies into shared memory and works on. Using tiles is called tiling.",
    [tr "bank"] = tr "One of the 32 parts of shared memory. Each 4 bytes belong to the next bank in turn.",
    [tr "bank conflict"] = tr "Lanes of one warp need different elements from the same bank, so the access takes several passes.",
    [tr "padding"] = tr "Extra elements that hold no data, such as a spare column that moves each row of a tile to another bank.",
  },
  sources = { sources.CUDA_MODEL },
}
