-- The errors that a problem allows in a result that is a sum, in any order.
local lab = require "fplab"

local limits = {}

---@param length string the parameter that gives the number of terms
---@param each? integer roundings in making a term, such as 1 for a product
---@return fplab.Amount
function limits.tolerance(length, each)
  return function(v)
    return lab.tolerance.roundings(v[length] + (each or 0))
  end
end

---@param length string
---@param each? integer
---@return fplab.Amount
function limits.accuracy(length, each)
  return function(v)
    return lab.tolerance.sum(v[length] + (each or 0))
  end
end

return limits
