// A Lua state with the lesson library and no way to reach files, processes or bytecode.
#pragma once

#include "kernels/base/catalogue.h"
#include "kernels/base/child.h"

#include <lua.h>

// Modules are asked of `parent`, and what a lesson prints is sent there. With no parent, the
// caller must replace `read_module` and `print` in "fplab.native". `catalogue` holds the course's
// translations, and may be NULL.
lua_State *sandbox_new(Channel *parent, const Catalogue *catalogue);

// Calls the function that a module of the library returns. The result is what that gives, or
// {error}.
json_t *sandbox_call(lua_State *lua, const char *module, const json_t *request);

// The file of the course that is running now, and its line; NULL when none is.
const char *sandbox_place(lua_State *lua, int *line);
