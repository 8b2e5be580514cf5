local contest = require "better-sums.contest"
local lab = require "fplab"
local methods = require "better-sums.methods"
local pictures = require "better-sums.pictures"
local sources = require "lib.sources"
local sums = require "lib.sums"

local tr = lab.translate

return lab.lesson {
  title = tr "Better sums",
  goal = tr "Compare five ways to add up many floats, and know what each does and does not promise.",
  minutes = 17,

  lab.step {
    name = "backwards",
    title = tr "Backwards",
    values = function()
      local terms = methods.harmonic()
      local naive = lab.sum(terms)
      return {
        n = #terms,
        truth = lab.exact_sum(terms),
        naive = naive,
        back = lab.sum(terms, "ascending"),
        gap = (1 / naive:ulp():exact()):floor(),
        stop = (2 / naive:ulp():exact()):floor(),
      }
    end,
    text = tr [[
      A loop that adds terms one by one, in the order given, is called a **naive sum**. In fp16 it
      gets {naive:4} for 1 + 1/2 + 1/3 + … + 1/{n}, in place of {truth:4}. Near 7, one ULP is
      1/{gap}, so all the terms after 1/{stop} are absorbed.]],
    view = pictures.running_sums,
    ask = lab.ask.choice {
      prompt = tr "What happens if the loop runs backwards, from the smallest term?",
      {
        tr "It gives the same sum",
        why = tr "The terms are the same, but the partial sums are not, and those are what is rounded.",
      },
      { tr "It does much better", right = true },
      {
        tr "It does even worse",
        why = tr "Would the small terms be absorbed if they came first, while the sum is small?",
      },
    },
    explain = tr [[
      Going backwards gives {back:4}, which is much better. In **ascending** order, with the
      smallest first, the small terms add up to something that counts. Each addition can be off by
      half a ULP of the partial sum, so it helps to keep the partial sums small.]],
    reveal = function()
      return pictures.errors { "naive", "ascending" }
    end,
  },

  lab.step {
    name = "smallest-first",
    title = tr "Smallest first",
    values = function()
      local one, big = lab.float(1, "fp64"), lab.float("0x1p53", "fp64")
      local sorted = lab.sum({ one, big, -big }, "ascending")
      return { one = one, big = big, gap = big:ulp(), sorted = sorted }
    end,
    text = tr [[
      Ascending order is a good rule when all the terms have the same sign. Now let the signs
      differ. In fp64, take big = {big:power}, where one ULP is {gap}. This unsorted sum is exactly
      correct, because big − big is 0, and 0 + 1 is 1.]],
    view = function(v)
      return pictures.tree("big - big + 1", v.big)
    end,
    ask = lab.ask.number {
      prompt = tr "Sorted by size, the sum is `1 + big - big`. What does that give?",
      answer = "sorted",
      mistakes = {
        one = tr "That needs 1 + big to be a float. How far apart are the floats there?",
      },
      hints = { tr "1 + big is a tie, which goes to the even float." },
    },
    explain = tr [[
      The sorted sum is {sorted}, so the whole answer is lost. The 1 was absorbed before the large
      terms could cancel. You may hear that sorting always helps, but with mixed signs it can do
      harm.]],
    reveal = function(v)
      return pictures.tree("1 + big - big", v.big)
    end,
    play = "1 + 0x1p53 - 0x1p53",
  },

  lab.step {
    name = "group-by-size",
    title = tr "Group by size",
    inputs = {
      width = lab.integer { 16, min = 1, max = 16, times = 2, label = tr "exponents in a group" },
    },
    values = function(v)
      local terms = methods.harmonic()
      local sum, groups = methods.grouped(terms, v.width)
      local error = sum:error_ulp(lab.exact_sum(terms))
      return { groups = groups, sum = sum, error = error, target = 10 }
    end,
    text = tr [[
      Sorting takes time. A **grouped sum** only drops each term into a group by its exponent, and
      adds the groups' totals at the end. For example, 1/3 and 1/4 both have the exponent −2. With
      the groups below, our first sum is {sum:4}, and its error is {error:%.1f} ULPs.]],
    view = pictures.groups,
    ask = lab.ask.goal {
      prompt = tr "Put fewer exponents in a group, until the error is under {target} ULPs.",
      reached = function(v)
        return v.error < v.target
      end,
      solution = { width = 1 },
      why = tr "The groups still mix large terms with small ones.",
      hints = { tr "<screen>Press tab to reach the input, and ↓ to lower it.</screen>" },
    },
    explain = tr [[
      The error is now {error:%.1f} ULPs, because small terms meet only other small terms. But a
      large group is still a long sum. If all the terms are equal, they all land in one group, and
      nothing is gained.]],
  },

  lab.step {
    name = "pairwise",
    title = tr "Pairwise",
    values = function()
      local n = 1024
      return { n = n, chain = n - 1, depth = lab.exact(n):exponent(), halved = n // 2 }
    end,
    text = tr [[
      A **pairwise sum** adds the terms in pairs, then adds those sums in pairs, and so on. Its
      picture is a tree. Follow the first of these 8 terms down: it goes through 7 roundings in
      the chain, but through only 3 in the tree.]],
    view = pictures.chain_and_tree,
    ask = lab.ask.number {
      prompt = tr "In a tree of {n:,} terms, how many roundings does one term go through?",
      answer = "depth",
      mistakes = {
        chain = tr "That is the number of all the additions. Count only those on one term's way down.",
        halved = tr "That is the top row of additions. One term meets just one of them.",
      },
      hints = { tr "Each row halves the number of sums. How often can you halve {n:,}?" },
    },
    explain = tr [[
      A term goes through only {depth} roundings, because {n:,} is 2¹⁰. In a chain it can go through
      {chain:,}. The tree needs no more additions than the chain, and each of its rows can be done
      in parallel. Here is our first sum again.]],
    reveal = function()
      return pictures.errors { "naive", "ascending", "grouped", "pairwise" }
    end,
  },

  lab.step {
    name = "kahan-keeps-the-change",
    title = tr "Kahan saves what was lost",
    values = function()
      local start, term = lab.float(2048, "fp16"), lab.float("0.75", "fp16")
      local turns = methods.kahan_turns(start, term, 4)
      return {
        start = start,
        term = term,
        gap = start:ulp(),
        turns = turns,
        lost = turns[2].lost,
        y = turns[2].y,
        owed = -turns[2].lost,
      }
    end,
    text = tr [[
      **Kahan's sum** works out what each addition lost, and adds that to the next term. Here
      `sum` starts at {start}, where one fp16 ULP is {gap}. Every term is {term}, and `lost`
      starts at 0.

      For the first term, `y` is {term}, and `t` is rounded back to {start}. So `t - sum` is 0, and
      `lost` becomes {term} − 0 = {term}.]],
    view = function(v)
      return pictures.kahan(v.turns, 1)
    end,
    ask = lab.ask.number {
      prompt = tr "What is the value of the variable `lost` after the second term?",
      answer = "lost",
      mistakes = {
        y = tr "That is `y`. It is more than half a ULP, so this time the sum moves.",
        owed = tr "Check the sign. The sum grew by more than `y`.",
        ["0"] = tr "The sum moves by a whole ULP, and `y` is not exactly one ULP.",
      },
      hints = { tr "`y` is {term} + {term}. Which float is nearest to {start} + y?" },
    },
    explain = tr [[
      After the second term, `lost` is {y} − {gap} = {lost}. The sum grew too much, so the next term
      is made smaller. Kahan's sum stays close to the exact one, while the naive sum never moves.
      The price is four additions for each term.]],
    reveal = function(v)
      return pictures.kahan(v.turns, #v.turns)
    end,
  },

  lab.step {
    name = "error-against-n",
    title = tr "Longer and longer sums",
    inputs = {
      method = lab.choice {
        { "ascending", methods.NAMES.ascending },
        { "grouped", methods.NAMES.grouped },
        { "pairwise", methods.NAMES.pairwise },
        { "kahan", methods.NAMES.kahan },
        { "wide", methods.NAMES.wide },
        label = tr "method",
      },
    },
    values = function(v)
      return { worst = math.max(table.unpack(contest(v.method).y)), target = 0.5 }
    end,
    text = tr [[
      The fifth method is a **wide sum**: a naive loop with an fp32 accumulator, which is rounded to
      fp16 at the end. Here each method adds random fp16 terms between 0.25 and 1. The worst error of
      the chosen method is {worst:3} ULPs.]],
    view = pictures.contest,
    ask = lab.ask.goal {
      prompt = tr "Choose a method whose error is never above {target} ULP.",
      reached = function(v)
        return v.worst <= v.target
      end,
      solution = { method = "wide" },
      why = tr "That method is more than {target} ULP off for some lengths.",
      hints = { tr "One rounding can cost half a ULP. Which method rounds to fp16 only once?" },
    },
    explain = tr [[
      This method stays within half a ULP here, so no fp16 result could be nearer. Sorting and
      grouping help little when the terms are of similar size. A pairwise sum does well, and
      Kahan's sum and a wide sum both keep extra digits.]],
  },

  lab.step {
    name = "kahan-on-two-machines",
    title = tr "Kahan on two machines",
    inputs = { batch = lab.state(1) },
    values = function(v)
      local results = methods.shuffled(v.batch)
      local different = sums.distinct(results.kahan)
      return { results = results, different = different, n = methods.SHUFFLED_TERMS }
    end,
    text = tr [[
      A result is **reproducible** if it has the same bits on every run and every machine. Two
      machines may take the same terms in different orders. Here are naive sums of the same {n}
      fp32 terms, of both signs, in five orders.]],
    view = function(v)
      return pictures.orders(v.results, { "naive" })
    end,
    ask = lab.ask.choice {
      prompt = tr "What can you expect from Kahan's sum in different orders?",
      {
        tr "Always the same bits",
        why = tr "`x[i] + lost` is itself rounded, and that loss is not saved.",
      },
      {
        tr "Differences as large as these",
        why = tr "Kahan's sum does win back most of what each addition loses.",
      },
      { tr "Smaller differences, but still some", right = true },
    },
    explain = function(v)
      if v.different == 1 then
        return tr [[
          Kahan's sums can still differ, although these five happen to agree. An accurate method
          need not be reproducible. A fixed order always gives the same bits, and so does an
          exact sum that is rounded once. <screen>Press `n` for other orders.</screen>]]
      end
      return tr [[
        Kahan's sums still differ, although they usually lie closer together. So an accurate
        method need not be reproducible. A fixed order always gives the same bits, and so does an
        exact sum that is rounded once. <screen>Press `n` for other orders.</screen>]]
    end,
    reveal = function(v)
      return pictures.orders(v.results, { "naive", "kahan", "exact" })
    end,
    keys = { lab.key { "n", tr "other orders", input = "batch" } },
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    values = function()
      return { term = "0.01", count = 1000000 }
    end,
    text = tr [[
      On our first sum, three methods give the best result. But real sums are longer. You must add
      {count:,} fp16 terms of about {term} each, and you want the fp16 number that is nearest to
      their exact sum.]],
    view = function()
      return pictures.errors { "naive", "ascending", "grouped", "pairwise", "kahan", "wide" }
    end,
    ask = lab.ask.choice {
      prompt = tr "Which method do you choose?",
      { tr "A pairwise sum in fp32", right = true },
      {
        tr "A naive sum in fp32",
        why = tr "That helps, but a million roundings pile up even in fp32.",
      },
      {
        tr "Kahan's sum in fp16",
        why = tr "With so many terms, adding each of them to `lost` is itself a long sum.",
      },
      { tr "An ascending sum in fp16", why = tr "A long sum of equal terms stalls in any order." },
    },
    explain = tr [[
      A pairwise sum in fp32 is best, and it can run in parallel too. GPU libraries often work
      like this: they store few bits, accumulate with more, and add in a tree. Kahan's sum is
      useful when there is no wider format. To compare methods on your own numbers, run
      `fplab sum FILE`.]],
    reveal = pictures.long_sums,
  },

  recap = {
    tr "Adding the smallest terms first helps when they all have the same sign, but it can do harm when they do not.",
    tr "In a pairwise sum each term meets few roundings, and the work can be done in parallel.",
    tr "Kahan's sum and a wide accumulator both keep extra digits of the running sum.",
    tr "An accurate method can still give different bits in different orders.",
  },
  terms = {
    [tr "naive sum"] = tr "Adding the terms one after another, in the order given. It is also called sequential, or recursive, summation.",
    [tr "ascending"] = tr "Sorted by size, with the term that is nearest to zero first.",
    [tr "grouped sum"] = tr "Adding terms of similar exponents to each other first, and then adding the groups' totals. It is also called binning.",
    [tr "pairwise sum"] = tr "Adding the terms in pairs, then those sums in pairs, and so on. It is also called tree, or cascade, summation.",
    [tr "Kahan's sum"] = tr "A running sum that works out what each addition lost, and adds that to the next term. It is also called compensated summation.",
    [tr "wide sum"] = tr "A naive sum whose accumulator has a more precise format than the terms.",
    [tr "reproducible"] = tr "Having the same bits on every run and every machine. It is also called bitwise repeatable.",
  },
  sources = {
    tr "Rosetta Code, *Kahan summation*. https://rosettacode.org/wiki/Kahan_summation",
    tr "PreciseSums, `pairwiseSum`, on NumPy's sum. https://search.r-project.org/CRAN/refmans/PreciseSums/html/pairwiseSum.html",
    sources.IEEE_754,
  },
}
