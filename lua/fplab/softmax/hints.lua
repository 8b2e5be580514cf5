-- Hints that a short run has shown to be true of this kernel. None is given for a race, since another
-- size would only hide it.
local Hearing = require "fplab.judge.hearing"
local tr = require("fplab.language").translate
local ways = require "fplab.softmax.way"

local hints = {}

local ROUND, SHORT = 1024, 1100

---@param hearing fplab.Hearing
---@param way fplab.Way
---@return string?
function hints.after(hearing, way)
  local outcome = hearing.failed or hearing.faulty or hearing.rough
  local kinds = {}
  for _, finding in ipairs(hearing.findings) do
    kinds[finding.kind] = true
  end
  if
    not outcome
    or way.built_in
    or way.only_n
    or kinds.race
    or kinds.budget
    or outcome.case.hint
  then
    return nil
  end
  local rows, n = outcome.v.rows, outcome.v.n
  local function is_right(other_rows, other_n)
    return Hearing.is_clean(hearing:run({ rows = way.only_rows or other_rows, n = other_n }, 0))
  end
  local short, few = ways.shortened(n, 2 * SHORT), math.min(rows, 3)
  if outcome == hearing.rough then
    return n > SHORT
        and is_right(few, ways.shortened(n, SHORT))
        and tr "It is accurate on a short row, and rounding in one long running total could explain this much error. Add up in double, or in several partial sums."
      or nil
  elseif rows > 1 and is_right(1, short) and not is_right(few, short) then
    return kinds.misaligned
        and tr(
          "It is right on one row. Each row starts {n:,} values after the one before, so a later row need not start at an address that a vector such as float4 can have.",
          { n = n }
        )
      or tr "It is right on one row. Check where each row starts, and that rows share nothing."
  elseif rows > few and is_right(few, short) then
    return tr(
      "It is right on {few} rows. Check that the launch covers every row, and that rows share nothing.",
      { few = few }
    )
  elseif n > short and is_right(few, short) then
    return tr(
      "It is right on a row of {short:,}, so it seems to assume that rows are short.",
      { short = short }
    )
  end
  local round, threads =
    ROUND * (short // ROUND + 1),
    way.threads or outcome.run.launches[1] and outcome.run.launches[1].block[1]
  if n % ROUND ~= 0 and is_right(few, round) then
    if not is_right(few, round + 7) then
      return tr(
        "It is right on a row of {round:,}, so it seems to assume a round length. Check the last few values of a row.",
        { round = round }
      )
    end
    return n < (threads or 0)
        and is_right(few, threads)
        and tr(
          "It is right on a row of {long:,}. Check what the threads with no value do.",
          { long = round + 7 }
        )
      or nil
  elseif threads and threads > 1 and n ~= threads and is_right(few, threads) then
    return n > threads
        and tr(
          "It is right on a row of {threads:,}, which is one value for each thread of a block. It must take longer rows too.",
          { threads = threads }
        )
      or tr(
        "It is right on a row of {threads:,}, which is one value for each thread of a block. Check what the threads with no value do.",
        { threads = threads }
      )
  end
end

return hints
