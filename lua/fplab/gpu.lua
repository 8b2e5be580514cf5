-- Running kernels from a lesson. docs/lesson-kernels.md is the manual. The codecs in
-- kernels/worker check the fields, when `job.run` first meets a call.
local job = require "fplab.job"
local schema = require "fplab.schema"
local shape = require "fplab.shape"
local tr = require("fplab.language").translate

---@class fplab.Kernels
local gpu = {}

---A course kernel's name, a .cu or .ptx file beside the lesson, or what `ask.kernel` hands over.
---@alias fplab.Kernel string|{ file: string, own_copy?: boolean, revision?: any, text?: string }|{ problem: string, part: string }
---@alias fplab.ElementType "f32"|"f64"|"f16"|"bf16"|"i8"|"u8"|"i16"|"u16"|"i32"|"u32"|"i64"|"u64"
---@alias fplab.Fill "constant"|"range"|"uniform"|"normal"|"tenths"|"eighths"|"poison"

---@class fplab.Argument

---@class fplab.Located
---@field device "gpu"|"sim"
---@field label string the GPU's name, or "simulator"
---@field notice? string why a GPU that is there was not used

---@class fplab.Finding
---@field kind string
---@field message string
---@field lines integer[]
---@field threads { block: integer, thread: integer }[]

---@class fplab.Run: fplab.Located
---@field kernel string
---@field source? string
---@field schedule "independent"|"lockstep"
---@field finished boolean
---@field findings fplab.Finding[]
---@field races? fplab.Finding[] absent where races were not looked for
---@field time_us? number on a GPU only
---@field counts? table<string, integer> on the simulator only
---@field output? string what the kernel printed, on the simulator
---@field trace? table

---@class fplab.Placement
---@field kernel fplab.Kernel
---@field entry? string
---@field grid? integer|integer[]
---@field block? integer|integer[]
---@field shared? integer bytes of dynamic shared memory
---@field device? "auto"|"gpu"|"sim"
---@field schedule? "independent"|"lockstep"
---@field seed? integer
---@field budget? integer instructions that the simulator may run
---@field timeout? number seconds that the kernel may run
---@field trace? table
---@field fmad? boolean
---@field ftz? boolean
---@field fast_math? boolean
---@field run? any change it to run again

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
---@field type? fplab.ElementType
---@field count? integer
---@field keep? integer how many values come back
---@field fill? fplab.Fill what follows the listed values
---@field value? number|userdata
---@field start? number
---@field step? number
---@field low? number
---@field high? number
---@field mean? number
---@field deviation? number
---@field seed? integer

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
---@field args? (number|userdata|string|fplab.Argument)[] a string names an earlier buffer
---@field cooperative? boolean
---@field repeats? integer
---@field watch? string the buffer whose results `repeats` tells apart
---@field slices? integer
---@field after? fplab.LaterLaunch[]

---@class fplab.Summary
---@field values number[]
---@field count integer
---@field sum number
---@field min number
---@field max number
---@field nan integer
---@field unwritten integer
---@field digest string

---@class fplab.Launched: fplab.Run
---@field buffers table<string, fplab.Summary>
---@field distinct integer
---@field outcomes { value: number, count: integer }[]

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
---@field passed boolean
---@field correct boolean
---@field reason? string
---@field hint? string
---@field marks { name: string, met: boolean?, text: string? }[]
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

---@class fplab.SoftmaxFields: fplab.Placement
---@field n? integer
---@field rows? integer
---@field input? (number|userdata)[]|fplab.Argument
---@field varied? boolean also try the judge's own inputs
---@field compare? boolean also run the CPU loop, and time the copies
---@field keep? integer

---@class fplab.Judged: fplab.Ruling
---@field rows integer
---@field n integer
---@field max_rel_error number
---@field max_abs_error number
---@field tolerance number
---@field wrong integer
---@field wrong_rows integer
---@field undefined_rows integer
---@field inputs number[]
---@field values number[]
---@field expected number[]
---@field sum number
---@field largest number
---@field unchecked? string
---@field cpu? { values: number[], max_rel_error: number, sum: number, time_us: number }
---@field end_to_end_us? number
---@field queue_us? number
---@field start_us? number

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
---@field ptx? boolean compile a file to get its PTX; a course kernel's always comes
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
