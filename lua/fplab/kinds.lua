-- The kinds of question: how each is put, answered and marked. The program knows none of them.
local charts = require "fplab.views.charts"
local floats = require "fplab.views.floats"
local guard = require "fplab.guard"
local inputs = require "fplab.inputs"
local language = require "fplab.language"
local marking = require "fplab.marking"
local numbers = require "fplab.numbers"
local options = require "fplab.options"
local reading = require "fplab.reading"
local schema = require "fplab.schema"
local slips = require "fplab.slips"
local text = require "fplab.text"

local tr = language.translate

---@alias fplab.Poser fun(question: fplab.Question, request: fplab.Request, v: fplab.Values, step: fplab.Step): fplab.Posed

---@class fplab.Kind
---@field keys string[] the keys that answer it, by their names in tui/keys.c
---@field pose fplab.Poser
---@field show? fun(question: fplab.Question, answer: string, v: fplab.Values): string? a student's answer, as Markdown
---@field typed? boolean a right answer may be written in many ways
---@field answered_in_picture? boolean
---@field fleeting? boolean an answer that is not right goes when an input changes
---@field live? boolean its explanation shows only while it is met, so revealing means solving it
---@field solve? fun(question: fplab.Question, request: fplab.Request): any the inputs that solve it
---@field of_inputs? boolean the inputs are the answer, so taking it back puts them back
---@field prepare? fun(question: fplab.Question, request: fplab.Request, v: fplab.Values)
---@field picture? fun(step: fplab.Step, request: fplab.Request, v: fplab.Values, view?: fplab.View): fplab.View?
---@field outlasts_failure? boolean it is still asked when the step's kernel cannot run

-- The input through which the bit editor gives an answer.
local BITS_INPUT = "$answer"

---@param question fplab.Question
---@param v fplab.Values
---@return any
local function answer_of(question, v)
  local answer = question.answer
  return type(answer) == "string" and v[answer] or guard.resolve(answer, v)
end

---@param step fplab.Step
---@param v fplab.Values
---@return any
local function truncated_answer(step, v)
  return slips.truncated(step, v, function(values)
    return answer_of(step.ask, values)
  end)
end

---The value that a mistake's key stands for: a value's name, or a number's text.
---@param key string
---@param v fplab.Values
---@return any
local function mistaken_value(key, v)
  return text.is_name(key) and key ~= "inf" and key ~= "nan" and v[key] or key
end

---@param question fplab.Question
---@param v fplab.Values
---@param is fun(value: any): boolean whether the student's answer is this value
---@return fplab.Text?
local function listed_mistake(question, v, is)
  for _, key in ipairs(schema.sorted_names(question.mistakes or {})) do
    if is(mistaken_value(key, v)) then
      return question.mistakes[key]
    end
  end
end

---@param question fplab.Question
---@param v fplab.Values
---@param given any
---@param is? fun(value: any): boolean whether the student's answer is this value
---@return string?
---@return boolean? dead_end
local function authors_reply(question, v, given, is)
  local listed = is and listed_mistake(question, v, is)
  if listed then
    return text.render(listed, v)
  end
  for _, mistake in ipairs(question.mistakes or {}) do
    if guard.resolve(mistake.when, v, given) then
      return text.render(mistake.why, v), mistake.dead_end
    end
  end
end

