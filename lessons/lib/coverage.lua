-- A hint for problems in which the student covers a matrix with threads.
local lab = require "fplab"

local tr = lab.translate

---@param output string the array
---@param rows string the parameter that counts the matrix's rows
---@param columns string
---@return fun(failure: fplab.Failure): string?
return function(output, rows, columns)
  return function(failure)
    local launch, found = failure.run.launches[1], failure.comparisons[output]
    if not (launch and found and found.unwritten > 0) then
      return nil
    end
    local values = {
      across = launch.grid[1] * launch.block[1],
      down = launch.grid[2] * launch.block[2],
      rows = failure.v[rows],
      columns = failure.v[columns],
    }
    return (failure.source or ""):find "Idx%.y"
        and (values.across < values.columns or values.down < values.rows)
        and tr(
          "Its threads are {across:,} across and {down:,} down, and the matrix is {columns:,} across and {rows:,} down. Write both the grid and the block as dim3(width, height).",
          values
        )
      or nil
  end
end
