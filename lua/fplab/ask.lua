-- The questions as an author writes them. kinds.lua puts and marks them.
local assignment = require "fplab.assignment"
local schema = require "fplab.schema"
local tr = require("fplab.language").translate

---A reply to a mistake that no single wrong value describes.
---@class fplab.Mistake
---@field when fun(v: fplab.Values, given: any): boolean
---@field why fplab.Text
---@field dead_end? boolean a goal cannot be reached from here, so the student is told to start again

---Replies by the name of a value, or by a number's text; and a list of other mistakes. Truncating,
---forgetting the bias, forgetting the hidden bit and giving the typed value for the stored one are
---recognised without being listed.
---@alias fplab.Mistakes table<string|integer, fplab.Text|fplab.Mistake>

---@class fplab.AnyQuestion
---@field prompt? fplab.Text a line above the answer
---@field hints? fplab.Text[] `h` shows them in order
---What it is worth when it is graded: from 0 to 1,000, with at most two decimals. It is 1 unless
---given, and there is no partial credit.
---@field points? number

---A number is right when it is the answer exactly, however it is written: 0.5, 1/2, 2^-1 and 0x1p-1
---are the same. Without `within`, these rules apply too:
---* A computed float may be given as the page would show it, or to any three or more digits that
---  read back as it. A float that was typed must be given as stored, and not as typed.
---* Any other number that is not whole may be rounded to three digits.
---* A unit may follow the number if the question names it, as "How many places?" does.
---* 1,000 is a thousand where the answer is whole and not a float. Elsewhere it is refused as
---  ambiguous.
---@class fplab.NumberQuestion: fplab.AnyQuestion
---@field answer string|fun(v: fplab.Values): any the name of a value, or a function that gives it
---@field within? number the relative error that is still right
---@field mistakes? fplab.Mistakes
---@field fair_guesses? string[] keys of `mistakes` that the student could not rule out; they are not counted

---@class fplab.BitsQuestion: fplab.AnyQuestion
---@field answer string|fun(v: fplab.Values): fplab.Float
---@field mistakes? fplab.Mistakes

---@class fplab.Option
---@field [1] fplab.Text
---@field right? boolean|fun(v: fplab.Values): boolean
---@field why? fplab.Text the reply to a student who picks it
---@field fair_guess? boolean the student could not rule it out, so choosing it is not counted

---@class fplab.ChoiceQuestion: fplab.AnyQuestion
---@field [integer] fplab.Option at most nine

---A goal is judged at every change, and the step's `explain` shows only while it holds. The step's
---`text` stays on the page then, so keep it true for those inputs too.
---@class fplab.GoalQuestion: fplab.AnyQuestion
---@field reached fun(v: fplab.Values): boolean
---@field solution table<string, any>|fun(v: fplab.Values): table<string, any> inputs that reach it
---@field mistakes? fplab.Mistake[]
---@field why? fplab.Text the reply to inputs that are handed in, where none of `mistakes` applies

---@class fplab.Candidate: fplab.Option
---@field kernel string a kernel's name; with `problem`, a .cu file in the problem's folder

---`e` opens the student's copy in $VISUAL or $EDITOR, and each save is judged. Copies are kept with
---the progress, and a student is told when the starter has changed. A wrong candidate gets its
---`why`, and the student's own kernel gets the judge's reason.
---With `problem`, a step with no `view` shows the statement and the starter, and after a save the
---judge's report. Giving up shows the problem's solution.
---With `file`, a step with no `view` shows the kernel's source. The copy is an ordinary file, so
---`judge` must give the launch's shape in full.
---@class fplab.KernelQuestion: fplab.AnyQuestion
---@field problem? string one of the course's own, or else a built-in one; or give `file` and `judge`
---@field goals? string[] the problem's goals that must be met too; by default all of them
---@field file? string the kernel to repair
---@field judge? fun(kernel: any, v: fplab.Values): boolean, string? runs it; if it fails, says why
---@field solution? string a kernel that passes `judge`, which need not be shipped
---@field candidates? fplab.Candidate[] repairs to choose from, after `o` or where there is no compiler

---@class fplab.Question
---@field kind string
---@field [any] any

---@class fplab.Askers
local ask = {}

