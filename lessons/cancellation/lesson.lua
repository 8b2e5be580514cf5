local c_code = require "lib.c_code"
local experiments = require "cancellation.experiments"
local lab = require "fplab"
local pictures = require "cancellation.pictures"

local tr = lab.translate

return lab.lesson {
  title = tr "Cancellation",
  goal = tr "See why subtracting close numbers ruins an answer although the subtraction is exact.",
  minutes = 14,

  lab.step {
    name = "one-subtraction",
    title = tr "One subtraction",
    values = experiments.close_to_one,
    text = {
      tr [[
        Imagine a machine that keeps four decimal digits. It stores a and b below with very small
        errors. But they begin with the same digits, and those digits become zeros in a − b. Only
        one digit is left, and it is not even correct.

        This loss of the leading digits is called **cancellation**.]],
      tr [[
        The same happens in binary. A `float` keeps about seven decimal digits. On paper, this
        difference is 0.0000001, or {truth}.]],
    },
    view = function(v)
      return v.stage == 1 and pictures.in_decimal() or c_code { "float d = 1.0000001f - 1.0f;" }
    end,
    ask = lab.ask.choice {
      prompt = tr "How many digits of `d` are correct?",
      {
        tr "About seven",
        why = tr "Each of the two numbers has seven correct digits, but most of them cancel.",
      },
      { tr "About three", why = tr "Count the leading digits that the two numbers share." },
      { tr "About one", right = true },
      {
        tr "None, because `d` is zero",
        why = tr "That is nearly so, but the first number is stored as a float above 1.",
      },
      hints = { tr "Write one number under the other. How many digits are left?" },
    },
    explain = tr [[
      Only the first digit of `d` is correct. It is about {result:3} and should be {truth}, so it is
      {error:percent2} too high. In binary, every bit cancelled except the very last one.]],
    reveal = function(v)
      local options = { subtract = true, stage = "normalise", explain = false }
      return lab.view.addition(v.a, v.b, options)
    end,
    play = "1.0000001 - 1.0",
  },

  lab.step {
    name = "who-did-it",
    title = tr "Where was the error made?",
    values = experiments.close_to_one,
    text = tr [[
      The result of `{typed}f - 1.0f` is {error:percent2} too high, so something was rounded. A
      number can be rounded when it is stored, and a result can be rounded in the adder. Here is
      the adder's work. To subtract b, it adds −b.]],
    view = function(v)
      return lab.view.addition(v.a, v.b, { subtract = true, stage = "add", explain = false })
    end,
    ask = lab.ask.choice {
      prompt = tr "Where was the error made?",
      { tr "In storing the first number", right = true },
      {
        tr "In rounding the difference",
        why = tr "G, R and S are all 0, so there is nothing to round.",
      },
      {
        tr "In sliding b to align it",
        why = tr "The two exponents are equal, so nothing slides.",
      },
    },
    explain = tr [[
      The error was made when {typed} was stored about {slip:2} too high. The subtraction itself
      was exact. That error is only one part in {millions:2} million of the number, but the same
      error is {error:percent2} of the tiny difference.]],
    reveal = function(v)
      return lab.view.neighbours { v.a, explain = false }
    end,
    notes = tr "The error is the same size before and after the subtraction. Only the value became smaller.",
  },

  lab.step {
    name = "watch-the-digits-cancel",
    title = tr "Watch the digits cancel",
    inputs = {
      a = lab.number "3.1416",
      b = lab.number "3.133",
      format = lab.format { "fp16", label = tr "format" },
    },
    values = function(v)
      return experiments.subtract(v.a, v.b)
    end,
    text = function(v)
      if not (v.result:is_finite() and v.error:is_finite()) or v.truth:is_zero() then
        return tr "The result is {result}. Try two close numbers that differ, and that this format can hold."
      elseif v.a:is_zero() or v.b:is_zero() or v.a:is_negative() ~= v.b:is_negative() then
        return tr "Digits cancel only if a and b have the same sign, and neither is stored as zero. Try two such numbers."
      end
      return ({
        tr "Here is `a - b` inside the adder. If a or b had to be rounded, its last bit is already in doubt.",
        tr "**Align.** If neither number is more than twice the other, one slides by one place at most.",
        tr "**Subtract.** Any leading bits that are the same in both numbers become zeros.",
        tr [[
          **Normalise.** If bits have cancelled, what is left slides to the front. Zeros fill the
          places behind it. They look like digits, but they tell us nothing about the true value.]],
      })[v.stage] or tr [[
        The result is about {result:8}, and the true difference is about {truth:8}. The relative
        error is {error:percent}. Try closer numbers, or another format.]]
    end,
    view = function(v)
      return lab.view.addition(v.a, v.b, { subtract = true })
    end,
    play = "a - b",
  },

  lab.step {
    name = "was-that-luck",
    title = tr "Was that luck?",
    values = function()
      return experiments.survey(2)
    end,
    text = tr [[
      Our first subtraction needed no rounding, and neither does this one in e4m3. One bit of b
      slides into G, but the leading 1 cancels, so that bit fits again after normalising.

      This format is small enough to try every case. It has {pairs} pairs of positive floats in
      which a is larger than b, but not more than twice b.]],
    view = lab.view.addition(
      "1.125",
      "0.9375",
      { format = "e4m3", subtract = true, stage = "normalise", explain = false }
    ),
    ask = lab.ask.number {
      prompt = tr "For how many of those pairs does `a - b` need rounding?",
      answer = "rounded",
      mistakes = {
        {
          when = function(_, given)
            return given > 0
          end,
          why = tr "It is fewer. The difference is no larger than b, and has no bit below b's last one.",
        },
      },
      hints = { tr "Could the difference ever need more bits than b has?" },
    },
    explain = tr [[
      None of those pairs needs rounding. If neither of two positive floats is more than twice
      the other, their difference is exact. This rule is called the **Sterbenz lemma**, and it
      holds in fp16, fp32 and fp64 too. So cancellation makes no new error. It only uncovers
      errors that were made earlier.]],
    reveal = pictures.survey,
  },

  lab.step {
    name = "closer-is-worse",
    title = tr "Closer is worse",
    inputs = { x = lab.number "0.001" },
    values = function(v)
      local back, gap = (v.x + 1) - 1, lab.float(1):ulp()
      return {
        back = back,
        error = back:relative_error(v.x),
        gap = gap,
        half = gap / 2,
        target = lab.exact "0.5",
      }
    end,
    text = function(v)
      if not v.x:is_finite() or v.x:is_zero() then
        return tr "On paper, `(1 + x) - 1` is x. Try a small x that fp32 does not store as zero."
      end
      return tr [[
        On paper, `(1 + x) - 1` is x. In fp32, `1 + x` is rounded, and then the 1 cancels. Your x
        of about {x:9} comes back as {back:9}, with a relative error of {error:percent2}.]]
    end,
    view = pictures.round_trips,
    ask = lab.ask.goal {
      prompt = tr "Find an x that comes back over {target:percent} wrong, but not as zero.",
      reached = function(v)
        return v.error:is_finite() and v.error > v.target and not v.back:is_zero()
      end,
      solution = { x = "7e-8" },
      mistakes = {
        {
          when = function(v)
            return v.back:is_zero() and not v.x:is_zero()
          end,
          why = tr "That x is absorbed, so it comes back as zero. Try a slightly larger one.",
        },
      },
      why = tr "That x does not come back so far off. The plot shows where the error is large.",
      hints = { tr "Floats just above 1 are {gap:3} apart. Try a little over half of that." },
    },
    explain = tr [[
      This x comes back {error:percent2} wrong. The addition can be off by half a ULP of 1, about
      {half:1}, however small x is. So when x is ten times smaller, the relative error can be ten
      times larger.]],
    play = "(1 + x) - 1",
  },

  lab.step {
    name = "rewrite-it",
    title = tr "Rewrite it",
    inputs = {
      formula = lab.text {
        experiments.ROOTS,
        label = tr "formula",
        check = function(text)
          lab.calc(text, { x = 1 })
        end,
      },
    },
    values = function(v)
      local values = experiments.try_formula(v.formula)
      values.target = 2
      return values
    end,
    text = tr [[
      Algebra can often remove a harmful subtraction. For example, 1/x − 1/(x + 1) cancels when x
      is large, but it equals 1/(x × (x + 1)), which subtracts nothing.

      In `sqrt(x + 1) - sqrt(x)`, both square roots are rounded, and then most of their digits
      cancel. Remember that (p − q) × (p + q) = p² − q².]],
    view = pictures.formula_trials,
    ask = lab.ask.goal {
      prompt = tr "Type an equal formula whose error is under {target} ULPs in every row.",
      reached = function(v)
        return v.equal and v.worst < v.target
      end,
      solution = { formula = "1 / (sqrt(x + 1) + sqrt(x))" },
      mistakes = {
        {
          when = function(v)
            return not v.equal
          end,
          why = tr "That formula has another value, even on paper. Check your algebra.",
        },
      },
      why = tr "That formula is equal on paper, but a row still has too large an error.",
      hints = {
        tr "Multiply the formula by the sum of the two roots, and divide it by the same sum.",
        tr "On top you get (x + 1) − x. Work that out on paper.",
      },
    },
    explain = tr [[
      One good formula is `1 / (sqrt(x + 1) + sqrt(x))`. Its 1 is (x + 1) − x, which cancelled on
      paper, where nothing is rounded. The roots are still rounded, but now they are added, so
      their errors stay small compared with the result.]],
    notes = tr "The answer is 1 / (sqrt(x + 1) + sqrt(x)).",
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    values = experiments.variances,
    text = tr [[
      The **variance** of some numbers is the mean (average) of their squared distances from their
      mean. For 1 and 5 the mean is 3, so the variance is (2² + 2²) ÷ 2 = 4.

      For {readings} it is {truth}. This well-known shortcut is correct on paper, but in fp32 it
      gives {shortcut}.]],
    view = c_code {
      "for (int i = 0; i < n; i++) {",
      "  sum += x[i];",
      "  squares += x[i] * x[i];",
      "}",
      "float mean = sum / n;",
      "float variance = squares / n - mean * mean;",
    },
    ask = lab.ask.choice {
      prompt = tr "Which change gives a good answer?",
      {
        tr "Do the subtraction on the last line in fp64",
        why = tr "That subtraction is exact already. The digits were lost in the squares.",
      },
      { tr "Subtract the mean from each number, and then square", right = true },
      {
        tr "Take the absolute value of the result",
        why = tr "That hides the minus sign, but it brings back no digit.",
      },
    },
    explain = tr [[
      Subtracting the mean first works, because the squares are then small. The shortcut's squares
      are near {square:1}, where one ULP is {gap}, so a variance of {truth} is lost in their
      rounding. Subtract early, before the numbers grow and are rounded again.

      For the same reason, C has `expm1(x)` for `exp(x) - 1`, and `log1p(x)` for `log(1 + x)`.]],
    reveal = pictures.variances,
  },

  recap = {
    tr "When close numbers are subtracted, their leading digits cancel, and few correct digits are left.",
    tr "The subtraction itself is exact if neither number is more than twice the other.",
    tr "The harm comes from earlier rounding errors, which are large compared with the small result.",
    tr "To avoid it, rewrite the formula, or subtract before the numbers grow and are rounded.",
  },
  terms = {
    [tr "cancellation"] = tr "The loss of the leading digits when close numbers are subtracted. It uncovers their earlier errors. It is also called catastrophic cancellation, or loss of significance.",
    [tr "Sterbenz lemma"] = tr "The rule that the difference of two positive floats is exact if neither is more than twice the other. It needs subnormals.",
    [tr "variance"] = tr "The mean of the squared distances of some numbers from their mean. It is the square of their standard deviation.",
  },
  sources = {
    tr "Wikipedia, *Sterbenz lemma*: why a difference of close floats is exact. https://en.wikipedia.org/wiki/Sterbenz_lemma",
    tr "The manual page `expm1(3)`, for a function that avoids cancellation.",
  },
}
