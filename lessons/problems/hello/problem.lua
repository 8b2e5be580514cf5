local lab = require "fplab"
local tr, cases = lab.translate, lab.cases

return lab.problem {
  title = tr "Hello from each thread",
  statement = tr [[
    Make each thread print one line, with its own two numbers.
    Thread 2 of block 1 prints `Hello from thread 2 of block 1`.

    The judge launches 1 to 6 blocks, of 1 to 70 threads each. The
    lines may come in any order.]],
  signature = "__global__ void hello()",
  given = "int blocks, int threads",
  launch = function(v)
    return { grid = v.blocks, block = v.threads }
  end,

  any_order = true,
  reference = function(v)
    local lines = lab.list(v.blocks * v.threads, function(n)
      return ("Hello from thread %d of block %d"):format((n - 1) % v.threads, (n - 1) // v.threads)
    end)
    return { printed = table.concat(lines, "\n") }
  end,
  hint = function(failure)
    local output = failure.run.output or ""
    return output ~= "" and not output:find "\n" and tr "Each line must end with \\n." or nil
  end,

  cases = {
    { blocks = 1, threads = 3 },
    { blocks = 2, threads = 3 },
    { blocks = 1, threads = 1 },
    { blocks = cases.between(3, 5), threads = cases.odd(33, 69) },
    { blocks = 6, threads = 70, measured = true },
  },
  goals = { lab.goals.parallel() },
}
