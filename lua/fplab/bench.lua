-- The softmax benchmark, for lessons.
local job = require "fplab.job"
local new_view = require("fplab.views.view").new
local schema = require "fplab.schema"
local shape = require "fplab.shape"

---@class fplab.Benches
local benches = {}

---@class fplab.BenchResult
---@field kernel string
---@field correct? boolean against fp64, before any timing; a wrong kernel is not timed
---@field drifts? boolean a serial sum that is not correct only because it is long
---@field max_rel_error? number
---@field time_us? number on a GPU, and for "cpu"
---@field gb_per_s? number one read and one write of the data, over that time
---@field end_to_end_us? number by the host's clock, with both transfers from pageable memory
---@field counts? table<string, integer> on the simulator
---@field skipped? string why it cannot take this shape
---@field pending? boolean

---@class fplab.BenchReport
---@field device "gpu"|"sim"
---@field label string
---@field rows integer
---@field n integer the simulator is given less than was asked for
---@field sms? integer on a GPU
---@field results fplab.BenchResult[]
---@field recorded? fplab.BenchReport with the simulator: a GPU's report for the shape asked for

---@class fplab.Bench
---@field report fplab.BenchReport
---@field view fplab.View the bars
---@field results table<string, fplab.BenchResult> what ran here, by kernel
---@field timed table<string, fplab.BenchResult> a GPU's results, live or recorded; may be empty

---@class fplab.BenchOptions
---@field kernels? string[] rungs of the ladder, and "cpu"; the default is all
---@field rows? integer
---@field n? integer
---@field device? "auto"|"gpu"|"sim"
---@field mark? string the kernel whose bar stands out
---@field times_only? boolean leave out the simulator's counts, where there are recorded times
---@field run? integer change it to measure again

---@param report? fplab.BenchReport
---@return table<string, fplab.BenchResult>
local function by_kernel(report)
  local results = {}
  for _, result in ipairs(report and report.results or {}) do
    results[result.kernel] = result
  end
  return results
end

---Measures softmax kernels against a plain copy, one by one, filling in their bars meanwhile.
---@param options? fplab.BenchOptions
---@return fplab.Bench
function benches.bench(options)
  options = schema.check("lab.bench", options or {}, {
    kernels = "table?",
    rows = "integer?",
    n = "integer?",
    device = "string?",
    mark = "string?",
    times_only = "boolean?",
    run = "integer?",
  })
  -- A job's result is kept for other pages, so it is copied before it is filled in.
  local report = shape.merged(job.run {
    job = "bench-report",
    kernels = options.kernels,
    rows = options.rows,
    n = options.n,
    device = options.device,
  })
  report.results = shape.merged(report.results)
  local times_only = options.times_only and report.recorded ~= nil
  local view = new_view("bench", { report = report, mark = options.mark, times_only = times_only })
  job.meanwhile(view)
  for index, pending in ipairs(report.results) do
    report.results[index] = times_only and { kernel = pending.kernel }
      or job.run {
        job = "bench",
        kernel = pending.kernel,
        rows = report.rows,
        n = report.n,
        device = report.device,
        run = options.run,
      }
  end
  local timed = by_kernel(report.device == "gpu" and report or report.recorded)
  return { report = report, view = view, results = by_kernel(report), timed = timed }
end

---@class fplab.SweepPoint
---@field rows integer
---@field n integer
---@field method string the kernel that `fast` chose
---@field max_rel_error number
---@field copy_us number
---@field time_us number
---@field peers {name: string, time_us: number}[] other libraries

---@class fplab.Sweep
---@field label string the GPU that it was recorded on
---@field points fplab.SweepPoint[]
---@field view fplab.View

---The times of `fast` on many shapes. They are always the recorded ones, since measuring them
---takes a minute.
---@return fplab.Sweep
function benches.bench_sweep()
  local sweep = job.run { job = "bench-sweep", device = "sim" }
  return { label = sweep.label, points = sweep.points, view = new_view("sweep", { sweep = sweep }) }
end

return benches
