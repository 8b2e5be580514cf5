local c_code = require "lib.c_code"
local lab = require "fplab"
local pictures = require "absorption.pictures"
local sources = require "lib.sources"
local training = require "absorption.training"

local tr = lab.translate

local A, B = "1000", "1.25e-14"

---@param a fplab.Float
---@param b fplab.Float
---@return table<string, any>
local function adding(a, b)
  local sum, gap = a + b, a:ulp()
  local absorbed = sum:is_finite() and not b:is_zero() and sum:same(a)
  return {
    a = a,
    b = b,
    sum = sum,
    back = sum - a,
    absorbed = absorbed,
    gap = gap,
    half = gap:exact() / 2,
  }
end

---@return table<string, any>
local function the_pair()
  return adding(lab.float(A, "fp64"), lab.float(B, "fp64"))
end

return lab.lesson {
  title = tr "Where did b go?",
  goal = tr "See a small number vanish into a large one, and work out how small is too small.",
  minutes = 15,

  lab.step {
    name = "three-numbers",
    title = tr "Three numbers",
    inputs = { a = lab.number { A, format = "fp64" }, b = lab.number { B, format = "fp64" } },
    values = function(v)
      local values = adding(v.a, v.b)
      values.first = (v.a - v.a) + v.b
      return values
    end,
    text = tr [[
      Here are the same three numbers, added in two orders. C adds from left to right, and rounds
      each result. For `x`, it first computes `a + (-a)`, and then adds b. So `x` is {first}.]],
    view = function(v)
      return c_code(
        { "double a = $a, b = $b;", "double x = a + (-a) + b;", "double y = a + b + (-a);" },
        v
      )
    end,
    ask = lab.ask.number {
      prompt = tr "What is `y`?",
      answer = "back",
      mistakes = {
        b = tr "That is the answer on paper. But `a + b` has to be rounded to a `double` first.",
        sum = tr "That is `a + b`. There is one more addition to go.",
      },
      hints = { tr "Which `double` is nearest to a + b?" },
    },
    explain = function(v)
      if not v.absorbed then
        return tr [[
          With these numbers `a + b` is {sum}, so `y` is {back}. To see b vanish, make it far
          smaller than a<screen>, or press `R` to start again</screen>.]]
      end
      return tr [[
        The value of `y` is {back}. A `double` can hold b by itself, but `a + b` was rounded back
        to a. So b was gone before a was subtracted. This is called **absorption**.]]
    end,
    reveal = function(v)
      return lab.view.tree { "a + b + (-a)", variables = { a = v.a, b = v.b }, leaves = false }
    end,
    play = "a + b + (-a)",
    notes = tr "Take a show of hands before revealing: b, nearly b, or something else?",
  },

  lab.step {
    name = "watch-it-go",
    title = tr "Watch it go",
    inputs = {
      a = lab.number(A),
      b = lab.number(B),
      format = lab.format { "fp64", label = tr "format" },
    },
    values = function(v)
      return adding(v.a, v.b)
    end,
    stages = 5,
    text = function(v)
      if not v.sum:is_finite() then
        return tr "The sum is {sum}. Try two numbers that this format can hold and add."
      elseif v.b:is_zero() then
        return tr "This b is stored as zero, so there is nothing to lose. Try another."
      end
      return ({
        tr "Here is `a + b` inside the adder. Compare the two exponents.",
        tr "**Align.** The number with the smaller exponent slides right, until the exponents are equal.",
        tr "**Add.** Any bits that slid past the last digit now count only in G, R and S.",
        tr "**Normalise.** The sum slides if its leading 1 has moved.",
        v.absorbed
            and tr "**Round.** The result has just the digits of a, so no trace of b is left."
          or tr "**Round.** This b is large enough to count: the sum is {sum}, and not a.",
      })[v.stage]
    end,
    view = function(v)
      return lab.view.addition(v.a, v.b)
    end,
    play = "(a + b) - a",
    notes = tr "Make b ten times larger, and then again, to bring its bits back into view.",
  },

  lab.step {
    name = "measure-b-in-ulps",
    title = tr "Measure b in ULPs",
    values = function()
      local v = the_pair()
      v.share, v.example = lab.exact((v.b:exact() / v.gap):show "2"), lab.exact "1e-12" / v.gap
      return v
    end,
    text = tr [[
      What matters is the size of b compared with the gap between floats. The exponent of a = {a}
      is 9, and fp64 has 52 fraction bits, so one ULP of a is {gap:power}, or about {gap:3}. For
      example, 1e-12 is about {example:1} of these ULPs.]],
    view = function(v)
      return lab.view.number_line { v.a }
    end,
    ask = lab.ask.number {
      prompt = tr "Roughly how many of these ULPs is b = {b}?",
      answer = "share",
      within = 0.15,
      mistakes = {
        {
          when = function(_, given)
            return given >= 1
          end,
          why = tr "A whole ULP would have reached the next float. Divide b by the ULP.",
        },
      },
      hints = { tr "Work out {b} ÷ {gap:3}. One digit is enough." },
    },
    explain = tr [[
      The number b is about {share} ULP of a, so the true sum is only that far along the way to
      the next float. The nearest float is a itself. The adder made no mistake, because this is
      the correctly rounded result.]],
    reveal = pictures.sum_between_floats,
  },

  lab.step {
    name = "the-smallest-b-that-survives",
    title = tr "The smallest b that survives",
    inputs = { b = lab.number { B, format = "fp64" } },
    values = function(v)
      local values = adding(lab.float(A, "fp64"), v.b)
      values.slack = lab.exact "0.1"
      return values
    end,
    text = tr "With a = {a} and your b, `(a + b) - a` is {back}. One ULP of a is about {gap:3}.",
    view = pictures.sum_between_floats,
    ask = lab.ask.goal {
      prompt = tr "Find the smallest positive b that changes a, to within {slack:percent}.",
      reached = function(v)
        return v.back > 0 and v.b <= v.half * (v.slack + 1)
      end,
      solution = { b = "5.7e-14" },
      mistakes = {
        {
          when = function(v)
            return v.back > 0
          end,
          why = tr "That b changes a, but so does a smaller one.",
        },
        {
          when = function(v)
            return v.b <= 0
          end,
          why = tr "Choose a b above zero.",
        },
      },
      why = tr "With that b, the sum does not grow. Try a larger one.",
      hints = {
        tr "The sum need not reach the next float. It only has to pass the point half way there.",
      },
    },
    explain = tr [[
      To change a, b has to be just over half a ULP, which is about {half:3}. The sum then jumps
      by a whole ULP, about {back:3}. So a b of this size either vanishes or almost doubles.]],
    play = "(1000 + b) - 1000",
  },

  lab.step {
    name = "would-rounding-up-help",
    title = tr "Would rounding up help?",
    values = function()
      local v = the_pair()
      v.up = (v.a:to("fp64", "rup") + v.b) - v.a
      v.times = v.up:exact() / v.b
      return v
    end,
    text = tr [[
      Rounding to nearest picks the left float in this picture, and so loses b = {b}. Suppose that
      we use the mode *up* instead.]],
    view = pictures.sum_between_floats,
    ask = lab.ask.choice {
      prompt = tr "In the mode *up*, what is `(a + b) - a`?",
      { tr "Exactly b", why = tr "No float lies exactly b above a, whichever way we round." },
      {
        tr "Still zero",
        why = tr "The mode *up* never picks the lower float, however near it is.",
      },
      { tr "Far more than b", right = true },
    },
    explain = tr [[
      Rounding up gives a whole ULP, about {up:3}, which is {times:1} times as much as b. A
      rounding mode only chooses between the same two floats. To keep b, we need more digits, or
      we must add it to something smaller.]],
    reveal = function(v)
      return pictures.sum_between_floats(v, true)
    end,
  },

  lab.step {
    name = "a-loop-that-never-ends",
    title = tr "A loop that never ends",
    values = function()
      local stop = pictures.last_count "fp32"
      return {
        stop = stop,
        early = stop / 2,
        all_ones = stop - 1,
        power = stop:exponent(),
        gap = stop:ulp(),
      }
    end,
    text = tr [[
      Even 1 is absorbed when the other number is large enough. For example, fp16 has 10 fraction
      bits, so at 2¹¹ = 2048 its ULP is 2. Then 2048 + 1 is a tie, which goes back to 2048.

      A `float` has 23 fraction bits. This loop never ends, although 1e9 is far inside its
      range.]],
    view = c_code { "for (float i = 0; i < 1e9f; i++)", "  work(i);" },
    ask = lab.ask.number {
      prompt = tr "At what value does `i` stop growing? You may type a power, such as `2^9`.",
      answer = "stop",
      mistakes = {
        early = tr "The ULP there is 1, so the next whole number is still a float.",
        all_ones = tr "One more step works, because the next number is a power of two.",
        power = tr "That is the exponent. Give the value, as `2^{power}`.",
      },
      hints = { tr "At which power of two does the ULP of a `float` become 2?" },
    },
    explain = tr [[
      The counter stops at {stop:power}, where the ULP becomes {gap}. Each of these formats has
      such a limit, which depends on its precision and not on its range. So always count with
      integers.]],
    reveal = pictures.last_counts,
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    values = training.values,
    text = tr [[
      A network has a weight w = {weight} in bf16. Training adds an update u of about {update:1}
      to it, {steps:,} times, so it should end near {truth:2}. But one ULP of w is {gap}, so every
      update is absorbed. The weight ends at {plain}, and has learnt nothing.]],
    view = function(v)
      return lab.view.addition(
        v.weight,
        v.update,
        { stage = "align", explain = false, names = { "w", "u" } }
      )
    end,
    ask = lab.ask.choice {
      prompt = tr "Which change makes the weight end near {truth:2}?",
      {
        tr "Make twice as many updates, of half the size",
        why = tr "Smaller updates are absorbed too.",
      },
      { tr "Keep the weight in fp32 until the end", right = true },
      {
        tr "Round every addition up, so that it counts",
        why = tr "Then every update adds a whole ULP, and the weight grows far too fast.",
      },
    },
    explain = tr [[
      Keeping the weight in fp32 works, because its ULP is then far smaller than an update.
      Training programs call this copy the **master weights**. In general, a total that collects
      many small numbers needs more precision than they do.]],
    reveal = training.cures,
  },

  lab.step {
    name = "rounding-at-random",
    title = tr "Rounding at random",
    inputs = { seed = lab.state(1) },
    keys = { lab.key { "n", tr "another run", input = "seed", answer = true } },
    values = function(v)
      local values = training.values()
      values.share = values.update:exact() / values.gap
      values.ups = (values.share * values.steps + "0.5"):floor()
      values.path = v.revealed and training.at_random(v.seed)
      values.final = values.path and values.path[#values.path]
      return values
    end,
    text = tr [[
      There is also a cure that keeps the weight in bf16. **Stochastic rounding** chooses between
      the two floats at random, and the nearer one is more likely. For example, a sum that lies a
      quarter of the way to the next float is rounded up one time in four.

      Our update is about {share:3} ULP of the weight, so that is how far along each sum lies.]],
    view = function(v)
      return lab.view.neighbours { v.weight, v.update, operation = "+", explain = false }
    end,
    ask = lab.ask.number {
      prompt = tr "Of the {steps:,} sums, roughly how many will be rounded up?",
      answer = "ups",
      within = 0.1,
      mistakes = {
        ["0"] = tr "That is what nearest even does. Here the upper float always has a chance.",
        ["500"] = tr "The two floats are not equally likely, because the sum is much nearer to the lower one.",
      },
      hints = { tr "Each sum is rounded up with a probability of about {share:3}." },
    },
    explain = tr [[
      About {ups} sums are rounded up, and each adds a whole ULP. So *on average* the weight
      grows as it should. In this run it ends at {final:exact}. <screen>Press `n` for a run with
      other random choices.</screen>]],
    reveal = function(v)
      return training.picture(v.path)
    end,
    moments = {
      { tr "With other random choices, it ends at {final:exact}.", keys = "n", answer = true },
    },
  },

  recap = {
    tr "When b is less than half a ULP of a, the sum a + b is rounded back to a, and b is absorbed.",
    tr "This is a correctly rounded result, and no fixed rounding mode keeps the true size of b.",
    tr "Counting in a float stops where the ULP becomes 2, which is at 2²⁴ in fp32.",
    tr "A total that collects many small numbers needs a more precise format, or stochastic rounding, which is right on average.",
  },
  terms = {
    [tr "absorption"] = tr "What happens when a + b is rounded back to a, because b is too small beside a. It is also called swamping.",
    [tr "stochastic rounding"] = tr "Rounding up or down at random, with the nearer float more likely, so that the result is right on average. Its short name is sr.",
    [tr "master weights"] = tr "A copy of a network's weights in a precise format, such as fp32, to which training adds its updates.",
  },
  sources = {
    sources.IEEE_754,
    tr "PyTorch Forums, *Master weights meaning*. https://discuss.pytorch.org/t/master-weights-meaning/61848",
  },
}
