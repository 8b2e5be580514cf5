local by_hand = require "lib.by_hand"
local gradients = require "ml-formats.gradients"
local lab = require "fplab"
local pictures = require "ml-formats.pictures"
local sources = require "lib.sources"

local tr = lab.translate

local FP32, FP16, BF16 = lab.formats "fp32", lab.formats "fp16", lab.formats "bf16"
local E4M3 = lab.formats "e4m3"

return lab.lesson {
  title = tr "The formats of machine learning",
  goal = tr "Trade large numbers against many digits, in formats from 64 bits down to four.",
  minutes = 17,

  lab.step {
    name = "sixteen-bits-twice",
    title = tr "Sixteen bits, twice",
    values = function()
      local count = 256
      return { side = 512, count = count, max = FP16.max, gap = lab.float(count, "bf16"):ulp() }
    end,
    text = tr [[
      In machine learning, a program called a **neural network** learns from examples. It keeps
      what it learns in billions of floats, so smaller floats save much memory and time.

      Here are two formats of 16 bits. The largest fp16 is {max:,}. **bf16** moves three bits from
      the fraction to the exponent, so it reaches about 3e38. But with 7 fraction bits, its ULP at
      128 = 2⁷ is already 2⁷⁻⁷ = 1.]],
    view = pictures.fields { { "fp16", "fp16" }, { "bf16", "bf16" } },
    ask = lab.ask.choice {
      prompt = tr "Which format gets both {side} × {side} and {count} + 1 right?",
      { "fp16", why = tr "It gets the sum right. But is {side} × {side} below {max:,}?" },
      { "bf16", why = tr "It gets the product right. But what is its ULP at {count}?" },
      {
        tr "Both",
        why = tr "Compare the product with {max:,}, and find the ULP of bf16 at {count}.",
      },
      { tr "Neither", right = true },
    },
    explain = tr [[
      Neither format gets both right. Exponent bits give **range**, which is how large and how
      small a number can be, and the product overflows in fp16. Fraction bits give **precision**,
      which is how many digits are kept. In bf16 one ULP at {count} is {gap}, so the sum is
      rounded.]],
    reveal = function(v)
      return pictures.product_and_sum(v.side, v.count)
    end,
    notes = tr "Ask who has seen a training run turn into NaN. This lesson shows one cause.",
  },

  lab.step {
    name = "share-out-the-bits",
    title = tr "Share out the bits",
    inputs = { exponent = lab.integer { 4, min = 2, max = 11, label = tr "exponent bits" } },
    values = function(v)
      local name = "ieee:" .. v.exponent .. "," .. FP16.bits - 1 - v.exponent
      local big, odd = lab.float("1e9", name), lab.float("1001", name)
      return {
        name = name,
        big = big,
        odd = odd,
        reaches = big:is_finite(),
        holds = odd:equals(1001),
      }
    end,
    text = tr [[
      Design a format of your own, with 16 bits. It must store 1,000,000,000 without overflowing,
      and it must hold 1001 exactly. <screen>Press tab, and then ↑ or ↓, to move a bit from one
      field to the other.</screen>]],
    view = function(v)
      return pictures.own_format(v.name, v.big, v.odd)
    end,
    ask = lab.ask.goal {
      prompt = tr "Find the number of exponent bits that meets both needs.",
      reached = function(v)
        return v.reaches and v.holds
      end,
      solution = { exponent = 6 },
      mistakes = {
        {
          when = function(v)
            return v.reaches
          end,
          why = tr "The range is enough, but now the fraction is too short for 1001.",
        },
      },
      why = tr "The range is too small, so 1,000,000,000 overflows.",
      hints = { tr "One more exponent bit roughly squares the largest value." },
    },
    explain = tr [[
      Only {exponent} exponent bits meet both needs. Each bit that moves to the exponent roughly
      squares the largest value, and only doubles the gaps. So range is cheap, and that is why
      bf16 has so much of it.]],
  },

  lab.step {
    name = "the-family",
    title = tr "The family",
    on_worksheet = true,
    text = {
      tr [[
        Here are the formats of this lesson, from the longest to the shortest. You can think of
        **bf16** as fp32 with its last 16 bits cut off, so the two have almost the same range.]],
      tr [[
        **tf32** has the exponent of fp32 and the fraction of fp16. NVIDIA's GPUs can use it
        inside a multiplication of fp32 matrices (tables of numbers), to save time.]],
      tr [[
        The smallest formats are named after their fields: **e4m3** has 4 exponent bits and 3
        fraction bits. The m is for mantissa, a word that is used both for the significand and, as
        here, for the fraction. e4m3 and **e5m2** have eight bits, and are the two kinds of
        **FP8**.]],
      tr [[
        Finally, **e2m1** has just four bits, and is called **FP4**. The next lesson shows how so
        few bits can be of any use.]],
    },
    view = function(v)
      return pictures.family(({ 4, 3, 7, 8 })[v.stage])
    end,
  },

  lab.step {
    name = "read-an-e4m3",
    title = tr "Read an e4m3",
    values = function()
      return by_hand.parts(lab.float("-22", "e4m3"))
    end,
    text = tr [[
      You read these formats with the rules that you know, and the bias of e4m3 is 2³ − 1 =
      {bias}. There is one exception, which a later step explains: e4m3 and e2m1 use an exponent
      field of all ones for numbers too.]],
    view = function(v)
      local example = by_hand.reading(lab.float("0.625", "e4m3"))
      return lab.view.stack { example, lab.view.bits { v.x, hide = true }, gap = 1 }
    end,
    ask = lab.ask.number {
      prompt = tr "What number is the e4m3 `{x:binary}`?",
      answer = "x",
      mistakes = { size = tr "The size is right. Now look at the sign bit." },
      hints = {
        tr "The exponent is {stored} − {bias} = {exponent}, and the significand is {significand_bits}.",
      },
    },
    explain = tr "These bits mean -{significand_bits} × {power}, which is {x}.",
    reveal = function(v)
      return by_hand.reading(v.x)
    end,
  },

  lab.step {
    name = "from-64-bits-to-4",
    title = tr "How many digits?",
    values = function()
      local per_bit = math.log(2, 10)
      return {
        per_bit = per_bit,
        fp32 = FP32,
        fp16 = FP16,
        digits = lab.exact(lab.show(BF16.digits, "2")),
        no_hidden = BF16.fraction_bits * per_bit,
        in_bits = BF16.fraction_bits + 1,
      }
    end,
    text = tr [[
      One binary digit is worth {per_bit:3} decimal digits. For example, fp32 has 23 fraction bits
      and the hidden bit, so it keeps 24 × {per_bit:3} ≈ {fp32.digits:2} decimal digits.]],
    view = pictures.digits "bf16",
    ask = lab.ask.number {
      prompt = tr "How many decimal digits does bf16 keep? Give one place after the point.",
      answer = "digits",
      within = 0.02,
      mistakes = {
        in_bits = tr "That counts binary digits. Each is worth {per_bit:3} decimal digits.",
        {
          when = function(v, given)
            return math.abs(given:tonumber() - v.no_hidden) < 0.05
          end,
          why = tr "That counts only the fraction. The hidden bit is a digit too.",
        },
      },
      hints = { tr "Count its fraction bits, add the hidden bit, and multiply by {per_bit:3}." },
    },
    explain = tr [[
      bf16 keeps only {in_bits} × {per_bit:3} ≈ {digits} decimal digits, and fp16 keeps about
      {fp16.digits:2}. The FP8 formats keep about one.]],
    reveal = pictures.digits(),
  },

  lab.step {
    name = "a-tenth-in-eight-bits",
    title = tr "A tenth in eight bits",
    values = function()
      local v = {}
      for _, name in ipairs { "fp16", "e5m2", "e4m3" } do
        local stored = lab.float("0.1", name)
        v[name] = { stored = stored, error = stored:relative_error() }
      end
      return v
    end,
    text = tr [[
      No binary format holds 0.1 exactly. In fp16 it becomes {fp16.stored:exact}, so the relative
      error is {fp16.error:percent}. The error in tf32 is the same, although it has more exponent
      bits.]],
    view = lab.view.formats { "0.1", formats = { "fp32", "tf32", "fp16", "bf16" } },
    ask = lab.ask.choice {
      prompt = tr "Guess from their fields: which FP8 format comes nearer to 0.1?",
      {
        "e5m2",
        why = tr "Its extra exponent bit gives more range, but 0.1 is within the range of both.",
      },
      { "e4m3", right = true },
      {
        tr "They are equally near",
        why = tr "Their fractions have different lengths, so their gaps differ.",
      },
    },
    explain = tr [[
      e4m3 comes nearer, because it has one more fraction bit. It is {e4m3.error:percent} off, and
      e5m2 is {e5m2.error:percent} off. Among normal numbers, only the fraction affects the error.
      For e2m1, 0.1 is too small, and becomes zero.]],
    reveal = lab.view.formats {
      "0.1",
      formats = { "fp32", "tf32", "fp16", "bf16", "e4m3", "e5m2", "e2m1" },
    },
    play = "0.1",
  },

  lab.step {
    name = "too-large",
    title = tr "Too large",
    values = function()
      local x = lab.float("500", "fp64")
      return { x = x, max = E4M3.max, wide = x:to "e5m2" }
    end,
    text = tr [[
      In fp16, 70,000 overflows to inf. A conversion can also be told to **saturate**, which means
      to give the largest finite value instead: 65,504.

      e4m3 has so few patterns that it has no inf. An exponent field of all ones holds normal
      numbers, up to the {max} shown here. The one pattern after that is NaN.]],
    view = lab.view.bits { E4M3.max, brief = true },
    ask = lab.ask.choice {
      prompt = tr "What does {x} become in e4m3, without saturating and with it?",
      { tr "NaN, and {max}", right = true },
      { tr "inf, and {max}", why = tr "e4m3 has no pattern for inf." },
      { tr "{wide}, and {max}", why = tr "{wide} would need an exponent that e4m3 does not have." },
      { tr "0, and {max}", why = tr "Floats do not wrap around, as unsigned integers do." },
    },
    explain = tr [[
      Without saturating, {x} becomes NaN, which is easy to notice. With it, {x} becomes {max},
      which looks like an ordinary result. NVIDIA's GPUs saturate when they convert to FP8, but
      some libraries do not. e2m1 has neither inf nor NaN, so it always saturates.]],
    reveal = function(v)
      return pictures.overflows(v.x)
    end,
  },

  lab.step {
    name = "three-ways-to-overflow",
    title = tr "Three ways to overflow",
    inputs = { x = lab.number { "460", format = "fp64" } },
    values = function(v)
      local in_range = v.x:to("fp16"):is_finite()
      return {
        in_range = in_range,
        wide = v.x:to "e5m2",
        narrow = v.x:to "e4m3",
        tiny = in_range and v.x:to "e2m1",
      }
    end,
    text = tr [[
      A number is rounded first, and overflows only if the rounded value is too large. For
      example, 460 is above the largest e4m3, but it rounds down to 448, so it does not
      overflow.]],
    view = function(v)
      return pictures.overflows(v.x)
    end,
    ask = lab.ask.goal {
      prompt = tr "Type an x that overflows in all of these formats except fp16.",
      reached = function(v)
        return v.in_range and v.wide:flags().overflow
      end,
      solution = { x = "62000" },
      mistakes = {
        {
          when = function(v)
            return v.x:is_finite() and not v.in_range
          end,
          why = tr "That x overflows in fp16 too. Try a smaller size.",
        },
      },
      why = tr "In e5m2 that x becomes {wide}, which is no overflow.",
      hints = { tr "Look between the largest values of e5m2 and fp16, nearer to the second." },
    },
    explain = tr [[
      Without saturating, the same number becomes {wide} in e5m2, {narrow} in e4m3 and {tiny} in
      e2m1. The last is the most dangerous, because nothing shows that it is wrong.]],
  },

  lab.step {
    name = "flush-to-zero",
    title = tr "Flush to zero",
    values = function()
      local a, b = lab.float "2e-38", lab.float "1.5e-38"
      return { a = a, b = b, kept = a - b, inverse = 1 / (a - b), least = FP32.min_normal }
    end,
    text = tr [[
      At the small end of the range, fp32 numbers below about {least:3} are subnormal. Some
      hardware saves work by treating every subnormal as zero, which is called **flush to zero**.

      For example, a = {a} and b = {b} are normal, so they are left alone. But a − b is about
      {kept:1}, which is subnormal, as its exponent field shows.]],
    view = function(v)
      return lab.view.bits { v.kept, hide = true }
    end,
    ask = lab.ask.choice {
      prompt = tr "With flush to zero, what does `if (a != b) y = 1 / (a - b);` do?",
      {
        tr "It sets y to about {inverse:1}",
        why = tr "That needs a − b to be kept, but it is subnormal.",
      },
      { tr "It skips the division", why = tr "a and b are normal, so they stay unequal." },
      { tr "It divides by zero", right = true },
    },
    explain = tr [[
      The code divides by zero, in spite of its test. With subnormals, two different floats always
      have a difference that is not zero. Flushing breaks that rule. NVIDIA's GPU compiler flushes
      fp32 only if you ask it to, with `-ftz=true` or `--use_fast_math`.]],
    reveal = function(v)
      return pictures.flushing(v.a, v.b)
    end,
  },

  lab.step {
    name = "move-the-numbers",
    title = tr "Move the numbers",
    inputs = { scale = lab.integer { 1, min = 1, max = 1 << 22, times = 2, label = tr "scale" } },
    values = function(v)
      return { classes = gradients.classes(v.scale) }
    end,
    text = tr [[
      A network learns in many small corrections, which is called **training**. They are worked
      out from numbers called **gradients**, some of which are too small for fp16. We can multiply
      them all by one number, a *scale*. For example, 1e-8 becomes zero in fp16, but 1e-8 × 16
      does not.]],
    view = function(v)
      return gradients.picture(v.scale)
    end,
    ask = lab.ask.goal {
      prompt = tr "Find a scale that makes every gradient a normal fp16 number.",
      reached = function(v)
        return not (v.classes.zero or v.classes.subnormal or v.classes.inf)
      end,
      solution = { scale = 1 << 14 },
      mistakes = {
        {
          when = function(v)
            return v.classes.inf
          end,
          why = tr "Now the largest gradient overflows. Try a smaller scale.",
        },
      },
      why = tr "The smallest gradients are still subnormal or zero. Try a larger scale.",
      hints = { tr "<screen>Press tab, and then ↑ to double the scale.</screen>" },
    },
    explain = tr [[
      With a scale of {scale:,}, every gradient is normal. Training programs work with the scaled
      gradients in fp16, and divide by the scale again in fp32. A network's error is called its
      *loss*, and the gradients come from it, so this is called **loss scaling**. A power of two is
      the best scale, because it changes only the exponent.]],
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    values = function()
      return { allowed = lab.exact "0.01", sample = pictures.sample() }
    end,
    text = tr [[
      To choose a format, check its range first, and then its precision. For a normal number, the
      relative error is at most half of the machine epsilon. For example, fp16 has 10 fraction
      bits, so its error is at most 2⁻¹¹, or about 0.05%.

      You have billions of values to store, such as {sample}.]],
    view = pictures.candidates(),
    ask = lab.ask.choice {
      prompt = tr "Which is the smallest format that keeps each of them within {allowed:percent}?",
      { "e5m2", why = tr "Its error can be far above {allowed:percent}, and 90000 overflows." },
      { "fp16", why = tr "It is precise enough, but 90000 overflows." },
      { "bf16", right = true },
      { "fp32", why = tr "That works, but so does a format of half the size." },
    },
    explain = tr [[
      bf16 is the smallest format with enough range and enough precision. It reaches about as far
      as fp32, while fp16 and FP8 often need a scale. In your own code, also find out whether
      conversions saturate, and whether subnormals are flushed to zero.]],
    reveal = function(v)
      return pictures.stored_sample(v.allowed)
    end,
  },

  recap = {
    tr "Exponent bits give a format its range, and fraction bits give it its precision.",
    tr "bf16 has almost the range of fp32 but keeps only two or three decimal digits, while fp16 keeps more digits and stops at 65,504.",
    tr "In the smallest formats, an overflow may give inf, NaN or the largest finite value.",
    tr "Flush to zero treats subnormals as zero, and multiplying by a scale moves small numbers into range.",
  },
  terms = {
    [tr "neural network"] = tr "A program that learns a great many numbers from examples, and computes its results with them. It is also called a model.",
    [tr "training"] = tr "Adjusting a neural network's numbers in many small steps, so that its results improve.",
    [tr "range"] = tr "How large and how small a format's numbers can be. Its exponent bits decide this. It is also called dynamic range.",
    [tr "precision"] = tr "How many binary or decimal digits a format keeps. Its fraction bits decide this.",
    bf16 = tr "The format with 8 exponent bits and 7 fraction bits. It is also called bfloat16, or brain float.",
    tf32 = tr "TensorFloat-32: a format with the 8 exponent bits of fp32 and the 10 fraction bits of fp16.",
    FP8 = tr "The formats of eight bits, also called float8. e4m3 has more precision, and e5m2 has more range.",
    e4m3 = tr "The FP8 format with 4 exponent bits and 3 fraction bits. It has no inf, and its largest value is 448.",
    e5m2 = tr "The FP8 format with 5 exponent bits and 2 fraction bits. Its largest value is 57,344.",
    FP4 = tr "The format of four bits, also called e2m1. It has no inf and no NaN, and its largest value is 6.",
    [tr "saturate"] = tr "To give the largest finite value when a number overflows, in place of inf or NaN.",
    [tr "flush to zero"] = tr "To treat subnormal (denormal) inputs and results as zero. It is often shortened to FTZ.",
    [tr "gradient"] = tr "How much a network's error changes when one of its numbers changes. Training works out its corrections from it.",
    [tr "loss scaling"] = tr "Multiplying a network's error, called its loss, by a constant, so that the gradients fit a narrow format.",
  },
  sources = {
    tr "NVIDIA, *Transformer Engine*, FP8 Current Scaling. https://nvidia.github.io/TransformerEngine/features/low_precision_training/fp8_current_scaling/fp8_current_scaling.html",
    sources.CUDA_FLOATS,
  },
}
