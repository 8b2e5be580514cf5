-- A step in which the student finds out how a kernel was run, by matching its bits.
local dots = require "disagreement.dots"
local lab = require "fplab"
local pictures = require "disagreement.pictures"

local tr = lab.translate

---@class disagreement.Case
---@field name string
---@field title string
---@field secret disagreement.Switches how the kernel is run
---@field power? integer the lists are scaled by 2^power
---@field text string
---@field hints string[]
---@field explain string

---@param format string
---@return integer
local function fp32_ulps_in_one(format)
  return 1 << lab.formats("fp32").fraction_bits - lab.formats(format).fraction_bits
end

---@param case disagreement.Case
---@return fplab.Step
return function(case)
  return lab.step {
    name = case.name,
    title = case.title,
    inputs = {
      threads = lab.choice { label = tr "threads", table.unpack(dots.THREADS) },
      fuse = lab.toggle { false, label = tr "fuse" },
      inputs = lab.choice { "fp32", "fp16", "bf16", label = tr "inputs" },
      flush = lab.toggle { false, label = tr "flush" },
    },
    values = function(v)
      local data = dots.lists(case.power)
      local theirs, run = dots.launch("short-dot/dot", data, case.secret)
      return {
        ours = dots.imitate(data, v),
        theirs = theirs,
        run = run,
        secret = case.secret,
        smallest = lab.formats("fp32").min_normal,
        fp16 = fp32_ulps_in_one "fp16",
        bf16 = fp32_ulps_in_one "bf16",
      }
    end,
    text = case.text,
    view = function(v)
      return lab.view.stack { pictures.sharing(v.threads), pictures.bits(v.ours, v) }
    end,
    ask = lab.ask.goal {
      prompt = tr "Set the switches so that the CPU gives the same bits as the kernel.",
      reached = function(v)
        return v.ours:same(v.theirs)
      end,
      solution = case.secret,
      why = tr "The bits still differ, so some switch is not set as in the kernel.",
      hints = case.hints,
    },
    explain = case.explain,
  }
end
