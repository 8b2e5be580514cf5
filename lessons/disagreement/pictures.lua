local dots = require "disagreement.dots"
local drawing = require "lib.drawing"
local error_bars = require "lib.error_bars"
local lab = require "fplab"

local tr = lab.translate
local pictures = {}

local LOWEST, HIGHEST = -10, -2 -- the powers of ten at the ends of the scale of errors

---The bits of the CPU's result, above those of the kernel's.
---@param ours fplab.Float
---@param v fplab.Values with `theirs` and its `run`
---@return fplab.View
function pictures.bits(ours, v)
  local names, differing = { tr "CPU", tr "kernel" }, ours:bits() ~ v.theirs:bits()
  local left = drawing.margin(names)
  return lab.view.canvas {
    width = 76,
    height = 3,
    caption = tr("≠ marks a bit that differs. The kernel ran on the {label}.", v.run),
    draw = function(c)
      for index, value in ipairs { ours, v.theirs } do
        local y = 2 * index - 1
        c:text(1, y, names[index], "bold")
        c:text(left + 37, y, value:show "9", "bold")
        for bit = 31, 0, -1 do
          local x = left + 31 - bit + (bit < 31 and 1 or 0) + (bit < 23 and 1 or 0)
          local field = bit == 31 and "sign" or bit >= 23 and "exponent" or "fraction"
          local differs = differing >> bit & 1 == 1
          c:text(x, y, value:bits() >> bit & 1, field .. (differs and " reverse" or ""))
          c:text(x, 2, differs and "≠" or "", "bad bold")
        end
      end
      if differing == 0 then
        c:text(left, 2, tr "✓ Every bit matches.", "good bold")
      else
        local n = math.floor(ours:error_ulp(v.theirs) + 0.5)
        c:text(left + 37, 2, lab.plural(n, "{n:,} ULP apart", "{n:,} ULPs apart", { n = n }), "bad")
      end
    end,
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.both_errors(v)
  return error_bars({ { tr "CPU", v.cpu }, { tr "kernel", v.theirs } }, v.exact, 9)
end

---How far each switch, by itself, moves the CPU loop's result.
---@return fplab.View
function pictures.switches()
  local plain = dots.imitate(dots.lists(), dots.CPU_LOOP)
  local function row(switch, effect, how)
    local moved = math.floor(dots.imitate(dots.lists(), how):error_ulp(plain) + 0.5)
    return { switch, effect, lab.show(moved, ",") }
  end
  return lab.view.table {
    columns = { tr "switch", tr "example", { tr "ULPs moved", align = "right" } },
    rows = {
      row(tr "threads", tr "Share the products among 2 threads.", { threads = "2" }),
      row(tr "fuse", tr "Use an FMA for each product.", { threads = "1", fuse = true }),
      row(tr "inputs", tr "Store the lists in bf16.", { threads = "1", inputs = "bf16" }),
      row(
        tr "flush",
        tr "Flush subnormals to zero (there are none).",
        { threads = "1", flush = true }
      ),
    },
  }
end

---@param threads string
---@return fplab.View
function pictures.sharing(threads)
  return lab.view.canvas {
    width = dots.N,
    height = 1,
    title = tr "Which of your threads adds each product (a is 10, b is 11, …)",
    draw = function(c)
      for term = 0, dots.N - 1 do
        local thread = term % math.tointeger(tonumber(threads))
        c:text(term + 1, 1, lab.show(thread, "%x"), "reverse series" .. thread % 4 + 1)
      end
    end,
  }
end

---The errors of correct code and of the buggy kernel, with a line across the scale.
---@param v fplab.Values
---@param mark number where the line is
---@param name string the line's label
---@return fplab.View
function pictures.error_scale(v, mark, name)
  local function column(size)
    local decade = math.max(LOWEST, math.min(HIGHEST, size > 0 and math.log(size, 10) or LOWEST))
    return 7 + 8 * (decade - LOWEST)
  end
  return lab.view.canvas {
    width = 76,
    height = 6,
    caption = tr "● is correct code, on 1 to 16 threads, fused or not. ✗ is the new kernel.",
    draw = function(c)
      c:line(column(0), 4, column(1), 4, "rule")
      for decade = LOWEST, HIGHEST do
        c:text(column(10 ^ decade), 5, "1e" .. decade, "dim", "centre")
      end
      c:line(column(mark), 2, column(mark), 4, "accent")
      c:text(column(mark), 1, name, "accent bold", "centre")
      for _, size in ipairs(v.right) do
        c:text(column(size), 3, "●", "good")
      end
      c:text(column(v.bug), 3, "✗", "bad bold")
      c:text(39, 6, tr "error ÷ total size of the products", "dim", "centre")
    end,
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.kernel_body(v)
  local source = lab.source(v.kernel).source
  -- The student may have rewritten the lines that mark the part to show.
  if not source:find "__shared__.*%*result =" then
    return lab.view.code(source)
  end
  return lab.view.code { source, from = "__shared__", to = "*result =", around = true }
end

---One more line of advice at each stage.
---@param v fplab.Values
---@return fplab.View
function pictures.checklist(v)
  local advice = {
    tr "Measure each result against a more precise reference.",
    tr "Inside the error bound? Match the order, fusing, format and flushing.",
    tr "Outside it? Try small whole numbers, and look for a bad index or a race.",
  }
  return lab.view.table {
    title = tr "When two machines disagree",
    rows = lab.list(math.min(v.stage, #advice), function(index)
      return { { index, style = "bold series" .. index }, advice[index] }
    end),
  }
end

return pictures
