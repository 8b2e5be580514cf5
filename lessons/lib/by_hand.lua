-- Worked examples: how to read, write and round a float on paper.
local binary = require "lib.binary"
local lab = require "fplab"

local tr = lab.translate
local by_hand = {}

local TWO = lab.exact(2)

---@type table<string, string>
by_hand.MODE_NAMES = {
  rne = tr "nearest even",
  rna = tr "nearest away",
  rtz = tr "toward zero",
  rup = tr "up",
  rdn = tr "down",
}

---The figures that occur when a finite float is read or written, for the holes of a sentence.
---@param x fplab.Float
---@return table<string, any>
function by_hand.parts(x)
  local format, fields = lab.formats(x:format()), x:fields()
  local exponent = math.max(fields.exponent, 1) - format.bias
  local significand = x:exact():abs() / TWO ^ exponent
  return {
    x = x,
    size = x:abs(),
    size_bits = binary.with_point(x),
    format = format.name,
    bias = format.bias,
    stored = fields.exponent,
    stored_bits = binary.digits(fields.exponent, format.exponent_bits),
    exponent = exponent,
    power = binary.power(exponent),
    significand = significand,
    significand_bits = binary.with_point(significand),
    fraction_bits = binary.digits(fields.fraction, format.fraction_bits),
  }
end

