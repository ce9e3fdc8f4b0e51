/* The workloads of lib.r as a Lua C module. */
#include "bench/userdata.h"

static int sum_calls(lua_State *L)
{
    lua_Integer n = luaL_checkinteger(L, 2), sum = 0;
    for (lua_Integer i = 1; i <= n; i++) {
        lua_pushvalue(L, 1);
        lua_pushinteger(L, i);
        lua_call(L, 1, 1);
        sum += luaL_checkinteger(L, -1);
        lua_pop(L, 1);
    }
    lua_pushinteger(L, sum);
    return 1;
}

static int sum_results(lua_State *L)
{
    lua_Integer sum = 0;
    for (lua_Integer result = 0;; sum += result) {
        lua_pushvalue(L, 1);
        lua_pushvalue(L, 2);
        lua_pushinteger(L, result);
        lua_call(L, 2, 1);
        if (lua_isnil(L, -1))
            break;
        result = luaL_checkinteger(L, -1);
        lua_pop(L, 1);
    }
    lua_pushinteger(L, sum);
    return 1;
}

static long cleanups;

static int clean_up(lua_State *L)
{
    (void)L;
    cleanups++;
    return 0;
}

static int box(lua_State *L)
{
    lua_Integer total = luaL_checkinteger(L, 1);
    *(lua_Integer *)new_self(L, sizeof total) = total;
    return 1;
}

static int total(lua_State *L)
{
    lua_pushinteger(L, *(lua_Integer *)check_self(L));
    return 1;
}

static int add(lua_State *L)
{
    lua_Integer n = luaL_checkinteger(L, 2);
    lua_pushinteger(L, *(lua_Integer *)check_self(L) += n);
    return 1;
}

int luaopen_peer_lua(lua_State *L)
{
    static const luaL_Reg functions[] = {{"sum_calls", sum_calls},
                                         {"sum_results", sum_results},
                                         {"box", box},
                                         {"total", total},
                                         {0}};
    static const luaL_Reg methods[] = {{"add", add}, {"__gc", clean_up}, {0}};
    return open_module(L, functions, methods);
}
