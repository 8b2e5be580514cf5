-- Pictures of kernels: their source, what came of running them, and their lanes.
local schema = require "fplab.schema"
local shape = require "fplab.shape"
local tr = require("fplab.language").translate
local view = require "fplab.views.view"

---@class fplab.KernelViews
local kernels = {}

---A line's number, or text that the line holds. Text survives edits to the kernel, and is an error
---once it is gone.
---@alias fplab.Place integer|string

---@param given any text, or anything that has a `source`, such as a run
---@param language? string
---@return any
local function source_of(given, language)
  if type(given) ~= "table" then
    return given
  elseif language == "ptx" then
    return given.ptx or error(tr "there is no PTX here to show", 0)
  end
  return given.source or error(tr "there is no source here to show", 0)
end

---@param given any
---@return table
local function options_of(given)
  -- Runs and sources are tables too, and are told from options by what only they have.
  return type(given) == "table" and (given.device or given.name) and { given } or given
end

---@class fplab.Mark
---@field line? fplab.Place
---@field find? string the same as a `line` that is text
---@field to? fplab.Place the last line marked
---@field note? string
---@field style? string

---@class fplab.CodeView: fplab.Captioned
---@field [1]? string|table the source, or a kernel or run that has one
---@field source? string|table in place of the first item
---@field language? "cuda"|"c"|"ptx"|"text" "cuda" unless given; "ptx" shows a kernel's PTX
---@field from? fplab.Place the first line to show
---@field to? fplab.Place the last line to show
---Fills spare rows with the rest of the function, dimmed. Leave it out where that would give an
---answer away.
---@field around? boolean
---@field marks? (fplab.Place|fplab.Mark)[] lines to point at
---@field numbers? boolean false hides the line numbers

---Highlighted source. Long lines wrap, and ↑ and ↓ scroll it when it does not fit.
---@param given string|fplab.CodeView
---@return fplab.View
function kernels.code(given)
  local made = view.new("code", shape.named(options_of(given), "source"))
  made.source = source_of(made.source, made.language)
  return made
end

---@class fplab.Side
---@field [1]? string|table the source, or a kernel or run that has one
---@field source? string|table in place of the first item
---@field title? string

---@class fplab.DiffView: fplab.Captioned
---@field left string|fplab.Side
---@field right string|fplab.Side
---@field language? "cuda"|"c"|"ptx"|"text"
---@field from? fplab.Place on each side
---@field to? fplab.Place on each side
---@field context? integer equal lines kept beside a difference; as many as fit, unless given

---Two sources side by side. Lines that differ in more than indentation are marked − and +.
---@param given fplab.DiffView
---@return fplab.View
function kernels.diff(given)
  local function side_of(side)
    local named = shape.named(options_of(side), "source")
    named.source = source_of(named.source, given.language)
    return named
  end
  return view.new("diff", given, { left = side_of, right = side_of })
end

---What the result widget reads. The rest of a run, such as its buffers, can be large.
local SHOWN = [[device label notice schedule kernel source finished findings races time_us counts
  output verdict passed marks goals notes input given right_before examples rivals reason hint launch
  correct]]

---@class fplab.ResultView: fplab.Captioned
---@field [1]? table the run
---@field run? table in place of the first item
---@field brief? boolean leave out the input, times, counts, source lines, and later findings
---@field fit? boolean leave out as much of that as it takes to fit the screen

---A run's verdict, where it ran, its error, its time or counts, and what was found.
---@param given table|fplab.ResultView
---@return fplab.View
function kernels.result(given)
  local made = view.new("result", shape.named(options_of(given), "run"))
  local run = made.run
  if type(run) ~= "table" then
    local values = { type = schema.type_of(run) }
    error(tr("lab.view.result needs a kernel's run, not {type}", values), 0)
  end
  made.run = { paused = rawget(run, "trace") and run.trace.paused }
  for name in SHOWN:gmatch "%S+" do
    made.run[name] = rawget(run, name)
  end
  return made
end

---@param run table
---@return "stopped"|"finished"|"right"|"wrong"
local function ending_of(run)
  if not run.finished then
    return "stopped"
  elseif rawget(run, "correct") == nil then
    return "finished"
  end
  return run.correct and "right" or "wrong"
end

---@class fplab.LanesView: fplab.Captioned
---@field [1]? table a run that was launched with `trace`
---@field run? table in place of the first item
---@field from? fplab.Place the first source line to show; by default, the lines are those that the warp ran
---@field to? fplab.Place
---The move to open at. "fault" is the first finding of any kind. A handout shows the race, unless
---this is given.
---@field at? integer|"race"|"fault"|"end"
---@field arrays? string[] the shared arrays to show; all that the warp touches, unless given
---@field input? string the `lab.state {}` that holds the script, to make the student the scheduler
---@field script? integer[] that input's value

---One warp, a move at a time. Each lane is a dot, level with the line that it runs next. Below are
---each lane's latest value, the shared arrays and a legend. A tall terminal also lists the latest
---moves. A short one leaves out the lanes' values, and then the arrays that were touched longest
---ago. A value with more digits than its cell is rounded, and the heading then has a ≈.
---* ↓ or `n` goes one move forward, and ↑ or `b` goes back. Home and End go to the ends.
---* `x` runs to the first race, then to each later finding, then to the end. `X` goes back.
---* `p` shows the PTX, and `{` and `}` scroll code that does not fit.
---* `v` switches between the lanes' values and the arrays, where only one fits.
---
---With `input`, the student is the scheduler. The view adds each choice of lanes to that state, and
---the step must launch again with it as the trace's `script`.
---* Enter moves the chosen lanes, shown as ◉, through one line.
---* `s` chooses the lower half of them, `o` the others, and `a` all.
---* ↑ and ↓ choose another group, and a click adds or drops a lane.
---* `u` undoes one choice, and `c` undoes all.
---@param given table|fplab.LanesView
---@return fplab.View
function kernels.lanes(given)
  local made = view.new("lanes", shape.named(options_of(given), "run"))
  local run = made.run
  if type(run) ~= "table" or not rawget(run, "trace") then
    error(tr "lab.view.lanes needs a run that was launched with `trace = {}`", 0)
  end
  made.run, made.trace, made.ending = nil, run.trace, ending_of(run)
  made.source, made.ptx = rawget(run, "source"), rawget(run, "ptx")
  made.lockstep = run.schedule == "lockstep"
  return made
end

return kernels
