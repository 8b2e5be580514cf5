local generations = require "parallel-machines.generations"
local lab = require "fplab"
local models = require "parallel-machines.models"
local pictures = require "parallel-machines.pictures"
local sources = require "lib.sources"
local timelines = require "parallel-machines.timelines"

local tr = lab.translate

local RATE, CAPABILITY = models.BANDWIDTH, generations.CAPABILITY

return lab.lesson {
  title = tr "Parallel machines",
  goal = tr "See how a chip made of slow parts outruns a CPU, and when it does not.",
  minutes = 18,

  lab.step {
    name = "two-chips-one-pile",
    title = tr "Two chips, one pile",
    inputs = { items = lab.integer { 256, min = 1, max = 256, times = 2, label = tr "items" } },
    values = function(v)
      local cpu, gpu = models.chip(v.items, 4, 1), models.chip(v.items, 64, 4)
      local cpu_wins_up_to = (gpu.ticks - 1) * cpu.workers
      return { cpu = cpu, gpu = gpu, answer = gpu.finish, cpu_wins_up_to = cpu_wins_up_to }
    end,
    text = tr [[
      Two made-up chips get the same pile of items, and a clock counts ticks. The CPU has
      {cpu.workers} workers, and each finishes an item in one tick. So it is done at tick
      {items} ÷ {cpu.workers}, rounded up, which is {cpu.finish}. The GPU has {gpu.workers}
      workers, but each of them needs {gpu.ticks} ticks for an item.]],
    view = timelines.piles,
    ask = lab.ask.number {
      prompt = tr "At which tick is the GPU done?",
      answer = "answer",
      mistakes = {
        {
          when = function(v, given)
            return given:equals(v.items * v.gpu.ticks)
          end,
          why = tr "That is the time for one worker alone. All {gpu.workers} work at once.",
        },
        {
          when = function(v, given)
            return given:equals(v.gpu.finish // v.gpu.ticks)
          end,
          why = tr "That is the number of rounds. Each round takes {gpu.ticks} ticks.",
        },
        {
          when = function(v, given)
            return given:equals(v.cpu.finish * v.gpu.ticks)
          end,
          why = tr "That is the time for {cpu.workers} slow workers. The GPU has {gpu.workers}.",
        },
      },
      hints = { tr "Each round finishes up to {gpu.workers} items. How many rounds are needed?" },
    },
    explain = tr [[
      The GPU is done at tick {gpu.finish}. The time for one item is called **latency**, and the
      GPU's is worse. The number of items finished in a tick is called **throughput**, and on a
      large pile the GPU's is better. With {cpu_wins_up_to} items or fewer, the CPU wins.]],
    reveal = timelines.piles,
    notes = tr "Ask who would buy a processor that is several times slower. Then try one item.",
  },

  lab.step {
    name = "work-that-splits",
    title = tr "Work that splits",
    inputs = {
      work = lab.choice {
        { "tasks", tr "tasks" },
        { "data", tr "data" },
        { "chain", tr "chain" },
        label = tr "work",
      },
      workers = lab.integer { 2, min = 1, max = models.MOST_WORKERS, label = tr "workers" },
    },
    text = tr [[
      Workers help only if the work can be split. In **task parallelism**, they do different jobs,
      such as the drawing and the sound of a game. In **data parallelism**, they all do the same
      job, on different pieces of data. In a *chain*, each piece needs the result of the piece
      before it. Try each kind of work with more workers.]],
    view = timelines.workers,
    ask = lab.ask.choice {
      prompt = tr "Which kind of work could keep thousands of workers busy?",
      { tr "Tasks", why = tr "A program has only a few tasks, and the longest sets the time." },
      { tr "Data", right = true },
      { tr "A chain", why = tr "Only one piece is ever ready, so the other workers wait." },
    },
    explain = tr [[
      A GPU is built for data parallelism, because more data gives more pieces. A picture with a
      million pixels is a million pieces of work. A program has only a few different tasks, and no
      number of workers makes a chain shorter.]],
  },

  lab.step {
    name = "four-kinds-of-machine",
    title = tr "Four kinds of machine",
    inputs = {
      class = lab.choice { "SISD", "SIMD", "MISD", "MIMD", default = "MIMD", label = tr "kind" },
    },
    text = tr [[
      A computing unit must fetch each instruction from memory before it obeys it. Several units
      can share their instructions, or their data. This gives four kinds of machine, known as
      *Flynn's taxonomy*. In their names, S is single, M is multiple, I is instruction and D is
      data. So in MIMD, each unit has its own instructions and its own data.]],
    view = pictures.class,
    ask = lab.ask.choice {
      prompt = tr "Which kind adds 1 to many elements, and fetches the fewest instructions?",
      { "SIMD", right = true },
      { "SISD", why = tr "That kind fetches the addition again for every element." },
      { "MIMD", why = tr "In that kind, each unit fetches its own copy of the addition." },
      { "MISD", why = tr "That kind does several things to one element. We want the opposite." },
    },
    explain = tr [[
      In **SIMD** (single instruction, multiple data), one fetched instruction drives every unit.
      The units need no parts of their own for fetching, so they are small, and a chip can hold a
      great many. The price is that they must all do the same thing at the same time.]],
  },

  lab.step {
    name = "threads-and-warps",
    title = tr "Threads and warps",
    on_worksheet = true,
    values = function()
      return { warp = models.WARP, last = models.WARP - 1 }
    end,
    text = {
      tr [[
        For a GPU, you write the code for one piece of data. The GPU then runs many copies of that
        code. Each running copy is called a **thread**, and it has its own variables.]],
      tr [[
        The GPU runs threads in groups of {warp}, called **warps**. A thread's place in its warp,
        from 0 to {last}, is its **lane**. One fetched instruction normally drives all the lanes of a warp,
        as in SIMD. NVIDIA calls this **SIMT**: single instruction, multiple threads.]],
      tr [[
        A GPU is made of many processors, called streaming multiprocessors or **SMs**. An SM is to
        a GPU what a *core* is to a CPU: one complete processor among several. Each SM holds many warps, and lets them take turns.]],
    },
    view = pictures.threads,
  },

  lab.step {
    name = "a-warp-meets-an-if",
    title = tr "A warp meets an if",
    inputs = { split = lab.integer { 12, min = 0, max = models.WARP } },
    values = function(v)
      local lines, turns = models.branching(v.split)
      return { lines = lines, turns = turns, fewest = select(2, models.branching(0)) }
    end,
    text = tr [[
      A warp gets one instruction in each turn. If its lanes disagree at an `if`, the warp has to
      run both sides, one after the other. On each side, the lanes that chose the other side stay
      idle. This is called **divergence**.]],
    view = timelines.branches,
    ask = lab.ask.goal {
      prompt = tr "Change `split` so that the warp takes only {fewest} turns.",
      reached = function(v)
        return v.turns == v.fewest
      end,
      solution = { split = models.WARP },
      why = tr "The lanes disagree, so the warp runs both sides.",
      hints = {
        tr "A side costs as many turns for one lane as for many.",
        tr "Send every lane the same way.",
      },
    },
    explain = tr [[
      When all the lanes agree, the warp skips the other side. So an `if` is cheap if each warp
      goes one way as a whole. Different warps can go different ways at no cost.]],
  },

  lab.step {
    name = "hiding-the-wait",
    title = tr "Hiding the wait",
    inputs = { warps = lab.integer { 1, min = 1, max = timelines.MOST_WARPS, label = tr "warps" } },
    values = function()
      local work, wait = 2, 10
      return { work = work, wait = wait, period = work + wait, enough = (work + wait) // work }
    end,
    text = tr [[
      Memory is slow to answer. While one warp waits for it, the SM runs another warp. In this
      model, each warp computes for {work} ticks and then waits for {wait}. So one warp alone
      keeps the SM busy for only {work} ticks in every {period}. Time runs to the right.]],
    view = timelines.warps,
    ask = lab.ask.goal {
      prompt = tr "Find the fewest warps that keep the SM busy all the time.",
      reached = function(v)
        return v.warps == v.enough
      end,
      solution = function(v)
        return { warps = v.enough }
      end,
      mistakes = {
        {
          when = function(v)
            return v.warps > v.enough
          end,
          why = tr "The SM is always busy, but warps now queue for it. Fewer would be enough.",
        },
      },
      why = tr "The SM is still idle at times, because all its warps are waiting.",
      hints = { tr "While one warp waits for {wait} ticks, how many others can have a turn?" },
    },
    explain = tr [[
      With {enough} warps, each warp still waits for memory, but the SM never does. A CPU shortens
      the wait with large **caches**, which keep recently used data close by. A GPU hides the wait
      instead, so it needs many warps. The share of an SM's room for warps that is in use is called
      its **occupancy**.]],
    notes = tr "Add one warp at a time. A real wait for memory lasts hundreds of clock cycles.",
  },

  lab.step {
    name = "two-memories-and-a-link",
    title = tr "Two memories and a link",
    inputs = { gigabytes = lab.integer { 8, min = 1, max = 16, label = tr "gigabytes" } },
    values = function(v)
      return {
        crossing = lab.exact(v.gigabytes) / RATE.link,
        reading = lab.exact(v.gigabytes) / RATE.device,
        ratio = RATE.device / RATE.link,
        link = RATE.link,
        example = 3 * RATE.link,
      }
    end,
    text = tr [[
      The CPU is called the **host**, and the GPU is called the **device**. Each has its own
      memory, so data must be sent over a link between them. **Bandwidth** is the number of bytes
      moved in a second. These figures are the best that a V100, a GPU from 2017, can do. For
      example, sending {example} GB takes {example} ÷ {link} = 3 seconds.]],
    view = pictures.link,
    ask = lab.ask.number {
      prompt = tr "How many seconds does it take to send {gigabytes} GB to the device?",
      answer = "crossing",
      within = 0.02,
      mistakes = {
        reading = tr "That is the time for the device to read its own memory. Use the link's figure.",
      },
      hints = { tr "The link moves {link} GB in each second." },
    },
    explain = tr [[
      Sending the data takes {crossing} s. Once it is there, the SMs can read it about {ratio:2}
      times as fast as it arrived. The link is the narrowest part of the machine.]],
    reveal = pictures.link_times,
  },

  lab.step {
    name = "this-machine",
    title = tr "This machine",
    values = function()
      local machine = lab.device()
      local gpu = machine.gpu or models.V100
      return {
        machine = machine,
        gpu = gpu,
        sms = gpu.sms,
        resident = gpu.sms * gpu.sm_threads,
        example = 2 * gpu.sm_threads,
      }
    end,
    text = function(v)
      if v.machine.gpu then
        return tr [[
          This is the GPU in your own machine. Each of its SMs can hold {gpu.sm_threads:,} threads
          at once, so two SMs can hold {example:,}.]]
      end
      return tr [[
        No NVIDIA GPU is in use here, so the course runs its GPU code on the simulator. This
        picture shows the published figures of a V100. Each of its SMs can hold
        {gpu.sm_threads:,} threads at once, so two SMs can hold {example:,}.]]
    end,
    view = pictures.machine,
    ask = lab.ask.number {
      prompt = tr "How many threads does it take to fill this GPU?",
      answer = "resident",
      mistakes = { sms = tr "That is the number of SMs. Each holds {gpu.sm_threads:,} threads." },
      hints = { tr "Multiply the number of SMs by the threads that each can hold." },
    },
    explain = tr [[
      The {gpu.name} holds {resident:,} threads at once. A job with only a few hundred pieces
      would leave most of it empty.]],
  },

  lab.step {
    name = "generations",
    title = tr "Generations",
    inputs = {
      needs = lab.choice { label = tr "built for", table.unpack(generations.TARGETS) },
      ptx = lab.toggle { true, label = tr "with PTX" },
    },
    text = tr [[
      A GPU's **compute capability** is the version of its design. The compiler, nvcc, builds a
      program for one version, and nvcc 13 accepts 7.5 or later. Machine code also suits later
      versions with the same first number: code for 8.0 runs on 8.9, but not on 9.0. A program may
      hold **PTX** too, an assembly language that can be compiled for any later GPU.]],
    view = generations.table,
    ask = lab.ask.goal {
      prompt = tr "You need hardware for bf16. Make the program run on as many GPUs as you can.",
      reached = function(v)
        return v.needs == "Ampere" and v.ptx
      end,
      solution = { needs = "Ampere" },
      mistakes = {
        {
          when = function(v)
            return CAPABILITY[v.needs] > CAPABILITY.Ampere
          end,
          why = tr "That generation has bf16, but so has an older one, which is now left out.",
        },
        {
          when = function(v)
            return not v.ptx
          end,
          why = tr "Without PTX, the later generations cannot run the program.",
        },
      },
      why = tr "That generation has no hardware for bf16.",
      hints = { tr "Find the generation that added bf16." },
    },
    explain = tr [[
      The option `-arch=sm_80` tells nvcc to build for compute capability 8.0, and to include the
      PTX. The program then runs on Ampere and on every later GPU. Lesson 19 returns to Pascal and
      Volta, because the change between those two broke programs that had worked for years.]],
    notes = tr "A cheap card and a costly one can share a capability. It lists features, and says nothing of speed.",
  },

  lab.step {
    name = "is-the-trip-worth-it",
    title = tr "Is the trip worth it?",
    inputs = { passes = lab.integer { 1, min = 1, max = 100, label = tr "passes" } },
    values = function(v)
      return { time = models.trip(v.passes), once = models.trip(1), rate = RATE }
    end,
    text = tr [[
      A job makes some passes over one gigabyte of data. Suppose that the CPU reads {rate.host}
      GB/s, so that a pass takes {once.cpu:duration}. The GPU reads {rate.device} GB/s, so a pass
      takes only {once.computing:duration}. But the data must cross the link and come back, which
      takes {once.copy:duration} each way.]],
    view = timelines.trip,
    ask = lab.ask.goal {
      prompt = tr "Raise the number of passes until the GPU wins.",
      reached = function(v)
        return v.time.gpu < v.time.cpu
      end,
      solution = { passes = 15 },
      why = tr "The GPU still loses more on the copies than it gains on the passes.",
      hints = { tr "The copies cost the same, however many passes there are." },
    },
    explain = tr [[
      The GPU wins only when there is enough work to pay for the copies. **In real code,** give it
      the same work on a great many elements, send them once, and keep them there for as many
      steps as you can. For one quick pass over the data, stay on the CPU.]],
  },

  recap = {
    tr "A GPU is slower than a CPU at one piece of work, but it finishes many more pieces in a second.",
    tr "It runs threads in warps of 32, and a warp whose lanes disagree at an `if` runs both sides.",
    tr "An SM hides the wait for memory by running other warps, so a GPU needs many thousands of threads.",
    tr "The link between host and device is slow, so send data once and do much work on it.",
  },
  terms = {
    [tr "latency"] = tr "How long one piece of work takes, from start to finish.",
    [tr "throughput"] = tr "How much work is finished in a unit of time.",
    [tr "bandwidth"] = tr "The number of bytes that a memory or a link can move in a second.",
    [tr "task parallelism"] = tr "Doing different jobs at the same time.",
    [tr "data parallelism"] = tr "Doing one job on many pieces of data at the same time.",
    SIMD = tr "Single instruction, multiple data: one instruction works on several values. It is one of the four kinds in Flynn's taxonomy, with SISD, MISD and MIMD.",
    SIMT = tr "Single instruction, multiple threads: you write code for one thread, and the GPU runs it a warp at a time.",
    [tr "thread"] = tr "One running copy of a program's code, with its own variables.",
    [tr "warp"] = tr "A group of 32 GPU threads that get their instructions together. AMD calls it a wavefront.",
    [tr "lane"] = tr "A thread's place in its warp, from 0 to 31. The word is also used for the thread itself.",
    [tr "divergence"] = tr "The lanes of one warp take different branches, so that the warp has to run each branch in turn.",
    SM = tr "Streaming multiprocessor: one of a GPU's processors. It holds many warps at once.",
    [tr "occupancy"] = tr "The number of warps on an SM, as a share of the most that it can hold.",
    [tr "cache"] = tr "A small, quick memory that keeps copies of recently used data.",
    [tr "host"] = tr "The CPU and its memory.",
    [tr "device"] = tr "The GPU and its memory. Separate memories, such as the host's and the device's, are called distributed memory.",
    [tr "compute capability"] = tr "The version number of an NVIDIA GPU's design, such as 8.0. For nvcc it is written sm_80 or compute_80.",
  },
  sources = {
    sources.CUDA_MODEL,
    tr "NVIDIA, *CUDA C++ Best Practices Guide*. https://docs.nvidia.com/cuda/pdf/CUDA_C_Best_Practices_Guide.pdf",
    tr "NVIDIA, *Pascal Compatibility Guide*, on machine code and PTX. https://docs.nvidia.com/cuda/archive/11.0_GA/pascal-compatibility-guide/index.html",
  },
}
