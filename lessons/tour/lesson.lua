local c_code = require "lib.c_code"
local lab = require "fplab"
local pictures = require "tour.pictures"
local race = require "tour.race"
local sources = require "lib.sources"

local tr = lab.translate

local C_FORMATS = { "fp16", "fp32", "fp64" }
local START, COUNT = lab.float(1000, "fp64"), 100000000000000

return lab.lesson {
  title = tr "A five-minute tour",
  goal = tr "Meet the course's best surprises: lost digits, a sum that never moves, and a race on a GPU.",
  minutes = 5,

  lab.step {
    name = "what-is-0-1",
    title = tr "What is 0.1?",
    text = tr [[
      Welcome. <screen>Most pages ask you to guess something or to try something, and the bottom
      line lists the keys that work. A wrong guess costs nothing.</screen>

      This program stores 0.1 in a `float`, and prints it with 27 digits after the point.]],
    view = c_code { "float x = 0.1f;", 'printf("%.27f\\n", x);' },
    ask = lab.ask.choice {
      prompt = tr "What does the program print?",
      {
        tr "0.1, followed by zeros",
        why = tr "Computers store numbers in binary. In binary a tenth never ends, like a third in decimal.",
      },
      {
        tr "A little less than 0.1",
        why = tr "You are right that it is not 0.1, but the nearest `float` lies on the other side.",
        fair_guess = true,
      },
      { tr "A little more than 0.1", right = true },
    },
    explain = tr [[
      The program prints a little more than 0.1. A `float` has only 32 bits, so it can hold only
      some numbers, and 0.1 is not one of them. The computer stores the nearest number that it can
      hold, which is called **rounding**. A `double` has 64 bits and comes nearer, but it misses
      too.]],
    reveal = pictures.stored_in_c "0.1",
    notes = tr "Ask for a show of hands before you reveal the answer.",
  },

  lab.step {
    name = "take-one-apart",
    title = tr "Take one apart",
    on_worksheet = true,
    inputs = {
      x = lab.number "6",
      format = lab.format { "fp16", among = C_FORMATS, label = tr "format" },
    },
    text = tr [[
      Numbers that are stored in this way are called floating-point numbers, or **floats**. Each
      is some digits times a power of two: 6 is stored as 1.5 × 2². The **sign** bit says + or −,
      the **exponent** bits give the power, and the **fraction** bits give the digits.

      Floats come in several sizes, called **formats**. C's `float` is fp32, `double` is fp64,
      and fp16 has just 16 bits. <screen>Click a bit to flip it, or press tab and type another
      x.</screen>]],
    view = function(v)
      return lab.view.bits { v.x, input = "x", brief = true, large = true }
    end,
    moments = {
      { tr "With its last exponent bit flipped, 6 becomes {x}.", inputs = { x = "3" } },
    },
    notes = tr "Take a number from the audience. Then flip the last exponent bit: it doubles or halves.",
  },

  lab.step {
    name = "add-one",
    title = tr "Add one",
    values = function()
      local a = lab.float("2048", "fp16")
      return { a = a, result = a + 1, truth = a:exact() + 1, above = a:next() }
    end,
    text = tr [[
      Programs for artificial intelligence often use fp16, because small floats are fast. Each dot
      on this line is a number that fp16 can hold. Every result is rounded to one of the dots.]],
    view = function(v)
      return lab.view.number_line { format = "fp16", from = v.a - 4, to = v.a + 6 }
    end,
    ask = lab.ask.number {
      prompt = tr "In fp16, what is {a} + 1?",
      answer = "result",
      mistakes = {
        truth = tr "That is the true sum, but there is no dot for it, so fp16 cannot hold it.",
        above = tr "That is a good guess, because it is just as near. But this sum goes the other way.",
      },
      fair_guesses = { "above" },
      hints = { tr "The result has to be one of the two dots beside {truth}." },
    },
    explain = tr [[
      In fp16, {a} + 1 is still {result}. Large floats lie far apart, and the next one here is
      {above}. The true sum is half way between the two, and it is rounded back to {result}.
      Lesson 3 explains the rule that chooses.]],
    reveal = function(v)
      return lab.view.number_line {
        v.a,
        "1",
        operation = "+",
        format = "fp16",
        from = v.a - 4,
        to = v.a + 6,
      }
    end,
  },

  lab.step {
    name = "a-sum-that-never-moves",
    title = tr "A sum that never moves",
    inputs = { b = lab.number { "1.25e-14", format = "fp64" } },
    values = function(v)
      local total = lab.sum { start = START, term = v.b, count = COUNT }
      return {
        start = START,
        count = COUNT,
        gap = START:ulp(),
        due = v.b:typed() * COUNT,
        grown = total - START,
      }
    end,
    text = tr [[
      A loop starts with a `double` total of {start}, and adds a number b to it {count:,} times.
      On paper the total grows by **{due}**. In the loop it grows by **{grown}**.]],
    view = function(v)
      return pictures.growth(START, v.b, COUNT)
    end,
    ask = lab.ask.goal {
      prompt = tr "<screen>Press tab and type a larger b, until the loop's total grows at all.</screen><paper>Find a larger b, for which the loop's total grows at all.</paper>",
      reached = function(v)
        return v.grown:is_finite() and v.grown > 0
      end,
      solution = { b = "6e-14" },
      mistakes = {
        {
          when = function(v)
            return not (v.b > 0 and v.grown:is_finite())
          end,
          why = tr "Choose a b that is small, but above zero.",
        },
      },
      why = tr "That b is lost in every addition. Try a larger one.",
      hints = { tr "Near {start}, doubles are about {gap:3} apart. Try a b of about that size." },
    },
    explain = tr [[
      The total now grows by about **{grown:5}** in the loop, and by about **{due:5}** on paper.
      Near {start}, doubles are about {gap:3} apart. A b below half of that gap is lost every
      time, and one just above half counts as the whole gap.]],
    play = "1000 + b",
    notes = tr "Try 5e-14, and then 6e-14. The first adds nothing, and the second almost twice too much.",
  },

  lab.step {
    name = "same-code-new-rules",
    title = tr "Same code, new rules",
    text = tr [[
      A **GPU** is a processor that runs thousands of copies of one function at the same time.
      Each running copy is called a **thread**. Here four threads, whose numbers `me` are 0 to 3,
      add up eight values. Each adds two of them, and then thread 0 adds the four parts.

      NVIDIA's GPUs used to run a group of threads in **lockstep**: all of them finished a line
      before any began the next. Since 2017, each thread may go at its own pace.]],
    view = race.source,
    ask = lab.ask.choice {
      prompt = tr "This code was right in lockstep. What happens under the new rules?",
      {
        tr "It is still right, but slower",
        why = tr "Nothing now stops thread 0 from reading a part that has not been written yet.",
      },
      { tr "It may give a wrong total", right = true },
      {
        tr "It stops with an error message",
        why = tr "Every address that it uses is valid, so it runs to the end with no message.",
      },
    },
    explain = tr [[
      The code may give a wrong total, with no warning. Below, it adds the numbers from 1 to 8 on
      fplab's **simulator**, a program that imitates a GPU. We chose an unlucky order for the
      threads. A real GPU may give the right total many times before it fails.]],
    reveal = race.totals,
  },

  lab.step {
    name = "watch-the-race",
    title = tr "Watch the race",
    values = race.results,
    text = {
      tr [[
        Here is that unlucky order, one thread at a time. Each box is a place in memory, and all
        of them start at 0. Thread 1 happens to go first, and writes its part.]],
      tr [[
        Thread 0 goes next. It writes its own part, and adds up all four parts at once. But
        threads 2 and 3 have not started, so it reads 0 where {parts.3} and {parts.4} belong.]],
      tr [[
        Threads 2 and 3 write their parts too late. The total stays at **{wrong}**, and it should
        be **{truth}**. A result that depends on which thread comes first is called a **race**.
        The cure is to make thread 0 wait for the others.]],
    },
    view = function(v)
      return race.picture(({ 1, 2, 4 })[v.stage])
    end,
    notes = tr "In lesson 19, students choose the order themselves, and see a race on a real GPU if they have one.",
  },

  lab.step {
    name = "where-to-go-from-here",
    title = tr "Where to go from here",
    inputs = {
      sum = lab.text {
        "(0.1 + 0.2) - 0.3",
        label = tr "sum",
        check = function(text)
          lab.calc(text, {}, "fp64")
        end,
      },
      format = lab.format { "fp64", among = C_FORMATS, label = tr "format" },
    },
    text = tr [[
      Even a short sum can differ from its result on paper. <screen>Press tab to try one of your
      own.</screen> The lessons explain each of these surprises, and you need no GPU for any of
      them.

      <screen>Three keys are useful throughout the course. `w` opens the workbench, a calculator
      that shows each rounding. `g` opens the glossary, and `m` opens the list of lessons. If you
      are typing in a box, press esc first.</screen>]],
    view = function(v)
      return pictures.paper_and_machine(v.sum, v.format)
    end,
    play = "(0.1 + 0.2) - 0.3",
  },

  recap = {
    tr "A float can hold only some numbers, so most inputs and most results are rounded.",
    tr "Large floats lie far apart, so adding a small number to a large one may change nothing.",
    tr "Threads that share memory must wait for each other, or the result depends on their order.",
  },
  terms = {
    [tr "GPU"] = tr "Graphics processing unit: a processor that runs thousands of threads at the same time.",
    [tr "rounding"] = tr "Replacing a number with a nearby one that the format can hold.",
  },
  sources = { sources.IEEE_754, sources.CUDA_FLOATS },
}
