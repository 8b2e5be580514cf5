local c_code = require "lib.c_code"
local lab = require "fplab"
local loop = require "long-sum.loop"
local pictures = require "long-sum.pictures"
local sharing = require "long-sum.sharing"
local sources = require "lib.sources"

local tr = lab.translate

return lab.lesson {
  title = tr "A hundred trillion additions",
  goal = tr "Follow a very long sum as it drifts and stalls, and rescue it by sharing it out.",
  minutes = 16,

  lab.step {
    name = "a-long-wait",
    title = tr "A long wait",
    values = function()
      local v = loop.in_format "fp64"
      v.example = lab.exact "1e-13"
      v.share = v.example / v.gap
      return v
    end,
    text = tr [[
      This loop starts at {a}, and adds b to it {count:,} times. On paper that comes to {truth}.

      One ULP at {a} is about {gap:3}. Suppose that b were {example}, or {share:2} ULP. Then each
      addition would be rounded up to one whole ULP. But the real b is smaller.]],
    view = function(v)
      return c_code(
        { "double sum = $a, b = $b;", "for (long i = 0; i < $count; i++)", "  sum += b;" },
        v
      )
    end,
    ask = lab.ask.number {
      prompt = tr "What is `sum` at the end?",
      answer = "naive",
      mistakes = {
        truth = tr "That is the answer on paper. What does the very first addition give?",
        small_truth = tr "That is how much the sum should grow, on paper.",
      },
      hints = { tr "Is b more or less than half a ULP of {a}?" },
    },
    explain = tr [[
      The sum is still exactly {naive}. The first b is absorbed, so the second b meets the same
      sum, and is absorbed too. The lost pieces are not saved anywhere, so they never add up to
      anything.]],
    reveal = function(v)
      return lab.view.neighbours { v.a, v.b, operation = "+" }
    end,
    notes = tr "At a billion additions a second, this loop takes more than a day to do nothing.",
  },

  lab.step {
    name = "small-ones-first",
    title = tr "Small ones first",
    values = function()
      local v = loop.in_format "fp64"
      v.good = math.floor(0.5 - math.log(v.better:relative_error(v.truth):tonumber(), 10))
      v.most = math.floor(lab.formats("fp64").digits)
      return v
    end,
    text = tr [[
      A variable that holds a running sum is called an **accumulator**. Let this one start at zero,
      and add `a` last. Now the first additions are b + b and 2b + b, in which nothing is absorbed.
      But almost every addition still has to round.]],
    view = function(v)
      return c_code({
        "double a = $a, b = $b, sum = 0;",
        "for (long i = 0; i < $count; i++)",
        "  sum += b;",
        "sum += a;",
      }, v)
    end,
    ask = lab.ask.choice {
      prompt = tr "What is `sum` at the end?",
      {
        tr "Still {a}",
        why = tr "While the sum is small, b is many of its ULPs, so b is not absorbed.",
      },
      { tr "{truth}, with about {good} correct digits", right = true },
      {
        tr "{truth}, with about {most} correct digits",
        why = tr "That would be so after a few roundings, but here there are trillions.",
      },
    },
    explain = tr [[
      The sum is now much better, but only about {good} of its digits are correct, although fp64
      keeps at least {most}. The loop gives {small} in place of {small_truth}, because its many
      small errors add up.]],
    reveal = pictures.both_orders,
  },

  lab.step {
    name = "scrub-through-the-sum",
    title = tr "Follow the sum",
    inputs = {
      n = lab.integer { 1000000, min = 1, max = 1000000000000000000, times = 10 },
      format = lab.format { "fp64", among = { "fp64", "fp32", "bf16" }, label = tr "format" },
    },
    values = function(v)
      local b = lab.float(loop.TERM, v.format)
      local values = loop.after(b, v.n)
      return { b = b, sum = values.sum, error = values.error, stalled = values.stalled }
    end,
    text = tr [[
      Start at zero, and add the stored b just n times. The sum is about {sum:4}, and its
      relative error is {error:2}. <screen>The keys + and − move n along the curve.</screen>]],
    view = pictures.drift,
    ask = lab.ask.goal {
      prompt = tr "Find an n at which the sum has stopped growing.",
      reached = function(v)
        return v.stalled
      end,
      solution = { n = 100000000000000000 },
      why = tr "The sum is still growing at that n.",
      hints = { tr "It stops when it is so large that it absorbs b. Make n much larger." },
    },
    explain = tr [[
      The sum **stalls** at {sum:power}, where it is so large that it absorbs each b. Before
      that, its relative error grew roughly in proportion to n. <screen>Press `f` to try another
      format.</screen>]],
  },

  lab.step {
    name = "why-the-errors-do-not-cancel",
    title = tr "Why the errors pile up",
    values = function()
      local v = loop.in_binade(0)
      v.below = loop.in_binade(-1)
      return v
    end,
    text = tr [[
      The floats from one power of two up to the next are called a **binade**. They all have the
      same ULP. In the binade from {below.low} to {below.high}, b is {below.ulps:5} ULPs. A sum can
      move only by whole ULPs, so each addition there moves it by {below.added}.

      In the next binade, from {low} to {high}, a ULP is twice as large, so b is {ulps:4} ULPs.]],
    view = lab.view.neighbours {
      "1.125",
      loop.TERM,
      operation = "+",
      format = "fp64",
      explain = false,
    },
    ask = lab.ask.number {
      prompt = tr "By how many ULPs does each addition move the sum there?",
      answer = "added",
      mistakes = {
        {
          when = function(_, given)
            return not given:equals(given:floor() or 0)
          end,
          why = tr "The sum is a float before and after, so it moves by a whole number of ULPs.",
        },
      },
      hints = { tr "Round {ulps:4} to the nearest whole number." },
    },
    explain = tr [[
      Each addition moves the sum by {added} ULPs. All through a binade the error is the same, so
      the errors pile up and do not average out. This also lets fplab predict the loop's exact
      result without running it: it jumps over a whole binade at a time.]],
    reveal = pictures.binades,
  },

  lab.step {
    name = "the-same-in-fp32",
    title = tr "The same in fp32",
    values = function()
      local v = loop.in_format "fp32"
      v.power, v.midway = v.small:exponent(), v.small / 256
      v.early, v.earlier, v.share = v.power - 1, v.power - 2, v.b:exact() / v.small:ulp()
      v.slid, v.slide = v.midway:exponent() - v.b:exponent(), v.power - v.b:exponent()
      v.next, v.slid_next = v.midway * 2, v.slid + 1
      return v
    end,
    text = tr [[
      In fp32 the sum stalls much sooner. Here the total has reached {midway:power}, and b slides
      right by {slid} places. When the total has doubled to {next:power}, b will slide by
      {slid_next}.

      After a slide of 23 places, the leading 1 of b is in the last place that fp32 keeps. After 24
      it is in G, where it can still round the total up.]],
    view = function(v)
      return pictures.adding_b(v.midway, v.b, "align")
    end,
    ask = lab.ask.number {
      prompt = tr "The total stalls at a power of two. What is its exponent?",
      answer = "power",
      mistakes = {
        early = tr "There b is still more than half a ULP, so the total keeps growing.",
        earlier = tr "There b still reaches the last place that is kept.",
        small = tr "That is the total itself. Give just the exponent.",
      },
      hints = {
        tr "The total absorbs b when the leading 1 of b has slid past G.",
        tr "That takes a slide of {slide} places. How many more doublings is that?",
      },
    },
    explain = tr [[
      The total stalls at {small:power}, which is about {small:3}. There b is only {share:2} ULP, so
      it is absorbed. The total should have reached {small_truth}. When we add {a} at the end, even
      this little is absorbed, and the result is {better} again.]],
    reveal = function(v)
      return pictures.adding_b(v.small, v.b, "round")
    end,
  },

  lab.step {
    name = "share-it-out",
    title = tr "Share it out",
    inputs = {
      threads = lab.integer { 1, min = 1, max = loop.COUNT, times = 10, label = tr "threads" },
    },
    values = function(v)
      local each = loop.COUNT // v.threads
      return { error = sharing.error(v.threads), each = each, target = lab.exact "1e-9" }
    end,
    text = tr [[
      Back in fp64, share the terms equally among threads, and then add up their totals. For
      example, 100 threads make 100 sums of 1e12 terms, and then one sum of 100. With your number
      of threads, the error is {error:2}.]],
    view = pictures.error_by_threads,
    ask = lab.ask.goal {
      prompt = tr "Change the number of threads with + and −, until the error is under {target}.",
      reached = function(v)
        return v.error < v.target
      end,
      solution = { threads = 10000000 },
      mistakes = {
        {
          when = function(v)
            return v.threads > v.each
          end,
          why = tr "Try fewer threads. Now adding up their totals is the longer sum.",
        },
      },
      why = tr "Each thread still has too many terms to add. Try more threads.",
      hints = { tr "Make both kinds of sum about equally long." },
    },
    explain = tr [[
      The error is now only {error:2}. No accumulator takes in nearly as many terms as before, so
      fewer errors pile up. Here the parallel sum is more accurate than the simple loop.]],
  },

  lab.step {
    name = "a-function-for-a-gpu",
    title = tr "A function for a GPU",
    on_worksheet = true,
    text = tr [[
      So far, fplab has predicted each long sum. A GPU has enough threads to do every addition. A
      function that runs on a GPU is called a **kernel**. It is written in **CUDA**, NVIDIA's
      extension of C and C++, where `__global__` marks it.

      Every thread runs the whole of this kernel. It first works out its own number, `i`, and then
      adds to its own accumulator, `sums[i]`. The `#pragma` only makes the loop faster. Lessons 13
      to 15 explain the rest, which you do not need yet.]],
    view = pictures.kernel,
  },

  lab.step {
    name = "really-do-it",
    title = tr "Really do it",
    inputs = { all = lab.state(false) },
    values = function()
      return { gpu = lab.device().gpu ~= nil, count = loop.COUNT }
    end,
    text = function(v)
      if v.gpu and v.all then
        return tr [[
          Your GPU is given all {count:,} additions, and skips none of them. Compare its sum with
          the prediction. Rounding errors are not random: if we know the order of the additions,
          we know every bit of the result.]]
      elseif v.gpu then
        return tr [[
          Your GPU runs that kernel, first for a shorter sum. Compare its result with the
          prediction. <screen>Press enter to do the whole sum. That takes seconds on a large GPU,
          but many minutes or more on a small one. Esc stops it.</screen>]]
      elseif v.all then
        return tr [[
          The whole sum needs a real GPU, and none is in use. The last row predicts what one
          gives. Rounding errors are not random: if we know the order of the additions, we know
          every bit of the result.]]
      end
      return tr [[
        No GPU is in use, so the kernel runs on fplab's **simulator**, which imitates one. That is
        far slower, so it does only a short sum. Compare its result with the prediction. Rounding
        errors are not random: if we know the order of the additions, we know every bit of the
        result.]]
    end,
    view = pictures.real_runs,
    keys = {
      lab.key {
        "enter",
        tr "the whole sum, on a GPU",
        function()
          return { all = true }
        end,
      },
    },
    notes = tr "On a GPU, start the whole sum, and take bets on the last digit while it runs.",
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    values = loop.clocks,
    text = tr [[
      A program keeps the time by adding {tick} to a `float`, a hundred times a second. A day has
      {truth:,} seconds, but after one day this clock says about {summed:6}.]],
    view = function(v)
      return c_code({ "float seconds = 0;", "void on_tick(void) { seconds += $tick; }" }, {
        tick = v.tick .. "f",
      })
    end,
    ask = lab.ask.choice {
      prompt = tr "What is the best repair?",
      { tr "Count the ticks in an integer, and multiply by {tick}", right = true },
      {
        tr "Tick ten times as often, in smaller steps",
        why = tr "Smaller terms are absorbed sooner, so that clock stalls before the day is over.",
      },
      {
        tr "Leave it, because such errors average out",
        why = tr "Within a binade every error is the same, so they pile up.",
      },
    },
    explain = tr [[
      Counting and multiplying is best. An integer counts exactly, so no errors pile up. Do not let
      one float take in millions of small terms. If the terms are not all equal, add them in groups
      or in a more precise format. The next lesson compares the methods.]],
    reveal = pictures.clocks,
  },

  recap = {
    tr "When the same term is added again and again, its rounding errors pile up, and do not average out.",
    tr "A running sum stalls when it is so large that it absorbs each term.",
    tr "Many short sums are usually more accurate than one long sum, so a parallel sum can be the better one.",
    tr "Rounding errors are not random: the order of the additions decides every bit.",
  },
  terms = {
    [tr "accumulator"] = tr "The variable that holds a running sum.",
    [tr "stall"] = tr "To stop growing, as a running sum does when it is large enough to absorb each term. It is also called stagnation.",
    [tr "binade"] = tr "The floats from one power of two up to the next. They have the same exponent, and so the same ULP.",
    [tr "kernel"] = tr "A function that runs on a GPU. Many threads can run it at the same time.",
    [tr "CUDA"] = tr "NVIDIA's extension of C and C++ for programming its GPUs, and the tools that come with it.",
    [tr "simulator"] = tr "The part of fplab that imitates a GPU. It runs a kernel on the CPU, slowly.",
  },
  sources = { sources.IEEE_754 },
}
