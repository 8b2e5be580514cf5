-- Pictures that a lesson draws for itself. Drawing is recorded here, and the widget replays it.
local native = require "fplab.native.text"
local schema = require "fplab.schema"
local show = require("fplab.text").show
local tr = require("fplab.language").translate
local view = require "fplab.views.view"

local FRAME_LIMIT, OPERATION_LIMIT, FAR = 240, 5000, 1e6

---Places are columns and rows, from (1, 1) at the top left.
---@class fplab.Pen
---@field width integer
---@field height integer
---@field private operations table[]
---@field private run table|false the last operation that more characters may join
---@field private after integer the column after it
local Pen = { __name = "fplab.pen" }

local DRAWINGS = { text = true, box = true, fill = true, line = true, arrow = true }

---@param _ fplab.Pen
---@param name string
---@return function
function Pen.__index(_, name)
  if not Pen[name] then
    schema.fail_unknown(tr "a canvas cannot `{name}`; {advice}", name, DRAWINGS)
  end
  return Pen[name] --[[@as function]]
end

---@param value any
---@return string
local function text_of(value)
  return math.type(value) == "float" and show(value) or tostring(value)
end

---@param operation table
---@param name string one of its places or sizes
local function round(operation, name)
  local value = operation[name]
  if type(value) ~= "number" or value ~= value then
    error(tr("c:{op} needs a number for `{name}`", { op = operation.op, name = name }), 0)
  end
  operation[name] = math.floor((value > FAR and FAR or value < -FAR and -FAR or value) + 0.5)
end

---@private
---@param operation table
---@param across? string the name of its second place or size
---@param down? string
function Pen:record(operation, across, down)
  if getmetatable(self) ~= Pen then
    error(tr("write c:{op}(...), with a colon", operation), 0)
  end
  round(operation, "x")
  round(operation, "y")
  if across and down then
    round(operation, across)
    round(operation, down)
  end
  if #self.operations == OPERATION_LIMIT then
    error(tr("a canvas may have {most} operations in a frame", { most = OPERATION_LIMIT }), 0)
  end
  -- Authors write `lit and "good"`, which is false when there is no style.
  operation.style, operation.align = operation.style or nil, operation.align or nil
  operation.text = operation.text and text_of(operation.text) or nil
  self.operations[#self.operations + 1] = operation
end

---Lessons often write bits one at a time, and each operation is slow to send. So this takes back
---the last one if it is empty, or if it only adds a character to the one before.
---@private
---@param last table
---@param next integer the column after it
function Pen:shorten(last, next)
  local count = #self.operations
  local before = self.operations[count - 1]
  if last.align or not last.text:find "^[ -~]?$" then
    return
  elseif last.text == "" then
    self.operations[count] = nil
  elseif
    before == self.run
    and self.after == last.x
    and before.y == last.y
    and before.style == last.style
  then
    before.text, self.operations[count], self.after = before.text .. last.text, nil, next
  else
    self.run, self.after = last, next
  end
end

---Writes text. A number is printed as in prose, and a Chinese character takes two columns.
---@param x number
---@param y number
---@param text any
---@param style? string words such as "accent bold"
---@param align? "left"|"centre"|"right" which part of the text is at `x`
---@return integer next the column after left-aligned text
function Pen:text(x, y, text, style, align)
  text = text_of(text)
  local operation = { op = "text", x = x, y = y, text = text, style = style, align = align }
  Pen.record(self, operation)
  local next = operation.x + native.width(text)
  Pen.shorten(self, operation, next)
  return next
end

---An outline. Lines that meet it are joined to it.
---@param x number
---@param y number
---@param width number
---@param height number
---@param style? string
---@param title? string set in the top edge
function Pen:box(x, y, width, height, style, title)
  local box =
    { op = "box", x = x, y = y, width = width, height = height, style = style, text = title }
  Pen.record(self, box, "width", "height")
end

---A solid rectangle.
---@param x number
---@param y number
---@param width number
---@param height number
---@param style? string
---@param glyph? string a full block, unless given
function Pen:fill(x, y, width, height, style, glyph)
  local fill =
    { op = "fill", x = x, y = y, width = width, height = height, style = style, text = glyph }
  Pen.record(self, fill, "width", "height")
end

---A line, in fine dots where it slopes. Level and upright lines join where they meet.
---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@param style? string
function Pen:line(x, y, to_x, to_y, style)
  local line = { op = "line", x = x, y = y, to_x = to_x, to_y = to_y, style = style }
  Pen.record(self, line, "to_x", "to_y")
end

---An arrow that goes across, and then up or down.
---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@param style? string
function Pen:arrow(x, y, to_x, to_y, style)
  local arrow = { op = "arrow", x = x, y = y, to_x = to_x, to_y = to_y, style = style }
  Pen.record(self, arrow, "to_x", "to_y")
end

---@class fplab.CanvasViews
local views = {}

---@class fplab.CanvasView: fplab.Captioned
---@field width integer
---@field height integer
---How long the animation is. About 14 frames play a second, and the last one stays. They play again
---in a later stage only if the picture has changed.
---@field frames? integer
---@field draw fun(c: fplab.Pen, frame: integer) called for each frame, from 1

---A picture that the lesson draws, cell by cell.
---@param given fplab.CanvasView
---@return fplab.View
function views.canvas(given)
  local made = view.new("canvas", given, { draw = function() end })
  local count = math.tointeger(given.frames or 1)
  if not count or count < 1 or count > FRAME_LIMIT then
    error(tr("lab.view.canvas: `frames` is from 1 to {limit}", { limit = FRAME_LIMIT }), 0)
  elseif type(given.draw) ~= "function" then
    error(tr "lab.view.canvas needs a function, `draw`", 0)
  end
  made.frames = {}
  for frame = 1, count do
    made.frames[frame] = {}
    local pen = {
      width = given.width,
      height = given.height,
      operations = made.frames[frame],
      run = false,
      after = 0,
    }
    given.draw(setmetatable(pen, Pen), frame)
  end
  return made
end

return views
