local dots = require "tensor-cores.dots"
local lab = require "fplab"
local pictures = require "tensor-cores.pictures"

local tr = lab.translate

return lab.lesson {
  title = tr "Mixed precision and tensor cores",
  goal = tr "See why one matrix product gives different bits on different GPUs and libraries.",
  minutes = 17,

  lab.step {
    name = "three-gpus",
    title = tr "Three GPUs",
    values = function()
      local v = dots.lopsided(3)
      v.results = dots.on_each_gpu(v.a, v.b)
      return v
    end,
    text = {
      tr [[
        Most of a neural network's work is dot products: multiply two lists item by item, and add
        the products. Most recent NVIDIA GPUs have **tensor cores**, circuits that do only this,
        very quickly.

        In our example, the first product is 1. Each of {others} more is {share} of an fp32 ULP
        of 1. On paper the sum is {wanted} ULPs above 1. An ordinary fp32 loop rounds each
        {share} up to a whole ULP, so it ends {others} ULPs above 1.]],
      tr [[
        IEEE 754 fixes the result of one addition, but not how a dot product is added up. We give
        the same numbers, in the same order, to the tensor cores of three NVIDIA GPUs: the V100
        (2017), the A100 (2020) and the H100 (2022).]],
    },
    view = pictures.rivals,
    ask = lab.ask.choice {
      prompt = tr "What do the three GPUs give?",
      {
        tr "All give the fp32 that is nearest to the exact sum",
        why = tr "That is promised for one addition, but not for a sum of many products.",
      },
      { tr "Three different sums", right = true },
      {
        tr "All give the same sum, with a small error",
        why = tr "They have one maker, but each generation adds in its own way.",
      },
    },
    explain = tr [[
      The three GPUs give three different sums, and none of them is faulty. NVIDIA's manual does not
      say in which order a tensor core adds, or how it rounds. Researchers have measured that, and
      fplab imitates each GPU by the rules that they found.]],
    notes = tr "Take a vote first. With a GPU present, the last row is a real run.",
  },

  lab.step {
    name = "a-tile-at-a-time",
    title = tr "A tile at a time",
    inputs = { size = lab.integer { 4, min = 3, max = 6, label = tr "size" }, at = lab.state(6) },
    values = function(v)
      return { products = v.size * v.size * v.size, entries = v.size * v.size }
    end,
    text = tr [[
      A **matrix** is a table of numbers. In the **matrix product** A × B, each entry is the dot
      product of a row of A and a column of B. A tensor core works out A × B + C for small matrices,
      called **tiles**. The marked entry of D takes {size} multiplications.]],
    keys = { lab.key { "n", tr "next entry", input = "at" } },
    view = pictures.tiles,
    ask = lab.ask.number {
      prompt = tr "How many multiplications does all of D take?",
      answer = "products",
      mistakes = {
        size = tr "That makes one entry, and D has {entries} entries.",
        entries = tr "That is the number of entries. Each of them needs {size} multiplications.",
      },
      hints = { tr "Count the entries of D, and the products in each." },
    },
    explain = tr [[
      D has {entries} entries, so it takes {entries} × {size} = {products} multiplications. Real
      tiles are larger, and one instruction does them all. The inputs are fp16 and the sums are
      fp32, which is called **mixed precision**. The product of two fp16 numbers fits in fp32
      exactly, so all the error comes from adding.]],
  },

  lab.step {
    name = "the-accumulator",
    title = tr "The accumulator",
    inputs = {
      product = lab.number { "1", format = "fp16", label = tr "product" },
      n = lab.integer { 4096, min = 32, max = 1000000, times = 2 },
    },
    values = function(v)
      return {
        exact = v.product:exact() * v.n,
        narrow = dots.accumulate(v.product, v.n, "fp16"),
        single = dots.accumulate(v.product, v.n, "fp32"),
      }
    end,
    text = tr [[
      Why are the sums kept in fp32? To see that, use an ordinary loop, and not a tensor core. It
      adds {n:,} equal products to an accumulator, one at a time, and rounds after each.

      For example, with 8 binary digits a sum of ones would stall at 2⁸ = 256, because one ULP
      there is 2.]],
    view = pictures.accumulators,
    ask = lab.ask.number {
      prompt = tr "Where does the loop end with an fp16 accumulator?",
      answer = "narrow",
      mistakes = {
        {
          when = function(v, given)
            return given:equals(v.exact)
          end,
          why = tr "That is the exact sum. But as the sum grows, so does the gap between its floats.",
        },
      },
      hints = { tr "The sum stalls where its ULP is at least twice as large as a product." },
    },
    explain = tr [[
      This loop ends at {narrow:exact} in fp16, and at {single:exact} in fp32. An input is rounded
      once, but the sum is rounded again and again. A tensor core adds several products before each
      rounding, so its sums can differ from these, and can stall later.]],
    reveal = pictures.running_sums,
    notes = tr "This is the stall of lesson 10, in a smaller format. Try a product of 0.1, and a larger n.",
  },

  lab.step {
    name = "the-size-of-a-tile",
    title = tr "The size of a tile",
    inputs = { seed = lab.integer { 1, min = 1, max = 999, label = tr "random data number" } },
    values = function(v)
      return dots.tilings(v.seed)
    end,
    text = tr [[
      A library cuts a long dot product into tiles, adds up each tile, and then adds those sums. For
      example, tiles of 2 turn a + b + c + d into (a + b) + (c + d). The library picks the size that
      is fastest on your GPU. Here are five sizes, all added in ordinary fp32.]],
    view = pictures.tilings,
    ask = lab.ask.choice {
      prompt = tr "How many different results should you expect?",
      { tr "Usually three or more", right = true },
      { tr "Always one", why = tr "The products are the same, but the brackets around them move." },
      {
        tr "Never more than two",
        why = tr "Each size has its own partial sums, and its own errors.",
      },
    },
    explain = function(v)
      return lab.plural(
        v.distinct,
        [[
          On this data, the five sizes happen to give {distinct} result, which is rare. A tile size
          is a grouping, and the grouping usually changes a sum.]],
        [[
          On this data, the five sizes give {distinct} different results. A tile size is a grouping,
          and the grouping changes a sum. This is one reason why two libraries, or two versions of
          one library, give different bits. Try other data: no size is always the most accurate.]]
      )
    end,
  },

  lab.step {
    name = "a-different-formula",
    title = tr "A different formula",
    inputs = {
      f = lab.number { "0.1", format = "fp16" },
      g = lab.number { "0.7", format = "fp16" },
      h = lab.number { "0.3", format = "fp16" },
    },
    values = dots.convolve,
    text = {
      tr [[
        A library may change the formula too. A **convolution** slides a few weights along the data,
        and takes a dot product at each place. Here the data d0 to d3 are {data}. With weights of 1,
        1 and 1, the results would be 3 + 100 + 7 and 100 + 7 + 2.]],
      tr [[
        **Winograd's method** is equal on paper, but it needs fewer products. Its sums of weights
        are worked out only once, however long the data are. Here both methods run in fp16, and
        their results need not agree.]],
    },
    view = pictures.convolution,
    ask = lab.ask.goal {
      prompt = tr "Find three weights, none of them zero, for which the methods agree.",
      reached = function(v)
        return v.finite and v.agree and not (v.f:is_zero() or v.g:is_zero() or v.h:is_zero())
      end,
      solution = { f = "1", g = "2", h = "1" },
      mistakes = {
        {
          when = function(v)
            return not v.finite
          end,
          why = tr "A result is not finite in fp16. Choose smaller weights.",
        },
        {
          when = function(v)
            return v.agree
          end,
          why = tr "They agree, but one weight is stored as zero.",
        },
      },
      why = tr "The two methods still round to different results.",
      hints = { tr "They must agree if nothing is rounded.", tr "Try small whole numbers." },
    },
    explain = tr [[
      With these weights the methods agree. Neither is wrong, because only their roundings differ.
      Libraries such as NVIDIA's cuDNN choose a method to suit the GPU and the size of the data. So
      the same call can give different bits on another machine.]],
  },

  lab.step {
    name = "inside-a-tensor-core",
    title = tr "Inside a tensor core",
    inputs = {
      model = lab.choice { label = tr "GPU", table.unpack(dots.MODELS) },
      quarters = lab.integer { 3, min = 1, max = 7, label = tr "quarter ULPs in a small product" },
    },
    values = function(v)
      local values = dots.lopsided(v.quarters)
      values.cut, values.sum = dots.CUTS[v.model], lab.tensor_dot(values.a, values.b, "0", v.model)
      values.got = dots.ulps_above_one(values.sum)
      return values
    end,
    text = {
      tr [[
        Now back to our first sum. The {model} takes {cut.group} products at a time, together
        with the sum so far. It aligns them with the largest, and **truncates** each: it cuts off
        everything after {cut.places} places, with no sticky bit. Then it adds them, and
        truncates the total to fp32.]],
      tr [[
        One ULP of 1 is in place 23. So three quarters of a ULP is a 1 in place 24 and a 1 in place
        25. The V100 keeps 23 places, so it cuts off both, and adds nothing at all.]],
    },
    view = pictures.cut,
    ask = lab.ask.goal {
      prompt = tr "Make a small product one quarter ULP, and find the GPU that counts it.",
      reached = function(v)
        return v.quarters == 1 and not v.got:is_zero()
      end,
      solution = { model = "H100", quarters = 1 },
      mistakes = {
        {
          when = function(v)
            return v.quarters == 1
          end,
          why = tr "The {model} cuts off place 25, so it adds only zeros. Try another GPU.",
        },
      },
      why = tr "The small product is not one quarter ULP yet.",
      hints = { tr "A quarter of a ULP is a 1 in place 25. Which GPU keeps that place?" },
    },
    explain = tr [[
      Only the H100 counts a quarter of a ULP. Each of these GPUs keeps one more place than the one
      before, and takes twice as many products at a time. All three cut toward zero, so with
      positive products their errors never cancel.]],
  },

  lab.step {
    name = "are-tiny-inputs-flushed",
    title = tr "Are tiny inputs flushed?",
    inputs = {
      a = lab.number { "0x1p-20", format = "fp16" },
      b = lab.number { "1024", format = "fp16" },
    },
    values = dots.one_product,
    text = function(v)
      if v.a:class() == "subnormal" then
        return tr [[
          In fp16, this a is stored as the subnormal {a:power}. Hardware that flushes subnormals to
          zero would treat it as 0. NVIDIA's manual does not say what a tensor core does, so we try
          a dot product of one term.]]
      end
      return tr [[
        In fp16, this a is stored as {a:exact}, which is not a subnormal. To test for flushing to
        zero, choose an a between 1e-7 and 6e-5.]]
    end,
    view = pictures.one_product,
    ask = lab.ask.choice {
      prompt = tr "What do these GPUs do with a subnormal input?",
      {
        tr "All of them flush it",
        why = tr "That is sometimes said, but measurements show otherwise.",
        fair_guess = true,
      },
      {
        tr "Only the oldest flushes it",
        why = tr "Even the first tensor cores, in the V100, keep it.",
        fair_guess = true,
      },
      { tr "All of them keep it", right = true },
    },
    explain = tr [[
      All three GPUs keep subnormal inputs, although you may read that they flush them. Tiny values
      can still vanish earlier, when they are rounded to fp16. For example, an a of `1e-8` is stored
      as zero before the tensor core sees it.]],
  },

  lab.step {
    name = "living-with-it",
    title = tr "In real code",
    inputs = { seed = lab.integer { 1, min = 1, max = 999, label = tr "random data number" } },
    values = function(v)
      return dots.drift(v.seed)
    end,
    text = tr [[
      Our first sum was made to be difficult. But the imitated V100 and H100 also disagree on
      {differ} of these {trials} random dot products. Suppose that a test compares with bits that
      were saved on a V100, and fails on an H100.]],
    view = pictures.drift,
    ask = lab.ask.choice {
      prompt = tr "How should you repair the test?",
      { tr "Compare with an fp64 result, and allow a tolerance", right = true },
      {
        tr "Save the H100's bits in place of the old ones",
        why = tr "The test would fail again on the next GPU or library.",
      },
      {
        tr "Allow one ULP either way",
        why = tr "The picture shows results that are further apart.",
      },
    },
    explain = tr [[
      Compare with an fp64 result, because every correct GPU comes close to that. Expect the same
      bits only from the same GPU, library and matrix sizes. The next lesson shows how to choose
      the tolerance.]],
  },

  recap = {
    tr "A tensor core multiplies small matrices of narrow numbers, and usually keeps the sums in fp32.",
    tr "Each generation of tensor core truncates and groups its products in its own way.",
    tr "A library's choice of tile size and formula also changes the roundings.",
    tr "So test a matrix product against a more precise result with a tolerance, and not against saved bits.",
  },
  terms = {
    [tr "matrix"] = tr "A table of numbers, in rows and columns. The plural is matrices.",
    [tr "matrix product"] = tr "The matrix whose entries are the dot products of one matrix's rows with another's columns. It is also called matmul, or GEMM.",
    [tr "tile"] = tr "A small piece of a matrix, which is worked on as a whole.",
    [tr "mixed precision"] = tr "Using a narrow format, such as fp16, for the inputs, and a wider one for their sums.",
    [tr "convolution"] = tr "Sliding a short list of weights along data, with a dot product at each place. The weights are also called a filter.",
    [tr "Winograd's method"] = tr "A way to work out a convolution with fewer multiplications and more additions.",
  },
  sources = {
    tr "NVIDIA, *Parallel Thread Execution ISA*, mma, Precision and rounding. https://docs.nvidia.com/cuda/parallel-thread-execution",
    tr "Khattak and Mikaitis, *Accurate Models of NVIDIA Tensor Cores*, 2025. https://arxiv.org/html/2512.07004v2",
  },
}
