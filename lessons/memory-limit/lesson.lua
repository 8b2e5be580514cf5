local lab = require "fplab"
local ladder = require "memory-limit.ladder"
local pictures = require "memory-limit.pictures"
local shapes = require "memory-limit.shapes"

local tr = lab.translate

local N, FLOAT_BYTES = ladder.N, 4
local ROW = { 1, 2, 0, 5, 4 }
local MOST_BLOCKS = 1024

---The longest row up to N that `on-chip` can hold, with 32 values in each of an SM's 1,024 threads.
---@return { n: integer, counts: boolean }
local function on_chip()
  return { n = math.min(N, ladder.card().sms * 1024 * 32), counts = true }
end

return lab.lesson {
  title = tr "To the memory limit",
  goal = tr "Speed a kernel up one idea at a time, and know when to stop.",
  minutes = 25,

  lab.step {
    name = "how-fast-could-it-be",
    title = tr "How fast could it be?",
    values = function()
      local one_way = N * FLOAT_BYTES
      return { n = N, bytes = 2 * one_way, one_way = one_way, as_tree = 4 * one_way }
    end,
    text = tr [[
      A GPU can do arithmetic far faster than its memory can deliver numbers. So a good softmax is
      **memory-bound**: its time depends on the bytes that it moves. Before we tune a kernel, we
      count those bytes. For example, reading 10 floats moves 40 bytes, and so does writing 10.]],
    view = pictures.traffic,
    ask = lab.ask.number {
      prompt = tr "At the very least, how many bytes must a softmax of {n:,} floats move?",
      answer = "bytes",
      mistakes = {
        one_way = tr "That reads x, but the results have to be written too.",
        as_tree = tr "That is with three reads of x. One read could be enough.",
        n = tr "That counts floats, and each of them has 4 bytes.",
      },
      hints = { tr "Every input is read at least once, and every output is written." },
    },
    explain = tr [[
      The softmax must move at least {bytes:,} bytes. A plain copy of x into y moves just the same
      bytes, so the time of a copy is our target. This lesson climbs a ladder of kernels towards
      it, and each rung of the ladder adds one idea.]],
    notes = tr "A speed-up over a slow kernel says little. Always ask how near the limit it is.",
  },

  lab.step {
    name = "the-first-two-rungs",
    title = tr "The first two rungs",
    on_worksheet = true,
    values = function(v)
      return v.stage == 3 and ladder.compare("one-thread", "tree") or {}
    end,
    text = {
      tr [[
        The first rung is called `one-thread`. It is the plain C code, run by a single GPU thread.
        Its three loops each read the whole row.]],
      tr [[
        The second rung is `tree`, from lesson 18. One block of 1,024 threads shares each of the
        three loops, and two trees combine the results. Here is its sum.]],
      tr [[
        Each bar shows a kernel's speed, so longer is better. `tree` is about {gain:%.0f} times as
        fast as one thread, but it still takes as long as {copies:3} copies. In these measurements
        x is never in a cache at the start, so `tree` may be slower than in lesson 18.]],
    },
    view = function(v)
      return v.stage == 3 and v.view or ladder.source(v.stage == 1 and "one-thread" or "tree")
    end,
  },

  lab.step {
    name = "polish-the-trees",
    title = tr "Polish the trees",
    values = function(v)
      return v.revealed and ladder.compare("tree", "shuffle") or {}
    end,
    text = tr [[
      `tree` has a barrier in each of its 20 rounds. The rung `shuffle` makes its trees from
      shuffles instead, so only one value from each warp passes through shared memory. The three
      loops stay, and on our row each thread goes around each of them nearly 1,000 times.]],
    view = function()
      return ladder.source "shuffle"
    end,
    ask = lab.ask.choice {
      prompt = tr "What does this change gain on our long row?",
      { tr "Almost nothing", right = true },
      { tr "Twice the speed", why = tr "That would need the trees to take half of the time." },
      {
        tr "Ten times the speed",
        why = tr "Each tree runs only once, but the loops run many times.",
      },
    },
    explain = tr [[
      `shuffle` runs at {gain:3} times the speed of `tree`. The trees took almost none of the time.
      It goes into the three loops, which wait for memory. **Measure before you tune.**]],
    reveal = function(v)
      return v.view
    end,
  },

  lab.step {
    name = "one-pass-not-two",
    title = tr "One pass, not two",
    values = function(v)
      local old, new = ROW[2], ROW[4]
      return {
        old = old,
        new = new,
        k = old - new,
        rise = new - old,
        shrink = math.exp(old - new),
        rung = v.revealed and ladder.compare("shuffle", "online", { counts = true }),
      }
    end,
    text = tr [[
      The sum of exp(x − max) seems to need the maximum first. **Online softmax** uses the maximum
      *so far*, and corrects the sum when a larger value turns up. In the second row below, the
      maximum rises from 1 to 2. Each old term was exp(x − 1), and must become exp(x − 2). So the
      old sum is multiplied by exp(−1). At the marked row, the maximum rises from {old} to {new}.]],
    view = pictures.online(ROW, 3),
    ask = lab.ask.number {
      prompt = tr "At that row, the old sum is multiplied by exp(k). What is k?",
      answer = "k",
      mistakes = {
        rise = tr "The sign is wrong. Beside a larger maximum, every old term counts for less.",
        shrink = tr "That is exp(k) itself. What is k?",
      },
      hints = {
        tr "Each term was exp(x − {old}), and must become exp(x − {new}).",
        tr "Multiplying two exponentials adds their exponents.",
      },
    },
    explain = {
      tr [[
        The old sum is multiplied by exp({old} − {new}), which is about {shrink:3}. That turns each
        exp(x − {old}) into exp(x − {new}). So one loop finds both the maximum and the sum.]],
      tr [[
        Here is the rung `online`. A `Partial` is a struct with a maximum and a sum, and `p.add`
        does one row of that table. `block_merge` combines the threads' results with the same
        correction. Then `p.share` gives exp(x − max) divided by the sum.]],
      tr [[
        `online` reads x twice, and not three times. Even so, it runs at only {rung.gain:3} times
        the speed of `shuffle`. Something else must be holding it back.]],
    },
    reveal = function(v)
      return ({ pictures.online(ROW, #ROW), ladder.source "online", v.rung.view })[v.stage]
    end,
    notes = tr "The same correction merges the results of two threads, or of two blocks.",
  },

  lab.step {
    name = "use-the-whole-chip",
    title = tr "Use the whole chip",
    inputs = {
      blocks = lab.integer { 1, min = 1, max = MOST_BLOCKS, times = 2, label = tr "blocks" },
    },
    values = function(v)
      return { card = ladder.card(), rung = v.revealed and ladder.compare("online", "blocks") }
    end,
    text = tr [[
      So far, one block has taken the whole row. A block runs on a single SM, and one SM cannot ask
      for bytes fast enough to keep the memory busy. So we share the row among more blocks.]],
    keys = { lab.key { "d", tr "double", input = "blocks", times = 2 } },
    view = pictures.chip,
    ask = lab.ask.goal {
      prompt = tr "Use enough blocks to leave no SM idle. <screen>The key `d` doubles them.</screen>",
      reached = function(v)
        return v.blocks >= v.card.sms
      end,
      solution = function(v)
        return { blocks = v.card.sms }
      end,
      why = tr "There are fewer blocks than SMs, so some SMs are idle.",
      hints = { tr "It takes at least one block for each SM." },
    },
    explain = tr [[
      Filling the chip is the big step. The rung `blocks` puts a few blocks on each SM, and it runs
      at **{rung.gain:%.0f} times** the speed of `online`.]],
    reveal = function(v)
      return v.rung.view
    end,
  },

  lab.step {
    name = "two-launches",
    title = tr "Two launches",
    on_worksheet = true,
    values = function(v)
      return v.stage == 4 and ladder.compare("blocks", "vector") or {}
    end,
    text = {
      tr [[
        An ordinary launch has no barrier for all its blocks, so `blocks` uses two launches. In the
        first, each block finds the maximum and the sum of its share, and stores them in `parts`.
        This grid has two dimensions: `blockIdx.x` is the row, and `blockIdx.y` is the share.]],
      tr [[
        The second launch starts only when the first has ended, so it can rely on all the `parts`.
        Each block merges them, reads its share of x again, and writes its outputs.]],
      tr [[
        The rung `vector` is the same, but each thread takes four neighbouring floats at a time.
        `load4` reads them as one `float4`, a struct of 16 bytes, with a single instruction. This
        is called a **vector load**, and it needs an address that is a multiple of 16.]],
      tr [[
        With vector loads and stores, the same bytes need fewer instructions. `vector` runs at
        {gain:3} times the speed of `blocks`, and takes as long as {copies:2} copies.]],
    },
    view = function(v)
      return v.stage == 4 and v.view or ladder.source(({ "measure", "scale", "vector" })[v.stage])
    end,
  },

  lab.step {
    name = "read-it-once",
    title = tr "Read it once",
    values = on_chip,
    text = tr [[
      With two launches, x is read twice. But all the registers of the chip together can hold
      {n:,} values. They could wait there, if one launch had a barrier for the whole grid.

      Suppose that you build such a barrier: each block adds 1 to a counter, and waits until the
      counter shows that all have come. A block keeps its place on an SM until it ends.]],
    view = pictures.crowded_barrier,
    ask = lab.ask.choice {
      prompt = tr "You launch more blocks than fit on the chip. What happens?",
      {
        tr "The last blocks run later",
        why = tr "They need room, and no block leaves until they have come.",
      },
      { tr "The kernel never ends", right = true },
      {
        tr "The blocks take turns",
        why = tr "A block that has started keeps its place until it ends.",
      },
    },
    explain = tr [[
      The running blocks wait for the last ones, and those wait for room. This is a **deadlock**.
      CUDA's cure is a **cooperative launch**. It promises that all the blocks run at once, and it
      is refused if they do not fit.]],
  },

  lab.step {
    name = "the-last-two-rungs",
    title = tr "The last two rungs",
    on_worksheet = true,
    values = function(v)
      return v.stage == 2 and ladder.compare("vector", "on-chip", on_chip())
        or v.stage == 4 and ladder.compare("on-chip", "fast", on_chip())
        or {}
    end,
    text = {
      tr [[
        The rung `on-chip` is one cooperative launch. Each thread keeps its values in the array `v`.
        `#pragma unroll` writes a loop out in full, which lets `v` stay in registers.]],
      tr [[
        `on-chip` reads x only once, and runs at {gain:3} times the speed of `vector`. You may have
        hoped for more. But the barrier costs time, and a cache may have served the second read of
        `vector` anyway.]],
      tr [[
        The last rung, `fast`, is several kernels, and an H200 uses this one for our row. You need
        not follow its details. The values wait in registers as before, but there is no separate
        barrier. Each block just waits until the others' results have arrived, and merges them.]],
      tr [[
        `fast` runs at {gain:3} times the speed of `on-chip`, and takes as long as {copies:3} copies.
        That is near enough to the limit to stop.]],
    },
    view = function(v)
      return v.stage % 2 == 0 and v.view or ladder.source(v.stage == 1 and "on-chip" or "fast")
    end,
  },

  lab.step {
    name = "the-whole-ladder",
    title = tr "The whole ladder",
    values = function()
      local bench = lab.bench { kernels = ladder.ALL, n = N, mark = "fast", times_only = true }
      local tree, fast = bench.timed.tree, bench.timed.fast
      return {
        view = bench.view,
        gain = tree.time_us / fast.time_us,
        share = fast.time_us / fast.end_to_end_us,
      }
    end,
    text = tr [[
      Here are all the rungs. Now suppose that your program copies x to the device, runs `fast`,
      and copies y back, again and again. Those two copies are called *transfers* here.]],
    view = function(v)
      return v.view
    end,
    ask = lab.ask.choice {
      prompt = tr "What should you work on next?",
      { tr "The kernel", why = tr "Compare the kernel's time with the line under the bars." },
      { tr "The transfers", right = true },
      {
        tr "A faster GPU",
        why = tr "That shortens only the kernel. How much of the time is the kernel?",
      },
    },
    explain = tr [[
      `fast` is about {gain:%.0f} times as fast as `tree`, but it is now only {share:percent2} of the
      whole time. The rest is spent on the transfers. So send data once, and run many kernels on
      it.]],
  },

  lab.step {
    name = "no-kernel-suits-every-shape",
    title = tr "No kernel suits every shape",
    inputs = { shape = shapes.input() },
    keys = {
      lab.key {
        "n",
        tr "next shape",
        function(v)
          return { shape = shapes.NAMED[v.shape].next }
        end,
      },
    },
    text = tr [[
      The **shape** of an input is its number of rows and their length. A kernel that is good for
      one shape may be poor for another, so `fast` picks a method to suit the shape. Before you try
      each shape, guess which of the other three kernels will do best.]],
    view = shapes.bars,
    notes = tr "Ask for a prediction before each change.",
  },

  lab.step {
    name = "test-many-shapes",
    title = tr "Test many shapes",
    values = shapes.sweep,
    text = tr [[
      A kernel that is tuned on a few shapes can be slow on the rest. Each point below is the time
      of `fast` divided by that of a copy or of a library, so lower is better. On large inputs with
      rows of up to {longest:,} values, `fast` takes at most {worst:3} times as long as a copy. On
      small inputs, much of the time goes into waiting for the sum.]],
    view = function(v)
      return v.sweep.view
    end,
    notes = tr "The libraries are torch.softmax, torch.compile and cuDNN. `fplab bench --sweep` lists every shape.",
  },

  lab.step {
    name = "your-turn",
    title = tr "Your turn",
    text = tr [[
      This kernel, for one warp, reads x three times. Make it an online softmax, which reads x
      twice. Remember that a masked score is −inf. `-FLT_MAX` is the lowest finite float.]],
    view = pictures.exercise,
    ask = lab.ask.kernel {
      prompt = tr "Each lane will run one online loop. What else is needed?",
      problem = "two-reads",
      hints = {
        tr "Let each lane keep its own maximum and sum, in one loop.",
        tr "Before the lanes' sums are added, each must be corrected to the row's maximum.",
        tr "What is −inf minus −inf?",
      },
      candidates = {
        {
          tr "Start `top` at `-FLT_MAX`, and add the lanes' sums as they are",
          kernel = "two_reads_unscaled.cu",
          why = tr "Each lane's sum is for its own maximum, so they cannot just be added.",
        },
        {
          tr "Start `top` at `-INFINITY`, and correct the sums before adding them",
          kernel = "two_reads_infinite.cu",
          why = tr "If a lane's first score is masked, it computes −inf minus −inf, which is NaN.",
        },
        {
          tr "Start `top` at `-FLT_MAX`, and correct the sums before adding them",
          kernel = "two_reads_online.cu",
          right = true,
        },
      },
    },
    explain = tr [[
      This kernel is right on every input that was tried, and it reads x at most twice. **In real
      code,** count the bytes, time a copy of them, fill the chip, and stop when you are near the
      copy.]],
  },

  recap = {
    tr "A softmax is memory-bound, so the time of a copy of the same bytes is its target.",
    tr "Measure before you tune: here, filling all the SMs gained far more than any other idea.",
    tr "Online softmax finds the maximum and the sum in one pass, by correcting the sum whenever the maximum rises.",
    tr "Blocks may wait for one another only if they are all running, as in a cooperative launch.",
    tr "Test many shapes, and remember that the transfers can cost far more than the kernel.",
  },
  terms = {
    [tr "memory-bound"] = tr "Limited by how fast memory can move bytes, and not by arithmetic. It is also called bandwidth-bound, and its opposite is compute-bound.",
    [tr "online softmax"] = tr "Finding the maximum and the sum in one pass, by correcting (or rescaling) the sum whenever the maximum rises.",
    [tr "vector load"] = tr "One instruction that reads several neighbouring values, such as the four floats of a `float4`. Code that uses them is called vectorised.",
    [tr "deadlock"] = tr "Threads wait for others that can never come, so the kernel never ends. It is one cause of a hang.",
    [tr "cooperative launch"] = tr "A launch whose blocks all run at once, so that they may wait for one another.",
    [tr "shape"] = tr "The number of rows of an input, and their length.",
  },
  sources = {
    tr "Milakov and Gimelshein, *Online normalizer calculation for softmax*, arXiv 1805.02867, abstract. https://deep.ai/publication/online-normalizer-calculation-for-softmax",
    tr "`fplab bench` repeats these measurements, for any shape.",
  },
}
