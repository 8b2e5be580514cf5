// Turns Lua's source text into functions. Compiling our library and a lesson would take longer than
// all the rest of opening it, so the build stores our own files compiled.
#pragma once

#include "kernels/base/error.h"

#include <lua.h>

// The `require` of the library in lua/fplab. A lesson gets the one in lua/fplab/environment.lua.
int chunks_require(lua_State *lua);
// Pushes the function that runs a file of a course, or else a message. `file` is its path there.
bool chunks_push_course(lua_State *lua, const char *file, const char *source);
// The file of the course that a function is written in, or NULL.
const char *chunks_course_file(const lua_Debug *function);

// Compiles the library and the built-in course into `folder`, as kernels/base/stored.h describes.
bool chunks_store(const char *folder, GError **error);
