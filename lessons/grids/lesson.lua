local arrays = require "grids.arrays"
local lab = require "fplab"
local launches = require "grids.launches"
local runs = require "grids.runs"
local sources = require "lib.sources"

local tr = lab.translate

local BLOCKS, THREADS = 4, 8

---A key that moves the cursor by so many blocks and threads.
---@param key string
---@param label string
---@param blocks integer
---@param threads integer
---@return fplab.Key
local function cursor_key(key, label, blocks, threads)
  return lab.key {
    key,
    label,
    function(v)
      return { cursor = (v.cursor + blocks * v.threads + threads) % (v.blocks * v.threads) }
    end,
  }
end

return lab.lesson {
  title = tr "Grids, blocks, threads",
  goal = tr "Work out which element each thread takes, and keep every thread inside the array.",
  minutes = 16,

  lab.step {
    name = "thirty-two-threads",
    title = tr "Thirty-two threads",
    values = function()
      local run = runs.by_thread(BLOCKS, THREADS)
      local set = math.tointeger(run.buffers.y.sum)
      return { run = run, set = set, count = BLOCKS * THREADS, blocks = BLOCKS, threads = THREADS }
    end,
    text = tr [[
      The threads of a launch come in groups of equal size, called **thread blocks**, or just blocks. All the blocks
      together are the **grid**. The launch `<<<{blocks}, {threads}>>>` starts {blocks} blocks of
      {threads} threads. `threadIdx.x` is a thread's number inside its own block, as shown along
      the top. The array `y` starts as {count} zeros.]],
    view = launches.same_line,
    ask = lab.ask.number {
      prompt = tr "How many elements of `y` become 1?",
      answer = "set",
      mistakes = {
        count = tr "That many threads run. But do they all have different numbers?",
        blocks = tr "That is the number of blocks. The index is the thread's number.",
      },
      hints = { tr "Which values of `threadIdx.x` do the threads of block 1 have?" },
    },
    explain = tr [[
      Only {set} elements become 1. `threadIdx.x` starts again from 0 in every block, so all
      {blocks} blocks wrote the same elements, and there was no error message. To find an element
      of its own, a thread needs its block's number too.]],
    reveal = launches.same_elements,
    notes = tr "Many will say 32. Ask what threadIdx.x is for the first thread of block 1.",
  },

  lab.step {
    name = "where-am-i",
    title = tr "Where am I?",
    inputs = {
      blocks = lab.integer { BLOCKS, min = 1, max = BLOCKS, label = tr "blocks" },
      threads = lab.integer { THREADS, min = 2, max = THREADS, label = tr "threads" },
      cursor = lab.state(0),
    },
    values = function(v)
      local n, run = v.blocks * v.threads, runs.who(v.blocks, v.threads)
      local i = v.cursor % n
      local block, thread = run.buffers.block.values[i + 1], run.buffers.thread.values[i + 1]
      return { run = run, i = i, block = block, thread = thread, wanted = 2 * n // 3 }
    end,
    text = tr [[
      Four built-in variables tell a thread where it is. Count the threads in the blocks before
      yours, and add your place in your own block. That gives an index `i` that no other thread
      has. With blocks of 8, thread 3 of block 1 gets i = 1 × 8 + 3 = 11.]],
    view = launches.chosen_thread,
    keys = {
      cursor_key("down", tr "next block", 1, 0),
      cursor_key("up", tr "back", -1, 0),
      cursor_key("n", tr "next thread", 0, 1),
      cursor_key("b", tr "back", 0, -1),
    },
    ask = lab.ask.goal {
      prompt = tr "Find the thread whose `i` is {wanted}. <screen>The keys ↑, ↓, `n` and `b` move the mark.</screen>",
      reached = function(v)
        return v.i == v.wanted
      end,
      solution = function(v)
        return { cursor = v.wanted }
      end,
      why = tr "The marked thread has another `i`.",
      hints = { tr "Each block further down adds {threads} to `i`." },
    },
    explain = tr [[
      Element {i} belongs to thread {thread} of block {block}. In C, the block is
      `{i} / {threads}` and the thread is `{i} % {threads}`. The built-in variables also have a
      `.y` and a `.z`, for grids and blocks with two or three dimensions.]],
  },

  lab.step {
    name = "enough-blocks",
    title = tr "Enough blocks",
    values = function()
      local n, threads = 1000, 256
      local blocks = runs.blocks_for(n, threads)
      return {
        n = n,
        threads = threads,
        blocks = blocks,
        too_few = n // threads,
        missed = n % threads,
        spare = blocks * threads - n,
      }
    end,
    text = tr [[
      Real blocks are larger. They may have up to 1,024 threads, and {threads} is a common choice.
      Every block of a launch has the same size, whatever the length of the array. For example,
      300 elements need 2 blocks of {threads}, although the second is mostly unused.]],
    view = arrays.covering,
    ask = lab.ask.number {
      prompt = tr "How many blocks of {threads} give a thread to each of {n:,} elements?",
      answer = "blocks",
      mistakes = {
        too_few = tr "That is C's `n / {threads}`, which rounds down and misses the last {missed} elements.",
        {
          when = function(v, given)
            return given > v.too_few and given < v.blocks
          end,
          why = tr "A launch can have only whole blocks.",
        },
      },
      hints = { tr "Divide, and then think about the elements that are left over." },
    },
    explain = tr [[
      It takes {blocks} blocks, because the division has to be rounded up. In C, that is written
      `(n + threads - 1) / threads`. The last block then has {spare} spare threads, which have no
      element. They still run the kernel.]],
    reveal = arrays.covering,
  },

  lab.step {
    name = "spare-threads",
    title = tr "Spare threads",
    values = function()
      local n = 27
      return { n = n, blocks = BLOCKS, threads = THREADS, spare = BLOCKS * THREADS - n }
    end,
    text = tr [[
      Here `y` has {n} elements, so {spare} threads are spare. A kernel gets only a pointer, as a
      C function does, and this one never checks `i`.]],
    view = launches.spare_threads,
    ask = lab.ask.choice {
      prompt = tr "What do the spare threads usually do, on a real GPU?",
      { tr "They write into whatever follows `y`", right = true },
      {
        tr "They do nothing, because the GPU skips them",
        why = tr "The GPU does not know how long `y` is.",
      },
      {
        tr "They stop the kernel with an error",
        why = tr "The GPU guards memory only in large pieces, and misses a write this near.",
      },
      hints = { tr "What does the same mistake do in C?" },
    },
    explain = tr [[
      The spare threads write past the end of `y`. There is usually no error message, but another
      array may be damaged. fplab catches this: its simulator checks every address, and on a GPU
      it watches the bytes after each array. For your own programs, NVIDIA's tool
      `compute-sanitizer` does the same job.]],
    reveal = arrays.overrun,
  },

  lab.step {
    name = "repair-it",
    title = tr "Repair it",
    text = tr [[
      This kernel has the same fault. It needs a **bounds check**: an `if` that makes the spare
      threads do nothing. Your repair is tried on arrays of several lengths.]],
    ask = lab.ask.kernel {
      prompt = tr "Which test should guard the last line?",
      problem = "guard-twice",
      candidates = {
        {
          "`if (threadIdx.x < n)`",
          kernel = "twice_by_thread.cu",
          why = tr "`threadIdx.x` starts again in every block, so spare threads pass this test.",
        },
        {
          "`if (i <= n)`",
          kernel = "twice_up_to_n.cu",
          why = tr "The thread with `i == n` still reads and writes past the end.",
        },
        { "`if (i < n)`", kernel = "twice_checked.cu", right = true },
      },
      hints = { tr "Which variable says which element this thread takes?" },
    },
    explain = tr [[
      The last element is `n - 1`, so a thread may work only if `i < n`. Nearly every kernel has
      this test.]],
    notes = tr "Try the wrong repairs first. Both work whenever the blocks fit the array exactly.",
  },

  lab.step {
    name = "memory-moves-in-sectors",
    title = tr "Memory moves in sectors",
    on_worksheet = true,
    values = function()
      return { size = arrays.SECTOR_ELEMENTS }
    end,
    text = {
      tr [[
        The device's main memory is called **global memory**. It never moves a single element. It
        moves **sectors** of 32 bytes, which hold {size} floats each. Here four lanes of a warp
        read four neighbouring elements, so one sector serves them all. Such an access is called
        **coalesced**.]],
      tr [[
        Now the four lanes read elements that lie {size} apart. They read no more than before, but
        the memory has to move four sectors. Most of the bytes that it moves are not used.]],
    },
    view = function(v)
      return arrays.sectors(v.stage == 1 and 1 or v.size)
    end,
  },

  lab.step {
    name = "more-elements-than-threads",
    title = tr "More elements than threads",
    inputs = { turn = lab.state(1) },
    values = function()
      return { n = 24, threads = 4, size = arrays.SECTOR_ELEMENTS }
    end,
    text = tr [[
      With a loop, a thread can take several elements, one in each turn. Here {threads} threads
      share {n} elements in two ways. In **block partitioning**, each thread gets one unbroken part
      of the array (the name has nothing to do with thread blocks). In **cyclic partitioning**, the elements are dealt out like cards.
      <screen>The key `n` moves the marks to the next turn.</screen>]],
    view = arrays.partitions,
    keys = {
      lab.key {
        "n",
        tr "next turn",
        input = "turn",
        min = 1,
        max = function(v)
          return v.n // v.threads
        end,
        wrap = true,
      },
    },
    ask = lab.ask.choice {
      prompt = tr "A sector holds {size} elements. Which way touches fewer sectors in one turn?",
      {
        tr "Block partitioning",
        why = tr "That suits CPU cores, which each have a cache. Count the sectors that hold a ▲.",
      },
      { tr "Cyclic partitioning", right = true },
      {
        tr "They are the same",
        why = tr "Both touch {threads} elements in a turn, but those lie in different sectors.",
      },
      hints = { tr "Cut each array into three sectors. How many of them hold a ▲?" },
    },
    explain = tr [[
      With cyclic partitioning, neighbouring threads touch neighbouring elements in every turn, so
      their accesses are coalesced. With block partitioning they lie far apart. That is why GPU
      code deals its elements out like cards.]],
    reveal = arrays.sector_counts,
    moments = {
      { tr "In the second turn, each thread has moved on to its next element.", keys = "n" },
    },
  },

  lab.step {
    name = "are-blocks-alone",
    title = tr "Are blocks alone?",
    inputs = { again = lab.state(1) },
    values = function(v)
      local blocks, zeros = 16, 0
      local run = runs.tickets(blocks, v.again)
      for _, ticket in ipairs(run.buffers.ticket.values) do
        zeros = zeros + (ticket == 0 and 1 or 0)
      end
      return { run = run, blocks = blocks, zeros = zeros }
    end,
    text = tr [[
      All blocks use the same global memory. Here {blocks} blocks each take a ticket from a
      counter that starts at 0. If the counter holds 5, `atomicAdd(counter, 1)` makes it 6 and
      returns 5. The call is **atomic**, which means that no other thread can get in between its
      read and its write.]],
    view = launches.tickets,
    keys = { lab.key { "n", tr "run again", input = "again", answer = true } },
    ask = lab.ask.number {
      prompt = tr "How many blocks get ticket 0?",
      answer = "zeros",
      mistakes = {
        blocks = tr "That would be so if each block had its own counter, but there is only one.",
      },
      hints = { tr "Every block is given the same pointer." },
    },
    explain = tr [[
      Only the first block to arrive gets ticket 0, and any block may be the first. Blocks may
      run **in any order**, or even one at a time, so none may rely on another having run. That
      is what tutorials mean when they call blocks independent. <screen>The key `n` launches
      again.</screen>]],
    moments = {
      { tr "Here is a second launch of the same kernel.", keys = "n", answer = true },
    },
    notes = tr "A real GPU may give the same order many times running, but it promises nothing.",
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    inputs = {
      n = lab.integer { 1000, min = 1, max = 100000, times = 3 },
      blocks = lab.integer { 3, min = 1, max = 64, label = tr "blocks" },
      threads = lab.integer { 96, min = 1, max = 1024, times = 2, label = tr "threads" },
    },
    values = function(v)
      local run = runs.share_out("cyclic", v.n, { grid = v.blocks, block = v.threads })
      return {
        run = run,
        written = v.n - run.buffers.owner.unwritten,
        stride = v.blocks * v.threads,
      }
    end,
    text = tr [[
      Many kernels use a **grid-stride loop**. Each thread starts at its own index, and steps on
      by the number of threads in the grid, which is {stride:,} here. That is cyclic partitioning,
      and the loop's test is the bounds check. So it suits any launch: try other sizes.]],
    view = function(v)
      return lab.view.stack {
        lab.view.code {
          v.run,
          from = "void cyclic",
          numbers = false,
          marks = {
            { find = "int me", note = tr "my own index", style = "accent" },
            { find = "for (", note = tr "check, and stride", style = "accent" },
          },
        },
        lab.view.result {
          v.run,
          brief = true,
          caption = tr("Elements written: {written:,} of {n:,}", v),
        },
      }
    end,
  },

  recap = {
    tr "A thread's own index is `blockIdx.x * blockDim.x + threadIdx.x`.",
    tr "Round the number of blocks up, and stop the spare threads with `if (i < n)`.",
    tr "Memory moves in sectors, so neighbouring threads should touch neighbouring elements, as they do in a grid-stride loop.",
    tr "Blocks share global memory, but they may run in any order.",
  },
  terms = {
    [tr "grid"] = tr "All the threads of one launch, divided into blocks of equal size. `gridDim.x` is its number of blocks.",
    [tr "thread block"] = tr "A group of up to 1,024 threads that run on one SM. It is usually just called a block. `blockIdx.x` is its number, and `blockDim.x` is its size.",
    [tr "bounds check"] = tr "A test such as `if (i < n)`, which stops spare threads from touching memory. It is also called a guard.",
    [tr "block partitioning"] = tr "Giving each thread one unbroken part of an array.",
    [tr "cyclic partitioning"] = tr "Dealing an array's elements to the threads in turn, like cards.",
    [tr "global memory"] = tr "The device's main memory, which every thread of every block can reach.",
    [tr "sector"] = tr "A piece of 32 bytes, starting at a multiple of 32. It is the least that a GPU moves to or from global memory.",
    [tr "coalesced"] = tr "An access is coalesced when neighbouring lanes touch neighbouring elements, so that few sectors serve the whole warp. This is called memory coalescing.",
    [tr "atomic"] = tr "An update, such as `atomicAdd`, that reads, changes and writes a value with no other thread in between.",
    [tr "grid-stride loop"] = tr "A loop in which each thread steps on by the number of threads in the grid.",
  },
  sources = {
    sources.CUDA_MODEL,
    tr "NVIDIA, *CUDA C++ Programming Guide* 11.4. https://docs.nvidia.com/cuda/archive/11.4.0/cuda-c-programming-guide",
  },
}
