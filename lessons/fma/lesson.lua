local builds = require "fma.builds"
local functions = require "fma.functions"
local lab = require "fplab"
local pictures = require "fma.pictures"
local right_angle = require "fma.right_angle"
local sources = require "lib.sources"

local tr = lab.translate

local A, C = builds.A, builds.C

return lab.lesson {
  title = tr "FMA and the compiler",
  goal = tr "See one line of C give two answers, and take the choice away from the compiler.",
  minutes = 22,

  lab.step {
    name = "how-floats-multiply",
    title = tr "How floats multiply",
    text = {
      tr [[
        In decimal, (3 × 10²) × (2 × 10³) is 6 × 10⁵: we multiply the significands, and add the
        exponents. Floats are multiplied in the same way. Here is 1.5 × 2.75 in e4m3.]],
      tr [[
        **Multiply.** The exponents add up to 0 + 1 = 1. For each 1 in b, write a copy of a that has
        slid to that place, and add the copies. The exact **product** can need twice as many bits
        as the format keeps.]],
      tr [[
        **Normalise.** This product has two digits before the point. So it slides right by one
        place, and its exponent grows by 1.]],
      tr [[
        **Round.** The exact product is 4.125, but the bits after the │ do not fit, so the result is
        4. Like a sum, a product is correctly rounded: it is the exact value, rounded once.]],
    },
    view = lab.view.multiplication("1.5", "2.75", { format = "e4m3", explain = false }),
    play = "1.5 * 2.75",
  },

  lab.step {
    name = "multiply-by-hand",
    title = tr "Multiply by hand",
    values = function()
      local a, b = lab.float("1.25", "e4m3"), lab.float("1.375", "e4m3")
      local product = a * b
      return { a = a, b = b, product = product, truth = a:exact() * b, gap = product:ulp() }
    end,
    text = tr [[
      You can also find a product by working it out exactly, and then rounding. For example, 1.125 ×
      1.125 is 1.265625. Between 1 and 2, e4m3 floats are {gap} apart, so the nearest is 1.25.]],
    view = lab.view.number_line { format = "e4m3", from = 1, to = 2 },
    ask = lab.ask.number {
      prompt = tr "In e4m3, what is {a} × {b}?",
      answer = "product",
      mistakes = { truth = tr "That is the exact product. Now round it to the nearest float." },
      hints = { tr "The exact product is {truth}. Which multiple of {gap} is nearest?" },
    },
    explain = tr [[
      The exact product is {truth}, which is rounded up to {product}. The bits after the │ are lost,
      and the next step shows when that matters.]],
    reveal = function(v)
      return lab.view.multiplication(v.a, v.b, { stage = "round", explain = false })
    end,
  },

  lab.step {
    name = "a-square-less-a-little",
    title = tr "Multiply, and then add",
    values = builds.example,
    text = tr [[
      Now take `a * b + c` in fp32, with a = b = 1 + {small:power} and c = −(1 + {twice:power}). All
      three are stored exactly.

      On paper, a × b is 1 + {twice:power} + {fused:power}. Adding c cancels the first two parts,
      and leaves {fused:power}. But the product is rounded first. Here is the exact product, and
      fp32 keeps only the bits before the │.]],
    view = lab.view.multiplication(A, A, { stage = "multiply", explain = false }),
    ask = lab.ask.number {
      prompt = tr "What do we get if we round the product, and then add c?",
      answer = "separate",
      mistakes = {
        fused = tr "That is the answer on paper. Does the product's last bit fit in fp32?",
      },
      hints = { tr "The product is a tie, so it goes to the float whose last bit is 0." },
    },
    explain = tr [[
      The result is {separate}. The product's last bit, {fused:power}, is rounded away, and then c
      cancels all the rest. That one bit was the whole answer.]],
    reveal = lab.view.fma(A, A, C, { stage = "separate", explain = false }),
    play = "(1 + 1/4096) * (1 + 1/4096) - (1 + 1/2048)",
    notes = tr "The same line can also give the answer on paper. Both obey IEEE 754, so ask which the class would call the bug.",
  },

  lab.step {
    name = "round-once",
    title = tr "Round once",
    inputs = {
      a = lab.number(A:show "exact"),
      b = lab.number(A:show "exact"),
      c = lab.number(C:show "exact"),
    },
    values = function(v)
      return { separate = v.a * v.b + v.c, fused = lab.fma(v.a, v.b, v.c) }
    end,
    text = tr [[
      GPUs and most CPUs have one instruction for a × b + c, called a **fused multiply-add**, or
      **FMA**. It keeps every bit of the product, adds c, and only then rounds. Compare the two
      ways below.]],
    view = function(v)
      return lab.view.fma(v.a, v.b, v.c, { stage = "fused" })
    end,
    ask = lab.ask.goal {
      prompt = tr "Change a or b until both ways give the same finite result.",
      reached = function(v)
        return v.fused:is_finite() and v.fused:equals(v.separate)
      end,
      solution = { b = "1.5" },
      why = tr "The two results differ, or they are not finite.",
      hints = { tr "They must agree if the product needs no rounding. Try a b with few bits." },
    },
    explain = tr [[
      Both ways give the same result here, as they often do. When they differ, it is usually by one
      ULP. The difference is large when c cancels most of the product.]],
    play = "fma(a, b, c)",
  },

  lab.step {
    name = "from-source-to-instructions",
    title = tr "From source to instructions",
    values = builds.example,
    text = tr [[
      C lets the compiler choose whether `a * b + c` becomes two instructions or one FMA. Merging
      them is called **fusing**, or **contraction**. One instruction is usually faster than two.

      Here is that line in a kernel, a function for a GPU. It is compiled by **nvcc**, NVIDIA's
      compiler. One thread runs it, with the numbers that gave {separate} with two roundings and
      {fused:power} with one.]],
    view = function()
      local source = lab.source(builds.KERNEL)
      return lab.view.code { source, from = "void plain", to = "}", marks = { "a * b + c" } }
    end,
    ask = lab.ask.choice {
      prompt = tr "What do you expect it to give, if nvcc is given no options?",
      {
        tr "{separate}, because it rounds twice",
        why = tr "That is what the source seems to say, but nvcc takes the faster way.",
        fair_guess = true,
      },
      { tr "{fused:power}, because it rounds once", right = true },
      {
        tr "Either, because it varies from run to run",
        why = tr "The choice is made when the kernel is compiled, so every run gives the same.",
      },
    },
    explain = {
      tr [[
        The kernel gives {fused:power}, because nvcc fuses by default. It writes **PTX**, a list
        of instructions for a GPU. Here `fma` is the operation, `.rn` means round to nearest, and
        `.f32` means fp32. The result goes in `%f4`, and the other three are a, b and c.]],
      tr [[
        The option `-fmad=false` tells nvcc not to fuse. The source is the same, but now there are
        two instructions, two roundings, and another result.]],
    },
    reveal = function(v)
      return pictures.build(builds.for_gpu("plain", v.stage == 1))
    end,
  },

  lab.step {
    name = "say-what-you-mean",
    title = tr "Say what you mean",
    inputs = {
      written = lab.choice {
        { "plain", "a*b+c" },
        { "separate", "__fmul_rn" },
        { "fused", "fmaf" },
        label = tr "written as",
      },
      forbid = lab.toggle { true, label = "-fmad=false" },
    },
    values = function(v)
      return { build = builds.for_gpu(v.written, not v.forbid), fused = builds.example().fused }
    end,
    text = tr [[
      An option covers a whole file, and it is easy to forget. The source can choose for itself.
      In CUDA, `__fmul_rn(a, b)` is a multiplication that is never fused. The standard C function
      `fmaf(a, b, c)` asks for an FMA.]],
    view = function(v)
      return pictures.build(v.build)
    end,
    ask = lab.ask.goal {
      prompt = tr "Leave `-fmad=false` on, and still get {fused:power}.",
      reached = function(v)
        return v.forbid and v.build.result:equals(v.fused)
      end,
      solution = { written = "fused", forbid = true },
      mistakes = {
        {
          when = function(v)
            return not v.forbid
          end,
          why = tr "The option is off now. Turn it on again to reach the goal.",
        },
      },
      why = tr "Written like that, the product is rounded before c is added.",
      hints = { tr "The option stops the compiler from choosing an FMA, but you can ask for one." },
    },
    explain = tr [[
      The function `fmaf` rounds once, with or without the option. Try the other settings too: only
      the plain `a*b+c` changes its result when the option changes.]],
  },

  lab.step {
    name = "when-fusing-hurts",
    title = tr "When fusing hurts",
    values = function(v)
      local dot, run = right_angle.dot(v.kernel)
      return { dot = dot, run = run, x = right_angle.X, y = right_angle.Y }
    end,
    text = tr [[
      A **dot product** multiplies two lists item by item, and adds the products: (2, 3) and (5, 7)
      give 2 × 5 + 3 × 7 = 31. For (x, y) and (−y, x) it should be exactly 0. This kernel gets
      x = {x} and y = {y}. A `float2` is a struct of two floats.]],
    view = pictures.right_angle,
    ask = lab.ask.kernel {
      prompt = tr "Which change makes the result exactly 0?",
      problem = "right-angle",
      candidates = {
        {
          tr "Add `#pragma nv_exec_check_disable`",
          kernel = "right_angle_pragma.cu",
          why = tr "That only turns off a check on calls to CPU code. The compiler still fuses.",
        },
        {
          tr "Put each product in a variable first",
          kernel = "right_angle_steps.cu",
          why = tr "The compiler fuses across statements too.",
        },
        {
          tr "Work out each product with `__fmul_rn`",
          kernel = "right_angle_rounded.cu",
          right = true,
        },
      },
      hints = { tr "An FMA keeps one product exact, while the other product is rounded." },
    },
    explain = tr [[
      The two products now cancel exactly, because both are treated alike. Before, one product was
      rounded, while the other stayed exact inside an FMA. The result was the difference between
      them.]],
  },

  lab.step {
    name = "and-on-a-cpu",
    title = tr "And on a CPU?",
    inputs = {
      contract = lab.choice { "off", "fast", label = "-ffp-contract" },
      march = lab.choice { "x86-64", "x86-64-v3", label = "-march" },
    },
    values = function(v)
      return { build = builds.for_cpu(v.march, v.contract), fused = builds.example().fused }
    end,
    text = tr [[
      The C compiler gcc has two options that matter here. `-ffp-contract` says whether it may fuse.
      `-march` says which instructions it may use: `x86-64` has only those of the first 64-bit PCs,
      and `x86-64-v3` adds newer ones.]],
    view = function(v)
      return pictures.build(v.build)
    end,
    ask = lab.ask.goal {
      prompt = tr "Set the options so that the CPU gives {fused:power}, as the GPU does.",
      reached = function(v)
        return v.build.fuses
      end,
      solution = { contract = "fast", march = "x86-64-v3" },
      mistakes = {
        {
          when = function(v)
            return v.contract == "fast"
          end,
          why = tr "Now gcc may fuse, but plain `x86-64` has no FMA instruction.",
        },
      },
      why = tr "With contraction off, gcc may not fuse.",
      hints = { tr "The compiler needs permission to fuse, and an instruction to do it with." },
    },
    explain = tr [[
      The CPU needs both settings to fuse. But `fast` is gcc's default, unless you ask for strict C
      with an option such as `-std=c11`. So a program's results can change when you only add
      `-march=native`, which allows every instruction of your own CPU.]],
  },

  lab.step {
    name = "fast-math",
    title = tr "Fast math",
    values = function()
      return { term = builds.TERM, count = builds.COUNT }
    end,
    text = tr [[
      **Fast math**, the gcc option `-ffast-math`, lets the compiler use any algebra that is true
      on paper. For example, it may turn `(a + b) - a` into `b`. Without that option, a GPU and a
      CPU agree on Kahan's sum of {count:,} terms of {term}. Remember its lines `t = sum + y` and
      `lost = y - (t - sum)`.]],
    view = function()
      return pictures.kahan_builds(1)
    end,
    ask = lab.ask.choice {
      prompt = tr "What does `-ffast-math` do to the CPU's sum?",
      {
        tr "It leaves it the same",
        why = tr "Put `sum + y` in place of `t`. What is `lost` on paper?",
      },
      { tr "It makes it less accurate", right = true },
      {
        tr "It makes it more accurate",
        why = tr "The option is meant for speed, and promises nothing about accuracy.",
      },
    },
    explain = tr [[
      The sum becomes less accurate. On paper `lost` is always 0, so gcc deletes it. It may then
      split the naive sum that is left into several, to go faster. You may read that this option
      makes a CPU match a GPU, but it only lets the compiler choose any order.]],
    reveal = function()
      return pictures.kahan_builds(#builds.OF_KAHAN)
    end,
  },

  lab.step {
    name = "division-and-exp",
    title = tr "Division and exp",
    values = function()
      return { points = functions.POINTS, reach = functions.REACH }
    end,
    text = tr [[
      A correctly rounded result is within half a ULP of the true value, so machines that give it
      all agree. IEEE 754 requires this of the basic operations of arithmetic. For other functions
      it only recommends it.

      C's `expf(x)` is eˣ, where e is about 2.718. CUDA also has a quicker version, `__expf(x)`.
      Three kernels try these lines on {points} values of x, up to {reach}.]],
    view = pictures.function_calls,
    ask = lab.ask.choice {
      prompt = tr "With nvcc's default options, which are correctly rounded?",
      {
        tr "All three",
        why = tr "IEEE 754 requires it of + − × ÷, square root and FMA, but not of exp.",
      },
      { tr "All except `__expf`", why = tr "Even `expf` is allowed a slightly larger error." },
      { tr "Only the division", right = true },
      { tr "None of them", why = tr "By default, a GPU divides exactly as a CPU does." },
    },
    explain = {
      tr [[
        Only the division is correctly rounded, as + − ×, square root and FMA are. NVIDIA lists an
        error of up to 2 ULPs for `expf`. Each maths library has its own method, so a CPU and a GPU
        may give different bits.]],
      tr [[
        The quick `__expf` is less accurate, and its error grows with the size of x. The nvcc option
        `--use_fast_math` puts it in place of every `expf`.]],
    },
    reveal = pictures.function_errors,
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    text = tr [[
      Let the compiler fuse, because that is usually faster and more accurate. Where the
      roundings matter, choose them in the source, as below. In C, `volatile` forces the product
      to be stored as a `float`. Do not use fast math on code that measures its own error, as
      Kahan's sum does.

      Suppose that your CPU and your GPU differ in the last bits.]],
    view = pictures.controls,
    ask = lab.ask.choice {
      prompt = tr "How do you find out whether fusing is the cause?",
      { tr "Turn fusing off on both, and compare again", right = true },
      {
        tr "Turn fast math on for both, and compare again",
        why = tr "That lets both compilers change more, so it adds causes.",
      },
      {
        tr "Change `float` to `double` on both, and compare again",
        why = tr "Doubles are fused too. The difference only becomes smaller.",
      },
    },
    explain = tr [[
      Turning fusing off on both sides removes just that one cause. If the bits then match, fusing
      made the difference, and neither machine was wrong. If they do not, look next at the order of
      the sums, and at functions such as `expf`.]],
  },

  recap = {
    tr "To multiply floats, multiply the significands, add the exponents, and round once.",
    tr "An FMA works out a × b + c with one rounding, where separate instructions make two.",
    tr "The compiler may choose either way, unless the source or an option decides.",
    tr "Fast math lets a compiler regroup sums and delete corrections such as Kahan's.",
    tr "Basic arithmetic is correctly rounded, but functions such as exp differ between libraries.",
  },
  terms = {
    [tr "product"] = tr "The result of a multiplication.",
    FMA = tr "Fused multiply-add: one instruction that works out a × b + c, and rounds only once.",
    [tr "contraction"] = tr "The merging of a multiplication and an addition into an FMA, by a compiler. It is also called fusing, or fusion.",
    nvcc = tr "NVIDIA's compiler for CUDA programs.",
    PTX = tr "The assembly language that nvcc writes: a list of instructions, which is later translated for each kind of GPU.",
    [tr "dot product"] = tr "The result of multiplying two lists item by item, and adding the products. It is also called the inner, or scalar, product.",
    [tr "fast math"] = tr "Compiler options that give up some rules of IEEE 754 for speed, such as `-ffast-math` in gcc and `--use_fast_math` in nvcc.",
  },
  sources = {
    sources.IEEE_754,
    sources.CUDA_FLOATS,
    tr "The manual page `fma(3)`, for an FMA in C.",
  },
}
