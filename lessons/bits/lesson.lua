local binary = require "lib.binary"
local by_hand = require "lib.by_hand"
local c_code = require "lib.c_code"
local lab = require "fplab"
local pictures = require "bits.pictures"
local sources = require "lib.sources"

local tr = lab.translate

local FP16, FP32 = lab.formats "fp16", lab.formats "fp32"
local FIRST_LOST = (1 << (FP32.fraction_bits + 1)) + 1

---@param text string
---@return fplab.Float
local function fp16(text)
  return lab.float(text, "fp16")
end

return lab.lesson {
  title = tr "The bits of a float",
  goal = tr "Read and write a float's sign, exponent and fraction by hand.",
  minutes = 18,

  lab.step {
    name = "a-whole-number",
    title = tr "A whole number",
    values = function()
      local x = lab.float(FIRST_LOST, "fp32")
      return { n = FIRST_LOST, x = x, above = x:next(), most = FP32.max }
    end,
    text = tr [[
      A C `float` can hold numbers as large as {most:2}. The number {n:,} is far smaller than
      that, and it has no digits after the point. Make a guess.]],
    view = c_code({ "float x = $n;", 'printf("%.0f\\n", x);' }, { n = FIRST_LOST }),
    ask = lab.ask.number {
      prompt = tr "What does this program print?",
      answer = "x",
      mistakes = {
        n = tr "An `int` would print that, but a `float` has no pattern of bits for this number.",
        above = tr "A `float` can hold that, and it is just as near. But this number goes down.",
      },
      fair_guesses = { "above" },
      hints = {
        tr "The answer is very close to {n}, but not equal to it.",
        tr "The answer is the even number just below {n}.",
      },
    },
    explain = tr [[
      The program prints {x:exact}. A `float`, also called **fp32**, has only 32 bits, so it
      cannot have a pattern for every number. It reaches very large numbers by leaving gaps. The
      dots below are all the floats in this region. This lesson shows where the gaps come from.]],
    reveal = function(v)
      return lab.view.number_line { v.x }
    end,
    notes = tr "Take guesses first. An int of the same size holds this number with no trouble.",
  },

  lab.step {
    name = "binary-fractions",
    title = tr "Fractions in binary",
    values = function()
      local example, x = fp16 "5.25", fp16 "2.625"
      return {
        example = example,
        example_bits = binary.with_point(example),
        x = x,
        x_bits = binary.with_point(x),
      }
    end,
    text = tr [[
      In binary, each place is worth half of the place to its left. After the point (●), the
      places are worth 1/2, 1/4, 1/8 and so on. A small ₂ marks a number as binary.

      To read a binary number, add up the places that hold a 1. For example, {example_bits} is 4 +
      1 + 1/4 = {example}.]],
    view = function(v)
      return pictures.place_values(v.example)
    end,
    ask = lab.ask.number {
      prompt = tr "What is {x_bits} in decimal?",
      answer = "x",
      mistakes = {
        ["2.5"] = tr "That is 2 + 1/2. The last 1 is three places after the point, so it adds 1/8.",
      },
      hints = { tr "The 1s stand in the places that are worth 2, 1/2 and 1/8." },
    },
    explain = tr [[
      {x_bits} is 2 + 1/2 + 1/8 = {x}. To go the other way, subtract the largest power of two that
      fits, and repeat: {x} − 2 leaves 0.625, then 0.625 − 1/2 leaves 0.125, which is 1/8.]],
    reveal = function(v)
      return pictures.place_values(v.x)
    end,
  },

  lab.step {
    name = "scientific-notation-in-binary",
    title = tr "Scientific notation, in binary",
    on_worksheet = true,
    inputs = { x = lab.number { "-4.5", format = "fp16" } },
    text = {
      tr [[
        Scientific notation writes a number as a sign, some digits, and a power of ten. The digits
        are called the **significand**, or the mantissa, and just one of them stands before the
        point. In 4.5 × 10³, the significand is 4.5 and the **exponent** is 3. The table shows x
        and two other numbers.]],
      tr [[
        A computer does the same in binary. First write the number in binary, as in the last
        step. <screen>You can press tab to try another x.</screen>]],
      tr [[
        Now move the point until a single 1 stands before it. Each move to the left adds 1 to the
        exponent, and each move to the right subtracts 1. Because the point moves, this is called
        a floating-point number, or **float**.]],
    },
    view = function(v)
      return pictures.notation(v.x, v.stage)
    end,
  },

  lab.step {
    name = "storing-the-parts",
    title = tr "Storing the three parts",
    on_worksheet = true,
    values = function()
      return by_hand.parts(fp16 "-4.5")
    end,
    text = {
      tr [[
        A float's bits are divided into three groups, called **fields**. A **format** says how
        long each field is. The format **fp16** has 1 sign bit, 5 exponent bits and 10 fraction
        bits. To store {x} in it, first write the number in binary scientific notation.]],
      tr [[
        The first field is the **sign bit**. It is 0 for a positive number, and 1 for a negative
        one. The other two fields give the number's *size*, which is its value without the sign.]],
      tr [[
        The second field holds the exponent. An exponent can be negative, but the field has no
        sign of its own. So we add a fixed number, called the **bias**, and store the sum. The
        bias of fp16 is {bias}.]],
      tr [[
        The last field holds the significand. In binary, the first digit of every significand
        except zero is a 1. Since we know that it is there, we need not store it. It is called the
        **hidden bit**. We store only the digits after the point, which are called the
        **fraction**.]],
    },
    view = function(v)
      return lab.view.stack {
        lab.view.bits { v.x, hide = true },
        by_hand.writing(v.x, v.stage),
        gap = 1,
      }
    end,
  },

  lab.step {
    name = "three-fields",
    title = tr "Flip some bits",
    inputs = { x = lab.number { "-4.5", format = "fp16" } },
    values = function()
      return { target = 9 }
    end,
    text = tr [[
      The lines under the bits show how to read them back. The last line gives the same bits in
      hexadecimal. A float is called *normal* when it follows the rules of this lesson.
      <screen>To flip a bit, click it, or press tab twice and use ← → and enter.</screen>]],
    view = function(v)
      return lab.view.bits { v.x, input = "x", error = false, large = true }
    end,
    ask = lab.ask.goal {
      prompt = tr "Flip bits to turn -4.5 into {target}.",
      reached = function(v)
        return v.x:equals(v.target)
      end,
      solution = { x = "9" },
      mistakes = {
        {
          when = function(v)
            return v.x:equals(-v.target)
          end,
          why = tr "The size is right. Now change the sign.",
        },
        {
          when = function(v)
            return v.x:fields().fraction ~= fp16("9"):fields().fraction
          end,
          why = tr "The fraction was already right. Press `R` to start again.",
        },
      },
      why = tr "The fraction is right. Check the sign bit and the exponent field.",
      hints = {
        tr "The first bit is the sign, and 0 means positive.",
        tr "{target} is twice 4.5. To double a float, add 1 to its exponent field.",
      },
    },
    explain = tr [[
      The number {x} has the same fraction as -4.5. Changing the sign takes one bit, and doubling
      a number only adds 1 to its exponent.]],
    notes = tr "Let the class call out bits to flip. The first exponent bit has the largest effect.",
  },

  lab.step {
    name = "the-bias",
    title = tr "The bias",
    values = function()
      local patterns = 1 << FP32.exponent_bits
      return {
        fp16 = FP16,
        fp32 = FP32,
        bias = FP32.bias,
        half = patterns // 2,
        most = patterns - 1,
      }
    end,
    text = tr [[
      The bias depends on the format. For an exponent field of n bits, it is 2ⁿ⁻¹ − 1. For
      example, fp16 has {fp16.exponent_bits} exponent bits, so its bias is 2⁴ − 1 = {fp16.bias}.]],
    view = pictures.field_sizes { "fp16" },
    ask = lab.ask.number {
      prompt = tr "fp32 has {fp32.exponent_bits} exponent bits. What is its bias?",
      answer = "bias",
      mistakes = {
        half = tr "That is 2ⁿ⁻¹. Remember to subtract 1.",
        most = tr "That is the largest value of the field. The bias is about half of it.",
      },
      hints = { tr "Put n = {fp32.exponent_bits} into 2ⁿ⁻¹ − 1." },
    },
    explain = tr [[
      The bias of fp32 is 2⁷ − 1 = {bias}, so about half of its exponents are negative. C's
      `float` is fp32, and its `double` is **fp64**. An exponent field of all zeros or all ones
      has a special meaning, which the next lesson explains.]],
    reveal = pictures.field_sizes({ "fp16", "fp32", "fp64" }, true),
  },

  lab.step {
    name = "why-a-bias",
    title = tr "Why a bias?",
    inputs = { biased = lab.toggle { true, label = tr "bias" } },
    text = tr [[
      The last column reads each float's bits as one integer. With the bias off <screen>(tab,
      then ↓)</screen>, a negative exponent is stored as an `int` would store it, so that -1 is
      all ones.]],
    view = function(v)
      return pictures.ordered_by_bits(v.biased)
    end,
    ask = lab.ask.choice {
      prompt = tr "What does the bias give us?",
      {
        tr "More exponents fit in the field",
        why = tr "The field has the same number of patterns either way.",
      },
      { tr "A larger positive float is also a larger integer", right = true },
      {
        tr "The significand gains a binary digit",
        why = tr "The hidden bit does that. The bias does not change the fraction.",
      },
    },
    explain = tr [[
      With a bias, a larger positive float is also a larger integer, so floats are easy to
      compare. It also follows that adding 1 to the bits of a positive float gives the next larger
      float.]],
    moments = {
      { tr "Here are the same floats with the bias off.", inputs = { biased = false } },
    },
  },

  lab.step {
    name = "read-one",
    title = tr "Read one",
    values = function()
      return by_hand.parts(fp16 "6.5")
    end,
    text = tr [[
      Reading a float, or **decoding** it, takes four lines. Follow the example, and then do the
      same for the bits in the box.]],
    view = function(v)
      return lab.view.stack {
        by_hand.reading(fp16 "2.5"),
        lab.view.bits { v.x, hide = true },
        gap = 1,
      }
    end,
    ask = lab.ask.number {
      prompt = tr "What number is the fp16 `{x:binary}`?",
      answer = "x",
      hints = {
        tr "The exponent field holds {stored}, so the exponent is {stored} − {bias} = {exponent}.",
        tr "With the hidden 1, the significand is {significand_bits} = {significand}.",
      },
    },
    explain = tr "These bits mean {significand_bits} × {power}, which is {x}.",
    reveal = function(v)
      return by_hand.reading(v.x)
    end,
  },

  lab.step {
    name = "read-a-small-one",
    title = tr "Read a small one",
    values = function()
      local v = by_hand.parts(fp16 "-0.3125")
      v.turned = -v.significand * (1 << -v.exponent)
      return v
    end,
    text = tr [[
      When the exponent field holds less than the bias, the exponent is negative. A negative
      exponent divides: 2⁻¹ is 1/2, 2⁻² is 1/4, and 2⁻³ is 1/8.]],
    view = function(v)
      return lab.view.stack {
        by_hand.reading(fp16 "0.1875"),
        lab.view.bits { v.x, hide = true },
        gap = 1,
      }
    end,
    ask = lab.ask.number {
      prompt = tr "What number is the fp16 `{x:binary}`?",
      answer = "x",
      mistakes = {
        size = tr "The size is right. Now look at the sign bit.",
        turned = tr "The exponent is {stored} − {bias} = {exponent}, so it makes the number smaller.",
      },
      hints = {
        tr "The significand is {significand}, and the power is {power}. You may type a fraction, such as `3/16`.",
      },
    },
    explain = tr "These bits mean -{significand_bits} × {power}, which is {x}.",
    reveal = function(v)
      return by_hand.reading(v.x)
    end,
  },

  lab.step {
    name = "write-one",
    title = tr "Write one",
    values = function()
      return by_hand.parts(fp16 "-0.75")
    end,
    text = tr [[
      Writing a float, or **encoding** it, goes the other way. <screen>Click a bit to flip it, or
      press tab and type 0s and 1s. Press `c` to check your answer.</screen>]],
    view = by_hand.writing(fp16 "0.375"),
    ask = lab.ask.bits {
      prompt = tr "What are the bits of {x} in fp16?",
      answer = "x",
      hints = {
        tr "{size} is 1/2 + 1/4, which is {size_bits} = {significand_bits} × {power}.",
        tr "The exponent field must hold {exponent} + {bias} = {stored}.",
      },
    },
    explain = tr "The number {x} is -{significand_bits} × {power}, and its leading 1 is not stored.",
    reveal = function(v)
      return lab.view.stack { by_hand.writing(v.x), lab.view.bits { v.x, hide = true }, gap = 1 }
    end,
  },

  lab.step {
    name = "most-numbers-do-not-fit",
    title = tr "Most numbers do not fit",
    inputs = {
      x = lab.number "0.1",
      format = lab.format { "fp32", among = { "fp16", "fp32", "fp64" }, label = tr "format" },
    },
    values = function(v)
      return { low = lab.exact "0.1", high = lab.exact "0.2", exact = v.x:equals(v.x:typed()) }
    end,
    text = tr [[
      A number's binary digits come to an end only if its denominator is a power of two, as in 3/8
      but not 1/10. When a number does not fit, the nearest float is stored. The *error* line shows
      how far off that is, also in **ULPs** (units in the last place). One ULP is the gap between
      the two floats around the number.]],
    view = function(v)
      return lab.view.bits { v.x, input = "x" }
    end,
    ask = lab.ask.goal {
      prompt = tr "Type an x from {low} to {high} that is stored with no error.",
      reached = function(v)
        return v.exact and v.x >= v.low and v.x <= v.high
      end,
      solution = { x = "0.125" },
      mistakes = {
        {
          when = function(v)
            return v.exact
          end,
          why = tr "That x is stored with no error, but it is not between {low} and {high}.",
        },
      },
      why = tr "That x has to be rounded. Try one whose denominator is a small power of two.",
      hints = { tr "Try some eighths or sixteenths. You can type a fraction, such as `3/8`." },
    },
    explain = tr [[
      The number {x:exact} has a denominator that is a power of two, and its digits fit, so it is
      stored with no error. A tenth never ends, so no binary format can hold it, however many bits
      it has.]],
    notes = tr "Try fp64 too: the error shrinks, but never goes. The lesson on rounding says why.",
    play = "x",
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    values = function()
      local x = lab.float("4.5", "fp32")
      return { x = x, whole = x:exact():floor(), limit = FIRST_LOST - 1, lost = FIRST_LOST }
    end,
    text = tr [[
      A `float` has 23 fraction bits and the hidden bit, which makes 24 binary digits. So it holds
      every whole number up to 2²⁴ = {limit:,}. The next one needs 25 digits, which is why the
      first step lost it. Keep counters and indices in integers.

      When a float surprises you, look at its bits.]],
    view = function(v)
      return c_code({ "float x = $x;", "uint32_t u;" }, v)
    end,
    ask = lab.ask.choice {
      prompt = tr "Which line is a safe way in C to put the bits of `x` into `u`?",
      { "`memcpy(&u, &x, 4);`", right = true },
      { "`u = (uint32_t)x;`", why = tr "A cast converts the value, so this gives {whole}." },
      {
        "`u = *(uint32_t *)&x;`",
        why = tr "This often seems to work, but reading a float through an integer pointer is undefined in C.",
        fair_guess = true,
      },
    },
    explain = tr [[
      `memcpy` copies the four bytes unchanged, so `u` becomes {x:bits}. C does not allow reading a
      float through an integer pointer. In a shell, the command `fplab show {x}` draws this
      picture, and it works for any number.]],
    reveal = function(v)
      return lab.view.bits { v.x }
    end,
  },

  recap = {
    tr "A float is scientific notation in binary, stored as a sign bit, an exponent field and a fraction.",
    tr "To read one, subtract the bias from the exponent field, put the hidden 1 before the fraction, and multiply.",
    tr "To write one, move the point behind the first 1, add the bias to the exponent, and store the digits after the point.",
    tr "A number is stored exactly only if its binary digits end, and fit in the significand.",
  },
  terms = {
    [tr "float"] = tr "A floating-point number: one stored as a sign, an exponent and a fraction. It is scientific notation in binary.",
    [tr "field"] = tr "One of the three groups of bits in a float: the sign, the exponent or the fraction.",
    [tr "format"] = tr "How many bits a float gives to each field. Examples are fp16, fp32 and fp64.",
    [tr "sign bit"] = tr "The first bit of a float. It is 0 for a positive number, and 1 for a negative one.",
    [tr "significand"] = tr "The digits of a number in scientific notation, without the power. It is also called the mantissa.",
    [tr "exponent"] = tr "The number that says by which power of two a float's significand is multiplied.",
    [tr "fraction"] = tr "The bits of the significand after its point. Some books call this field the mantissa.",
    [tr "hidden bit"] = tr "The 1 before the point of a significand, which is not stored. It is also called the implicit bit.",
    [tr "bias"] = tr "What is added to the exponent before it is stored: 2ⁿ⁻¹ − 1 for a field of n bits.",
    [tr "decoding"] = tr "Reading a float: working out its value from its bits.",
    [tr "encoding"] = tr "Writing a float: working out its bits from its value.",
    fp16 = tr "The format with 5 exponent bits and 10 fraction bits. It is also called half precision, float16 or binary16.",
    fp32 = tr "C's `float`, with 8 exponent bits and 23 fraction bits. It is also called single precision, float32 or binary32.",
    fp64 = tr "C's `double`, with 11 exponent bits and 52 fraction bits. It is also called double precision, float64 or binary64.",
  },
  sources = {
    sources.IEEE_754,
    sources.CUDA_FLOATS,
    tr "The manual page `frexp(3)`, for taking a float apart in C.",
  },
}
