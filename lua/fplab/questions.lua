-- The life of a step's question, whatever its kind: asked, answered, revealed and taken back.
local inputs = require "fplab.inputs"
local kinds = require "fplab.kinds"
local shape = require "fplab.shape"
local text = require "fplab.text"
local tr = require("fplab.language").translate

---@alias fplab.Verdict "wrong"|"right" an answer that cannot be read has neither

---What the program is told of a question; `Question` in tui/visit/protocol.h explains the fields.
---@class fplab.Posed
---@field keys? string[]
---@field prompt? string
---@field label? string
---@field on_paper? string
---@field spoken? string
---@field options? string[]
---@field right_option? integer
---@field hints? string[]
---@field verdict? fplab.Verdict
---@field way? "candidate"|"own"
---@field inputs? table<string, any>
---@field why? string
---@field start_again? boolean
---@field given? string
---@field answered? string
---@field could_not_run? boolean
---@field solution? string
---@field starter? string
---@field first_text? string
---@field lanes? table
---@field cannot_edit? string
---@field trials? {answer: string, right: boolean}[]

local questions = {}

local NO_QUESTION = { keys = {} }

---@param step fplab.Step
---@return fplab.Kind
local function kind_of(step)
  return step.ask and kinds[step.ask.kind] or NO_QUESTION
end

---The names of the keys that answer the step's question.
---@param step fplab.Step
---@return string[]
function questions.keys(step)
  return kind_of(step).keys
end

---The question comes with the step's last text.
---@param step fplab.Step
---@param request fplab.Request
---@return boolean
local function is_early(step, request)
  return not request.revealed and request.stage < step.stages
end

local CHANGES_INPUTS = { change = true, nudge = true, key = true }

---Brings the request's answer and inputs up to date with what the student has just done.
---@param step fplab.Step
---@param request fplab.Request
---@return boolean replaced whether the inputs started afresh
---@return any solution inputs still to be set, or a function that gives them
function questions.follow(step, request)
  local kind = kind_of(step)
  if CHANGES_INPUTS[request.event] and kind.fleeting and not request.revealed then
    request.answer = nil -- it was given for the old inputs, and must not come right by chance
  elseif is_early(step, request) then
    return false
  elseif request.event == "reveal" and kind.live then
    request.inputs = {}
    return true, kind.solve(step.ask, request)
  elseif request.event == "take_back" and kind.live and (request.unsolved or kind.of_inputs) then
    request.inputs = request.unsolved or {}
    return true
  elseif request.gave_up and not kind.live and not request.revealed then
    request.revealed, request.stage = true, 1
  end
  return false
end

---Adds to `v` what the question gives the step, before its `values` run.
---@param step fplab.Step
---@param request fplab.Request
---@param v fplab.Values
function questions.prepare(step, request, v)
  local prepare = kind_of(step).prepare
  if prepare then
    prepare(step.ask, request, v)
  end
end

---The request for the page that put the question.
---@param step fplab.Step
---@param request fplab.Request
---@return fplab.Request
function questions.before_answer(step, request)
  local before = shape.merged(request, { stage = step.stages, revealed = false })
  if kind_of(step).live then
    before.answer, before.own_copy, before.handed_in = nil, nil, nil
  end
  return before
end

---The student's answer, unless the solution says the very same.
---@param step fplab.Step
---@param request fplab.Request
---@param v fplab.Values
---@param posed fplab.Posed
---@return string?
local function given_answer(step, request, v, posed)
  local kind, answer = kind_of(step), request.answer
  if request.gave_up then
    answer = request.missed
  end
  local shown = { answer = answer and kind.show and kind.show(step.ask, answer, v) }
  if not shown.answer then
    return nil
  elseif request.gave_up then
    return tr("Your answer: {answer} ✗", shown)
  elseif posed.verdict ~= "right" then
    return tr("Your answer, for other inputs: {answer}", shown)
  end
  return kind.typed and shown.answer ~= posed.solution and tr("Your answer: {answer}", shown) or nil
end

---In an assignment, easier inputs must not make an easier question.
---@param step fplab.Step
---@param request fplab.Request
---@param posed fplab.Posed
local function hold_to_starting_inputs(step, request, posed)
  local kind = kind_of(step)
  local open = not request.gave_up and (kind.live or not request.revealed)
  local bound = step.assigned and not kind.of_inputs
  if bound and open and posed.verdict and inputs.changed(step, request.inputs) then
    posed.verdict, posed.start_again = nil, true
    posed.why = tr "This question is about the inputs that the step began with."
  end
end

---@param step fplab.Step
---@param request fplab.Request
---@param v fplab.Values
---@return fplab.Posed?
---@return boolean revealed
function questions.pose(step, request, v)
  local question, kind = step.ask, kind_of(step)
  if not question or is_early(step, request) then
    return nil, request.revealed
  end
  local posed = kind.pose(question, request, v, step)
  hold_to_starting_inputs(step, request, posed)
  posed.keys, posed.prompt, posed.hints =
    posed.keys or kind.keys, text.render(question.prompt, v), {}
  posed.inputs = step.inputs and inputs.untranslated(step, request.inputs)
  for _, hint in ipairs(question.hints or {}) do
    posed.hints[#posed.hints + 1] = text.render(hint, v)
  end
  local revealed = posed.verdict == "right" or (request.revealed and not kind.live)
  if (request.cases or posed.options) and request.answer and kind.show then
    posed.answered = posed.answered or kind.show(question, request.answer, v)
  end
  posed.given = revealed and given_answer(step, request, v, posed) or nil
  return posed, revealed
end

---What is left of the question on a page whose kernel could not run. The student's own kernel may
---not even compile, and they must still be able to mend it.
---@param step fplab.Step
---@param request fplab.Request
---@param v fplab.Values
---@param made fplab.Page
function questions.after_failure(step, request, v, made)
  local kind = kind_of(step)
  made.revealed = made.revealed and not kind.live
  if made.question or is_early(step, request) or not kind.outlasts_failure then
    return
  end
  local unanswered = questions.before_answer(step, request)
  unanswered.trials = false
  local fine, posed = pcall(questions.pose, step, unanswered, v)
  if fine and posed then
    posed.way = request.answer and "candidate" or request.own_copy and "own"
    posed.verdict = posed.way and "wrong"
    posed.answered = request.answer and kind.show(step.ask, request.answer, v)
    made.question = posed
  end
end

---The step's picture, with what the question adds: a bit editor, or the kernel's source.
---@param step fplab.Step
---@param request fplab.Request
---@param v fplab.Values
---@param view? fplab.View
---@return fplab.View?
function questions.picture(step, request, v, view)
  local kind = kind_of(step)
  local adds = kind.picture and not (kind.answered_in_picture and is_early(step, request))
  return adds and kind.picture(step, request, v, view) or view
end

return questions
