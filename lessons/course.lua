local lab = require "fplab"

local tr = lab.translate

return lab.course {
  title = tr "Why floats differ, and how a GPU computes them",
  lab.part { title = tr "Start here", numbered = false, "tour" },
  lab.part {
    title = tr "Numbers",
    "bits",
    "five-bit-float",
    "rounding",
    "ml-formats",
    "shared-scales",
  },
  lab.part {
    title = tr "Arithmetic",
    "addition",
    "absorption",
    "cancellation",
    "order",
    "long-sum",
    "better-sums",
    "fma",
  },
  lab.part {
    title = tr "The GPU",
    "parallel-machines",
    "first-kernel",
    "grids",
    "reductions",
    "softmax-formula",
    "gpu-softmax",
    "warp-pitfall",
    "masks",
    "memory-limit",
  },
  lab.part { title = tr "Why machines disagree", "tensor-cores", "disagreement" },
  lab.part {
    title = tr "Write your own kernels",
    "first-programs",
    "two-dimensions",
    "sharing",
    "histograms-and-scans",
    "products",
    "accurate-kernels",
    "own-softmax",
  },
}
