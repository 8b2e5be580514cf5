local formula = require "softmax-formula.formula"
local lab = require "fplab"
local pictures = require "softmax-formula.pictures"
local sources = require "lib.sources"

local tr = lab.translate

return lab.lesson {
  title = tr "Softmax",
  goal = tr "Turn scores into probabilities without overflowing, and mask some of them out.",
  minutes = 14,

  lab.step {
    name = "add-a-hundred",
    title = tr "Add a hundred",
    values = function()
      local high = formula.softmax({ 102, 101, 100 }, 0)
      local run = lab.softmax { kernel = "naive", input = high.scores }
      return { low = formula.softmax({ 2, 1, 0 }, 0), high = high, run = run }
    end,
    text = {
      tr [[
        A neural network that looks at a picture gives each possible answer a **score**, which can
        be any number. **Softmax** turns the scores into **probabilities**: numbers from 0 to 1 that
        add up to 1.

        First take the **exponential** of each score, exp(x) = eˣ, which is always positive. Then
        divide each by their sum. For the cat, that is {low.powers.1:4} ÷ {low.sum:4}, or about
        {low.shares.1:2}.]],
      tr [[
        Now add 100 to every score. That multiplies each exponential by exp(100), which is about
        2.7e43. On paper the sum grows by the same factor, so the probabilities do not change.

        A kernel follows the formula step by step, in fp32.]],
    },
    view = function(v)
      return pictures.working(v.low)
    end,
    ask = lab.ask.choice {
      prompt = tr "What does the kernel give for the scores 102, 101 and 100?",
      {
        tr "The same probabilities",
        why = tr "That is true on paper. But how large a number can fp32 hold?",
      },
      { tr "No usable probabilities", right = true },
      {
        tr "Three nearly equal probabilities",
        why = tr "Only the differences between the scores matter, and those are still the same.",
      },
    },
    explain = tr [[
      The kernel gives NaN for every answer. Each exponential overflowed to inf, and so did their
      sum, and inf / inf is NaN. The results would have fitted in fp32, but the numbers on the way
      to them did not.]],
    reveal = function(v)
      return pictures.with_kernel(v.high, v.run)
    end,
    notes = tr "Most will vote for the same probabilities. They are right about the mathematics.",
  },

  lab.step {
    name = "only-differences-count",
    title = tr "Only differences count",
    inputs = {
      cat = lab.number { "2", label = tr "cat" },
      dog = lab.number { "1", label = tr "dog" },
      owl = lab.number { "0", label = tr "owl" },
    },
    values = function(v)
      local worked = formula.softmax({ v.cat, v.dog, v.owl }, 0)
      return { worked = worked, wanted = lab.exact "0.99" }
    end,
    text = tr [[
      Before we repair that, try the formula with small scores. A score that is 1 higher than
      another makes its answer e times as likely, where e is about 2.718. A lead of 3 makes it about
      20 times as likely.]],
    view = function(v)
      return pictures.working(v.worked)
    end,
    ask = lab.ask.goal {
      prompt = tr "Change the scores until the owl's probability is over {wanted:percent}.",
      reached = function(v)
        return v.worked.shares[3] > v.wanted
      end,
      solution = { cat = "2", dog = "1", owl = "7" },
      mistakes = {
        {
          when = function(v)
            return v.worked.sum:class() ~= "normal"
          end,
          why = tr "The sum is not a normal fp32 number. Keep the scores between −80 and 80.",
        },
      },
      why = tr "The owl is not far enough ahead of the others.",
      hints = { tr "The owl must be about 100 times as likely as the other two together." },
    },
    explain = tr [[
      The owl now has more than {wanted:percent}. A lead of only five or six points is enough for
      that. So softmax is a soft way to pick the maximum, and that is where its name comes from.]],
  },

  lab.step {
    name = "where-exp-overflows",
    title = tr "Where exp overflows",
    inputs = {
      raised = lab.state(0),
      format = lab.format { "fp32", among = { "fp32", "fp16", "bf16", "fp64" }, label = tr "format" },
    },
    values = function(v)
      return formula.overflow(v.format)
    end,
    keys = {
      lab.key { "down", tr "higher x", input = "raised", max = 12 },
      lab.key { "up", tr "lower x", input = "raised", by = -1, min = 0 },
    },
    text = tr [[
      The largest {format} number is about {max:3}. Each time x grows by 1, exp(x) is multiplied
      by about 2.718, so it soon gets there. Go on with the list in your head<screen>, or press ↓
      to see more of it</screen>.]],
    view = pictures.growth,
    ask = lab.ask.number {
      prompt = tr "What is the smallest whole x for which exp(x) overflows?",
      answer = "first",
      mistakes = {
        last = tr "That is the last one that fits.",
        {
          when = function(v, given)
            return given > v.last and given < v.first
          end,
          why = tr "The overflow starts near there. Which whole number comes next?",
        },
      },
      hints = { tr "Look for the first exp(x) above {max:3}. It is shown as inf." },
    },
    explain = tr [[
      In {format}, exp({first}) overflows. The limit is about {limit:%.2f}, which is the natural
      logarithm of the largest number. <screen>Press `f` to see the limit of another
      format.</screen>]],
    moments = {
      {
        tr "In fp16, exp({first}) already overflows.",
        inputs = { format = "fp16" },
        answer = true,
      },
    },
  },

  lab.step {
    name = "shift-them-back",
    title = tr "Shift them back",
    inputs = { c = lab.number "0" },
    values = function(v)
      return { worked = formula.softmax({ 1002, 1001, 1000 }, v.c) }
    end,
    text = tr [[
      On paper, adding the same number to every score changes nothing. So we may also subtract any
      constant c from them all, before we take the exponentials. For example, c = 100 would turn
      102, 101 and 100 back into 2, 1 and 0.]],
    view = function(v)
      return pictures.working(v.worked, true)
    end,
    ask = lab.ask.goal {
      prompt = tr "Find a c that gives the correct probabilities for these scores.",
      reached = function(v)
        return v.worked.sum:is_finite() and v.worked.powers[3]:class() == "normal"
      end,
      solution = { c = "1002" },
      mistakes = {
        {
          when = function(v)
            return v.c > v.worked.scores[1]
          end,
          why = tr "This c is too large. The exponentials underflow, and lose some or all of their digits.",
        },
        {
          when = function(v)
            return v.c < v.worked.scores[1]
          end,
          why = tr "This c is too small, so an exponential or their sum overflows.",
        },
      },
      why = tr "That c does not bring the scores near zero.",
      hints = { tr "Choose c so that every x − c is near zero." },
    },
    explain = tr [[
      With c = {c}, we get the same probabilities as for the scores 2, 1 and 0. Many values of c
      work, but not all of them. If c is much too large, every exponential underflows to 0, and
      0 / 0 is NaN.]],
  },

  lab.step {
    name = "which-constant",
    title = tr "Which constant?",
    values = function()
      return { scores = lab.map({ 0, -200, 400 }, lab.float) }
    end,
    text = tr [[
      A kernel has to choose c by itself, for any finite scores. In fp32, every x − c must be below
      about 88, and they must not all be far below zero. Try each choice on the scores {scores.1},
      {scores.2} and {scores.3}.]],
    view = pictures.constants,
    ask = lab.ask.choice {
      prompt = tr "Which choice of c is always safe?",
      {
        tr "The first score",
        why = tr "Here the owl's x − c would be 400, and exp(400) overflows.",
      },
      {
        tr "The mean",
        why = tr "Here the owl's x − c would be over 300, which still overflows.",
      },
      { tr "The maximum", right = true },
    },
    explain = tr [[
      The maximum is always safe. No x − c is then above 0, so no exponential overflows. One x − c
      is exactly 0, and exp(0) is 1, so the sum is at least 1. Other exponentials may underflow, but
      only if their probabilities are too small for fp32 anyway. This is called the **safe
      softmax**.]],
  },

  lab.step {
    name = "masks",
    title = tr "Masks",
    inputs = { owl = lab.number { "0", label = tr "owl" } },
    values = function(v)
      return { worked = formula.softmax { -2, -3, v.owl } }
    end,
    text = tr [[
      Sometimes an answer must be ruled out: perhaps we know that the animal is not a bird. A score
      of 0 does not do that, because exp(0) is 1, and the other scores may be negative. Here c is
      the maximum.]],
    view = function(v)
      return pictures.working(v.worked, true)
    end,
    ask = lab.ask.goal {
      prompt = tr "Find a score that rules the owl out, whatever finite scores the others have.",
      reached = function(v)
        return v.owl:class() == "inf" and v.owl:is_negative()
      end,
      solution = { owl = "-inf" },
      mistakes = {
        {
          when = function(v)
            return v.worked.shares[3]:is_zero()
          end,
          why = tr "That works here. But if the others had this score too, the owl would get a third.",
        },
      },
      why = tr "That score does not give the owl a probability of 0.",
      hints = {
        tr "The other scores could be as low as any finite number.",
        tr "You can type `inf`, with a sign.",
      },
    },
    explain = tr [[
      A score of −inf always works, because exp(−inf) is exactly 0. The owl drops out, and the
      probabilities of the others add up to 1. Setting scores to −inf like this is called
      **masking** them.]],
  },

  lab.step {
    name = "mask-everything",
    title = tr "Mask everything",
    values = function()
      local worked = formula.softmax { "-inf", "-inf", "-inf" }
      return { worked = worked, run = lab.softmax { kernel = "one-thread", input = worked.scores } }
    end,
    text = tr [[
      One list of scores is called a **row**. This kernel is the safe softmax of a row, and `fmaxf`
      gives the larger of two floats. For −2, −3 and −inf, `top` is −2, so the exponentials are
      exp(0), exp(−1) and exp(−inf).]],
    view = function(v)
      return lab.view.code { v.run, from = "float top", marks = { "sum += " }, around = true }
    end,
    ask = lab.ask.choice {
      prompt = tr "What does it give if all three scores are −inf?",
      { tr "NaN for each", right = true },
      { tr "0 for each", why = tr "Look at `x[i] - top` when both of them are −inf." },
      {
        tr "A third for each",
        why = tr "Equal finite scores would give that, but −inf does not.",
      },
    },
    explain = tr [[
      The kernel gives NaN for each score. The maximum is −inf, and −inf − (−inf) is NaN. No answer
      is left to choose, so there are no correct probabilities. A row that holds +inf or NaN also
      gives NaN.]],
    reveal = function(v)
      return pictures.with_kernel(v.worked, v.run, true)
    end,
  },

  lab.step {
    name = "repair-the-kernel",
    title = tr "Repair the kernel",
    text = tr "As first written, this kernel gives NaN for some rows of finite scores.",
    ask = lab.ask.kernel {
      prompt = tr "Which change repairs it?",
      problem = "shifted-softmax",
      candidates = {
        {
          tr "Divide by `sum + 1e-9f`",
          kernel = "shift_epsilon.cu",
          why = tr "The NaN is gone, but a row of very low scores now gives only zeros.",
        },
        {
          tr "Start `top` at `FLT_MIN`",
          kernel = "shift_from_tiny.cu",
          why = tr "`FLT_MIN` is the smallest positive normal float, not the most negative one.",
        },
        { tr "Start `top` at `-INFINITY`", kernel = "shift_from_infinity.cu", right = true },
      },
      hints = { tr "What is `top` after the first loop, if every score is negative?" },
    },
    explain = tr [[
      A search for the maximum must not start above it. With a start of 0, scores such as −1000
      were never shifted up, so all their exponentials underflowed to 0.]],
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    text = tr [[
      The softmax in a library already subtracts the maximum. If you write your own, choose its
      tests with care. For example, both of these broken versions give the correct result for the
      scores 2 and 1.]],
    view = pictures.broken_versions,
    ask = lab.ask.choice {
      prompt = tr "Which row of scores makes both of them fail?",
      { "1000, 1001", why = tr "The first version fails, but the second finds this maximum." },
      { "−1000, −1001", right = true },
      { "−1000, 1000", why = tr "The first version fails, but the second finds this maximum." },
    },
    explain = tr [[
      The row −1000, −1001 makes both fail. Neither version shifts these scores, so every
      exponential underflows, and they divide 0 by 0. Here is a list to check your own softmax
      against.]],
    reveal = pictures.advice,
  },

  recap = {
    tr "Softmax takes the exponential of each score, and divides it by the sum of them all.",
    tr "In fp32, exp overflows above about 88, so the formula fails as it is written.",
    tr "Subtracting the row's maximum changes nothing on paper, and keeps every exponential at or below 1.",
    tr "A score of −inf rules an answer out, but a row that is all −inf gives NaN.",
  },
  terms = {
    [tr "score"] = tr "A number that says how well an answer fits, before softmax. It is also called a logit.",
    [tr "exponential"] = tr "exp(x) = eˣ, where e is about 2.718. In C it is `expf` for a `float`.",
    [tr "softmax"] = tr "The exponential of each score, divided by the sum of them all. The results are probabilities, which add up to 1.",
    [tr "safe softmax"] = tr "A softmax that first subtracts the maximum from every score. It is also called the numerically stable softmax.",
    [tr "row"] = tr "One list of scores. A network usually takes the softmax of many rows at a time.",
    [tr "masking"] = tr "Setting scores to −inf before a softmax, so that their probabilities are exactly 0. Those scores are said to be masked.",
  },
  sources = { sources.SOFTMAX },
}
