local cells = require "lib.cells"
local lab = require "fplab"

local tr = lab.translate
local pictures = {}

pictures.FORMATS = { "fp64", "fp32", "tf32", "bf16", "fp16", "e5m2", "e4m3", "e2m1" }

---A block for each bit of each format.
---@param formats string[][] a label and a format's name for each
---@return fplab.View
function pictures.fields(formats)
  local left = 3
    + math.max(table.unpack(lab.map(formats, function(format)
      return lab.width(format[1])
    end)))
  return lab.view.canvas {
    width = 76,
    height = #formats,
    caption = tr "s is the sign bit, e is an exponent bit, and f is a fraction bit.",
    draw = function(c)
      for y, format in ipairs(formats) do
        local facts = lab.formats(format[2])
        c:text(1, y, format[1], "bold")
        local x = c:text(left, y, "s ", "sign reverse")
        x = c:text(x + 1, y, ("e "):rep(facts.exponent_bits), "exponent reverse")
        x = c:text(x + 1, y, ("f "):rep(facts.fraction_bits), "fraction reverse")
        c:text(x + 2, y, "1 + " .. facts.exponent_bits .. " + " .. facts.fraction_bits, "dim")
      end
    end,
  }
end

---A product that needs range, and a sum that needs precision.
---@param side integer
---@param count integer
---@return fplab.View
function pictures.product_and_sum(side, count)
  local rows = lab.map({ "fp32", "fp16", "bf16" }, function(format)
    local square, sum = lab.float(side, format) * side, lab.float(count, format) + 1
    return {
      format,
      cells.verdict(square:equals(side * side), square, "exact"),
      cells.verdict(sum:equals(count + 1), sum, "exact"),
    }
  end)
  return lab.view.table {
    columns = { tr "format", side .. " × " .. side, count .. " + 1" },
    rows = rows,
  }
end

---The student's own format, and whether it meets the two needs.
---@param format string
---@param big fplab.Float
---@param odd fplab.Float
---@return fplab.View
function pictures.own_format(format, big, odd)
  local function row(x, right)
    return { tr("{typed:,} is stored as", { typed = x:typed() }), cells.verdict(right, x, "exact") }
  end
  local rows = {
    { tr "the largest value is about", lab.formats(format).max:show "3" },
    row(big, big:is_finite()),
    row(odd, odd:equals(odd:typed())),
  }
  return lab.view.stack {
    pictures.fields { { tr "yours", format } },
    lab.view.table { rows = rows },
    gap = 1,
  }
end

---@param format fplab.FormatFacts
---@return string
local function largest(format)
  return format.max < 100000 and format.max:show "exact" or tr("about {max:2}", format)
end

---@param marked integer the row to point at, or 0
---@return fplab.View
function pictures.family(marked)
  local rows = lab.map(pictures.FORMATS, function(name)
    local format = lab.formats(name)

    return {
      { name, style = "bold" },
      { format.exponent_bits, style = "exponent" },
      { format.fraction_bits, style = "fraction" },
      format.bias,
      largest(format),
    }
  end)
  local titles = { tr "exponent bits", tr "fraction bits", tr "bias", tr "largest value" }
  return lab.view.table {
    columns = cells.figure_columns(tr "format", titles),
    rows = rows,
    mark = marked,
    caption = tr "e4m3 and e2m1 have no inf, so they reach further. Step 7 explains this.",
  }
end

---@param hidden? string the format whose digits are left for the student
---@return fplab.View
function pictures.digits(hidden)
  local rows = lab.map(pictures.FORMATS, function(name)
    local format = lab.formats(name)
    if name == hidden then
      return { label = name, value = 0, figures = { format.fraction_bits, "?" } }
    end
    return {
      label = name,
      value = format.digits,
      figures = { format.fraction_bits, lab.show(format.digits, "%.2f") },
    }
  end)
  return lab.view.bars {
    measure = tr "decimal digits",
    columns = { tr "fraction bits", tr "digits" },
    rows = rows,
  }
end

---What `x` becomes in four formats, with and without saturation.
---@param x fplab.Float
---@return fplab.View
function pictures.overflows(x)
  if x:class() == "nan" then
    return lab.view.text(tr "A NaN has no size, so it cannot overflow. Type a number.")
  end
  local rows = lab.map({ "fp16", "e5m2", "e4m3", "e2m1" }, function(name)
    local plain, saturated = x:to(name), x:to(name, { saturate = true })
    local over = plain:flags().overflow
    return {
      { name, style = "bold" },
      lab.formats(name).max,
      { plain:show "exact", style = over and "bad" or "plain" },
      { saturated:show "exact", style = over and "warn" or "plain" },
      { over and tr "overflow" or "", style = "bad" },
    }
  end)
  local titles = { tr "largest", tr "not saturating", tr "saturating", "" }
  return lab.view.table { columns = cells.figure_columns(tr "format", titles), rows = rows }
end

---@param a fplab.Float
---@param b fplab.Float
---@return fplab.View
function pictures.flushing(a, b)
  local kept, flushed = a - b, a:to("fp32", { ftz = true }) - b
  local function inverse(x)
    local y = lab.float(1) / x
    return cells.verdict(y:is_finite(), y, "3")
  end
  return lab.view.table {
    columns = { tr "to three digits", tr "with subnormals", tr "with flush to zero" },
    rows = {
      { "a - b", kept:show "3", { flushed, style = "bad" } },
      { "1 / (a - b)", inverse(kept), inverse(flushed) },
    },
  }
end

local SAMPLE = { "0.003", "0.7", "42", "1500", "90000" }
local CANDIDATES = { "e5m2", "fp16", "bf16", "fp32" }

---@return string
function pictures.sample()
  return lab.join(SAMPLE)
end

---@return fplab.View
function pictures.candidates()
  local rows = lab.map(CANDIDATES, function(name)
    local format = lab.formats(name)
    local most = lab.float(1, name):ulp():exact() / 2
    return { name, format.bits, largest(format), most:show "percent" }
  end)
  local titles = { tr "bits", tr "largest value", tr "relative error, at most" }
  return lab.view.table { columns = cells.figure_columns(tr "format", titles), rows = rows }
end

---What each format makes of the sample.
---@param allowed fplab.Exact the largest relative error
---@return fplab.View
function pictures.stored_sample(allowed)
  local rows = lab.map(SAMPLE, function(text)
    local stored = lab.map(CANDIDATES, function(name)
      local x = lab.float(text, name)
      return cells.verdict(x:is_finite() and x:relative_error() <= allowed, x, "5")
    end)
    return { text, table.unpack(stored) }
  end)
  return lab.view.table {
    columns = { { tr "value", align = "point" }, table.unpack(CANDIDATES) },
    rows = rows,
    caption = tr(
      "The stored values are shown to five digits. ✓ is within {allowed:percent}.",
      { allowed = allowed }
    ),
  }
end

return pictures
