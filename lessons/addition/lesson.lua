local by_hand = require "lib.by_hand"
local c_code = require "lib.c_code"
local decimal = require "addition.decimal"
local lab = require "fplab"
local pictures = require "addition.pictures"
local sources = require "lib.sources"
local survey = require "addition.survey"

local tr = lab.translate

---Two floats, their sum, and the sum on paper.
---@param a string
---@param b string
---@param format string
---@return table<string, any>
local function adding(a, b, format)
  local x, y = lab.float(a, format), lab.float(b, format)
  return { a = x, b = y, sum = x + y, exact = x:exact() + y }
end

return lab.lesson {
  title = tr "Addition, bit by bit",
  goal = tr "Add two floats by hand, as the hardware does, and see why the sum is rounded only once.",
  minutes = 22,

  lab.step {
    name = "two-exact-numbers",
    title = tr "Two exact numbers",
    values = function()
      local v = adding("2048", "3", "fp16")
      v.below, v.gap = v.sum:previous(), v.a:ulp()
      return v
    end,
    text = tr [[
      The sum of two floats need not be a float. The result is then the true sum, rounded in the
      usual way. For example, fp16 holds both 2048 and 2.5 exactly, but not their sum.]],
    view = by_hand.rounding(lab.float("2050.5", "fp16")),
    ask = lab.ask.number {
      prompt = tr "In fp16, with nearest even, what is {a} + {b}?",
      answer = "sum",
      mistakes = {
        exact = tr "That is the true sum, but floats of this size are {gap} apart.",
        below = tr "The true sum is a tie. Which neighbour is an even number of ULPs?",
      },
      hints = { tr "Divide the true sum, {exact}, by the ULP, which is {gap}." },
    },
    explain = tr [[
      The true sum {exact} is a tie, and goes to the even neighbour, {sum}. The circuit that adds
      floats, called an **adder**, always gives the true sum, rounded in this way. The next steps
      show how.]],
    reveal = function(v)
      return lab.view.neighbours { v.a, v.b, operation = "+" }
    end,
  },

  lab.step {
    name = "first-in-decimal",
    title = tr "First in decimal",
    values = decimal.values,
    text = tr [[
      Imagine a calculator that keeps {digits} decimal digits in all. For 12.34 + 0.567, the true
      sum is 12.907, so it shows 12.91. Here are two other numbers, as it stores them.]],
    view = decimal.working(0),
    ask = lab.ask.number {
      prompt = tr "What does the calculator give for {a} + {b}?",
      answer = "result",
      mistakes = {
        ["100"] = tr "That keeps too few digits. The calculator keeps {digits}.",
        cut = tr "That cuts the extra digits off. Round to the nearest instead.",
        {
          when = function(v, given)
            return (given - v.exact):abs() < "0.01"
          end,
          why = tr "That has too many digits. Round the true sum, {exact}, to {digits} digits.",
        },
      },
      hints = { tr "Add them exactly, and then keep {digits} digits in all." },
    },
    explain = {
      tr [[
        The calculator gives {result}, in four moves. The first is to **align** the numbers.
        Digits can be added only if their places are worth the same, so the smaller number slides
        right until both have the same exponent.]],
      tr [[
        The second move is to **add** the significands, column by column, as you learnt at school.
        This sum has two digits before the point.]],
      tr [[
        The third move is to **normalise** the sum. It slides until just one digit stands before
        the point, and the exponent changes to keep the value the same.]],
      tr "The last move is to **round** to {digits} digits. More than half of the last place is left over, so the result is {result}.",
    },
    reveal = function(v)
      return decimal.working(v.stage)
    end,
  },

  lab.step {
    name = "now-in-binary",
    title = tr "Now in binary",
    on_worksheet = true,
    values = function()
      return adding("7", "1.875", "e4m3")
    end,
    text = {
      tr [[
        An adder makes the same four moves in binary. Here it adds {a} and {b} in e4m3. First it
        **unpacks** them, which means that it puts the hidden bits back. The format keeps the
        digits to the left of the │. To the right are three extra bits, called **guard** (G),
        **round** (R) and **sticky** (S).]],
      tr [[
        **Align.** The exponents are 2 and 0, so b slides right by two places. G and R catch the
        first two bits that slide past the │. S becomes 1 if any bit after those two is a 1. Here
        there is no such bit, so S stays 0.]],
      tr [[
        **Add** the columns from right to left, including G, R and S. In binary, 1 + 1 is 10₂, so
        we write 0 and **carry** 1 into the next column. This sum has two digits before the
        point.]],
      tr [[
        **Normalise.** The sum slides right by one place, and the exponent goes up by 1. The last
        digit moves into G, and G moves into R. The 1 that was in R moves into S. (If S had been 1
        already, it would stay 1.)]],
      tr [[
        **Round.** G is worth half a ULP. Here G is 1 and more 1s follow, so more than half a ULP
        is left over. We add 1 to the last digit that is kept. The result is {sum}, and the true
        sum is {exact}.]],
    },
    view = function(v)
      return lab.view.addition(v.a, v.b, { explain = false })
    end,
  },

  lab.step {
    name = "line-them-up",
    title = tr "Line them up",
    values = function()
      local v = adding("10", "0.3", "fp16")
      v.high, v.low = v.a:exponent(), v.b:exponent()
      v.shift, v.careless = v.high - v.low, v.high + v.low
      return v
    end,
    text = tr [[
      To align two numbers, subtract the smaller exponent from the larger one. In the last step
      that gave 2 − 0 = 2 places. Here are 10 and the nearest float to 0.3, in fp16.]],
    view = function(v)
      return lab.view.addition(v.a, v.b, { stage = "unpack", explain = false })
    end,
    ask = lab.ask.number {
      prompt = tr "By how many places must b slide right?",
      answer = "shift",
      mistakes = { careless = tr "Look at the sign: the exponent of b is {low}." },
      hints = { tr "Each place adds 1 to the exponent of b. It has to go from {low} to {high}." },
    },
    explain = tr [[
      The number b slides by {high} − ({low}) = {shift} places, so its last five bits, 01101, pass
      the │. G and R hold the first two, 0 and 1. The other three include a 1, so S is 1.]],
    reveal = function(v)
      return lab.view.addition(v.a, v.b, { stage = "align", explain = false })
    end,
  },

  lab.step {
    name = "reading-g-r-s",
    title = tr "Reading G, R and S",
    on_worksheet = true,
    text = {
      tr [[
        After normalising, G, R and S tell us how to round. If G is 0, less than half a ULP is
        left over. If G is 1 and a later bit is 1 too, it is more than half. G alone is exactly
        half, which is a tie.

        For example, 1.010 │ 1 0 0 stays 1.010, because its last digit is already even. But 1.011
        │ 1 0 0 becomes 1.100.]],
      tr [[
        The other modes use the same three bits. The digits give only the size of the sum, so
        adding 1 to them moves the result away from zero.

        For example, −1.010 │ 0 0 1 becomes −1.011 in the mode *down*, and −1.010 in all the
        others.]],
    },
    view = function(v)
      return v.stage == 1 and pictures.rounding_rule() or pictures.other_modes()
    end,
  },

  lab.step {
    name = "what-sticky-is-for",
    title = tr "What sticky is for",
    values = function()
      return adding("1", "0x1.004p-11", "fp16")
    end,
    text = tr [[
      In this fp16 sum, b has slid right by 11 places. Its leading 1 is in G. Its last bit, also a
      1, slid much further, and only S remembers it. The sum is already normalised.]],
    view = function(v)
      return lab.view.addition(v.a, v.b, { stage = "add", explain = false })
    end,
    ask = lab.ask.choice {
      prompt = tr "With nearest even, which way is this sum rounded?",
      {
        tr "Down, because a tie goes to the even side",
        why = tr "A tie would be 1 0 0. Here S says that there is a little more.",
      },
      { tr "Up, because more than half a ULP is left over", right = true },
      {
        tr "We cannot tell without the bits that were dropped",
        why = tr "However small those bits were, they put the sum past half way.",
      },
    },
    explain = tr [[
      The sum is rounded up, because G gives half a ULP and S gives a little more. Without S, the
      adder would mistake this sum for a tie. One sticky bit is enough, since rounding only needs
      to know *whether* there is more.]],
    reveal = function(v)
      return lab.view.addition(v.a, v.b, { stage = "round", explain = false })
    end,
  },

  lab.step {
    name = "add-by-hand",
    title = tr "Add by hand",
    values = function()
      return adding("5.5", "0.8125", "e4m3")
    end,
    text = tr [[
      Now do a whole addition on paper, in e4m3. Align the numbers, add them, normalise the sum if
      it needs it, and round it to nearest even.]],
    view = function(v)
      return lab.view.addition(v.a, v.b, { stage = "unpack", explain = false })
    end,
    ask = lab.ask.number {
      prompt = tr "In e4m3, what is {a} + {b:exact}? Give the result in decimal.",
      answer = "sum",
      mistakes = {
        exact = tr "That is the true sum. It still has to be rounded to three fraction bits.",
      },
      hints = {
        tr "b slides right by 3 places, and becomes 0.001 │ 1 0 1.",
        tr "The sum is 1.100 │ 1 0 1 × 2². Is more than half a ULP left over?",
      },
    },
    explain = tr [[
      The result is {sum}. After b slides by 3 places, the sum has 1 0 1 in G, R and S, so it is
      rounded up. You can check this by rounding the true sum, {exact}, with a ULP of 0.5.]],
    reveal = function(v)
      return lab.view.addition(v.a, v.b, { stage = "round", explain = false })
    end,
  },

  lab.step {
    name = "subtracting",
    title = tr "Subtracting",
    text = tr [[
      The same adder also subtracts, when the signs differ. A column with 0 − 1 **borrows** a 1
      from the column on its left, and that 1 is worth 10₂ here. If that column holds 0, it has
      to borrow first. This example is 13 − 3 in e4m3.]],
    view = pictures.borrowing,
  },

  lab.step {
    name = "the-whole-adder",
    title = tr "The whole adder",
    on_worksheet = true,
    inputs = {
      a = lab.number "8",
      b = lab.number "-0.3",
      format = lab.format { "fp16", label = tr "format" },
      rounding = lab.rounding { "rne", label = tr "mode" },
    },
    text = {
      tr "Here is the whole adder. You can change the numbers, the format or the mode at any stage.",
      tr "**Align.** The number with the smaller exponent slides right, whatever its sign.",
      tr [[
        **Add** if the signs agree. If they differ, subtract the smaller size from the larger,
        including G, R and S. S counts as a digit, because anything behind R causes the same
        borrow. The result takes the sign of the larger.]],
      tr [[
        **Normalise.** After a carry the sum slides right. After a subtraction it may begin with
        zeros, and then it slides left. G becomes a real digit, R moves into G, S moves into R,
        and S is filled with 0.]],
      tr "**Round**, by looking at G, R and S. If the result is too large for the format, it overflows.",
    },
    view = function(v)
      return lab.view.addition(v.a, v.b)
    end,
    play = "a + b",
    notes = tr "Good pairs: 1.5 and 1.75 carry, 1 and -0.9995 cancel, and 60000 and 10000 overflow.",
  },

  lab.step {
    name = "normalise-again",
    title = tr "Normalise again",
    inputs = { b = lab.number { "0.25", format = "fp16" } },
    values = function(v)
      local a = lab.float("2047", "fp16")
      return { a = a, sum = a + v.b, exact = a:exact() + v.b, next = a:next() }
    end,
    text = tr [[
      Rounding can carry too. In decimal, 9.9996 rounded to four digits is 10.00. In fp16, the
      fraction of a = {a} is all ones, so adding 1 to its last digit carries through every
      column.]],
    view = function(v)
      return lab.view.addition(v.a, v.b, { stage = "round", explain = false })
    end,
    ask = lab.ask.goal {
      prompt = tr "Type a b for which the true sum is below {next}, but is rounded up to it.",
      reached = function(v)
        return v.sum:equals(v.next) and v.exact < v.next
      end,
      solution = { b = "0.75" },
      mistakes = {
        {
          when = function(v)
            return v.exact >= v.next
          end,
          why = tr "Now the true sum is already {next} or more. Try a smaller b.",
        },
      },
      why = tr "That sum is not rounded up to {next}. Try a larger b.",
      hints = { tr "One ULP of a is 1. The sum is rounded up when G is 1." },
    },
    explain = tr [[
      Rounding has left two digits before the point, so the adder normalises once more. The digit
      that slides off is always a 0, so this adds no second error.]],
  },

  lab.step {
    name = "one-error-or-two",
    title = tr "One error or two?",
    inputs = { batch = lab.state(1) },
    keys = { lab.key { "n", tr "new sums", input = "batch", answer = true } },
    values = function(v)
      local values = adding("0.1", "0.4", "fp32")
      values.error, values.pairs = values.sum:error_ulp(values.exact), survey.PAIRS
      values.survey = v.revealed and survey.take(v.batch)
      return values
    end,
    text = tr [[
      Bits pass the │ when a number slides right, and they are dropped when the sum is rounded.
      For example, this fp32 sum is {error} ULP away from the true sum of the two floats. Think
      about what G, R and S keep.]],
    view = function(v)
      return lab.view.addition(v.a, v.b, { stage = "round", explain = false })
    end,
    ask = lab.ask.choice {
      prompt = tr "With nearest even and no overflow, how large can an addition's error be?",
      {
        tr "One ULP: a half from sliding, and a half from rounding",
        why = tr "Sliding adds no error of its own, because G, R and S keep what matters.",
      },
      {
        tr "It grows with the distance that a number slides",
        why = tr "The further a bit slides, the less it is worth.",
      },
      { tr "Half a ULP, however far a number slides", right = true },
    },
    explain = tr [[
      G, R and S keep all that rounding needs, so an adder gives the exact sum, rounded once. We
      say that it is **correctly rounded**, and it is wrong by at most half a ULP. Some tutorials
      count the sliding as a second error, but that is a myth. Of these {pairs:,} random fp32 sums, the
      worst is off by {survey.worst:3} ULP. <screen>Press `n` for new sums.</screen>]],
    reveal = function(v)
      return survey.picture(v.survey.counts)
    end,
  },

  lab.step {
    name = "switch-them-off",
    title = tr "Switch them off",
    inputs = {
      guard = lab.toggle { true, label = "G R S" },
      a = lab.number { "1", format = "fp16" },
      b = lab.number { "-0.9", format = "fp16" },
    },
    values = function(v)
      local sum = v.guard and v.a + v.b or v.a:add_unguarded(v.b)
      return {
        error = sum:is_finite() and sum:error_ulp(v.a:exact() + v.b) or 0,
        target = 100,
        nearest = lab.float("-1", "fp16"):next(),
      }
    end,
    text = tr [[
      Without G, R and S, the bits that slide off are simply lost. That matters most when a 1 is
      lost and the sum then slides left, because each place doubles the error in ULPs. <screen>Switch them off
      (tab, then ↓) to see this.</screen>]],
    view = function(v)
      return lab.view.addition(v.a, v.b, { stage = "round", guard = v.guard })
    end,
    ask = lab.ask.goal {
      prompt = tr "Make a sum that is wrong by more than {target} ULP.",
      reached = function(v)
        return v.error > v.target
      end,
      solution = { guard = false, a = "1", b = "-0.9995" },
      why = function(v)
        return v.guard and tr "G, R and S are still on, so the sum is correctly rounded."
          or tr "A 1 has to slide past the │, and the subtraction has to leave almost nothing."
      end,
      hints = {
        tr "With G, R and S off, keep a = 1 and bring b very near to −1. Its last bit slides off, so that bit has to be a 1.",
        tr "Try b = {nearest:exact}, the nearest float above −1.",
      },
    },
    explain = tr [[
      This sum is wrong by {error} ULP. Only one bit was lost, but sliding left made that bit a
      large part of the result. The guard bit is there to prevent this.]],
    play = "a + b",
    moments = {
      { tr "Here is the same sum with G, R and S switched off.", inputs = { guard = false } },
    },
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    values = function()
      local v = adding("2048", "3", "fp16")
      v.taken = v.sum - v.a
      v.lost, v.extra = v.b - v.taken, v.taken - v.b
      return v
    end,
    text = tr [[
      Because addition is correctly rounded, one addition gives the same result on a CPU and on a
      GPU, with the usual settings. You can even get its error back, if a is at least as large in
      size as b. (`_Float16` is C's name for fp16.)

      For example, with b = 2.5 the sum is 2050. Then `sum - a` is 2, and `lost` is 0.5.]],
    view = function(v)
      return c_code(
        { "_Float16 a = $a, b = $b;", "_Float16 sum = a + b;", "_Float16 lost = b - (sum - a);" },
        v
      )
    end,
    ask = lab.ask.number {
      prompt = tr "With a = {a} and b = {b}, what is the value of the variable `lost`?",
      answer = "lost",
      mistakes = {
        ["0"] = tr "That is the answer on paper. But `sum` is rounded to {sum}.",
        extra = tr "The size is right. Check the sign.",
      },
      hints = { tr "You met this sum in the first step, where it was {sum}." },
    },
    explain = tr [[
      `lost` is {b} − {taken} = {lost}. Both subtractions are exact, so `sum` and `lost` together
      hold the true sum. Lesson 11 uses this to add long lists accurately.]],
    reveal = function(v)
      return pictures.recovered(v.a, v.b)
    end,
  },

  recap = {
    tr "To add two floats, align them, add or subtract the significands, normalise the sum, and round it.",
    tr "The guard and round bits hold the first two bits that slide off, and the sticky bit says whether any later bit was 1.",
    tr "If G is 0, less than half a ULP is left over. G alone is a tie, and G with R or S is more than half.",
    tr "The result is always the true sum rounded once, so with nearest even it is wrong by at most half a ULP.",
  },
  terms = {
    [tr "adder"] = tr "The circuit in a processor that adds and subtracts.",
    [tr "unpack"] = tr "To take a float's fields apart, and put its hidden bit back.",
    [tr "align"] = tr "To slide (shift) the smaller number's digits right, until both numbers have the same exponent.",
    [tr "carry"] = tr "The 1 that passes to the next column when the digits of a column add up to more than one digit can hold.",
    [tr "borrow"] = tr "To take a 1 from the next column to the left, when a column is too small to subtract from. In binary that 1 is worth two.",
    [tr "normalise"] = tr "To slide a result until one digit, which is not zero, stands before the point. It is also spelt normalize.",
    [tr "guard, round and sticky"] = tr "An adder's three extra bits, G, R and S. G and R hold the first two bits that slide off, and S is 1 if any later bit is 1.",
    [tr "correctly rounded"] = tr "Equal to the exact result, rounded once.",
  },
  sources = {
    tr "Ercegovac and Lang, *Digital Arithmetic*, 8.4.3 Guard Bits and Rounding (its opening). https://www.oreilly.com/library/view/digital-arithmetic/9781558607989/chapter-130.html",
    sources.IEEE_754,
  },
}
