-- Lists of cases of the kinds that catch the usual mistakes. Each generator's last argument is a case
-- with the fields that all of its cases share.
local fills = require "fplab.problem.fills"
local shape = require "fplab.shape"
local tr = require("fplab.language").translate

local fill = fills.make

---@class fplab.CaseMakers
local cases = {}

local LANES, LARGEST_BLOCK, LONG = 32, 1024, 66001

---A size that the seed chooses, so that no solution can count on it.
---@param low integer
---@param high integer
---@return fun(random: fplab.Random): integer
function cases.between(low, high)
  return function(random)
    return random:integer(low, high)
  end
end

---The same, but odd, so that it fits no block and no vector.
---@param low integer
---@param high integer
---@return fun(random: fplab.Random): integer
function cases.odd(low, high)
  return function(random)
    return random:integer(low // 2, (high - 1) // 2) * 2 + 1
  end
end

---Lengths up to `most`: around a warp and around a block, and then beyond each size of buffer that
---people fix. 13,000 floats fit no shared array. The last length is `most` itself.
---@param name string the parameter
---@param most integer
---@param shared? fplab.Case
---@return fplab.Case[]
function cases.lengths(name, most, shared)
  local list = {}
  local function add(label, low, high)
    if low <= most then
      local length = high and low < most and cases.odd(low, math.min(high, most)) or low
      list[#list + 1] = shape.merged({ label, [name] = length }, shared or {})
    end
  end
  for _, length in ipairs { 1, 2, 7, 31, 32, 33, 64, 95, 255, 256, 257 } do
    add(length % LANES == 0 and tr "a round length" or tr "an awkward length", length)
  end
  add(tr "an awkward length", 601, 999)
  add(tr "a round length", LARGEST_BLOCK)
  add(tr "more values than a block has threads", 1025, 1151)
  add(tr "more values than a block has threads", 4099, 4999)
  add(tr "more values than shared memory holds", 13001, 13999)
  add(tr "a long array", LONG, 69999)
  if list[#list][name] ~= most then
    add(most > LONG and tr "a long array" or nil, most)
  end
  return list
end

---Shapes for two or more sizes: 1, a tile and its neighbours, each size far longer than the others,
---and a large shape in which no two are equal. None is above `most`, but for the long ones.
---@param names string[] the parameters
---@param most integer
---@param shared? fplab.Case
---@param longest? integer each size is this too, while the others are small
---@return fplab.Case[]
function cases.shapes(names, most, shared, longest)
  local list = {}
  local function add(label, size_of)
    local case = { label }
    for index, name in ipairs(names) do
      case[name] = size_of(index)
    end
    list[#list + 1] = shape.merged(case, shared or {})
  end
  local function add_turns(label, sizes)
    for turn = 0, #names - 1 do
      add(label, function(index)
        return sizes[math.min((index + turn - 1) % #names + 1, #sizes)]
      end)
    end
  end
  for _, size in ipairs { 1, math.min(LANES, most) } do
    add(tr "equal sizes", function()
      return size
    end)
  end
  add_turns(tr "a size of 1", { 1, math.min(19, most), math.min(6, most) })
  add_turns(tr "awkward sizes", { math.min(33, most), math.min(15, most), math.min(50, most) })
  add_turns(tr "round sizes", { math.min(64, most), math.min(LANES, most) })
  add_turns(tr "one size above a block's threads", { cases.odd(1025, 1099), 3, 2 })
  if longest then
    add_turns(tr "one size at its limit", { longest, 3, 2 })
  end
  add(tr "large, awkward sizes", function(index)
    local top = math.max(most - (index - 1) * (most // 8), 1)
    return cases.odd(math.max(top - most // 10, 1), top)
  end)
  return list
end

---Kinds of value, in each of the arrays named.
---@param names string[]
---@param shared fplab.Case
---@return fplab.Case[]
function cases.values(names, shared)
  local list = {}
  for index, kind in ipairs {
    { tr "small fractions", fill.uniform(0, 0.001) },
    { tr "negative values", fill.uniform(-900, -100) },
    { tr "widely spread values", fill.spread(-20, 20) },
  } do
    list[index] = shape.merged({ kind[1] }, shared)
    for _, name in ipairs(names) do
      list[index][name] = kind[2]
    end
  end
  return list
end

---A case in which the solution is called twice, and the second result is judged.
---@return fplab.Case
function cases.second_call()
  return {
    tr "a second call, with new values",
    before = {},
    hint = tr "One call was right. Something from the first call lasts into the second, such as a __device__ or static variable.",
  }
end

local ENDS = { 0, -1, -2, -3 }

---Over 32 slots, the places fall to every lane, every warp of the largest block, and all along the row.
---@param slot integer from 0; the slots after the first 32 are the row's ends
---@param length integer
---@param random fplab.Random
---@return integer
local function place_of(slot, length, random)
  if slot >= LANES or length <= LANES then
    return (ENDS[slot - LANES + 1] or slot) % length
  end
  local warps = (length + LANES - 1) // LANES
  local warp = slot % warps
  warp = warp + LANES * random:integer(0, (warps - 1 - warp) // LANES)
  local place = warp * LANES + slot * 13 % LANES
  return place < length and place or place - LANES
end

---36 cases in which one element decides the result, as the largest decides a maximum. It lies in each
---lane, warp and region in turn. `shared[name]` fills the rest.
---@param name string the array
---@param value number the deciding element
---@param shared fplab.Case
---@param row? string the parameter that is a row's length, if each row has its own
---@return fplab.Case[]
function cases.peaks(name, value, shared, row)
  local list, slots = {}, LANES + #ENDS
  for slot = 0, slots - 1 do
    local case = shape.merged({ tr "one value that decides the result", sweep = true }, shared)
    case[name] = fill.edited(
      fills.of(shared[name] or fill.uniform(-4, 4)),
      function(array, random, v)
        local length = row and v[row] or #array
        for number = 0, #array // length - 1 do
          array[number * length + place_of((slot + number) % slots, length, random)] = value
        end
      end
    )
    list[#list + 1] = case
  end
  return list
end

return cases
