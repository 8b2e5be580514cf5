local c_code = require "lib.c_code"
local groupings = require "order.groupings"
local lab = require "fplab"
local pictures = require "order.pictures"
local sources = require "lib.sources"

local tr = lab.translate

return lab.lesson {
  title = tr "Order matters",
  goal = tr "Regroup a sum and get another answer, and learn which law of addition floats break.",
  minutes = 13,

  lab.step {
    name = "six-small-numbers",
    title = tr "Six small numbers",
    values = groupings.both,
    text = {
      tr [[
        An adder takes two numbers at a time. So a sum of many numbers, its **terms**, is built from
        **partial sums**, and each of those is rounded. The brackets decide which ones there are.

        For example, take a = 2048, b = 1 and c = 1 in fp16, where one ULP of a is 2. Each 1 by
        itself is absorbed. Added to each other first, they are large enough to count.]],
      tr [[
        Now take six numbers of about the same size, so that none is absorbed and nothing cancels.
        On paper, both of these sums are {truth}.]],
    },
    view = function(v)
      local one = lab.float(1, "fp16")
      return v.stage == 1 and pictures.three_terms(one * 2048, one, one)
        or c_code({
          "double a = $a, b = $b, c = $c, d = $d, e = $e, f = $f;",
          "double x = " .. groupings.FIRST .. ";",
          "double y = " .. groupings.SECOND .. ";",
        }, v.six)
    end,
    ask = lab.ask.choice {
      prompt = tr "What are `x` and `y`?",
      {
        tr "Both are exactly {truth}",
        why = tr "In binary, {truth} never ends, so no float is exactly that.",
      },
      {
        tr "Both are the float that is nearest to {truth}",
        why = tr "One rounding would give that. But each sum has five additions that can round.",
      },
      { tr "They differ, and neither is exactly {truth}", right = true },
      {
        tr "They differ, and one is exactly {truth}",
        why = tr "In binary, {truth} never ends, so no float is exactly that.",
      },
    },
    explain = tr [[
      The two sums differ, and neither is {truth}. The same numbers went into the same adder, and
      every addition was correctly rounded. Only the grouping changed.]],
    reveal = pictures.both_sums,
  },

  lab.step {
    name = "where-they-part",
    title = tr "Follow the errors",
    inputs = { sum = lab.choice { groupings.FIRST, groupings.SECOND, label = tr "sum" } },
    values = groupings.both,
    text = tr [[
      Each line of this **tree** is one addition, and the whole sum is at the top. Its "error so
      far" says how far that sum is from {truth}. For example, +0.2 ULP means 0.2 ULP too high.
      The top line of the other sum says −0.8 ULP. <screen>Press tab and ↓ to compare the two
      trees.</screen>]],
    view = function(v)
      return pictures.tree(v.sum)
    end,
    ask = lab.ask.number {
      prompt = tr "How many ULPs apart are the two results?",
      answer = "apart",
      mistakes = {
        ["0"] = tr "They are not equal. One is above the true sum, and the other is below it.",
        ["0.6"] = tr "One result is too high and the other too low, so add the sizes of the errors.",
      },
      hints = { tr "The true sum lies between the two results." },
    },
    explain = tr [[
      The results are 0.2 + 0.8 = {apart} ULP apart. They are neighbouring floats, with {truth}
      between them, and neither order is a mistake. <screen>You can select a line with ↑ and ↓,
      and press enter to see how it was rounded.</screen>]],
    moments = {
      { tr "This is the tree of the other sum.", inputs = { sum = groupings.SECOND } },
    },
  },

  lab.step {
    name = "regroup-it-yourself",
    title = tr "Regroup it yourself",
    inputs = {
      sum = lab.text {
        groupings.FIRST,
        label = tr "sum",
        check = function(text)
          lab.calc(text, groupings.SIX)
          if not groupings.adds_each_once(text) then
            error(tr "Use each of a to f once, with only + and brackets.", 0)
          end
        end,
      },
    },
    values = function(v)
      local values = groupings.both()
      values.yours = lab.calc(v.sum, groupings.SIX)
      return values
    end,
    text = tr [[
      So far we have met {first:18} and {second:18}. The grouping below gives {yours:18}. Without
      brackets, a sum goes from left to right.]],
    view = function(v)
      return pictures.tree(v.sum)
    end,
    ask = lab.ask.goal {
      prompt = tr "Move the letters and brackets until you get a third result.",
      reached = function(v)
        return not v.yours:same(v.first) and not v.yours:same(v.second)
      end,
      solution = { sum = "e+f+a+c+d+b" },
      why = tr "That grouping gives one of the two results that we have met.",
      hints = {
        tr "Few groupings do it. Look for partial sums that are all rounded upward.",
        tr "Begin with `e+f+a`, and leave b to the end.",
      },
    },
    explain = tr [[
      This grouping gives {yours:18}, a third result for the same six numbers. Its rounding errors
      add up to more than one ULP.]],
  },

  lab.step {
    name = "every-grouping",
    title = tr "Every grouping",
    values = function()
      local results, ways = groupings.all(), 0
      for _, result in ipairs(results) do
        ways = ways + result.ways
      end
      return { results = results, ways = ways, count = #results, truth = groupings.both().truth }
    end,
    text = tr [[
      Three numbers can be grouped in three ways: (a + b) + c, (a + c) + b and (b + c) + a. For six
      numbers there are {ways} ways, and this is one of them.]],
    view = pictures.tree "a+b+c+d+e+f",
    ask = lab.ask.choice {
      prompt = tr "How many different results do the {ways} groupings give?",
      { tr "Fewer than ten", right = true },
      {
        tr "About fifty",
        why = tr "Five roundings of at most half a ULP each cannot move a sum across fifty floats.",
      },
      {
        tr "Nearly {ways}",
        why = tr "Every result is a float, and few floats are so near to the true sum.",
      },
    },
    explain = tr [[
      There are only {count} results, and they are neighbours around {truth}. In a short sum of
      positive numbers, the order changes only the last digits. It can matter far more when the
      sum is very long, or when its terms cancel.]],
    reveal = pictures.every_result,
  },

  lab.step {
    name = "swap-them",
    title = tr "Swap them",
    inputs = { batch = lab.state(1) },
    values = function(v)
      local swapped, regrouped = groupings.experiment(v.batch)
      return { swapped = swapped, regrouped = regrouped, trials = groupings.TRIALS }
    end,
    text = tr [[
      On paper, addition obeys two laws. It is **associative**: (a + b) + c = a + (b + c). We have
      seen that floats break this law. It is also **commutative**: a + b = b + a.

      An adder gives the exact sum, rounded once. It slides the number with the smaller exponent,
      as in this example. We try {trials} random pairs both ways.]],
    view = lab.view.addition("0.3", "10", { format = "fp16", stage = "add", explain = false }),
    ask = lab.ask.number {
      prompt = tr "For how many pairs does `a + b` differ from `b + a`?",
      answer = "swapped",
      mistakes = {
        {
          when = function(_, given)
            return given > 0
          end,
          why = tr "Both results are the exact sum, rounded. Does the exact sum depend on the order?",
        },
      },
      hints = { tr "The adder slides the same number, whichever of the two came first." },
    },
    explain = tr [[
      Swapping never changes a sum, because both ways round the same exact value. So float
      addition is commutative, although you may read that it is not. It is moving the brackets
      that matters: that changed {regrouped} of {trials} random sums. <screen>Press `n` to try
      new numbers.</screen>]],
    reveal = pictures.changed_sums,
    keys = { lab.key { "n", tr "new numbers", input = "batch", answer = true } },
  },

  lab.step {
    name = "move-the-brackets",
    title = tr "Move the brackets",
    inputs = {
      a = lab.number "1",
      b = lab.number "2",
      c = lab.number "3",
      format = lab.format { "fp16", label = tr "format" },
    },
    values = function(v)
      local left, right = (v.a + v.b) + v.c, v.a + (v.b + v.c)
      return { left = left, right = right, finite = left:is_finite() and right:is_finite() }
    end,
    text = tr [[
      Brackets can change more than the last digit. Think of the last two lessons: a large number
      can absorb a small one, and two large numbers can cancel. For example, 2048 + 1 is 2048 in
      fp16, and 2048 − 2048 is 0.]],
    view = function(v)
      return pictures.three_terms(v.a, v.b, v.c)
    end,
    ask = lab.ask.goal {
      prompt = tr "Choose a, b and c so that just one of the two results is zero.",
      reached = function(v)
        return v.finite and v.left:is_zero() ~= v.right:is_zero()
      end,
      solution = { a = "1", b = "4096", c = "-4096", format = "fp16" },
      mistakes = {
        {
          when = function(v)
            return not v.finite
          end,
          why = tr "A result is not finite. Choose numbers that this format can hold and add.",
        },
      },
      why = tr "Both results are zero, or neither is.",
      hints = { tr "Let b and c cancel each other.", tr "Make b so large that it absorbs a." },
    },
    explain = tr [[
      One grouping gives zero, and the other does not. A rounding lost a little, and then a
      cancellation removed everything else. So the order decided the whole result.]],
    play = "(a + b) + c",
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    values = function()
      return { terms = pictures.SHARED_TERMS }
    end,
    text = tr [[
      To go faster, a program shares {terms:,} fp32 terms among threads, which work **in
      parallel** (at the same time). Each thread adds its part, and then their totals are added.
      That moves the brackets. A test compares the sum with that of one thread, using `==`, and
      now it fails.]],
    view = pictures.shared_sums,
    ask = lab.ask.choice {
      prompt = tr "What should you do?",
      {
        tr "Look for the bug in the parallel code",
        why = tr "There may be no bug. A new grouping is enough to move a sum by a few ULPs.",
      },
      {
        tr "Use fp64, so that the sums are equal",
        why = tr "They would be closer, but our six numbers were in fp64, and their sums differed.",
      },
      { tr "Let the test allow a small difference", right = true },
    },
    explain = tr [[
      The test should allow a small difference, because no order is the one correct order. Use a
      tolerance that grows with the number of terms. If you need the same bits every time, choose
      a grouping that does not depend on the number of threads.]],
  },

  recap = {
    tr "Every partial sum is rounded, so moving the brackets can change the result.",
    tr "Float addition is commutative, but it is not associative.",
    tr "In a short sum of positive terms only the last digits change, but with cancellation the whole result can.",
    tr "Sharing a sum among threads regroups it, so compare such sums with a tolerance.",
  },
  terms = {
    [tr "term"] = tr "One of the numbers that are added in a sum. It is also called a summand, or an addend.",
    [tr "partial sum"] = tr "The sum of some of the terms, on the way to the whole sum. It is also called a subtotal.",
    [tr "commutative"] = tr "Giving the same result when the two numbers are swapped: a + b = b + a. Float addition is commutative.",
    [tr "associative"] = tr "Giving the same result wherever the brackets (parentheses) are: (a + b) + c = a + (b + c). Float addition is not associative.",
    [tr "in parallel"] = tr "At the same time, on several threads or processors.",
  },
  sources = { sources.IEEE_754 },
}
