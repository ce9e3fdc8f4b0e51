/* The workloads of lib.r as a Lua C module. */
#include "bench/userdata.h"

static int add(lua_State *L)
{
    lua_pushinteger(L, luaL_checkinteger(L, 1) + luaL_checkinteger(L, 2));
    return 1;
}

/* Stateless iterators, Lua's fastest kind: (state, previous) gives the next result. */
static int count_step(lua_State *L)
{
    lua_Integer i = lua_tointeger(L, 2) + 1;
    if (i > lua_tointeger(L, 1))
        return 0;
    lua_pushinteger(L, i);
    return 1;
}

static int ones_step(lua_State *L)
{
    lua_Integer position = lua_tointeger(L, 2);
    for (lua_Integer v = lua_tointeger(L, 1) >> position; v != 0; v >>= 1) {
        ++position;
        if (v & 1) {
            lua_pushinteger(L, position);
            return 1;
        }
    }
    return 0;
}

static int words_step(lua_State *L)
{
    size_t length, i = (size_t)lua_tointeger(L, 2);
    const char *s = lua_tolstring(L, 1, &length);
    while (i < length && s[i] == ' ')
        ++i;
    size_t start = i;
    while (i < length && s[i] != ' ')
        ++i;
    if (i == start)
        return 0;
    lua_pushinteger(L, (lua_Integer)i);
    lua_pushlstring(L, s + start, i - start);
    return 2;
}

static int iterate(lua_State *L, lua_CFunction step)
{
    lua_pushcfunction(L, step);
    lua_pushvalue(L, 1);
    lua_pushinteger(L, 0);
    return 3;
}

static int count_to(lua_State *L)
{
    luaL_checkinteger(L, 1);
    return iterate(L, count_step);
}
static int ones(lua_State *L)
{
    luaL_checkinteger(L, 1);
    return iterate(L, ones_step);
}
static int words(lua_State *L)
{
    luaL_checkstring(L, 1);
    return iterate(L, words_step);
}

static int squares(lua_State *L)
{
    int n = (int)luaL_checkinteger(L, 1);
    lua_createtable(L, n, 0);
    for (int i = 0; i < n; ++i) {
        lua_pushinteger(L, (lua_Integer)i * i);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int bump(lua_State *L)
{
    lua_pushinteger(L, ++*(lua_Integer *)check_self(L));
    return 1;
}

static int counter(lua_State *L)
{
    *(lua_Integer *)new_self(L, sizeof(lua_Integer)) = 0;
    return 1;
}

int luaopen_peer_lua(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"add", add},         {"count_to", count_to}, {"ones", ones}, {"words", words},
        {"squares", squares}, {"Counter", counter},   {NULL, NULL}};
    static const luaL_Reg methods[] = {{"bump", bump}, {NULL, NULL}};
    return open_module(L, functions, methods);
}
