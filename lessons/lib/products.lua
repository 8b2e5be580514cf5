-- The reference for problems whose results are dot products.
local products = {}

---The dot product of `count` values of `a`, from `first` on, with the start of `b`.
---@param a fplab.Array|number[]
---@param first integer
---@param b fplab.Array|number[]
---@param count integer
---@return number sum
---@return number sizes of its terms, added up; that is the scale of its rounding errors
function products.dot(a, first, b, count)
  local sum, sizes = 0, 0
  for i = 0, count - 1 do
    local term = a[first + i] * b[i]
    sum, sizes = sum + term, sizes + (term < 0 and -term or term)
  end
  return sum, sizes
end

return products
