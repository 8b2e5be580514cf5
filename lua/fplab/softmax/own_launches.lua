-- Finds how a file launches its own softmax: from a function that we can call, or from main.
local callers = require "fplab.judge.caller"
local everyday = require "fplab.everyday"
local guard = require "fplab.guard"
local roles = require "fplab.softmax.roles"
local signature = require "fplab.problem.signature"
local tr = require("fplab.language").translate
local ways = require "fplab.softmax.way"

local own = {}

---@param code? string
---@return boolean
function own.launches_in(code)
  return code ~= nil and (code:find "<<<" or code:find "cudaLaunch%a*Kernel") ~= nil
end

---@param defendant fplab.Defendant
---@return fplab.Signature[] those that take a softmax's parameters and launch kernels
local function launchers(defendant)
  local found, best = {}, 1
  for _, definition in ipairs(defendant.definitions) do
    local name = definition.name
    local launches = definition.kind == "host"
      and (name == "solve" or own.launches_in(definition.body))
    local suits = launches
      and roles.readings(everyday.map(definition.parameters, roles.clue_from))[1]
    local rank = not suits and 0
      or name == defendant.request.entry and 4
      or name == "solve" and 3
      or name:lower():find "softmax" and 2
      or 1
    if rank > best then
      found, best = {}, rank
    end
    found[#found + 1] = rank == best and definition or nil
  end
  return found
end

---@param definition fplab.Signature
---@param input string the parameter's name
---@return boolean whether it copies that array to the device itself
local function takes_host_arrays(definition, input)
  for arguments in definition.body:gmatch "cudaMemcpy%w*%s*(%b())" do
    local source = arguments:match "^[^,]*,([^,]*),"
    if
      source
      and source:find("%f[%w_]" .. input .. "%f[^%w_]")
      and not arguments:find "DeviceTo"
    then
      return true
    end
  end
  return false
end

local THROUGH_HOST = [[
  size_t count = (size_t)rows * n;
  auto host_x = (decltype(x))__builtin_malloc(count * sizeof *x);
  auto host_y = x == (void *)y ? (decltype(y))host_x : (decltype(y))__builtin_malloc(count * sizeof *y);
  cudaMemcpy(host_x, x, count * sizeof *x, cudaMemcpyDeviceToHost);
  if (x != (void *)y) __builtin_memset(host_y, 0xff, count * sizeof *y);
  { auto x = host_x; auto y = host_y; %s }
  cudaMemcpy(y, host_y, count * sizeof *y, cudaMemcpyHostToDevice);]]

---@param defendant fplab.Defendant
---@param definition fplab.Signature
---@param reading fplab.Roles
---@return fplab.Caller?
local function function_caller(defendant, definition, reading)
  local names, input = {}, ""
  for index, role in ipairs(reading.order) do
    names[index] = role == "stream" and "0" or role
    input = role == "x" and definition.parameters[index].name or input
  end
  local call = ("%s%s(%s);"):format(definition.scope, definition.name, table.concat(names, ", "))
  local parameters = {
    { name = "x", pointer = true, spelling = ways.SPELLINGS[reading.input] },
    { name = "y", pointer = true, spelling = ways.SPELLINGS[reading.output] },
    { name = "rows", type = "i32", spelling = "int" },
    { name = "n", type = "i32", spelling = "int" },
  }
  local body = takes_host_arrays(definition, input) and THROUGH_HOST:format(call) or call
  local caller = callers.of_function(defendant.submission, parameters, body)
  return caller
    and function(v, device)
      local request = caller(v, device)
      request.args[2] = roles.in_place(reading) and "x" or "y"
      return request
    end
end

---The ways to call the file's own function, the likeliest first. Making one builds the file for it,
---so only the last that was made can be used.
---@param defendant fplab.Defendant
---@return (fun(): fplab.Way?)[]
function own.through_function(defendant)
  local found = launchers(defendant)
  if found[2] and found[2].name ~= found[1].name then
    local names = everyday.join(everyday.map(found, function(definition)
      return definition.name
    end))
    error(
      tr(
        "Several functions launch a softmax. Name one of these with --entry: {names}.",
        { names = names }
      ),
      0
    )
  end
  local readings = found[1] and roles.readings(everyday.map(found[1].parameters, roles.clue_from))
    or {}
  return everyday.map(readings, function(reading)
    return function()
      local caller = function_caller(defendant, found[1], reading)
      return caller
        and { roles = reading, caller = caller, only_rows = not reading.takes_rows and 1 or nil }
    end
  end)
end

---The launches that make one softmax in a program.
---@class fplab.Episode
---@field start integer the first launch after the episode before
---@field first integer
---@field last integer
---@field x integer the allocation that it reads
---@field y? integer
---@field input fplab.Clue
---@field output fplab.Clue
---@field entries string[]
---@field extents table<integer, boolean> the sizes of its grids and blocks
---@field takes_more? boolean a launch takes a number that is no size, such as a scale
---@field in_pieces? boolean later launches write later parts of `y`
---@field sizes { value: integer, role: string? }[]

---@param launch fplab.SeenLaunch
---@param clues fplab.Clue[]
---@param is_large fun(allocation: integer): boolean
---@return integer? read the parameter through which it reads a large array
---@return integer? written
local function large_arrays(launch, clues, is_large)
  local read, written
  for index, argument in ipairs(launch.args) do
    local clue = clues[index]
    if clue.kind == "array" and is_large(argument.allocation) then
      written = (clue.writes or not (clue.reads or clue.constant)) and index or written
      local better = not read or clues[read].writes and not clue.writes
      read = (clue.reads or clue.constant) and better and index or read
    end
  end
  return read, written
end

---@param episode fplab.Episode
---@param launch fplab.SeenLaunch
---@param clues fplab.Clue[]
local function add_sizes(episode, launch, clues)
  local readings = roles.readings(clues, { "f32" })
  for index, argument in ipairs(launch.args) do
    local role = #readings == 1 and readings[1].order[index] or nil
    episode.sizes[#episode.sizes + 1] = clues[index].kind == "size"
        and { value = argument.bits, role = role }
      or nil
    episode.takes_more = episode.takes_more
      or clues[index].kind == "other" and argument.allocation + argument.inside == 0
  end
  for axis = 1, 3 do
    episode.extents[launch.grid[axis]], episode.extents[launch.block[axis]] = true, true
  end
end

---@param launch fplab.SeenLaunch
---@param episode? fplab.Episode
---@return boolean whether it works on a later part of the episode's output, such as another row
local function continues(launch, episode)
  for _, argument in ipairs(launch.args) do
    if episode and argument.inside == episode.y then
      return true
    end
  end
  return false
end

---A softmax ends where its result is copied back, or where the input is turned into an output again.
---@param run fplab.Attempt
---@param clues_of table<string, fplab.Clue[]>
---@return fplab.Episode[]
local function episodes_of(run, clues_of)
  local largest, all = 0, {}
  for _, launch in ipairs(run.launches) do
    for _, argument in ipairs(launch.args) do
      largest = math.max(
        largest,
        argument.allocation > 0 and run.allocations[argument.allocation].bytes or 0
      )
    end
  end
  local function is_large(allocation)
    return allocation > 0 and 2 * run.allocations[allocation].bytes >= largest
  end
  for number, launch in ipairs(run.launches) do
    local clues, open = clues_of[launch.entry] or {}, all[#all]
    local read, written = large_arrays(launch, clues, is_large)
    local x, y = read and launch.args[read].allocation, written and launch.args[written].allocation
    local again = open
      and open.y
      and (
        2 * launch.copied_before >= largest
        or launch.entry == open.entries[1]
        or x == open.x and y and x ~= y
      )
    if continues(launch, open) then
      open.last, open.in_pieces = number, true
    elseif x and (not open or again) then
      open = {
        start = open and open.last + 1 or 1,
        first = number,
        x = x,
        input = clues[read],
        entries = {},
        sizes = {},
        extents = {},
      }
      all[#all + 1] = open
    end
    if open and not (again and not x) then
      open.entries[#open.entries + 1] = launch.entry
      add_sizes(open, launch, clues)
      if y then
        open.y, open.output, open.last = y, clues[written], number
      end
    end
  end
  return all
end

---@param episode fplab.Episode
---@return number bulk which grows with its sizes
local function bulk_of(episode)
  local bulk = 0
  for _, size in ipairs(episode.sizes) do
    bulk = bulk + size.value
  end
  for extent in pairs(episode.extents) do
    bulk = bulk + extent
  end
  return bulk
end

---Of those with the same kernels, it is the largest: the others may only warm up.
---@param defendant fplab.Defendant
---@param all fplab.Episode[]
---@param names table<string, string> of the kernels, by entry
---@return fplab.Episode?
local function wanted_episode(defendant, all, names)
  local entry = defendant.request.entry or defendant.file.entry
  local wanted = entry and guard.insist(defendant.submission:pick(entry)).entry
  local distinct, places = {}, {}
  for _, episode in ipairs(all) do
    local key = (" %s "):format(table.concat(episode.entries, " "))
    local place = places[episode.entries[1]] or #distinct + 1
    local kept = distinct[place]
    if
      episode.y
      and (not kept or #episode.entries == #kept.entries and bulk_of(episode) > bulk_of(kept))
      and (not wanted or key:find(" " .. wanted .. " ", 1, true))
    then
      distinct[place], places[episode.entries[1]] = episode, place
    end
  end
  if distinct[2] and not wanted then
    local firsts = everyday.map(distinct, function(episode)
      return names[episode.entries[1]]
    end)
    error(
      tr(
        "The program computes several softmaxes. Name one of these kernels with --entry: {names}.",
        { names = everyday.join(firsts) }
      ),
      0
    )
  end
  return distinct[1]
end

---@param episode fplab.Episode
---@param count integer
---@param launch fplab.SeenLaunch the first
---@return integer[] lengths that its rows may have
local function lengths_of(episode, count, launch)
  local named, dividing, seen = nil, {}, {}
  for _, size in ipairs(episode.sizes) do
    local divides = size.value > 0 and count % size.value == 0
    named = divides
        and (size.value == count and size.role ~= "rows" or size.role == "n" and not named)
        and size.value
      or named
    if divides and size.role ~= "rows" and size.value > 1 and not seen[size.value] then
      table.insert(dividing, 1, size.value)
      seen[size.value] = true
    end
  end
  local a_block = count % launch.grid[1] == 0 and count // launch.grid[1] or nil
  return named and { named } or dividing[1] and dividing or { count, a_block }
end

---Padded rows, room to spare and a scale would each make a right program fail.
---@param episode fplab.Episode
---@param rows integer
---@param n integer
---@return boolean whether its launches state that shape, and nothing else
local function states_shape(episode, rows, n)
  local given = {}
  for _, size in ipairs(episode.sizes) do
    local value = size.value
    if not (value == n or value == rows or value == rows * n or episode.extents[value]) then
      return false
    end
    given[value] = true
  end
  local has_rows = rows == 1 or given[rows] or episode.extents[rows] or episode.in_pieces
  return given[n] and has_rows and not episode.takes_more or false
end

---The ways to judge main's launches, on our values in its own arrays. There are several where the
---length of a row is not plain, and none where main computes no softmax that we can follow.
---@param defendant fplab.Defendant
---@return (fun(): fplab.Way?)[]
function own.through_main(defendant)
  local submission, clues_of, names = defendant.submission, {}, {}
  for _, kernel in ipairs(guard.insist(submission:kernels())) do
    clues_of[kernel.entry], names[kernel.entry] =
      roles.clues(kernel, defendant.definitions), kernel.name
  end
  local run = submission:link ""
    and submission:attempt({ device = "sim", only_list_launches = true }, {})
  local episodes = run and episodes_of(run, clues_of) or {}
  local episode = wanted_episode(defendant, episodes, names)
  -- Only the first launches are listed, and the pieces may go on after those.
  if
    not (run and episode)
    or episode.in_pieces and episode == episodes[#episodes] and run.calls.launches > #run.launches
  then
    return {}
  end
  local in_place, input, output =
    episode.x == episode.y, episode.input.type or "f32", episode.output.type or "f32"
  local bytes = signature.bytes
  local count = math.min(
    run.allocations[episode.x].bytes // bytes(input),
    run.allocations[episode.y].bytes // bytes(output)
  )
  local reading = {
    order = in_place and { "x" } or { "x", "y" },
    input = input,
    output = output,
    keeps_input = false,
    takes_rows = true,
  }
  local substitution = {
    allocations = { episode.x, episode.y },
    start = episode.start,
    first = episode.first,
    last = episode.last,
  }
  local function caller()
    return { substitution = substitution }
  end
  return everyday.map(lengths_of(episode, count, run.launches[episode.first]), function(n)
    return function()
      local note =
        tr "These are main's own launches and sizes, with the judge's values in its arrays."
      return {
        roles = reading,
        caller = caller,
        only_rows = count // n,
        only_n = n,
        note = note,
        guessed = not states_shape(episode, count // n, n),
      }
    end
  end)
end

return own
