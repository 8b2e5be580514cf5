local by_hand = require "lib.by_hand"
local c_code = require "lib.c_code"
local lab = require "fplab"
local pictures = require "rounding.pictures"
local sources = require "lib.sources"

local tr = lab.translate

local TOY = lab.formats "toy"
local MODE = { "rne", label = tr "mode" }

return lab.lesson {
  title = tr "Rounding and the ULP",
  goal = tr "Work out which float a number becomes, and how large the error can be.",
  minutes = 22,

  lab.step {
    name = "half-way",
    title = tr "Half way",
    values = function()
      local x, example = lab.float("2.25", "toy"), lab.float("2.75", "toy")
      return { x = x, typed = x:typed(), above = x:next(), example = example, tie = example:typed() }
    end,
    text = tr [[
      A number that a format cannot hold is **rounded**, normally to the nearest float. In toy,
      2.6 becomes 2.5. A number that is exactly half way between two floats is called a **tie**. A
      tie goes to the *even* float, the one whose last bit is 0. This rule is called **nearest
      even**.

      For example, {tie} is a tie, and it becomes {example}. The filled dot is the one chosen.]],
    view = function(v)
      return lab.view.neighbours { v.example, explain = false }
    end,
    ask = lab.ask.number {
      prompt = tr "What does {typed} become? It lies between {x} (`{x:binary}`) and {above} (`{above:binary}`).",
      answer = "x",
      mistakes = {
        above = tr "That is the rule from school, where halves go up. Look at the last bits.",
        typed = tr "The toy format cannot hold {typed}. It has to become one of its two neighbours.",
      },
      hints = { tr "It is a tie. Which of the two floats ends in a 0 bit?" },
    },
    explain = tr [[
      The tie {typed} goes down to {x}, whose last bit is 0, while the tie {tie} went up. If ties
      always went up, their errors would pile up in a long sum. With nearest even, about half of
      them go each way.]],
    reveal = function(v)
      return lab.view.neighbours { v.x, explain = false }
    end,
    notes = tr "Ask what always going up would do to a long sum.",
  },

  lab.step {
    name = "five-modes",
    title = tr "Five modes",
    inputs = { x = lab.number { "2.25", format = "toy" }, rounding = lab.rounding(MODE) },
    text = tr [[
      Nearest even is one of five **rounding modes** in **IEEE 754**, the standard for floats.
      **Nearest away** also takes the nearest float, but sends a tie away from zero. The other
      three ignore which float is nearer. **Up** takes the float on the right, toward +inf.
      **Down** takes the one on the left, toward −inf. **Toward zero** takes the one that is
      closer to zero. Each mode is listed under the float that it picks.]],
    view = function(v)
      return lab.view.neighbours { v.x, modes = true, explain = false }
    end,
    ask = lab.ask.goal {
      prompt = tr "Type an x for which *down* and *toward zero* pick different floats.",
      reached = function(v)
        local typed = v.x:typed()
        return typed:is_finite() and not typed:to("toy", "rdn"):equals(typed:to("toy", "rtz"))
      end,
      solution = { x = "-2.25" },
      mistakes = {
        {
          when = function(v)
            return v.x:equals(v.x:typed())
          end,
          why = tr "That x needs no rounding, so all the modes agree. Choose one between two floats.",
        },
      },
      why = tr "For that x, *down* and *toward zero* go the same way.",
      hints = { tr "On which side of zero does going down take you further from zero?" },
    },
    explain = tr [[
      For a negative number, *down* moves away from zero, and *up* moves toward it. *Toward zero*
      just cuts off the bits that do not fit, so it is also called **truncation**. The short names
      of the modes are rne (nearest even), rna (nearest away), rup, rdn and rtz.]],
    play = "x",
  },

  lab.step {
    name = "the-ulp",
    title = tr "The ULP",
    values = function()
      local x = lab.float("2.25", "toy")
      local moved = x:typed() - x
      return { x = x, typed = x:typed(), ulp = x:ulp(), moved = moved, share = moved / x:ulp() }
    end,
    text = tr [[
      Rounding errors are measured in **ULPs**, or units in the last place. One ULP is what the
      last fraction bit is worth, which is also the gap between two neighbouring floats. To find
      it, subtract the number of fraction bits from the exponent, and raise 2 to that power.

      For example, 1.5 is 1.1₂ × 2⁰, and toy has 2 fraction bits. So one ULP at 1.5 is 2⁰⁻² =
      0.25.]],
    view = lab.view.number_line { format = "toy", from = 0, to = TOY.max },
    ask = lab.ask.number {
      prompt = tr "In toy, what is one ULP at {typed}?",
      answer = "ulp",
      mistakes = { moved = tr "That is the ULP below 2. From 2 on, the exponent is 1." },
      hints = { tr "{typed} is between 2¹ and 2², so its exponent is 1." },
    },
    explain = tr [[
      One ULP at {typed} is 2¹⁻² = {ulp}. Rounding {typed} to {x} changes it by {moved}, so we say
      that the error is {moved} ÷ {ulp} = {share} ULP. Subnormals all have the smallest exponent,
      so they all have the same ULP.]],
    reveal = function(v)
      return lab.view.number_line { v.x, from = 0, to = TOY.max }
    end,
  },

  lab.step {
    name = "a-ulp-in-fp16",
    title = tr "A ULP in fp16",
    values = function()
      local x, example = lab.float(100, "fp16"), lab.float(10, "fp16")
      local ulp = x:ulp()
      return {
        x = x,
        ulp = ulp,
        half = ulp / 2,
        twice = ulp * 2,
        example = example,
        gap = example:ulp(),
      }
    end,
    text = tr [[
      To find a number's exponent, look for the largest power of two that is not above its size.
      For example, {example} lies between 8 = 2³ and 16, so its exponent is 3. With the 10
      fraction bits of fp16, one ULP there is 2³⁻¹⁰ = {gap:power}. If you get less than the
      format's smallest exponent, the number is subnormal, so use that smallest exponent.]],
    view = function(v)
      return lab.view.number_line { v.example }
    end,
    ask = lab.ask.number {
      prompt = tr "In fp16, what is one ULP at {x}? You may type a power, such as `2^-9`.",
      answer = "ulp",
      mistakes = {
        half = tr "Subtract only the 10 fraction bits. The hidden bit does not count here.",
        twice = tr "2⁷ = 128 is above {x}, so the exponent is smaller than 7.",
      },
      hints = { tr "{x} lies between 64 = 2⁶ and 128." },
    },
    explain = tr [[
      The exponent of {x} is 6, so one ULP is 2⁶⁻¹⁰ = {ulp:power} = {ulp}. The ULP at 1 has a name
      of its own, the **machine epsilon**. It is 2⁻¹⁰ for fp16, and 2⁻²³ for fp32.]],
    reveal = function(v)
      return lab.view.number_line { v.x }
    end,
  },

  lab.step {
    name = "rounding-by-hand",
    title = tr "Rounding by hand",
    on_worksheet = true,
    inputs = {
      x = lab.number "2.3",
      format = lab.format { "toy", among = { "toy", "fp16" }, label = tr "format" },
      rounding = lab.rounding(MODE),
    },
    text = {
      tr [[
        Every float is a whole number of ULPs. That gives us a way to round any number, in any
        mode. First find the exponent, and from it the ULP.]],
      tr [[
        Next, divide the number by the ULP. The whole numbers on each side of the result stand for
        the two floats around it, and the mode picks one of them. In a tie, nearest even picks the
        even whole number.]],
      tr [[
        Finally, multiply by the ULP again. A result beyond the largest float overflows to inf. In
        three cases it stops at the largest float instead: in the mode *toward zero*, in *down* for
        a positive x, and in *up* for a negative x.

        You can change x, the format or the mode. Try 3.9 in toy, and then the mode *down*.]],
    },
    view = function(v)
      local most = lab.formats(v.format).max:exact() * 2
      if v.x:typed():abs() <= most then
        return by_hand.rounding(v.x, ({ 2, 4, 6 })[v.stage])
      end
      local advice = tr("To see the steps, type an x from -{most} to {most}.", { most = most })
      return lab.view.text(advice)
    end,
    play = "x",
  },

  lab.step {
    name = "round-one",
    title = tr "Round one",
    values = function()
      local x = lab.float("-300.3", "fp16", "rdn")
      local typed, ulp = x:typed(), x:ulp()
      return { x = x, typed = typed, size = -x, other = x:next(), ulp = ulp, count = typed / ulp }
    end,
    text = tr "Follow this example, which rounds a negative number *up*, toward +inf.",
    view = by_hand.rounding(lab.float("-700.8", "fp16", "rup")),
    ask = lab.ask.number {
      prompt = tr "What does {typed} become in fp16, in the mode *down*?",
      answer = "x",
      mistakes = {
        other = tr "That is the neighbour toward zero. *Down* means toward −inf.",
        size = tr "The size is right, but the number is negative.",
      },
      hints = {
        tr "The size is between 256 = 2⁸ and 512, so one ULP is 2⁸⁻¹⁰ = {ulp}.",
        tr "{typed} ÷ {ulp} = {count}. Which whole number is below that?",
      },
    },
    explain = tr [[
      Rounded down, {typed} becomes {x:exact}. The float {other:exact} is nearer, but the mode
      *down* always takes the lower one.]],
    reveal = function(v)
      return by_hand.rounding(v.x)
    end,
  },

  lab.step {
    name = "how-wrong-can-it-be",
    title = tr "How wrong can it be?",
    inputs = { x = lab.number { "2.3", format = "toy" }, rounding = lab.rounding(MODE) },
    values = function(v)
      local typed = v.x:typed()
      local inside = typed >= 0 and typed <= TOY.max
      local error = inside and (typed - v.x):abs() / typed:to("toy", "rtz"):ulp()
      return { typed = typed, error = error, most = TOY.max }
    end,
    text = function(v)
      if not v.error then
        return tr "This plot covers the numbers from 0 to {most}. Type an x between them."
      end
      return tr [[
        The plot shows the error of rounding each number to toy. Your x becomes {x}, which is
        {error} ULP away. <screen>You can change x, and `r` changes the mode.</screen>]]
    end,
    view = function(v)
      return pictures.error_plot(v.rounding, v.error and v.typed or nil)
    end,
    ask = lab.ask.goal {
      prompt = tr "Make the error more than half a ULP.",
      reached = function(v)
        return v.error and v.error > "0.5"
      end,
      solution = { x = "2.45", rounding = "rtz" },
      why = function(v)
        return v.error
            and tr "That error is not above half a ULP. Try another mode, or an x nearer to a float."
          or tr "That x is outside the plot."
      end,
      hints = {
        tr "The nearer of two floats is never more than half of the gap away.",
        tr "No x will do in the two nearest modes. Choose the mode *toward zero*.",
      },
    },
    explain = tr [[
      The error is now {error} ULP. Up, down and toward zero can be wrong by almost a whole ULP.
      Rounding to nearest is never wrong by more than **half a ULP**, unless the number
      overflows.]],
  },

  lab.step {
    name = "a-small-error-grows",
    title = tr "A small error grows",
    values = function()
      local a, b = lab.float("0.25", "toy"), lab.float("0.125", "toy")
      return { a = a, b = b, typed = b:typed(), truth = a:typed() / b:typed(), quotient = a / b }
    end,
    text = tr [[
      Half a ULP sounds harmless, but each number is rounded *before* it is used. For example, 0.5
      / 0.4 is 1.25 on paper. In toy, 0.4 is stored as 0.5, so the result is 1.]],
    view = lab.view.number_line { format = "toy", from = 0, to = 2 },
    ask = lab.ask.choice {
      prompt = tr "On paper, {a} / {typed} = {truth}. What is it in toy, with nearest even?",
      {
        "1",
        why = tr "That would be the result if {typed} went up to {a}. Is {a} the even neighbour?",
      },
      { "{truth}", why = tr "That would need toy to hold {typed}. Look for it on the line." },
      { "inf", right = true },
      { "0", why = tr "The number that we divide by may become zero, but the result does not." },
      hints = { tr "{typed} is a tie between 0 and {a}. Which of them ends in a 0 bit?" },
    },
    explain = tr [[
      The tie {typed} is stored as {b}, and dividing by zero gives {quotient}. The other modes do
      not give {truth} either. Each rounding is small, but a later step can make its error very
      large.]],
    reveal = pictures.quotient_by_mode("0.25", "0.125"),
  },

  lab.step {
    name = "who-chooses-the-mode",
    title = tr "Which mode does your CPU use?",
    inputs = { trials = lab.state(1) },
    keys = { lab.key { "n", tr "another row", input = "trials", max = 5 } },
    values = function()
      return { big = lab.exact(pictures.BIG), gap = lab.float(pictures.BIG, "fp64"):ulp() }
    end,
    text = tr [[
      Just above {big:power}, doubles are {gap} apart, so {big:power} + n has to be rounded when
      n is odd. The table shows ({big:power} + n) − {big:power}, as your processor computes it
      and as each mode would. The row for n = 1 already rules out two modes. <screen>Press `n`
      for more rows.</screen>]],
    view = function(v)
      return pictures.ask_the_processor(v.trials)
    end,
    ask = lab.ask.choice {
      prompt = tr "Which mode agrees with your processor for every n?",
      { tr "Down", why = tr "It agrees for n = 1, but not for n = 3." },
      { tr "Up", why = tr "It disagrees for n = 1." },
      { tr "Nearest even", right = true },
      { tr "Nearest away", why = tr "It disagrees for n = 1." },
      { tr "Toward zero", why = tr "It agrees for n = 1, but not for n = 3." },
    },
    explain = tr [[
      Your processor uses nearest even. IEEE 754 makes that the default, so the ordinary
      arithmetic of CPUs and GPUs rounds in the same way, whoever made the chip. Special hardware
      may differ. A GPU's **tensor cores**, which multiply **matrices** (tables of numbers),
      truncate their sums.]],
    reveal = function(v)
      return pictures.ask_the_processor(math.max(v.trials, 3))
    end,
    moments = {
      { tr "Here is the table with two more rows.", keys = "n n" },
    },
    notes = tr "The CPU column is a real addition on this machine. The others are worked out exactly.",
  },

  lab.step {
    name = "why-a-tenth-never-fits",
    title = tr "Why a tenth never fits",
    on_worksheet = true,
    inputs = { x = lab.number "0.1", format = lab.format { "fp16", label = tr "format" } },
    text = {
      tr [[
        There is also a way to get the binary digits of a number one by one. First write it as a
        significand from 1 up to 2, times a power of two. The part after the point is the
        *remainder*.]],
      tr [[
        Doubling a number moves its binary point one place to the right. So each time that we
        double the remainder, the next bit appears before the point.]],
      tr [[
        If the remainder becomes 0, the digits end. If the same remainder comes back, they repeat
        for ever, like the digits of 1/3 in decimal. That is what happens to 0.1.]],
      tr [[
        The format keeps the bits to the left of the bar, │. If the bits to its right are worth
        more than half a ULP, 1 is added to the last bit that is kept. A longer format cuts later, but
        none can hold endless digits.]],
    },
    view = function(v)
      return lab.view.conversion { v.x }
    end,
    play = "x",
  },

  lab.step {
    name = "what-print-hides",
    title = tr "What print hides",
    inputs = { x = lab.number { "0.1", format = "fp64" } },
    values = function(v)
      return { single = v.x:to "fp32" }
    end,
    text = tr [[
      Printing rounds too. By default `printf("%g")` shows six digits, so two different floats can
      look the same. To tell them apart, print a `float` with `%.9g`, and a `double` with `%.17g`.

      Here x is a `double`. The cast `(float)x` rounds it to fp32.]],
    view = function(v)
      return pictures.ways_to_print(v.x)
    end,
    ask = lab.ask.choice {
      prompt = tr "For this x, is `(float)x == x` true?",
      {
        tr "Yes, they are equal",
        right = function(v)
          return v.single:equals(v.x)
        end,
      },
      {
        tr "No, the `float` is smaller",
        right = function(v)
          return v.single < v.x
        end,
      },
      {
        tr "No, the `float` is larger",
        right = function(v)
          return v.single > v.x
        end,
      },
      {
        tr "No, they cannot be compared",
        right = function(v)
          return v.x:class() == "nan"
        end,
        why = tr "Only a NaN is neither smaller than, larger than nor equal to another float.",
      },
      hints = { tr "Compare the two values in the last row." },
    },
    explain = tr [[
      To 17 digits, the `double` is {x:17} and the `float` is {single:17}. The two are equal only
      when fp32 can hold x exactly. Otherwise the rounding may go either way: try 0.1, 0.5 and
      0.7.]],
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    values = function()
      local x = lab.float("1e6", "fp32")
      return { x = x, ulp = x:ulp(), half = x:ulp() / 2, exponent = x:exponent() }
    end,
    text = tr [[
      A test should allow two results to differ a little. The difference that it allows is called
      its **tolerance**. Before you choose one, find the ULP. In C, `nextafterf(x, INFINITY)`
      gives the next float above x. A `float` has 23 fraction bits, so for x = 1 the difference is
      2⁻²³.]],
    view = function(v)
      return c_code({ "float x = $x;", "float gap = nextafterf(x, INFINITY) - x;" }, v)
    end,
    ask = lab.ask.number {
      prompt = tr "{x:,} lies between 2¹⁹ and 2²⁰. What is `gap`?",
      answer = "ulp",
      mistakes = {
        half = tr "That is half a ULP, the most that rounding can lose. The gap is twice that.",
      },
      hints = {
        tr "Subtract the 23 fraction bits from the exponent, {exponent}. You may type a power, such as `2^-9`.",
      },
    },
    explain = tr [[
      Floats near {x:,} are 2¹⁹⁻²³ = {ulp} apart. There, the test `fabsf(a - b) < 1e-6` passes
      only when `a == b`. So a tolerance has to grow with the numbers. Count ULPs, or limit the
      **relative error**, which is the error divided by the true value.]],
    reveal = function(v)
      return lab.view.number_line { v.x }
    end,
  },

  recap = {
    tr "One ULP is the gap between neighbouring floats. To find it, subtract the number of fraction bits from the exponent, and raise 2 to that power.",
    tr "To round by hand, divide by the ULP, let the mode pick a whole number, and multiply by the ULP again.",
    tr "The default mode takes the nearest float, and in a tie it takes the one whose last bit is 0.",
    tr "The modes up, down and toward zero always go toward +inf, −inf and 0.",
    tr "Rounding to nearest is wrong by at most half a ULP, but later steps can magnify that error.",
  },
  terms = {
    ULP = tr "Unit in the last place: what the last fraction bit is worth, which is the gap between neighbouring floats.",
    [tr "machine epsilon"] = tr "One ULP at 1, such as C's `FLT_EPSILON`. Some books give this name to half of it, the unit roundoff.",
    [tr "rounding mode"] = tr "The rule that chooses between the floats on each side of a number: nearest even, nearest away, toward zero, up or down.",
    [tr "tie"] = tr "A number that is exactly half way between two floats.",
    [tr "nearest even"] = tr "The default rounding mode: the nearest float, and in a tie the one whose last bit is 0. It is also called ties to even, or RNE.",
    [tr "nearest away"] = tr "The rounding mode that takes the nearest float, and in a tie the one further from zero.",
    [tr "truncation"] = tr "Rounding toward zero, by cutting off the bits that do not fit. It is also called chopping.",
    [tr "relative error"] = tr "An error divided by the true value. It is often given as a percentage.",
    [tr "tolerance"] = tr "How far apart two results may be, and still count as the same.",
    [tr "tensor core"] = tr "A part of a GPU that multiplies small matrices, with rounding rules of its own.",
    ["IEEE 754"] = tr "The standard that defines the usual formats, the rounding modes and the result of each operation.",
  },
  sources = {
    sources.IEEE_754,
    sources.CUDA_FLOATS,
    tr "The manual page `nextafter(3)`, for stepping from one float to the next in C.",
  },
}
