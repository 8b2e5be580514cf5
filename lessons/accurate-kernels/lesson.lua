local c_code = require "lib.c_code"
local lab = require "fplab"
local pictures = require "accurate-kernels.pictures"
local runs = require "accurate-kernels.runs"
local sources = require "lib.sources"

local tr = lab.translate

return lab.lesson {
  title = tr "Accurate kernels",
  goal = tr "Use what you know about floats in five kernels of your own.",
  minutes = 90,

  lab.step {
    name = "keep-one-order",
    title = tr "Keep one order",
    text = {
      tr [[
        A traveller goes back and forth along a road, and we add up the distances between the stops.
        Each of eight blocks adds its own share with a tree, and then calls `atomicAdd`. The blocks
        finish in another order in each run, so the last bits of the total can change.]],
      tr [[
        To keep one order, let each block write its **partial sum** into its own element of an
        array. A second launch then adds that array with one more tree. The blocks still finish in
        any order, but that no longer decides which numbers are added to which.]],
    },
    view = function(v)
      return pictures.orders(v.stage == 2)
    end,
  },

  lab.step {
    name = "scratch-and-two-launches",
    title = tr "Scratch, and two launches",
    text = {
      tr [[
        Here are the two kernels. `share_of` adds the block's share of the distances, and
        `block_sum` adds one value from each thread. `finish` is launched as a single block, which
        needs a thread for each partial sum.]],
      tr [[
        The host allocates `parts` as scratch memory, just as it did for the scan. The
        second launch starts only when the first has ended, so it finds every part written. No
        call is needed between them.]],
    },
    view = function(v)
      return v.stage == 1
          and lab.view.code {
            lab.source "journey.cu",
            from = "void measure",
            marks = { "parts[blockIdx.x]", "parts[t]" },
          }
        or c_code {
          "float *parts;",
          "cudaMalloc(&parts, blocks * sizeof(float));",
          "measure<<<blocks, 256>>>(x, parts, n);",
          "finish<<<1, 256>>>(parts, total, blocks);",
          "cudaFree(parts);",
        }
    end,
    ask = lab.ask.choice {
      prompt = tr "Which of these can still change the bits of the total?",
      {
        tr "Running it again",
        why = tr "Each part has its own place, so every run makes the same additions.",
      },
      { tr "Using another number of blocks", right = true },
      {
        tr "Another program using the GPU at the same time",
        why = tr "That changes when the blocks run, but not what each of them adds.",
      },
    },
    explain = tr [[
      Another number of blocks groups the terms differently, so the last bits can differ. If
      you want the same bits on another GPU too, work out the launch from `n` alone, and not from
      the size of the GPU.]],
    reveal = pictures.block_counts,
  },

  lab.step {
    name = "same-bits",
    title = tr "Problem: the same bits",
    text = tr "This sum must be deterministic: it must give the same bits in every run.",
    ask = lab.ask.kernel {
      problem = "same-bits",
      hints = {
        tr "Do not use `atomicAdd` on floats, in global or in shared memory. Trees and shuffles have a fixed order.",
        tr "Let each block write its sum to `sums[blockIdx.x]`. With a grid-stride loop, 128 blocks are enough for any `n`.",
        tr "Launch one kernel twice: with many blocks from `x` into scratch memory, and then with one block from there into `total`.",
      },
    },
    explain = tr "The price of a deterministic sum is a little scratch memory and a second launch. In return, a test can compare its bits.",
  },

  lab.step {
    name = "compensate-the-long-loop",
    title = tr "Compensate the long loop",
    values = function()
      return { tick = runs.TICK, ticks = runs.TICKS }
    end,
    text = {
      tr [[
        A clock adds a tick of {tick} seconds, again and again. Kahan's sum, which is also called a
        **compensated sum**, works in a kernel just as it does in C. Each thread has its own
        `lost`. Keep the brackets as they are: on paper `lost` is always 0, and only the rounding
        makes it useful.]],
      tr [[
        After {ticks:,} ticks the plain clock has drifted, and the compensated one has not. The
        errors pile up where a term passes through many additions. Now suppose that a warp adds
        32,000 values. Each lane adds 1,000 in a loop, and five rounds of shuffles add the lanes'
        sums.]],
    },
    view = function(v)
      return v.stage == 1
          and lab.view.code {
            lab.source "clock.cu",
            from = "void compensated",
            marks = { "lost = step" },
          }
        or pictures.clocks()
    end,
    ask = lab.ask.choice {
      prompt = tr "Where does compensation help most?",
      { tr "In each lane's loop", right = true },
      {
        tr "In the shuffles",
        why = tr "A term meets only five roundings there, and up to 1,000 in the loop.",
      },
      {
        tr "Equally in both",
        why = tr "Count the additions that one term passes through in each of them.",
      },
    },
    explain = tr [[
      Compensation helps most in the loop. It cuts up to 1,000 roundings down to about two, and
      the shuffles add only five more. A float sum could simply use a double accumulator instead,
      but for a sum of doubles a GPU has no wider type.]],
  },

  lab.step {
    name = "compensated-sum",
    title = tr "Problem: a compensated sum",
    text = tr "These values are doubles already. The launch is given, so write only the kernel.",
    ask = lab.ask.kernel {
      problem = "compensated-sum",
      hints = {
        tr "The block is one warp, and `blockIdx.x` is its row. Write the plain sum first, and see which case it fails.",
        tr "Every variable must be a `double`. Shuffles work on doubles too.",
        tr "Each lane runs the clock's loop over every 32nd value, with that value in place of `tick`. Shuffles add the 32 sums, and lane 0 writes the total.",
      },
    },
    explain = tr "The error no longer grows with the length of the row. It is small beside the terms, but it can still be large beside a total in which they cancel.",
  },

  lab.step {
    name = "halves-in-a-kernel",
    title = tr "Halves in a kernel",
    values = function()
      local largest = lab.formats("fp16").max
      return { largest = largest:exact(), side = assert(largest:exact():sqrt():floor()) + 1 }
    end,
    text = {
      tr [[
        In CUDA, an fp16 number has the type **`half`**, from `cuda_fp16.h`. It takes two bytes, so
        an array of halves is read in half the time. `__half2float` turns one into a float, and
        that is always exact. This kernel works out the areas of rectangles in two ways.]],
      tr [[
        A product of two halves is rounded to a half. So converting late can lose digits, overflow
        above {largest:,}, or underflow. Converting early loses nothing, because the product always
        fits in a float.]],
    },
    view = function(v)
      local marks = {
        { find = "late[i] =", note = tr "in fp16" },
        { find = "early[i] =", note = tr "in fp32" },
      }
      return v.stage == 1
          and lab.view.code { lab.source "areas.cu", from = "#include", marks = marks }
        or pictures.areas()
    end,
    ask = lab.ask.number {
      prompt = tr "What is the smallest whole number whose square overflows a half?",
      answer = "side",
      hints = { tr "{largest:,} is a little below 2¹⁶." },
    },
    explain = tr [[
      The square of {side} already overflows, although {side} is an ordinary value. So use halves
      to store numbers, and turn each into a float as soon as you have read it.]],
  },

  lab.step {
    name = "half-squares",
    title = tr "Problem: halves in, a float out",
    text = tr "The sum of squares is the first step in finding the length of a vector.",
    ask = lab.ask.kernel {
      problem = "half-squares",
      hints = {
        tr "The shape is that of the last problem: a loop in each lane, and then shuffles.",
        tr "Call `__half2float` on each value before you square it. The accumulator is a float, and it needs no compensation.",
      },
    },
    explain = tr "This is mixed precision, as in a tensor core: narrow numbers in memory, and wide ones in registers.",
  },

  lab.step {
    name = "a-large-mean",
    title = tr "A large mean",
    inputs = { mean = lab.integer { 1, min = 1, max = 100000, times = 10, label = tr "mean" } },
    values = function(v)
      return { variances = runs.variances(v.mean) }
    end,
    text = {
      tr [[
        A network often shifts and scales a row so that its mean is 0 and its variance is 1. That
        is called **layer norm**. It needs the variance, which is the mean of the squared distances
        from the mean. For 1 and 5, the mean is 3 and the variance is 4.

        This block finds it in two ways. The shortcut's two sums could share one pass over the
        data. The other way must wait for the mean, so it takes two passes.]],
      tr [[
        On paper, the two ways agree. Here they run on 256 values whose variance is about 1.]],
    },
    view = function(v)
      local marks = { "float shortcut", "float two_pass" }
      return v.stage == 1
          and lab.view.code {
            lab.source "variance.cu",
            from = "float value",
            to = "float two_pass",
            marks = marks,
          }
        or pictures.variances(v.variances)
    end,
    ask = lab.ask.goal {
      prompt = tr "Raise the mean, until the shortcut's error is over 50%.",
      reached = function(v)
        return v.variances.shortcut:relative_error(v.variances.truth):abs() > "0.5"
      end,
      solution = { mean = "10000" },
      why = tr "The error of the shortcut is not over 50% with that mean.",
      hints = { tr "Try a mean that is ten times as large, and then ten times as large again." },
    },
    explain = tr [[
      With a mean of {mean:,}, the shortcut subtracts two large numbers that were already rounded,
      and the variance is lost in that cancellation. Two passes subtract first, while the values
      still have their digits.]],
  },

  lab.step {
    name = "layer-norm",
    title = tr "Problem: layer norm",
    text = tr "The small number 1e-5 keeps a row of equal values from dividing 0 by 0.",
    ask = lab.ask.kernel {
      problem = "layer-norm",
      hints = {
        tr "There are three loops over the row: for the mean, for the variance, and for the results.",
        tr "Write a `__device__` function that adds one value from each thread, and returns the sum to all of them. Call it after each of the first two loops.",
        tr "The second call uses the same shared array. Put a barrier before it is written again, so that every thread has read the first sum.",
      },
    },
    explain = tr "A real layer norm also multiplies each result by a learnt weight, and adds another. That fits in your last loop.",
  },

  lab.step {
    name = "four-bits-for-each-lane",
    title = tr "Four bits for each lane",
    values = function()
      local x = { 50, 9, 21, 30.5, 13, 39 }
      local e, bytes = runs.four_bits(x)
      local edge = lab.float(1024):previous()
      local exponent, by_logarithm = runs.exponents(edge)
      local byte = bytes[#x // 2]
      return {
        x = x,
        e = e,
        bytes = bytes,
        byte = byte,
        low = byte % 16,
        high = byte // 16,
        swapped = byte // 16 + byte % 16 * 16,
        edge = edge,
        exponent = exponent,
        by_logarithm = by_logarithm,
      }
    end,
    text = {
      tr [[
        This warp quantises 32 positive values to whole numbers from 0 to 15, which share a scale
        2^`e`. `warp_max` gives every lane the largest value, and `ilogbf` gives that value's
        exponent. For 50 it is 5, so `e` is 2, and 50 ÷ 2² is below 16.

        Do not use `floorf(log2f(x))` for this. A logarithm is rounded, so for {edge:9} that gives
        {by_logarithm}, although the exponent is {exponent}.]],
      tr [[
        `ldexpf(x, -e)` divides by the scale, and `rintf` rounds to a whole number, which is the
        **code** that we store.

        Two codes fit in a byte, but a thread cannot write half a byte. So each even lane fetches
        its neighbour's code with a shuffle, and writes both. This is called **packing**.]],
      tr [[
        Here are the first lanes, with the scale 4. The even lane's code goes into the low four
        bits. So the codes 12 and 2 make the byte 12 + 16 × 2 = 44.]],
    },
    view = function(v)
      local marks = ({ { "ilogbf" }, { "ldexpf", "16 * next" } })[v.stage]
      return marks
          and lab.view.code {
            lab.source "four_bits.cu",
            from = "void shrink",
            to = "*exponent = e",
            marks = marks,
          }
        or pictures.packing(v)
    end,
    ask = lab.ask.number {
      prompt = tr "Which byte does lane 4 write?",
      answer = "byte",
      mistakes = {
        swapped = tr "The even lane's own code goes into the low bits, so it is not multiplied.",
      },
      hints = { tr "Multiply the code of lane 5 by 16, and add that of lane 4." },
    },
    explain = tr "Lane 4 writes {low} + 16 × {high} = {byte}. The odd lanes write nothing, but they must still take part in the shuffle.",
  },

  lab.step {
    name = "the-codes-of-fp4",
    title = tr "The codes of FP4",
    values = function()
      local x = lab.float("-2.5", "e2m1")
      return {
        size = x:abs(),
        code = x:bits(),
        unsigned = x:abs():bits(),
        above = x:previous():bits(),
      }
    end,
    text = tr [[
      MXFP4 is made in the same way, but its codes are FP4 numbers. Three bits pick one of these
      sizes, and a negative number has 8 added for its sign bit. The gaps are uneven, so `rintf`
      cannot round to them. Compare with the ties instead, which lie halfway between the sizes.

      For example, 1.3 is above the tie at 1.25 and below the next, so its code is 3. A value that
      is exactly a tie goes to the even code: 0.75 gets 2, and so does 1.25.]],
    view = pictures.codes,
    ask = lab.ask.number {
      prompt = tr "What is the code of −2.5?",
      answer = "code",
      mistakes = {
        unsigned = tr "That is the code of 2.5. Add 8 for the sign.",
        above = tr "2.5 is a tie, so it goes to the even code.",
      },
      hints = { tr "2.5 lies halfway between the sizes of two codes. Which of them is even?" },
    },
    explain = tr [[
      The code is {code}. The tie at 2.5 goes to the size {size}, whose code is {unsigned}, and the
      sign adds 8. MXFP4's scale puts the largest size at 4 or more, and below 8. Anything above 6
      is clamped, and gets the code 7.]],
  },

  lab.step {
    name = "mxfp4",
    title = tr "Problem: quantise to MXFP4",
    text = tr "This time there is no tolerance, because the format decides every bit.",
    ask = lab.ask.kernel {
      problem = "mxfp4",
      hints = {
        tr "Each lane takes one value. Find the largest `fabsf` with `__shfl_xor_sync`, which leaves it in every lane.",
        tr "`e` is `ilogbf(largest) - 2`, but never below -127. Test for a largest of 0 first, because 0 has no exponent.",
        tr "The code counts the ties below the size. Use `>=` for a tie below an even code, and `>` for the others.",
        tr "Add 8 for a negative value, and pack as the example did. Only one lane writes the scale.",
      },
    },
    explain = tr "Your kernel stores 128 bytes of floats in 17. CUDA's header `cuda_fp4.h` has functions that round and pack such codes.",
  },

  recap = {
    tr "A sum is deterministic if each block writes its own partial sum, and a second launch adds those in a fixed order.",
    tr "Compensation belongs in each thread's long loop, because a tree adds only a few roundings.",
    tr "Store numbers as halves, but turn them into floats before you multiply or add.",
    tr "For a variance, subtract the mean before you square.",
    tr "To quantise a group, find its exponent exactly, round each value to a code, and let one lane write each byte.",
  },
  terms = {
    [tr "partial sum"] = tr "The sum of some of the terms, such as those that one block takes.",
    [tr "compensated sum"] = tr "A sum that works out what each addition lost, and adds it back. Kahan's sum is the best known.",
    half = tr "CUDA's type for an fp16 number. It is also spelt `__half`.",
    [tr "layer norm"] = tr "Subtracting a row's mean from its values, and dividing them by the square root of its variance. Its full name is layer normalisation.",
    [tr "code"] = tr "The few bits that are stored for a quantised value, read as a whole number.",
    [tr "packing"] = tr "Storing several small codes in one byte or word.",
  },
  sources = {
    sources.CUDA_FLOATS,
    tr "MindSpore, *mindspore.ops.layer_norm*, for the formula. https://mindspore.cn/docs/en/master/api_python/ops/mindspore.ops.layer_norm.html",
    tr "*OCP MX Scaling Formats*, a review of the specification. https://fprox.substack.com/p/ocp-mx-scaling-formats",
  },
}