local OPTION_LIMIT = 9 -- each is chosen by one digit
local HINT_LIMIT = 20
local TEXT, MAYBE_TEXT = "string|function", "string|function?"
local Question = { __name = "fplab.question" }

---@param kind string
---@param mistakes table
local function check_mistakes(kind, mistakes)
  for key, reply in pairs(mistakes) do
    if type(key) == "string" and kind ~= "goal" then
      schema.check("`mistakes`", { [key] = reply }, { [key] = TEXT })
    elseif math.type(key) == "integer" and type(reply) == "table" then
      local dead_end = kind == "goal" and "boolean?" or nil
      schema.check("`mistakes`", reply, { when = "function", why = TEXT, dead_end = dead_end })
    elseif kind == "goal" then
      error(tr "a goal's mistakes must be a list of { when =, why = }", 0)
    else
      local cure = tr 'the key of a mistake must be in quotes, as in ["{key}"] = "…"'
      schema.fail(cure, { key = tostring(key) })
    end
  end
end

---@param kind string
---@param given any
---@param fields table
---@return fplab.Question
local function question(kind, given, fields)
  fields.prompt, fields.hints, fields.points = MAYBE_TEXT, "table?", "number?"
  schema.check("lab.ask." .. kind, given, fields)
  assignment.check_points(given)
  schema.check("`hints`", given.hints or {}, { MAYBE_TEXT })
  schema.limit(#(given.hints or {}), HINT_LIMIT, tr "a question may have at most {most} hints")
  check_mistakes(kind, given.mistakes or {})
  given.kind = kind
  return setmetatable(given, Question)
end

---@param what string
---@param options table[]
---@param kernel? string the type of an option's `kernel`, where it has one
local function check_options(what, options, kernel)
  local any_right = false
  for _, option in ipairs(options) do
    schema.check(what, option, {
      TEXT,
      right = "boolean|function?",
      why = MAYBE_TEXT,
      kernel = kernel,
      fair_guess = "boolean?",
    })
    any_right = any_right or option.right
  end
  if not any_right then
    error(tr("{what} needs an item that is marked `right = true`", { what = what }), 0)
  end
  schema.limit(#options, OPTION_LIMIT, tr "a question may have at most {most} options")
end

---The student types a number.
---@param given fplab.NumberQuestion
---@return fplab.Question
function ask.number(given)
  local fields = { answer = TEXT, within = "number?", mistakes = "table?", fair_guesses = "table?" }
  local made = question("number", given, fields)
  for _, key in ipairs(schema.check("`fair_guesses`", made.fair_guesses or {}, { "string?" })) do
    if not (made.mistakes or {})[key] then
      schema.fail(tr 'the fair guess "{key}" needs a reply in `mistakes`', { key = key })
    end
  end
  return made
end

---The student sets a float's bits, in an editor under the step's picture, and hands them in with `c`.
---@param given fplab.BitsQuestion
---@return fplab.Question
function ask.bits(given)
  return question("bits", given, { answer = TEXT, mistakes = "table?" })
end

---The student picks an option.
---@param given fplab.ChoiceQuestion
---@return fplab.Question
function ask.choice(given)
  local made = question("choice", given, { "table" })
  check_options("lab.ask.choice", made)
  return made
end

---The student changes the inputs until something is true.
---@param given fplab.GoalQuestion
---@return fplab.Question
function ask.goal(given)
  return question(
    "goal",
    given,
    { reached = "function", solution = "table|function", mistakes = "table?", why = MAYBE_TEXT }
  )
end

---The student writes a kernel in an editor, or picks a candidate. `v.kernel` is the one being
---tried: the starter, the candidate or the student's own copy.
---@param given fplab.KernelQuestion
---@return fplab.Question
function ask.kernel(given)
  local fields = type(given) == "table"
      and given.problem
      and { problem = "string", goals = "table?" }
    or { problem = "string?", file = "string", judge = "function", solution = "string?" }
  fields.candidates = "table?"
  local made = question("kernel", given, fields)
  schema.check("`goals`", made.goals or {}, { "string?" })
  if made.candidates then
    check_options("`candidates`", made.candidates, "string")
  end
  return made
end

return ask
