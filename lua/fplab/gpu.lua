-- Running kernels from a lesson. docs/author/kernels.md has examples. The codecs in
-- kernels/worker check the fields, when `job.run` first meets a call.
local job = require "fplab.job"
local schema = require "fplab.schema"
local shape = require "fplab.shape"
local tr = require("fplab.language").translate

---@class fplab.Kernels
local gpu = {}

---One of these:
---* The name of a course kernel, under kernels/cuda or beside a built-in lesson, such as "tree" or
---  "experiments/fma". It needs no compiler.
---* A .cu file in the lesson's folder, which is compiled once.
---* A .ptx file there, made by `nvcc -ptx -lineinfo -arch=compute_75`. It needs no compiler, and a
---  .cu file of the same name is shown as its source.
---* `v.kernel`, in a step with `ask.kernel`.
---
---A name may end with an entry, as in "fma:fused".
---@alias fplab.Kernel string|{ file: string, own_copy?: boolean, revision?: any, text?: string }|{ problem: string, part: string }

---@alias fplab.ElementType "f32"|"f64"|"f16"|"bf16"|"i8"|"u8"|"i16"|"u16"|"i32"|"u32"|"i64"|"u64"

---"tenths" draws from 0, 0.1, … 9.9, and "eighths" from the eighths between −4 and 4 but not 0.
---"poison" is a NaN, for floats. Fills work in fp64, and each value is then rounded to the type.
---@alias fplab.Fill "constant"|"range"|"uniform"|"normal"|"tenths"|"eighths"|"poison"

---@class fplab.Argument

---@class fplab.Located
---@field device "gpu"|"sim"
---@field label string the GPU's name, or "simulator"
---@field notice? string why a GPU that is there was not used

---@class fplab.Finding
---@field kind string such as "race"; docs/contributor/simulator.md lists the kinds
---@field message string
---@field lines integer[] of the source
---@field threads { block: integer, thread: integer }[]

---A kernel that goes wrong gives a result with findings. A call that cannot run at all, such as one
---whose file does not compile, replaces the picture with its message, unless `pcall` catches it.
---@class fplab.Run: fplab.Located
---@field kernel string
---@field source? string
---@field schedule "independent"|"lockstep"
---False if a fault, a deadlock or the budget stopped it. After a GPU's fault, the buffers read as
---they began.
---@field finished boolean
---A GPU gives only the kinds "fault", and "out-of-bounds" for a write just past a buffer.
---@field findings fplab.Finding[]
---@field races? fplab.Finding[] the findings that are races; absent where races were not looked for
---@field time_us? number on a GPU only: the fastest run, by CUDA events
---@field counts? table<string, integer> on the simulator only: those of one run
---@field output? string what the kernel printed, on the simulator
---@field trace? table for lab.view.lanes

---Which warp the simulator records, and from where. An empty table records the first warp.
---@class fplab.TraceRequest
---@field block? integer the block's linear index, from 0
---@field warp? integer within that block, from 0
---@field moves? integer how many to record; 600 unless given
---@field start_line? integer recording starts when the warp reaches this source line
---@field by_instruction? boolean a move is one PTX instruction, and not one line
---@field script? integer[] a mask of lanes for each move, in place of the scheduler's choices
---@field finish? boolean after the script, run to the end and do not pause

