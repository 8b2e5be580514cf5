-- Each method's worst error on random fp16 terms, as the sum grows longer.
local lab = require "fplab"
local methods = require "better-sums.methods"

-- A key has to be answered at once, so a long sum is tried only once, and terms are used again.
local MOST_TERMS, MOST_TRIALS, TERMS_A_LENGTH, DIFFERENT_TERMS = 4096, 8, 1024, 256

-- These are made on first use, because each takes a moment.
local by_length, by_method = nil, {}

---Some lists each of 16, 64, 256 and so on terms. Every method gets the same ones.
---@return { terms: fplab.Float[], truth: fplab.Exact }[][]
local function draw_trials()
  local random, lengths, n = lab.random(7), {}, 16
  local different = lab.list(DIFFERENT_TERMS, function()
    return lab.double(0.25 + 0.75 * random:number()):to "fp16"
  end)
  local pool = {}
  for place = 1, MOST_TERMS do
    pool[place] = different[math.random(DIFFERENT_TERMS)]
  end
  while n <= MOST_TERMS do
    local trials = {}
    for first = 1, math.min(n * MOST_TRIALS, TERMS_A_LENGTH), n do
      local terms = table.move(pool, first, first + n - 1, 1, {})
      trials[#trials + 1] = { terms = terms, truth = lab.exact_sum(terms) }
    end
    lengths[#lengths + 1], n = trials, 4 * n
  end
  return lengths
end

---@param method string
---@return { label: string, x: integer[], y: number[] } series the worst error in ULPs, by length
return function(method)
  if not by_method[method] then
    by_length = by_length or draw_trials()
    local series = { label = methods.NAMES[method], x = {}, y = {} }
    for index, trials in ipairs(by_length) do
      local worst = 0
      for _, trial in ipairs(trials) do
        worst = math.max(worst, methods.sum(trial.terms, method):error_ulp(trial.truth))
      end
      series.x[index], series.y[index] = #trials[1].terms, worst
    end
    by_method[method] = series
  end
  return by_method[method]
end
