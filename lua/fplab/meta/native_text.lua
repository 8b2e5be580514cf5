---@meta fplab.native.text
-- The functions that lua/native_text.c gives the library. This file only describes them.

---@class fplab.NativeText
---@field real fun(value: number): string the fewest digits that read back
---@field scientific fun(value: number, digits: integer): string such as "1.5e-4"
---@field grouped fun(number: string): string with commas between the thousands
---@field duration fun(microseconds: number): string
---@field bytes fun(bytes: number): string
---@field read_count fun(typed: string): integer? held within ±2⁶²
---@field width fun(text: string): integer the columns that it takes
---@field is_letter fun(code_point: integer): boolean in any script
---@field nearest fun(typed: string, names: string[]): string? the name that was meant, if one is near
---@field translation fun(context: string?, one: string, many: string?, count: integer, parts: string[]?): string? from those parts of the course's catalogue, or without them from the program's
---@field part_of fun(file: string): string the part of a catalogue that translates a course's file
---@field with_comments_translated fun(kernel_source: string): string
---@field translating boolean whether any sentence may differ from its source
local native = {}

return native