---@class fplab.Placement
---@field kernel fplab.Kernel
---Which __global__ function, where the file has several. A C++ name is given as it is written, as
---in "ns::sum<256>".
---@field entry? string
---@field grid? integer|integer[] a number, or a list of up to three; in lab.launch, 1 unless given
---@field block? integer|integer[] the threads of a block, given as `grid` is
---@field shared? integer bytes of dynamic shared memory
---@field device? "auto"|"gpu"|"sim" "auto" unless given; "gpu" fails where there is none
---The default, "independent", is Volta's rules. "lockstep" is Pascal's, on either device.
---@field schedule? "independent"|"lockstep"
---@field seed? integer picks the simulator's order of threads; 1 unless given
---The instructions that the simulator may run, in all. The default is 200,000,000, and for a
---softmax it follows the size.
---@field budget? integer
---The seconds that the kernel may run, for each slice and each repeat. Without it, a run is stopped
---after 60 s with no progress.
---@field timeout? number
---@field trace? fplab.TraceRequest records one warp on the simulator, for lab.view.lanes
---With false, the compiler fuses no product with a sum. For this, `ftz` and `fast_math`, a
---course kernel has the variants that its source lists, and any other needs a compiler.
---@field fmad? boolean
---@field ftz? boolean true treats subnormal floats as zero
---@field fast_math? boolean true is nvcc's --use_fast_math
---@field run? any results are remembered by the call's fields, so change this to run again

-- The fill that each of these fields belongs to.
local FILL_OF = {
  value = "constant",
  start = "range",
  step = "range",
  low = "uniform",
  high = "uniform",
  mean = "normal",
  deviation = "normal",
}

---@param what string how the author wrote the call
---@param given any
---@param more table
---@return table fields a copy, so that the author's own table is left as it was
local function with(what, given, more)
  if type(given) ~= "table" then
    error(tr("{what} takes a table, not {type}", { what = what, type = schema.type_of(given) }), 0)
  end
  local fields = shape.merged(given, more)
  local kernel = fields.kernel --[[@as any]]
  if type(kernel) == "table" and kernel.problem then
    local about = gpu.about(kernel.problem)
    fields.kernel = kernel.part:find "%." and about.starter.path:gsub("[^/]*$", "") .. kernel.part
      or (about[kernel.part] or about.starter).path
  end
  return fields
end

---Every float is exactly a Lua number, which is far cheaper to send.
---@param value any
---@return any
local function plain(value)
  return type(value) == "userdata" and schema.type_of(value) == "float" and value:tonumber()
    or value
end

---@class fplab.BufferFields
---@field [integer] number|userdata the first values
---@field values? (number|userdata)[] the same, as a list
---@field name? string a named buffer comes back in the result
---@field type? fplab.ElementType "f32" unless given
---@field count? integer its length; the fill makes up what the listed values leave
---@field keep? integer how many values come back; 4,096 unless given
---@field fill? fplab.Fill what follows the listed values; the fields below also choose it
---@field value? number|userdata of a "constant" fill; 0 unless given
---@field start? number of a "range"; 0 unless given
---@field step? number of a "range"; 1 unless given
---@field low? number of a "uniform" fill; 0 unless given
---@field high? number of a "uniform" fill; 1 unless given, and integers include both ends
---@field mean? number of a "normal" fill
---@field deviation? number of a "normal" fill
---@field seed? integer of a random fill, which is the same on both devices; 1 unless given

---An array for a kernel, from a list or a generator.
---@param given fplab.BufferFields
---@return fplab.Argument
function gpu.buffer(given)
  local buffer, items = {}, {}
  for name, value in pairs(with("lab.buffer", given, { buffer = true })) do
    local into = math.type(name) and items or buffer
    into[name] = value
  end
  if next(items) and buffer.values then
    error(tr "lab.buffer takes its values as items or as `values`, not both", 0)
  end
  buffer.values = shape.map("lab.buffer", buffer.values or items, plain)
  for _, field in ipairs(schema.sorted_names(FILL_OF)) do
    buffer.fill = buffer.fill or buffer[field] and FILL_OF[field]
    if buffer[field] and buffer.fill ~= FILL_OF[field] then
      local values = { field = field, fill = tostring(buffer.fill) }
      schema.fail(tr "lab.buffer: `{field}` does not go with the fill `{fill}`", values)
    end
  end
  return buffer
end

