local lab = require "fplab"
local pictures = require "reductions.pictures"
local sums = require "reductions.sums"

local tr = lab.translate

return lab.lesson {
  title = tr "Reductions and atomics",
  goal = tr "See one sum give many answers, and build the tree that gives only one.",
  minutes = 17,

  lab.step {
    name = "the-same-sum-again-and-again",
    title = tr "The same sum, again and again",
    inputs = { run = lab.state(0) },
    values = function(v)
      local run = sums.atomic(v.run)
      local least, most = sums.extremes(run)
      return { sums = run, n = sums.term_count(), runs = sums.RUNS, least = least, most = most }
    end,
    text = tr [[
      Combining many values into one, such as their sum, is called a **reduction**. Here each of
      {n:,} threads adds its own number to one fp32 total. `atomicAdd` lets only one thread in at
      a time, and the threads may come in any order. We run this kernel {runs} times, always on
      the same numbers, which lie between 0 and 1.]],
    view = function()
      return lab.view.code { lab.source "atomic_sum", from = "__global__", marks = { "atomicAdd" } }
    end,
    ask = lab.ask.choice {
      prompt = tr "How many different totals come out?",
      {
        tr "One, as the input is the same",
        why = tr "The input is fixed, but the order of the additions is not.",
      },
      {
        tr "Several, far apart",
        why = tr "That would need whole additions to be lost, and none is.",
      },
      { tr "Several, close together", right = true },
    },
    explain = function(v)
      if v.sums.distinct == 1 then
        return tr "This time every run gave {least:exact}, but nothing promises that. <screen>The key `a` runs them all again.</screen>"
      end
      return tr [[
        The runs gave **{sums.distinct} different totals**, from {least:exact} to {most:exact}.
        No addition was lost, and the kernel has no bug. <screen>The key `a` runs them all
        again.</screen>]]
    end,
    reveal = pictures.spread,
    keys = { lab.key { "a", tr "run again", input = "run" } },
    notes = tr "Ask who has seen the training of a model fail to repeat. This is one cause.",
  },

  lab.step {
    name = "who-arrives-first",
    title = tr "Who arrives first?",
    inputs = { turn = lab.integer { 1, min = 1, max = 8, label = tr "the large value's turn" } },
    values = function(v)
      local large, small = lab.float "1e8", lab.float "3"
      local terms = lab.list(8, function(turn)
        return turn == v.turn and large or small
      end)
      return {
        large = large:exact(),
        small = small,
        gap = large:ulp(),
        additions = sums.in_order(terms),
        truth = lab.exact_sum(terms),
      }
    end,
    text = tr [[
      Here is the cause, with just eight threads. Seven of them hold {small}, and one holds
      {large:,}, so the true sum is {truth:,}. Floats of that size are {gap} apart. So once the
      total is large, adding {small} to it changes nothing.]],
    view = pictures.arrivals,
    keys = {
      lab.key { "down", tr "later", input = "turn" },
      lab.key { "up", tr "earlier", input = "turn", by = -1 },
    },
    ask = lab.ask.goal {
      prompt = tr "Move the large value, until the total is the float nearest to the true sum.",
      reached = function(v)
        return v.additions[#v.additions].total:same(v.truth:to "fp32")
      end,
      solution = { turn = "8" },
      why = tr "Too many 3s still come after the large value, and are lost.",
      hints = { tr "Small values survive if they meet each other before they meet the large one." },
    },
    explain = tr [[
      The order of the additions decides how they are rounded, and a GPU promises no order. In the
      first step too, no addition went wrong. The same numbers only arrived in different orders.]],
  },

  lab.step {
    name = "a-lost-addition",
    title = tr "A lost addition",
    on_worksheet = true,
    text = {
      tr [[
        Why use an atomic at all? The line `*total += 1` is really three actions: load the total,
        add 1, and store the result. Here two threads run that line, and the total starts at 5.
        If one thread finishes before the other starts, all is well.]],
      tr [[
        But both threads may load before either stores. Then both store 6, and one addition is
        lost. This is a **race**: two threads use the same memory without atomics, at least one of them writes,
        and nothing fixes their order.]],
    },
    view = function(v)
      return pictures.two_additions(
        5,
        v.stage == 1 and { 1, 1, 1, 2, 2, 2 } or { 1, 2, 1, 2, 1, 2 }
      )
    end,
  },

  lab.step {
    name = "without-the-atomic",
    title = tr "Without the atomic",
    values = function()
      local n = 1024
      local run = sums.plain(n, "auto")
      return { n = n, run = run, total = run.buffers.total.values[1] }
    end,
    text = tr [[
      Now {n:,} threads each add 1 to a total with a plain `+=`. Whole numbers of this size need
      no rounding. Remember that the lanes of a warp normally get each instruction together.]],
    view = function(v)
      return lab.view.code { v.run, from = "__global__", marks = { "+=" } }
    end,
    ask = lab.ask.choice {
      prompt = tr "What is the total?",
      { tr "Far below {n:,}", right = true },
      {
        tr "Just below {n:,}",
        why = tr "Lost additions are not rare, because a whole warp loads at once.",
      },
      {
        tr "Exactly {n:,}",
        why = tr "Other threads can get in between a thread's load and its store.",
      },
    },
    explain = tr [[
      The total is only **{total}**. Many threads loaded the same old total, and their stores
      overwrote each other. This race is a bug. The totals of `atomicAdd` varied too, but only by
      rounding.]],
    reveal = pictures.lost_additions,
  },

  lab.step {
    name = "a-tree",
    title = tr "A tree",
    on_worksheet = true,
    text = {
      tr [[
        To get the same total every time, the code must fix the order. One thread with a loop
        could do that, but the others would be idle. A **tree reduction** fixes the order and keeps many
        threads busy. First, each thread `t` puts its value into an array, `part`.]],
      tr [[
        In the first round, `d` is 4. Each thread whose `t` is below `d` does
        `part[t] += part[t + d]`, and they all do it at the same time. For example, thread 0 adds
        3 and 5.]],
      tr [[
        Then `d` is halved, and the same happens again. No thread may start this round until the
        last round is over, because it needs that round's results.]],
      tr [[
        After three rounds, `part[0]` holds the total. It never mattered which thread was the
        quickest, because the code chose every pair.]],
    },
    view = function(v)
      return pictures.tree({ 3, 1, 4, 1, 5, 9, 2, 6 }, v.stage - 1)
    end,
  },

  lab.step {
    name = "shared-memory-and-barriers",
    title = tr "Shared memory and barriers",
    on_worksheet = true,
    text = {
      tr [[
        The tree needs an array that all its threads can use. An ordinary variable such as `mine`
        will not do, because each thread has its own copy. The mark `__shared__` puts `part` in
        **shared memory**, which is small and fast. There is one copy for each block, and only
        that block's threads can use it. It is not cleared at the start.]],
      tr [[
        This kernel is launched as one block. There may be more values than threads, so each
        thread first adds up its own share. Then it stores that sum in its element of `part`.]],
      tr [[
        A thread must not read another thread's element before it has been written.
        `__syncthreads()` is a **barrier**: each thread waits there until all the threads of its
        block have arrived. After it, they all see what the others wrote before it.]],
    },
    view = function(v)
      return lab.view.code {
        lab.source "tree_sum",
        from = "__global__",
        to = "__syncthreads",
        marks = { ({ "__shared__", "part[t] = mine", "__syncthreads" })[v.stage] },
      }
    end,
  },

  lab.step {
    name = "the-tree-in-cuda",
    title = tr "The tree in CUDA",
    inputs = { threads = lab.choice { "1024", "256", "32", label = tr "threads" } },
    values = function(v)
      local count = assert(math.tointeger(v.threads))
      local rounds = lab.exact(count):exponent()
      return { count = count, rounds = rounds, additions = count - 1, half = count // 2 }
    end,
    text = tr [[
      Here is the rest of the kernel. Each turn of the loop is one round, and a barrier keeps the
      rounds apart. With 8 threads, `d` is 4, then 2, then 1, so there are three rounds.]],
    view = function()
      return lab.view.code {
        lab.source "tree_sum",
        from = "d /= 2",
        to = "*total = part[0]",
        around = true,
        marks = { { find = "d /= 2", note = tr "a round" } },
      }
    end,
    ask = lab.ask.number {
      prompt = tr "With {count:,} threads, how many rounds are there?",
      answer = "rounds",
      mistakes = {
        additions = tr "That many additions are made, but many of them share a round.",
        half = tr "That is `d` in the first round. Count the values that `d` takes.",
      },
      hints = { tr "The first `d` is {half}. Keep halving it until it is 1, and count." },
    },
    explain = tr [[
      The tree needs **{rounds} rounds**, while one thread with a loop would need {additions:,}
      steps. Twice as many values need only one more round.]],
  },

  lab.step {
    name = "the-tree-again-and-again",
    title = tr "The tree, again and again",
    values = function()
      local tree = sums.tree()
      return {
        tree = tree,
        n = sums.term_count(),
        runs = sums.RUNS,
        truth = lab.double(tree.buffers.x.sum),
      }
    end,
    text = tr [[
      The tree now adds the {n:,} numbers of the first step, again {runs} times. Their true sum is
      about {truth:10}. The bar shows how far the worst total of `atomicAdd` was from that.]],
    view = pictures.errors,
    ask = lab.ask.choice {
      prompt = tr "What do you expect from the tree?",
      { tr "One total, which is the true sum", why = tr "The tree's additions are still rounded." },
      { tr "One total, which is a little off", right = true },
      {
        tr "Fewer totals, but still several",
        why = tr "The barriers leave the threads no choice of order.",
      },
    },
    explain = tr [[
      The tree gives the same total in every run, so it is **deterministic**. That total is not
      exact, and a block of another size may give other last bits. But a tree tends to be more
      accurate too. It adds values of similar size, while a running total grows much larger than
      each new term.]],
  },

  lab.step {
    name = "finish-the-kernel",
    title = tr "Finish the kernel",
    text = tr "This kernel lacks its tree. One round is `if (t < d) part[t] += part[t + d]`.",
    ask = lab.ask.kernel {
      prompt = tr "Where does the barrier go?",
      problem = "tree-sum",
      candidates = {
        {
          tr "Inside the `if`",
          kernel = "sum_inner_barrier.cu",
          why = tr "Only some threads reach it there. That is undefined, and a GPU may hang.",
        },
        {
          tr "After the last round",
          kernel = "sum_late_barrier.cu",
          why = tr "That is too late, because each round needs the results of the one before.",
        },
        { tr "After each round", kernel = "sum_finished.cu", right = true },
      },
      hints = {
        tr "Start with `d = 128`, and halve it in each round.",
        tr "Which threads have to wait between two rounds?",
      },
    },
    explain = tr [[
      Only the threads below `d` add, but all of them must come to the barrier in every round. A
      barrier inside an `if` is allowed only if the whole block goes the same way.]],
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    text = tr [[
      One block runs on one SM, so it cannot fill a GPU. But a barrier does not reach from one
      block to another. So a common way to add is to run a tree in every block, and to end each
      block like this.]],
    view = lab.view.code {
      "if (t == 0)\n  atomicAdd(total, part[0]);",
      numbers = false,
      marks = { { line = 2, note = tr "adds this block's sum" } },
    },
    ask = lab.ask.choice {
      prompt = tr "With a thousand blocks, is this sure to give the same bits in every run?",
      { tr "No, because the blocks may come in any order", right = true },
      {
        tr "Yes, because each tree is fixed",
        why = tr "Each block's sum is fixed. But in which order are those sums added?",
      },
      {
        tr "Yes, because no addition is lost",
        why = tr "No addition was lost in the first step either.",
      },
    },
    explain = tr [[
      This sum is quick, but its last bits may vary, because the blocks' sums arrive in any order.
      So decide what you need. The library CUB has reductions that are ready to use. It is part of
      CCCL, a set of libraries that comes with CUDA. Its mode `gpu_to_gpu` needs CCCL 3.1, which
      is newer than the one in CUDA 13.0.]],
    reveal = lab.view.table {
      columns = { tr "If you need", tr "Use" },
      rows = {
        { tr "speed above all", tr "a tree in each block, then atomicAdd" },
        { tr "the same bits on one GPU", tr "no float atomics, or CUB's DeviceReduce" },
        { tr "the same bits on any GPU", tr "one fixed tree, or CUB's gpu_to_gpu" },
        { tr "to count things", tr "atomics on integers, which never round" },
        { tr "to test an atomic sum", tr "a test that allows a small difference" },
      },
    },
  },

  recap = {
    tr "`atomicAdd` loses no addition, but its order varies, and so do the last bits of a float total.",
    tr "A plain `+=` from many threads is a race, and it loses additions.",
    tr "A tree in shared memory fixes the order, and it adds 1,024 values in 10 rounds.",
    tr "`__syncthreads()` makes a block's threads wait for each other, and all of them must reach it.",
  },
  terms = {
    [tr "reduction"] = tr "Combining many values into one, such as their sum or their maximum.",
    [tr "race"] = tr "Two threads use the same memory without atomics, at least one of them writes, and nothing fixes their order. It is also called a data race or a race condition.",
    [tr "tree reduction"] = tr "A reduction in rounds, each of which combines the remaining values in pairs. It is a pairwise sum, done by many threads.",
    [tr "shared memory"] = tr "A small, fast memory that the threads of one block have in common. A variable is put there with `__shared__`.",
    [tr "barrier"] = tr "A line at which threads wait until all have arrived. `__syncthreads()` is the barrier for a block. To use one is to synchronise the threads.",
    [tr "deterministic"] = tr "Giving the same bits in every run. It is also called reproducible, and it does not mean exact.",
  },
  sources = {
    tr "NVIDIA, *Controlling Floating-Point Determinism in NVIDIA CCCL*. https://developer.nvidia.com/blog/controlling-floating-point-determinism-in-nvidia-cccl",
    tr "NVIDIA, *CUB Determinism*. https://nvidia.github.io/cccl/unstable/cub/determinism.html",
    tr "NVIDIA Developer Forums, *Can __syncthreads exist in multiple control path?*, which quotes the Programming Guide. https://forums.developer.nvidia.com/t/can-syncthreads-exist-in-multiple-control-path/4696",
  },
}
