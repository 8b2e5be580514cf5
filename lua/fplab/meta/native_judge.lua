---@meta fplab.native.judge
-- What lua/judge gives the library, in the worker only. This file only describes it. A function that
-- can fail gives nil and a message.

---A case's array. Its indices start at 0, as in the kernel, and `#array` is its length.
---@class fplab.Array
---@field [integer] number
---@field sum fun(self: fplab.Array, first?: integer, count?: integer): number, number the sum, and the sum of the sizes
---@field copy fun(self: fplab.Array): fplab.Array
---@field digest fun(self: fplab.Array): string

---kernels/judge/compare.h explains the fields of these two.
---@class fplab.ComparedElement
---@field index integer
---@field actual number
---@field expected number
---@field error number
---@field tolerance number
---@field accuracy number
---@field unwritten boolean

---@class fplab.Comparison
---@field compared integer
---@field wrong integer
---@field inaccurate integer
---@field undefined integer
---@field missed_rows integer
---@field unwritten integer
---@field not_finite integer
---@field zeros integer
---@field whole integer
---@field first_wrong fplab.ComparedElement[]
---@field worst fplab.ComparedElement
---@field tightest fplab.ComparedElement
---@field softmax_length? integer of a row, where a softmax was expected
---@field max_abs_error number
---@field largest_expected number

---kernels/sim/sim.h explains the fields of these two.
---@class fplab.CompiledParameter
---@field kind "integer"|"real"|"pointer"|"struct"
---@field size integer
---@field type? string
---@field element? string
---@field constant boolean
---@field read boolean
---@field written boolean

---@class fplab.CompiledKernel
---@field entry string as the PTX spells it
---@field name string
---@field plain_name string
---@field parameters fplab.CompiledParameter[]
---@field reads table<"thread_index"|"block_size"|"block_index"|"grid_size", integer> x is 1, y 2 and z 4
---@field dynamic_shared boolean
---@field syncs_grid boolean
---@field thread_limit integer

---@class fplab.SeenLaunch
---@field kernel string
---@field entry string
---@field grid integer[]
---@field block integer[]
---@field shared integer
---@field copied_before integer
---@field args { allocation: integer, inside: integer, bits: integer }[]

---kernels/judge/attempt_report.h explains the fields.
---@class fplab.Attempt: fplab.Run
---@field called? boolean a function was, and not main; the hearing sets this and the next
---@field first_judged integer the launch
---@field gave_up boolean
---@field launches fplab.SeenLaunch[]
---@field allocations { name: string, bytes: integer }[]
---@field calls table<string, integer>
---@field named_calls { name: string, count: integer }[]
---@field work { loaded: integer, stored: integer, busiest_bytes: integer, busiest_instructions: integer }
---@field bytes_read integer[]
---@field status? integer
---@field refusal? string why the device refused one of the host code's launches
---@field changed? string
---@field changed_at integer
---@field ptx? string
---@field leads { finding: integer, launch: integer, trace: table }[]
---@field end_to_end_us? number
---@field queue_us? number
---@field start_us? number

---@class fplab.AttemptArray
---@field name string
---@field array fplab.Array
---@field before? fplab.Array
---@field read_only? boolean

---@class fplab.Submission
---@field kernels fun(self: fplab.Submission): fplab.CompiledKernel[]?, string? compiles them
---@field pick fun(self: fplab.Submission, name?: string, fitness?: table<string, integer>): fplab.CompiledKernel?, string?
---@field link fun(self: fplab.Submission, ending: string): boolean?, string?
---@field attempt fun(self: fplab.Submission, request: table, arrays: fplab.AttemptArray[]): fplab.Attempt?, string?, ("unsupported"|"launch")?

---@class fplab.SubmittedFile
---@field name string
---@field source? string
---@field path? string
---@field entry? string
---@field module? string where it is a course kernel

---@class fplab.NativeJudge
---@field array fun(request: table): fplab.Array from the fields of lab.buffer
---@field compare fun(actual: fplab.Array, expected: any, row_length: integer, tolerance?: number, accuracy?: number): fplab.Comparison
---@field expect_softmax fun(x: fplab.Array, n?: integer): any
---@field open fun(request: table, of_problem?: boolean): fplab.Submission?, fplab.SubmittedFile|string
---@field place fun(options: table): fplab.Located?, string?
---@field plan fun(options: table, kernel: string, rows: integer, n: integer): table?, string?
---@field ladder_name fun(module?: string): string? of the softmax kernel that a course module is
---@field cpu_loop fun(x: fplab.Array, y: fplab.Array, n: integer): number microseconds
---@field attached fun(): fplab.Array? the floats that came with the job
---@field softmax_accuracy fun(n: integer): number
---@field problem_names fun(): string[]
---@field problem_kernels fun(folder: string): string[]
---@field has_compiler fun(): boolean
---@field progress fun(done: number, share: number, note?: string)
local native = {}

return native