---An array for a kernel to write. It starts poisoned, so a value left unwritten shows.
---@param given { name: string, count: integer, type?: fplab.ElementType, keep?: integer }
---@return fplab.Argument
function gpu.output(given)
  local output = with("lab.output", given, { fill = "poison" })
  if not (output.name and output.count) then
    error(tr "lab.output needs `name` and `count`", 0)
  end
  return gpu.buffer(output)
end

---A number of a stated type. A bare number takes its parameter's type, so only halves need this.
---@param element fplab.ElementType
---@param value number|userdata
---@return fplab.Argument
function gpu.scalar(element, value)
  return { type = element, value = value }
end

---Stands for the number of the slice, from 0, in a launch with `slices`.
---@return fplab.Argument
function gpu.slice()
  return { slice = true }
end

---@class fplab.LaterLaunch
---@field entry? string
---@field grid? integer|integer[]
---@field block? integer|integer[]
---@field shared? integer
---@field cooperative? boolean
---@field args? (number|userdata|string|fplab.Argument)[]

---@class fplab.LaunchFields: fplab.Placement
---One for each parameter. A number takes the parameter's own type, and a string names an earlier
---buffer.
---@field args? (number|userdata|string|fplab.Argument)[]
---@field cooperative? boolean allows a barrier across the grid
---@field repeats? integer runs it this often from the same start, and counts the different results
---@field watch? string the buffer that `repeats` compares; the last named one, unless given
---@field slices? integer launches it this often on the same buffers, with progress; see lab.slice
---@field after? fplab.LaterLaunch[] launches that follow, once, on the same buffers

---A buffer after the launch. All but `values` describe the whole of it.
---@class fplab.Summary
---@field values number[] the first `keep`
---@field count integer
---@field sum number in fp64
---@field min number
---@field max number
---@field nan integer how many are NaN
---@field unwritten integer how many are still poison
---@field digest string equal for equal bits

---@class fplab.Launched: fplab.Run
---@field buffers table<string, fplab.Summary> those that have a name
---@field distinct integer how many different results the repeats gave
---@field outcomes { value: number, count: integer }[] each result's first value, and how often it came

---Runs a kernel, on the GPU or the simulator.
---@param given fplab.LaunchFields
---@return fplab.Launched
function gpu.launch(given)
  return job.run(with("lab.launch", given, { job = "launch" }))
end

---@class fplab.ProblemFile
---@field path string which can be given as a `kernel`
---@field source string
---@field runs boolean whether this machine can judge it

---@class fplab.About
---@field title string
---@field statement string Markdown
---@field signature string
---@field first_text string the starter, under its statement
---@field starter fplab.ProblemFile
---@field solution? fplab.ProblemFile
---@field goals { name: string, text: string }[]
---@field warning? string for its author

---What a problem asks: one of the lesson's course, or else a built-in one.
---@param problem string
---@return fplab.About
function gpu.about(problem)
  return job.run { job = "problem", problem = problem }
end

---@class fplab.JudgeFields
---@field problem string
---@field kernel fplab.Kernel
---@field device? "auto"|"gpu"|"sim"
---@field seed? integer
---@field lanes? boolean if it fails, trace a warp, for lab.view.lanes

---@class fplab.Ruling: fplab.Run
---@field verdict "passed"|"failed"|"undecided"
---@field passed boolean the values are right and accurate, and nothing was found
---@field correct boolean the values alone
---@field reason? string why it did not pass
---@field hint? string a likely cure, where one is known
---@field marks { name: string, met: boolean?, text: string? }[] `met` is absent where it was not judged
---@field goals { name: string, met: boolean?, measured: number?, limit: number?, text: string? }[]
---@field traceable? boolean
---@field job? table what was asked of the worker

---Judges a kernel on a problem.
---@param given fplab.JudgeFields
---@return fplab.Ruling
function gpu.judge(given)
  local asked = with("lab.judge", given, { job = "judge" })
  return shape.merged(job.run(asked), { job = asked })
end

