local case = require "disagreement.case"
local dots = require "disagreement.dots"
local lab = require "fplab"
local pictures = require "disagreement.pictures"
local sources = require "lib.sources"

local tr = lab.translate

return lab.lesson {
  title = tr "The CPU and the GPU disagree",
  goal = tr "Trace a difference to its cause, tell rounding from a bug, and choose a tolerance.",
  minutes = 19,

  lab.step {
    name = "a-bug-report",
    title = tr "A bug report",
    values = function()
      return dots.compare "short-dot/dot"
    end,
    text = tr [[
      Imagine that a user writes: “Your kernel is broken. I worked out a dot product of {n} floats
      with it, and with a simple CPU loop, and I got two answers.”

      You try it, and you get the same two answers. Both programs use fp32, and both round at least
      once for each product.]],
    view = function(v)
      return pictures.bits(v.cpu, v)
    end,
    ask = lab.ask.choice {
      prompt = tr "Which of them is the exact dot product?",
      { tr "The CPU's", why = tr "The CPU's loop is simpler, but it rounds at every step too." },
      { tr "The kernel's", why = tr "The kernel rounds at every step, just as the CPU does." },
      { tr "Neither", right = true },
    },
    explain = tr [[
      Neither result is exact, and here the kernel's is even the nearer one. But “floats are
      inexact” is a weak reply, because a real bug could hide behind it. A strong reply is to make
      the CPU give exactly the kernel's bits. Then we know the whole cause.]],
    reveal = pictures.both_errors,
    notes = tr "Ask who would blame the GPU. Then reveal which result is nearer.",
  },

  lab.step {
    name = "four-switches",
    title = tr "Four switches",
    on_worksheet = true,
    text = tr [[
      The course has shown four ways in which correct programs can differ: the order of a sum,
      fusing, the format, and flushing to zero. We give the CPU loop a switch for each.

      The size of a difference is a clue to its cause. Here is how far each switch, by itself, moves
      our dot product. In the next four cases, you find out how a kernel was run.]],
    view = pictures.switches,
  },

  case {
    name = "case-one",
    title = tr "Case one",
    secret = { threads = "4", fuse = false, inputs = "fp32", flush = false },
    text = tr [[
      This kernel differs from the simple CPU loop in just one way. Look at how far apart the
      results are. <screen>Tab moves from one switch to the next, and ↑ and ↓ change it.</screen>]],
    hints = {
      tr "A difference of a few ULPs suggests the order, or fusing.",
      tr "A kernel rarely runs on only one thread.",
    },
    explain = tr [[
      The cause was the **order**. The kernel ran on {secret.threads} threads, each with its own
      partial sum. With another number of threads, the last bits can change again.]],
  },

  case {
    name = "case-two",
    title = tr "Case two",
    secret = dots.USUAL,
    text = tr [[
      This is the kernel of the bug report, compiled by nvcc with no options. It differs from the
      simple loop in two ways. One correct switch need not bring the results closer, so think about
      what nvcc does.]],
    hints = {
      tr "What does nvcc do with `sum += a * b` by default?",
      tr "Turn fusing on, and then try each number of threads.",
    },
    explain = tr [[
      The causes were **fusing**, and a sum on {secret.threads} threads. To rule fusing out in your
      own code, compile with `-fmad=false` for the GPU and `-ffp-contract=off` for the CPU. Or call
      `fmaf` on both sides.]],
  },

  case {
    name = "case-three",
    title = tr "Case three",
    secret = { threads = "1", fuse = false, inputs = "fp16", flush = false },
    text = tr [[
      Someone has changed the program to use less memory, and now its result has moved much further.
      One ULP of fp16 is {fp16:,} ULPs of fp32, and one ULP of bf16 is {bf16:,}.]],
    hints = {
      tr "The order and fusing moved the result by only a few ULPs.",
      tr "Which format's ULP is nearest to the difference?",
    },
    explain = tr [[
      The cause was the **format**: the inputs were stored in {secret.inputs}. When a difference is
      about one ULP of a narrower format, look for that format. A library may use one without being
      asked, as when it multiplies fp32 matrices in tf32.]],
  },

  case {
    name = "case-four",
    title = tr "Case four",
    power = -62,
    secret = { threads = "1", fuse = true, inputs = "fp32", flush = true },
    text = tr [[
      This kernel runs on one thread, and it passed its tests. Then it was given very small numbers,
      and its result was far off. The smallest normal fp32 number is about {smallest:2}.]],
    hints = {
      tr "Some of the partial sums are smaller than that.",
      tr "Turn flushing on, and remember what nvcc does by default.",
    },
    explain = tr [[
      The main cause was **flushing to zero**. The kernel was compiled with `-ftz=true`, which
      `--use_fast_math` also sets. To test for this, multiply the inputs by a large power of two,
      such as 2³⁰. That keeps their digits, but takes them far from the subnormals. If the large
      difference goes away, underflow was the cause.]],
  },

  lab.step {
    name = "case-five",
    title = tr "Case five",
    values = dots.errors,
    text = {
      tr [[
        Here is a new fp32 kernel, on our first data. No setting of the switches matches it. Could
        it just be another order? There is a limit to what rounding can do, called an **error
        bound**.

        One rounding changes a value by at most 2⁻²⁴ of it. Each of our {n} products goes through at
        most {n} roundings: one multiplication, and then additions. So in any order, the error is at
        most about {n} × 2⁻²⁴ = {bound:2} times the total size of the products.]],
      tr [[
        The total size is the sum of the products without their signs, and here it is {scale:3}. So
        the error bound is {bound:2} × {scale:3}, or about {limit:2}.

        The new kernel is {off:2} away from the exact result. That is a relative error of only
        {relative:percent2}.]],
    },
    view = function(v)
      return pictures.bits(v.cpu, v)
    end,
    ask = lab.ask.choice {
      prompt = tr "Can rounding explain this kernel's result?",
      { tr "No, it has a bug", right = true },
      {
        tr "Yes, because it is so close",
        why = tr "It looks close, but compare {off:2} with the bound, {limit:2}.",
      },
      { tr "Yes, if it adds in another order", why = tr "The bound holds for every order." },
    },
    explain = tr [[
      The kernel has a bug, because its error is larger than rounding can make in any order. Correct
      code usually stays far below the bound, as the picture shows, because its errors partly
      cancel.]],
    reveal = function(v)
      return pictures.error_scale(v, v.bound, tr "the bound")
    end,
  },

  lab.step {
    name = "find-the-bug",
    title = tr "Find the bug",
    text = tr [[
      We test that kernel with small whole numbers, such as 3 × 5 + 2 × 4. While every result is
      below 2²⁴, fp32 rounds nothing, in any order.]],
    view = pictures.kernel_body,
    ask = lab.ask.kernel {
      prompt = tr "Which change repairs it?",
      problem = "short-dot",
      candidates = {
        {
          tr "Make `sum` and `part` doubles",
          kernel = "dot_double.cu",
          why = tr "More bits reduce rounding. This error stays, so it is not rounding.",
        },
        { tr "Loop while `i < n`", kernel = "dot.cu", right = true },
        {
          tr "Loop while `i <= n`",
          kernel = "dot_long.cu",
          why = tr "Now it reads one element past the end of each list.",
        },
      },
      hints = { tr "What would it give for n = 1?" },
    },
    explain = tr [[
      The loop stopped one product too early. Small whole numbers make a good test: when nothing is
      rounded, any difference at all is a bug.]],
  },

  lab.step {
    name = "choose-a-tolerance",
    title = tr "Choose a tolerance",
    inputs = { tolerance = lab.number { "0.001", format = "fp64", label = tr "tolerance" } },
    values = dots.errors,
    text = tr [[
      Now write a test that would have caught the bug on real data. It measures the error against a
      more precise reference, and divides it by the total size of the products. For the buggy kernel
      that gives {off:2} ÷ {scale:3} = {bug:2}. A result passes if it is not above the tolerance.]],
    view = function(v)
      return pictures.error_scale(v, v.tolerance:tonumber(), tr "tolerance")
    end,
    ask = lab.ask.goal {
      prompt = tr "Type a tolerance that passes all the correct code, and fails the bug.",
      reached = function(v)
        return v.tolerance:tonumber() >= v.worst and v.tolerance:tonumber() < v.bug
      end,
      solution = { tolerance = "4e-6" },
      mistakes = {
        {
          when = function(v)
            return v.tolerance:tonumber() < v.worst or v.tolerance:class() == "nan"
          end,
          why = tr "Correct code fails with that tolerance, so people would learn to ignore the test.",
        },
        {
          when = function(v)
            return v.tolerance:tonumber() >= v.bug
          end,
          why = tr "This tolerance is too loose, so the buggy kernel still passes.",
        },
      },
      hints = { tr "The error bound was about {bound:2} of the total size." },
    },
    explain = tr [[
      That tolerance works on this data. One just above the bound, such as 4e-6, passes correct code
      for any {n} products, unless something overflows or underflows. Work a tolerance out like
      this, and never just raise it until the test passes. Write the test as `error <= tolerance`,
      so that a NaN fails it.]],
  },

  lab.step {
    name = "what-to-take-away",
    title = tr "In real code",
    text = {
      tr [[
        A float is only a nearby number, and every operation may round. So when two machines
        disagree, do not assume that one of them is exact. First ask how far each is from a more
        precise result.]],
      tr [[
        Parallel work changes the order of the operations, and compilers and libraries make
        choices of their own. Those choices decide every bit. If both results are inside the
        error bound, you can usually make the bits match, one switch at a time.]],
      tr [[
        Rounding has a size that you can work out. If a result is outside the bound for its formats,
        and nothing overflowed or underflowed, there is a bug. You can now explain a difference
        down to its last bit.]],
      tr [[
        To begin with your own results, save both arrays, as text or as `.npy` files, and run
        `fplab diff cpu.npy gpu.npy`. It says how they differ, and what could explain that. Add
        `--reference fp64.npy` to learn which is nearer. In the remaining lessons, you write
        kernels of your own.]],
    },
    view = pictures.checklist,
  },

  recap = {
    tr "A simple CPU loop is not exact either, so measure both sides against a more precise result.",
    tr "Order and fusing usually move a few ULPs, while a narrower format or flushing can move far more.",
    tr "If you can match every bit with those switches, you have found the whole cause.",
    tr "An error above the error bound is a bug, and small whole numbers help to find it.",
    tr "Work a tolerance out from the bound, and do not just raise it until the test passes.",
  },
  terms = {
    [tr "error bound"] = tr "The most that rounding can move a result, in any order of the work. It is also called the worst-case error.",
  },
  sources = { sources.IEEE_754, sources.CUDA_FLOATS },
}
