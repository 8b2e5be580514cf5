-- Makes the page for one step, from the inputs, stage and answer that the program sends.
local guard = require "fplab.guard"
local inputs = require "fplab.inputs"
local job = require "fplab.job"
local keys = require "fplab.keys"
local paper = require "fplab.paper"
local questions = require "fplab.questions"
local shape = require "fplab.shape"
local text = require "fplab.text"
local tr = require("fplab.language").translate
local values = require "fplab.values"

---tui/visit/protocol.h explains the fields of the request and of the page.
---@class fplab.Request
---@field step integer
---@field stage integer
---@field seed integer
---@field inputs table<string, any>
---@field answer? string
---@field own_copy? table
---@field handed_in? boolean
---@field revealed boolean
---@field recalled? boolean
---@field gave_up? boolean
---@field missed? string
---@field trials? boolean
---@field cases? integer
---@field on_paper? boolean
---@field moment integer
---@field event? "none"|"change"|"nudge"|"key"|"reveal"|"take_back"|"retry"|"moment"
---@field nudged? string
---@field by? integer
---@field key? integer
---@field unsolved? table<string, any>
---@field outcome? fplab.Outcome

---@class fplab.Page
---@field inputs table<string, any>
---@field inputs_replaced boolean
---@field answer? string
---@field unreadable? {name: string, message: string}
---@field texts? string[]
---@field stages? integer
---@field revealed boolean
---@field settled? boolean
---@field asked? {text: string, view: fplab.View?}
---@field view? fplab.View
---@field question? fplab.Posed
---@field idle_keys? integer[]
---@field notes? string
---@field caption? string
---@field job? table
---@field failure? string

local page = {}

---@param given any
---@return any[]
local function as_list(given)
  return type(given) == "table" and given or { given }
end

---@param step fplab.Step
---@param request fplab.Request
---@return fplab.Values? v without what `values` adds
---@return table? unreadable
local function read_inputs(step, request)
  local stage = request.revealed and not step.reveal and step.stages or request.stage
  local v, unreadable = values.read(step, request, stage)
  if v then
    questions.prepare(step, request, v)
  end
  return v, unreadable
end

---Applies a pressed key, an arrow on an input, a moment's inputs, or the question's solution.
---@param step fplab.Step
---@param request fplab.Request
---@param solution any
local function act(step, request, solution)
  local action = request.event == "key" and step.keys[request.key][3]
    or request.event == "moment" and step.moments[request.moment].inputs
    or solution
  local v = (action or request.nudged) and read_inputs(step, request)
  if not v then
    return
  elseif request.nudged then
    local name = request.nudged --[[@as string]]
    local nudge = step.inputs[name].nudge
    inputs.change(step, request.inputs, { [name] = nudge and nudge(v[name], request.by) })
    return
  end
  -- A key that needs only the inputs still works while a kernel runs, or after one has failed.
  local complete = guard.attempt(function()
    values.add(step, v)
  end)
  local before = shape.merged(v)
  local fine, changes = pcall(guard.resolve, action, v)
  if fine then
    for _, name in ipairs(changes and {} or inputs.names(step)) do
      if not rawequal(v[name], before[name]) then
        local cure = tr "a key changes an input by returning it: return { {name} = … }"
        error(text.plain(cure, { name = name }), 0)
      end
    end
    inputs.change(step, request.inputs, changes)
  elseif complete and not job.interrupted(changes) then
    error(changes, 0)
  end
  job.begin_page()
end

---Every stage's text, so that the program can keep the picture still as the stages pass.
---@param given fplab.Text|fplab.Text[]
---@param stage integer
---@param v fplab.Values
---@param waiting boolean
---@return string[]
local function texts_of(given, stage, v, waiting)
  local texts, list = {}, as_list(given)
  for index, item in ipairs(list) do
    if not waiting and index == math.min(stage, #list) then
      texts[index] = text.render(item, v) or ""
    else
      local fine, rendered = pcall(text.render, item, v, true)
      texts[index] = fine and rendered or ""
    end
  end
  return texts
end

---@param step fplab.Step
---@param v fplab.Values
---@param waiting boolean
---@return string
local function last_text(step, v, waiting)
  return texts_of(step.last_text or "", 1, v, waiting)[1]
end

---The text and the picture that put the question, to show with its answer. A lesson may not expect
---them to be wanted once a goal is reached, so one that fails is left out.
---@param step fplab.Step
---@param request fplab.Request
---@return {text: string, view: fplab.View?}
local function as_asked(step, request)
  local before = questions.before_answer(step, request)
  local v = assert(read_inputs(step, before))
  local fine, view = pcall(function()
    values.add(step, v)
    local replaced = step.reveal and step.reveal ~= step.view
    return replaced and questions.picture(step, before, v, values.view(step.view, v))
  end)
  return { text = last_text(step, v, true), view = fine and view or nil }
end

---A step with no `explain` may have a text that changes once the answer is showing.
---@param step fplab.Step
---@param request fplab.Request
---@param v fplab.Values
---@param made fplab.Page
---@param waiting boolean
local function add_texts(step, request, v, made, waiting)
  made.notes = step.notes and texts_of(step.notes, 1, v, waiting)[1]
  local moment = step.moments and step.moments[request.moment]
  made.caption = moment and texts_of(moment[1], 1, v, waiting)[1]
  if not made.revealed then
    made.texts, made.stages = texts_of(step.text, request.stage, v, waiting), step.stages
    return
  end
  local last = not step.explain and last_text(step, v, waiting)
  made.texts = step.explain and texts_of(step.explain, request.stage, v, waiting)
  made.asked = as_asked(step, request)
  made.texts = made.texts or { last ~= made.asked.text and last or "" }
  made.stages, made.settled = #made.texts, not step.reveal
end

---@param step fplab.Step
---@param request fplab.Request
---@return fplab.Page
local function compose(step, request)
  local replaced, solution = questions.follow(step, request)
  act(step, request, solution)
  local v, unreadable = read_inputs(step, request)
  ---@type fplab.Page
  local made = {
    inputs = request.inputs,
    inputs_replaced = replaced,
    answer = request.answer,
    unreadable = unreadable,
    revealed = request.revealed,
  }
  if not v then
    return made
  end

  local whole, failure = guard.attempt(function()
    values.add(step, v)
    made.question, made.revealed = questions.pose(step, request, v)
    if request.cases then
      return
    elseif made.revealed ~= request.revealed then
      request.revealed, request.stage = made.revealed, made.revealed and 1 or assert(step.stages)
      v = assert(read_inputs(step, request))
      values.add(step, v)
    end
    local picture = made.revealed and step.reveal or step.view
    made.view = questions.picture(step, request, v, values.view(picture, v))
  end)
  if failure then
    questions.after_failure(step, request, v, made)
  end
  if not request.cases then
    add_texts(step, request, v, made, not whole)
  end
  made.idle_keys = not made.revealed and keys.of_answer(step) or nil
  made.job, made.failure = job.wanted, failure
  made.view = made.view or not request.cases and job.interim or nil
  return made
end

---@param step fplab.Step
---@param request fplab.Request
---@return fplab.Page
function page.make(step, request)
  job.begin_page(request.outcome)
  paper.wanted = request.on_paper == true
  if request.event == "retry" then
    job.forget_failures()
    values.forget()
  end
  return guard.call(step, compose, step, request)
end

return page
