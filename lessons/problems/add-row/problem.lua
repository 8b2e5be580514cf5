local lab = require "fplab"
local tr, cases = lab.translate, lab.cases

local WIDE, HIGH = 32, 8

return lab.problem {
  title = tr "Add a row to a matrix",
  statement = tr [[
    Add the array `bias` to each row of the matrix `a`, in place. The bias
    [10, 20] turns the rows [1, 2] and [3, 4] into [11, 22] and [13, 24].

    `a` has `rows` × `columns` floats, stored row after row. Each
    size is from 1 to 1,100, and each limit is tried alone. The judge covers the matrix with blocks of
    `dim3(32, 8)`, where x counts the columns and y counts the rows.]],
  signature = "__global__ void add_row(float *a, const float *bias, int rows, int columns)",
  shapes = { a = { "rows", "columns" }, bias = "columns" },
  in_place = { "a" },
  launch = function(v)
    local grid = { (v.columns + WIDE - 1) // WIDE, (v.rows + HIGH - 1) // HIGH }
    return { grid = grid, block = { WIDE, HIGH } }
  end,

  reference = function(v)
    return {
      a = function(i)
        return v.a[i] + v.bias[i % v.columns]
      end,
    }
  end,
  tolerance = 0,

  cases = {
    { rows = 2, columns = 3, a = { 1, 2, 3, 4, 5, 6.5 }, bias = { 10, 20, 30 } },
    cases.shapes({ "rows", "columns" }, 100, nil, 1100),
    cases.values({ "a", "bias" }, { rows = 9, columns = 40 }),
    { tr "a matrix of whole blocks", rows = 40, columns = 96, measured = true },
  },
  goals = { lab.goals.parallel(), lab.goals.coalesced() },
}
