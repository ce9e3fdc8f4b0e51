/* Userdata as the quickest hand-written Lua modules have them. */
#ifndef BENCH_USERDATA_H
#define BENCH_USERDATA_H

#include <lauxlib.h>

/* The first argument, whose metatable must be the function's upvalue. luaL_checkudata() would look
 * that up by name. */
static inline void *check_self(lua_State *L)
{
    void *self = lua_touserdata(L, 1);

    if (!self || !lua_getmetatable(L, 1) || !lua_rawequal(L, -1, lua_upvalueindex(1)))
        luaL_typeerror(L, 1, "handle");
    return self;
}

static inline void *new_self(lua_State *L, size_t size)
{
    void *self = lua_newuserdatauv(L, size, 0);

    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, -2);
    return self;
}

/* Makes a module of `functions`, and a metatable of `methods`, which all have as their upvalue. */
static inline int open_module(lua_State *L, const luaL_Reg *functions, const luaL_Reg *methods)
{
    lua_newtable(L);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    luaL_setfuncs(L, methods, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    luaL_setfuncs(L, functions, 1);
    return 1;
}

#endif
