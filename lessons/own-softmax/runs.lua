-- The lesson's launches, which are all on the simulator.
local lab = require "fplab"

local runs = {}

---@param name string
---@param count integer
---@return fplab.Argument
local function output(name, count)
  return lab.output { name = name, count = count }
end

---Launches a kernel, and gives the values of its named buffers as floats.
---@param launch table the fields of lab.launch
---@return table<string, fplab.Float[]>
local function results_of(launch)
  launch.device = "sim"
  local results = {}
  for name, buffer in pairs(lab.launch(launch).buffers) do
    results[name] = lab.map(buffer.values, function(value)
      return lab.double(value):to "fp32"
    end)
  end
  return results
end

---@param row number[]
---@return fplab.Float[]
function runs.stretched(row)
  local args = { lab.buffer { values = row }, output("y", #row), #row }
  return results_of({ kernel = "stretch.cu:stretch", block = 256, args = args }).y
end

---@param as number[]
---@param bs number[]
---@return table<"plain"|"shifted", fplab.Float[]>
function runs.log_add(as, bs)
  return results_of {
    kernel = "log_add.cu",
    block = #as,
    args = {
      lab.buffer { values = as },
      lab.buffer { values = bs },
      output("plain", #as),
      output("shifted", #as),
    },
  }
end

---@param scores number[] four
---@return fplab.Float how often the highest occurs
function runs.count_best(scores)
  local args =
    { lab.buffer { values = scores }, lab.output { name = "count", type = "i32", count = 1 } }
  return results_of({ kernel = "pairs.cu:count_best", block = 4, args = args }).count[1]
end

---@param scores number[] four
---@return table<"tops"|"sums", fplab.Float[]> pairs of the four lanes, at the start and after each round
function runs.rounds(scores)
  local args = { lab.buffer { values = scores }, output("tops", 12), output("sums", 12) }
  return results_of { kernel = "pairs.cu:rounds", block = 4, args = args }
end

---@class own_softmax.Attention
---@field query number[] two numbers
---@field keys number[] two for each key
---@field values number[] one for each key
---@field scores fplab.Float[]
---@field weights number[]
---@field result number

---Attention over three words, of which only the keys change.
---@param keys number[]
---@return own_softmax.Attention
function runs.attention(keys)
  local run = { query = { 2, 1 }, keys = keys, values = { 10, 20, 90 }, result = 0 }
  local count = #run.values
  local args =
    { lab.buffer { values = run.query }, lab.buffer { values = keys }, output("scores", count) }
  run.scores = results_of({ kernel = "blend.cu:score", block = count, args = args }).scores
  local input = lab.map(run.scores, function(score)
    return score:tonumber()
  end)
  run.weights = lab.softmax({ kernel = "one-thread", input = input, device = "sim" }).values
  for index, value in ipairs(run.values) do
    run.result = run.result + run.weights[index] * value
  end
  return run
end

---@param scores number[]
---@return table<"out"|"steps", fplab.Float[]> `steps` has the top, the sum and the blend after each score
function runs.soft_position(scores)
  local args =
    { lab.buffer { values = scores }, output("out", 1), output("steps", 3 * #scores), #scores }
  return results_of { kernel = "blend.cu:soft_position", args = args }
end

---Divides a row by its largest value, in two launches.
---@param blocks integer
---@return table<"parts"|"x"|"y", fplab.Float[]> with only the first value of `x` and `y`
function runs.across_blocks(blocks)
  local n = 512 * blocks
  local y = lab.output { name = "y", count = n, keep = 1 }
  return results_of {
    kernel = "stretch.cu:measure",
    grid = blocks,
    block = 256,
    args = {
      lab.buffer { name = "x", count = n, mean = 50, deviation = 10, keep = 1 },
      output("parts", blocks),
      n,
    },
    after = {
      { entry = "divide_by_maximum", grid = blocks, block = 256, args = { "x", "parts", y, n } },
    },
  }
end

return runs
