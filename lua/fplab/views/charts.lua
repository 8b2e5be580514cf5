-- Tables, charts and text, and the views that arrange other views.
local schema = require "fplab.schema"
local shape = require "fplab.shape"
local tr = require("fplab.language").translate
local view = require "fplab.views.view"

---@class fplab.ChartViews
local charts = {}

---@alias fplab.Quantity number|fplab.Float|fplab.Exact

---@class fplab.StyledCell
---@field [1]? any
---@field text? any in place of the first item
---@field style? string

---Text, a number, or anything else that `tostring` takes, alone or with a style.
---@alias fplab.Cell any|fplab.StyledCell

---@param cell fplab.Cell
---@return string|number|table
local function cell_of(cell)
  if schema.type_of(cell) == "table" then
    return view.convert(shape.named(cell, "text"), { text = cell_of })
  end
  -- A Lua number goes as it is, because tostring would drop its last digits.
  return type(cell) == "number" and cell or tostring(cell)
end

---@param value any
---@return any
local function number_of(value)
  return type(value) == "userdata" and (value --[[@as fplab.Float]]):tonumber() or value
end

local cells, numbers = view.each(cell_of), view.each(number_of)

---@class fplab.Column
---@field [1]? string its title
---@field title? string
---@field align? "left"|"right"|"centre"|"point" "left" unless given; "point" lines up decimal points
---@field style? string

---@class fplab.TableView: fplab.Captioned
---@field columns? (string|fplab.Column)[]
---@field rows fplab.Cell[][]
---@field mark? integer the row to point at; with 0 there is none, but its margin is kept
---@field scroll? boolean ↑ and ↓ scroll the rows that do not fit

---Rows and columns. A cell that does not fit wraps. A number carries on after a backslash, so no
---digit is lost.
---@param given fplab.TableView
---@return fplab.View
function charts.table(given)
  local columns = view.each(function(column)
    return type(column) == "table" and shape.named(column, "title") or { title = cell_of(column) }
  end)
  return view.new("table", given, { columns = columns, rows = view.each(cells) })
end

---@class fplab.Bar
---@field label fplab.Cell
---@field value? fplab.Quantity
---@field figures? fplab.Cell[] one for each column; the value, unless given
---@field pending? boolean not measured yet, so its track is empty
---@field note? string
---@field style? string

---@class fplab.BarsView: fplab.Captioned
---@field rows fplab.Bar[]
---@field measure? string what the length of a bar means
---@field columns? string[] titles of the figures
---@field limit? {value: fplab.Quantity, label?: string} a line across the bars
---@field max? fplab.Quantity the value of a full bar; a longer one ends in ▶
---@field log? boolean use a log scale

---Horizontal bars, with columns of figures beside them.
---@param given fplab.BarsView
---@return fplab.View
function charts.bars(given)
  return view.new("bars", given, {
    max = number_of,
    limit = function(limit)
      return view.convert(limit, { value = number_of })
    end,
    rows = view.each(function(row)
      local bar = view.convert(row, { label = cell_of, value = number_of, figures = cells })
      if type(bar) == "table" and not bar.figures then
        bar.figures = cells { row.value }
      end
      return bar
    end),
  })
end

---@class fplab.Series
---@field y fplab.Quantity[]
---@field x? fplab.Quantity[] 1, 2, 3 and so on, unless given
---@field label? string
---@field draw? "line"|"points"|"steps" "line" unless given
---@field style? string

---@class fplab.Axis
---@field label? string
---@field log? boolean|2|10 true for a log scale, or 2 for powers of two
---@field min? fplab.Quantity
---@field max? fplab.Quantity

---A line that − and +, the arrows or a click move from point to point. The legend gives the values
---there, each after a ≈ when six digits are not all of it.
---@class fplab.Marker
---@field x fplab.Quantity
---@field label? string shown in place of the values at the marker
---@field input? string the input that moving it sets

---@class fplab.PlotView: fplab.Captioned
---@field series fplab.Series[]
---@field x? fplab.Axis
---@field y? fplab.Axis
---@field marker? fplab.Marker
---@field height? integer the most rows inside the axes

---@param axis fplab.Axis
---@return table
local function axis_of(axis)
  return view.convert(axis, { min = number_of, max = number_of })
end

---Lines and points against two axes. Infinities, NaNs and, on a log axis, values at or below zero
---are left out, and the plot says how many there were.
---@param given fplab.PlotView
---@return fplab.View
function charts.plot(given)
  return view.new("plot", given, {
    x = axis_of,
    y = axis_of,
    series = view.each(function(series)
      return view.convert(series, { x = numbers, y = numbers })
    end),
    marker = function(marker)
      return view.convert(marker, { x = number_of })
    end,
  })
end

---@class fplab.HistogramView: fplab.Captioned
---@field values? fplab.Quantity[] to be counted into bins
---@field bins? integer 20, unless given
---@field counts? fplab.Quantity[] in place of `values`
---@field labels? fplab.Cell[] one for each count
---@field label? string what the values are
---@field measure? string what the height of a bar means
---@field mark? integer the bin to point at
---@field height? integer the most rows for the bars
---@field style? string

---Upright bars: how many values fall in each bin.
---@param given fplab.HistogramView
---@return fplab.View
function charts.histogram(given)
  return view.new("histogram", given, { values = numbers, counts = numbers, labels = cells })
end

---@class fplab.TextView: fplab.Captioned
---@field [1]? string
---@field text? string in place of the first item
---@field style? string

---Markdown, to go beside or between other views.
---@param given string|fplab.TextView
---@return fplab.View
function charts.text(given)
  return view.new("text", shape.named(given, "text"))
end

---The views go through their stages together. A key goes to the first view that wants it, starting
---from the one that was last clicked.
---@class fplab.GroupView: fplab.Captioned
---@field [integer] fplab.View|string|false Markdown is a text view, and `false` is left out
---@field views? (fplab.View|string|false)[] in place of the items
---@field gap? integer rows or columns between the views

---@class fplab.BesideView: fplab.GroupView
---@field widths? number[] each view's share of the width; equal, unless given

---@param kind string
---@param given fplab.GroupView
---@return fplab.View
local function group(kind, given)
  local made = view.new(kind, given)
  local items = view.take_items(made)
  if type(made.views) == "table" then
    items = view.take_items(shape.merged(made.views))
  end
  made.views = {}
  for _, item in ipairs(items) do
    if item and type(item) ~= "string" and schema.type_of(item) ~= "view" then
      local values = { kind = kind, type = schema.type_of(item) }
      error(tr("lab.view.{kind} holds views, not {type}", values), 0)
    end
    made.views[#made.views + 1] = type(item) == "string" and charts.text(item) or item or nil
  end
  return made
end

---Views one under another. Spare rows are shared among those that can use them.
---@param given fplab.GroupView
---@return fplab.View
function charts.stack(given)
  return group("stack", given)
end

---Views side by side.
---@param given fplab.BesideView
---@return fplab.View
function charts.beside(given)
  return group("beside", given)
end

return charts
