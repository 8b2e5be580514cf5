local coverage = require "lib.coverage"
local lab = require "fplab"
local tr, cases = lab.translate, lab.cases

return lab.problem {
  title = tr "Transpose a matrix",
  statement = tr [[
    Write `solve`, which turns the rows of `in` into the columns of `out`.
    The rows [1, 2, 3] and [4, 5, 6] become [1, 4], [2, 5] and [3, 6].

    `in` has `rows` × `columns` floats. `out` has `columns` × `rows`, and
    starts with no values. Both are on the device, stored row after row.
    Each size is from 1 to 4,096, and each limit is tried alone.]],
  signature = "void solve(const float *in, float *out, int rows, int columns)",
  shapes = { ["in"] = { "rows", "columns" }, out = { "columns", "rows" } },

  reference = function(v)
    return {
      out = function(i)
        return v["in"][i % v.rows * v.columns + i // v.rows]
      end,
    }
  end,
  tolerance = 0,

  cases = {
    { rows = 2, columns = 3, ["in"] = { 1.5, 2.5, 3.5, -4.5, -5.5, -6.5 } },
    cases.shapes({ "rows", "columns" }, 200, nil, 4096),
    cases.values({ "in" }, { rows = 9, columns = 40 }),
    { tr "a matrix of whole tiles", rows = 96, columns = 128, measured = true },
    { tr "a million values", rows = 1024, columns = 1024, timed = true },
  },
  hint = coverage("out", "rows", "columns"),
  goals = { lab.goals.parallel(), lab.goals.coalesced(), lab.goals.bank_conflicts() },
  beside = { "copy" },
}
