-- A picture of one whole function in a file of kernels.
local lab = require "fplab"

---@param kernel string the file
---@param start string text in the function's first line
---@param marks? (fplab.Place|fplab.Mark)[] as for `lab.view.code`
---@return fplab.View
return function(kernel, start, marks)
  local file = lab.source { kernel, text_only = true }
  local _, finish = file.source:find("\n}", (assert(file.source:find(start, 1, true))), true)
  local _, breaks = file.source:sub(1, finish):gsub("\n", "")
  return lab.view.code { file, from = start, to = breaks + 1, marks = marks, numbers = false }
end
