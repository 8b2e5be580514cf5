local lab = require "fplab"
local mask = require "masks.mask"
local pictures = require "masks.pictures"
local runs = require "masks.runs"

local tr = lab.translate

local LANES, HALF, FULL = mask.LANES, runs.HALF, mask.hex(mask.ALL)

return lab.lesson {
  title = tr "Masks and shuffles",
  goal = tr "Pass values between the lanes of a warp, and say exactly which lanes take part.",
  minutes = 17,

  lab.step {
    name = "pass-it-along",
    title = tr "Pass it along",
    inputs = {
      kind = lab.choice { "down", "up", "xor", "index", label = tr "kind" },
      d = lab.integer { 3, min = 1, max = LANES - 1 },
    },
    text = tr [[
      In a **shuffle**, every lane of a warp offers a value `v`, and gets the `v` of another lane.
      No memory is used, so there can be no race. With `down`, lane i reads lane i + d, so lane 0
      reads lane {d}. The first argument, `0xffffffff`, says that all 32 lanes take part.]],
    view = pictures.shuffle,
    ask = lab.ask.choice {
      prompt = tr "With `down`, there is no lane for lane 31 to read. What does it get?",
      {
        tr "Zero",
        why = tr "That would be handy for sums, but a shuffle invents no values.",
        fair_guess = true,
      },
      { tr "Its own value", right = true },
      {
        tr "A value from the start",
        why = tr "Neither `down` nor `up` wraps around.",
        fair_guess = true,
      },
    },
    explain = tr [[
      A lane with nobody to read keeps its own value. There are three more kinds to try. With
      `up`, lane i reads lane i − d. With `xor`, it reads lane `i ^ d`, so the lanes swap in
      pairs. With `index`, every lane reads lane d.]],
    notes = tr "Try xor with d = 8, 4, 2 and 1. Those are the rounds of the next step.",
  },

  lab.step {
    name = "a-sum-with-no-memory",
    title = tr "A sum with no memory",
    inputs = { kind = lab.choice { "down", "xor", label = tr "kind" } },
    values = function(v)
      local run, total, holders = runs.rounds(v.kind), runs.total_of(HALF), 0
      for lane = 1, HALF do
        holders = holders + (run.buffers.y.values[3 * LANES + lane] == total and 1 or 0)
      end
      return {
        run = run,
        total = total,
        holders = holders,
        other = holders == HALF and 1 or HALF,
        lanes = HALF,
      }
    end,
    text = tr [[
      Shuffles can make a tree. In each round, every lane adds the value that it reads to its own
      `v`, and then d is halved. To save room, imagine a warp of only {lanes} lanes. In the first
      round, lane 0 reads 9 from lane 8, and gets 1 + 9 = 10.]],
    view = pictures.rounds,
    ask = lab.ask.number {
      prompt = tr "How many of these lanes end with the total?",
      answer = "holders",
      mistakes = {
        other = tr "That is true of the other kind. Compare the lanes in the last round shown.",
        total = tr "That is the total itself. How many lanes hold it?",
      },
      hints = { tr "Work out the last round for lanes 0, 1 and 2. The total is {total}." },
    },
    explain = function(v)
      if v.kind == "down" then
        return tr [[
          With `down`, only lane 0 ends with the total of {total}. The lanes near the end had nobody
          to read, so they added their own values again. So the other lanes end with wrong sums. Try
          `xor` too.]]
      end
      return tr [[
        With `xor`, all {holders} lanes end with the total of {total}, because two partners always
        make the same sum. That suits a softmax, in which every lane divides by the total.]]
    end,
  },

  lab.step {
    name = "a-vote-makes-a-mask",
    title = tr "A vote makes a mask",
    inputs = { n = lab.integer { 12, min = 2, max = LANES - 1 } },
    values = function(v)
      local run = runs.ballot(v.n)
      local bits = run.buffers.y.values[1]
      return {
        run = run,
        bits = bits,
        right = mask.hex(bits),
        mirror = mask.hex(bits << LANES - v.n),
        count = mask.hex(v.n),
      }
    end,
    text = tr [[
      The first argument of a shuffle is a **lane mask**: a 32-bit number in which bit i stands for
      lane i. For example, lanes 0, 1 and 4 give the binary number 10011, which is `0x00000013`.

      A **ballot** makes a mask from a test. Each lane votes yes or no, and they all get the mask
      of the lanes that voted yes.]],
    view = pictures.votes,
    ask = lab.ask.choice {
      prompt = tr "The first {n} lanes vote yes. What is the mask?",
      { "{mirror}", why = tr "Lane 0 is drawn on the left, but it is the lowest bit." },
      { "{count}", why = tr "That says how many lanes voted yes, but not which." },
      { "{right}", right = true },
      hints = { tr "One hex digit stands for four lanes, and lanes 0 to 3 are the last digit." },
    },
    explain = tr [[
      Every lane gets {right}, in which the lowest {n} bits are set. Lane 0 is the lowest bit, so
      a mask is read from right to left. Each hex digit stands for four lanes.]],
    reveal = pictures.votes_in_hex,
  },

  lab.step {
    name = "a-group-of-8-or-16",
    title = tr "A group of 8 or 16",
    inputs = {
      width = lab.choice { "8", "16" },
      mask = lab.text { FULL, check = mask.read },
    },
    values = function(v)
      local size, bits = assert(math.tointeger(v.width)), mask.read(v.mask)
      return { run = runs.group(size, bits), size = size, bits = bits }
    end,
    text = tr [[
      A mask does not switch lanes on or off. It says which lanes the shuffle must wait for. Here
      an `if` lets only the first {size} lanes come to the shuffle.]],
    view = pictures.group,
    ask = lab.ask.goal {
      prompt = tr "Change the mask until the kernel is right.",
      reached = function(v)
        return #v.run.findings == 0
      end,
      solution = function(v)
        return { mask = mask.hex(mask.first(v.size)) }
      end,
      why = tr "The mask does not name exactly the lanes that come.",
      hints = {
        tr "Name every lane that comes, and no other.",
        tr "Each `f` stands for four lanes.",
      },
    },
    explain = tr [[
      The right mask names just the {size} lanes that come. With too many lanes or too few, the
      behaviour on a GPU is undefined. The kernel may hang, give wrong values, or seem to work.]],
    notes = tr "This step always uses the simulator, because a wrong mask could hang a GPU.",
  },

  lab.step {
    name = "reading-a-lane-that-is-not-there",
    title = tr "Reading a lane that is not there",
    values = function()
      return { total = runs.total_of(HALF), lanes = HALF }
    end,
    text = tr [[
      These {lanes} lanes hold 1 to {lanes}, and they use the right mask. But their loop was copied
      from the sum of a whole warp, so it starts with d = 16. Lanes 16 to 31 exist, but they do
      not come to the shuffle, so they offer no value.]],
    view = pictures.reaching_out,
    ask = lab.ask.choice {
      prompt = tr "What does lane 0 read from lane 16?",
      { tr "It could be anything", right = true },
      { tr "Always zero", why = tr "A GPU may give zero, but nothing promises that." },
      {
        tr "Its own value",
        why = tr "That happens only past the end of the warp, and lane 16 is inside it.",
      },
    },
    explain = tr [[
      A value from a lane that takes no part is undefined, so a sum of {total} would only be luck.
      The cure is to start the loop at d = 8.

      A shuffle also takes a fourth argument, `width`, which cuts the warp into smaller groups. A
      width of 16 is no cure by itself. With d = 16, every lane then reads its own value, and the
      sum is doubled.]],
    reveal = pictures.cures,
  },

  lab.step {
    name = "let-the-gpu-find-the-mask",
    title = tr "Let the GPU find the mask",
    inputs = {
      mask = lab.choice { "__activemask()", FULL },
      n = lab.integer { 300, min = 1, max = 4096, times = 2 },
    },
    values = function(v)
      local run, masks = runs.after_queue(v.mask == FULL and "everyone" or "whoever", v.n)
      return { run = run, masks = masks, groups = #masks, sum = run.buffers.y.values[1] }
    end,
    text = tr [[
      **`__activemask()`** returns the mask of the lanes that run it at the same moment. It waits for
      nobody. It is tempting to use it as the mask of a shuffle. This warp adds up a list of ones,
      whose length is {n}. The lanes take them from a work queue, as in the last lesson, and then
      they all shuffle.]],
    view = function()
      return lab.view.code {
        lab.source "active_mask",
        from = "float v = claim_and_add",
        to = "__shfl_down_sync",
        marks = {
          { find = "float v = claim_and_add", note = tr "the work queue" },
          { find = "= __activemask()", note = tr "every lane runs this line" },
        },
      }
    end,
    ask = lab.ask.choice {
      prompt = tr "Which lanes does `__activemask()` name here?",
      {
        tr "Always all 32, since all of them run that line",
        why = tr "They all run it, but must they run it at the same moment?",
      },
      { tr "Whichever lanes happen to arrive together", right = true },
      {
        tr "The lanes that found work in the queue",
        why = tr "It knows nothing about what your code means.",
      },
      hints = { tr "Lanes that find the queue empty leave the loop first." },
    },
    explain = function(v)
      if v.mask == FULL then
        return tr "With all the lanes in the mask, the shuffle waits for them all, however far apart they are."
      elseif v.groups == 1 then
        return tr "This time the lanes happened to arrive together, but nothing promises that. Try another n."
      end
      return tr [[
        The lanes arrived in {groups} groups, and each group shuffled without the others. A mask
        must name the lanes that *should* take part, and only your program knows those. Change the
        mask to `0xffffffff` to see the cure.]]
    end,
    reveal = pictures.groups,
  },

  lab.step {
    name = "repair-a-kernel",
    title = tr "Repair a kernel",
    text = tr "This kernel is right when n is 32. It should be right for any n from 1 to 32.",
    ask = lab.ask.kernel {
      prompt = tr "Which change is enough?",
      problem = "warp-largest",
      candidates = {
        {
          tr "Use `__activemask()` as the mask",
          kernel = "largest_active.cu",
          why = tr "That mask promises nothing, and lanes still read from lanes that have left.",
        },
        {
          tr "Let every lane shuffle, and give the spare lanes −inf",
          kernel = "largest_padded.cu",
          right = true,
        },
        {
          tr "Make the mask with a ballot of `lane < n`",
          kernel = "largest_ballot.cu",
          why = tr "The mask is now right, but lanes still use values from outside it.",
        },
      },
      hints = {
        tr "With n = 20, lane 4 reads lane 20, which has left.",
        tr "Which value could a spare lane hold that never changes a maximum?",
      },
    },
    explain = tr [[
      The simplest mask is the full one. Keep every lane in, and give the spare lanes a value that
      changes nothing. That value is −inf for a maximum, and 0 for a sum.]],
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    text = tr [[
      Old code has shuffles with no `_sync` in their names and no mask, because it relies on
      lockstep. These do not compile for Volta or any later GPU, so such code has to be changed.]],
    view = lab.view.code {
      "if (i < n)\n  v += __shfl_down(v, d);",
      numbers = false,
      marks = { { line = 2, note = tr "no longer compiles", style = "bad" } },
    },
    ask = lab.ask.choice {
      prompt = tr "How should you change these two lines of a warp's sum?",
      {
        tr "Add `_sync`, with the mask `0xffffffff`",
        why = tr "That names lanes that skip the `if`, and it reads from them too.",
      },
      {
        tr "Add `_sync`, with the mask `__activemask()`",
        why = tr "That compiles, but it still relies on the lanes being together.",
      },
      { tr "Give the spare lanes 0, remove the `if`, and use the full mask", right = true },
    },
    explain = tr [[
      When every lane comes to the shuffle, the full mask is true and every value is defined.

      - Take a mask from your program's logic, or from a ballot before the `if`.
      - Use only values from lanes that are in the mask.
      - A shuffle or a vote does not order accesses to memory. That still needs `__syncwarp()`.]],
    reveal = pictures.padded_sum,
  },

  recap = {
    tr "A shuffle passes values between the lanes of a warp, with no memory and so with no race.",
    tr "A sum with `down` ends in lane 0, and a sum with `xor` ends in every lane.",
    tr "A mask names the lanes that a shuffle waits for, and a value from any other lane is undefined.",
    tr "`__activemask()` names only the lanes that happen to be there, so prefer the full mask, with a harmless value in each spare lane.",
  },
  terms = {
    [tr "shuffle"] = tr "An instruction, such as `__shfl_down_sync`, in which each lane of a warp reads a value from another lane's register. A sum with `xor` shuffles is also called a butterfly.",
    [tr "lane mask"] = tr "A 32-bit number in which bit i stands for lane i. A shuffle or a vote waits for the lanes that its mask names.",
    [tr "ballot"] = tr "A vote among the lanes of a warp, with `__ballot_sync`. Each lane gets the mask of those that voted yes.",
    __activemask = tr "A function that gives the mask of the lanes that happen to run it at the same moment.",
  },
  sources = {
    tr "NVIDIA, CUDA Toolkit 13.0, the header `sm_30_intrinsics.h`.",
    tr "NVIDIA Developer Forums, *What does mask mean in warp shuffle functions*. https://forums.developer.nvidia.com/t/what-does-mask-mean-in-warp-shuffle-functions-shfl-sync/67697",
    tr "NVIDIA, *CUDA C Programming Guide* 9.0, Changes from Version 8.0. https://docs.nvidia.com/cuda/archive/9.0/pdf/CUDA_C_Programming_Guide.pdf",
  },
}
