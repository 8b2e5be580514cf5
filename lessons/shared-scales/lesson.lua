local binary = require "lib.binary"
local lab = require "fplab"
local pictures = require "shared-scales.pictures"
local weights = require "shared-scales.weights"

local tr = lab.translate

local FP4, E4M3, OUTLIER = lab.formats "e2m1", lab.formats "e4m3", weights.OUTLIER

return lab.lesson {
  title = tr "Shared scales",
  goal = tr "See how four bits can hold a network's numbers, and what one large number does to the rest.",
  minutes = 15,

  lab.step {
    name = "four-bits-a-weight",
    title = tr "Four bits a weight",
    values = function()
      local stored = weights.scaled_by(lab.exact(1))
      local sizes = lab.list(1 << (FP4.bits - 1), function(pattern)
        return binary.float("e2m1", 0, pattern - 1)
      end)
      return {
        sizes = lab.join(sizes),
        stored = stored,
        count = #stored,
        survivors = #stored - weights.damage(stored),
        largest = weights.largest(),
      }
    end,
    text = tr [[
      The numbers that a neural network has learnt are called its **weights**. To save memory,
      large networks often store them in FP4. Apart from a sign, FP4 can hold only these values:
      {sizes}. For example, 0.3 is rounded to 0.5, and 0.2 is rounded to 0.

      Here are {count} weights. The largest is {largest}.]],
    view = function()
      return pictures.bars {}
    end,
    ask = lab.ask.number {
      prompt = tr "If each is rounded to FP4, how many of them are not zero?",
      answer = "survivors",
      mistakes = { count = tr "That would need every weight to be nearer to 0.5 than to 0." },
      hints = { tr "Is {largest} nearer to 0, or to 0.5?" },
    },
    explain = tr [[
      Every weight is nearer to 0 than to 0.5, so all of them become zero. But the weights are all
      of a similar size, and the next step makes use of that.]],
    reveal = function(v)
      return pictures.bars { stored = v.stored }
    end,
  },

  lab.step {
    name = "one-scale-for-all",
    title = tr "One scale for all",
    inputs = { power = lab.integer { -2, min = -10, max = 0, label = tr "exponent of the scale" } },
    values = function(v)
      local scale, largest = lab.exact(2) ^ v.power, weights.largest():typed()
      local stored = weights.scaled_by(scale)
      local lost, clamped = weights.damage(stored)
      local quotient = largest / scale
      return {
        scale = scale,
        stored = stored,
        lost = lost,
        clamped = clamped,
        largest = largest,
        quotient = quotient,
        element = quotient:to "e2m1",
      }
    end,
    text = tr [[
      Divide all the weights by one **scale** before rounding, and multiply by it to read them.
      For example, {largest} ÷ {scale:power} = {quotient}, which FP4 stores as {element}. A result
      that is too large saturates at 6, and we say that it is **clamped**.

      Weights lost to zero: **{lost}**. Weights clamped: **{clamped}**.]],
    view = function(v)
      return pictures.bars { stored = v.stored, size = #v.stored }
    end,
    ask = lab.ask.goal {
      prompt = tr "Find the scale that loses no weight and clamps none.",
      reached = function(v)
        return v.lost == 0 and v.clamped == 0
      end,
      solution = { power = -6 },
      mistakes = {
        {
          when = function(v)
            return v.clamped > 0
          end,
          why = tr "Now the largest weights are clamped. Try a larger scale.",
        },
      },
      why = tr "The smallest weights still become zero. Try a smaller scale.",
      hints = {
        tr "<screen>Press tab, and then ↓,</screen><paper>Lower the scale</paper> until {largest} ÷ the scale is near 6.",
      },
    },
    explain = tr [[
      With a scale of {scale:power}, the stored weights have the right shape. A good scale puts
      the largest weight near the top of FP4's range, which leaves the most room for the small
      ones.]],
  },

  lab.step {
    name = "mxfp4",
    title = "MXFP4",
    values = function()
      local block = lab.block(weights.list(), "mxfp4")
      local each, scale_bits = weights.cost(block), lab.formats("e8m0").bits
      return {
        size = block.size,
        scale_bits = scale_bits,
        each = each,
        bare = FP4.bits,
        unshared = FP4.bits + scale_bits,
        saving = lab.exact(lab.formats("bf16").bits) / each,
      }
    end,
    text = tr [[
      You have just built **MXFP4** (MX stands for microscaling).
      A **block** of {size} FP4 values shares one scale, which is a
      power of two. The scale is stored as an **e8m0**, which is just {scale_bits} exponent bits.
      If only two values shared it, each would cost (2 × {bare} + {scale_bits}) ÷ 2 = 8 bits.]],
    view = function()
      return lab.view.block { values = weights.list(), scheme = "mxfp4" }
    end,
    ask = lab.ask.number {
      prompt = tr "With {size} in a block, how many bits does each weight cost?",
      answer = "each",
      mistakes = {
        bare = tr "That leaves out the scale, which has to be stored too.",
        unshared = tr "That gives each weight a scale of its own, but {size} of them share one.",
      },
      hints = { tr "A whole block takes {size} × {bare} + {scale_bits} bits." },
    },
    explain = tr [[
      Each weight costs {each} bits, so about {saving:2} times as many fit in memory as with bf16.
      The list shows each weight and what is stored for it. **MXFP8** is the same scheme, with
      e4m3 values in place of FP4.]],
  },

  lab.step {
    name = "an-outlier",
    title = tr "An outlier",
    values = function()
      local block = lab.block(weights.list(OUTLIER), "mxfp4")
      return {
        outlier = OUTLIER,
        block = block,
        others = #block - 1,
        lost = weights.damage(block),
        before = lab.block(weights.list(), "mxfp4")[1].scale,
        after = block[1].scale,
        limit = block[1].scale:exact() * FP4.min / 2,
      }
    end,
    text = tr [[
      Real networks have **outliers**, which are rare values that are far larger than the rest.
      MXFP4 chooses each scale so that the block's largest value lands near the top of FP4's
      range. For our block that gave {before:power}. Now we change one weight to {outlier}, and
      store the block again.]],
    view = function(v)
      return pictures.bars { outlier = OUTLIER, size = v.block.size }
    end,
    ask = lab.ask.choice {
      prompt = tr "What happens to the weights?",
      {
        tr "The outlier is clamped, and the others stay as they were",
        why = tr "The scale follows the largest value, so it changes.",
      },
      { tr "The outlier fits, and most of the others become zero", right = true },
      {
        tr "The outlier fits, and so do all the others",
        why = tr "FP4's largest value, 6, is only 12 times its smallest above zero.",
      },
    },
    explain = tr [[
      The scale rises from {before:power} to {after:power} to fit the outlier. Now every weight
      below {limit} is rounded to zero, which is {lost} of the other {others}. In a block, the
      error of one number depends on its neighbours.]],
    reveal = function(v)
      return pictures.bars { outlier = OUTLIER, stored = v.block, size = v.block.size }
    end,
  },

  lab.step {
    name = "smaller-blocks",
    title = tr "Smaller blocks",
    values = function()
      local block = lab.block(weights.list(OUTLIER), "nvfp4")
      local far = weights.damage(block, block.size + 1)
      local near = weights.damage(block) - far
      return { block = block, size = block.size, far = far, near = near, each = weights.cost(block) }
    end,
    text = tr [[
      NVIDIA's scheme **NVFP4** has smaller blocks, of {size} values. Each block's scale is an
      e4m3, so it need not be a power of two. It is chosen to turn the block's largest weight into
      about 6. (One more scale, in fp32, is shared by the whole
      array.)

      Our weights now make two blocks. The first holds the outlier, and {near} of its weights
      become zero. The second holds weights from 0.008 to 0.073.]],
    view = function(v)
      return pictures.bars { outlier = OUTLIER, size = v.size }
    end,
    ask = lab.ask.number {
      prompt = tr "How many weights in the second block become zero?",
      answer = "far",
      mistakes = {
        near = tr "That many are lost in the first block. The second has a scale of its own.",
        size = tr "The second block's scale follows its own largest weight, and not the outlier.",
      },
      hints = { tr "The scale turns 0.073 into about 6. What does it turn 0.008 into?" },
    },
    explain = tr [[
      The second block loses nothing, so the outlier harms only its own block. The price is that
      there are more scales to store, which makes {each} bits for each weight.]],
    reveal = function(v)
      return pictures.bars { outlier = OUTLIER, stored = v.block, size = v.size }
    end,
  },

  lab.step {
    name = "break-mxfp8",
    title = tr "Break MXFP8",
    inputs = { outlier = lab.number { OUTLIER, label = tr "outlier" } },
    values = function(v)
      local block = lab.block(weights.list(v.outlier), "mxfp8")
      local own = block[weights.OUTLIER_PLACE].value:is_zero() and 1 or 0
      return {
        others_lost = weights.damage(block) - own,
        before = OUTLIER,
        narrow = FP4.max:exact() / FP4.min,
        wide = E4M3.max:exact() / E4M3.min,
      }
    end,
    text = tr [[
      FP4's largest value is only {narrow} times its smallest above zero. For e4m3, which MXFP8
      uses, that factor is {wide:,}. So MXFP8 can stand a much larger outlier.]],
    view = function(v)
      return lab.view.block { values = weights.list(v.outlier), scheme = "mxfp8" }
    end,
    ask = lab.ask.goal {
      prompt = tr "Make the outlier larger, until another weight becomes zero.",
      reached = function(v)
        return v.others_lost > 0
      end,
      solution = { outlier = "3000" },
      mistakes = {
        {
          when = function(v)
            return not v.outlier:is_finite()
          end,
          why = tr "That makes the scale NaN, and the whole block with it. Type a finite fp32 number.",
        },
      },
      why = tr "None of the other weights is zero yet.",
      hints = {
        tr "<screen>Press tab, and try ten times as much each time.</screen><paper>Try ten times as much each time.</paper>",
      },
    },
    explain = tr [[
      An outlier of {outlier} makes MXFP8 lose {others_lost} of the other weights, where {before}
      was enough to ruin MXFP4.
      The more exponent bits each value has, the less an outlier harms its block.]],
  },

  lab.step {
    name = "a-format-that-tapers",
    title = tr "A format that tapers",
    values = function()
      local far = lab.float(1024, "hif8")
      return {
        one = lab.float(1, "hif8"),
        far = far,
        next = far:next(),
        max = lab.formats("hif8").max,
      }
    end,
    text = tr [[
      An **NPU** is a processor that is built for neural networks. For its NPUs, Huawei designed
      an eight-bit format called **HiFloat8**, or hif8, whose fields change in length. After the
      sign comes a *prefix*, which says how many exponent bits follow. The remaining bits are the
      fraction.

      For example, the number 1 has the exponent 0. The prefix 0001 says so, with no exponent bits
      at all, and that leaves three bits for the fraction.]],
    view = function(v)
      return lab.view.bits { v.one, brief = true }
    end,
    ask = lab.ask.choice {
      prompt = tr "The same eight bits reach {max:,}. What do large numbers give up?",
      {
        tr "Nothing, because a scale is stored elsewhere",
        why = tr "Each HiFloat8 value stands alone.",
      },
      { tr "Their sign bit", why = tr "The first bit is always the sign." },
      { tr "Some of their fraction bits", right = true },
    },
    explain = tr [[
      Large numbers need more exponent bits, so they keep fewer fraction bits. The same holds for
      very small ones. At {far} only one fraction bit is left, and the next float is {next}. A
      format whose precision shrinks toward both ends is called **tapered**.]],
    reveal = function()
      return pictures.precision_map()
    end,
  },

  lab.step {
    name = "where-tapering-loses",
    title = tr "Where tapering loses",
    inputs = { x = lab.number { "1.4", format = "fp64" } },
    text = tr [[
      All three formats have 256 patterns, and only put their values in different places. For
      example, near 1 HiFloat8 has three fraction bits, like e4m3, and e5m2 has two. HiFloat8
      sends a tie away from zero.]],
    view = function(v)
      local stored = lab.view.formats { v.x, formats = { "e4m3", "e5m2", "hif8" } }
      return lab.view.stack { pictures.precision_map(v.x:exponent()), stored, gap = 0 }
    end,
    ask = lab.ask.goal {
      prompt = tr "Type an x that HiFloat8 stores with a larger error than both others.",
      reached = function(v)
        local function miss(format)
          return (v.x:typed():to(format) - v.x:typed()):abs()
        end
        return miss "hif8" > miss "e4m3" and miss "hif8" > miss "e5m2"
      end,
      solution = { x = "320" },
      why = tr "For that x, e4m3 or e5m2 is at least as far off as hif8.",
      hints = {
        tr "Find a size at which hif8 has fewer fraction bits than both others.",
        tr "Try a few numbers between 2⁸ = 256 and 448.",
      },
    },
    explain = tr [[
      At {x}, HiFloat8 has the largest error of the three. No format is best everywhere, so the
      right choice depends on the sizes of your numbers.]],
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    text = {
      tr [[
        Storing values in so few bits is called **quantising** them. Always measure the error on
        your own data, and count the values that became zero. Here is that report for the 31 weights
        beside our outlier, with the bits that each weight costs.]],
      tr [[
        Weights usually form a matrix, which is a table of numbers. Suppose that one program cuts a
        matrix into MXFP4 blocks along its rows, and another cuts it down its columns.]],
    },
    view = function(v)
      return v.stage == 1 and pictures.errors_by_scheme() or pictures.row_and_column()
    end,
    ask = lab.ask.choice {
      prompt = tr "When can the two programs store different values for a weight?",
      { tr "When the weight's two blocks have different scales", right = true },
      {
        tr "Never, because only the order is different",
        why = tr "A weight's scale depends on the other values in its block.",
      },
      {
        tr "Only when one of them has to clamp the weight",
        why = tr "Another scale also changes which weights are rounded to zero.",
      },
    },
    explain = tr [[
      A weight with other neighbours may get another scale, and with it another value. Quantise
      only once, from the original values, with the blocks in the direction that will be used.
      Regrouping a matrix that is already quantised rounds its values a second time.]],
    reveal = pictures.two_neighbourhoods,
  },

  recap = {
    tr "Four bits are enough for a weight when a block of similar weights shares one scale.",
    tr "The largest value in a block sets its scale, so one outlier can turn its neighbours into zeros.",
    tr "Smaller blocks, or more exponent bits in each value, limit that harm but take more memory.",
    tr "A tapered format keeps more fraction bits near 1, and fewer for very large and very small numbers.",
  },
  terms = {
    [tr "weight"] = tr "One of the numbers that a neural network learns. It is also called a parameter.",
    [tr "scale"] = tr "A factor that is stored once for many values. Each of them is multiplied by it when it is read.",
    [tr "block (of values)"] = tr "The values that share one scale.",
    [tr "clamp"] = tr "To cut a value down to the largest that can be stored. It is also called clipping, or saturating.",
    [tr "outlier"] = tr "A value that is far larger than those around it.",
    [tr "quantise"] = tr "To store values in very few bits, usually with a shared scale. It is also spelt quantize.",
    MX = tr "Microscaling: blocks of 32 small floats that share a power of two. MXFP4 and MXFP8 are examples.",
    e8m0 = tr "The format of an MX scale: 8 exponent bits, with no sign and no fraction.",
    NVFP4 = tr "Blocks of 16 FP4 values that share an e4m3 scale, with one more fp32 scale for the whole array.",
    NPU = tr "Neural processing unit: a processor that is built for neural networks.",
    HiFloat8 = tr "A tapered format of eight bits, designed for Huawei's Ascend NPUs. It is also called hif8.",
    [tr "tapered"] = tr "Having more fraction bits for numbers near 1 than for those far from it.",
  },
  sources = {
    tr "NVIDIA, *Transformer Engine*, MXFP8. https://nvidia.github.io/TransformerEngine/features/low_precision_training/mxfp8/mxfp8.html",
    tr "NVIDIA, *cuTile*, Inference with NVFP4/MXFP8. https://nvlabs.github.io/cutile-rs/main/tutorials/11-nvfp4-inference.html",
    tr "Luo and others, *Ascend HiFloat8 Format for Deep Learning*, arXiv:2409.16626, abstract. https://www.researchtrend.ai/papers/2409.16626",
  },
}
