local by_hand = require "lib.by_hand"
local exercise = require "practice.exercise"
local floats = require "practice.floats"
local lab = require "fplab"

local tr = lab.translate

---@param x fplab.Float
---@param v table<string, any> from by_hand.parts
---@return (practice.Slip|false)[]
local function slips(x, v)
  local right, normal = x:fields(), x:class() == "normal"
  local function with(wrong)
    local sign, stored = wrong.sign or right.sign, wrong.stored or right.exponent
    return floats.of_fields(v.format, sign, stored, wrong.fraction or right.fraction)
  end
  local wrong_field = normal
      and tr "**Wrong exponent.** The exponent is {exponent}, so the field holds {stored}."
    or tr "**Subnormal missed.** Below the smallest normal number, the field is all zeros."
  return {
    {
      with { sign = 1 - right.sign },
      tr "**Wrong sign.** The sign bit is 1 for a negative number.",
    },
    normal and {
      with { stored = v.exponent },
      tr "**Bias forgotten.** The field holds the exponent plus {bias}.",
    },
    normal and {
      with { fraction = (1 << right.fraction_bits | right.fraction) >> 1 },
      tr "**Hidden bit stored.** The fraction holds only the digits after the leading 1.",
    },
    {
      with { fraction = right.fraction // math.max(right.fraction & -right.fraction, 1) },
      tr "**Zeros on the wrong side.** The digits start at the left of the fraction field.",
    },
    { with { stored = right.exponent + 1 }, wrong_field },
    { with { stored = right.exponent - 1 }, wrong_field },
  }
end

---@param x fplab.Float
---@return string
local function as_bits(x)
  return x:show "bits"
end

return lab.topic {
  title = tr "Write a float",
  goal = tr "Encode a number: work out its bits.",
  levels = {
    { lesson = "bits", { format = "toy", low = 0, high = 1 } },
    { { format = "e4m3", low = 0, high = 7 } },
    { { format = "fp16", low = -2, high = 9 }, { format = "e4m3", low = -3, high = -1 } },
    {
      lesson = "five-bit-float",
      { format = "toy", field = "zeros" },
      { format = "e4m3", field = "zeros" },
    },
    {
      lesson = "ml-formats",
      { format = "bf16", low = -3, high = 10 },
      { format = "fp32", low = -3, high = 10 },
      { format = "e5m2", low = -5, high = 12 },
    },
  },
  make = function(random, level)
    local x = floats.draw(random, random:pick(level))
    local v = floats.describe(by_hand.parts(x), x:format())
    return exercise.step(v, {
      title = tr "Write a float",
      text = tr [[
        The format {format} has {exponent_width} exponent bits and {fraction_width} fraction bits,
        and its bias is {bias}. Click a bit to flip it, or press tab and type 0s and 1s. Press
        `c` to check your answer.
      ]],
      ask = lab.ask.bits {
        prompt = tr "What are the bits of {x:exact} in {format}?",
        answer = "x",
        mistakes = exercise.mistakes(x, slips(x, v), as_bits),
        hints = x:class() == "normal"
            and {
              tr "Write the size in binary, and move the point until a single 1 stands before it.",
              tr "The size is {significand_bits} × {power}. Add the bias to the exponent, and drop the leading 1.",
            }
          or {
            tr "Compare the size with the smallest normal number, {power}.",
            tr "The number is subnormal. Its size is {significand} × {power}.",
          },
      },
      reveal = by_hand.writing(x),
    })
  end,
}
