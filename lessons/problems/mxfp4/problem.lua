local lab = require "fplab"
local tr, fill = lab.translate, lab.fill

local SIZE = 32

---@param v fplab.CaseValues
---@param group integer from 0
---@return table block as lab.block gives it
local function stored_group(v, group)
  local values = lab.list(SIZE, function(place)
    return lab.double(v.x[group * SIZE + place - 1])
  end)
  return lab.block(values, "mxfp4")
end

---A byte says little by itself, so this takes the first wrong one apart.
---@param failure fplab.Failure
---@return string?
local function explain_byte(failure)
  local v, scales, codes = failure.v, failure.comparisons.scales, failure.comparisons.codes
  local wrong = scales and (scales.first_wrong[1] or codes.first_wrong[1])
  if not wrong or wrong.unwritten then
    return nil
  elseif scales.wrong > 0 then
    local largest = 0
    for i = wrong.index * SIZE, (wrong.index + 1) * SIZE - 1 do
      largest = math.max(largest, math.abs(v.x[i]))
    end
    local size = lab.double(largest):to "fp32"
    return size:class() == "normal"
        and tr(
          "The largest size in group {group} is {size}, whose exponent is {exponent}.",
          { group = wrong.index, size = size, exponent = size:exponent() }
        )
      or nil
  end
  local actual = assert(math.tointeger(wrong.actual))
  local high = wrong.expected % 16 == actual % 16
  local i = 2 * wrong.index + (high and 1 or 0)
  local stored = stored_group(v, i // SIZE)[i % SIZE + 1]
  return tr(
    "x[{i}] divided by its scale is about {scaled:8}, which is stored as {element}. Its code is {code}, and yours is {yours}.",
    {
      i = i,
      scaled = lab.double(v.x[i]):exact() / stored.scale:exact(),
      element = stored.element,
      code = stored.element:bits(),
      yours = high and actual // 16 or actual % 16,
    }
  )
end

---Each group has its own size, and its largest value lies in another lane.
---@param peak number the largest size in a group, where the others are below 1
---@return fplab.ArrayFill
local function with_peaks(peak)
  return fill.edited(fill.uniform(-1, 1), function(x, random, v)
    for group = 0, v.groups - 1 do
      local first, power = group * SIZE, 2 ^ random:integer(-40, 40)
      x[first + group % SIZE] = random:pick { -peak, peak }
      for i = first, first + SIZE - 1 do
        x[i] = x[i] * power
      end
    end
  end)
end

local TIES = { 0.25, 0.75, 1.25, 1.75, 2.5, 3.5, 5, -0.25, -0.75, -1.25, -1.75, -2.5, -3.5, -5 }

---@param factor number
---@return number[]
local function ties_times(factor)
  return lab.map(TIES, function(tie)
    return tie * factor
  end)
end

return lab.problem {
  title = tr "Quantise to MXFP4",
  statement = tr [[
    Block `g` has 32 threads, for the 32 finite floats from `x[32 * g]` on.
    The outputs start with no values.

    1. `e` is the exponent of the largest |x|, minus 2, but at least -127.
       If all are 0, it is -127. Store `e + 127` in `scales[g]`.
    2. Round each |x| / 2^e to 0, 0.5, 1, 1.5, 2, 3, 4 or 6, whose codes are
       0 to 7. A tie goes to the even code. Add 8 for every negative x.
    3. `codes[j]` is the code of `x[2 * j]`, plus 16 times that of the next.

    If the largest is 12, `e` is 1. Then 12 and -2.2 give 7 + 16 × 10 = 167.]],
  signature = "__global__ void quantise(const float *x, unsigned char *scales, unsigned char *codes)",
  given = "int groups",
  shapes = {
    x = { "groups", SIZE },
    scales = "groups",
    codes = function(v)
      return v.groups * SIZE // 2
    end,
  },
  launch = function(v)
    return { grid = v.groups, block = SIZE }
  end,

  reference = function(v)
    local scales, codes = {}, {}
    for group = 0, v.groups - 1 do
      local block = stored_group(v, group)
      scales[#scales + 1] = block[1].scale:bits()
      for place = 1, SIZE, 2 do
        codes[#codes + 1] = block[place].element:bits() | block[place + 1].element:bits() << 4
      end
    end
    return { scales = scales, codes = codes }
  end,
  hint = explain_byte,

  defaults = { groups = 1 },
  cases = {
    { tr "12 and -2.2 in turn", x = { 12, -2.2 } },
    { tr "fractions of both signs", groups = 5 },
    { tr "ties", x = TIES },
    { tr "values just above ties", x = ties_times(1 + 2 ^ -23) },
    { tr "values just below ties", x = ties_times(1 - 2 ^ -23) },
    { tr "a largest value in each lane in turn", groups = 35, x = with_peaks(2.9) },
    { tr "a largest value that is a power of two", groups = 4, x = with_peaks(2) },
    { tr "a largest value just below a power of two", groups = 8, x = with_peaks(2 - 2 ^ -23) },
    { tr "widely spread values", groups = 4, x = fill.spread(-8, 2) },
    { tr "values near the largest float", groups = 2, x = fill.spread(124, 127.9) },
    { tr "tiny values", groups = 2, x = fill.spread(-130, -125) },
    { tr "only zeros", x = 0 },
    { tr "one group", measured = true },
  },
  goals = { lab.goals.parallel { most = 0.25 } },
}