---@param question fplab.Question
---@param v fplab.Values
---@param answer any
---@param spell fun(value: any): string
---@return table[]
local function value_trials(question, v, answer, spell)
  local trials = { { answer = spell(answer), right = true } }
  for _, key in ipairs(schema.sorted_names(question.mistakes or {})) do
    trials[#trials + 1] = { answer = spell(mistaken_value(key, v)), right = false }
  end
  return trials
end

---@param right any
---@return fplab.Verdict
local function verdict(right)
  return right and "right" or "wrong"
end

---@param question fplab.Question
---@param v fplab.Values
---@param is fun(value: any): boolean whether the student's answer is this value
---@return boolean
local function is_fair_guess(question, v, is)
  for _, key in ipairs(question.fair_guesses or {}) do
    if is(mistaken_value(key, v)) then
      return true
    end
  end
  return false
end

---@type fplab.Poser
local function pose_number(question, request, v, step)
  local answer = answer_of(question, v)
  local posed = {
    label = tr "Your answer:",
    on_paper = tr "Give a number.",
    solution = marking.display(answer),
    trials = request.trials and value_trials(question, v, answer, marking.spell) or nil,
  }
  if not request.answer then
    return posed
  end
  local typed, problem = reading.read(request.answer, answer, step, v)
  if not typed then
    posed.why = problem
    return posed
  end
  local function is(value)
    return marking.matches(typed, value, question.within)
  end
  local function is_exactly(value)
    return marking.equals(typed, value)
  end
  -- A known mistake is wrong, however near it lies.
  local unrounded = not question.within
    and schema.type_of(answer) == "float"
    and is_exactly(answer:typed())
  local right = is_exactly(answer)
    or (is(answer) and not unrounded and not listed_mistake(question, v, is_exactly))
  if right and reading.restates(typed, step, v) then
    posed.why = tr "That only repeats the question. Work it out, and type the result."
    return posed
  end
  posed.verdict = verdict(right)
  posed.answered = request.cases and marking.display(typed.value)
  if not right and typed.stray_unit then
    posed.verdict, posed.why = nil, tr "Type just the number, with no unit."
  elseif not right then
    posed.why = authors_reply(question, v, typed.value, is)
      or slips.in_number(answer, truncated_answer(step, v), v, is)
      or marking.direction(typed, answer)
    posed.verdict = not is_fair_guess(question, v, is) and "wrong" or nil
  end
  return posed
end

---@param answer string
---@return string
local function show_number(_, answer)
  return text.escape(answer:match "^%s*(.-)%s*$")
end

---@param typed? string
---@param answer fplab.Float
---@return fplab.Float? bits the student's, or all zeros to start with
local function bits_given(typed, answer)
  local fine, given = pcall(numbers.float, typed or "0x0", answer:format())
  return fine and given or nil
end

---@param question fplab.Question
---@param answer string
---@param v fplab.Values
---@return string?
local function show_bits(question, answer, v)
  local given = bits_given(answer, answer_of(question, v))
  return given and ("`%s`"):format(given:show "binary")
end

---@param _ fplab.Question
---@param request fplab.Request
local function prepare_bits(_, request)
  request.answer = request.inputs[BITS_INPUT] or request.answer
  request.inputs[BITS_INPUT] = nil
end

---Bits are set one at a time, so they get a verdict only when they are handed in.
---@type fplab.Poser
local function pose_bits(question, request, v, step)
  local answer = answer_of(question, v)
  if schema.type_of(answer) ~= "float" then
    error(tr "the `answer` of lab.ask.bits must be a float", 0)
  end
  local function as_float(value)
    return numbers.float(value, answer:format())
  end
  local function spell(value)
    return as_float(value):show "bits"
  end
  local posed = {
    on_paper = tr "Give the bits.",
    spoken = tr "Type the bits after `0b`, or in hex after `0x`.",
    solution = tr("`{bits}`, which is {value}.", { bits = answer:show "binary", value = answer }),
    trials = request.trials and value_trials(question, v, answer, spell) or nil,
  }
  local given = bits_given(request.answer, answer)
  if not given then
    posed.why = tr "Give the bits in binary or hex, as in `0b0101` or `0x3c00`."
  elseif given:same(answer) or (given:class() == "nan" and answer:class() == "nan") then
    local judged = request.handed_in or request.trials or request.revealed or request.recalled
    posed.verdict = judged and "right" or nil
  elseif request.handed_in and not request.answer then
    posed.why = tr "All the bits are still 0. Set some of them first."
  elseif request.handed_in or request.trials or (request.gave_up and request.missed) then
    posed.verdict = "wrong"
    posed.why = authors_reply(question, v, given, function(value)
      return given:same(as_float(value))
    end) or slips.in_bits(given, answer, truncated_answer(step, v))
  end
  return posed
end

---@param step fplab.Step
---@param request fplab.Request
---@param v fplab.Values
---@param view? fplab.View
---@return fplab.View?
local function with_bit_editor(step, request, v, view)
  if request.revealed and step.reveal then
    return view
  end
  local answer = answer_of(step.ask, v)
  local editor = request.revealed and floats.bits { answer, large = true }
    or floats.bits {
      bits_given(request.answer, answer) or numbers.float("0x0", answer:format()),
      input = BITS_INPUT,
      hide = true,
    }
  return view and charts.stack { view, editor } or editor
end

---Inputs change one at a time, so they are a wrong answer only when they are handed in.
---@type fplab.Poser
local function pose_goal(question, request, v, step)
  if not guard.resolve(question.reached, v) then
    local why, dead_end = authors_reply(question, v)
    if request.handed_in and not why then
      why = text.render(question.why, v) or tr "These inputs do not reach the goal."
    end
    return { verdict = request.handed_in and "wrong" or nil, why = why, start_again = dead_end }
  end
  local changed = {}
  for _, name in ipairs(inputs.names(step)) do
    local input, now = step.inputs[name], request.inputs[name]
    if input.kind ~= "state" and now ~= input.default then
      changed[#changed + 1] = text.escape(("%s = %s"):format(input.options.label or name, now))
    end
  end
  return {
    verdict = "right",
    solution = changed[1] and language.join(changed) or tr "The goal is reached.",
  }
end

---@param question fplab.Question
---@return any
local function solve_goal(question)
  return question.solution
end

---@type table<string, fplab.Kind>
return {
  number = {
    keys = { "answer" },
    pose = pose_number,
    show = show_number,
    typed = true,
    fleeting = true,
  },
  choice = { keys = { "choose" }, pose = options.pose, show = options.show, fleeting = true },
  bits = {
    keys = { "check" },
    pose = pose_bits,
    show = show_bits,
    answered_in_picture = true,
    prepare = prepare_bits,
    picture = with_bit_editor,
  },
  goal = { keys = {}, pose = pose_goal, live = true, solve = solve_goal, of_inputs = true },
  kernel = require "fplab.kernel_question",
}
