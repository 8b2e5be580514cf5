-- Fills the named holes in a lesson's sentences.
local guard = require "fplab.guard"
local native = require "fplab.native.text"
local numbers = require "fplab.numbers"
local paper = require "fplab.paper"
local schema = require "fplab.schema"
local tr = require("fplab.language").translate

local text = {}

local TEXT_LIMIT = 20000
local QUANTITIES = { duration = native.duration, bytes = native.bytes }

---Markdown with holes, or a function that chooses it. Common indentation is removed.
---* `{x}`, `{run.label}` and `{list.2}` show a value, a field and an item. A boolean is on or off.
---  A name may have letters of any script.
---* `{x:exact}`, `{x:3}` and the like use the styles of a number's `show` method.
---* `{n:,}` puts digits in groups of three.
---* `{t:duration}` shows microseconds as 5.10 µs or 1.20 s, and `{n:bytes}` shows bytes as 48 KiB.
---* `{t:%.1f}` uses a pattern of `string.format`.
---* `{phrase:markdown}` reads a string as Markdown. Otherwise a hole's value is plain text.
---* `{{x}}` shows `{x}` itself.
---
---Words between `<screen>` and `</screen>` are left out of handouts, and words between `<paper>`
---and `</paper>` appear only there.
---@alias fplab.Text string|fun(v: fplab.Values): string

---@param value number
---@param pattern string
---@return string
local function formatted(value, pattern)
  if value ~= value then
    return "nan"
  end
  return (pattern:format(value):gsub("(%d)e%+?(%-?)0*(%d)", "%1e%2%3"))
end

---A value as a hole shows it.
---@param value any
---@param style? string
---@return string
function text.show(value, style)
  local kind = schema.type_of(value)
  local ours = kind == "float" or kind == "exact"
  if style == "," then
    return native.grouped(text.show(value))
  elseif style and style:find "^%%" then
    return formatted(ours and value:tonumber() or value, style)
  elseif QUANTITIES[style] and (ours or type(value) == "number") then
    return QUANTITIES[style](ours and value:tonumber() or value)
  elseif style and ours then
    return value:show(style)
  elseif style and type(value) == "number" then
    return (kind == "integer" and numbers.exact(value) or numbers.double(value)):show(style)
  elseif style then
    error(tr("a {type} has no style `{style}`", { type = kind, style = style }), 0)
  elseif kind == "number" then
    return native.real(value)
  elseif kind == "boolean" then
    return value and tr "on" or tr "off"
  elseif ours or kind == "integer" or kind == "string" then
    return tostring(value)
  end
  error(tr("a {type} cannot be shown as text", { type = kind }), 0)
end

---Text that Markdown will show as it is.
---@param plain string
---@return string
function text.escape(plain)
  return (plain:gsub("[\\`*_%[%]<&~]", "\\%0"))
end

---The same for a message whose later lines, such as a compiler's errors, must keep their layout.
---@param message string
---@return string
function text.escape_lines(message)
  local first, rest = message:match "^([^\n]*)\n(.*)$"
  if not first then
    return text.escape(message)
  end
  local fence = "```"
  while rest:find(fence, 1, true) do
    fence = fence .. "`"
  end
  return table.concat({ text.escape(first), fence, rest, fence }, "\n")
end

---Whether a value may have this name: letters of any script, digits and "_", with no digit first.
---@param name string
---@return boolean
function text.is_name(name)
  if not name:find "^[%a_\128-\255][%w_\128-\255]*$" or not utf8.len(name) then
    return false
  end
  for _, character in utf8.codes(name) do
    if character > 127 and not native.is_letter(character) then
      return false
    end
  end
  return true
end

---@param v table
---@param path string
---@return any
local function look_up(v, path)
  local value = v
  for name in path:gmatch "[^.]+" do
    local holder = type(value) == "table" and value or {}
    local known = holder == v and (name == "stage" or name == "revealed")
    if known then
      value = v[name]
    else
      value = rawget(holder, math.tointeger(tonumber(name)) or name)
    end
    if value == nil then
      local values = { hole = "{" .. path .. "}", advice = schema.suggest(name, holder) }
      error(tr("there is no value for the hole `{hole}`; {advice}", values), 0)
    end
  end
  return value
end

---@param sentence string
---@param v table
---@param markdown boolean whether a value must be kept from being read as Markdown
---@param waiting? boolean a kernel has yet to answer, so a hole with no value shows as "…"
---@return string
local function fill(sentence, v, markdown, waiting)
  if not sentence:find("{", 1, true) then
    return sentence
  end
  local function replace(before, at, path, style, after)
    if (style ~= "" and style:sub(1, 1) ~= ":") or not text.is_name((path:gsub("%.", ""))) then
      return nil
    elseif before == "{" and after == "}" then
      return "{" .. path .. style .. "}"
    elseif waiting and not pcall(look_up, v, path) then
      return before .. "…" .. after
    end
    local plain = style == "" or style == ":markdown"
    local shown = text.show(look_up(v, path), not plain and style:sub(2) or nil)
    local _, ticks = sentence:sub(1, at):gsub("`", "")
    local literal = not markdown or style == ":markdown" or ticks % 2 == 1
    return before .. (literal and shown or text.escape(shown)) .. after
  end
  return (sentence:gsub("{({?)()([%a_\128-\255][%w_.\128-\255]*)([^{}\n]*)}(}?)", replace))
end

---Long strings are indented with the code around them, which Markdown would take for a code block.
---@param block string
---@return string
function text.dedent(block)
  local indent = block:match "^\n*([ \t]*)"
  block = indent == "" and block or ("\n" .. block):gsub("\n" .. indent, "\n")
  return block:match "^%s*(.*%S)" or ""
end

---Fills holes for a label or a message, which is not Markdown.
---@param sentence string
---@param values table
---@return string
function text.plain(sentence, values)
  if type(values) ~= "table" then
    error(tr "the values for a sentence's holes must be a table, as in { n = 2 }", 0)
  end
  return fill(sentence:find "\n" and text.dedent(sentence) or sentence, values, false)
end

---@param given? fplab.Text
---@param v fplab.Values
---@param waiting? boolean
---@return string?
function text.render(given, v, waiting)
  local sentence = guard.resolve(given, v)
  if sentence ~= nil and type(sentence) ~= "string" then
    error(tr("text must be a string, not {type}", { type = schema.type_of(sentence) }), 0)
  end
  local filled = sentence and fill(paper.choose(text.dedent(sentence)), v, true, waiting)
  schema.limit(#(filled or ""), TEXT_LIMIT, tr "a text may have at most {most} bytes")
  return filled
end

return text
