-- A model of one SM, which holds as many blocks as its warps and its shared memory allow.
local lab = require "fplab"
local strips = require "lib.strips"

local tr = lab.translate
local occupancy = { WARPS = 32, KIB = 64, BLOCK_WARPS = 8 }

---@param kib integer of shared memory, for each block
---@return integer
function occupancy.blocks(kib)
  return math.min(occupancy.WARPS // occupancy.BLOCK_WARPS, occupancy.KIB // kib)
end

---@param kib integer
---@param blocks integer how many to draw
---@return fplab.View
function occupancy.view(kib, blocks)
  local function room(title, count, each)
    return strips.view {
      {
        count = count,
        cell = function(i)
          local block = i // each
          return block < blocks and block or "·", block < blocks and "series" .. block + 1 or "dim"
        end,
      },
      cell_width = occupancy.KIB // count,
      title = title,
    }
  end
  return lab.view.stack {
    room(tr "Room for warps", occupancy.WARPS, occupancy.BLOCK_WARPS),
    room(tr "Shared memory, in KiB", occupancy.KIB, kib),
    caption = tr "Each digit is the block that has this place, and · is free. This is a model.",
  }
end

return occupancy
