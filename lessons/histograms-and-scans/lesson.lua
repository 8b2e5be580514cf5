local lab = require "fplab"
local occupancy = require "histograms-and-scans.occupancy"
local pictures = require "histograms-and-scans.pictures"
local runs = require "histograms-and-scans.runs"
local sources = require "lib.sources"

local tr = lab.translate

return lab.lesson {
  title = tr "Histograms and scans",
  goal = tr "Count with atomics that rarely wait, and carry a running total across many blocks.",
  minutes = 55,

  lab.step {
    name = "counting",
    title = tr "Counting",
    values = function()
      return { n = runs.THROWS }
    end,
    text = tr [[
      A **histogram** counts how often each value occurs, in counters called bins. Here are {n:,}
      throws of a die. Any two threads may need the same bin, so they use an atomic.]],
    view = pictures.bins,
    ask = lab.ask.choice {
      prompt = tr "Which input makes the threads wait for each other most?",
      {
        tr "Throws of a fair die",
        why = tr "Updates of different bins need not wait for each other.",
      },
      { tr "Throws that are all the same", right = true },
    },
    explain = tr [[
      If all the throws are the same, every update goes to one bin, and they must take turns. This
      is called **contention**. Real data often has it, such as a picture that is mostly white.]],
  },

  lab.step {
    name = "private-copies",
    title = tr "Private copies",
    values = function()
      local run = runs.dice("in_shared", 0)
      return {
        run = run,
        n = runs.THROWS,
        blocks = runs.DICE_BLOCKS,
        -- The simulator's count includes the one shared atomic for each throw.
        merged = run.counts.atomics - runs.THROWS,
      }
    end,
    text = {
      tr [[
        The cure is **privatisation**: each block counts in a private histogram in shared memory.
        Its threads still need atomics, but those are quicker there, and no other block gets in
        their way. Shared memory starts with no values, so they clear it first.]],
      tr [[
        At the end, each block adds its counts to the global ones, which the host has cleared.]],
    },
    view = pictures.private,
    ask = lab.ask.number {
      prompt = tr "With {blocks} blocks and {n:,} throws, how often is global memory updated?",
      answer = "merged",
      mistakes = {
        n = tr "Those updates go to shared memory now.",
        blocks = tr "Each block updates all six bins.",
      },
      hints = { tr "Only the marked line writes to global memory. How many threads run it?" },
    },
    explain = tr [[
      There are {merged} updates, one for each bin of each block. So this pays only if a block
      counts many more values than there are bins. Launch few blocks, and give each a loop.]],
    reveal = pictures.updates,
  },

  lab.step {
    name = "the-price-of-shared-memory",
    title = tr "The price of shared memory",
    values = function()
      local small, large = 4, 24
      local blocks = occupancy.blocks(large)
      return {
        warps = occupancy.WARPS,
        kib = occupancy.KIB,
        block_warps = occupancy.BLOCK_WARPS,
        small = small,
        large = large,
        most = occupancy.blocks(small),
        blocks = blocks,
        share = blocks * occupancy.BLOCK_WARPS / occupancy.WARPS,
      }
    end,
    text = {
      tr [[
        An SM runs several blocks at once, if they fit. This one has room for {warps} warps, and
        {kib} KiB of shared memory. A KiB is 1,024 bytes. Each block has {block_warps} warps, and a
        histogram of {small} KiB. So {most} blocks fit, and all the room for warps is in use: the
        occupancy is 100%.]],
      tr "A histogram with many more bins needs {large} KiB for each block. The first block is shown.",
    },
    view = function(v)
      if v.stage == 1 and not v.revealed then
        return occupancy.view(v.small, v.most)
      end
      return occupancy.view(v.large, v.revealed and v.blocks or 1)
    end,
    ask = lab.ask.number {
      prompt = tr "How many blocks fit on the SM now?",
      answer = "blocks",
      mistakes = {
        most = tr "There is room for their warps, but not for their shared memory.",
        ["3"] = tr "Three blocks need 72 KiB, and a block must fit whole.",
      },
      hints = { tr "How often does {large} KiB fit into {kib} KiB?" },
    },
    explain = tr [[
      Only {blocks} blocks fit, so the occupancy falls to {share:percent}. The SM then has fewer
      warps to run while others wait for memory. Registers limit it in the same way. A lower
      occupancy is not always slower, so measure it. And launch at least a block for each SM, or
      some will have no work at all.]],
  },

  lab.step {
    name = "histogram",
    title = tr "Problem: histogram",
    text = tr "A byte has 256 values, so the private histogram needs only 1 KiB.",
    ask = lab.ask.kernel {
      problem = "histogram",
      hints = {
        tr "Make it right first, with atomics on `counts`. Clear all 256 × 4 bytes of it in `solve`.",
        tr "With 256 threads in a block, each thread can clear one private bin, and merge it later.",
        tr "Clear, wait, count in a grid-stride loop, wait, and merge. About 100 blocks are enough.",
      },
    },
    explain = tr "Integers add up exactly, so these atomics give the same counts in any order.",
  },

  lab.step {
    name = "a-scan-in-rounds",
    title = tr "A scan in rounds",
    values = function()
      local t, d = 6, 4
      return { t = t, d = d, value = runs.rounds(2 * d)[t + 1], before = runs.rounds(d)[t + 1] }
    end,
    text = {
      tr [[
        In a scan, each output combines all the inputs up to its own place. With addition, it is
        called a **prefix sum**. Here we use the maximum instead, so `y` is the best score so far.
        It seems that each output must wait for the one before it, but it need not.]],
      tr [[
        In the first round, every thread combines its value with the one that is `d` = 1 place to
        the left. Each place then covers two inputs. For example, thread 3 takes the larger of 2
        and 7.]],
      tr [[
        Then `d` doubles, and the same happens to the results of that round. Each place now covers
        four inputs. The first `d` threads have nobody to their left, and they are finished.]],
    },
    view = pictures.rounds,
    ask = lab.ask.number {
      prompt = tr "What does thread {t} hold after the next round?",
      answer = "value",
      mistakes = { before = tr "That is its value now. It also looks {d} places to the left." },
      hints = { tr "In the next round, `d` is {d}. Use the last row of the picture." },
    },
    explain = tr [[
      Thread {t} takes the larger of its own {before} and the {value} that is {d} places to its
      left. Each round doubles the inputs that a place covers, so 256 values need only 8 rounds.]],
  },

  lab.step {
    name = "two-barriers",
    title = tr "Two barriers in a round",
    text = tr [[
      Here are the rounds in CUDA. `s` is a shared array, and `width` is the size of the block. No
      score is negative, so 0 is the identity.]],
    view = pictures.scan_code,
    ask = lab.ask.choice {
      prompt = tr "Could one line do both the read and the write, with only the first barrier?",
      {
        tr "Yes, as in a tree reduction",
        why = tr "In a tree, nobody writes the places that others read in the same round.",
      },
      { tr "No, that would be a race", right = true },
    },
    explain = tr [[
      A thread would overwrite its place while a thread to its right may still be reading it. In
      a prefix sum, that would add some values twice. So all must read before any may write.]],
    reveal = pictures.race,
  },

  lab.step {
    name = "across-the-blocks",
    title = tr "Across the blocks",
    values = function()
      local threads, i = 3, 6
      local arrays = runs.three_launches(threads)
      return {
        threads = threads,
        arrays = arrays,
        i = i,
        own = arrays.y[i + 1],
        value = arrays.result[i + 1],
      }
    end,
    text = {
      tr [[
        A long array needs many blocks, and they cannot wait for each other. So we use three
        launches. In the first, each block scans its own part. Its last thread also stores its
        result, which covers the whole part, in a short array.]],
      tr [[
        The second launch scans that short array, with one block. In the third, each thread
        combines its value with the scanned value of the block before its own. Block 0 has none
        before it, and is already finished.]],
    },
    view = pictures.three_launches,
    ask = lab.ask.number {
      prompt = tr "What is element {i} after the third launch?",
      answer = "value",
      mistakes = { own = tr "That covers only its own part. Combine it with the blocks before." },
      hints = { tr "Element {i} is in block 2. Find the scanned value of block 1." },
    },
    explain = tr [[
      Element {i} becomes {value}, because the scanned value of block 1 covers all the blocks up
      to that one. A launch starts only when the one before has ended, so it acts as a barrier for
      the whole grid.]],
  },

  lab.step {
    name = "room-to-work-in",
    title = tr "Room to work in",
    on_worksheet = true,
    text = tr [[
      The short array must last from one launch to the next, so it cannot be in shared memory.
      `solve` allocates it in global memory, and frees it at the end. Such an array is called
      **scratch memory**. One block of 256 threads can scan the values of 256 blocks, so these
      launches serve up to 65,536 elements. A longer array needs one more level.]],
    view = pictures.scratch,
  },

  lab.step {
    name = "scan",
    title = tr "Problem: scan",
    text = tr "Get one block right first. The judge tries short arrays before long ones.",
    ask = lab.ask.kernel {
      problem = "scan",
      hints = {
        tr "Start with the rounds for one block, with `+` in place of `max`. Spare threads bring 0.",
        tr "Let thread 255 of each block store its result in `totals[blockIdx.x]`, and scan `totals` with one block.",
        tr "In the third launch, each block but the first adds `totals[blockIdx.x - 1]` to its part of `y`.",
      },
    },
    explain = tr "A scan can tell each thread where to write, so filters and sorts are built on it.",
  },

  recap = {
    tr "Atomics on one place take turns, so let each block count in a private copy, and merge once.",
    tr "The more shared memory a block needs, the fewer blocks fit on an SM, and the lower the occupancy.",
    tr "A scan doubles its reach in each round. Each round needs a barrier before its reads and another before its writes.",
    tr "To scan across blocks, scan each part, scan the parts' totals, and combine them in a third launch.",
  },
  terms = {
    [tr "histogram"] = tr "A set of counters, called bins, that say how often each value or range of values occurs.",
    [tr "contention"] = tr "Many threads need to update the same place at once, and have to take turns.",
    [tr "privatisation"] = tr "Giving each block or thread its own copy of a result, and merging the copies at the end. It is also spelt privatization.",
    [tr "prefix sum"] = tr "A scan with addition, also called a cumulative sum. It is inclusive if each output includes its own input, and exclusive if it stops just before.",
    [tr "scratch memory"] = tr "Global memory that holds partial results between launches. It is also called a workspace or temporary storage.",
  },
  sources = {
    sources.CUDA_MODEL,
    tr "Luitjens and Rennich, *CUDA Warps and Occupancy*, NVIDIA, 2011. https://developer.download.nvidia.com/CUDA/training/cuda_webinars_WarpsAndOccupancy.pdf",
  },
}
