local binary = require "lib.binary"
local by_hand = require "lib.by_hand"
local lab = require "fplab"
local pictures = require "five-bit-float.pictures"
local sources = require "lib.sources"

local tr = lab.translate

local TOY = lab.formats "toy"

return lab.lesson {
  title = tr "A five-bit float",
  goal = tr "See every value of a tiny format: the gaps between them, the values near zero, and infinity.",
  minutes = 15,

  lab.step {
    name = "a-toy-format",
    title = tr "A toy format",
    values = function()
      return by_hand.parts(lab.float("2.5", "toy"))
    end,
    text = tr [[
      Real formats have too many values to look at, so we make a tiny one, called **toy**. It has
      1 sign bit, 2 exponent bits and 2 fraction bits. Its bias is 2¹ − 1 = {bias}. You read it in
      the same way as fp16.]],
    view = function(v)
      local example = by_hand.reading(lab.float("1.75", "toy"))
      return lab.view.stack { example, lab.view.bits { v.x, hide = true }, gap = 1 }
    end,
    ask = lab.ask.number {
      prompt = tr "What number is `{x:binary}` in toy?",
      answer = "x",
      hints = {
        tr "The exponent is {stored} − {bias} = {exponent}, and the significand is {significand_bits}.",
      },
    },
    explain = tr "These bits mean {significand_bits} × {power}, which is {x}.",
    reveal = function(v)
      return by_hand.reading(v.x)
    end,
  },

  lab.step {
    name = "where-are-they",
    title = tr "Where are they?",
    inputs = { x = lab.number { "1", format = "toy" } },
    text = tr [[
      Adding 1 to the bits of a positive float gives the next larger float. In toy, 1 is followed
      by 1.25, so the gap there is 0.25. <screen>Press ↑ to go from each float to the next, as far as
      3.5. Step 6 explains what comes after that.</screen>]],
    view = function(v)
      return lab.view.bits { v.x, input = "x", brief = true, large = true }
    end,
    ask = lab.ask.choice {
      prompt = tr "What happens to the gaps as the floats get larger?",
      {
        tr "They stay the same",
        why = tr "Compare the step from 1 to 1.25 with the step after 2.",
      },
      { tr "They get wider", right = true },
      {
        tr "They get narrower",
        why = tr "A larger exponent makes the last fraction bit worth more, not less.",
      },
    },
    explain = tr [[
      The gaps double each time that the exponent goes up by 1. Every exponent has the same four
      fractions. From 1 to 2 they are 0.25 apart, and from 2 to 4 they must cover twice the
      distance, so they are 0.5 apart.]],
    reveal = lab.view.number_line { format = "toy", from = 1, to = TOY.max },
    moments = {
      { tr "Four floats after 1 comes {x}.", keys = "up up up up" },
      { tr "The float after that is {x}.", keys = "up" },
    },
  },

  lab.step {
    name = "the-hole-at-zero",
    title = tr "The hole at zero",
    values = function()
      local x = binary.float("toy", 0, 3)
      return {
        x = x,
        example = TOY.min,
        usual = pictures.by_usual_rule(0, 3),
        halved = x:exact() / 2,
        hidden = binary.float("toy", 1, 3),
      }
    end,
    text = tr [[
      A hidden 1 would make zero impossible, and leave a hole beside it. So an exponent field of
      all zeros has a rule of its own. The hidden bit is **0**, and the exponent is **1 − bias**,
      just as if the field held 1.

      In toy that exponent is 1 − 1 = 0. For example, `{example:binary}` is 0.01₂ × 2⁰ =
      {example}.]],
    view = pictures.hole_at_zero(),
    ask = lab.ask.number {
      prompt = tr "By the new rule, what is `{x:binary}` in toy?",
      answer = "x",
      mistakes = {
        usual = tr "That is the usual rule, with a hidden 1. Here the hidden bit is 0.",
        halved = tr "The hidden bit is right, but the exponent is 1 − bias, which is 0.",
        hidden = tr "The exponent is right, but the hidden bit is 0.",
      },
      hints = { tr "The significand is 0.11₂, which is a half and a quarter." },
    },
    explain = tr [[
      These bits mean 0.11₂ × 2⁰ = {x}. Such floats are called **subnormal**, or denormal. They
      fill the hole in equal steps of {example}, and when the fraction is 0 too, the value is
      zero. Floats with a hidden 1 are called **normal numbers**.]],
    reveal = lab.view.number_line { format = "toy", from = 0, to = 2 },
  },

  lab.step {
    name = "a-subnormal-in-fp16",
    title = tr "A subnormal in fp16",
    values = function()
      local v = by_hand.parts(binary.float("fp16", 0, 1 << 8))
      v.halved = v.x:exact() / 2
      return v
    end,
    text = tr [[
      Larger formats follow the same rule. The bias of fp16 is {bias}, so its subnormals have the
      exponent 1 − {bias} = {exponent}. You may answer with a power of two, such as `2^-9`.]],
    view = function(v)
      local example = by_hand.reading(binary.float("fp16", 0, 1 << 9))
      return lab.view.stack { example, lab.view.bits { v.x, hide = true }, gap = 1 }
    end,
    ask = lab.ask.number {
      prompt = tr "What number is the fp16 `{x:binary}`?",
      answer = "x",
      mistakes = {
        halved = tr "The exponent of a subnormal is 1 − {bias}, and not 0 − {bias}.",
      },
      hints = {
        tr "The significand is {significand_bits}, which is 2⁻². Multiply it by {power}.",
      },
    },
    explain = tr [[
      These bits mean {significand_bits} × {power} = {x:power}. The closer a subnormal is to zero,
      the more of its fraction is leading zeros, and the fewer useful digits it has. To write a
      subnormal, divide it by {power}, and store the binary digits after the point.]],
    reveal = function(v)
      return by_hand.reading(v.x)
    end,
  },

  lab.step {
    name = "which-exponent-is-zero",
    title = tr "Which exponent is zero?",
    inputs = { x = lab.number { "3", format = "toy" } },
    values = function(v)
      return { bias = TOY.bias, stored = v.x:fields().exponent }
    end,
    text = tr [[
      A float can be subnormal only when its exponent *field* is all zeros. Some tutorials say
      "when the exponent is zero", which is something else: the exponent is the field minus the
      bias. The last line says whether x is normal.]],
    view = function(v)
      return lab.view.bits { v.x, input = "x", error = false }
    end,
    ask = lab.ask.goal {
      prompt = tr "Flip bits<screen>, or press ↓,</screen> until the field minus the bias is 0.",
      reached = function(v)
        return v.stored == v.bias
      end,
      solution = { x = "1.5" },
      mistakes = {
        {
          when = function(v)
            return v.stored == 0
          end,
          why = tr "Now the field itself is 0. The field minus the bias is below zero.",
        },
      },
      why = tr "The field holds {stored}, and {stored} − {bias} is above 0.",
      hints = { tr "The bias is {bias}, so the field must hold {bias}." },
    },
    explain = tr [[
      The number {x} has the exponent 0, and it is normal. An exponent of 0 only means that the
      significand is multiplied by 2⁰ = 1.]],
    notes = tr "In toy the mix-up is easy to make, because its subnormals are multiplied by 2⁰ too. In fp32 it is 2⁻¹²⁶.",
  },

  lab.step {
    name = "infinity",
    title = tr "Infinity",
    values = function()
      return { max = TOY.max, result = lab.calc("2.0 * 2.0 - 1.0", {}, "toy") }
    end,
    text = tr [[
      An exponent field of all ones is special too. With a fraction of 0 it means infinity, which
      is printed as **inf**. The largest ordinary number in toy is {max}. A result that is too
      large for the format becomes inf, which is called **overflow**.]],
    view = pictures.worked_out { "2.0 + 1.5", "3.0 + 3.0", "1.0 / 0.0", "1.0 / inf" },
    ask = lab.ask.choice {
      prompt = tr "In toy, what is `2.0 * 2.0 - 1.0`?",
      { "inf", right = true },
      {
        "2.5",
        why = tr "That would happen if the product stopped at {max}. It overflows instead.",
      },
      { "3", why = tr "That is the result on paper. But the product has to be stored first." },
    },
    explain = tr [[
      The result is {result}, although toy can hold 3. The product 4 overflows to inf, and
      subtracting an ordinary number from inf leaves inf. Every step of a calculation has to fit
      in the format, and not just the last one.]],
    reveal = pictures.worked_out { "2.0 * 2.0", "inf - 1.0" },
  },

  lab.step {
    name = "two-zeros",
    title = tr "Two zeros",
    text = tr [[
      A result that is too close to zero for a normal number may lose digits, or become zero. This
      is called **underflow**. The result keeps its sign bit, so there is a **negative zero**, −0,
      as well as a 0. The two compare as equal.

      Dividing an `int` by zero may crash a program, but dividing a float by zero does not.]],
    view = pictures.worked_out { "0.25 * 0.25", "-0.25 * 0.25", "1.0 / 0.0" },
    ask = lab.ask.choice {
      prompt = tr "What is `1.0 / -0.0`?",
      { "0", why = tr "Dividing by a smaller number gives a larger result, not a smaller one." },
      { "inf", why = tr "That is `1.0 / 0.0`. The sign bit of −0 still counts in a division." },
      { "-inf", right = true },
    },
    explain = tr [[
      Dividing 1.0 by −0 gives -inf, because the signs combine as in any other division. So a tiny
      negative number that underflowed still gives a result on the correct side of zero.]],
    reveal = pictures.worked_out { "1.0 / 0.0", "1.0 / -0.0", "-1.0 / -0.0" },
  },

  lab.step {
    name = "not-a-number",
    title = tr "Not a number",
    inputs = {
      expression = lab.text {
        "inf + 1.0",
        label = tr "expression",
        check = function(text)
          lab.calc(text, {}, "toy")
        end,
      },
    },
    values = function(v)
      local result = lab.calc(v.expression, {}, "toy")
      return { result = result, is_nan = result:class() == "nan" }
    end,
    text = tr [[
      One kind of pattern is left: an exponent field of all ones, with a fraction that is not 0.
      It means **NaN**, "not a number", and is printed as nan. NaN is the result when no number
      makes sense. For example, `sqrt(-1.0)` is NaN.

      <screen>Press tab to type an expression.</screen><paper>Write an expression.</paper>
      You can use `+ - * /`, `sqrt` and `inf`.
      Here every number is a float, even one that you type without a point.]],
    view = function(v)
      return lab.view.bits { v.result, brief = true }
    end,
    ask = lab.ask.goal {
      prompt = tr "Write an expression that gives NaN, without using `sqrt`.",
      reached = function(v)
        local typed = v.expression:lower()
        return v.is_nan and not typed:find "nan" and not typed:find "sqrt"
      end,
      solution = { expression = "0.0 / 0.0" },
      mistakes = {
        {
          when = function(v)
            return v.is_nan and v.expression:lower():find "sqrt" ~= nil
          end,
          why = tr "That gives NaN. Now find another way, with no square root.",
        },
        {
          when = function(v)
            return v.is_nan
          end,
          why = tr "Now get it from a calculation, without typing nan.",
        },
      },
      why = tr "That gives {result}, which is not NaN.",
      hints = { tr "Which division could have any answer at all?" },
    },
    explain = tr [[
      The expressions `0.0 / 0.0`, `inf - inf`, `0.0 * inf` and `sqrt(-1.0)` all give NaN.
      Arithmetic on a NaN gives another NaN, so one bad value spreads to everything that is
      computed from it. Add a number to your expression to see that.]],
  },

  lab.step {
    name = "all-of-them",
    title = tr "All of them",
    inputs = { x = lab.number { "0", format = "toy" } },
    text = tr [[
      The table shows every toy pattern whose sign bit is 0, with brackets around the size of x.
      <screen>Pressing ↑ moves to the next larger float.</screen>]],
    view = function(v)
      local bits = lab.view.bits { v.x, input = "x", brief = true }
      return lab.view.stack { bits, pictures.every_pattern(v.x) }
    end,
    ask = lab.ask.choice {
      prompt = tr "fp16 follows the same rules. Which bits are its largest normal number?",
      { "`0 11111 1111111111`", why = tr "An exponent field of all ones means inf or NaN." },
      { "`0 11110 1111111111`", right = true },
      { "`0 11110 0000000000`", why = tr "The exponent is right, but the fraction can be larger." },
    },
    explain = tr [[
      In the largest normal number, the fraction is all ones, and the exponent field is one less
      than all ones. The same holds for toy, fp16, fp32 and fp64. All values other than inf and NaN
      are called **finite**.]],
  },

  lab.step {
    name = "one-more-bit",
    title = tr "One more bit",
    text = tr [[
      With one more *exponent* bit, toy would reach larger numbers, and smaller ones too. The gaps
      between 1 and 4 would stay as they are. The picture calls that format ieee:3,2. It follows
      the usual standard for floats, IEEE 754, with 3 exponent bits and 2 fraction bits.]],
    view = lab.view.stack {
      pictures.spread("toy", "toy"),
      pictures.spread("ieee:3,2", tr "With one more exponent bit"),
    },
    ask = lab.ask.choice {
      prompt = tr "What would one more *fraction* bit give instead?",
      { tr "Gaps that are half as wide", right = true },
      {
        tr "A largest value that is twice as large",
        why = tr "The largest value hardly moves, because the exponents stay the same.",
      },
      {
        tr "Equal gaps everywhere",
        why = tr "The gaps still double from one exponent to the next.",
      },
    },
    explain = tr [[
      One more fraction bit puts a new float in the middle of every gap. So fraction bits decide
      how close the floats are, and exponent bits decide how far they reach.]],
    reveal = lab.view.stack {
      pictures.spread("toy", "toy"),
      pictures.spread("ieee:2,3", tr "With one more fraction bit"),
    },
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    text = tr [[
      C has names for the limits of a `float`. Note that `FLT_MIN` is the smallest positive
      *normal* number.

      If x is NaN, then `x < y`, `x <= y`, `x > y` and even `x == x` are all false.]],
    view = pictures.landmarks(),
    ask = lab.ask.choice {
      prompt = tr "Which test is true for inf and for NaN? (`fabsf` removes the sign.)",
      { "`x == NAN || isinf(x)`", why = tr "`x == NAN` is never true, even when x is a NaN." },
      { "`!(fabsf(x) <= FLT_MAX)`", right = true },
      { "`fabsf(x) > FLT_MAX`", why = tr "That catches inf, but `>` is false for a NaN." },
      {
        "`x > FLT_MAX || x < -FLT_MAX`",
        why = tr "That catches both infinities, but both comparisons are false for a NaN.",
      },
    },
    explain = tr [[
      `fabsf(x) <= FLT_MAX` is false for inf and for NaN, so its opposite catches both. In your
      own code, write `!isfinite(x)`, which says the same more clearly.

      Take the same care when you check a result. If `error` is NaN, then `if (error > limit)
      fail();` does nothing. So write `if (!(error <= limit)) fail();` instead.]],
  },

  recap = {
    tr "The gaps between floats double each time that the exponent goes up by 1.",
    tr "An exponent field of all zeros means a subnormal number or zero: the hidden bit is 0, and the exponent is 1 − bias.",
    tr "An exponent field of all ones means inf if the fraction is 0, and NaN if it is not.",
    tr "A result that is too large overflows to inf, and one that is too small underflows toward 0 or −0.",
    tr "A NaN spreads through arithmetic, and is not equal to anything, even itself.",
  },
  terms = {
    toy = tr "This course's own format of five bits: a sign, 2 exponent bits and 2 fraction bits. Its bias is 1.",
    [tr "normal number"] = tr "A float with a hidden 1. Its exponent field is neither all zeros nor all ones. It is also called a normalised number.",
    [tr "subnormal"] = tr "A float, other than zero, whose exponent field is all zeros. Its hidden bit is 0. It is also called a denormal.",
    inf = tr "Infinity: the result of an overflow, or of dividing a number other than zero by zero.",
    NaN = tr "Not a number: the result when no number makes sense, as for 0.0 / 0.0. It is not equal to anything.",
    [tr "finite"] = tr "Neither inf nor NaN.",
    [tr "overflow"] = tr "What happens when a result is too large for the format.",
    [tr "underflow"] = tr "What happens when a result is too close to zero for a normal number, so that it loses digits or becomes zero.",
    [tr "negative zero"] = tr "Zero with a sign bit of 1, written −0. It compares as equal to 0. The two are called signed zeros.",
  },
  sources = {
    sources.CUDA_FLOATS,
    tr "The manual page `fpclassify(3)`, for the five classes of float in C.",
  },
}