---A working of any kind.
---@param title string
---@param lines string[][] a label and a sentence for each line
---@param shown? integer how many lines to show; all, unless given
---@return fplab.View
function by_hand.working(title, lines, shown)
  local rows = lab.list(math.min(shown or #lines, #lines), function(index)
    return { { lines[index][1], style = "dim" }, lines[index][2] }
  end)
  return lab.view.table { title = title, rows = rows }
end

---@param x fplab.Float
---@return string[]
local function reading_sign(x)
  return {
    tr "Sign",
    x:is_negative() and tr "The sign bit is 1, so the number is negative."
      or tr "The sign bit is 0, so the number is positive.",
  }
end

---@param x fplab.Float inf or NaN, in a format that has both
---@return fplab.View
local function reading_special(x)
  local v, infinite = { x = x, format = x:format() }, x:class() == "inf"
  return by_hand.working(tr("How to read {x:binary} in {format}", v), {
    { tr "Exponent", tr "The field is all ones, so this is no ordinary number." },
    {
      tr "Fraction",
      infinite and tr "The fraction is 0, so the value is infinite."
        or tr "The fraction is not 0, so the value is NaN.",
    },
    infinite and reading_sign(x) or nil,
  })
end

---From the bits of a float to its value.
---@param x fplab.Float
---@return fplab.View
function by_hand.reading(x)
  if not x:is_finite() then
    return reading_special(x)
  end
  local v, normal = by_hand.parts(x), x:class() == "normal"
  v.signed = x:is_negative() and -v.significand or v.significand
  return by_hand.working(tr("How to read {x:binary} in {format}", v), {
    reading_sign(x),
    {
      tr "Exponent",
      normal
          and tr(
            "{stored_bits}₂ is {stored}. Subtract the bias: {stored} − {bias} = {exponent}.",
            v
          )
        or tr("The field is all zeros, so the exponent is 1 − {bias} = {exponent}.", v),
    },
    {
      tr "Significand",
      normal and tr("Put the hidden 1 before the fraction: {significand_bits} = {significand}.", v)
        or tr("Put a 0 before the fraction: {significand_bits} = {significand}.", v),
    },
    { tr "Value", tr("{signed} × {power} = {x:exact}", v) },
  })
end

---From a finite number that needs no rounding to its bits.
---@param x fplab.Float
---@param shown? integer how many of the four lines to show
---@return fplab.View
function by_hand.writing(x, shown)
  local v, normal = by_hand.parts(x), x:class() == "normal"
  return by_hand.working(tr("How to write {x:exact} in {format}", v), {
    normal
        and { tr "In binary", tr("{size:exact} = {size_bits} = {significand_bits} × {power}", v) }
      or {
        tr "Divide",
        tr("{size:exact} ÷ {power} = {significand} = {significand_bits}", v),
      },
    {
      tr "Sign",
      x:is_negative() and tr "The number is negative, so the sign bit is 1."
        or tr "The number is positive, so the sign bit is 0.",
    },
    {
      tr "Exponent",
      normal and tr("Add the bias: {exponent} + {bias} = {stored}, which is {stored_bits}₂.", v)
        or tr("Sizes below {power} are subnormal, so the field is all zeros.", v),
    },
    {
      tr "Fraction",
      normal and tr("Drop the leading 1, and fill up with zeros: {fraction_bits}.", v)
        or tr("Store the digits after the point: {fraction_bits}.", v),
    },
  }, shown)
end

---The figures that occur when a number is rounded to the float `x`, for the holes of a sentence.
---@param x fplab.Float
---@param typed? fplab.Exact the number; by default the one that `x` was typed as
---@return table<string, any>
function by_hand.rounding_parts(x, typed)
  typed = typed or x:typed()
  local format = lab.formats(x:format())
  local normal = typed:abs() >= format.min_normal
  local exponent = normal and typed:exponent() or format.min_exponent
  local ulp = TWO ^ (exponent - format.fraction_bits)
  local count = typed / ulp
  local below = count:floor() or 0
  -- A number is rounded first, as if there were no largest float, and only then overflows.
  local wider = ("ieee:%d,%d"):format(format.exponent_bits + 1, format.fraction_bits)
  local rounded = (x:flags().overflow and typed:to(wider, x:rounding()) or x):exact()
  return {
    x = x,
    typed = typed,
    format = format.name,
    max = format.max,
    mode = by_hand.MODE_NAMES[x:rounding().mode],
    normal = normal,
    exponent = exponent,
    power = binary.power(exponent),
    next_power = binary.power(exponent + 1),
    places = format.fraction_bits,
    last = ulp:exponent(),
    ulp = ulp,
    count = count,
    below = below,
    above = below + 1,
    rounded = rounded,
    chosen = (rounded / ulp):floor(),
  }
end

---@param v table<string, any> from by_hand.rounding_parts
---@return string[] exponent
---@return string[] ulp
local function finding_ulp(v)
  local exponent = v.normal
      and tr(
        "The size is at least {power} and below {next_power}, so the exponent is {exponent}.",
        v
      )
    or tr("The size is below the smallest normal number, so the exponent is {exponent}.", v)
  return { tr "Exponent", exponent }, {
    tr "One ULP",
    tr(
      "Subtract the fraction bits: {exponent} − {places} = {last}. One ULP is {ulp:power} = {ulp}.",
      v
    ),
  }
end

---From a number as it was typed to its ULP in the format of `x`.
---@param x fplab.Float
---@return fplab.View
function by_hand.ulp(x)
  local v = by_hand.rounding_parts(x)
  return by_hand.working(tr("How to find one ULP at {typed} in {format}", v), { finding_ulp(v) })
end

---From a number as it was typed to the float `x`, in a format that has inf if it overflows.
---@param x fplab.Float
---@param shown? integer how many of the lines to show
---@return fplab.View
function by_hand.rounding(x, shown)
  local v = by_hand.rounding_parts(x)
  local exponent, ulp = finding_ulp(v)
  local overflow = x:is_finite()
      and tr("The largest float is {max}, and this mode stops at {x}.", v)
    or tr("The largest float is {max}, so the result is {x}.", v)
  return by_hand.working(tr("How to round {typed} to {format}, in the mode {mode}", v), {
    exponent,
    ulp,
    { tr "Divide", tr("{typed} ÷ {ulp} = {count}", v) },
    {
      tr "Choose",
      v.count:equals(v.below) and tr "That is a whole number, so there is nothing to round."
        or tr("That is between {below} and {above}, and this mode picks {chosen}.", v),
    },
    {
      tr "Multiply",
      x:is_zero() and tr("A zero keeps the sign of the number, so the result is {x}.", v)
        or tr("{chosen} × {ulp} = {rounded:exact}", v),
    },
    x:flags().overflow and { tr "Overflow", overflow } or nil,
  }, shown)
end

return by_hand
