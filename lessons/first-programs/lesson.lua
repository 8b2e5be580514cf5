local lab = require "fplab"
local pictures = require "first-programs.pictures"
local runs = require "first-programs.runs"
local sources = require "lib.sources"

local tr = lab.translate

return lab.lesson {
  title = tr "Your first programs",
  goal = tr "Write kernels from an empty body, and then a whole CUDA program that checks for errors.",
  minutes = 50,

  lab.step {
    name = "a-whole-file",
    title = tr "A whole file",
    values = function()
      return { run = runs.sevens(1, 4) }
    end,
    text = {
      tr [[
        From here on, you write the code. This is a whole CUDA program, in a file called
        `sevens.cu`. A kernel may call `printf`, and every thread that comes to the call prints a
        line of its own. That is the quickest way to see what your threads are doing.]],
      tr [[
        The program starts in `main`, on the host. It launches the kernel, and then waits for it.
        A kernel's lines are held back until the host waits. Without that call, the program could
        end before anything was printed.]],
      tr [[
        `fplab run` compiles a program and runs its kernels on the simulator, so you need no GPU.
        You do need a compiler: either clang or NVIDIA's nvcc. The
        command `fplab doctor` says whether you have one, and how to install it. For a real GPU,
        `nvcc sevens.cu` builds the same file into an ordinary program.]],
    },
    view = pictures.whole_file,
  },

  lab.step {
    name = "who-prints-first",
    title = tr "Who prints first?",
    inputs = { again = lab.state(1) },
    values = function(v)
      return { run = runs.sevens(4, 2, v.again) }
    end,
    text = tr [[
      Now the launch is `sevens<<<4, 2>>>()`, so there are 4 blocks of 2 threads. Thread 1 of
      block 2, for example, has `i` = 5, and prints `5 x 7 = 35`.]],
    view = pictures.lines,
    keys = { lab.key { "n", tr "run again", input = "again" } },
    ask = lab.ask.choice {
      prompt = tr "What does the program print?",
      {
        tr "Eight lines, always in the order of `i`",
        why = tr "That may happen, but nothing makes block 0 run before block 1.",
      },
      { tr "Eight lines, in an order that may change", right = true },
      {
        tr "Four lines, one for each block",
        why = tr "Every thread runs the body of the kernel, and each block has two threads.",
      },
    },
    explain = tr [[
      Each thread prints one line, and the blocks may run in any order. So when you look for a
      bug with `printf`, put the thread's number in the line. With many threads, let only one of
      them print, as in `if (i == 5) printf(...)`.
      <screen>The key `n` tries another order.</screen>]],
  },

  lab.step {
    name = "the-judge",
    title = tr "The judge",
    text = {
      tr [[
        Each problem in these lessons gives you a function with an empty body, like this one. When
        you have filled it in and saved, the **judge** compiles your file, tries it on many inputs,
        and shows a report. Your file is kept, so you can come back to it.

        <screen>The key `e` opens it in the editor that the variable `EDITOR` names, and `h` gives
        a hint. After a fault, `l` shows what the lanes of a warp did. `!` gives up, and shows a
        solution.</screen>]],
      tr [[
        You can also work outside the lesson, with your editor in one window and the judge in
        another. Here the problem is called `hello`, and your file is called `mine.cu`.]],
      tr [[
        The report has four marks. A kernel passes if it has the first three. To finish a problem
        in a lesson, it must meet the goals too. Suppose that a kernel reads one element past the
        end of an array, but all its outputs are right.]],
    },
    view = pictures.judging,
    ask = lab.ask.choice {
      prompt = tr "Does that kernel pass?",
      { tr "Yes, because it is right", why = tr "Right is only the first of the marks." },
      { tr "No, because it has a fault", right = true },
    },
    explain = tr [[
      A kernel with a fault does not pass, even if its values were right this time. On another
      GPU, or with another array next to this one, the same mistake could crash or give wrong
      values.]],
  },

  lab.step {
    name = "hello",
    title = tr "Problem: hello",
    text = tr [[
      Here is your first problem. Your part is the empty body at the end. The line with a bullet is
      a goal, and this one keeps a single thread from doing all the work.]],
    ask = lab.ask.kernel {
      problem = "hello",
      hints = {
        tr "Every thread runs the body, so you need one `printf` and no loop.",
        tr "A thread's number is `threadIdx.x`, and its block's number is `blockIdx.x`.",
        tr 'The format is `"Hello from thread %d of block %d\\n"`. The thread comes first.',
      },
    },
    explain = tr "You write what one thread does, and the launch decides how many threads do it.",
  },

  lab.step {
    name = "one-element-each",
    title = tr "One element each",
    values = function()
      local blocks, fewer, threads = 3, 2, 4
      local short = runs.fahrenheit(fewer, threads)
      return {
        blocks = blocks,
        fewer = fewer,
        threads = threads,
        whole = runs.fahrenheit(blocks, threads),
        short = short,
        unwritten = short.buffers.f.unwritten,
        written = fewer * threads,
      }
    end,
    text = tr [[
      This kernel converts temperatures, with one thread for each. The `const` pointer is its
      input, and `f` is its output. Before a launch, the judge fills each output with **poison**:
      a special value, by which it can tell that an element was never written.]],
    view = pictures.temperatures,
    ask = lab.ask.number {
      prompt = tr "With the launch `<<<{fewer}, {threads}>>>`, how many elements of `f` stay poison?",
      answer = "unwritten",
      mistakes = { written = tr "That many are written. The others keep their poison." },
      hints = { tr "Count the threads of that launch. The array has 12 elements." },
    },
    explain = tr [[
      The {written} threads write {written} elements, and {unwritten} stay poison. When the judge
      says that an element was never written, ask which thread should have had that index.]],
  },

  lab.step {
    name = "scale",
    title = tr "Problem: scale",
    text = tr "Here the threads fit the array exactly, so you need no bounds check yet.",
    ask = lab.ask.kernel {
      problem = "scale",
      hints = {
        tr "Each thread must find an index that no other thread has.",
        tr "Start with `int i = blockIdx.x * blockDim.x + threadIdx.x;`, and then set `y[i]`.",
      },
    },
    explain = tr "Any work in which each output needs only its own input has this shape.",
  },

  lab.step {
    name = "read-a-fault",
    title = tr "Read a fault",
    values = function()
      return { run = runs.reverse "reverse" }
    end,
    text = tr "This kernel should reverse 5 values. It has a bounds check, and still has a fault.",
    view = pictures.fault,
    ask = lab.ask.choice {
      prompt = tr "Which change repairs it?",
      {
        tr "Test `i < n - 1`",
        why = tr "That stops the last thread, but the report names thread 0.",
      },
      { tr "Read `x[n - 1 - i]`", right = true },
      {
        tr "Test `i > 0 && i < n`",
        why = tr "That ends the fault, but then nothing writes `y[0]`.",
      },
    },
    explain = tr [[
      The last element is `x[n - 1]`, so thread 0 must read that one. The test `i < n` is
      not always enough. Work out each index for the first thread, and for the last thread that
      passes the test. Both must lie inside the array.]],
    reveal = pictures.repaired,
  },

  lab.step {
    name = "guard",
    title = tr "Problem: guard",
    text = tr "Now there are spare threads. A bounds check is also called a guard.",
    ask = lab.ask.kernel {
      problem = "guard",
      hints = {
        tr "What is the largest `i` for which both `y[i]` and `x[i + 1]` exist?",
        tr "Find `i` as before, and do the subtraction only if `i < n - 1`.",
      },
    },
    explain = tr "The guard comes from the indices that you use, so it is not always `i < n`.",
  },

  lab.step {
    name = "fewer-threads-than-elements",
    title = tr "Fewer threads than elements",
    values = function()
      local n, blocks, threads, me = 20, 2, 3, 1
      local run, taken = runs.owners(n, blocks, threads), 0
      for _, owner in ipairs(run.buffers.owner.values) do
        taken = taken + (owner == me and 1 or 0)
      end
      return {
        run = run,
        n = n,
        blocks = blocks,
        threads = threads,
        stride = blocks * threads,
        me = me,
        taken = taken,
        by_block = (n - me + threads - 1) // threads,
      }
    end,
    text = tr [[
      Sometimes the size of the grid is fixed, and the array is longer. A grid-stride loop handles
      that. Here {blocks} blocks of {threads} threads write their own numbers into {n}
      elements. For example, the thread with `me` = 4 takes the elements 4, 10 and 16.]],
    view = pictures.owners,
    ask = lab.ask.number {
      prompt = tr "How many elements does the thread with `me` = {me} take?",
      answer = "taken",
      mistakes = {
        by_block = tr "That would be so if the step were one block. It is the whole grid.",
        ["3"] = tr "The last turn is short, but this thread still has an element in it.",
      },
      hints = { tr "Start at {me}, and add {stride} for as long as you stay below {n}." },
    },
    explain = tr [[
      The thread takes {taken} elements. The step must be the number of threads in the whole
      grid. With a smaller step, two threads would take the same element, and with a larger one,
      some elements would be left out.]],
  },

  lab.step {
    name = "grid-stride",
    title = tr "Problem: grid-stride",
    text = tr [[
      Here `y` is both an input and an output, so an element that is done twice is wrong. The last
      goal asks for coalesced accesses. At best, 128 bytes lie in 4 sectors.]],
    ask = lab.ask.kernel {
      problem = "grid-stride",
      hints = {
        tr "Each thread needs a loop. Where does it start, and how far does it step?",
        tr "Start at the thread's index in the grid, and step by `gridDim.x * blockDim.x`.",
        tr "The loop's test is `i < n`, and its body adds `x[i]` to `y[i]`.",
      },
    },
    explain = tr "This loop is right for any launch, even one thread, which is useful for debugging.",
  },

  lab.step {
    name = "check-every-call",
    title = tr "Check every call",
    text = {
      tr [[
        Each CUDA call returns an error code, and an `if` after each one would be long. A small
        function like this one saves that work. It prints the error in words, and ends the program
        with **exit status** 1. Any status but 0 tells the caller that the program failed.]],
      tr [[
        Here is `main`, which adds 1 to three numbers and prints `11 21 31`. Every call goes
        through `check`. A launch returns nothing, so we check `cudaGetLastError()` after it. CUDA
        is C++, so a larger array from `malloc` needs a cast, as in `(int *)malloc(size)`.]],
      tr [[
        Suppose that you leave out the marked line, and launch with `<<<1, 2000>>>`. A block may
        have at most 1,024 threads.]],
    },
    view = pictures.checked,
    ask = lab.ask.choice {
      prompt = tr "What does the program print then, on a GPU?",
      { "`11 21 31`", why = tr "A launch that is refused runs no thread at all." },
      { "`10 20 30`", right = true },
      {
        tr "An error message",
        why = tr "The other calls all succeed. Only the marked line asked about the launch.",
      },
    },
    explain = tr [[
      The kernel never runs, so the program copies its input back and prints that, with no sign
      of an error. `fplab run` reports such a launch even if your program does not ask, but a GPU
      stays silent.]],
  },

  lab.step {
    name = "whole-program",
    title = tr "Problem: a whole program",
    text = tr "This time you write `main` too. You can also try your file with `fplab run`.",
    ask = lab.ask.kernel {
      problem = "whole-program",
      hints = {
        tr "Start from `main` in the step before, and get the array from `malloc`.",
        tr 'Read with `scanf("%d %d", &n, &threads)`, and then with `scanf("%f", &x[i])`.',
        tr "Launch `(n + threads - 1) / threads` blocks, so the kernel needs a bounds check.",
        tr "In order: read, allocate, copy in, launch, check the launch, copy out, free, and print.",
      },
    },
    explain = tr "Keep this program. With another kernel in it, you can try out any idea.",
  },

  recap = {
    tr "`fplab run` runs a whole CUDA program on the simulator, and `fplab judge` marks your solution to a problem.",
    tr "A kernel can call `printf`. Its lines come out when the host waits, and in no fixed order.",
    tr "Work out every index for the first thread and the last, and write the bounds check from that.",
    tr "A grid-stride loop steps by the number of threads in the whole grid.",
    tr "Check what every CUDA call returns, and call `cudaGetLastError` after a launch.",
  },
  terms = {
    [tr "judge"] = tr "The part of fplab that tries your solution on many inputs. It marks whether the solution is right, free of faults, accurate and efficient.",
    [tr "poison"] = tr "A special value that fills an output before a launch, so that an element which was never written can be found.",
    [tr "exit status"] = tr "The number that a program gives to `exit` or returns from `main`. 0 means success. It is also called the exit code.",
  },
  sources = { sources.CUDA_MODEL },
}
