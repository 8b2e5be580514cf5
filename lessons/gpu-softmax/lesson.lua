local c_code = require "lib.c_code"
local lab = require "fplab"
local pictures = require "gpu-softmax.pictures"
local runs = require "gpu-softmax.runs"
local sources = require "lib.sources"

local tr = lab.translate

local MILLION, THREADS, FLOAT_BYTES = runs.MILLION, runs.THREADS, 4
local LENGTH_KEYS = {
  lab.key { "up", tr "longer row", input = "n", times = 10 },
  lab.key { "down", tr "shorter row", input = "n", times = 0.1 },
}

return lab.lesson {
  title = tr "Softmax on a GPU",
  goal = tr "Run a softmax of a million values, and learn to check it and time it honestly.",
  minutes = 18,

  lab.step {
    name = "which-side-is-wrong",
    title = tr "Which side is wrong?",
    values = function()
      local run = runs.tree(MILLION)
      return { run = run, ratio = run.cpu.max_rel_error / run.max_rel_error }
    end,
    text = tr [[
      Here is the softmax of one row of {run.n:,} scores, which lie between 0 and 9.9. It was
      computed twice in fp32. A plain loop on the CPU added the exponentials one after another. A
      CUDA kernel added them with a tree. These are the first outputs, and they differ from the
      fourth digit on.]],
    view = pictures.outputs,
    ask = lab.ask.choice {
      prompt = tr "Which is nearer to the truth?",
      {
        tr "The CPU loop",
        why = tr "The loop is simpler, but it adds every term to one growing total.",
      },
      { tr "The kernel", right = true },
      {
        tr "Both are about as near",
        why = tr "They add in very different orders, and the order matters.",
      },
    },
    explain = tr [[
      The loop's error is about {ratio:%.0f} times the kernel's. To find that out, we need a
      **reference**: the same softmax, computed far more accurately in fp64. The relative error is
      the difference from the reference, divided by the reference. A test that trusted the CPU
      loop would have failed the better answer.]],
    reveal = pictures.outputs_and_errors,
    notes = tr "Most people blame the GPU. Ask what they compare their own kernels with.",
  },

  lab.step {
    name = "share-out-the-row",
    title = tr "Share out the row",
    inputs = { thread = lab.integer { 0, min = 0, max = 7, label = tr "thread" } },
    values = function(v)
      local turns, small = runs.share_of(v.thread), { n = 22, threads = 8 }
      return { n = MILLION, threads = THREADS, turns = turns, fewer = turns - 1, small = small }
    end,
    text = tr [[
      The kernel is one block of {threads:,} threads. Thread `t` starts at element `t`, and steps
      on by the number of threads, as in a grid-stride loop. Below is a small example, with
      {small.n} values and {small.threads} threads. There are two full turns and a short one, so
      threads 0 to 5 take three values, and the others take two.]],
    view = pictures.strides,
    ask = lab.ask.number {
      prompt = tr "With {n:,} values and {threads:,} threads, how many does thread {thread} take?",
      answer = "turns",
      mistakes = {
        fewer = tr "Those are the full turns. There is also a short one, for the first threads.",
        threads = tr "That is the size of a step. How many steps fit in the row?",
        {
          when = function(v, given)
            return given > v.fewer and given < v.turns
          end,
          why = tr "That is the average. Each thread takes a whole number of values.",
        },
      },
      hints = { tr "Divide {n:,} by {threads:,}. Which threads take what is left over?" },
    },
    explain = tr [[
      Thread {thread} takes **{turns}** values: {fewer} in the full turns, and one in the short
      turn. The same loop suits a row of any length, because a thread with nothing to take skips
      it.]],
  },

  lab.step {
    name = "the-third-launch-argument",
    title = tr "The third launch argument",
    values = function()
      local threads = 128
      return {
        usual = THREADS,
        usual_bytes = THREADS * FLOAT_BYTES,
        threads = threads,
        bytes = threads * FLOAT_BYTES,
      }
    end,
    text = tr [[
      The kernel's tree needs an array `part` with one float for each thread, so its size depends on the
      launch. `extern __shared__` declares an array with no size. A third number in `<<< >>>` then
      gives its size in **bytes**, for each block. This is called **dynamic shared memory**. For
      {usual:,} threads, it is {usual:,} × 4 = {usual_bytes:,} bytes.]],
    view = function(v)
      local launch = ("softmax<<<rows, %d, %d>>>(x, y, n);"):format(v.usual, v.usual_bytes)
      return lab.view.stack {
        lab.view.code {
          lab.source "tree",
          from = "__global__",
          to = "y += ",
          marks = {
            { find = "__shared__", note = tr "sized by the launch" },
            { find = "x += ", note = tr "each block has one row" },
          },
        },
        lab.view.code { launch, title = tr "On the host", numbers = false },
      }
    end,
    ask = lab.ask.number {
      prompt = tr "What is the third number for blocks of {threads} threads?",
      answer = "bytes",
      mistakes = {
        threads = tr "That is the number of floats. The launch wants a number of bytes.",
        ["0"] = tr "That is what you get if you leave the number out, and then `part` has no room.",
      },
      hints = { tr "Each thread needs one float, and a float has 4 bytes." },
    },
    explain = tr [[
      The third number is {threads} × 4 = {bytes:,}, which in code is `threads * sizeof(float)`.
      If you leave it out, it is 0. The kernel still compiles, but every use of `part` is then out
      of bounds.]],
  },

  lab.step {
    name = "two-trees",
    title = tr "Two trees",
    on_worksheet = true,
    inputs = { n = lab.integer { MILLION, min = 1, max = MILLION, times = 10 } },
    keys = LENGTH_KEYS,
    text = {
      tr [[
        The kernel has three parts. First, each thread finds the largest of its own values. A tree
        then finds the row's maximum, `top`. It is the tree of lesson 16, with `fmaxf` in place of
        the addition.]],
      tr [[
        Second, each thread adds up the exponentials of its own values. A second tree adds those
        sums, and it uses `part` again.]],
      tr [[
        Third, every thread now knows both `top` and `sum`, so it can write its own outputs. Below
        is the result of a run. Try other lengths `n`, also ones below the number of threads.]],
    },
    view = pictures.parts,
  },

  lab.step {
    name = "why-the-kernel-wins",
    title = tr "Why the kernel wins",
    values = function()
      local own, rounds = runs.share_of(0), lab.exact(THREADS):exponent()
      return { n = MILLION, threads = THREADS, own = own, rounds = rounds, depth = own + rounds }
    end,
    text = tr [[
      A term can suffer a rounding error in every addition that it passes through. In the CPU
      loop, the first of {n:,} terms passes through all the additions. In the kernel, it passes
      through those of its own thread, and then through one in each round of the tree.]],
    view = pictures.errors_by_length,
    ask = lab.ask.number {
      prompt = tr "With {threads:,} threads, about how many additions is that?",
      answer = "depth",
      within = 0.05,
      mistakes = {
        rounds = tr "That is the tree alone. First, the thread adds up its own values.",
        n = tr "That many additions are made in all, but one term passes through few of them.",
      },
      hints = { tr "How many values does one thread take? How many rounds has the tree?" },
    },
    explain = tr [[
      A term passes through at most **{depth}** additions: {own} in its thread, and {rounds} in
      the tree. Short sums also stay small, so they lose less of each new term. A CPU that added
      in this order would do just as well.]],
  },

  lab.step {
    name = "a-popular-test",
    title = tr "A popular test",
    inputs = { n = lab.integer { 100, min = 1, max = MILLION, times = 10 } },
    keys = LENGTH_KEYS,
    values = function(v)
      local run =
        lab.softmax { kernel = "softmax_zeros.cu", n = v.n, block = THREADS, varied = false }
      return { run = run, tolerance = 1e-5 }
    end,
    text = tr [[
      A test must allow some error, and the most that it allows is its **tolerance**. Many kernels
      are tested with `fabs(y - reference) < {tolerance}`, which limits the *absolute* error: the
      plain difference from the reference. Here
      that test meets a kernel that only writes zeros.]],
    view = pictures.two_tests,
    ask = lab.ask.goal {
      prompt = tr "Change the row's length `n` until the zeros pass that test.",
      reached = function(v)
        return v.run.max_abs_error < v.tolerance
      end,
      solution = { n = "1000000" },
      why = tr "Some true outputs are still above the tolerance, so the test catches the zeros.",
      hints = { tr "The outputs add up to 1. What happens to each when there are more of them?" },
    },
    explain = tr [[
      With n = {n:,}, even the largest true output is below {tolerance}, so zero is always close
      enough. The *relative* error of a zero is 1, whatever the length. So a test of a softmax
      should limit the relative error.]],
  },

  lab.step {
    name = "four-clocks",
    title = tr "Four clocks",
    values = function()
      local times = runs.times()
      return { times = times, gain = times.cpu.time_us / times.end_to_end_us }
    end,
    text = tr [[
      How long did the softmax of a million values take? Here are four measurements. A, C and D
      use a stopwatch on the host. B uses two **CUDA events**. An event is a mark in the stream,
      which records the time at which the GPU reaches it. The bars have a log scale, so a slightly
      longer bar means a much longer time.]],
    view = pictures.clocks,
    ask = lab.ask.choice {
      prompt = tr "Which measurement would you use to compare two kernels?",
      { "A", why = tr "A launch only puts the kernel in the queue, and returns at once." },
      { "B", right = true },
      { "C", why = tr "Much of that time is the copies, which are the same for any kernel." },
      { "D", why = tr "That is the time for the driver to start, which happens only once." },
    },
    explain = tr [[
      Only B measures the kernel alone. Launch the kernel once before you time it, because the
      first launch is slower. This is called **warming up**. Use C to decide whether the GPU is
      worth using at all. With its copies, it ran at {gain:%.1f} times the speed of the CPU loop.]],
  },

  lab.step {
    name = "repair-the-kernel",
    title = tr "Repair the kernel",
    text = tr [[
      In this version the parts are functions, and both trees use the array `part`. On a GPU its
      results are usually right, but it has a race.]],
    ask = lab.ask.kernel {
      prompt = tr "Which change removes the race?",
      problem = "shared-reuse",
      candidates = {
        {
          tr "Make `part` volatile",
          kernel = "reuse_volatile.cu",
          why = tr "`volatile` stops the compiler from skipping an access, but makes no thread wait.",
        },
        {
          tr "Put a barrier before `top` is set",
          kernel = "reuse_early.cu",
          why = tr "There is one there already. The danger comes after `part[0]` is read.",
        },
        { tr "Put a barrier after `top` is set", kernel = "reuse_safe.cu", right = true },
      },
      hints = { tr "Which thread writes `part[0]` next? Have all the others read it by then?" },
    },
    explain = tr [[
      Memory that is used again needs a barrier between the last read and the next write. Without
      it, thread 0 can overwrite the maximum with its sum, before a slower thread has read it.]],
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    text = tr [[
      This test is a better one. Its reference `ref` is in fp64, and it limits the relative error.
      But remember how a NaN behaves in a comparison.]],
    view = c_code {
      "for (int i = 0; i < n; i++)",
      "  if (fabs(y[i] - ref[i]) > 1e-3 * ref[i])",
      "    return FAIL;",
      "return PASS;",
    },
    ask = lab.ask.choice {
      prompt = tr "Which broken kernel still passes?",
      { tr "One that writes NaN", right = true },
      {
        tr "One that writes 0",
        why = tr "Its error is the whole of `ref[i]`, so the test catches it.",
      },
      { tr "One that writes inf", why = tr "Its error is inf, which is greater than any number." },
    },
    explain = tr [[
      A kernel that writes NaN passes, because every `>` with a NaN is false. So write the test as
      `if (!(error <= tolerance)) return FAIL;`. The command `fplab softmax --kernel mine.cu` tests
      a kernel of your own. When you write a test yourself, follow these rules.]],
    reveal = lab.view.table {
      columns = { tr "Do this", tr "because" },
      rows = {
        { tr "Compare with fp64", tr "an fp32 loop may be worse than the kernel." },
        { tr "Limit the relative error", tr "tiny outputs pass an absolute limit." },
        { tr "Fill the output with NaN first", tr "a value that is never written then fails." },
        { tr "Look for races with a tool", tr "right values do not rule out a race." },
        { tr "Warm up, and time with events", tr "a launch returns before its kernel ends." },
        { tr "Report the copies too", tr "they can cost more than the kernel." },
      },
    },
  },

  recap = {
    tr "One block computes a softmax with two trees: one for the maximum, and one for the sum.",
    tr "The third number of a launch gives the size of an `extern __shared__` array, in bytes.",
    tr "Test against an fp64 reference, limit the relative error, and make sure that a NaN fails.",
    tr "Time a kernel with CUDA events after warming up, and report the time with the copies too.",
  },
  terms = {
    [tr "reference"] = tr "A result that is computed far more accurately, so that others can be measured against it. It is also called the ground truth.",
    [tr "dynamic shared memory"] = tr "Shared memory whose size in bytes is the third number of a launch. It is declared with `extern __shared__`. An array with a fixed size is static shared memory.",
    [tr "CUDA event"] = tr "A mark in a stream, which records the time at which the GPU reaches it.",
    [tr "warming up"] = tr "Running a kernel once before timing it, so that one-off costs are left out.",
  },
  sources = { sources.SOFTMAX, sources.CUDA_STREAMS },
}
