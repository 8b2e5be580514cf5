local lab = require "fplab"
local pictures = require "warp-pitfall.pictures"
local runs = require "warp-pitfall.runs"

local tr = lab.translate

local STORE, TOTAL, LANES = runs.STORE, runs.TOTAL, runs.LANES
local LOWER_HALF = 0xffff

-- A lane takes a piece of the row at a time. The longer row has a second piece for some lanes.
local PIECE = 8
local EVEN_ROW, LONGER_ROW = PIECE * LANES, PIECE * (LANES + 2)

return lab.lesson {
  title = tr "The warp that fell out of step",
  goal = tr "Watch a race between the lanes of a warp, cause it yourself, and repair it.",
  minutes = 22,

  lab.step {
    name = "two-sets-of-rules",
    title = tr "Two sets of rules",
    text = {
      tr [[
        Up to the GPU generation called Pascal (2016), the lanes of a warp moved in **lockstep**.
        They ran each line together. If only some of them entered an `if` or stayed in a loop, the
        others waited for them. Here, no lane can run `B()` until `A()` is finished.]],
      tr [[
        The next generation, Volta (2017), brought **independent thread scheduling**, and every
        later GPU has it too. Lanes no longer have to wait for each other. They usually still move
        together, but some may run ahead. Here, half of them run `B()` before `A()` has begun.]],
    },
    view = function(v)
      return pictures.order(v.stage == 1 and "lockstep" or "independent")
    end,
  },

  lab.step {
    name = "a-kernel-that-always-worked",
    title = tr "A kernel that always worked",
    values = function()
      local old = runs.test("warp-buggy", "lockstep")
      return {
        old = old,
        new = runs.test("warp-buggy", "independent"),
        right = old.rows - old.wrong_rows,
      }
    end,
    text = tr [[
      In this softmax, one warp takes each row. Each lane adds up some of the exponentials, and a
      tree in the shared array `s` then adds the lanes' sums. The tree has no barrier, and for
      years textbooks wrote it that way. Under Pascal's rules, it has just got {right} of
      {old.rows} rows right.]],
    view = function(v)
      return lab.view.code {
        v.old,
        from = STORE,
        to = TOTAL,
        around = true,
        marks = {
          { find = STORE, note = tr "each lane shares its sum", style = "accent" },
          { find = "+=", note = tr "and adds another lane's", style = "accent" },
        },
      }
    end,
    ask = lab.ask.choice {
      prompt = tr "The same kernel now runs under Volta's rules. What may change?",
      { tr "Nothing at all", why = tr "That is true only if each read still sees the same write." },
      { tr "Even the first digit", right = true },
      {
        tr "The last bit or two",
        why = tr "That would be rounding in a new order. Could a whole term go missing?",
      },
      hints = { tr "Lane 0 reads `s[16]`. What makes sure that lane 16 has written it?" },
    },
    explain = function(v)
      if v.new.correct then
        return tr [[
          The results happened to be right this time, because the fault does not show on every
          GPU. But a lane may now read a sum too early, and the simulator finds that race.]]
      elseif v.old.correct then
        return tr [[
          The results are now far off, although only the rules have changed. This is not rounding:
          lanes used sums that were not finished. The race was always there, but lockstep hid it.]]
      end
      return tr "Here the kernel fails under both sets of rules, because lanes used unfinished sums."
    end,
    reveal = pictures.old_and_new,
    notes = tr "Take a show of hands. After the lessons on rounding, many pick the last bit or two.",
  },

  lab.step {
    name = "in-lockstep",
    title = tr "In lockstep",
    values = function()
      local run = runs.watch("warp-buggy", { n = EVEN_ROW, from = STORE, schedule = "lockstep" })
      local _, summed = runs.all_ran(run, lab.line_of("warp-buggy", TOTAL))
      local total = math.tointeger(run.trace.moves[summed].reads[1].value)
      return { run = run, summed = summed, total = total, each = PIECE, one_round = 2 * PIECE }
    end,
    text = tr [[
      Here every lane has a sum of {each}. In the first round, lane 0 adds `s[16]` to `s[0]`, and
      gets {one_round}. <screen>Press ↓ to make the lanes move.</screen>]],
    view = function(v)
      return pictures.lanes(v.run, v.revealed and v.summed or 0)
    end,
    ask = lab.ask.number {
      prompt = tr "What does `s[0]` hold at the end?",
      answer = "total",
      mistakes = {
        each = tr "That is lane 0's own sum, before any round.",
        one_round = tr "That is the value after the first round, and there are five rounds.",
      },
      hints = { tr "In each round, half as many lanes work, and their sums double." },
    },
    explain = tr [[
      At the end `s[0]` is {total}, the right total. But only lockstep put each write before its
      read. The code does not ask for that, so the simulator reports a race.]],
    moments = {
      { tr "This is the warp after its first round.", keys = "down down down" },
    },
  },

  lab.step {
    name = "a-queue-of-work",
    title = tr "A queue of work",
    on_worksheet = true,
    values = function()
      local again = LONGER_ROW // PIECE - LANES
      return {
        n = LONGER_ROW,
        piece = PIECE,
        pieces = LONGER_ROW // PIECE,
        again = again,
        early = LANES - again,
      }
    end,
    text = tr [[
      This loop comes just before the tree, and it is what pulls the lanes apart. It is a **work
      queue**: with `atomicAdd`, each lane takes the next {piece} values, until none are left.

      A row of {n} values has {pieces} such pieces. All 32 lanes get one, and {again} lanes get a
      second. The other {early} find the queue empty, and leave the loop early. In lockstep they
      would wait there. Under Volta's rules, they may go straight on to the tree.]],
    view = function()
      return lab.view.code {
        lab.source "warp-buggy",
        from = "while (true)",
        to = "sum += expf",
        around = true,
        marks = {
          { find = "atomicAdd", note = tr "take the next piece", style = "accent" },
          { find = "break", note = tr "none is left", style = "accent" },
        },
      }
    end,
  },

  lab.step {
    name = "out-of-step",
    title = tr "Out of step",
    inputs = { seed = lab.state(1) },
    values = function(v)
      local run = runs.watch("warp-buggy", { n = LONGER_ROW, from = "atomicAdd", seed = v.seed })
      local early, harm = runs.early_read(run)
      local _, stored = runs.all_ran(run, lab.line_of("warp-buggy", STORE))
      return { run = run, early = early, harm = harm, stored = stored }
    end,
    text = {
      tr [[
        Here is that row under Volta's rules. The first lanes to leave the queue have stored
        their sums in `s`. <screen>Press ↓ and ↑ to go through the moves.</screen>]],
      function(v)
        return v.early
            and tr [[
          Now the harm is done. Lane {early.lane} reads `s[{early.index}]` before anything has been
          written there, and takes whatever that memory held for a sum.]]
          or tr "In this order, no lane happens to read an element that has not been written."
      end,
      function(v)
        return v.run.correct and tr "This order was lucky, and every output is right."
          or tr [[
            Each value adds 1 here, so every lane should have divided by a total of {run.n}. Lanes
            used unfinished sums instead, and {run.wrong} of the {run.n} outputs are wrong.]]
      end,
    },
    view = function(v)
      return pictures.lanes(v.run, ({ v.stored, v.harm, "end" })[v.stage])
    end,
    keys = { lab.key { "o", tr "another order", input = "seed" } },
    notes = tr "At the second stage, press ↑ a few times to see how it came about. The key p shows the PTX.",
  },

  lab.step {
    name = "you-are-the-scheduler",
    title = tr "You are the scheduler",
    inputs = { script = lab.state {} },
    values = function(v)
      local run = runs.watch("warp-textbook", { n = EVEN_ROW, from = STORE, script = v.script })
      return { run = run, early = runs.early_read(run) }
    end,
    text = tr [[
      The **scheduler** picks the lanes that move next, and Volta allows it any order, even with
      no queue. <screen>Enter moves the ◉ lanes, and the key `s` halves them.</screen>
      <paper>Write down which lanes you would move, and how far.</paper>]],
    view = pictures.scheduler,
    ask = lab.ask.goal {
      prompt = tr "Make a lane read an element of `s` that has not been written yet.",
      reached = function(v)
        return v.early ~= false
      end,
      solution = { script = { LOWER_HALF, LOWER_HALF, LOWER_HALF } },
      mistakes = {
        {
          when = function(v)
            return (runs.all_ran(v.run, lab.line_of("warp-textbook", STORE)))
          end,
          why = tr "It is too late, because every lane has written its element.",
          dead_end = true,
        },
      },
      why = tr "So far, no lane has read an element too early.",
      hints = {
        tr "Lane 0 will read `s[16]`, so hold lane 16 back.",
        tr "<screen>From the start, press `s` once, and then Enter three times.</screen><paper>Move only lanes 0 to 15, three times.</paper>",
      },
    },
    explain = tr [[
      Lane {early.lane} read `s[{early.index}]` before it was written. You broke no rule, so a GPU
      may do just the same.]],
    moments = {
      { tr "Here lanes 0 to 15 have made one move, and the others none.", keys = "s enter" },
    },
    notes = tr "Let a student call the moves.",
  },

  lab.step {
    name = "the-fix-side-by-side",
    title = tr "The fix, side by side",
    inputs = { n = lab.integer { 100, min = 1, max = 4096, times = 2, label = tr "row length" } },
    text = tr [[
      **`__syncwarp()`** is a barrier for one warp: its lanes wait there for each other. The fix
      puts one after the store, and one after each round.]],
    view = pictures.fix,
    notes = tr "On a new card, fplab gets Pascal's rules by loading the same PTX as sm_60.",
  },

  lab.step {
    name = "now-break-the-fixed-one",
    title = tr "Now break the fixed one",
    inputs = { script = lab.state {} },
    values = function(v)
      return { run = runs.watch("warp-fixed", { n = EVEN_ROW, from = STORE, script = v.script }) }
    end,
    text = tr "Try the same on the fixed kernel. <screen>Enter moves the ◉ lanes, and `s` halves them.</screen>",
    view = pictures.scheduler,
    ask = lab.ask.goal {
      prompt = tr "Send half of the lanes ahead, as far as they will go.",
      reached = function(v)
        return runs.lanes_waited(v.run)
      end,
      solution = { script = { LOWER_HALF, LOWER_HALF } },
      mistakes = {
        {
          when = function(v)
            return (select(2, runs.all_ran(v.run, lab.line_of("warp-fixed", TOTAL)))) ~= nil
          end,
          why = tr "It is too late, because the lanes passed every barrier together.",
          dead_end = true,
        },
      },
      why = tr "No lane has had to wait at a barrier yet.",
      hints = {
        tr "<screen>Press `s`, and then Enter twice.</screen><paper>Move only lanes 0 to 15, until they have to wait.</paper>",
      },
    },
    explain = tr [[
      Lanes that reach `__syncwarp()` wait there for all the others. So whatever order you choose,
      no read can get ahead of its write.]],
  },

  lab.step {
    name = "but-it-is-volatile",
    title = tr "But it is volatile",
    inputs = {
      rules = lab.choice {
        { "Pascal's", tr "Pascal's" },
        { "Volta's", tr "Volta's" },
        label = tr "rules",
      },
    },
    text = tr [[
      A compiler may keep a value in a **register**, a thread's private storage, and not read the
      memory again. The C keyword **`volatile`** forbids that, but it makes no lane wait. Old guides
      still call a `volatile` tree safe, and tests may agree. On an H200, the form with no queue
      got every row right under Volta's rules. Try both sets of rules.]],
    view = function(v)
      local schedule = v.rules == "Volta's" and "independent" or "lockstep"
      return pictures.scoreboard {
        { tr "no queue, volatile", runs.test("warp-textbook", schedule) },
        { tr "no queue, not volatile", runs.test("warp_not_volatile.cu", schedule) },
        { tr "queue, volatile", runs.test("warp-buggy", schedule) },
        { tr "queue, __syncwarp", runs.test("warp-fixed", schedule) },
      }
    end,
    ask = lab.ask.choice {
      prompt = tr "A `volatile` tree with no barrier passes all your tests. What do you know?",
      { tr "Only that those runs were right", right = true },
      {
        tr "That `volatile` puts the lanes in order",
        why = tr "`volatile` makes each read and write really happen, but no lane waits.",
      },
      {
        tr "That it is safe on this GPU, at least",
        why = tr "A new compiler, a new driver or an earlier branch can pull the lanes apart.",
      },
      hints = { tr "Which kernels in the table are sometimes wrong? Which has no race?" },
    },
    explain = tr [[
      A test sees only the few orders that happened to occur. A **race check** asks instead whether
      anything in the code forbids a bad order, so a lucky order hides nothing from it. Only the
      kernel with `__syncwarp()` passes that check.

      Without `volatile`, an H200 got every row wrong even under Pascal's rules. That comes
      from the compiler that turns PTX into machine code, so the simulator does not show it.]],
  },

  lab.step {
    name = "repair-a-kernel",
    title = tr "Repair a kernel",
    text = tr [[
      This kernel is a **scan**: it turns 3, 1, 4 into the running totals 3, 4, 8. It relies on
      lockstep too.]],
    ask = lab.ask.kernel {
      prompt = tr "What does each round need?",
      problem = "warp-scan",
      candidates = {
        {
          tr "`__syncwarp()` before the read",
          kernel = "scan_one_sync.cu",
          why = tr "Now a read can be too late: another lane may have overwritten the value.",
        },
        {
          tr "`__syncwarp()` before the read, and before the write",
          kernel = "scan_two_syncs.cu",
          right = true,
        },
        {
          tr "The **fence** `__threadfence_block()` in those two places",
          kernel = "scan_fences.cu",
          why = tr "A fence only keeps one thread's own accesses in order. It makes no lane wait.",
        },
      },
      hints = {
        tr "In the first round, lane 2 reads `s[1]` while lane 1 writes it.",
        tr "Reads must wait for writes, and writes must wait for reads.",
      },
    },
    explain = tr [[
      In a scan, lanes read elements that others write in the same round. So each round needs a
      second barrier, between its reads and its writes.]],
  },

  lab.step {
    name = "in-real-code",
    title = tr "In real code",
    text = tr [[
      The Titan V was one of the first cards with Volta's rules. In 2018, an engineer reported that
      two of four such cards gave wrong results in about one run in ten. The reports at the time
      blamed the card's memory. Old code that relied on lockstep is another possible explanation,
      but that was never proved.]],
    view = pictures.history,
    ask = lab.ask.choice {
      prompt = tr "Your kernel relies on lockstep, and fails on newer GPUs. What cures it for good?",
      {
        tr "Compile it for Pascal, with `-arch=compute_60`",
        why = tr "That used to bring back Pascal's rules, but nvcc 13 no longer accepts it.",
      },
      { tr "Make more variables `volatile`", why = tr "That makes no lane wait for another." },
      { tr "Add the missing barriers", right = true },
    },
    explain = tr [[
      Barriers cure such a kernel for good, because they state the order that it needs.

      - Put `__syncwarp()` between one lane's write and another lane's read. Put one between a read
        and the next write, too.
      - Look for races with `fplab softmax --kernel mine.cu`, or with NVIDIA's
        `compute-sanitizer --tool racecheck`.
      - Better still, pass values straight from lane to lane, with no memory in between. The next
        lesson shows how.]],
  },

  recap = {
    tr "Since Volta, the lanes of a warp need not move in lockstep, although they often do.",
    tr "Lanes that pass values through memory need `__syncwarp()` between a write and a read, and between a read and the next write.",
    tr "`volatile` makes each access really happen, but it makes no lane wait.",
    tr "Passing tests do not show that a kernel has no race, so use a race check.",
  },
  terms = {
    [tr "lockstep"] = tr "The rule for a warp up to Pascal: its lanes run each line together, and after a branch the early ones wait for the rest. Code that relies on this is called warp-synchronous.",
    [tr "independent thread scheduling"] = tr "The rule for a warp since Volta: each lane keeps its own place in the code, and may run ahead of the others.",
    [tr "scheduler"] = tr "The part of an SM that picks which lanes run next.",
    [tr "work queue"] = tr "A way to share out work, in which each thread takes the next piece whenever it is free.",
    __syncwarp = tr "A barrier for one warp. The lanes wait there for each other, and afterwards they see each other's writes.",
    [tr "register"] = tr "One of the few, very quick places in which a thread keeps its own variables.",
    volatile = tr "A C keyword that makes the compiler perform every read and write of a variable. It makes no thread wait for another.",
    [tr "race check"] = tr "A search for accesses that nothing puts in order. It finds a race even when the results are right.",
    [tr "scan"] = tr "The running totals of a list. It is also called a prefix sum.",
    [tr "fence"] = tr "A call such as `__threadfence()`, which keeps one thread's own accesses in order. Unlike a barrier, it makes nobody wait for another thread.",
  },
  sources = {
    tr "NVIDIA, *Volta Tuning Guide*, Independent Thread Scheduling. https://docs.nvidia.com/cuda/volta-tuning-guide/index.html",
    tr "NVIDIA Developer Forums, *Warps not executing in lock-step*. https://forums.developer.nvidia.com/t/warps-not-executing-in-lock-step/269773",
    tr "Bits and Chips, a report on the Titan V. It is in Italian, and quotes The Register in English. https://www.bitsandchips.it/hardware/gatta-da-pelare-per-nvidia-le-titan-v-approssimano-male",
  },
}
