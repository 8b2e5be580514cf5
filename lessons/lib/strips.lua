-- Pictures of arrays and matrices, as rows of cells that line up.
local drawing = require "lib.drawing"
local lab = require "fplab"

local strips = {}

---@class strips.Row
---@field label? string
---@field count integer
---@field cell fun(i: integer): any, string? what element `i`, from 0, shows, and its style

---@class strips.Picture
---@field [integer] strips.Row
---@field cell_width? integer 4 unless given
---@field group? integer a line stands between groups of this many cells
---@field row_group? integer and between groups of this many rows
---@field title? string
---@field caption? string

---@param label? string
---@param values any[]
---@param style? string|fun(i: integer): string
---@return strips.Row
function strips.of(label, values, style)
  return {
    label = label,
    count = #values,
    cell = function(i)
      return values[i + 1], type(style) == "function" and style(i) or style --[[@as string?]]
    end,
  }
end

---A row of the indices themselves.
---@param label string
---@param count integer
---@param every? integer shows only each multiple of this
---@return strips.Row
function strips.indices(label, count, every)
  return {
    label = label,
    count = count,
    cell = function(i)
      return i % (every or 1) == 0 and i or "", "dim"
    end,
  }
end

---@param picture strips.Picture
---@return fplab.View
function strips.view(picture)
  local labels, count = {}, 0
  for index, row in ipairs(picture) do
    labels[index], count = row.label or "", math.max(count, row.count)
  end
  local left = table.concat(labels) == "" and 1 or drawing.margin(labels)
  local width = picture.cell_width or 4
  local group, row_group = picture.group or count, picture.row_group or #picture
  local function right_of(i)
    return left + (i + 1) * width + 2 * (i // group) - 1
  end
  local function line_of(index)
    return index + (index - 1) // row_group
  end
  return lab.view.canvas {
    width = right_of(count - 1) + 1,
    height = line_of(#picture),
    title = picture.title,
    caption = picture.caption,
    draw = function(c)
      for i = group, count - 1, group do
        c:line(right_of(i - 1) + 2, 1, right_of(i - 1) + 2, c.height, "rule")
      end
      for index, row in ipairs(picture) do
        local y = line_of(index)
        if y > 1 and (index - 1) % row_group == 0 then
          c:line(left, y - 1, c.width, y - 1, "rule")
        end
        c:text(1, y, labels[index], "dim")
        for i = 0, row.count - 1 do
          local text, style = row.cell(i)
          c:text(right_of(i), y, text, style, "right")
        end
      end
    end,
  }
end

---@param rows integer
---@param columns integer
---@param cell fun(row: integer, column: integer): any, string? both count from 0
---@param picture strips.Picture the other fields, and any rows that stand above the matrix
---@return fplab.View
function strips.matrix(rows, columns, cell, picture)
  for row = 0, rows - 1 do
    picture[#picture + 1] = {
      count = columns,
      cell = function(column)
        return cell(row, column)
      end,
    }
  end
  return strips.view(picture)
end

return strips
