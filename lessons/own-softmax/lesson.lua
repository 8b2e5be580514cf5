local function_code = require "lib.function_code"
local lab = require "fplab"
local pictures = require "own-softmax.pictures"
local runs = require "own-softmax.runs"
local sources = require "lib.sources"

local tr = lab.translate

---An answer that is to be estimated is shown with no more digits than a student would give.
---@param value number|fplab.Float
---@return fplab.Exact
local function to_three_digits(value)
  return lab.exact(lab.show(value, "3"))
end

return lab.lesson {
  title = tr "Your own softmax",
  goal = tr "Climb the ladder of softmax kernels yourself, from one row in a block to a million values.",
  minutes = 100,

  lab.step {
    name = "tell-every-thread",
    title = tr "Tell every thread",
    text = {
      tr [[
        In a softmax, each result depends on the whole row. Here is an easier task of that kind:
        stretch a row so that its lowest value becomes 0, and its highest 1. Below, those are 10
        and 50, so 20 becomes (20 − 10) ÷ (50 − 10) = 0.25.]],
      tr [[
        Every thread needs the result of this reduction, so they all read `part[0]` at the end. That
        is a **broadcast**. The first barrier makes it safe to call the function twice: no thread
        overwrites `part` while another still needs the last result.]],
      tr [[
        A block of 256 threads takes one row. They go through it, combine what they found, and go
        through it again.]],
    },
    view = function(v)
      if v.stage == 1 then
        return pictures.stretched { 20, 50, 10, 35 }
      elseif v.stage == 2 then
        return function_code("stretch.cu", "float block_max", { "last call", "return part[0]" })
      end
      return lab.view.code {
        lab.source "stretch.cu",
        from = "float low",
        to = "(high - low)",
        marks = { "low = fminf", "high = fmaxf" },
      }
    end,
    ask = lab.ask.choice {
      prompt = tr "A softmax needs a maximum and a sum. Can one loop find both like this?",
      {
        tr "Yes, with `sum += expf(x[i] - high)` in the first loop",
        why = tr "There, `high` is only this thread's maximum so far, so each term could get another shift.",
      },
      { tr "No, the sum must wait for `block_max`", right = true },
    },
    explain = tr [[
      `low` and `high` do not depend on each other, but every term of the sum needs the row's
      maximum. So the plain softmax has three loops, with a reduction and a broadcast after each
      of the first two. Later, you will save one loop by correcting the sum.]],
  },

  lab.step {
    name = "row-softmax",
    title = tr "Problem: a block for each row",
    text = tr "You have seen the kernel `tree` do this, and now the code is yours.",
    ask = lab.ask.kernel {
      problem = "row-softmax",
      hints = {
        tr "There are three loops over the row: for the maximum, for the sum, and for the results.",
        tr "After each of the first two loops, reduce and broadcast. You need `block_max`, and a `block_sum` of the same shape.",
        tr "Start the maximum from `-INFINITY`. Add up `expf(x[i] - top)` with the whole row's `top`, and then write `expf(x[i] - top) / sum`.",
      },
    },
    explain = tr "With many rows, this simple kernel gives every SM some work. Your file is kept, so you can come back and copy from it for the next problems.",
  },

  lab.step {
    name = "the-logarithm-of-the-sum",
    title = tr "The logarithm of the sum",
    values = function()
      local shifted = runs.log_add({ 2, -1 }, { 1, -2 }).shifted
      return { known = shifted[1], lower = to_three_digits(shifted[2]) }
    end,
    text = {
      tr [[
        Training needs the logarithm of each probability, which is `x[i] - log(s)`. Here `s` is the
        sum of all `exp(x[j])`, and `log(s)` is called the **log-sum-exp**. This kernel works it
        out for just two scores.

        The shift by the maximum `m` works here too, but it no longer cancels. It divides the sum
        by `exp(m)`, which lowers the logarithm by `m`. So `m` must be added back.]],
      tr [[
        The shift cures both overflow and underflow. But if every score is −inf, the result should
        be log(0) = −inf, and `a - m` gives NaN. A maximum that starts from `-FLT_MAX`, the lowest
        finite float, avoids that.]],
    },
    view = function(v)
      return v.stage == 1
          and lab.view.code {
            lab.source "log_add.cu",
            from = "int i",
            to = "shifted[i]",
            marks = { "shifted[i]" },
          }
        or pictures.log_add()
    end,
    ask = lab.ask.number {
      prompt = tr "For 2 and 1, the result is {known:4}. What is it for −1 and −2?",
      answer = "lower",
      within = 0.01,
      hints = { tr "Both scores are 3 lower. What does that do to `a - m`, and to `m`?" },
    },
    explain = tr [[
      The result is {known:4} − 3 = {lower}. The differences from the maximum are the same as
      before, so only `m` changes. A log-sum-exp is never below the maximum.]],
  },

  lab.step {
    name = "log-sum-exp",
    title = tr "Problem: log-sum-exp",
    text = tr "Each row now gives just one number.",
    ask = lab.ask.kernel {
      problem = "log-sum-exp",
      hints = {
        tr "Keep the first two loops of your softmax, with their reductions.",
        tr "In place of the third loop, one thread writes `top + logf(sum)`.",
        tr "Start the maximum from `-FLT_MAX`. A row of only −inf then has the sum 0, and `logf(0)` is −inf.",
      },
    },
    explain = tr "A maximum and a sum say all that a softmax needs to know about a row. Next, you will find both in one pass.",
  },

  lab.step {
    name = "join-two-pairs",
    title = tr "Join two pairs",
    values = function()
      local rounds = runs.rounds { 3, 5, 3, 5 }
      return {
        count = runs.count_best { 7, 9, 9, 4 },
        rounds = rounds,
        sum = to_three_digits(rounds.sums[9]),
        factor = lab.float(-2):exp(),
      }
    end,
    text = {
      tr [[
        A tree can reduce a struct too, if a function joins two of them into one. This struct holds
        the highest score, and how often it occurs. A single score `x` is the pair (x, 1). CUDA is
        C++, so `Best` is a type by itself, and the braces after `return` make one.

        `join` first finds the new top, and then corrects each count to suit it. For the scores 7,
        9, 9 and 4, a tree of such joins gives (9, {count}).]],
      tr [[
        Online softmax has the same shape. Its pair is a top, and the sum of `exp(x - top)`. To
        join two pairs, multiply each sum by `exp(old top - new top)`, and add them. For example,
        (3, 1) and (3, 1) need no correction, and they give (3, 2).]],
    },
    view = function(v)
      return v.stage == 1
          and lab.view.code {
            lab.source "pairs.cu",
            from = "struct Best",
            to = "return {top",
            marks = { "int from_a", "int from_b" },
          }
        or pictures.rounds(v)
    end,
    ask = lab.ask.number {
      prompt = tr "exp(−2) is about {factor:3}. What is the last sum?",
      answer = "sum",
      within = 0.02,
      mistakes = {
        ["4"] = tr "The two sums belong to different tops. Correct the first to the top 5.",
      },
      hints = { tr "The top of the first pair rises from 3 to 5. That of the second stays." },
    },
    explain = tr [[
      The sum is 2 × {factor:3} + 2 = {sum}. The same `join` adds one more score in a thread's
      loop, as the pair (x, 1). Its identity is the pair (`-FLT_MAX`, 0). With `-INFINITY` there,
      joining two empty pairs would give NaN.]],
  },

  lab.step {
    name = "online-softmax",
    title = tr "Problem: online softmax",
    text = tr "This is the rung `online`. A row may be too long to keep in shared memory.",
    ask = lab.ask.kernel {
      problem = "online-softmax",
      hints = {
        tr "Make a struct with `top` and `sum`, and a `__device__` function that joins two of them.",
        tr "Each thread starts from the pair (`-FLT_MAX`, 0), and joins (`x[i]`, 1) to it for each of its scores.",
        tr "Put the threads' pairs in a shared array, and run one tree with `join`. After a last barrier, the first pair has the row's top and sum.",
      },
    },
    explain = tr "Your `join` can combine any two parts of a row, whoever measured them. The last problem uses it between blocks.",
  },

  lab.step {
    name = "attention",
    title = tr "Attention",
    values = function()
      local level = runs.attention { 2, 2, 3, 0, -3, -3 }
      return { level = level, result = to_three_digits(level.result) }
    end,
    text = tr [[
      A language model uses softmax to look things up. Each earlier word has a **key** and a
      **value**, and the current word has a **query**. A key's score is its dot product with the
      query, divided by the square root of the number of products. For the first key below, that is
      (2 × 1 + 1 × 1) ÷ √2 = 2.12.

      The softmax of the scores gives weights. The result is the sum of each weight times its
      value. This is called **attention**.]],
    view = function(v)
      return pictures.attention(v.revealed and v.level or runs.attention { 1, 1, 0, 1, -1, 2 })
    end,
    ask = lab.ask.number {
      prompt = tr "If the first two scores are equal, and the third is far lower, what is the result?",
      answer = "result",
      within = 0.02,
      mistakes = { ["30"] = tr "The weights add up to 1, so each of the first two is a half." },
      hints = { tr "The third weight is almost 0. What are the other two?" },
    },
    explain = tr [[
      The result is about {result}, because the first two values each get half of the weight.
      In a real model each value is a vector too, and each of its columns is blended with the same
      weights.]],
  },

  lab.step {
    name = "blend-as-you-go",
    title = tr "Blend as you go",
    text = {
      tr [[
        Attention needs only the blend, so the weights need never be stored. Here is an easier
        blend: the mean of the positions `i`, weighted by the softmax of `x`. It says roughly where
        the high scores are. This loop is the online softmax, with one more accumulator.]],
      tr [[
        Each `weight` is relative to the top so far, and nothing is divided by `sum` until the end.
        In the third row below, the top rises from 2 to 5.]],
    },
    view = function(v)
      return v.stage == 1
          and lab.view.code {
            lab.source "blend.cu",
            from = "float top",
            to = "*out =",
            marks = { "blend = blend" },
          }
        or pictures.soft_position { 1, 2, 5, 4 }
    end,
    ask = lab.ask.choice {
      prompt = tr "When the top rises, what must be multiplied by the correction?",
      {
        tr "Only `sum`",
        why = tr "`blend` is made of the same old weights, which are now too large.",
      },
      { tr "Both `sum` and `blend`", right = true },
      {
        tr "Neither, because the division cancels it",
        why = tr "The old weights and the new ones would then be relative to different tops.",
      },
    },
    explain = tr [[
      Both are sums of old weights, so both need the same correction. With it, attention takes one
      pass, and no array of scores. FlashAttention, a well-known kernel, is built on this idea and
      on tiling.]],
  },

  lab.step {
    name = "attention-row",
    title = tr "Problem: one row of attention",
    text = tr "The vectors have 32 columns, and your one warp has 32 lanes.",
    ask = lab.ask.kernel {
      problem = "attention-row",
      hints = {
        tr "Give each lane a column. All the lanes go through the keys together, one key in each turn.",
        tr "Each lane makes one product of a score. Add them with `__shfl_xor_sync`, so that every lane gets the sum.",
        tr "Each lane runs the example's loop, with `values[32 * i + lane]` in place of `i`. At the end, it writes `blend / sum` to `out[lane]`.",
      },
    },
    explain = tr "A whole attention kernel does this for many queries, and shares tiles of the keys and values among them, as your matrix product did.",
  },

  lab.step {
    name = "one-row-many-blocks",
    title = tr "One row, many blocks",
    text = {
      tr [[
        One block runs on one SM, so a single long row needs many blocks. Take an easier task once
        more: divide a row by its largest value. In the first launch, each block finds the maximum
        of its own share, and writes it to the scratch array `parts`.]],
      tr [[
        In the second launch, every block reduces all of `parts` for itself, with a thread for each
        part. That repeats a little work, but it saves a third launch. Both launches have the same
        grid, of at most 256 blocks.]],
      tr [[
        So each block of the second launch gets the same maximum. Now do that for a softmax, where
        each block of the first launch sees only its own share.]],
    },
    view = function(v)
      return v.stage == 1 and function_code("stretch.cu", "void measure", { "parts[blockIdx.x]" })
        or v.stage == 2 and function_code("stretch.cu", "void divide_by_maximum", { "parts[t]" })
        or pictures.across_blocks()
    end,
    ask = lab.ask.choice {
      prompt = tr "What should each block write to `parts`?",
      {
        tr "Its maximum",
        why = tr "Then the row's sum would need a pass and a launch of its own.",
      },
      {
        tr "Its sum of `exp(x - top)`",
        why = tr "Each block has another top, so the sums cannot be added without those tops.",
      },
      { tr "Both its maximum and its sum", right = true },
    },
    explain = tr [[
      Each block writes a pair, and the second launch joins the pairs as your online softmax did.
      This is the rung `blocks`.]],
  },

  lab.step {
    name = "what-time-to-expect",
    title = tr "What time to expect",
    values = function()
      local bench = lab.bench {
        kernels = { "online", "blocks", "fast" },
        n = 1000000,
        mark = "blocks",
        times_only = true,
      }
      local moved, copied = 3, 2
      return {
        bars = bench.view,
        ratio = moved / copied,
        copies = bench.timed.blocks.time_us / bench.timed.copy.time_us,
      }
    end,
    text = tr [[
      On a GPU, the judge times your softmax beside `fast` and a plain copy. Without one, it counts
      your kernel's work instead. Before you measure, work out what is possible.

      A copy moves two floats for each value: it reads one and writes one. Your softmax will read
      `x` in both launches, and write `y` once.]],
    view = function(v)
      return v.bars
    end,
    ask = lab.ask.number {
      prompt = tr "How many times as many bytes as a copy will it move?",
      answer = "ratio",
      mistakes = { ["3"] = tr "That is the floats that it moves for each value. A copy moves two." },
      hints = { tr "Count the floats that it moves for each value, and divide by two." },
    },
    explain = tr [[
      It moves {ratio} times as many bytes. The rung `blocks` works in this way, and takes as long
      as {copies:%.1f} copies, because launches and trees take time too. The judge measures in another
      way, one launch at a time, so compare your time only with those in its own report.]],
  },

  lab.step {
    name = "softmax",
    title = tr "Problem: a million values",
    text = tr "This is the last problem of the course. The launches are yours again.",
    ask = lab.ask.kernel {
      problem = "softmax",
      hints = {
        tr "Start from your online softmax. Move its tree into a `__device__` function that gives every thread the block's pair.",
        tr "The first kernel joins scores in a grid-stride loop, and thread 0 writes the block's pair to scratch memory.",
        tr "In the second kernel, thread `t` takes pair `t`, or the identity if there is no such block. Call the same function, and then write the results in a grid-stride loop.",
        tr "In `solve`, launch at most 256 blocks, each of 256 threads. Allocate one pair for each block.",
      },
    },
    explain = tr "You have written a softmax that can fill a GPU. To come nearer to `fast`, keep `x` in registers and use one cooperative launch.",
  },

  recap = {
    tr "When every result depends on the whole row, reduce the row and broadcast what you found.",
    tr "Log-sum-exp shifts by the maximum, as softmax does, and adds the maximum back.",
    tr "A pair of a maximum and a sum describes any part of a row, and two such pairs can be joined.",
    tr "Attention corrects its blend together with its sum, so it needs only one pass.",
    tr "For one long row, a first launch writes a pair for each block, and a second joins them and writes the results.",
  },
  terms = {
    [tr "broadcast"] = tr "Giving one value to all the threads of a warp or a block. A reduction with a broadcast is also called an all-reduce.",
    [tr "log-sum-exp"] = tr "The logarithm of the sum of exp(x) over a row. It is also written LSE, or logsumexp.",
    [tr "attention"] = tr "A weighted mean of values, whose weights are the softmax of a query's dot products with the keys. Its full name is scaled dot-product attention.",
    [tr "query"] = tr "In attention, the vector that is compared with every key.",
    [tr "key"] = tr "In attention, a vector whose dot product with the query decides the weight of one value.",
  },
  sources = {
    sources.SOFTMAX,
    tr "Milakov and Gimelshein, *Online normalizer calculation for softmax*, arXiv 1805.02867, abstract. https://deep.ai/publication/online-normalizer-calculation-for-softmax",
    tr "Dao and others, *FlashAttention*, arXiv 2205.14135, a summary. https://yyiki.org/wiki/Paper/Dao2022flashattention",
  },
}
