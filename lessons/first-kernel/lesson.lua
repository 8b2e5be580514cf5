local arrays = require "first-kernel.arrays"
local lab = require "fplab"
local pictures = require "first-kernel.pictures"
local program = require "first-kernel.program"
local sources = require "lib.sources"

local tr = lab.translate

local MARKS = {
  ["__global__"] = {
    device = true,
    meaning = tr "A kernel is launched by the host, and runs on the device.",
  },
  ["__device__"] = {
    device = true,
    meaning = tr "This function runs on the device, and only device code can call it.",
  },
  ["__host__"] = {
    host = true,
    meaning = tr "This is an ordinary function, like one with no mark.",
  },
  ["__host__ __device__"] = {
    host = true,
    device = true,
    meaning = tr "This function is compiled twice.",
  },
}

return lab.lesson {
  title = tr "A first kernel",
  goal = tr "Turn a loop into a kernel, and follow its data to the GPU and back.",
  minutes = 20,

  lab.step {
    name = "from-a-loop-to-a-kernel",
    title = tr "From a loop to a kernel",
    values = function()
      return { n = #program.A, last = #program.A - 1, a = program.A[3], b = program.B[3] }
    end,
    text = {
      tr [[
        **CUDA** is NVIDIA's language for GPUs. It is C++ with a few additions, and the C that you
        know is enough for it. Both of these functions add two arrays. The mark **`__global__`** makes
        the second one a **kernel**: a function that many GPU threads run at once.]],
      tr [[
        The kernel has no loop, because each thread does just one turn of the loop. The threads
        are numbered from 0, and each finds its own number in the built-in variable
        `threadIdx.x`.]],
      tr [[
        Starting a kernel is called a **launch**. It is written `add<<<1, {n}>>>(a, b, c)`, which
        asks for 1 group of {n} threads. They get the numbers 0 to {last}. Thread 2, for example,
        computes `c[2] = a[2] + b[2]`, which is {a} + {b}.]],
    },
    view = function(v)
      return v.stage == 3 and arrays.threads(v.n)
        or arrays.loop_and_kernel(v.stage == 1 and "__global__" or "threadIdx")
    end,
  },

  lab.step {
    name = "where-did-the-loop-go",
    title = tr "Where did the loop go?",
    inputs = { threads = lab.integer { 5, min = 1, max = #program.A, label = tr "threads" } },
    values = function(v)
      return { n = #program.A, written = #program.A - program.add(v.threads).buffers.c.unwritten }
    end,
    text = tr [[
      The arrays still have {n} elements each. This time the kernel is launched as
      `add<<<1, {threads}>>>(a, b, c)`.]],
    view = arrays.loop_and_kernel "threadIdx",
    ask = lab.ask.number {
      prompt = tr "How many elements of `c` get a value?",
      answer = "written",
      mistakes = {
        {
          when = function(v, given)
            return given:equals(v.n)
          end,
          why = tr "The kernel is never told how long the arrays are. Count the threads.",
        },
        {
          when = function(_, given)
            return given:equals(1)
          end,
          why = tr "Each thread writes one element, but every thread runs the kernel.",
        },
      },
      hints = { tr "The second number in `<<< >>>` says how many threads run." },
    },
    explain = tr [[
      Each thread writes one element, so this kernel needs as many threads as there are elements.
      The launch has taken the place of the loop. There is one difference: the threads may run in
      any order.]],
    reveal = function(v)
      return arrays.threads(v.threads)
    end,
  },

  lab.step {
    name = "there-and-back",
    title = tr "There and back",
    on_worksheet = true,
    text = {
      tr [[
        A kernel works on the device's memory, but your arrays are in the host's memory. So a CUDA
        program has five steps. By custom, a name that starts with `d_` is a pointer into the
        device's memory.]],
      tr [[
        **Allocate.** `cudaMalloc` reserves memory on the device, and stores its address in `d_a`.
        The host may pass that pointer on, but must not read or write through it. As with
        `malloc`, the new memory is not cleared.]],
      tr [[
        **Copy in.** `cudaMemcpy` sends the inputs over the link. As with `memcpy`, the
        destination comes first, and the size is in bytes. The last argument gives the direction.]],
      tr [[
        **Launch.** The threads add `d_a` and `d_b`, and write the sums into `d_c`. Look at the
        host's array `c`: nothing has reached it yet.]],
      tr [[
        **Copy out.** This call first waits for the kernel to finish. Then it copies the sums from
        `d_c` into `c`, where the host can use them.]],
      tr [[
        **Free.** `cudaFree` gives the device's memory back. Most CUDA programs have just these
        five steps, with more launches in the middle.]],
    },
    view = arrays.calls,
    notes = tr "Stop after the launch, and ask what printing c would show.",
  },

  lab.step {
    name = "forget-a-step",
    title = tr "Forget a step",
    inputs = {
      omit = lab.choice {
        { "nothing", tr "nothing" },
        { "copy in", tr "copy in" },
        { "launch", tr "launch" },
        { "copy out", tr "copy out" },
        label = tr "leave out",
      },
    },
    values = function(v)
      local run = program.add(arrays.SHOWN)
      local state = program.memories(run, 4, v.omit)
      return { run = run, state = state, computed = state.device[3][1] ~= nil }
    end,
    text = tr [[
      If you leave out a copy or the launch, the program still compiles, and it runs with no error
      message. At the end it prints `c`. Memory that was never set holds whatever happened to be
      there before.]],
    view = arrays.after_omission,
    ask = lab.ask.goal {
      prompt = tr "Find the mistake after which `d_c` is right, but `c` is wrong.",
      reached = function(v)
        return v.computed and v.state.host[3][1] == nil
      end,
      solution = { omit = "copy out" },
      mistakes = {
        {
          when = function(v)
            return not v.computed
          end,
          why = tr "Now `c` is wrong, but so is `d_c`. Leave out another step instead.",
        },
      },
      why = tr "With no step left out, `c` is right.",
      hints = { tr "Which step brings the sums from `d_c` to `c`?" },
    },
    explain = tr [[
      The arrays `c` and `d_c` are in different memories, and only a copy joins them. When your
      results are all zeros or make no sense, check the copies before you check the kernel.]],
  },

  lab.step {
    name = "finish-the-kernel",
    title = tr "Finish the kernel",
    text = tr [[
      This kernel has no body yet. It is launched with one thread for each element, as
      `scale_add<<<1, n>>>(k, x, y, n)`. The words `extern "C"` only stop C++ from changing the
      function's name, so that other programs can look it up.]],
    ask = lab.ask.kernel {
      prompt = tr "What should its body be?",
      problem = "scale-add",
      candidates = {
        {
          "`for (int i = 0; i < n; i++) y[i] = k * x[i] + y[i];`",
          kernel = "scale_add_loop.cu",
          why = tr "Every thread runs the whole loop, so all of them change every element.",
        },
        {
          "`int i = threadIdx.x; y[i] = k * x[i] + y[i];`",
          kernel = "scale_add_own.cu",
          right = true,
        },
        {
          "`*y = k * *x + *y;`",
          kernel = "scale_add_first.cu",
          why = tr "All the threads get the same pointers, so all of them work on the first element.",
        },
      },
      hints = { tr "All n threads run the body. Where can each get an `i` of its own?" },
    },
    explain = tr [[
      To turn a loop into a kernel, keep the loop's body, and take `i` from the thread's number.
      This works whenever no turn of the loop needs the result of another turn.]],
  },

  lab.step {
    name = "one-file-two-compilers",
    title = tr "One file, two compilers",
    inputs = {
      mark = lab.choice {
        "__global__",
        "__device__",
        "__host__",
        "__host__ __device__",
        label = tr "f is marked",
      },
    },
    values = function(v)
      return { kind = MARKS[v.mark] }
    end,
    text = tr [[
      A CUDA source file ends in `.cu`, and nvcc splits it in two. The host's code goes to an
      ordinary C++ compiler. The device's code becomes PTX, and then machine code for a GPU. The
      mark in front of a function `f` says which way it goes.]],
    view = pictures.compilers,
    ask = lab.ask.goal {
      prompt = tr "Mark `f` so that both a kernel and the host's code can call it.",
      reached = function(v)
        return v.kind.host and v.kind.device
      end,
      solution = { mark = "__host__ __device__" },
      why = tr "With that mark, only one of the two can call `f`.",
      hints = { tr "The function has to go along both paths." },
    },
    explain = tr [[
      With both marks, `f` is compiled by two different compilers. Each makes its own choices,
      such as whether to fuse a multiplication and an addition into an FMA. So the same source may
      give different bits on the host and on the device.]],
  },

  lab.step {
    name = "toolkit-and-driver",
    title = tr "Toolkit and driver",
    text = tr [[
      CUDA comes in two parts, which are installed separately. The **driver** controls the GPU,
      and its set of functions is called the **driver API**. The **toolkit** has nvcc, and a set of
      easier functions, the **runtime API**. nvcc copies those into your program, and they call the
      driver for you.]],
    view = pictures.layers,
    ask = lab.ask.choice {
      prompt = tr "A friend with a GPU wants to run your compiled program. What do they need?",
      {
        tr "The toolkit",
        why = tr "The compiling is done, and the runtime API is inside your program.",
      },
      { tr "The driver", right = true },
      { tr "Both of them", why = tr "Your program carries the runtime API with it. What is left?" },
    },
    explain = tr [[
      To run a program, your friend needs only a driver that is recent enough. The toolkit is for
      building programs. fplab runs its own kernels with no toolkit too, by handing their PTX to
      the driver. The command `fplab doctor` shows which parts this machine has.]],
  },

  lab.step {
    name = "time-a-launch",
    title = tr "Time a launch",
    inputs = {
      kernel = lab.integer { 40, min = 12, max = 46, step = 2, label = tr "kernel's µs" },
      wait = lab.toggle { false, label = tr "synchronise" },
    },
    values = function(v)
      local queue = 8
      return { queue = queue, reading = queue + (v.wait and v.kernel or 0) }
    end,
    text = tr [[
      A launch is **asynchronous**: it puts the kernel in a queue for the GPU, and returns at
      once. The host waits when it calls `cudaDeviceSynchronize`, or copies a result back.
      Suppose that the host times this code. The launch takes {queue} µs (microseconds), and the
      kernel then runs for {kernel} µs.]],
    view = pictures.stopwatch,
    ask = lab.ask.number {
      prompt = tr "How many µs pass between `start` and `end`?",
      answer = "reading",
      mistakes = {
        kernel = tr "That is the device's time, but the stopwatch is on the host.",
        {
          when = function(v, given)
            return given:equals(v.queue + v.kernel)
          end,
          why = tr "That is the time if the host waits. Does anything make it wait?",
        },
      },
      hints = { tr "Is there a call that waits, between the launch and `end`?" },
    },
    explain = function(v)
      if v.wait then
        return tr [[
          The stopwatch shows {reading} µs, because `cudaDeviceSynchronize` makes the host wait
          until the kernel has finished. Without that call, it would show only the launch.]]
      end
      return tr [[
        The stopwatch shows only the {reading} µs of the launch, however long the kernel takes.
        To time the kernel as well, the host has to wait for it: switch *synchronise* on.]]
    end,
    reveal = pictures.stopwatch,
    notes = tr "When someone reports a speed-up of a thousand times, ask whether the host waited.",
  },

  lab.step {
    name = "streams",
    title = tr "Streams",
    inputs = { streams = lab.choice { "1", "2", "4", "5", label = tr "streams" } },
    values = function(v)
      local count, phase = math.tointeger(tonumber(v.streams)), 20
      local total = (count + 2) * phase // count
      return {
        count = count,
        total = total,
        phase = phase,
        alone = 3 * phase,
        half = 3 * phase // 2,
      }
    end,
    text = tr [[
      A queue of work for the GPU is called a **stream**, and its work runs in order. Here each
      copy and the kernel take {phase} ms, so one stream needs {alone} ms. But most GPUs can copy
      and compute at the same time, if the work is in different streams. In this model, each
      stream takes an equal slice of the arrays.]],
    view = pictures.streams,
    ask = lab.ask.goal {
      prompt = tr "Finish the same work in {half} ms or less.",
      reached = function(v)
        return v.total <= v.half
      end,
      solution = { streams = "4" },
      why = tr "That still takes more than {half} ms.",
      hints = { tr "One slice can be computed while the next is being copied." },
    },
    explain = tr [[
      Nothing has become faster, but the three kinds of work now overlap. No number of streams can
      beat {phase} ms, the time of one row. In real code, such copies use `cudaMemcpyAsync`. Their
      host memory must come from `cudaMallocHost`, which gives **pinned memory** that the system
      never moves.]],
  },

  lab.step {
    name = "when-it-goes-wrong",
    title = tr "When it goes wrong",
    inputs = {
      mistake = lab.choice {
        { "bad pointer", tr "bad pointer" },
        { "too many threads", tr "too many threads" },
        label = tr "mistake",
      },
    },
    text = tr [[
      CUDA prints no errors. Each call returns a code, which is `cudaSuccess` if all is well. A
      launch returns nothing, so `cudaGetLastError` exists to fetch the latest error, without
      waiting. Here are two mistakes: a kernel writes through a bad pointer, or a launch asks for
      more threads than the GPU allows.]],
    view = pictures.errors,
    ask = lab.ask.choice {
      prompt = tr "With the mistake chosen above, which line is sure to report it first?",
      { tr "The launch", why = tr "A launch has no result that you could look at." },
      {
        "`cudaGetLastError`",
        right = function(v)
          return v.mistake == "too many threads"
        end,
        why = tr "This call does not wait, so it is sure to know only of a refused launch.",
      },
      {
        "`cudaDeviceSynchronize`",
        right = function(v)
          return v.mistake == "bad pointer"
        end,
        why = tr "This call waits, so it reports what went wrong while a kernel ran.",
      },
      hints = { tr "Can the mistake be seen before the kernel has run?" },
    },
    explain = tr [[
      A refused launch is known at once, but a bad pointer is known only when the kernel runs.
      **In real code,** check what every call returns. After a launch, check both
      `cudaGetLastError` and the next call that waits. After an illegal address, all further CUDA
      work fails until the program ends.]],
  },

  recap = {
    tr "A kernel is the body of a loop, and a launch runs it in many threads, each with its own `threadIdx.x`.",
    tr "A CUDA program allocates device memory, copies its inputs in, launches, copies its results out, and frees the memory.",
    tr "A launch returns at once, so the host must wait before it stops a clock or uses a result.",
    tr "CUDA returns its errors and never prints them, so check every call.",
  },
  terms = {
    [tr "launch"] = tr "Asking the GPU to run a kernel with some number of threads. It is written with `<<< >>>`.",
    __global__ = tr "The mark of a kernel. A function marked `__device__` is one that kernels call, and one marked `__host__` is for the CPU.",
    [tr "driver"] = tr "The software that controls the GPU. A CUDA program needs it in order to run.",
    [tr "toolkit"] = tr "NVIDIA's package for building CUDA programs. It holds nvcc, headers and libraries.",
    [tr "runtime API"] = tr "The functions whose names begin with `cuda`, such as `cudaMalloc` and `cudaMemcpy`. nvcc links them into your program.",
    [tr "driver API"] = tr "The lower-level functions whose names begin with `cu`. They come with the GPU's driver.",
    [tr "asynchronous"] = tr "An asynchronous call returns before the work that it asked for is done.",
    [tr "stream"] = tr "A queue of GPU work that runs in order. Work in different streams may overlap.",
    [tr "pinned memory"] = tr "Host memory that the system never moves, so that the GPU can copy it while the host goes on. It is also called page-locked memory.",
  },
  sources = {
    sources.CUDA_MODEL,
    sources.CUDA_STREAMS,
    tr "NVIDIA, CUDA Toolkit 13.0, the headers `cuda_runtime_api.h` and `driver_types.h`, on errors.",
  },
}
