-- What the problems on softmax share.
local lab = require "fplab"

local tr, cases, fill = lab.translate, lab.cases, lab.fill

local softmax_rows = {}

---A problem in which each block of 256 threads gives the softmax of one row.
---@param title string
---@param statement string
---@param goals fplab.Goal[]
---@return fplab.Problem
function softmax_rows.problem(title, statement, goals)
  return lab.problem {
    title = title,
    statement = statement,
    signature = "__global__ void softmax(const float *x, float *y, int n)",
    given = "int rows",
    shapes = { x = { "rows", "n" }, y = { "rows", "n" } },
    launch = function(v)
      return { grid = v.rows, block = 256 }
    end,

    reference = function(v)
      return { y = lab.expect.softmax(v.x, v.n) }
    end,

    defaults = { rows = 2 },
    cases = {
      { rows = 1, n = 3, x = { 2, 1, 0 } },
      cases.lengths("n", 5000, { x = fill.uniform(-2, 2) }),
      cases.softmax { n = cases.odd(531, 599), rows = 1 },
      cases.late_peak { rows = 1, n = 20000 },
      cases.rows_apart { n = 40 },
      { tr "many short rows", rows = 260, n = 3 },
      { tr "more values than shared memory holds", n = 16384, measured = true },
    },
    goals = goals,
    hint = cases.softmax_hint,
  }
end

return softmax_rows
