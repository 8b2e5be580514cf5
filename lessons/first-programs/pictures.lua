-- Pictures of small programs, and of what they do.
local lab = require "fplab"
local runs = require "first-programs.runs"
local strips = require "lib.strips"

local tr = lab.translate
local pictures = {}

---@param run fplab.Launched
---@param command string what stands above the output
---@return fplab.View
local function terminal(run, command)
  local text = command .. run.output:gsub("\n$", "")
  return lab.view.code { text, language = "text", numbers = false, caption = lab.ran_on(run) }
end

---@param v fplab.Values
---@return fplab.View
function pictures.whole_file(v)
  if v.stage == 3 then
    return terminal(v.run, "$ fplab run sevens.cu\n")
  end
  local marks = {
    { { find = "printf", note = tr "every thread prints" } },
    { { find = "<<<", note = tr "launch" }, { find = "Synchronize", note = tr "wait" } },
  }
  return lab.view.code { v.run, marks = marks[v.stage] }
end

---@param v fplab.Values
---@return fplab.View
function pictures.lines(v)
  return v.revealed and terminal(v.run, "")
    or lab.view.code { v.run, from = "void sevens", to = "}", numbers = false }
end

---@param v fplab.Values
---@return fplab.View
function pictures.judging(v)
  if v.stage == 2 then
    return lab.view.table {
      columns = { tr "command", tr "what it does" },
      rows = {
        { "$ fplab judge --list", tr "lists the problems" },
        { "$ fplab new mine.cu --problem hello", tr "writes a file to start from" },
        { "$ fplab judge hello mine.cu", tr "judges your file once" },
        { "$ fplab judge hello mine.cu --watch", tr "judges it whenever you save" },
      },
    }
  elseif v.stage == 1 then
    return lab.view.code { lab.about("hello").starter }
  end
  return lab.view.table {
    columns = { tr "mark", tr "what it means" },
    rows = {
      { tr "Right", tr "Every output has the value that it should have." },
      { tr "Free of faults", tr "There is no race, no stray access, and no other fault." },
      { tr "Accurate", tr "The rounding errors are as small as the problem asks." },
      { tr "Efficient", tr "The simulator's counts meet the problem's goals." },
    },
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.temperatures(v)
  local run = v.revealed and v.short or v.whole
  local f, n = run.buffers.f, #runs.CELSIUS
  return lab.view.stack {
    lab.view.code { run, from = "void to_fahrenheit", to = "}", numbers = false },
    strips.view {
      strips.indices("i", n),
      strips.of("c", runs.CELSIUS),
      {
        label = "f",
        count = n,
        cell = function(i)
          local written = i < n - f.unwritten
          return written and f.values[i + 1] or "?", written and "good" or "bad bold"
        end,
      },
      cell_width = 5,
      group = v.threads,
      title = ("to_fahrenheit<<<%d, %d>>>(c, f)"):format(
        v.revealed and v.fewer or v.blocks,
        v.threads
      ),
      caption = v.revealed and tr "? is poison.   On the simulator"
        or tr "The lines separate the blocks.   On the simulator",
    },
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.fault(v)
  return lab.view.stack {
    lab.view.code { v.run, from = "void reverse(", to = "}" },
    lab.view.result { v.run, brief = true },
  }
end

---@return fplab.View
function pictures.repaired()
  local run = runs.reverse "reverse_repaired"
  return lab.view.stack {
    strips.view {
      strips.indices("i", #runs.FORWARDS),
      strips.of("x", runs.FORWARDS),
      strips.of("y", run.buffers.y.values, "good"),
    },
    lab.view.result { run, brief = true },
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.owners(v)
  local owners = v.run.buffers.owner.values
  return lab.view.stack {
    lab.view.code { v.run, from = "void cyclic", to = "}", numbers = false },
    strips.view {
      strips.indices("i", v.n),
      {
        label = "owner[i]",
        count = v.n,
        cell = function(i)
          if i >= v.stride and not v.revealed then
            return "?", "dim"
          end
          return owners[i + 1], owners[i + 1] == v.me and "accent bold reverse" or "plain"
        end,
      },
      cell_width = 3,
      group = v.stride,
      caption = tr "The lines separate the turns of the loop.   On the simulator",
    },
  }
end

---@param v fplab.Values
---@return fplab.View
function pictures.checked(v)
  local source = lab.source "add_one.cu"
  if v.stage == 1 then
    return lab.view.code { source, to = 9 }
  end
  return lab.view.code {
    source,
    from = v.stage == 2 and "int main" or "cudaMemcpyHostToDevice",
    to = "x[0]",
    marks = { { find = "cudaGetLastError", note = tr "did the launch start?" } },
  }
end

return pictures
