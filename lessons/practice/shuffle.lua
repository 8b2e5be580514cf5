local binary = require "lib.binary"
local by_hand = require "lib.by_hand"
local exercise = require "practice.exercise"
local lab = require "fplab"

local tr = lab.translate
local LANES = 32

---Each kind's call, the lane that it asks for, and the kind that it is mistaken for.
local KINDS = {
  down = { call = "__shfl_down_sync", sign = "+", opposite = "up" },
  up = { call = "__shfl_up_sync", sign = "−", opposite = "down" },
  xor = { call = "__shfl_xor_sync", sign = "^", opposite = "down" },
  index = { call = "__shfl_sync", opposite = "down" },
}

---@param kind string
---@param lane integer
---@param d integer
---@return integer wanted which may lie outside the warp
---@return integer source the lane that is really read
local function source_of(kind, lane, d)
  local wanted = ({ down = lane + d, up = lane - d, xor = lane ~ d, index = d })[kind]
  return wanted, wanted >= 0 and wanted < LANES and wanted or lane
end

---@param v table<string, any>
---@param lane integer
---@return integer
local function start_of(v, lane)
  return v.factor * lane + v.offset
end

---Which lane is read, as a sentence.
---@param kind string
---@param lane integer
---@param d integer
---@return string
local function route(kind, lane, d)
  local wanted, source = source_of(kind, lane, d)
  local v = { lane = lane, d = d, wanted = wanted, sign = KINDS[kind].sign }
  return kind == "index" and tr("Every lane reads lane {d}.", v)
    or wanted ~= source and tr(
      "There is no lane {lane} {sign} {d} = {wanted}, so lane {lane} reads itself.",
      v
    )
    or tr("Lane {lane} reads lane {lane} {sign} {d} = {wanted}.", v)
end

---@class practice.Shuffle
---@field lines string[] of the kernel
---@field slips (practice.Slip|false)[]
---@field working (string[]|false)[]

---@param v table<string, any> gets the `answer`
---@return practice.Shuffle
local function one_shuffle(v)
  local wanted, source = source_of(v.kind, v.lane, v.d)
  local _, mistaken = source_of(KINDS[v.kind].opposite, v.lane, v.d)
  v.source, v.answer = source, start_of(v, source)
  local past_end =
    tr "**Past the end of the warp.** A lane with nobody to read keeps its own value."
  local wrong_lane = {
    down = tr "**Wrong direction.** With down, lane i reads lane i + d.",
    up = tr "**Wrong direction.** With up, lane i reads lane i − d.",
    xor = tr "**Added, not flipped.** With xor, lane i reads lane i ^ d: each 1 in d flips a bit of i.",
    index = tr "**Lane taken for a distance.** With `__shfl_sync`, the last argument is the lane to read.",
  }
  local outside = wanted ~= source
  return {
    lines = { "  v = $call(0xffffffff, v, $d);" },
    slips = {
      outside and { 0, past_end },
      outside and { start_of(v, wanted % LANES), past_end },
      outside and { start_of(v, wanted), past_end },
      {
        start_of(v, v.lane),
        tr "**Own value.** A shuffle returns the v of the lane that is read.",
      },
      { start_of(v, mistaken), wrong_lane[v.kind] },
      {
        source,
        tr "**Lane, not value.** That is the lane that is read. The shuffle returns its v.",
      },
    },
    working = {
      { tr "Lane", route(v.kind, v.lane, v.d) },
      v.kind == "xor" and {
        tr "In binary",
        ("%s ^ %s = %s"):format(
          binary.digits(v.lane, 5),
          binary.digits(v.d, 5),
          binary.digits(source, 5)
        ),
      },
      {
        tr "Value",
        tr("The v of lane {source} was {factor} × {source} + {offset} = {answer}.", v),
      },
    },
  }
end

---Two rounds of a sum, the second at half the distance.
---@param v table<string, any> gets the `answer`
---@return practice.Shuffle
local function two_rounds(v)
  v.half = v.d // 2
  local _, partner = source_of(v.kind, v.lane, v.half)
  local function first_round(lane)
    local _, source = source_of(v.kind, lane, v.d)
    local own, read = start_of(v, lane), start_of(v, source)
    local figures = { route = route(v.kind, lane, v.d), own = own, read = read, sum = own + read }
    return own + read, { tr "Round 1", tr("{route} It gets {own} + {read} = {sum}.", figures) }
  end
  local own, own_line = first_round(v.lane)
  local read, read_line = first_round(partner)
  v.answer = own + read
  local figures = { route = route(v.kind, v.lane, v.half), own = own, read = read, sum = v.answer }
  return {
    lines = { "  v += $call(0xffffffff, v, $d);", "  v += $call(0xffffffff, v, $half);" },
    slips = {
      {
        own + start_of(v, partner),
        tr "**Old value read.** Every lane has done the first round, so the second reads a sum.",
      },
      { own, tr "**One round only.** That is v after the first shuffle." },
      { read, tr "**Own value left out.** With `+=`, a lane adds what it reads to its own v." },
    },
    working = {
      own_line,
      partner ~= v.lane and read_line,
      { tr "Round 2", tr("{route} It gets {own} + {read} = {sum}.", figures) },
    },
  }
end

---@param random fplab.Random
---@param level fplab.Level
---@return table<string, any>
local function draw(random, level)
  local v = { kind = random:pick(level.kinds), factor = 10, offset = random:integer(1, 9) }
  local outside = level.edges and random:integer(1, 3) > 1
  v.call, v.d = KINDS[v.kind].call, random:pick(level.distances)
  v.lane = exercise.first(function()
    local lane = random:integer(0, LANES - 1)
    local wanted, source = source_of(v.kind, lane, v.d)
    return wanted ~= lane and (wanted ~= source) == (outside or false) and lane
  end)
  return v
end

return lab.topic {
  title = tr "Follow a shuffle",
  goal = tr "Follow a value from one lane of a warp to another.",
  levels = {
    { lesson = "masks", kinds = { "down", "up", "index" }, distances = { 1, 2, 3, 4, 5 } },
    { kinds = { "down", "up" }, distances = { 2, 3, 4, 8, 16 }, edges = true },
    { kinds = { "xor" }, distances = { 1, 2, 3, 4, 8, 16 } },
    { kinds = { "down", "xor" }, distances = { 2, 4, 8, 16 }, sums = true },
  },
  make = function(random, level)
    local v = draw(random, level)
    local shuffle = level.sums and two_rounds(v) or one_shuffle(v)
    return exercise.step(v, {
      title = tr "Follow a shuffle",
      text = tr "This kernel is launched with `<<<1, 32>>>`, which is one warp.",
      view = exercise.kernel({
        "__global__ void pass(int *y) {",
        "  int lane = threadIdx.x;",
        "  int v = $factor * lane + $offset;",
        table.concat(shuffle.lines, "\n"),
        "  y[lane] = v;",
        "}",
      }, v),
      ask = lab.ask.number {
        prompt = tr "What does lane {lane} write to y?",
        answer = "answer",
        mistakes = exercise.mistakes(v.answer, shuffle.slips),
        hints = {
          tr "With down, lane i reads lane i + d. With up it reads lane i − d, and with xor lane i ^ d. With plain `__shfl_sync`, it reads lane d. Here d is the last argument.",
          level.sums
              and tr "Work out the first round for two lanes: this one, and the one that it reads next."
            or tr "A lane with nobody to read keeps its own value.",
        },
      },
      reveal = by_hand.working(
        tr("How to follow lane {lane}", v),
        exercise.present(shuffle.working)
      ),
    })
  end,
}
