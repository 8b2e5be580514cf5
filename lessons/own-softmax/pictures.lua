-- Tables and drawings of what the lesson's launches gave.
local cells = require "lib.cells"
local drawing = require "lib.drawing"
local lab = require "fplab"
local runs = require "own-softmax.runs"

local tr = lab.translate
local pictures = {}

---@param row number[]
---@return fplab.View
function pictures.stretched(row)
  local y = runs.stretched(row)
  return lab.view.bars {
    measure = tr "the stretched value y",
    columns = { "x", "y" },
    rows = lab.list(#row, function(index)
      return { label = "i = " .. index - 1, value = y[index], figures = { row[index], y[index] } }
    end),
    caption = tr "On the simulator",
  }
end

---@return fplab.View
function pictures.log_add()
  local as, bs = { 2, 102, -110, -math.huge }, { 1, 101, -111, -math.huge }
  local run = runs.log_add(as, bs)
  local rows = lab.list(#as, function(index)
    local a, b = lab.double(as[index]), lab.double(bs[index])
    local function verdict(result)
      return cells.verdict(result:is_finite() or result:equals(a), result, "6")
    end
    return { a, b, verdict(run.plain[index]), verdict(run.shifted[index]) }
  end)
  return lab.view.table {
    columns = { { "a", align = "right" }, { "b", align = "right" }, "plain[i]", "shifted[i]" },
    rows = rows,
    caption = tr "✓ marks a correct result. It ran on the simulator.",
  }
end

---The pairs that a tree of four threads holds in each round. The last sum is the question.
---@param v fplab.Values
---@return fplab.View
function pictures.rounds(v)
  local rows = {}
  for round, label in ipairs { tr "at the start", "d = 2", "d = 1" } do
    rows[round] = lab.list(8 >> round, function(thread)
      local place, hidden = 4 * (round - 1) + thread, round == 3 and not v.revealed
      return ("(%s, %s)"):format(
        v.rounds.tops[place],
        hidden and "?" or v.rounds.sums[place]:show "4"
      )
    end)
    table.insert(rows[round], 1, label)
  end
  return lab.view.table {
    columns = { tr "thread", "0", "1", "2", "3" },
    rows = rows,
    caption = tr "Each pair is (top, sum). It ran on the simulator.",
  }
end

---A vector is mathematics, so it has the same comma in every language.
---@param values any[]
---@return string
local function vector(values)
  return ("%s, %s"):format(lab.show(values[1]), lab.show(values[2]))
end

---@param run own_softmax.Attention
---@return fplab.View
function pictures.attention(run)
  local rows = lab.list(#run.values, function(index)
    local key, weight = vector { run.keys[2 * index - 1], run.keys[2 * index] }, run.weights[index]
    return {
      label = tr("key ({key})", { key = key }),
      value = weight,
      figures = { run.scores[index]:show "3", lab.show(weight, "%.3f"), run.values[index] },
    }
  end)
  return lab.view.bars {
    measure = tr "weight",
    columns = { tr "score", tr "weight", tr "value" },
    rows = rows,
    caption = tr(
      "The query is ({query}), and the result is {result:%.1f}. It ran on the simulator.",
      { query = vector(run.query), result = run.result }
    ),
  }
end

---@param scores number[]
---@return fplab.View
function pictures.soft_position(scores)
  local run = runs.soft_position(scores)
  local rows = lab.list(#scores, function(index)
    local top, sum, blend = table.unpack(run.steps, 3 * index - 2, 3 * index)
    return { index - 1, scores[index], top, sum:show "4", blend:show "4" }
  end)
  return lab.view.table {
    columns = cells.figure_columns("i", { "x[i]", "top", "sum", "blend" }),
    rows = rows,
    caption = tr("The result is blend ÷ sum = {out.1:4}. It ran on the simulator.", run),
  }
end

---Each block's own maximum, and the one that they all work out from those in the second launch.
---@return fplab.View
function pictures.across_blocks()
  local blocks, width = 4, 13
  local run = runs.across_blocks(blocks)
  local labels = { tr "first launch", "parts", tr "second launch" }
  local left = drawing.margin(labels)
  return lab.view.canvas {
    width = 76,
    height = 9,
    caption = tr "The numbers are maxima, to four digits. It ran on the simulator.",
    draw = function(c)
      c:text(1, 1, labels[1])
      c:text(1, 4, labels[2])
      c:text(1, 8, labels[3])
      for block, part in ipairs(run.parts) do
        local x = left + (block - 1) * width
        local middle, name = x + width // 2, tr("block {n}", { n = block - 1 })
        c:text(middle, 1, name, "series1", "centre")
        c:text(middle, 2, "▼", "rule")
        drawing.cell(c, x, 3, width, part:show "4", "series1")
        c:line(left + width // 2, 6, middle, 6, "rule")
        c:line(middle, 5, middle, 7, "rule")
        c:text(middle, 7, "▼", "rule")
        c:text(middle, 8, name, "series2", "centre")
        c:text(middle, 9, (run.x[1] / run.y[1]):show "4", "bold", "centre")
      end
    end,
  }
end

return pictures
