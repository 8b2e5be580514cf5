-- Reads C declarations: a problem's signature, and the functions that a submitted file defines.
local tr = require("fplab.language").translate

local signature = {}

---@class fplab.Parameter
---@field name string
---@field spelling string its type, without `const` or `*`
---@field type? fplab.ElementType absent where the type is not one that we know
---@field pointer boolean
---@field constant boolean

---@class fplab.Signature
---@field kind "kernel"|"host"|"main"
---@field name string
---@field parameters fplab.Parameter[]
---@field passed? fplab.Parameter[] in a problem: those of `parameters` that the solution takes
---@field body? string
---@field scope? string what qualifies a definition's name, such as "ops::"

local SPELLINGS = {
  f32 = "float",
  f64 = "double",
  f16 = "half,__half",
  bf16 = "nv_bfloat16,__nv_bfloat16,nv_bfloat162,__nv_bfloat162",
  i8 = "char,signed char,int8_t",
  u8 = "unsigned char,uchar,uint8_t,bool,__nv_fp8_e4m3,__nv_fp8_e5m2,__nv_fp8_storage_t,__nv_fp4x2_e2m1",
  i16 = "short,int16_t",
  u16 = "unsigned short,ushort,uint16_t",
  i32 = "int,int32_t",
  u32 = "unsigned,unsigned int,uint,uint32_t",
  i64 = "long,long int,long long,long long int,int64_t,ptrdiff_t,ssize_t",
  u64 = "unsigned long,unsigned long long,unsigned long long int,uint64_t,size_t",
}

local TYPES = {}
for element, spellings in pairs(SPELLINGS) do
  for spelling in spellings:gmatch "[^,]+" do
    TYPES[spelling] = element
  end
end

local QUALIFIERS = { const = true, volatile = true, __restrict__ = true, __restrict = true }

---A vector such as float4 counts as its scalar.
---@param spelling string
---@return fplab.ElementType?
function signature.element(spelling)
  return TYPES[spelling] or TYPES[spelling:match "^([%a_]+)[234]$"]
end

---@param element fplab.ElementType
---@return integer
function signature.bytes(element)
  return tonumber(element:match "%d+") // 8
end

---@param element fplab.ElementType
---@return boolean
function signature.is_real(element)
  return element:find "f" ~= nil
end

---@param declared string
---@return fplab.Parameter
local function read_parameter(declared)
  declared = declared:gsub("=.*", ""):gsub("std::", "")
  local words = {}
  for word in declared:gsub("%b[]", ""):gmatch "[%a_][%w_]*" do
    words[#words + 1] = not QUALIFIERS[word] and word or nil
  end
  local name = #words > 1 and table.remove(words) or ""
  local spelling = table.concat(words, " ")
  return {
    name = name,
    spelling = spelling,
    type = signature.element(spelling),
    pointer = declared:find "[*[]" ~= nil,
    constant = declared:find "%f[%w]const%f[%W].*[*[]" ~= nil,
  }
end

---@param list string with no parentheses round it
---@return fplab.Parameter[]
function signature.parameters(list)
  local parameters = {}
  for declared in list:gsub("%b<>", ""):gmatch "[^,]*[%w_][^,]*" do
    parameters[#parameters + 1] = not declared:find "^%s*void%s*$" and read_parameter(declared)
      or nil
  end
  return parameters
end

---@param before string what precedes the name
---@param name string
---@param list string
---@return fplab.Signature
local function declaration(before, name, list)
  local kind = before:find "__global__" and "kernel" or name == "main" and "main" or "host"
  return { kind = kind, name = name, parameters = signature.parameters(list:sub(2, -2)) }
end

---@param text string such as "void solve(const float *x, float *y, int n)"
---@return fplab.Signature
function signature.read(text)
  local before, name, list = text:match "^(.-)([%a_][%w_]*)%s*(%b())[%s;]*$"
  if not name then
    error(tr '`signature` must be a C declaration, such as "void solve(float *x, int n)"', 0)
  end
  return declaration(before, name, list)
end

---@param source string
---@return string code with no comments, strings or preprocessor lines
local function bare(source)
  local ENDS = { ["//"] = "\n", ["/*"] = "%*/" }
  local kept, at = {}, 1
  source = source:gsub("\\[\\\"'\n]", ""):gsub("'.'", "0")
  while at <= #source do
    local start = source:find('[/"#]', at) or #source + 1
    local mark = source:sub(start, start)
    local ending = ENDS[source:sub(start, start + 1)]
      or mark == '"' and '["\n]'
      or mark == "#" and "\n"
    kept[#kept + 1] = source:sub(at, start - 1) .. (ending and " " or mark)
    local from = start + (mark == "/" and 2 or 1)
    at = ending and (select(2, source:find(ending, from)) or #source) + 1 or start + 1
  end
  return table.concat(kept)
end

local SCOPES = { namespace = true, struct = true, class = true }

---@param scopes string[] a qualifier for each brace that is open, which this keeps up to date
---@param code string
local function follow_scopes(scopes, code)
  for before, brace in (code .. "{"):gmatch "([^{}]*)([{}])" do
    local name, keyword = before:reverse():match "^%s*([%w_:]+)%s+(%a+)"
    if brace == "}" then
      table.remove(scopes)
    else
      scopes[#scopes + 1] = name and SCOPES[keyword:reverse()] and name:reverse() .. "::" or ""
    end
  end
  table.remove(scopes)
end

---The functions that a file defines in its own text. Macros and headers may hide others.
---@param source? string
---@return fplab.Signature[]
function signature.definitions(source)
  local code, found, scopes, at = bare(source or ""), {}, {}, 1
  while true do
    local start, last, name, list, body = code:find("%f[%w_]([%a_][%w_]*)%s*(%b())%s*(%b{})", at)
    if not start then
      return found
    end
    follow_scopes(scopes, code:sub(at, start - 1))
    local before = code:sub(at, start - 1):reverse():match("^[^;{}]*"):reverse()
    if not before:find "__device__" then
      found[#found + 1] = declaration(before, name, list)
      found[#found].body, found[#found].scope = body, table.concat(scopes)
    end
    at = last + 1
  end
end

return signature