---`grid`, `block` and `shared` apply to your own kernel, and to built-in ones that use one block a
---row. By default the kernel gets its own launch.
---@class fplab.SoftmaxFields: fplab.Placement
---@field n? integer a row's length; the default is that of `fplab softmax`
---@field rows? integer
---A list or a lab.buffer, whose `count` may be left to `rows` and `n`. The default is drawn from
---0, 0.1, … 9.9.
---@field input? (number|userdata)[]|fplab.Argument
---Also tries the judge's own inputs. It is true unless a built-in kernel is given an `input`.
---@field varied? boolean
---@field compare? boolean also run the fp32 loop on the CPU, and time the copies
---@field keep? integer how many values of the first row come back; 64 unless given

---Errors are measured against fp64. `races` is there on a GPU too, from a small run on the
---simulator.
---@class fplab.Judged: fplab.Ruling
---@field rows integer
---@field n integer
---@field max_rel_error number on the input asked for, or on the first that failed
---@field max_abs_error number
---@field tolerance number the relative error allowed at a row's maximum
---@field wrong integer how many values are wrong
---@field wrong_rows integer how many rows have a wrong value
---@field undefined_rows integer how many rows have no softmax
---@field inputs number[] the start of the first row's inputs
---@field values number[] the start of the first row's outputs
---@field expected number[] the reference for `values`
---@field sum number of the first row's outputs
---@field largest number the largest true output
---@field race_check? { rows: integer, n: integer } the shape that was checked for races
---@field unchecked? string why races were not looked for
---With `compare`, what the fp32 loop on the CPU gave.
---@field cpu? { values: number[], max_rel_error: number, max_abs_error: number, sum: number, correct: boolean, time_us: number }
---@field end_to_end_us? number with `compare`, on a GPU: the time with both copies
---@field queue_us? number with `compare`, on a GPU: the host's time for the launch call alone
---@field start_us? number with `compare`, on a GPU: the time to start the driver

---Runs a softmax kernel and judges it.
---@param given fplab.SoftmaxFields
---@return fplab.Judged
function gpu.softmax(given)
  local softmax = with("lab.softmax", given, { job = "softmax" })
  if type(softmax.input) == "table" and softmax.input[1] then
    softmax.input = gpu.buffer { values = softmax.input }
  end
  return job.run(softmax)
end

---@class fplab.SourceFields
---@field kernel fplab.Kernel
---@field ptx? boolean compile a file to get its PTX; a course kernel's comes without asking
---@field text_only? boolean leave the PTX out, which is quicker where it is long
---@field fmad? boolean
---@field ftz? boolean
---@field fast_math? boolean

---A kernel's CUDA text and PTX, for display.
---@param given fplab.Kernel|fplab.SourceFields
---@return { name: string, source: string, ptx: string? }
function gpu.source(given)
  local named = type(given) == "table" and not (given.file or given.problem)
  local fields = named and shape.named(given, "kernel") or { kernel = given }
  return job.run(with("lab.source", fields, { job = "source" }))
end

---@class fplab.GpuFacts
---@field name string
---@field capability string such as "9.0"
---@field major integer
---@field minor integer
---@field driver string the CUDA version that the driver supports
---@field sms integer
---@field sm_threads integer
---@field sm_registers integer
---@field sm_shared_bytes integer
---@field block_threads integer
---@field block_shared_bytes integer
---@field l2_bytes integer
---@field memory_bytes integer
---@field clock_mhz integer
---@field bandwidth number the memory's peak, in bytes a second

---@class fplab.Device: fplab.Located
---@field gpu? fplab.GpuFacts
---@field nvcc boolean whether nvcc is installed
---@field compiler? "nvcc"|"clang" what compiles a `.cu` file, if anything does
---@field cpu_threads integer

---Where kernels run on this machine.
---@return fplab.Device
function gpu.device()
  return job.run { job = "device" }
end

return gpu
